#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace support {

struct HeightMap {
    std::size_t columns = 0;
    std::size_t rows = 0;
    std::vector<std::uint16_t> samples; ///< Top row first. 8-bit files give 0 to 255.
};

/// A grey PGM, PNG or JPEG image of 8 or 16 bits. Alpha is ignored. Throws std::runtime_error with the cause.
[[nodiscard]] HeightMap read_height_map(const std::string& path);

} // namespace support
