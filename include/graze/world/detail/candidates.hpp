#pragma once

#include <graze/broad/detail/watch.hpp>
#include <graze/world/detail/collider_store.hpp>

namespace graze::detail {

/// Lists the pairs that need a test: their boxes overlap, their filters agree, and at least one has changed. Pairs of
/// the same two kinds of form come together, so that the narrow phase's branches are predictable.
template <int D, class T>
class Candidates {
public:
    explicit Candidates(std::pmr::memory_resource* memory)
        : found_(memory), classes_(memory), sorted_(memory), watches_(memory) {}

    /// The lower index is first.
    [[nodiscard]] const Buffer<IdPair>& pairs() const { return sorted_; }

    /// `list_movers(fn)` calls `fn(i, j)` for the pairs of `store.movers`, and `allowed(i, j)` is the caller's
    /// predicate.
    template <class Store, class ListMovers, class Allowed>
    void find(Store& store, ListMovers list_movers, Allowed allowed) {
        found_.clear();
        const auto offer = [&](std::uint32_t i, std::uint32_t j) GRAZE_DETAIL_LAMBDA {
            const ColliderKey<D, T>& a = store.key(i);
            const ColliderKey<D, T>& b = store.key(j);
            const bool is_wanted = (a.is_changed | b.is_changed) & ((a.layers & b.mask) != 0) &
                                   ((b.layers & a.mask) != 0) & ((a.group != b.group) | (a.group == 0)) &
                                   !(a.is_trigger & b.is_trigger) &
                                   !(norm_squared(a.center - b.center) > squared(a.radius + b.radius));
            found_.push_back({i, j});
            found_.resize(found_.size() - static_cast<std::size_t>(!is_wanted));
        };
        list_movers(offer);
        if (store.scenery.size() != 0)
            with_scenery(store, [&](std::uint32_t i, std::uint32_t j) { offer(lesser(i, j), greater(i, j)); });
        sort_by_kinds(store, allowed);
    }

private:
    static constexpr std::size_t kind_count = static_cast<std::size_t>(Kind::ball) + 1;

    struct Watched {
        Watch<D, T> watch;
        Aabb<D, T> box;        ///< As last followed.
        std::uint32_t version; ///< Of the scenery that the watch saw.
    };

    template <class Store, class Offer>
    void with_scenery(Store& store, Offer offer) {
        store.scenery.update();
        version_ += static_cast<std::uint32_t>(store.scenery_changed);
        const auto search = [&](const Aabb<D, T>& reach, const auto& visit) {
            store.scenery.query(reach, [&](std::uint32_t j) { return visit(j, [&] { return store.state(j).box; }); });
        };
        for (const std::uint32_t i : store.changed()) {
            const ColliderState<D, T>& s = store.state(i);
            if (!s.is_enabled) continue;
            if (s.is_scenery) {
                std::as_const(store.movers).query(s.box, [&](std::uint32_t j) {
                    if (!store.key(j).is_changed) offer(i, j);
                    return true;
                });
                continue;
            }
            // A table of the size of the movers, in which a collision only costs a search.
            if (watches_.size() < 2 * (store.size() - lesser(store.size(), store.scenery.size()))) grow(store);
            Watched& w = watches_[i & (watches_.size() - 1)];
            if (std::exchange(w.version, version_) != version_) w.watch.forget();
            w.watch.follow(std::exchange(w.box, s.box), s.box, search);
            for (unsigned met = w.watch.met_by(s.box); met != 0; met &= met - 1)
                offer(i, w.watch.candidate(lowest_lane(met)));
            if (w.watch.is_blind()) store.scenery.query(s.box, [&](std::uint32_t j) { offer(i, j); });
        }
    }

    template <class Store>
    void grow(const Store& store) {
        const std::size_t size = std::bit_ceil(2 * (store.size() - store.scenery.size()));
        watches_.reserve(size);
        while (watches_.size() < size) watches_.push_back({});
    }

    template <class Store, class Allowed>
    void sort_by_kinds(const Store& store, Allowed allowed) {
        constexpr std::size_t refused = kind_count * kind_count;
        std::uint32_t starts[refused + 2] = {};
        classes_.resize(found_.size());
        for (std::size_t n = 0; n < found_.size(); ++n) {
            const auto [i, j] = found_[n];
            const std::size_t kinds =
                static_cast<std::size_t>(store.key(i).kind) * kind_count + static_cast<std::size_t>(store.key(j).kind);
            classes_[n] = static_cast<std::uint8_t>(allowed(i, j) ? kinds : refused);
            ++starts[classes_[n] + 1];
        }
        for (std::size_t c = 0; c <= refused; ++c) starts[c + 1] += starts[c];
        const std::size_t kept = starts[refused];
        sorted_.resize(found_.size());
        for (std::size_t n = 0; n < found_.size(); ++n) sorted_[starts[classes_[n]]++] = found_[n];
        sorted_.resize(kept);
    }

    Buffer<IdPair> found_;
    Buffer<std::uint8_t> classes_;
    Buffer<IdPair> sorted_;
    Buffer<Watched> watches_;
    std::uint32_t version_ = 1;
};

} // namespace graze::detail
