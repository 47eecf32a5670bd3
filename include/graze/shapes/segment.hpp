#pragma once

#include <graze/shapes/capsule.hpp>

namespace graze {

/// The straight line between two points.
template <int D, class T>
struct Segment {
    Vec<D, T> a{T(0)}; ///< One end.
    Vec<D, T> b{T(0)}; ///< The other. It may equal `a`.

    friend bool operator==(const Segment&, const Segment&) = default;
};

template <int D, class T>
struct detail::Traits<Segment<D, T>> : PlainTraits<D, T> {
    using S = Segment<D, T>;

    static Result<void> validate(const S& s) { return validate_numbers(is_valid(s), T(0)); }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) { return all_finite(s.a, s.b); }
    GRAZE_DETAIL_INLINE static Capsule<D, T> form(const S& s) { return {s.a, s.b, 0}; }
};

} // namespace graze
