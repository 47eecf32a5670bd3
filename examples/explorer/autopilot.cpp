#include "explorer/game.hpp"

#include <algorithm>

namespace explorer {

Input Autopilot::next_input(const Game& game) {
    const Character& player = game.player();
    const glm::vec3 ahead = direction_of(game.camera().yaw), right = glm::cross(ahead, up);
    Input input{.shoots = Collisions::has_met_someone(player)};

    const std::vector<Waypoint>& route = game.level().route;
    if (route.empty()) {
        const bool is_open = game.collisions().has_ground(player.move.position + ahead * 1.2f);
        input.move.y = is_open ? 0.7f : 0;
        input.look.x = !is_open || player.move.on_wall ? 1 : 0;
        return input;
    }

    const Waypoint& goal = route[passed_ % route.size()];
    input.crouches = goal.action == Action::crouch;
    input.jumps = goal.action == Action::jump;
    input.shoots = input.shoots || goal.action == Action::shoot;
    const glm::vec3 offset = goal.position - player.move.position;
    const glm::vec2 way(glm::dot(offset, right), glm::dot(offset, ahead));
    if (glm::length(way) > 0.3f) {
        input.move = glm::normalize(way);
        input.look.x = std::clamp(2 * std::atan2(way.x, way.y), -1.0f, 1.0f);
    } else if (!goal.lift_height || std::abs(game.lift_height() - *goal.lift_height) < 0.01f) {
        ++passed_;
    }
    return input;
}

} // namespace explorer
