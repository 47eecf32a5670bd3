#include "support/expect.hpp"

#include <graze/shapes/any_shape.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/custom.hpp>
#include <graze/shapes/point.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/shapes/segment.hpp>

#include <memory>

using namespace graze;
using namespace expect;

namespace {

const Pose2 quarter{{10, 0}, {0, 1}};

/// A ball whose copies can be counted.
struct SharedBall {
    std::shared_ptr<float> radius;

    [[nodiscard]] Vec2 support(const Vec2& direction) const { return direction * *radius; }
};

} // namespace

static_assert(ShapeOf<OwnBox<2>, 2> && ShapeOf<OwnBox<3>, 3> && !ShapeOf<Circle, 3> && !ShapeOf<Circle, 2, double>);
static_assert(!Shape<int> && !Shape<Pose2> && !Shape<glm::ivec2>);

TEST_CASE("Every primitive has its least bounds") {
    check_box(bounds(Vec2(1, 2)), {{1, 2}, {1, 2}});
    check_box(bounds(Circle{{1, 2}, 3}), {{-2, -1}, {4, 5}});
    check_box(bounds(Segment2{{3, 0}, {1, 2}}), {{1, 0}, {3, 2}});
    check_box(bounds(Capsule2{{3, 0}, {1, 2}, 1}), {{0, -1}, {4, 3}});
    check_box(bounds(Triangle2{{3, 0}, {1, 2}, {2, -5}}), {{1, -5}, {3, 2}});
    check_box(bounds(Obb2{{0, 0}, {5, 10}, {0.6F, 0.8F}}), {{-11, -10}, {11, 10}});
    check_box(bounds(Cylinder{{0, 0, 0}, {3, 4, 0}, 5}), {{-4, -3, -5}, {7, 7, 5}});
    check_box(bounds(Cone{{0, 0, 0}, {3, 4, 0}, 5}), {{-4, -3, -5}, {4, 4, 5}});
    check_box(bounds(Cone{{0, 0, 0}, {3, 4, 0}, 0}), {{0, 0, 0}, {3, 4, 0}});
    check_box(bounds(OwnBox<3>{{1, 2, 3}}), {{-1, -2, -3}, {1, 2, 3}});
}

TEST_CASE("A half-space is bounded on one side only if it faces along an axis") {
    CHECK(bounds(HalfSpace2{{0, 2}, 6}) == Aabb2{{-inf, -inf}, {inf, 3}});
    CHECK(bounds(HalfSpace2::from_point_normal({4, 9}, {-1, 0})) == Aabb2{{4, -inf}, {inf, inf}});
    CHECK(bounds(HalfSpace2{{1, 1}, 0}) == Aabb2{{-inf, -inf}, {inf, inf}});
    CHECK(bounds(at(HalfSpace2{{0, 1}, 1}, quarter)) == Aabb2{{9, -inf}, {inf, inf}});
    CHECK(bounds(scaled(HalfSpace2{{0, 1}, 1}, Vec2(5, -2))) == Aabb2{{-inf, -2}, {inf, inf}});
    CHECK(bounds(rounded(HalfSpace2{{0, 2}, 6}, 1)) == Aabb2{{-inf, -inf}, {inf, 4}});
}

TEST_CASE("A hull's bounds leave no vertex outside") {
    Dice dice(6);
    for (int i = 0; i < 500; ++i) {
        const Vec2 center = dice.point<2>(i % 2 == 0 ? 1 : 1000);
        const auto hull = *ConvexPolygon::from_points({center + dice.point<2>(3), center + dice.point<2>(3), center});
        for (const Vec2& v : hull.vertices()) REQUIRE(contains(bounds(hull), v));
    }
}

TEST_CASE("at rotates about the shape's origin, and nested poses collapse into one") {
    const Aabb2 box{{1, 0}, {3, 1}};
    check_box(bounds(at(box, quarter)), {{9, 1}, {10, 3}});
    const auto twice = at(at(box, quarter), {{0, 5}, {-1, 0}});
    static_assert(std::is_same_v<decltype(twice), const Posed<Aabb2>>);
    check_box(bounds(twice), {{-10, 2}, {-9, 4}});
    check_box(bounds(at(twice, {{1, 1}})), {{-9, 3}, {-8, 5}});
}

TEST_CASE("scaled stretches and mirrors about the origin") {
    const Vec2 scale(-2, 3);
    const auto check = [&](const auto& shape) {
        check_box(bounds(scaled(shape, scale)), {{-6, 0}, {-2, 6}});
        check_box(bounds(scaled(AnyShape2(shape), scale)), {{-6, 0}, {-2, 6}});
        check_box(bounds(scaled(shape, -2.0F)), {{-6, -4}, {-2, 0}});
        check_box(bounds(scaled(scaled(shape, scale), 1.0F / scale)), {{1, 0}, {3, 2}});
        check_box(bounds(scaled(shape, Vec2(1, 0))), {{1, 0}, {3, 0}});
    };
    check(Aabb2{{1, 0}, {3, 2}});
    check(Obb2{{2, 1}, {1, 1}, {0, 1}});
    check(Circle{{2, 1}, 1});
    check(Capsule2{{1.5F, 0.5F}, {2.5F, 1.5F}, 0.5F});
    check(Segment2{{1, 2}, {3, 0}});
    check(Triangle2{{1, 0}, {3, 0}, {2, 2}});
    check(*ConvexPolygon::from_points({{1, 0}, {3, 0}, {2, 2}}));
    check(at(OwnBox<2>{{1, 1}}, {{2, 1}}));
    check(rounded(Aabb2{{1.5F, 0.5F}, {2.5F, 1.5F}}, 0.5F));
}

