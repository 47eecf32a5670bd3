#pragma once

#include "stepper/body.hpp"

#include <graze/core/manifold.hpp>
#include <graze/world/results.hpp>

#include <array>
#include <span>
#include <vector>

namespace stepper {

/// A contact point, and its load.
struct Anchor {
    std::uint32_t id = 0;  ///< Of the features that meet there.
    glm::vec3 position{0}; ///< In the world, now.
    float gap = 0;         ///< Along the normal, now; negative for an overlap.
    glm::vec3 impulse{0};  ///< What `b` got there in the last substep.
};

/// Where two parts touch: a manifold, with the impulses that it carries from step to step.
struct Patch {
    graze::ColliderId a{};
    graze::ColliderId b{};
    graze::PartId part_a{};
    graze::PartId part_b{};
    glm::vec3 normal{0}; ///< From `a` to `b`.
    std::array<Anchor, graze::ContactPoints<3>::capacity> room{};
    std::size_t count = 0;
    glm::vec3 rolling_impulse{0}; ///< The turn that `b` got in the last substep, from resistance to rolling.

    [[nodiscard]] std::span<Anchor> anchors() { return {room.data(), count}; }
    [[nodiscard]] std::span<const Anchor> anchors() const { return {room.data(), count}; }
};

/// Fills `patches` with one for each contact that can move a body. A point takes over the impulse of the last step's
/// point with the same colliders, parts and id.
void make_patches(std::span<const Body> bodies, std::span<const graze::Contact3> contacts,
                  std::span<const Patch> old_patches, std::vector<Patch>& patches);

} // namespace stepper
