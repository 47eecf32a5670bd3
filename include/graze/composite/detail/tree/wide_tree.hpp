#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/composite/detail/tree/nearest_first.hpp>
#include <graze/core/aabb.hpp>
#include <graze/core/detail/memory/resource.hpp>

#include <vector>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_PADDED

/// Names a node of a tree, or a leaf: a run of up to 16 of its owner's items. Zero is a leaf with none.
struct TreeLink {
    static constexpr std::uint32_t node_flag = 1U << 31;
    std::uint32_t bits;

    [[nodiscard]] static TreeLink to_node(std::uint32_t index) { return {node_flag | index}; }
    [[nodiscard]] static TreeLink to_leaf(std::uint32_t first, std::uint32_t count) { return {first << 5 | count}; }

    [[nodiscard]] bool is_node() const { return (bits & node_flag) != 0; }
    [[nodiscard]] std::uint32_t node() const { return bits & ~node_flag; }
    [[nodiscard]] std::uint32_t first() const { return bits >> 5; }
    [[nodiscard]] std::uint32_t count() const { return bits & 31; }
};

/// Eight boxes and what is in them. An unused lane is an inside-out box around an empty leaf.
template <int D, class T>
struct alignas(D == 2 ? 32 : 64) TreeNode {
    T sides[static_cast<unsigned>(2 * D)][8]; ///< The least of each coordinate, then the greatest.
    TreeLink children[8];

