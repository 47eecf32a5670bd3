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

private:
    /// A collider that merges feels its static neighbours as one, so all its pairs are tested when any of them changes.
    void wake_merging(ColliderStore<D, T>& store, const DynamicIndex<D, T>& dynamics) const {
        const auto wake = [&](std::uint32_t i) {
            if (store.state(i).merges && !store.state(i).is_static) store.touch(i);
            return true;
        };
        bool has_changed = false;
        for (std::size_t n = 0, count = store.changed().size(); n < count; ++n) {
            const ColliderState<D, T>& s = store.state(store.changed()[n]);
            if (s.is_static) dynamics.query(s.box, wake);
            has_changed |= s.is_static;
        }
        if (!has_changed && !store.statics_changed) return;
        for (const Contact<D, T>& c : pair_table.contacts()) {
            if (store.key(c.a.index).is_changed) wake(c.b.index);
            if (store.key(c.b.index).is_changed) wake(c.a.index);
        }
    }
};

template <int D, class T>
void Step<D, T>::finish(ColliderStore<D, T>& store, DynamicIndex<D, T>& dynamics, const Workers& workers) {
    if (store.has_merging) wake_merging(store, dynamics);
    candidates.find(store, dynamics, allows);
    narrow_phase.run(store, candidates.pairs(), workers);
    statistics = {store.size(), store.changed().size(), candidates.pairs().size()};
    pair_table.merge(store, narrow_phase.results(), statistics);
    store.settle(dynamics);
}

#define GRAZE_DETAIL_STEP_CODE(EMIT, D) EMIT struct Step<D, float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_STEP_CODE)

} // namespace graze::detail
