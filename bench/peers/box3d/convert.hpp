#pragma once

#include <workloads/job.hpp>
#include <workloads/shapes.hpp>

#include <box3d/collision.h>

#include <iterator>

// The workloads in Box3D's types, and its answers in ours. It has no true cylinder.

namespace bench::with_box3d {

template <class X>
using Owner = std::unique_ptr<X, void (*)(X*)>;
using Hull = Owner<b3HullData>;

inline b3Vec3 to_vec(const glm::vec3& v) { return {v.x, v.y, v.z}; }

inline constexpr auto place = [](const auto&, const Pose& pose) {
    const glm::quat& q = pose.rotation;
    return b3Transform{to_vec(pose.position), {{q.x, q.y, q.z}, q.w}};
};

inline Hull to_hull(const std::vector<b3Vec3>& points) {
    constexpr int most_vertices = 44; // So many surely fit its limit of 128 edges.
    return {b3CreateHull(points.data(), static_cast<int>(points.size()), most_vertices), b3DestroyHull};
}

template <Kind K>
auto to_shape(const Shape& shape) {
    if constexpr (K == Kind::ball) {
        return b3Sphere{{0, 0, 0}, shape.radius};
    } else if constexpr (K == Kind::capsule) {
        return b3Capsule{to_vec(-shape.half), to_vec(shape.half), shape.radius};
    } else if constexpr (K == Kind::box) {
        const b3BoxHull box = b3MakeBoxHull(shape.half.x, shape.half.y, shape.half.z);
        return Hull(b3CloneHull(&box.base), b3DestroyHull);
    } else {
        return to_hull(converted(shape.points, to_vec));
    }
}

inline b3ShapeProxy proxy_of(const b3Sphere& s) { return {&s.center, 1, s.radius}; }
inline b3ShapeProxy proxy_of(const b3Capsule& s) { return {&s.center1, 2, s.radius}; }
inline b3ShapeProxy proxy_of(const Hull& s) { return {b3GetHullPoints(s.get()), s->vertexCount, 0}; }

/// `fill(manifold, capacity)` works in `frame`. Points that are only nearly touching count as misses.
template <class Fill>
Found manifold_in(const b3Transform& frame, Fill fill) {
    b3LocalManifoldPoint points[32];
    b3LocalManifold manifold{};
    manifold.points = points;
    fill(&manifold, static_cast<int>(std::size(points)));
    Found found;
    if (manifold.pointCount > 0) keep(b3RotateVector(frame.q, manifold.normal));
    for (int i = 0; i < manifold.pointCount; ++i) {
        keep(b3TransformPoint(frame, points[i].point));
        found.add_contact(-points[i].separation);
    }
    return found;
}

} // namespace bench::with_box3d
