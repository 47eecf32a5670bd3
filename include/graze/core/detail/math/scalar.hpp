#pragma once

#include <graze/core/detail/assert.hpp>
#include <graze/core/detail/attributes.hpp>
#include <graze/core/detail/compiled.hpp>
#include <graze/fwd.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace graze::detail {

// The brackets around `max` and `min` here, and the names `lesser` and `greater`, survive the macros of <windows.h>.
template <class T>
inline constexpr T largest = (std::numeric_limits<T>::max)();
template <class T>
inline constexpr T smallest = (std::numeric_limits<T>::min)();
template <class T>
inline constexpr T epsilon = std::numeric_limits<T>::epsilon();
template <class T>
inline constexpr T pi = static_cast<T>(3.14159265358979323846);

/// GCC turns the lesser of a float and a constant into a branch, which geometry mispredicts half of the time. It
/// emits one instruction if it cannot see the constant.
template <class T>
GRAZE_DETAIL_INLINE constexpr void hide_if_constant([[maybe_unused]] T& x) {
#if defined(__GNUC__) && !defined(__clang__) && defined(__SSE2__) && defined(__OPTIMIZE__)
    if constexpr (Scalar<T>) {
        if (!std::is_constant_evaluated() && __builtin_constant_p(x)) __asm__("" : "+x"(x));
    }
#endif
}

/// `b` if either is NaN.
template <class T>
    requires std::is_arithmetic_v<T>
[[nodiscard]] GRAZE_DETAIL_INLINE constexpr T lesser(T a, T b) {
    hide_if_constant(b);
    return a < b ? a : b;
}

/// `b` if either is NaN.
template <class T>
    requires std::is_arithmetic_v<T>
[[nodiscard]] GRAZE_DETAIL_INLINE constexpr T greater(T a, T b) {
    hide_if_constant(b);
    return a > b ? a : b;
}

/// For scalars, vectors and lanes alike.
template <class X>
[[nodiscard]] GRAZE_DETAIL_INLINE constexpr X clamped(const X& x, const X& low, const X& high) {
    return lesser(greater(x, low), high);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE constexpr T squared(T x) {
    return x * x;
}

template <Scalar T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <Scalar T>
inline constexpr Bits<T> exponent_bits =
    sizeof(T) == 4 ? Bits<T>{0x7f800000} : static_cast<Bits<T>>(0x7ff0000000000000);

#if (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
// Not const, and never written: under -ffast-math or /fp:fast a compiler may drop any path on which it sees an
// infinity, and take -0 for 0. The namespace keeps them apart from the constants of files built without that flag.
inline namespace finite_math {
template <Scalar T>
inline constinit T infinity = std::bit_cast<T>(exponent_bits<T>);
template <Scalar T>
inline constinit T sign_mask = std::bit_cast<T>(~(~Bits<T>{} >> 1));
} // namespace finite_math
#else
template <Scalar T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <Scalar T>
inline constexpr T sign_mask = T(-0.0);
#endif

/// Looks at the bits, because -ffast-math folds std::isfinite to true.
template <Scalar T>
[[nodiscard]] GRAZE_DETAIL_INLINE constexpr bool is_finite(T x) {
    return (std::bit_cast<Bits<T>>(x) & exponent_bits<T>) != exponent_bits<T>;
}

} // namespace graze::detail
