#pragma once

#include "platformer/actor.hpp"

#include <cstdint>
#include <vector>

namespace platformer {

struct Picture {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<std::uint8_t> rgba{}; ///< Four bytes a pixel, top row first.

    [[nodiscard]] Vec2 size() const { return {width, height}; }
};

/// The frames of a kind's sprite, all of one size and facing right. The same pixels are drawn and are hit.
[[nodiscard]] const std::vector<Picture>& frames_of(Kind kind);

/// The player's frames. It runs through `stride_count` of them from `first_stride`, and climbs likewise.
inline constexpr std::size_t standing = 0, leaping = 1, first_stride = 2, stride_count = 3;
inline constexpr std::size_t first_reach = 5, reach_count = 2;

} // namespace platformer
