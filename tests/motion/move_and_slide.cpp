#include "catch.hpp"
#include "motion/level.hpp"

#include <graze/composite/tile_map.hpp>
#include <graze/composite/triangle_mesh.hpp>
#include <graze/shapes/hull.hpp>

#include <limits>
#include <random>

namespace {

using namespace graze;

constexpr float degree = 3.14159265f / 180;

/// A character whose position is the middle of its sole.
template <int D>
struct Walker {
    const World<D>& world;
    AnyShape<D> shape;
    Vec<D> position;
    MoveOptions<D> options{};
    MoveResult<D> last{};

    Vec<D> move(const Vec<D>& delta, int frames = 1) {
        const Vec<D> start = position;
        for (int i = 0; i < frames; ++i) {
            last = move_and_slide(world, shape, {position}, delta, options);
            position = last.position;
            options.footing = last.footing;
        }
        return position - start;
    }
};

const Capsule3 capsule{{0, 0.4f, 0}, {0, 1.4f, 0}, 0.4f};
const Aabb3 crate{{-0.4f, 0, -0.4f}, {0.4f, 1.8f, 0.4f}};
const Aabb3 ground{{-50, -1, -50}, {50, 0, 50}};
constexpr float skin = 0.008f;

AnyShape3 either_body() {
    const bool is_round = GENERATE(true, false);
    UNSCOPED_INFO("round: " << is_round);
    return is_round ? AnyShape3(capsule) : AnyShape3(crate);
}

/// 12 by 24 pixels, with y down.
AnyShape2 either_sprite() {
    const bool is_round = GENERATE(true, false);
    UNSCOPED_INFO("round: " << is_round);
    return is_round ? AnyShape2(Capsule2{{0, -6}, {0, -18}, 6}) : AnyShape2(Aabb2{{-6, -24}, {6, 0}});
}

template <int D, class S>
ColliderId put(World<D>& world, const S& shape, const Pose<D>& pose = {}) {
    return *world.add(AnyShape<D>(shape), {.pose = pose, .is_static = true});
}

/// A slab whose top passes through the origin and rises along x.
void put_ramp(World3& world, float angle) {
    put(world, ground, {{0, 0, 0}, Rotation3::from_axis_angle({0, 0, 1}, angle)});
}

bool within(float value, float expected, float tolerance) {
    UNSCOPED_INFO(value << " should be " << expected);
    return std::abs(value - expected) <= tolerance;
}

} // namespace

TEST_CASE("a character that touches floor and wall slides along at full speed, and can jump") {
    World3 world;
    const ColliderId floor = put(world, ground);
    put(world, Aabb3{{0.4f, 0, -50}, {1, 5, 50}});
    Walker<3> walker{world, either_body(), {0, 0, 0}};
    for (int i = 0; i < 30; ++i) {
        REQUIRE(within(walker.move({0.05f, -0.02f, 0.1f}).z, 0.1f, 1e-5f));
        REQUIRE(walker.last.ground_collider == floor);
    }
    CHECK(within(walker.position.x, -skin, 1e-4f));
    CHECK(within(walker.position.y, skin, 1e-4f));
    CHECK(within(walker.last.ground_normal.y, 1, 1e-5f));
    CHECK(walker.last.hits.size() == 2);
    CHECK(within(walker.move({0.05f, 0.1f, 0}).y, 0.1f, 1e-5f));
    CHECK(!walker.last.grounded);
}

TEST_CASE("a character comes to rest in a 30 degree corner, and can leave it") {
    World3 world;
    put(world, ground);
    if (GENERATE(true, false)) {
        put(world, Aabb3{{-20, 0, 0}, {20, 5, 1}}, {{0, 0, 0}, Rotation3::from_axis_angle({0, 1, 0}, 15 * degree)});
        put(world, Aabb3{{-20, 0, -1}, {20, 5, 0}}, {{0, 0, 0}, Rotation3::from_axis_angle({0, 1, 0}, -15 * degree)});
    } else {
        put(world, Aabb3{{-20, 0, -20}, {20, 1, 20}}, {{0, 0, 0}, Rotation3::from_axis_angle({0, 0, 1}, -30 * degree)});
    }
    Walker<3> walker{world, either_body(), {-6, 0, 0.3f}};
    const Vec3 push{0.2f, -0.05f, 0};
    CHECK(walker.move(push, 40).x > 2);
    for (int i = 0; i < 20; ++i) {
        REQUIRE(glm::length(walker.move(push)) < 1e-5f);
        REQUIRE(walker.last.grounded);
    }
    CHECK(within(walker.move({-0.2f, -0.05f, 0}).x, -0.2f, 1e-5f));
}

