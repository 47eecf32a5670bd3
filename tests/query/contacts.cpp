#include "support/expect.hpp"

#include <graze/query/collide.hpp>
#include <graze/query/separation.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/custom.hpp>
#include <graze/shapes/point.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/shapes/segment.hpp>

#include <set>

using namespace graze;
using namespace expect;

namespace {

constexpr float sunk = 0.01F;

/// The accuracy promised for a point on a curved shape that is 2 across.
constexpr double place_tolerance = 4e-3;

template <int D>
using Maybe = std::optional<Manifold<D>>;

/// The contact of a body that has sunk by `sunk` into a floor at y = 0, the whole scene being in `frame`.
template <int D>
void check_rest(const Maybe<D>& m, const std::vector<Vec<D>>& footprint, const Pose<D>& frame = {}) {
    Vec<D> up(0);
    up.y = 1;
    REQUIRE(m.has_value());
    CHECK(about(m->normal, frame.rotation * up, 1e-3));
    CHECK(about(m->depth, sunk, 1e-4));
    REQUIRE(m->points.size() == footprint.size());
    for (const Vec<D>& corner : footprint) {
        const Vec<D> wanted = frame * (corner - up * (sunk / 2));
        const auto* found = std::min_element(m->points.begin(), m->points.end(), [&](const auto& p, const auto& q) {
            return glm::distance(p.position, wanted) < glm::distance(q.position, wanted);
        });
        CHECK(about(found->position, wanted, place_tolerance));
        CHECK(about(found->depth, sunk, 1e-4));
    }
}

template <int D>
Maybe<D> turned_round(Maybe<D> m) {
    if (m) m->normal = -m->normal;
    return m;
}

/// Checks `body`, whose lowest side is at y = 0, on `floor`: in both orders, upright and in tilted scenes.
template <int D, class Floor, class Body>
void check_on(const Floor& floor, const Body& body, const std::vector<Vec<D>>& footprint) {
    Dice dice(7);
    Pose<D> down;
    down.position.y = -sunk;
    for (int i = 0; i < 6; ++i) {
        CAPTURE(i);
        const Pose<D> frame = i == 0 ? Pose<D>{} : dice.pose<D>(3);
        check_rest<D>(collide(at(floor, frame), at(body, frame * down)), footprint, frame);
        check_rest<D>(turned_round<D>(collide(at(body, frame * down), at(floor, frame))), footprint, frame);
    }
}

template <int D, class Check>
void for_each_floor(Check check) {
    Vec<D> up(0);
    up.y = 1;
    const Vec<D> half = Vec<D>(5) - up * 4.0F;
    SECTION("box") { check(Obb<D>{-up, half}); }
    SECTION("hull") { check(at(box_hull<D>(half), {-up})); }
    SECTION("half-space") { check(HalfSpace<D>{up, 0}); }
}

template <int D, class Body>
void check_on_floors(const Body& body, const std::vector<Vec<D>>& footprint) {
    for_each_floor<D>([&](const auto& floor) { check_on<D>(floor, body, footprint); });
}

/// Four points on a rim of radius 1 about the y axis, spread so widely that the body cannot rock.
void check_rim(const Maybe<3>& m) {
    REQUIRE(m.has_value());
    REQUIRE(m->points.size() == 4);
    for (const auto& p : m->points) {
        CHECK(about(std::hypot(p.position.x, p.position.z), 1, 1e-3));
        CHECK(about(p.depth, sunk, 1e-4));
        for (const auto& q : m->points) CHECK((&p == &q || glm::distance(p.position, q.position) > 0.9F));
    }
}

/// `contact(x)` is that of a box slid by x. Each id must be unique, and follow its own point.
template <int D, class Contact>
void check_ids(Contact contact) {
    Maybe<D> last;
    for (int step = 0; step <= 40; ++step) {
        CAPTURE(step);
        const Maybe<D> now = contact(0.005F * static_cast<float>(step));
        REQUIRE(now.has_value());
        std::set<std::uint32_t> ids;
        for (const auto& p : now->points) ids.insert(p.id);
        REQUIRE(ids.size() == ContactPoints<D>::capacity);
        if (last) {
            for (const auto& p : now->points) {
                const auto* same =
                    std::find_if(last->points.begin(), last->points.end(), [&](const auto& q) { return q.id == p.id; });
                REQUIRE(same != last->points.end());
                REQUIRE(about(p.position, same->position, 0.01));
            }
        }
        last = now;
    }
}

template <int D, class Floor, class Box>
void check_sliding(const Floor& floor, const Box& box) {
    Dice dice(8);
    for (int scene = 0; scene < 8; ++scene) {
        const Pose<D> frame = scene < 2 ? Pose<D>{} : dice.pose<D>(3);
        const float start = scene % 2 == 0 ? 0.3F : 1.7F; // Within the floor's face, or over its edge.
        CAPTURE(scene);
        const auto slid = [&](float x) {
            Pose<D> pose;
            pose.position.x = start + x;
            pose.position.y = 2.5F - sunk;
            return at(box, frame * pose);
        };
        check_ids<D>([&](float x) { return collide(at(floor, frame), slid(x)); });
        check_ids<D>([&](float x) { return collide(slid(x), at(floor, frame)); });
    }
}

/// `moved(gap)` is a shape that is `gap` beyond `a` along x. All numbers are exact in binary.
template <class A, class Moved>
void check_margins(const A& a, Moved moved) {
    const auto touching = collide(a, moved(0.0F));
    REQUIRE(touching.has_value());
    CHECK(about(touching->depth, 0, 1e-4));
    CHECK(touching->depth >= 0);
    CHECK(overlaps(a, moved(0.0F)));
    CHECK_FALSE(overlaps(a, moved(0x1p-10F)));
    CHECK_FALSE(collide(a, moved(0x1p-10F)).has_value());

    const auto apart = collide(a, moved(0.25F), {.margin = 0.26F});
    REQUIRE(apart.has_value());
    CHECK(about(apart->depth, -0.25, 1e-4));
    CHECK(about(apart->normal.x, 1, 1e-4));
    REQUIRE_FALSE(apart->points.empty());
    CHECK(about(apart->points[0].position.x, 1.125, 1e-2));
    CHECK_FALSE(collide(a, moved(0.25F), {.margin = 0.24F}).has_value());
    CHECK(collide(a, moved(100.0F), {.margin = inf}).has_value());

    const auto deep = collide(a, moved(-0.25F), {.margin = -0.24F});
    REQUIRE(deep.has_value());
    CHECK(about(deep->depth, 0.25, 1e-4));
    CHECK_FALSE(collide(a, moved(-0.25F), {.margin = -0.26F}).has_value());
}

/// `check_margins` for every two shapes of a list; each reaches from -1 to 1 along x.
template <int D, class... S>
void check_margins_of_all(const S&... shapes) {
    int row = 0;
    const auto with_all = [&](const auto& a) {
        CAPTURE(D, row);
        (check_margins(a, [&](float gap) { return at(shapes, {detail::axis_vector<D, float>(0, 2 + gap)}); }), ...);
        ++row;
    };
    (with_all(shapes), ...);
}

const std::vector<Vec3> square{{-1, 0, -0.5F}, {1, 0, -0.5F}, {1, 0, 0.5F}, {-1, 0, 0.5F}};
const Pose3 lifted{{0, 1, 0}};

} // namespace

