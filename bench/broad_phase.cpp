// A frame of every strategy on every scene: move the boxes that moved, then list all pairs.

#include "scenes.hpp"

#include <support/strategies.hpp>

#include <benchmark/benchmark.h>

#include <chrono>
#include <string>

namespace bench {
namespace {

/// Enough for a strategy to tune itself. They list no pairs, which would take BruteForce seconds at the largest size.
constexpr int warm_up_frames = 3;

template <int D, class Broad>
void time_frames(benchmark::State& state, Layout layout, std::uint32_t count) {
    using Clock = std::chrono::steady_clock;
    Scene<D> scene(layout, count);
    Broad broad;
    const auto move_boxes = [&] {
        for (const std::uint32_t id : scene.moving()) broad.move(id, scene.boxes()[id]);
    };

    for (std::uint32_t id = 0; id < count; ++id) broad.insert(id, scene.boxes()[id]);
    for (int frame = 0; frame < warm_up_frames; ++frame) {
        scene.step();
        move_boxes();
        broad.update();
    }

    std::uint64_t pairs = 0, checksum = 0;
    for ([[maybe_unused]] auto frame : state) {
        scene.step();
        const auto start = Clock::now();
        move_boxes();
        broad.for_each_pair([&](std::uint32_t a, std::uint32_t b) {
            ++pairs;
            checksum += a ^ b;
        });
        benchmark::DoNotOptimize(checksum);
        state.SetIterationTime(std::chrono::duration<double>(Clock::now() - start).count());
    }
    state.counters["pairs"] = benchmark::Counter(static_cast<double>(pairs), benchmark::Counter::kAvgIterations);
}

template <int D>
void register_scene(const SceneKind& kind) {
    for (const std::uint32_t count : scene_sizes)
        support::for_each_strategy<D>([&]<class Broad>(std::type_identity<Broad>, const char* strategy) {
            const std::string name = std::string(D == 2 ? "broad/2d/" : "broad/3d/") + kind.name + '/' + strategy +
                                     '/' + std::to_string(count);
            benchmark::RegisterBenchmark(name.c_str(), time_frames<D, Broad>, kind.layout, count)
                ->UseManualTime()
                ->Unit(benchmark::kMicrosecond);
        });
}

[[maybe_unused]] const bool registered = [] {
    for (const SceneKind& kind : scene_kinds)
        if (kind.least_dimension <= 2) register_scene<2>(kind);
    for (const SceneKind& kind : scene_kinds) register_scene<3>(kind);
    return true;
}();

} // namespace
} // namespace bench
