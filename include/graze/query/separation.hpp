#pragma once

#include <graze/query/detail/parts/nearest.hpp>

namespace graze {

/// The signed distance between two shapes, and the points that show it. The distance is +infinity if either shape is
/// invalid.
template <Shape A, Shape B>
[[nodiscard]] SeparationOf<A> separation(const A& a, const B& b) {
    detail::assert_valid(a, b);
    if constexpr (detail::check_same_space<A, B>()) {
        if (detail::is_valid_shape(a) && detail::is_valid_shape(b))
            return detail::any_separation(detail::query_form(a), detail::query_form(b));
    }
    return {};
}

} // namespace graze
