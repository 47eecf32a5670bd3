// What a move tells of the things that it met, and the options that games ask for.

#include "motion/runner.hpp"

#include <graze/composite/chain.hpp>
#include <graze/composite/tile_map.hpp>

using namespace graze;
using namespace graze::test;

TEST_CASE("a move names the tile under the middle of a sprite") {
    World2 world;
    REQUIRE(world.add(*TileMap::from_tiles({1, 1, 1, 1}, 4, 1, {16, 16}), {.is_static = true, .user = 7}));
    for (const float x : {7.0f, 15.0f, 17.0f, 50.0f}) {
        const auto move = move_and_slide(world, Aabb2{{-6, -24}, {6, 0}}, {{x, -1}}, {0, 2}, {.up = {0, -1}});
        CHECK(move.ground_part.element == static_cast<std::uint32_t>(x / 16));
        CHECK(glm::distance(move.ground_point, Vec2(x, 0)) < 1e-4f);
        CHECK(move.ground_user == 7);
    }
}

TEST_CASE("a velocity loses what went into walls, ground and ceilings, and gains no height") {
    for_each_runner([](Runner& r) {
        r.add_floor();
        r.add(Aabb3{{1, 0, -9}, {2, 5, 9}});
        r.add(Aabb3{{-9, 2, -9}, {9, 3, 9}});
        r.add_prism({{-2, 0}, {-3, 1.8f}, {-3, 0}});
        r.land_at({0, 0, 0});
        const auto left_of = [&](const Vec3& velocity) {
            r.last = move_and_slide(r.world, r.shape, {{0, Runner::skin, 0}}, velocity, r.options);
            return slide(velocity, r.last);
        };
        CHECK(glm::distance(left_of({3, -1, 2}), Vec3(0, 0, 2)) < 1e-4f);
        CHECK(glm::distance(r.last.wall_normal, Vec3(-1, 0, 0)) < 1e-4f);
        CHECK((r.last.on_wall && !r.last.on_ceiling));
        CHECK(glm::distance(left_of({0.1f, 3, 2}), Vec3(0.1f, 0, 2)) < 1e-4f);
        CHECK((r.last.on_ceiling && !r.last.on_wall));
        CHECK(glm::distance(left_of({-5, -0.1f, 2}), Vec3(0, 0, 2)) < 1e-4f);
        CHECK(left_of({0.1f, 0.1f, 0}) == Vec3(0.1f, 0.1f, 0));
    });
}

TEST_CASE("one move drops a character through a one-way platform, onto the next") {
    for_each_runner([](Runner& r) {
        const bool is_surface = r.engine() % 2 == 0;
        const bool keeps_footing = is_surface || r.engine() % 2 == 0;
        CAPTURE(is_surface, keeps_footing);
        r.add_floor();
        for (const float y : {2.0f, 3.0f}) {
            const ColliderId plank =
                is_surface ? r.add_strip({{-9, y}, {0, y}, {9, y}}) : r.add(Aabb3{{-9, y - 0.1f, -9}, {9, y, 9}});
            REQUIRE(r.world.set_options(plank, {.one_way = {0, 1, 0}}));
        }
        if (is_surface) r.options.one_way_lift = 0.3f;
        r.land_at({-0.5f, 3, 0});
        for (const float y : {2.0f, 0.0f, 0.0f}) {
            for (int frame = 0; static_cast<float>(frame) < r.rate; ++frame) {
                r.options.drop_through = frame == 0;
                if (!keeps_footing) r.last.footing = {};
                r.step({1, 0, 0});
            }
            CHECK(r.stands_at(y));
        }
    });
}

TEST_CASE("a character does not drop through terrain that has one side") {
    World2 world;
    REQUIRE(world.add(*Chain::from_points(std::vector<Vec2>{{9, 0}, {-9, 0}}, {.one_sided = true})));
    const auto move = move_and_slide(world, Circle{{0, 1}, 1}, {{0, 0.02f}}, {0, -1}, {.drop_through = true});
    CHECK(move.grounded);
}

