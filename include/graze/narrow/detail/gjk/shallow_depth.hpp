#pragma once

#include <graze/narrow/detail/gjk/gjk.hpp>

// A shallow overlap is often one point of one core under one side of the other. Moving by its depth along that side's
// normal frees them. And if the point is at least as deep under every other side, no shorter move takes it out. So that
// depth is the least, and EPA is not needed.

namespace graze::detail {

/// The normal runs from the box, whose own point is `on_a`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool shallow_in_box(const ConvexProxy<D, T>& box, const ConvexProxy<D, T>& other,
                                                       ClosestPoints<D>& out) {

    Matrix<D, double> normals = box.linear.cofactors();
    Wide<D> half;
    Wide<D> depths;
    Wide<D> deepest[static_cast<unsigned>(D)];
    for (int k = 0; k < D; ++k) {
        Wide<D>& normal = normals.column[k];
        const double length = norm(normal);
        if (!(length > smallest<float>)) return false;
        normal *= std::copysign(1 / length, dot(normal, other.position - box.position));
        half[k] = std::abs(dot(normal, box.linear.column[k]));
        deepest[k] = other.support(-normal).point;
        depths[k] = half[k] - dot(normal, deepest[k] - box.position);
    }
    const int face = greatest_axis(-depths);
    const double depth = least_component(depths);
    const Wide<D> place = normals.transposed_times(deepest[face] - box.position);
    const Wide<D> room = half - absolute(place) + axis_vector<D, double>(face, depth);
    if (!(depth > 0 && component(place, face) >= 0 && least_component(room) >= depth)) return false;
    out = {-depth, normals.column[face], deepest[face] + normals.column[face] * depth, deepest[face]};
    return true;
}

/// As `shallow_in_box`, for a round cylinder. The point is the nearest to its axis, or the deepest under a cap.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool shallow_in_cylinder(const MinkowskiDifference<3, T>& shapes, bool is_a,
                                                            ClosestPoints<3>& out) {
    const ConvexProxy<3, T>& cylinder = is_a ? shapes.a : shapes.b;
    const ConvexProxy<3, T>& other = is_a ? shapes.b : shapes.a;
    const Wide<3>& u = cylinder.linear.column[0];
    const Wide<3>& v = cylinder.linear.column[1];
    const Wide<3>& axis = cylinder.linear.column[2];
    const double radius = norm(u);
    const double half = norm(axis);
    const double skew = std::abs(norm(v) - radius) + std::abs(dot(u, v)) / radius +
                        (std::abs(dot(u, axis)) + std::abs(dot(v, axis))) / half;
    if (!(skew <= shapes.tiny)) return false;

    const Wide<3> up = axis * std::copysign(1 / half, dot(axis, other.position - cylinder.position));
    const Wide<3> deepest = other.support(-up).point;
    const double height = dot(deepest - cylinder.position, up);
    if (height >= 0 && height < half && radius - norm(cross(deepest - cylinder.position, up)) >= half - height) {
        out = {height - half, up, deepest + up * (half - height), deepest};
        return true;
    }

    MinkowskiDifference<3, T> thin = shapes;
    thin.a = {first_columns<3>(axis), cylinder.position, 0, Source::segment};
    thin.b = other;
    Simplex<3> simplex;
    simplex.start(thin.support(unit_or(other.position - cylinder.position, up)), Wide<3>(0));
    if (gjk(thin, Wide<3>(0), radius, 1e-2 * radius, simplex, out) != GjkOutcome::measured) return false;
    simplex.witnesses(Wide<3>(0), out);
    const double depth = radius - out.distance;
    if (!(half - std::abs(dot(out.on_b - cylinder.position, up)) >= depth &&
          std::abs(dot(out.normal, up)) * half <= shapes.tiny))
        return false;
    out.distance = -depth;
    out.on_a += out.normal * radius;
    return true;
}

/// Tries both short cuts, with either core on the outside.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool find_shallow_depth(const MinkowskiDifference<D, T>& shapes,
                                                          ClosestPoints<D>& out) {
    const auto holds_point = [&](bool is_a) {
        const ConvexProxy<D, T>& own = is_a ? shapes.a : shapes.b;
        if constexpr (D == 3) {
            if (own.source == Source::cylinder) return shallow_in_cylinder(shapes, is_a, out);
        }
        return own.source == Source::box && shallow_in_box(own, is_a ? shapes.b : shapes.a, out);
    };
    if (holds_point(true)) return true;
    if (!holds_point(false)) return false;
    out = {out.distance, -out.normal, out.on_b, out.on_a};
    return true;
}

} // namespace graze::detail
