// The collision in a frame of the racing game: updating the colliders, the world's step, reading its events, and
// sampling the ground at 32 tyres. Driving, integration and response are off the clock.

#include <racing/game.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <vector>

namespace bench {
namespace {

/// Every run times the same frames: from the start, with the cars in a pack, until all have done a lap.
constexpr int frames = 70 * 60;

void time_racing(benchmark::State& state) {
    using Clock = std::chrono::steady_clock;
    const racing::Track track = racing::build_track(racing::rolling_hills());
    racing::Game game(track, {.countdown = 0});
    game.step(game.autopilot()); // The first step sorts the scenery.

    std::vector<double> seconds;
    std::size_t contacts = 0;
    for ([[maybe_unused]] auto iteration : state) {
        game.take_input(game.autopilot());
        game.integrate();
        const auto start = Clock::now();
        game.update_colliders();
        game.collide();
        seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
        state.SetIterationTime(seconds.back());
        contacts += game.world().contacts().size();
        game.respond();
    }

    std::ranges::sort(seconds);
    state.counters["p99_ms"] = 1000 * seconds[seconds.size() * 99 / 100];
    state.counters["contacts"] = benchmark::Counter(static_cast<double>(contacts), benchmark::Counter::kAvgIterations);
    if (std::ranges::any_of(game.cars(), [](const racing::Car& car) { return car.laps() == 0; }))
        state.SkipWithError("a car did not finish its lap");
}

BENCHMARK(time_racing)
    ->Name("game/racing/collision")
    ->Iterations(frames)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

} // namespace
} // namespace bench
