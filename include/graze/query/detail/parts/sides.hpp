#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/query/detail/dispatch.hpp>

// Measures of one convex part: its flat sides, and how far it reaches along a direction.

namespace graze::detail {

/// Normals within this angle are the same, and a surface that rises less steeply is level.
inline constexpr double level_angle = 1e-4;

template <int D, class T>
[[nodiscard]] T rounding_of(const Aabb<D, T>& box) {
    return epsilon<T> * greatest_component(greater(absolute(box.min), absolute(box.max)));
}

/// How near two things of about this size must be to touch, rounding aside.
template <class T>
[[nodiscard]] T nearness_for(T size) {
    return T(sizeof(T) == 4 ? 1e-4 : 1e-5) * size;
}

template <int D, class T>
[[nodiscard]] double top_along(const ConvexProxy<D, T>& m, const Wide<D>& direction) {
    return dot(m.support(direction).point, direction) + m.radius;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE double top_along(const Triangle<D, T>& t, const Wide<D>& direction) {
    return greater(greater(dot(Wide<D>(t.a), direction), dot(Wide<D>(t.b), direction)), dot(Wide<D>(t.c), direction));
}

/// How far a form reaches along a unit direction. A half-space counts as endless.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE double top_along(const AnyForm<D, T>& form, const Wide<D>& direction) {
    if (form.kind == Kind::triangle) return top_along(form.triangle, direction);
    return form.kind == Kind::half_space ? infinity<double> : top_along(proxy_of(form), direction);
}

/// As `bounds_of`, with no switch for the commonest part.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> bounds_of_part(const AnyForm<D, T>& form) {
    return D == 3 && form.kind == Kind::triangle ? bounds_of(form.triangle) : bounds_of(form);
}

/// Of a surface, at any length.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> surface_normal(const AnyForm<D, T>& form) {
    if constexpr (D == 2) return perpendicular(Wide<2>(form.capsule.b) - Wide<2>(form.capsule.a));
    else
        return cross(Wide<3>(form.triangle.b) - Wide<3>(form.triangle.a),
                     Wide<3>(form.triangle.c) - Wide<3>(form.triangle.a));
}

/// Whether a unit normal is that of a surface itself, and not of its rim.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_face_on(const Part<D, T>& part, const Vec<D, T>& normal) {
    if (!part.is_surface) return part.form.kind == Kind::half_space;
    const Wide<D> own = surface_normal(part.form);
    const Wide<D> given(normal);
    return squared(dot(own, given)) > (1 - squared(level_angle)) * norm_squared(own) * norm_squared(given);
}

/// The unit normals of a core's flat sides. Of a hull with more than fit, they are an even sample.
template <int D>
struct Sides {
    static constexpr std::uint32_t capacity = 64;

    Wide<D> normal[capacity];
    std::uint32_t count = 0;

    template <class T>
    GRAZE_DETAIL_OUTLINE explicit Sides(const ConvexProxy<D, T>& m) {
        const Matrix<D, double> to_world = m.linear.cofactors();
        const double sign = std::copysign(1.0, m.linear.determinant());
        const auto add = [&](const Wide<D>& direction, bool both_ways) {
            const Wide<D> unit = unit_or(direction, Wide<D>(0));
            if (unit == Wide<D>(0)) return;
            normal[count++] = unit;
            if (both_ways) normal[count++] = -unit;
        };
        if (m.source == Source::hull) {
            for (std::uint32_t i = 0; i < m.hull().face_count; i += (m.hull().face_count + capacity - 1) / capacity)
                add(to_world * Wide<D>(m.hull().normal(i)) * sign, false);
        } else if (m.source == Source::box) {
            for (const Wide<D>& column : to_world.column) add(column, true);
        } else if (D == 2 && m.source == Source::triangle) {
            for (const Wide<D>& side : {-to_world.column[0], -to_world.column[1], to_world * Wide<D>(1)})
                add(side * sign, false);
        } else if (m.source != Source::ball && m.source != Source::custom) {
            add(to_world.column[D - 1], true);
        }
    }

    [[nodiscard]] const Wide<D>* begin() const { return normal; }
    [[nodiscard]] const Wide<D>* end() const { return normal + count; }
};

