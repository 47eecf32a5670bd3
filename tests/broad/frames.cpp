// What a broad phase must do from frame to frame, at size, and on threads.

#include "crowd.hpp"

#include <graze/core/thread_pool.hpp>

using namespace broad_test;

namespace {

void in_reverse(std::size_t count, const graze::Task& task) {
    while (count != 0) task(--count);
}

/// Every way to run the tasks, on the calling thread or on several.
struct Executors {
    graze::ThreadPool two{2}, five{5};
    const AnyExecutor all[3] = {in_reverse, std::ref(two), std::ref(five)};
};

/// Makes each frame's changes with `step(index of the twin)`, and holds the twins on executors to the one without.
/// All get the same calls, because the order may depend on what came before. Returns the pairs.
template <class S, class Step>
Pairs check_twins(std::vector<S>& twins, const Executors& executors, const Step& step) {
    for (std::size_t i = 0; i < twins.size(); ++i) step(i);
    Pairs expected = S::pairs_in(twins.back().phase);
    for (std::size_t i = 0; i + 1 < twins.size(); ++i) {
        INFO("executor " << i);
        REQUIRE(difference(S::pairs_in(twins[i].phase, executors.all[i]), expected) == "");
    }
    return expected;
}

constexpr std::size_t twin_count = std::extent_v<decltype(Executors::all)> + 1;

} // namespace

TEMPLATE_TEST_CASE("Boxes may rest, wake, jump, leave and return", "[broad]", EVERY_INDEX, Default2d) {
    for (const NamedScene& named :
         {NamedScene{Scene::scattered, "scattered"}, NamedScene{Scene::tiles, "tiles"}, NamedScene{Scene::dust, "dust"},
          NamedScene{Scene::hostile, "hostile"}, NamedScene{Scene::distant, "distant"}}) {
        TestType s{};
        Crowd crowd(s, named.scene, named.scene == Scene::scattered ? 3000 : 600);
        for (int frame = 0; frame < crowd.frames; ++frame) {
            INFO(named.name << ", frame " << frame);
            crowd.step();
            if (frame % 3 == 0) s.check_searches(named.scene, 3);
            s.check_pairs();
            if (frame % 2 == 0) s.check_searches(named.scene, 3);
        }
    }
}

TEMPLATE_TEST_CASE("A copy made among resting boxes goes on as its original", "[broad]", Bvh3, Default2, Default3) {
    TestType original{};
    Crowd crowd(original, Scene::scattered, 1500);
    for (int frame = 0; frame < 15; ++frame) crowd.step(), original.pairs_in(original.phase);
    TestType copy = original;
    Crowd copied_crowd(copy, crowd);
    for (int frame = 0; frame < 25; ++frame) {
        crowd.step();
        copied_crowd.step();
        REQUIRE(difference(copy.pairs_in(copy.phase), original.pairs_in(original.phase)) == "");
    }
    original.phase.clear();
    original.oracle = {};
    original.check_under_churn(Scene::tiles, 300);
}

TEMPLATE_TEST_CASE("Ids may come and go in the middle of a long run of busy frames", "[broad]", Grid2, Bvh3, Default2,
                   Default3) {
    constexpr std::uint32_t count = 400;
    TestType s{};
    s.fill(Scene::scattered, count);
    const auto jump = [&](std::uint32_t id) {
        s.put(id, random_box<TestType::dimension, typename TestType::Number>(Scene::scattered, s.random));
    };
    for (std::uint32_t frame = 0; frame < 40; ++frame) {
        INFO("frame " << frame);
        const std::uint32_t movers = frame < 22 ? count : 40;
        for (std::uint32_t id = 0; id < movers; ++id) jump(id);
        // The last id can leave with the others staying in place; any other reorders the store.
        const std::uint32_t leaver = frame < 12 ? count - 1 : frame;
        s.take(leaver);
        CHECK_FALSE(s.phase.move(leaver, s.cube(0, 1)));
        CHECK_FALSE(s.phase.move(count, s.cube(0, 1)));
        jump(count - 2);
        jump(leaver);
        s.check_searches(Scene::scattered, 3);
        s.check_pairs();
    }
}

TEMPLATE_TEST_CASE("Moves and searches may alternate, with no update", "[broad]", EVERY_STRATEGY) {
    TestType s{};
    s.fill(Scene::scattered, 1500);
    for (int i = 1; i <= 3000; ++i) {
        s.churn(Scene::scattered, 1);
        const auto region = s.some_box(Scene::scattered);
        REQUIRE(s.overlapping(region) == s.oracle.overlapping(region));
        if (i % 100 == 0) s.check_searches(Scene::scattered, 2);
        if (i % 1000 == 0) s.check_pairs();
    }
}

TEMPLATE_TEST_CASE("A loop of moves and queries absorbs its changes as it goes", "[broad]", EVERY_INDEX) {
    constexpr std::uint32_t count = 4000;
    TestType s{};
    s.fill(Scene::wide, count);
    s.phase.update();
    for (std::uint32_t id = 0; id < count; ++id) {
        s.put(id, s.cube(id, id + 0.25));
        s.phase.query(s.cube(id, id), [](std::uint32_t) {});
    }
    // A box that every search must still test is listed as a cell of its own.
    std::uint32_t waiting = 0;
    s.phase.for_each_cell(
        [&](const auto& cell, int level) { waiting += level == 0 && cell == s.cube(cell.min.x, cell.min.x + 0.25F); });
    CHECK(waiting < count / 8);
}

