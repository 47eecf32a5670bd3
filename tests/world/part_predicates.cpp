// A query whose predicate refuses some parts must answer as a world that was built without them.
#include "world/support.hpp"

#include <graze/graze.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <vector>

using namespace graze;

namespace {

using world_test::is_about;

constexpr double tolerance = 2e-3;
constexpr int trial_count = 1000;

/// The same numbers with every standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    bool one_in(unsigned count) { return random_() % count == 0; }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(random_() >> 8) * 0x1p-24f; }

    template <int D>
    Vec<D> within(const Aabb<D>& box) {
        Vec<D> point(0);
        for (int k = 0; k < D; ++k) point[k] = between(box.min[k], box.max[k]);
        return point;
    }

    template <int D>
    Vec<D> in_cube(float low, float high) {
        return within<D>({Vec<D>(low), Vec<D>(high)});
    }

private:
    std::mt19937 random_;
};

/// A query's answer, without the part's number, which leaving parts out may change.
struct Found {
    std::uint64_t user = 0;
    float amount = 0; ///< A time, a depth or a distance.
    glm::vec3 normal{0};
    bool flag = false;
};
using Answer = std::vector<Found>;

glm::vec3 in_space(const Vec2& v) { return {v, 0}; }
glm::vec3 in_space(const Vec3& v) { return v; }

bool agree(const Answer& a, const Answer& b) {
    return std::is_permutation(a.begin(), a.end(), b.begin(), b.end(), [](const Found& x, const Found& y) {
        return x.user == y.user && x.flag == y.flag && is_about(x.amount, y.amount, tolerance) &&
               glm::distance(x.normal, y.normal) < 0.02f;
    });
}

std::string spelled(const Answer& answer) {
    std::string text;
    for (const Found& found : answer) {
        text += "[user " + std::to_string(found.user) + (found.flag ? ", flagged," : ",");
        for (const float x : {found.amount, found.normal.x, found.normal.y, found.normal.z})
            text += ' ' + std::to_string(x);
        text += ']';
    }
    return text;
}

using PartTest = std::function<bool(ColliderId, std::uint64_t, PartId)>;

constexpr std::array query_names{"raycast", "any_hit",   "for_each_hit",     "crossings",
                                 "sweep",   "sweep_all", "for_each_overlap", "for_each_contact",
                                 "closest", "nearest",   "move_and_slide"};
using Answers = std::array<Answer, query_names.size()>;

template <int D>
struct Probe {
    AnyShape<D> shape; ///< About the origin.
    Vec<D> start;
    Vec<D> way;
};

/// Asks every query, in the order of `query_names`. `note(user, part)` is told of each part that an answer names.
template <int D, class P>
Answers ask_all(const World<D>& world, const Probe<D>& probe, const P& allows,
                const std::function<void(std::uint64_t, PartId)>& note) {
    Answers answers;
    auto answer = answers.begin();
    const auto add_hit = [&](const WorldHit<D>& hit) {
        note(hit.user, hit.part);
        answer->push_back({hit.user, hit.t, in_space(hit.normal), hit.started_inside});
    };
    const auto add_gap = [&](const WorldSeparation<D>& gap) {
        note(gap.user, gap.part_b);
        answer->push_back({gap.user, gap.distance, in_space(gap.normal)});
    };
    const Ray<D> ray{probe.start, probe.way, 2};
    const AnyShape<D> shape = at(probe.shape, {probe.start});

    if (const auto hit = world.raycast(ray, {}, allows)) add_hit(*hit);
    ++answer;
    if (world.any_hit(ray, {}, allows)) answer->emplace_back();
    ++answer;
    world.for_each_hit(ray, {}, add_hit, allows);
    ++answer;
    std::array<WorldCrossing<D>, 32> crossings;
    for (const auto& crossing : std::span(crossings.data(), world.crossings(ray, crossings, {}, allows))) {
        note(crossing.user, crossing.part);
        answer->push_back({crossing.user, crossing.t, in_space(crossing.normal), crossing.is_exit});
    }
    ++answer;
    if (const auto hit = world.sweep(shape, probe.way, {}, {}, allows)) add_hit(*hit);
    ++answer;
    std::array<WorldHit<D>, 4> hits;
    for (const auto& hit : std::span(hits.data(), world.sweep_all(shape, probe.way, hits, {}, {}, allows)))
        add_hit(hit);
    ++answer;
    world.for_each_overlap(shape, {}, [&](ColliderId, std::uint64_t user) { answer->push_back({user}); }, allows);
    ++answer;
    const auto add_contact = [&](const WorldManifold<D>& contact) {
        note(contact.user, contact.part_b);
        answer->push_back({contact.user, contact.depth, in_space(contact.normal)});
    };
    world.for_each_contact(shape, {}, add_contact, {}, allows);
    ++answer;
    if (const auto gap = world.closest(shape, 2, {}, allows)) add_gap(*gap);
    ++answer;
    std::array<WorldSeparation<D>, 4> gaps;
    for (const auto& gap : std::span(gaps.data(), world.nearest(shape, 2, gaps, {}, allows))) add_gap(gap);
    ++answer;
    const MoveResult<D> move = move_and_slide(world, probe.shape, {probe.start}, probe.way, {}, allows);
    for (const auto& hit : move.hits) note(hit.user, hit.part);
    if (move.grounded) note(move.ground_user, move.ground_part);
    for (int k = 0; k < D; ++k)
        answer->push_back({static_cast<std::uint64_t>(k), move.position[k], in_space(move.ground_normal), move.stuck});
    return answers;
}

