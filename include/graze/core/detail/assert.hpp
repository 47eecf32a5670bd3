#pragma once

// GRAZE_ASSERT(condition, message) states an invariant. It is nothing, unless the program defines the macro itself, or
// defines GRAZE_ENABLE_ASSERTS for the one below.

#if (defined(GRAZE_ASSERT) || defined(GRAZE_ENABLE_ASSERTS)) && !defined(GRAZE_ALLOW_INVALID_SHAPES)
#define GRAZE_DETAIL_ASSERTS_SHAPES
#endif

#if defined(GRAZE_ASSERT)
#elif defined(GRAZE_ENABLE_ASSERTS)

#include <cstdio>
#include <cstdlib>

namespace graze::detail {

[[noreturn]] inline void stop_at_assertion(const char* condition, const char* message, const char* file, int line) {
    std::fprintf(stderr, "graze: %s:%d: %s (%s)\n", file, line, message, condition);
    std::abort();
}

} // namespace graze::detail

#define GRAZE_ASSERT(condition, message)                                                                               \
    ((condition) ? void() : ::graze::detail::stop_at_assertion(#condition, message, __FILE__, __LINE__))
#else
#define GRAZE_ASSERT(condition, message) static_cast<void>(sizeof(condition))
#endif
