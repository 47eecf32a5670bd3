#pragma once

// The macros with plain names that Qt and Unreal Engine define, each of the same form as theirs: with or without
// arguments, and a statement, a value or nothing.

// NOLINTBEGIN(readability-identifier-naming)
#define slots
#define signals public
#define emit
#define foreach(variable, container) for (variable : container)
#define forever for (;;)

#define MATRIX_STATEMENT(condition)                                                                                    \
    {                                                                                                                  \
        if (!(condition)) __builtin_trap();                                                                            \
    }
#define check(condition) MATRIX_STATEMENT(condition)
#define checkf(condition, format, ...) MATRIX_STATEMENT(condition)
#define verify(condition) MATRIX_STATEMENT(condition)
#define verifyf(condition, format, ...) MATRIX_STATEMENT(condition)
#define unimplemented() MATRIX_STATEMENT(false)
#define ensure(condition) (!!(condition))
// NOLINTEND(readability-identifier-naming)

#define TEXT(literal) u##literal
#define LIKELY(condition) (!!(condition))
#define UNLIKELY(condition) (!!(condition))
#define FORCEINLINE inline
#define RESTRICT __restrict
#define IN
#define OUT
#define PI (3.1415926535897932f)
#define HALF_PI (1.57079632679f)
#define TWO_PI (6.28318530717f)
#define INV_PI (0.31830988618f)
#define DELTA (0.00001f)
#define SMALL_NUMBER (1.e-8f)
#define KINDA_SMALL_NUMBER (1.e-4f)
#define BIG_NUMBER (3.4e+38f)
