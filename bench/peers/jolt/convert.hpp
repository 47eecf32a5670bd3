#pragma once

#include <workloads/job.hpp>
#include <workloads/shapes.hpp>

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/RegisterTypes.h>

// The workloads in Jolt's types. Convex radii are zero, so that its shapes are the same as everyone's.

namespace bench::with_jolt {

/// Must come before any other use of Jolt. Later calls do nothing.
inline void start() {
    if (JPH::Factory::sInstance) return;
    JPH::RegisterDefaultAllocator();
    static JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
}

inline JPH::Vec3 to_vec(const glm::vec3& v) { return {v.x, v.y, v.z}; }
inline JPH::Quat to_quat(const glm::quat& q) { return {q.x, q.y, q.z, q.w}; }

/// Jolt places a shape by its centre of mass.
inline JPH::Mat44 place(const JPH::ShapeRefC& shape, const Pose& pose) {
    return JPH::Mat44::sRotationTranslation(to_quat(pose.rotation), to_vec(pose.position))
        .PreTranslated(shape->GetCenterOfMass());
}

inline JPH::ShapeRefC to_shape(const Shape& shape) {
    switch (shape.kind) {
    case Kind::ball: return new JPH::SphereShape(shape.radius);
    case Kind::capsule: return new JPH::CapsuleShape(shape.half.y, shape.radius);
    case Kind::box: return new JPH::BoxShape(to_vec(shape.half), 0);
    case Kind::cylinder: return new JPH::CylinderShape(shape.half.y, shape.radius, 0);
    case Kind::hull:
    case Kind::rounded_hull: break;
    }
    const auto points = converted(shape.points, to_vec);
    return JPH::ConvexHullShapeSettings(points.data(), static_cast<int>(points.size()), 0).Create().Get();
}

} // namespace bench::with_jolt
