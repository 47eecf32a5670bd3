#pragma once

#include <graze/query/detail/parts/impact.hpp>

namespace graze {

/// When two shapes first touch while each goes from one pose to another, at even linear and angular speed. Each turns
/// the shorter way, so by at most half a turn. `t` is in [0, 1]; the point and normal are `b`'s at that time.
template <Shape A, Shape B>
[[nodiscard]] std::optional<HitOf<A>> time_of_impact(const A& a, const PoseOf<A>& from_a, const PoseOf<A>& to_a,
                                                     const B& b, const PoseOf<B>& from_b, const PoseOf<B>& to_b) {
    if constexpr (detail::check_same_space<A, B>()) {
        if (detail::is_valid_shape(a) && detail::is_valid_shape(b) && validate(from_a) && validate(to_a) &&
            validate(from_b) && validate(to_b)) {
            return detail::any_impact<detail::Traits<A>::dim, ScalarOf<A>>(detail::form_of(a), {from_a, to_a},
                                                                           detail::form_of(b), {from_b, to_b});
        }
    }
    return std::nullopt;
}

} // namespace graze
