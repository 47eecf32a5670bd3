#pragma once

#include <graze/broad/detail/pair_sink.hpp>
#include <graze/core/executor.hpp>

#include <atomic>
#include <utility>

namespace graze::detail {

/// The broad phase of a world's colliders that are not static, whatever its type. The rest of a world is then compiled
/// once, and not once a broad phase.
template <int D, class T>
class DynamicIndex {
public:
    [[nodiscard]] virtual bool insert(std::uint32_t id, const Aabb<D, T>& box) = 0;
    virtual void move(std::uint32_t id, const Aabb<D, T>& box) = 0;
    virtual void remove(std::uint32_t id) = 0;
    virtual void find_pairs(PairSink& sink, const Workers& workers) = 0;
    /// For a step that has no need of `find_pairs`.
    virtual void skip_step() = 0;

protected:
    DynamicIndex() = default;
    DynamicIndex(const DynamicIndex&) = default;
    DynamicIndex& operator=(const DynamicIndex&) = default;
    ~DynamicIndex() = default;
};

template <int D, class T, class Broad>
class DynamicIndexIn final : public DynamicIndex<D, T> {
public:
    explicit DynamicIndexIn(Broad given) : broad_phase(std::move(given)) {}

    bool insert(std::uint32_t id, const Aabb<D, T>& box) override {
        return static_cast<bool>(broad_phase.insert(id, box));
    }
    void move(std::uint32_t id, const Aabb<D, T>& box) override { static_cast<void>(broad_phase.move(id, box)); }
    void remove(std::uint32_t id) override { static_cast<void>(broad_phase.remove(id)); }

    void find_pairs(PairSink& sink, const Workers& workers) override {
        const auto offer = [&](std::uint32_t i, std::uint32_t j) GRAZE_DETAIL_LAMBDA {
            sink.add(i, j);
            return !sink.stopped();
        };
        const auto executor = [&](std::size_t count, const Task& task) { workers.run(count, task); };
        if constexpr (!requires { broad_phase.for_each_pair(offer, executor); }) broad_phase.for_each_pair(offer);
        else if (workers.are_parallel()) broad_phase.for_each_pair(offer, executor);
        else broad_phase.for_each_pair(offer);
    }

    void skip_step() override {
        if (is_watched.load(std::memory_order_relaxed)) broad_phase.update();
    }

    Broad broad_phase;
    /// Whether the caller has ever asked for the broad phase, and so may search or draw it.
    mutable std::atomic<bool> is_watched = false;
};

} // namespace graze::detail
