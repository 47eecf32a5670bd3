#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>
#include <graze/broad/detail/bvh/bvh_index.hpp>

namespace graze {

/// A `BroadPhase` that is a bounding volume hierarchy with eight children to a node. Best where sizes vary widely, and
/// for many queries and rays.
///
/// It is built afresh whenever it absorbs changes, so its quality does not depend on how the boxes have moved.
template <int D, Scalar T>
class Bvh : public detail::BroadPhaseBase<D, T, detail::BvhIndex<D, T>> {
public:
    Bvh() : Bvh(nullptr) {}

    /// `memory` must outlive this and its copies. Null means the default resource.
    explicit Bvh(std::pmr::memory_resource* memory) : Bvh::BroadPhaseBase(memory) {}
};

#define GRAZE_DETAIL_BVH_CODE(EMIT, D) EMIT class detail::BroadPhaseBase<D, float, detail::BvhIndex<D, float>>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_BVH_CODE)

} // namespace graze
