#pragma once

#include <graze/query/collide.hpp>
#include <graze/query/detail/parts/impact.hpp>

namespace graze {

/// When two shapes first touch while each goes from one pose to another, at even linear and angular speed. Each turns
/// the shorter way, so by at most half a turn. `t` is in [0, 1]; the point and normal are `b`'s at that time. The
/// options are as in `sweep`.
template <Shape A, Shape B>
[[nodiscard]] std::optional<HitOf<A>> time_of_impact(const A& a, const PoseOf<A>& from_a, const PoseOf<A>& to_a,
                                                     const B& b, const PoseOf<B>& from_b, const PoseOf<B>& to_b,
                                                     const SweepOptions<ScalarOf<A>>& options) {
    detail::assert_valid(a, from_a, to_a, b, from_b, to_b);
    if constexpr (detail::check_same_space<A, B>()) {
        constexpr int dim = detail::Traits<A>::dim;
        if (detail::is_valid_mover(a, from_a, to_a) && detail::is_valid_mover(b, from_b, to_b) &&
            detail::is_valid_sweep<dim>(VecOf<A>(0), options))
            return detail::any_impact<dim, ScalarOf<A>>({detail::form_of(a), {from_a, to_a}},
                                                        {detail::form_of(b), {from_b, to_b}}, {options})
                .hit;
    }
    return std::nullopt;
}

/// The same with no options. For two convex shapes it compiles none of the code for levels.
template <Shape A, Shape B>
[[nodiscard]] std::optional<HitOf<A>> time_of_impact(const A& a, const PoseOf<A>& from_a, const PoseOf<A>& to_a,
                                                     const B& b, const PoseOf<B>& from_b, const PoseOf<B>& to_b) {
    detail::assert_valid(a, from_a, to_a, b, from_b, to_b);
    if constexpr (!detail::check_same_space<A, B>()) return std::nullopt;
    else if constexpr (detail::may_have_parts<A> || detail::may_have_parts<B>)
        return time_of_impact(a, from_a, to_a, b, from_b, to_b, {});
    else if (!detail::is_valid_mover(a, from_a, to_a) || !detail::is_valid_mover(b, from_b, to_b)) return std::nullopt;
    else
        return detail::convex_impact<detail::Traits<A>::dim, ScalarOf<A>>(detail::form_of(a), {from_a, to_a},
                                                                          detail::form_of(b), {from_b, to_b});
}

} // namespace graze
