#pragma once

#include <graze/core/hit.hpp>
#include <graze/query/detail/dispatch.hpp>

namespace graze::detail {

/// A margin that every pair is within, and whose square is still finite.
template <class T>
inline constexpr T endless_margin = static_cast<T>(sizeof(T) == 4 ? 1e18 : 1e150);

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Separation<D, T> separation_from(const MaybeManifold<D, T>& m) {
    if (!m) return {};
    const Vec<D, T> half = m->normal * (m->depth / 2);
    return {0 - m->depth, m->normal, m->points[0].position + half, m->points[0].position - half, m->part_a, m->part_b};
}

template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_OUTLINE SeparationOf<A> separation_by_gjk(const A& a, const B& b) {
    const auto closest = gjk_distance(MinkowskiDifference<Traits<A>::dim, RealOf<A>>(a, b));
    return {static_cast<RealOf<A>>(closest.distance), VecOf<A>(closest.normal), VecOf<A>(closest.on_a),
            VecOf<A>(closest.on_b)};
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Separation<D, T> run_time_separation(const AnyForm<D, T>& a,
                                                                        const AnyForm<D, T>& b) {
    return uses_gjk(a, b) ? separation_by_gjk(a, b) : separation_from(contact(a, b, endless_margin<T>));
}

/// Of two valid convex forms.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE SeparationOf<A> convex_separation(const A& a, const B& b) {
    if constexpr (RunTimeForm<A> || RunTimeForm<B>) return run_time_separation<Traits<A>::dim, RealOf<A>>(a, b);
    else if constexpr (UsesGjk<A, B>) return separation_by_gjk(a, b);
    else if constexpr (MayUseGjk<A, B>)
        return uses_gjk(a, b) ? separation_by_gjk(a, b) : separation_from(contact(a, b, endless_margin<RealOf<A>>));
    else return separation_from(contact(a, b, endless_margin<RealOf<A>>));
}

#define GRAZE_DETAIL_SEPARATION_CODE(EMIT, D)                                                                          \
    EMIT Separation<D, float> run_time_separation(const AnyForm<D, float>&, const AnyForm<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_SEPARATION_CODE)

} // namespace graze::detail
