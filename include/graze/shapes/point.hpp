#pragma once

#include <graze/shapes/ball.hpp>

namespace graze::detail {

/// A vector is the point shape.
template <glm::length_t L, Scalar T>
    requires(L == 2 || L == 3)
struct Traits<glm::vec<L, T>> : PlainTraits<static_cast<int>(L), T> {
    using S = glm::vec<L, T>;

    static Result<void> validate(const S& s) { return validate_numbers(all_finite(s), T(0)); }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) { return all_finite(s); }
    GRAZE_DETAIL_INLINE static Ball<static_cast<int>(L), T> form(const S& s) { return {s, 0}; }
};

} // namespace graze::detail