/// `rest` is `whole` without the parts that `keeps` refuses. Each shares its world with a ball.
template <int D>
void check_queries(const AnyShape<D>& whole, const AnyShape<D>& rest, const Pose<D>& pose,
                   const std::function<bool(PartId)>& keeps) {
    constexpr std::uint64_t level = 7, ball = 8;
    const Aabb<D> region = expand(bounds(at(whole, pose)), 0.5f);
    World<D> full, reduced;
    const ColliderId id = *full.add(whole, {.pose = pose, .is_static = true, .user = level});
    *reduced.add(rest, {.pose = pose, .is_static = true, .user = level});
    for (World<D>* world : {&full, &reduced}) *world->add(Ball<D>{region.center(), 0.6f}, {.user = ball});

    bool has_right_ids = true;
    const PartTest allows = [&](ColliderId asked, std::uint64_t user, PartId part) {
        has_right_ids = has_right_ids && (asked == id) == (user == level);
        return user != level || keeps(part);
    };
    const auto check_part = [&](std::uint64_t user, PartId part) { CHECK((user != level || keeps(part))); };
    const auto ignore_part = [](std::uint64_t, PartId) {};

    Dice dice(1);
    std::array<int, query_names.size()> changed{};
    for (int trial = 0; trial < trial_count; ++trial) {
        const Vec<D> half = dice.in_cube<D>(0.15f, 0.5f);
        const AnyShape<D> shapes[] = {Ball<D>{Vec<D>(0), half.x}, Aabb<D>{-half, half}, Capsule<D>{-half, half, 0.2f}};
        const Probe<D> probe{shapes[trial % 3], dice.within(region), dice.in_cube<D>(-2.5f, 2.5f)};
        const Answers found = ask_all(full, probe, allows, check_part);
        const Answers wanted = ask_all(reduced, probe, AnyCollider{}, ignore_part);
        const Answers unfiltered = ask_all(full, probe, AnyCollider{}, ignore_part);
        for (std::size_t i = 0; i < query_names.size(); ++i) {
            CAPTURE(trial, query_names[i], spelled(found[i]), spelled(wanted[i]));
            CHECK(agree(found[i], wanted[i]));
            changed[i] += agree(unfiltered[i], wanted[i]) ? 0 : 1;
        }
    }
    CHECK(has_right_ids);
    // Otherwise a query that never asked could pass.
    for (std::size_t i = 0; i < query_names.size(); ++i) {
        CAPTURE(query_names[i]);
        CHECK(changed[i] >= 5);
    }
}

/// Every query must ask about `shape`, which covers the origin, with `PartId{}` alone, and must heed the answer.
void check_is_one_part(const AnyShape2& shape) {
    World2 world;
    *world.add(shape);
    const World2 empty;
    const auto ignore_part = [](std::uint64_t, PartId) {};
    for (const Vec2 start : {Vec2(0.1f, 0.2f), Vec2(-2.5f, 0.2f)}) {
        const Probe<2> probe{Circle{{0, 0}, 0.3f}, start, {3, 0.1f}};
        for (const bool verdict : {true, false}) {
            std::vector<PartId> asked;
            const PartTest allows = [&](ColliderId, std::uint64_t, PartId part) {
                asked.push_back(part);
                return verdict;
            };
            const Answers found = ask_all(world, probe, allows, ignore_part);
            const Answers wanted = ask_all(verdict ? world : empty, probe, AnyCollider{}, ignore_part);
            for (std::size_t i = 0; i < query_names.size(); ++i) {
                CAPTURE(start.x, verdict, query_names[i]);
                CHECK(agree(found[i], wanted[i]));
            }
            CHECK_FALSE(asked.empty());
            CHECK(std::all_of(asked.begin(), asked.end(), [](PartId part) { return part == PartId{}; }));
        }
    }
}

Pose3 tilted() { return {{3, -1, 2}, Rotation3::from_axis_angle(glm::normalize(Vec3(1, 2, 3)), 0.5f)}; }

} // namespace

