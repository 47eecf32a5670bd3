#include "support/expect.hpp"

#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/shapes/any_shape.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/custom.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/shapes/segment.hpp>

using namespace graze;
using namespace expect;

namespace {

/// Solids that the x axis enters squarely at -1.
template <class Check>
void for_each_solid(Check check) {
    SECTION("ball") { check(Sphere{Vec3(0), 1}); }
    SECTION("box") { check(Aabb3{Vec3(-1), Vec3(1)}); }
    SECTION("turned box") { check(Obb3{Vec3(0), {2, 1, 3}, turn({0, 0, 1}, pi / 2)}); }
    SECTION("capsule") { check(Capsule3{{0, -1, 0}, {0, 1, 0}, 1}); }
    SECTION("capsule end on") { check(Capsule3{{0, 0, 0}, {3, 0, 0}, 1}); }
    SECTION("hull") { check(box_hull<3>(Vec3(1))); }
    SECTION("cylinder") { check(Cylinder{{0, -1, 0}, {0, 1, 0}, 1}); }
    SECTION("cone") { check(Cone{{-1, 0, 0}, {3, 0, 0}, 2}); }
    SECTION("ellipsoid") { check(scaled(Sphere{Vec3(0), 1}, Vec3(1, 2, 3))); }
    SECTION("rounded box") { check(rounded(Aabb3{Vec3(-0.5F), Vec3(0.5F)}, 0.5F)); }
    SECTION("own box") { check(OwnBox<3>{Vec3(1)}); }
    SECTION("half-space") { check(HalfSpace3{{-2, 0, 0}, 2}); }
}

template <int D>
void check_hit(const std::optional<Hit<D>>& hit, const Hit<D>& wanted) {
    REQUIRE(hit.has_value());
    CHECK(about(hit->t, wanted.t, 1e-4 * double{wanted.t}));
    CHECK(about(hit->point, wanted.point, 1e-3));
    CHECK(about(hit->normal, wanted.normal, 1e-2));
    CHECK(hit->started_inside == wanted.started_inside);
}

} // namespace

TEST_CASE("A ray hits in units of its direction, up to max_t") {
    for_each_solid([](const auto& solid) {
        for (const float speed : {1e-25F, 1.0F, 1e25F}) {
            CAPTURE(speed);
            const auto cast = [&](float max_t) { return raycast(Ray3{{-5, 0, 0}, {speed, 0, 0}, max_t}, solid); };
            check_hit(cast(inf), {4 / speed, {-1, 0, 0}, {-1, 0, 0}});
            CHECK(cast(4.01F / speed).has_value());
            CHECK_FALSE(cast(3.99F / speed).has_value());
        }
        CHECK_FALSE(raycast(Ray3{{-5, 0, 0}, {-1, 0, 0}, inf}, solid).has_value());
        CHECK_FALSE(raycast(Ray3{{-5, 0, 0}, {0, 1, 0}, inf}, solid).has_value());
        CHECK_FALSE(raycast(Ray3{{-5, 0, 0}, {0, 0, 0}, inf}, solid).has_value());
    });
}

TEST_CASE("A ray that starts inside or on a shape hits at its origin, with the shortest way out") {
    for_each_solid([](const auto& solid) {
        for (const Vec3& origin : {Vec3(-0.9F, 0, 0), Vec3(-1, 0, 0)})
            for (const Vec3& direction : {Vec3(1, 2, 3), Vec3(-1, 0, 0), Vec3(0)})
                check_hit(raycast(Ray3{origin, direction}, solid), {0, origin, {-1, 0, 0}, true});
    });
}

TEST_CASE("A ray gets the normal of a slanted or curved side") {
    const Ray3 down{{3, 10, 0}, {0, -1, 0}};
    check_hit(raycast(down, Sphere{Vec3(0), 5}), {6, {3, 4, 0}, {0.6F, 0.8F, 0}});
    check_hit(raycast(down, Cylinder{{0, 0, -1}, {0, 0, 1}, 5}), {6, {3, 4, 0}, {0.6F, 0.8F, 0}});
    check_hit(raycast(down, Cone{Vec3(0), {0, 8, 0}, 6}), {6, {3, 4, 0}, {0.8F, 0.6F, 0}});
    check_hit(raycast(down, scaled(Sphere{Vec3(0), 5}, Vec3(1, 2, 1))), {2, {3, 8, 0}, glm::normalize(Vec3(3, 2, 0))});
}

