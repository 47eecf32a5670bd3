// Box3D's names for what box_worlds.hpp calls.

#include "convert.hpp"

#include <peers/box_worlds.hpp>

#include <box3d/box3d.h>

namespace bench::with_box3d {
namespace {

const std::vector<Shape>& shapes = world_shapes(3);
const std::vector<Hull> hulls = converted(shapes, [](const Shape& shape) {
    if (shape.kind == Kind::hull) return to_shape<Kind::hull>(shape);
    return shape.kind == Kind::box ? to_shape<Kind::box>(shape) : Hull(nullptr, b3DestroyHull);
});

glm::vec3 from_vec(const b3Vec3& v) { return {v.x, v.y, v.z}; }

struct Box {
    static constexpr int dimension = 3;
    static constexpr bool shares_static_body = false;

    using WorldId = b3WorldId;
    using BodyId = b3BodyId;
    using ShapeId = b3ShapeId;
    using BodyType = b3BodyType;
    using Vec = b3Vec3;
    using Capsule = b3Capsule;
    using Proxy = b3ShapeProxy;
    using ContactData = b3ContactData;

    static constexpr auto static_body = b3_staticBody;
    static constexpr auto kinematic_body = b3_kinematicBody;
    static constexpr auto dynamic_body = b3_dynamicBody;
    static constexpr auto default_world_def = b3DefaultWorldDef;
    static constexpr auto default_body_def = b3DefaultBodyDef;
    static constexpr auto default_shape_def = b3DefaultShapeDef;
    static constexpr auto create_world = b3CreateWorld;
    static constexpr auto destroy_world = b3DestroyWorld;
    static constexpr auto create_body = b3CreateBody;
    static constexpr auto destroy_body = b3DestroyBody;
    static constexpr auto destroy_shape = b3DestroyShape;
    static constexpr auto step = b3World_Step;
    static constexpr auto profile = b3World_GetProfile;
    static constexpr auto enable_sleeping = b3World_EnableSleeping;
    static constexpr auto rebuild_static_tree = b3World_RebuildStaticTree;
    static constexpr auto cast_ray = b3World_CastRayClosest;
    static constexpr auto cast_shape = b3World_CastShape;
    static constexpr auto overlap_shape = b3World_OverlapShape;
    static constexpr auto set_transform = b3Body_SetTransform;
    static constexpr auto set_velocity = b3Body_SetLinearVelocity;
    static constexpr auto set_spin = b3Body_SetAngularVelocity;
    static constexpr auto set_awake = b3Body_SetAwake;
    static constexpr auto contact_data = b3Body_GetContactData;
    static constexpr auto visitor_count = b3Shape_GetSensorCapacity;

    static b3QueryFilter sees_all() {
        b3QueryFilter filter{};
        filter.categoryBits = filter.maskBits = ~std::uint64_t{0};
        return filter;
    }

    static Vec vec(const glm::vec3& v) { return to_vec(v); }
    static b3Transform transform(const Pose& pose) { return place(0, pose); }
    static Vec spin(const glm::vec3& v) { return to_vec(v); }
    static Proxy proxy(const Vec* points, int count, float radius) { return {points, count, radius}; }
    static const b3Manifold& manifold_of(const ContactData& contact) { return contact.manifolds[0]; }

    static Body read_body(BodyId id, std::size_t shape) {
        const auto [p, q] = b3Body_GetTransform(id);
        const Pose pose{from_vec(p), glm::normalize(glm::quat(q.s, from_vec(q.v)))};
        return {shape, pose, from_vec(b3Body_GetLinearVelocity(id)), from_vec(b3Body_GetAngularVelocity(id))};
    }

    static ShapeId attach(BodyId body, const b3ShapeDef& def, std::size_t index, const Pose*) {
        const Shape& shape = shapes[index];
        if (shape.kind == Kind::ball) {
            const b3Sphere sphere = to_shape<Kind::ball>(shape);
            return b3CreateSphereShape(body, &def, &sphere);
        }
        if (shape.kind == Kind::capsule) {
            const Capsule capsule = to_shape<Kind::capsule>(shape);
            return b3CreateCapsuleShape(body, &def, &capsule);
        }
        return b3CreateHullShape(body, &def, hulls[index].get());
    }

    static float keep_nearest(ShapeId, b3Pos, Vec, float fraction, std::uint64_t, int, int, void* found) {
        *static_cast<Found*>(found) = {1, fraction};
        return fraction;
    }
};

[[maybe_unused]] const bool entered_worlds = peers::enter_box_worlds<Box>("Box3D");

} // namespace
} // namespace bench::with_box3d
