#include "catch.hpp"
#include "composite/check_error.hpp"
#include "composite/edited_world.hpp"
#include "support/counting_memory.hpp"

#include <graze/graze.hpp>

#include <list>

using namespace graze;
using expect::check_error;

namespace {

using Indices = std::vector<std::uint32_t>;

struct Soup {
    std::vector<Vec3> vertices;
    Indices indices;

    /// The side of a unit cube that faces along an axis, or against it.
    void add_face(const Vec3& cube, int axis, bool is_upper) {
        const auto unit = [](int k) { return detail::axis_vector<3, float>(k % 3); };
        const Vec3 corner = is_upper ? cube + unit(axis) : cube;
        const Vec3 u = unit(axis + (is_upper ? 1 : 2));
        const Vec3 v = unit(axis + (is_upper ? 2 : 1));
        for (const std::uint32_t k : {0U, 1U, 2U, 0U, 2U, 3U})
            indices.push_back(static_cast<std::uint32_t>(vertices.size()) + k);
        vertices.insert(vertices.end(), {corner, corner + u, corner + u + v, corner + v});
    }

    [[nodiscard]] TriangleMesh mesh(const MeshOptions<>& options = {},
                                    std::pmr::memory_resource* memory = nullptr) const {
        return *TriangleMesh::from_triangles(vertices, indices, options, memory);
    }
};

/// Around unit cubes, without the sides that two of them share.
Soup skin_of(const std::vector<Aabb3>& cubes) {
    Soup soup;
    for (const Aabb3& cube : cubes) {
        for (int side = 0; side < 6; ++side) {
            const Vec3 step = detail::axis_vector<3, float>(side / 2, side % 2 == 1 ? 1.0F : -1.0F);
            if (std::count(cubes.begin(), cubes.end(), Aabb3{cube.min + step, cube.max + step}) == 0)
                soup.add_face(cube.min, side / 2, side % 2 == 1);
        }
    }
    return soup;
}

Soup floor_of(int side) {
    Soup soup;
    for (int i = 0; i < side * side; ++i) soup.add_face(Vec3(i % side, -1, i / side), 1, true);
    return soup;
}

} // namespace

TEST_CASE("a deformed mesh answers as its triangles do, one by one") {
    expect::Draw draw;
    Soup soup = floor_of(7);
    // It starts with no area at all.
    const std::vector<Vec3> flat = std::exchange(soup.vertices, std::vector(soup.vertices.size(), Vec3(1)));
    expect::CountingMemory memory;
    TriangleMesh mesh = soup.mesh({.deformable = true}, &memory);
    for (int round = 0; round < 12; ++round) {
        for (std::size_t i = 0; i < flat.size(); ++i)
            soup.vertices[i] = i % 9 == 1 ? soup.vertices[i - 1] : flat[i] + draw.within<3>(0.3F * float(round));
        const std::size_t allocations = memory.allocations;
        *mesh.set_vertices(soup.vertices);
        CHECK(memory.allocations == allocations);
        const TriangleMesh fresh = soup.mesh();
        CHECK(bounds(mesh) == bounds(fresh));
        CHECK(expect::lines_of(mesh) == expect::lines_of(fresh));
        for (int probe = 0; probe < 40; ++probe) {
            const Sphere ball{Vec3(3, 0, 3) + draw.within<3>(5), 0.3F};
            float nearest = 100;
            for (std::size_t i = 0; i < mesh.triangle_count(); ++i)
                nearest = std::min(nearest, separation(fresh.triangle(i), ball).distance);
            CHECK(overlaps(mesh, ball) == (nearest <= 0));
            if (nearest > 0) CHECK(std::abs(separation(mesh, ball).distance - nearest) < 1e-5F);
            const Ray3 ray{ball.center, draw.within<3>(1)};
            CHECK(raycast(ray, mesh).value_or(Hit3{}).t == raycast(ray, fresh).value_or(Hit3{}).t);
        }
    }
}

