#pragma once

#include "magnets/game.hpp"
#include "viewer/stage.hpp"
#include "viewer/window.hpp"

namespace magnets {

/// Draws the game and its panel. Make it after the window.
class Drawing {
public:
    Drawing();

    void draw(const Game& game, const viewer::Window& window);

private:
    void draw_table();
    void draw_magnet(const Piece& magnet, const graze::Pose3& pose);
    void draw_hand(const Game& game);

    viewer::Stage stage_;
    viewer::Mesh coin_;
};

} // namespace magnets
