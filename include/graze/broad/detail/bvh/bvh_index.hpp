#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>
#include <graze/broad/detail/bvh/bvh_order.hpp>
#include <graze/broad/detail/bvh/bvh_pairs.hpp>
#include <graze/broad/detail/packed_tree.hpp>

namespace graze::detail {

/// A `BoxIndex` that is a packed bounding volume hierarchy, `box_lanes` wide.
template <int D, Scalar T>
class BvhIndex {
public:
    explicit BvhIndex(std::pmr::memory_resource* memory) : order_(memory), tree_(memory) {}

    /// The ordered boxes, leaf by leaf.
    [[nodiscard]] const BoxArrays<D, T>& boxes() const { return tree_.boxes(); }

    void clear() { tree_.clear(); }
    /// Enough for `count` boxes in any layout.
    void reserve(std::size_t count) {
        order_.reserve(count);
        tree_.reserve(count);
    }

    void build(const BoxList<D, T>& boxes) {
        reserve(boxes.size());
        order_.sort(boxes, tree_.boxes());
        tree_.finish();
    }

    [[nodiscard]] std::uint32_t chunk_count() const { return tree_.size(chunk_level); }

    /// A chunk is a node: its boxes pair with each other and with those of earlier chunks.
    void find_pairs(std::uint32_t chunk, PairSink& sink) const {
        NodePairs<D, T, chunk_level> pairs(tree_, sink);
        if (chunk != 0) {
            tree_.search_level(BoxProbe<D, T>(tree_.sides(chunk_level)[chunk]), chunk_level,
                               [&](std::uint32_t first, unsigned mask) {
                                   if (first < chunk) pairs.add(chunk, first, mask & first_lanes(chunk - first));
                                   return true;
                               });
        }
        pairs.finish(chunk, chunk + 1);
    }

    bool query(const Aabb<D, T>& box, BoxVisitor visit) const {
        return tree_.search(BoxProbe<D, T>(box), [&](std::uint32_t i) { return visit(boxes().ids()[i]); });
    }

    bool raycast(RayProbe<D, T>& probe, RayVisitor<T> visit) const {
        return tree_.search(probe, [&](std::uint32_t i) { return probe.report(boxes().ids()[i], visit); });
    }

    /// The bounds of every node that has children. The root is at level `top`.
    bool list_cells(CellVisitor<D, T> visit, int top = 0) const {
        if (boxes().size() == 0) return true;
        const BoxSides<D, T> highest = tree_.sides(tree_.top());
        Aabb<D, T> root = highest[0];
        for (std::uint32_t i = 1; i < tree_.size(tree_.top()); ++i) root = merge(root, highest[i]);
        if (!visit(root, top)) return false;
        for (std::uint32_t level = tree_.top(); level != 0; --level) {
            ++top;
            for (std::uint32_t i = 0; i < tree_.size(level); ++i)
                if (!visit(tree_.sides(level)[i], top)) return false;
        }
        return true;
    }

private:
    static constexpr std::uint32_t chunk_level = PackedTree<D, T>::assured_level;

    CurveOrder<D, T> order_;
    PackedTree<D, T> tree_;
};

} // namespace graze::detail
