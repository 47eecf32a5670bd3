#pragma once

#include "swarm.hpp"

#include <cstdint>
#include <string>

namespace demo {

template <int D>
struct Contact {
    std::uint32_t a = 0, b = 0; ///< Places in the swarm.
    graze::Manifold<D> manifold;
};

template <int D>
struct Cell {
    graze::Aabb<D> box;
    int level = 0;
};

/// How one broad phase did. Counts and cells are those of the last frame.
template <int D>
struct Run {
    std::string strategy;
    double milliseconds = 0; ///< The median frame: bounds, broad phase and contacts.
    std::size_t pairs = 0;   ///< Whose boxes overlap.
    std::size_t contacts = 0;
    bool agrees = false; ///< With the first run, on every pair and contact of every frame.
    std::vector<Cell<D>> cells;
};

template <int D>
struct Race {
    std::vector<Run<D>> runs;
    Swarm<D> last_frame;
    std::vector<Contact<D>> contacts; ///< Of the last frame.
};

/// Plays the same `frames` frames through every broad phase, after one that is not timed.
template <int D>
[[nodiscard]] Race<D> run_race(const Swarm<D>& start, std::size_t frames);

} // namespace demo
