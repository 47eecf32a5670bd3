#pragma once

#include <graze/core/detail/simd/portable.hpp>

#ifdef GRAZE_DETAIL_SIMD128

#include <wasm_simd128.h>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// WebAssembly has one type of register. These are its operations that do not look at what the lanes hold.
struct Untyped128 {
    using V = v128_t;
    using M = v128_t;

    GRAZE_DETAIL_INLINE static V load(const void* p) { return wasm_v128_load(p); }
    GRAZE_DETAIL_INLINE static void store(void* p, V a) { wasm_v128_store(p, a); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return wasm_v128_and(a, b); }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return wasm_v128_or(a, b); }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return wasm_v128_xor(a, b); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return wasm_v128_and(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return wasm_v128_or(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return wasm_v128_andnot(a, b); }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return wasm_v128_bitselect(a, b, m); }
};

// With their operands swapped, `pmin` and `pmax` treat NaN and zeros as `lesser` and `greater` do.

template <>
struct Registers<float, 4> : Untyped128 {
    using T = float;

    GRAZE_DETAIL_INLINE static V splat(T x) { return wasm_f32x4_splat(x); }
    GRAZE_DETAIL_INLINE static T first(V a) { return wasm_f32x4_extract_lane(a, 0); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return wasm_f32x4_add(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return wasm_f32x4_sub(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return wasm_f32x4_mul(a, b); }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return wasm_f32x4_div(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return wasm_f32x4_pmin(b, a); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return wasm_f32x4_pmax(b, a); }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return wasm_f32x4_sqrt(a); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return wasm_f32x4_lt(a, b); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return wasm_f32x4_le(a, b); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return wasm_f32x4_eq(a, b); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) { return wasm_i32x4_bitmask(m); }
    GRAZE_DETAIL_INLINE static V of(T a, T b, T c, T d) { return wasm_f32x4_make(a, b, c, d); }
    GRAZE_DETAIL_INLINE static V zip_low(V a, V b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }
    GRAZE_DETAIL_INLINE static V zip_high(V a, V b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) { store(p, wasm_i32x4_trunc_sat_f32x4(a)); }
    template <int Order>
    GRAZE_DETAIL_INLINE static V shuffle(V a) {
        return wasm_i32x4_shuffle(a, a, Order & 3, (Order >> 2) & 3, (Order >> 4) & 3, Order >> 6);
    }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        return wasm_i32x4_shuffle(a, a, Step, Step ^ 1, Step ^ 2, Step ^ 3);
    }
};

template <>
struct Registers<double, 2> : Untyped128 {
    using T = double;

    GRAZE_DETAIL_INLINE static V splat(T x) { return wasm_f64x2_splat(x); }
    GRAZE_DETAIL_INLINE static T first(V a) { return wasm_f64x2_extract_lane(a, 0); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return wasm_f64x2_add(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return wasm_f64x2_sub(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return wasm_f64x2_mul(a, b); }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return wasm_f64x2_div(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return wasm_f64x2_pmin(b, a); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return wasm_f64x2_pmax(b, a); }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return wasm_f64x2_sqrt(a); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return wasm_f64x2_lt(a, b); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return wasm_f64x2_le(a, b); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return wasm_f64x2_eq(a, b); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) { return wasm_i64x2_bitmask(m); }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) {
        wasm_v128_store64_lane(p, wasm_i32x4_trunc_sat_f64x2_zero(a), 0);
    }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        return wasm_i64x2_shuffle(a, a, 1, 0);
    }
};

template <>
struct Registers<std::int32_t, 4> : Untyped128 {
    using T = std::int32_t;

    GRAZE_DETAIL_INLINE static V splat(T x) { return wasm_i32x4_splat(x); }
    GRAZE_DETAIL_INLINE static T first(V a) { return wasm_i32x4_extract_lane(a, 0); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return wasm_i32x4_add(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return wasm_i32x4_sub(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return wasm_i32x4_mul(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return wasm_i32x4_min(a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return wasm_i32x4_max(a, b); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return wasm_i32x4_lt(a, b); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return wasm_i32x4_le(a, b); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return wasm_i32x4_eq(a, b); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) { return wasm_i32x4_bitmask(m); }
    GRAZE_DETAIL_INLINE static V shift_left(V a, int n) { return wasm_i32x4_shl(a, static_cast<std::uint32_t>(n)); }
    GRAZE_DETAIL_INLINE static V shift_right(V a, int n) { return wasm_i32x4_shr(a, static_cast<std::uint32_t>(n)); }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        return Registers<float, 4>::flip<Step>(a);
    }
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail

#endif
