#pragma once

#include <graze/cook/detail/saved/bytes.hpp>

// A hull is its vertices. Built again from those alone, it may list its faces in another order, and so give other
// contact ids. So the faces are saved as a hint.

namespace graze::detail {

inline constexpr std::uint32_t hull_layout = 1;

template <int D, class T>
void put_hull(ByteWriter& out, const Hull<D, T>& hull) {
    put_points<D, T>(out, hull.vertices());
    if constexpr (D == 3) {
        out.put_hint(hull_layout, [&] {
            out.put_count(hull.face_count());
            for (std::size_t i = 0; i < hull.face_count(); ++i) {
                out.put_numbers(hull.face_normal(i));
                out.put_count(hull.face(i).size());
                out.put_all(hull.face(i));
            }
        });
    }
}

/// Whether faces close a surface around some vertices: each edge is in two, once each way, and each face is flat,
/// with a unit normal.
template <class T>
[[nodiscard]] bool are_sound_faces(const HullData<3, T>& hull, std::pmr::memory_resource* memory) {
    std::pmr::vector<std::uint64_t> edges(memory);
    std::pmr::vector<std::uint64_t> twins(memory);
    const double size = norm(Wide<3>(hull.half_extents));
    for (std::uint32_t face = 0; face < hull.face_count; ++face) {
        const auto corners =
            hull.face_vertices.subspan(hull.face_starts[face], hull.face_starts[face + 1] - hull.face_starts[face]);
        const Wide<3> normal(hull.normal(face));
        if (!(std::abs(norm_squared(normal) - 1) <= 1e-5)) return false;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const std::uint64_t from = corners[i];
            const std::uint64_t to = corners[(i + 1) % corners.size()];
            const double rise = dot(normal, hull.about_center(corners[i]) - hull.about_center(corners[0]));
            if (from == to || !(std::abs(rise) <= 1e-2 * size)) return false;
            edges.push_back(from << 32 | to);
            twins.push_back(to << 32 | from);
        }
    }
    std::sort(edges.begin(), edges.end());
    std::sort(twins.begin(), twins.end());
    return edges == twins && std::adjacent_find(edges.begin(), edges.end()) == edges.end();
}

/// Null if the hint is not sound.
template <class T>
[[nodiscard]] std::shared_ptr<const HullData<3, T>> hull_from_hint(std::span<const Vec<3, T>> vertices, ByteReader hint,
                                                                   std::pmr::memory_resource* memory) {
    const std::uint32_t count = hint.take_count(3 * sizeof(T) + 16);
    std::pmr::vector<Vec<3, T>> normals(memory);
    std::pmr::vector<std::uint32_t> starts(1, 0, memory);
    std::pmr::vector<std::uint32_t> corners(memory);
    for (std::uint32_t face = 0; face < count; ++face) {
        normals.push_back(hint.take_numbers<Vec<3, T>>());
        const auto ring = hint.take_all<std::uint32_t>(hint.take<std::uint32_t>());
        for (std::size_t i = 0; i < ring.size; ++i) corners.push_back(ring[i]);
        starts.push_back(static_cast<std::uint32_t>(corners.size()));
        if (!hint.require(ring.size >= 3 && corners.size() <= 6 * vertices.size())) break;
    }
    const auto is_vertex = [&](std::uint32_t i) { return i < vertices.size(); };
    if (!hint.is_done() || count == 0 || !std::all_of(corners.begin(), corners.end(), is_vertex)) return nullptr;

    auto hull = HullData<3, T>::make(static_cast<std::uint32_t>(vertices.size()), count, starts.back(), memory);
    std::copy(vertices.begin(), vertices.end(), hull->vertices.begin());
    std::copy(starts.begin(), starts.end(), hull->face_starts.begin());
    std::copy(corners.begin(), corners.end(), hull->face_vertices.begin());
    hull->index_vertices();
    pack_blocks(hull->normals, count, [&](std::size_t i) { return normals[i]; });
    if (!are_sound_faces(*hull, memory)) return nullptr;
    hull->measure_faces();
    hull->measure_warp();
    return hull;
}

template <int D, class T>
[[nodiscard]] Result<Hull<D, T>> take_hull(ByteReader& in, std::pmr::memory_resource* memory) {
    const auto vertices = take_points<D, T>(in, memory);
    if constexpr (D == 3) {
        const ByteReader hint = in.take_hint(hull_layout);
        if (!vertices.empty() && vertices.size() <= Hull<3, T>::max_points) {
            if (const auto data = hull_from_hint<T>(vertices, hint, memory)) return Traits<Hull<3, T>>::adopt(data);
        }
    }
    return Hull<D, T>::from_points(vertices, memory);
}

} // namespace graze::detail
