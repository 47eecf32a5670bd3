#pragma once

#include <graze/core/detail/simd/packed.hpp>
#include <graze/core/manifold.hpp>
#include <graze/shapes/ball.hpp>
#include <graze/shapes/box.hpp>

namespace graze::detail {

/// The way out of a box along the axes, and how far it is, for a point that is within it or all but so.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T way_out(const Aabb<D, T>& box, const Vec<D, T>& point, Vec<D, T>& normal) {
    const Vec<D, T> above = point - box.max;
    const Vec<D, T> gaps = greater(above, box.min - point);
    const int axis = greatest_axis(gaps);
    normal = axis_vector<D, T>(axis, above[axis] >= gaps[axis] ? 1 : -1);
    return gaps[axis];
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> ball_contact(const Ball<D, T>& ball, const Vec<D, T>& normal,
                                                                   T distance) {
    return single_contact<D, T>(normal, ball.radius - distance, ball.center - normal * ((ball.radius + distance) / 2));
}

/// `center` is the ball's in the frame of the box, and `to_world` turns a direction out of that frame.
template <int D, class T, class Turn>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T>
box_ball_contact(const Aabb<D, T>& box, const Vec<D, T>& center, const Ball<D, T>& ball, T margin, Turn to_world) {
    Vec<D, T> gap = center - clamped(center, box.min, box.max);
    const T gap_squared = norm_squared(gap);
    if (!(gap_squared <= squared(ball.radius + margin))) return std::nullopt;
    T distance = root(gap_squared);
    T length = distance;
    if (gap_squared < smallest<T>) [[unlikely]] {
        distance = way_out<D, T>(box, center, gap);
        length = 1;
    }
    return ball_contact<D, T>(ball, to_world(gap) / length, distance);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> kernel(const Aabb<D, T>& a, const Ball<D, T>& b, T margin) {
    return box_ball_contact<D, T>(a, b.center, b, margin, [](const Vec<D, T>& v) { return v; });
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T> kernel(const Obb<2, T>& a, const Ball<2, T>& b, T margin) {
    // Scaling after the turn keeps the correction for drift off the path to the verdict.
    const T fix = T(1.5) - T(0.5) * norm_squared(a.rotation);
    return box_ball_contact<2, T>({-a.half_extents, a.half_extents}, a.rotation.inverse() * (b.center - a.center) * fix,
                                  b, margin, [&](const Vec<2, T>& v) { return a.rotation * v * fix; });
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> kernel(const Obb<3, T>& a, const Ball<3, T>& b, T margin) {
    const PackedRotation<T> turn(a.rotation);
    const Packed<T> half = pack(a.half_extents);
    const Packed<T> center = turn.transposed_times(pack(b.center) - pack(a.center));
    Packed<T> gap = center - clamped(center, -half, half);
    const Packed<T> gap_squared = dot(gap, gap);
    if (!(gap_squared.first() <= squared(b.radius + margin))) return std::nullopt;
    Packed<T> length = root(gap_squared);
    T distance = length.first();
    if (gap_squared.first() < smallest<T>) [[unlikely]] {
        Vec<3, T> out;
        distance = way_out<3, T>({-a.half_extents, a.half_extents}, unpack(center), out);
        gap = pack(out);
        length = 1;
    }
    return ball_contact<3, T>(b, unpack(turn * gap / length), distance);
}

} // namespace graze::detail
