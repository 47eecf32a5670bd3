graze_need_benchmark()

# A new source file here registers its own benchmarks.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
graze_add_program(graze_bench bench ${sources})
target_link_libraries(graze_bench PRIVATE graze_timed benchmark::benchmark)
