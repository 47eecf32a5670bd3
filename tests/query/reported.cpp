// Inputs that gave wrong answers in other libraries, from public bug reports. Each runs in float and in double.

#include "support/expect.hpp"

#include <graze/query/collide.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/shapes/at.hpp>
#include <graze/shapes/cylinder.hpp>
#include <graze/shapes/segment.hpp>

using namespace graze;
using namespace expect;

namespace {

template <int D>
using Cloud = std::vector<Vec<D>>;

template <class T = float>
Rotation<3, T> quaternion(float w, float x, float y, float z) {
    Rotation<3, T> r;
    r.w = static_cast<T>(w);
    r.x = static_cast<T>(x);
    r.y = static_cast<T>(y);
    r.z = static_cast<T>(z);
    return r;
}

/// The same input in precision `T`.
template <class T>
struct In {
    static T of(float x) { return static_cast<T>(x); }
    static Vec<2, T> of(const Vec2& v) { return Vec<2, T>(v); }
    static Vec<3, T> of(const Vec3& v) { return Vec<3, T>(v); }
    static Rotation<2, T> of(const Rotation2& r) { return {of(r.cos), of(r.sin)}; }
    static Rotation<3, T> of(const Rotation3& r) { return quaternion<T>(r.w, r.x, r.y, r.z).normalized(); }
    static Aabb<2, T> of(const Aabb2& s) { return {of(s.min), of(s.max)}; }
    static Triangle<3, T> of(const Triangle3& s) { return {of(s.a), of(s.b), of(s.c)}; }
    static HalfSpace<3, T> of(const HalfSpace3& s) { return {of(s.normal), of(s.offset)}; }
    static BasicCylinder<T> of(const Cylinder& s) { return {of(s.a), of(s.b), of(s.radius)}; }
    template <int D>
    static Ray<D, T> of(const Ray<D>& s) {
        return {of(s.origin), of(s.direction), of(s.max_t)};
    }
    template <int D>
    static Ball<D, T> of(const Ball<D>& s) {
        return {of(s.center), of(s.radius)};
    }
    template <int D>
    static Segment<D, T> of(const Segment<D>& s) {
        return {of(s.a), of(s.b)};
    }
    template <int D>
    static Capsule<D, T> of(const Capsule<D>& s) {
        return {of(s.a), of(s.b), of(s.radius)};
    }
    template <int D>
    static Obb<D, T> of(const Obb<D>& s) {
        return {of(s.center), of(s.half_extents), of(s.rotation)};
    }
    template <glm::length_t D>
    static Hull<D, T> of(const std::vector<glm::vec<D, float>>& s) {
        return *Hull<D, T>::from_points(std::vector<Vec<D, T>>(s.begin(), s.end()));
    }
    template <class S>
    static auto of(const Posed<S>& s) {
        return at(of(s.shape), {of(s.pose.position), of(s.pose.rotation)});
    }
};

/// A signed distance or a time, and how far off each precision may be.
struct Truth {
    double value;
    double in_float;
    double in_double;

