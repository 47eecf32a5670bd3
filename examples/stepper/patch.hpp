#pragma once

#include "stepper/body.hpp"

#include <graze/core/manifold.hpp>
#include <graze/world/results.hpp>

#include <array>
#include <span>
#include <vector>

namespace stepper {

/// A contact point, fixed to both bodies so that it can be followed from step to step.
struct Anchor {
    glm::vec3 on_a{0};     ///< In the frame of `a`.
    glm::vec3 on_b{0};     ///< In the frame of `b`.
    std::uint32_t id = 0;  ///< Of the features that meet there.
    glm::vec3 position{0}; ///< In the world, now.
    float gap = 0;         ///< Along the normal, now; negative for an overlap.
    glm::vec3 impulse{0};  ///< What `b` got there in the last substep.
};

/// Where two parts touch: the points of a recent manifold, and earlier points that still bore a load then.
///
/// Four points cannot outline a round face, and they shift as it tilts. A coin that stood on each step's four alone
/// would rock for ever.
struct Patch {
    graze::ColliderId a{};
    graze::ColliderId b{};
    graze::PartId part_a{};
    graze::PartId part_b{};
    glm::vec3 normal{0}; ///< From `a` to `b`.
    std::array<Anchor, 8> room{};
    std::size_t count = 0;
    glm::vec3 rolling_impulse{0}; ///< The turn that `b` got in the last substep, from resistance to rolling.

    [[nodiscard]] std::span<Anchor> anchors() { return {room.data(), count}; }
    [[nodiscard]] std::span<const Anchor> anchors() const { return {room.data(), count}; }
};

/// Fills `patches` with one for each contact that can move a body. They take over the impulses of the last step's, and
/// keep its points until the bodies slip by `slip` at one of them, or the contact's depth departs from theirs.
void make_patches(std::span<const Body> bodies, std::span<const graze::Contact3> contacts,
                  std::span<const Patch> old_patches, float slip, std::vector<Patch>& patches);

} // namespace stepper
