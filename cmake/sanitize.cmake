# The sanitize preset's flags, which depend on the compiler. They reach fetched libraries too, as MSVC requires.

if(MSVC)
    # It has no sanitizer for undefined behaviour, and this one rules out run-time checks and incremental linking.
    string(APPEND CMAKE_CXX_FLAGS " /fsanitize=address")
    string(REGEX REPLACE "[/-]RTC[1csu]+" "" CMAKE_CXX_FLAGS_DEBUG "${CMAKE_CXX_FLAGS_DEBUG}")
    set(CMAKE_MSVC_RUNTIME_CHECKS "")
    string(APPEND CMAKE_EXE_LINKER_FLAGS_DEBUG " /INCREMENTAL:NO")
else()
    string(APPEND CMAKE_CXX_FLAGS " -fsanitize=address,undefined -fno-sanitize-recover=all")
    # Instrumented code takes many times as long to optimise, to inline and to describe in whole debug information.
    # Without __OPTIMIZE__ graze forces no inlining.
    string(APPEND CMAKE_CXX_FLAGS_DEBUG " -g0 -g1")
    cmake_language(DEFER CALL target_compile_options graze_compiled PRIVATE -Og -U__OPTIMIZE__)
endif()
