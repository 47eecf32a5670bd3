#pragma once

#include "platformer/collisions.hpp"

namespace platformer {

inline constexpr float time_step = 1.0f / 60;

/// The keys that are held.
struct Input {
    float run = 0; ///< From -1, left, to 1.
    bool jump = false;
    bool up = false;   ///< Climbs a ladder.
    bool down = false; ///< The same, or drops through a plank or a platform.
    bool shoot = false;
};

/// Something that has just happened, for the window to throw sparks from.
struct Burst {
    Kind kind{}; ///< Of the actor that was taken, lit or destroyed.
    Vec2 position{0};
    float time = 0;
};

struct Score {
    int coins = 0;
    int all_coins = 0;
    int deaths = 0;
    float seconds = 0; ///< Until the goal.
    bool has_won = false;
};

/// The rules. To start again, make a new one.
class Game {
public:
    static constexpr float burst_seconds = 0.5f;

    explicit Game(Level level);

    /// Plays one `time_step`.
    void step(const Input& input);

    [[nodiscard]] const Level& level() const { return level_; }
    /// Those that are gone keep their places.
    [[nodiscard]] const std::vector<Actor>& actors() const { return actors_; }
    [[nodiscard]] const Actor& player() const { return actors_.front(); }
    [[nodiscard]] const graze::MoveResult2& last_move() const { return move_; }
    [[nodiscard]] bool is_climbing() const { return ladder_.has_value(); }
    /// Those of the last `burst_seconds`.
    [[nodiscard]] const std::vector<Burst>& bursts() const { return bursts_; }
    [[nodiscard]] const Score& score() const { return score_; }
    [[nodiscard]] float time() const { return time_; }
    [[nodiscard]] const Collisions& collisions() const { return collisions_; }

private:
    /// Each is in seconds, and counts down.
    struct Timers {
        float grace = 0;   ///< A jump is still allowed, though the ground has ended.
        float wish = 0;    ///< A jump was asked for, and is made on landing.
        float reload = 0;  ///< Until the next shot.
        float respawn = 0; ///< Until the player is back.
    };

    void move_platforms();
    void control_player(const Input& input);
    /// Takes hold of a ladder, or lets go.
    void choose_ladder(const Input& input);
    void move_player(bool drops);
    void respawn();
    void move_other(std::size_t index);
    void crawl(Actor& snail);
    /// Whether the turret fires now.
    [[nodiscard]] bool aim(Actor& turret) const;
    void fire(Kind bullet, const Actor& shooter, float speed);
    void respond(const Touch& touch);
    void meet_player(Actor& other);
    void destroy(Actor& actor);

    Level level_;
    Collisions collisions_;
    std::vector<Actor> actors_;
    std::vector<Burst> bursts_;
    graze::MoveResult2 move_;
    Timers timers_;
    Score score_;
    std::optional<float> ladder_; ///< The x of the one that the player holds.
    float drift_ = 0;             ///< The speed that the player took from a platform into the air.
    float time_ = 0;
    bool held_jump_ = false;
};

} // namespace platformer
