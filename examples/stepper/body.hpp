#pragma once

#include <graze/world/collider.hpp>

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

namespace stepper {

/// How a body meets others, and the air.
struct Material {
    float friction = 0.5f; ///< A pair has the geometric mean of its two.
    float restitution = 0; ///< The share of its speed that a bounce keeps. A pair has the greater.
    float drag = 0;        ///< The rate at which velocity decays, per second.
    float spin_drag = 0;   ///< The same for spin.
    float rolling = 0; ///< Resistance to rolling and rocking: the most torque for a unit load. A pair has the greater.
};

/// A step's worth of movement.
struct Move {
    glm::vec3 shift{0}; ///< Of the centre of mass.
    glm::vec3 turn{0};  ///< The axis times the angle.
};

/// A rigid body. Vectors are in the world's frame unless they say otherwise.
///
/// With an `inverse_mass` of 0 nothing pushes it: it is scenery, or is kinematic and goes where its velocity takes it.
struct Body {
    graze::ColliderId collider{};
    graze::Pose3 pose{};             ///< Of the shape. `Simulation::place` sets it.
    glm::vec3 velocity{0};           ///< Of the centre of mass.
    glm::vec3 spin{0};               ///< The axis times radians per second.
    float inverse_mass = 0;          ///< 0 for a body that nothing pushes.
    glm::mat3 inverse_inertia{0.0f}; ///< About the centre of mass, in the shape's frame.
    glm::vec3 centroid{0};           ///< The centre of mass, in the shape's frame.
    glm::vec3 force{0};              ///< The sum of those that have yet to act.
    glm::vec3 torque{0};             ///< Likewise, about the centre of mass.
    Material material{};
    bool is_fast = false; ///< Whether its collider is swept.
    bool merges = false;  ///< Whether its collider merges its contacts.
    Move last_move{};     ///< What the last `integrate` did.
    float kept_share = 1; ///< Of that move: less than 1 if it is fast and was put back.
    Move correction{};    ///< What the next one adds to the velocity's move, to keep the body out of others.

    [[nodiscard]] glm::vec3 center() const { return pose * centroid; }

    [[nodiscard]] glm::vec3 velocity_at(const glm::vec3& point) const {
        return velocity + glm::cross(spin, point - center());
    }

    [[nodiscard]] glm::mat3 world_inverse_inertia() const {
        const glm::mat3 axes(pose.rotation * glm::vec3(1, 0, 0), pose.rotation * glm::vec3(0, 1, 0),
                             pose.rotation * glm::vec3(0, 0, 1));
        return axes * inverse_inertia * glm::transpose(axes);
    }

    /// Where it was at a share `t` of its last move. What is not fast counts as standing still, as it does to the
    /// world.
    [[nodiscard]] graze::Pose3 pose_at(float t) const {
        return is_fast ? moved({last_move.shift * (t - kept_share), last_move.turn * (t - kept_share)}) : pose;
    }

    /// The pose that a move would give it.
    [[nodiscard]] graze::Pose3 moved(const Move& move) const {
        if (move.shift == glm::vec3(0) && move.turn == glm::vec3(0)) return pose;
        const auto turn = graze::Rotation3::from_axis_angle(move.turn, glm::length(move.turn));
        const graze::Rotation3 rotation = (turn * pose.rotation).normalized();
        return {center() + move.shift - rotation * centroid, rotation};
    }

    /// It acts for one step, in the next `integrate` or `respond`.
    void add_force(const glm::vec3& added, const glm::vec3& point) {
        force += added;
        torque += glm::cross(point - center(), added);
    }

    /// It acts at once.
    void add_impulse(const glm::vec3& impulse, const glm::vec3& point) {
        velocity += impulse * inverse_mass;
        spin += world_inverse_inertia() * glm::cross(point - center(), impulse);
    }
};

} // namespace stepper
