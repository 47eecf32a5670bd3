#include "support.hpp"

#include <graze/composite/compound.hpp>
#include <graze/composite/height_field.hpp>
#include <graze/composite/triangle_mesh.hpp>
#include <graze/shapes/cylinder.hpp>
#include <graze/shapes/segment.hpp>

#include <array>
#include <random>

using namespace graze;
using namespace world_test;

namespace {

const Sphere ball{{0, 0, 0}, 0.5f};
const Aabb3 cube{Vec3(-0.5f), Vec3(0.5f)};

Pose3 spot(float x, float y = 0, float z = 0) { return {{x, y, z}, {}}; }
Aabb3 slab(float x, float thickness) { return {{x, -9, -9}, {x + thickness, 9, 9}}; }

/// A strip through these corners in x and y, from -9 to 9 in z.
TriangleMesh strip(std::initializer_list<Vec2> corners) {
    std::vector<Vec3> vertices;
    std::vector<std::uint32_t> indices;
    for (const Vec2& corner : corners) {
        const auto n = static_cast<std::uint32_t>(vertices.size());
        vertices.insert(vertices.end(), {Vec3(corner, -9), Vec3(corner, 9)});
        if (n != 0) indices.insert(indices.end(), {n - 2, n - 1, n, n, n - 1, n + 1});
    }
    return *TriangleMesh::from_triangles(vertices, indices);
}

TriangleMesh room() { return strip({{-9, 0}, {2, 0}, {5, 0}, {10, 0}, {10, 9}}); }

bool has_contact(const World3& world, ColliderId id, const Vec3& normal, double t) {
    bool found = false;
    world.for_each_contact_of(id, [&](const Contact3& c) {
        found = found || (glm::dot(c.manifold.normal, normal) > 0.99f && is_about(c.t, t, 1e-3));
    });
    return found;
}

} // namespace

TEST_CASE("a fast coin meets a thin trigger and a thin wall, each at its time", "[world]") {
    World3 world;
    const ColliderId coin = *world.add(Cylinder{{-0.01f, 0, 0}, {0.01f, 0, 0}, 0.5f}, {.is_fast = true});
    REQUIRE(world.add(slab(30, 0.1f), {.is_trigger = true, .user = 1}));
    REQUIRE(world.add(slab(60, 0.01f), {.mask = 1, .group = 1, .is_static = true}));
    CHECK(step(world).empty());
    REQUIRE(world.set_pose(coin, spot(100)));
    REQUIRE(step(world) == "BB");
    CHECK(is_about(world.events()[0].t, 0.2999, 2e-5));
    CHECK(is_about(world.events()[1].t, 0.5999, 2e-5));
    CHECK(has_contact(world, coin, {1, 0, 0}, 0.5999));
    CHECK(step(world) == "EE");

    REQUIRE(world.teleport(coin, spot(0)));
    CHECK(step(world).empty());
    REQUIRE((world.set_enabled(coin, false) && world.set_pose(coin, spot(100)) && world.set_enabled(coin, true)));
    CHECK(step(world).empty());
}

TEST_CASE("a fast collider that leaves an overlap reports it, unless that was known", "[world]") {
    for (const bool is_known : {false, true}) {
        CAPTURE(is_known);
        World3 world;
        REQUIRE(world.add(cube));
        const ColliderId bullet = *world.add(ball, {.pose = spot(0.8f), .is_fast = true});
        if (is_known) REQUIRE(step(world) == "B");
        REQUIRE(world.set_pose(bullet, spot(20)));
        if (!is_known) {
            REQUIRE(step(world) == "B");
            CHECK(has_contact(world, bullet, {-1, 0, 0}, 0));
            CHECK(is_about(world.contacts()[0].manifold.depth, 0.2, 1e-5));
        }
        CHECK(step(world) == "E");
    }

    // One that only stands on a floor jumps off it with no event.
    World3 world;
    REQUIRE(world.add(cube));
    REQUIRE(world.set_pose(*world.add(ball, {.pose = spot(0, 1), .is_fast = true}), spot(0, 5)));
    CHECK(step(world).empty());
}

