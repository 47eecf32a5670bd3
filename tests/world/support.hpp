#pragma once

#include "catch.hpp"

#include <graze/world/world.hpp>

#include <cmath>
#include <string>

namespace world_test {

/// Steps, and spells the events in order: B, S and E for begin, stay and end.
template <class W>
std::string step(W& world) {
    collide(world);
    std::string phases;
    for (const graze::Event& event : world.events()) phases += "BSE"[static_cast<int>(event.phase)];
    return phases;
}

inline bool is_about(double found, double expected, double tolerance = 1e-4) {
    return std::abs(found - expected) <= tolerance;
}

} // namespace world_test
