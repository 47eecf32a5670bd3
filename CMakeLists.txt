cmake_minimum_required(VERSION 3.25...3.31)

file(STRINGS include/graze/version.hpp graze_version REGEX "^#define GRAZE_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM graze_version REPLACE "[^0-9]" "")
list(JOIN graze_version . graze_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/graze/version.hpp)

project(graze VERSION ${graze_version} DESCRIPTION "2D and 3D collision detection for games" LANGUAGES CXX)

option(GRAZE_BUILD_TESTS "Build the tests (Catch2)" ${PROJECT_IS_TOP_LEVEL})
option(GRAZE_BUILD_BENCHMARKS "Build the benchmarks (Google Benchmark)" ${PROJECT_IS_TOP_LEVEL})
option(GRAZE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(GRAZE_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

include(cmake/dependencies.cmake)
graze_need_glm()

add_library(graze INTERFACE)
add_library(graze::graze ALIAS graze)
target_compile_features(graze INTERFACE cxx_std_20)
target_include_directories(graze INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# A fetched GLM cannot be exported, so the installed package links GLM in its config file.
target_link_libraries(graze INTERFACE $<BUILD_INTERFACE:glm::glm>)

add_subdirectory(cmake/compiled EXCLUDE_FROM_ALL)

add_custom_target(graze_single_header
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/single_header/graze/graze.hpp
        -P ${PROJECT_SOURCE_DIR}/cmake/single_header.cmake
    VERBATIM)

if(GRAZE_INSTALL)
    include(cmake/install.cmake)
endif()

if(GRAZE_BUILD_TESTS OR GRAZE_BUILD_BENCHMARKS OR GRAZE_BUILD_EXAMPLES)
    include(cmake/programs.cmake)
    include(cmake/games.cmake)
endif()
if(GRAZE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(GRAZE_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(GRAZE_BUILD_BENCHMARKS)
    add_subdirectory(bench)
endif()
