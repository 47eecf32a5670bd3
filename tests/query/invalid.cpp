#include "support/expect.hpp"

#include <graze/query/mass.hpp>
#include <graze/query/pair_cache.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/query/time_of_impact.hpp>
#include <graze/shapes/any_shape.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cone.hpp>
#include <graze/shapes/custom.hpp>
#include <graze/shapes/point.hpp>
#include <graze/shapes/rounded.hpp>
#include <graze/shapes/scaled.hpp>
#include <graze/shapes/segment.hpp>

#include <string_view>

using namespace graze;
using namespace expect;

namespace {

template <class X>
void check_refused(const Result<X>& result, ErrorCode code) {
    REQUIRE_FALSE(result.has_value());
    CHECK(result.error().code == code);
    CHECK_FALSE(std::string_view(result.error().message).empty());
}

template <int D>
void check_apart(const AnyShape<D>& a, const AnyShape<D>& b) {
    PairCache<D> cache;
    CHECK_FALSE(overlaps(a, b));
    CHECK_FALSE(collide(a, b).has_value());
    CHECK_FALSE(collide(a, b, {.margin = inf}).has_value());
    CHECK_FALSE(collide(a, b, cache).has_value());
    CHECK(separation(a, b).distance == inf);
    CHECK_FALSE(sweep(a, Vec<D>(1), b).has_value());
    CHECK_FALSE(time_of_impact(a, {}, {Vec<D>(1)}, b, {}, {}).has_value());
}

/// Against a shape of every kind, each of which covers the origin and its surroundings.
template <int D>
void check_touches_nothing(const AnyShape<D>& bad, ErrorCode code) {
    using V = Vec<D>;
    check_refused(validate(bad), code);
    check_refused(mass_properties(bad), code);
    CHECK_FALSE(raycast(Ray<D>{V(0), V(1)}, bad).has_value());
    for (const AnyShape<D>& other : std::initializer_list<AnyShape<D>>{
             Ball<D>{V(0), 9}, Aabb<D>{V(-9), V(9)}, Obb<D>{V(0), V(9)}, Capsule<D>{V(-1), V(1), 9}, box_hull<D>(V(9)),
             Triangle<D>{V(-9), V(9), detail::axis_vector<D, float>(0, 9)}, HalfSpace<D>{V(1), 9}, OwnBox<D>{V(9)},
             scaled(Ball<D>{V(0), 9}, V(1) + detail::axis_vector<D, float>(0)), bad}) {
        check_apart(bad, other);
        check_apart(other, bad);
    }
}

template <class S>
void check_invalid(const char* what, const S& shape, ErrorCode code) {
    constexpr int D = ShapeOf<S, 2> ? 2 : 3;
    CAPTURE(D, what);
    CHECK(bounds(shape) == Aabb<D>::empty());
    CHECK_FALSE(overlaps(shape, Ball<D>{Vec<D>(0), 9}));
    check_touches_nothing<D>(shape, code);
}

template <int D>
void check_not_finite(float bad) {
    CAPTURE(bad);
    const Vec<D> zero(0);
    const Vec<D> one(1);
    Vec<D> v(1);
    v[D - 1] = bad;
    const auto check = [](const char* what, const auto& shape) { check_invalid(what, shape, ErrorCode::not_finite); };
    check("point", v);
    check("centre", Ball<D>{v, 1});
    check("radius", Ball<D>{zero, bad});
    check("min", Aabb<D>{v, one});
    check("max", Aabb<D>{zero, v});
    check("box centre", Obb<D>{v, one});
    check("half extents", Obb<D>{zero, v});
    check("segment", Segment<D>{zero, v});
    check("capsule end", Capsule<D>{v, zero, 1});
    check("capsule radius", Capsule<D>{one, zero, bad});
    check("triangle", Triangle<D>{zero, one, v});
    check("normal", HalfSpace<D>{v, 1});
    check("offset", HalfSpace<D>{one, bad});
    check("support", OwnBox<D>{v});
    check("position", at(box_hull<D>(one), {v}));
    check("scale", scaled(box_hull<D>(one), v));
    check("rounding", rounded(box_hull<D>(one), bad));
    if constexpr (D == 3) {
        check("cylinder", Cylinder{zero, v, 1});
        check("cone", Cone{zero, one, bad});
        check("rotation", Obb3{zero, one, turn(one, bad)});
    } else {
        check("rotation", Obb2{zero, one, {bad, 0}});
    }
}

template <int D>
void check_malformed(const Rotation<D>& no_length) {
    const Vec<D> zero(0);
    const Vec<D> one(1);
    check_invalid("ball", Ball<D>{zero, -1}, ErrorCode::negative_size);
    check_invalid("capsule", Capsule<D>{zero, one, -1}, ErrorCode::negative_size);
    check_invalid("half extents", Obb<D>{zero, -one}, ErrorCode::negative_size);
    check_invalid("rounding", rounded(Ball<D>{zero, 2}, -1), ErrorCode::negative_size);
    check_invalid("rounded", rounded(Ball<D>{zero, -1}, 2), ErrorCode::negative_size);
    check_invalid("box", Aabb<D>{one, -one}, ErrorCode::inside_out);
    check_invalid("mirrored box", scaled(Aabb<D>{one, -one}, -1.0F), ErrorCode::inside_out);
    check_invalid("rotation", Obb<D>{zero, one, no_length}, ErrorCode::invalid_rotation);
    check_invalid("pose", at(box_hull<D>(one), {zero, no_length}), ErrorCode::invalid_rotation);
    check_invalid("inner pose", at(at(Ball<D>{zero, 1}, {zero, no_length}), {}), ErrorCode::invalid_rotation);
    check_invalid("half-space", HalfSpace<D>{zero, 1}, ErrorCode::zero_direction);
    check_invalid("flat half-space", scaled(HalfSpace<D>{one, 1}, 0.0F), ErrorCode::zero_direction);
    check_invalid("nothing", AnyShape<D>(), ErrorCode::empty);
}

} // namespace

