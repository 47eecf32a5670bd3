#pragma once

#include "platformer/art.hpp"
#include "platformer/level.hpp"

namespace platformer {

/// The ground, planks, ladders, rocks and tracks, as one picture of the level's size.
[[nodiscard]] Picture paint_level(const Level& level);

/// These three repeat from side to side.
[[nodiscard]] Picture paint_clouds();
[[nodiscard]] Picture paint_mountains();
[[nodiscard]] Picture paint_forest();

} // namespace platformer
