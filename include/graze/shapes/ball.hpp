#pragma once

#include <graze/shapes/shape.hpp>

namespace graze {

/// A solid circle or sphere.
template <int D, class T>
struct Ball {
    Vec<D, T> center{T(0)}; ///< In the shape's frame.
    T radius{};             ///< Zero makes a point.

    friend bool operator==(const Ball&, const Ball&) = default;
};

template <int D, class T>
struct detail::Traits<Ball<D, T>> : PlainTraits<D, T> {
    using S = Ball<D, T>;

    static Result<void> validate(const S& s) { return validate_numbers(all_finite(s.center), s.radius); }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) {
        return is_finite(component_sum(s.center) + s.radius) && s.radius >= 0;
    }
    GRAZE_DETAIL_INLINE static S placed(const S& s, const Pose<D, T>& pose) { return {pose * s.center, s.radius}; }
    GRAZE_DETAIL_INLINE static Aabb<D, T> bounds(const S& s) { return {s.center - s.radius, s.center + s.radius}; }
    GRAZE_DETAIL_INLINE static ConvexProxy<D, T> proxy_of(const S& s) {
        return {first_columns<D>(Wide<D>(0)), Wide<D>(s.center), s.radius, Source::point};
    }
};

} // namespace graze
