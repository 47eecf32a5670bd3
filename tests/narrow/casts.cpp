#include "catch.hpp"
#include "support/judge.hpp"

using namespace reference;

namespace {

template <int Dimension, class Number>
struct Space {
    static constexpr int D = Dimension;
    using T = Number;
};

/// A motion from any side, along the surface between the two, along an axis of either shape, or all but so.
template <int D>
glm::dvec3 hard_way(const Pair& pair, double size, Dice<D>& dice) {
    glm::dvec3 way = dice.direction();
    const int style = dice.below(5);
    if (style < 2) way = (style == 0 ? pair.a : pair.b).rotation * dice.quarter_turns() * glm::dvec3(0, dice.sign(), 0);
    if (style == 2) {
        const Point n = point(graze::separation(pair.a.body<D, double>().shape, pair.b.body<D, double>().shape).normal);
        const Point along = unit(point(way) - n * dot(point(way), n));
        way = glm::dvec3(along.x, along.y, along.z);
    }
    if (dice.below(3) == 0) way += dice.direction() * dice.power(-9, -1);
    return way * (size * dice.power(-0.5, dice.below(4) == 0 ? 4 : 1.5));
}

/// Calls `examine(judge, way, dice)` with each pair of kinds in each arrangement, set back along a hard way.
template <class S, class Examine>
std::string faults_in(std::initializer_list<Kind> movers, std::initializer_list<Kind> targets, int repeats,
                      Examine examine) {
    std::string all;
    int seed = 0;
    for (int round = 0; round < rounds() * repeats * group_count; ++round) {
        for (const Kind a : movers) {
            for (const Kind b : targets) {
                if (static_cast<int>(b) >= kind_count<S::D>) continue;
                Dice<S::D> dice(static_cast<std::uint64_t>(++seed) << 21);
                Pair pair = make_pair(dice, static_cast<Group>(round % group_count), a, b);
                const auto size = static_cast<double>(Judge<S::D, typename S::T>(pair).size);
                const glm::dvec3 way = hard_way(pair, std::max(size, 1e-3), dice);
                pair.a.position -= way * dice.between(0, 1.1);
                Judge<S::D, typename S::T> judge(pair);
                examine(judge, graze::Vec<S::D, typename S::T>(way), dice);
                if (!judge.faults.empty())
                    all += "\nseed " + std::to_string(seed) + ", group " + std::to_string(round % group_count) +
                           ", kinds " + std::to_string(static_cast<int>(a)) + " and " +
                           std::to_string(static_cast<int>(b)) + ": " + judge.faults;
            }
        }
    }
    return all;
}

} // namespace

#define EVERY_SPACE (Space<2, float>), (Space<3, float>), (Space<2, double>), (Space<3, double>)

TEMPLATE_TEST_CASE("The ray kernels match the reference", "[property]", EVERY_SPACE) {
    using T = typename TestType::T;
    int hits = 0;
    CHECK(faults_in<TestType>({Kind::point},
                              {Kind::aabb, Kind::obb, Kind::ball, Kind::segment, Kind::capsule, Kind::triangle,
                               Kind::hull, Kind::cylinder, Kind::cone},
                              10, [&](auto& judge, const auto& way, auto&) {
                                  const graze::Ray<TestType::D, T> ray{graze::bounds(judge.a.shape).min, way / T(4), 4};
                                  const auto hit = graze::raycast(ray, judge.b.shape);
                                  hits += static_cast<int>(hit && hit->t > 0);
                                  judge.cast(hit, point(ray.direction), 4);
                              }) == "");
    CHECK(hits > 150);
}

TEMPLATE_TEST_CASE("The sweep kernels match the reference, with a skin or none", "[property]", EVERY_SPACE) {
    using T = typename TestType::T;
    const auto kinds = {Kind::aabb,    Kind::obb,      Kind::ball, Kind::capsule,
                        Kind::segment, Kind::triangle, Kind::hull, Kind::rounded_box};
    int hits = 0;
    CHECK(faults_in<TestType>(kinds, kinds, 2, [&](auto& judge, const auto& way, auto& dice) {
              const auto skin = static_cast<T>(dice.below(3) == 0 ? judge.size * dice.power(-3, -0.5) : 0);
              auto hit = graze::sweep(judge.a.shape, way, judge.b.shape, {.skin = skin});
              hits += static_cast<int>(hit && hit->t > 0);
              if (hit && skin > 0) hit->started_inside = hit->t == 0;
              judge.a.model.radius += skin;
              judge.cast(hit, point(way), 1);
          }) == "");
    CHECK(hits > 300);
}

