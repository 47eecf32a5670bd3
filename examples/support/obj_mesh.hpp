#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace support {

struct ObjMesh {
    std::vector<glm::vec3> vertices;
    std::vector<std::uint32_t> indices; ///< Three a triangle, in the file's order.
};

/// All the faces of an OBJ file, convex or not, cut into triangles of their own vertices that wind as they do. A face
/// of no area may give none. Throws std::runtime_error with the cause, as for a face that crosses itself.
[[nodiscard]] ObjMesh read_obj_mesh(const std::string& path);

} // namespace support
