# graze::compiled: the heavy code, compiled once in the user's build and with its flags. It is a folder of its own, in
# the sources and in the installed package, so that the flags changed here reach nothing else.

add_library(graze_compiled STATIC implementation.cpp)
add_library(graze::compiled ALIAS graze_compiled)
target_link_libraries(graze_compiled PUBLIC graze::graze)
target_compile_definitions(graze_compiled PUBLIC GRAZE_COMPILED)
set_target_properties(graze_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

set(unoptimised $<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>)
if(MSVC)
    # Its run-time checks cannot be combined with optimisation.
    string(REGEX REPLACE "[/-](RTC[1csu]+|Od|Ob0)" "" CMAKE_CXX_FLAGS_DEBUG "${CMAKE_CXX_FLAGS_DEBUG}")
    set_target_properties(graze_compiled PROPERTIES MSVC_RUNTIME_CHECKS "")
    target_compile_options(graze_compiled PRIVATE /bigobj $<${unoptimised}:/O2>)
else()
    # Line tables name the frames of a backtrace, at a fraction of the time that whole debug information takes.
    target_compile_options(graze_compiled PRIVATE $<${unoptimised}:-O2> $<$<CONFIG:Debug>:-g1>
        -ffunction-sections -fdata-sections)
endif()
