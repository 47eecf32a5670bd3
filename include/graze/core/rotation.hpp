#pragma once

#include <graze/core/detail/math/trigonometry.hpp>
#include <graze/core/detail/math/vector.hpp>

#include <glm/ext/quaternion_float.hpp>

#include <cmath>

namespace graze {

/// A unit complex number, so turning a vector needs no trigonometry.
template <class T>
struct Rotation<2, T> {
    T cos = 1; ///< Of the angle.
    T sin = 0; ///< Of the angle.

    /// A positive angle turns x towards y.
    [[nodiscard]] static Rotation from_angle(T radians) {
        const detail::CosineAndSine turn = detail::cosine_and_sine(radians);
        return {static_cast<T>(turn.cos), static_cast<T>(turn.sin)};
    }

    /// In [-pi, pi].
    [[nodiscard]] T angle() const { return static_cast<T>(detail::angle_of(cos, sin)); }

    /// The opposite turn. It is exact.
    [[nodiscard]] Rotation inverse() const { return {cos, -sin}; }

    /// Removes the drift in length that a long chain of products builds up.
    [[nodiscard]] Rotation normalized() const {
        const T length = std::sqrt(cos * cos + sin * sin);
        return {cos / length, sin / length};
    }

    /// Turns `v` about the origin.
    [[nodiscard]] GRAZE_DETAIL_INLINE friend Vec<2, T> operator*(const Rotation& r, const Vec<2, T>& v) {
        return {r.cos * v.x - r.sin * v.y, r.sin * v.x + r.cos * v.y};
    }

    /// Turns by `b`, then by `a`.
    [[nodiscard]] GRAZE_DETAIL_INLINE friend Rotation operator*(const Rotation& a, const Rotation& b) {
        return {a.cos * b.cos - a.sin * b.sin, a.sin * b.cos + a.cos * b.sin};
    }

    friend bool operator==(const Rotation&, const Rotation&) = default;
};

/// A unit quaternion. Its members have one order and one default, whatever GLM's configuration.
template <class T>
struct Rotation<3, T> {
    T x = 0; ///< `x`, `y` and `z` are the axis times the sine of half the angle.
    T y = 0; ///< See `x`.
    T z = 0; ///< See `x`.
    T w = 1; ///< The cosine of half the angle.

    Rotation() = default;

    /// `q` must have length 1; see `normalized`.
    template <glm::qualifier Q>
    Rotation(const glm::qua<T, Q>& q) : x(q.x), y(q.y), z(q.z), w(q.w) {}

    /// Right-handed about `axis`, which need not be unit. A zero axis gives no turn.
    [[nodiscard]] static Rotation from_axis_angle(const Vec<3, T>& axis, T radians) {
        if (axis == Vec<3, T>(0)) return {};
        const auto half = Rotation<2, T>::from_angle(radians / 2);
        const Vec<3, T> v = detail::unit_or(axis, axis) * half.sin;
        return Rotation(v.x, v.y, v.z, half.cos);
    }

    /// The same four numbers. To do more than hold them, include `<glm/gtc/quaternion.hpp>`.
    [[nodiscard]] glm::qua<T> quaternion() const {
        glm::qua<T> q;
        q.x = x;
        q.y = y;
        q.z = z;
        q.w = w;
        return q;
    }

    /// The opposite turn. It is exact.
    [[nodiscard]] Rotation inverse() const { return Rotation(-x, -y, -z, w); }

    /// Removes the drift in length that a long chain of products builds up.
    [[nodiscard]] Rotation normalized() const {
        const T length = std::sqrt(x * x + y * y + z * z + w * w);
        return Rotation(x / length, y / length, z / length, w / length);
    }

    /// Turns `v` about the origin.
    [[nodiscard]] GRAZE_DETAIL_INLINE friend Vec<3, T> operator*(const Rotation& r, const Vec<3, T>& v) {
        const Vec<3, T> axis{r.x, r.y, r.z};
        const Vec<3, T> twice = detail::cross(axis, v + v);
        return v + twice * r.w + detail::cross(axis, twice);
    }

    /// Turns by `b`, then by `a`.
    [[nodiscard]] GRAZE_DETAIL_INLINE friend Rotation operator*(const Rotation& a, const Rotation& b) {
        return Rotation(
            (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y), (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
            (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x), (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z));
    }

    friend bool operator==(const Rotation&, const Rotation&) = default;

private:
    Rotation(T qx, T qy, T qz, T qw) : x(qx), y(qy), z(qz), w(qw) {}
};

namespace detail {

/// How far a rotation's squared length may be from 1. It admits long chains of products, and no zero quaternion.
inline constexpr double rotation_drift = 1e-3;

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T norm_squared(const Rotation<2, T>& r) {
    return r.cos * r.cos + r.sin * r.sin;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T norm_squared(const Rotation<3, T>& r) {
    return (r.x * r.x + r.y * r.y) + (r.z * r.z + r.w * r.w);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_unit(const Rotation<D, T>& r) {
    return std::abs(norm_squared(r) - 1) <= static_cast<T>(rotation_drift);
}

} // namespace detail
} // namespace graze