TEST_CASE("Queries that refuse some tiles answer as a tile map without them") {
    constexpr std::size_t side = 8;
    constexpr int block = 1, slope = 2, plank = 3, refused = 4;
    Dice dice(2);
    std::vector<int> tiles(side * side);
    for (int& tile : tiles) {
        if (dice.one_in(3)) tile = refused;
        else if (dice.one_in(3)) tile = block;
        else if (dice.one_in(3)) tile = dice.one_in(2) ? slope : plank;
    }
    TileMap whole = *TileMap::from_tiles(tiles, side, side, {1, 1});
    *whole.set_kind(slope, TileKind::solid(*ConvexPolygon::from_points({{0, 0}, {1, 0}, {1, 1}})));
    *whole.set_kind(plank, TileKind::one_way({0, 1}, Aabb2{{0, 0.7f}, {1, 1}}));
    TileMap rest = whole;
    *rest.set_kind(refused, TileKind::empty());
    check_queries<2>(whole, rest, {{-3, 2}}, [&](PartId part) { return tiles.at(part.element) != refused; });
}

TEST_CASE("Queries that refuse some triangles answer as a posed mesh without them") {
    constexpr int side = 6;
    Dice dice(3);
    std::vector<Vec3> vertices;
    for (int z = 0; z < side; ++z)
        for (int x = 0; x < side; ++x) vertices.emplace_back(x, dice.between(0, 0.8f), z);
    std::vector<int> all, kept;
    std::vector<bool> is_kept;
    for (int corner = 0; corner + side < side * side; ++corner) {
        if (corner % side == side - 1) continue;
        const int opposite = corner + side + 1;
        for (const std::array<int, 3>& triangle :
             {std::array{corner, opposite, corner + 1}, std::array{corner, corner + side, opposite}}) {
            is_kept.push_back(dice.one_in(2));
            all.insert(all.end(), triangle.begin(), triangle.end());
            if (is_kept.back()) kept.insert(kept.end(), triangle.begin(), triangle.end());
        }
    }
    check_queries<3>(*TriangleMesh::from_triangles(vertices, all), *TriangleMesh::from_triangles(vertices, kept),
                     tilted(), [&](PartId part) -> bool { return is_kept.at(part.element); });
}

TEST_CASE("Queries that refuse some cells answer as a height field with holes there") {
    constexpr std::size_t cells = 5;
    Dice dice(4);
    std::vector<float> heights((cells + 1) * (cells + 1));
    for (float& height : heights) height = dice.between(0, 0.8f);
    const HeightField whole = *HeightField::from_samples(heights, cells + 1, cells + 1, {1, 1});
    HeightField rest = whole;
    for (std::size_t cell = 0; cell < cells * cells; ++cell) *rest.set_hole(cell % cells, cell / cells, dice.one_in(2));
    check_queries<3>(whole, rest, {{1, 2, 3}},
                     [&](PartId part) { return !rest.is_hole(part.element / 2 % cells, part.element / 2 / cells); });
}

TEST_CASE("Queries that refuse some children answer as a nested compound without them") {
    const auto keeps = [](PartId part) { return (part.child + part.element) % 2 == 0; };
    Dice dice(5);
    std::vector<AnyShape3> whole, rest;
    for (std::uint32_t child = 0; child < 4; ++child) {
        std::vector<AnyShape3> all, kept;
        for (std::uint32_t element = 0; element < 5; ++element) {
            const Vec3 middle = dice.in_cube<3>(-1, 1), half = dice.in_cube<3>(0.3f, 0.7f);
            if (dice.one_in(3)) all.emplace_back(Sphere{middle, half.x});
            else all.emplace_back(Aabb3{middle - half, middle + half});
            if (keeps({child, element})) kept.push_back(all.back());
        }
        const Pose3 pose{dice.in_cube<3>(-1, 1), Rotation3::from_axis_angle({0, 1, 0}, dice.between(0, 3))};
        whole.emplace_back(at(*Compound3::from_shapes(all), pose));
        rest.emplace_back(at(*Compound3::from_shapes(kept), pose));
    }
    // Convex children beside the nested ones: the first is kept, and the second refused.
    whole.emplace_back(Sphere{{2, 0, 0}, 0.7f});
    rest.push_back(whole.back());
    whole.emplace_back(Sphere{{-2, 0, 0}, 0.7f});
    check_queries<3>(*Compound3::from_shapes(whole), *Compound3::from_shapes(rest), tilted(), keeps);
}

TEST_CASE("A predicate on parts is asked about a convex collider as one part") {
    check_is_one_part(Aabb2{{-1, -1}, {1, 1}});
}

TEST_CASE("A predicate on parts is asked about a pixel mask as one part") {
    const PixelMask mask = *PixelMask::from_alpha({0, 255, 255, 255}, 2, 2);
    check_is_one_part(at(mask, {{-1, -1}}));
}
