#pragma once

#include <graze/composite/detail/tree/nearest_in_lanes.hpp>
#include <graze/world/detail/tree/r_tree.hpp>

#include <span>

namespace graze::detail {

/// Opens the lanes of which `test(node)` gives bits, and calls `visit(node, lanes)` for the nodes of leaves. False if
/// that stopped it. `test` must leave out the lanes that are not in use.
template <int D, class T, std::invocable<const RTreeNode<D, T>&> Test,
          std::predicate<const RTreeNode<D, T>&, unsigned> Visit>
GRAZE_DETAIL_INLINE bool walk_lanes(const RTree<D, T>& tree, const Test& test, const Visit& visit) {
    if (tree.is_empty()) return true;
    std::uint32_t stack[8 * RTree<D, T>::max_depth];
    std::size_t waiting = 0;
    for (std::uint32_t next = tree.root().node();; next = stack[--waiting]) {
        const RTreeNode<D, T>& node = tree.nodes()[next];
        unsigned lanes = test(node);
        if (node.level == 0 && !visit(node, lanes)) return false;
        for (lanes = node.level == 0 ? 0 : lanes; lanes != 0; lanes &= lanes - 1) {
            stack[waiting] = node.children[lowest_lane(lanes)].node();
            prefetch(tree.nodes() + stack[waiting++], sizeof node);
        }
        if (waiting == 0) return true;
    }
}

GRAZE_DETAIL_BEGIN_ISA

/// Lane i is bit i.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Mask<T, 8> mask_of_bits(unsigned bits) {
    constexpr auto above_one = [](Bits<T> low) { return std::bit_cast<T>(std::bit_cast<Bits<T>>(T(1)) | low); };
    const auto each = Lanes<T, 8>::of(above_one(1), above_one(2), above_one(4), above_one(8), above_one(16),
                                      above_one(32), above_one(64), above_one(128));
    return (each & above_one(bits)) > T(1);
}

/// A box that moves along a line, for ranking nodes by when it meets them. It errs early.
template <int D, class T>
class PathProbe {
public:
    /// `way` is finite, and of any length.
    GRAZE_DETAIL_INLINE PathProbe(const Aabb<D, T>& box, Vec<D, T> way) {
        if (const T speed = greatest_component(absolute(way)); !(speed > T(1e-9) && speed < T(1e9))) [[unlikely]] {
            scale_ = speed;
            if (speed > 0) way /= speed;
        }
        const Aabb<D, T> start = padded(box, least_padding);
        const Vec<D, T> slowness = T(1) / signed_like(greater(absolute(way), Vec<D, T>(least_speed)), way);
        for (int k = 0; k < D; ++k) {
            const T ends[2] = {start.min[k], start.max[k]};
            const int back = std::signbit(slowness[k]);
            axes_[k] = {k + back * D,
                        k + D - back * D,
                        ends[1 - back],
                        ends[back],
                        slowness[k] * (1 - 4 * epsilon<T>),
                        slowness[k] * (1 + 4 * epsilon<T>)};
        }
    }

    /// The rank of a time.
    [[nodiscard]] GRAZE_DETAIL_INLINE T rank_at(T t) const {
        return lesser(lesser(t, largest<T>) * scale_, largest<T>);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE RankedLanes<T> ranks(const RTreeNode<D, T>& node, T limit) const {
        Lanes<T, 8> first(0);
        Lanes<T, 8> last(limit);
        const auto clip = [&](const Axis& a) GRAZE_DETAIL_LAMBDA {
            first = greater((node.side(a.first_side) - a.front) * a.early, first);
            last = lesser((node.side(a.last_side) - a.rear) * a.late, last);
        };
        clip(axes_[0]);
        clip(axes_[1]);
        if constexpr (D == 3) clip(axes_[2]);
        return {first, first <= last};
    }

private:
    /// Along an axis on which it stands still it creeps, too slowly to use up its padding.
    static constexpr T least_speed = T(sizeof(T) == 4 ? 1e-30 : 1e-250);
    static constexpr T least_padding = T(sizeof(T) == 4 ? 1e-12 : 1e-100);

    struct Axis {
        int first_side, last_side;
        T front, rear;
        T early, late;
    };

    Axis axes_[std::size_t{D}];
    T scale_ = 1;
};

/// Calls `visit(index)`, until it returns false, for the leaves that have a layer in `mask` and that `rank(node)` puts
/// within `limit`; the nearer first, roughly. A visit may lower the limit. `fetch(index)` is told of some ahead.
template <int D, class T, std::invocable<const RTreeNode<D, T>&> Rank, std::invocable<std::uint32_t> Fetch,
          std::predicate<std::uint32_t> Visit>
GRAZE_DETAIL_INLINE bool walk_nearest(const RTree<D, T>& tree, std::uint64_t mask, const T& limit, const Rank& rank,
                                      const Fetch& fetch, const Visit& visit) {
    struct View {
        enum { max_depth = RTree<D, T>::max_depth };
        std::span<const RTreeNode<D, T>> nodes;
        TreeLink root;
        const Fetch& fetch_leaf;

        GRAZE_DETAIL_INLINE void fetch_start(TreeLink link) const {
            if (link.is_node()) prefetch(nodes.data() + link.node(), sizeof(TreeNode<D, T>));
            else fetch_leaf(link.bits);
        }
    };
    const auto rank_children = [&](const RTreeNode<D, T>& node) GRAZE_DETAIL_LAMBDA {
        RankedLanes<T> ranked = rank(node);
        if (mask == ~std::uint64_t{0}) ranked.within = ranked.within & (node.side(0) <= node.side(D));
        else ranked.within = ranked.within & mask_of_bits<T>(node.in_layers(mask));
        return ranked;
    };
    return tree.is_empty() ||
           nearest_in_lanes(View{{tree.nodes(), tree.node_end()}, tree.root(), fetch}, limit, rank_children,
                            [&](TreeLink leaf) GRAZE_DETAIL_LAMBDA { return visit(leaf.bits); });
}

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