    template <class T>
    [[nodiscard]] double tolerance() const {
        return sizeof(T) == 4 ? in_float : in_double;
    }
};

constexpr Truth misses{-1, 0, 0};
constexpr Truth may_touch{-1, 2, 0}; ///< A miss by less than a float resolves.

template <class Check>
void in_both_precisions(Check check) {
    check(0.0F);
    check(0.0);
}

/// `wanted` is left out where several normals are right.
template <glm::length_t D, class T, class... Normal>
void check_normal(const glm::vec<D, T>& found, const Normal&... wanted) {
    CHECK(about(glm::length(found), 1, sizeof(T) == 4 ? 1e-5 : 1e-12));
    for (const glm::vec<D, T>& n : std::initializer_list<glm::vec<D, T>>{In<T>::of(wanted)...})
        CHECK(about(found, n, 1e-3));
}

template <int D, class T, class... Normal>
void check_answers(const Separation<D, T>& gap, const std::optional<Manifold<D, T>>& contact, bool overlap,
                   const Truth& truth, const Normal&... normal) {
    CAPTURE(sizeof(T));
    const double tolerance = truth.tolerance<T>();
    CHECK(about(gap.distance, truth.value, tolerance));
    CHECK(about(gap.point_b - gap.point_a, gap.normal * gap.distance, 2 * tolerance));
    check_normal(gap.normal, normal...);
    if (truth.value == 0 || std::abs(truth.value) > tolerance) {
        CHECK(overlap == (truth.value <= 0));
        CHECK(contact.has_value() == (truth.value <= 0));
    }
    if (!contact) return;
    CHECK(about(contact->depth, -truth.value, tolerance));
    CHECK_FALSE(contact->points.empty());
    check_normal(contact->normal, normal...);
}

template <class A, class B, class... Normal>
void check_pair(const A& first, const B& second, const Truth& truth, const Normal&... normal) {
    in_both_precisions([&]<class T>(T) {
        const auto a = In<T>::of(first);
        const auto b = In<T>::of(second);
        check_answers(separation(a, b), collide(a, b), overlaps(a, b), truth, normal...);
    });
}

template <int D, class T, class... Normal>
void check_hit(const std::optional<Hit<D, T>>& hit, const Truth& truth, const Normal&... normal) {
    CAPTURE(sizeof(T));
    if (truth.value >= 0) REQUIRE(hit.has_value());
    if (!hit) return;
    CHECK(about(hit->t, truth.value, truth.tolerance<T>()));
    check_normal(hit->normal, normal...);
}

template <int D, class S, class... Normal>
void check_ray(const Ray<D>& ray, const S& shape, const Truth& truth, const Normal&... normal) {
    in_both_precisions([&]<class T>(T) { check_hit(raycast(In<T>::of(ray), In<T>::of(shape)), truth, normal...); });
}

template <class A, class V, class B, class... Normal>
void check_sweep(const A& a, const V& way, const B& b, const Truth& truth, const Normal&... normal) {
    in_both_precisions(
        [&]<class T>(T) { check_hit(sweep(In<T>::of(a), In<T>::of(way), In<T>::of(b)), truth, normal...); });
}

} // namespace

TEST_CASE("A circle centred on a box's corner is as deep as its radius") {
    check_pair(Circle{{1, 1}, 1}, Obb2{{0, 0}, {1, 1}}, {-1, 0.0002, 2e-09});
}

TEST_CASE("A capsule resting on a long box just touches it") {
    check_pair(Capsule2{{6.0373735F, 2.5F}, {6.0373735F, 3}, 0.5F}, Obb2{{4, 1.5F}, {4, 0.5F}}, {0, 0.00016, 1.5e-09},
               Vec2(0, -1));
}

TEST_CASE("A capsule sunk a little into a long box is pushed straight up") {
    check_pair(Capsule2{{6.0373735F, 2.4891F}, {6.0373735F, 2.9891F}, 0.5F}, Obb2{{4, 1.5F}, {4, 0.5F}},
               {-0.01090002059937, 0.00016, 1.5e-09}, Vec2(0, -1));
}

TEST_CASE("A circle that falls just past a box's corner gets the corner's normal") {
    check_sweep(Circle{{526, 0}, 50}, Vec2{0, 500}, Aabb2{{475, 200}, {525, 250}}, {0.30002000200261, 1.5e-05, 1.4e-10},
                Vec2(0.02F, -0.9998F));
}

TEST_CASE("A circle that falls well past a box's corner still hits it") {
    check_sweep(Circle{{550, 0}, 50}, Vec2{0, 500}, Aabb2{{475, 200}, {525, 250}},
                {0.313397459624108, 1.8e-05, 1.7e-10}, Vec2(0.5F, -0.866025F));
}

TEST_CASE("A short ray enters a tall box") {
    check_ray(Ray2{{99, -37.350197F}, {1, 0}, 2.5995998F}, Aabb2{{100, -64}, {110, 0}},
              {1.00000000101216, 0.0067, 6.6e-08}, Vec2(-1, 0));
}

TEST_CASE("A circle inside a box under one unit wide leaves by the nearest side") {
    check_pair(Circle{{0.7F, 0.7F}, 0.25F}, Aabb2{{0.5F, 0.5F}, {0.75F, 1}}, {-0.3000000119209, 5.1e-05, 5e-10},
               Vec2(-1, 0));
}

TEST_CASE("A box of no height is measured from afar") {
    check_pair(Aabb2{{1000, 1000}, {1020, 1000}}, Circle{{50, 50}, 20}, {1323.502884254, 0.003, 2e-08});
}

