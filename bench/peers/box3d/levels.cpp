// The level rows on Box3D. Contacts are one manifold a triangle, without the engine's later pass over inner edges.

#include "convert.hpp"

#include <peers/race.hpp>
#include <workloads/level_rows.hpp>

namespace bench::with_box3d {
namespace {

struct Mesh {
    Owner<b3MeshData> data;
    b3Mesh shape{data.get(), {1, 1, 1}};
};
using Field = Owner<b3HeightFieldData>;

auto mesh_maker(const Soup& soup) {
    const auto vertices = std::make_shared<std::vector<b3Vec3>>(converted(soup.vertices, to_vec));
    const auto indices = std::make_shared<std::vector<std::int32_t>>(soup.indices.begin(), soup.indices.end());
    return [vertices, indices] {
        b3MeshDef definition{};
        definition.vertices = vertices->data();
        definition.vertexCount = static_cast<int>(vertices->size());
        definition.indices = indices->data();
        definition.triangleCount = static_cast<int>(indices->size() / 3);
        definition.identifyEdges = true;
        return Mesh{{b3CreateMesh(&definition, nullptr, 0), b3DestroyMesh}};
    };
}

Field make_field() {
    std::vector<float> heights = terrain_heights();
    b3HeightFieldDef definition{};
    definition.heights = heights.data();
    definition.scale = {1, 1, 1};
    definition.countX = definition.countZ = terrain_side;
    definition.globalMinimumHeight = -terrain_limit;
    definition.globalMaximumHeight = terrain_limit;
    return {b3CreateHeightField(&definition), b3DestroyHeightField};
}

Found found_in(const b3CastOutput& output) {
    keep(output);
    return output.hit ? Found{1, output.fraction} : Found{};
}

b3CastOutput cast_ray(const Mesh& mesh, const b3RayCastInput& ray) { return b3RayCastMesh(&mesh.shape, &ray); }
b3CastOutput cast_ray(const Field& field, const b3RayCastInput& ray) { return b3RayCastHeightField(field.get(), &ray); }

/// Sums `collide(a, b, c)` over the triangles near `box`.
template <class Level, class Collide>
Found over_triangles(const Level& level, const b3AABB& box, Collide collide) {
    std::pair state(Found{}, collide);
    const auto visit = [](b3Vec3 a, b3Vec3 b, b3Vec3 c, int, void* context) {
        auto& own = *static_cast<std::pair<Found, Collide>*>(context);
        own.first.add(own.second(a, b, c));
        return true;
    };
    if constexpr (std::is_same_v<Level, Mesh>) b3QueryMesh(&level.shape, box, visit, &state);
    else b3QueryHeightField(level.get(), box, visit, &state);
    return state.first;
}

Found contacts(const auto& level, const b3Capsule& capsule, const b3Transform& pose) {
    const b3Capsule moved{b3TransformPoint(pose, capsule.center1), b3TransformPoint(pose, capsule.center2),
                          capsule.radius};
    return over_triangles(level, b3ComputeCapsuleAABB(&capsule, pose), [&](b3Vec3 a, b3Vec3 b, b3Vec3 c) {
        return manifold_in(b3Transform_identity, [&](b3LocalManifold* out, int room) {
            const b3Vec3 triangle[] = {a, b, c};
            b3SimplexCache cold{};
            b3CollideTriangleAndCapsule(out, room, triangle, &moved, &cold);
        });
    });
}

Found contacts(const auto& level, const Hull& hull, const b3Transform& pose) {
    return over_triangles(level, b3ComputeHullAABB(hull.get(), pose), [&](b3Vec3 a, b3Vec3 b, b3Vec3 c) {
        return manifold_in(pose, [&](b3LocalManifold* out, int room) {
            b3SATCache cold{};
            b3CollideTriangleAndHull(out, room, b3InvTransformPoint(pose, a), b3InvTransformPoint(pose, b),
                                     b3InvTransformPoint(pose, c), 0, hull.get(), &cold, false);
        });
    });
}

/// Of a ball or capsule.
Found sweep(const Mesh& mesh, const b3ShapeProxy& proxy, const b3Transform& pose, const glm::vec3& move) {
    b3Vec3 points[2];
    for (int i = 0; i < proxy.count; ++i) points[i] = b3TransformPoint(pose, proxy.points[i]);
    const b3ShapeCastInput input{{points, proxy.count, proxy.radius}, to_vec(move), 1, false};
    return found_in(b3ShapeCastMesh(&mesh.shape, &input));
}

template <std::size_t Index>
std::unique_ptr<Job> level_row_job() {
    constexpr LevelRow row = level_rows[Index];
    const auto make = [&] {
        if constexpr (row.ground == Ground::terrain) return make_field;
        else return mesh_maker(soup_of(row));
    }();
    if constexpr (row.probe == Probe::build || row.probe == Probe::ray)
        return ray_job(row, make, [](const auto& level, const Line& line) {
            return found_in(cast_ray(level, {to_vec(line.origin), to_vec(line.move), 1}));
        });
    else
        return visit_job(row, to_shape<row.kind>, place,
                         [level = make()](const auto& shape, const b3Transform& pose, const glm::vec3& move) {
                             if constexpr (level_rows[Index].probe == Probe::sweep)
                                 return sweep(level, proxy_of(shape), pose, move);
                             else return contacts(level, shape, pose);
                         });
}

[[maybe_unused]] const bool entered = [] {
    for_each_row<level_rows>(
        []<std::size_t Index> { peers::entries().push_back({level_rows[Index].name, "Box3D", level_row_job<Index>}); });
    return true;
}();

} // namespace
} // namespace bench::with_box3d
