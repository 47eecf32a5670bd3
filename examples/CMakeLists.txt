graze_need_tinyobjloader()
graze_need_stb()

# Readers of a user's models and images. The library itself reads no files.
# The demo needs no triangles, so it links only the first, and does not wait for the code that cuts faces.
add_library(graze_obj_file STATIC support/obj_file.cpp)
target_include_directories(graze_obj_file PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(graze_obj_file PRIVATE graze_strict tinyobjloader::tinyobjloader)
add_library(graze_loaders STATIC support/height_map.cpp support/obj_mesh.cpp)
target_link_libraries(graze_loaders PUBLIC graze_obj_file PRIVATE graze_strict graze_stb)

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
target_link_libraries(graze_example_cook PRIVATE graze_loaders)
target_link_libraries(graze_example_probe_level PRIVATE graze_loaders)
if(TARGET graze_example_one_tbb)
    target_link_libraries(graze_example_one_tbb PRIVATE TBB::tbb)
endif()

option(GRAZE_BUILD_GAMES "Build the games with the examples, if GLFW, libepoxy and Dear ImGui are installed" ON)
if(GRAZE_BUILD_GAMES)
    add_subdirectory(viewer)
endif()

option(GRAZE_BUILD_DEMO "Build the demo with the examples" ON)
if(GRAZE_BUILD_DEMO)
    add_subdirectory(demo)
endif()