template <int D, class T>
[[nodiscard]] bool is_side_normal(const Part<D, T>& part, const Vec<D, T>& normal) {
    if (part.is_surface || part.form.kind == Kind::half_space) return is_face_on(part, normal);
    for (const Wide<D>& side : Sides<D>(proxy_of(part.form)))
        if (norm_squared(side - Wide<D>(normal)) < squared(level_angle)) return true;
    return false;
}

/// Half the least width of a form, across its sides or along its own axes.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_SMALL double least_half_width(const AnyForm<D, T>& form) {
    if (form.kind == Kind::half_space) return infinity<double>;
    const ConvexProxy<D, T> m = proxy_of(form);
    if (m.source <= (D == 2 ? Source::segment : Source::triangle)) return m.radius;
    double least = infinity<double>;
    const auto measure = [&](const Wide<D>& across) {
        least = lesser((top_along(m, across) + top_along(m, -across)) / 2, least);
    };
    for (const Wide<D>& side : Sides<D>(m)) measure(side);
    for (const Wide<D>& axis : m.linear.cofactors().column) measure(unit_or(axis, axis_vector<D, double>(0)));
    return least;
}

/// Half a width of a form that is within a few times its least. Each chord is sought square to those before it, so the
/// last is across a flat form, however it is turned.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE double rough_half_width(const ConvexProxy<D, T>& m) {
    if (m.source <= (D == 2 ? Source::segment : Source::triangle)) return m.radius;
    double least = infinity<double>;
    const auto chord_along = [&](const Wide<D>& direction) {
        const Wide<D> unit = unit_or(direction, axis_vector<D, double>(0));
        const Wide<D> chord = m.support(unit).point - m.support(-unit).point;
        least = lesser(dot(chord, unit), least);
        return chord;
    };
    const Wide<D> first = chord_along(axis_vector<D, double>(0));
    if constexpr (D == 2) chord_along(perpendicular(first));
    else chord_along(cross(first, chord_along(Wide<3>(-first.y, first.x, 0))));
    return least / 2 + m.radius;
}

/// Whether a point is within `reach`. It is mostly on an edge, where a contact would need a search for its normal.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool holds(const Triangle<3, T>& t, const Vec<3, T>& point, T reach) {
    using L = Packed<double>;
    // From the point to each corner, and on along the edge.
    L to[3];
    L edge[3];
    for (int k = 0; k < 3; ++k) {
        to[k] = L::of(double{t.a[k]}, double{t.b[k]}, double{t.c[k]}, double{t.a[k]}) - double{point[k]};
        edge[k] = to[k].template shuffled<1, 2, 0, 1>() - to[k];
    }
    const auto dot_of = [](const L* p, const L* q)
                            GRAZE_DETAIL_LAMBDA { return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]; };
    const L share = clamped(-dot_of(to, edge) / (dot_of(edge, edge) + smallest<double>), L(0), L(1));
    const L gap[3] = {to[0] + edge[0] * share, to[1] + edge[1] * share, to[2] + edge[2] * share};
    if ((dot_of(gap, gap) <= squared(double{reach})).bits() != 0) return true;

    const Wide<3> area = cross(Wide<3>(t.b) - Wide<3>(t.a), Wide<3>(t.c) - Wide<3>(t.a));
    const L within = (to[1] * edge[2] - to[2] * edge[1]) * area.x + (to[2] * edge[0] - to[0] * edge[2]) * area.y +
                     (to[0] * edge[1] - to[1] * edge[0]) * area.z;
    return (within > 0.0).bits() == 15 &&
           squared(dot(Wide<3>(point) - Wide<3>(t.a), area)) <= squared(double{reach}) * norm_squared(area);
}

template <int D, class T>
[[nodiscard]] bool holds(const AnyForm<D, T>& form, const Vec<D, T>& point, T reach) {
    if constexpr (D == 3) {
        if (form.kind == Kind::triangle) return holds(form.triangle, point, reach);
    }
    return contact(form, Ball<D, T>{point, 0}, reach).has_value();
}

} // namespace graze::detail
