#pragma once

#include "explorer/game.hpp"
#include "viewer/stage.hpp"
#include "viewer/window.hpp"

namespace explorer {

/// Make it after the window.
class Drawing {
public:
    explicit Drawing(const Level& level);

    void draw(const Game& game, const viewer::Window& window);

private:
    void draw_character(const Character& character, viewer::Color color, glm::vec3 eye);
    void draw_hill(const graze::VoxelGrid& grid, glm::vec3 corner);

    viewer::Stage stage_;
    viewer::Mesh scenery_;
};

} // namespace explorer
