#pragma once

#include <graze/composite/detail/tree/wide_tree.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// The ranks of a node's children, and which of them are within the limit.
template <class T>
struct RankedLanes {
    Lanes<T, 8> ranks;
    Mask<T, 8> within;
};

/// `nearest_first` for a `WideTree` whose `rank_children(node)` gives `RankedLanes`. Those are finite if within the
/// limit. Ranks that differ by a few roundings count as equal, as do all that are not positive.
///
/// Children are not sorted, since the branches of a sort are mispredicted. Each rank carries its lane in its last three
/// bits, so the least of them names the next child, and the others wait together in one entry of the stack.
template <class Tree, class T, class RankChildren, class Visit>
GRAZE_DETAIL_INLINE bool nearest_in_lanes(const Tree& tree, const T& limit, const RankChildren& rank_children,
                                          const Visit& visit) {
    using Eight = Lanes<T, 8>;
    using Node = typename decltype(tree.nodes)::value_type;
    constexpr auto number = [](Bits<T> bits) { return std::bit_cast<T>(bits); };
    const Eight lane_bits =
        Eight::of(number(0), number(1), number(2), number(3), number(4), number(5), number(6), number(7));
    const Eight rank_bits = number(~Bits<T>{7});
    struct Waiting {
        T keys[8]; ///< Infinite for a child that is not waiting.
        const Node* node;
        unsigned lanes;
    } stack[Tree::max_depth + 1];
    Waiting* top = stack;

    for (TreeLink link = tree.root;;) {
        const Node* node = nullptr;
        Eight keys(0);
        unsigned lanes = 0;
        if (link.is_node()) {
            node = &tree.nodes[link.node()];
            const RankedLanes<T> ranked = rank_children(*node);
            // A key is never subnormal, so a processor that flushes those to zero keeps its lane.
            keys = select(ranked.within, (greater(ranked.ranks, Eight(smallest<T>)) & rank_bits) | lane_bits,
                          Eight(infinity<T>));
            lanes = ranked.within.bits();
        } else if (!visit(link)) {
            return false;
        }
        while (lanes == 0) {
            if (top == stack) return true;
            node = (--top)->node;
            keys = Eight::load(top->keys);
            lanes = ((keys & rank_bits) <= greater(limit, smallest<T>)).bits() & top->lanes;
        }
        // These two are known before the least is, and there are seldom more.
        tree.fetch_start(node->children[std::countr_zero(lanes)]);
        tree.fetch_start(node->children[std::bit_width(lanes) - 1]);
        GRAZE_ASSERT(top != std::end(stack), "a tree is deeper than its stack");
        const Eight least = keys.least();
        const auto lane = static_cast<unsigned>(std::bit_cast<Bits<T>>(least.first()) & 7);
        link = node->children[lane];
        select(keys == least, Eight(infinity<T>), keys).store(top->keys);
        top->node = node;
        top->lanes = lanes ^ 1U << lane;
        // Some lanes are left, and fewer than before: so the walk ends whatever -ffast-math makes of the numbers.
        top += top->lanes - 1 < lanes - 1;
    }
}

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
