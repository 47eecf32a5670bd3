#pragma once

#include "shapes.hpp"

#include <cstdint>

// Static geometry, and what probes it, in no library's terms.

namespace bench {

struct Soup {
    std::vector<glm::vec3> vertices;
    std::vector<std::uint32_t> indices; ///< Three a triangle, counter-clockwise from outside.
};

struct Line {
    glm::vec3 origin;
    glm::vec3 move;
};

struct Placed {
    std::size_t shape; ///< Its place in the pool.
    Pose pose;
    glm::vec3 move{0}; ///< In a sweep.
};

/// Closed and lumpy, 92 across, with `4 * across * across` triangles.
Soup torus(std::uint32_t across);

/// From all around the torus, in no order.
std::vector<Line> rays_at_torus();

/// Each dips up to 0.1 below the plane of some triangle.
std::vector<Placed> capsules_on(const Soup& soup);

/// Of samples, one unit apart.
inline constexpr std::uint32_t terrain_side = 1024;

/// No height is farther from zero.
inline constexpr float terrain_limit = 32;

/// Rolling hills, row after row. Every cell is flat, so it does not matter how it is cut.
std::vector<float> terrain_heights();
Soup terrain_as_soup();

/// 200 long, from 2 to 20 above the terrain, level or looking down.
std::vector<Line> lines_of_sight();

/// Each lies flat on the middle of some cell, sunk by 0.02.
std::vector<Placed> boxes_on_terrain();

/// Places 1 above the terrain, all over it.
std::vector<glm::vec3> scattered_places();

/// Places 1 above the terrain, under the four tyres of eight cars, over a second of driving.
std::vector<glm::vec3> tyre_places();

/// 49 rooms with doorways, stairs and pillars, in about 10,000 triangles of very mixed sizes.
Soup rooms();

/// Balls and capsules start clear, 1 to 2 above a floor or stair, and move 5 in any direction. Hulls dip 0.005 to 0.05
/// into one.
std::vector<Placed> visitors_of_rooms(Kind kind);

/// A rounded body and four wheels, in 1,024 triangles, centred on the origin and facing along z.
Soup car();

/// The second car of a pair whose first is at the origin: beside it or behind it, and from 0.3 apart to 0.3 deep.
std::vector<Pose> rival_cars(const glm::vec3& half_extents);

} // namespace bench
