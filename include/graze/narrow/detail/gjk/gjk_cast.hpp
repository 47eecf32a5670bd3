#pragma once

#include <graze/narrow/detail/casts/cast.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>

namespace graze::detail {

/// Moves `a` along `way` until it is within `skin` of `b`, give or take `accuracy`: the GJK ray cast of van den Bergen
/// (2004). Each step ends on a plane that separates the shapes, so `t` is never late. False if that is after `max_t`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool gjk_cast(const MinkowskiDifference<D, T>& shapes, const Wide<D>& way,
                                                 double max_t, double skin, double accuracy, CastResult<D>& out) {
    const double radius = shapes.radius + skin;
    const double speed = greatest_component(absolute(way));
    max_t = speed > 0 ? lesser(max_t, 2 * (shapes.span + skin) / speed) : 0;
    out.t = 0;
    out.normal = shapes.first_direction();
    Wide<D> target(0);

    // Whether the shapes may still meet, given a plane of the difference with unit normal `direction` through `w`.
    const auto advance = [&](const SimplexVertex<D>& w, const Wide<D>& direction, bool& moved) {
        const double gap = dot(target - w.point, direction) - radius;
        moved = gap > (out.t > 0 ? shapes.noise : shapes.slack);
        if (!moved) return true;
        const double closing = dot(way, direction);
        if (!(gap - shapes.slack <= closing * (max_t - out.t)) || !(closing > 0)) return gap <= shapes.slack;
        out.t = lesser(out.t + gap / closing, max_t);
        out.normal = direction;
        target = way * -out.t;
        return true;
    };

    Simplex<D> simplex;
    bool moved = false;
    const SimplexVertex<D> first = shapes.support(out.normal);
    if (!advance(first, Wide<D>(out.normal), moved)) return false;
    simplex.start(first, target);
    // On a curve each advance may cost the simplex, and a whole search to rebuild it.
    for (int step = 0; step < 10 * gjk_step_limit; ++step) {
        // A path that is tangent to a curved surface only ever halves its distance, so it is asked for less.
        if (simplex.distance - radius <= (step < gjk_step_limit / 3 ? accuracy : 8 * accuracy)) break;
        const SimplexVertex<D> w = shapes.inlined_support(simplex.heading);
        const double before = out.t;
        if (!advance(w, simplex.direction, moved)) return false;
        if (moved) simplex.retarget(target);
        if (simplex.distance <= shapes.noise) break;
        if (dot(w.point - simplex.vertex[0].point, simplex.direction) > accuracy / 2) simplex.add(w, target);
        else if (out.t == before) break;
    }
    if (out.t == 0) return true;

    // On a round surface the last plane lags behind the simplex, whose direction is then the better normal.
    if (radius > 1e3 * accuracy && simplex.distance > radius / 2) {
        const double gap = dot(target - shapes.support(simplex.direction).point, simplex.direction) - radius;
        if (gap >= -accuracy - shapes.slack) out.normal = simplex.direction;
    }
    ClosestPoints<D> closest;
    simplex.witnesses(target, closest);
    const Wide<D> outward = simplex.distance > radius / 2 ? simplex.direction : out.normal;
    out.on_b = shapes.origin + closest.on_b - outward * shapes.b.radius;
    return true;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool enter_by_gjk(const Ray<D, T>& ray, const ConvexProxy<D, T>& shape,
                                                     CastResult<D>& out) {
    // The error in a curved surface's normal goes with the root of the accuracy, so rays ask for all there is.
    const MinkowskiDifference<D, T> shapes(Ball<D, T>{ray.origin, 0}, shape);
    return gjk_cast(shapes, Wide<D>(ray.direction), ray.max_t, 0, shapes.tiny, out);
}

#define GRAZE_DETAIL_GJK_CAST_CODE(EMIT, D)                                                                            \
    EMIT bool gjk_cast(const MinkowskiDifference<D, float>&, const Wide<D>&, double, double, double, CastResult<D>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_GJK_CAST_CODE)

} // namespace graze::detail
