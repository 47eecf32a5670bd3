// What keeps a large world cheap: its trees, the sharing between copies, and edits that wake little.

#include "support.hpp"
#include "support/counting_memory.hpp"
#include "support/failing_memory.hpp"

#include <graze/core/thread_pool.hpp>
#include <graze/graze.hpp>

#include <map>
#include <random>

using namespace graze;
using namespace world_test;

namespace {

const Aabb3 crate{Vec3(-0.5f), Vec3(0.5f)};

Pose2 spot(std::mt19937& random, unsigned side) {
    return {{static_cast<float>(random() % (100 * side)) / 100, static_cast<float>(random() % (100 * side)) / 100}, {}};
}

std::vector<ColliderId> in_box(const World2& world, const Aabb2& box, const Filter& filter = {}) {
    std::vector<ColliderId> ids;
    world.for_each_in_box(box, filter, [&](ColliderId id) { ids.push_back(id); });
    return ids;
}

} // namespace

TEST_CASE("Queries match a plain list while colliders stream in and out, in any order", "[world]") {
    std::mt19937 random(1);
    World2 world;
    std::map<ColliderId, ColliderOptions2> all;
    std::vector<ColliderId> ids;
    for (int round = 0; round < 9000; ++round) {
        // It grows along a line, then churns, and then dwindles to nothing.
        const bool adds = round < 3000 || (round < 6000 && round % 2 == 0);
        if (adds) {
            const ColliderOptions2 options{.pose = round < 1500 ? Pose2{{static_cast<float>(round) / 15, 50}, {}}
                                                                : spot(random, 100),
                                           .layers = std::uint64_t{1} << random() % 64,
                                           .is_static = round % 3 != 0};
            ids.push_back(*world.add(Circle{{0, 0}, 0.503f}, options));
            all.emplace(ids.back(), options);
        } else {
            std::swap(ids[random() % ids.size()], ids.back());
            REQUIRE(world.remove(ids.back()));
            all.erase(ids.back());
            ids.pop_back();
        }
        if (!ids.empty()) {
            const ColliderId moved = ids[random() % ids.size()];
            REQUIRE(world.set_pose(moved, all[moved].pose = spot(random, 100)));
        }
        const Aabb2 box = Aabb2::from_center_size(spot(random, 100).position, Vec2(round % 100 == 0 ? 150 : 8));
        const Filter filter{round % 3 == 0 ? std::uint64_t{0xff} << random() % 57 : all_layers};
        const std::vector<ColliderId> found = in_box(world, box, filter);
        if (round % 20 != 0) continue;
        std::vector<ColliderId> expected;
        for (const auto& [id, options] : all)
            if ((options.layers & filter.mask) != 0 && contains(expand(box, 0.503f), options.pose.position))
                expected.push_back(id);
        REQUIRE(found == expected);
    }
    CHECK(world.size() == 0);
}

