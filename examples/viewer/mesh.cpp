#include "viewer/mesh.hpp"

#include "viewer/gl.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>

#include <array>
#include <cmath>
#include <numeric>

namespace viewer {
namespace {

/// A point of an outline that is turned about y.
struct ProfilePoint {
    glm::vec2 position, normal;
};

Mesh lathe(std::span<const ProfilePoint> profile) {
    constexpr std::uint32_t sides = 24;
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t ring = 0; ring < profile.size(); ++ring)
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float angle = glm::two_pi<float>() * static_cast<float>(side) / sides;
            const auto turn = [&](glm::vec2 v) { return glm::vec3(v.x * std::cos(angle), v.y, v.x * std::sin(angle)); };
            vertices.push_back({turn(profile[ring].position), turn(profile[ring].normal)});
            if (ring == 0) continue;
            const std::uint32_t a = ring * sides + side, b = ring * sides + (side + 1) % sides;
            indices.insert(indices.end(), {a, b, a - sides, b, b - sides, a - sides});
        }
    return {vertices, indices};
}

} // namespace

Mesh::Mesh(std::span<const Vertex> vertices, std::span<const std::uint32_t> indices)
    : array_(make_buffers().array), index_count_(static_cast<int>(indices.size())) {
    upload(GL_ARRAY_BUFFER, vertices, GL_STATIC_DRAW);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices, GL_STATIC_DRAW);
    set_attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position));
    set_attribute(1, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal));
    set_attribute(2, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, color));
}

Mesh Mesh::faceted(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices) {
    std::vector<Vertex> vertices;
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const glm::vec3 a = positions[indices[i]], b = positions[indices[i + 1]], c = positions[indices[i + 2]];
        const glm::vec3 normal = glm::cross(b - a, c - a);
        if (glm::length(normal) == 0) continue;
        for (const glm::vec3& corner : {a, b, c}) vertices.push_back({corner, glm::normalize(normal)});
    }
    std::vector<std::uint32_t> in_order(vertices.size());
    std::iota(in_order.begin(), in_order.end(), 0u);
    return {vertices, in_order};
}

Mesh Mesh::cube() {
    std::vector<glm::vec3> corners;
    for (int i = 0; i < 8; ++i) corners.push_back(glm::vec3(i & 1, i >> 1 & 1, i >> 2) * 2.0f - 1.0f);
    constexpr std::array<std::uint32_t, 36> indices{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                                    2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    return faceted(corners, indices);
}

Mesh Mesh::sphere() {
    constexpr int rings = 12;
    std::vector<ProfilePoint> profile;
    for (int ring = 0; ring <= rings; ++ring) {
        const float angle = glm::pi<float>() * static_cast<float>(ring) / rings;
        const glm::vec2 point(std::sin(angle), -std::cos(angle));
        profile.push_back({point, point});
    }
    return lathe(profile);
}

Mesh Mesh::cylinder() {
    const std::vector<ProfilePoint> profile{{{0, -1}, {0, -1}}, {{1, -1}, {0, -1}}, {{1, -1}, {1, 0}},
                                            {{1, 1}, {1, 0}},   {{1, 1}, {0, 1}},   {{0, 1}, {0, 1}}};
    return lathe(profile);
}

void Mesh::draw() const {
    glBindVertexArray(array_);
    glDrawElements(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr);
}

} // namespace viewer
