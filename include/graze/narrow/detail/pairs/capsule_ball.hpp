#pragma once

#include <graze/narrow/detail/pairs/ball_ball.hpp>
#include <graze/narrow/detail/pairs/segment_frame.hpp>
#include <graze/shapes/capsule.hpp>

namespace graze::detail {

/// A gap between cores that is under this share of their length is too rounded to give a normal.
template <class T>
inline constexpr T least_gap_share = T(2e-3);

/// For a ball whose centre is on the capsule's core, or all but so.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> ball_on_core_contact(Capsule<D, T> a, Ball<D, T> b, T margin) {
    const Wide<D> half = (Wide<D>(a.b) - Wide<D>(a.a)) * 0.5;
    const auto way = SegmentFrame<D>(half, half).way_to(Wide<D>(b.center) - Wide<D>(a.a));
    const auto depth = static_cast<T>(double{a.radius} + double{b.radius} - way.length);
    const auto rounding = static_cast<T>(8 * epsilon<double> * greatest_component(absolute(half)));
    if (!(depth + margin + rounding >= 0)) return std::nullopt;
    const Vec<D, T> normal(way.direction);
    return single_contact<D, T>(normal, greater(depth, 0 - margin), b.center - normal * (b.radius - depth / 2));
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> kernel(const Capsule<D, T>& a, const Ball<D, T>& b, T margin) {
    const Vec<D, T> edge = a.b - a.a;
    const Vec<D, T> to = b.center - a.a;
    const T length_squared = norm_squared(edge);
    const Vec<D, T> along = edge * clamped(dot(to, edge) / (length_squared + smallest<T>), T(0), T(1));
    const Vec<D, T> gap = to - along;
    const T gap_squared = norm_squared(gap);
    if (gap_squared <= squared(least_gap_share<T>) * length_squared + smallest<T>) [[unlikely]]
        return ball_on_core_contact(a, b, margin);
    if (!(gap_squared <= squared(a.radius + b.radius + margin))) return std::nullopt;
    return balls_contact<D, T>(a.a + along, a.radius, gap, gap_squared, b.radius);
}

} // namespace graze::detail
