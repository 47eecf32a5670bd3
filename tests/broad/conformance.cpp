#include "subject.hpp"

using namespace broad_test;
using graze::Aabb;
using graze::UniformGrid;

TEMPLATE_TEST_CASE("A broad phase agrees with plain loops under churn", "[broad]", EVERY_VARIANT) {
    for (const NamedScene& named : all_scenes) {
        for (const std::uint32_t count : {1U, 9U, 70U, 700U}) {
            INFO(named.name << ", " << count << " boxes");
            TestType{}.check_under_churn(named.scene, count);
        }
    }
}

TEMPLATE_TEST_CASE("A broad phase follows a scene that changes its nature", "[broad]", Grid2, Grid3, Tree3, Bvh2,
                   Sweep3, Default2, Default3) {
    TestType s{};
    s.fill(Scene::scattered, 2500);
    for (const Scene scene : {Scene::scattered, Scene::clusters, Scene::rods, Scene::dust, Scene::tiles}) {
        s.churn(scene, 5000);
        s.check_pairs();
        s.check_searches(scene, 60);
    }
}

TEMPLATE_TEST_CASE("A thousand coincident boxes all pair", "[broad]", EVERY_STRATEGY) {
    TestType s{};
    s.oracle.boxes.resize(1000);
    for (std::uint32_t id = 0; id < 1000; ++id) s.put(id, s.cube(-3, -2));
    s.check_pairs();
}

TEMPLATE_TEST_CASE("Repeated, unknown and over-limit ids are refused", "[broad]", EVERY_STRATEGY) {
    TestType s{};
    constexpr std::uint32_t last = graze::broad_phase_id_limit - 1;
    static_assert(last >= 16'000'000);
    CHECK_FALSE(s.phase.move(0, s.cube(0, 1)));
    CHECK(s.phase.insert(5, s.cube(0, 1)));
    CHECK_FALSE(s.phase.insert(5, s.cube(7, 8)));
    CHECK_FALSE(s.phase.move(4, s.cube(7, 8)));
    CHECK_FALSE(s.phase.remove(6));
    CHECK_FALSE(s.phase.insert(last + 1, s.cube(7, 8)));
    CHECK_FALSE(s.phase.insert(~0U, s.cube(7, 8)));
    CHECK(s.overlapping(s.cube(7, 8)).empty());

    CHECK(s.phase.insert(last, s.cube(1, 2)));
    CHECK(s.phase.size() == 2);
    CHECK(s.pairs_in(s.phase) == Pairs{pair_of(5, last)});
    CHECK(s.phase.remove(5));
    CHECK_FALSE(s.phase.remove(5));
    CHECK_FALSE(s.phase.contains(5));
    CHECK(s.phase.contains(last));

    s.phase.clear();
    CHECK(s.phase.size() == 0);
    CHECK(s.overlapping(s.cube(0, 9)).empty());
    CHECK(s.phase.insert(5, s.cube(1, 2)));
    CHECK(s.pairs_in(s.phase).empty());
}

TEMPLATE_TEST_CASE("A NaN or inside-out box meets nothing until it is moved to a valid one", "[broad]",
                   EVERY_STRATEGY) {
    TestType s{};
    s.fill(Scene::tiles, 400);
    for (const auto& inert : {s.cube(std::nan(""), 1), s.cube(0, std::nan("")), s.cube(1, -1)}) {
        for (const auto& box : {inert, s.cube(-4, 4)}) {
            s.put(7, box);
            // Long enough for a strategy to take the box for a resting one.
            for (int frame = 0; frame < 20; ++frame) {
                const Ids found = s.overlapping(s.cube(-9, 9));
                REQUIRE(std::binary_search(found.begin(), found.end(), 7U) == (box == s.cube(-4, 4)));
                s.check_pairs();
            }
        }
        CHECK(s.overlapping(inert).empty());
    }
}

TEMPLATE_TEST_CASE("A callback may search the broad phase that calls it", "[broad]", EVERY_STRATEGY) {
    TestType s{};
    s.fill(Scene::scattered, 700);
    Pairs confirmed;
    s.phase.for_each_pair([&](std::uint32_t i, std::uint32_t j) {
        for (const std::uint32_t id : s.overlapping(*s.oracle.boxes[i]))
            if (id == j) confirmed.push_back(pair_of(i, j));
    });
    CHECK(difference(sorted(confirmed), s.oracle.pairs()) == "");
}

