#pragma once

#include <workloads/job.hpp>
#include <workloads/shapes.hpp>

#include <box2d/collision.h>

// The workloads in Box2D's types.

namespace bench::with_box2d {

inline b2Vec2 to_vec(const glm::vec3& v) { return {v.x, v.y}; }

inline constexpr auto place = [](const auto&, const Pose& pose) {
    const glm::quat& q = pose.rotation;
    return b2Transform{to_vec(pose.position), {q.w * q.w - q.z * q.z, 2 * q.w * q.z}};
};

template <Kind K>
auto to_shape(const Shape& shape) {
    if constexpr (K == Kind::ball) {
        return b2Circle{{0, 0}, shape.radius};
    } else if constexpr (K == Kind::capsule) {
        return b2Capsule{to_vec(-shape.half), to_vec(shape.half), shape.radius};
    } else if constexpr (K == Kind::box) {
        return b2MakeBox(shape.half.x, shape.half.y);
    } else {
        const auto points = converted(shape.points, to_vec);
        const b2Hull hull = b2ComputeHull(points.data(), static_cast<int>(points.size()));
        return b2MakePolygon(&hull, shape.radius);
    }
}

} // namespace bench::with_box2d
