#pragma once

#include <graze/composite/detail/tree/sah_builder.hpp>
#include <graze/core/detail/memory/resource.hpp>
#include <graze/shapes/triangle.hpp>

#include <vector>

namespace graze::detail {

/// A leaf is ten rows of `count` numbers: x, y and z of each corner, then the caller's index. Rows are not padded, so
/// lanes past the count hold other numbers.
template <class T>
struct MeshLeaf {
    static constexpr std::size_t rows = 10;
    const T* numbers;
    std::uint32_t count;

    /// Eight values of a row, from `lane` on.
    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes<T, 8> load(int row, std::uint32_t lane) const {
        return Lanes<T, 8>::load(numbers + static_cast<std::uint32_t>(row) * count + lane);
    }

    /// A bit for each of those eight that is a triangle.
    [[nodiscard]] unsigned used(std::uint32_t lane) const { return ((1U << count) - 1) >> lane & 255; }

    [[nodiscard]] GRAZE_DETAIL_INLINE Triangle<3, T> triangle(std::uint32_t lane) const {
        const T* p = numbers + lane;
        const std::size_t n = count;
        return {{p[0], p[n], p[2 * n]}, {p[3 * n], p[4 * n], p[5 * n]}, {p[6 * n], p[7 * n], p[8 * n]}};
    }

    [[nodiscard]] std::uint32_t index(std::uint32_t lane) const {
        return static_cast<std::uint32_t>(numbers[9 * count + lane]);
    }
};

/// A tree whose leaves hold their triangles' corners.
template <class T>
struct MeshTree : WideTree<3, T> {
    /// A float holds every index below this exactly.
    static constexpr std::size_t max_triangles = std::size_t{1} << 24;
    static constexpr std::uint32_t max_leaf = 16;

    explicit MeshTree(std::pmr::memory_resource* memory) : WideTree<3, T>(memory), numbers(memory), places(memory) {}

    /// Returns the bounds. There is at least one triangle, every index is in range, and every vertex is finite.
    ///
    /// Every node has over 16 triangles under it, only a full one has nodes under it, and every leaf has at least 3.
    /// That keeps the nodes under 19 bytes a triangle in float, whatever the input.
    Aabb<3, T> build(std::span<const Vec<3, T>> vertices, std::span<const std::uint32_t> indices) {
        const auto count = static_cast<std::uint32_t>(indices.size() / 3);
        const auto corner = [&](std::size_t triangle, std::size_t k) -> const Vec<3, T>& {
            return vertices[indices[3 * triangle + k]];
        };
        SahBuilder<3, T> builder(count, numbers.get_allocator().resource());
        for (std::uint32_t i = 0; i < count; ++i)
            builder.add(i, bounds_of(Triangle<3, T>{corner(i, 0), corner(i, 1), corner(i, 2)}));
        numbers.resize(MeshLeaf<T>::rows * count + 8);
        places.resize(count);
        return builder.build_runs(*this, max_leaf, [&](TreeLink link, std::uint32_t lane, std::uint32_t index) {
            T* const column = numbers.data() + MeshLeaf<T>::rows * link.first() + lane;
            for (std::size_t k = 0; k < 3; ++k) put_corner(column, link.count(), k, corner(index, k));
            column[9 * link.count()] = static_cast<T>(index);
            places[index] = link.first() << 8 | (link.count() - 1) << 4 | lane;
        });
    }

    /// Takes in new places for the vertices that it was built from, and returns the bounds. Every triangle stays in its
    /// leaf, whatever its area.
    Aabb<3, T> move_corners(std::span<const Vec<3, T>> vertices, std::span<const std::uint32_t> indices) {
        // The caller's triangles may be in any order.
        const auto fetch_indices = [&](TreeLink link) GRAZE_DETAIL_LAMBDA {
            for (std::uint32_t lane = 0; lane < link.count(); ++lane)
                prefetch(&indices[3 * std::size_t{leaf(link).index(lane)}], 1);
        };
        const auto move_leaf = [&](TreeLink link) {
            const MeshLeaf<T> old = leaf(link);
            T* const first = numbers.data() + MeshLeaf<T>::rows * link.first();
            auto box = Aabb<3, T>::empty();
            for (std::uint32_t lane = 0; lane < old.count; ++lane) {
                const std::uint32_t* const three = &indices[3 * std::size_t{old.index(lane)}];
                const Triangle<3, T> moved{vertices[three[0]], vertices[three[1]], vertices[three[2]]};
                put_corner(first + lane, old.count, 0, moved.a);
                put_corner(first + lane, old.count, 1, moved.b);
                put_corner(first + lane, old.count, 2, moved.c);
                box = merge(box, bounds_of(moved));
            }
            return box;
        };
        return this->refit(move_leaf, fetch_indices);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE MeshLeaf<T> leaf(TreeLink link) const {
        return {numbers.data() + MeshLeaf<T>::rows * link.first(), link.count()};
    }

    /// Asks for all of a leaf, so that its cache lines come in side by side.
    GRAZE_DETAIL_INLINE void fetch(TreeLink link) const {
        prefetch(leaf(link).numbers, (MeshLeaf<T>::rows * link.count() + 7) * sizeof(T));
    }

    /// Asks for a node, or for as much of a leaf, with no branch to mispredict.
    GRAZE_DETAIL_INLINE void fetch_start(TreeLink link) const {
        const auto leaf_at =
            reinterpret_cast<std::uintptr_t>(numbers.data()) + MeshLeaf<T>::rows * sizeof(T) * link.first();
        const auto node_at =
            reinterpret_cast<std::uintptr_t>(this->nodes.data()) + sizeof(TreeNode<3, T>) * link.node();
        const std::uintptr_t if_node = 0 - std::uintptr_t{link.is_node()};
        prefetch(reinterpret_cast<const void*>(leaf_at ^ ((leaf_at ^ node_at) & if_node)), sizeof(TreeNode<3, T>) + 64);
    }

    /// By the caller's index.
    [[nodiscard]] Triangle<3, T> triangle(std::size_t index) const {
        const std::uint32_t at = places[index];
        return leaf(TreeLink::to_leaf(at >> 8, (at >> 4 & 15) + 1)).triangle(at & 15);
    }

    std::pmr::vector<T> numbers;            ///< The leaves, and eight more so that any row can be loaded.
    std::pmr::vector<std::uint32_t> places; ///< The leaf and lane of each of the caller's triangles.

private:
    /// `column` is a triangle's place in the first row of a leaf of `count`.
    GRAZE_DETAIL_INLINE static void put_corner(T* column, std::size_t count, std::size_t k, const Vec<3, T>& corner) {
        column[(3 * k) * count] = corner.x;
        column[(3 * k + 1) * count] = corner.y;
        column[(3 * k + 2) * count] = corner.z;
    }
};

} // namespace graze::detail
