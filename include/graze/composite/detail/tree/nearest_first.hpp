#pragma once

#include <graze/core/detail/math/scalar.hpp>

#include <bit>
#include <cstddef>
#include <type_traits>

namespace graze::detail {

/// A hierarchy that `nearest_first` can walk. A `Link` names a node or a leaf, and a node has at most `width` children.
template <class Tree>
concept Hierarchy = requires(const Tree& tree, typename Tree::Link link, int lane) {
    { Tree::width + Tree::max_depth } -> std::convertible_to<int>;
    { tree.is_leaf(link) } -> std::same_as<bool>;
    { tree.child(link, lane) } -> std::same_as<typename Tree::Link>;
};

/// Calls `visit(leaf)` for each leaf under `link` that ranks within `limit`, which a visit may lower. Of a node's
/// children, those that rank lower come first, and of equals the first. Returns false if `visit` did.
///
/// `rank_children(node, ranks)` returns a bit for each child that is within the limit, and writes those ranks. No leaf
/// may rank below a node that holds it.
///
/// A walk that may be nested in others keeps its stack short by giving `deeper(node)`, which walks under a node anew.
template <Hierarchy Tree, class Rank, class RankChildren, class Visit, class Deeper = std::nullptr_t>
GRAZE_DETAIL_INLINE bool nearest_first(const Tree& tree, typename Tree::Link link, const Rank& limit,
                                       const RankChildren& rank_children, const Visit& visit,
                                       const Deeper& deeper = nullptr) {
    // Each level leaves all but one of its children waiting.
    constexpr bool is_short = !std::is_null_pointer_v<Deeper>;
    constexpr std::size_t capacity = (Tree::width - 1) * (is_short ? 3 : Tree::max_depth) + Tree::width;
    struct Waiting {
        typename Tree::Link link;
        Rank rank;
    } stack[capacity];
    std::size_t size = 0;

    for (;;) {
        Rank ranks[Tree::width];
        if (tree.is_leaf(link)) {
            if (!visit(link)) return false;
        } else if (is_short && size + Tree::width > capacity) {
            if constexpr (is_short)
                if (!deeper(link)) return false;
        } else if (unsigned lanes = rank_children(link, ranks); lanes != 0) {
            GRAZE_ASSERT(size + Tree::width <= capacity, "a tree is deeper than its stack");
            const int one = std::countr_zero(lanes);
            const unsigned rest = lanes & (lanes - 1);
            if (rest == 0) {
                link = tree.child(link, one);
            } else if ((rest & (rest - 1)) == 0) {
                const int other = std::countr_zero(rest);
                const int swap = (one ^ other) & -static_cast<int>(ranks[other] < ranks[one]);
                stack[size++] = {tree.child(link, other ^ swap), ranks[other ^ swap]};
                link = tree.child(link, one ^ swap);
            } else {
                for (const std::size_t bottom = size; lanes != 0; lanes &= lanes - 1) {
                    const int lane = std::countr_zero(lanes);
                    std::size_t at = size++;
                    for (; at > bottom && stack[at - 1].rank <= ranks[lane]; --at) stack[at] = stack[at - 1];
                    stack[at] = {tree.child(link, lane), ranks[lane]};
                }
                link = stack[--size].link;
            }
            if constexpr (requires { tree.fetch_start(link); }) {
                tree.fetch_start(link);
                if (size > 0) tree.fetch_start(stack[size - 1].link);
            }
            continue;
        }
        while (size > 0 && stack[size - 1].rank > limit) --size;
        if (size == 0) return true;
        link = stack[--size].link;
    }
}

/// As `nearest_first`, with children ranked one by one. `rank(node, lane)` is infinite where there is none.
template <Hierarchy Tree, class RankOne, class Visit>
GRAZE_DETAIL_OUTLINE bool nearest_first_by(const Tree& tree, typename Tree::Link root, const double& limit,
                                           const RankOne& rank, const Visit& visit) {
    const auto rank_children = [&](const typename Tree::Link& node, double* ranks) {
        unsigned lanes = 0;
        for (int lane = 0; lane < Tree::width; ++lane) {
            ranks[lane] = rank(node, lane);
            lanes |= static_cast<unsigned>(ranks[lane] <= limit) << lane;
        }
        return lanes;
    };
    const auto deeper = [&](const typename Tree::Link& node) {
        return nearest_first_by(tree, node, limit, rank, visit);
    };
    return nearest_first(tree, root, limit, rank_children, visit, deeper);
}

} // namespace graze::detail
