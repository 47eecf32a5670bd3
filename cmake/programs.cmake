# How graze's own programs are compiled. None of this reaches a project that links graze::graze.

include(CheckCXXCompilerFlag)

option(GRAZE_WARNINGS_AS_ERRORS "Stop at a warning in graze's own programs" ${PROJECT_IS_TOP_LEVEL})
option(GRAZE_NATIVE "Compile the demo and the benchmarks for this machine's processor" ON)

# A benchmark should time the library as it is compiled with its own flags.
if(GRAZE_BUILD_BENCHMARKS)
    set(untimed OFF)
else()
    set(untimed ON)
endif()
option(GRAZE_COMPILE_ONCE "Link the tests, games and benchmarks to graze::compiled" ${untimed})
option(GRAZE_ASSERTIONS "Check graze's invariants in its own programs" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Threads REQUIRED)

add_library(graze_strict INTERFACE)
target_link_libraries(graze_strict INTERFACE graze::graze Threads::Threads)
if(MSVC)
    target_compile_options(graze_strict INTERFACE /W4 /permissive- /bigobj $<$<BOOL:${GRAZE_WARNINGS_AS_ERRORS}>:/WX>)
else()
    target_compile_options(graze_strict INTERFACE
        -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${GRAZE_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

if(GRAZE_ASSERTIONS)
    target_compile_definitions(graze_strict INTERFACE GRAZE_ENABLE_ASSERTS GRAZE_ALLOW_INVALID_SHAPES)
endif()
target_link_libraries(graze_compiled PRIVATE graze_strict)

# For programs of many files. The short examples and the demo stay header-only.
add_library(graze_once INTERFACE)
target_link_libraries(graze_once INTERFACE graze_strict $<$<BOOL:${GRAZE_COMPILE_ONCE}>:graze::compiled>)

# For the programs that report timings: the best SIMD of this machine, and the helpers in examples/support.
add_library(graze_timed INTERFACE)
target_link_libraries(graze_timed INTERFACE graze_strict)
target_include_directories(graze_timed INTERFACE ${PROJECT_SOURCE_DIR}/examples)
if(GRAZE_NATIVE AND NOT CMAKE_CROSSCOMPILING)
    check_cxx_compiler_flag(-march=native GRAZE_HAS_MARCH_NATIVE)
    if(GRAZE_HAS_MARCH_NATIVE)
        target_compile_options(graze_timed INTERFACE -march=native)
    endif()
endif()

# Programs land in one folder under every generator.
function(graze_add_program target name)
    add_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE graze_strict)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
endfunction()