TEMPLATE_TEST_CASE("A time of impact steps over no contact, and ends on one", "[property]", EVERY_SPACE) {
    constexpr int D = TestType::D;
    using T = typename TestType::T;
    constexpr int samples = 40;
    int hits = 0;
    for (const Group group : {Group::ordinary, Group::resting, Group::thin, Group::ratio, Group::degenerate}) {
        for_each_case<D>(group, [&](const Pair& pair, Dice<D>& dice, int seed) {
            // Both frames pass through the identity, where the pair stands as it was made, and turn about far axes too.
            Judge<D, T> judge(pair);
            const auto size = static_cast<double>(std::max(judge.size, 1e-3L));
            const double middle = dice.between(0.3, 1.1);
            Recipe ends[2][2];
            for (Recipe(&frame)[2] : ends) {
                const glm::dvec3 way = hard_way(pair, size, dice) * static_cast<double>(dice.below(4) != 0) / 10.0;
                const glm::dvec3 axis = D == 2 ? glm::dvec3(0, 0, dice.sign()) : dice.direction();
                const double angle = dice.below(4) == 0 ? 0 : dice.power(-3, 0.45);
                for (int end = 0; end < 2; ++end) {
                    frame[end].position = way * (end - middle);
                    frame[end].rotation = glm::angleAxis(angle * (end - middle), axis);
                }
                judge.allow_for(glm::length(way) + 10);
            }
            const auto hit = graze::time_of_impact(judge.a.shape, ends[0][0].pose<D, T>(), ends[0][1].pose<D, T>(),
                                                   judge.b.shape, ends[1][0].pose<D, T>(), ends[1][1].pose<D, T>());
            const auto moved = [&](const Recipe& body, const Recipe(&frame)[2], double t) {
                Recipe between;
                between.position = glm::mix(frame[0].position, frame[1].position, t);
                const glm::dquat whole = frame[1].rotation * glm::inverse(frame[0].rotation);
                const glm::dvec3 part(whole.x, whole.y, whole.z);
                between.rotation =
                    glm::length(part) == 0
                        ? frame[0].rotation
                        : glm::angleAxis(2 * t * std::atan2(glm::length(part), whole.w), glm::normalize(part)) *
                              frame[0].rotation;
                return graze::at(body.body<D, double>().shape, between.pose<D, double>());
            };
            const auto gap = [&](double t) {
                return graze::separation(moved(pair.a, ends[0], t), moved(pair.b, ends[1], t)).distance;
            };
            const auto tolerance = static_cast<double>(2 * judge.tolerance);
            CAPTURE(seed, group, pair.a.kind, pair.b.kind, tolerance);
            if (hit && hit->t == 0) {
                CHECK(gap(0) <= tolerance);
                return;
            }
            double least = gap(0);
            for (int i = 1; i <= samples; ++i) least = std::min(least, gap((hit ? double{hit->t} : 1) * i / samples));
            if (!hit && middle <= 1) least = std::min(least, gap(middle));
            CHECK(least >= -tolerance);
            if (!hit) return;
            ++hits;
            CHECK(gap(hit->t) <= tolerance);
            // A radius holds the measure to the smaller shape's tolerance.
            const graze::Ball<D, double> on_b{graze::Vec<D, double>(hit->point), size};
            CHECK(std::abs(graze::separation(on_b, moved(pair.b, ends[1], hit->t)).distance + size) <= tolerance);
            CHECK(graze::separation(on_b, moved(pair.a, ends[0], hit->t)).distance + size <= tolerance);
        });
    }
    CHECK(hits > 100);
}

TEMPLATE_TEST_CASE("A ray in the plane of a hull that is flat but for rounding hits only the hull", "", float, double) {
    using T = TestType;
    using V = graze::Vec<3, T>;
    Dice<3> dice(1);
    int wrong = 0;
    for (int i = 0; i < 1500; ++i) {
        const glm::dvec3 center = dice.direction() * dice.power(0, 3);
        const glm::dvec3 u = dice.direction();
        const glm::dvec3 v = glm::normalize(glm::cross(u, dice.direction()));
        std::vector<V> corners;
        for (int k = 0; k < 6; ++k) corners.emplace_back(center + u * std::cos(k * 1.0472) + v * std::sin(k * 1.0472));
        const auto hull = *graze::Hull<3, T>::from_points(corners);
        for (const double aside : {0.0, 0.5, 3.0}) {
            const auto hit = graze::raycast(graze::Ray<3, T>{V(center - u * 5.0 + v * aside), V(u)}, hull);
            wrong += static_cast<int>(hit && graze::separation(hit->point, hull).distance > T(2e-3));
        }
    }
    CHECK(wrong == 0);
}
