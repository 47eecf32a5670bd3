#include "magnets/game.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace magnets {
namespace {

constexpr Magnet hand_magnet{.strength = 1.5f, .reach = 2.4f, .mass = 80};
constexpr float hand_speed = 3;
constexpr float hand_turn_speed = 2.5f;
constexpr float hand_ceiling = 5;
// The hand is a critically damped spring of limited strength, so it cannot crush coins into the table.
constexpr float hand_frequency = 25; // Radians a second.
constexpr float hand_acceleration = 60;
constexpr float hand_slack = 0.3f; // How far it may get ahead of a magnet that is stuck.

constexpr float drop_height = 3;
constexpr float lost_height = -8;

glm::vec3 limited(const glm::vec3& v, float limit) { return v * (limit / std::max(glm::length(v), limit)); }

glm::vec3 spring(const glm::vec3& error, const glm::vec3& speed) {
    return limited((error * hand_frequency - speed * 2.0f) * hand_frequency, hand_acceleration);
}

void pull_towards(stepper::Body& body, const graze::Pose3& target, const glm::vec3& gravity) {
    const graze::Rotation3 error = target.rotation * body.pose.rotation.inverse();
    const glm::vec3 turn = glm::vec3(error.x, error.y, error.z) * std::copysign(2.0f, error.w);
    body.force += (spring(target.position - body.pose.position, body.velocity) - gravity) / body.inverse_mass;
    body.torque += glm::inverse(body.world_inverse_inertia()) * spring(turn, body.spin);
}

} // namespace

Game::Game() {
    const auto turned = [](float angle) { return graze::Rotation3::from_axis_angle({0, 1, 0}, angle); };
    (void)table_.add_magnet({hand_, graze::Rotation3::from_axis_angle({0, 0, 1}, tip_)}, hand_magnet);
    (void)table_.add_magnet({{-4.6f, magnet_width / 2, -2.6f}, turned(0.5f)});
    (void)table_.add_magnet({{4.7f, magnet_width / 2, -1}, turned(2)}, {.strength = 0.8f, .reach = 1.6f});
    for (int n = 0; n < 420; ++n) {
        const glm::vec3 place = random_.in_cube<3>(-1, 1) * glm::vec3(table_half_width, 0, table_half_depth) +
                                glm::vec3(0, 2 * coin_radius, 0);
        if (!table_.is_clear(place, 1.5f * coin_radius)) continue;
        (void)table_.add_coin({place, {}}, n % 4 == 0 ? Kind::diamagnetic_coin : Kind::paramagnetic_coin);
    }
}

int Game::count(Kind kind) const { return static_cast<int>(std::ranges::count(table_.pieces, kind, &Piece::kind)); }

void Game::step(const Input& input) {
    order(Kind::paramagnetic_coin, input.paramagnetic_coins);
    order(Kind::diamagnetic_coin, input.diamagnetic_coins);
    order(Kind::magnet, input.magnets);
    drop_next();
    move_hand(input);
    table_.step(time_step);
    ++steps_;
}

void Game::move_hand(const Input& input) {
    stepper::Body& body = table_.body(held_magnet);
    hand_ += limited(input.move, 1) * (hand_speed * time_step);
    hand_ = body.pose.position + limited(hand_ - body.pose.position, hand_slack + 2 * hand_speed / hand_frequency);
    hand_ = glm::clamp(hand_, {-table_half_width, 0, -table_half_depth},
                       {table_half_width, hand_ceiling, table_half_depth});

    constexpr float most = hand_turn_speed * time_step;
    heading_ += input.turn * most;
    if (input.tips) wanted_tip_ += support::tau / 4;
    tip_ = std::min(tip_ + most, wanted_tip_);

    const auto rotation =
        graze::Rotation3::from_axis_angle({0, 1, 0}, heading_) * graze::Rotation3::from_axis_angle({0, 0, 1}, tip_);
    pull_towards(body, {hand_, rotation}, table_.simulation.settings.gravity);
    table_.pieces[held_magnet].strength = input.lets_go ? 0 : hand_magnet.strength;
}

void Game::order(Kind kind, int wanted) {
    if (wanted <= 0) return;
    const auto ordered = [&](Kind other) {
        return count(other) + static_cast<int>(std::ranges::count(waiting_, other));
    };
    const int room = kind == Kind::magnet
                         ? max_magnets - ordered(Kind::magnet)
                         : max_coins - ordered(Kind::paramagnetic_coin) - ordered(Kind::diamagnetic_coin);
    waiting_.insert(waiting_.end(), static_cast<std::size_t>(std::min(wanted, room)), kind);
}

std::optional<graze::Pose3> Game::find_drop_pose(Kind kind) {
    const float room = kind == Kind::magnet ? 0.75f * magnet_length : 2 * coin_radius;
    const glm::vec3 spread(table_half_width - room - 1, 0.5f, table_half_depth - room - 1);
    const glm::vec3 place = glm::vec3(0, drop_height, 0) + random_.in_cube<3>(-1, 1) * spread;
    const bool is_over_hand = std::hypot(place.x - hand_.x, place.z - hand_.z) < magnet_length;
    if (is_over_hand || !table_.is_clear(place, room)) return std::nullopt;
    return graze::Pose3{place, random_.rotation<3>()};
}

// What has fallen off the table is dropped again.
void Game::drop_next() {
    for (std::size_t i = 0; i < table_.pieces.size(); ++i) {
        if (table_.body(i).pose.position.y > lost_height) continue;
        if (const auto pose = find_drop_pose(table_.pieces[i].kind))
            (void)table_.simulation.place(table_.pieces[i].body, *pose);
    }
    if (waiting_.empty()) return;
    const Kind kind = waiting_.back();
    const auto pose = find_drop_pose(kind);
    if (pose && (kind == Kind::magnet ? table_.add_magnet(*pose) : table_.add_coin(*pose, kind))) waiting_.pop_back();
}

} // namespace magnets
