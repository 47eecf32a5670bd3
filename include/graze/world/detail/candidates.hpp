#pragma once

#include <graze/broad/detail/counting_sort.hpp>
#include <graze/broad/detail/neighbour_list.hpp>
#include <graze/world/detail/collider_store.hpp>

#include <functional>

namespace graze::detail {

using PairPredicate = std::function<bool(const ColliderPair&)>;

/// Lists the pairs that need a test: their boxes overlap, their filters agree, and at least one has changed. Pairs of
/// the same two kinds of form come together, so that the narrow phase's branches are predictable.
template <int D, class T>
class Candidates {
public:
    explicit Candidates(std::pmr::memory_resource* memory)
        : found_(memory), classes_(memory), sorted_(memory), neighbourhoods_(memory) {}

    /// The lower index is first.
    [[nodiscard]] const Buffer<IdPair>& pairs() const { return sorted_; }

    /// Begins a step. The pairs of the dynamic colliders are then offered, and `find` does the rest.
    void clear() { found_.clear(); }
    GRAZE_DETAIL_INLINE void offer(std::uint32_t low, std::uint32_t high) { found_.push_back({low, high}); }

    /// `allows` is the caller's predicate, or empty.
    void find(ColliderStore<D, T>& store, const DynamicIndex<D, T>& dynamics, const PairPredicate& allows) {
        if (store.statics.size() != 0) with_statics(store, dynamics);
        classify(store);
        if (allows) ask(store, allows);
        sort_by_class();
    }

private:
    static constexpr std::size_t kind_count = static_cast<std::size_t>(Kind::ball) + 1;

    /// The class of a pair that needs no test. Any other is its two kinds.
    static constexpr std::size_t refused = kind_count * kind_count;

    struct Neighbourhood {
        NeighbourList<D, T> neighbours;
        Aabb<D, T> box;        ///< As last followed.
        std::uint32_t version; ///< Of the static colliders that the list saw.
    };

    void with_statics(ColliderStore<D, T>& store, const DynamicIndex<D, T>& dynamics) {
        const auto pair = [&](std::uint32_t i, std::uint32_t j) { offer(lesser(i, j), greater(i, j)); };
        store.statics.update();
        version_ += static_cast<std::uint32_t>(store.statics_changed);
        const auto search = [&](const Aabb<D, T>& reach, const auto& visit) {
            store.statics.query(reach, [&](std::uint32_t j) { return visit(j, [&] { return store.state(j).box; }); });
        };
        for (const std::uint32_t i : store.changed()) {
            const ColliderState<D, T>& s = store.state(i);
            if (!s.is_enabled) continue;
            if (s.is_static) {
                dynamics.query(s.box, [&](std::uint32_t j) {
                    if (!store.key(j).is_changed) pair(i, j);
                    return true;
                });
                continue;
            }
            // A table of the size of the dynamic colliders, in which a collision only costs a search.
            if (neighbourhoods_.size() < 2 * (store.size() - lesser(store.size(), store.statics.size()))) grow(store);
            Neighbourhood& w = neighbourhoods_[i & (neighbourhoods_.size() - 1)];
            if (std::exchange(w.version, version_) != version_) w.neighbours.forget();
            w.neighbours.follow(std::exchange(w.box, s.box), s.box, search);
            for (unsigned met = w.neighbours.met_by(s.box); met != 0; met &= met - 1)
                pair(i, w.neighbours.candidate(lowest_lane(met)));
            if (w.neighbours.has_overflowed()) store.statics.query(s.box, [&](std::uint32_t j) { pair(i, j); });
        }
    }

    void grow(const ColliderStore<D, T>& store) {
        const std::size_t size = std::bit_ceil(2 * (store.size() - store.statics.size()));
        neighbourhoods_.reserve(size);
        while (neighbourhoods_.size() < size) neighbourhoods_.push_back({});
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE static bool may_touch(const ColliderKey<D, T>& a, const ColliderKey<D, T>& b) {
        return (a.is_changed | b.is_changed) & ((a.layers & b.mask) != 0) & ((b.layers & a.mask) != 0) &
               ((a.group != b.group) | (a.group == 0)) & !(a.is_trigger & b.is_trigger) &
               !(norm_squared(a.center - b.center) > squared(a.radius + b.radius));
    }

    void classify(const ColliderStore<D, T>& store) {
        const std::size_t count = found_.size();
        classes_.resize(count);
        if (count == 0) return;
        const IdPair* const found = found_.data();
        const ColliderKey<D, T>* const keys = &store.key(0);
        std::uint8_t* const classes = classes_.data();
        for (std::size_t n = 0; n < count; ++n) {
            const IdPair ahead = found[lesser(n + 8, count - 1)];
            for (const ColliderKey<D, T>* const key : {keys + ahead.low, keys + ahead.high}) {
                prefetch(&key->layers, 1);
                prefetch(&key->is_plain, 1);
            }
            const ColliderKey<D, T>& a = keys[found[n].low];
            const ColliderKey<D, T>& b = keys[found[n].high];
            const std::size_t kinds = static_cast<std::size_t>(a.kind) * kind_count + static_cast<std::size_t>(b.kind);
            classes[n] = static_cast<std::uint8_t>(refused - (refused - kinds) * may_touch(a, b));
        }
    }

    void ask(const ColliderStore<D, T>& store, const PairPredicate& allows) {
        for (std::size_t n = 0; n < found_.size(); ++n) {
            if (classes_[n] == refused) continue;
            auto [a, b] = found_[n];
            if (store.key(b).is_trigger) std::swap(a, b);
            if (!allows(ColliderPair{store.id_of(a), store.id_of(b), store.key(a).user, store.key(b).user}))
                classes_[n] = refused;
        }
    }

    void sort_by_class() {
        std::uint32_t starts[refused + 2] = {};
        for (const std::uint8_t pair_class : classes_) ++starts[pair_class + 1];
        for (std::size_t c = 0; c <= refused; ++c) starts[c + 1] += starts[c];
        const std::size_t kept = starts[refused];
        sorted_.resize(found_.size());
        const std::uint8_t* const classes = classes_.data();
        scatter(found_, [=](std::size_t n) { return classes[n]; }, starts, sorted_.data());
        sorted_.resize(kept);
    }

    Buffer<IdPair> found_;
    Buffer<std::uint8_t> classes_;
    Buffer<IdPair> sorted_;
    Buffer<Neighbourhood> neighbourhoods_;
    std::uint32_t version_ = 1;
};

} // namespace graze::detail
