#pragma once

#include <graze/shapes/shape.hpp>

namespace graze {

/// All points x with `dot(normal, x) <= offset`: solid ground, or a wall of endless thickness.
template <int D, class T>
struct HalfSpace {
    Vec<D, T> normal{T(0)}; ///< Points out of the solid. It need not be unit, but must not be zero.
    T offset{};             ///< In units of `normal`'s length.

    /// The half-space whose boundary passes through `point`.
    [[nodiscard]] static HalfSpace from_point_normal(const Vec<D, T>& point, const Vec<D, T>& outward) {
        return {outward, detail::dot(outward, point)};
    }

    friend bool operator==(const HalfSpace&, const HalfSpace&) = default;
};

namespace detail {

/// With a unit normal.
template <int D, class T>
[[nodiscard]] HalfSpace<D, double> normalized(const HalfSpace<D, T>& s) {
    const double length = norm(Wide<D>(s.normal));
    return {Wide<D>(s.normal) / length, double{s.offset} / length};
}

template <int D, class T>
struct Traits<HalfSpace<D, T>> : PlainTraits<D, T> {
    using S = HalfSpace<D, T>;

    static Result<void> validate(const S& s) {
        if (!all_finite(s.normal) || !is_finite(s.offset)) return validate_numbers(false, T(0));
        if (!is_valid(s)) return Error{ErrorCode::zero_direction, "the half-space's normal is zero"};
        return {};
    }
    static bool is_valid(const S& s) {
        return all_finite(s.normal) && is_finite(s.offset) && norm_squared(Wide<D>(s.normal)) > 0;
    }
    static S placed(const S& s, const Pose<D, T>& pose) {
        const Wide<D> normal = axes_of<double>(pose.rotation) * Wide<D>(s.normal);
        return {Vec<D, T>(normal), static_cast<T>(double{s.offset} + dot(normal, Wide<D>(pose.position)))};
    }
    static Aabb<D, T> bounds(const S& s) {
        Aabb<D, T> box{Vec<D, T>(-infinity<T>), Vec<D, T>(infinity<T>)};
        const int k = greatest_axis(absolute(s.normal));
        if (s.normal == axis_vector<D, T>(k, s.normal[k]))
            (s.normal[k] > 0 ? box.max : box.min)[k] = s.offset / s.normal[k];
        return box;
    }
};

} // namespace detail
} // namespace graze
