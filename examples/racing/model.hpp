#pragma once

#include <support/obj_mesh.hpp>

namespace racing {

/// A user's car, in the frame of a `Chassis`: its lowest point at y = 0, centred in x and z.
struct Model {
    support::ObjMesh mesh;
    glm::vec3 size{0};
};

/// Scales a mesh, evenly, to be as large as a car may be. It takes y as up and +z as forward, or +x if the mesh is
/// longer that way. Throws std::runtime_error if its faces have no area.
[[nodiscard]] Model fit_model(const support::ObjMesh& mesh);

} // namespace racing