TEST_CASE("Flat shapes are hit from both sides, and end on") {
    const Triangle3 triangle{{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}};
    const Segment2 segment{{-1, 0}, {1, 0}};
    for (const float side : {-1.0F, 1.0F}) {
        check_hit(raycast(Ray3{{0, 2 * side, 0}, {0, -side, 0}}, triangle), {2, Vec3(0), {0, side, 0}});
        check_hit(raycast(Ray2{{0, 2 * side}, {0, -side}}, segment), {2, Vec2(0), {0, side}});
        check_hit(raycast(Ray2{{3 * side, 0}, {-side, 0}}, segment), {2, {side, 0}, {side, 0}});
    }
}

TEST_CASE("A ray along a box's side touches it") {
    const Aabb2 box{{0, 0}, {1, 1}};
    for (const float y : {0.0F, 1.0F}) {
        const auto hit = raycast(Ray2{{-2, y}, {1, 0}}, box);
        REQUIRE(hit.has_value());
        CHECK(about(hit->t, 2));
    }
    CHECK_FALSE(raycast(Ray2{{-2, 1.001F}, {1, 0}}, box).has_value());
}

TEMPLATE_TEST_CASE("A ray takes its time to reach a turned box that is no larger than a point", "", float, double) {
    using T = TestType;
    for (const T size : {T(0), T(1e-30)}) {
        const auto flat = raycast(Ray<2, T>{{7, 2}, {-2, 0}}, Obb<2, T>{{1, 2}, Vec<2, T>(size)});
        REQUIRE(flat.has_value());
        CHECK((flat->t == 3 && flat->point == Vec<2, T>(1, 2) && flat->normal == Vec<2, T>(1, 0)));
        CHECK_FALSE(flat->started_inside);

        const Obb<3, T> speck{{1, 2, 3}, Vec<3, T>(size)};
        const auto solid = raycast(Ray<3, T>{{1, 2, -5}, {0, 0, 2}}, speck);
        REQUIRE(solid.has_value());
        CHECK((solid->t == 4 && solid->point == speck.center && solid->normal == Vec<3, T>(0, 0, -1)));
        CHECK_FALSE(solid->started_inside);
        CHECK_FALSE(raycast(Ray<3, T>{{1, 2, -5}, {0, 0, 2}, 3}, speck).has_value());
        CHECK_FALSE(raycast(Ray<3, T>{{1, 2, -5}, {0, 0, -2}}, speck).has_value());
    }
}

TEMPLATE_TEST_CASE("The ray kernels agree with the distance along the ray", "[ray]", float, double) {
    using T = TestType;
    using V = Vec<3, T>;
    Dice dice(11);
    int hits = 0, early = 0, late = 0, askew = 0;
    for (int i = 0; i < 6000; ++i) {
        const V a(dice.point<3>(1)), b(dice.point<3>(1));
        const T radius = i % 7 == 0 ? T(1e-3) : T(dice.between(0.05f, 1));
        std::vector<V> cloud;
        for (int k = 0; k < 4 + i % 30; ++k) cloud.push_back(V(dice.point<3>(1)) * V(1, i % 5 == 0 ? 1e-3 : 1, 1));
        const AnyShape<3, T> shapes[] = {Capsule<3, T>{a, i % 11 == 0 ? a : b, radius}, BasicCylinder<T>{a, b, radius},
                                         *Hull<3, T>::from_points(cloud)};
        const AnyShape<3, T>& shape = shapes[i % 3];

        // Aimed near a point of the surface: anyhow, along the surface, or along the axis; and sometimes from afar.
        const auto aim = separation(shape, Ball<3, T>{V(dice.direction<3>() * 4.0f), 0});
        V way(dice.direction<3>());
        if (i % 4 == 1) way = glm::normalize(glm::cross(way, aim.normal));
        if (i % 4 == 2) way = glm::normalize(b - a);
        const T start = i % 13 == 0 ? 300 : 5;
        const Ray<3, T> ray{aim.point_a + V(dice.point<3>(i % 8 < 4 ? 1e-3f : 0.3f)) - way * start, way};
        const T tolerance = sizeof(T) == 4 ? T(1e-4) + start * T(1e-6) : T(2e-6);

        const auto hit = raycast(ray, shape);
        const T end = hit ? hit->t : start + 5;
        late += separation(shape, Segment<3, T>{ray.point_at(start - 5), ray.point_at(end)}).distance < -tolerance;
        if (!hit) continue;
        ++hits;
        early += separation(shape, Ball<3, T>{ray.point_at(hit->t), 0}).distance > tolerance;
        askew += std::abs(separation(shape, Ball<3, T>{hit->point + hit->normal, 0}).distance - 1) > T(1e-3);
    }
    CHECK(hits > 2000);
    CHECK(early == 0);
    CHECK(late == 0);
    CHECK(askew == 0);
}
