#pragma once

#include <graze/core/detail/attributes.hpp>

#include <atomic>
#include <cstdint>

namespace graze::detail {

/// Counts the changed boxes that searches have had to test one by one, so that the next change can tell when a rebuild
/// has become the cheaper way. Without it, a move could not tell a frame of moves from a loop of moves and queries.
///
/// It is the one thing that a const call writes. It is atomic, and no answer depends on it.
class Backlog {
public:
    Backlog() = default;
    Backlog(const Backlog& other) : tests_(other.tests()) {}
    Backlog& operator=(const Backlog& other) { // NOLINT(bugprone-unhandled-self-assignment)
        tests_.store(other.tests(), std::memory_order_relaxed);
        return *this;
    }
    ~Backlog() = default;

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint64_t tests() const { return tests_.load(std::memory_order_relaxed); }
    void add(std::uint64_t tests) const { tests_.fetch_add(tests, std::memory_order_relaxed); }
    void clear() { tests_.store(0, std::memory_order_relaxed); }

private:
    mutable std::atomic<std::uint64_t> tests_ = 0;
};

} // namespace graze::detail
