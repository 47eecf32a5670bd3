#include "platformer/autopilot.hpp"

#include "platformer/art.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace platformer {
namespace {

enum class Way {
    walk,
    jump,
    drop,
    climb,
    wait, ///< Stand until the middle of a platform's top is at the waypoint, an end of its track.
};

struct Waypoint {
    Way way;
    float column; ///< In tiles.
    float row;    ///< Of the floor, in tiles.
};

// clang-format off
constexpr Waypoint route[] = {
    // Over the hill and the pit.
    {Way::walk, 15.5f, 14}, {Way::jump, 18, 14}, {Way::walk, 26.5f, 16}, {Way::jump, 30.6f, 16},
    // Up through the planks, and down through those in the shaft.
    {Way::walk, 32, 16}, {Way::jump, 35.5f, 13}, {Way::walk, 37.5f, 13}, {Way::jump, 37.5f, 10},
    {Way::walk, 38.5f, 10}, {Way::jump, 41, 8}, {Way::walk, 49.5f, 8}, {Way::drop, 49.5f, 16},
    // Across the lake.
    {Way::walk, 59.4f, 16}, {Way::wait, 61.5f, 16}, {Way::jump, 61.8f, 16}, {Way::wait, 71.5f, 16}, {Way::jump, 74, 16},
    // Up the ladder for the coins, and down again.
    {Way::walk, 76.5f, 16}, {Way::climb, 76.5f, 11}, {Way::walk, 73.7f, 11}, {Way::walk, 76.5f, 11},
    {Way::climb, 76.5f, 16},
    // Into the rock's bowl, back out, and over its crest.
    {Way::walk, 85.5f, 15.3f}, {Way::walk, 81.3f, 13.5f}, {Way::jump, 85, 12.1f}, {Way::walk, 92, 16},
    // Up the lift to the goal.
    {Way::jump, 95.2f, 16}, {Way::wait, 97.5f, 15}, {Way::jump, 97.5f, 15}, {Way::wait, 97.5f, 8},
    {Way::walk, 106.5f, 6}, {Way::jump, 110, 6}, {Way::walk, 119, 8}};
// clang-format on

constexpr float near_enough = 4; // Pixels.
constexpr float braking_seconds = 0.07f;
constexpr float firing_range = 140;

bool has_target(const Game& game) {
    const Actor& player = game.player();
    return std::any_of(game.actors().begin(), game.actors().end(), [&](const Actor& actor) {
        const Vec2 way = actor.position - player.position;
        return actor.is_present() && is_enemy(actor.kind) && std::abs(way.y) < near_enough &&
               way.x * player.facing > 0 && std::abs(way.x) < firing_range;
    });
}

bool has_platform_at(const Game& game, Vec2 place) {
    return std::any_of(game.actors().begin(), game.actors().end(), [&](const Actor& actor) {
        const Vec2 top = actor.position - Vec2(0, frames_of(actor.kind)[0].size().y / 2);
        return actor.kind == Kind::platform && glm::distance(top, place) < 1;
    });
}

} // namespace

Input Autopilot::steer(const Game& game) {
    if (next_ == std::size(route)) return {};
    const Waypoint& waypoint = route[next_];
    const Vec2 place = Vec2(waypoint.column, waypoint.row) * tile_size;
    const Actor& player = game.player();
    const Vec2 way = place - player.position - Vec2(0, walking_box.max.y);
    const bool grounded = game.last_move().grounded;
    has_left_ = has_left_ || !grounded;

    Input input{.shoot = has_target(game)};
    const float gap = way.x - player.velocity.x * braking_seconds;
    if (waypoint.way != Way::wait && std::abs(gap) > near_enough / 2) input.run = std::copysign(1.0f, gap);

    bool has_arrived = false;
    switch (waypoint.way) {
    case Way::walk:
        has_arrived = grounded && std::abs(way.x) < near_enough;
        if (input.shoot) input.run = 0;
        break;
    case Way::jump:
        has_arrived = grounded && has_left_;
        input.jump = !has_arrived;
        break;
    case Way::drop:
        has_arrived = grounded && way.y < near_enough;
        input.down = !has_arrived;
        break;
    case Way::climb:
        has_arrived = grounded && std::abs(way.y) < near_enough;
        input.up = !has_arrived && route[next_ - 1].row > waypoint.row;
        input.down = !has_arrived && !input.up;
        break;
    case Way::wait: has_arrived = has_platform_at(game, place); break;
    }
    if (has_arrived) {
        ++next_;
        has_left_ = false;
    }
    return input;
}

} // namespace platformer
