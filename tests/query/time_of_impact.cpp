#include "support/expect.hpp"

#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/query/time_of_impact.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>

#include <glm/gtc/quaternion.hpp>

using namespace graze;
using namespace expect;

namespace {

Pose2 between(const Pose2& from, const Pose2& to, float t) {
    const float angle = std::remainder(to.rotation.angle() - from.rotation.angle(), 2 * pi);
    return {glm::mix(from.position, to.position, t), Rotation2::from_angle(from.rotation.angle() + angle * t)};
}

Pose3 between(const Pose3& from, const Pose3& to, float t) {
    return {glm::mix(from.position, to.position, t),
            glm::normalize(glm::slerp(from.rotation.quaternion(), to.rotation.quaternion(), t))};
}

/// The shapes touch at the reported time, and at none of many times before it.
template <int D, class A, class B>
void check_against_sampling(const A& a, const B& b) {
    constexpr int trials = 100;
    constexpr int samples = 150;
    Dice dice(11);
    int hits = 0;
    int misses = 0;
    for (int trial = 0; trial < trials; ++trial) {
        CAPTURE(trial);
        const Pose<D> poses[] = {dice.pose<D>(3), dice.pose<D>(3), dice.pose<D>(3), dice.pose<D>(3)};
        const auto gap = [&](float t) {
            return separation(at(a, between(poses[0], poses[1], t)), at(b, between(poses[2], poses[3], t)));
        };
        const auto hit = time_of_impact(a, poses[0], poses[1], b, poses[2], poses[3]);
        CHECK((hit && hit->started_inside) == (gap(0).distance <= 0));
        if (hit && hit->started_inside) continue;
        float least = inf;
        for (int i = 0; i <= samples; ++i)
            least = std::min(least, gap((hit ? hit->t : 1) * static_cast<float>(i) / samples).distance);
        CHECK(least > -1e-4F);
        ++(hit ? hits : misses);
        if (!hit) continue;
        CHECK(about(gap(hit->t).distance, 0, 2e-4));
        const Ball<D> point{hit->point, 0};
        CHECK(about(separation(point, at(a, between(poses[0], poses[1], hit->t))).distance, 0, 2e-4));
        CHECK(about(separation(point, at(b, between(poses[2], poses[3], hit->t))).distance, 0, 2e-4));
        CHECK(about(hit->normal, -gap(hit->t - 1e-4F).normal, 0.05));
    }
    CHECK(hits >= 5);
    CHECK(misses >= 5);
}

// The ball's centre is 0.05 + 0.1 from the bar's axis when they touch.
const double bar_angle = std::atan(1.0) - std::asin(0.15 / 1.5);
const double bar_time = bar_angle / (2 * std::atan(1.0));

} // namespace

TEST_CASE("A turning bar meets a ball that neither of its poses touches") {
    const float out = 1.5F * std::sqrt(0.5F);
    const auto flat = time_of_impact(Obb2{Vec2(0), {2, 0.05F}}, {}, {Vec2(0), {0, 1}}, Circle{Vec2(out), 0.1F}, {}, {});
    REQUIRE(flat.has_value());
    CHECK(about(flat->t, 0.436, 5e-4));
    CHECK(about(flat->t, bar_time));
    CHECK(about(flat->normal, Vec2(std::sin(bar_angle), -std::cos(bar_angle)), 1e-4));
    CHECK(about(flat->point, Vec2(out) + flat->normal * 0.1F));
    CHECK_FALSE(flat->started_inside);

    const Obb3 bar{Vec3(0), {2, 0.05F, 0.05F}};
    const Sphere ball{{out, out, 0}, 0.1F};
    const glm::quat quarter = turn({0, 0, 1}, pi / 2).quaternion();
    for (const glm::quat& q : {quarter, -quarter}) {
        const auto hit = time_of_impact(bar, {}, {Vec3(0), q}, ball, {}, {});
        REQUIRE(hit.has_value());
        CHECK(about(hit->t, bar_time));
    }
    CHECK_FALSE(time_of_impact(bar, {}, {Vec3(0), turn({0, 0, 1}, 1.5F * pi)}, ball, {}, {}).has_value());
}

TEST_CASE("A time of impact in double is right to nine digits") {
    const auto hit = time_of_impact(Obb<2, double>{{0, 0}, {2, 0.05}}, {}, {{0, 0}, {0, 1}},
                                    Ball<2, double>{glm::dvec2(1.5 * std::sqrt(0.5)), 0.1}, {}, {});
    REQUIRE(hit.has_value());
    CHECK(about(hit->t, bar_time, 1e-9));
}

