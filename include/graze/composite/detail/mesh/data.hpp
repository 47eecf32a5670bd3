#pragma once

#include <graze/composite/detail/mesh/ray.hpp>
#include <graze/composite/detail/part.hpp>

namespace graze::detail {

/// What the copies of a triangle mesh share.
template <class T>
class MeshData final : public Composite<3, T> {
public:
    explicit MeshData(std::pmr::memory_resource* memory) : tree(memory), materials(memory) { this->casts_rays = true; }

    /// Visits just the triangles whose own bounds touch `box`.
    bool parts_in(const Aabb<3, T>& box, PartVisitor<3, T> visit) const override {
        // Leaves wait in a batch, so that they come into the cache while other nodes are opened.
        constexpr int batch = 24;
        MeshLink nodes[MeshTree<T>::stack_size];
        MeshLink leaves[batch + 8];
        int node_count = 0;
        int leaf_count = 0;
        const auto add = [&](MeshLink link) GRAZE_DETAIL_LAMBDA {
            tree.fetch(link);
            (link.is_node() ? nodes[node_count++] : leaves[leaf_count++]) = link;
        };
        add(tree.root);
        Part<3, T> part = blank_part();
        do {
            while (node_count > 0 && leaf_count < batch) {
                const MeshNode<T>& node = tree.nodes[nodes[--node_count].node()];
                unsigned lanes = meets(
                    box, [&](int k) GRAZE_DETAIL_LAMBDA { return Eight::load(node.sides[k]); },
                    [&](int k) GRAZE_DETAIL_LAMBDA { return Eight::load(node.sides[k + 3]); });
                for (; lanes != 0; lanes &= lanes - 1) add(node.children[std::countr_zero(lanes)]);
            }
            for (int i = 0; i < leaf_count; ++i)
                if (!visit_leaf(tree.leaf(leaves[i]), box, part, visit)) return false;
            leaf_count = 0;
        } while (node_count > 0);
        return true;
    }

    bool search(const PartSearch<3, T>& search) const override {
        struct Waiting {
            MeshLink link;
            double rank;
        };
        Part<3, T> part = blank_part();
        Waiting stack[MeshTree<T>::stack_size];
        stack[0] = {tree.root, -largest<double>};
        for (int size = 1; size > 0;) {
            const Waiting top = stack[--size];
            if (top.rank > search.limit) continue;
            if (!top.link.is_node()) {
                const MeshLeaf<T> leaf = tree.leaf(top.link);
                for (std::uint32_t lane = 0; lane < leaf.count; ++lane) {
                    fill(part, leaf, lane);
                    if (!search.visit(part)) return false;
                }
                continue;
            }
            const MeshNode<T>& node = tree.nodes[top.link.node()];
            const int bottom = size;
            for (int i = 0; i < 8 && node.children[i].bits != 0; ++i) {
                const double rank = search.rank({{node.sides[0][i], node.sides[1][i], node.sides[2][i]},
                                                 {node.sides[3][i], node.sides[4][i], node.sides[5][i]}});
                if (!(rank <= search.limit)) continue;
                int at = size++;
                for (; at > bottom && stack[at - 1].rank < rank; --at) stack[at] = stack[at - 1];
                stack[at] = {node.children[i], rank};
            }
        }
        return true;
    }

    bool first_hit(const Ray<3, T>& ray, SurfaceHit<3, T>& hit) const override {
        return MeshRay<T>(ray, this->bounds).cast(tree, cull_back_faces, hit);
    }

    MeshTree<T> tree;
    std::pmr::vector<std::uint32_t> materials; ///< Empty if the caller gave none.
    bool cull_back_faces = false;

private:
    using Eight = Lanes<T, 8>;

    /// A bit for each of eight boxes, given by their sides along each axis, that touches `box`.
    template <class Low, class High>
    [[nodiscard]] GRAZE_DETAIL_INLINE static unsigned meets(const Aabb<3, T>& box, Low low, High high) {
        return ((low(0) <= box.max.x) & (high(0) >= box.min.x) & (low(1) <= box.max.y) & (high(1) >= box.min.y) &
                (low(2) <= box.max.z) & (high(2) >= box.min.z))
            .bits();
    }

    GRAZE_DETAIL_INLINE bool visit_leaf(const MeshLeaf<T>& leaf, const Aabb<3, T>& box, Part<3, T>& part,
                                        PartVisitor<3, T> visit) const {
        for (std::uint32_t first = 0; first < leaf.count; first += 8) {
            const auto low = [&](int k) GRAZE_DETAIL_LAMBDA {
                return lesser(lesser(leaf.load(k, first), leaf.load(k + 3, first)), leaf.load(k + 6, first));
            };
            const auto high = [&](int k) GRAZE_DETAIL_LAMBDA {
                return greater(greater(leaf.load(k, first), leaf.load(k + 3, first)), leaf.load(k + 6, first));
            };
            for (unsigned lanes = meets(box, low, high) & leaf.used(first); lanes != 0; lanes &= lanes - 1) {
                fill(part, leaf, first + static_cast<std::uint32_t>(std::countr_zero(lanes)));
                if (!visit(part)) return false;
            }
        }
        return true;
    }

    [[nodiscard]] static Part<3, T> blank_part() { return {.form = Triangle<3, T>{}, .is_surface = true}; }

    GRAZE_DETAIL_INLINE void fill(Part<3, T>& part, const MeshLeaf<T>& leaf, std::uint32_t lane) const {
        part.form.triangle = leaf.triangle(lane);
        part.id.element = leaf.index(lane);
        if (cull_back_faces) part.front = Vec<3, T>(front_normal(part.form.triangle));
    }
};

} // namespace graze::detail
