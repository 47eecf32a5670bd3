#pragma once

#include "piles.hpp"
#include "with_graze.hpp"
#include "world_rows.hpp"

// The rows on whole worlds, on graze. A frame is every `add`, `remove` and `set_pose`, and `collide(world)`.

namespace bench::with_graze {

/// `world_shapes`, converted.
template <int D>
const std::vector<graze::AnyShape<D>>& any_shapes() {
    static const auto all = converted(world_shapes(D), [](const Shape& shape) -> graze::AnyShape<D> {
        switch (shape.kind) {
        case Kind::ball: return to_shape<D, Kind::ball>(shape);
        case Kind::capsule: return to_shape<D, Kind::capsule>(shape);
        case Kind::box: return to_shape<D, Kind::box>(shape);
        default: return to_shape<D, Kind::hull>(shape);
        }
    });
    return all;
}

/// Only a pile needs a tape.
std::unique_ptr<Job> world_job(const WorldRow& row, const std::shared_ptr<Tape>& tape = {});

} // namespace bench::with_graze
