#pragma once

#include <graze/debug/detail/pen.hpp>
#include <graze/shapes/detail/forms/convex_proxy.hpp>

// The outline of a bounded convex shape in the plane.

namespace graze::detail {

/// A polygon, segment or point, grown by its radius.
template <class T>
void draw_polygon(Pen<2, T>& pen, const ConvexProxy<2, T>& m) {
    const std::uint32_t count = m.vertex_count();
    // A box numbers its corners by their signs; the Gray code goes round them.
    const auto corner = [&](std::uint32_t i) {
        i %= count;
        return m.vertex(m.source == Source::box ? i ^ i >> 1 : i);
    };
    const double outward = m.linear.determinant() < 0 ? 1 : -1;
    const auto normal_of = [&](std::uint32_t i) {
        return unit_or(perpendicular(corner(i + 1) - corner(i)), Wide<2>(0)) * outward;
    };

    Wide<2> before(0);
    for (std::uint32_t i = count; i > 0 && before == Wide<2>(0); --i) before = normal_of(i - 1);
    if (before == Wide<2>(0)) {
        if (m.radius == 0) pen.mark(corner(0));
        else pen.ring(corner(0), {m.radius, 0}, {0, m.radius});
        return;
    }
    if (m.radius == 0) {
        for (std::uint32_t i = 0; i < (count == 2 ? 1 : count); ++i) pen.line(corner(i), corner(i + 1));
        return;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
        const Wide<2> normal = normal_of(i);
        if (normal == Wide<2>(0)) continue;
        pen.arc(corner(i), before * m.radius, perpendicular(before) * (-outward * m.radius),
                std::atan2(std::abs(cross(before, normal)), dot(before, normal)));
        pen.line(corner(i) + normal * m.radius, corner(i + 1) + normal * m.radius);
        before = normal;
    }
}

template <int D, class T>
[[nodiscard]] Wide<D> surface_point(const ConvexProxy<D, T>& m, const Wide<D>& unit_direction) {
    return m.support(unit_direction).point + unit_direction * m.radius;
}

/// Splits a counter-clockwise chord at the point farthest beyond it, which finds sharp corners exactly.
template <class T>
void draw_chord(Pen<2, T>& pen, const ConvexProxy<2, T>& m, const Wide<2>& from, const Wide<2>& to, double tolerance,
                int splits_left) {
    if (splits_left > 0 && norm(to - from) > tolerance) {
        const Wide<2> normal = unit_or(perpendicular(from - to), Wide<2>(1, 0));
        const Wide<2> beyond = surface_point(m, normal);
        if (dot(beyond - from, normal) > tolerance) {
            draw_chord(pen, m, from, beyond, tolerance, splits_left - 1);
            return draw_chord(pen, m, beyond, to, tolerance, splits_left - 1);
        }
    }
    pen.line(from, to);
}

template <class T>
void draw_convex(Pen<2, T>& pen, const ConvexProxy<2, T>& m) {
    if (m.has_vertices()) return draw_polygon(pen, m);
    if (m.source == Source::ball && m.radius == 0) return pen.ring(m.position, m.linear.column[0], m.linear.column[1]);

    const double reach = greatest_component(m.core_bounds().half_extents()) + m.radius;
    if (reach == 0) return pen.mark(surface_point(m, Wide<2>(1, 0)));
    // Just above the gap that the chords of a circle of this size leave, so that a circle's are not split.
    const double step = 2 * pi<double> / pen.segments;
    const double tolerance = 1.01 * reach * (1 - std::cos(step / 2));
    const auto sample = [&](int i) {
        const double angle = i % pen.segments * step;
        return surface_point(m, Wide<2>(std::cos(angle), std::sin(angle)));
    };
    for (int i = 0; i < pen.segments; ++i) draw_chord(pen, m, sample(i), sample(i + 1), tolerance, 4);
}

} // namespace graze::detail
