#pragma once

#include <graze/core/detail/math/vector.hpp>

namespace graze {

/// The points `origin + direction * t` for t in [0, max_t].
template <int D, class T>
struct Ray {
    Vec<D, T> origin{T(0)};       ///< The point at t = 0.
    Vec<D, T> direction{T(0)};    ///< Need not be unit: t is in units of it. Zero tests the origin alone.
    T max_t = detail::largest<T>; ///< May be infinite.

    /// `t` is not held to [0, max_t].
    [[nodiscard]] Vec<D, T> point_at(T t) const { return origin + direction * t; }

    friend bool operator==(const Ray&, const Ray&) = default;
};

namespace detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_valid(const Ray<D, T>& ray) {
    return is_finite(ray.origin) && is_finite(ray.direction) && ray.max_t >= 0;
}

} // namespace detail
} // namespace graze
