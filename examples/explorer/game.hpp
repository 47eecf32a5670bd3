#pragma once

#include "explorer/collisions.hpp"

#include <cmath>

namespace explorer {

struct Input {
    glm::vec2 move{0}; ///< To the right and forwards, as the camera sees it.
    glm::vec2 look{0}; ///< To the right and upwards, from -1 to 1.
    bool jumps = false;
    bool crouches = false;
    bool shoots = false;
};

/// A camera on a spring arm behind the player.
struct Camera {
    float yaw = 0;   ///< As `Character::heading`.
    float pitch = 0; ///< Of the aim, upwards.
    glm::vec3 eye{0};
    glm::vec3 forward{1, 0, 0};
    glm::vec3 focus{0}; ///< Trails the head, to smooth out steps.
    float reach = 1;    ///< The share of the arm that is in use.
};

[[nodiscard]] inline glm::vec3 direction_of(float yaw, float pitch = 0) {
    return {std::cos(yaw) * std::cos(pitch), std::sin(pitch), std::sin(yaw) * std::cos(pitch)};
}

class Game {
public:
    /// A small level gets as many wanderers as fit. Throws std::runtime_error if it has nowhere to stand.
    explicit Game(Level level, std::size_t wanderers = 200, std::uint64_t seed = 1);

    void step(const Input& input);

    [[nodiscard]] const Level& level() const { return level_; }
    [[nodiscard]] const Collisions& collisions() const { return collisions_; }
    /// The player is the first.
    [[nodiscard]] const std::vector<Character>& characters() const { return characters_; }
    [[nodiscard]] const Character& player() const { return characters_.front(); }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] float lift_height() const { return level_.lift ? level_.lift->height_at(seconds()) : 0; }
    /// The last shot, until the gun is ready again.
    [[nodiscard]] const std::optional<Shot>& shot() const { return shot_; }
    /// Wanderers that were shot. Each comes back somewhere else.
    [[nodiscard]] std::size_t hits() const { return hits_; }
    /// Characters that fell out of the level, and were put back.
    [[nodiscard]] std::size_t falls() const { return falls_; }

private:
    [[nodiscard]] float seconds() const { return static_cast<float>(steps_) * time_step; }
    void walk(Character& character, glm::vec3 wish);
    void control_player(const Input& input);
    void wander(Character& character);
    void respawn(Character& character);
    void shoot();
    void follow_player();

    Level level_;
    Collisions collisions_;
    support::Random random_;
    std::vector<Character> characters_;
    glm::vec3 start_{0};
    Camera camera_;
    std::optional<Shot> shot_;
    std::size_t steps_ = 0, shot_step_ = 0, hits_ = 0, falls_ = 0;
};

/// Follows the level's route, or roams if there is none. It shoots whoever is in its way.
class Autopilot {
public:
    [[nodiscard]] Input next_input(const Game& game);
    [[nodiscard]] std::size_t waypoints_passed() const { return passed_; }

private:
    std::size_t passed_ = 0;
};

} // namespace explorer