TEST_CASE("A shape with a NaN or infinite number touches nothing, and says why") {
    for (const float bad : {not_a_number, inf, -inf}) {
        check_not_finite<2>(bad);
        check_not_finite<3>(bad);
    }
}

TEST_CASE("A malformed shape touches nothing, and says why") {
    check_malformed<2>({0, 0});
    check_malformed<3>(glm::quat(0, 0, 0, 0));
    check_invalid("cylinder", Cylinder{Vec3(0), Vec3(0), 1}, ErrorCode::zero_direction);
    check_invalid("cone", Cone{Vec3(0), Vec3(1), -1}, ErrorCode::negative_size);
}

TEST_CASE("An invalid ray hits nothing, even from inside") {
    const Circle circle{Vec2(0), 9};
    for (const Ray2& ray :
         {Ray2{{not_a_number, 0}, {1, 0}}, Ray2{{-inf, 0}, {1, 0}}, Ray2{{0, 0}, {inf, 0}},
          Ray2{{0, 0}, {1, not_a_number}}, Ray2{{0, 0}, {1, 0}, not_a_number}, Ray2{{0, 0}, {1, 0}, -1}}) {
        CHECK_FALSE(raycast(ray, circle).has_value());
        check_refused(validate(ray), ray.max_t < 0 ? ErrorCode::negative_size : ErrorCode::not_finite);
    }
    CHECK(validate(Ray2{{0, 0}, {0, 0}, inf}).has_value());
}

TEST_CASE("An invalid motion or option finds nothing between shapes that overlap") {
    const Circle circle{Vec2(0), 1};
    CHECK_FALSE(collide(circle, circle, {.margin = not_a_number}).has_value());
    for (const float bad : {not_a_number, inf, -1.0F})
        CHECK_FALSE(sweep(circle, {1, 0}, circle, {.skin = bad}).has_value());
    for (const float bad : {not_a_number, inf}) CHECK_FALSE(sweep(circle, {bad, 0}, circle).has_value());
    for (const Pose2& bad : {Pose2{{not_a_number, 0}}, Pose2{{0, inf}}, Pose2{{0, 0}, {0, 0}}}) {
        for (int which = 0; which < 4; ++which) {
            Pose2 poses[4];
            poses[which] = bad;
            CHECK_FALSE(time_of_impact(circle, poses[0], poses[1], circle, poses[2], poses[3]).has_value());
        }
    }
}