TEMPLATE_TEST_CASE("A callback that returns false is the last", "[broad]", EVERY_STRATEGY) {
    TestType s{};
    s.fill(Scene::rods, 3000);
    for (const int wanted : {1, 30, 600}) {
        int pairs = 0;
        int boxes = 0;
        int cells = 0;
        s.phase.query(s.cube(-99, 99), [&](std::uint32_t) { return ++boxes < wanted; });
        s.phase.for_each_pair([&](std::uint32_t, std::uint32_t) { return ++pairs < wanted; });
        s.phase.for_each_cell([&](const auto&, int) { return ++cells < 1; });
        CHECK(std::vector{pairs, boxes, cells} == std::vector{wanted, wanted, 1});
    }
}

TEMPLATE_TEST_CASE("A shortened ray finds the nearest box and none beyond", "[broad]", EVERY_STRATEGY) {
    using T = typename TestType::Number;
    TestType s{};
    for (std::uint32_t id = 0; id < 500; ++id) s.phase.insert(id, s.cube(id * 7 % 500, id * 7 % 500 + 0.5));
    const typename TestType::Line ray{typename TestType::Point(99.75), typename TestType::Point(1)};
    for (int pass = 0; pass < 2; ++pass, s.phase.update()) {
        T nearest = ray.max_t;
        s.phase.raycast(ray, [&](std::uint32_t id, T max_t) {
            const T t = static_cast<T>(id * 7 % 500) - T(99.75);
            CHECK((max_t == nearest && t < max_t));
            return nearest = t;
        });
        CHECK(nearest == T(0.25));

        int calls = 0;
        s.phase.raycast(ray, [&](std::uint32_t, T) { return ++calls, T(-1); });
        CHECK(calls == 1);
    }
}

TEMPLATE_TEST_CASE("A ray reaches across the whole range of numbers", "[broad]", EVERY_STRATEGY) {
    using Point = typename TestType::Point;
    using Limits = std::numeric_limits<typename TestType::Number>;
    TestType s{};
    s.phase.insert(0, {Point(Limits::max() / 4 * 3), Point(Limits::max())});
    s.phase.insert(1, {Point(Limits::min()), Point(Limits::min())});
    s.phase.update();
    CHECK(s.touched(s.phase, {Point(Limits::lowest()), Point(Limits::max()), 2}) == Ids{0, 1});
    CHECK(s.touched(s.phase, {Point(0), Point(Limits::min() / 1024), 1024}) == Ids{1});
    CHECK(s.touched(s.phase, {Point(0), Point(1), -1}).empty());
}

TEMPLATE_TEST_CASE("A copy goes on exactly as its original, in the same memory", "[broad]", EVERY_STRATEGY) {
    CountingMemory memory;
    {
        TestType original{typename TestType::Phase(&memory)};
        original.fill(Scene::dust, 600);
        original.phase.update();
        original.churn(Scene::dust, 10);

        const std::size_t before = memory.bytes;
        TestType copy = original;
        CHECK(memory.bytes > before);
        TestType assigned{};
        assigned.fill(Scene::tiles, 900);
        assigned = original;

        original.churn(Scene::rods, 100);
        const Pairs expected = original.pairs_in(original.phase);
        for (TestType* other : {&copy, &assigned}) {
            other->churn(Scene::rods, 100);
            CHECK(other->pairs_in(other->phase) == expected);
        }

        TestType moved = std::move(original);
        copy = std::move(moved);
        CHECK(copy.pairs_in(copy.phase) == assigned.pairs_in(assigned.phase));
        // NOLINTNEXTLINE(bugprone-use-after-move): a broad phase that was moved from is empty and usable.
        for (TestType* emptied : {&original, &moved}) {
            emptied->oracle = {};
            emptied->check_under_churn(Scene::scattered, 200);
        }
    }
    CHECK(memory.bytes == 0);
}

TEMPLATE_TEST_CASE("A copy grows a box at a time through every size at which its arrays are full", "[broad]",
                   EVERY_INDEX) {
    // A copy has less room to spare than its original. A read past the last box shows under a sanitizer.
    TestType original;
    original.fill(Scene::tiles, 70);
    for (std::uint32_t id = 3; id < 70; ++id) original.take(id);
    TestType copy = original;
    for (std::uint32_t id = 3; id < 70; ++id) {
        copy.put(id, TestType::cube(id, id + 2));
        copy.check_pairs();
    }
}

