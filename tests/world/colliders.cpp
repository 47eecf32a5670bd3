#include "support.hpp"
#include "support/counting_memory.hpp"

#include <graze/composite/compound.hpp>
#include <graze/composite/tile_map.hpp>
#include <graze/core/thread_pool.hpp>
#include <graze/shapes/hull.hpp>
#include <graze/shapes/point.hpp>
#include <graze/shapes/segment.hpp>

#include <limits>
#include <unordered_set>

using namespace graze;
using namespace world_test;
using expect::CountingMemory;

namespace {

const Circle ball{{0, 0}, 0.5f};
const Aabb2 box{{-1, -1}, {1, 1}};
const float not_a_number = std::numeric_limits<float>::quiet_NaN();

Pose2 spot(float x, float y = 0) { return {{x, y}, {}}; }

bool is_odd(ColliderId /*id*/, std::uint64_t user) { return user % 2 == 1; }

} // namespace

TEST_CASE("a world's contact has the ids, user data, normal, depth and point", "[world]") {
    World2 world;
    const ColliderId a = *world.add(ball, {.user = ~std::uint64_t{0}});
    const ColliderId b = *world.add(ball, {.pose = spot(0.75f), .user = 2});
    REQUIRE(step(world) == "B");
    REQUIRE(world.contacts().size() == 1);
    const Contact2 c = world.contacts()[0];
    CHECK(ColliderPair(c) == ColliderPair{a, b, ~std::uint64_t{0}, 2});
    CHECK(c.t == 1);
    CHECK(is_about(c.manifold.normal.x, 1));
    CHECK(is_about(c.manifold.depth, 0.25));
    CHECK(is_about(c.manifold.points[0].position.x, 0.375));

    REQUIRE(world.set_user(b, 3));
    REQUIRE(step(world) == "S");
    CHECK(world.events()[0].user_b == 3);
    REQUIRE(world.set_shape(b, Circle{{0, 0}, 0.1f}));
    CHECK(step(world) == "E");
}

TEST_CASE("colliders pair by layers, masks, groups, and being static or a trigger", "[world]") {
    const auto pair = [](const ColliderOptions<2>& a, const ColliderOptions<2>& b) {
        World2 world;
        World2 swapped;
        REQUIRE((world.add(ball, a) && world.add(box, b) && swapped.add(box, b) && swapped.add(ball, a)));
        const bool pairs = step(world) == "B";
        CHECK((step(swapped) == "B") == pairs);
        return pairs;
    };
    constexpr std::uint64_t top = std::uint64_t{1} << 63;
    CHECK(pair({.layers = top, .mask = 2}, {.layers = 2, .mask = top}));
    CHECK(!pair({.layers = top}, {.mask = ~top}));
    CHECK(!pair({.layers = 0}, {}));
    CHECK(!pair({.group = 7}, {.group = 7}));
    CHECK(pair({.group = 7}, {.group = 8}));
    CHECK(pair({.is_static = true}, {}));
    CHECK(!pair({.is_static = true}, {.is_static = true}));
    CHECK(pair({.is_static = true, .is_trigger = true}, {.is_static = true}));
    CHECK(!pair({.is_trigger = true}, {.is_trigger = true}));
    CHECK(!pair({.mask = 2, .is_trigger = true}, {}));
}

TEST_CASE("the pair predicate is asked again when it is replaced or a collider wakes", "[world]") {
    World2 world;
    const ColliderId body = *world.add(ball, {.user = 1});
    const ColliderId zone = *world.add(box, {.is_trigger = true, .user = 2});
    REQUIRE(step(world) == "B");
    bool allowed = false;
    world.set_pair_predicate([&](const ColliderPair& pair) {
        CHECK(pair == ColliderPair{zone, body, 2, 1});
        return allowed;
    });
    CHECK(step(world) == "E");
    allowed = true;
    CHECK(step(world).empty());
    REQUIRE(world.wake(body));
    CHECK(step(world) == "B");
}

TEST_CASE("resting pairs keep their contacts and are not tested again", "[world]") {
    World2 world;
    REQUIRE(world.add(Aabb2{{-10, -1}, {10, 0}}, {.is_static = true}));
    const ColliderId left = *world.add(ball, {.pose = spot(-3, 0.4f)});
    REQUIRE(world.add(ball, {.pose = spot(3, 0.4f)}));
    REQUIRE(step(world) == "BB");
    const std::vector<Contact2> before(world.contacts().begin(), world.contacts().end());
    REQUIRE(world.set_pose(left, spot(-3, 0.4f)));
    REQUIRE(step(world) == "SS");
    CHECK(world.statistics() == StepStatistics{3, 0, 0, 2, 2, 2, 0, 0});
    CHECK(std::equal(before.begin(), before.end(), world.contacts().begin(), world.contacts().end()));
    REQUIRE(world.set_pose(left, spot(-4, 0.4f)));
    REQUIRE(step(world) == "SS");
    CHECK(world.statistics() == StepStatistics{3, 1, 1, 1, 2, 2, 0, 0});
}

