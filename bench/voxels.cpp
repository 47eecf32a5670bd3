// The same hills as a voxel grid, and as a mesh of that grid's exposed faces.

#include "register_job.hpp"
#include "workloads/with_graze.hpp"

namespace bench::with_graze {
namespace {

constexpr std::size_t probe_count = 4096;
constexpr int grid_side = 256;

/// How many voxels are stacked there; none outside the grid.
int stack_at(int x, int z) {
    if (x < 0 || z < 0 || x >= grid_side || z >= grid_side) return 0;
    const graze::Vec2 p(x, z);
    return static_cast<int>(128 + 30 * std::sin(0.031f * p.x) * std::cos(0.023f * p.y) +
                            4 * std::sin(0.11f * p.x + 0.07f * p.y));
}

std::vector<std::uint8_t> numbers() {
    std::vector<std::uint8_t> all(std::size_t{grid_side} * grid_side * grid_side);
    for (int z = 0; z < grid_side; ++z)
        for (int x = 0; x < grid_side; ++x)
            for (int y = stack_at(x, z); y-- > 0;) {
                const int index = (z * grid_side + y) * grid_side + x;
                all[static_cast<std::size_t>(index)] = 1;
            }
    return all;
}

graze::VoxelGrid voxel_hills() {
    return *graze::VoxelGrid::from_voxels(numbers(), grid_side, grid_side, grid_side, graze::Vec3(1));
}

/// Two triangles for each face that looks up, or at a neighbour within the grid.
graze::TriangleMesh face_mesh() {
    std::vector<graze::Vec3> corners;
    std::vector<std::size_t> indices;
    const auto face = [&](graze::Vec3 p, graze::Vec3 u, graze::Vec3 v) {
        for (const graze::Vec3& corner : {p, p + u, p + u + v, p, p + u + v, p + v}) {
            indices.push_back(corners.size());
            corners.push_back(corner);
        }
    };
    for (int z = 0; z < grid_side; ++z) {
        for (int x = 0; x < grid_side; ++x) {
            const int top = stack_at(x, z), west = x > 0 ? stack_at(x - 1, z) : top,
                      north = z > 0 ? stack_at(x, z - 1) : top;
            face({x, top, z}, {0, 0, 1}, {1, 0, 0});
            for (int y = std::min(top, west); y < std::max(top, west); ++y) face({x, y, z}, {0, 1, 0}, {0, 0, 1});
            for (int y = std::min(top, north); y < std::max(top, north); ++y) face({x, y, z}, {1, 0, 0}, {0, 1, 0});
        }
    }
    return *graze::TriangleMesh::from_triangles(corners, indices);
}

graze::Vec3 somewhere_on_voxels(support::Random& random) {
    const float x = random.between(4.0f, grid_side - 4.0f);
    const float z = random.between(4.0f, grid_side - 4.0f);
    return {x, stack_at(static_cast<int>(x), static_cast<int>(z)), z};
}

/// 100 long, from 2 to 10 above the ground, level or looking down.
std::unique_ptr<Job> rays(const graze::AnyShape3& level) {
    support::Random random(1);
    std::vector<graze::Ray3> all(probe_count);
    for (graze::Ray3& ray : all) {
        ray.origin = somewhere_on_voxels(random);
        ray.origin.y += random.between(2.0f, 10.0f);
        const graze::Vec3 way = random.direction<3>();
        ray = {ray.origin, {way.x, -std::abs(way.y), way.z}, 100};
    }
    return case_job(all, [level](const graze::Ray3& ray) { return found_in(graze::raycast(ray, level)); });
}

/// One step of a capsule that stands on the ground.
std::unique_ptr<Job> moves(const graze::AnyShape3& level) {
    graze::World3 world;
    *world.add(level, {.is_static = true});
    const auto move = [world](const std::pair<graze::Vec3, graze::Vec3>& step) {
        const graze::Capsule3 body{{0, 0.4f, 0}, {0, 1.4f, 0}, 0.4f};
        return graze::move_and_slide(world, body, {step.first}, step.second, {.step_height = 1.1f}).position;
    };
    support::Random random(2);
    std::vector<std::pair<graze::Vec3, graze::Vec3>> all(probe_count);
    for (auto& step : all) {
        const graze::Vec3 feet = move({somewhere_on_voxels(random) + graze::Vec3(0, 3, 0), {0, -4, 0}});
        const graze::Vec2 way = random.direction<2>() * 0.08f;
        step = {feet, {way.x, -0.1f, way.y}};
    }
    return case_job(all, [move](const auto& step) { return Found{1, move(step).y - step.first.y}; });
}

/// The top voxel of a stack is taken away and put back.
std::unique_ptr<Job> edits() {
    support::Random random(3);
    std::vector<glm::uvec3> all(probe_count);
    for (glm::uvec3& cell : all) cell = somewhere_on_voxels(random);
    return case_job(all, [voxels = std::make_shared<graze::VoxelGrid>(voxel_hills())](const glm::uvec3& top) {
        for (const int number : {0, 1}) *voxels->set_voxel(top.x, top.y - 1, top.z, number);
        return Found{1, 0};
    });
}

[[maybe_unused]] const bool has_voxel_rows = [] {
    register_job("level/voxels/ray", [] { return rays(voxel_hills()); });
    register_job("level/voxels/move", [] { return moves(voxel_hills()); });
    register_job("level/voxels/edit", edits);
    register_job("level/voxels-as-mesh/ray", [] { return rays(face_mesh()); });
    register_job("level/voxels-as-mesh/move", [] { return moves(face_mesh()); });
    return true;
}();

} // namespace
} // namespace bench::with_graze
