#pragma once

#include <graze/composite/detail/mesh/ray.hpp>
#include <graze/composite/detail/mesh/slide.hpp>
#include <graze/composite/detail/part.hpp>

namespace graze::detail {

/// What the copies of a triangle mesh share.
template <class T>
class MeshData final : public Composite<3, T> {
public:
    explicit MeshData(std::pmr::memory_resource* memory)
        : Composite<3, T>(CompositeTag::triangle_mesh), tree(memory), materials(memory) {
        this->casts_rays = true;
    }

    /// Visits just the triangles whose own bounds touch `box`.
    bool parts_in(const Aabb<3, T>& box, PartVisitor<3, T> visit) const override {
        Part<3, T> part = blank_part();
        return tree.leaves_in(
            box, [&](TreeLink leaf) GRAZE_DETAIL_LAMBDA { tree.fetch(leaf); },
            [&](TreeLink leaf) GRAZE_DETAIL_LAMBDA { return visit_leaf(tree.leaf(leaf), box, part, visit); });
    }

    bool search(const PartSearch<3, T>& search) const override {
        Part<3, T> part = blank_part();
        return tree.search(search, [&](TreeLink link) {
            const MeshLeaf<T> leaf = tree.leaf(link);
            const auto visit = [&](std::uint32_t lane) {
                fill(part, leaf, lane);
                return search.visit(part);
            };
            for (std::uint32_t first = 0; first < leaf.count; first += search.slide ? 8U : 1U) {
                const bool goes_on =
                    !search.slide
                        ? visit(first)
                        : slide_through_triangles(
                              *search.slide, [&](int k) GRAZE_DETAIL_LAMBDA { return leaf.load(k, first); },
                              leaf.used(first), search.limit, [&](std::uint32_t lane) { return visit(first + lane); });
                if (!goes_on) return false;
            }
            return true;
        });
    }

    bool first_hit(const Ray<3, T>& ray, double, SurfaceHit<3, T>& hit) const override {
        return MeshRay<T>(ray, cull_back_faces, hit).cast(tree, this->bounds);
    }

    MeshTree<T> tree;
    std::pmr::vector<std::uint32_t> materials; ///< Empty if the caller gave none.
    bool cull_back_faces = false;

private:
    GRAZE_DETAIL_INLINE bool visit_leaf(const MeshLeaf<T>& leaf, const Aabb<3, T>& box, Part<3, T>& part,
                                        PartVisitor<3, T> visit) const {
        for (std::uint32_t first = 0; first < leaf.count; first += 8) {
            const auto low = [&](int k) GRAZE_DETAIL_LAMBDA {
                return lesser(lesser(leaf.load(k, first), leaf.load(k + 3, first)), leaf.load(k + 6, first));
            };
            const auto high = [&](int k) GRAZE_DETAIL_LAMBDA {
                return greater(greater(leaf.load(k, first), leaf.load(k + 3, first)), leaf.load(k + 6, first));
            };
            for (unsigned lanes = lanes_meeting(box, low, high) & leaf.used(first); lanes != 0; lanes &= lanes - 1) {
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
        if (cull_back_faces) part.front.direction = Vec<3, T>(front_normal(part.form.triangle));
    }
};

} // namespace graze::detail