TEST_CASE("A polygon of repeated points in a line is measured from afar") {
    check_pair(Cloud<2>{{1000, 1000}, {1020, 1000}, {1020, 1000}, {1000, 1000}}, Circle{{50, 50}, 20},
               {1323.502884254, 0.003, 2e-08});
}

TEST_CASE("A segment that starts on a vertical segment touches it") {
    check_pair(Segment2{{585, 95}, {581, 98}}, Segment2{{585, 105}, {585, 45}}, {0, 0.0011, 5e-09});
}

TEST_CASE("A segment that starts on a reversed vertical segment touches it") {
    check_pair(Segment2{{585, 95}, {581, 98}}, Segment2{{585, 45}, {585, 105}}, {0, 0.0011, 5e-09});
}

TEST_CASE("Boxes a hair apart have a unit normal") {
    check_pair(Cloud<2>{{-0.59999996F, -0.70000005F},
                        {0.44999993F, -0.70000005F},
                        {0.44999993F, 0.35000002F},
                        {-0.59999996F, 0.35000002F}},
               Cloud<2>{{0.45F, -0.1F}, {0.55F, -0.1F}, {0.55F, 0.1F}, {0.45F, 0.1F}},
               {5.960464476907e-08, 2.3e-05, 2.2e-10}, Vec2(1, 0));
}

TEST_CASE("A box that slides a hair from another misses, or touches with a unit normal") {
    check_sweep(Cloud<2>{{-0.59999996F, -0.70000005F},
                         {0.44999993F, -0.70000005F},
                         {0.44999993F, 0.35000002F},
                         {-0.59999996F, 0.35000002F}},
                Vec2{0, -1}, Cloud<2>{{0.45F, -0.1F}, {0.55F, -0.1F}, {0.55F, 0.1F}, {0.45F, 0.1F}}, may_touch,
                Vec2(-1, 0));
}

TEST_CASE("A circle overlaps a polygon beside three points that are almost in line") {
    check_pair(Cloud<2>{{-1.7008221F, -1.4322171F},
                        {0.5F, -0.5F},
                        {0.10499287F, 0.97400856F},
                        {-0.65800285F, 0.9266081F},
                        {-0.9945548F, 0.16533786F}},
               Circle{{-1.2F, 0.25F}, 0.25F}, {-0.02786571492691, 5.2e-05, 5e-10});
}

TEST_CASE("A ray hits the middle one of three vertices that are almost in line") {
    check_ray(Ray2{{-3, 0.16533786F}, {1, 0}, 10},
              Cloud<2>{{-1.7008221F, -1.4322171F},
                       {0.5F, -0.5F},
                       {0.10499287F, 0.97400856F},
                       {-0.65800285F, 0.9266081F},
                       {-0.9945548F, 0.16533786F}},
              {2.00544518237485, 0.00034, 3.3e-09});
}

TEST_CASE("A square in the foot of a slanted bar leaves across the bar") {
    check_pair(Cloud<2>{{0, 0}, {0, 1}, {1, 1}, {1, 0}}, Cloud<2>{{0, 0}, {1, 4}, {2, 4}, {1, 0}},
               {-0.9701425001453, 0.00015, 1.4e-09}, Vec2(0.970143F, -0.242536F));
}

TEST_CASE("A square in the head of a slanted bar leaves the other way") {
    check_pair(Cloud<2>{{1, 3}, {1, 4}, {2, 4}, {2, 3}}, Cloud<2>{{1, 4}, {2, 4}, {1, 0}, {0, 0}},
               {-0.9701425001453, 0.00015, 1.4e-09}, Vec2(-0.970143F, 0.242536F));
}

TEST_CASE("A small cylinder centred in a huge one leaves along the axis") {
    check_pair(Cylinder{{0, -50, 0}, {0, 50, 0}, 100}, Cylinder{{0, -1.5F, 0}, {0, 1.5F, 0}, 1},
               {-51.5, 0.0037, 3.6e-06});
}

TEST_CASE("A capsule centred in a huge cylinder has the least depth") {
    check_pair(Cylinder{{0, -50, 0}, {0, 50, 0}, 100}, Capsule3{{0, -50, 0}, {0, 50, 0}, 10}, {-110, 0.12, 0.00012});
}