TEST_CASE("a fast point hits a mesh", "[world]") {
    World3 world;
    const ColliderId id = *world.add(Segment3{}, {.pose = spot(0, 3), .is_fast = true});
    REQUIRE((world.add(room(), {.is_static = true}) && world.set_pose(id, spot(100, 3))));
    REQUIRE(step(world) == "B");
    CHECK(has_contact(world, id, {1, 0, 0}, 0.1));
}

TEST_CASE("two fast balls meet only if they cross at the same time", "[world]") {
    for (const float start : {-50.0f, -20.0f}) {
        World3 world;
        const ColliderId a = *world.add(ball, {.pose = spot(-50), .is_fast = true});
        const ColliderId b = *world.add(ball, {.pose = spot(0, start), .is_fast = true});
        REQUIRE((world.set_pose(a, spot(50)) && world.set_pose(b, spot(0, start + 100))));
        REQUIRE(step(world) == (start == -50 ? "B" : ""));
        if (start == -50) CHECK(has_contact(world, a, {0.7071f, -0.7071f, 0}, 0.5 - std::sqrt(0.5) / 100));
    }
}

TEST_CASE("a fast bar meets what it turns through", "[world]") {
    const Capsule3 bar{{0, 0, 0}, {4, 0, 0}, 0.1f};
    World3 world;
    const ColliderId id = *world.add(bar, {.is_fast = true});
    REQUIRE(world.add(Sphere{{0, 3, 0}, 0.2f}, {.is_static = true}));
    REQUIRE(world.set_pose(id, {{0, 0, 0}, Rotation3::from_axis_angle({0, 0, 1}, 3)}));
    REQUIRE(step(world) == "B");
    CHECK(is_about(world.contacts()[0].t, std::acos(0.1) / 3));
}

TEST_CASE("a fast bar that lies on a mesh meets the wall that it turns through", "[world]") {
    World3 world;
    REQUIRE(world.add(room(), {.is_static = true}));
    const ColliderId id =
        *world.add(Capsule3{{0, 0, 0}, {0, 0, 4}, 0.1f}, {.pose = spot(7.9f, 0.09f), .is_fast = true});
    REQUIRE(step(world) == "B");
    REQUIRE(world.set_pose(id, {{7.9f, 0.09f, 0}, Rotation3::from_axis_angle({0, 1, 0}, 3)}));
    REQUIRE(step(world) == "S");
    CHECK(has_contact(world, id, {1, 0, 0}, std::asin(0.5) / 3));
}

TEST_CASE("a fast collider hits a wall of any kind, bounces off, or is stopped again", "[world]") {
    for (const AnyShape3& wall :
         {AnyShape3(slab(10, 0.01f)), AnyShape3(HalfSpace<3>{{-1, 0, 0}, -10}), AnyShape3(room())}) {
        for (const AnyShape3& shape : {AnyShape3(ball), AnyShape3(cube)}) {
            World3 world;
            const ColliderId id = *world.add(shape, {.pose = spot(0, 3), .is_fast = true});
            REQUIRE(world.add(wall, {.is_static = true}));
            REQUIRE(world.set_pose(id, spot(100, 3)));
            REQUIRE(step(world) == "B");
            CHECK(has_contact(world, id, {1, 0, 0}, 0.095));

            REQUIRE((world.teleport(id, spot(9.5f, 3)) && world.set_pose(id, spot(100, 3))));
            REQUIRE(step(world) == "S");
            CHECK(has_contact(world, id, {1, 0, 0}, 0));

            REQUIRE((world.teleport(id, spot(9.5f, 3)) && world.set_pose(id, spot(-100, 3))));
            CHECK(step(world) == "E");
        }
    }
}

