#include "support/expect.hpp"

#include <graze/query/mass.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/custom.hpp>
#include <graze/shapes/point.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/shapes/segment.hpp>

#include <glm/gtc/quaternion.hpp>

using namespace graze;
using namespace expect;

namespace {

glm::mat3 diagonal(const Vec3& d) { return {d.x, 0, 0, 0, d.y, 0, 0, 0, d.z}; }

/// `share` is the relative error allowed.
template <int D>
void check_mass(const Result<MassProperties<D>>& found, const MassProperties<D>& wanted, double share = 1e-5) {
    REQUIRE(found.has_value());
    CHECK(about(found->volume, wanted.volume, share * double{wanted.volume}));
    CHECK(about(found->centroid, wanted.centroid, share));
    if constexpr (D == 2) {
        CHECK(about(found->inertia, wanted.inertia, share * double{wanted.inertia}));
    } else {
        for (int k = 0; k < 3; ++k)
            CHECK(about(found->inertia[k], wanted.inertia[k], share * double{wanted.inertia[k][k]}));
    }
}

MassProperties<3> solid_box(const Vec3& half) {
    const float volume = 8 * half.x * half.y * half.z;
    const Vec3 s = half * half;
    return {volume, Vec3(0), diagonal(Vec3(s.y + s.z, s.x + s.z, s.x + s.y) * (volume / 3))};
}

/// Sums thin discs along z, from `low` to `high`.
template <class Radius>
MassProperties<3> solid_of_revolution(double low, double high, Radius radius_at) {
    constexpr int slices = 20000;
    double volume = 0;
    double lever = 0;
    double along = 0;
    double around = 0;
    for (int i = 0; i < slices; ++i) {
        const double z = low + (high - low) * (i + 0.5) / slices;
        const double square = std::pow(radius_at(z), 2);
        const double disc = double{pi} * square * (high - low) / slices;
        volume += disc;
        lever += disc * z;
        along += disc * z * z;
        around += disc * square / 2;
    }
    const double across = around / 2 + along - lever * lever / volume;
    return {static_cast<float>(volume), Vec3(0, 0, lever / volume), diagonal(Vec3(across, across, around))};
}

/// The half width of a bar from -1 to 1 that is rounded by 0.5.
double rounded_end(double z) { return std::sqrt(0.25 - std::pow(std::max(std::abs(z) - 1, 0.0), 2)); }

} // namespace

TEST_CASE("Plane shapes have the area, centroid and inertia of the formulas") {
    check_mass(mass_properties(Circle{{1, 2}, 2}), {4 * pi, {1, 2}, 8 * pi});
    check_mass(mass_properties(Aabb2{{0, 0}, {4, 2}}), {8, {2, 1}, 8 * 20 / 12.0F});
    check_mass(mass_properties(Obb2{{2, 1}, {2, 1}, {0.6F, 0.8F}}), {8, {2, 1}, 8 * 20 / 12.0F});
    check_mass(mass_properties(Triangle2{{0, 0}, {0, 3}, {6, 0}}), {9, {2, 1}, 9 * 45 / 18.0F});
    check_mass(mass_properties(*ConvexPolygon::from_points({{0, 0}, {0, 3}, {6, 0}})), {9, {2, 1}, 9 * 45 / 18.0F});
    check_mass(mass_properties(scaled(Circle{{1, 1}, 1}, Vec2(-3, 2))), {6 * pi, {-3, 2}, 6 * pi * 13 / 4});
}

TEST_CASE("A plane capsule matches the sum of its strips") {
    double area = 0;
    double inertia = 0;
    for (int i = 0; i < 300000; ++i) {
        const double x = -1.5 + (i + 0.5) * 1e-5;
        area += 2e-5 * rounded_end(x);
        inertia += 2e-5 * rounded_end(x) * (x * x + std::pow(rounded_end(x), 2) / 3);
    }
    check_mass(mass_properties(Capsule2{{1, 1}, {2.2F, 2.6F}, 0.5F}),
               {static_cast<float>(area), {1.6F, 1.8F}, static_cast<float>(inertia)});
}

