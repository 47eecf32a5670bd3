#pragma once

#include "track.hpp"

#include <stepper/body.hpp>

#include <array>
#include <optional>

namespace racing {

inline constexpr float time_step = 1.0f / 60;
inline constexpr float top_speed = 58; ///< In metres a second, where the engine gives out.
inline constexpr float car_mass = 1200;

struct Input {
    float throttle = 0; ///< From -1 to 1. Against the car's motion, it brakes.
    float steering = 0; ///< From -1 to 1, which is to the left.
    bool handbrake = false;
    bool reset = false; ///< Puts the car back on the road, upright and at rest.
};

/// A car's measurements. In its own frame z is forward, x is to the left, and at rest the ground is at y = 0.
class Chassis {
public:
    static constexpr float clearance = 0.3f; ///< Under the box, at rest.
    static constexpr float droop = 0.11f;    ///< How far below its rest a tyre hangs in the air.
    static constexpr float travel = 0.24f;   ///< From there up to the bump stop.

    /// `size` is the whole car's, from the ground up. A side too short to make a steady car is lengthened.
    explicit Chassis(glm::vec3 size = {1.9f, 1.35f, 4.2f}) : size_(glm::max(size, glm::vec3(1.4f, 0.9f, 3))) {}

    [[nodiscard]] glm::vec3 size() const { return size_; }
    [[nodiscard]] float wheelbase() const { return 0.64f * size_.z; }
    /// Low enough that it slides before it rolls over.
    [[nodiscard]] glm::vec3 centroid() const { return {0, 0.22f * size_.x, 0}; }

    [[nodiscard]] graze::Obb3 box() const {
        return {{0, (size_.y + clearance) / 2, 0}, glm::vec3(size_.x, size_.y - clearance, size_.z) / 2.0f, {}};
    }

    /// The lowest point of a hanging tyre: front left, front right, rear left or rear right.
    [[nodiscard]] glm::vec3 tyre(std::size_t index) const {
        return {size_.x * (index % 2 == 0 ? 0.45f : -0.45f), -droop, wheelbase() * (index < 2 ? 0.5f : -0.5f)};
    }

private:
    glm::vec3 size_;
};

/// The ground under a tyre, or over it.
struct Tyre {
    glm::vec3 point{0};
    glm::vec3 normal{0, 1, 0};
    float depth = 0; ///< How far the hanging tyre would be in the ground; negative in the air.

    [[nodiscard]] bool touches() const { return depth >= 0; }
};

struct Car {
    stepper::Body& body;
    Chassis chassis;
    std::array<Tyre, 4> tyres{};
    float steering = 0; ///< It follows the input, a little late.
    float odometer = 0;
    TrackPlace place{};
    std::size_t checkpoints = 0; ///< How many it has passed in order, the start line included.
    double lap_start = 0;
    std::optional<double> best_lap{};
    std::optional<double> finish_time{};

    /// Negative in reverse.
    [[nodiscard]] float speed() const { return glm::dot(body.velocity, body.pose.rotation * glm::vec3(0, 0, 1)); }
    /// The curvature of its path at full steering, which is a little more than the tyres can hold.
    [[nodiscard]] float tightest_turn() const;
    /// Of the front wheels, in radians.
    [[nodiscard]] float wheel_angle() const;

    [[nodiscard]] std::size_t next_checkpoint() const { return checkpoints % checkpoint_count; }
    [[nodiscard]] std::size_t laps() const { return checkpoints == 0 ? 0 : (checkpoints - 1) / checkpoint_count; }
};

/// Adds one step's forces of the springs, tyres, engine and brakes to the car's body.
void drive(Car& car, const Input& input);

} // namespace racing
