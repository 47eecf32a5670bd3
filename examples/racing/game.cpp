#include "game.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace racing {

void Game::step(std::span<const Input> inputs) {
    take_input(inputs);
    integrate();
    update_colliders();
    collide();
    respond();
}

void Game::take_input(std::span<const Input> inputs) {
    for (std::size_t i = 0; i < cars_.size(); ++i) {
        if (time() < 0) drive(cars_[i], {.steering = inputs[i].steering, .handbrake = true});
        else if (inputs[i].reset) reset(i);
        else drive(cars_[i], inputs[i]);
    }
}

void Game::integrate() {
    simulation_.integrate(time_step);
    ++steps_;
}

void Game::update_colliders() { simulation_.update_colliders(); }

void Game::collide() { find_collisions(simulation_, track_, cars_, findings_); }

void Game::respond() {
    simulation_.respond(time_step);
    for (const Crossing& crossing : findings_.crossings) pass(crossing);
    for (Car& car : cars_) car.place = track_.line.locate(from_above(car.body.pose.position));
}

Game::Game(const Track& track, const Rules& rules) : track_(track), rules_(rules), inputs_(rules.cars) {
    add_track(simulation_, track);
    // A car refers to its body, which stays where it is only once the last has been added.
    std::vector<graze::ColliderId> ids;
    for (std::size_t i = 0; i < rules.cars; ++i) ids.push_back(add_car(simulation_, rules.chassis, i));
    for (std::size_t i = 0; i < rules.cars; ++i) {
        cars_.push_back({simulation_[ids[i]], rules.chassis});
        // The slowest start in front, which makes for overtaking.
        const auto slot = static_cast<float>(rules.cars - 1 - i);
        autopilots_.emplace_back(1 - 0.02f * static_cast<float>(i));
        const Station station = track.line.at(-6 - 5 * slot);
        place(i, station.beside(i % 2 == 0 ? -3.0f : 3.0f), station.forward);
    }
}

std::span<Input> Game::autopilot() {
    if (time() >= 0)
        for (std::size_t i = 0; i < cars_.size(); ++i) inputs_[i] = autopilots_[i].drive(cars_[i], cars_, track_.line);
    return inputs_;
}

void Game::place(std::size_t number, const graze::Pose3& pose) {
    Car& car = cars_[number];
    if (const auto placed = simulation_.place(car.body.collider, pose); !placed)
        throw std::runtime_error(placed.error().message);
    car.steering = 0;
    car.place = track_.line.locate(from_above(pose.position));
    for (std::size_t i = 0; i < car.tyres.size(); ++i)
        car.tyres[i] = sample_tyre(track_.ground, pose * car.chassis.tyre(i));
}

void Game::place(std::size_t number, glm::vec2 position, glm::vec2 direction, float speed) {
    const glm::vec3 foot = track_.on_ground(position), up = sample_tyre(track_.ground, foot).normal;
    const glm::vec3 left = glm::normalize(glm::cross(up, glm::vec3(direction.x, 0, direction.y)));
    const glm::vec3 ahead = glm::cross(left, up);
    place(number, {foot, glm::quat_cast(glm::mat3(left, up, ahead))});
    cars_[number].body.velocity = ahead * speed;
}

void Game::reset(std::size_t number) {
    // It stays short of its next checkpoint, so a reset never skips one, and backs off until there is room.
    constexpr float room = 6;
    const Car& car = cars_[number];
    const float next = track_.checkpoint_along(car.next_checkpoint());
    for (float along = next + std::clamp(track_.line.lead(next, car.place.along), -track_.checkpoint_along(1), -room);;
         along -= room) {
        const Station station = track_.line.at(along);
        const auto is_in_the_way = [&](const Car& other) {
            return &other != &car && glm::distance(from_above(other.body.pose.position), station.position) < room;
        };
        if (std::ranges::none_of(cars_, is_in_the_way)) return place(number, station.position, station.forward);
    }
}

void Game::pass(const Crossing& crossing) {
    Car& car = cars_[crossing.car];
    if (crossing.checkpoint != car.next_checkpoint()) return;
    ++car.checkpoints;
    if (crossing.checkpoint != 0 || car.laps() == 0) return;

    const double lap_time = time() - std::exchange(car.lap_start, time());
    car.best_lap = std::min(car.best_lap.value_or(lap_time), lap_time);
    if (car.laps() == rules_.laps) car.finish_time = time();
}

std::size_t Game::position_of(std::size_t number) const {
    const auto standing = [&](const Car& car) {
        const float to_go = std::abs(track_.line.lead(car.place.along, track_.checkpoint_along(car.next_checkpoint())));
        // Those that have finished keep their order, even from a dead heat, as they drive on.
        if (car.finish_time) return std::tuple(-*car.finish_time, std::size_t{0}, 0.0f, &car);
        return std::tuple(std::numeric_limits<double>::lowest(), car.checkpoints, -to_go, &car);
    };
    const auto is_ahead = [&](const Car& other) { return standing(other) > standing(cars_[number]); };
    return 1 + static_cast<std::size_t>(std::ranges::count_if(cars_, is_ahead));
}

} // namespace racing