TEST_CASE("welded vertices move as one, and a copy or a refused edit leaves a mesh as it was") {
    Soup soup{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1.01F, 0, 0}, {1, 1, 0}}, {0, 1, 2, 3, 4, 2}};
    const Indices materials{4, 5};
    TriangleMesh mesh = soup.mesh({0.1F, true, materials, true});
    const TriangleMesh copy = mesh;
    soup.vertices[1] = {2, 0, 0};
    soup.vertices[4] = {2, 0.01F, 0};
    *mesh.set_vertices(std::list(soup.vertices.begin(), soup.vertices.end()));
    *mesh.set_vertices(mesh.vertices());
    const Triangle3 moved{{2, 0, 0}, {2, 0.01F, 0}, {0, 1, 0}};
    CHECK(copy.triangle(1) == Triangle3{{1, 0, 0}, {1, 1, 0}, {0, 1, 0}});

    check_error(mesh.set_vertices({Vec3(0)}), ErrorCode::wrong_count, 1);
    check_error(mesh.set_vertices(std::vector(6, Vec3(0))), ErrorCode::wrong_count, 5);
    check_error(soup.mesh().set_vertices(soup.vertices), ErrorCode::unsupported, 0);
    soup.vertices[3].y = std::numeric_limits<float>::infinity();
    check_error(mesh.set_vertices(soup.vertices), ErrorCode::not_finite, 3);
    CHECK(mesh.triangle(1) == moved);

    const auto again = *TriangleMesh::from_triangles(mesh.vertices(), mesh.indices(), mesh.options());
    CHECK(again.triangle(1) == moved);
    CHECK((again.material(1) == 5 && again.options().cull_back_faces && again.options().deformable));
}

TEST_CASE("a mesh that is deformed in a world wakes only what is near, and leaves no stale contact") {
    expect::Draw draw;
    Soup soup = floor_of(16);
    TriangleMesh mesh = soup.mesh({.deformable = true});
    expect::EditedWorld<3> level(mesh);
    for (int i = 0; i < 64; ++i) level.add(Sphere{Vec3(i % 8 * 2, i % 2, i / 8 * 2) + Vec3(0.6F, 0.28F, 0.3F), 0.3F});
    for (int round = 0; round < 60; ++round) {
        soup.vertices[draw.below(soup.vertices.size())].y += draw.within<2>(3).x;
        CHECK(level.edit(mesh, [&](TriangleMesh& own) { return own.set_vertices(soup.vertices); }) < 24);
    }
}

