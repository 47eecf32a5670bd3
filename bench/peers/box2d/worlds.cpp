// Box2D's names for what box_worlds.hpp calls.

#include "convert.hpp"

#include <peers/box_worlds.hpp>

#include <box2d/box2d.h>

namespace bench::with_box2d {
namespace {

const std::vector<Shape>& shapes = world_shapes(2);
const std::vector<b2Polygon> polygons = converted(shapes, [](const Shape& shape) {
    if (shape.kind == Kind::hull) return to_shape<Kind::hull>(shape);
    return shape.kind == Kind::box ? to_shape<Kind::box>(shape) : b2Polygon{};
});

struct Box {
    static constexpr int dimension = 2;
    static constexpr bool shares_static_body = true; // That is the cheaper way here.

    using WorldId = b2WorldId;
    using BodyId = b2BodyId;
    using ShapeId = b2ShapeId;
    using BodyType = b2BodyType;
    using Vec = b2Vec2;
    using Capsule = b2Capsule;
    using Proxy = b2ShapeProxy;
    using ContactData = b2ContactData;

    static constexpr auto static_body = b2_staticBody;
    static constexpr auto kinematic_body = b2_kinematicBody;
    static constexpr auto dynamic_body = b2_dynamicBody;
    static constexpr auto default_world_def = b2DefaultWorldDef;
    static constexpr auto default_body_def = b2DefaultBodyDef;
    static constexpr auto default_shape_def = b2DefaultShapeDef;
    static constexpr auto create_world = b2CreateWorld;
    static constexpr auto destroy_world = b2DestroyWorld;
    static constexpr auto create_body = b2CreateBody;
    static constexpr auto destroy_body = b2DestroyBody;
    static constexpr auto destroy_shape = b2DestroyShape;
    static constexpr auto step = b2World_Step;
    static constexpr auto profile = b2World_GetProfile;
    static constexpr auto enable_sleeping = b2World_EnableSleeping;
    static constexpr auto rebuild_static_tree = b2World_RebuildStaticTree;
    static constexpr auto cast_ray = b2World_CastRayClosest;
    static constexpr auto cast_shape = b2World_CastShape;
    static constexpr auto overlap_shape = b2World_OverlapShape;
    static constexpr auto set_transform = b2Body_SetTransform;
    static constexpr auto set_velocity = b2Body_SetLinearVelocity;
    static constexpr auto set_spin = b2Body_SetAngularVelocity;
    static constexpr auto set_awake = b2Body_SetAwake;
    static constexpr auto contact_data = b2Body_GetContactData;
    static constexpr auto visitor_count = b2Shape_GetSensorCapacity;

    static b2QueryFilter sees_all() {
        b2QueryFilter filter{};
        filter.categoryBits = filter.maskBits = ~std::uint64_t{0};
        return filter;
    }

    static Vec vec(const glm::vec3& v) { return to_vec(v); }
    static b2Transform transform(const Pose& pose) { return place(0, pose); }
    static float spin(const glm::vec3& v) { return v.z; }
    static Proxy proxy(const Vec* points, int count, float radius) { return b2MakeProxy(points, count, radius); }
    static const b2Manifold& manifold_of(const ContactData& contact) { return contact.manifold; }

    static Body read_body(BodyId id, std::size_t shape) {
        const auto [p, q] = b2Body_GetTransform(id);
        const Vec v = b2Body_GetLinearVelocity(id);
        const Pose pose{{p.x, p.y, 0}, glm::angleAxis(std::atan2(q.s, q.c), glm::vec3(0, 0, 1))};
        return {shape, pose, {v.x, v.y, 0}, {0, 0, b2Body_GetAngularVelocity(id)}};
    }

    /// `offset` is the shape's pose on its body, or null.
    static ShapeId attach(BodyId body, const b2ShapeDef& def, std::size_t index, const Pose* offset) {
        const Shape& shape = shapes[index];
        const b2Transform frame = offset ? transform(*offset) : b2Transform_identity;
        if (shape.kind == Kind::ball) {
            const b2Circle circle{frame.p, shape.radius};
            return b2CreateCircleShape(body, &def, &circle);
        }
        if (shape.kind == Kind::capsule) {
            const Capsule capsule{b2TransformPoint(frame, vec(-shape.half)), b2TransformPoint(frame, vec(shape.half)),
                                  shape.radius};
            return b2CreateCapsuleShape(body, &def, &capsule);
        }
        if (!offset) return b2CreatePolygonShape(body, &def, &polygons[index]);
        const b2Polygon moved = b2TransformPolygon(frame, &polygons[index]);
        return b2CreatePolygonShape(body, &def, &moved);
    }

    static float keep_nearest(ShapeId, b2Pos, Vec, float fraction, void* found) {
        *static_cast<Found*>(found) = {1, fraction};
        return fraction;
    }
};

[[maybe_unused]] const bool entered_worlds = peers::enter_box_worlds<Box>("Box2D");

} // namespace
} // namespace bench::with_box2d