TEMPLATE_TEST_CASE("Memory is in proportion to the boxes, and a warm frame takes no more", "[broad]", EVERY_STRATEGY) {
    constexpr std::uint32_t count = 1500;
    for (const NamedScene& named : all_scenes) {
        INFO(named.name);
        CountingMemory memory;
        TestType s{typename TestType::Phase(&memory)};
        std::size_t warm = 0;
        for (int frame = 0; frame < 8; ++frame) {
            s.fill(named.scene, count);
            s.phase.for_each_pair([](std::uint32_t, std::uint32_t) {});
            if (frame == 2) warm = memory.allocations;
        }
        CHECK(warm > 0);
        CHECK(memory.allocations == warm);
        CHECK(memory.bytes < count * 400);
    }
}

TEMPLATE_TEST_CASE("No cell size or bounds can make a grid wrong", "[broad]", Grid2, Grid3d) {
    using T = typename TestType::Number;
    using Limits = std::numeric_limits<T>;
    const T sizes[] = {1, T(0.3), 7, 0, -1, Limits::denorm_min(), Limits::max(), Limits::quiet_NaN()};
    const typename TestType::Box bounds[] = {TestType::cube(-20, 20), TestType::cube(1e30, 2e30),
                                             TestType::cube(1, -1)};
    for (const T size : sizes)
        for (const auto& box : bounds)
            for (const Scene scene : {Scene::tiles, Scene::hostile})
                TestType{typename TestType::Phase(size, box)}.check_under_churn(scene, 150);
}

TEMPLATE_TEST_CASE("No bounds can make a tree wrong", "[broad]", Tree2, Tree3d) {
    const double endless = std::numeric_limits<double>::infinity();
    for (const auto& box : {TestType::cube(-20, 20), TestType::cube(1e30, 2e30), TestType::cube(0, 1e-30),
                            TestType::cube(1, -1), TestType::cube(-endless, endless), TestType::cube(0, std::nan(""))})
        for (const Scene scene : {Scene::tiles, Scene::every_scale})
            TestType{typename TestType::Phase(box)}.check_under_churn(scene, 300);
}

TEST_CASE("A grid lists each occupied cell once, at the given size and place", "[broad]") {
    UniformGrid<2> grid(4, {{1, 1}, {9, 9}});
    grid.insert(0, {{2, 2}, {3, 3}});
    grid.insert(1, {{3, 3}, {6, 6}});
    grid.insert(2, {{-2, 6}, {-1, 7}});
    grid.update();
    std::vector<Aabb<2>> cells;
    grid.for_each_cell([&](const Aabb<2>& cell, int) { cells.push_back(cell); });
    CHECK(cells.size() == 2);
    CHECK(std::count(cells.begin(), cells.end(), Aabb<2>{{1, 1}, {5, 5}}) == 1);
    CHECK(std::count(cells.begin(), cells.end(), Aabb<2>{{-3, 5}, {1, 9}}) == 1);
}

TEST_CASE("A tree's cells halve with each level, and its leaves are small", "[broad]") {
    Tree2 s{graze::Quadtree(Tree2::cube(-30, 30))};
    s.fill(Scene::scattered, 2000);
    s.phase.update();
    std::vector<int> fewest(2000, 2000);
    s.phase.for_each_cell([&](const Aabb<2>& cell, int level) {
        CHECK(cell.size() == graze::Vec2(std::ldexp(60.0F, -level)));
        CHECK(std::fmod(cell.min.x + 30, cell.size().x) == 0);
        Ids inside;
        for (std::uint32_t id = 0; id < 2000; ++id)
            if (contains(cell, s.oracle.boxes[id]->center())) inside.push_back(id);
        CHECK_FALSE(inside.empty());
        for (const std::uint32_t id : inside) fewest[id] = std::min(fewest[id], static_cast<int>(inside.size()));
    });
    CHECK(*std::max_element(fewest.begin(), fewest.end()) <= 64);
}

TEST_CASE("The concept refuses a wrong dimension or number type", "[broad]") {
    STATIC_REQUIRE(graze::BroadPhase<graze::Octree, 3>);
    STATIC_REQUIRE_FALSE(graze::BroadPhase<graze::Octree, 2>);
    STATIC_REQUIRE_FALSE(graze::BroadPhase<graze::Octree, 3, double>);
}
