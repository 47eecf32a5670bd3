#pragma once

#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/detail/simd/packed.hpp>
#include <graze/core/hit.hpp>
#include <graze/core/ray.hpp>

// What the kernels for rays and sweeps share. Each answers the cases that it can vouch for, which are nearly all, and
// leaves the rest to slower code: starts that touch, grazes, and shapes with no thickness.

namespace graze::detail {

enum class Verdict { miss, hit, unsure };

/// When a moving shape `a` first comes within some distance of `b`.
template <int D>
struct CastResult {
    double t;
    Wide<D> normal; ///< Unit, from `a` to `b`. Not set if `t` is 0.
    Wide<D> on_b;   ///< On its surface, in the world. Not set if `t` is 0.
};

/// A ray that starts within this many times a shape's size loses nothing to arithmetic in `T`.
template <class T>
inline constexpr T close_range = sizeof(T) == 4 ? T(128) : T(1e5);

/// The square of a distance that is surely over a radius, for a ray that starts at most a range away.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T sure_reach_squared(T radius, T range_squared) {
    return T(1.001) * squared(radius) + 16384 * squared(epsilon<T>) * range_squared;
}

/// A ray that starts within this many times a squared radius starts on the surface, as rounding would have it.
inline constexpr double on_surface = 1 + 32 * epsilon<double>;

///@{
/// Writes a result where its caller will read it: a copy of one that was just written in pieces stalls the processor.
template <glm::length_t D, class T>
GRAZE_DETAIL_INLINE void store(glm::vec<D, T>& to, Packed<T> v) {
    to.x = v.first();
    to.y = v.template flipped<1>().first();
    if constexpr (D == 3) to.z = v.template flipped<2>().first();
}

template <class T>
GRAZE_DETAIL_INLINE void store(Vec<2, T>& to, const Vec<2, T>& v) {
    to.x = v.x;
    to.y = v.y;
}
///@}

} // namespace graze::detail
