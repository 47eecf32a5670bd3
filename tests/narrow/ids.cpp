#include "support/expect.hpp"

#include <graze/query/collide.hpp>
#include <graze/query/separation.hpp>
#include <graze/shapes/any_shape.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/half_space.hpp>
#include <graze/shapes/triangle.hpp>

#include <numbers>
#include <string>

using namespace graze;
using expect::about;
using expect::Dice;

namespace {

constexpr int scenes = 24;
constexpr int frames = 40;
constexpr double tau = 2 * std::numbers::pi;

/// A shape whose flat side, at least `reach` from the y axis all round, lies at y = 0.
template <int D, class T>
struct Body {
    std::string name;
    AnyShape<D, T> shape;
    T reach;
    int corners; ///< Of that side; 0 for a round one.
};

/// Bodies about `r` in radius, which stand up or hang down to y = `top`.
template <class T>
std::vector<Body<3, T>> bodies(Vec<3, T> /*dimension*/, T r, T top) {
    using V = Vec<3, T>;
    const auto corner = [&](int i, int sides, T y) {
        const auto turn = Rotation<2, T>::from_angle(static_cast<T>(tau * i / sides));
        return V(r * turn.cos, y, r * turn.sin);
    };
    std::vector<Body<3, T>> all{
        {"box", Obb<3, T>{{0, top / 2, 0}, {r, std::abs(top) / 2, r * 3 / 4}}, r * 3 / 4, 4},
        {"cylinder", BasicCylinder<T>{V(0), {0, top, 0}, r}, r, 0},
        {"coin", BasicCylinder<T>{V(0), {0, top / 16, 0}, r}, r, 0},
        {"cone", BasicCone<T>{V(0), {0, top, 0}, r}, r, 0},
        {"triangle", Triangle<3, T>{corner(0, 3, 0), corner(1, 3, 0), corner(2, 3, 0)}, r / 2, 3}};
    for (const int sides : {3, 4, 5, 6, 7, 8, 12, 24}) {
        std::vector<V> points;
        for (int i = 0; i < 2 * sides; ++i) points.push_back(corner(i / 2, sides, i % 2 == 0 ? 0 : top));
        all.push_back(
            {"prism of " + std::to_string(sides), *Hull<3, T>::from_points(points), corner(1, 2 * sides, 0).x, sides});
    }
    return all;
}

template <class T>
std::vector<Body<2, T>> bodies(Vec<2, T> /*dimension*/, T r, T top) {
    return {{"box", Obb<2, T>{{0, top / 2}, {r, std::abs(top) / 2}}, r, 2},
            {"triangle", Triangle<2, T>{{-r, 0}, {r, 0}, {0, top}}, r, 2},
            {"polygon", *Hull<2, T>::from_points({{-r, 0}, {r, 0}, {2 * r, top / 2}, {0, top}, {-r, top}}), r, 2}};
}

template <int D, class T>
Rotation<D, T> turned(const Vec<3>& axis, double radians) {
    if constexpr (D == 2) return Rotation<2, T>::from_angle(static_cast<T>(radians) * axis.z);
    else return Rotation<3, T>::from_axis_angle(Vec<3, T>(axis), static_cast<T>(radians));
}

/// How far the points reach from `center` across the normal, in the direction where that is least.
template <int D, class T>
T least_reach(const Manifold<D, T>& m, const Pose<D, T>& frame) {
    T least = std::numeric_limits<T>::max();
    for (int i = 0; i < 32; ++i) {
        const auto way = D == 2 ? detail::axis_vector<D, T>(0, i % 2 == 0 ? 1 : -1)
                                : turned<D, T>({0, 1, 0}, tau * i / 32) * detail::axis_vector<D, T>(0);
        T most = -std::numeric_limits<T>::max();
        for (const auto& p : m.points)
            most = std::max(most, glm::dot(p.position - frame.position, frame.rotation * way));
        least = std::min(least, most);
    }
    return least;
}

/// What a solver would see of a body that trembles.
struct Tally {
    int points = 0;
    int fresh = 0;   ///< Ids that the last frame lacked.
    int doubled = 0; ///< Ids that a manifold has twice.
    int jumps = 0;   ///< Kept ids that moved by over a tenth of the body's reach.
    int narrow = 0;  ///< Manifolds that the body would topple from.
    int shallow = 0; ///< Manifolds whose deepest point lacks their depth.

