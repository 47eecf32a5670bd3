#pragma once

// In a large translation unit compilers run out of inlining budget, and a call then costs more than a small kernel.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define GRAZE_DETAIL_INLINE [[gnu::always_inline]] inline
#define GRAZE_DETAIL_LAMBDA __attribute__((always_inline))
#elif defined(_MSC_VER)
#define GRAZE_DETAIL_INLINE __forceinline
#define GRAZE_DETAIL_LAMBDA
#else
#define GRAZE_DETAIL_INLINE inline
#define GRAZE_DETAIL_LAMBDA
#endif

// Keeps a large or rare path out of its callers, so that it is compiled once.
#if defined(__GNUC__)
#define GRAZE_DETAIL_OUTLINE [[gnu::noinline]]
#elif defined(_MSC_VER)
#define GRAZE_DETAIL_OUTLINE __declspec(noinline)
#else
#define GRAZE_DETAIL_OUTLINE
#endif

// Inlines all that a function calls, GLM's operators included, however little budget the file has left.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define GRAZE_DETAIL_FLATTEN [[gnu::flatten]]
#else
#define GRAZE_DETAIL_FLATTEN
#endif

// As GRAZE_DETAIL_OUTLINE, for code whose own speed does not matter, because it is rare or only directs the kernels. It
// is optimised for size, which compiles faster.
#if defined(__GNUC__)
#define GRAZE_DETAIL_SMALL [[gnu::noinline, gnu::cold]]
#else
#define GRAZE_DETAIL_SMALL GRAZE_DETAIL_OUTLINE
#endif

// Around types that are aligned, or hold one that is. MSVC's /W4 warns that they are padded, which is meant.
#if defined(_MSC_VER)
#define GRAZE_DETAIL_BEGIN_PADDED __pragma(warning(push)) __pragma(warning(disable : 4324))
#define GRAZE_DETAIL_END_PADDED __pragma(warning(pop))
#else
#define GRAZE_DETAIL_BEGIN_PADDED
#define GRAZE_DETAIL_END_PADDED
#endif

// Makes a template of code that has no need to be one. Its containers and sorts are then compiled only in the files
// that call it, and not in all that include it.
#define GRAZE_DETAIL_ON_DEMAND template <class = void>
