#pragma once

#include <graze/broad/detail/sweep/sweep_index.hpp>

namespace graze {

/// A `BroadPhase` that sorts boxes along one axis and sweeps for overlaps. The fastest when most boxes move.
///
/// Space is first cut into columns a few boxes wide, each swept alone, so the cost stays linear in a large world. It
/// chooses the axis and the width by itself. Boxes that span very many columns go to a tree beside them.
template <int D, Scalar T>
class SweepAndPrune : public detail::BroadPhaseBase<D, T, detail::SweepIndex<D, T>> {
public:
    SweepAndPrune() : SweepAndPrune(nullptr) {}

    /// `memory` must outlive this and its copies. Null means the default resource.
    explicit SweepAndPrune(std::pmr::memory_resource* memory) : SweepAndPrune::BroadPhaseBase(memory) {}
};

#define GRAZE_DETAIL_SWEEP_AND_PRUNE_CODE(EMIT, D)                                                                     \
    EMIT class detail::BroadPhaseBase<D, float, detail::SweepIndex<D, float>>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_SWEEP_AND_PRUNE_CODE)

} // namespace graze