TEST_CASE("Fast shapes that swap places meet halfway") {
    const Circle bullet{Vec2(0), 0.01F};
    const auto hit = time_of_impact(bullet, {{-1000, 0}}, {{1000, 0}}, bullet, {{1000, 0}}, {{-1000, 0}});
    REQUIRE(hit.has_value());
    CHECK(about(hit->t, 999.99 / 2000, 1e-7));
    CHECK(about(hit->normal, {-1, 0}));
}

TEST_CASE("Shapes that overlap at the start hit at once, with the way out") {
    const auto hit = time_of_impact(Circle{{0, 0.5F}, 1}, {}, {{0, 9}}, Aabb2{{-5, -5}, {5, 0}}, {}, {});
    REQUIRE(hit.has_value());
    CHECK(hit->t == 0);
    CHECK(hit->started_inside);
    CHECK(about(hit->normal, {0, 1}));
}

TEST_CASE("A wheel that spins just clear of the ground never hits it") {
    const Cylinder wheel{{0, 0, -0.2F}, {0, 0, 0.2F}, 1};
    const Pose3 from{{0, 1.001F, 0}};
    const Pose3 to{{3, 1.001F, 0}, turn({0, 0, 1}, -3)};
    CHECK_FALSE(time_of_impact(wheel, from, to, HalfSpace3{{0, 1, 0}, 0}, {}, {}).has_value());
    CHECK_FALSE(time_of_impact(wheel, from, to, Aabb3{{-9, -1, -9}, {9, 0, 9}}, {}, {}).has_value());
}

TEST_CASE("A small body just above a huge turntable never hits it") {
    const Pose3 turned{Vec3(0), turn({0, 1, 0}, 3)};
    const Sphere ball{{500, 0.101F, 0}, 0.1F};
    CHECK_FALSE(time_of_impact(Cylinder{{0, -1, 0}, Vec3(0), 1000}, {}, turned, ball, {}, {}).has_value());
    CHECK_FALSE(time_of_impact(HalfSpace3{{0, 1, 0}, 0}, {}, turned, ball, {}, {}).has_value());
}

TEST_CASE("A body carried round just above its platform never hits it") {
    const Pose2 turned{Vec2(0), Rotation2::from_angle(3)};
    const Circle rider{{50, 0.501F}, 0.5F};
    CHECK_FALSE(time_of_impact(Aabb2{{-100, -1}, {100, 0}}, {}, turned, rider, {}, turned).has_value());
    CHECK_FALSE(time_of_impact(HalfSpace2{{0, 1}, 0}, {}, turned, rider, {}, turned).has_value());
}

TEST_CASE("Facing half-spaces meet by moving, or at once by tilting") {
    const HalfSpace2 floor{{0, 1}, 0};
    const HalfSpace2 ceiling{{0, -1}, -2};
    const auto rising = time_of_impact(floor, {}, {{0, 8}}, ceiling, {}, {});
    REQUIRE(rising.has_value());
    CHECK(about(rising->t, 0.25));
    CHECK_FALSE(time_of_impact(floor, {}, {{9, 1}}, ceiling, {}, {}).has_value());
    const auto tilting = time_of_impact(floor, {}, {Vec2(0), Rotation2::from_angle(0.1F)}, ceiling, {}, {});
    REQUIRE(tilting.has_value());
    CHECK(tilting->t == 0);
}

TEST_CASE("The time of impact agrees with dense sampling") {
    const Obb2 bar{{0.5F, 0}, {1.5F, 0.05F}};
    const Obb3 plank{{0.5F, 0, 0}, {2, 0.05F, 1}};
    SECTION("2D bars") { check_against_sampling<2>(bar, bar); }
    SECTION("2D half-space") { check_against_sampling<2>(HalfSpace2{{0, 2}, -2}, bar); }
    SECTION("hull and capsule") {
        check_against_sampling<3>(box_hull<3>({2, 1, 0.1F}), Capsule3{Vec3(-1), Vec3(1), 0.1F});
    }
    SECTION("plank and cone") { check_against_sampling<3>(plank, Cone{{0, 0, 0}, {0, 2, 0}, 1}); }
    SECTION("3D half-space") { check_against_sampling<3>(plank, HalfSpace3{{0, 1, 0}, -2}); }
}

TEST_CASE("A turning shape has started inside only if it touches, whatever its skin") {
    const Aabb2 floor{{-10, -1}, {10, 0}};
    for (const float gap : {0.005F, -0.005F}) {
        const auto hit = time_of_impact(Circle{{0, 0}, 0.5F}, {{0, 0.5F + gap}}, {{0, 0}, Rotation2::from_angle(0.5F)},
                                        floor, {}, {}, {.skin = 0.01F, .ignore_leaving = true});
        REQUIRE(hit.has_value());
        CHECK(hit->t == 0);
        CHECK(hit->started_inside == (gap < 0));
    }
}