TEST_CASE("A query lists any number of colliders in order, and a frustum only those that reach into it", "[world]") {
    World2 world;
    CHECK(world.reserve(std::size_t{broad_phase_id_limit} + 1).error().code == ErrorCode::too_large);
    std::vector<ColliderId> ids;
    ids.reserve(40'000);
    for (int n = 0; n < 40'000; ++n)
        ids.push_back(*world.add(Circle{Vec2(n % 200, n / 200), 0.25f}, {.is_static = n % 2 == 0}));
    constexpr float endless = std::numeric_limits<float>::infinity();
    CHECK(in_box(world, {Vec2(-endless), Vec2(endless)}) == ids);

    const HalfSpace2 sides[] = {{{-1, 0}, 0}, {{0, -1}, 0}, {{1, 1}, 3.2f}};
    std::vector<std::uint32_t> seen;
    world.for_each_in_frustum(sides, {}, [&](ColliderId id) { seen.push_back(id.index); });
    CHECK(seen == std::vector<std::uint32_t>{0, 1, 2, 3, 200, 201, 202, 400, 401, 600});
    const ColliderId ground = *world.add(HalfSpace2{{0, 1}, 0});
    const HalfSpace2 sky[] = {{{0, -1}, -300}};
    world.for_each_in_frustum(sky, {}, [&](ColliderId id) { seen.push_back(id.index); });
    CHECK(seen.back() != ground.index);
}

TEST_CASE("After reserve, adding and querying allocate nothing", "[world]") {
    expect::CountingMemory memory;
    World2 world(&memory);
    REQUIRE(world.reserve(1000));
    const std::size_t before = memory.allocations;
    for (int n = 0; n < 1000; ++n) REQUIRE(world.add(Circle{Vec2(n, 0), 0.25f}, {.is_static = n % 3 == 0}));
    CHECK(world.raycast({{500, 5}, {0, -1}})->collider.index == 500);
    CHECK(memory.allocations == before);
}

TEST_CASE("A heap whose layers exclude each other needs no memory for its pairs", "[world]") {
    expect::CountingMemory memory;
    World2 world(&memory);
    std::mt19937 random(1);
    for (int n = 0; n < 3000; ++n)
        REQUIRE(world.add(Circle{{0, 0}, 1}, {.pose = spot(random, 1), .layers = 2, .mask = 1}));
    REQUIRE(world.add(Circle{{0, 0}, 1}));
    ThreadPool pool(2);
    collide(world, pool);
    CHECK(world.contacts().size() == 3000);
    CHECK(memory.peak < 8'000'000);
}

TEST_CASE("A copy shares what is static until either changes it", "[world]") {
    expect::CountingMemory memory;
    World2 world(&memory);
    std::vector<ColliderId> walls;
    walls.reserve(5000);
    for (int n = 0; n < 5000; ++n) walls.push_back(*world.add(Circle{Vec2(n, 0), 0.25f}, {.is_static = true}));
    const ColliderId ball = *world.add(Circle{{7, 0}, 0.25f});
    collide(world);
    const std::size_t alone = memory.bytes;
    World2 saved = world;
    CHECK(memory.bytes - alone < alone / 10);

    REQUIRE(world.remove(walls[7]));
    REQUIRE(saved.set_pose(walls[100], {{0, 3}, {}}));
    CHECK(step(world) == "E");
    CHECK(step(saved) == "S");
    CHECK(in_box(world, {{100, 2}, {101, 4}}).empty());
    CHECK(in_box(saved, {{100, 2}, {101, 4}}) == std::vector{walls[100]});

    for (int frame = 0; frame < 6; ++frame) {
        const std::size_t before = memory.allocations;
        REQUIRE(world.set_pose(ball, {{0, static_cast<float>(frame) + 1}, {}}));
        collide(world);
        saved = world;
        if (frame >= 4) CHECK(memory.allocations == before);
    }
}

TEST_CASE("Assignment and swap leave each world its own memory resource", "[world]") {
    expect::CountingMemory kept;
    World2 world(&kept);
    for (const bool swaps : {false, true}) {
        expect::CountingMemory brief;
        {
            World2 loading(&brief);
            REQUIRE(loading.add(Circle{{0, 0}, swaps ? 2.0f : 1.0f}, {.is_static = true}));
            if (swaps) swap(world, loading);
            else world = loading;
        }
        REQUIRE(world.add(scaled(Circle{{9, 0}, 1}, Vec2{1, 2})));
        CHECK(brief.bytes == 0);
        CHECK(world.raycast({{-5, 0}, {1, 0}})->t == (swaps ? 3 : 4));
    }
}

TEST_CASE("An edit wakes only the pairs near it, and copies no data", "[world]") {
    expect::CountingMemory memory;
    std::vector<float> heights(1600);
    heights[30 * 40 + 30] = 3;
    HeightField ground = *HeightField::from_samples(heights, 40, 40, {1, 1}, &memory);
    World3 world;
    const ColliderId level = *world.add(ground, {.pose = {{-5, 0, 0}, {}}, .is_static = true});
    for (const Vec3 place : {Vec3(0, 0.49f, 5), Vec3(10, 1, 15), Vec3(25, 3.49f, 30)})
        REQUIRE(world.add(crate, {.pose = {place, {}}}));
    CHECK(step(world) == "BB");

    const std::size_t before = memory.allocations;
    REQUIRE(world.edit_shape(level, ground, [](HeightField& f) { return f.set_height(15, 15, 0.6f); }));
    CHECK(step(world) == "SBS");
    CHECK(world.statistics().tested_pairs == 1);
    REQUIRE(world.edit_shape(level, ground, [](HeightField& f) { return f.set_height(30, 30, 0); }));
    CHECK(step(world) == "SSE");
    CHECK(memory.allocations == before);

    const World3 saved = world;
    REQUIRE(world.edit_shape(level, ground, [](HeightField& f) { return f.set_holes({4, 4, 2, 2}); }));
    CHECK(step(world) == "ES");
    CHECK(world.statistics().tested_pairs == 1);
    CHECK(saved.raycast({{0.7f, 5, 5.7f}, {0, -1, 0}})->collider == level);

    const HeightField flat = *HeightField::from_samples({0, 0, 0, 0}, 2, 2, {40, 40});
    REQUIRE(world.edit_shape(level, ground, [&](HeightField& f) { f = flat; }));
    CHECK(step(world) == "BE");
}

TEST_CASE("A sleeping body feels an edit that it is sunk near, and a hidden neighbour that leaves", "[world]") {
    const auto check_fresh = [](World2& world, ColliderId body) {
        const std::vector before(world.contacts().begin(), world.contacts().end());
        collide(world);
        const std::vector after(world.contacts().begin(), world.contacts().end());
        REQUIRE(world.wake(body));
        collide(world);
        CHECK((after != before && std::ranges::equal(after, world.contacts())));
    };
    std::vector<int> tiles(25, 1);
    tiles[23] = 0;
    TileMap map = *TileMap::from_tiles(tiles, 5, 5, {1, 1});
    World2 mine;
    const ColliderId rock = *mine.add(map, {.is_static = true});
    const ColliderId gem = *mine.add(Aabb2{{2.8f, 2.3f}, {3.2f, 2.7f}});
    collide(mine);
    REQUIRE(mine.edit_shape(rock, map, [](TileMap& m) { return m.set_tile(0, 2, 0); }));
    check_fresh(mine, gem);

    World2 wall;
    const ColliderId lower = *wall.add(Aabb2{{0, -1}, {3, 0}}, {.is_static = true});
    REQUIRE(wall.add(Aabb2{{0, 0}, {3, 1}}, {.is_static = true}));
    const ColliderId ball = *wall.add(Circle{{1.44f, 0.49f}, 0.5f}, {.merge_contacts = true});
    collide(wall);
    REQUIRE(wall.remove(lower));
    check_fresh(wall, ball);
}

TEST_CASE("A long diagonal sweep tests only what is along it, and then meets what is beside it", "[world]") {
    World2 world;
    for (int n = 0; n < 2500; ++n) REQUIRE(world.add(Circle{Vec2(n % 50, n / 50), 0.1f}, {.is_static = true}));
    const ColliderId bullet = *world.add(Circle{{0, 0}, 0.1f}, {.pose = {{-1, -1}, {}}, .is_fast = true});
    collide(world);
    REQUIRE(world.set_pose(bullet, {{50, 50}, {}}));
    collide(world);
    CHECK((world.contacts().size() == 50 && world.statistics().tested_pairs == 50));
    REQUIRE(world.teleport(bullet, {{49, 0}, {}}));
    REQUIRE(world.set_pose(bullet, {{0, 49}, {}}));
    collide(world);
    CHECK(world.statistics().begins == 50);
}

TEST_CASE("Shifting the origin moves everything, and wakes, sweeps and carries nothing", "[world]") {
    World3 world;
    const Vec3 away(4096, 0, 0);
    REQUIRE(world.add(Aabb3{{-9, -1, -9}, {9, 0, 9}}, {.pose = {away, {}}, .is_static = true}));
    const ColliderId box = *world.add(crate, {.pose = {away + Vec3(3, 0.25f, 0), {}}, .is_fast = true});
    REQUIRE(world.add(crate, {.pose = {away / 2.0f, {}}, .is_trigger = true}));
    collide(world);
    const Capsule3 hero{{0, 0.5f, 0}, {0, 1.5f, 0}, 0.5f};
    const MoveResult3 landed = move_and_slide(world, hero, {away + Vec3(0, 0.5f, 0), {}}, {0, -1, 0});
    REQUIRE(landed.grounded);

    CHECK(world.shift_origin(Vec3(std::nanf(""))).error().code == ErrorCode::not_finite);
    REQUIRE(world.shift_origin(away));
    CHECK(world.origin() == glm::dvec3(away));
    CHECK(world.pose(box)->position == Vec3(3, 0.25f, 0));
    CHECK(step(world) == "S");
    CHECK(world.statistics().tested_pairs == 0);
    CHECK(is_about(world.contacts()[0].manifold.points[0].position.x, 3, 0.51));
    CHECK(world.raycast({{3, 5, 0}, {0, -1, 0}})->collider == box);
    const MoveResult3 next =
        move_and_slide(world, hero, {landed.position - away, {}}, {0, -0.1f, 0}, {.footing = landed.footing});
    CHECK((next.grounded && next.carried == Vec3(0) && next.position.x == 0));

    REQUIRE(world.teleport(box, {{3e38f, 0, 0}, {}}));
    CHECK(world.shift_origin({-3e38f, 0, 0}).error().code == ErrorCode::too_large);
    CHECK(world.origin() == glm::dvec3(away));
}

TEST_CASE("Options change under the same id, and clear ends every pair", "[world]") {
    World3 world;
    const ColliderId floor = *world.add(crate, {.is_static = true});
    const ColliderId box = *world.add(crate, {.pose = {{0, 0.9f, 0}, {}}});
    CHECK(step(world) == "B");
    ColliderOptions3 options = *world.options(box);
    options.is_trigger = true;
    REQUIRE(world.set_options(box, options));
    CHECK(step(world) == "EB");
    CHECK((world.events()[1].a == box && world.events()[1].is_trigger && world.contacts().empty()));
    REQUIRE(world.set_options(box, {.pose = options.pose, .is_static = true}));
    CHECK(step(world) == "E");
    CHECK(world.set_options(floor, {.margin = -1}).error().code == ErrorCode::negative_size);
    REQUIRE(world.set_options(floor, {}));
    CHECK(step(world) == "B");

    world.clear();
    CHECK((world.size() == 0 && world.contacts().size() == 1));
    CHECK(world.set_options(box, {}).error().code == ErrorCode::stale_id);
    CHECK(*world.add(crate) != floor);
    CHECK(step(world) == "E");
}

TEST_CASE("Threads that query a changed world at once all get its answers", "[world]") {
    World2 world;
    std::mt19937 random(1);
    std::vector<ColliderId> ids;
    ids.reserve(2000);
    for (int n = 0; n < 2000; ++n) ids.push_back(*world.add(Circle{{0, 0}, 0.5f}, {.is_static = n % 2 == 0}));
    ThreadPool pool(3);
    for (const std::size_t moves : {2000U, 30U, 2000U, 5U}) {
        for (const ColliderId id : std::span(ids).first(moves)) REQUIRE(world.set_pose(id, spot(random, 60)));
        if (moves < 100) collide(world);
        const World2 before = world;
        std::vector<std::size_t> found(12);
        const auto look = [&](const World2& in, std::size_t n) {
            std::size_t sum = in_box(in, {Vec2(n, n), Vec2(n + 20, n + 20)}).size();
            in.for_each_contact_of(ids[n], [&](const Contact2& c) { sum += c.b.index; });
            return sum;
        };
        pool(found.size(), [&](std::size_t n) { found[n] = n % 3 == 2 ? look(World2(world), n) : look(world, n); });
        for (std::size_t n = 0; n < found.size(); ++n) CHECK((found[n] == look(before, n) && found[n] > 100));
    }
}

#ifdef __cpp_exceptions
TEST_CASE("A world outlives a predicate, an edit or its broad phase's memory that throws", "[world]") {
    expect::FailingMemory memory;
    World2 world(&memory);
    TileMap map = *TileMap::from_tiles({1, 1}, 2, 1, {1, 1});
    const ColliderId level = *world.add(map, {.pose = {{0, 9}, {}}, .is_static = true});
    const auto dig = [&](TileMap& tiles) {
        CHECK(world.raycast({{0.5f, 20}, {0, -1}})->collider == level);
        *tiles.set_tile(1, 0, 0);
        throw std::exception();
    };
    CHECK_THROWS(world.edit_shape(level, map, dig));
    CHECK((world.any_hit({{0.5f, 20}, {0, -1}}) && !world.any_hit({{1.5f, 20}, {0, -1}})));

    for (int n = 0; n < 500; ++n) memory.persist([&] { *world.add(Circle{Vec2(n, 0), 0.6f}); }, [] {});
    int asked = 0;
    world.set_pair_predicate([&](const ColliderPair&) { return ++asked == 40 ? throw std::exception() : asked > 40; });
    CHECK_THROWS(memory.persist([&] { collide(world); }, [&] { CHECK(world.events().empty()); }));
    CHECK(memory.persist([&] { collide(world); }, [&] { CHECK(world.events().empty()); }) > 0);
    CHECK((world.statistics().begins == 499 && world.broad_phase().size() == 500));
}
#endif
