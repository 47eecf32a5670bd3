graze_need_catch2()
include(Catch)
include(${PROJECT_SOURCE_DIR}/cmake/header_check.cmake)

set(GRAZE_TEST_FILES "" CACHE STRING "Build only the test files whose path under tests/ matches this expression")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(package|fuzz|matrix|compiled|headers)/")
list(APPEND sources docs/code_blocks.cpp)
if(NOT GRAZE_TEST_FILES STREQUAL "")
    list(FILTER sources INCLUDE REGEX "${GRAZE_TEST_FILES}")
    if(NOT sources)
        message(FATAL_ERROR "GRAZE_TEST_FILES='${GRAZE_TEST_FILES}' matches no file under tests/")
    endif()
endif()

if(docs/code_blocks.cpp IN_LIST sources)
    include(docs/code_blocks.cmake)
    list(REMOVE_ITEM sources docs/code_blocks.cpp)
    list(APPEND sources ${code_blocks})
endif()

# One program, so that a definition that lacks `inline` fails to link.
graze_add_program(graze_tests tests ${sources})
set_target_properties(graze_tests graze_header_check PROPERTIES UNITY_BUILD OFF)
target_include_directories(graze_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(graze_tests PRIVATE graze_once Catch2::Catch2WithMain)
foreach(game IN ITEMS stepper ${graze_games})
    if(examples/${game}.cpp IN_LIST sources)
        target_link_libraries(graze_tests PRIVATE graze_${game})
    endif()
endforeach()
target_compile_definitions(graze_tests PRIVATE CATCH_CONFIG_FAST_COMPILE)

# No header of graze is precompiled, so an edit rebuilds only the tests that include it.
target_precompile_headers(graze_tests PRIVATE catch.hpp
    <glm/glm.hpp> <glm/gtc/quaternion.hpp> <algorithm> <array> <memory_resource> <optional> <random> <span> <vector>)

# Catch2 2 would pass a test whose name it fails to match.
if(Catch2_VERSION_MAJOR EQUAL 2)
    set(arguments EXTRA_ARGS --warn NoTests)
endif()
catch_discover_tests(graze_tests ${arguments})

add_test(NAME "the public headers are those on the list"
    COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/headers/public.cmake)

graze_add_program(graze_assertion assertion headers/assertion.cpp)
add_test(NAME "a game's own assertion macro catches a bad index" COMMAND graze_assertion)
set_tests_properties("a game's own assertion macro catches a bad index" PROPERTIES
    PASS_REGULAR_EXPRESSION "one point, 1 deep.*caught: the manifold has no such point")
add_test(NAME "an assertion names a pose that has an angle for its cosine" COMMAND graze_assertion angle)
set_tests_properties("an assertion names a pose that has an angle for its cosine" PROPERTIES
    PASS_REGULAR_EXPRESSION "caught: a query got a rotation that is not of length 1")

# The sizes that leaks.cmake allows are those of g++ on Linux, with nothing instrumented.
if(GRAZE_COMPILE_ONCE AND GRAZE_TEST_FILES STREQUAL "" AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND LINUX
        AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize|coverage")
    target_compile_options(graze_compiled PRIVATE -O2)
    foreach(level 0 2)
        add_library(graze_game_O${level} OBJECT compiled/game.cpp)
        target_link_libraries(graze_game_O${level} PRIVATE graze_once)
        target_compile_options(graze_game_O${level} PRIVATE -O${level})
        add_test(NAME "a file built with -O${level} leaves the heavy code to graze::compiled"
            COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLEVEL=${level} -DOBJECT=$<TARGET_OBJECTS:graze_game_O${level}>
                -DLIBRARY=$<TARGET_FILE:graze_compiled> -P ${CMAKE_CURRENT_SOURCE_DIR}/compiled/leaks.cmake)
    endforeach()
endif()
