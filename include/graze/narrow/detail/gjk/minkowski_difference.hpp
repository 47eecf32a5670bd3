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

    /// A first guess at the normal, of any length: from centre to centre, or to the nearest point of a segment.
    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> first_heading() const {
        Wide<D> between = b.position;
        if (a.source == Source::segment || b.source == Source::segment) {
            const Wide<D>& half = (b.source == Source::segment ? b : a).linear.column[0];
            between -= half * clamped(dot(between, half) / (norm_squared(half) + smallest<double>), -1.0, 1.0);
        }
        if (norm_squared(between) > 1e-40 && norm_squared(between) < 1e40) [[likely]]
            return between;
        return unit_or(between, axis_vector<D, double>(1));
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> first_direction() const {
        const Wide<D> heading = first_heading();
        return heading * (1 / norm(heading));
    }
};

#define GRAZE_DETAIL_DIFFERENCE_CODE(EMIT, D) EMIT Extent custom_extent(const ConvexProxy<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_DIFFERENCE_CODE)

} // namespace graze::detail
