// Finds pairs on oneTBB's threads. Any job system with a parallel for plugs in the same way.

#include <graze/broad/uniform_grid.hpp>

#include <oneapi/tbb/parallel_for.h>

#include <cstdint>
#include <cstdio>
#include <random>
#include <utility>
#include <vector>

int main() {
    const auto on_tbb = [](std::size_t count, graze::Task task) { tbb::parallel_for(std::size_t{0}, count, task); };

    std::mt19937 random(1);
    std::uniform_real_distribution<float> place(0, 70);
    graze::UniformGrid<3> broad;
    for (std::uint32_t id = 0; id < 100'000; ++id) {
        const graze::Vec3 corner{place(random), place(random), place(random)};
        broad.insert(id, {corner, corner + 1.0f});
    }

    // The callback runs on this thread, so it needs no lock.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> together, alone;
    broad.for_each_pair([&](std::uint32_t i, std::uint32_t j) { together.emplace_back(i, j); }, on_tbb);
    broad.for_each_pair([&](std::uint32_t i, std::uint32_t j) { alone.emplace_back(i, j); });

    std::printf("%zu pairs, in %s order as on one thread\n", together.size(),
                together == alone ? "the same" : "NOT the same");
    return together == alone ? 0 : 1;
}
