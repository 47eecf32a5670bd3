// How the default broad phase scales on the uniform scene: to a second thread, and to a million boxes.

#include "counting_memory.hpp"
#include "frames.hpp"

#include <graze/broad/default_broad_phase.hpp>
#include <graze/core/thread_pool.hpp>

namespace bench {
namespace {

template <int D>
void time_default(benchmark::State& state, std::uint32_t count, std::size_t threads) {
    Scene<D> scene(Layout::uniform, count);
    CountingMemory memory;
    graze::DefaultBroadPhase<D> broad(&memory);
    insert_all(scene, broad);
    const auto change = [&] { move_all(scene, broad); };
    if (threads == 1) {
        time_frames(state, scene, broad, change);
    } else {
        graze::ThreadPool pool(threads);
        time_frames(state, scene, broad, change, pool);
    }
    state.counters["boxes"] = count;
    state.counters["bytes"] = static_cast<double>(memory.bytes());
}

template <int D>
void register_rows() {
    const auto add = [](const char* row, std::uint32_t count, std::size_t threads) {
        const std::string name = std::string(D == 2 ? "scale/2d/" : "scale/3d/") + row;
        benchmark::RegisterBenchmark(name.c_str(), time_default<D>, count, threads)
            ->UseManualTime()
            ->Unit(benchmark::kMillisecond);
    };
    add("100000", 100'000, 1);
    add("100000-two-threads", 100'000, 2);
    add("1000000", 1'000'000, 1);
}

[[maybe_unused]] const bool has_scale_rows = [] {
    register_rows<2>();
    register_rows<3>();
    return true;
}();

} // namespace
} // namespace bench
