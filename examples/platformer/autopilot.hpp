#pragma once

#include "platformer/game.hpp"

namespace platformer {

/// Plays `meadow()` from start to goal with the keys alone. It steers by waypoints and by what it sees, not by the
/// clock, so neither a late start nor different rounding puts it off.
class Autopilot {
public:
    /// The keys for the next step.
    [[nodiscard]] Input steer(const Game& game);

private:
    std::size_t next_ = 0;  ///< The waypoint that it is making for.
    bool has_left_ = false; ///< Whether it has left the ground for that one.
};

} // namespace platformer
