// Places that every level has, walked at 30 to 240 Hz.

#include "motion/runner.hpp"

#include <graze/composite/compound.hpp>
#include <graze/composite/height_field.hpp>
#include <graze/composite/tile_map.hpp>

using namespace graze;
using namespace graze::test;

TEST_CASE("a character passes a sill under a lintel that leaves it little room") {
    for_each_runner([](Runner& r) {
        const float sill = r.between(0.01f, 0.3f);
        r.add_floor();
        r.add(Aabb3{{0, 0, -9}, {0.2f, sill, 9}});
        r.add(Aabb3{{0, sill + 1.85f, -9}, {0.2f, 4, 9}});
        r.land_at({-0.7f, 0, 0});
        r.run(2, {r.between(0.9f, 4), 0, 0});
        CHECK(r.feet().x > 1);
        CHECK(r.frames_aloft == 0);
    });
}

TEST_CASE("a kerb is a step by its height, however its face slants and however short a stride is") {
    for_each_runner([](Runner& r) {
        const bool is_low = r.engine() % 3 != 0;
        const float height = is_low ? r.between(0.05f, 0.42f) : r.between(0.5f, 0.9f);
        const float run = r.engine() % 4 == 0 ? 0 : height / std::tan(r.between(55, 89) * one_degree);
        CAPTURE(height, run);
        r.add_strip({{-9, 0}, {0, 0}, {run, height}, {30, height}});
        r.land_at({-0.5f, 0, 0});
        const float speed = r.between(0.4f, 3);
        r.run(1.6f / speed, {speed, 0, 0.3f});
        CHECK(r.stands_at(is_low ? height : 0));
        CHECK(r.last.on_wall != is_low);
        r.run(2 / speed, {-speed, 0, 0});
        CHECK(r.stands_at(0));
        CHECK(r.frames_aloft == 0);
    });
}

TEST_CASE("a character stays on the ground as it runs downhill against a wall that leans") {
    for_each_runner([](Runner& r) {
        const float lean = std::tan(r.between(1, 30) * one_degree);
        r.add_prism({{-5, 1}, {20, -4}, {20, -9}, {-5, -9}});
        r.add(*ConvexHull::from_points(
            std::vector<Vec3>{{-5, 1, 0}, {20, -4, 0}, {-5, 5, 4 * lean}, {20, 0, 4 * lean}, {-5, 1, 9}, {20, -4, 9}}));
        r.land_at({0, 0.1f, -0.5f});
        r.run(1.5f, {4, 0, 2});
        CHECK(r.frames_aloft == 0);
        CHECK(r.feet().x > 4);
    });
}

TEST_CASE("a sprite enters a corridor, and lands in a shaft, of just its size") {
    // clang-format off
    const auto map = *TileMap::from_tiles({0, 0, 1, 1, 1, 1, 1,
                                           0, 0, 0, 0, 0, 0, 1,
                                           0, 0, 1, 1, 1, 0, 1,
                                           0, 0, 1, 1, 1, 0, 1,
                                           1, 1, 1, 1, 1, 1, 1}, 7, 5, {16, 16});
    // clang-format on
    World2 world;
    REQUIRE(world.add(map, {.is_static = true}));
    const AnyShape2 sprite = GENERATE(AnyShape2(Aabb2{{-8, -8}, {8, 8}}), AnyShape2(Circle{{0, 0}, 8}));
    const float pace = GENERATE(0.05f, 0.4f, 3.0f, 11.0f);
    MoveResult2 move{.position = {11, 24}};
    for (float gone = 0; gone < 90; gone += pace)
        move = move_and_slide(world, sprite, {move.position}, {pace, 0}, {.up = {0, 0}});
    CHECK(glm::distance(move.position, Vec2(88, 24)) < 0.23f); // At the end it has room for its skin of 0.16.

    move.position = {88, 50};
    for (float gone = 0; gone < 40; gone += pace)
        move = move_and_slide(world, sprite, {move.position}, {0, pace}, {.up = {0, -1}});
    CHECK(glm::distance(move.position, Vec2(88, 56)) < 0.2f);
    CHECK(move.grounded);
}

