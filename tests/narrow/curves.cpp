// Cylinders and cones, on which a search ends only by its tolerance.

#include "catch.hpp"
#include "support/judge.hpp"

using namespace reference;

TEST_CASE("A cone that almost lies on its twin leaves by the best of two rings of directions", "[narrow]") {
    // The cone is narrowest across its side, along either of two rings of normals. A slight shift tells them apart.
    Dice<3> dice(1);
    for (int i = 0; i < 40 * rounds(); ++i) {
        CAPTURE(i);
        const double slope = dice.between(0.05, 0.52);
        const graze::BasicCone<double> cone{{0, 0, 0}, {0, 1 / std::tan(slope), 0}, 1};
        const glm::dvec3 shift = dice.direction() * dice.power(-5.5, -3);
        const double depth =
            2 * std::cos(slope) - std::hypot(shift.x, shift.z) * std::cos(slope) - std::abs(shift.y) * std::sin(slope);
        const graze::Rotation<3, double> turn(dice.rotation());
        const auto gap = graze::separation(graze::at(cone, {{0, 0, 0}, turn}), graze::at(cone, {turn * shift, turn}));
        CHECK(std::abs(gap.distance + depth) < 2e-6);
    }
}

TEST_CASE("A path that is tangent to a cone's side stops at a point of both", "[narrow]") {
    Dice<3> dice(2);
    int hits = 0;
    for (int i = 0; i < 300 * rounds(); ++i) {
        CAPTURE(i);
        const double height = dice.between(1, 6);
        const double share = dice.between(0.05, 0.95);
        const graze::BasicCone<double> cone{{0, 0, 0}, {height, 0, 0}, 3};
        const glm::dvec3 origin(height * share, 3 * (1 - share), -dice.between(4, 10));
        const glm::dvec3 way(0, 0, 20);
        for (const auto& hit :
             {graze::raycast(graze::Ray<3, double>{origin, way, 1}, cone), graze::sweep(origin, way, cone)}) {
            if (!hit) continue;
            ++hits;
            CHECK(glm::distance(hit->point, origin + way * hit->t) < 6e-6);
        }
    }
    CHECK(hits > 300);
}

TEMPLATE_TEST_CASE("A cylinder or cone matches the reference against each primitive", "[narrow]", float, double) {
    constexpr Kind others[] = {Kind::point, Kind::ball, Kind::segment,  Kind::capsule,     Kind::triangle,
                               Kind::obb,   Kind::hull, Kind::cylinder, Kind::rounded_box, Kind::cone};
    for (int seed = 0; seed < rounds() * 40 * group_count * 2; ++seed) {
        Dice<3> dice(static_cast<std::uint64_t>(seed) << 20);
        Kind kinds[2] = {seed % 2 == 0 ? Kind::cylinder : Kind::cone, others[seed / 4 % 10]};
        if (seed / 2 % 2 == 0) std::swap(kinds[0], kinds[1]);
        Judge<3, TestType> judge(make_pair(dice, static_cast<Group>(seed / 40 % group_count), kinds[0], kinds[1]));
        judge.pair_queries(static_cast<TestType>(dice.below(2) == 0 ? judge.size / 8 : 0));
        CAPTURE(seed);
        CHECK(judge.faults == "");
    }
}

TEMPLATE_TEST_CASE("A point or ball right on a rim or apex gets one of its normals", "[narrow]", float, double) {
    for (int seed = 0; seed < 400 * rounds(); ++seed) {
        CAPTURE(seed);
        Dice<3> dice(static_cast<std::uint64_t>(seed) << 20);
        Pair pair = make_pair(dice, Group::ordinary, seed % 4 == 0 ? Kind::cylinder : Kind::cone,
                              seed % 3 == 0 ? Kind::point : Kind::ball);
        const glm::dvec3 spot = seed % 2 == 0 ? glm::dvec3(1, -1, 0) : glm::dvec3(0, 1, 0);
        pair.b.position =
            pair.a.position + pair.a.rotation * (spot * pair.a.half) + dice.direction() * dice.power(-18, -6);
        Judge<3, TestType> judge(pair);
        judge.pair_queries(0);
        CHECK(judge.faults == "");
    }
}

TEST_CASE("The search on rims finds the depth that EPA finds, or gives up", "[narrow]") {
    using namespace graze::detail;
    constexpr reference::Kind kinds[] = {reference::Kind::cylinder, reference::Kind::cone, reference::Kind::obb,
                                         reference::Kind::triangle, reference::Kind::hull, reference::Kind::segment};
    const int count = 3000 * rounds();
    int vouched = 0;
    for (int seed = 0; seed < count; ++seed) {
        CAPTURE(seed);
        Dice<3> dice(static_cast<std::uint64_t>(seed) << 20);
        Pair pair{dice.recipe(kinds[seed % 2], Group::ordinary, 1),
                  dice.recipe(kinds[seed / 2 % 6], Group::ordinary, 1)};
        // At these depths a normal that is the best of its neighbours is often not the best of all.
        pair.b.position = dice.direction() * 3.0;
        settle<3>(pair, -dice.power(-2, -0.3));
        const auto a = pair.a.body<3, double>().shape;
        const auto b = pair.b.body<3, double>().shape;
        const MinkowskiDifference<3, double> shapes(form_of(a), form_of(b));
        ClosestPoints<3> found;
        ClosestPoints<3> wanted;
        Simplex<3> simplex;
        if (RimSearch<double>::find(shapes, 1, found) != ShortCut::found) continue;
        ++vouched;
        REQUIRE((start_gjk(shapes, shapes.first_heading(), 1, simplex) && search_closest(shapes, 1, simplex, wanted)));
        CHECK(std::abs(found.distance - wanted.distance) < 1e-6 * shapes.size);
    }
    CHECK(vouched > count / 2);
}
