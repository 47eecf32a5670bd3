#pragma once

#include <graze/core/detail/attributes.hpp>

#include <atomic>
#include <concepts>
#include <mutex>

namespace graze::detail {

/// Work that waits for the first `const` call that needs it. Of several threads, one does it and the others wait.
class Deferred {
public:
    Deferred() = default;
    Deferred(const Deferred& other) noexcept : is_due_(other.is_due_.load(std::memory_order_relaxed)) {}
    Deferred& operator=(const Deferred& other) noexcept { // NOLINT(bugprone-unhandled-self-assignment)
        is_due_.store(other.is_due_.load(std::memory_order_relaxed), std::memory_order_relaxed);
        return *this;
    }
    ~Deferred() = default;

    GRAZE_DETAIL_INLINE void request() { is_due_.store(true, std::memory_order_relaxed); }

    template <std::invocable Work>
    GRAZE_DETAIL_INLINE void finish(const Work& work) const {
        if (!is_due_.load(std::memory_order_acquire)) [[likely]]
            return;
        const std::lock_guard lock(mutex_);
        if (is_due_.load(std::memory_order_relaxed)) work();
        is_due_.store(false, std::memory_order_release);
    }

    /// Keeps the work from running, for one who reads what it writes.
    [[nodiscard]] std::unique_lock<std::mutex> hold() const { return std::unique_lock(mutex_); }

private:
    mutable std::atomic<bool> is_due_ = false;
    mutable std::mutex mutex_;
};

} // namespace graze::detail
