#include "camera.hpp"

#include <support/random.hpp>

#include <algorithm>
#include <cmath>

namespace racing {
namespace {

glm::vec3 nose_of(const Car& car) { return car.body.pose.rotation * glm::vec3(0, 0, 1); }
float heading_of(const Car& car) { return std::atan2(nose_of(car).x, nose_of(car).z); }

} // namespace

Camera::Camera(const Car& car) : heading_(heading_of(car)) {}

void Camera::follow(const Car& car) {
    heading_ += std::remainder(heading_of(car) - heading_, support::tau) * 5 * time_step;
    slope_ += (std::clamp(nose_of(car).y, -0.5f, 0.5f) - slope_) * 2 * time_step;
    speed_ += (std::abs(car.speed()) - speed_) * 3 * time_step;
}

viewer::Camera Camera::view(const Car& car, const Track& track) const {
    const glm::vec3 position = car.body.pose.position, up(0, 1, 0), ahead(std::sin(heading_), 0, std::cos(heading_));
    if (is_overhead_) {
        const glm::vec3 target = position + ahead * (8 + 0.3f * speed_);
        return {.eye = target + up * (70 + 0.6f * speed_), .target = target, .up = ahead, .shadow_radius = 90};
    }
    const glm::vec3 way = ahead + up * slope_;
    glm::vec3 eye = position - way * 8.0f + up * (2.1f + car.chassis.size().y);
    eye.y = std::max(eye.y, track.on_ground(from_above(eye)).y + 1.5f);
    return {.eye = eye,
            .target = position + way * 14.0f,
            .field_of_view = 0.9f + 0.2f * speed_ / top_speed,
            .range = 520,
            .shadow_radius = 55};
}

} // namespace racing
