#pragma once

#include <graze/narrow/detail/gjk/round_solid.hpp>

// Two cores are often nearest, or deepest, where one point of one is over or under a flat side of the other. The gap
// along that side's normal is then never more than their signed distance, and that point's own is never less. Where the
// two agree, one call of a support function has done the work of GJK and EPA.
//
// Each test here tries the side that faces the other core's position, and its normal runs from that side.

namespace graze::detail {

enum class ShortCut {
    beyond,  ///< A plane proves the cores farther apart than the limit. Its normal is set.
    found,   ///< The closest points are set.
    unknown, ///< The general search must decide.
};

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE GRAZE_DETAIL_FLATTEN ShortCut at_box_side(const ConvexProxy<D, T>& box,
                                                                             const ConvexProxy<D, T>& other,
                                                                             double limit, ClosestPoints<D>& out) {
    Matrix<D, double> normals = box.linear.cofactors();
    // The sides of a box that is sheared nearly flat are too rounded, and do not bound it along its length.
    double least_squared = 1e-6;
    for (const Wide<D>& axis : box.linear.column) least_squared *= norm_squared(axis);
    if (!(squared(dot(normals.column[0], box.linear.column[0])) > least_squared)) return ShortCut::unknown;
    Wide<D> half(0);
    for (int k = 0; k < D; ++k) {
        const double length = norm(normals.column[k]);
        if (!(length > smallest<float>)) return ShortCut::unknown;
        normals.column[k] *= 1 / length;
        half[k] = std::abs(dot(normals.column[k], box.linear.column[k]));
    }
    const Wide<D> center = normals.transposed_times(other.position - box.position);
    const int face = greatest_axis(absolute(center) - half);
    const Wide<D> normal = normals.column[face] * std::copysign(1.0, component(center, face));
    const Wide<D> deepest = other.support(-normal).point;
    const double height = dot(deepest - box.position, normal);
    const double gap = height - component(half, face);
    out.normal = normal;
    if (gap > limit) return ShortCut::beyond;
    // A point under the side must be as deep under every other. One over it must land on it.
    const Wide<D> place = normals.transposed_times(deepest - normal * greater(gap, 0.0) - box.position);
    Wide<D> beyond_sides = absolute(place) - half;
    for (int k = 0; k < D; ++k) beyond_sides[k] -= static_cast<double>(k == face) * half[k];
    if (!(lesser(height, lesser(gap, 0.0) - greatest_component(beyond_sides)) >= 0)) return ShortCut::unknown;
    out = {gap, normal, deepest - normal * gap, deepest};
    return ShortCut::found;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE GRAZE_DETAIL_FLATTEN ShortCut at_triangle_side(const ConvexProxy<3, T>& triangle,
                                                                                  const ConvexProxy<3, T>& other,
                                                                                  double limit, ClosestPoints<3>& out) {
    const Wide<3>& u = triangle.linear.column[0];
    const Wide<3>& v = triangle.linear.column[1];
    const Wide<3> area = cross(u, v);
    const Wide<3> lengths_squared(norm_squared(u), norm_squared(v), norm_squared(v - u));
    // A sliver's normal is too rounded.
    if (!(norm_squared(area) > 1e-6 * squared(greatest_component(lengths_squared)) + smallest<double>))
        return ShortCut::unknown;
    const Wide<3> up = area * (1 / norm(area));
    // What lies in the very plane is on the front, whichever sign its zero has.
    const Wide<3> normal = up * (dot(area, other.position - triangle.position) < 0 ? -1.0 : 1.0);
    const Wide<3> deepest = other.support(-normal).point;
    const Wide<3> to = deepest - triangle.position;
    const double gap = dot(to, normal);
    out.normal = normal;
    if (gap > limit) return ShortCut::beyond;
    const Wide<3> within(dot(cross(u, to), up), dot(cross(to, v), up), dot(cross(v - u, to - u), up));
    if (!(least_component(within) >= 0)) return ShortCut::unknown;
    if (gap < 0) {
        // A triangle has no inside, but the line from the deepest point to the highest must come off it too. That takes
        // no less than the depth, if it has this much room within the edges.
        const Wide<3> line = other.support(normal).point - deepest;
        const double rise = dot(line, normal);
        if (!(rise >= -2 * gap)) return ShortCut::unknown;
        const double room = gap * (1 + 2 * norm(cross(line, normal)) / rise);
        if (!(least_component(within * within - lengths_squared * squared(room)) >= 0)) return ShortCut::unknown;
    }
    out = {gap, normal, deepest - normal * gap, deepest};
    return ShortCut::found;
}

/// The point's own distance may exceed the gap by `tolerance`.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE ShortCut at_cap(const RoundSolid& solid, const ConvexProxy<3, T>& other, double limit,
                                                  double tolerance, ClosestPoints<3>& out) {
    const Wide<3> normal = solid.cap_facing(other.position);
    const Wide<3> deepest = other.support(-normal).point;
    const double gap = solid.over_cap(normal, deepest);
    out.normal = normal;
    if (gap > limit) return ShortCut::beyond;
    if (!solid.is_over_cap(deepest) || !(solid.nearest(deepest).distance <= gap + tolerance)) return ShortCut::unknown;
    out = {gap, normal, deepest - normal * gap, deepest};
    return ShortCut::found;
}

/// For the cores in the other order.
template <int D>
GRAZE_DETAIL_INLINE void reverse(ShortCut outcome, ClosestPoints<D>& out) {
    if (outcome == ShortCut::found) out = reversed(out);
    else out.normal = -out.normal;
}

/// A gap that every search finds to be over `limit`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE double well_over(const MinkowskiDifference<D, T>& shapes, double limit) {
    return limit + 2 * shapes.tolerance;
}

/// Tries the sides of either core that is a box or a triangle. The normal is from `a`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE ShortCut at_flat_side(const MinkowskiDifference<D, T>& shapes, double limit,
                                                        ClosestPoints<D>& out) {
    const auto at_side = [&](const ConvexProxy<D, T>& own, const ConvexProxy<D, T>& other) GRAZE_DETAIL_LAMBDA {
        if constexpr (D == 3) {
            if (own.source == Source::triangle) return at_triangle_side(own, other, well_over(shapes, limit), out);
        }
        return own.source == Source::box ? at_box_side(own, other, well_over(shapes, limit), out) : ShortCut::unknown;
    };
    if (const ShortCut first = at_side(shapes.a, shapes.b); first != ShortCut::unknown) return first;
    const ShortCut second = at_side(shapes.b, shapes.a);
    if (second != ShortCut::unknown) reverse(second, out);
    return second;
}

/// Holds what a short cut has found to the limit. What is within the tolerance of it is left unknown, so that the
/// verdict is always that of GJK.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE ShortCut held_to(const MinkowskiDifference<D, T>& shapes, double limit,
                                                   ShortCut outcome, const ClosestPoints<D>& found) {
    if (outcome != ShortCut::found || found.distance <= limit - 2 * shapes.tolerance) return outcome;
    return found.distance > well_over(shapes, limit) ? ShortCut::beyond : ShortCut::unknown;
}

} // namespace graze::detail