TEST_CASE("a height field keeps a material for each cell") {
    auto field = *HeightField::from_samples(std::vector<float>(20), 5, 4, {1, 1});
    const HeightField plain = field;
    *field.set_materials({1, 1, 3, 2}, {1, 2, 3, 4, 5, 4'000'000'000});
    const HeightField painted = field;
    *field.set_material(0, 2, 9);
    check_error(field.set_material(4, 0, 1), ErrorCode::out_of_range, 0);
    check_error(field.set_materials({0, 2, 1, 2}, {1, 1}), ErrorCode::out_of_range, 0);
    check_error(field.set_materials({0, 0, 2, 1}, {7}), ErrorCode::wrong_count, 1);
    check_error(field.set_materials({0, 0, 2, 1}, std::vector{7, -1}), ErrorCode::out_of_range, 1);

    const Indices wanted{0, 0, 0, 0, 0, 1, 2, 3, 9, 4, 5, 4'000'000'000};
    for (std::uint32_t cell = 0; cell < wanted.size(); ++cell) {
        CHECK(field.material(cell % 4, cell / 4) == wanted[cell]);
        CHECK(field.material(2 * cell + 1) == wanted[cell]);
        CHECK(painted.material(2 * cell) == (cell == 8 ? 0 : wanted[cell]));
        CHECK(plain.material(2 * cell) == 0);
    }
}

TEST_CASE("a world gives the material of what was found, through wrappers and a compound") {
    auto field = *HeightField::from_samples(std::vector<float>(6), 3, 2, {1, 1});
    *field.set_materials({0, 0, 2, 1}, {3, 4});
    const Indices materials{7, 8};
    const TriangleMesh mesh = floor_of(1).mesh({.materials = materials});
    const auto both = *Compound3::from_shapes({Sphere{{0, -9, 0}, 1}, at(field, {{2, 0, 0}, {}}), scaled(mesh, 2)});
    World3 world;
    const ColliderId level = *world.add(both, {.pose = {{10, 0, 0}, {}}, .is_static = true});
    *world.add(scaled(field, {-1, 1, 1}));
    *world.add(Aabb3{{20, -1, 0}, {22, 0, 1}});

    for (const auto& [x, wanted] : {std::pair(-1.5F, 4U), {10.1F, 7U}, {11.5F, 8U}, {12.5F, 3U}, {21.0F, 0U}}) {
        const Ray3 ray{{x, 1, 0.4F}, {0, -1, 0}};
        CHECK(world.material(world.raycast(ray).value()) == wanted);
        CHECK(world.material(world.closest(ray.origin, 2).value()) == wanted);
        WorldCrossing3 crossing;
        REQUIRE(world.crossings(ray, {&crossing, 1}) == 1);
        CHECK(world.material(crossing) == wanted);
        Indices touched;
        world.for_each_contact(Sphere{{x, 0.05F, 0.4F}, 0.06F}, {},
                               [&](const WorldManifold3& m) { touched.push_back(world.material(m)); });
        CHECK(touched == Indices{wanted});
    }
    CHECK(world.material(level, {2, 1}) == 8);
    for (const PartId part : {PartId{0, 0}, {1, 4}, {2, 2}, {3, 0}}) CHECK(world.material(level, part) == 0);
    *world.set_shape(level, *Compound3::from_shapes({both}));
    CHECK(world.material(level, {0, 2}) == 0);
    *world.remove(level);
    CHECK(world.material(level, {2, 1}) == 0);
}

TEST_CASE("a closed mesh holds the points and has the mass of the cubes that it wraps") {
    expect::Draw draw;
    for (int round = 0; round < 6; ++round) {
        std::vector<Aabb3> cubes;
        for (int i = 0; i < 125; ++i)
            if (draw.below(6) <= std::size_t(round))
                cubes.push_back(Aabb3::from_corner_size(Vec3(i % 5, i / 5 % 5, i / 25), Vec3(1)));
        Soup soup = skin_of(cubes);
        soup.indices.insert(soup.indices.end(), {0, 0, 1});
        if (round % 2 == 1) std::reverse(soup.indices.begin(), soup.indices.end());
        const TriangleMesh mesh = soup.mesh();
        const Pose3 pose{draw.within<3>(9), Rotation3::from_axis_angle({1, 2, 3}, 1)};
        const Vec3 scale(2, -1, 0.5F);

        // From these points every ray runs through vertices, along edges or in faces.
        int wrong = 0;
        for (int i = 0; i < 13 * 13 * 13; ++i) {
            const Vec3 point = Vec3(i % 13 - 1, i / 13 % 13 - 1, i / 169 - 1) / 2.0F;
            const auto is_in_cube = [&](const Vec3& p) {
                return std::any_of(cubes.begin(), cubes.end(), [&](const Aabb3& cube) { return contains(cube, p); });
            };
            const Vec3 beside = point + 0.01F;
            wrong += contains(mesh, point) != is_in_cube(point);
            wrong += contains(at(scaled(mesh, scale), pose), pose * (beside * scale)) != is_in_cube(beside);
        }
        CHECK(wrong == 0);

        const auto found = *mass_properties(at(scaled(mesh, scale), pose));
        const auto wanted = *mass_properties(at(scaled(*Compound3::from_shapes(cubes), scale), pose));
        CHECK(std::abs(found.volume - float(cubes.size())) < 1e-4F);
        CHECK(glm::distance(found.centroid, wanted.centroid) < 1e-5F);
        for (int k = 0; k < 3; ++k) CHECK(glm::distance(found.inertia[k], wanted.inertia[k]) < 1e-3F);
    }
}

TEST_CASE("shells that overlap are solid, a slanted face is exact, and an open mesh has no mass") {
    Soup soup = skin_of({{Vec3(0), Vec3(1)}, {Vec3(0.25F), Vec3(1.25F)}});
    CHECK(contains(soup.mesh(), {0.5F, 0.5F, 0.5F}));
    CHECK(!contains(soup.mesh(), {0.1F, 1.1F, 0.5F}));
    CHECK(!contains(soup.mesh(), Vec3(std::numeric_limits<float>::quiet_NaN())));
    CHECK(mass_properties(*Compound3::from_shapes({soup.mesh(), Aabb3{Vec3(0), Vec3(1)}}))->volume == 3);

    const auto corner = *BasicTriangleMesh<double>::from_triangles({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}},
                                                                   {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3});
    CHECK(contains(corner, {1, 1, 2}));
    CHECK(contains(corner, {1, 1, 2 - 1e-14}));
    CHECK(!contains(corner, {1, 1, 2 + 1e-14}));

    std::swap(soup.indices[36], soup.indices[37]);
    check_error(mass_properties(soup.mesh()), ErrorCode::unsupported, 12);
    check_error(mass_properties(floor_of(2).mesh()), ErrorCode::unsupported, 0);
}
