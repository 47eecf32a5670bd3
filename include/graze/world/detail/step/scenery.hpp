#pragma once

#include <graze/query/detail/parts/level.hpp>
#include <graze/world/detail/store/collider_store.hpp>

#include <algorithm>
#include <span>

namespace graze::detail {

/// A collider that merges its contacts, and a static one near it.
struct Neighbour {
    std::uint32_t body;
    std::uint32_t scenery;

    friend auto operator<=>(const Neighbour&, const Neighbour&) = default;
};

/// Whether one collider feels another as a piece of its `Scenery`. One-way colliders are judged pair by pair.
template <int D, class T>
[[nodiscard]] bool feels_as_scenery(const ColliderStore<D, T>& store, std::uint32_t body, std::uint32_t other) {
    return store[body].merges && store[other].is_static && !store[body].is_trigger && !store[body].is_one_way &&
           !store[other].is_one_way;
}

/// The static colliders around one that merges its contacts, as one level. A search finds only the parts of `focus`.
template <int D, class T>
class Scenery final : public Level<D, T> {
public:
    /// `all` is in order.
    Scenery(const ColliderStore<D, T>& store, std::span<const Neighbour> all, Neighbour focus)
        : store_(store), focus_(focus),
          around_(std::lower_bound(all.begin(), all.end(), Neighbour{focus.body, 0}),
                  std::lower_bound(all.begin(), all.end(), Neighbour{focus.body + 1, 0})) {}

    [[nodiscard]] Neighbour focus() const { return focus_; }

    bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const override {
        return std::all_of(around_.begin(), around_.end(), [&](Neighbour n) {
            return !boxes_meet(store_[n.scenery].box, box) || level_of(n.scenery).parts_in(box, visit);
        });
    }

    [[nodiscard]] const AnyForm<D, T>& whole_of(const Part<D, T>& part) const override {
        return store_.kept_form(part.owner);
    }

    void search(const PartSearch<D, T>& search) const override { level_of(focus_.scenery).search(search); }

private:
    [[nodiscard]] FormLevel<D, T> level_of(std::uint32_t i) const {
        return FormLevel<D, T>(store_.kept_form(i), {}, i);
    }

    const ColliderStore<D, T>& store_;
    Neighbour focus_;
    std::span<const Neighbour> around_;
};

} // namespace graze::detail
