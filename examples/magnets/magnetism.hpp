#pragma once

#include "magnets/piece.hpp"
#include "stepper/body.hpp"

namespace magnets {

/// Forces grow no more below this distance.
inline constexpr float least_distance = 0.2f;

/// The push on something at `offset` from a pole: `coupling` over the cube of the distance. A negative one pulls.
[[nodiscard]] glm::vec3 pole_force(const glm::vec3& offset, float coupling);

/// Adds the forces between two pieces to both bodies, equal and opposite. `source` is a magnet or a magnetised coin,
/// and is a magnet if `target` is one.
void add_forces(const Piece& source, stepper::Body& source_body, const Piece& target, stepper::Body& target_body);

/// Makes `coin` the next link of a chain after `holder`, unless that is too weak or `coin` is not paramagnetic.
/// Its pole is on the side away from its holder's.
bool magnetise(Piece& coin, const stepper::Body& coin_body, const Piece& holder, const stepper::Body& holder_body);

} // namespace magnets
