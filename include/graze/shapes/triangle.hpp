#pragma once

#include <graze/shapes/shape.hpp>

namespace graze {

/// A filled triangle of either winding. Its corners may coincide or lie in a line.
template <int D, class T>
struct Triangle {
    Vec<D, T> a{T(0)}; ///< The first corner.
    Vec<D, T> b{T(0)}; ///< The second corner.
    Vec<D, T> c{T(0)}; ///< The third corner.

    friend bool operator==(const Triangle&, const Triangle&) = default;
};

template <int D, class T>
struct detail::Traits<Triangle<D, T>> : PlainTraits<D, T> {
    using S = Triangle<D, T>;

    static Result<void> validate(const S& s) { return validate_numbers(is_valid(s), T(0)); }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) { return all_finite(s.a, s.b, s.c); }
    GRAZE_DETAIL_INLINE static S placed(const S& s, const Pose<D, T>& pose) {
        return {pose * s.a, pose * s.b, pose * s.c};
    }
    GRAZE_DETAIL_INLINE static Aabb<D, T> bounds(const S& s) {
        return {lesser(lesser(s.a, s.b), s.c), greater(greater(s.a, s.b), s.c)};
    }
    GRAZE_DETAIL_INLINE static ConvexProxy<D, T> proxy_of(const S& s) {
        const Wide<D> a(s.a);
        return {first_columns<D>(Wide<D>(s.b) - a, Wide<D>(s.c) - a), a, 0, Source::triangle};
    }
};

} // namespace graze
