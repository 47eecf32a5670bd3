#pragma once

#include <graze/core/executor.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace graze {

/// An `Executor` for programs that have no job system. Only its constructor allocates.
///
/// It serves one call at a time. A call that finds it busy, from another thread or from one of its own tasks, runs on
/// the calling thread alone.
class ThreadPool {
public:
    /// One thread for each that the hardware runs at once.
    ThreadPool() : ThreadPool(std::thread::hardware_concurrency()) {}

    /// `thread_count` includes the caller, so 0 and 1 start none. If the system refuses a thread, the program ends.
    explicit ThreadPool(std::size_t thread_count) noexcept : shares_(thread_count > 1 ? thread_count : 1) {
        for (std::size_t i = 1; i < thread_count; ++i) workers_.emplace_back([this, i] { serve(i); });
    }

    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    /// No call may be in progress.
    ~ThreadPool() {
        stopping_ = true;
        announce();
        for (std::thread& worker : workers_) worker.join();
    }

    /// Includes the caller.
    [[nodiscard]] std::size_t thread_count() const { return workers_.size() + 1; }

    /// Calls `task(i)` once for each i below `count`, and returns when all have finished. A task must not throw.
    void operator()(std::size_t count, const Task& task) noexcept {
        if (count < 2 || workers_.empty() || busy_.exchange(true)) {
            for (std::size_t i = 0; i < count; ++i) task(i);
            return;
        }
        task_ = &task;
        for (std::size_t i = 0; i < shares_.size(); ++i) {
            shares_[i].next = count * i / shares_.size();
            shares_[i].end = count * (i + 1) / shares_.size();
        }
        door_ = open;
        announce();
        run_tasks(0);

        // Only the workers that came in are waited for, so one that is slow to wake costs nothing.
        door_ -= open;
        while (!soon([&] { return door_ == 0; })) std::this_thread::yield();
        busy_ = false;
    }

private:
    static constexpr std::uint32_t open = std::uint32_t{1} << 31;
    static constexpr std::size_t cache_line = 64;
    /// Outlasts the gaps between the calls of one frame, but not the gap between frames.
    static constexpr std::chrono::microseconds patience{300};

    /// The tasks that one thread does first.
    struct Share {
        std::atomic<std::size_t> next = 0;
        std::size_t end = 0;
        char gap[cache_line]{};
    };

    /// Whether `condition` comes true within a fraction of a microsecond.
    template <class F>
    static bool soon(const F& condition) {
        constexpr int looks = 256;
        for (int i = 0; i < looks; ++i)
            if (condition()) return true;
        return false;
    }

    void announce() {
        ++news_;
        // A sleeper counts itself before it reads the news, so either it sees this change or it is seen here.
        if (sleepers_ == 0) return;
        const std::lock_guard lock(mutex_);
        wake_.notify_all();
    }

    void await_news(std::uint32_t known) {
        const auto has_news = [&] { return news_ != known; };
        const auto bedtime = std::chrono::steady_clock::now() + patience;
        do {
            if (soon(has_news)) return;
            std::this_thread::yield();
        } while (std::chrono::steady_clock::now() < bedtime);

        std::unique_lock lock(mutex_);
        ++sleepers_;
        wake_.wait(lock, has_news);
        --sleepers_;
    }

    bool enter() {
        for (std::uint32_t door = door_; (door & open) != 0;)
            if (door_.compare_exchange_weak(door, door + 1)) return true;
        return false;
    }

    /// A thread gets the same range in every call and then helps the others, so data mostly stays in one core's cache.
    void run_tasks(std::size_t own) {
        const Task task = *task_;
        for (std::size_t offset = 0; offset < shares_.size(); ++offset) {
            Share& share = shares_[(own + offset) % shares_.size()];
            for (std::size_t i = share.next++; i < share.end; i = share.next++) task(i);
        }
    }

    void serve(std::size_t own) {
        for (std::uint32_t known = news_; !stopping_; known = news_) {
            if (enter()) {
                run_tasks(own);
                --door_;
            }
            await_news(known);
        }
    }

    // The call in progress. Workers read these only between `enter` and leaving.
    const Task* task_ = nullptr;
    std::vector<Share> shares_;
    std::atomic<std::uint32_t> door_ = 0; ///< `open` while workers may join the call, plus the number inside.
    std::atomic<bool> busy_ = false;

    [[maybe_unused]] char gap_[cache_line]{}; ///< Keeps the polling of idle workers off the counters above.
    std::atomic<std::uint32_t> news_ = 0;     ///< Changes at each call, and to stop.
    std::atomic<std::uint32_t> sleepers_ = 0;
    std::atomic<bool> stopping_ = false;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<std::thread> workers_;
};

} // namespace graze
