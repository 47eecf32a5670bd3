#pragma once

#include <graze/world/collider.hpp>

#include <cstddef>

namespace platformer {

/// Pixels, with y down.
using graze::Vec2;

enum class Kind { player, snail, bat, turret, spikes, platform, coin, checkpoint, goal, player_bullet, enemy_bullet };
inline constexpr std::size_t kind_count = 11;

/// Anything in the level but the ground.
struct Actor {
    Kind kind{};
    Vec2 position{0};             ///< Of its sprite's middle.
    Vec2 velocity{0};             ///< In a second.
    Vec2 home{0};                 ///< Where it starts.
    Vec2 travel{0};               ///< From a platform's home to the other end of its track.
    std::size_t frame = 0;        ///< Which of its kind's pictures it shows.
    float facing = 1;             ///< 1 for right, as it is drawn; -1 mirrors it.
    float clock = 0;              ///< Seconds that a turret has aimed.
    graze::ColliderId collider{}; ///< Null once it is gone.

    [[nodiscard]] bool is_present() const { return static_cast<bool>(collider); }
};

[[nodiscard]] inline bool is_enemy(Kind kind) {
    return kind == Kind::snail || kind == Kind::bat || kind == Kind::turret;
}
[[nodiscard]] inline bool is_bullet(Kind kind) { return kind == Kind::player_bullet || kind == Kind::enemy_bullet; }

} // namespace platformer