TEST_CASE("Solids have the volume, centroid and inertia of the formulas") {
    check_mass(mass_properties(Sphere{{1, 2, 3}, 3}), {36 * pi, {1, 2, 3}, glm::mat3(36 * pi * 3.6F)});
    check_mass(mass_properties(Aabb3{{-1, -2, -3}, {1, 2, 3}}), solid_box({1, 2, 3}));
    check_mass(mass_properties(scaled(box_hull<3>(Vec3(1)), Vec3(1, -2, 3))), solid_box({1, 2, 3}));
    check_mass(mass_properties(scaled(Sphere{Vec3(0), 1}, Vec3(1, 2, 3))),
               {8 * pi, Vec3(0), diagonal(Vec3(13, 10, 5) * (8 * pi / 5))});
    check_mass(mass_properties(*ConvexHull::from_points({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}})),
               {1 / 6.0F, Vec3(0.25F), glm::mat3(6, 1, 1, 1, 6, 1, 1, 1, 6) / 480.0F});
}

TEST_CASE("Round solids match the sum of their slices, in any pose") {
    const Pose3 pose = Dice(12).pose<3>(1);
    const glm::mat3 axes = glm::mat3_cast(pose.rotation.quaternion());
    const auto check = [&](const auto& shape, const MassProperties<3>& m, double share) {
        check_mass(mass_properties(shape), m, share);
        check_mass(mass_properties(at(shape, pose)),
                   {m.volume, pose * m.centroid, axes * m.inertia * glm::transpose(axes)}, share);
    };
    const Capsule3 capsule{{0, 0, -1}, {0, 0, 1}, 0.5F};
    check(Cylinder{{0, 0, 1}, {0, 0, 4}, 2}, solid_of_revolution(1, 4, [](double) { return 2.0; }), 1e-5);
    check(Cone{{0, 0, 4}, Vec3(0), 2}, solid_of_revolution(0, 4, [](double z) { return z / 2; }), 1e-5);
    check(capsule, solid_of_revolution(-1.5, 1.5, rounded_end), 1e-5);
    check(scaled(capsule, Vec3(3, 3, 1)), solid_of_revolution(-1.5, 1.5, [](double z) { return 3 * rounded_end(z); }),
          1e-3);
    check(rounded(Cylinder{capsule.a, capsule.b, 1}, 0.5F),
          solid_of_revolution(-1.5, 1.5, [](double z) { return 1 + rounded_end(z); }), 1e-3);
}

TEST_CASE("Sampled shapes are right to a thousandth") {
    check_mass(mass_properties(OwnBox<3>{{1, 2, 3}}), solid_box({1, 2, 3}), 1e-3);
    // Steiner's formula: the core, a slab on each side, a quarter cylinder on each edge, and a ball.
    CHECK(about(mass_properties(rounded(Aabb3{Vec3(0), {1, 2, 3}}, 1))->volume / (6 + 22 + 6 * pi + 4 * pi / 3), 1,
                1e-3));
    CHECK(about(mass_properties(rounded(Triangle2{{0, 0}, {3, 0}, {0, 4}}, 1))->volume / (6 + 12 + pi), 1, 1e-3));
    const float needle = mass_properties(scaled(Capsule3{{0, 0, -1}, {0, 0, 1}, 1}, Vec3(1e-3F, 1e-3F, 10)))->volume;
    CHECK(about(needle / (1e-5F * 10 * pi / 3), 1, 1e-3));
}

TEST_CASE("Flat shapes have no volume, and half-spaces no mass properties") {
    check_mass(mass_properties(Vec2(1, 2)), {0, {1, 2}, 0});
    check_mass(mass_properties(Segment2{{0, 0}, {2, 4}}), {0, {1, 2}, 0});
    check_mass(mass_properties(Triangle3{Vec3(0), {2, 0, 2}, {0, 4, 0}}), {0, {1, 2, 1}, glm::mat3(0)});
    check_mass(mass_properties(box_hull<3>({1, 0, 1})), {0, Vec3(0), glm::mat3(0)});
    const auto endless = mass_properties(HalfSpace3{{0, 1, 0}, 0});
    REQUIRE_FALSE(endless.has_value());
    CHECK(endless.error().code == ErrorCode::unsupported);
}
