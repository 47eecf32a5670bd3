// One call of collide(a, b) on two posed shapes, with its whole manifold.

#include "pairs.hpp"

#include <benchmark/benchmark.h>

#include <string>

namespace bench {
namespace {

template <int D, class A, class B>
void time_pairs(benchmark::State& state, const Workload<D, A, B>& work) {
    std::size_t hits = 0;
    while (state.KeepRunningBatch(std::ssize(work.pairs))) {
        for (const Pair<D>& pair : work.pairs) {
            auto hit = graze::collide(graze::at(work.pool_a[pair.a], pair.pose_a),
                                      graze::at(work.pool_b[pair.b], pair.pose_b));
            hits += hit ? 1u : 0u;
            benchmark::DoNotOptimize(hit);
        }
    }
    state.counters["hit"] = benchmark::Counter(static_cast<double>(hits), benchmark::Counter::kAvgIterations);
}

template <int D, class A, class B, class Arrangement = Close>
void add(const char* pair, A (*make_a)(support::Random&), B (*make_b)(support::Random&), Arrangement arrangement = {}) {
    const std::string name = std::string(D == 2 ? "narrow/2d/" : "narrow/3d/") + pair;
    benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
        time_pairs(state, Workload<D, A, B>(make_a, make_b, arrangement));
    });
}

[[maybe_unused]] const bool registered = [] {
    add<2>("circle-circle", ball<2>, ball<2>);
    add<2>("circle-box", ball<2>, box<2>);
    add<2>("box-box", box<2>, box<2>);
    add<2>("capsule-polygon8", capsule<2>, hull<2, 8>);
    add<2>("polygon8-polygon8", hull<2, 8>, hull<2, 8>);
    add<3>("sphere-box", ball<3>, box<3>);
    add<3>("capsule-capsule", capsule<3>, capsule<3>);
    add<3>("box-box", box<3>, box<3>);
    add<3>("box-box-stacked", box<3>, box<3>, Stacked{});
    add<3>("capsule-hull32", capsule<3>, hull<3, 32>);
    add<3>("hull32-hull32", hull<3, 32>, hull<3, 32>);
    return true;
}();

} // namespace
} // namespace bench
