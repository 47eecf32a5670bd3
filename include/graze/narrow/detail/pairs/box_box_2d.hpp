#pragma once

#include <graze/narrow/detail/clip/edge_clip.hpp>
#include <graze/narrow/detail/pairs/box_gap.hpp>

namespace graze::detail {

/// The separating axis test on two rectangles, then clipping.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T> kernel(const Obb<2, T>& a, const Obb<2, T>& b, T margin) {
    const Vec<2, T> ax = axes_of<T>(a.rotation).column[0];
    const Vec<2, T> bx = axes_of<T>(b.rotation).column[0];
    const Vec<2, T> offset = b.center - a.center;
    const T cos = std::abs(dot(ax, bx));
    const T sin = std::abs(cross(ax, bx));

    // Axes 0 and 1 are a's and 2 and 3 are b's. `toward` is the other box's centre along each.
    const T half[4] = {a.half_extents.x, a.half_extents.y, b.half_extents.x, b.half_extents.y};
    const T toward[4] = {dot(ax, offset), cross(ax, offset), -dot(bx, offset), -cross(bx, offset)};
    const T gaps[4] = {std::abs(toward[0]) - half[0] - (half[2] * cos + half[3] * sin),
                       std::abs(toward[1]) - half[1] - (half[2] * sin + half[3] * cos),
                       std::abs(toward[2]) - half[2] - (half[0] * cos + half[1] * sin),
                       std::abs(toward[3]) - half[3] - (half[0] * sin + half[1] * cos)};
    const T on_a = greater(gaps[0], gaps[1]);
    const T on_b = greater(gaps[2], gaps[3]);
    const T separation = greater(on_a, on_b);
    if (!(separation <= margin)) return std::nullopt;

    const T size_a = half[0] + half[1];
    const T size_b = half[2] + half[3];
    const T level = level_share<T> * lesser(size_a, size_b);
    const unsigned first = 2 * static_cast<unsigned>(on_b > on_a + level);
    const unsigned axis = first + static_cast<unsigned>(gaps[first + 1] > gaps[first]);
    const unsigned other = first ^ 2;

    const Vec<2, T> axes[4] = {ax, perpendicular(ax), bx, perpendicular(bx)};
    const Vec<2, T> centers[2] = {a.center, b.center};
    const T sign = std::copysign(T(1), toward[axis]);
    const Vec<2, T> normal = axes[axis] * sign;
    const Vec<2, T> tangent = perpendicular(normal);

    // The other box's axes in the frame of the reference edge; the steeper one is its incident edge's normal.
    const T along_x = dot(axes[other], tangent);
    const T height_x = dot(axes[other], normal);
    const unsigned steep = static_cast<unsigned>(std::abs(along_x) > std::abs(height_x));
    const T alongs[2] = {along_x, height_x};
    const T heights[2] = {height_x, -along_x};
    const T back = -std::copysign(T(1), heights[steep]);
    const Vec<2, T> facing = Vec<2, T>(alongs[steep], heights[steep]) * back;
    const T across = toward[axis ^ 1] * sign * (1 - 2 * static_cast<T>(axis & 1));
    const Vec<2, T> middle =
        Vec<2, T>(across + half[axis ^ 1], std::abs(toward[axis]) - half[axis]) + facing * half[other + steep];
    const Vec<2, T> reach = perpendicular(facing) * half[other + 1 - steep];

    // Edge i, from vertex i to the next, has the normal +x, +y, -x or -y.
    const std::uint32_t reference = (axis & 1) + 2 * static_cast<unsigned>(sign < 0);
    const std::uint32_t incident = steep + 2 * static_cast<unsigned>(back < 0);
    const auto ends = Lanes<T, 4>::of(T(1), T(-1), T(1), T(-1));
    const FacingEdges<T> edges{centers[first / 2] + normal * half[axis] - tangent * half[axis ^ 1],
                               normal,
                               2 * half[axis ^ 1],
                               ends * reach.x + middle.x,
                               ends * reach.y + middle.y,
                               {reference, (reference + 1) & 3},
                               {incident, (incident + 1) & 3},
                               0,
                               0,
                               first != 0};
    const T slack = level + 2 * epsilon<T> * (size_a + size_b);
    return clip_edges(edges, tangent, separation, margin, slack, [&](bool /*has_second*/) GRAZE_DETAIL_LAMBDA {
        return box_gap_contact<2, T>(a, b, first == 0 ? normal : -normal, separation, margin, slack);
    });
}

} // namespace graze::detail
