#include "obj_mesh.hpp"

#include "obj_file.hpp"

#include <graze/composite/compound.hpp>

#include <deque>
#include <map>
#include <stdexcept>

namespace support {
namespace {

using Indices = std::vector<std::uint32_t>;
using Place = std::pair<float, float>;
using Places = std::map<Place, std::uint32_t>; ///< The vertices of a face, by where they lie in its plane.
using Corner = Places::const_iterator;

double turn(Corner a, Corner b, Corner c) {
    const double x = a->first.first, y = a->first.second;
    return (b->first.first - x) * (c->first.second - y) - (b->first.second - y) * (c->first.first - x);
}

/// Appends the triangles of a convex part of a face.
void cut_part(std::span<const graze::Vec2> part, const Places& places, Indices& triangles) {
    // A part leaves out the vertices along its sides. Without them the face would not join its neighbours.
    std::deque<Corner> ring;
    for (std::size_t i = 0; i < part.size(); ++i) {
        const graze::Vec2 next = part[(i + 1) % part.size()];
        const auto from = places.find({part[i].x, part[i].y}), to = places.find({next.x, next.y});
        for (auto at = from; at != to; from->first < to->first ? ++at : --at)
            if (at == from || turn(from, to, at) == 0) ring.push_back(at);
    }
    // Goes round, and cuts off each corner that has some area and leaves some.
    for (std::size_t passed = 0; ring.size() >= 3 && passed <= ring.size(); ++passed) {
        if (turn(ring[0], ring[1], ring[2]) > 0 && (ring.size() == 3 || turn(ring[0], ring[2], ring[3]) > 0)) {
            triangles.insert(triangles.end(), {ring[0]->second, ring[1]->second, ring[2]->second});
            ring.erase(ring.begin() + 1);
            passed = 0;
        }
        ring.push_back(ring.front());
        ring.pop_front();
    }
}

/// Appends triangles of the face's own vertices that wind as it does.
graze::Result<void> cut_face(const Indices& face, const std::vector<glm::vec3>& vertices, Indices& triangles) {
    const auto at = [&](std::size_t i) { return glm::dvec3(vertices[face[i]]); };
    const auto fan = [&](std::size_t i) { return glm::cross(at(i - 1) - at(0), at(i) - at(0)); };
    // Most faces end here. A bent quad keeps the diagonal that renderers draw.
    if (face.size() == 3 || (face.size() == 4 && glm::dot(fan(2), fan(3)) > 0)) {
        for (std::size_t i = 2; i < face.size(); ++i)
            triangles.insert(triangles.end(), {face[0], face[i - 1], face[i]});
        return {};
    }

    // Seen along the axis that shows most of it, the face keeps its exact coordinates, and runs counter-clockwise.
    glm::dvec3 normal(0), shown(0);
    double perimeter = glm::distance(at(0), at(1));
    for (std::size_t i = 2; i < face.size(); ++i) {
        normal += fan(i);
        shown += glm::abs(fan(i));
        perimeter += glm::distance(at(i - 1), at(i));
    }
    const int axis = shown.x > shown.y && shown.x > shown.z ? 0 : shown.y > shown.z ? 1 : 2;
    const int u = (axis + (normal[axis] > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
    std::vector<graze::Vec2> outline;
    Places places;
    for (const std::uint32_t index : face) {
        outline.emplace_back(vertices[index][u], vertices[index][v]);
        places.emplace(Place(outline.back().x, outline.back().y), index);
    }

    const auto parts = graze::Compound2::from_outline(outline);
    if (!parts) {
        // Rounding, to a float or to six decimals, may make a face of no width cross itself.
        const bool is_line = shown[axis] <= 1e-6 * (1 + glm::length(at(0)) + perimeter) * perimeter;
        return is_line || parts.error().code == graze::ErrorCode::empty ? graze::Result<void>() : parts.error();
    }
    for (std::size_t i = 0; i < parts->child_count(); ++i)
        cut_part(parts->child(i).get<graze::ConvexPolygon>()->vertices(), places, triangles);
    return {};
}

} // namespace

ObjMesh read_obj_mesh(const std::string& path) {
    ObjFile file = read_obj_file(path);
    ObjMesh mesh{std::move(file.vertices), {}};
    for (const ObjFile::Face& face : file.faces)
        if (const auto cut = cut_face(face.corners, mesh.vertices, mesh.indices); !cut)
            throw std::runtime_error(path + ":" + std::to_string(face.line) +
                                     ": this face cannot be cut into triangles: " + cut.error().message);
    return mesh;
}

} // namespace support
