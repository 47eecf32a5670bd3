// Meshes, height fields and compounds: building them, and one query on them with its whole answer.

#include "counting_memory.hpp"
#include "register_job.hpp"
#include "workloads/levels.hpp"
#include "workloads/with_graze.hpp"

namespace bench::with_graze {
namespace {

/// 102,400 triangles.
Soup level_soup() { return torus(160); }

graze::TriangleMesh to_mesh(const Soup& soup, std::pmr::memory_resource* memory = nullptr) {
    return *graze::TriangleMesh::from_triangles(soup.vertices, soup.indices, {}, memory);
}

graze::HeightField terrain() {
    return *graze::HeightField::from_samples(terrain_heights(), terrain_side, terrain_side, {1, 1});
}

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
    add("build/terrain/", [cells = std::size_t{side_for(2)}](benchmark::State& state) {
        std::vector<float> heights = terrain_heights();
        heights.resize((cells + 1) * (cells + 1));
        time_build(state, 2 * cells * cells, [&](auto* memory) {
            return *graze::HeightField::from_samples(heights, cells + 1, cells + 1, {1, 1}, memory);
        });
    });
}

template <class Level>
std::unique_ptr<Job> rays(const Level& level, std::vector<Line> lines) {
    return case_job(std::move(lines), [level](const Line& line) {
        return found_in(graze::raycast(graze::Ray3{line.origin, line.move, 1}, level));
    });
}

template <Kind K, class Level>
std::unique_ptr<Job> contacts(const Level& level, const std::vector<Placed>& placed) {
    const auto pool = converted(shape_pool(3, K), to_shape<3, K>);
    const auto cases = converted(placed, [](const Placed& one) { return std::pair(one.shape, to_pose<3>(one.pose)); });
    return case_job(cases, [level, pool](const auto& one) {
        Found found;
        graze::for_each_contact(posed(pool[one.first], one.second), level, [&](const graze::Manifold<3>& manifold) {
            keep(manifold);
            found.add_contact(manifold.depth);
        });
        return found;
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
        return rays(to_mesh(terrain_as_soup()),
                    converted(places(), [](const glm::vec3& place) { return Line{place, {0, -2, 0}}; }));
    });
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
    register_job("level/mesh/ray", [] { return rays(to_mesh(level_soup()), rays_at_torus()); });
    register_job("level/mesh/capsule", [] {
        const Soup soup = level_soup();
        return contacts<Kind::capsule>(to_mesh(soup), capsules_on(soup));
    });
    register_job("level/terrain/ray", [] { return rays(terrain(), lines_of_sight()); });
    register_job("level/terrain/box", [] { return contacts<Kind::box>(terrain(), boxes_on_terrain()); });
    register_ground("level/ground/tyres", tyre_places);
    register_ground("level/ground/scattered", scattered_places);
    register_job("level/cars/boxes", [] { return cars(car_box); });
    register_job("level/cars/compounds", [] { return cars(car_compound); });
    register_job("level/cars/meshes", [] { return cars([](const graze::TriangleMesh& mesh) { return mesh; }); });
    return true;
}();

} // namespace
} // namespace bench::with_graze
