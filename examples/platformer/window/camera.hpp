#pragma once

#include "platformer/game.hpp"

#include <glm/common.hpp>

namespace platformer {

/// Eases after the player, a little ahead of the way that it faces.
class Camera {
public:
    static constexpr float height = 15 * tile_size; ///< Of the view.

    explicit Camera(const Game& game) : target_(game.player().position) {}

    /// Call it after each step.
    void follow(const Game& game) {
        const Actor& player = game.player();
        const Vec2 wish = player.position + Vec2(2 * player.facing, -1) * tile_size;
        target_ += (wish - target_) * Vec2(4, 3) * time_step;
    }

    /// The middle of a view that stays within the level's sides and bottom. `aspect` is its width over its height.
    [[nodiscard]] Vec2 center(const Level& level, float aspect) const {
        const Vec2 half = Vec2(aspect, 1) * height / 2.0f;
        return glm::min(glm::max(target_, Vec2(half.x, 0)), level.size() - half);
    }

private:
    Vec2 target_;
};

} // namespace platformer
