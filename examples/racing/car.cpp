#include "car.hpp"

#include <algorithm>
#include <cmath>

// Each tyre carries a quarter of the car, so its forces are written as accelerations of that quarter.

namespace racing {
namespace {

/// `other_depth` is that of the tyre across the axle, to which an anti-roll bar ties this one.
float spring_load(float depth, float other_depth, float rising_speed) {
    constexpr float stiffness = 9.81f / Chassis::droop, bump_stop = 700, anti_roll = 25, damping = 8;
    constexpr float deepest_stop = 0.2f, fastest_rebound = 2.5f; // Or a buried tyre would launch the car.
    const float stroke = std::min(depth, Chassis::travel),
                other_stroke = std::clamp(other_depth, 0.0f, Chassis::travel);
    const float spring =
        stiffness * stroke + anti_roll * (stroke - other_stroke) + bump_stop * std::min(depth - stroke, deepest_stop);
    return rising_speed > fastest_rebound ? 0 : std::max(spring - damping * rising_speed, 0.0f);
}

/// Opposes `speed` with up to `most`, without reversing it within a step.
float resist(float speed, float most) { return -std::clamp(speed * 0.5f / time_step, -most, most); }

float traction(float throttle, float speed) {
    constexpr float engine = 12, brakes = 15, rolling = 0.8f, top_reverse_speed = 14;
    if (throttle == 0) return resist(speed, rolling);
    if (throttle * speed < 0 && std::abs(speed) > 1) return throttle * brakes;
    const float share = speed / (throttle > 0 ? top_speed : top_reverse_speed);
    return throttle * engine * (1 - share * share);
}

void add_tyre_force(Car& car, std::size_t index, const Input& input) {
    const Tyre& tyre = car.tyres[index];
    const graze::Pose3& pose = car.body.pose;
    constexpr float least_upright = 0.4f; // The cosine of the tilt beyond which a tyre lies on its side.
    if (!tyre.touches() || glm::dot(pose.rotation * glm::vec3(0, 1, 0), tyre.normal) < least_upright) return;

    const bool is_front = index < 2;
    const float angle = is_front ? car.wheel_angle() : 0;
    const glm::vec3 heading = pose.rotation * glm::vec3(std::sin(angle), 0, std::cos(angle));
    const glm::vec3 side = glm::normalize(glm::cross(tyre.normal, heading)), ahead = glm::cross(side, tyre.normal);
    const glm::vec3 point = pose * (car.chassis.tyre(index) + glm::vec3(0, Chassis::droop, 0));
    const glm::vec3 velocity = car.body.velocity_at(point);
    const float rolling_speed = glm::dot(velocity, ahead);
    const float load = spring_load(tyre.depth, car.tyres[index ^ 1].depth, glm::dot(velocity, tyre.normal));

    // The rear tyres hold better than the front ones, which keeps the tail in line until the handbrake locks them.
    const bool is_locked = input.handbrake && !is_front;
    const float grip = load * (is_locked ? 1.1f : is_front ? 1.7f : 2.0f);
    const float cornering = (is_front ? 25.0f : 36.0f) / (1 + std::abs(rolling_speed) / 8);
    const float across = std::clamp(-glm::dot(velocity, side) * cornering, -grip, grip);

    const bool is_on_grass = std::abs(car.place.offset) > road_half_width + 1;
    const float wanted = is_locked ? resist(rolling_speed, grip) : traction(input.throttle, rolling_speed);
    const float spare_grip = std::sqrt(grip * grip - 0.8f * across * across);
    const float along = std::clamp(wanted - (is_on_grass ? 0.25f * rolling_speed : 0), -spare_grip, spare_grip);

    // The linkage takes side forces in above the ground, at the roll centre.
    const glm::vec3 roll_center = point + pose.rotation * car.chassis.centroid() * 0.4f;
    car.body.add_force((tyre.normal * load + ahead * along) * (car_mass / 4), point);
    car.body.add_force(side * across * (car_mass / 4), roll_center);
}

} // namespace

float Car::tightest_turn() const { return 21 / std::max(speed() * speed(), 100.0f); }

float Car::wheel_angle() const {
    constexpr float understeer = 0.0016f; // The front tyres slip more than the rear, and need this much more angle.
    return steering * tightest_turn() * (chassis.wheelbase() + understeer * speed() * speed());
}

void drive(Car& car, const Input& input) {
    constexpr float steering_speed = 6, downforce = 0.002f;
    car.steering += std::clamp(input.steering - car.steering, -steering_speed * time_step, steering_speed * time_step);
    car.odometer += car.speed() * time_step;
    for (std::size_t i = 0; i < car.tyres.size(); ++i) add_tyre_force(car, i, input);
    car.body.add_force({0, -downforce * car.speed() * car.speed() * car_mass, 0}, car.body.center());
}

} // namespace racing