TEST_CASE("A box rests on its four corners") { check_on_floors<3>(Obb3{{0, 1, 0}, {1, 1, 0.5F}}, square); }

TEST_CASE("A hull rests on the four corners of its face") {
    check_on_floors<3>(at(box_hull<3>({1, 1, 0.5F}), lifted), square);
}

TEST_CASE("A mirrored hull rests on its four corners") {
    check_on_floors<3>(at(scaled(box_hull<3>(Vec3(1)), Vec3(-1, 1, 0.5F)), lifted), square);
}

TEST_CASE("The caller's own box rests on its four corners") {
    check_on_floors<3>(at(OwnBox<3>{{1, 1, 0.5F}}, lifted), square);
}

TEST_CASE("A rounded box rests on the corners of its flat part") {
    check_on_floors<3>(rounded(Obb3{{0, 1.25F, 0}, {1, 1, 0.5F}}, 0.25F), square);
}

TEST_CASE("A flat triangle rests on three points") {
    check_on_floors<3>(Triangle3{square[0], square[1], square[2]}, {square[0], square[1], square[2]});
}

TEST_CASE("A box on its edge rests on two points") {
    check_on_floors<3>(Obb3{{0, std::sqrt(2.0F), 0}, Vec3(1), turn({0, 0, 1}, pi / 4)}, {{0, 0, -1}, {0, 0, 1}});
}

TEST_CASE("A lying capsule rests on both ends") {
    check_on_floors<3>(Capsule3{{-1, 0.5F, -2}, {1, 0.5F, 1}, 0.5F}, {{-1, 0, -2}, {1, 0, 1}});
}

TEST_CASE("Parallel capsules touch at both ends of their overlap") {
    check_on<3>(Capsule3{{-2, -1, 0}, {1, -1, 0}, 1}, Capsule3{{3, 0.5F, 0}, {-1, 0.5F, 0}, 0.5F},
                {{-1, 0, 0}, {1, 0, 0}});
    check_on<2>(Capsule2{{-2, -1}, {1, -1}, 1}, Capsule2{{3, 0.5F}, {-1, 0.5F}, 0.5F}, {{-1, 0}, {1, 0}});
}

