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
