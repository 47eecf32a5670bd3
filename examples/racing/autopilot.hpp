#pragma once

#include "car.hpp"
#include "track.hpp"

#include <span>

namespace racing {

/// Drives one car: it brakes for bends, steers round slower cars, backs off walls, and resets when all else fails.
class Autopilot {
public:
    /// `pace` is the share that it dares of the best speed through a bend.
    explicit Autopilot(float pace = 1) : pace_(pace) {}

    /// Call it once a step. `car` is one of `cars`.
    [[nodiscard]] Input drive(const Car& car, std::span<const Car> cars, const CenterLine& line);

private:
    void choose_lane(const Car& car, std::span<const Car> cars, const CenterLine& line);
    [[nodiscard]] float safe_speed(const Car& car, std::span<const Car> cars, const CenterLine& line) const;

    float pace_;
    float lane_ = 0;      ///< The offset from the centre line that it aims for.
    float stalled_ = 0;   ///< Seconds since it last made headway.
    float reversing_ = 0; ///< Seconds left of backing up.
};

} // namespace racing
