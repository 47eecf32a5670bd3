// Meshes, height fields and compounds: building them, and one query on them with its whole answer.

#include "counting_memory.hpp"
#include "register_job.hpp"
#include "workloads/levels.hpp"
#include "workloads/with_graze.hpp"

namespace bench::with_graze {
namespace {

template <class Build>
void time_build(benchmark::State& state, std::size_t triangles, Build build) {
    CountingMemory memory;
    for ([[maybe_unused]] const auto iteration : state) {
        const auto shape = build(&memory);
        state.counters["bytes"] = static_cast<double>(memory.bytes());
    }
    state.counters["boxes"] = static_cast<double>(triangles);
}

void register_builds(std::size_t triangles) {
    const auto side_for = [triangles](double a_cell) {
        return static_cast<std::uint32_t>(std::lround(std::sqrt(static_cast<double>(triangles) / a_cell)));
    };
    const auto add = [&](const std::string& name, auto time) {
        benchmark::RegisterBenchmark((name + std::to_string(triangles)).c_str(), time)->UseRealTime();
    };
    add("build/mesh/", [across = side_for(4)](benchmark::State& state) {
        const Soup soup = torus(across);
        time_build(state, soup.indices.size() / 3, [&](auto* memory) { return to_mesh(soup, memory); });
    });
    add("refit/mesh/", [across = side_for(4)](benchmark::State& state) {
        const Soup soup = torus(across);
        auto mesh = *graze::TriangleMesh::from_triangles(soup.vertices, soup.indices, {.deformable = true});
        for ([[maybe_unused]] const auto iteration : state) *mesh.set_vertices(soup.vertices);
    });
    add("build/terrain/", [cells = std::size_t{side_for(2)}](benchmark::State& state) {
        std::vector<float> heights = terrain_heights();
        heights.resize((cells + 1) * (cells + 1));
        time_build(state, 2 * cells * cells, [&](auto* memory) {
            return *graze::HeightField::from_samples(heights, cells + 1, cells + 1, {1, 1}, memory);
        });
    });
}

/// The height and normal of the ground under each place, in three ways.
void register_ground(const std::string& name, std::vector<glm::vec3> (*places)()) {
    constexpr auto depth_to = [](const glm::vec3& place, const std::optional<graze::HeightSample<>>& ground) {
        if (!ground) return Found{};
        keep(*ground);
        return Found{1, place.y - ground->height};
    };
    register_job(name + "-sample", [=] {
        return case_job(places(), [=, field = terrain()](const glm::vec3& place) {
            return depth_to(place, field.sample({place.x, place.z}));
        });
    });
    register_job(name + "-sample-smooth", [=] {
        return case_job(places(), [=, field = terrain()](const glm::vec3& place) {
            return depth_to(place, field.sample_smooth({place.x, place.z}));
        });
    });
    register_job(name + "-mesh-ray", [=] {
        return case_job(places(), [mesh = to_mesh(terrain_as_soup())](const glm::vec3& place) {
            return found_in(graze::raycast(graze::Ray3{place, {0, -2, 0}, 1}, mesh));
        });
    });
}

/// Points all through the bounds of a torus of 100,000 triangles.
std::unique_ptr<Job> points_in_torus() {
    const graze::TriangleMesh mesh = to_mesh(torus(158));
    const graze::Aabb3 box = graze::bounds(mesh);
    support::Random random(1);
    std::vector<glm::vec3> points(4096);
    for (glm::vec3& point : points) point = box.min + box.size() * random.in_cube<3>(0, 1);
    return case_job(points,
                    [mesh](const glm::vec3& point) { return graze::contains(mesh, point) ? Found{1, 0} : Found{}; });
}

/// `shape_of(mesh)` stands for the car.
template <class ShapeOf>
std::unique_ptr<Job> cars(ShapeOf shape_of) {
    const graze::TriangleMesh mesh = to_mesh(car());
    const graze::Pose3 track{{100, 5, 40}, graze::Rotation3::from_axis_angle({0, 1, 0}, 1)};
    const auto poses = converted(rival_cars(graze::bounds(mesh).half_extents()),
                                 [&](const Pose& pose) { return std::pair(track, track * to_pose<3>(pose)); });
    return case_job(poses, [shape = shape_of(mesh)](const auto& pair) {
        return found_in(graze::collide(posed(shape, pair.first), posed(shape, pair.second)));
    });
}

graze::Obb3 car_box(const graze::TriangleMesh& mesh) { return {graze::Vec3(0), graze::bounds(mesh).half_extents()}; }

graze::Compound3 car_compound(const graze::TriangleMesh& mesh) {
    const graze::Vec3 half = graze::bounds(mesh).half_extents();
    std::vector<graze::AnyShape3> parts{graze::Obb3{{0, 0.1f, 0}, half - graze::Vec3(0, 0.1f, 0)}};
    for (const float x : {-0.55f, 0.55f})
        for (const float z : {-1.4f, 1.4f}) parts.emplace_back(graze::Sphere{{x, -0.35f, z}, 0.35f});
    return *graze::Compound3::from_shapes(parts);
}

[[maybe_unused]] const bool has_levels_3d_rows = [] {
    for (const std::size_t triangles : {100'000U, 1'000'000U}) register_builds(triangles);
    for (const Row& row : level_jobs())
        if (!std::string_view(row.name).ends_with("/build")) register_job(std::string("level/") + row.name, row.make);
    register_ground("level/ground/tyres", tyre_places);
    register_ground("level/ground/scattered", scattered_places);
    register_job("level/torus/contains", points_in_torus);
    register_job("level/cars/boxes", [] { return cars(car_box); });
    register_job("level/cars/compounds", [] { return cars(car_compound); });
    register_job("level/cars/meshes", [] { return cars([](const graze::TriangleMesh& mesh) { return mesh; }); });
    return true;
}();

} // namespace
} // namespace bench::with_graze
