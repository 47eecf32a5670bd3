#pragma once

#include <graze/world/detail/candidates.hpp>
#include <graze/world/detail/pair_table.hpp>

namespace graze::detail {

/// The stages of `collide(world)`, and what they keep from one step to the next.
template <int D, class T>
struct Step {
    explicit Step(std::pmr::memory_resource* memory) : candidates(memory), narrow_phase(memory), pair_table(memory) {}

    /// `candidates` must have been offered the pairs of `dynamics`.
    void finish(ColliderStore<D, T>& store, DynamicIndex<D, T>& dynamics, const Workers& workers);

    Candidates<D, T> candidates;
    NarrowPhase<D, T> narrow_phase;
    PairTable<D, T> pair_table;
    PairPredicate allows;
    StepStatistics statistics;
};

template <int D, class T>
void Step<D, T>::finish(ColliderStore<D, T>& store, DynamicIndex<D, T>& dynamics, const Workers& workers) {
    candidates.find(store, dynamics, allows);
    narrow_phase.run(store, candidates.pairs(), workers);
    statistics = {store.size(), store.changed().size(), candidates.pairs().size()};
    pair_table.merge(store, narrow_phase.results(), statistics);
    store.settle(dynamics);
}

#define GRAZE_DETAIL_STEP_CODE(EMIT, D) EMIT struct Step<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_STEP_CODE)

} // namespace graze::detail
