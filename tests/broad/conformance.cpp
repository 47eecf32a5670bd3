#include "catch.hpp"
#include "oracle.hpp"
#include "scenes.hpp"

#include <graze/broad/brute_force.hpp>
#include <graze/broad/orthtree.hpp>
#include <graze/broad/uniform_grid.hpp>

#include <memory_resource>

using namespace broad_test;
using graze::Aabb;
using graze::BruteForce;
using graze::Orthtree;
using graze::Ray;
using graze::UniformGrid;

namespace {

/// A strategy with the helpers that the tests share.
template <template <int, class> class Strategy, int D, class T>
struct Subject {
    using Phase = Strategy<D, T>;
    using Box = Aabb<D, T>;
    using Point = graze::Vec<D, T>;
    using Number = T;
    using Line = Ray<D, T>;
    static_assert(graze::BroadPhase<Phase, D, T>);

    Phase phase;
    Oracle<D, T> oracle{};
    Random random{7};

    static Box cube(double low, double high) { return {Point(static_cast<T>(low)), Point(static_cast<T>(high))}; }

    static Pairs pairs_in(Phase& b) {
        Pairs found;
        b.for_each_pair([&](std::uint32_t i, std::uint32_t j) { found.push_back(pair_of(i, j)); });
        return found;
    }

    [[nodiscard]] Ids overlapping(const Box& box) const {
        Ids found;
        phase.query(box, [&](std::uint32_t id) { found.push_back(id); });
        return sorted(found);
    }

    template <class B>
    static Ids touched(const B& b, const Line& ray) {
        Ids found;
        b.raycast(ray, [&](std::uint32_t id, T max_t) { return found.push_back(id), max_t; });
        return sorted(found);
    }

    void fill(Scene scene, std::uint32_t count) {
        oracle.boxes.resize(count);
        for (std::uint32_t id = 0; id < count; ++id) put(id, random_box<D, T>(scene, random));
    }

    void put(std::uint32_t id, const Box& box) {
        const bool accepted = oracle.boxes[id] ? phase.move(id, box) : phase.insert(id, box);
        if (!accepted) FAIL("id " << id << " was refused");
        oracle.boxes[id] = box;
    }

    void churn(Scene scene, std::uint32_t changes) {
        for (std::uint32_t i = 0; i < changes; ++i) {
            const std::uint32_t id = random.below(static_cast<std::uint32_t>(oracle.boxes.size()));
            if (random.below(4) != 0) put(id, random_box<D, T>(scene, random));
            else if (phase.remove(id) == oracle.boxes[id].has_value()) oracle.boxes[id].reset();
            else FAIL("remove is wrong about id " << id);
        }
    }

    Box some_box(Scene scene) {
        const auto& stored = oracle.boxes[random.below(static_cast<std::uint32_t>(oracle.boxes.size()))];
        return stored ? *stored : random_box<D, T>(scene, random);
    }

    void check_searches(Scene scene, int count) {
        BruteForce<D, T> plain;
        for (std::uint32_t id = 0; id < oracle.boxes.size(); ++id)
            if (oracle.boxes[id]) plain.insert(id, *oracle.boxes[id]);
        plain.update();

        for (int i = 0; i < count; ++i) {
            const Box a = some_box(scene);
            const Box b = some_box(scene);
            const Box region = i % 4 == 0 ? merge(a, b) : i % 4 == 1 ? expand(a, 2) : random_box<D, T>(scene, random);
            REQUIRE(overlapping(region) == oracle.overlapping(region));

            const Line ray = random_ray(a, b, random);
            const Ids found = touched(phase, ray);
            const Ids required = oracle.touched(ray, 0);
            const Ids allowed = oracle.touched(ray, 16 * static_cast<long double>(std::numeric_limits<T>::epsilon()));
            REQUIRE(std::includes(found.begin(), found.end(), required.begin(), required.end()));
            REQUIRE(std::includes(allowed.begin(), allowed.end(), found.begin(), found.end()));
            REQUIRE(found == touched(plain, ray));
        }
    }

    void check_pairs() {
        const bool same = sorted(pairs_in(phase)) == oracle.pairs();
        REQUIRE(same);
    }

    void check_under_churn(Scene scene, std::uint32_t count) {
        fill(scene, count);
        for (const std::uint32_t changes : {0U, 3U, count / 12, count}) {
            churn(scene, changes);
            check_searches(scene, 6);
            phase.update();
            check_searches(scene, 10);
            check_pairs();
        }
    }
};

class CountingMemory : public std::pmr::memory_resource {
public:
    std::size_t allocations = 0;
    std::size_t bytes = 0;

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        ++allocations;
        bytes += size;
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        bytes -= size;
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

using Brute2 = Subject<BruteForce, 2, float>;
using Brute3d = Subject<BruteForce, 3, double>;
using Grid2 = Subject<UniformGrid, 2, float>;
using Grid3 = Subject<UniformGrid, 3, float>;
using Grid2d = Subject<UniformGrid, 2, double>;
using Grid3d = Subject<UniformGrid, 3, double>;
using Tree2 = Subject<Orthtree, 2, float>;
using Tree3 = Subject<Orthtree, 3, float>;
using Tree2d = Subject<Orthtree, 2, double>;
using Tree3d = Subject<Orthtree, 3, double>;

#define EVERY_VARIANT Brute2, Brute3d, Grid2, Grid3, Grid2d, Grid3d, Tree2, Tree3, Tree2d, Tree3d
#define EVERY_STRATEGY Brute2, Grid3, Tree2

} // namespace

TEMPLATE_TEST_CASE("A broad phase agrees with plain loops under churn", "[broad]", EVERY_VARIANT) {
    for (const NamedScene& named : all_scenes) {
        for (const std::uint32_t count : {1U, 9U, 70U, 700U}) {
            INFO(named.name << ", " << count << " boxes");
            TestType{}.check_under_churn(named.scene, count);
        }
    }
}

TEMPLATE_TEST_CASE("A broad phase follows a scene that changes its nature", "[broad]", Grid2, Grid3, Tree3) {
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
        CHECK(copy.pairs_in(copy.phase) == expected);
        // NOLINTNEXTLINE(bugprone-use-after-move): a broad phase that was moved from is empty and usable.
        for (TestType* emptied : {&original, &moved}) {
            emptied->oracle = {};
            emptied->check_under_churn(Scene::scattered, 200);
        }
    }
    CHECK(memory.bytes == 0);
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
