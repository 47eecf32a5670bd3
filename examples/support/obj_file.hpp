#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace support {

struct ObjFile {
    struct Face {
        std::vector<std::uint32_t> corners; ///< At least three indices into `vertices`.
        std::size_t line;
    };

    /// An `o` or a `g`, which lasts until the next of its kind.
    struct Heading {
        std::string name;
        std::size_t first_face;
    };

    std::vector<glm::vec3> vertices;
    std::vector<Face> faces; ///< At least one.
    std::vector<Heading> objects, groups;
};

/// The polygons of an OBJ file, uncut. Throws std::runtime_error with the file, line and cause.
[[nodiscard]] ObjFile read_obj_file(const std::string& path);

} // namespace support
