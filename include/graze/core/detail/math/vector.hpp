#pragma once

#include <graze/core/detail/simd/lanes.hpp>
#include <graze/core/vec.hpp>

#include <cmath>

namespace graze::detail {

/// As std::sqrt, less the call that sets errno: registers must be saved around that even though it never runs.
template <Scalar T>
[[nodiscard]] GRAZE_DETAIL_INLINE T root(T x) {
    return root(Lanes<T, static_cast<int>(16 / sizeof(T))>(x)).first();
}

// GLM's own geometric functions round differently from one version and configuration to the next. These have one
// order of operations. Argument lookup finds GLM's `dot` and `cross` too, but these are more specialised, and win.

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T dot(const Vec<2, T>& a, const Vec<2, T>& b) {
    return a.x * b.x + a.y * b.y;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T dot(const Vec<3, T>& a, const Vec<3, T>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// The cross product: a signed area in 2D, a vector in 3D.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T cross(const Vec<2, T>& a, const Vec<2, T>& b) {
    return a.x * b.y - a.y * b.x;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Vec<3, T> cross(const Vec<3, T>& a, const Vec<3, T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T norm_squared(const glm::vec<D, T>& v) {
    return dot(v, v);
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T norm(const glm::vec<D, T>& v) {
    return root(dot(v, v));
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE glm::vec<D, T> lesser(const glm::vec<D, T>& a, const glm::vec<D, T>& b) {
    if constexpr (D == 2) return {lesser(a.x, b.x), lesser(a.y, b.y)};
    else return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE glm::vec<D, T> greater(const glm::vec<D, T>& a, const glm::vec<D, T>& b) {
    if constexpr (D == 2) return {greater(a.x, b.x), greater(a.y, b.y)};
    else return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE glm::vec<D, T> clamped(const glm::vec<D, T>& v, const glm::vec<D, T>& low,
                                                         const glm::vec<D, T>& high) {
    return lesser(greater(v, low), high);
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE glm::vec<D, T> absolute(const glm::vec<D, T>& v) {
    if constexpr (D == 2) return {std::abs(v.x), std::abs(v.y)};
    else return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

/// Each component of `size` with the sign of that component of `sign`.
template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE glm::vec<D, T> signed_like(const glm::vec<D, T>& size, const glm::vec<D, T>& sign) {
    if constexpr (D == 2) return {std::copysign(size.x, sign.x), std::copysign(size.y, sign.y)};
    else return {std::copysign(size.x, sign.x), std::copysign(size.y, sign.y), std::copysign(size.z, sign.z)};
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T least_component(const glm::vec<D, T>& v) {
    if constexpr (D == 2) return lesser(v.x, v.y);
    else return lesser(lesser(v.x, v.y), v.z);
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T greatest_component(const glm::vec<D, T>& v) {
    if constexpr (D == 2) return greater(v.x, v.y);
    else return greater(greater(v.x, v.y), v.z);
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T component_sum(const glm::vec<D, T>& v) {
    if constexpr (D == 2) return v.x + v.y;
    else return v.x + v.y + v.z;
}

/// As `v[k]`, which in GLM is a switch: a branch to mispredict when `k` comes from the geometry.
template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T component(const glm::vec<D, T>& v, int k) {
    const T all[3] = {v.x, v.y, v[D - 1]};
    return all[k];
}

/// The index of the greatest component; the first of equals.
template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE int greatest_axis(const glm::vec<D, T>& v) {
    const int of_two = static_cast<int>(v.y > v.x);
    if constexpr (D == 2) return of_two;
    else return greater(of_two, 2 * static_cast<int>(v.z > greater(v.x, v.y)));
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> axis_vector(int axis, T length = 1) {
    if constexpr (D == 2) return {axis == 0 ? length : 0, axis == 1 ? length : 0};
    else return {axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

template <glm::length_t D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_finite(const glm::vec<D, T>& v) {
    if constexpr (D == 2) return is_finite(v.x) && is_finite(v.y);
    else return is_finite(v.x) && is_finite(v.y) && is_finite(v.z);
}

/// `v` scaled to length 1, however short or long it is; `fallback` if it is zero.
template <glm::length_t D, class T>
[[nodiscard]] glm::vec<D, T> unit_or(const glm::vec<D, T>& v, const glm::vec<D, T>& fallback) {
    const T size = greatest_component(absolute(v));
    if (!(size >= smallest<T>)) return fallback;
    const glm::vec<D, T> scaled = v / size;
    return scaled / norm(scaled);
}

/// A quarter turn from x towards y.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Vec<2, T> perpendicular(const Vec<2, T>& v) {
    return {-v.y, v.x};
}

/// Some vector at right angles to `v`, of about its length.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Vec<3, T> perpendicular(const Vec<3, T>& v) {
    return std::abs(v.x) > std::abs(v.z) ? Vec<3, T>{-v.y, v.x, 0} : Vec<3, T>{0, -v.z, v.y};
}

/// Two unit vectors that make right-handed axes with the unit `z` (Duff and others, 2017).
template <class T>
GRAZE_DETAIL_INLINE void axes_across(const Vec<3, T>& z, Vec<3, T>& x, Vec<3, T>& y) {
    const T sign = std::copysign(T(1), z.z);
    const T scale = -1 / (sign + z.z);
    const T mixed = z.x * z.y * scale;
    x = {1 + sign * z.x * z.x * scale, sign * mixed, -sign * z.x};
    y = {mixed, sign + z.y * z.y * scale, -z.y};
}

#define GRAZE_DETAIL_VECTOR_CODE(EMIT, D)                                                                              \
    EMIT Vec<D, float> unit_or(const Vec<D, float>&, const Vec<D, float>&);                                            \
    EMIT Vec<D, double> unit_or(const Vec<D, double>&, const Vec<D, double>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_VECTOR_CODE)

} // namespace graze::detail
