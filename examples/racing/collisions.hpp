#pragma once

#include "car.hpp"
#include "incident.hpp"

#include <stepper/simulation.hpp>

#include <span>
#include <vector>

namespace racing {

/// A car's entry into a checkpoint, in or out of order.
struct Crossing {
    std::size_t car = 0;
    std::size_t checkpoint = 0;
};

/// What one step found.
struct Findings {
    std::vector<Incident> incidents;
    std::vector<Crossing> crossings;
};

/// The ground, barriers, boundary planes and checkpoints. Throws std::runtime_error if the world refuses one.
void add_track(stepper::Simulation& simulation, const Track& track);

/// Throws std::runtime_error if the world refuses it.
[[nodiscard]] graze::ColliderId add_car(stepper::Simulation& simulation, const Chassis& chassis, std::size_t number);

[[nodiscard]] Tyre sample_tyre(const graze::HeightField& ground, glm::vec3 lowest_point);

/// Collides the world, samples the ground at every tyre, and replaces `findings`. It moves nothing.
void find_collisions(stepper::Simulation& simulation, const Track& track, std::span<Car> cars, Findings& findings);

} // namespace racing
