# A user's project. check.sh copies it out of the checkout and builds it in each of the three ways.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

set(WANTED_TYPE "${CMAKE_BUILD_TYPE}")
if(WAY STREQUAL "add_subdirectory")
    add_subdirectory(${GRAZE_FROM} graze)
elseif(WAY STREQUAL "FetchContent")
    include(FetchContent)
    FetchContent_Declare(graze GIT_REPOSITORY ${GRAZE_FROM} GIT_TAG main)
    FetchContent_MakeAvailable(graze)
elseif(WAY STREQUAL "find_package")
    foreach(later 0.3 1.0)
        find_package(graze ${later} QUIET PATHS ${GRAZE_FROM} NO_DEFAULT_PATH)
        if(graze_FOUND OR NOT graze_CONSIDERED_VERSIONS)
            message(FATAL_ERROR "the package should be seen, and refused, when ${later} is asked for")
        endif()
    endforeach()
    # A project that was written for an earlier release takes this one.
    find_package(graze 0.1 REQUIRED PATHS ${GRAZE_FROM} NO_DEFAULT_PATH)
    find_package(graze 0.2 REQUIRED PATHS ${GRAZE_FROM} NO_DEFAULT_PATH)
else()
    message(FATAL_ERROR "Set WAY to add_subdirectory, FetchContent or find_package")
endif()

if(GRAZE_BUILD_TESTS OR GRAZE_BUILD_BENCHMARKS OR GRAZE_BUILD_EXAMPLES OR NOT CMAKE_BUILD_TYPE STREQUAL "${WANTED_TYPE}")
    message(FATAL_ERROR "graze's own programs or build type leaked into this project")
endif()

add_executable(game main.cpp)
target_link_libraries(game PRIVATE graze::graze)

add_executable(compiled_game main.cpp)
target_link_libraries(compiled_game PRIVATE graze::compiled)
