#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>
#include <graze/broad/detail/list_index.hpp>

namespace graze {

/// A `BroadPhase` that tests every box against every other, eight at a time. Quadratic: for a few hundred boxes.
template <int D, Scalar T>
class BruteForce : public detail::BroadPhaseBase<D, T, detail::ListIndex<D, T>> {
public:
    BruteForce() : BruteForce(nullptr) {}

    /// `memory` must outlive this and its copies. Null means the default resource.
    explicit BruteForce(std::pmr::memory_resource* memory) : BruteForce::BroadPhaseBase(memory) {}
};

#define GRAZE_DETAIL_BRUTE_FORCE_CODE(EMIT, D) EMIT class detail::BroadPhaseBase<D, float, detail::ListIndex<D, float>>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_BRUTE_FORCE_CODE)

} // namespace graze