    template <int D, class T>
    void add(const Manifold<D, T>& now, const Manifold<D, T>& last, T reach) {
        T deepest = -std::numeric_limits<T>::max();
        for (const auto& p : now.points) {
            const auto is_same = [&](const auto& q) { return q.id == p.id; };
            deepest = std::max(deepest, p.depth);
            doubled += std::count_if(now.points.begin(), now.points.end(), is_same) > 1;
            if (last.points.empty()) continue;
            const auto* before = std::find_if(last.points.begin(), last.points.end(), is_same);
            ++points;
            if (before == last.points.end()) ++fresh;
            else jumps += glm::distance(before->position, p.position) > reach / 10;
        }
        shallow += deepest != now.depth;
    }
};

enum class Under { floor, hull_floor, half_space, equal, turned_equal, shifted_equal };

template <int D, class T>
void check_resting(Under under) {
    using V = Vec<D, T>;
    const V up = detail::axis_vector<D, T>(1);
    const V half = V(5) - up * T(4);
    std::vector<V> slab;
    for (const auto& corner : expect::corners_of<D>(Vec<D>(half))) slab.push_back(V(corner) - up);
    const AnyShape<D, T> floors[] = {Obb<D, T>{-up, half}, *Hull<D, T>::from_points(slab), HalfSpace<D, T>{up, 0}};

    Dice dice(static_cast<unsigned>(under) + 1);
    std::vector<Tally> tallies;
    std::vector<Body<D, T>> above;
    for (int scene = 0; scene < scenes; ++scene) {
        const T r = dice.between(0.25F, 0.6F);
        const T height = dice.between(0.5F, 1.2F);
        above = bodies(V(0), r, height);
        const auto below = bodies(V(0), r, -height);
        tallies.resize(above.size());
        const Pose<D, T> frame{V(dice.point<D>(scene % 2 == 0 ? 1 : 100)),
                               turned<D, T>(dice.direction<3>(), scene % 3 == 0 ? 0 : dice.between(-3, 3))};
        Pose<D, T> rest;
        if (under != Under::equal && under != Under::shifted_equal)
            rest.rotation = turned<D, T>({0, 1, 0}, scene % 5 == 0 ? tau / 8 : double{dice.between(-3, 3)});
        if (under == Under::shifted_equal) rest.position.x = r * dice.between(0.02F, 0.2F);

        for (std::size_t k = 0; k < above.size(); ++k) {
            // Every fourth body hovers within the margin, as flat ones must.
            const bool hovers = scene % 4 == 3 || (D == 3 && above[k].name == "triangle" && under >= Under::equal);
            rest.position.y = dice.between(0.001F, 0.004F) * (hovers ? 1.0F : -1.0F);
            const auto ground = at(under < Under::equal ? floors[static_cast<int>(under)] : below[k].shape, frame);
            // In double a tremor's tilt decides which corner is deepest, and that one is promised a place among the
            // four.
            const int corners = above[k].corners * (under == Under::turned_equal ? 2 : 1);
            const double tilt = sizeof(T) == 8 && corners > 4 ? 1e-12 : 1e-5;
            Manifold<D, T> last;
            for (int n = 0; n < frames; ++n) {
                const Pose<D, T> tremor{V(dice.direction<D>() * 1e-5F),
                                        turned<D, T>(dice.direction<3>(), tilt * double{dice.between(-1, 1)})};
                const auto body = at(above[k].shape, frame * rest * tremor);
                const auto now = scene / 4 % 2 == 0 ? collide(ground, body, {.margin = T(0.02)})
                                                    : collide(body, ground, {.margin = T(0.02)});
                if (!now) FAIL("no contact");
                tallies[k].add(*now, last, above[k].reach);
                tallies[k].narrow += least_reach(*now, frame * rest) < above[k].reach / 8;
                last = *now;
            }
        }
    }
    for (std::size_t k = 0; k < above.size(); ++k) {
        const Tally& tally = tallies[k];
        CAPTURE(D, above[k].name, tally.points);
        CHECK(tally.doubled == 0);
        CHECK(tally.jumps == 0);
        CHECK(tally.narrow == 0);
        CHECK(tally.shallow == 0);
        CHECK(tally.fresh <= tally.points / 100);
    }
}

template <class T>
void check_resting(Under under) {
    check_resting<2, T>(under);
    check_resting<3, T>(under);
}

} // namespace

TEMPLATE_TEST_CASE("A body that trembles on a floor keeps its contact ids", "", float, double) {
    SECTION("box") { check_resting<TestType>(Under::floor); }
    SECTION("hull") { check_resting<TestType>(Under::hull_floor); }
    SECTION("half-space") { check_resting<TestType>(Under::half_space); }
}

TEMPLATE_TEST_CASE("A body that trembles on its equal keeps its contact ids", "", float, double) {
    SECTION("flush") { check_resting<TestType>(Under::equal); }
    SECTION("turned") { check_resting<TestType>(Under::turned_equal); }
    SECTION("shifted") { check_resting<TestType>(Under::shifted_equal); }
}

