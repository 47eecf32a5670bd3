#pragma once

#include <graze/world/collider.hpp>

namespace magnets {

// A coin has a mass of 1. A magnet lies along x, and a coin's axis is y.
inline constexpr float coin_radius = 0.25f;
inline constexpr float coin_thickness = 0.06f;
inline constexpr float magnet_length = 2;
inline constexpr float magnet_width = 0.5f;
inline constexpr float pole_offset = 0.78f; ///< From the middle of a magnet; north is at +x.

// The table's top is at y = 0, and has a rim all round.
inline constexpr float table_half_width = 6;
inline constexpr float table_half_depth = 4;
inline constexpr float table_thickness = 0.2f;
inline constexpr float rim_height = 0.6f;
inline constexpr float rim_width = 0.3f;

enum class Kind { magnet, paramagnetic_coin, diamagnetic_coin };

struct Magnet {
    float strength = 1;
    float reach = 2; ///< The radius of its field, about the line between its poles.
    float mass = 20;
};

/// A magnet or a coin.
struct Piece {
    Kind kind{};
    graze::ColliderId body{};
    graze::ColliderId field{};  ///< A trigger, enabled while `strength` is above 0.
    float strength = 0;         ///< Of a magnet's poles, or of the one pole of a magnetised coin.
    glm::vec3 pole{0};          ///< Where a magnetised coin's pole is, in its own frame. Zero for a magnet.
    int links = 0;              ///< A magnetised coin's place in its chain: 1 if it touches a magnet. Else 0.
    graze::ColliderId holder{}; ///< The body before a magnetised coin in its chain.
};

} // namespace magnets
