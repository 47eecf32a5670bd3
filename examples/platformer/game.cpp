#include "platformer/game.hpp"

#include "platformer/art.hpp"

#include <graze/motion/move_and_slide.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace platformer {
namespace {

// Pixels and seconds.
constexpr float run_speed = 115, ground_grip = 1100, air_grip = 750;
constexpr float jump_speed = 325, stomp_bounce = 260, top_fall_speed = 380;
constexpr float rising_gravity = 900, falling_gravity = 1250;
constexpr float released_gravity = 2600; // Letting go of the key cuts a jump short.
constexpr float grace_seconds = 0.1f, wish_seconds = 0.1f;
constexpr float climb_speed = 60, rung_reach = 6;
constexpr float reload_seconds = 0.22f, respawn_seconds = 0.7f;
constexpr float player_bullet_speed = 600, enemy_bullet_speed = 140, bullet_range = 220, muzzle_drop = 2.5f;
constexpr float snail_speed = 20, platform_speed = 45, turret_sight = 150, turret_aim_seconds = 1.3f;

float towards(float value, float target, float most) { return value + std::clamp(target - value, -most, most); }

std::size_t cycle(float progress, float frames_a_unit, std::size_t count) {
    return static_cast<std::size_t>(progress * frames_a_unit) % count;
}

} // namespace

Game::Game(Level level) : level_(std::move(level)), collisions_(level_), actors_(level_.actors) {
    for (std::size_t i = 0; i < actors_.size(); ++i) {
        collisions_.add(actors_[i], i);
        if (actors_[i].kind == Kind::coin) ++score_.all_coins;
    }
    move_.position = player().position;
}

void Game::step(const Input& input) {
    time_ += time_step;
    if (!score_.has_won) score_.seconds = time_;
    for (float* timer : {&timers_.grace, &timers_.wish, &timers_.reload, &timers_.respawn})
        *timer = std::max(*timer - time_step, 0.0f);
    std::erase_if(bursts_, [&](const Burst& burst) { return time_ - burst.time > burst_seconds; });

    move_platforms(); // Before their rider.
    if (player().is_present()) {
        const Input keys = score_.has_won ? Input{} : input;
        choose_ladder(keys);
        control_player(keys);
        move_player(keys.down && !keys.up);
    } else if (timers_.respawn == 0) {
        respawn();
    }
    for (std::size_t i = 1; i < actors_.size(); ++i)
        if (actors_[i].is_present()) move_other(i);

    for (const Touch& touch : collisions_.find_touches()) respond(touch);
}

void Game::move_platforms() {
    for (Actor& platform : actors_) {
        if (platform.kind != Kind::platform || platform.travel == Vec2(0)) continue;
        const float phase = std::numbers::pi_v<float> * time_ * platform_speed / glm::length(platform.travel);
        platform.position = platform.home + platform.travel * (1 - std::cos(phase)) / 2.0f;
        collisions_.update(platform);
    }
}

void Game::choose_ladder(const Input& input) {
    Actor& hero = actors_.front();
    const auto ladder_between = [&](float top, float bottom) {
        return collisions_.find_ladder({hero.position + Vec2(-1, top), hero.position + Vec2(1, bottom)});
    };
    const float head = walking_box.min.y, feet = walking_box.max.y;
    const bool wants_to_climb = input.up != input.down;
    // A jump is not cut short by the ladder that it left.
    if (!ladder_ && (!wants_to_climb || hero.velocity.y < -climb_speed)) return;

    const bool was_climbing = is_climbing();
    if (!wants_to_climb) ladder_ = input.run == 0 ? ladder_between(head, feet) : std::nullopt;
    else if (input.up) ladder_ = ladder_between(head, feet);
    else ladder_ = ladder_between(move_.grounded ? feet + 1 : head, feet + 1);

    // Or it would hop off the last rung.
    if (was_climbing && !ladder_) hero.velocity.y = 0;
}

void Game::control_player(const Input& input) {
    Actor& hero = actors_.front();
    const float run = std::clamp(input.run, -1.0f, 1.0f);
    if (run != 0) hero.facing = std::copysign(1.0f, run);
    hero.velocity.x = towards(hero.velocity.x, run * run_speed, (move_.grounded ? ground_grip : air_grip) * time_step);

    if (move_.grounded || ladder_) timers_.grace = grace_seconds;
    if (input.jump && !held_jump_) timers_.wish = wish_seconds;
    held_jump_ = input.jump;
    if (timers_.wish > 0 && timers_.grace > 0) {
        hero.velocity.y = -jump_speed + std::min(move_.carried.y / time_step, 0.0f);
        timers_.wish = timers_.grace = 0;
        ladder_.reset();
    }
    if (ladder_) {
        hero.velocity.x = towards(0, (*ladder_ - hero.position.x) / time_step, climb_speed);
        hero.velocity.y = (input.down ? climb_speed : 0) - (input.up ? climb_speed : 0);
        drift_ = 0;
    } else {
        const float gravity = hero.velocity.y >= 0 ? falling_gravity : input.jump ? rising_gravity : released_gravity;
        hero.velocity.y = std::min(hero.velocity.y + gravity * time_step, top_fall_speed);
    }

    if (input.shoot && timers_.reload == 0) {
        timers_.reload = reload_seconds;
        fire(Kind::player_bullet, hero, player_bullet_speed);
    }
}

