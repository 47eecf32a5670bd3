#include "support/expect.hpp"

#include <graze/query/sweep.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cylinder.hpp>
#include <graze/shapes/point.hpp>

using namespace graze;
using namespace expect;

namespace {

const Aabb3 slab{{-10, -1, -10}, {10, 0, 10}};
const HalfSpace3 ground{{0, 1, 0}, 0};
constexpr SweepOptions<> leaving{.ignore_leaving = true};

/// Bodies 1 wide that stand on the origin.
template <class Check>
void for_each_body(Check check) {
    SECTION("ball") { check(Sphere{{0, 0.5F, 0}, 0.5F}); }
    SECTION("box") { check(Obb3{{0, 0.5F, 0}, Vec3(0.5F)}); }
    SECTION("capsule") { check(Capsule3{{0, 0.5F, 0}, {0, 1.5F, 0}, 0.5F}); }
    SECTION("cylinder") { check(Cylinder{{0, 0, 0}, {0, 2, 0}, 0.5F}); }
    SECTION("hull") { check(at(box_hull<3>(Vec3(0.5F)), {{0, 0.5F, 0}})); }
}

template <class Check>
void for_each_body_and_floor(Check check) {
    for_each_body([&](const auto& body) {
        SECTION("on a slab") { check(body, slab); }
        SECTION("on a half-space") { check(body, ground); }
    });
}

void check_landing(const std::optional<Hit3>& hit, double t, bool started_inside) {
    REQUIRE(hit.has_value());
    CHECK(about(hit->t, t, 1e-4));
    CHECK(about(hit->normal, {0, 1, 0}, 1e-3));
    CHECK(about(hit->point.y, 0, 1e-4));
    CHECK(hit->started_inside == started_inside);
}

} // namespace

TEST_CASE("A swept body lands on the floor, or its skin short of it") {
    for_each_body_and_floor([](const auto& body, const auto& floor) {
        const auto high = at(body, {{0, 2, 0}});
        check_landing(sweep(high, {1, -4, 0}, floor), 0.5, false);
        check_landing(sweep(high, {0, -2, 0}, floor), 1, false);
        check_landing(sweep(high, {1, -4, 0}, floor, leaving), 0.5, false);
        check_landing(sweep(high, {1, -4, 0}, floor, {.skin = 0.4F}), 0.4, false);
        check_landing(sweep(high, {0, -1.75F, 0}, floor, {.skin = 0.6F}), 0.8, false);
        CHECK_FALSE(sweep(high, {0, -1.99F, 0}, floor).has_value());
        CHECK_FALSE(sweep(high, {0, 0, 0}, floor).has_value());
    });
}

TEST_CASE("A sweep that starts touching or inside hits at once, and one that starts in the skin is not inside") {
    for_each_body_and_floor([](const auto& body, const auto& floor) {
        for (const Vec3& way : {Vec3(0), Vec3(0, 5, 0), Vec3(1, -1, 0)}) {
            check_landing(sweep(body, way, floor), 0, true);
            check_landing(sweep(at(body, {{0, -0.1F, 0}}), way, floor), 0, true);
            check_landing(sweep(at(body, {{0, 0.1F, 0}}), way, floor, {.skin = 0.2F}), 0, false);
        }
    });
}

TEST_CASE("With ignore_leaving a body at rest slides and jumps, but does not sink") {
    for_each_body_and_floor([](const auto& body, const auto& floor) {
        for (const float height : {0.0F, -0.05F}) {
            CAPTURE(height);
            const auto resting = at(body, {{0, height, 0}});
            for (const Vec3& way : {Vec3(0), Vec3(3, 0, 1), Vec3(30, 0, 0), Vec3(0, 1, 0), Vec3(3, 1e-3F, 0)})
                CHECK_FALSE(sweep(resting, way, floor, leaving).has_value());
            for (const Vec3& way : {Vec3(0, -1, 0), Vec3(3, -0.01F, 0), Vec3(0, -1e-4F, 0)})
                check_landing(sweep(resting, way, floor, leaving), 0, true);
        }
    });
}

TEST_CASE("With ignore_leaving a body that has landed slides across the seams of a level floor") {
    for_each_body([](const auto& body) {
        Dice dice(10);
        int snags = 0;
        for (int i = 0; i < 200; ++i) {
            const Pose3 frame = i % 2 == 0 ? Pose3{dice.point<3>(100)} : dice.pose<3>(10);
            const SweepOptions<> options{.skin = i % 4 < 2 ? 0.01F : 0, .ignore_leaving = true};
            const auto first = at(Aabb3{{-2, -1, -2}, {2, 0, 2}}, frame);
            const auto second = at(Aabb3{{2, -1, -2}, {6, 0, 2}}, frame);
            Pose3 pose = frame * Pose3{{0, dice.between(0.1F, 1), 0}};
            const Vec3 fall = frame.rotation * Vec3(0, -2, 0);
            const auto landing = sweep(at(body, pose), fall, first, options);
            REQUIRE(landing.has_value());
            pose.position += fall * landing->t;
            const Vec3 way = frame.rotation * Vec3(4, 0, dice.between(-1, 1));
            snags += static_cast<int>(sweep(at(body, pose), way, first, options).has_value()) * 1000;
            snags += static_cast<int>(sweep(at(body, pose), way, second, options).has_value());
        }
        CHECK(snags == 0);
    });
}

TEST_CASE("With ignore_leaving a wall or a low step still stops a sliding body") {
    for_each_body([](const auto& body) {
        const auto wall = sweep(body, {4, 0, 0}, Aabb3{{2.5F, 0, -2}, {2.501F, 3, 2}}, leaving);
        REQUIRE(wall.has_value());
        CHECK(about(wall->t, 0.5, 1e-4));
        CHECK(about(wall->normal, {-1, 0, 0}, 1e-3));
        CHECK(sweep(body, {4, 0, 0}, Aabb3{{2, -1, -2}, {6, 0.002F, 2}}, leaving).has_value());
        CHECK(sweep(body, {4, 0, 0}, Vec3(2, 0.01F, 0), leaving).has_value());
    });
}

TEST_CASE("With ignore_leaving nothing passes through a wall, however thin both are") {
    const Aabb2 sheet{{1, -1}, {1, 1}};
    for (const auto& hit :
         {sweep(Vec2(0), {2, 0}, sheet, leaving), sweep(Aabb2{{0, -1}, {0, 1}}, {2, 0}, sheet, leaving),
          sweep(Vec2(0), {2, 0}, Aabb2{{1, -100}, {1.01F, 100}}, leaving)}) {
        CHECK(hit.has_value());
        if (hit) CHECK(about(hit->t, 0.5));
    }
}

TEST_CASE("A box slides off the corner that it touches, and stops on the face beside it") {
    const Aabb2 box{{0, 0}, {1, 1}};
    const Aabb2 block{{1, -1}, {2, 0}};
    CHECK_FALSE(sweep(box, {1, 0}, block, leaving).has_value());
    CHECK_FALSE(sweep(box, {0, -1}, block, leaving).has_value());
    CHECK(sweep(box, {1, -1}, block, leaving).has_value());
    CHECK(sweep(box, {1, -0.1F}, block, leaving).has_value());
}

TEST_CASE("A moving half-space hits with the target's normal and point") {
    const auto hit = sweep(ground, {7, 4, 0}, Sphere{{1, 3, 0}, 1});
    REQUIRE(hit.has_value());
    CHECK(about(hit->t, 0.5));
    CHECK(about(hit->normal, {0, -1, 0}));
    CHECK(about(hit->point, {1, 2, 0}));
}
