# Each source file here is one example, named after it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)

find_package(TBB CONFIG QUIET)
if(NOT TARGET TBB::tbb)
    message(STATUS "graze: oneTBB is not installed; its example is skipped")
    list(FILTER sources EXCLUDE REGEX "/one_tbb\\.cpp$")
endif()

foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    graze_add_program(graze_example_${name} ${name} ${source})
endforeach()
if(TARGET graze_example_one_tbb)
    target_link_libraries(graze_example_one_tbb PRIVATE TBB::tbb)
endif()

option(GRAZE_BUILD_DEMO "Build the demo with the examples (tinyobjloader)" ON)
if(GRAZE_BUILD_DEMO)
    add_subdirectory(demo)
endif()
