#pragma once

#include <graze/cook/detail/fit/polytope.hpp>

namespace graze::detail::cook {

using Axes = Matrix<3, double>;

/// Right-handed, with the unit `z` last.
[[nodiscard]] inline Axes axes_around(const Wide<3>& z) {
    Axes axes{{z, z, z}};
    axes_across(z, axes.column[0], axes.column[1]);
    return axes;
}

/// A box that may be turned, and the coordinates in which it runs from -1 to 1.
struct Frame {
    Axes axes = Axes::identity();
    Wide<3> center{0.0};
    Wide<3> half{0.0};

    [[nodiscard]] static Frame around(PointSpan points, const Axes& axes) {
        Aabb<3, double> box{Wide<3>(largest<double>), Wide<3>(-largest<double>)};
        for (const Wide<3>& p : points) box = merge(box, axes.transposed_times(p - points[0]));
        return {axes, points[0] + axes * box.center(), box.half_extents()};
    }

    /// A cube, so that its coordinates keep shapes as they are.
    [[nodiscard]] static Frame cube_around(const Aabb<3, double>& box) {
        return {Axes::identity(), box.center(), Wide<3>(greatest_component(box.half_extents()))};
    }

    /// Zero along an axis where the box has no size.
    [[nodiscard]] Wide<3> to_unit(const Wide<3>& p) const {
        const Wide<3> q = axes.transposed_times(p - center);
        return {half.x > 0 ? q.x / half.x : 0, half.y > 0 ? q.y / half.y : 0, half.z > 0 ? q.z / half.z : 0};
    }

    [[nodiscard]] Wide<3> from_unit(const Wide<3>& p) const { return center + axes * (p * half); }
};

/// The first lies along the points' length, and the last across their thickness. For points in the plane of x and y,
/// the last is along z.
[[nodiscard]] inline Axes natural_axes(PointSpan points) {
    const auto best = [&](auto score) {
        const auto count = static_cast<std::uint32_t>(points.size());
        return points[best_index(count, [&](std::uint32_t i) { return norm_squared(score(points[i])); })];
    };
    const Wide<3> a = best([&](const Wide<3>& p) { return p - points[0]; });
    const Wide<3> x = unit_or(best([&](const Wide<3>& p) { return p - a; }) - a, Wide<3>(1, 0, 0));
    const Wide<3> side = cross(x, best([&](const Wide<3>& p) { return cross(x, p - a); }) - a);
    // In a line, `side` is all rounding, and need not be at right angles to it.
    const Wide<3> any = x.z == 0 ? cross(Wide<3>(0, 0, 1), x) : axes_around(x).column[0];
    const Wide<3> y = unit_or(cross(side, x), any);
    return {{x, y, cross(x, y)}};
}

/// At most `limit` of the points, with nearly the same hull: the outermost in each cell of a grid.
[[nodiscard]] inline Points outermost(PointSpan points, std::size_t limit, std::pmr::memory_resource* memory) {
    Points kept(points.begin(), points.end(), memory);
    const Frame frame = Frame::around(points, natural_axes(points));
    for (std::size_t side = 96; kept.size() > limit; side = side * 4 / 5) {
        std::pmr::vector<std::uint32_t> number(side * side * side, 0, memory); // Counted from 1.
        Points fewer(memory);
        for (const Wide<3>& p : kept) {
            const Wide<3> unit = frame.to_unit(p);
            const auto place = [&](double x) {
                return lesser(static_cast<std::size_t>(greater(x + 1, 0.0) / 2 * static_cast<double>(side)), side - 1);
            };
            std::uint32_t& n = number[(place(unit.x) * side + place(unit.y)) * side + place(unit.z)];
            if (n == 0) {
                fewer.push_back(p);
                n = static_cast<std::uint32_t>(fewer.size());
            } else if (norm_squared(unit) > norm_squared(frame.to_unit(fewer[n - 1]))) {
                fewer[n - 1] = p;
            }
        }
        kept = std::move(fewer);
    }
    return kept;
}

/// The corners of the hull of some points, about 1 in size, whatever it spans.
[[nodiscard]] inline Points hull_corners(PointSpan points, std::pmr::memory_resource* memory) {
    Points corners = Polytope::solid(points, memory).vertices;
    if (!corners.empty()) return corners;
    const Axes axes = natural_axes(points);
    for (const Wide<3>& p : points) corners.push_back(axes.transposed_times(p));
    const double level = corners[0].z;
    corners = Polytope::polygon(corners, memory).vertices;
    for (Wide<3>& p : corners) p = axes * Wide<3>(p.x, p.y, level);
    return corners;
}

} // namespace graze::detail::cook
