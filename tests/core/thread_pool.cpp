#include "catch.hpp"

#include <graze/core/thread_pool.hpp>

#include <algorithm>
#include <set>

using graze::ThreadPool;

namespace {

static_assert(graze::Executor<ThreadPool>);

/// The counters are plain, so that a thread sanitizer sees any task that the call does not wait for.
bool runs_each_task_once(ThreadPool& pool, std::size_t count) {
    std::vector<int> runs(count);
    pool(count, [&](std::size_t i) { ++runs.at(i); });
    return runs == std::vector<int>(count, 1);
}

/// Not `std::latch`, which can miss its wake-up in MinGW's libstdc++ 12.
void wait_for_zero(const std::atomic<int>& count) {
    while (count != 0) std::this_thread::yield();
}

} // namespace

TEST_CASE("A pool runs each task once, call after call", "[thread_pool]") {
    for (const std::size_t threads : {0U, 1U, 2U, 5U}) {
        ThreadPool pool(threads);
        CHECK(pool.thread_count() == std::max<std::size_t>(threads, 1));
        for (int round = 0; round < 50; ++round)
            for (const std::size_t count : {0U, 1U, 2U, 3U, 64U, 5000U}) REQUIRE(runs_each_task_once(pool, count));
    }
    CHECK(ThreadPool().thread_count() == std::max(std::thread::hardware_concurrency(), 1U));
}

TEST_CASE("Every thread of a pool works, the caller too, also after a sleep", "[thread_pool]") {
    constexpr int threads = 4;
    ThreadPool pool(threads);
    for (const int pause : {0, 0, 20, 20}) {
        std::this_thread::sleep_for(std::chrono::milliseconds(pause));
        std::atomic<int> unstarted = threads;
        std::vector<std::thread::id> ran_on(threads);
        pool(threads, [&](std::size_t i) {
            --unstarted;
            wait_for_zero(unstarted);
            ran_on[i] = std::this_thread::get_id();
        });
        CHECK(std::set(ran_on.begin(), ran_on.end()).size() == threads);
        CHECK(std::count(ran_on.begin(), ran_on.end(), std::this_thread::get_id()) == 1);
    }
}

TEST_CASE("A long task holds up no other", "[thread_pool]") {
    constexpr int others = 99;
    ThreadPool pool(2);
    std::atomic<int> unfinished = others;
    std::vector<std::thread::id> ran_on(others + 1);
    pool(ran_on.size(), [&](std::size_t i) {
        ran_on[i] = std::this_thread::get_id();
        if (i == 0) wait_for_zero(unfinished);
        else --unfinished;
    });
    CHECK(std::count(ran_on.begin(), ran_on.end(), ran_on[0]) == 1);
}

TEST_CASE("A task may call its own pool", "[thread_pool]") {
    ThreadPool pool(3);
    std::atomic<int> right = 0;
    pool(200, [&](std::size_t) { right += runs_each_task_once(pool, 50); });
    CHECK(right == 200);
}

TEST_CASE("Several threads may call one pool", "[thread_pool]") {
    ThreadPool pool(3);
    std::atomic<int> right = 0;
    std::vector<std::thread> callers(4);
    for (std::thread& caller : callers)
        caller = std::thread([&] {
            for (int call = 0; call < 500; ++call) right += runs_each_task_once(pool, 300);
        });
    for (std::thread& caller : callers) caller.join();
    CHECK(right == 2000);
}
