#pragma once

#include <graze/narrow/detail/clip/edge_clip.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/narrow/detail/pairs/polygon.hpp>

// Two capsules in 2D. Whether their cores are apart or cross, one of the four ends is nearest or deepest, so each has a
// lane: 0 and 1 are b's ends, seen from a's core, and 2 and 3 are a's, seen from b's. Points are named as if a core
// were a polygon of two edges, of which the first runs from its `a` to its `b`.

namespace graze::detail {

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<2, T> kernel(const Capsule<2, T>& a, const Capsule<2, T>& b,
                                                              T margin) {
    using P = Packed<T>;
    const P x = P::of(b.a.x, b.b.x, a.a.x, a.b.x);
    const P y = P::of(b.a.y, b.b.y, a.a.y, a.b.y);
    const P start_x = x.template shuffled<2, 2, 0, 0>();
    const P start_y = y.template shuffled<2, 2, 0, 0>();
    // A core of no length gets a direction all the same.
    const P true_run_x = x.template shuffled<3, 3, 1, 1>() - start_x;
    const P run_x = sign_bit(true_run_x) | greater(absolute(true_run_x), P(least_length<T>));
    const P run_y = y.template shuffled<3, 3, 1, 1>() - start_y;
    const P length_squared = run_x * run_x + run_y * run_y;
    const P length = root(length_squared);
    const P scale = P(1) / length;
    const P along = ((x - start_x) * run_x + (y - start_y) * run_y) * scale;
    const P right = ((x - start_x) * run_y - (y - start_y) * run_x) * scale;
    const P foot = clamped(along, P(0), length);
    const P overhang = along - foot;
    const P distance_squared = overhang * overhang + right * right;

    const T radius = a.radius + b.radius;
    const P rounding = (length + length.template flipped<2>() + radius) * (2 * epsilon<T>);
    const P reach = rounding + (radius + margin);
    const unsigned crosses = ((right * right.template flipped<1>() < T(0)).bits() + 1) >> 4;
    if (((distance_squared <= reach * reach).bits() | crosses) == 0) return std::nullopt;

    // Each end offers a direction, in the frame of the core that it is seen from. Heights are on the side where most of
    // its own core is.
    const P side = sign_bit(right + right.template flipped<1>());
    const P height = right ^ side;
    const P other_height = right.template flipped<1>() ^ side;
    const P other_along = along.template flipped<1>();
    const auto is_corner = absolute(overhang) > least_length<T>;
    const P span = select(is_corner, root(distance_squared), P(1));
    const P way_along = overhang / span;
    const P way_up = select(is_corner, height, P(1)) / span;
    const P distance = select(is_corner, span, height);
    // Where the other end is lower along that direction, the gap is less by as much. Counting it twice settles ties.
    const P drop = lesser((other_along - along) * way_along + (other_height - height) * way_up, P(0));
    const P score = distance + (drop + drop);
    const std::uint32_t best = lane_of(score, score.greatest());

    const P sizes = length * T(0.5) + P::of(a.radius, a.radius, b.radius, b.radius);
    const P level = lesser(sizes, sizes.template flipped<2>()) * level_share<T> + rounding;
    const P slack = level + absolute(distance) * (2 * epsilon<T>);
    const unsigned is_sure = (drop + slack >= T(0)).bits() & ((distance + slack >= T(0)).bits() | (0 - crosses));
    if ((is_sure >> best & 1) == 0) [[unlikely]]
        return contact_by_gjk(a, b, margin);
    if (((distance <= reach).bits() >> best & 1) == 0) [[unlikely]]
        return std::nullopt;

    const bool swapped = best >= 2;
    const std::uint32_t end = best & 1;
    const std::uint32_t edge = ((right + right.template flipped<1>()) < T(0)).bits() >> best & 1;
    const auto one_point = [&]() GRAZE_DETAIL_LAMBDA {
        const P way_right = way_up ^ side;
        const P way_x = (run_x * way_along + run_y * way_right) * scale;
        const P way_y = (run_y * way_along - run_x * way_right) * scale;
        const P depth = greater(P(radius) - distance, P(0 - margin));
        const P back = P::of(b.radius, b.radius, a.radius, a.radius) - depth * T(0.5);
        const P from_a = P::of(T(1), T(1), T(-1), T(-1));
        const std::uint32_t features[2] = {edge_feature(edge), vertex_feature((overhang > T(0)).bits() >> best & 1)};
        const std::uint32_t id = contact_id(features[is_corner.bits() >> best & 1], vertex_feature(end));
        return single_contact<2, T>({lane_at(way_x * from_a, best), lane_at(way_y * from_a, best)},
                                    lane_at(depth, best),
                                    {lane_at(x - way_x * back, best), lane_at(y - way_y * back, best)},
                                    std::rotl(id, 16 * static_cast<int>(swapped)));
    };
    // Whether the other end, once it is cut to the core's length, is within reach too.
    const P other_foot = clamped(other_along, P(0), length);
    const auto lies_flat =
        (absolute(other_foot - foot) > level + level) & ((other_height - height) * absolute(other_foot - along) <=
                                                         (reach + level - height) * absolute(other_along - along));
    if ((lies_flat.bits() >> best & 1) == 0) [[likely]]
        return one_point();

    const T sign = 1 - 2 * static_cast<T>(edge);
    const T own_length = lane_at(length, best);
    const P on_edge = along * sign + own_length * static_cast<T>(edge);
    const std::uint32_t first = (on_edge < on_edge.template flipped<1>()).bits() >> (best & 2) & 1;
    const auto in_order = [&](P lanes) GRAZE_DETAIL_LAMBDA {
        const T ahead = lane_at(lanes, (best & 2) + first);
        const T behind = lane_at(lanes, (best & 2) + 1 - first);
        return P::of(ahead, behind, ahead, behind);
    };
    const std::uint32_t origin = (~best & 2) + edge;
    const FacingEdges<T> e{{lane_at(x, origin), lane_at(y, origin)},
                           Vec<2, T>(lane_at(run_y * scale, best), -lane_at(run_x * scale, best)) * sign,
                           own_length,
                           in_order(on_edge),
                           in_order(height),
                           {edge, 1 - edge},
                           {first, 1 - first},
                           swapped ? b.radius : a.radius,
                           swapped ? a.radius : b.radius,
                           swapped};
    return edges_contact(e, lane_at(lesser(height, other_height), best), margin, level.first(), one_point);
}

#define GRAZE_DETAIL_FLAT_CAPSULES_CODE(EMIT, D)                                                                       \
    EMIT MaybeManifold<2, float> kernel(const Capsule2&, const Capsule2&, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_FLAT_CAPSULES_CODE)

} // namespace graze::detail
