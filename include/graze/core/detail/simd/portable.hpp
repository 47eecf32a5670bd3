#pragma once

#include <graze/core/detail/math/scalar.hpp>
#include <graze/core/detail/simd/target.hpp>

#include <cmath>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// The operations on `N` values `V` and their masks `M`. An instruction set specialises the widths that it has; any
/// other width is two halves, down to single numbers. Every version gives the same bits.
template <class T, int N>
struct Registers {
    using H = Registers<T, N / 2>;
    struct V {
        typename H::V low, high;
    };
    struct M {
        typename H::M low, high;
    };

    GRAZE_DETAIL_INLINE static V splat(T x) { return {H::splat(x), H::splat(x)}; }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return {H::load(p), H::load(p + N / 2)}; }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) {
        H::store(p, a.low);
        H::store(p + N / 2, a.high);
    }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) {
        H::truncate(p, a.low);
        H::truncate(p + N / 2, a.high);
    }
    GRAZE_DETAIL_INLINE static T first(V a) { return H::first(a.low); }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return {H::sqrt(a.low), H::sqrt(a.high)}; }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return {H::add(a.low, b.low), H::add(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return {H::subtract(a.low, b.low), H::subtract(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return {H::multiply(a.low, b.low), H::multiply(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return {H::divide(a.low, b.low), H::divide(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return {H::lesser(a.low, b.low), H::lesser(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return {H::greater(a.low, b.low), H::greater(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return {H::bit_and(a.low, b.low), H::bit_and(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return {H::bit_or(a.low, b.low), H::bit_or(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return {H::bit_xor(a.low, b.low), H::bit_xor(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return {H::less(a.low, b.low), H::less(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) {
        return {H::less_equal(a.low, b.low), H::less_equal(a.high, b.high)};
    }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return {H::equal(a.low, b.low), H::equal(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return {H::both(a.low, b.low), H::both(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return {H::either(a.low, b.low), H::either(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return {H::unless(a.low, b.low), H::unless(a.high, b.high)}; }
    GRAZE_DETAIL_INLINE static V shift_left(V a, int n) { return {H::shift_left(a.low, n), H::shift_left(a.high, n)}; }
    GRAZE_DETAIL_INLINE static V shift_right(V a, int n) {
        return {H::shift_right(a.low, n), H::shift_right(a.high, n)};
    }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) { return H::bits(m.low) | H::bits(m.high) << N / 2; }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) {
        return {H::select(m.low, a.low, b.low), H::select(m.high, a.high, b.high)};
    }
    /// Lane i takes the value of lane i ^ Step.
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        if constexpr (Step == N / 2) return {a.high, a.low};
        else return {H::template flip<Step>(a.low), H::template flip<Step>(a.high)};
    }
};

template <class T>
struct Registers<T, 1> {
    using V = T;
    using M = bool;
    using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    using Wrapping = std::conditional_t<std::is_integral_v<T>, Word, T>;

    GRAZE_DETAIL_INLINE static Word word(V a) { return std::bit_cast<Word>(a); }
    GRAZE_DETAIL_INLINE static Wrapping wrapping(V a) { return static_cast<Wrapping>(a); }

    GRAZE_DETAIL_INLINE static V splat(T x) { return x; }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return *p; }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { *p = a; }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) { *p = static_cast<std::int32_t>(a); }
    GRAZE_DETAIL_INLINE static T first(V a) { return a; }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return std::sqrt(a); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return static_cast<V>(wrapping(a) + wrapping(b)); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return static_cast<V>(wrapping(a) - wrapping(b)); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return static_cast<V>(wrapping(a) * wrapping(b)); }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return a / b; }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return a < b ? a : b; }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return a > b ? a : b; }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return std::bit_cast<V>(word(a) & word(b)); }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return std::bit_cast<V>(word(a) | word(b)); }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return std::bit_cast<V>(word(a) ^ word(b)); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return a < b; }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return a <= b; }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return a == b; }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return a && b; }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return a || b; }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return a && !b; }
    GRAZE_DETAIL_INLINE static V shift_left(V a, int n) { return std::bit_cast<V>(word(a) << n); }
    GRAZE_DETAIL_INLINE static V shift_right(V a, int n) { return a >> n; }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) { return m ? 1U : 0U; }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return m ? a : b; }
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
