#include "catch.hpp"
#include "support/judge.hpp"

using namespace reference;

namespace {

template <int Dimension, class Number>
struct Space {
    static constexpr int D = Dimension;
    using T = Number;
};

/// Collects what `examine(judge, pair, dice)` finds wrong in every group.
template <class S, class Examine>
std::string faults_in(std::initializer_list<Group> groups, Examine examine) {
    std::string all;
    for (const Group group : groups) {
        for_each_case<S::D>(group, [&](const Pair& pair, Dice<S::D>& dice, int seed) {
            Judge<S::D, typename S::T> judge(pair);
            examine(judge, pair, dice);
            if (judge.faults.empty()) return;
            all += "\nseed " + std::to_string(seed) + ", group " + std::to_string(static_cast<int>(group)) +
                   ", kinds " + std::to_string(static_cast<int>(pair.a.kind)) + " and " +
                   std::to_string(static_cast<int>(pair.b.kind)) + ": " + judge.faults;
        });
    }
    return all;
}

constexpr std::initializer_list<Group> all_groups = {Group::ordinary,   Group::resting, Group::grid,       Group::touch,
                                                     Group::coincident, Group::thin,    Group::ratio,      Group::tiny,
                                                     Group::huge,       Group::distant, Group::degenerate, Group::many};

/// A motion that ends near where `a` stands: from any side, or along the surface between the two.
template <int D, class T>
glm::dvec3 approach_way(const Judge<D, T>& judge, Dice<D>& dice) {
    glm::dvec3 way = dice.direction();
    const int style = dice.below(4);
    if (style == 0) way = dice.quarter_turns() * glm::dvec3(1, 0, 0);
    if (style == 1) {
        const Point n = point(graze::separation(judge.a.shape, judge.b.shape).normal);
        const Point along = unit(point(way) - n * dot(point(way), n));
        way = glm::dvec3(along.x, along.y, along.z);
    }
    return way * (static_cast<double>(std::max(judge.size, 1e-3L)) * dice.power(-0.5, 2.5));
}

} // namespace

#define EVERY_SPACE (Space<2, float>), (Space<3, float>), (Space<2, double>), (Space<3, double>)

TEMPLATE_TEST_CASE("Every pair's distance, verdict and manifold match the reference", "[property]", EVERY_SPACE) {
    CHECK(faults_in<TestType>(all_groups, [](auto& judge, const Pair&, auto& dice) {
              judge.pair_queries(static_cast<typename TestType::T>(dice.below(4) == 0 ? judge.size / 8 : 0));
          }) == "");
}

TEMPLATE_TEST_CASE("Boxes that meet at corners, and cores that cross, match the reference", "[property]", EVERY_SPACE) {
    constexpr int D = TestType::D;
    using T = typename TestType::T;
    constexpr Kind kinds[][2] = {{Kind::obb, Kind::obb},         {Kind::aabb, Kind::obb},
                                 {Kind::aabb, Kind::aabb},       {Kind::capsule, Kind::capsule},
                                 {Kind::segment, Kind::capsule}, {Kind::segment, Kind::segment},
                                 {Kind::capsule, Kind::ball}};
    for (int seed = 0; seed < rounds() * 7 * group_count * 10; ++seed) {
        Dice<D> dice(static_cast<std::uint64_t>(seed) << 20);
        Judge<D, T> judge(
            make_meeting(dice, static_cast<Group>(seed / 7 % group_count), kinds[seed % 7][0], kinds[seed % 7][1]));
        judge.pair_queries(static_cast<T>(dice.below(2) == 0 ? judge.size / 8 : 0));
        CAPTURE(seed);
        REQUIRE(judge.faults == "");
    }
}

TEMPLATE_TEST_CASE("Every pair's sweeps and rays stop where the shapes first touch", "[property]", EVERY_SPACE) {
    constexpr int D = TestType::D;
    using T = typename TestType::T;
    CHECK(faults_in<TestType>(all_groups, [](Judge<D, T>& judge, Pair pair, Dice<D>& dice) {
              const glm::dvec3 way = approach_way(judge, dice);
              pair.a.position -= way * dice.between(0, 1.1);
              judge = Judge<D, T>(pair);
              if (judge.a.model.is_half_space || judge.b.model.is_half_space) judge.allow_for(glm::length(way));
              const graze::Vec<D, T> move(way);
              judge.cast(graze::sweep(judge.a.shape, move, judge.b.shape), point(move), 1);
              if (pair.a.kind != Kind::point) return;
              const graze::Ray<D, T> ray{graze::bounds(judge.a.shape).min, move / T(4), 4};
              judge.cast(graze::raycast(ray, judge.b.shape), point(ray.direction), 4);
          }) == "");
}

TEMPLATE_TEST_CASE("Swapping, moving or scaling a pair does the same to its answer", "[property]", EVERY_SPACE) {
    constexpr int D = TestType::D;
    using T = typename TestType::T;
    CHECK(faults_in<TestType>({Group::ordinary, Group::resting}, [](Judge<D, T>& judge, const Pair&, Dice<D>& dice) {
              const auto& a = judge.a.shape;
              const auto& b = judge.b.shape;
              const auto gap = graze::separation(a, b);
              const auto expect = [&](Real distance, const char* rule) {
                  judge.require(std::abs(distance - gap.distance) <= 2 * judge.tolerance, rule,
                                distance - gap.distance);
              };
              const auto swapped = graze::separation(b, a);
              expect(swapped.distance, "swapped");
              if (gap.distance > judge.size / 100 && judge.size > 0)
                  judge.require(dot(point(gap.normal), point(swapped.normal)) < -0.98L, "swapped normal", 0);
              for (const T factor : {T(1e-3), T(1e4)})
                  expect(graze::separation(graze::scaled(a, factor), graze::scaled(b, factor)).distance / factor,
                         "scaled");

              Recipe frame;
              frame.position = dice.in_box(-5, 5);
              frame.rotation = dice.rotation();
              const auto pose = frame.pose<D, T>();
              judge.allow_for(10);
              expect(graze::separation(graze::at(a, pose), graze::at(b, pose)).distance, "posed");
          }) == "");
}

TEMPLATE_TEST_CASE("Pushing out by the depth frees a pair, and no less does", "[property]", EVERY_SPACE) {
    using T = typename TestType::T;
    int pushed = 0;
    CHECK(faults_in<TestType>({Group::ordinary, Group::grid, Group::coincident}, [&](auto& judge, const Pair&, auto&) {
              const auto m = graze::collide(judge.a.shape, judge.b.shape);
              if (!m || judge.tolerance == 0) return;
              ++pushed;
              const auto touches_after = [&](Real extra) {
                  const auto push = m->normal * static_cast<T>(m->depth + extra);
                  return graze::overlaps(judge.a.shape, graze::at(judge.b.shape, {push}));
              };
              judge.require(!touches_after(4 * judge.tolerance), "still overlaps", m->depth);
              if (m->depth > 8 * judge.tolerance)
                  judge.require(touches_after(-4 * judge.tolerance), "freed early", m->depth);
          }) == "");
    CHECK(pushed > 200);
}
