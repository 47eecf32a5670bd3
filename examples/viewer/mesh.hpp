#pragma once

#include "viewer/color.hpp"

#include <glm/vec3.hpp>

#include <span>
#include <vector>

namespace viewer {

struct Vertex {
    glm::vec3 position{0};
    glm::vec3 normal{0};
    Color color{1};
};

/// Triangles on the graphics card, lit on both sides. Make it after the window.
class Mesh {
public:
    Mesh(std::span<const Vertex> vertices, std::span<const std::uint32_t> indices);

    /// White, with each triangle's own normal.
    [[nodiscard]] static Mesh faceted(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices);
    /// These three are white, and span -1 to 1. The cylinder stands along y.
    [[nodiscard]] static Mesh cube();
    [[nodiscard]] static Mesh sphere();
    [[nodiscard]] static Mesh cylinder();

    void draw() const;

private:
    unsigned array_;
    int index_count_;
};

} // namespace viewer
