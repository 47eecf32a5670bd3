#pragma once

#include <graze/debug/line.hpp>

#include <glm/vec4.hpp>

#include <cstdint>

namespace viewer {

/// Red, green, blue and alpha from 0 to 1, as on screen.
using Color = glm::vec4;

/// From 0xRRGGBB.
[[nodiscard]] inline Color rgb(std::uint32_t hex, float alpha = 1) {
    return {glm::vec3(hex >> 16 & 255, hex >> 8 & 255, hex & 255) / 255.0f, alpha};
}

/// For the lines of `graze::for_each_line`.
[[nodiscard]] inline Color color_of(graze::LineKind kind) {
    switch (kind) {
    case graze::LineKind::shape: return rgb(0x50ff78);
    case graze::LineKind::scenery: return rgb(0xdce6ff, 0.55f);
    case graze::LineKind::trigger: return rgb(0x40d0ff, 0.8f);
    case graze::LineKind::contact: return rgb(0xff3838);
    case graze::LineKind::normal: return rgb(0xffe030);
    case graze::LineKind::ray: return rgb(0xff70ff);
    default: return rgb(0x8890a0, 0.6f);
    }
}

} // namespace viewer
