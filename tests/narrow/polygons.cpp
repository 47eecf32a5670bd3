#include "catch.hpp"
#include "support/judge.hpp"

#include <set>

using namespace reference;

namespace {

constexpr Kind kinds[] = {Kind::point,    Kind::ball, Kind::segment, Kind::capsule,
                          Kind::triangle, Kind::obb,  Kind::hull,    Kind::rounded_box};
constexpr int kind_total = static_cast<int>(std::size(kinds));

template <class T>
void round_off(Judge<2, T>& judge, Body<2, T>& body, double radius) {
    body.shape = graze::rounded(body.shape, static_cast<T>(radius));
    body.model.radius += static_cast<T>(radius);
    judge.allow_for(radius);
}

/// Rounds each shape by chance, after moving them apart by as much, so that they meet as they did.
template <class T>
Judge<2, T> judge_rounded(Pair pair, Dice<2>& dice) {
    const double size = std::max(pair.a.half.x, pair.a.half.y);
    const double radii[2] = {dice.below(2) * size * dice.power(-3, 0.5), dice.below(2) * size * dice.power(-3, 0.5)};
    const auto gap = graze::separation(pair.a.body<2, double>().shape, pair.b.body<2, double>().shape);
    if (dice.below(4) != 0) pair.b.position += glm::dvec3(gap.normal, 0) * (radii[0] + radii[1]);
    Judge<2, T> judge(pair);
    round_off(judge, judge.a, radii[0]);
    round_off(judge, judge.b, radii[1]);
    return judge;
}

/// Shapes whose lowest side runs from x = -1 to 1 at y = 0.
template <class T>
std::vector<graze::AnyShape<2, T>> flat_bottomed() {
    using V = graze::Vec<2, T>;
    const T r = T(0.25);
    const auto polygon = *graze::Hull<2, T>::from_points({{-1, r}, {1, r}, {2, 1}, {0, 2}, {-1.5, 1}});
    return {graze::Capsule<2, T>{{-1, r}, {1, r}, r},
            graze::Capsule<2, T>{{1, r}, {-1, r}, r},
            graze::rounded(polygon, r),
            graze::rounded(graze::Obb<2, T>{V(0, 1 + r), V(1), {}}, r),
            graze::rounded(graze::Triangle<2, T>{{1, r}, {-1, r}, {0, 1}}, r),
            graze::Obb<2, T>{V(0, 1), V(1), {}}};
}

} // namespace

TEMPLATE_TEST_CASE("Flat shapes, plain and rounded, match the reference", "[property]", float, double) {
    constexpr int pairs = kind_total * kind_total;
    for (int seed = 0; seed < rounds() * pairs * group_count * 4; ++seed) {
        Dice<2> dice(static_cast<std::uint64_t>(seed) << 20);
        const auto group = static_cast<Group>(seed / pairs % group_count);
        const Kind kind_a = kinds[seed % kind_total];
        const Kind kind_b = kinds[seed / kind_total % kind_total];
        const Pair pair =
            dice.below(3) == 0 ? make_meeting(dice, group, kind_a, kind_b) : make_pair(dice, group, kind_a, kind_b);
        auto judge = dice.below(2) == 0 ? Judge<2, TestType>(pair) : judge_rounded<TestType>(pair, dice);
        judge.pair_queries(static_cast<TestType>(dice.below(2) == 0 ? judge.size / 8 : 0));
        CAPTURE(seed, group, kind_a, kind_b);
        CHECK(judge.faults == "");
    }
}

TEMPLATE_TEST_CASE("Round shapes that tremble side on side keep two points and their ids", "", float, double) {
    using T = TestType;
    using Pose = graze::Pose<2, T>;
    const auto pose = [](glm::dvec3 place, double angle) {
        return Pose{graze::Vec<2, T>(place), graze::Rotation<2, T>::from_angle(static_cast<T>(angle))};
    };
    const auto shapes = flat_bottomed<T>();
    Dice<2> dice(3);
    for (std::size_t scene = 0; scene < shapes.size() * shapes.size() * 6; ++scene) {
        CAPTURE(scene);
        const Pose frame = pose(dice.in_box(-5, 5), scene % 2 == 0 ? 0 : dice.between(-3, 3));
        const auto under = graze::at(shapes[scene / 6 % shapes.size()], frame * pose({}, glm::pi<double>()));
        const double shift = scene % 3 == 0 ? 0 : dice.sign() * dice.between(0.1, 1.8);
        std::set<std::uint32_t> ids;
        for (int tremor = 0; tremor < 30; ++tremor) {
            const Pose rest = pose(glm::dvec3(shift, -0.003, 0) + dice.in_box(-1e-5, 1e-5), dice.between(-1e-5, 1e-5));
            const auto m = graze::collide(under, graze::at(shapes[scene / 6 / shapes.size()], frame * rest));
            REQUIRE(m.has_value());
            REQUIRE(m->points.size() == 2);
            const double width = glm::distance(m->points[0].position, m->points[1].position);
            REQUIRE(std::abs(width - (2 - std::abs(shift))) < 1e-3);
            ids.insert({m->points[0].id, m->points[1].id});
        }
        CHECK(ids.size() == 2);
    }
}

TEMPLATE_TEST_CASE("A round shape that rocks keeps the id of the end that stays down", "", float, double) {
    using T = TestType;
    const auto shapes = flat_bottomed<T>();
    const graze::Capsule<2, T> rail{{-4, -1}, {4, -1}, 1};
    for (std::size_t i = 0; i < shapes.size() * 2; ++i) {
        CAPTURE(i);
        std::set<std::uint32_t> ids;
        std::set<std::size_t> counts;
        for (T tilt = T(1e-4); tilt < T(0.1); tilt *= 2) {
            const auto body = graze::at(shapes[i / 2], {{0, tilt - T(0.01)}, graze::Rotation<2, T>::from_angle(tilt)});
            const auto m = i % 2 == 0 ? graze::collide(rail, body) : graze::collide(body, rail);
            REQUIRE(m.has_value());
            ids.insert(m->points[0].id);
            counts.insert(m->points.size());
        }
        CHECK(ids.size() == 1);
        CHECK(counts.size() == 2);
    }
}
