#pragma once

#include "racing/game.hpp"
#include "racing/model.hpp"
#include "scenery.hpp"

#include <optional>

namespace racing {

[[nodiscard]] viewer::Color paint_of(std::size_t car);

/// Draws a race in 3D. Make it after the window.
class Painter {
public:
    /// Without a model, it draws a car of its own.
    Painter(const Track& track, const std::optional<Model>& model);

    void draw(const Game& game, const viewer::Camera& camera, bool shows_wireframes);

private:
    /// The lamps and wheels of its own car.
    void draw_fittings(const Car& car);
    void draw_checkpoints(const Game& game);
    void draw_wireframes(const Game& game);

    viewer::Stage stage_;
    Scenery scenery_;
    viewer::Mesh body_;
    bool has_model_;
};

} // namespace racing
