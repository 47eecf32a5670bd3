#pragma once

#include <graze/world/results.hpp>

namespace racing {

/// Something that a car touched in a step.
struct Incident {
    enum class Kind { wall, boundary, ground, car, tyre };

    Kind kind{};
    graze::Phase phase{};  ///< Solids give `begin` and `stay`. A tyre gives `begin` as it lands and `end` as it lifts.
    std::size_t car = 0;   ///< The player's is 0.
    std::size_t other = 0; ///< The number of the barrier, boundary plane, ground triangle, other car or tyre.
    float depth = 0;       ///< 0 for a hit that the sweep caught at its first touch, and negative for a lifted tyre.
    glm::vec3 position{0};
    float speed = 0; ///< Of the approach along the normal, before the response.
};

} // namespace racing
