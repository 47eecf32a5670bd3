#pragma once

#include <support/height_map.hpp>

#include <cstddef>
#include <vector>

namespace racing {

inline constexpr std::size_t land_samples = 1024; ///< Along each side.
inline constexpr float land_cell = 1;             ///< All lengths are in metres.
inline constexpr float land_size = land_cell * (land_samples - 1);

/// Heights before the road is cut into them: `land_samples` rows of as many, with x along a row.
using Land = std::vector<float>;

[[nodiscard]] Land rolling_hills();

/// Stretches an image of any size over the land, with its darkest pixel in the valleys and its lightest on the peaks.
/// One of a single grey gives a plain. Throws std::runtime_error if it has no pixels.
[[nodiscard]] Land land_from(const support::HeightMap& image);

} // namespace racing