TEST_CASE("An upright cylinder nicks the edge of a thin box far from the origin") {
    check_pair(Cylinder{{10.97F, 0, 61.02F}, {10.97F, 1.85F, 61.02F}, 0.5F},
               Obb3{{11.5F, 0.75F, 60.5F}, {0.05F, 0.75F, 0.5F}}, {-0.01958376243973, 0.0019, 1.8e-06});
}

TEST_CASE("A vertex on the edge of a long thin triangle touches it") {
    check_pair(Triangle3{{-13.174434F, 1, 8.736801F}, {3.5251038F, 1, 12.1F}, {3.2048466F, 1, 12.218325F}},
               Triangle3{{-1.63F, 0, 11.19F}, {-2.349647F, 0, 11.037681F}, {-2.349647F, 1, 11.037681F}},
               {4.06711427271e-08, 0.00014, 1.2e-09});
}

TEST_CASE("A sphere that creeps by a denormal step hits nothing") {
    check_sweep(Sphere{{0, 0, 0}, 0.375F}, Vec3{0, 6.925e-42F, 0},
                at(Triangle3{{0.5F, -0.5F, 0}, {-0.5F, -0.5F, 0}, {-0.5F, 0.5F, 0}}, {{11.5F, 5.5F, 0}}), misses);
}

TEST_CASE("A sphere passes below a needle of a triangle") {
    check_sweep(Sphere{{14.831459F, 8.190551F, -4.3082504F}, 0.2F}, Vec3{-0.09880066F, 5.9604645e-08F, 0.0007324219F},
                Triangle3{{14.553621F, 10.597372F, -0.006000519F},
                          {14.553621F, 10.596931F, -3.1863813F},
                          {14.553621F, 10.596931F, -5.1863723F}},
                misses);
}

TEST_CASE("A small cylinder touches a fat capsule side to side") {
    check_pair(Cylinder{{-0.95166016F, -2.3915527F, -7.635742F}, {-0.95166016F, -1.7915528F, -7.635742F}, 0.4975F},
               Capsule3{{0, -2.0311434F, 0}, {0, 2.0311434F, 0}, 7.197322F}, {-4.429830708668e-06, 0.0012, 1.2e-06});
}

TEST_CASE("A small cylinder that pushes into a fat capsule hits at once") {
    check_sweep(Cylinder{{-0.95166016F, -2.3915527F, -7.635742F}, {-0.95166016F, -1.7915528F, -7.635742F}, 0.4975F},
                Vec3{0.0024414062F, -0.0068359375F, 0.0029296875F},
                Capsule3{{0, -2.0311434F, 0}, {0, 2.0311434F, 0}, 7.197322F}, {0, 0.37, 0});
}

TEST_CASE("A ray that starts just outside a box hits the near face") {
    check_ray(Ray3{{-2.027535F, 1.32374F, -4.894639F}, {4.534262F, -0.030882F, 2.791976F}, 1},
              Obb3{{0, 2.024F, -3}, {2.024F, 2.024F, 2.024F}}, {0.000779626814970797, 0.00016, 1.6e-09},
              Vec3(-1, 0, 0));
}

TEST_CASE("A ray that ends just beyond a box hits the face that it enters") {
    check_ray(Ray3{{2.506727F, 1.292858F, -2.102663F}, {-4.534262F, 0.030882F, -2.791976F}, 1},
              Obb3{{0, 2.024F, -3}, {2.024F, 2.024F, 2.024F}}, {0.106462094976573, 0.00016, 1.6e-09}, Vec3(1, 0, 0));
}

TEST_CASE("Equal cubes stacked on one axis part along it") {
    check_pair(Obb3{{0, 0, 0}, {1, 1, 1}}, Obb3{{0, 0, 1.9F}, {1, 1, 1}}, {-0.1000000238419, 0.00035, 3.5e-09},
               Vec3(0, 0, 1));
}

TEST_CASE("Equal cube hulls stacked on one axis part along it") {
    check_pair(
        Cloud<3>{{-1, -1, -1}, {-1, -1, 1}, {-1, 1, -1}, {-1, 1, 1}, {1, -1, -1}, {1, -1, 1}, {1, 1, -1}, {1, 1, 1}},
        Cloud<3>{{-1, -1, 0.9F},
                 {-1, -1, 2.9F},
                 {-1, 1, 0.9F},
                 {-1, 1, 2.9F},
                 {1, -1, 0.9F},
                 {1, -1, 2.9F},
                 {1, 1, 0.9F},
                 {1, 1, 2.9F}},
        {-0.1000000238419, 0.00035, 3.5e-09}, Vec3(0, 0, 1));
}

