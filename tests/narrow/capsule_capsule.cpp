#include "catch.hpp"

#include <graze/query/collide.hpp>

#include <algorithm>
#include <limits>
#include <random>

using namespace graze;

namespace {

using Exact = glm::vec<3, long double>;

/// Midway between the surfaces where the cores are nearest, by bisecting the slope of their distance along `a`.
template <class T>
Exact nearest_middle(const Posed<Capsule<3, T>>& a, const Posed<Capsule<3, T>>& b) {
    const Exact p(a.pose * a.shape.a);
    const Exact q(b.pose * b.shape.a);
    const Exact u = Exact(a.pose * a.shape.b) - p;
    const Exact v = Exact(b.pose * b.shape.b) - q;
    const auto gap_at = [&](long double s) {
        const Exact from = p + u * s;
        return q + v * std::clamp(glm::dot(from - q, v) / glm::dot(v, v), 0.0L, 1.0L) - from;
    };
    long double low = 0;
    long double high = 1;
    for (int i = 0; i < 64; ++i) {
        const long double middle = (low + high) / 2;
        (glm::dot(gap_at(middle), u) < 0 ? high : low) = middle;
    }
    const Exact gap = gap_at(low);
    return p + u * low + (gap + glm::normalize(gap) * static_cast<long double>(a.shape.radius - b.shape.radius)) / 2.0L;
}

} // namespace

TEMPLATE_TEST_CASE("Two posed capsules get the contact that the general search finds", "[narrow]", float, double) {
    using T = TestType;
    using V = Vec<3, T>;
    std::mt19937 random(5);
    const auto number = [&] { return static_cast<T>(static_cast<int>(random() % 2001) - 1000) / 1000; };
    const auto point = [&] { return V{number(), number(), number()}; };
    const auto turn = [&] {
        const V axis = point() + V(0, 0, 2);
        return Rotation<3, T>::from_axis_angle(axis, 3 * number());
    };
    int hits = 0;
    for (int round = 0; round < 3000; ++round) {
        CAPTURE(round);
        auto a = at(Capsule<3, T>{point(), point(), std::abs(number())}, {point(), turn()});
        auto b = at(Capsule<3, T>{point(), point(), std::abs(number())}, {point(), turn()});
        if (round % 5 == 0) b = at(a.shape, {b.pose.position, a.pose.rotation});
        if (round % 7 == 0) a.shape.b = a.shape.a;
        if (round % 11 == 0) b.pose.position = a.pose * a.shape.a - b.pose.rotation * b.shape.b;

        // The reference places the ends one by one, and runs GJK in double.
        const auto core = [](const Posed<Capsule<3, T>>& c) {
            return detail::proxy_of(Capsule<3, T>{c.pose * c.shape.a, c.pose * c.shape.b, c.shape.radius});
        };
        const auto expected = detail::gjk_contact(detail::MinkowskiDifference<3, T>(core(a), core(b)), T(9));
        REQUIRE(expected);
        const auto found = collide(a, b, {.margin = T(0.25)});
        const T tolerance = sizeof(T) == 4 ? T(2e-5) : T(1e-9);
        if (std::abs(expected->depth + T(0.25)) > tolerance) REQUIRE(found.has_value() == (expected->depth > T(-0.25)));
        if (std::abs(expected->depth) > tolerance) REQUIRE(overlaps(a, b) == (expected->depth > 0));
        if (!found) continue;
        ++hits;
        REQUIRE(std::abs(found->depth - expected->depth) <= tolerance);
        if (round % 11 == 0 || round % 5 == 0) continue; // Their normal or their point is one of many.
        REQUIRE(glm::distance(found->normal, expected->normal) <= 100 * tolerance);
        // The general search may give any point that is as deep to within the tolerance, so it is no judge of this.
        if (found->points.size() == 1)
            REQUIRE(glm::distance(Exact(found->points[0].position), nearest_middle(a, b)) <= 10 * tolerance);
    }
    CHECK(hits > 1500);
}

TEST_CASE("A posed capsule with any bad number touches no other", "[narrow]") {
    const auto good = at(Capsule3{{0, -1, 0}, {0, 1, 0}, 2}, {{0.5f, 0, 0}, {}});
    const auto other = at(Capsule3{{0, 0, -1}, {0, 0, 1}, 2}, {});
    REQUIRE(collide(good, other));
    auto bad = good;
    const auto check_refused = [&](float& field, float value) {
        const float before = std::exchange(field, value);
        REQUIRE_FALSE(validate(bad));
        for (const auto& partner : {other, good}) {
            CHECK_FALSE(collide(bad, partner, {.margin = std::numeric_limits<float>::infinity()}));
            CHECK_FALSE(collide(partner, bad));
            CHECK_FALSE(overlaps(bad, partner));
        }
        field = before;
    };
    for (float* field : {&bad.shape.a.x, &bad.shape.b.z, &bad.shape.radius, &bad.pose.position.y, &bad.pose.rotation.w})
        for (const float value : {std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN()})
            check_refused(*field, value);
    check_refused(bad.shape.radius, -0.1f);
    check_refused(bad.pose.rotation.w, 1.1f);
    check_refused(bad.pose.rotation.w, 0);
}