TEST_CASE("a sprite that comes along a floor or wall enters a gap of just its size, and no smaller one") {
    const AnyShape2 sprite = GENERATE(AnyShape2(Aabb2{{-8, -8}, {8, 8}}), AnyShape2(Circle{{0, 0}, 8}));
    const float pace = GENERATE(0.05f, 0.4f, 3.0f, 11.0f);
    const float spare = GENERATE(-0.05f, 0.0f, 0.07f, 0.2f);
    const auto [up, press] =
        GENERATE(table<Vec2, float>({{{0, 1}, 0.3f}, {{0, 0}, 0.0f}, {{0, 0}, 1.0f}, {{-1, 0}, 0.0f}}));
    CAPTURE(pace, spare, up.x, up.y, press);
    World2 world;
    REQUIRE(world.add(Aabb2{{-50, -9}, {200, 0}}, {.is_static = true}));
    REQUIRE(world.add(Aabb2{{20, 16 + spare}, {60, 40}}, {.is_static = true}));
    MoveResult2 move{.position = {0, 8}};
    for (float gone = 0; gone < 80; gone += pace) {
        const float before = move.position.x;
        move =
            move_and_slide(world, sprite, {move.position}, {pace, -press * pace}, {.up = up, .footing = move.footing});
        REQUIRE(move.position.x > before - 0.01f);
        REQUIRE(world.closest(at(sprite, {move.position}), 1.0f)->distance > -0.01f);
        REQUIRE((move.grounded || up.y == 0));
    }
    CHECK((spare < 0 ? move.position.x < 20 : move.position.x > 79));
}

TEST_CASE("a sprite that has stopped just at the mouth of a corridor of its size goes on into it") {
    const float x = GENERATE(0.0f, 4000.0f, 80000.0f);
    World2 world;
    REQUIRE(world.add(Aabb2{{0, -32}, {128, -12.75f}}, {.pose = {{x, -352}}, .is_static = true}));
    REQUIRE(world.add(Aabb2{{0, 12.75f}, {128, 32}}, {.pose = {{x, -352}}, .is_static = true}));
    for (const float inside : {-0.01f, -1e-4f, 0.0f, 1e-4f, 5e-4f, 0.008f, 0.03f}) {
        CAPTURE(x, inside);
        MoveResult2 move{.position = {x - 3 + inside, -352}};
        for (int frame = 0; frame < 10; ++frame)
            move =
                move_and_slide(world, Aabb2{{-3, -12.75f}, {3, 12.75f}}, {move.position}, {0.125f, 0}, {.up = {0, 0}});
        CHECK(move.position.x > x - 1.8f);
        CHECK(std::abs(move.position.y + 352) < 1e-3f);
    }
}

TEST_CASE("a cylinder far from the origin climbs a nearly upright kerb in tiny strides, and keeps its feet down one") {
    for (unsigned seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Runner r(12 * seed + 11);
        const float height = r.between(0.1f, 0.2f);
        const float run = height / std::tan(r.between(72, 88) * one_degree);
        r.add_strip({{4991, 0}, {5000, 0}, {5000 + run, height}, {5009, height}});
        r.land_at({4999.5f, 0, 0});
        const float speed = r.between(1, 4);
        r.run(1 / speed, {speed, 0, 0});
        CHECK(r.stands_at(height));
        r.run(1.2f / speed, {-speed, 0, 0});
        CHECK(r.frames_aloft == 0);
    }
}

TEST_CASE("a character that jumps uphill lands on a one-way slope") {
    for_each_runner([](Runner& r) {
        const float grade = std::tan(r.between(15, 44) * one_degree);
        r.add_prism({{-2, -2 * grade}, {20, -2 * grade}, {20, 20 * grade}}, {.one_way = {0, 1, 0}});
        r.land_at({0, 0.4f * grade, 0});
        r.rise = 6 * grade * r.between(0.3f, 1.5f);
        r.run(1.2f, {6, 0, 0});
        CHECK(r.last.grounded);
        CHECK(r.feet().y > r.feet().x * grade);
    });
}

TEST_CASE("a fast one-way lift catches a character that hops on it") {
    for_each_runner([](Runner& r) {
        const ColliderId lift = r.add(Aabb3{{-3, -0.3f, -3}, {3, 0, 3}}, {.one_way = {0, 1, 0}});
        r.land_at({0, 0, 0});
        const float speed = r.between(2, 10);
        float y = 0;
        for (int frame = 0; static_cast<float>(frame) < r.rate; ++frame) {
            REQUIRE(r.world.set_pose(lift, {{0, y += speed / r.rate, 0}}));
            if (frame == 3) r.rise = 1.5f;
            r.step();
            REQUIRE(r.feet().y > y);
        }
        CHECK(r.stands_at(y));
    });
}

TEST_CASE("a buried character is stuck, and stays where it is") {
    for_each_runner([](Runner& r) {
        std::vector<AnyShape3> rock;
        for (float x = -4; x < 4; ++x)
            for (float y = -4; y < 4; ++y)
                for (float z = -4; z < 4; ++z) rock.emplace_back(Aabb3{{x, y, z}, {x + 1, y + 1, z + 1}});
        r.add(*Compound3::from_shapes(rock));
        const Vec3 start(r.between(-1, 1), r.between(-1, 0), r.between(-1, 1));
        const MoveResult3 move = move_and_slide(r.world, r.shape, {start}, Vec3(0));
        CHECK(move.stuck);
        CHECK(move.position == start);
    });
}

