#pragma once

#include <graze/core/pose.hpp>
#include <viewer/mesh.hpp>

#include <glm/geometric.hpp>

#include <array>
#include <vector>

namespace racing {

/// Gathers flat, coloured faces into one mesh.
class Facets {
public:
    using Quad = std::array<glm::vec3, 4>; ///< In order round its rim. Two neighbours may be the same point.

    void quad(const Quad& corners, const viewer::Color& color) {
        const glm::vec3 normal = glm::cross(corners[2] - corners[0], corners[3] - corners[1]);
        if (normal == glm::vec3(0)) return;
        for (const std::size_t i : {0u, 1u, 2u, 0u, 2u, 3u})
            indices_.push_back(static_cast<std::uint32_t>(vertices_.size() + i));
        for (const glm::vec3& corner : corners) vertices_.push_back({corner, glm::normalize(normal), color});
    }

    /// The sides between two quads, and the upper one as a lid.
    void prism(const Quad& bottom, const Quad& top, const viewer::Color& color) {
        for (std::size_t i = 0; i < 4; ++i) quad({bottom[i], bottom[(i + 1) % 4], top[(i + 1) % 4], top[i]}, color);
        quad(top, color);
    }

    /// A level rectangle about `pose`'s origin, raised by `height`.
    [[nodiscard]] static Quad slab(const graze::Pose3& pose, glm::vec2 half, float height) {
        return {pose * glm::vec3(-half.x, height, -half.y), pose * glm::vec3(-half.x, height, half.y),
                pose * glm::vec3(half.x, height, half.y), pose * glm::vec3(half.x, height, -half.y)};
    }

    /// It has no underside.
    void block(const graze::Pose3& pose, glm::vec2 half, float bottom, float top, const viewer::Color& color) {
        prism(slab(pose, half, bottom), slab(pose, half, top), color);
    }

    [[nodiscard]] viewer::Mesh mesh() const { return {vertices_, indices_}; }

private:
    std::vector<viewer::Vertex> vertices_;
    std::vector<std::uint32_t> indices_;
};

} // namespace racing
