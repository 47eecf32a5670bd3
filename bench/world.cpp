// Crowds in a world: whole frames, the step alone on one thread and on two, and saving the world for rollback.

#include "crowds.hpp"

#include <graze/core/thread_pool.hpp>

#include <benchmark/benchmark.h>

#include <string>

namespace bench::with_graze {
namespace {

constexpr std::uint32_t crowd_size = 10'000;

/// `frame()` steps the world, and returns the seconds that count.
template <int D, class Frame>
void time_crowd(benchmark::State& state, const graze::World<D>& world, Frame frame) {
    for (int warm_up = 0; warm_up < 8; ++warm_up) frame();
    state.counters.clear();
    std::size_t contacts = 0;
    for ([[maybe_unused]] auto iteration : state) {
        state.SetIterationTime(frame());
        contacts += world.statistics().contacts;
    }
    state.counters["contacts"] = static_cast<double>(contacts);
    for (auto& counter : state.counters) counter.second.flags = benchmark::Counter::kAvgIterations;
}

/// Setting the poses, the step, and reading every contact.
template <int D>
void time_whole_frames(benchmark::State& state, Crowd<D> scene) {
    std::uint64_t static_contacts = 0;
    time_crowd(state, scene.world, [&] {
        scene.plan();
        return seconds_of([&] {
            scene.move();
            graze::collide(scene.world);
            float depths = 0;
            for (const auto& contact : scene.world.contacts()) {
                depths += contact.manifold.depth;
                static_contacts += contact.user_a | contact.user_b;
            }
            keep(depths);
        });
    });
    if (static_contacts > 0) state.SkipWithError("a mover touched a static collider");
}

/// `collide` alone, after `move()`.
template <int D, class Move>
void time_steps(benchmark::State& state, graze::World<D>& world, std::size_t threads, Move move) {
    graze::ThreadPool pool(threads);
    time_crowd(state, world, [&] {
        move();
        if (threads == 1) return seconds_of([&] { graze::collide(world); });
        double inside = 0;
        const auto executor = [&](std::size_t count, const graze::Task& task) {
            inside += seconds_of([&] { pool(count, task); });
        };
        const double seconds = seconds_of([&] { graze::collide(world, executor); });
        state.counters["serial"].value += seconds - inside;
        return seconds;
    });
}

template <int D>
void time_crowd_steps(benchmark::State& state, std::size_t threads) {
    Crowd<D> scene(crowd<D>(crowd_size), crowd_size);
    time_steps(state, scene.world, threads, [&] {
        scene.plan();
        scene.move();
    });
}

/// Crates slide over the terrain, clear of each other. Each lies 0.05 deep in it, across several triangles.
void time_terrain_steps(benchmark::State& state, std::size_t threads) {
    support::Random random(3);
    std::vector<Slider<3>> crates;
    for (std::uint32_t i = 0; i < crowd_size; ++i) {
        const graze::Vec3 start = 100.0f + 5.0f * graze::Vec3(glm::uvec3(i % 100, 0, i / 100));
        crates.push_back({start + random.in_cube<3>(0, 0.5f),
                          random.between(-2.0f, 2.0f),
                          {},
                          {0, 1, 0},
                          random.between(-1.0f, 1.0f),
                          crate_shape});
    }
    Crowd<3> scene(std::move(crates), crowd_size);
    const graze::HeightField ground = terrain();
    *scene.world.add(ground, {.is_static = true});
    time_steps(state, scene.world, threads, [&] {
        for (graze::Pose3& pose : scene.plan()) {
            const auto below = *ground.sample({pose.position.x, pose.position.z});
            pose.position.y = below.height;
            pose.position += 0.45f * below.normal;
            pose.rotation = graze::Rotation3(glm::quat({0, 1, 0}, below.normal)) * pose.rotation;
        }
        scene.move();
    });
}

/// The copy alone, after each step.
template <int D>
void time_rollback(benchmark::State& state) {
    Crowd<D> scene(convoys<D>(10), 100, Statics::among);
    graze::World<D> saved;
    time_crowd(state, scene.world, [&] {
        scene.plan();
        scene.move();
        graze::collide(scene.world);
        return seconds_of([&] { saved = scene.world; });
    });
}

template <int D>
void register_rows() {
    const auto add = [](const std::string& row, auto time, auto... arguments) {
        const std::string name = (D == 2 ? "world/2d/" : "world/3d/") + row;
        benchmark::RegisterBenchmark(name.c_str(), time, arguments...)->UseManualTime()->Unit(benchmark::kMicrosecond);
    };
    const auto add_frames = [&](const char* row, auto bodies, std::uint32_t count, std::size_t movers,
                                Statics statics) {
        add(row, [=](benchmark::State& state) { time_whole_frames<D>(state, {bodies(count), movers, statics}); });
    };
    const auto add_steps = [&](const std::string& row, auto time) {
        add(row, time, std::size_t{1});
        add(row + "-two-threads", time, std::size_t{2});
    };
    add_frames("crowd", crowd<D>, crowd_size, crowd_size, Statics::none);
    add_frames("crowd-resting", crowd<D>, crowd_size, 0, Statics::none);
    add_frames("crowd-20-moving", crowd<D>, crowd_size, 20, Statics::none);
    if constexpr (D == 2) add_frames("crowd-100000", crowd<D>, 100'000, 100'000, Statics::none);
    add_frames("movers", convoys<D>, 100, 1000, Statics::none);
    add_frames("movers-statics-elsewhere", convoys<D>, 100, 1000, Statics::elsewhere);
    add_frames("movers-statics-among", convoys<D>, 100, 1000, Statics::among);
    add("rollback", time_rollback<D>);
    add_steps("step", time_crowd_steps<D>);
    if constexpr (D == 3) add_steps("step-terrain", time_terrain_steps);
}

[[maybe_unused]] const bool has_world_rows = [] {
    register_rows<2>();
    register_rows<3>();
    return true;
}();

} // namespace
} // namespace bench::with_graze
