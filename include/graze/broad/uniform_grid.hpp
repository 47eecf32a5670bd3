#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>
#include <graze/broad/detail/grid/grid_index.hpp>

namespace graze {

/// A `BroadPhase` that files boxes in equal cubic cells, without limit in any direction. Best for boxes of like size.
///
/// Boxes too large for a cell, and the excess of a crowded one, go to a bounding volume hierarchy beside the grid.
/// Where the boxes lie far apart, it also keeps one over them all, so that rays and large queries skip the empty cells.
template <int D, Scalar T>
class UniformGrid : public detail::BroadPhaseBase<D, T, detail::GridIndex<D, T>> {
public:
    /// Chooses the cell size from the boxes, anew as they change.
    UniformGrid() : UniformGrid(T(0)) {}

    /// `memory` must outlive this and its copies. Null means the default resource.
    template <std::convertible_to<std::pmr::memory_resource*> Memory>
    explicit UniformGrid(Memory memory) : UniformGrid(T(0), memory) {} // A template, so that 0 is a cell size.

    /// The best `cell_size` is the longest side of the common boxes. One that is not positive and finite is ignored.
    explicit UniformGrid(T cell_size, std::pmr::memory_resource* memory = nullptr)
        : UniformGrid(cell_size, Aabb<D, T>{}, memory) {}

    /// Puts the corner of a cell at `bounds.min`. Only a hint: boxes may lie anywhere, and non-finite bounds are
    /// ignored.
    UniformGrid(T cell_size, const Aabb<D, T>& bounds, std::pmr::memory_resource* memory = nullptr)
        : UniformGrid::BroadPhaseBase(memory, cell_size, bounds) {}
};

#define GRAZE_DETAIL_UNIFORM_GRID_CODE(EMIT, D)                                                                        \
    EMIT class detail::BroadPhaseBase<D, float, detail::GridIndex<D, float>>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_UNIFORM_GRID_CODE)

} // namespace graze