TEST_CASE("a head that is wedged under a ceiling meets a ceiling") {
    for_each_runner([](Runner& r) {
        r.add_strip({{-4, -1}, {12, 3}});
        const ColliderId roof = r.add(Aabb3{{-4, 2.2f, -9}, {12, 3, 9}});
        r.land_at({0, 0.1f, 0});
        r.run(1, {4, 0, 1});
        CHECK(r.last.on_ceiling);
        for (const auto& hit : r.last.hits) CHECK((hit.collider != roof || hit.normal.y < -0.999f));
    });
}

TEST_CASE("a mesh too dense to gather, and a character with parts, walk as plain ones do") {
    for (unsigned seed = 0; seed < 6; ++seed) {
        CAPTURE(seed);
        Runner plain(seed);
        Runner dense(seed);
        Runner made_of_parts(seed);
        made_of_parts.shape = *Compound3::from_shapes(std::vector<AnyShape3>{plain.shape, Sphere{{0, 1, 0}, 0.2f}});
        const std::vector<Vec2> line{{-2, 0}, {0, 0}, {0, 0.2f}, {1, 0.2f}, {2, 0.7f}, {3, 0.7f}, {3, 3}};
        for (Runner* const r : {&plain, &dense, &made_of_parts}) {
            r->add_strip(line, 2, r == &dense ? 200 : 1);
            r->land_at({-1, 0, 0});
            r->run(1.5f, {3, 0, 0.5f});
            CHECK(r->frames_aloft == 0);
            CHECK(glm::distance(r->feet(), Vec3(2.6f - Runner::skin, 0.7f + Runner::skin, 0.75f)) < 0.01f);
        }
    }
}

TEST_CASE("a character cannot jump up a steep hill by the corners of its triangles") {
    std::vector<float> heights;
    for (float z = -4; z <= 4; z += 0.25f)
        for (float x = -4; x <= 4; x += 0.25f) heights.push_back(std::fmax(0.0f, (3 - std::hypot(x, z)) * 1.8f));
    const HeightField hill = *HeightField::from_samples(heights, 33, 33, {0.25f, 0.25f});
    for_each_runner([&](Runner& r) {
        r.add(hill, {.pose = {{-4, 0, -4}}});
        r.land_at({-3.6f, 0, r.between(0, 0.1f)});
        for (int frame = 0; static_cast<float>(frame) < 2 * r.rate; ++frame) {
            if (r.last.grounded) r.rise = 6;
            r.step({4, 0, 0});
            REQUIRE((!r.last.grounded || r.feet().y < 0.45f));
        }
    });
}

TEST_CASE("a character rests in a steep gully, and walks up its crease") {
    for_each_runner([](Runner& r) {
        const float grade = r.between(0.05f, 0.6f);
        for (const float z : {-1.5f, 1.5f}) r.add(HalfSpace3{{-grade, 1, z}, 0});
        r.land_at({0, 1, 0});
        r.step();
        const Vec3 start = r.feet();
        r.run(0.5f);
        CHECK(glm::distance(r.feet(), start) < 1e-3f);
        r.run(1, {2, 0, 0});
        CHECK(r.feet().x - start.x > 1.9f);
        CHECK(r.frames_aloft == 0);
    });
}

TEST_CASE("a character climbs open stairs of round logs, and a full step at the end of a ramp") {
    for_each_runner([](Runner& r) {
        r.add_floor();
        for (float i = 0; i < 5; ++i)
            r.add(Capsule3{{0.28f * i, 0.08f + 0.18f * i, -5}, {0.28f * i, 0.08f + 0.18f * i, 5}, 0.1f});
        r.add_prism({{1.3f, 0}, {1.3f, 0.9f}, {4, 2.25f}, {4, 0}});
        r.add(Aabb3{{4, 0, -5}, {30, 2.68f, 5}});
        r.land_at({-1, 0, 0});
        const float speed = r.between(1, 6);
        r.run(6.5f / speed, {speed, 0, 0});
        CHECK(r.stands_at(2.68f));
    });
}

TEST_CASE("a rider stays on a seesaw") {
    for_each_runner([](Runner& r) {
        const ColliderId plank = r.add(Aabb3{{-5, -0.2f, -5}, {5, 0, 5}}, {});
        r.land_at({r.between(0, 3), 0, 0});
        for (float time = 0; time < 2; time += 1 / r.rate) {
            REQUIRE(r.world.set_pose(plank, {{}, Rotation3::from_axis_angle({0, 0, 1}, 0.5f * std::sin(4 * time))}));
            r.step();
        }
        CHECK(r.frames_aloft == 0);
    });
}