TEMPLATE_TEST_CASE("Tens of thousands of boxes pair rightly, in one order on any executor", "[broad]", EVERY_INDEX,
                   Sweep3) {
    const Executors executors;
    std::vector<TestType> twins(twin_count);
    for (const std::uint32_t changes : {0U, 30'000U, 300U, 10U, 10U, 10U}) {
        const Pairs found = check_twins(twins, executors, [&](std::size_t i) {
            if (changes == 0) twins[i].fill(Scene::wide, 30'000);
            twins[i].churn(Scene::wide, changes);
            for (const Scene odd : {Scene::dust, Scene::rods, Scene::hostile, Scene::clusters}) twins[i].churn(odd, 40);
        });
        REQUIRE(difference(sorted(found), twins[0].oracle.pairs()) == "");
        for (TestType& twin : twins) twin.check_searches(Scene::wide, 4);
    }
}

TEMPLATE_TEST_CASE("Every scene gives one order of pairs on any executor", "[broad]", EVERY_STRATEGY) {
    const Executors executors;
    std::vector<TestType> twins(twin_count);
    for (const NamedScene& named : all_scenes) {
        INFO(named.name);
        check_twins(twins, executors, [&](std::size_t i) { twins[i].fill(named.scene, 1500); });
    }
}

TEMPLATE_TEST_CASE("Resting and waking give one order of pairs on any executor", "[broad]", Bvh3, Sweep2, Default2,
                   Default3) {
    const Executors executors;
    std::vector<TestType> twins(twin_count);
    std::vector<Crowd<TestType>> crowds;
    for (TestType& twin : twins) crowds.emplace_back(twin, Scene::scattered, 2500);
    for (int frame = 0; frame < Crowd<TestType>::frames; ++frame) {
        INFO("frame " << frame);
        check_twins(twins, executors, [&](std::size_t i) { crowds[i].step(); });
    }
}

TEMPLATE_TEST_CASE("Stopping early on an executor gives the first pairs, on the calling thread, and loses none later",
                   "[broad]", EVERY_STRATEGY) {
    const Executors executors;
    const auto caller = std::this_thread::get_id();
    TestType s{};
    Crowd crowd(s, Scene::scattered, 3000);
    for (std::size_t frame = 0; frame < 24; ++frame) {
        crowd.step();
        TestType twin = s;
        Pairs expected = twin.pairs_in(twin.phase);
        expected.resize(frame % 4 == 0 ? 1 : expected.size() * (frame % 4) / 3);

        Pairs found;
        bool on_caller = true;
        const auto keep = [&](std::uint32_t i, std::uint32_t j) {
            on_caller = on_caller && std::this_thread::get_id() == caller;
            found.push_back(pair_of(i, j));
            return found.size() < expected.size();
        };
        s.phase.for_each_pair(keep, executors.all[frame % 3]);
        CHECK(on_caller);
        REQUIRE(difference(found, expected) == "");
        if (frame % 5 == 0) s.check_pairs();
    }
}

TEMPLATE_TEST_CASE("The executor is given work to share", "[broad]", EVERY_INDEX) {
    TestType s{};
    s.fill(Scene::wide, 30'000);
    std::size_t most_tasks = 0;
    s.pairs_in(s.phase, [&](std::size_t count, const graze::Task& task) {
        most_tasks = std::max(most_tasks, count);
        in_reverse(count, task);
    });
    CHECK(most_tasks >= 4);
}

TEMPLATE_TEST_CASE("Many threads may search at once, with changes pending", "[broad]", EVERY_STRATEGY) {
    TestType s{};
    s.fill(Scene::scattered, 1000);
    s.phase.update();
    s.churn(Scene::scattered, 20);
    std::atomic<int> right = 0;
    graze::ThreadPool(4)(1000, [&](std::size_t id) {
        const auto region = s.oracle.boxes[id].value_or(s.cube(0, 1));
        right += s.overlapping(region) == s.oracle.overlapping(region);
    });
    CHECK(right == 1000);
}

TEMPLATE_TEST_CASE("A warm frame allocates nothing, whether all move or few, on an executor or not", "[broad]",
                   EVERY_STRATEGY) {
    using Point = typename TestType::Point;
    graze::ThreadPool pool(2);
    for (const AnyExecutor& executor : {AnyExecutor(), AnyExecutor(std::ref(pool))}) {
        for (const std::uint32_t stride : {1U, 20U}) {
            INFO("one in " << stride << " moves, " << (executor ? "on a pool" : "alone"));
            CountingMemory memory;
            TestType s{typename TestType::Phase(&memory)};
            s.fill(Scene::scattered, 2000);
            std::size_t warm = 0;
            for (int frame = 0; frame < 80; ++frame) {
                for (std::uint32_t id = 0; id < 2000; id += stride) {
                    Point step(0);
                    step[static_cast<int>(id / stride % TestType::dimension)] = frame % 20 < 10 ? 0.125F : -0.125F;
                    s.put(id, {s.oracle.boxes[id]->min + step, s.oracle.boxes[id]->max + step});
                }
                s.pairs_in(s.phase, executor);
                if (frame == 39) warm = memory.allocations;
            }
            CHECK(memory.allocations == warm);
        }
    }
}