TEST_CASE("a fast collider that rests on a floor is stopped by a wall or ramp", "[world]") {
    for (int variant = 0; variant < 24; ++variant) {
        const AnyShape3 shape = variant % 2 == 0 ? AnyShape3(ball) : AnyShape3(cube);
        const float sunk = variant / 2 % 2 == 0 ? 0 : 0.01f;
        const float fall = variant / 4 % 2 == 0 ? 0 : 0.02f;
        const int level = variant / 8;
        CAPTURE(variant % 2, sunk, fall, level);
        World3 world;
        if (level == 0) REQUIRE(world.add(room(), {.is_static = true}));
        if (level == 1) REQUIRE(world.add(strip({{-9, 0}, {10, 0}, {30, 2}}), {.is_static = true}));
        if (level == 2) {
            REQUIRE(world.add(Aabb3{{-9, -1, -9}, {10, 0, 9}}, {.is_static = true}));
            REQUIRE(world.add(slab(10, 0.01f), {.is_static = true}));
        }
        const ColliderId id = *world.add(shape, {.pose = spot(-4, 0.5f - sunk), .is_fast = true});
        REQUIRE(world.set_pose(id, spot(3, 0.5f - sunk - fall)));
        REQUIRE(step(world) == "B");
        for (const Contact3& c : world.contacts()) CHECK((c.t == 1 && is_about(c.manifold.normal.y, 1)));

        REQUIRE((world.teleport(id, spot(0, 0.5f - sunk)) && world.set_pose(id, spot(100, 0.5f - sunk - fall))));
        collide(world);
        REQUIRE(!world.contacts().empty());
        // The ramp is met about where the shape's lowest point reaches its foot.
        for (const Contact3& c : world.contacts()) CHECK(is_about(c.t, 0.095, level == 1 ? 0.006 : 1e-4));
        if (level != 1) CHECK(has_contact(world, id, {1, 0, 0}, 0.095));
    }
}

TEST_CASE("a fast collider that rests on a thin floor cannot be driven through it", "[world]") {
    for (const AnyShape3& ground : {AnyShape3(Aabb3{{-9, -0.01f, -9}, {9, 0, 9}}), AnyShape3(room())}) {
        for (const float y : {-0.2f, -50.0f}) {
            World3 world;
            REQUIRE(world.add(ground, {.is_static = true}));
            const ColliderId id = *world.add(ball, {.pose = spot(0, 0.49f), .is_fast = true});
            REQUIRE(world.set_pose(id, spot(1, y)));
            REQUIRE(step(world) == "B");
            CHECK(has_contact(world, id, {0, -1, 0}, 0));
        }
    }
}

TEST_CASE("a fast collider that is put back where it hit slides on from there", "[world]") {
    for (const AnyShape3& ground : {AnyShape3(Aabb3{{-9, -1, -9}, {9, 0, 9}}), AnyShape3(room())}) {
        for (const AnyShape3& shape : {AnyShape3(ball), AnyShape3(cube)}) {
            World3 world;
            REQUIRE(world.add(ground, {.is_static = true}));
            const ColliderId id = *world.add(shape, {.pose = spot(-4, 0.50001f), .is_fast = true});
            REQUIRE(world.set_pose(id, spot(1, 0.499f)));
            REQUIRE(step(world) == "B");
            for (const Contact3& c : world.contacts()) CHECK(c.t == 1);

            REQUIRE((world.teleport(id, spot(-4, 0.50001f)) && world.set_pose(id, spot(1, -5))));
            REQUIRE(step(world) == "S");
            CHECK(has_contact(world, id, {0, -1, 0}, 0));
        }
    }
}

TEST_CASE("a fast plate cannot be pressed through a thin floor by less than its width", "[world]") {
    World3 world;
    REQUIRE(world.add(room(), {.is_static = true}));
    const ColliderId id = *world.add(Aabb3{{-1, 0, -1}, {1, 0.01f, 1}}, {.is_fast = true});
    REQUIRE(world.set_pose(id, spot(0, -0.1f)));
    REQUIRE(step(world) == "B");
    CHECK(has_contact(world, id, {0, -1, 0}, 0));
}

TEST_CASE("a fast plate cannot swing through a thin floor about the edge that it stands on", "[world]") {
    const auto leaning = [](float angle) {
        return Pose3{{-std::cos(angle), std::sin(angle), 0}, Rotation3::from_axis_angle({0, 0, 1}, -angle)};
    };
    for (const AnyShape3& ground : {AnyShape3(Aabb3{{-9, -0.01f, -9}, {9, 0, 9}}), AnyShape3(room())}) {
        for (int variant = 0; variant < 6; ++variant) {
            CAPTURE(variant);
            World3 world;
            if (variant % 2 == 0) REQUIRE(world.add(ground, {.is_static = true}));
            const ColliderId id =
                *world.add(Aabb3{{-1, 0, -1}, {1, 0.01f, 1}}, {.pose = leaning(0.6f), .is_fast = true});
            if (variant % 2 == 1) REQUIRE(world.add(ground, {.is_static = true}));
            const float angle = std::array{-0.2f, 0.0f, 0.9f}[static_cast<std::size_t>(variant / 2)];
            REQUIRE(world.set_pose(id, leaning(angle)));
            collide(world);
            CHECK(has_contact(world, id, {0, -1, 0}, 0) == (angle < 0));
        }
    }
}

