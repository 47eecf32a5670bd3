#pragma once

#include "race.hpp"

#include <string>

namespace demo {

/// Draws the middle of each last frame as an SVG, once for every broad phase that has cells.
/// Throws std::runtime_error if the file cannot be written.
void write_picture(const std::string& path, const Race<2>& flat, const Race<3>& solid);

} // namespace demo
