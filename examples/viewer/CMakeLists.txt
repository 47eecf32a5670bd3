# The viewer, and each game's program from its window/ folder. They are left out unless all three libraries are installed.

find_package(glfw3 3.3 CONFIG QUIET)
find_path(GRAZE_EPOXY_DIR epoxy/gl.h)
find_library(GRAZE_EPOXY_LIBRARY epoxy)
find_path(GRAZE_IMGUI_DIR imgui.h PATH_SUFFIXES imgui)
find_library(GRAZE_IMGUI_LIBRARY imgui)
if(NOT (TARGET glfw AND GRAZE_EPOXY_DIR AND GRAZE_EPOXY_LIBRARY AND GRAZE_IMGUI_DIR AND GRAZE_IMGUI_LIBRARY))
    message(STATUS "graze: the games are skipped; they need GLFW 3.3, libepoxy and Dear ImGui installed")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(graze_viewer STATIC ${sources})
target_include_directories(graze_viewer PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_include_directories(graze_viewer SYSTEM PUBLIC ${GRAZE_IMGUI_DIR} PRIVATE ${GRAZE_EPOXY_DIR})
target_link_libraries(graze_viewer PUBLIC ${GRAZE_IMGUI_LIBRARY} PRIVATE graze_once graze_stb glfw ${GRAZE_EPOXY_LIBRARY})

# Debian's ImGui leaves its font rasteriser to libstb.
find_library(GRAZE_STB_LIBRARY stb)
if(GRAZE_STB_LIBRARY)
    target_link_libraries(graze_viewer PUBLIC ${GRAZE_STB_LIBRARY})
endif()

foreach(name IN LISTS graze_games)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/${name}/window/*.cpp)
    graze_add_program(graze_example_${name} ${name} ${sources})
    target_link_libraries(graze_example_${name} PRIVATE graze_${name} graze_viewer)
    if(name MATCHES "racing|explorer")
        target_link_libraries(graze_example_${name} PRIVATE graze_loaders)
    endif()
endforeach()
