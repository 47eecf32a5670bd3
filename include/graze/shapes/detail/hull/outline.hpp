#pragma once

#include <graze/core/detail/memory/resource.hpp>
#include <graze/shapes/detail/hull/lattice.hpp>

#include <algorithm>
#include <cstdint>

namespace graze::detail {

using Indices = std::pmr::vector<std::uint32_t>;

/// Replaces `chosen` with the corners of its convex outline, counter-clockwise: one for a point, two for a line.
/// `point(i)` gives a lattice point. This is Andrew's monotone chain (1979).
template <class Point>
void keep_outline(Indices& chosen, Point point) {
    std::sort(chosen.begin(), chosen.end(), [&](std::uint32_t i, std::uint32_t j) {
        const Wide<2> p = point(i);
        const Wide<2> q = point(j);
        if (p.x != q.x) return p.x < q.x;
        return p.y != q.y ? p.y < q.y : i < j;
    });
    const auto coincide = [&](std::uint32_t i, std::uint32_t j) { return point(i) == point(j); };
    chosen.erase(std::unique(chosen.begin(), chosen.end(), coincide), chosen.end());
    if (chosen.size() < 3) return;

    Indices ring(chosen.get_allocator());
    for (int side = 0; side < 2; ++side) {
        const std::size_t start = ring.size();
        for (const std::uint32_t i : chosen) {
            while (ring.size() >= start + 2 && exact_area(point(ring.end()[-2]), point(ring.back()), point(i)) <= 0)
                ring.pop_back();
            ring.push_back(i);
        }
        ring.pop_back();
        std::reverse(chosen.begin(), chosen.end());
    }
    chosen.swap(ring);
}

/// As `keep_outline` for points in space, seen from the side that `normal` points to.
GRAZE_DETAIL_ON_DEMAND
void keep_outline_facing(Indices& chosen, const Wide<3>* points, const Wide<3>& normal) {
    const int axis = greatest_axis(absolute(normal));
    const int u = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
    const int v = 3 - axis - u;
    keep_outline(chosen, [&](std::uint32_t i) { return Wide<2>(points[i][u], points[i][v]); });
}

} // namespace graze::detail
