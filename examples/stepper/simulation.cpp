#include "stepper/simulation.hpp"

#include <graze/query/mass.hpp>

#include <algorithm>
#include <cmath>

namespace stepper {
namespace {

// A swept collider turns the shorter way, and the solver takes turns to be small.
constexpr float max_turn = 0.75f; // Radians a step.

void halt(Body& body, const graze::Pose3& pose) {
    body.pose = pose;
    body.velocity = body.spin = body.force = body.torque = glm::vec3(0);
    body.last_move = body.correction = {};
}

/// How far the last move of a fast body took a point of it.
glm::vec3 travel_at(const Body& body, const glm::vec3& point) {
    return body.is_fast ? body.last_move.shift + glm::cross(body.last_move.turn, point - body.center()) : glm::vec3(0);
}

/// The share of the step to keep. The world reports no hit for bodies that began in touch, unless they go far in.
float time_to_stop(const graze::Contact3& contact, const Body& a, const Body& b, float max_sinking) {
    float t = contact.t;
    for (const auto& point : contact.manifold.points) {
        if (point.depth <= max_sinking) continue;
        const float closing =
            glm::dot(travel_at(a, point.position) - travel_at(b, point.position), contact.manifold.normal);
        if (closing > max_sinking) t = std::min(t, std::max(contact.t - point.depth / closing, 0.0f));
    }
    return t;
}

} // namespace

graze::Result<graze::ColliderId> Simulation::add(const graze::AnyShape3& shape,
                                                 const graze::ColliderOptions<3>& options, float mass,
                                                 const Material& material) {
    if (!std::isfinite(mass) || mass < 0)
        return graze::Error{graze::ErrorCode::out_of_range, "a body's mass must be finite and not negative"};
    Body body{.pose = options.pose,
              .material = material,
              .is_fast = options.is_fast && !options.is_static,
              .merges = options.merge_contacts};
    if (mass > 0) {
        const auto solid = graze::mass_properties(shape);
        if (!solid) return solid.error();
        if (solid->volume <= 0) return graze::Error{graze::ErrorCode::unsupported, "a body with mass needs a volume"};
        body.inverse_mass = 1 / mass;
        body.inverse_inertia = glm::inverse(solid->inertia / solid->volume) / mass;
        body.centroid = solid->centroid;
    }
    const auto id = world.add(shape, options);
    if (!id) return id;
    body.collider = *id;
    bodies_.resize(std::max<std::size_t>(bodies_.size(), id->index + 1));
    bodies_[id->index] = body;
    return id;
}

graze::Result<void> Simulation::remove(graze::ColliderId id) {
    const auto removed = world.remove(id);
    if (removed && id.index < bodies_.size()) bodies_[id.index] = {};
    return removed;
}

graze::Result<void> Simulation::place(graze::ColliderId id, const graze::Pose3& pose) {
    const auto placed = world.teleport(id, pose);
    if (placed && id.index < bodies_.size()) halt(bodies_[id.index], pose);
    return placed;
}

void Simulation::integrate(float dt) {
    for (Body& body : bodies_) {
        body.velocity += body.force * (body.inverse_mass * dt);
        if (body.torque != glm::vec3(0)) body.spin += body.world_inverse_inertia() * body.torque * dt;
        body.force = body.torque = glm::vec3(0);
        body.last_move = {body.velocity * dt + body.correction.shift, body.spin * dt + body.correction.turn};
        body.correction = {};
        if (const float angle = glm::length(body.last_move.turn); angle > max_turn) {
            body.last_move.turn *= max_turn / angle;
            body.spin *= max_turn / angle;
        }
        body.pose = body.moved(body.last_move);
        body.kept_share = 1;
    }
}

void Simulation::update_colliders() {
    for (Body& body : bodies_) {
        if (!body.collider || world.set_pose(body.collider, body.pose)) continue;
        if (const auto pose = world.pose(body.collider)) halt(body, *pose);
        else body = {};
    }
}

void Simulation::put_back_fast_bodies() {
    for (const graze::Contact3& contact : world.contacts()) {
        const float t = time_to_stop(contact, bodies_[contact.a.index], bodies_[contact.b.index], settings.max_sinking);
        for (const graze::ColliderId id : {contact.a, contact.b}) {
            Body& body = bodies_[id.index];
            if (!body.is_fast || body.inverse_mass == 0 || t >= body.kept_share) continue;
            body.pose = body.pose_at(t);
            body.kept_share = t;
            // Unlike `set_pose`, this does not sweep it back from beyond what it hit.
            (void)world.teleport(id, body.pose);
        }
    }
}

void Simulation::respond(float dt) {
    for (const graze::Contact3& contact : world.contacts())
        bodies_.resize(std::max<std::size_t>({bodies_.size(), contact.a.index + 1, contact.b.index + 1}));
    put_back_fast_bodies();
    patches_.swap(old_patches_);
    make_patches(bodies_, world.contacts(), old_patches_, patches_);
    solver_.solve(bodies_, patches_, settings, dt);
}

} // namespace stepper
