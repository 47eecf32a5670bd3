// From assets to colliders: decomposing meshes, and fitting shapes to their vertices.

#include "register_job.hpp"
#include "workloads/levels.hpp"
#include "workloads/with_graze.hpp"

#include <graze/cook/decompose.hpp>
#include <graze/cook/fit.hpp>

namespace bench::with_graze {
namespace {

void register_decomposition(const std::string& name, Soup (*make)(), std::size_t max_parts) {
    const auto time = [=](benchmark::State& state) {
        const graze::TriangleMesh mesh = to_mesh(make());
        for ([[maybe_unused]] const auto iteration : state)
            benchmark::DoNotOptimize(graze::decompose(mesh, {.max_parts = max_parts})->child_count());
    };
    benchmark::RegisterBenchmark(("cook/decompose/" + name + "/" + std::to_string(max_parts)).c_str(), time)
        ->UseRealTime();
}

template <class Fit>
void register_fit(const std::string& name, Fit fit) {
    const auto time = [=](benchmark::State& state) {
        const Soup soup = torus(50);
        for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(*fit(soup.vertices));
    };
    benchmark::RegisterBenchmark(("cook/fit/" + name).c_str(), time)->UseRealTime();
}

[[maybe_unused]] const bool has_cook_rows = [] {
    register_decomposition("car", car, 8);
    register_decomposition("rooms", rooms, 64);
    register_decomposition("torus-10k", [] { return torus(50); }, 16);
    register_decomposition("torus-1m", [] { return torus(500); }, 16);
    register_fit("hull-32", [](const auto& points) { return graze::fit_hull(points, 32); });
    register_fit("box", [](const auto& points) { return graze::fit_box(points); });
    register_fit("ball", [](const auto& points) { return graze::fit_ball(points); });
    register_fit("capsule", [](const auto& points) { return graze::fit_capsule(points); });
    return true;
}();

} // namespace
} // namespace bench::with_graze
