#include "magnets/game.hpp"

#include <algorithm>
#include <cmath>

namespace magnets {
namespace {

// When each part of a round ends, in seconds.
constexpr float trawl_end = 9;
constexpr float lift_end = 12;
constexpr float round_end = 13;

/// How far the magnet, with the coins that hang from it, reaches below its middle.
float length_of_catch(const Game& game) {
    const Table& table = game.table();
    const glm::vec3 middle = table.body(Game::held_magnet).pose.position;
    float length = magnet_length / 2 + coin_radius;
    for (std::size_t i = 0; i < table.pieces.size(); ++i) {
        const glm::vec3 offset = table.body(i).pose.position - middle;
        if (table.pieces[i].links > 0 && std::hypot(offset.x, offset.z) < 2 * coin_radius)
            length = std::max(length, coin_radius - offset.y);
    }
    return length;
}

} // namespace

// A chain grows where its tip brushes coins that the magnet itself is too high to lift.
Input autopilot(const Game& game) {
    const float time = std::fmod(game.seconds(), round_end);
    const float round = std::floor(game.seconds() / round_end);
    const float angle = 4 * round + support::tau * 0.8f * std::min(time / trawl_end, 1.0f);
    const glm::vec3 goal(1.5f * std::cos(angle + 2.6f), time < trawl_end ? length_of_catch(game) + 0.2f : 4,
                         1.5f * std::sin(angle + 2.6f));
    glm::vec3 move = goal - game.hand();
    move.y = std::min(move.y, 0.25f);
    return {.move = move, .lets_go = time > lift_end};
}

} // namespace magnets
