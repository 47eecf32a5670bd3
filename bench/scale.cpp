// How the default broad phase scales on the uniform scene: to a second thread, and to a million boxes.

#include "frames.hpp"

#include <graze/broad/default_broad_phase.hpp>
#include <graze/core/thread_pool.hpp>

#include <memory_resource>

namespace bench {
namespace {

class CountingMemory : public std::pmr::memory_resource {
public:
    /// Held now.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        bytes_ += size;
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        bytes_ -= size;
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::size_t bytes_ = 0;
};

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

[[maybe_unused]] const bool registered = [] {
    register_rows<2>();
    register_rows<3>();
    return true;
}();

} // namespace
} // namespace bench