TEST_CASE("a ball at rest in a trigger ends exactly once, however the two are parted", "[world]") {
    for (int how = 0; how < 8; ++how) {
        CAPTURE(how);
        World2 world;
        const ColliderId body = *world.add(ball, {.is_fast = true, .user = 1});
        const ColliderId zone = *world.add(box, {.is_trigger = true, .user = 2});
        REQUIRE(step(world) == "B");
        for (int frame = 0; frame < 100; ++frame) REQUIRE(step(world) == "S");
        CHECK(world.contacts().empty());

        const ColliderId parted = how % 2 == 0 ? body : zone;
        if (how / 2 == 0) REQUIRE(world.remove(parted));
        if (how / 2 == 1) REQUIRE(world.set_enabled(parted, false));
        if (how / 2 == 2) REQUIRE(world.set_filter(parted, {.mask = 0}));
        if (how / 2 == 3) REQUIRE(world.teleport(parted, spot(50)));
        World2 reused = world;
        REQUIRE(step(world) == "E");
        const Event end{{zone, body, 2, 1}, Phase::end, true};
        CHECK(world.events()[0] == end);
        CHECK(step(world).empty());

        if (how / 2 != 0) REQUIRE(reused.remove(parted));
        REQUIRE(reused.add(ball, {.is_trigger = parted == zone, .user = 9})->index == parted.index);
        REQUIRE(step(reused) == "EB");
        CHECK(reused.events()[0] == end);
        CHECK(step(reused) == "S");
    }
}

TEST_CASE("a trigger of any shape that moves onto a static box begins", "[world]") {
    const AnyShape2 shapes[] = {ball,
                                Vec2{0, 0},
                                Segment2{{-1, 0}, {1, 0}},
                                HalfSpace<2>{{1, 0}, 0},
                                *ConvexPolygon::from_points({{0, 0}, {1, 0}, {0, 1}}),
                                *Compound2::from_outline({{0, 0}, {2, 0}, {2, 2}, {1, 0.5f}, {0, 2}}),
                                *TileMap::from_tiles({1, 0, 1}, 3, 1, {1, 1})};
    for (const AnyShape2& shape : shapes) {
        World2 world;
        REQUIRE(world.add(box, {.is_static = true}));
        const ColliderId zone = *world.add(shape, {.pose = spot(-10), .is_trigger = true});
        CHECK(step(world).empty());
        REQUIRE(world.set_pose(zone, spot(0)));
        REQUIRE(step(world) == "B");
        CHECK((world.events()[0].a == zone && world.events()[0].is_trigger && world.contacts().empty()));
    }
}

TEST_CASE("results stay readable while the game removes and adds colliders", "[world]") {
    World2 world;
    const ColliderId bullet = *world.add(ball);
    for (const std::uint64_t enemy : {1U, 2U, 3U}) REQUIRE(world.add(box, {.group = 1, .user = enemy}));
    REQUIRE(step(world) == "BBB");
    const auto contacts = world.contacts();
    std::vector<std::uint64_t> met;
    for (const Event& event : world.events()) {
        if (world.remove(bullet))
            for (int n = 0; n < 1000; ++n) REQUIRE(world.add(ball, {.pose = spot(static_cast<float>(10 + 2 * n))}));
        CHECK(contacts[event.first_contact].user_b == event.user_b);
        met.push_back(event.user_b);
    }
    CHECK(met == std::vector<std::uint64_t>{1, 2, 3});
    CHECK(step(world) == "EEE");
}

TEST_CASE("a stale id is refused however often its slot is reused", "[world]") {
    World2 world;
    const ColliderId stale = *world.add(ball);
    std::unordered_set<ColliderId> seen{stale, ColliderId{}};
    ColliderId id = stale;
    int refusals = 0;
    for (int n = 0; n < 70000 && world.remove(id); ++n) {
        id = *world.add(ball);
        refusals += id.index == stale.index && seen.insert(id).second && !world.set_pose(stale, spot(1));
    }
    CHECK(refusals == 70000);
    for (const ColliderId bad : {stale, ColliderId{}, ColliderId{99, 1}}) {
        CHECK(world.remove(bad).error().code == ErrorCode::stale_id);
        CHECK(!(world.teleport(bad, {}) || world.set_enabled(bad, false) || world.set_shape(bad, box) ||
                world.set_filter(bad, {}) || world.set_user(bad, 1) || world.wake(bad) || world.pose(bad) ||
                world.shape(bad) || world.user(bad) || world.options(bad) || world.is_enabled(bad)));
    }
    CHECK(world.size() == 1);
}

