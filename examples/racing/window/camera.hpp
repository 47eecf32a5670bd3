#pragma once

#include "racing/game.hpp"

#include <viewer/stage.hpp>

namespace racing {

/// Follows the player's car, from behind or from overhead.
class Camera {
public:
    explicit Camera(const Car& car);

    /// Call it once a step. The view swings round after the car, so that a slide can be seen.
    void follow(const Car& car);
    void switch_view() { is_overhead_ = !is_overhead_; }

    [[nodiscard]] viewer::Camera view(const Car& car, const Track& track) const;

private:
    float heading_;
    float slope_ = 0;
    float speed_ = 0;
    bool is_overhead_ = false;
};

} // namespace racing
