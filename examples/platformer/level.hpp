#pragma once

#include "platformer/actor.hpp"

#include <graze/core/result.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace platformer {

inline constexpr float tile_size = 16;
inline constexpr float plank_thickness = 5;

/// A tile of ground, which is solid from a straight top down to the bottom of its cell.
struct GroundTile {
    char letter;
    float left;  ///< How far below the top of the cell it starts, at the left side.
    float right; ///< The same at the right side.
};

inline constexpr GroundTile ground_tiles[] = {{'#', 0, 0}, {'/', 16, 0}, {'\\', 0, 16}, {'1', 16, 8},
                                              {'2', 8, 0}, {'3', 0, 8},  {'4', 8, 16}};
inline constexpr char plank_tile = '=', ladder_tile = 'L', ladder_top_tile = 'T';

[[nodiscard]] inline bool is_ladder(char letter) { return letter == ladder_tile || letter == ladder_top_tile; }

struct Level {
    std::size_t columns = 0;
    std::size_t rows = 0;
    std::string tiles{};                    ///< A letter a cell, top row first: ground, plank, ladder or space.
    std::vector<std::vector<Vec2>> rocks{}; ///< Concave outlines.
    std::vector<Actor> actors{};            ///< The player is the first.

    [[nodiscard]] Vec2 size() const { return Vec2(columns, rows) * tile_size; }
    /// A space outside the level.
    [[nodiscard]] char tile_at(Vec2 point) const;
};

/// Null if the letter is not ground.
[[nodiscard]] const GroundTile* ground_tile(char letter);

/// Reads a level from text, a line for each row of tiles and a letter for each cell.
///
///     #  ground    / \  steep slopes   12 34  gentle slopes   =  plank    R  the left foot of a rock
///     P  player    C    checkpoint     G      goal            o  coin     ^  spikes
///     s  snail     v    bat            t      turret          L  ladder   T  a ladder's top, to stand on
///     H  the left end of a moving platform, whose track runs right along - or up along :
///
/// It refuses any other letter, with its row as the error's `index`, and a level without exactly one player.
[[nodiscard]] graze::Result<Level> read_level(std::string_view text);

/// The game's own level.
[[nodiscard]] Level meadow();

} // namespace platformer
