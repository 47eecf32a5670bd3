graze_need_benchmark()

# The work itself, which the comparison in peers/ shares.
file(GLOB sources CONFIGURE_DEPENDS workloads/*.cpp)
add_library(graze_workloads STATIC ${sources})
target_include_directories(graze_workloads PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(graze_workloads PUBLIC graze_timed graze_once)

# A new source file here registers its own benchmarks.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
graze_add_program(graze_bench bench ${sources})
target_link_libraries(graze_bench PRIVATE graze_workloads graze_racing benchmark::benchmark)

# Google Benchmark 1.7 refuses a unit after a time, and later versions ask for one.
if(benchmark_VERSION AND benchmark_VERSION VERSION_LESS 1.8)
    target_compile_definitions(graze_bench PRIVATE GRAZE_BENCH_SECONDS="")
else()
    target_compile_definitions(graze_bench PRIVATE GRAZE_BENCH_SECONDS="s")
endif()

add_subdirectory(peers)
