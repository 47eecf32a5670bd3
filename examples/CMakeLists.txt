# Each source file here is one example, named after it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    graze_add_program(graze_example_${name} ${name} ${source})
endforeach()

option(GRAZE_BUILD_DEMO "Build the demo with the examples (tinyobjloader)" ON)
if(GRAZE_BUILD_DEMO)
    add_subdirectory(demo)
endif()
