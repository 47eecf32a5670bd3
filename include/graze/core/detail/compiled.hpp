#pragma once

#include <graze/fwd.hpp>

// Under GRAZE_COMPILED the heavy code for `float` is compiled once, by implementation.hpp. A header lists what it hands
// over in a macro GRAZE_DETAIL_..._CODE(EMIT, D), which is `extern template` there and `template` in that one file.
//
// A compiler may still instantiate what is inline, so a heavy member is defined outside its class. And the linker keeps
// any one copy of a template, so a list also has the inline functions that an unoptimised file would otherwise emit
// slow copies of. tests/compiled finds both kinds.

#ifdef GRAZE_COMPILED
#define GRAZE_DETAIL_EXTERN(CODE) CODE(extern template, 2) CODE(extern template, 3)
#else
#define GRAZE_DETAIL_EXTERN(CODE)
#endif

namespace graze::detail {

/// Whether this file leaves even the smallest kernels to the library, because it would not optimise them.
#if defined(GRAZE_COMPILED) && (defined(__GNUC__) ? !defined(__OPTIMIZE__) : defined(_DEBUG))
template <class T>
constexpr bool leaves_kernels = std::same_as<T, float>;
#else
template <class T>
constexpr bool leaves_kernels = false;
#endif

/// Only the library's own is defined. So a file that lacks the library, or lays its vectors out in another way, does
/// not link.
void needs_graze_implementation_with_the_same_glm_macros(const Vec3&);

#if defined(GRAZE_COMPILED) && defined(__GNUC__)
[[gnu::used]] static constexpr auto library_check = &needs_graze_implementation_with_the_same_glm_macros;
#endif

} // namespace graze::detail
