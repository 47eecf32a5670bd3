#pragma once

#include <workloads/job.hpp>
#include <workloads/worlds.hpp>

namespace bench::peers {

/// A world of Box2D or Box3D, whose calls `Box` names. The settings are the defaults, but nothing sleeps unless told
/// to.
template <class Box>
class BoxStage {
public:
    struct Collider {
        typename Box::BodyId body; ///< Null for a shape on the ground's body.
        typename Box::ShapeId shape;
    };

    struct Cast {
        typename Box::Vec origin, move;
        typename Box::Capsule capsule;
    };

    explicit BoxStage(float gravity = 0, std::size_t static_count = 0) {
        auto def = Box::default_world_def();
        def.gravity = Box::vec({0, -gravity, 0});
        def.enableSleep = false;
        def.capacity.staticShapeCount = static_cast<int>(static_count);
        def.capacity.staticBodyCount = Box::shares_static_body ? 0 : static_cast<int>(static_count);
        id_ = Box::create_world(&def);
        ground_ = Box::create_body(id_, &body_def_);
    }

    explicit BoxStage(const std::vector<Body>& scenery) : BoxStage(0, scenery.size()) {
        shape_def_.invokeContactCreation = shape_def_.updateBodyMass = false;
        for (const Body& body : scenery) add(body, Box::static_body, Role::scenery);
        shape_def_ = Box::default_shape_def();
        step();
    }

    BoxStage(const BoxStage&) = delete;
    BoxStage& operator=(const BoxStage&) = delete;
    ~BoxStage() { Box::destroy_world(id_); }

    static Body prepare(const Body& body) { return body; }

    static Cast to_cast(const Placed& probe) {
        const Shape& shape = world_shapes(Box::dimension)[probe.shape];
        const glm::vec3 axis = probe.pose.rotation * shape.half;
        return {Box::vec(probe.pose.position), Box::vec(probe.move), {Box::vec(-axis), Box::vec(axis), shape.radius}};
    }

    /// It meets everything, unless a collider with a role was added before.
    Collider add(const Body& body, typename Box::BodyType type) {
        if (Box::shares_static_body && type == Box::static_body)
            return {{}, Box::attach(ground_, shape_def_, body.shape, &body.pose)};
        const auto transform = Box::transform(body.pose);
        body_def_.type = type;
        body_def_.position = transform.p;
        body_def_.rotation = transform.q;
        body_def_.linearVelocity = Box::vec(body.velocity);
        body_def_.angularVelocity = Box::spin(body.spin);
        body_def_.isBullet = body.shape == fast_bullet_shape;
        const auto id = Box::create_body(id_, &body_def_);
        return {id, Box::attach(id, shape_def_, body.shape, nullptr)};
    }

    Collider add(const Body& body, typename Box::BodyType type, Role role) {
        shape_def_.filter.categoryBits = role == Role::body ? 2 : 1;
        shape_def_.filter.maskBits = role == Role::body ? 1 : 2;
        shape_def_.isSensor = role == Role::trigger;
        shape_def_.enableSensorEvents = role != Role::scenery;
        return add(body, type);
    }

    static void remove(Collider collider) {
        if (collider.body.index1 == 0) Box::destroy_shape(collider.shape, false);
        else Box::destroy_body(collider.body);
    }

    void optimize() { Box::rebuild_static_tree(id_); }
    void allow_sleep() { Box::enable_sleeping(id_, true); }

    /// Returns the seconds of collision, by the world's own profile. They leave out the solver, and so the new bounds
    /// of moved shapes, which are found along with it.
    double step() {
        Box::step(id_, frame_time, 4);
        const auto profile = Box::profile(id_);
        return 1e-3 * double{profile.pairs + profile.collide + profile.refit + profile.bullets + profile.sensors};
    }

    [[nodiscard]] Found ray(const Placed& probe) const {
        const auto hit = Box::cast_ray(id_, Box::vec(probe.pose.position), Box::vec(probe.move), Box::sees_all());
        return hit.hit ? Found{1, hit.fraction} : Found{};
    }

    [[nodiscard]] Found sweep(const Cast& cast) const {
        return first_hit(cast.origin, Box::proxy(&cast.capsule.center1, 2, cast.capsule.radius), cast.move);
    }

    [[nodiscard]] Found sweep_bullet(const glm::vec3& from, const glm::vec3& move) const {
        return first_hit(Box::vec(from), bullet_, Box::vec(move));
    }

    [[nodiscard]] int overlaps(const glm::vec3& center, float radius) const {
        const auto ball = Box::proxy(&zero, 1, radius);
        const auto count_one = [](typename Box::ShapeId, void* total) { return ++*static_cast<int*>(total) > 0; };
        int count = 0;
        Box::overlap_shape(id_, Box::vec(center), &ball, Box::sees_all(), count_one, &count);
        return count;
    }

private:
    static constexpr typename Box::Vec zero{};

    [[nodiscard]] Found first_hit(typename Box::Vec origin, const typename Box::Proxy& proxy,
                                  typename Box::Vec move) const {
        Found found;
        Box::cast_shape(id_, origin, &proxy, move, Box::sees_all(), Box::keep_nearest, &found);
        return found;
    }

    typename Box::WorldId id_;
    typename Box::BodyId ground_;
    decltype(Box::default_body_def()) body_def_ = Box::default_body_def();
    decltype(Box::default_shape_def()) shape_def_ = Box::default_shape_def();
    typename Box::Proxy bullet_ = Box::proxy(&zero, 1, world_shapes(Box::dimension)[fast_bullet_shape].radius);
};

} // namespace bench::peers
