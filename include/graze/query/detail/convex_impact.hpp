#pragma once

#include <graze/narrow/detail/casts/conservative_advancement.hpp>
#include <graze/query/detail/convex_casts.hpp>

namespace graze::detail {

/// Of two valid convex forms, each in its own frame. A hit after `max_t` may be left out.
template <int D, class T>
[[nodiscard]] MaybeHit<D, T> convex_impact(const AnyForm<D, T>& a, const RigidMotion<D>& motion_a,
                                           const AnyForm<D, T>& b, const RigidMotion<D>& motion_b, double max_t = 1) {
    const MovingShape<D, T> first(a, motion_a);
    const MovingShape<D, T> second(b, motion_b);
    if (!second.is_plane) return ConservativeAdvancement<D, T>(first, second).find(max_t, false);
    if (!first.is_plane) return ConservativeAdvancement<D, T>(second, first).find(max_t, true);

    // Two half-spaces are apart only while they face each other squarely: the least tilt makes them meet far away.
    const auto at_start = [](const MovingShape<D, T>& shape) {
        return HalfSpace<D, T>{Vec<D, T>(shape.plane(0).normal), static_cast<T>(shape.plane(0).offset)};
    };
    const auto tilts_at = [&](double t) {
        return norm(first.plane(t).normal + second.plane(t).normal) > sliding_angle<T>;
    };
    if (tilts_at(0.5) || tilts_at(1)) return hit_at_start(convex_separation(at_start(first), at_start(second)));
    MaybeHit<D, T> hit =
        convex_sweep(at_start(first), Vec<D, T>(motion_a.way() - motion_b.way()), at_start(second), {});
    if (hit) hit->point += Vec<D, T>(motion_b.way()) * hit->t;
    return hit;
}

#define GRAZE_DETAIL_CONVEX_IMPACT_CODE(EMIT, D)                                                                       \
    EMIT MaybeHit<D, float> convex_impact(const AnyForm<D, float>&, const RigidMotion<D>&, const AnyForm<D, float>&,   \
                                          const RigidMotion<D>&, double);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CONVEX_IMPACT_CODE)

} // namespace graze::detail
