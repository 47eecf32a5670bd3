#pragma once

#include "autopilot.hpp"
#include "collisions.hpp"

#include <optional>
#include <span>
#include <vector>

namespace racing {

struct Rules {
    std::size_t cars = 8; ///< The player's is car 0, and starts last.
    std::size_t laps = 3;
    double countdown = 3; ///< Seconds for which the cars are held on the grid.
    Chassis chassis{};
};

/// One race. The track must outlive it.
class Game {
public:
    explicit Game(const Track& track, const Rules& rules = {});
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    /// Plays one `time_step`, with an input for each car, by calling the five stages below.
    void step(std::span<const Input> inputs);

    void take_input(std::span<const Input> inputs);
    void integrate();
    void update_colliders();
    void collide();
    void respond();

    /// What each car's autopilot would do now. Replace the first with the player's own.
    [[nodiscard]] std::span<Input> autopilot();

    /// Puts a car anywhere, at rest, meeting nothing on the way.
    void place(std::size_t car, const graze::Pose3& pose);
    /// Sets a car down on its tyres at this x and z.
    void place(std::size_t car, glm::vec2 position, glm::vec2 direction, float speed = 0);

    /// 1 for the leader.
    [[nodiscard]] std::size_t position_of(std::size_t car) const;
    /// Seconds since the start, which are negative during the countdown.
    [[nodiscard]] double time() const { return static_cast<double>(steps_) * double{time_step} - rules_.countdown; }

    [[nodiscard]] const Track& track() const { return track_; }
    [[nodiscard]] const Rules& rules() const { return rules_; }
    [[nodiscard]] std::span<const Car> cars() const { return cars_; }
    /// Of the last step.
    [[nodiscard]] std::span<const Incident> incidents() const { return findings_.incidents; }
    [[nodiscard]] const graze::World3& world() const { return simulation_.world; }

private:
    void reset(std::size_t number);
    void pass(const Crossing& crossing);

    const Track& track_;
    Rules rules_;
    stepper::Simulation simulation_;
    std::vector<Car> cars_;
    std::vector<Autopilot> autopilots_;
    std::vector<Input> inputs_;
    Findings findings_;
    std::size_t steps_ = 0;
};

} // namespace racing
