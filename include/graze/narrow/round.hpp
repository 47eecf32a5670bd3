#pragma once

#include <graze/narrow/general.hpp>
#include <graze/shapes/ball.hpp>
#include <graze/shapes/capsule.hpp>

// Closed forms for balls and capsules.

namespace graze::detail {

/// The contact of two balls whose centres are `gap` apart, which is not zero.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> balls_contact(const Vec<D, T>& center_a, T radius_a,
                                                                    const Vec<D, T>& gap, T gap_squared, T radius_b) {
    const T distance = root(gap_squared);
    const Vec<D, T> normal = gap * (1 / distance);
    const T depth = radius_a + radius_b - distance;
    return single_contact<D, T>(normal, depth, center_a + normal * (radius_a - depth / 2));
}

/// A gap between cores that is under this share of their length is too rounded to give a normal.
template <class T>
inline constexpr T least_gap_share = T(2e-3);

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> kernel(const Ball<D, T>& a, const Ball<D, T>& b, T margin) {
    const Vec<D, T> gap = b.center - a.center;
    const T gap_squared = norm_squared(gap);
    if (!(gap_squared <= squared(a.radius + b.radius + margin))) return std::nullopt;
    if (gap_squared < smallest<T>) [[unlikely]] {
        const Vec<D, T> up = axis_vector<D, T>(1);
        return single_contact<D, T>(up, a.radius + b.radius, a.center + up * ((a.radius - b.radius) / 2));
    }
    return balls_contact<D, T>(a.center, a.radius, gap, gap_squared, b.radius);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> kernel(const Capsule<D, T>& a, const Ball<D, T>& b, T margin) {
    const Vec<D, T> edge = a.b - a.a;
    const Vec<D, T> to = b.center - a.a;
    const T length_squared = norm_squared(edge);
    const Vec<D, T> along = edge * clamped(inner(to, edge) / (length_squared + smallest<T>), T(0), T(1));
    const Vec<D, T> gap = to - along;
    const T gap_squared = norm_squared(gap);
    if (gap_squared <= squared(least_gap_share<T>) * length_squared + smallest<T>) [[unlikely]]
        return contact_by_search(a, b, margin);
    if (!(gap_squared <= squared(a.radius + b.radius + margin))) return std::nullopt;
    return balls_contact<D, T>(a.a + along, a.radius, gap, gap_squared, b.radius);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> kernel(const Capsule<3, T>& a, const Capsule<3, T>& b, T margin) {
    using P = Packed<T>;
    const P start = pack(a.a);
    const P u = pack(a.b) - start;
    const P v = pack(b.b) - pack(b.a);
    const P to = pack(b.a) - start;
    const P uu = inner(u, u) + smallest<T>;
    const P vv = inner(v, v) + smallest<T>;
    const P uv = inner(u, v);
    const P across = wedge(u, v);
    const P across_squared = inner(across, across) + smallest<T>;

    // The nearest points of the two lines, then each clamped to its segment in turn.
    const P free = clamped(inner(wedge(to, v), across) / across_squared, P(0), P(1));
    const P t = clamped(free * (uv / vv) - inner(to, v) / vv, P(0), P(1));
    const P s = clamped(t * (uv / uu) + inner(to, u) / uu, P(0), P(1));
    const P gap = to + v * t - u * s;
    const P gap_squared = inner(gap, gap);
    if (!(gap_squared.first() <= squared(a.radius + b.radius + margin))) return std::nullopt;

    // Capsules that lie side by side, within about three degrees, rest on two points.
    if (((gap_squared <= (uu + vv) * squared(least_gap_share<T>)) | (across_squared < uu * vv * T(0.0025))).bits() != 0)
        [[unlikely]]
        return contact_by_search(a, b, margin);
    const P distance = root(gap_squared);
    const P normal = gap / distance;
    return single_contact<3, T>(unpack(normal), a.radius + b.radius - distance.first(),
                                unpack(start + u * s + gap * T(0.5) + normal * ((a.radius - b.radius) / 2)));
}

} // namespace graze::detail
