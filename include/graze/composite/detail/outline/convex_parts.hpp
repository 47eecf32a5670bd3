#pragma once

#include <graze/composite/detail/outline/boundary.hpp>
#include <graze/composite/detail/outline/partition.hpp>
#include <graze/composite/detail/outline/triangulate.hpp>
#include <graze/shapes/hull.hpp>

namespace graze::detail {

/// The convex polygons that cover an outline, less its holes.
template <class T>
Result<std::pmr::vector<Hull<2, T>>> convex_parts(const Rings<T>& rings, std::pmr::memory_resource* memory) {
    std::pmr::vector<Hull<2, T>> parts(memory);
    const auto vertices = rings.template linked<std::uint32_t>();
    if (vertices.empty()) {
        parts.push_back(*Hull<2, T>::from_points(rings.outline(), memory));
        return parts;
    }
    const auto boundary = boundary_of(vertices);
    if (!boundary) return boundary.error();

    std::pmr::vector<Vec<2, T>> points(memory);
    ConvexPartition(*boundary, Triangulation(*boundary).triangles()).for_each_face([&](const auto& corners) {
        points.clear();
        for (const std::uint32_t v : corners) points.push_back(rings.points()[(*boundary)[v].source]);
        parts.push_back(*Hull<2, T>::from_points(points, memory));
    });
    return parts;
}

#define GRAZE_DETAIL_OUTLINE_CODE(EMIT, D)                                                                             \
    EMIT Result<std::pmr::vector<Hull<2>>> convex_parts(const Rings<float>&, std::pmr::memory_resource*);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_OUTLINE_CODE)

} // namespace graze::detail
