#pragma once

#include <graze/query/detail/parts/casts.hpp>

namespace graze {
namespace detail {

/// Of any two valid forms.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeHit<Traits<A>::dim, RealOf<A>>
any_sweep(const A& a, const VecOf<A>& translation, const B& b, const SweepOptions<RealOf<A>>& options) {
    return by_parts(
        a, b,
        [&](const auto& f, const auto& g) {
            return parts_sweep<Traits<A>::dim, RealOf<A>>(f, translation, g, options);
        },
        [&](const auto& f, const auto& g) { return convex_sweep(f, translation, g, options); });
}

} // namespace detail

/// Moves `a` by `translation`, without turning, and finds where it first touches `b`. `t` is in [0, 1], and the normal
/// is `b`'s outward one. Shapes that touch from the start hit at `t = 0`, with the normal that pushes `a` out.
template <Shape A, Shape B>
[[nodiscard]] std::optional<HitOf<A>> sweep(const A& a, const VecOf<A>& translation, const B& b,
                                            const SweepOptions<ScalarOf<A>>& options = {}) {
    detail::assert_valid(a, b);
    if constexpr (detail::check_same_space<A, B>()) {
        if (detail::is_valid_sweep<detail::Traits<A>::dim>(translation, options) && detail::is_valid_shape(a) &&
            detail::is_valid_shape(b))
            return detail::any_sweep(detail::query_form(a), translation, detail::query_form(b), options);
    }
    return std::nullopt;
}

} // namespace graze
