#pragma once

#include <graze/broad/detail/packed_tree.hpp>
#include <graze/broad/detail/pair_sink.hpp>

namespace graze::detail {

/// Turns pairs of overlapping nodes at `Level` into the pairs of boxes under them.
///
/// It descends a batch of pairs at a time, so that the outcome of a test changes a count and never a branch.
template <int D, Scalar T, std::uint32_t Level>
class NodePairs {
public:
    NodePairs(const PackedTree<D, T>& tree, PairSink& sink) : tree_(tree), sink_(sink) {}

    /// Pairs node `a` with the earlier node at `first + i` for each bit i of `mask`.
    GRAZE_DETAIL_INLINE void add(std::uint32_t a, std::uint32_t first, unsigned mask) {
        const std::size_t count = count_;
        repeat(a, later_ + count);
        count_ = count + list_lanes(mask, first, earlier_ + count);
        if (count_ >= batch_size) [[unlikely]]
            descend();
    }

    /// Finds the pairs within each node of [begin, end), and those under the pairs that were added.
    void finish(std::uint32_t begin, std::uint32_t end) {
        descend();
        const BoxSides<D, T> sides = tree_.sides(Level - 1);
        const std::uint32_t last = lesser(end * box_lanes, tree_.size(Level - 1));
        auto below = make_below();
        for (std::uint32_t first = begin * box_lanes; first < last; first += box_lanes)
            for (std::uint32_t i = 1, count = lesser<std::uint32_t>(last - first, box_lanes); i < count; ++i)
                below.add(name_of(first + i), first,
                          BoxProbe<D, T>(sides[first + i]).test(sides, first) & first_lanes(i));
        if constexpr (Level == 1) below.finish();
        else below.finish(begin * box_lanes, last);
    }

    /// Finds the pairs under the pairs that were added.
    void finish() { descend(); }

private:
    static constexpr std::size_t batch_size = 128;

    GRAZE_DETAIL_INLINE static void repeat(std::uint32_t value, std::uint32_t* to) {
        Lanes<std::int32_t, box_lanes>(static_cast<std::int32_t>(value)).store(reinterpret_cast<std::int32_t*>(to));
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE auto make_below() const {
        if constexpr (Level == 1) return HitQueue(sink_, tree_.boxes().ids());
        else return NodePairs<D, T, Level - 1>(tree_, sink_);
    }

    /// What the queue below calls a child: boxes go by their id.
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t name_of(std::uint32_t child) const {
        return Level == 1 ? tree_.boxes().ids()[child] : child;
    }

    GRAZE_DETAIL_OUTLINE void descend() {
        const std::size_t pair_count = std::exchange(count_, 0);
        if (sink_.stopped()) return;
        const BoxSides<D, T> nodes = tree_.sides(Level);
        const BoxSides<D, T> sides = tree_.sides(Level - 1);
        const std::uint32_t size = tree_.size(Level - 1);

        // Few children of the later node reach the earlier one, and only those need testing against its children.
        std::uint32_t children[(batch_size + box_lanes) * box_lanes];
        std::uint32_t firsts[(batch_size + box_lanes) * box_lanes];
        std::size_t count = 0;
        for (std::size_t i = 0; i < pair_count; ++i) {
            const std::uint32_t first = later_[i] * box_lanes;
            const unsigned mask = BoxProbe<D, T>(nodes[earlier_[i]]).test(sides, first) & first_lanes(size - first);
            repeat(earlier_[i] * box_lanes, firsts + count);
            count += list_lanes(mask, first, children + count);
        }

        auto below = make_below();
        for (std::size_t i = 0; i < count; ++i)
            below.add(name_of(children[i]), firsts[i], BoxProbe<D, T>(sides[children[i]]).test(sides, firsts[i]));
        below.finish();
    }

    const PackedTree<D, T>& tree_;
    PairSink& sink_;
    std::size_t count_ = 0;
    std::uint32_t earlier_[batch_size + box_lanes]; ///< Never a level's last node, so each has all its children.
    std::uint32_t later_[batch_size + box_lanes];
};

} // namespace graze::detail