TEST_CASE("a world refuses bad numbers and keeps what it had", "[world]") {
    World2 world;
    const ColliderId id = *world.add(ball, {.pose = spot(3)});
    for (const Pose2& bad : {spot(not_a_number), Pose2{{0, 0}, {0, 0}}, Pose2{{0, 0}, {not_a_number, 0}}})
        CHECK(!(world.set_pose(id, bad) || world.teleport(id, bad) || world.add(ball, {.pose = bad})));
    CHECK(!(world.add(Circle{{0, 0}, -1}) || world.add(AnyShape2{}) || world.set_shape(id, Circle{{0, 0}, -1})));
    CHECK(!world.add(ball, {.one_way = {not_a_number, 0}}));
    CHECK(world.size() == 1);
    CHECK(*world.pose(id) == spot(3));
    CHECK(is_about(world.raycast({{0, 0}, {1, 0}}).value().t, 2.5));
    CHECK(!world.raycast({{0, 0}, {not_a_number, 0}}));
    CHECK(!world.sweep(ball, {not_a_number, 0}));
    CHECK(!world.closest(ball, not_a_number));
}

TEST_CASE("a ray cast just after set_pose hits the new place only", "[world]") {
    for (const ColliderOptions<2>& options : {ColliderOptions<2>{}, {.is_static = true}, {.is_fast = true}}) {
        World2 world;
        const ColliderId id = *world.add(ball, options);
        collide(world);
        REQUIRE(world.set_pose(id, spot(10)));
        CHECK(!world.any_hit({{0, 5}, {0, -1}}));
        CHECK(!world.any_hit({{5, 5}, {0, -1}}));
        CHECK(is_about(world.raycast({{10, 5}, {0, -1}}).value().t, 4.5));
    }
}

TEST_CASE("a query's predicate may be a function or have state, and threads may query at once", "[world]") {
    World2 world;
    for (const std::uint64_t user : {2U, 5U})
        REQUIRE(world.add(ball, {.pose = spot(static_cast<float>(user)), .user = user}));
    const Ray2 ray{{0, 0}, {1, 0}};
    CHECK(world.any_hit(ray, {}, [asked = 0](ColliderId, std::uint64_t) mutable { return ++asked == 2; }));
    std::vector<std::uint64_t> users(64);
    ThreadPool pool(3);
    pool(users.size(), [&](std::size_t n) {
        users[n] = world.raycast(ray, {}, is_odd).value().user + world.closest(ball, 9, {}, is_odd).value().user;
    });
    CHECK(users == std::vector<std::uint64_t>(64, 10));
}

TEST_CASE("scene sweeps and contacts pass over the seams of very many colliders", "[world]") {
    World2 world;
    for (int n = 0; n < 1200; ++n)
        REQUIRE(world.add(Aabb2{{0, -1}, {1, 0}}, {.pose = spot(static_cast<float>(n)), .is_static = n % 3 != 0}));
    const ColliderId wall = *world.add(Aabb2{{1101, 0}, {1102, 5}});
    const auto hit = world.sweep(Aabb2{{0, 0}, {1, 1}}, {2000, 0}, {}, {.ignore_leaving = true});
    REQUIRE(hit);
    CHECK((hit->collider == wall && is_about(hit->t, 0.55) && is_about(hit->normal.x, -1)));

    int upright = 0;
    world.for_each_contact(Aabb2{{4.01f, -0.1f}, {5.01f, 1}}, {},
                           [&](const WorldManifold<2>& m) { upright += is_about(m.normal.y, -1) ? 1 : -99; });
    CHECK(upright > 0);
}

TEST_CASE("a one-way collider stops only what comes from its front", "[world]") {
    for (const bool is_fast : {false, true}) {
        CAPTURE(is_fast);
        World2 world;
        // Its own x is the world's up.
        REQUIRE(world.add(Aabb2{{-0.1f, -5}, {0, 5}},
                          {.pose = {{0, 0}, Rotation2::from_angle(1.5707964f)}, .is_static = true, .one_way = {2, 0}}));
        CHECK(world.any_hit({{0, 3}, {0, -1}}));
        CHECK(!world.any_hit({{0, -3}, {0, 1}}));
        CHECK(is_about(world.sweep(Circle{{0, 3}, 0.5f}, {0, -5}).value().t, 0.5));
        CHECK(!world.sweep(Circle{{0, -3}, 0.5f}, {0, 5}));

        const ColliderId body = *world.add(ball, {.pose = spot(0, -1), .is_fast = is_fast});
        for (const float y : {-0.5f, -0.2f, 0.1f, 0.3f, 0.1f, 0.3f, 0.7f}) {
            REQUIRE(world.set_pose(body, spot(0, y)));
            CHECK(step(world).empty());
            CHECK(world.contacts().empty());
        }
        REQUIRE(world.set_pose(body, spot(0, 0.4f)));
        REQUIRE(step(world) == "B");
        CHECK(is_about(world.contacts()[0].manifold.normal.y, 1));
        CHECK(step(world) == "S");
    }
}

