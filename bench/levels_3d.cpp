// Meshes, height fields and compounds: building them, and one query on them with its whole answer.

#include "counting_memory.hpp"
#include "register_job.hpp"
#include "workloads/levels.hpp"
#include "workloads/with_graze.hpp"

#include <graze/cook/save.hpp>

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
    add("build/mesh-load/", [across = side_for(4)](benchmark::State& state) {
        const Soup soup = torus(across);
        const std::vector<std::byte> bytes = *graze::save(to_mesh(soup));
        time_build(state, soup.indices.size() / 3,
                   [&](auto* memory) { return *graze::load<graze::TriangleMesh>(bytes, memory); });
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

/// 128 characters run through the rooms at 60 Hz. An iteration is one move.
void time_characters(benchmark::State& state, const graze::AnyShape3& body) {
    graze::World3 world;
    *world.add(graze::AnyShape3(to_mesh(rooms())), {.is_static = true});
    const std::vector<Placed> starts = visitors_of_rooms(Kind::capsule);
    constexpr std::size_t count = 128;
    constexpr std::size_t frames = 120;
    double grounded = 0;
    while (state.KeepRunningBatch(count * frames)) {
        grounded = 0;
        for (std::size_t i = 0; i < count; ++i) {
            graze::MoveResult3 move{.position = starts[i].pose.position - glm::vec3(0, 0.95f, 0)};
            float fall = 0;
            for (std::size_t frame = 0; frame < frames; ++frame) {
                const glm::vec3 run = 5.0f * glm::normalize(starts[i + frame / 40].move * glm::vec3(1, 0, 1));
                fall = (move.grounded ? 0 : fall) + 20.0f / 60;
                move = graze::move_and_slide(world, body, {move.position}, (run - glm::vec3(0, fall, 0)) / 60.0f,
                                             {.footing = move.footing});
                grounded += move.grounded ? 1 : 0;
            }
        }
    }
    state.counters["hit"] = grounded / (count * frames);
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
    const std::pair<const char*, graze::AnyShape3> bodies[] = {
        {"level/rooms/character-capsule", graze::Capsule3{{0, 0.4f, 0}, {0, 1.4f, 0}, 0.4f}},
        {"level/rooms/character-box", graze::Aabb3{{-0.4f, 0, -0.4f}, {0.4f, 1.8f, 0.4f}}},
        {"level/rooms/character-cylinder", graze::Cylinder{{0, 0, 0}, {0, 1.8f, 0}, 0.4f}}};
    for (const auto& [name, body] : bodies) benchmark::RegisterBenchmark(name, time_characters, body)->UseRealTime();
    return true;
}();

} // namespace
} // namespace bench::with_graze
