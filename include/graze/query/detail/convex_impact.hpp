#pragma once

#include <graze/narrow/detail/casts/conservative_advancement.hpp>
#include <graze/query/detail/convex_casts.hpp>

namespace graze::detail {

/// Of two valid convex forms, each in its own frame. A hit after `max_t` may be left out.
template <int D, class T>
[[nodiscard]] MaybeHit<D, T> convex_impact(const AnyForm<D, T>& a, const RigidMotion<D>& motion_a,
                                           const AnyForm<D, T>& b, const RigidMotion<D>& motion_b, double max_t = 1) {
    const bool are_planes = is_half_space(a) && is_half_space(b);
    if (!are_planes && (motion_a.angle() != 0 || motion_b.angle() != 0)) {
        const MovingShape<D, T> first(a, motion_a);
        const MovingShape<D, T> second(b, motion_b);
        const bool b_carries = first.is_plane || second.is_plane                ? second.is_plane
                               : motion_a.angle() == 0 || motion_b.angle() == 0 ? motion_b.angle() == 0
                                                                                : second.size >= first.size;
        return ConservativeAdvancement<D, T>(b_carries ? second : first, b_carries ? first : second)
            .find(max_t, b_carries);
    }

    // Measured from where `b` starts, the poses keep their precision.
    const Wide<D> origin = motion_b.position(0);
    const AnyForm<D, T> first = placed(a, motion_a.about(origin).template pose<T>(0));
    const AnyForm<D, T> second = placed(b, motion_b.about(origin).template pose<T>(0));
    // Two half-spaces are apart only while they face each other squarely: the least tilt makes them meet far away.
    const auto tilts_at = [&](double t) {
        return norm(motion_a.axes(t) * normalized(a.half_space).normal +
                    motion_b.axes(t) * normalized(b.half_space).normal) > sliding_angle<T>;
    };
    MaybeHit<D, T> hit =
        are_planes && (tilts_at(0.5) || tilts_at(1))
            ? hit_at_start(convex_separation(first, second))
            : convex_sweep(first, Vec<D, T>(motion_a.way() - motion_b.way()), second, {}, static_cast<T>(max_t));
    if (hit) hit->point = Vec<D, T>(motion_b.position(hit->t) + Wide<D>(hit->point));
    return hit;
}

#define GRAZE_DETAIL_CONVEX_IMPACT_CODE(EMIT, D)                                                                       \
    EMIT MaybeHit<D, float> convex_impact(const AnyForm<D, float>&, const RigidMotion<D>&, const AnyForm<D, float>&,   \
                                          const RigidMotion<D>&, double);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CONVEX_IMPACT_CODE)

} // namespace graze::detail
