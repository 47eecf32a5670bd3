#pragma once

#include <graze/core/detail/simd/portable.hpp>

#ifdef GRAZE_DETAIL_AVX2

#include <immintrin.h>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

template <>
struct Registers<float, 8> {
    using T = float;
    using V = __m256;
    using M = __m256;

    GRAZE_DETAIL_INLINE static V splat(T x) { return _mm256_set1_ps(x); }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return _mm256_loadu_ps(p); }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { _mm256_storeu_ps(p, a); }
    GRAZE_DETAIL_INLINE static V load_halves(const T* low, const T* high) {
        return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
    }
    GRAZE_DETAIL_INLINE static V zip_low(V a, V b) { return _mm256_unpacklo_ps(a, b); }
    GRAZE_DETAIL_INLINE static V zip_high(V a, V b) { return _mm256_unpackhi_ps(a, b); }
    GRAZE_DETAIL_INLINE static T first(V a) { return _mm256_cvtss_f32(a); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return _mm256_add_ps(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return _mm256_sub_ps(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return _mm256_mul_ps(a, b); }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return _mm256_div_ps(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return _mm256_min_ps(a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return _mm256_max_ps(a, b); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return _mm256_and_ps(a, b); }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return _mm256_or_ps(a, b); }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return _mm256_xor_ps(a, b); }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return _mm256_sqrt_ps(a); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return _mm256_and_ps(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return _mm256_or_ps(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return _mm256_andnot_ps(b, a); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) { return static_cast<unsigned>(_mm256_movemask_ps(m)); }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return _mm256_blendv_ps(b, a, m); }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) {
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(p), _mm256_cvttps_epi32(a));
    }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        if constexpr (Step == 4) return _mm256_permute2f128_ps(a, a, 1);
        else return _mm256_shuffle_ps(a, a, Step == 1 ? 0xb1 : 0x4e);
    }
};

template <>
struct Registers<double, 4> {
    using T = double;
    using V = __m256d;
    using M = __m256d;

    GRAZE_DETAIL_INLINE static V splat(T x) { return _mm256_set1_pd(x); }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return _mm256_loadu_pd(p); }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { _mm256_storeu_pd(p, a); }
    GRAZE_DETAIL_INLINE static V of(T a, T b, T c, T d) { return _mm256_setr_pd(a, b, c, d); }
    GRAZE_DETAIL_INLINE static T first(V a) { return _mm256_cvtsd_f64(a); }
    template <int Order>
    GRAZE_DETAIL_INLINE static V shuffle(V a) {
        return _mm256_permute4x64_pd(a, Order);
    }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return _mm256_add_pd(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return _mm256_sub_pd(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return _mm256_mul_pd(a, b); }
    GRAZE_DETAIL_INLINE static V divide(V a, V b) { return _mm256_div_pd(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return _mm256_min_pd(a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return _mm256_max_pd(a, b); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return _mm256_and_pd(a, b); }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return _mm256_or_pd(a, b); }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return _mm256_xor_pd(a, b); }
    GRAZE_DETAIL_INLINE static V sqrt(V a) { return _mm256_sqrt_pd(a); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return _mm256_cmp_pd(a, b, _CMP_EQ_OQ); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return _mm256_and_pd(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return _mm256_or_pd(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return _mm256_andnot_pd(b, a); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) { return static_cast<unsigned>(_mm256_movemask_pd(m)); }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return _mm256_blendv_pd(b, a, m); }
    GRAZE_DETAIL_INLINE static void truncate(std::int32_t* p, V a) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(p), _mm256_cvttpd_epi32(a));
    }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        if constexpr (Step == 2) return _mm256_permute2f128_pd(a, a, 1);
        else return _mm256_shuffle_pd(a, a, 5);
    }
};

template <>
struct Registers<std::int32_t, 8> {
    using T = std::int32_t;
    using V = __m256i;
    using M = __m256i;

    GRAZE_DETAIL_INLINE static V splat(T x) { return _mm256_set1_epi32(x); }
    GRAZE_DETAIL_INLINE static V load(const T* p) { return _mm256_loadu_si256(reinterpret_cast<const V*>(p)); }
    GRAZE_DETAIL_INLINE static void store(T* p, V a) { _mm256_storeu_si256(reinterpret_cast<V*>(p), a); }
    GRAZE_DETAIL_INLINE static T first(V a) { return _mm_cvtsi128_si32(_mm256_castsi256_si128(a)); }
    GRAZE_DETAIL_INLINE static V add(V a, V b) { return _mm256_add_epi32(a, b); }
    GRAZE_DETAIL_INLINE static V subtract(V a, V b) { return _mm256_sub_epi32(a, b); }
    GRAZE_DETAIL_INLINE static V multiply(V a, V b) { return _mm256_mullo_epi32(a, b); }
    GRAZE_DETAIL_INLINE static V lesser(V a, V b) { return _mm256_min_epi32(a, b); }
    GRAZE_DETAIL_INLINE static V greater(V a, V b) { return _mm256_max_epi32(a, b); }
    GRAZE_DETAIL_INLINE static V bit_and(V a, V b) { return _mm256_and_si256(a, b); }
    GRAZE_DETAIL_INLINE static V bit_or(V a, V b) { return _mm256_or_si256(a, b); }
    GRAZE_DETAIL_INLINE static V bit_xor(V a, V b) { return _mm256_xor_si256(a, b); }
    GRAZE_DETAIL_INLINE static V shift_left(V a, int n) { return _mm256_slli_epi32(a, n); }
    GRAZE_DETAIL_INLINE static V shift_right(V a, int n) { return _mm256_srai_epi32(a, n); }
    GRAZE_DETAIL_INLINE static M less(V a, V b) { return _mm256_cmpgt_epi32(b, a); }
    GRAZE_DETAIL_INLINE static M less_equal(V a, V b) { return unless(splat(-1), less(b, a)); }
    GRAZE_DETAIL_INLINE static M equal(V a, V b) { return _mm256_cmpeq_epi32(a, b); }
    GRAZE_DETAIL_INLINE static M both(M a, M b) { return bit_and(a, b); }
    GRAZE_DETAIL_INLINE static M either(M a, M b) { return bit_or(a, b); }
    GRAZE_DETAIL_INLINE static M unless(M a, M b) { return _mm256_andnot_si256(b, a); }
    GRAZE_DETAIL_INLINE static unsigned bits(M m) {
        return static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(m)));
    }
    GRAZE_DETAIL_INLINE static V select(M m, V a, V b) { return _mm256_blendv_epi8(b, a, m); }
    template <int Step>
    GRAZE_DETAIL_INLINE static V flip(V a) {
        if constexpr (Step == 4) return _mm256_permute2x128_si256(a, a, 1);
        else return _mm256_shuffle_epi32(a, Step == 1 ? 0xb1 : 0x4e);
    }
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail

#endif