TEST_CASE("Contacts are cut off at the edge of the floor") {
    const Aabb3 floor{{-3, -2, -3}, {1, 0, 0.5F}};
    const Aabb3 body{{-1, 0, -0.5F}, {2, 1, 2}};
    check_on<3>(floor, body, square);
    check_on<3>(floor, at(box_hull<3>(body.half_extents()), {body.center()}), square);
    check_on<3>(floor, Capsule3{{-1, 0.5F, 0}, {4, 0.5F, 0}, 0.5F}, {{-1, 0, 0}, {1, 0, 0}});
    check_rest<3>(collide(floor, Aabb3{{-1, -sunk, -0.5F}, body.max}), square);
    check_rest<2>(collide(Aabb2{{-3, -2}, {1, 0}}, Aabb2{{-1, -sunk}, {2, 1}}), {{-1, 0}, {1, 0}});
}

TEST_CASE("A thin coin lying flat rests on four points of its rim") {
    for_each_floor<3>(
        [](const auto& floor) { check_rim(collide(floor, Cylinder{{0, -sunk, 0}, {0, 0.02F - sunk, 0}, 1})); });
}

TEST_CASE("A thin coin on its side rests on two points") {
    check_on_floors<3>(Cylinder{{-0.01F, 1, 0}, {0.01F, 1, 0}, 1}, {{-0.01F, 0, 0}, {0.01F, 0, 0}});
}

TEST_CASE("A coin on a wider coin rests on four points of its rim") {
    check_rim(collide(Cylinder{{0, -1, 0}, {0, 0, 0}, 2}, Cylinder{{0, -sunk, 0}, {0, 0.1F, 0}, 1}));
}

TEST_CASE("A cone rests on four points of its base, two of its side, or its tip") {
    for_each_floor<3>([](const auto& floor) {
        check_rim(collide(floor, Cone{{0, -sunk, 0}, {0, 2, 0}, 1}));
        check_on<3>(floor, Cone{{-0.8F, 2.4F, 0}, {-4, 0, 0}, 3}, {{-4, 0, 0}, {1, 0, 0}});
        check_on<3>(floor, Cone{{0, 2, 0}, {0, 0, 0}, 1}, {{0, 0, 0}});
    });
}

TEST_CASE("Every flat side in 2D rests on its two ends") {
    const std::vector<Vec2> ends{{-1, 0}, {2, 0}};
    for_each_floor<2>([&](const auto& floor) {
        check_on<2>(floor, Aabb2{{-1, 0}, {2, 1}}, ends);
        check_on<2>(floor, Triangle2{{-1, 0}, {0, 3}, {2, 0}}, ends);
        check_on<2>(floor, *ConvexPolygon::from_points({{-1, 0}, {2, 0}, {3, 1}, {0, 2}}), ends);
        check_on<2>(floor, Capsule2{{-1, 1}, {2, 1}, 1}, ends);
        check_on<2>(floor, at(OwnBox<2>{{1.5F, 1}}, {{0.5F, 1}}), ends);
    });
}

TEST_CASE("Cubes that only a pair of edges separates are apart, for all nine pairs") {
    // Two cubes stand edge on edge, crossed, along y. Turning a cube onto itself changes which edge that is.
    const auto cube = [](const Vec3& center, const Vec3& edge, int thirds) {
        return Obb3{center, Vec3(1), turn(edge, pi / 4) * turn(Vec3(1), static_cast<float>(thirds) * 2 * pi / 3)};
    };
    for (int pair = 0; pair < 9; ++pair) {
        CAPTURE(pair);
        const Obb3 a = cube(Vec3(0), {1, 0, 0}, pair % 3);
        const auto b = [&](float gap) { return cube({0, std::sqrt(8.0F) + gap, 0}, {0, 0, 1}, pair / 3); };
        CHECK_FALSE(overlaps(a, b(sunk)));
        CHECK_FALSE(collide(a, b(sunk)).has_value());
        CHECK(overlaps(a, b(-sunk)));
        check_rest<3>(collide(a, b(-sunk)), {{0, std::sqrt(2.0F), 0}});
    }
}

TEST_CASE("Touching counts, a margin above zero adds near pairs, and one below drops shallow ones") {
    check_margins_of_all<2>(Circle{{0, 0}, 1}, Aabb2{Vec2(-1), Vec2(1)}, Capsule2{{0, -1}, {0, 1}, 1},
                            box_hull<2>(Vec2(1)));
    check_margins_of_all<3>(Sphere{{0, 0, 0}, 1}, Aabb3{Vec3(-1), Vec3(1)}, Capsule3{{0, -1, 0}, {0, 1, 0}, 1},
                            box_hull<3>(Vec3(1)), Cylinder{{0, -1, 0}, {0, 1, 0}, 1});
    check_margins(HalfSpace3{{2, 0, 0}, 2}, [](float gap) { return Vec3(1 + gap, 0, 0); });
    check_margins(Aabb3{Vec3(-1), Vec3(1)}, [](float gap) { return Aabb3{{1 + gap, -1, -1}, {3 + gap, 1, 1}}; });
}

