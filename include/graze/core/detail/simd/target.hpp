#pragma once

// Picks the instruction set from the compiler's flags. Defining GRAZE_NO_SIMD forces plain C++.
#if defined(GRAZE_NO_SIMD)
#define GRAZE_DETAIL_ISA scalar
#elif defined(__AVX2__)
#define GRAZE_DETAIL_ISA avx2
#define GRAZE_DETAIL_AVX2
#define GRAZE_DETAIL_SSE2
#elif defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP == 2)
#define GRAZE_DETAIL_ISA sse2
#define GRAZE_DETAIL_SSE2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define GRAZE_DETAIL_ISA neon
#define GRAZE_DETAIL_NEON
#elif defined(__wasm_simd128__)
#define GRAZE_DETAIL_ISA simd128
#define GRAZE_DETAIL_SIMD128
#else
#define GRAZE_DETAIL_ISA scalar
#endif

// Registers are passed differently under each instruction set, and files built for different ones get linked together.
// So every type that holds lanes lives between these marks. The tag also renames functions that only return one.
#if defined(__GNUC__)
#define GRAZE_DETAIL_BEGIN_ISA inline namespace GRAZE_DETAIL_ISA __attribute__((abi_tag)) {
#else
#define GRAZE_DETAIL_BEGIN_ISA inline namespace GRAZE_DETAIL_ISA {
#endif
#define GRAZE_DETAIL_END_ISA }
