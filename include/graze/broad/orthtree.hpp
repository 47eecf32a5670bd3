#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>
#include <graze/broad/detail/orthtree/orthtree_index.hpp>

namespace graze {

/// A `BroadPhase` that halves crowded cubes of space along every axis. Best where density or size varies widely.
///
/// A box belongs to the one leaf that holds its centre, and each cell records how far its boxes reach. If many
/// boxes are far longer than their cells, they go to a bounding volume hierarchy beside the tree.
template <int D, Scalar T>
class Orthtree : public detail::BroadPhaseBase<D, T, detail::OrthtreeIndex<D, T>> {
public:
    Orthtree() : Orthtree(nullptr) {}

    /// `memory` must outlive this and its copies. Null means the default resource.
    explicit Orthtree(std::pmr::memory_resource* memory) : Orthtree::BroadPhaseBase(memory) {}

    /// Lines the cells up with the cube at `bounds.min` that holds `bounds`. Only a hint: boxes may lie anywhere, and
    /// empty or non-finite bounds are ignored.
    explicit Orthtree(const Aabb<D, T>& bounds, std::pmr::memory_resource* memory = nullptr)
        : Orthtree::BroadPhaseBase(memory, bounds) {}
};

#define GRAZE_DETAIL_ORTHTREE_CODE(EMIT, D)                                                                            \
    EMIT class detail::BroadPhaseBase<D, float, detail::OrthtreeIndex<D, float>>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_ORTHTREE_CODE)

} // namespace graze
