#pragma once

#include "platformer/level.hpp"

#include <graze/debug/line.hpp>
#include <graze/motion/move.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace platformer {

/// What the player and the snails walk with, about the sprite's middle. Their pixels would catch on every slope.
inline const graze::Aabb2 walking_box{{-4, -6}, {4, 8}};
inline constexpr float bullet_radius = 2;

/// Stands for the ground and the rocks, where an actor's index is expected.
inline constexpr std::size_t scenery = ~std::size_t{0};

/// Two actors, by index, that have just met.
struct Touch {
    std::size_t a = scenery;
    std::size_t b = scenery;
    double t = 1; ///< When in the step, from 0 to 1.
};

/// How the walking box treats planks, platforms and the tops of ladders.
struct Gait {
    bool drops = false;  ///< It goes down through the one that it stands on.
    bool climbs = false; ///< It may hang with its feet in one.
};

/// All that the game asks of graze.
class Collisions {
public:
    /// Holds the level's tiles and rocks, and none of its actors yet.
    explicit Collisions(const Level& level);
    ~Collisions();

    /// Sets the actor's collider. Touches name it by `index`.
    void add(Actor& actor, std::size_t index);
    void remove(Actor& actor);
    /// Gives the collider the actor's position, frame and facing.
    void update(const Actor& actor);

    /// Where the walking box ends up.
    [[nodiscard]] graze::MoveResult2 walk(Vec2 position, Vec2 delta, const graze::Footing<2>& footing = {},
                                          Gait gait = {}) const;
    /// The x of the middle of a ladder that a box touches.
    [[nodiscard]] std::optional<float> find_ladder(const graze::Aabb2& box) const;
    /// Whether there is something to stand on within `reach` below a point.
    [[nodiscard]] bool has_floor(Vec2 point, float reach) const;
    [[nodiscard]] bool is_in_sight(Vec2 from, Vec2 to) const;

    /// Who has met since the last call, earliest first.
    [[nodiscard]] std::vector<Touch> find_touches();

    using LineSink = std::function<void(Vec2 from, Vec2 to, graze::LineKind kind)>;
    /// The colliders and contacts in view, and the player's walking box with what its last move met.
    void for_each_line(const graze::Aabb2& view, const graze::MoveResult2& move, const LineSink& sink) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace platformer
