#pragma once

#include <graze/core/aabb.hpp>
#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/detail/memory/tail_allocator.hpp>
#include <graze/core/detail/simd/lanes.hpp>

#include <bit>
#include <cstdint>
#include <span>

namespace graze::detail {

/// Eight vectors, one array a coordinate.
template <int D, class T>
struct alignas(32) VecBlock {
    T coordinate[static_cast<unsigned>(D)][8];

    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes<T, 8> lanes(int k) const { return Lanes<T, 8>::load(coordinate[k]); }

    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes<T, 8> along(const Vec<D, T>& direction) const {
        const Lanes<T, 8> of_two = lanes(0) * direction.x + lanes(1) * direction.y;
        if constexpr (D == 2) return of_two;
        else return of_two + lanes(2) * direction.z;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> get(std::uint32_t lane) const {
        if constexpr (D == 2) return {coordinate[0][lane], coordinate[1][lane]};
        else return {coordinate[0][lane], coordinate[1][lane], coordinate[2][lane]};
    }
};

/// Packs `count` vectors into blocks. The last block is filled up with the last vector.
template <int D, class T, class Get>
void pack_blocks(std::span<VecBlock<D, T>> blocks, std::size_t count, Get get) {
    Vec<D, T> v(T(0));
    for (std::size_t i = 0; i < blocks.size() * 8; ++i) {
        if (i < count) v = get(i);
        for (int k = 0; k < D; ++k) blocks[i / 8].coordinate[k][i % 8] = v[k];
    }
}

/// The lowest lane of `values` that holds `value`, or the last one if NaN matches none.
template <class T, int N>
[[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t lane_of(Lanes<T, N> values, Lanes<T, N> value) {
    return static_cast<std::uint32_t>(std::countr_zero((values == value).bits() | 1U << (N - 1)));
}

/// Which of `count` packed vectors reaches farthest along `direction`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t farthest_in(const VecBlock<D, T>* blocks, std::uint32_t count,
                                                            const Vec<D, T>& direction) {
    using L = Lanes<T, 8>;
    L best = blocks[0].along(direction);
    if (count <= 8) return lesser(lane_of(best, best.greatest()), count - 1);
    if (count <= 32) {
        // A short hull repeats its last block, which costs less than a loop of uncertain length.
        const L second = blocks[1].along(direction);
        const L third = blocks[count > 16 ? 2 : 1].along(direction);
        const L fourth = blocks[(count - 1) / 8].along(direction);
        const L most = greater(greater(best, second), greater(third, fourth)).greatest();
        const unsigned ties = (best == most).bits() | (second == most).bits() << 8 | (third == most).bits() << 16;
        return lesser(static_cast<std::uint32_t>(std::countr_zero(ties | (fourth == most).bits() << 24)), count - 1);
    }
    L best_block(0);
    L block(0);
    for (std::uint32_t i = 1; i * 8 < count; ++i) {
        const L heights = blocks[i].along(direction);
        block = block + T(1);
        best_block = select(heights > best, block, best_block);
        best = greater(heights, best);
    }
    std::int32_t block_of[8];
    best_block.truncated().store(block_of);
    const std::uint32_t lane = lane_of(best, best.greatest());
    return lesser(static_cast<std::uint32_t>(block_of[lane]) * 8 + lane, count - 1);
}

/// What copies of a `Hull` share. In 2D the faces are the edges, and edge i runs from vertex i to the next.
template <int D, class T>
struct HullData {
    std::span<VecBlock<D, T>> points;  ///< The vertices less `center`, which keeps their rounding small.
    std::span<VecBlock<D, T>> normals; ///< Of the faces; unit and outward.
    /// Eight a block of `normals`: how far `points` reach along each. A large hull has none, nor has a flat one in 3D.
    std::span<T> offsets;
    T warp = 0;                   ///< 3D, with `offsets`: the most that a face's corner lies under its plane.
    Vec<D, T> center{T(0)};       ///< Of the bounds.
    Vec<D, T> half_extents{T(0)}; ///< Of the bounds.
    std::uint32_t count = 0;      ///< Of the vertices.
    std::uint32_t face_count = 0;
    std::span<Vec<D, T>> vertices;          ///< Bit for bit as they were given.
    std::span<std::uint32_t> face_starts;   ///< 3D: where each face begins in `face_vertices`, and one more.
    std::span<std::uint32_t> face_vertices; ///< 3D: counter-clockwise from outside.
    std::uint64_t fingerprint = 0;          ///< A hash of the vertices. An address may be reused.

    /// Past this many faces, a ray is quicker by the general search than by the planes.
    static constexpr std::uint32_t most_offsets = 128;

    /// One allocation holds it and its arrays, which are left to be filled. It has `size` vertices, and
    /// `corners` entries in `face_vertices`.
    [[nodiscard]] static std::shared_ptr<HullData> make(std::uint32_t size, std::uint32_t faces, std::uint32_t corners,
                                                        std::pmr::memory_resource* memory) {
        using Block = VecBlock<D, T>;
        const std::size_t point_blocks = (size + 7) / 8;
        const std::size_t normal_blocks = (faces + 7) / 8;
        const std::size_t planes = faces <= most_offsets ? 8 * normal_blocks : 0;
        const std::size_t starts = D == 3 ? faces + 1 : 0;
        const std::size_t bytes = (point_blocks + normal_blocks) * sizeof(Block) + planes * sizeof(T) +
                                  size * sizeof(Vec<D, T>) + (starts + corners) * sizeof(std::uint32_t);
        std::size_t room = bytes + alignof(Block);
        void* tail = nullptr;
        auto hull = std::allocate_shared<HullData>(TailAllocator<HullData>(memory, room, &tail));
        std::align(alignof(Block), bytes, tail, room);
        const auto place = [&]<class X>(std::span<X>& array, std::size_t length) {
            array = {static_cast<X*>(tail), length};
            tail = array.data() + length;
        };
        place(hull->points, point_blocks);
        place(hull->normals, normal_blocks);
        place(hull->offsets, planes);
        place(hull->vertices, size);
        place(hull->face_starts, starts);
        place(hull->face_vertices, corners);
        hull->count = size;
        hull->face_count = faces;
        return hull;
    }

    [[nodiscard]] std::uint32_t vertex_count() const { return count; }
    [[nodiscard]] Vec<D, T> normal(std::uint32_t face) const {
        GRAZE_ASSERT(face < face_count, "the hull has no such face");
        return normals[face / 8].get(face % 8);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> about_center(std::uint32_t vertex) const {
        GRAZE_ASSERT(vertex < count, "the hull has no such vertex");
        return Wide<D>(vertices[vertex]) - Wide<D>(center);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t farthest(const Vec<D, T>& direction) const {
        return farthest_in(points.data(), count, direction);
    }

    /// Derives `offsets` from `points` and `normals`.
    void measure_faces() {
        for (std::size_t b = 0; 8 * b < offsets.size(); ++b) {
            Lanes<T, 8> most = normals[b].along(points[0].get(0));
            for (std::uint32_t i = 1; i < count; ++i) most = greater(normals[b].along(points[i / 8].get(i % 8)), most);
            most.store(&offsets[8 * b]);
        }
    }

    /// Derives `warp`, once the faces are listed and measured.
    ///
    /// A point of one plane that is over twice that far under all the others is on its face, provided that some point
    /// of the hull is as far under every plane. Otherwise the planes may not close the rim, so they are dropped.
    void measure_warp() {
        if (offsets.empty()) return;
        Wide<D> middle(0);
        for (std::uint32_t i = 0; i < count; ++i) middle += about_center(i);
        middle /= static_cast<double>(count);
        double most = 0;
        double room = infinity<double>;
        for (std::uint32_t face = 0; face < face_count; ++face) {
            const Wide<D> outward(normal(face));
            const double offset = offsets[face];
            room = lesser(offset - dot(outward, middle), room);
            for (std::uint32_t i = face_starts[face]; i < face_starts[face + 1]; ++i)
                most = greater(offset - dot(outward, about_center(face_vertices[i])), most);
        }
        warp = static_cast<T>(most);
        if (!(room > 4 * (most + double{plane_rounding()}))) offsets = {};
    }

    /// Bounds the error of a height over a plane, for a point of about the hull's own size.
    [[nodiscard]] GRAZE_DETAIL_INLINE T plane_rounding() const { return 16 * epsilon<T> * component_sum(half_extents); }

    /// Derives the rest from `vertices`.
    void index_vertices() {
        Aabb<D, T> box{vertices[0], vertices[0]};
        for (const Vec<D, T>& v : vertices) {
            box = merge(box, v);
            for (int k = 0; k < D; ++k) {
                fingerprint = (fingerprint + std::bit_cast<Bits<T>>(v[k]) + 1) * 0x9e3779b97f4a7c15U;
                fingerprint ^= fingerprint >> 29;
            }
        }
        center = box.center();
        half_extents = box.half_extents();
        pack_blocks(points, count, [&](std::size_t i) { return vertices[i] - center; });
    }
};

} // namespace graze::detail
