#pragma once

#include <string>

namespace viewer {

/// Throws std::runtime_error if a screenshot could not be saved there. It changes no file.
void check_screenshot_path(const std::string& path);

/// Saves the viewport as a PNG file, or throws std::runtime_error.
void save_screenshot(const std::string& path);

} // namespace viewer
