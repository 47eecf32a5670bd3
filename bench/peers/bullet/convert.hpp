#pragma once

#include <workloads/shapes.hpp>

#include <btBulletCollisionCommon.h>

#include <memory>

// The workloads in Bullet's types. Margins are zero, so that its shapes are the same as everyone's.

namespace bench::with_bullet {

using OwnedShape = std::unique_ptr<btConvexShape>;

inline btVector3 to_vec(const glm::vec3& v) { return {v.x, v.y, v.z}; }

inline btTransform place(const OwnedShape&, const Pose& pose) {
    const btQuaternion rotation(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
    return btTransform(rotation, to_vec(pose.position));
}

inline OwnedShape to_shape(const Shape& shape) {
    switch (shape.kind) {
    case Kind::ball: return std::make_unique<btSphereShape>(shape.radius);
    case Kind::capsule: return std::make_unique<btCapsuleShape>(shape.radius, 2 * shape.half.y);
    case Kind::cylinder: {
        auto cylinder = std::make_unique<btCylinderShape>(btVector3(shape.radius, shape.half.y, shape.radius));
        cylinder->setMargin(0);
        return cylinder;
    }
    case Kind::box: {
        auto box = std::make_unique<btBoxShape>(to_vec(shape.half));
        box->setMargin(0);
        box->initializePolyhedralFeatures();
        return box;
    }
    case Kind::hull:
    case Kind::rounded_hull: break;
    }
    auto hull = std::make_unique<btConvexHullShape>();
    hull->setMargin(0);
    for (const glm::vec3& point : shape.points) hull->addPoint(to_vec(point));
    hull->initializePolyhedralFeatures(); // Without faces, a hull gets one contact point a call.
    return hull;
}

} // namespace bench::with_bullet
