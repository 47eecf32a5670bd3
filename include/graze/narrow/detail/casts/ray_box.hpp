#pragma once

#include <graze/narrow/detail/casts/centered_ray.hpp>
#include <graze/shapes/box.hpp>

namespace graze::detail {

/// The slab test, for a ray from the origin. It is unsure only of a start within the box, and boxes that share a side
/// or a corner leave it no gap.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict enter_slabs(Packed<T> low, Packed<T> high, Packed<T> way, T& t,
                                                      Packed<T>& normal) {
    using P = Packed<T>;
    const P entries = select(way < T(0), -high, low) / greater(absolute(way), P(smallest<T>));
    const P entry = entries.greatest();
    const P point = way * entry;
    const P outside = greater(low - point, point - high) - absolute(point) * (4 * epsilon<T>);
    if ((outside <= T(0)).bits() != 15) return Verdict::miss;
    t = entry.first();
    static constexpr T units[7] = {0, 0, 0, 1, 0, 0, 0};
    normal = (P::load(units + 3 - lane_of(entries, entry)) ^ sign_bit(-way)) + T(0);
    return t > 0 ? Verdict::hit : Verdict::unsure;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict quick_enter(const Ray<D, T>& ray, const Aabb<D, T>& box, Hit<D, T>& hit) {
    const Packed<T> origin = pack(ray.origin);
    Packed<T> normal;
    const Verdict verdict =
        enter_slabs(pack(box.min) - origin, pack(box.max) - origin, pack(ray.direction), hit.t, normal);
    if (verdict != Verdict::hit) return verdict;
    const Packed<T> along = clamped(origin + pack(ray.direction) * hit.t, pack(box.min), pack(box.max));
    store(hit.point, select(normal > T(0), pack(box.max), select(normal < T(0), pack(box.min), along)));
    store(hit.normal, normal);
    return verdict;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict quick_enter(const Ray<D, T>& ray, const Obb<D, T>& box, Hit<D, T>& hit) {
    using P = Packed<T>;
    const P center = pack(box.center);
    const P half = pack(box.half_extents);
    const CenteredRay<T> close(ray, center, component_sum(box.half_extents));
    const PackedRotationOf<D, T> turn(box.rotation);
    const P from = turn.transposed_times(close.from);
    const P way = turn.transposed_times(close.way);
    // Most misses show in the box's outline, long before the slabs' divisions would end.
    const auto next = [](P v) GRAZE_DETAIL_LAMBDA { return D == 2 ? v.template flipped<1>() : cycled(v); };
    const P wide = half * (1 + 8 * epsilon<T>);
    const P outline = wide * absolute(next(way)) + next(wide) * absolute(way);
    if ((absolute(from * next(way) - next(from) * way) > outline).bits() != 0) return Verdict::miss;
    P normal;
    T t = 0;
    const Verdict verdict = enter_slabs(-half - from, half - from, way, t, normal);
    if (verdict == Verdict::miss || (verdict == Verdict::unsure && !(close.head_start > 0))) return verdict;
    hit.t = t + close.head_start;
    store(hit.point, center + (close.from + close.way * t));
    store(hit.normal, turn * normal + T(0));
    // A ray that was brought near has landed in the box, which is thus no larger than rounding and has no sides to
    // tell.
    if (verdict == Verdict::unsure) [[unlikely]]
        hit.normal = unit_or(Vec<D, T>(0) - ray.direction, axis_vector<D, T>(0));
    return Verdict::hit;
}

} // namespace graze::detail
