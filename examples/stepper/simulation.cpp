#include "stepper/simulation.hpp"

#include <graze/query/mass.hpp>

#include <algorithm>
#include <cmath>

namespace stepper {
namespace {

// A swept collider turns the shorter way, and the solver takes turns to be small.
constexpr float max_turn = 0.75f; // Radians a step.

void move_by(Body& body, const Move& move) {
    if (move.shift == glm::vec3(0) && move.turn == glm::vec3(0)) return;
    const glm::vec3 center = body.center() + move.shift;
    const auto turn = graze::Rotation3::from_axis_angle(move.turn, glm::length(move.turn));
    body.pose.rotation = (turn * body.pose.rotation).normalized();
    body.pose.position = center - body.pose.rotation * body.centroid;
}

void halt(Body& body, const graze::Pose3& pose) {
    body.pose = pose;
    body.velocity = body.spin = body.force = body.torque = glm::vec3(0);
    body.last_move = body.correction = {};
}

} // namespace

graze::Result<graze::ColliderId> Simulation::add(const graze::AnyShape3& shape,
                                                 const graze::ColliderOptions<3>& options, float mass,
                                                 const Material& material) {
    if (!std::isfinite(mass) || mass < 0)
        return graze::Error{graze::ErrorCode::out_of_range, "a body's mass must be finite and not negative"};
    Body body{.pose = options.pose, .material = material, .is_fast = options.is_fast && !options.is_static};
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
        move_by(body, body.last_move);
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
    stops_.assign(bodies_.size(), 1);
    for (const graze::Contact3& contact : world.contacts()) {
        for (const std::uint32_t i : {contact.a.index, contact.b.index})
            if (bodies_[i].is_fast && bodies_[i].inverse_mass > 0) stops_[i] = std::min(stops_[i], contact.t);
    }
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        if (stops_[i] == 1) continue;
        Body& body = bodies_[i];
        move_by(body, {body.last_move.shift * (stops_[i] - 1), body.last_move.turn * (stops_[i] - 1)});
        // Unlike `set_pose`, this does not sweep it back from beyond what it hit.
        (void)world.teleport(body.collider, body.pose);
    }
}

void Simulation::respond(float dt) {
    for (const graze::Contact3& contact : world.contacts())
        bodies_.resize(std::max<std::size_t>({bodies_.size(), contact.a.index + 1, contact.b.index + 1}));
    put_back_fast_bodies();
    solver_.solve(bodies_, stops_, world.contacts(), settings, dt);
}

} // namespace stepper
