#pragma once

#include "platformer/art.hpp"
#include "platformer/window/camera.hpp"
#include "viewer/canvas.hpp"

namespace platformer {

/// Draws a game. Make it after the window.
class Painter {
public:
    explicit Painter(const Level& level);

    void draw(const Game& game, const Camera& camera, bool shows_wireframes) const;

private:
    struct Image {
        explicit Image(const Picture& picture);

        viewer::Sprite sprite;
        Vec2 size;
    };

    void draw_backdrop(const viewer::Canvas& canvas, const Game& game) const;
    void draw_actor(const viewer::Canvas& canvas, const Actor& actor) const;

    Image level_, clouds_, mountains_, forest_;
    std::vector<std::vector<Image>> frames_; ///< By kind.
};

} // namespace platformer