TEST_CASE("a fast flipper cannot turn through a ball that lies on it", "[world]") {
    for (const float angle : {1.0f, -1.0f}) {
        World3 world;
        const ColliderId id = *world.add(Capsule3{{0, 0, 0}, {4, 0, 0}, 0.1f}, {.is_fast = true});
        REQUIRE(world.add(ball, {.pose = spot(3, 0.59f)}));
        REQUIRE(step(world) == "B");
        REQUIRE(world.set_pose(id, {{0, 0, 0}, Rotation3::from_axis_angle({0, 0, 1}, angle)}));
        CHECK(step(world) == (angle > 0 ? "S" : "E"));
        CHECK(has_contact(world, id, {0, 1, 0}, 0) == (angle > 0));
    }
}

TEST_CASE("a sliding needle, wheel or cart is stopped by a mesh's wall, far from the origin too", "[world]") {
    const AnyShape3 cart = *Compound3::from_shapes({Sphere{{0, 0, 0}, 0.5f}, Sphere{{-2, 0, 0}, 0.5f}});
    for (const float origin : {0.0f, 4096.0f}) {
        for (const AnyShape3& shape : {AnyShape3(Segment3{{0.5f, -0.5f, 0}, {0.5f, 0, 0}}), AnyShape3(ball), cart}) {
            CAPTURE(origin, bounds(shape).min.x);
            World3 world;
            const ColliderId id = *world.add(shape, {.pose = spot(origin, 0.5f, 1), .is_fast = true});
            REQUIRE(
                world.add(strip({{-9, 0}, {3, 0}, {10, 0}, {9.99f, 9}}), {.pose = spot(origin), .is_static = true}));
            REQUIRE(world.set_pose(id, spot(origin + 100, 0.5f, 1)));
            REQUIRE(step(world) == "B");
            CHECK(has_contact(world, id, {1, 0, 0}, 0.095));
        }
    }
}

TEST_CASE("a fast collider that slides in a closed room is always stopped by the first wall", "[world]") {
    std::vector<Vec3> corners;
    for (int n = 0; n < 8; ++n) corners.emplace_back(n & 1 ? 10 : -10, n & 2 ? 9 : 0, n & 4 ? 10 : -10);
    const std::vector<std::uint32_t> faces{0, 4, 1, 1, 4, 5, 0, 1, 2, 2, 1, 3, 4, 6, 5,
                                           5, 6, 7, 0, 2, 4, 4, 2, 6, 1, 5, 3, 3, 5, 7};
    const AnyShape3 shapes[] = {ball, cube, Cylinder{{0, -0.5f, 0}, {0, 0.5f, 0}, 0.5f}};
    World3 world;
    const ColliderId id = *world.add(ball, {.is_fast = true});
    REQUIRE(world.add(*TriangleMesh::from_triangles(corners, faces), {.is_static = true}));
    std::mt19937 random(1);
    const auto number = [&](float reach) { return reach * (static_cast<float>(random() % 2001) / 1000 - 1); };
    for (int n = 0; n < 600; ++n) {
        const Vec3 from{number(9), n / 3 % 2 == 0 ? 0.5f : 0.49f, number(9)};
        const Vec3 way{number(40), n / 6 % 2 == 0 ? 0 : -0.02f, number(40)};
        // The cube's reach would change if it turned.
        const float turn = n % 3 != 1 && n / 12 % 2 == 1 ? number(3) : 0;
        CAPTURE(n, from.x, from.y, from.z, way.x, way.y, way.z, turn);
        REQUIRE((world.set_shape(id, shapes[n % 3]) && world.teleport(id, {from, {}})));
        REQUIRE(world.set_pose(id, {from + way, Rotation3::from_axis_angle({0, 1, 0}, turn)}));
        collide(world);
        float expected = 1;
        for (const int k : {0, 2})
            if (way[k] != 0) expected = std::min(expected, (std::copysign(9.5f, way[k]) - from[k]) / way[k]);
        // One that only just touches the floor and meets no wall may have no contact.
        const float found = world.contacts().empty() ? 1 : world.contacts()[0].t;
        CAPTURE(found, expected);
        REQUIRE(is_about(found, expected, 1e-3));
    }
}