TEST_CASE("The margin is a true distance, also between corners") {
    const Aabb3 a{Vec3(-1), Vec3(0)};
    const Aabb3 b{{1, 2, 2}, Vec3(4)};
    CHECK_FALSE(collide(a, b, {.margin = 2.9F}).has_value());
    CHECK_FALSE(collide(at(a, {}), b, {.margin = 2.9F}).has_value());
    for (const auto& m : {collide(a, b, {.margin = 3.1F}), collide(at(a, {}), b, {.margin = 3.1F})}) {
        REQUIRE(m.has_value());
        CHECK(about(m->depth, -3));
        CHECK(about(m->normal, b.min / 3.0F));
    }
}

TEST_CASE("for_each_contact reports a convex pair once, and only if it touches") {
    std::vector<Manifold2> seen;
    const auto keep = [&](const Manifold2& m) { seen.push_back(m); };
    for_each_contact(Circle{{0, 0}, 1}, Vec2(2, 0), keep);
    CHECK(seen.empty());
    for_each_contact(Circle{{0, 0}, 1}, Vec2(2, 0), keep, {.margin = 2});
    REQUIRE(seen.size() == 1);
    CHECK(about(seen[0].depth, -1));
}

TEST_CASE("Contact ids stay put while a box slides on a box") {
    SECTION("2D boxes") { check_sliding<2>(Obb2{Vec2(0), Vec2(2)}, Obb2{Vec2(0), Vec2(0.5F)}); }
    SECTION("2D hulls") { check_sliding<2>(box_hull<2>(Vec2(2)), box_hull<2>(Vec2(0.5F))); }
    SECTION("3D boxes") { check_sliding<3>(Obb3{Vec3(0), Vec3(2)}, Obb3{Vec3(0), Vec3(0.5F)}); }
    SECTION("3D hulls") { check_sliding<3>(box_hull<3>(Vec3(2)), box_hull<3>(Vec3(0.5F))); }
    SECTION("3D box and hull") { check_sliding<3>(Obb3{Vec3(0), Vec3(2)}, box_hull<3>(Vec3(0.5F))); }
}

TEST_CASE("A cylinder that is scaled flat has its contacts within its bounds") {
    Dice dice(31);
    int strays = 0;
    for (int i = 0; i < 2000; ++i) {
        // A cylinder whose axis lies in the plane has its caps flattened to lines.
        const Cylinder whole{dice.point<3>(1) * Vec3(1, i % 2, 1), dice.point<3>(1) * Vec3(1, i % 2, 1), 1};
        const auto flat = at(scaled(whole, Vec3(-2.5F, 0, 4)), dice.pose<3>(1));
        const auto contact = collide(HalfSpace3{dice.direction<3>(), 9}, flat);
        REQUIRE(contact);
        for (const auto& p : contact->points)
            strays += contains(expand(bounds(flat), 0.01F), p.position - contact->normal * (p.depth / 2)) ? 0 : 1;
    }
    CHECK(strays == 0);
}

TEST_CASE("A turned box that is scaled flat ends where its corners do") {
    for (const double thickness : {0.0, 1e-18, 1e-9}) {
        const auto flat = scaled(Obb<2, double>{{0, 0}, {1, 1}, {0.6, 0.8}}, Vec<2, double>(1, thickness));
        CHECK(std::abs(separation(flat, Vec<2, double>(5, 0)).distance - 3.6) < 1e-9);
    }
}

TEST_CASE("A turned box that is scaled to a line and turned again holds the points of that line") {
    using V = Vec<3, double>;
    for (int i = 1; i <= 200; ++i) {
        const Obb<3, double> box{V(0), {3.5, 3, 2.5}, Rotation<3, double>::from_axis_angle({1, -1, 2}, 0.1 * i)};
        const auto pose = Pose<3, double>::from_axis_angle({1, 2, 3}, {2, 1, 2}, 0.37 * i);
        const double z = 0.02 * i - 2;
        CHECK(std::abs(separation(at(scaled(box, V(0, 0, 2)), pose), pose * V(0, 0, z)).distance) < 1e-9);
    }
}

TEST_CASE("Half-spaces that all but face each other have a contact that is in both") {
    const HalfSpace<2, double> below{{0, 1}, -1};
    const HalfSpace<2, double> above{{1e-11, -1}, -1};
    const Vec<2, double> point = collide(below, above)->points[0].position;
    CHECK(std::abs(point.x + 2e11) < 1e3);
    CHECK(point.y <= -1);
}
