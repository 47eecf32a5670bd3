#include "explorer/game.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace explorer {
namespace {

constexpr float gravity = 20;
constexpr float jump_speed = 7;
constexpr float run_speed = 5, crouch_speed = 2, wander_speed = 1.4f;
constexpr float look_speed = 2.5f; // Radians a second.
constexpr float arm_length = 6;
constexpr std::size_t reload_steps = 20;

float heading_of(glm::vec3 direction) { return std::atan2(direction.z, direction.x); }

} // namespace

Game::Game(Level level, std::size_t wanderers, std::uint64_t seed)
    : level_(std::move(level)), collisions_(level_), random_(seed) {
    if (level_.lift) collisions_.set_lift_height(lift_height());
    const auto start = level_.route.empty() ? collisions_.find_open_place(random_) : level_.route.back().position;
    if (!start)
        throw std::runtime_error("the level has no floor with room to stand; it must be in metres, with y up, and its "
                                 "floors counter-clockwise from above");
    start_ = *start;
    characters_.push_back(collisions_.add_character(0, start_));
    while (characters_.size() <= wanderers) {
        const auto feet = collisions_.find_place(random_);
        if (!feet) break;
        characters_.push_back(collisions_.add_character(characters_.size(), *feet));
        characters_.back().heading = random_.between(0.0f, support::tau);
    }
    camera_.focus = player().head();
    follow_player();
}

void Game::step(const Input& input) {
    ++steps_;
    if (level_.lift) collisions_.set_lift_height(lift_height());
    control_player(input);
    for (Character& wanderer : std::span(characters_).subspan(1)) wander(wanderer);
    if (steps_ >= shot_step_ + reload_steps) shot_.reset();
    if (input.shoots && !shot_) shoot();
    follow_player();
}

void Game::walk(Character& character, glm::vec3 wish) {
    const float grip = character.move.grounded ? 0.3f : 0.06f;
    const float rise = character.velocity.y - gravity * time_step;
    character.velocity = glm::mix(character.velocity, wish, grip);
    character.velocity.y = rise;
    collisions_.move(character);
    if (character.move.position.y < collisions_.bounds().min.y - 10) {
        ++falls_;
        respawn(character);
    }
}

void Game::control_player(const Input& input) {
    camera_.yaw = std::remainder(camera_.yaw + input.look.x * look_speed * time_step, support::tau);
    camera_.pitch = std::clamp(camera_.pitch + input.look.y * look_speed * time_step / 2, -0.9f, 0.9f);

    Character& self = characters_.front();
    collisions_.set_crouched(self, input.crouches);
    if (input.jumps && self.move.grounded && !self.is_crouched) self.velocity.y = jump_speed;

    const glm::vec3 ahead = direction_of(camera_.yaw);
    const glm::vec3 wish = glm::cross(ahead, up) * input.move.x + ahead * input.move.y;
    if (input.shoots) self.heading = camera_.yaw;
    else if (wish != glm::vec3(0)) self.heading = heading_of(wish);
    walk(self, wish / std::max(glm::length(wish), 1.0f) * (self.is_crouched ? crouch_speed : run_speed));
}

void Game::wander(Character& character) {
    const graze::MoveResult3& last = character.move;
    character.heading += random_.between(-0.04f, 0.04f);
    if (last.on_wall) character.heading = heading_of(last.wall_normal) + random_.between(-1.2f, 1.2f);
    const glm::vec3 ahead = direction_of(character.heading);
    const bool is_at_edge = last.grounded && !collisions_.has_ground(last.position + ahead * 0.6f);
    if (is_at_edge) character.heading += 0.3f;
    walk(character, is_at_edge ? glm::vec3(0) : ahead * wander_speed);
}

void Game::respawn(Character& character) {
    collisions_.teleport(character, collisions_.find_place(random_).value_or(start_));
}

void Game::shoot() {
    shot_ = collisions_.shoot(player(), direction_of(camera_.yaw, camera_.pitch));
    shot_step_ = steps_;
    if (shot_->ends_in_hill) collisions_.dig(shot_->end);
    hits_ += shot_->victims.size();
    for (const std::size_t victim : shot_->victims) respawn(characters_[victim]);
}

void Game::follow_player() {
    const glm::vec3 head = player().head();
    camera_.focus = {head.x, glm::mix(camera_.focus.y, head.y, 0.2f), head.z};
    // It looks down on the aim, but less so in a crouch, where the arm has to fit under a low roof.
    const float tilt = player().is_crouched ? 0.05f : 0.3f;
    const float pitch = glm::mix(std::asin(camera_.forward.y), camera_.pitch - tilt, 0.2f);
    camera_.forward = direction_of(camera_.yaw, pitch);

    // The arm shortens at once, so that the eye is never in a wall, and springs back slowly.
    const glm::vec3 arm = camera_.focus + up * 0.5f - camera_.forward * arm_length - head;
    camera_.reach = std::min(glm::mix(camera_.reach, 1.0f, 0.05f), collisions_.camera_reach(head, arm));
    camera_.eye = head + arm * camera_.reach;
}

} // namespace explorer
