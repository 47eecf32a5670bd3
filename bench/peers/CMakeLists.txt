# The comparison with the peers that are installed. Nothing here downloads or builds one.

file(GLOB sources CONFIGURE_DEPENDS *.cpp graze/*.cpp)
graze_add_program(graze_peers peers ${sources})
set_target_properties(graze_peers PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_libraries(graze_peers PRIVATE graze_workloads)

# A peer's folder is a target of its own, so that the flags it asks for reach no other contender.
function(graze_add_peer folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_library(graze_peer_${folder} OBJECT EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(graze_peer_${folder} PRIVATE graze_workloads ${ARGN})
    target_link_libraries(graze_peers PRIVATE graze_peer_${folder})
    set(peers ${peers} ${folder} PARENT_SCOPE)
endfunction()

set(peers "")

find_package(Jolt CONFIG QUIET)
if(TARGET Jolt::Jolt)
    # Jolt's package picks its macros by our build type. A library built only as Distribution has none of them, and
    # refuses to start with a caller that does.
    get_target_property(configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
    if(configurations STREQUAL "DISTRIBUTION")
        get_target_property(macros Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
        string(REGEX REPLACE "\\$<\\$<CONFIG:[^>]*>:[^>]*>" "" macros "${macros}")
        set_property(TARGET Jolt::Jolt PROPERTY INTERFACE_COMPILE_DEFINITIONS ${macros} NDEBUG)
    endif()
    graze_add_peer(jolt Jolt::Jolt)
endif()

find_package(Bullet MODULE QUIET)
if(BULLET_FOUND)
    graze_add_peer(bullet ${BULLET_LIBRARIES})
    target_include_directories(graze_peer_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

find_package(box2d 3 CONFIG QUIET)
if(TARGET box2d::box2d)
    graze_add_peer(box2d box2d::box2d)
    if(box2d_VERSION VERSION_LESS 3.2) # Its casts take other arguments.
        set_source_files_properties(box2d/casts.cpp box2d/worlds.cpp PROPERTIES HEADER_FILE_ONLY ON)
    endif()
endif()

find_package(box3d CONFIG QUIET)
if(TARGET box3d::box3d)
    graze_add_peer(box3d box3d::box3d)
endif()

find_package(embree 3 CONFIG QUIET)
if(TARGET embree AND embree_VERSION VERSION_LESS 4)
    graze_add_peer(embree embree)
endif()

if(peers)
    list(JOIN peers ", " peers)
    message(STATUS "graze: peers to compare with: ${peers}")
else()
    message(STATUS "graze: none of Jolt, Bullet, Box2D v3, Box3D and Embree 3 is installed; the comparison is skipped")
endif()
