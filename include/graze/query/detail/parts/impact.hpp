#pragma once

#include <graze/query/detail/convex_impact.hpp>
#include <graze/query/detail/parts/seams.hpp>

namespace graze::detail {

/// Around a box of a moving frame all the way through its turn, with the frame's origin held where it starts.
template <int D, class T>
[[nodiscard]] Aabb<D, T> turned_bounds(const Aabb<D, T>& box, const RigidMotion<D>& motion) {
    if (!is_finite(box.min) || !is_finite(box.max)) return {Vec<D, T>(-infinity<T>), Vec<D, T>(infinity<T>)};
    const Wide<D> center(box.center());
    const Wide<D> half(box.half_extents());
    auto all = Aabb<D, double>::empty();
    for (const double t : {0.0, 1.0}) {
        const Matrix<D, double> axes = motion.axes(t);
        all = merge(all, Aabb<D, double>{axes * center - axes.reach(half), axes * center + axes.reach(half)});
    }
    all = expand(all, norm(absolute(center) + half) * squared(motion.angle()) / 8);
    return padded(Aabb<D, T>{Vec<D, T>(all.min + motion.position(0)), Vec<D, T>(all.max + motion.position(0))}, T(0));
}

/// Of any two valid forms, each in its own frame. A hit after `max_t` may be left out.
template <int D, class T>
[[nodiscard]] MaybeHit<D, T> any_impact(const AnyForm<D, T>& a, const RigidMotion<D>& motion_a, const AnyForm<D, T>& b,
                                        const RigidMotion<D>& motion_b, double max_t = 1) {
    if (a.kind != Kind::parts && b.kind != Kind::parts) return convex_impact(a, motion_a, b, motion_b, max_t);
    const bool opens_a = a.kind == Kind::parts;
    const RigidMotion<D>& own = opens_a ? motion_a : motion_b;
    const RigidMotion<D>& other = opens_a ? motion_b : motion_a;
    const Aabb<D, T> target = turned_bounds(bounds_of(opens_a ? b : a), other);
    const auto rank = [&](const Aabb<D, T>& box) {
        return entry_time(turned_bounds(box, own), own.way() - other.way(), target);
    };

    MaybeHit<D, T> best;
    const auto visit = [&](const Part<D, T>& part) {
        MaybeHit<D, T> hit = any_impact(opens_a ? part.form : a, motion_a, opens_a ? b : part.form, motion_b, max_t);
        if (!hit || (best && !(hit->t < best->t))) return true;
        const Vec<D, T> outward(own.axes(hit->t).transposed_times(Wide<D>(opens_a ? -hit->normal : hit->normal)));
        if (lets_through(part, outward)) return true;
        if (!opens_a) hit->part = part.id;
        best = hit;
        max_t = hit->t;
        return max_t > 0;
    };
    walk_ranked<D, T>((opens_a ? a : b).parts, {rank, visit, max_t});
    return best;
}

#define GRAZE_DETAIL_IMPACT_CODE(EMIT, D)                                                                              \
    EMIT MaybeHit<D, float> any_impact(const AnyForm<D, float>&, const RigidMotion<D>&, const AnyForm<D, float>&,      \
                                       const RigidMotion<D>&, double);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_IMPACT_CODE)

} // namespace graze::detail
