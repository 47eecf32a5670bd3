#pragma once

#include <graze/shapes/shape.hpp>

namespace graze {

/// A solid cylinder with flat ends.
template <class T>
struct BasicCylinder {
    Vec<3, T> a{T(0)}; ///< The centre of one end.
    Vec<3, T> b{T(0)}; ///< The centre of the other. It may equal `a` only if the radius is zero.
    T radius{};        ///< Zero makes a segment.

    friend bool operator==(const BasicCylinder&, const BasicCylinder&) = default;
};

namespace detail {

/// A map that takes z to `axis`, and x and y to radii at right angles to it. Poses then turn the axis as a vector, so
/// a squat shape does not tilt when its two ends are rounded.
[[nodiscard]] GRAZE_DETAIL_INLINE Matrix<3, double> frame_around(const Wide<3>& axis, double radius) {
    const Wide<3> u = perpendicular(axis);
    const Wide<3> v = cross(axis, u);
    return {{u * (radius / root(norm_squared(u) + smallest<double>)),
             v * (radius / root(norm_squared(v) + smallest<double>)), axis}};
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Result<void> validate_axis(const Vec<3, T>& from, const Vec<3, T>& to, T radius) {
    const Result<void> numbers = validate_numbers(all_finite(from, to), radius);
    if (numbers && radius > 0 && from == to)
        return Error{ErrorCode::zero_direction, "a cylinder or cone has a radius but no length, and so no direction"};
    return numbers;
}

template <class T>
struct Traits<BasicCylinder<T>> : PlainTraits<3, T> {
    using S = BasicCylinder<T>;

    static Result<void> validate(const S& s) { return validate_axis(s.a, s.b, s.radius); }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) { return validate_axis(s.a, s.b, s.radius).has_value(); }
    GRAZE_DETAIL_INLINE static ConvexProxy<3, T> form(const S& s) {
        const Wide<3> half = (Wide<3>(s.b) - Wide<3>(s.a)) * 0.5;
        if (s.radius == 0) return {first_columns<3>(half), Wide<3>(s.a) + half, 0, Source::segment};
        return {frame_around(half, s.radius), Wide<3>(s.a) + half, 0, Source::cylinder, nullptr, nullptr, s.radius};
    }
};

} // namespace detail
} // namespace graze