TEST_CASE("a character does not catch on the seams of floors and walls made of separate colliders") {
    World3 world;
    for (float x = -1; x < 9; ++x) {
        for (float z = -2; z < 2; ++z) put(world, Aabb3{{0, -1, 0}, {1, 0, 1}}, {{x, 0, z}});
        for (float y = 0; y < 3; ++y) put(world, Aabb3{{0, 0, 0}, {1, 1, 1}}, {{x, y, 0.4f}});
    }
    Walker<3> walker{world, either_body(), {0, 0, 0}, {.step_height = 0.0f, .snap = 0.0f}};
    for (int i = 0; i < 100; ++i) {
        REQUIRE(within(walker.move({0.07f, -0.05f, 0.02f}).x, 0.07f, 1e-5f));
        REQUIRE(within(walker.position.y, skin, 1e-4f));
        REQUIRE(walker.last.grounded);
    }
}

TEST_CASE("a character walks up and down a gentle slope, and stands still on it") {
    World3 world;
    put_ramp(world, 30 * degree);
    Walker<3> walker{world, either_body(), {0, 1, 0}};
    CHECK(within(walker.move({0, -0.5f, 0}, 10).x, 0, 1e-5f));
    for (const float pace : {0.2f, -0.2f}) {
        const Vec3 moved = walker.move({pace, -0.01f, 0}, 10);
        CHECK(within(moved.x, 10 * pace, 1e-4f));
        CHECK(within(moved.y, 10 * pace * std::tan(30 * degree), 1e-3f));
        CHECK(within(walker.last.ground_normal.x, -0.5f, 1e-4f));
    }
    walker.options.snap = 0.0f;
    walker.move({-0.2f, -0.01f, 0});
    CHECK(!walker.last.grounded);
}

TEST_CASE("a character slides down a steep slope, and cannot climb it") {
    World3 world;
    put(world, ground);
    put_ramp(world, 60 * degree);
    Walker<3> walker{world, either_body(), {0, 2, 0}};
    walker.move({0, -0.2f, 0}, 8);
    CHECK(!walker.last.grounded);
    walker.move({0, -0.2f, 0}, 20);
    walker.move({0.1f, -0.01f, 0}, 20);
    CHECK(within(walker.position.y, skin, 1e-3f));
    CHECK(walker.last.grounded);
    walker.options.max_slope = 60 * degree;
    CHECK(within(walker.move({0.1f, -0.01f, 0}, 10).x, 1, 1e-3f));
}

TEST_CASE("a character that two steep slopes hold up is grounded") {
    World3 world;
    put_ramp(world, 65 * degree);
    put_ramp(world, -65 * degree);
    Walker<3> walker{world, either_body(), {0.1f, 3, 0}};
    walker.move({0, -0.5f, 0}, 20);
    CHECK(walker.last.grounded);
}

TEST_CASE("a character climbs stairs at any pace, but no step that is too high") {
    World3 world;
    put(world, ground);
    for (float i = 0; i < 4; ++i) put(world, Aabb3{{0.5f + 0.3f * i, 0, -5}, {9, 0.2f * (i + 1), 5}});
    put(world, Aabb3{{3, 0, -5}, {9, 1.1f, 5}});
    put(world, Aabb3{{-5, 0, 0.4f}, {9, 5, 1}});
    const float pace = GENERATE(0.02f, 0.13f, 0.9f);
    CAPTURE(pace);
    Walker<3> walker{world, either_body(), {0, 0, 0}, {.step_height = 0.25f}};
    for (float gone = 0; gone < 3.2f; gone += pace) {
        walker.move({pace, -0.02f, 0.01f});
        REQUIRE(walker.last.grounded);
    }
    CHECK(within(walker.position.y, 0.8f + skin, 1e-3f));
    CHECK(within(walker.position.x, 2.6f, 0.02f));
}

