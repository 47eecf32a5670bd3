#include "model.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace racing {

Model fit_model(const support::ObjMesh& mesh) {
    // In double, the size of a model in any units neither overflows nor vanishes. Unused vertices do not count.
    const auto corner = [&](std::size_t i) { return glm::dvec3(mesh.vertices[mesh.indices[i]]); };
    glm::dvec3 low(std::numeric_limits<double>::max()), high = -low;
    double area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
        low = glm::min(low, corner(i));
        high = glm::max(high, corner(i));
        if (i % 3 == 2) area += glm::length(glm::cross(corner(i - 1) - corner(i), corner(i - 2) - corner(i)));
    }
    if (area == 0) throw std::runtime_error("the model's faces have no area");

    const bool is_sideways = high.x - low.x > high.z - low.z;
    const auto turned = [&](glm::dvec3 v) { return is_sideways ? glm::dvec3(-v.z, v.y, v.x) : v; };
    const glm::dvec3 size = glm::abs(turned(high - low));
    const glm::dvec3 excess = size / glm::dvec3(2.4, 2.4, 4.2);
    const double scale = 1 / std::max({excess.x, excess.y, excess.z});
    const glm::dvec3 foot((low.x + high.x) / 2, low.y, (low.z + high.z) / 2);

    Model model{mesh, glm::vec3(size * scale)};
    for (glm::vec3& vertex : model.mesh.vertices)
        vertex = glm::vec3(turned(glm::clamp(glm::dvec3(vertex), low, high) - foot) * scale);
    return model;
}

} // namespace racing
