#include "catch.hpp"
#include "composite/check_error.hpp"

#include <graze/cook/fit.hpp>
#include <graze/graze.hpp>

#include <glm/geometric.hpp>

#include <random>

namespace {

using namespace graze;

struct Dice {
    std::mt19937 random{7};

    /// From -1 to 1.
    float number() { return float(random() >> 8) / (1 << 23) - 1; }

    template <int D>
    Vec<D> point() {
        Vec<D> p(0);
        for (int k = 0; k < D; ++k) p[k] = number();
        return p;
    }

    template <int D>
    Pose<D> pose() {
        const Vec<D> place = point<D>();
        const float angle = 3 * number();
        if constexpr (D == 2) return {place, Rotation2::from_angle(angle)};
        else return {place, Rotation3::from_axis_angle(point<3>(), angle)};
    }
};

template <class V, class S>
float farthest_outside(const std::vector<V>& points, const S& shape) {
    float most = 0;
    for (const V& p : points) most = std::max(most, separation(p, shape).distance);
    return most;
}

template <int D>
void check_enclosure() {
    Dice dice;
    for (std::size_t trial = 0; trial < 60; ++trial) {
        CAPTURE(D, trial);
        // Lumps, plates, rods and points, some round and some on a grid.
        Vec<D> size(1);
        for (int k = 0; k < D; ++k) size[k] = std::array{1.0f, 1.0f, 0.3f, 1e-3f, 0.0f}[dice.random() % 5];
        const Pose<D> pose = trial % 2 == 0 ? dice.pose<D>() : Pose<D>{};
        std::vector<Vec<D>> points(1 + dice.random() % 120);
        for (Vec<D>& p : points) {
            p = dice.point<D>();
            p = pose * (size * (trial % 3 == 0 ? glm::round(p) : trial % 3 == 1 ? glm::normalize(p) : p));
        }
        const std::size_t limit = D + 1 + trial % 13;
        const Hull<D> hull = *fit_hull(points, limit);
        CHECK(hull.vertices().size() <= limit);
        CHECK(farthest_outside(points, hull) < 2e-6f);
        CHECK(farthest_outside(points, *fit_box(points)) == 0);
        CHECK(farthest_outside(points, *fit_ball(points)) == 0);
        CHECK(farthest_outside(points, *fit_capsule(points)) == 0);
    }
}

template <int D>
void check_recovery() {
    Dice dice;
    for (int trial = 0; trial < 10; ++trial) {
        CAPTURE(D, trial);
        const Pose<D> pose = dice.pose<D>();
        const Vec<D> half = dice.point<D>() + 1.1f;
        std::vector<Vec<D>> box;
        std::vector<Vec<D>> ball;
        std::vector<Vec<D>> capsule;
        for (int i = 0; i < 400; ++i) {
            const Vec<D> way = glm::normalize(dice.point<D>());
            box.push_back(pose * (half * (i < 200 ? glm::sign(way) : way)));
            ball.push_back(pose * (way * (i < 40 ? 2.0f : 1.9f * dice.number())));
            capsule.push_back(pose * (way * 0.5f + detail::axis_vector<D, float>(0, way.x > 0 ? 1.0f : -1.0f)));
        }
        const float volume = mass_properties(Obb<D>{Vec<D>(0), half})->volume;
        CHECK(std::abs(mass_properties(*fit_box(box))->volume / volume - 1) < 1e-4f);
        CHECK(std::abs(fit_ball(ball)->radius - 2) < 1e-5f);
        const Capsule<D> fitted = *fit_capsule(capsule);
        CHECK(std::abs(fitted.radius - 0.5f) < 0.01f);
        CHECK(std::abs(glm::distance(fitted.a, fitted.b) - 2) < 0.05f);
    }
}

} // namespace

TEST_CASE("fitted shapes enclose their points, however flat those are") {
    check_enclosure<2>();
    check_enclosure<3>();
}

TEST_CASE("points from a box, a ball or a capsule give it back") {
    check_recovery<2>();
    check_recovery<3>();
}

TEST_CASE("no rectangle at any angle is smaller than the fitted one") {
    Dice dice;
    for (int trial = 0; trial < 30; ++trial) {
        std::vector<Vec2> points(3 + dice.random() % 20);
        for (Vec2& p : points) p = dice.point<2>();
        float least = 100;
        for (int step = 0; step < 400; ++step) {
            Aabb2 box = Aabb2::empty();
            for (const Vec2& p : points) box = merge(box, Rotation2::from_angle(float(step) / 250) * p);
            least = std::min(least, box.size().x * box.size().y);
        }
        CHECK(mass_properties(*fit_box(points))->volume < least * 1.0001f);
    }
}

TEST_CASE("a hull of few vertices around a round cloud is close to the best") {
    Dice dice;
    std::vector<Vec2> circle(2000);
    std::vector<Vec3> sphere(2000);
    for (Vec2& p : circle) p = glm::normalize(dice.point<2>());
    for (Vec3& p : sphere) p = glm::normalize(dice.point<3>());
    // The regular octagon around a unit circle, and the icosahedron around a unit sphere.
    CHECK(mass_properties(*fit_hull(circle, 8))->volume < 1.05f * 3.3137f);
    const ConvexHull hull = *fit_hull(sphere, 12);
    CHECK(mass_properties(hull)->volume < 1.2f * 5.0541f);
    CHECK(farthest_outside(sphere, hull) < 2e-6f);
}

TEST_CASE("a hull that has few enough vertices is kept as it is") {
    const Vec<2, double> points[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0.5, 0.5}};
    CHECK(std::ranges::equal(fit_hull(points, 4)->vertices(), Hull<2, double>::from_points(points)->vertices()));
}

TEST_CASE("fitting refuses bad points and budgets") {
    const std::vector<Vec3> bad{{0, 0, 0}, {0, std::nanf(""), 0}};
    expect::check_error(fit_box(bad), ErrorCode::not_finite, 1);
    expect::check_error(fit_ball(std::vector<Vec3>()), ErrorCode::empty, 0);
    expect::check_error(fit_hull(std::vector<Vec3>(9, Vec3(0)), 3), ErrorCode::out_of_range, 0);
    expect::check_error(fit_ball(std::vector{Vec3(3e38f), Vec3(-3e38f)}), ErrorCode::too_large, 0);
}