TEST_CASE("A tilted box cuts through the rim of a thin plate") {
    check_pair(Obb3{{-0.721F, -0.772F, 0.81F}, {0.23F, 0.24F, 0.005F}},
               Obb3{{-0.42677134F, -0.7659685F, 0.80746734F},
                    {0.0247605F, 0.073F, 0.03625F},
                    quaternion(0.34347242F, -0.66016513F, 0.16498385F, 0.6472936F)},
               {-0.01340860969859, 1.8e-05, 1.7e-10});
}

TEST_CASE("Equally tilted cubes touch face to face") {
    check_pair(
        Obb3{{2.0770063F, 0.48468247F, 1.1543292F},
             {0.25F, 0.25F, 0.25F},
             quaternion(0.9865653F, -0.087514356F, 0.106636554F, -0.087514356F)},
        Obb3{{2, 0, 1.25F}, {0.25F, 0.25F, 0.25F}, quaternion(0.9865653F, -0.087514356F, 0.106636554F, -0.087514356F)},
        {-2.066526586519e-08, 8.9e-05, 8.7e-10}, Vec3(-0.154F, -0.9694F, 0.1913F));
}

TEST_CASE("A small cube on a big cube's diagonal leaves along an axis") {
    check_pair(Cloud<3>{{-0.5F, -0.5F, -0.5F},
                        {-0.5F, -0.5F, 0.5F},
                        {-0.5F, 0.5F, -0.5F},
                        {-0.5F, 0.5F, 0.5F},
                        {0.5F, -0.5F, -0.5F},
                        {0.5F, -0.5F, 0.5F},
                        {0.5F, 0.5F, -0.5F},
                        {0.5F, 0.5F, 0.5F}},
               Obb3{{0.4F, 0.4F, 0.4F}, {0.1F, 0.1F, 0.1F}}, {-0.1999999955297, 3.5e-05, 3.5e-10});
}

TEST_CASE("An upside-down cylinder sinks into a half-space as an upright one does") {
    check_pair(HalfSpace3{{0, 0, 1}, 0},
               at(Cylinder{{0, 0, -0.1F}, {0, 0, 0.1F}, 0.05F}, {{0, 0, 0.049F}, quaternion(0, 1, 0, 0)}),
               {-0.05100000277162, 0.00022, 2.2e-07}, Vec3(0, 0, 1));
}

TEST_CASE("Parallel segments are measured side by side") {
    check_pair(Segment3{{0, -2.5F, 0}, {0, 2.5F, 0}}, Segment3{{2.9888F, -5.1938F, 0}, {2.9888F, 4.8062F, 0}},
               {2.988800048828, 0.0005, 5e-09}, Vec3(1, 0, 0));
}

TEST_CASE("A segment of no length is measured as a point") {
    check_pair(Segment3{{0, 2.5F, 0}, {0, 2.5F, 0}}, Segment3{{2.9888F, -5.1938F, 0}, {2.9888F, 4.8062F, 0}},
               {2.988800048828, 0.001, 1e-08}, Vec3(1, 0, 0));
}

TEST_CASE("A ray from 400 away grazes a small sphere") {
    check_ray(Ray3{{-400, 0.095F, 0}, {1, 0, 0}, 1000}, Sphere{{0, 0, 0}, 0.1F}, {399.968775001619, 0.0013, 6.7e-10},
              Vec3(-0.31225F, 0.95F, 0));
}

TEST_CASE("A ray from ten million away grazes a small sphere") {
    check_ray(Ray3{{-10000000, 0.095F, 0}, {1, 0, 0}, 20000000}, Sphere{{0, 0, 0}, 0.1F},
              {9999999.96877501, 9.6, 4.6e-07});
}

TEST_CASE("A ray that leaves a capsule from inside its bounds misses") {
    check_ray(Ray3{{0.4F, 0.2F, 0.4F}, {0.6F, 0, 0.8F}, 10}, Capsule3{{0, -1, 0}, {0, 1, 0}, 0.5F}, misses);
}