TEST_CASE("a fast collider that leaves a trigger ends in that step", "[world]") {
    World3 world;
    REQUIRE(world.add(cube, {.is_trigger = true}));
    const ColliderId id = *world.add(ball, {.is_fast = true});
    REQUIRE(step(world) == "B");
    REQUIRE(world.set_pose(id, spot(50)));
    CHECK(step(world) == "E");
    CHECK(step(world).empty());
}

TEST_CASE("an edit to a height field in a world reaches beyond its old bounds", "[world]") {
    HeightField field = *HeightField::from_samples(std::vector<float>(9, 0.0f), 3, 3, {1, 1});
    World3 world;
    const ColliderId ground = *world.add(field, {.is_static = true});
    REQUIRE(world.add(ball, {.pose = spot(1, 5.4f, 1)}));
    CHECK(step(world).empty());
    REQUIRE(world.edit_shape(ground, field, [](HeightField& f) { return f.set_height(1, 1, 5); }));
    World3 copy = world;
    CHECK(step(world) == "B");
    REQUIRE(world.edit_shape(ground, field, [](HeightField& f) { return f.set_height(1, 1, 0); }));
    CHECK(step(world) == "E");
    CHECK(step(copy) == "B");
}

TEST_CASE("margins add up, give negative depths, and leave triggers and queries alone", "[world]") {
    World3 world;
    REQUIRE(world.add(slab(1, 1), {.is_static = true, .margin = 0.1f}));
    REQUIRE(world.add(slab(-1.6f, 1), {.is_trigger = true, .margin = 1}));
    const ColliderId id = *world.add(cube, {.pose = spot(0.19f), .margin = 0.2f});
    CHECK(world.options(id)->margin == 0.2f);
    CHECK(step(world).empty());
    REQUIRE(world.set_pose(id, spot(0.21f)));
    REQUIRE(step(world) == "B");
    REQUIRE(world.contacts()[0].manifold.points.size() == 4);
    for (const auto& point : world.contacts()[0].manifold.points) CHECK(is_about(point.depth, -0.29));
    CHECK(is_about(world.raycast({{0.8f, 0, 0}, {1, 0, 0}})->t, 0.2));

    CHECK(world.add(cube, {.margin = -1}).error().code == ErrorCode::negative_size);
    CHECK(world.add(cube, {.margin = std::nanf("")}).error().code == ErrorCode::not_finite);
    CHECK(world.size() == 3);
}

TEST_CASE("a fast collider is swept only beyond its margin, and hits with its near corners too", "[world]") {
    World3 world;
    REQUIRE(world.add(slab(1, 0.01f), {.is_static = true}));
    const ColliderId id = *world.add(cube, {.pose = spot(0.45f), .is_fast = true, .margin = 0.1f});
    REQUIRE(world.set_pose(id, spot(0.54f)));
    REQUIRE(step(world) == "B");
    CHECK(has_contact(world, id, {1, 0, 0}, 1));

    const Rotation3 tilt = Rotation3::from_axis_angle({0, 0, 1}, 0.05f);
    REQUIRE((world.teleport(id, {{0, 0, 0}, tilt}) && world.set_pose(id, {{10, 0, 0}, tilt})));
    REQUIRE(step(world) == "S");
    CHECK(has_contact(world, id, {1, 0, 0}, (1 - (std::cos(0.05) + std::sin(0.05)) / 2) / 10));
    const Manifold3& manifold = world.contacts()[0].manifold;
    REQUIRE(manifold.points.size() == 4);
    float depths = 0;
    for (const auto& point : manifold.points) depths += point.depth;
    CHECK(is_about(depths, -2 * std::sin(0.05), 1e-3));

    // Turning alone takes its corners farther than the margin.
    REQUIRE(world.teleport(id, spot(0.35f)));
    REQUIRE(world.set_pose(id, {{0.35f, 0, 0}, Rotation3::from_axis_angle({0, 0, 1}, 1.57f)}));
    REQUIRE(step(world) == "S");
    CHECK(world.contacts()[0].t < 0.5f);
}