TEST_CASE("an edit to a tile map in a world wakes what rests on it", "[world]") {
    CountingMemory memory;
    TileMap map = *TileMap::from_tiles({1, 1, 1}, 3, 1, {1, 1}, &memory);
    World2 world;
    const ColliderId level = *world.add(map, {.is_static = true});
    REQUIRE(world.add(Circle{{1.5f, 1.2f}, 0.25f}));
    REQUIRE(step(world) == "B");
    CHECK(world.contacts()[0].manifold.part_a.element == 1);

    const std::size_t before = memory.allocations;
    REQUIRE(world.edit_shape(level, map, [](TileMap& m) { return m.set_tile(1, 0, 0); }));
    CHECK(memory.allocations == before);
    CHECK(step(world) == "E");
    CHECK(!world.edit_shape(level, map, [](TileMap& m) { return m.set_tile(9, 0, 1); }));

    REQUIRE(map.set_tile(1, 0, 1));
    CHECK(!world.any_hit({{1.5f, -1}, {0, 1}, 1.5f}));
    REQUIRE(world.set_shape(level, map));
    CHECK(step(world) == "B");
}

TEST_CASE("a fast box slides over the seams of a tile map and stops at its wall", "[world]") {
    std::vector<int> tiles(40, 0);
    std::fill_n(tiles.begin(), 20, 1);
    tiles[35] = 1;
    for (const float fall : {0.0f, 0.01f}) {
        CAPTURE(fall);
        World2 world;
        REQUIRE(world.add(*TileMap::from_tiles(tiles, 20, 2, {1, 1}), {.is_static = true}));
        const ColliderId body = *world.add(Aabb2{{0, 0}, {0.5f, 0.5f}}, {.pose = spot(1, 1), .is_fast = true});
        REQUIRE(world.set_pose(body, spot(4.5f, 1 - fall)));
        REQUIRE(step(world) == "B");
        for (const Contact2& c : world.contacts()) CHECK((c.t == 1 && is_about(c.manifold.normal.y, 1)));
        REQUIRE(world.set_pose(body, spot(104.5f, 1 - 2 * fall)));
        REQUIRE(step(world) == "S");
        CHECK(is_about(world.events()[0].t, 0.1));
    }
}

TEST_CASE("a warmed-up frame of a world allocates nothing", "[world]") {
    for (const bool is_parallel : {false, true}) {
        CountingMemory memory;
        CountingMemory elsewhere;
        ThreadPool pool(2);
        const TileMap map = *TileMap::from_tiles(std::vector<int>(30, 1), 30, 1, {1, 1});
        std::pmr::memory_resource* const previous = std::pmr::set_default_resource(&elsewhere);
        World2 world(&memory);
        CHECK(world.add(map, {.is_static = true}));
        std::vector<ColliderId> ids(300);
        std::size_t warm = 0;
        for (std::size_t frame = 0; frame < 80; ++frame) {
            if (frame == 50) warm = memory.allocations;
            (void)world.remove(ids[frame % 10]);
            for (std::size_t i = 0; i < ids.size(); ++i) {
                const std::size_t row = i / 30;
                const Pose2 pose = spot(static_cast<float>(i % 30) + 0.05f * static_cast<float>((i + frame) % 5),
                                        1.4f + static_cast<float>(row));
                if (!world.set_pose(ids[i], pose))
                    ids[i] = *world.add(ball, {.pose = pose, .is_trigger = i % 11 == 0, .is_fast = i % 37 == 0});
            }
            if (is_parallel) collide(world, pool);
            else collide(world);
            CHECK((world.raycast({{5, 20}, {0, -1}}) && world.sweep(box, {9, 9}) && world.closest(ball, 9)));
        }
        std::pmr::set_default_resource(previous);
        CHECK(world.statistics().contacts > 100);
        CHECK(warm > 0);
        CHECK(memory.allocations == warm);
        CHECK(elsewhere.allocations == 0);
    }
}
