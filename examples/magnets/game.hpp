#pragma once

#include "magnets/table.hpp"
#include "support/random.hpp"

#include <optional>
#include <vector>

namespace magnets {

inline constexpr float time_step = 1.0f / 120;
inline constexpr int max_coins = 600;
inline constexpr int max_magnets = 12;

/// What the player does in one step.
struct Input {
    glm::vec3 move{0};          ///< Of the hand, each from -1 to 1.
    float turn = 0;             ///< About the vertical, from -1 to 1.
    bool tips = false;          ///< Tips the hand's magnet a quarter turn, end over end.
    bool lets_go = false;       ///< Switches it off.
    int paramagnetic_coins = 0; ///< How many to drop. They fall one by one.
    int diamagnetic_coins = 0;
    int magnets = 0;
};

/// The table, a hand that holds one strong magnet, and a supply of things to drop.
class Game {
public:
    /// The index of the piece in the hand.
    static constexpr std::size_t held_magnet = 0;

    Game();

    void step(const Input& input);

    [[nodiscard]] const Table& table() const { return table_; }
    /// Where the hand wants its magnet.
    [[nodiscard]] const glm::vec3& hand() const { return hand_; }
    [[nodiscard]] float seconds() const { return static_cast<float>(steps_) * time_step; }
    [[nodiscard]] int count(Kind kind) const;

private:
    void move_hand(const Input& input);
    void order(Kind kind, int wanted);
    void drop_next();
    [[nodiscard]] std::optional<graze::Pose3> find_drop_pose(Kind kind);

    Table table_;
    support::Random random_{7};
    glm::vec3 hand_{0, 3, 0};
    float heading_ = 0;
    float tip_ = -support::tau / 4; ///< North is down.
    float wanted_tip_ = tip_;
    std::vector<Kind> waiting_; ///< To be dropped, from the back.
    std::size_t steps_ = 0;
};

/// Plays by itself: it picks up coins, carries them about, and lets them fall.
[[nodiscard]] Input autopilot(const Game& game);

} // namespace magnets
