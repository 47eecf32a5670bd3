#pragma once

#include <graze/broad/detail/adaptive_index.hpp>

namespace graze {

/// The `BroadPhase` to take without a thought. It notices by itself what rests and what moves.
///
/// While many boxes move it is a `SweepAndPrune`. While few do, the rest wait in a `Bvh` with their pairs kept, and a
/// frame costs little more than the movers and the report.
template <int D, Scalar T>
class DefaultBroadPhase : public detail::BroadPhaseBase<D, T, detail::AdaptiveIndex<D, T>> {
public:
    DefaultBroadPhase() : DefaultBroadPhase(nullptr) {}

    /// `memory` must outlive this and its copies. Null means the default resource.
    explicit DefaultBroadPhase(std::pmr::memory_resource* memory) : DefaultBroadPhase::BroadPhaseBase(memory) {}

private:
    template <int, Scalar, class>
    friend class World;
};

#define GRAZE_DETAIL_DEFAULT_BROAD_PHASE_CODE(EMIT, D)                                                                 \
    EMIT class detail::BroadPhaseBase<D, float, detail::AdaptiveIndex<D, float>>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_DEFAULT_BROAD_PHASE_CODE)

} // namespace graze
