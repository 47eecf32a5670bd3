#pragma once

#include <graze/shapes/shape.hpp>

namespace graze::detail {

/// A point of the difference of two cores, and where it came from.
template <int D>
struct SimplexVertex {
    Wide<D> point; ///< The point on `a` less the point on `b`.
    Wide<D> on_a;
    std::uint32_t vertex_a;
    std::uint32_t vertex_b;
};

/// Where two cores are nearest, or deepest in each other.
template <int D>
struct ClosestPoints {
    double distance; ///< The gap along `normal`; negative in overlap.
    Wide<D> normal;  ///< Unit, from `a` to `b`.
    Wide<D> on_a;
    Wide<D> on_b;
};

/// For the cores in the other order.
template <int D>
[[nodiscard]] GRAZE_DETAIL_INLINE ClosestPoints<D> reversed(const ClosestPoints<D>& closest) {
    return {closest.distance, -closest.normal, closest.on_b, closest.on_a};
}

/// The measures of a core, along the axes.
struct Extent {
    double half_width; ///< Roughly; it is never too small.
    double reach;      ///< From the core's `position`.
    double rounding;   ///< Of a support function that works in the shape's own precision.
};

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Extent custom_extent(const ConvexProxy<D, T>& m) {
    const Aabb<D, double> box = m.core_bounds();
    const double half_width = greatest_component(box.half_extents());
    const double reach = half_width + greatest_component(absolute(box.center() - m.position));
    return {half_width, reach, double{epsilon<T>} * reach};
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Extent extent_of(const ConvexProxy<D, T>& m) {
    if (m.source == Source::custom) return custom_extent(m);
    const bool is_hull = m.source == Source::hull;
    const double reach = greatest_component(m.linear.reach(is_hull ? Wide<D>(m.hull().half_extents) : Wide<D>(1)));
    return {reach, reach, is_hull ? double{epsilon<T>} * reach : 0};
}

/// Whether a core's position is as good a guess at its nearest point as can be had cheaply.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_compact(const ConvexProxy<D, T>& m) {
    return m.source == Source::point || m.source == Source::hull || m.source == Source::ball ||
           m.source == Source::custom;
}

/// Roughly the way from the nearest point of a core to the point at `offset` from its position. A solid counts as
/// smaller than it is, since what meets it has a width too.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE GRAZE_DETAIL_FLATTEN Wide<D> beyond_core(const ConvexProxy<D, T>& m,
                                                                            Wide<D> offset) {
    const auto part_along = [&](const Wide<D>& way, double least, double most) GRAZE_DETAIL_LAMBDA {
        return way * clamped(dot(offset, way) / (norm_squared(way) + smallest<double>), least, most);
    };
    const Wide<D>* const axes = m.linear.column;
    if (m.source == Source::segment) return offset - part_along(axes[0], -1, 1);
    if (m.source == Source::box) {
        Wide<D> inside(0);
        for (int k = 0; k < D; ++k) inside += part_along(axes[k], -0.8, 0.8);
        return offset - inside;
    }
    if (m.source == Source::cylinder) return offset - part_along(axes[D - 1], -0.4, 0.4);
    if (m.source == Source::cone) return offset - part_along(axes[D - 1], 0.2, 0.5);
    if constexpr (D == 2) {
        return offset - (axes[0] + axes[1]) * (1.0 / 3);
    } else {
        // Of a triangle: straight over its face, or else from the edge that the point is farthest outside.
        const Wide<3> area = cross(axes[0], axes[1]);
        const Wide<3> starts[3] = {Wide<3>(0), Wide<3>(0), axes[0]};
        const Wide<3> edges[3] = {axes[0], axes[1], axes[1] - axes[0]};
        const double first = dot(cross(offset, axes[0]), area);
        const double second = dot(cross(axes[1], offset), area);
        const Wide<3> outside(first, second, -norm_squared(area) - first - second);
        if (greatest_component(outside) < 0) return area * (dot(offset, area) / norm_squared(area));
        const int edge = greatest_axis(outside);
        offset -= starts[edge];
        return offset - part_along(edges[edge], 0, 1);
    }
}

/// The Minkowski difference of the cores of two shapes, with the tolerances that suit them.
///
/// It holds the origin if the cores overlap. For a unit `n`, `support(n)` along `n` is how far `b` must move along `n`
/// to be free of `a`. All points are relative to `origin`, so distance from the world's origin costs only rounding.
template <int D, class T>
struct MinkowskiDifference {
    static constexpr bool is_float = sizeof(T) == 4;
    /// Shares of `size` to which the search goes on. Shapes with vertices reach their answer in finitely many steps.
    static constexpr double flat_accuracy = is_float ? 1e-7 : 1e-12;
    static constexpr double curved_accuracy = is_float ? 2e-5 : 5e-8;

    ConvexProxy<D, T> a;
    ConvexProxy<D, T> b;
    Wide<D> origin;
    double radius;    ///< Of both together.
    double size;      ///< About half the width of the smaller shape that has a width.
    double span;      ///< No coordinate of a point of the difference is greater.
    double noise;     ///< The rounding in a distance.
    double tiny;      ///< A distance too short to give a direction.
    double tolerance; ///< The error in a distance at which a search ends.
    double slack;     ///< A gap that rounding cannot tell from touching.

    template <class A, class B>
    GRAZE_DETAIL_INLINE MinkowskiDifference(const A& form_a, const B& form_b)
        : a(proxy_of(form_a)), b(proxy_of(form_b)) {
        origin = a.position;
        b.position -= origin;
        a.position = Wide<D>(0);
        radius = a.radius + b.radius;

        const Extent of_a = extent_of(a);
        const Extent of_b = extent_of(b);
        const double less = lesser(of_a.half_width + a.radius, of_b.half_width + b.radius);
        size = less > 0 ? less : of_a.half_width + of_b.half_width + radius;
        span = of_a.reach + of_b.reach + radius + greatest_component(absolute(b.position));
        noise = 4 * epsilon<double> * span;
        slack = noise + of_a.rounding + of_b.rounding;
        tiny = flat_accuracy * size + 2 * noise;
        tolerance = a.has_vertices() && b.has_vertices() ? tiny : curved_accuracy * size + noise + slack;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE SimplexVertex<D> inlined_support(const Wide<D>& direction) const {
        const Support<D> on_a = a.inlined_support(direction);
        const Support<D> on_b = b.inlined_support(-direction);
        return {on_a.point - on_b.point, on_a.point, on_a.vertex, on_b.vertex};
    }

    [[nodiscard]] GRAZE_DETAIL_OUTLINE SimplexVertex<D> support(const Wide<D>& direction) const {
        return inlined_support(direction);
    }

    /// A first guess at the normal, of any length: from centre to centre, or from about the nearest point of a long
    /// or flat core.
    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> first_heading() const {
        Wide<D> between = b.position;
        if (!is_compact(a)) between = beyond_core(a, between);
        if (!is_compact(b)) between = -beyond_core(b, -between);
        if (norm_squared(between) > 1e-40 && norm_squared(between) < 1e40) [[likely]]
            return between;
        return unit_or(between, axis_vector<D, double>(1));
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> first_direction() const {
        const Wide<D> heading = first_heading();
        return heading * (1 / norm(heading));
    }
};

#define GRAZE_DETAIL_DIFFERENCE_CODE(EMIT, D)                                                                          \
    EMIT Extent custom_extent(const ConvexProxy<D, float>&);                                                           \
    EMIT Wide<D> beyond_core(const ConvexProxy<D, float>&, Wide<D>);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_DIFFERENCE_CODE)

} // namespace graze::detail