TEST_CASE("a sprite runs over the slopes of a tile map at full speed, in pixels with y down") {
    // clang-format off
    auto map = *TileMap::from_tiles({0, 0, 0, 0, 2, 1, 1, 3, 0, 0, 0, 0,
                                     0, 0, 0, 2, 1, 1, 1, 1, 3, 0, 0, 0,
                                     1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, 12, 3, {16, 16});
    // clang-format on
    REQUIRE(map.set_kind(2, TileKind::solid(Triangle2{{0, 16}, {16, 16}, {16, 0}})));
    REQUIRE(map.set_kind(3, TileKind::solid(Triangle2{{0, 0}, {0, 16}, {16, 16}})));
    World2 world;
    const Vec2 corner = GENERATE(Vec2(0, 0), Vec2(4096, 2048));
    put(world, map, {corner});
    const float pace = GENERATE(0.75f, 2.0f, 5.0f);
    Walker<2> walker{world, either_sprite(), corner + Vec2(16, 32), {.up = {0, -1}, .step_height = 0.0f}};
    for (const float way : {pace, -pace}) {
        float highest = 32;
        for (float gone = 0; gone < 155; gone += pace) {
            CAPTURE(way, gone, corner.x);
            REQUIRE(within(walker.move({way, 0.5f}).x, way, 2e-3f));
            REQUIRE(walker.last.grounded);
            highest = std::fmin(highest, walker.position.y - corner.y);
        }
        CHECK(within(highest, -0.12f, 0.04f));
        CHECK(within(walker.position.y - corner.y, 32 - 0.12f, 0.04f));
    }
}

TEST_CASE("a one-way platform holds only a sprite that has cleared it") {
    World2 world;
    put(world, Aabb2{{-99, 40}, {99, 50}});
    if (GENERATE(true, false)) {
        auto map = *TileMap::from_tiles({1, 1, 1, 1}, 4, 1, {16, 16});
        REQUIRE(map.set_kind(1, TileKind::one_way({0, -1})));
        put(world, map);
    } else {
        REQUIRE(world.add(AnyShape2(Aabb2{{0, 0}, {64, 4}}), {.one_way = {0, -1}}));
    }
    Walker<2> walker{world, either_sprite(), {14, 39}, {.up = {0, -1}}};
    CHECK(within(walker.move({0, -1}, 31).y, -31, 1e-3f));
    walker.move({0.5f, 1}, 40);
    CHECK(within(walker.position.y, 39.88f, 0.01f));
    CHECK(within(walker.move({0, -1}, 45).y, -45, 1e-3f));
    CHECK(within(walker.move({-0.5f, 1}, 40).x, -20, 1e-3f));
    CHECK(within(walker.position.y, -0.12f, 0.01f));
    CHECK(walker.last.grounded);
}

TEST_CASE("a rising one-way platform catches a falling sprite") {
    World2 world;
    const ColliderId lift = *world.add(AnyShape2(Aabb2{{-32, 0}, {32, 4}}), {.one_way = {0, -1}});
    Walker<2> walker{world, either_sprite(), {0, -9}, {.up = {0, -1}}};
    for (float y = 0; y >= -30; y -= 3) {
        REQUIRE(world.set_pose(lift, {{0, y}}));
        walker.move({0, 1});
    }
    CHECK(within(walker.position.y, -30.12f, 0.01f));
}

TEST_CASE("a platform carries its rider as it moves and turns, but not through a wall") {
    World3 world;
    const ColliderId platform = *world.add(AnyShape3(Aabb3{{-4, -0.2f, -4}, {4, 0, 4}}));
    Walker<3> walker{world, either_body(), {2, 0, 0}};
    walker.move({0, -0.01f, 0});
    const float lift = GENERATE(0.7f, -0.7f);
    Pose3 pose;
    for (float i = 1; i <= 10; ++i) {
        pose = {{0.3f * i, lift * i, 0}, Rotation3::from_axis_angle({0, 1, 0}, 9 * degree * i)};
        REQUIRE(world.set_pose(platform, pose));
        walker.move({0, -0.01f, 0});
        REQUIRE(walker.last.ground_collider == platform);
    }
    CHECK(glm::distance(walker.position, Vec3(3, 10 * lift + skin, -2)) < 1e-3f);
    CHECK(within(walker.last.turned.y, std::sin(4.5f * degree), 1e-5f));

    put(world, Aabb3{{4, -20, -9}, {4.01f, 20, 9}});
    pose.position.x += 3;
    REQUIRE(world.set_pose(platform, pose));
    walker.move({0, -0.01f, 0});
    CHECK(within(walker.last.carried.x, 0.6f - skin, 1e-3f));
    REQUIRE(world.remove(platform));
    CHECK(within(walker.move({0, -0.01f, 0}).y, -0.01f, 1e-5f));
}

TEST_CASE("a character is pushed out of an overlap, and is stuck where it does not fit") {
    World3 world;
    put(world, ground);
    put(world, Aabb3{{0.2f, 0, -5}, {0.21f, 5, 5}});
    Walker<3> walker{world, either_body(), {0, -0.3f, 0}};
    walker.move({0, 0, 0});
    CHECK(glm::distance(walker.position, Vec3(-0.2f - skin, skin, 0)) < 1e-3f);
    CHECK(!walker.last.stuck);

    put(world, Aabb3{{-5, 0, -5}, {-0.4f, 5, 5}});
    walker.move({0, 0, 0}, 5);
    CHECK(walker.last.stuck);
    CHECK(walker.position.x < -0.19f);
}

TEST_CASE("seen from above, a sprite passes along a corridor of just its width") {
    World2 world;
    for (float y = -32; y < 96; y += 16)
        for (const float x : {-22.0f, 6.0f}) put(world, Aabb2{{0, 0}, {16, 16}}, {{x, y}});
    Walker<2> walker{world, either_sprite(), {0, 0}, {.up = {0, 0}}};
    CHECK(glm::distance(walker.move({1, 3}, 20), Vec2(0, 60)) < 1e-2f);
    CHECK(!walker.last.grounded);
    CHECK(!walker.last.stuck);
}

TEST_CASE("a move honours its filter and predicate, and bad input moves nothing") {
    World3 world;
    const ColliderId floor = put(world, ground);
    const AnyShape3 body = capsule;
    const Pose3 pose{{0, 1, 0}};
    const Vec3 fall{0, -3, 0};
    const auto move = move_and_slide(world, body, pose, fall);
    REQUIRE(move.hits.size() == 1);
    CHECK(within(move.hits[0].t, (1 - skin) / 3, 1e-4f));
    CHECK(move_and_slide(world, body, pose, fall, {.filter = {.ignore = floor}}).position.y == -2);
    CHECK(move_and_slide(world, body, pose, fall, {}, [](ColliderId, std::uint64_t) { return false; }).position.y ==
          -2);
    auto all_but_floor = [floor, asked = 0](ColliderId id, std::uint64_t) mutable {
        return ++asked > 0 && id != floor;
    };
    CHECK(move_and_slide(world, body, pose, fall, {}, all_but_floor).position.y == -2);

    const float nan = std::numeric_limits<float>::quiet_NaN();
    const MoveResult3 unmoved{pose.position};
    CHECK(move_and_slide(world, body, pose, {nan, 0, 0}) == unmoved);
    CHECK(move_and_slide(world, body, pose, fall, {.up = {0, nan, 0}}) == unmoved);
    CHECK(move_and_slide(world, body, pose, fall, {.skin = -1.0f}) == unmoved);
    CHECK(move_and_slide(world, AnyShape3(Sphere{{0, 0, 0}, -1}), pose, fall) == unmoved);
    CHECK(move_and_slide(world, AnyShape3(HalfSpace<3>{{0, 1, 0}, 0}), pose, fall) == unmoved);
}

TEST_CASE("random moves through a generated level never pass through a triangle") {
    std::mt19937 engine(6);
    const auto number = [&] { return static_cast<float>(engine() % 2001) / 1000 - 1; };
    const auto vector = [&] { return Vec3{number(), number(), number()}; };
    std::vector<Vec3> vertices;
    // A closed room of eight faces, littered with loose triangles that leave its middle free.
    for (const float x : {-9.0f, 9.0f})
        for (const float y : {-5.0f, 5.0f})
            for (const float z : {-9.0f, 9.0f}) vertices.insert(vertices.end(), {{x, 0, 0}, {0, y, 0}, {0, 0, z}});
    for (int i = 0; i < 40; ++i) {
        const Vec3 middle = glm::normalize(vector() * Vec3(1, 0.5f, 1)) * 4.5f;
        for (int k = 0; k < 3; ++k) vertices.push_back(middle + vector() * 1.5f);
    }
    std::vector<std::uint32_t> indices;
    std::vector<test::Corners> triangles;
    for (std::uint32_t i = 0; i < vertices.size(); i += 3) {
        indices.insert(indices.end(), {i, i + 1, i + 2});
        triangles.push_back({vertices[i], vertices[i + 1], vertices[i + 2]});
    }
    World3 world;
    put(world, *TriangleMesh::from_triangles(vertices, indices));

    Walker<3> walker{world, at(either_body(), {{0, -0.9f, 0}}), {0, 0, 0}};
    float travelled = 0;
    for (int i = 0; i < 500; ++i) {
        CAPTURE(i);
        const Vec3 start = walker.position;
        travelled += glm::length(walker.move((vector() - Vec3(0, 0.3f, 0)) * (i % 4 == 0 ? 20.0f : 1.0f)));
        REQUIRE(!test::passes_through(start, walker.last, triangles));
        REQUIRE(!walker.last.stuck);
    }
    CHECK(travelled > 300);
}
