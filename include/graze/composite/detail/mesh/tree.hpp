#pragma once

#include <graze/shapes/triangle.hpp>

#include <memory_resource>
#include <vector>

namespace graze::detail {

/// Names a node of a mesh's tree, or a leaf: a run of up to 16 triangles. Zero is a leaf with none.
struct MeshLink {
    static constexpr std::uint32_t node_flag = 1U << 31;
    std::uint32_t bits;

    [[nodiscard]] static MeshLink to_node(std::uint32_t index) { return {node_flag | index}; }
    [[nodiscard]] static MeshLink to_leaf(std::uint32_t first, std::uint32_t count) { return {first << 5 | count}; }

    [[nodiscard]] bool is_node() const { return (bits & node_flag) != 0; }
    [[nodiscard]] std::uint32_t node() const { return bits & ~node_flag; }
    [[nodiscard]] std::uint32_t first() const { return bits >> 5; }
    [[nodiscard]] std::uint32_t count() const { return bits & 31; }
};

/// Eight boxes and what is in them. An unused lane is an inside-out box around an empty leaf.
template <class T>
struct alignas(64) MeshNode {
    T sides[6][8]; ///< The least x, y and z, then the greatest.
    MeshLink children[8];
};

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

/// An eight-wide tree of boxes whose leaves hold their triangles' corners.
template <class T>
struct MeshTree {
    /// A float holds every index below this exactly.
    static constexpr std::size_t max_triangles = std::size_t{1} << 24;
    static constexpr std::uint32_t max_leaf = 16;
    static constexpr int max_depth = 60;
    /// A walk leaves at most seven siblings waiting at each level.
    static constexpr int stack_size = 7 * max_depth + 8;

    explicit MeshTree(std::pmr::memory_resource* memory) : nodes(memory), numbers(memory), places(memory) {}

    [[nodiscard]] GRAZE_DETAIL_INLINE MeshLeaf<T> leaf(MeshLink link) const {
        return {numbers.data() + MeshLeaf<T>::rows * link.first(), link.count()};
    }

    /// Asks for all of a node or leaf, so that its cache lines come in side by side.
    GRAZE_DETAIL_INLINE void fetch(MeshLink link) const {
        if (link.is_node()) prefetch(&nodes[link.node()], sizeof(MeshNode<T>));
        else prefetch(leaf(link).numbers, (MeshLeaf<T>::rows * link.count() + 7) * sizeof(T));
    }

    /// Asks for a node, or for as much of a leaf, with no branch to mispredict.
    GRAZE_DETAIL_INLINE void fetch_start(MeshLink link) const {
        const void* const starts[] = {numbers.data(), nodes.data()};
        const std::size_t offsets[] = {MeshLeaf<T>::rows * sizeof(T) * link.first(), sizeof(MeshNode<T>) * link.node()};
        const std::size_t which = link.is_node() ? 1 : 0;
        prefetch(static_cast<const char*>(starts[which]) + offsets[which], sizeof(MeshNode<T>) + 64);
    }

    [[nodiscard]] static std::uint32_t place(MeshLink link, std::uint32_t lane) {
        return link.first() << 8 | (link.count() - 1) << 4 | lane;
    }

    /// By the caller's index.
    [[nodiscard]] Triangle<3, T> triangle(std::size_t index) const {
        const std::uint32_t at = places[index];
        return leaf(MeshLink::to_leaf(at >> 8, (at >> 4 & 15) + 1)).triangle(at & 15);
    }

    MeshLink root{};
    std::pmr::vector<MeshNode<T>> nodes;
    std::pmr::vector<T> numbers;            ///< The leaves, and eight more so that any row can be loaded.
    std::pmr::vector<std::uint32_t> places; ///< The leaf and lane of each of the caller's triangles.
};

} // namespace graze::detail
