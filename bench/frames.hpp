#pragma once

#include "scenes.hpp"

#include <graze/broad/brute_force.hpp>

#include <benchmark/benchmark.h>

#include <chrono>
#include <string>

namespace bench {

template <int D>
std::string row_name(const char* family, const char* scene, const char* strategy, std::uint32_t count) {
    return std::string(family) + (D == 2 ? "/2d/" : "/3d/") + scene + '/' + strategy + '/' + std::to_string(count);
}

template <int D, class Broad>
void insert_all(const Scene<D>& scene, Broad& broad) {
    for (std::uint32_t id = 0; id < scene.boxes().size(); ++id) broad.insert(id, scene.boxes()[id]);
}

template <int D, class Broad>
void move_all(const Scene<D>& scene, Broad& broad) {
    for (const std::uint32_t id : scene.moving()) broad.move(id, scene.boxes()[id]);
}

/// Times frames of `change()` and a listing of all pairs, on the executor if there is one. Stepping is off the clock.
template <int D, class Broad, class Change, class... Executor>
void time_frames(benchmark::State& state, Scene<D>& scene, Broad& broad, Change change, Executor&... executor) {
    using Clock = std::chrono::steady_clock;
    // Enough for a strategy to tune itself. BruteForce has nothing to tune, and takes seconds at the largest size.
    constexpr int warm_up_frames = std::same_as<Broad, graze::BruteForce<D>> ? 0 : 8;

    std::uint64_t pairs = 0, checksum = 0;
    const auto on_pair = [&](std::uint32_t a, std::uint32_t b) {
        ++pairs;
        checksum += a ^ b;
    };
    const auto frame = [&] {
        scene.step();
        const auto start = Clock::now();
        change();
        broad.for_each_pair(on_pair, executor...);
        benchmark::DoNotOptimize(checksum);
        return std::chrono::duration<double>(Clock::now() - start).count();
    };

    for (int i = 0; i < warm_up_frames; ++i) frame();
    pairs = 0;
    for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(frame());
    state.counters["pairs"] = benchmark::Counter(static_cast<double>(pairs), benchmark::Counter::kAvgIterations);
}

} // namespace bench
