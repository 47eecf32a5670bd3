// The kernels and short cuts for what meets a box or a triangle.

#include "catch.hpp"
#include "support/judge.hpp"

using namespace reference;

namespace {

template <class T>
void check_pair(const Pair& pair, Dice<3>& dice) {
    Judge<3, T> judge(pair);
    judge.pair_queries(static_cast<T>(dice.below(2) == 0 ? judge.size / 8 : 0));
    CHECK(judge.faults == "");
}

/// Lays the core of `b` along or across a side, edge or corner of `a`, at any slight tilt and any gap.
void lay_core(Pair& pair, Dice<3>& dice) {
    Recipe& a = pair.a;
    Recipe& b = pair.b;
    if (a.kind == Kind::aabb && !a.posed) a.rotation = Recipe{}.rotation;
    glm::dvec3 spot = dice.in_box(-1, 1);
    glm::dvec3 normal(0, 0, 1);
    spot.z = 1;
    if (a.kind == Kind::triangle) a.cloud = {{1, -1, 1}, {1, 1, 1}, {-1, dice.between(-1, 1), 1}};
    for (int k = 0, sides = dice.below(3); k < sides; ++k) {
        spot[k] = 1;
        normal[k] = dice.below(3) == 0 ? 1 : dice.power(-7, 0.5);
    }
    normal = glm::normalize(normal);
    const glm::dvec3 hint = dice.below(2) == 0 ? glm::dvec3(1, 0, 0) : dice.direction();
    const glm::dvec3 along = glm::normalize(glm::cross(normal, hint));
    b.rotation = a.rotation * dice.turn(dice.below(3) == 0 ? 0 : dice.power(-8, -0.5)) *
                 glm::quat_cast(glm::dmat3(glm::cross(along, normal), along, normal));
    const double radius = b.kind == Kind::capsule ? b.half.x : 0;
    const double gap = std::min(a.half.x, b.half.y) * dice.sign() * dice.power(-8, -0.5);
    b.position = a.position +
                 a.rotation * (spot * a.half + normal * (radius + gap) + along * b.half.y * dice.between(-1.2, 1.2));
}

template <class Shape, class T>
std::vector<graze::ContactPoint<3, T>> points_along_x(const Shape& shape, const graze::Capsule<3, T>& capsule) {
    const auto m = graze::collide(shape, capsule);
    REQUIRE(m.has_value());
    std::vector<graze::ContactPoint<3, T>> points(m->points.begin(), m->points.end());
    std::sort(points.begin(), points.end(), [](const auto& p, const auto& q) { return p.position.x < q.position.x; });
    return points;
}

} // namespace

TEMPLATE_TEST_CASE("A capsule on a box or triangle matches the reference", "[narrow]", float, double) {
    constexpr Kind flat[] = {Kind::obb, Kind::aabb, Kind::triangle};
    for (int seed = 0; seed < rounds() * 12 * group_count * 10; ++seed) {
        CAPTURE(seed);
        Dice<3> dice(static_cast<std::uint64_t>(seed) << 20);
        Pair pair = make_pair(dice, static_cast<Group>(seed / 12 % group_count), flat[seed % 3],
                              seed / 3 % 4 == 0 ? Kind::segment : Kind::capsule);
        if (dice.below(3) != 0) lay_core(pair, dice);
        check_pair<TestType>(pair, dice);
    }
}

TEMPLATE_TEST_CASE("A hull on a box, triangle or hull matches the reference", "[narrow]", float, double) {
    constexpr Kind kinds[] = {Kind::obb, Kind::triangle, Kind::hull, Kind::rounded_box};
    for (int seed = 0; seed < rounds() * 8 * group_count * 5; ++seed) {
        CAPTURE(seed);
        Dice<3> dice(static_cast<std::uint64_t>(seed) << 20);
        check_pair<TestType>(make_pair(dice, static_cast<Group>(seed / 8 % group_count), kinds[seed % 4],
                                       seed / 4 % 2 == 0 ? Kind::hull : Kind::mirrored_hull),
                             dice);
    }
}

TEMPLATE_TEST_CASE("A capsule that slides off a side keeps both ends of what rests on it", "[narrow]", float, double) {
    using T = TestType;
    using V = graze::Vec<3, T>;
    const graze::Aabb<3, T> box{{-4, -1, -4}, {1, 0, 0}};
    const graze::Triangle<3, T> triangle{{1, 0, -9}, {1, 0, 5}, {-9, 0, -2}};
    Dice<3> dice(3);
    const auto slide = [&](const auto& shape, const V& spot, const V& normal) {
        std::vector<graze::ContactPoint<3, T>> last;
        for (int step = 0; step < 60; ++step) {
            CAPTURE(step);
            const T x = T(0.03) * static_cast<T>(step) - 1;
            const auto end = [&](T at) { return spot + V(at, 0, 0) + normal * T(0.49) + V(dice.direction() * 1e-5); };
            const auto now = points_along_x(shape, graze::Capsule<3, T>{end(x), end(x + 1), T(0.5)});
            REQUIRE(now.size() >= 2);
            CHECK(std::abs(now.front().position.x - x) < T(2e-3));
            CHECK(std::abs(now.back().position.x - std::min(x + 1, T(1))) < T(2e-3));
            CHECK(now.front().id != now.back().id);
            if (step > 0) CHECK((now.front().id == last.front().id && now.back().id == last.back().id));
            last = now;
        }
    };
    SECTION("a box's face") { slide(box, {0, 0, -2}, {0, 1, 0}); }
    SECTION("along a box's edge") { slide(box, V(0), glm::normalize(V(0, 1, 1))); }
    SECTION("a triangle") { slide(triangle, {0, 0, -2}, {0, 1, 0}); }
}
