#pragma once

#include <workloads/piles.hpp>
#include <workloads/world_rows.hpp>

namespace bench::peers {

/// Box2D and Box3D each put here, by dimension, what records the pile of a row.
inline std::shared_ptr<Tape> (*recorders[4])(Play) = {};

inline std::shared_ptr<Tape> tape_of(const WorldRow& row) { return recorders[row.dimension](row.play); }

} // namespace bench::peers
