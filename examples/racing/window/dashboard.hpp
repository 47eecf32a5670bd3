#pragma once

#include "racing/game.hpp"

#include <viewer/window.hpp>

namespace racing {

/// The player's lap, position, speed and times, a map, and any message.
void draw_dashboard(const viewer::Window& window, const Game& game);

} // namespace racing
