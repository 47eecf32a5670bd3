#pragma once

#include <glm/vec3.hpp>

#include <string>
#include <vector>

namespace demo {

struct ModelObject {
    std::string name;
    std::vector<glm::vec3> points; ///< Each vertex that a face uses, once. None if the object has no faces.
};

/// The objects (`o`) of an OBJ file, or its groups (`g`) if it names no objects. At least one has points.
/// Throws std::runtime_error with the cause.
[[nodiscard]] std::vector<ModelObject> read_model(const std::string& path);

} // namespace demo
