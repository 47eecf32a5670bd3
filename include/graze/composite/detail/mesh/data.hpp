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
        : Composite<3, T>(CompositeTag::triangle_mesh), tree(memory), materials(memory), vertices(memory),
          indices(memory) {
        this->casts_rays = true;
    }

    [[nodiscard]] std::pmr::memory_resource* memory() const { return materials.get_allocator().resource(); }

    /// A copy in the same memory resource.
    [[nodiscard]] std::shared_ptr<MeshData> clone() const {
        auto copy = make_shared_in<MeshData>(memory(), memory());
        copy->bounds = this->bounds;
        copy->tree = tree;
        copy->materials = materials;
        copy->vertices = vertices;
        copy->indices = indices;
        copy->cull_back_faces = cull_back_faces;
        return copy;
    }

    /// Around the triangles that `moved` would change, before and after; inside out if there are none.
    [[nodiscard]] Aabb<3, T> changed_by(std::span<const Vec<3, T>> moved) const {
        auto box = Aabb<3, T>::empty();
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            const Triangle<3, T> before{vertices[indices[i]], vertices[indices[i + 1]], vertices[indices[i + 2]]};
            const Triangle<3, T> after{moved[indices[i]], moved[indices[i + 1]], moved[indices[i + 2]]};
            if (before != after) box = merge(box, merge(bounds_of(before), bounds_of(after)));
        }
        return box;
    }

    /// `moved` are finite, and as many as `vertices`. They may be those themselves.
    void set_vertices(std::span<const Vec<3, T>> moved) {
        if (moved.data() != vertices.data()) std::copy(moved.begin(), moved.end(), vertices.begin());
        this->bounds = tree.move_corners(vertices, indices);
    }

    [[nodiscard]] std::uint32_t material(PartId part) const override {
        return part.element < materials.size() ? materials[part.element] : 0;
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
    std::pmr::vector<Vec<3, T>> vertices;      ///< Empty unless it is deformable.
    std::pmr::vector<std::uint32_t> indices;   ///< After welding. Empty unless it is deformable.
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
