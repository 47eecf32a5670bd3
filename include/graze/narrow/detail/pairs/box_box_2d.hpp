#pragma once

#include <graze/narrow/detail/clip/edge_clip.hpp>
#include <graze/narrow/detail/pairs/box_gap.hpp>

namespace graze::detail {

/// The separating axis test on two rectangles, then clipping. Lanes 0 and 1 are a's axes, and 2 and 3 are b's.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T> kernel(const Obb<2, T>& a, const Obb<2, T>& b, T margin) {
    using P = Packed<T>;
    const auto sum_of_two = [](P v) GRAZE_DETAIL_LAMBDA { return v + v.template flipped<1>(); };
    const P alternate = P::of(T(1), T(-1), T(1), T(-1));
    const P raw = P::of(a.rotation.cos, a.rotation.sin, b.rotation.cos, b.rotation.sin);
    const P turns = raw * (P(T(1.5)) - sum_of_two(raw * raw) * T(0.5)); // As in `axes_of`.
    const P axis_x = turns * alternate;
    const P axis_y = turns.template flipped<1>();
    const P cos = absolute(sum_of_two(turns * turns.template flipped<2>()));
    const P sin = absolute(sum_of_two(axis_x * axis_y.template flipped<2>()));

    // `toward` is the other box's centre along each axis.
    const P center_x = P::of(a.center.x, a.center.x, b.center.x, b.center.x);
    const P center_y = P::of(a.center.y, a.center.y, b.center.y, b.center.y);
    const P toward =
        axis_x * (center_x.template flipped<2>() - center_x) + axis_y * (center_y.template flipped<2>() - center_y);
    const P half = P::of(a.half_extents.x, a.half_extents.y, b.half_extents.x, b.half_extents.y);
    const P side = half.template flipped<1>();
    const P over_edge = absolute(toward) - half;
    const P gaps = over_edge - (half.template flipped<2>() * cos + side.template flipped<2>() * sin);
    if ((gaps <= margin).bits() != 15) return std::nullopt;

    const P sizes = half + side;
    const P level = lesser(sizes, sizes.template flipped<2>()) * level_share<T>;
    const P on_each = greater(gaps, gaps.template flipped<1>());
    const unsigned first = (on_each > on_each.template flipped<2>() + level).bits() >> 1 & 2;
    const unsigned axis = first + ((gaps.template flipped<1>() > gaps).bits() >> first & 1);
    const T separation = greater(on_each, on_each.template flipped<2>()).first();

    // Every axis works out its edges, since that is quicker than waiting to learn which one is needed.
    const auto is_behind = toward < T(0);
    const P sign = select(is_behind, P(-1), P(1));
    const P normal_x = axis_x * sign;
    const P normal_y = axis_y * sign;

    // The other box's axes in the frame of the reference edge; the steeper one is its incident edge's normal.
    const P other_x = turns.template shuffled<2, 2, 0, 0>();
    const P other_y = turns.template shuffled<3, 3, 1, 1>();
    const P along_x = other_y * normal_x - other_x * normal_y;
    const P height_x = other_x * normal_x + other_y * normal_y;
    const auto is_steep = sin > cos;
    const auto is_odd = alternate < T(0);
    const auto takes_y = unless(is_steep, is_odd) | unless(is_odd, is_steep);
    const P rise = select(takes_y, -along_x, height_x);
    const auto is_back = rise > T(0);
    const P lean = select(takes_y, height_x, along_x) * select(is_back, P(-1), P(1));
    const P half_x = half.template shuffled<2, 2, 0, 0>();
    const P half_y = half.template shuffled<3, 3, 1, 1>();
    const P deep = select(takes_y, half_y, half_x);
    const P wide = select(takes_y, half_x, half_y);
    const P middle_along = toward.template flipped<1>() * sign * alternate + side + lean * deep;
    const P middle_height = over_edge - absolute(rise) * deep;

    // Edge i, from vertex i to the next, has the normal +x, +y, -x or -y.
    const std::uint32_t reference = (axis & 1) + 2 * (is_behind.bits() >> axis & 1);
    const std::uint32_t incident = (takes_y.bits() >> axis & 1) + 2 * (is_back.bits() >> axis & 1);
    const Vec<2, T> normal(lane_at(normal_x, axis), lane_at(normal_y, axis));
    const FacingEdges<T> edges{{lane_at(center_x + normal_x * half + normal_y * side, axis),
                                lane_at(center_y + normal_y * half - normal_x * side, axis)},
                               normal,
                               lane_at(side + side, axis),
                               alternate * lane_at(absolute(rise) * wide, axis) + lane_at(middle_along, axis),
                               alternate * lane_at(lean * wide, axis) + lane_at(middle_height, axis),
                               {reference, (reference + 1) & 3},
                               {incident, (incident + 1) & 3},
                               0,
                               0,
                               first != 0};
    const T slack = (level + (sizes + sizes.template flipped<2>()) * (2 * epsilon<T>)).first();
    return clip_edges(edges, perpendicular(normal), separation, margin, slack,
                      [&](bool /*has_second*/) GRAZE_DETAIL_LAMBDA {
                          return box_gap_contact<2, T>(a, b, first == 0 ? normal : -normal, separation, margin, slack);
                      });
}

} // namespace graze::detail