    [[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> box(int lane) const {
        Aabb<D, T> found;
        for (int k = 0; k < D; ++k) {
            found.min[k] = sides[k][lane];
            found.max[k] = sides[D + k][lane];
        }
        return found;
    }

    void set(int lane, TreeLink child, const Aabb<D, T>& around) {
        children[lane] = child;
        for (int k = 0; k < D; ++k) {
            sides[k][lane] = around.min[k];
            sides[D + k][lane] = around.max[k];
        }
    }
};

/// A bit for each of eight boxes that touches `box`. `low(k)` and `high(k)` give their sides along an axis.
template <int D, class T, class Low, class High>
[[nodiscard]] GRAZE_DETAIL_INLINE unsigned lanes_meeting(const Aabb<D, T>& box, Low low, High high) {
    const auto of_two = (low(0) <= box.max.x) & (high(0) >= box.min.x) & (low(1) <= box.max.y) & (high(1) >= box.min.y);
    if constexpr (D == 2) return of_two.bits();
    else return (of_two & (low(2) <= box.max.z) & (high(2) >= box.min.z)).bits();
}

/// A bounding volume hierarchy with eight children to a node, for meshes, compounds and chains. What a leaf holds is
/// its owner's. A node comes before those under it. The walks return false if a visit did.
template <int D, class T>
struct WideTree {
    using Link = TreeLink;
    static constexpr int width = 8;
    static constexpr int max_depth = 60;

    explicit WideTree(std::pmr::memory_resource* memory) : nodes(memory) {}

    [[nodiscard]] GRAZE_DETAIL_INLINE static bool is_leaf(Link link) { return !link.is_node(); }
    [[nodiscard]] GRAZE_DETAIL_INLINE Link child(Link link, int lane) const {
        return nodes[link.node()].children[lane];
    }

    /// Calls `visit(leaf)` for at least the leaves that touch a finite box. `fetch(leaf)` is told of each some time
    /// ahead.
    template <class Fetch, class Visit>
    GRAZE_DETAIL_INLINE bool leaves_in(const Aabb<D, T>& box, const Fetch& fetch, const Visit& visit) const {
        // Leaves wait in a batch, so that they come into the cache while other nodes are opened.
        constexpr int batch = 24;
        struct Open {
            Link link;
            unsigned lanes; ///< Of the nodes under it that are still to be opened.
        } open[max_depth + 1];
        Link leaves[batch + width];
        int open_count = 0;
        int leaf_count = 0;
        const auto add = [&](Link link) GRAZE_DETAIL_LAMBDA {
            if (link.is_node()) {
                prefetch(&nodes[link.node()], sizeof(TreeNode<D, T>));
            } else if (link.count() != 0) {
                fetch(link);
                leaves[leaf_count++] = link;
            }
            return link.is_node();
        };
        Link next = root;
        bool has_next = add(root);
        do {
            while (has_next && leaf_count < batch) {
                const TreeNode<D, T>& node = nodes[next.node()];
                unsigned lanes = lanes_meeting(
                    box, [&](int k) GRAZE_DETAIL_LAMBDA { return Lanes<T, 8>::load(node.sides[k]); },
                    [&](int k) GRAZE_DETAIL_LAMBDA { return Lanes<T, 8>::load(node.sides[D + k]); });
                unsigned inner = 0;
                for (; lanes != 0; lanes &= lanes - 1)
                    if (add(node.children[std::countr_zero(lanes)])) inner |= lanes & (0 - lanes);
                open[open_count] = {next, inner};
                open_count += static_cast<int>(inner != 0);
                has_next = open_count > 0;
                if (!has_next) break;
                Open& top = open[open_count - 1];
                const int lane = 31 - std::countl_zero(top.lanes);
                next = child(top.link, lane);
                top.lanes ^= 1U << lane;
                open_count -= static_cast<int>(top.lanes == 0);
            }
            for (int i = 0; i < leaf_count; ++i)
                if (!visit(leaves[i])) return false;
            leaf_count = 0;
        } while (has_next);
        return true;
    }

    /// Calls `visit(leaf)` for at least the leaves whose `rank(box)` is within `limit`, as `nearest_first` does.
    template <class Rank, class Visit>
    bool search(const Rank& rank, const double& limit, const Visit& visit) const {
        const auto rank_child = [&](Link link, int lane) {
            const TreeNode<D, T>& node = nodes[link.node()];
            return node.children[lane].bits == 0 ? infinity<double> : rank(node.box(lane));
        };
        return nearest_first_by(*this, root, limit, rank_child, visit);
    }

    /// The same for a search through parts. A slide ranks eight boxes at once.
    bool search(const PartSearch<D, T>& parts, CallRef<bool(Link)> visit) const {
        return parts.slide ? slide_under(root, *parts.slide, parts.limit, visit)
                           : search(parts.rank, parts.limit, visit);
    }

    /// Takes in the present `bounds_of(leaf)` of every leaf, in linear time, and returns the bounds of all. The tree
    /// stays right however far the leaves have moved, but grows slow if neighbours part. `fetch(leaf)` is told of most
    /// some time ahead.
    template <class BoundsOf, class Fetch = void (*)(Link)>
    Aabb<D, T> refit(const BoundsOf& bounds_of, Fetch fetch = [](Link) {}) {
        const auto around = [&](Link link) {
            if (!link.is_node()) return link.count() == 0 ? Aabb<D, T>::empty() : bounds_of(link);
            auto all = Aabb<D, T>::empty();
            for (int lane = 0; lane < width; ++lane) all = merge(all, nodes[link.node()].box(lane));
            return all;
        };
        for (std::size_t i = nodes.size(); i-- > 0;)
            for (int lane = 0; lane < width; ++lane) {
                if (i > 0 && is_leaf(nodes[i - 1].children[lane])) fetch(nodes[i - 1].children[lane]);
                nodes[i].set(lane, nodes[i].children[lane], around(nodes[i].children[lane]));
            }
        return around(root);
    }

    Link root{};
    std::pmr::vector<TreeNode<D, T>> nodes;

private:
    bool slide_under(Link top, const Slide<D, T>& slide, const double& limit, CallRef<bool(Link)> visit) const {
        auto soonest = static_cast<T>(limit);
        const auto rank_children = [&](Link link, T* ranks) GRAZE_DETAIL_LAMBDA {
            const TreeNode<D, T>& node = nodes[link.node()];
            Lanes<T, 8> first;
            const unsigned lanes = slide.entries(
                [&](int k) GRAZE_DETAIL_LAMBDA { return Lanes<T, 8>::load(node.sides[k]); }, soonest, first);
            first.store(ranks);
            return lanes;
        };
        const auto take = [&](Link link) GRAZE_DETAIL_LAMBDA {
            const bool goes_on =
                link.is_node() ? slide_under(link, slide, limit, visit) : link.count() == 0 || visit(link);
            soonest = static_cast<T>(limit);
            return goes_on;
        };
        return nearest_first(*this, top, soonest, rank_children, take, take);
    }
};

GRAZE_DETAIL_END_PADDED
} // namespace graze::detail
