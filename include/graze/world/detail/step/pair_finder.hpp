#pragma once

#include <graze/world/detail/step/key_sort.hpp>
#include <graze/world/detail/store/collider_store.hpp>
#include <graze/world/detail/tree/walks.hpp>

namespace graze::detail {

/// Packs a pair into a number that sorts as it does.
struct PairKeys {
    static constexpr std::uint64_t end = ~std::uint64_t{0};
    int bits = 1; ///< Of an index.

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint64_t key_of(std::uint32_t low, std::uint32_t high) const {
        return std::uint64_t{low} << bits | high;
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE IdPair pair_of(std::uint64_t key) const {
        return {static_cast<std::uint32_t>(key >> bits), static_cast<std::uint32_t>(key) & ((1U << bits) - 1)};
    }
};

/// Seeks the pairs of the colliders that are marked `unpaired`: those whose envelopes meet and whose filters agree.
/// A few search the trees, which layers prune. Many are left to the broad phase. Either way the pairs are the same.
template <int D, class T>
class PairFinder {
public:
    explicit PairFinder(std::pmr::memory_resource* memory) : keys_(memory), spare_(memory) {}

    /// In order, and then `PairKeys::end`.
    [[nodiscard]] const Buffer<std::uint64_t>& keys() const { return keys_; }
    [[nodiscard]] PairKeys coding() const { return coding_; }

    void find(const ColliderStore<D, T>& store, DynamicIndex<D, T>& dynamics, const Workers& workers) {
        const Buffer<std::uint32_t>& seekers = store.unpaired();
        const std::size_t count = seekers.size();
        keys_.clear();
        coding_.bits = static_cast<int>(std::bit_width(store.index_end()));

        const ColliderTree<D, T>& movers = store.movers();
        const bool movers_meet = movers.all_bits().meets(movers.all_bits());
        const bool are_listed = movers_meet && is_crowd(store) && list_all(store, dynamics, workers);
        if (!are_listed) dynamics.skip_step();
        const bool searches_movers = movers_meet && !are_listed;
        // Taken up in every step, the changes to a level never pile up.
        const RTree<D, T>& statics = store.statics().current();
        const bool meets_statics = movers.all_bits().meets(store.statics().all_bits());
        for (std::size_t n = 0; n < count && (meets_statics || searches_movers); ++n) {
            prefetch(&store[seekers[lesser(n + 4, count - 1)]], sizeof(Collider<D, T>));
            const std::uint32_t i = seekers[n];
            const Collider<D, T>& c = store[i];
            if (!c.is_enabled) continue;
            // Of two seekers, the one that moves finds the other; or else the first.
            if (!c.is_static && meets_statics) search(store, statics, i, 0, c.is_streak && c.is_swept);
            if (c.is_static ? meets_statics : searches_movers)
                search(store, movers.current(), i, c.is_static ? broad_phase_id_limit : i + 1, false);
        }
        sort_keys(keys_, spare_, 2 * coding_.bits);
        keys_.push_back(PairKeys::end);
    }

private:
    /// Whether so many movers seek that listing all pairs is the quicker way.
    [[nodiscard]] bool is_crowd(const ColliderStore<D, T>& store) {
        if (pause_ != 0) return --pause_, false;
        const Buffer<std::uint32_t>& seekers = store.unpaired();
        // The tree falls behind while it is not used, so it takes a long lull to go back to it.
        const std::size_t least = store.movers().size() / (lull_ == 0 ? 24 : 96) + 1;
        std::size_t count = 0;
        for (std::size_t n = 0; n < seekers.size() && count < least && seekers.size() >= least; ++n)
            count += static_cast<std::size_t>(store[seekers[n]].is_enabled && !store[seekers[n]].is_static);
        lull_ = count == least ? 3 : lull_ - (lull_ != 0);
        return lull_ != 0;
    }

    /// The broad phase knows no layers. It is given up, for a while, if it lists far more pairs than can meet.
    [[nodiscard]] bool list_all(const ColliderStore<D, T>& store, DynamicIndex<D, T>& dynamics,
                                const Workers& workers) {
        const std::uint8_t* const marks = store.marks();
        std::size_t wasted = 0;
        const auto take = [&](const IdPair* pairs, std::size_t count) {
            const auto colliders = store.view();
            const PairKeys coding = coding_;
            const std::size_t first = keys_.size();
            keys_.resize(first + count);
            std::uint64_t* const keys = keys_.data() + first;
            std::size_t sought = 0;
            for (std::size_t n = 0; n < count; ++n) {
                keys[sought] = coding.key_of(pairs[n].low, pairs[n].high);
                sought +=
                    static_cast<std::size_t>(((marks[pairs[n].low] | marks[pairs[n].high]) & mark::unpaired) != 0);
            }
            std::size_t kept = 0;
            for (std::size_t n = 0; n < sought; ++n) {
                const IdPair pair = coding.pair_of(keys[kept] = keys[n]);
                kept += static_cast<std::size_t>(may_pair(colliders[pair.low], colliders[pair.high]));
            }
            keys_.resize(first + kept);
            wasted += sought - kept;
            return wasted <= 8 * std::size_t{store.movers().size()} + 2 * keys_.size();
        };
        PairSink sink(take);
        // On threads, a broad phase stores all its pairs before it can be stopped.
        dynamics.find_pairs(sink, store.movers().shy_count() < 1024 ? workers : Workers());
        sink.flush();
        next_pause_ = sink.stopped() ? lesser(4 * next_pause_, 4096U) : 16;
        if (!sink.stopped()) return true;
        pause_ = next_pause_;
        keys_.clear();
        return false;
    }

    /// Other seekers below `first_seeker` are left out.
    GRAZE_DETAIL_OUTLINE void search(const ColliderStore<D, T>& store, const RTree<D, T>& tree, std::uint32_t i,
                                     std::uint32_t first_seeker, bool follows_way) {
        const Collider<D, T>& c = store[i];
        std::optional<PathProbe<D, T>> way;
        if (follows_way) {
            const Aabb<D, T> end = c.bounds_at(c.pose).box;
            way.emplace(expand(end, 16 * rounding_of(c.box)), c.start.position - c.pose.position);
        }
        const auto test = [&](const RTreeNode<D, T>& node) GRAZE_DETAIL_LAMBDA {
            const unsigned met = way ? way->ranks(node, way->rank_at(1)).within.bits() : node.meeting(c.envelope);
            return met & node.in_layers(c.bits.mask) & node.wanting(c.bits.layers);
        };
        walk_lanes(tree, test, [&](const RTreeNode<D, T>& node, unsigned lanes) GRAZE_DETAIL_LAMBDA {
            for (; lanes != 0; lanes &= lanes - 1) {
                const std::uint32_t j = node.children[lowest_lane(lanes)].bits;
                if (j < first_seeker && (store.marks()[j] & mark::unpaired) != 0) continue;
                if ((c.group == 0 && !c.is_trigger) || may_pair(c, store[j]))
                    keys_.push_back(coding_.key_of(lesser(i, j), greater(i, j)));
            }
            return true;
        });
    }

    Buffer<std::uint64_t> keys_;
    Buffer<std::uint64_t> spare_;
    PairKeys coding_;
    std::uint32_t lull_ = 0;  ///< Steps with few seekers until the tree is used again.
    std::uint32_t pause_ = 0; ///< Steps until the broad phase is tried again.
    std::uint32_t next_pause_ = 16;
};

} // namespace graze::detail