void Game::move_player(bool drops) {
    Actor& hero = actors_.front();
    const bool was_grounded = move_.grounded;
    const Vec2 velocity = hero.velocity + Vec2(was_grounded ? 0 : drift_, 0);
    move_ =
        collisions_.walk(hero.position, velocity * time_step, move_.footing, {.drops = drops, .climbs = is_climbing()});
    hero.position = move_.position;
    hero.velocity = graze::slide(hero.velocity, move_);
    if (was_grounded) drift_ = move_.carried.x / time_step;
    if (move_.wall_normal.x * drift_ < 0) drift_ = 0;
    if (move_.grounded) ladder_.reset();

    if (ladder_) hero.frame = first_reach + cycle(std::abs(hero.position.y), 1 / rung_reach, reach_count);
    else if (!move_.grounded) hero.frame = leaping;
    else hero.frame = std::abs(hero.velocity.x) < 1 ? standing : first_stride + cycle(time_, 12, stride_count);
    collisions_.update(hero);
    if (hero.position.y > level_.size().y) destroy(hero);
}

void Game::respawn() {
    Actor& hero = actors_.front();
    hero = {.kind = Kind::player, .position = hero.home, .home = hero.home};
    move_ = {.position = hero.position};
    drift_ = 0;
    collisions_.add(hero, 0);
}

void Game::move_other(std::size_t index) {
    Actor& actor = actors_[index];
    const std::size_t frame_count = frames_of(actor.kind).size();
    switch (actor.kind) {
    case Kind::coin:
    case Kind::goal: actor.frame = cycle(time_, actor.kind == Kind::coin ? 8 : 4, frame_count); break;
    case Kind::snail:
        crawl(actor);
        actor.frame = cycle(time_, 3, frame_count);
        collisions_.update(actor);
        break;
    case Kind::bat:
        actor.position = actor.home + Vec2(44 * std::sin(time_), 9 * std::sin(3 * time_));
        actor.frame = cycle(time_, 6, frame_count);
        collisions_.update(actor);
        break;
    case Kind::turret: {
        const bool fires = aim(actor);
        collisions_.update(actor);
        if (fires) fire(Kind::enemy_bullet, actor, enemy_bullet_speed);
        break;
    }
    case Kind::player_bullet:
    case Kind::enemy_bullet:
        actor.position += actor.velocity * time_step;
        if (glm::distance(actor.position, actor.home) > bullet_range) collisions_.remove(actor);
        else collisions_.update(actor);
        break;
    default: break;
    }
}

void Game::crawl(Actor& snail) {
    const graze::MoveResult2 move =
        collisions_.walk(snail.position, Vec2(snail.facing * snail_speed, top_fall_speed / 4) * time_step);
    snail.position = move.position;
    const Vec2 nose = snail.position + Vec2(snail.facing * tile_size / 2, 0);
    if (move.grounded && (move.on_wall || !collisions_.has_floor(nose, walking_box.max.y + 1))) snail.facing *= -1;
}

bool Game::aim(Actor& turret) const {
    const Vec2 way = player().position - turret.position;
    const bool sees = player().is_present() && glm::length(way) < turret_sight &&
                      collisions_.is_in_sight(turret.position, player().position);
    if (sees) turret.facing = std::copysign(1.0f, way.x);
    turret.clock = sees ? turret.clock + time_step : 0;
    const bool fires = turret.clock > turret_aim_seconds;
    if (fires) turret.clock = 0;
    turret.frame = turret.clock > turret_aim_seconds * 0.7f ? 1 : 0;
    return fires;
}

void Game::fire(Kind bullet, const Actor& shooter, float speed) {
    // It starts inside the shooter, whom its layers spare: from the muzzle it could start beyond a wall.
    const Vec2 start = shooter.position + Vec2(0, muzzle_drop);
    const Actor shot{.kind = bullet, .position = start, .velocity = {shooter.facing * speed, 0}, .home = start};
    std::size_t index = 0;
    while (index < actors_.size() && (actors_[index].is_present() || !is_bullet(actors_[index].kind))) ++index;
    if (index == actors_.size()) actors_.emplace_back();
    actors_[index] = shot;
    collisions_.add(actors_[index], index);
}

void Game::respond(const Touch& touch) {
    // The player is the first actor and bullets are the last, so this order leaves few cases.
    const auto [first, second] = std::minmax(touch.a, touch.b);
    Actor& one = actors_[first];
    if (!one.is_present()) return;
    const auto spend = [&](Actor& bullet) {
        bullet.position -= bullet.velocity * time_step * static_cast<float>(1 - touch.t);
        destroy(bullet);
    };
    if (second == scenery) return spend(one);

    Actor& other = actors_[second];
    if (!other.is_present()) return;
    if (is_bullet(other.kind)) {
        spend(other);
        destroy(one);
    } else {
        meet_player(other);
    }
}

void Game::meet_player(Actor& other) {
    Actor& hero = actors_.front();
    if (other.kind == Kind::coin) {
        ++score_.coins;
        destroy(other);
    } else if (other.kind == Kind::checkpoint) {
        const float floor = other.position.y + frames_of(other.kind)[0].size().y / 2;
        hero.home = {other.position.x, floor - walking_box.max.y};
        if (other.frame == 0) bursts_.push_back({other.kind, other.position, time_});
        other.frame = 1;
    } else if (other.kind == Kind::goal) {
        bursts_.push_back({other.kind, other.position, time_});
        score_.has_won = true;
    } else if (is_enemy(other.kind) && hero.velocity.y > 0 && hero.position.y < other.position.y) {
        destroy(other);
        hero.velocity.y = -stomp_bounce;
        ladder_.reset();
    } else {
        destroy(hero);
    }
}

void Game::destroy(Actor& actor) {
    bursts_.push_back({actor.kind, actor.position, time_});
    collisions_.remove(actor);
    if (actor.kind != Kind::player) return;
    ++score_.deaths;
    ladder_.reset();
    timers_ = {.respawn = respawn_seconds};
}

} // namespace platformer
