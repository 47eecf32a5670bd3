#include "stepper/patch.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace stepper {
namespace {

// The cosine between normals beyond which a patch is a new one.
constexpr float same_normal = 0.99f;
// Shares of the slip: old points serve while their depth is this near the true one, and points this near are one.
constexpr float depth_share = 0.1f;
constexpr float merge_share = 2;

/// Brings an anchor up to date, and returns how far the bodies have slipped at it.
float follow(Anchor& anchor, const Body& a, const Body& b, const glm::vec3& normal) {
    const glm::vec3 on_a = a.pose * anchor.on_a;
    const glm::vec3 on_b = b.pose * anchor.on_b;
    anchor.position = (on_a + on_b) / 2.0f;
    anchor.gap = glm::dot(on_b - on_a, normal);
    return glm::length(on_b - on_a - normal * anchor.gap);
}

float least_gap(const Patch& patch) {
    float gap = std::numeric_limits<float>::max();
    for (const Anchor& anchor : patch.anchors()) gap = std::min(gap, anchor.gap);
    return gap;
}

Patch patch_of(const graze::Contact3& contact, const Body& a, const Body& b) {
    const graze::Manifold3& manifold = contact.manifold;
    Patch patch{contact.a, contact.b, manifold.part_a, manifold.part_b, manifold.normal};
    // The manifold is as things stood at `contact.t`. A fast body may have been put back to before that.
    const graze::Pose3 to_a = a.pose_at(contact.t).inverse();
    const graze::Pose3 to_b = b.pose_at(contact.t).inverse();
    for (const auto& point : manifold.points) {
        const glm::vec3 half = manifold.normal * (point.depth / 2);
        Anchor& anchor = patch.room[patch.count++];
        anchor = {to_a * (point.position + half), to_b * (point.position - half), point.id};
        follow(anchor, a, b, patch.normal);
    }
    return patch;
}

/// Brings an old patch up to date, and returns whether it still describes the contact.
bool still_serves(Patch& old, const Patch& fresh, const Body& a, const Body& b, float slip) {
    old.normal = fresh.normal;
    for (Anchor& anchor : old.anchors())
        if (follow(anchor, a, b, old.normal) >= slip) return false;
    return std::abs(least_gap(old) - least_gap(fresh)) < depth_share * slip;
}

/// Gives a fresh patch the loads of an old one: at the old points where those hold, and else by feature id.
void inherit(Patch& patch, const Patch& old, const Body& a, const Body& b, float slip) {
    const float true_gap = least_gap(patch);
    patch.rolling_impulse = old.rolling_impulse;
    for (Anchor anchor : old.anchors()) {
        if (anchor.impulse == glm::vec3(0)) continue;
        const bool holds = follow(anchor, a, b, patch.normal) < slip;
        const auto anchors = patch.anchors();
        const auto heir = std::find_if(anchors.begin(), anchors.end(), [&](const Anchor& other) {
            return holds ? glm::distance(other.position, anchor.position) < merge_share * slip : other.id == anchor.id;
        });
        anchor.gap = std::max(anchor.gap, true_gap);
        if (heir != anchors.end()) heir->impulse += anchor.impulse;
        else if (holds && patch.count < patch.room.size()) patch.room[patch.count++] = anchor;
    }
}

} // namespace

void make_patches(std::span<const Body> bodies, std::span<const graze::Contact3> contacts,
                  std::span<const Patch> old_patches, float slip, std::vector<Patch>& patches) {
    // The world lists contacts in order of their colliders' indices, so one pass over both lists matches them.
    const auto order = [](const Patch& patch) { return std::pair(patch.a.index, patch.b.index); };
    auto first = old_patches.begin();
    patches.clear();
    for (const graze::Contact3& contact : contacts) {
        const Body& a = bodies[contact.a.index];
        const Body& b = bodies[contact.b.index];
        if (a.inverse_mass == 0 && b.inverse_mass == 0) continue;
        Patch& patch = patches.emplace_back(patch_of(contact, a, b));
        while (first != old_patches.end() && order(*first) < order(patch)) ++first;
        for (auto old = first; old != old_patches.end() && old->a == patch.a && old->b == patch.b; ++old) {
            if (old->part_a != patch.part_a || old->part_b != patch.part_b ||
                glm::dot(old->normal, patch.normal) < same_normal)
                continue;
            if (Patch kept = *old; still_serves(kept, patch, a, b, slip)) patch = kept;
            else inherit(patch, *old, a, b, slip);
            break;
        }
    }
}

} // namespace stepper