TEST_CASE("with no lift, a character hangs in a one-way platform as on a ladder") {
    for_each_runner([](Runner& r) {
        r.add(Aabb3{{-9, -0.5f, -9}, {9, 0, 9}}, {.one_way = {0, 1, 0}});
        const Pose3 pose{{0, -r.between(0.05f, 0.4f), 0}};
        CHECK(move_and_slide(r.world, r.shape, pose, Vec3(0)).position.y > 0);
        CHECK(move_and_slide(r.world, r.shape, pose, Vec3(0), {.one_way_lift = 0.0f}).position == pose.position);
    });
}

TEST_CASE("a constant speed is along the slope, uphill and down") {
    for_each_runner([](Runner& r) {
        const float grade = std::tan(r.between(10, 45) * one_degree);
        r.add_strip({{-20, -20 * grade}, {20, 20 * grade}});
        r.options.constant_speed = true;
        r.land_at({0, 0.4f * grade, 0});
        r.step();
        for (const Vec3 velocity : {Vec3(3, 0, 0), Vec3(-3, 0, 4)}) {
            const Vec3 start = r.feet();
            r.run(1, velocity);
            CHECK(std::abs(glm::distance(r.feet(), start) - glm::length(velocity)) < 0.01f);
        }
        CHECK(r.frames_aloft == 0);
    });
}

TEST_CASE("a jump that clips a corner by less than the correction goes on beside it") {
    for_each_runner([](Runner& r) {
        r.add_floor();
        r.add(Aabb3{{0.3f, 2.2f, -9}, {9, 2.5f, 9}});
        for (const float correction : {0.12f, 0.08f}) {
            r.options.corner_correction = correction;
            r.land_at({0, 0, 0});
            r.rise = 7;
            bool has_bumped = false;
            while (r.rise > 0 && !has_bumped) {
                r.step();
                has_bumped = !r.last.hits.empty();
            }
            CHECK(has_bumped == (correction < 0.1f));
            if (!has_bumped) CHECK(std::abs(r.feet().x + 0.1f + Runner::skin) < 1e-3f);
            r.rise = 0;
        }
    });
}

TEST_CASE("a round foot hangs no farther over a ledge than it may, but still climbs stairs") {
    for (const unsigned seed : {1U, 4U, 7U, 10U}) {
        CAPTURE(seed);
        Runner r(seed);
        r.add(Aabb3{{-9, -5, -9}, {0, 0, 9}});
        r.add(Aabb3{{-9, 0, -9}, {-2, 0.3f, 9}});
        for (const float most : {0.1f, 0.3f}) {
            r.options.max_overhang = most;
            r.land_at({-1, 0, 0});
            r.run(1, {-2, 0, 0});
            CHECK(r.stands_at(0.3f));
            float last_x = 0;
            for (int frame = 0; frame < 4000 && r.last.grounded; ++frame) {
                last_x = r.feet().x;
                r.step({0.5f, 0, 0});
            }
            CHECK(std::abs(last_x - most) < 0.03f);
            r.run(0.6f);
            CHECK(r.feet().y < -1);
            r.rise = 0;
        }
    }
}

TEST_CASE("a sloping ceiling that does not deflect leaves the sideways speed alone") {
    for_each_runner([](Runner& r) {
        r.add_prism({{-4, 0.5f}, {4, 4.5f}, {-4, 4.5f}});
        for (const float x : {0.0f, 0.5f, -0.5f}) {
            const Vec3 jump(x, 1.5f, 0);
            CHECK(move_and_slide(r.world, r.shape, {}, jump).position.x > x + 0.05f);
            const auto move = move_and_slide(r.world, r.shape, {}, jump, {.ceilings_deflect = false});
            CHECK(std::abs(move.position.x - x) < 1e-4f);
            CHECK(move.on_ceiling);
            CHECK(glm::distance(slide(jump, move), Vec3(x, 0, 0)) < 1e-4f);
        }
    });
}
