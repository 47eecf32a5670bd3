#pragma once

#include <graze/narrow/detail/casts/capsule_side.hpp>
#include <graze/narrow/detail/casts/centered_ray.hpp>

// Balls and capsules swept at a box.

namespace graze::detail {

/// In the box's frame. The centre enters three ever tighter solids around the rounded box: its slabs, the prisms around
/// its edges, and the ball at a corner. `out.on_b` is on the box.
template <int D>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict ball_at_box(const Wide<D>& center, double radius, const Wide<D>& half_extents,
                                                      const Sweep<D>& sweep, double doubt, CastResult<D>& out) {
    const Wide4 from = pack(center);
    const Wide4 way = pack(sweep.way);
    const Wide4 half = pack(half_extents);
    const Wide4 ahead = from ^ sign_bit(-way);
    const Wide4 slowness = Wide4(1) / greater(absolute(way), Wide4(1e-150));
    Wide4 t = greater(((ahead - half - radius) * slowness).greatest(), Wide4(0));
    if ((t > lesser((ahead + half + (radius + doubt)) * slowness, Wide4(sweep.max_t))).bits() != 0)
        return Verdict::miss;

    const auto beyond_box = [&](Wide4 p) GRAZE_DETAIL_LAMBDA { return p - clamped(p, -half, half); };
    const auto next = [](Wide4 v) GRAZE_DETAIL_LAMBDA { return D == 2 ? v.flipped<1>() : cycled(v); };
    const double reach_squared = squared(radius + doubt);
    if (dot(beyond_box(from), beyond_box(from)).first() <= squared(radius + 2 * doubt)) return Verdict::unsure;

    // Each lane is the view along one axis.
    Wide4 off = beyond_box(from + way * t);
    const Wide4 speeds = way * way + next(way) * next(way);
    const Wide4 closing = -(off * way + next(off) * next(way));
    const Wide4 room = speeds * squared(radius) - squared(off * next(way) - next(off) * way);
    const auto is_outside = off * off + next(off) * next(off) > reach_squared;
    if (unless(is_outside, (room >= 0.0) & (closing > 0.0)).bits() != 0) return Verdict::miss;
    t = t + select(is_outside, (closing - root(greater(room, Wide4(0)))) / (speeds + 1e-150), Wide4(0)).greatest();
    Wide4 arrived = from + way * t;
    off = beyond_box(arrived);
    Wide4 on_box = arrived - off;

    if (D == 3 && dot(off, off).first() > reach_squared) {
        on_box = half ^ sign_bit(arrived);
        const Wide4 to = on_box - arrived;
        const Wide4 moment = cross(to, way);
        const Wide4 speed_squared = dot(way, way);
        const Wide4 left = speed_squared * squared(radius) - dot(moment, moment);
        const Wide4 along = dot(to, way);
        if (!(lesser(left, along).first() >= 0)) return Verdict::miss;
        const Wide4 more = (along - root(left)) / speed_squared;
        t = t + more;
        off = way * more - to;
    }
    out.t = t.first();
    store(out.normal, -off / root(dot(off, off)));
    store(out.on_b, on_box);
    return Verdict::hit;
}

/// In 2D the core must be a ball.
template <int D>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Verdict sweep_kernel(const RoundCore<D>& core, const BoxFrame<D>& box,
                                                        const Sweep<D>& in_world, CastResult<D>& out) {
    const Wide<D> start = box.axes.transposed_times(core.start - box.center);
    const Sweep<D> sweep = in_world.along(box.axes.transposed_times(in_world.way));
    const double radius = core.radius + in_world.skin;
    const double range = component_sum(absolute(start) + absolute(core.axis) + box.half) + radius;
    const double doubt = in_world.doubt_share * range;
    if (!(radius > least_radius_share * range)) return Verdict::unsure;
    Verdict verdict = Verdict::unsure;
    if constexpr (D == 2) {
        verdict = ball_at_box<2>(start, radius, box.half, sweep, doubt, out);
    } else {
        const Wide<3> axis = box.axes.transposed_times(core.axis);
        const auto outline = [&](const CapsuleFrame& frame, const Wide<3>& way, SideTouch& touch) GRAZE_DETAIL_LAMBDA {
            // The six corners that are neither the nearest nor the farthest: three, and their opposites.
            const Wide<3> reach = signed_like(box.half, axis);
            const auto corners = [&](Wide4 x, Wide4 y, Wide4 z) GRAZE_DETAIL_LAMBDA {
                return frame.of(FourVecs(x * reach.x, y * reach.y, z * reach.z));
            };
            const FourVecs from =
                corners(Wide4::of(1., 1., -1., -1.), Wide4::of(-1., 1., 1., 1.), Wide4::of(-1., -1., -1., 1.));
            const FourVecs to =
                corners(Wide4::of(1., -1., -1., -1.), Wide4::of(1., 1., 1., -1.), Wide4::of(-1., -1., 1., 1.));
            const FourVecs middle(frame.of(-start));
            for (const double sign : {1.0, -1.0})
                touch.add(middle + from * sign, middle + to * sign, way, radius, doubt);
        };
        const auto pierced_at = [&](double& z) GRAZE_DETAIL_LAMBDA {
            const Wide<3> slowness = 1.0 / greater(absolute(axis), Wide<3>(1e-150));
            const Wide<3> ahead = -start * signed_like(Wide<3>(1), axis);
            const double first = greatest_component((ahead - box.half) * slowness);
            const double last = least_component((ahead + box.half) * slowness);
            if (first <= last) z = (first + last) / 2;
            return first <= last;
        };
        Wide<3> origin = start;
        verdict = sweep_capsule(axis, sweep, out, outline, pierced_at, [&](const Wide<3>& end) GRAZE_DETAIL_LAMBDA {
            origin = Wide<3>(0);
            return ball_at_box<3>(start + end, radius, box.half, sweep, doubt, out);
        });
        if (verdict == Verdict::hit) out.on_b += origin;
    }
    if (verdict == Verdict::hit) box.to_world(out);
    return verdict;
}

} // namespace graze::detail
