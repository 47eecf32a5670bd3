#include "obj_mesh.hpp"

#include "obj_text.hpp"

#include <tiny_obj_loader.h>

#include <sstream>
#include <stdexcept>

namespace support {

ObjMesh read_obj_mesh(const std::string& path) {
    // tinyobjloader cuts up polygons at each `o` or `g`, and drops those whose vertices it has yet to read. It also
    // refuses some indices of normals and texture coordinates, which are of no use here.
    std::istringstream checked(read_checked_obj(path));
    std::string text;
    for (std::string line; std::getline(checked, line);) {
        if (line[0] != 'v' && line[0] != 'f') continue;
        std::istringstream words(line);
        for (std::string word; words >> word;) text.append(word, 0, word.find('/')).append(" ");
        text += '\n';
    }
    tinyobj::ObjReader reader;
    if (!reader.ParseFromString(text, "")) throw std::runtime_error(path + ": " + reader.Error());

    ObjMesh mesh;
    const auto& numbers = reader.GetAttrib().vertices;
    for (std::size_t i = 0; i < numbers.size(); i += 3)
        mesh.vertices.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
    for (const tinyobj::shape_t& shape : reader.GetShapes())
        for (const tinyobj::index_t& corner : shape.mesh.indices)
            mesh.indices.push_back(static_cast<std::uint32_t>(corner.vertex_index));
    return mesh;
}

} // namespace support
