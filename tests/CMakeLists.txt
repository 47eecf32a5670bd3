graze_need_catch2()
include(Catch)
include(${PROJECT_SOURCE_DIR}/cmake/header_check.cmake)

set(GRAZE_TEST_FILES "" CACHE STRING "Build only the test files whose path under tests/ matches this expression")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(package|fuzz|matrix)/")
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
target_link_libraries(graze_tests PRIVATE Catch2::Catch2WithMain)
foreach(game IN LISTS graze_games)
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
