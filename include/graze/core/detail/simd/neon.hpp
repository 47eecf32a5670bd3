#pragma once

#include <graze/core/detail/simd/portable.hpp>

#ifdef GRAZE_DETAIL_NEON

#include <arm_neon.h>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

template <>
struct Registers<float, 4> {
    using T = float;
    using V = float32x4_t;
    using M = uint32x4_t;

    GRAZE_DETAIL_INLINE static V splat(T x) { return vdupq_n_f32(x); }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return vld1q_f32(p); }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { vst1q_f32(p, a); }
    GRAZE_DETAIL_INLINE static T first(V a) { return vgetq_lane_f32(a, 0); }
    GRAZE_DETAIL_INLINE static V zip_low(V a, V b) { return vzip1q_f32(a, b); }
    GRAZE_DETAIL_INLINE static V zip_high(V a, V b) { return vzip2q_f32(a, b); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return vaddq_f32(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return vsubq_f32(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return vmulq_f32(a, b); }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return vdivq_f32(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return select(less(a, b), a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return select(less(b, a), a, b); }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return vsqrtq_f32(a); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) {
        return vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
    }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) {
        return vreinterpretq_f32_u32(vorrq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
    }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) {
        return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
    }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) { vst1q_s32(p, vcvtq_s32_f32(a)); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return vcltq_f32(a, b); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return vcleq_f32(a, b); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return vceqq_f32(a, b); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return vandq_u32(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return vorrq_u32(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return vbicq_u32(a, b); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) {
        constexpr std::uint32_t weights[] = {1, 2, 4, 8};
        return vaddvq_u32(vandq_u32(m, vld1q_u32(weights)));
    }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return vbslq_f32(m, a, b); }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        if constexpr (Step == 1) return vrev64q_f32(a);
        else return vextq_f32(a, a, 2);
    }
};

template <>
struct Registers<double, 2> {
    using T = double;
    using V = float64x2_t;
    using M = uint64x2_t;

    GRAZE_DETAIL_INLINE static V splat(T x) { return vdupq_n_f64(x); }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return vld1q_f64(p); }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { vst1q_f64(p, a); }
    GRAZE_DETAIL_INLINE static T first(V a) { return vgetq_lane_f64(a, 0); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return vaddq_f64(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return vsubq_f64(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return vmulq_f64(a, b); }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return vdivq_f64(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return select(less(a, b), a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return select(less(b, a), a, b); }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return vsqrtq_f64(a); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) {
        return vreinterpretq_f64_u64(vandq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b)));
    }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) {
        return vreinterpretq_f64_u64(vorrq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b)));
    }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) {
        return vreinterpretq_f64_u64(veorq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b)));
    }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) { vst1_s32(p, vmovn_s64(vcvtq_s64_f64(a))); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return vcltq_f64(a, b); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return vcleq_f64(a, b); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return vceqq_f64(a, b); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return vandq_u64(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return vorrq_u64(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return vbicq_u64(a, b); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) {
        return static_cast<unsigned>((vgetq_lane_u64(m, 0) & 1) | (vgetq_lane_u64(m, 1) & 2));
    }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return vbslq_f64(m, a, b); }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        return vextq_f64(a, a, 1);
    }
};

template <>
struct Registers<std::int32_t, 4> {
    using T = std::int32_t;
    using V = int32x4_t;
    using M = uint32x4_t;

    GRAZE_DETAIL_INLINE static V splat(T x) { return vdupq_n_s32(x); }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return vld1q_s32(p); }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { vst1q_s32(p, a); }
    GRAZE_DETAIL_INLINE static T first(V a) { return vgetq_lane_s32(a, 0); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return vaddq_s32(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return vsubq_s32(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return vmulq_s32(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return vminq_s32(a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return vmaxq_s32(a, b); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return vandq_s32(a, b); }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return vorrq_s32(a, b); }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return veorq_s32(a, b); }
    GRAZE_DETAIL_INLINE static V shift_left(V a, int n) { return vshlq_s32(a, splat(n)); }
    GRAZE_DETAIL_INLINE static V shift_right(V a, int n) { return vshlq_s32(a, splat(-n)); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return vcltq_s32(a, b); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return vcleq_s32(a, b); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return vceqq_s32(a, b); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return vandq_u32(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return vorrq_u32(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return vbicq_u32(a, b); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) {
        constexpr std::uint32_t weights[] = {1, 2, 4, 8};
        return vaddvq_u32(vandq_u32(m, vld1q_u32(weights)));
    }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return vbslq_s32(m, a, b); }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        if constexpr (Step == 1) return vrev64q_s32(a);
        else return vextq_s32(a, a, 2);
    }
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail

#endif
