#include "support/expect.hpp"

#include <graze/core/ray.hpp>

#include <glm/gtc/quaternion.hpp>

using namespace graze;
using namespace expect;

TEST_CASE("A default rotation or pose leaves a point where it is") {
    CHECK(Pose2{} * Vec2(3, -4) == Vec2(3, -4));
    CHECK(Pose3{} * Vec3(3, -4, 5) == Vec3(3, -4, 5));
}

TEST_CASE("A positive angle turns x towards y, and is read back between -pi and pi") {
    CHECK(about(Rotation2::from_angle(pi / 2) * Vec2(2, 1), {-1, 2}));
    CHECK(about(turn({0, 0, 1}, pi / 2) * Vec3(2, 1, 7), {-1, 2, 7}));
    CHECK(about(Rotation2::from_angle(1.5F * pi).angle(), -pi / 2));
    CHECK(about((Rotation2::from_angle(0.5F) * Rotation2::from_angle(0.25F)).angle(), 0.75));
}

TEST_CASE("An axis of any length gives the same turn, and a zero axis none") {
    for (const float length : {1e-30F, 1.0F, 1e30F})
        CHECK(about(turn(Vec3(length), 2 * pi / 3) * Vec3(1, 2, 3), {3, 1, 2}));
    CHECK(turn(Vec3(0), 1) == Rotation3{});
}

TEST_CASE("Rotations turn and compose as GLM's quaternions do") {
    Dice dice(1);
    for (int i = 0; i < 50; ++i) {
        const glm::quat p = dice.rotation<3>().quaternion();
        const glm::quat q = glm::angleAxis(static_cast<float>(i), dice.direction<3>());
        const Vec3 v = dice.point<3>(1);
        CHECK(about(Rotation3(p) * Rotation3(q) * v, p * (q * v)));
        CHECK(Rotation3(q).quaternion() == q);
    }
}

TEST_CASE("Normalising a rotation keeps its angle and restores its length") {
    CHECK(about(Rotation2{3, 4}.normalized() * Vec2(1, 0), {0.6, 0.8}));
    CHECK(about(Rotation3(turn({1, 0, 0}, pi / 2).quaternion() * 3.0F).normalized() * Vec3(0, 1, 0), {0, 0, 1}));
}

TEST_CASE("A pose rotates and then translates, composes right to left, and is undone by its inverse") {
    CHECK(about(Pose2{{10, 0}, Rotation2::from_angle(pi / 2)} * Vec2(1, 0), {10, 1}));
    Dice dice(2);
    const auto check = [&]<int D>(const Pose<D>& a) {
        const Pose<D> b = dice.pose<D>(2);
        const Vec<D> p = dice.point<D>(2);
        CHECK(about(a * b * p, a * (b * p)));
        CHECK(about(a.inverse() * (a * p), p));
    };
    for (int i = 0; i < 20; ++i) {
        check(dice.pose<2>(2));
        check(dice.pose<3>(2));
    }
}

TEST_CASE("A box is made from a centre or a corner and its whole size") {
    const Aabb2 box = Aabb2::from_center_size({1, 2}, {4, 6});
    CHECK(box == Aabb2{{-1, -1}, {3, 5}});
    CHECK(box.center() == Vec2(1, 2));
    CHECK(box.size() == Vec2(4, 6));
    CHECK(box.half_extents() == Vec2(2, 3));
    CHECK(Aabb3::from_corner_size({1, 1, 1}, {2, -3, 0}) == Aabb3{{1, -2, 1}, {3, 1, 1}});
}

TEST_CASE("The centre and half extents of the largest box do not overflow") {
    const float most = std::numeric_limits<float>::max();
    CHECK(Aabb2{Vec2(-most), Vec2(most)}.half_extents() == Vec2(most));
    CHECK(Aabb2{Vec2(most), Vec2(most)}.center() == Vec2(most));
}

TEST_CASE("Boxes merge, expand and contain with their boundary") {
    const Aabb2 box{{0, 0}, {2, 1}};
    CHECK(merge(box, Aabb2{{1, -3}, {5, 0}}) == Aabb2{{0, -3}, {5, 1}});
    CHECK(merge(box, Vec2(-1, 4)) == Aabb2{{-1, 0}, {2, 4}});
    CHECK(merge(Aabb2::empty(), box) == box);
    CHECK(expand(box, 1) == Aabb2{{-1, -1}, {3, 2}});
    CHECK(expand(box, -0.5F) == Aabb2{{0.5F, 0.5F}, {1.5F, 0.5F}});
    CHECK(contains(box, box));
    CHECK(contains(box, Vec2(2, 1)));
    CHECK_FALSE(contains(box, Vec2(2, std::nextafter(1.0F, 2.0F))));
    CHECK_FALSE(contains(box, Vec2(not_a_number, 0)));
    CHECK_FALSE(contains(box, Aabb2{{-1, 0}, {1, 1}}));
    CHECK_FALSE(contains(Aabb2::empty(), Vec2(0)));
}

TEST_CASE("A ray's t is in units of its direction") { CHECK(Ray2{{1, 1}, {2, 0}}.point_at(1.5F) == Vec2(4, 1)); }
