#pragma once

#include <graze/narrow/general.hpp>
#include <graze/shapes/ball.hpp>
#include <graze/shapes/box.hpp>

namespace graze::detail {

/// A ball against a box along the axes. `to_world` turns a direction into the frame that `ball` itself is in.
template <int D, class T, class Turn>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T>
box_ball_contact(const Aabb<D, T>& box, const Vec<D, T>& center, const Ball<D, T>& ball, T margin, Turn to_world) {
    Vec<D, T> gap = center - clamped(center, box.min, box.max);
    const T gap_squared = norm_squared(gap);
    if (!(gap_squared <= squared(ball.radius + margin))) return std::nullopt;
    T distance = std::sqrt(gap_squared);
    T scale = 1 / distance;
    if (gap_squared < smallest<T>) [[unlikely]] {
        const Vec<D, T> above = center - box.max;
        const Vec<D, T> below = box.min - center;
        const int axis = greatest_axis(greater(above, below));
        distance = greatest_component(greater(above, below));
        gap = axis_vector<D, T>(axis, greatest_component(above) >= distance && above[axis] >= below[axis] ? 1 : -1);
        scale = 1;
    }
    const Vec<D, T> normal = to_world(gap) * scale;
    const T depth = ball.radius - distance;
    return single_contact<D, T>(normal, depth, ball.center - normal * (ball.radius - depth / 2));
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> kernel(const Aabb<D, T>& a, const Ball<D, T>& b, T margin) {
    return box_ball_contact<D, T>(a, b.center, b, margin, [](const Vec<D, T>& v) { return v; });
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> kernel(const Obb<D, T>& a, const Ball<D, T>& b, T margin) {
    const Matrix<D, T> axes = axes_of<T>(a.rotation);
    return box_ball_contact<D, T>({-a.half_extents, a.half_extents}, axes.pull(b.center - a.center), b, margin,
                                  [&](const Vec<D, T>& v) { return axes * v; });
}

} // namespace graze::detail
