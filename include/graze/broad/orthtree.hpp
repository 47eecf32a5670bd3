#pragma once

#include <graze/broad/detail/front.hpp>
#include <graze/broad/detail/tree_index.hpp>

namespace graze {

/// A `BroadPhase` that halves crowded cubes of space along every axis. Best where density or size varies widely.
///
/// A box belongs to the one leaf that holds its centre, and each cell records how far its boxes reach. If many
/// boxes are far longer than their cells, they go to a bounding volume hierarchy beside the tree.
template <int D, Scalar T = float>
class Orthtree : public detail::BroadFront<D, T, detail::TreeIndex<D, T>> {
public:
    Orthtree() : Orthtree(nullptr) {}

    /// `memory` must outlive this and its copies. Null means the default resource.
    explicit Orthtree(std::pmr::memory_resource* memory) : Orthtree::BroadFront(memory) {}

    /// Lines the cells up with the cube at `bounds.min` that holds `bounds`. Only a hint: boxes may lie anywhere, and
    /// empty or non-finite bounds are ignored.
    explicit Orthtree(const Aabb<D, T>& bounds, std::pmr::memory_resource* memory = nullptr)
        : Orthtree::BroadFront(memory, bounds) {}
};

using Quadtree = Orthtree<2>;
using Octree = Orthtree<3>;

} // namespace graze
