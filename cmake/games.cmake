# The games' logic, which needs no window: examples/NAME/*.cpp makes the library graze_NAME. The programs, the tests
# and the benchmarks share it.

set(graze_games racing magnets platformer explorer broad_phases)

foreach(name stepper ${graze_games})
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/${name}/*.cpp)
    add_library(graze_${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(graze_${name} PUBLIC ${PROJECT_SOURCE_DIR}/examples)
    target_link_libraries(graze_${name} PUBLIC graze_once)
    if(name MATCHES "racing|magnets")
        target_link_libraries(graze_${name} PUBLIC graze_stepper)
    endif()
endforeach()
