#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <vector>

// Convex shapes in no library's terms. In 2D, z is 0 and rotations are about z.

namespace bench {

enum class Kind { ball, capsule, box, hull, cylinder, rounded_hull };

/// About one unit across, and centred on the origin. Capsules and cylinders lie along y.
struct Shape {
    Kind kind{};
    glm::vec3 half{0};             ///< A box's half extents, or half of an axis.
    float radius = 0;              ///< Of a ball, capsule or cylinder, or of a hull's rounding.
    std::vector<glm::vec3> points; ///< A hull's vertices: 8 in 2D, counter-clockwise, and 32 in 3D.
};

struct Pose {
    glm::vec3 position{0};
    glm::quat rotation = glm::identity<glm::quat>();
};

/// Few enough shapes to stay in the processor's cache.
inline constexpr std::size_t pool_size = 64;

/// The same `pool_size` shapes at every call.
std::vector<Shape> shape_pool(int dimension, Kind kind);

/// The farthest point along a unit direction.
glm::dvec3 support_point(const Shape& shape, const Pose& pose, const glm::dvec3& direction);

/// The shortest vector from `a` to `b`, which must be apart. It owes nothing to a library that is being timed.
glm::dvec3 gap_between(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b);

} // namespace bench
