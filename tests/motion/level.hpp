#pragma once

#include <graze/motion/move_and_slide.hpp>

#include <glm/geometric.hpp>

#include <array>
#include <vector>

namespace graze::test {

using Corners = std::array<glm::dvec3, 3>;

/// Whether a segment passes through a triangle, by the signs of volumes. It shares no code with the library.
inline bool crosses(const glm::dvec3& p, const glm::dvec3& q, const Corners& t) {
    const auto volume = [](const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c, const glm::dvec3& d) {
        return glm::dot(glm::cross(b - a, c - a), d - a);
    };
    if (volume(t[0], t[1], t[2], p) * volume(t[0], t[1], t[2], q) >= 0) return false;
    const double u = volume(p, q, t[0], t[1]);
    const double v = volume(p, q, t[1], t[2]);
    const double w = volume(p, q, t[2], t[0]);
    return (u >= 0 && v >= 0 && w >= 0) || (u <= 0 && v <= 0 && w <= 0);
}

/// Whether the line from `start` through a move's hits to its end passes through any triangle.
inline bool passes_through(const Vec3& start, const MoveResult3& move, const std::vector<Corners>& triangles) {
    glm::dvec3 from(start);
    for (std::size_t i = 0; i <= move.hits.size(); ++i) {
        const glm::dvec3 to(i < move.hits.size() ? move.hits[i].position : move.position);
        if (to != from)
            for (const Corners& triangle : triangles)
                if (crosses(from, to, triangle)) return true;
        from = to;
    }
    return false;
}

} // namespace graze::test