TEMPLATE_TEST_CASE("A tilted face has its true deepest point, and spans the rest", "", float, double) {
    using T = TestType;
    using V = Vec<3, T>;
    const HalfSpace<3, T> ground{{0, 1, 0}, 0};
    const Obb<3, T> slab{{0, -1, 0}, {5, 1, 5}};
    Dice dice(11);
    for (const auto& body : bodies(V(0), T(0.5), T(1))) {
        // The promised accuracy, for a body that is at least 1 across.
        const double tolerance = body.corners == 0 ? (sizeof(T) == 4 ? 1e-3 : 1e-6) : (sizeof(T) == 4 ? 1e-4 : 1e-9);
        for (double tilt = 1e-6; tilt < 0.5; tilt *= 1.5) {
            CAPTURE(body.name, tilt);
            const Pose<3, T> pose{{0, T(-0.003), 0}, turned<3, T>(dice.direction<3>() * Vec3(1, 0, 1), tilt)};
            const auto shape = at(body.shape, pose);
            const T depth = -separation(ground, shape).distance;
            for (const auto& m : {collide(ground, shape), collide(slab, shape)}) {
                REQUIRE(m.has_value());
                const auto& deepest = m->points[0];
                CHECK(deepest.depth == m->depth);
                CHECK(about(deepest.position.y, -depth / 2, 2 * tolerance));
                if (tilt < 1e-3) CHECK(least_reach(*m, pose) > body.reach / 8);
                if (body.corners == 0 && tilt > 0.02) {
                    const V down = pose.rotation.inverse() * V(0, -1, 0);
                    const V lowest = pose * (glm::normalize(V(down.x, 0, down.z)) / T(2));
                    CHECK(about(deepest.position, lowest * V(1, 0.5, 1), 2e-3));
                }
            }
        }
    }
}

TEMPLATE_TEST_CASE("A level cap's points turn with its body", "", float, double) {
    using T = TestType;
    const BasicCylinder<T> coin{{0, T(-0.002), 0}, {0, T(0.1), 0}, 1};
    const BasicCylinder<T> under{{0, -1, 0}, {0, 0, 0}, 1};
    const auto first = collide(under, coin);
    REQUIRE(first.has_value());
    for (int step = 1; step < 40; ++step) {
        const Pose<3, T> pose{{0, 0, 0}, turned<3, T>({0, 1, 0}, 0.17 * step)};
        const auto now = collide(under, at(coin, pose));
        REQUIRE(now.has_value());
        REQUIRE(now->points.size() == 4);
        for (const auto& p : now->points) {
            CHECK(std::any_of(first->points.begin(), first->points.end(), [&](const auto& q) {
                return q.id == p.id && about(p.position, pose * q.position, 1e-3);
            }));
        }
    }
}

TEMPLATE_TEST_CASE("A small box rests on four corners right at the rim of a round table", "", float, double) {
    using T = TestType;
    const BasicCylinder<T> table{{0, -1, 0}, {0, 0, 0}, 10};
    const Obb<3, T> box{{T(9.8), T(0.098), 0}, Vec<3, T>(T(0.1))};
    for (int step = 0; step < 16; ++step) {
        const auto m = collide(table, at(box, {{0, 0, 0}, turned<3, T>({0, 1, 0}, 0.1 * step)}));
        REQUIRE(m.has_value());
        CHECK(m->points.size() == 4);
    }
}

TEMPLATE_TEST_CASE("A coin that leans on an edge keeps both ends of it", "", float, double) {
    using T = TestType;
    const Obb<3, T> ledge{{-5, -1, 0}, {5, 1, 5}};
    const BasicCylinder<T> coin{{0, 0, 0}, {0, T(0.1), 0}, 1};
    for (int step = 0; step < 16; ++step) {
        CAPTURE(step);
        const Pose<3, T> lean{{0, T(-0.001), 0}, turned<3, T>({0, 0, 1}, -0.05)};
        const Pose<3, T> spot{{T(-0.5), 0, 0}, turned<3, T>({0, 1, 0}, 0.1 * step)};
        const auto m = collide(ledge, at(coin, lean * spot), {.margin = T(0.1)});
        REQUIRE(m.has_value());
        for (const T side : {T(-1), T(1)}) {
            CHECK(std::any_of(m->points.begin(), m->points.end(),
                              [&](const auto& p) { return p.depth > 0 && p.position.z * side > T(0.7); }));
        }
    }
}

TEST_CASE("Flush boxes lose no corner, however their edges round") {
    Dice dice(12);
    const Obb3 box{Vec3(0), {0.4F, 0.3F, 0.5F}};
    int short_of_four = 0;
    for (int n = 0; n < 20000; ++n) {
        const Pose3 pose{Vec3(0, 0.598F, 0) + dice.direction<3>() * 1e-5F, dice.rotation<3>(1e-5F)};
        short_of_four += collide(box, at(box, pose)).value_or(Manifold3{}).points.size() != 4;
    }
    CHECK(short_of_four == 0);
}
