#include "autopilot.hpp"

#include <algorithm>
#include <cmath>

namespace racing {

void Autopilot::choose_lane(const Car& car, std::span<const Car> cars, const CenterLine& line) {
    constexpr float widest = road_half_width - 2.5f, room = 3.4f, lane_speed = 4;
    float wanted = std::clamp(line.at(car.place.along + 25).curvature * 200, -0.7f * widest, 0.7f * widest);
    float nearest = 8 + 0.3f * car.speed();
    for (const Car& other : cars) {
        const float ahead = line.lead(car.place.along, other.place.along);
        if (&other == &car || ahead < -4 || ahead > nearest || std::abs(other.place.offset - wanted) > room) continue;
        nearest = ahead;
        float side = car.place.offset > other.place.offset ? room : -room;
        if (ahead > 7 && std::abs(other.place.offset + side) > widest) side = -side;
        wanted = std::clamp(other.place.offset + side, -widest, widest);
    }
    lane_ += std::clamp(wanted - lane_, -lane_speed * time_step, lane_speed * time_step);
}

float Autopilot::safe_speed(const Car& car, std::span<const Car> cars, const CenterLine& line) const {
    constexpr float cornering = 14, braking = 8, gentlest_bend = 1e-4f;
    float speed = top_speed * pace_;
    for (float ahead = 0; ahead < 160; ahead += 8) {
        const float curvature = std::max(std::abs(line.at(car.place.along + ahead).curvature), gentlest_bend);
        speed = std::min(speed, pace_ * std::sqrt(cornering / curvature + 2 * braking * ahead));
    }
    // It closes on a car in its path slowly enough to nudge it rather than ram it.
    for (const Car& other : cars) {
        const float gap = line.lead(car.place.along, other.place.along) - car.chassis.size().z;
        if (gap > 0 && std::abs(other.place.offset - car.place.offset) < car.chassis.size().x)
            speed = std::min(speed, std::max(other.speed() + 1.5f * gap, 6.0f));
    }
    return speed;
}

Input Autopilot::drive(const Car& car, std::span<const Car> cars, const CenterLine& line) {
    const float speed = car.speed();
    const bool makes_headway = glm::dot(from_above(car.body.velocity), line.at(car.place.along).forward) > 3 &&
                               std::abs(car.place.offset) < barrier_offset;
    stalled_ = makes_headway ? 0 : stalled_ + time_step;
    if (stalled_ > 5) {
        stalled_ = reversing_ = 0;
        return {.reset = true};
    }

    // Pure pursuit: steer along the arc that meets a point some way ahead.
    choose_lane(car, cars, line);
    const glm::vec2 target = line.at(car.place.along + 7 + 0.35f * std::abs(speed)).beside(lane_);
    const glm::vec3 position = car.body.pose.position;
    const glm::vec3 aim = car.body.pose.rotation.inverse() * (glm::vec3(target.x, position.y, target.y) - position);
    const float curvature = aim.z > 0 ? 2 * aim.x / glm::dot(aim, aim) : std::copysign(1.0f, aim.x);
    const float steering = std::clamp(curvature / car.tightest_turn(), -1.0f, 1.0f);

    if (stalled_ > 1.2f && stalled_ < 1.5f && std::abs(speed) < 1) reversing_ = 1.2f;
    reversing_ -= time_step;
    if (reversing_ > 0) return {.throttle = -1, .steering = -steering};
    return {.throttle = std::clamp((safe_speed(car, cars, line) - speed) / 2, -1.0f, 1.0f), .steering = steering};
}

} // namespace racing
