#pragma once

#include <graze/narrow/detail/casts/axis_view.hpp>
#include <graze/narrow/detail/casts/ray_ball.hpp>
#include <graze/narrow/detail/casts/ray_triangle.hpp>
#include <graze/narrow/detail/gjk/gjk_cast.hpp>
#include <graze/shapes/capsule.hpp>

namespace graze::detail {

/// Enters the two balls and the endless tube at once, and then chooses.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict quick_enter(const Ray<D, T>& ray, const Capsule<D, T>& capsule,
                                                      Hit<D, T>& hit) {
    using P = Packed<T>;
    const P way = pack(ray.direction);
    const P start = pack(capsule.a);
    const P to = start - pack(ray.origin);
    const P axis = pack(capsule.b) - start;
    const AxisView<D, T> view(to, pack(capsule.b) - pack(ray.origin), axis, way);
    const T reach_squared = sure_reach_squared(capsule.radius, view.range_squared());
    if (view.misses(view.moments - (lane<3>(view.lengths) + smallest<T>)*reach_squared, reach_squared))
        return Verdict::miss;
    if (!view.is_plain(capsule.radius)) [[unlikely]]
        return Verdict::unsure;

    const auto is_tube = P::of(T(0), T(0), T(1), T(0)) > T(0);
    const T radius_squared = squared(capsule.radius);
    const T nearest = view.nearest();
    const P speeds = select(is_tube, view.moments, lane<3>(view.lengths));
    const P room =
        select(is_tube, (speeds * radius_squared - view.skew) * view.lengths, speeds * radius_squared - view.moments);
    const P back = root(room) * (P(1) / speeds);
    const P middle = select(is_tube, lane<0>(view.along) + view.along * nearest, view.along) / lane<3>(view.lengths);
    const P times = middle - back;
    const P share = P(nearest) - lane<2>(back * (view.along / (view.lengths + smallest<T>)));
    const P t = select(share < T(0), lane<0>(times), select(share > T(1), lane<1>(times), lane<2>(times)));
    const P on_axis = axis * clamped(share, P(0), P(1));
    const P outward = (way * t - to - on_axis) * (1 / capsule.radius);
    const P error = dot(outward, outward) - T(1);
    if (!(absolute(error).first() < T(sizeof(T) == 4 ? 1e-4 : 1e-9) && t.first() > T(1e-3) * lane<2>(back).first()))
        [[unlikely]]
        return Verdict::unsure;
    const P normal = outward - outward * (error * T(0.5));
    hit.t = t.first();
    store(hit.normal, normal);
    store(hit.point, start + on_axis + normal * capsule.radius);
    return Verdict::hit;
}

/// A line enters a capsule through its side, or else through the ball at the end beyond which it enters the endless
/// tube.
template <int D, class T>
[[nodiscard]] bool enter(const Ray<D, T>& ray, const Capsule<D, T>& capsule, CastResult<D>& out) {
    const Wide<D> axis = Wide<D>(capsule.b) - Wide<D>(capsule.a);
    const double length_squared = norm_squared(axis);
    const double radius_squared = squared(double{capsule.radius});
    if (!(radius_squared > 1e-12 * length_squared)) {
        if constexpr (D == 2) {
            const Verdict verdict = capsule.radius == 0 ? cross_edge(ray, capsule.a, capsule.b, out) : Verdict::unsure;
            if (verdict != Verdict::unsure) return verdict == Verdict::hit;
        }
        return enter_by_gjk(ray, proxy_of(capsule), out);
    }

    const double per_length = 1 / (length_squared + smallest<double>);
    const Wide<D> from = Wide<D>(ray.origin) - Wide<D>(capsule.a);
    const Wide<D> way(ray.direction);
    const double share = dot(from, axis) * per_length;
    const double rate = dot(way, axis) * per_length;
    const Wide<D> off = from - axis * share;
    const Wide<D> across = way - axis * rate;
    const double speed_squared = norm_squared(across);
    double share_there = share;
    if (norm_squared(off) > on_surface * radius_squared) {
        const double closing = -dot(off, across);
        if (!(closing > 0)) return false;
        const double per_speed = 1 / speed_squared;
        const Wide<D> aside = off + across * (closing * per_speed);
        const double room = radius_squared - norm_squared(aside);
        if (!(room >= 0)) return false;
        const double back = root(room * per_speed);
        out.t = greater(closing * per_speed - back, 0.0);
        share_there += rate * out.t;
        if (share_there >= 0 && share_there <= 1) {
            const Wide<D> outward = aside - across * back;
            out.normal = outward * (-1 / norm(outward));
            out.on_b = Wide<D>(capsule.a) + axis * share_there + outward;
            return out.t <= double{ray.max_t};
        }
    } else if (share >= 0 && share <= 1) {
        out.t = 0;
        return true;
    }
    return enter(ray, Ball<D, T>{share_there < 0 ? capsule.a : capsule.b, capsule.radius}, out);
}

} // namespace graze::detail
