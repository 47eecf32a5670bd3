#include "stepper/patch.hpp"

#include <algorithm>
#include <utility>

namespace stepper {
namespace {

Patch patch_of(const graze::Contact3& contact, const Body& a, const Body& b) {
    const graze::Manifold3& manifold = contact.manifold;
    Patch patch{contact.a, contact.b, manifold.part_a, manifold.part_b, manifold.normal};
    // The manifold is as things stood at `contact.t`. A fast body may have been put back to before that.
    const graze::Pose3 to_a = a.pose_at(contact.t).inverse();
    const graze::Pose3 to_b = b.pose_at(contact.t).inverse();
    for (const auto& point : manifold.points) {
        const glm::vec3 half = manifold.normal * (point.depth / 2);
        const glm::vec3 on_a = a.pose * (to_a * (point.position + half));
        const glm::vec3 on_b = b.pose * (to_b * (point.position - half));
        patch.room[patch.count++] = {point.id, (on_a + on_b) / 2.0f, glm::dot(on_b - on_a, patch.normal)};
    }
    return patch;
}

bool has_id(const Patch& patch, std::uint32_t id) { return std::ranges::count(patch.anchors(), id, &Anchor::id) > 0; }

/// Points keep their loads by id. As a face tilts or rolls, new points share the load of those that are gone.
void inherit(Patch& patch, const Patch& old) {
    patch.rolling_impulse = old.rolling_impulse;
    const auto is_new = [&](const Anchor& anchor) { return !has_id(old, anchor.id); };
    const auto newcomers = static_cast<float>(std::ranges::count_if(patch.anchors(), is_new));
    for (Anchor& anchor : patch.anchors()) {
        for (const Anchor& before : old.anchors()) {
            if (before.id == anchor.id) anchor.impulse = before.impulse;
            else if (is_new(anchor) && !has_id(patch, before.id)) anchor.impulse += before.impulse / newcomers;
        }
    }
}

} // namespace

void make_patches(std::span<const Body> bodies, std::span<const graze::Contact3> contacts,
                  std::span<const Patch> old_patches, std::vector<Patch>& patches) {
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
        // A merged manifold slides from part to part, and is known by its normal.
        const auto is_same = [&](const Patch& old) {
            return a.merges || b.merges ? glm::dot(old.normal, patch.normal) > 0.996f
                                        : old.part_a == patch.part_a && old.part_b == patch.part_b;
        };
        for (auto old = first; old != old_patches.end() && old->a == patch.a && old->b == patch.b; ++old)
            if (is_same(*old)) inherit(patch, *old);
    }
}

} // namespace stepper
