file(GLOB sources CONFIGURE_DEPENDS *.cpp)
graze_add_program(graze_demo demo ${sources})
target_link_libraries(graze_demo PRIVATE graze_timed graze_obj_file)

# The demo compares contacts exactly between broad phases, and fused multiplies may differ from one call site to the next.
if(NOT MSVC)
    target_compile_options(graze_demo PRIVATE -ffp-contract=off)
endif()
