#pragma once

#include <graze/core/detail/simd/portable.hpp>

#ifdef GRAZE_DETAIL_SSE2

#include <emmintrin.h>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

template <>
struct Registers<float, 4> {
    using T = float;
    using V = __m128;
    using M = __m128;

    GRAZE_DETAIL_INLINE static V splat(T x) { return _mm_set1_ps(x); }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return _mm_loadu_ps(p); }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { _mm_storeu_ps(p, a); }
    GRAZE_DETAIL_INLINE static V of(T a, T b, T c, T d) { return _mm_setr_ps(a, b, c, d); }
    GRAZE_DETAIL_INLINE static V zip_low(V a, V b) { return _mm_unpacklo_ps(a, b); }
    GRAZE_DETAIL_INLINE static V zip_high(V a, V b) { return _mm_unpackhi_ps(a, b); }
    GRAZE_DETAIL_INLINE static T first(V a) { return _mm_cvtss_f32(a); }
    template <int Order>
    GRAZE_DETAIL_INLINE static V shuffle(V a) {
        return _mm_shuffle_ps(a, a, Order);
    }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return _mm_add_ps(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return _mm_sub_ps(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return _mm_mul_ps(a, b); }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return _mm_div_ps(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return _mm_min_ps(a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return _mm_max_ps(a, b); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return _mm_and_ps(a, b); }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return _mm_or_ps(a, b); }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return _mm_xor_ps(a, b); }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return _mm_sqrt_ps(a); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return _mm_cmplt_ps(a, b); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return _mm_cmple_ps(a, b); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return _mm_cmpeq_ps(a, b); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return _mm_and_ps(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return _mm_or_ps(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return _mm_andnot_ps(b, a); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) { return static_cast<unsigned>(_mm_movemask_ps(m)); }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return either(both(m, a), unless(b, m)); }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(p), _mm_cvttps_epi32(a));
    }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        return _mm_shuffle_ps(a, a, Step == 1 ? 0xb1 : 0x4e);
    }
};

template <>
struct Registers<double, 2> {
    using T = double;
    using V = __m128d;
    using M = __m128d;

    GRAZE_DETAIL_INLINE static V splat(T x) { return _mm_set1_pd(x); }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return _mm_loadu_pd(p); }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { _mm_storeu_pd(p, a); }
    GRAZE_DETAIL_INLINE static T first(V a) { return _mm_cvtsd_f64(a); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return _mm_add_pd(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return _mm_sub_pd(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return _mm_mul_pd(a, b); }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return _mm_div_pd(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return _mm_min_pd(a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return _mm_max_pd(a, b); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return _mm_and_pd(a, b); }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return _mm_or_pd(a, b); }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return _mm_xor_pd(a, b); }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return _mm_sqrt_pd(a); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return _mm_cmplt_pd(a, b); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return _mm_cmple_pd(a, b); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return _mm_cmpeq_pd(a, b); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return _mm_and_pd(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return _mm_or_pd(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return _mm_andnot_pd(b, a); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) { return static_cast<unsigned>(_mm_movemask_pd(m)); }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return either(both(m, a), unless(b, m)); }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) {
        _mm_storel_epi64(reinterpret_cast<__m128i*>(p), _mm_cvttpd_epi32(a));
    }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        return _mm_shuffle_pd(a, a, 1);
    }
};

template <>
struct Registers<std::int32_t, 4> {
    using T = std::int32_t;
    using V = __m128i;
    using M = __m128i;

    GRAZE_DETAIL_INLINE static V splat(T x) { return _mm_set1_epi32(x); }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return _mm_loadu_si128(reinterpret_cast<const V*>(p)); }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { _mm_storeu_si128(reinterpret_cast<V*>(p), a); }
    GRAZE_DETAIL_INLINE static T first(V a) { return _mm_cvtsi128_si32(a); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return _mm_add_epi32(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return _mm_sub_epi32(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) {
        const V even = _mm_mul_epu32(a, b);
        const V odd = _mm_mul_epu32(_mm_srli_si128(a, 4), _mm_srli_si128(b, 4));
        return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 0x08), _mm_shuffle_epi32(odd, 0x08));
    }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return select(less(a, b), a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return select(less(b, a), a, b); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return _mm_and_si128(a, b); }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return _mm_or_si128(a, b); }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return _mm_xor_si128(a, b); }
    GRAZE_DETAIL_INLINE static V shift_left(V a, int n) { return _mm_slli_epi32(a, n); }
    GRAZE_DETAIL_INLINE static V shift_right(V a, int n) { return _mm_srai_epi32(a, n); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return _mm_cmpgt_epi32(b, a); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return unless(splat(-1), less(b, a)); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return _mm_cmpeq_epi32(a, b); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return bit_and(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return bit_or(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return _mm_andnot_si128(b, a); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) {
        return static_cast<unsigned>(_mm_movemask_ps(_mm_castsi128_ps(m)));
    }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return either(both(m, a), unless(b, m)); }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        return _mm_shuffle_epi32(a, Step == 1 ? 0xb1 : 0x4e);
    }
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail

#endif
