# A project of its own, because it needs Clang and flags of its own. cmake/fuzz.sh builds and runs it.
cmake_minimum_required(VERSION 3.25...3.31)
project(graze_fuzz LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "The fuzzers need Clang with libFuzzer; this is ${CMAKE_CXX_COMPILER_ID}")
endif()

option(GRAZE_FUZZ_DOUBLE "Fuzz in double, not in float" OFF)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_subdirectory(../.. graze)
# An imported target is seen only in the folder that finds it.
graze_need_glm()

add_library(fuzz_input STATIC input.cpp)
target_link_libraries(fuzz_input PUBLIC graze::graze)
target_include_directories(fuzz_input PUBLIC ..)
target_compile_definitions(fuzz_input PUBLIC _GLIBCXX_ASSERTIONS GRAZE_ENABLE_ASSERTS GRAZE_ALLOW_INVALID_SHAPES
    $<$<BOOL:${GRAZE_FUZZ_DOUBLE}>:GRAZE_FUZZ_DOUBLE>)

set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
# Without __OPTIMIZE__ graze forces no inlining, which keeps sanitized code small. Inputs have no magic numbers for the
# tracing of comparisons to find.
target_compile_options(fuzz_input PUBLIC -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
    -O1 -U__OPTIMIZE__ -gline-tables-only -fno-exceptions -fno-rtti ${sanitizers} -fno-sanitize-recover=all
    INTERFACE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
target_link_options(fuzz_input PUBLIC ${sanitizers} -fsanitize=fuzzer)

add_library(fuzz_shapes STATIC built.cpp contracts.cpp edits.cpp specimen.cpp)
target_link_libraries(fuzz_shapes PUBLIC fuzz_input)

foreach(name broad_phases factories pairs saved world)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE $<IF:$<IN_LIST:${name},broad_phases$<SEMICOLON>saved>,fuzz_input,fuzz_shapes>)
endforeach()
