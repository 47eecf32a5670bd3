#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace demo {

inline constexpr const char* usage = R"(usage: demo [MODEL.obj] [--shapes N] [--frames N] [--svg FILE]
Moves shapes through every broad phase, in 2D and in 3D, compares the results, and draws the last frame.
  MODEL.obj    use the convex hulls of this file's objects, and their side views in 2D
  --shapes N   how many, up to 1000000 (10000); BruteForce takes time as the square of it
  --frames N   how many to time, up to 1000000 (30)
  --svg FILE   where the picture goes
)";

struct Options {
    std::optional<std::string> model;
    std::size_t shapes = 10000;
    std::size_t frames = 30;
    std::string svg = "demo.svg";
    bool help = false;
};

/// `arguments` leaves out the program's name. Throws std::runtime_error with the cause.
[[nodiscard]] Options parse_options(std::span<char* const> arguments);

} // namespace demo
