#pragma once

#include <graze/core/manifold.hpp>
#include <graze/shapes/ball.hpp>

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

} // namespace graze::detail
