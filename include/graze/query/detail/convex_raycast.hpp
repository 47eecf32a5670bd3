#pragma once

#include <graze/narrow/detail/casts/ray_box.hpp>
#include <graze/narrow/detail/casts/ray_capsule.hpp>
#include <graze/narrow/detail/casts/ray_cylinder.hpp>
#include <graze/narrow/detail/casts/ray_half_space.hpp>
#include <graze/narrow/detail/casts/ray_hull.hpp>
#include <graze/query/detail/convex_separation.hpp>

// A ray tries a form's `quick_enter`, then its `enter`, which takes any ray; a form with none has the general search.

namespace graze::detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Hit<D, T> hit_from(const CastResult<D>& arrival) {
    return {static_cast<T>(arrival.t), Vec<D, T>(arrival.on_b), Vec<D, T>(Wide<D>(0) - arrival.normal)};
}

template <int D, class T, class F>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> careful_raycast(const Ray<D, T>& ray, const F& form) {
    if (!is_valid(ray)) return std::nullopt;
    if constexpr (!BoxForm<F>) {
        CastResult<D> arrival;
        if constexpr (requires { enter(ray, form, arrival); }) {
            if (!enter(ray, form, arrival)) return std::nullopt;
        } else {
            if (!enter_by_gjk(ray, proxy_of(form), arrival)) return std::nullopt;
        }
        if (arrival.t > 0) return hit_from<D, T>(arrival);
    }
    return Hit<D, T>{0, ray.origin, convex_separation(form, Ball<D, T>{ray.origin, 0}).normal, true};
}

/// `get_form()` gives a convex form. It is called again off the quick path, which then need not keep all of it.
template <int D, class T, std::invocable GetForm>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeHit<D, T> tiered_raycast(const Ray<D, T>& ray, GetForm get_form) {
    MaybeHit<D, T> hit(std::in_place);
    Verdict verdict = Verdict::unsure;
    if constexpr (requires { quick_enter(ray, get_form(), *hit); }) verdict = quick_enter(ray, get_form(), *hit);
    if (verdict == Verdict::unsure) [[unlikely]]
        hit = careful_raycast(Ray<D, T>{ray.origin + T(0), ray.direction + T(0), ray.max_t}, get_form());
    else if (verdict == Verdict::miss || !(hit->t <= ray.max_t)) hit.reset();
    return hit;
}

/// Of a valid convex form. An invalid ray hits nothing.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> convex_raycast(const Ray<D, T>& ray, const AnyForm<D, T>& form) {
    return form.visit(
        [&]<class F>(const F& known) { return tiered_raycast(ray, [&]() -> const F& { return known; }); });
}

#define GRAZE_DETAIL_CONVEX_RAYCAST_CODE(EMIT, D)                                                                      \
    EMIT MaybeHit<D, float> convex_raycast(const Ray<D, float>&, const AnyForm<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CONVEX_RAYCAST_CODE)

} // namespace graze::detail
