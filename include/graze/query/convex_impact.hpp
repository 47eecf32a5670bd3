#pragma once

#include <graze/narrow/impact.hpp>
#include <graze/query/convex_casts.hpp>

namespace graze::detail {

/// Of two valid convex forms, each in its own frame. A hit after `max_t` may be left out.
template <int D, class T>
[[nodiscard]] MaybeHit<D, T> convex_impact(const AnyForm<D, T>& a, const Motion<D>& motion_a, const AnyForm<D, T>& b,
                                           const Motion<D>& motion_b, double max_t = 1) {
    const Mover<D, T> first(a, motion_a);
    const Mover<D, T> second(b, motion_b);
    if (!second.is_plane) return Impact<D, T>(first, second).find(max_t, false);
    if (!first.is_plane) return Impact<D, T>(second, first).find(max_t, true);

    // Two half-spaces are apart only while they face each other squarely: the least tilt makes them meet far away.
    const auto at_start = [](const Mover<D, T>& mover) {
        return HalfSpace<D, T>{Vec<D, T>(mover.plane(0).normal), static_cast<T>(mover.plane(0).offset)};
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

} // namespace graze::detail