TEST_CASE("Wrappers apply from the inside out") {
    const Aabb2 box{{0, 0}, {1, 2}};
    check_box(bounds(at(scaled(box, Vec2(3, 1)), quarter)), {{8, 0}, {10, 3}});
    check_box(bounds(scaled(at(box, quarter), Vec2(3, 1))), {{24, 0}, {30, 1}});
    check_box(bounds(rounded(scaled(box, Vec2(3, 1)), 1)), {{-1, -1}, {4, 3}});
    check_box(bounds(scaled(rounded(box, 1), Vec2(3, 1))), {{-3, -1}, {6, 3}});
    check_box(bounds(rounded(rounded(Vec2(0), 1), 2)), {{-3, -3}, {3, 3}});
    check_box(bounds(rounded(scaled(rounded(box, 1), Vec2(3, 1)), 1)), {{-4, -2}, {7, 4}});
}

TEST_CASE("A turned ellipse has the bounds of the formula") {
    const Vec2 reach(std::hypot(5 * 0.6F, 2 * 0.8F), std::hypot(5 * 0.8F, 2 * 0.6F));
    check_box(bounds(at(scaled(Circle{{0, 0}, 1}, Vec2(5, 2)), {{0, 0}, {0.6F, 0.8F}})), {-reach, reach});
}

TEST_CASE("Wrappers copy primitives and temporaries, and refer to a named hull or AnyShape") {
    Circle circle{{0, 0}, 1};
    ConvexPolygon hull = box_hull<2>({1, 1});
    AnyShape2 any = circle;
    const auto copied = at(circle, {});
    const auto temporary = rounded(scaled(box_hull<2>({1, 1}), 2.0F), 1);
    const auto named_hull = at(hull, {});
    const auto named_any = scaled(any, 1.0F);
    circle.radius = 5;
    hull = box_hull<2>({5, 5});
    any = circle;
    CHECK(about(bounds(copied).max.x, 1));
    CHECK(about(bounds(temporary).max.x, 3));
    CHECK(about(bounds(named_hull).max.x, 5));
    CHECK(about(bounds(named_any).max.x, 5));
}

TEST_CASE("An AnyShape outlives all that it was made from") {
    std::vector<AnyShape2> kept;
    {
        const ConvexPolygon hull = box_hull<2>({1, 1});
        const AnyShape2 capsule = Capsule2{{-0.5F, 0}, {0.5F, 0}, 0.5F};
        const AnyShape2 own = OwnBox<2>{{2, 2}};
        kept = {at(hull, {{1, 1}}),
                scaled(hull, 2.0F),
                rounded(hull, 1),
                at(scaled(capsule, Vec2(2, 4)), {}),
                at(own, {}),
                scaled(rounded(hull, 1), Vec2(1, -1)),
                rounded(OwnBox<2>{{1, 1}}, 1)};
    }
    const std::vector<ConvexPolygon> reusing_the_memory(8, box_hull<2>({9, 9}));
    for (const AnyShape2& shape : kept) CHECK(about(bounds(shape).max, {2, 2}));
}

TEST_CASE("An AnyShape can be given a wrapper of itself") {
    AnyShape2 shape = box_hull<2>({1, 2});
    shape = rounded(shape, 1);
    shape = scaled(shape, Vec2(2, 1));
    shape = at(shape, quarter);
    check_box(bounds(shape), {{7, -4}, {13, 4}});
}

TEST_CASE("Copies of an AnyShape share one copy of the caller's shape, and the last frees it") {
    const auto radius = std::make_shared<float>(2.0F);
    AnyShape2 first = SharedBall{radius};
    AnyShape2 second = first;
    CHECK(radius.use_count() == 2);
    first = Circle{};
    check_box(bounds(second), {{-2, -2}, {2, 2}});
    second = AnyShape2();
    CHECK(radius.use_count() == 1);
}

TEST_CASE("A wrapper, and a reference to one, has the dimension and number type of what it holds") {
    using Wrapped = decltype(at(rounded(scaled(Ball<3, double>{}, 2), 1), {}));
    STATIC_REQUIRE(dimension_of<const Wrapped&> == 3);
    STATIC_REQUIRE(std::same_as<ScalarOf<const Wrapped&>, double>);
    STATIC_REQUIRE(std::same_as<AabbOf<Wrapped>, Aabb<3, double>>);
    STATIC_REQUIRE(std::same_as<PoseOf<AnyShape2&>, Pose2>);
}
