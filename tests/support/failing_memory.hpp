#pragma once

#include <cstddef>
#include <memory_resource>
#include <new>

namespace expect {

/// Can be made to refuse one allocation. Without exceptions it never does.
class FailingMemory : public std::pmr::memory_resource {
public:
    std::size_t allocations = 0;

    /// Makes the call with its first allocation refused, then with its second, and so on until it succeeds.
    /// `check_unchanged()` follows each failure. Returns how many there were.
    template <class Call, class Check>
    int persist(Call call, [[maybe_unused]] Check check_unchanged) {
        int failures = 0;
#ifdef __cpp_exceptions
        for (;; ++failures) {
            // What a failed call has allocated it mostly keeps, so the count rises slowly.
            left_ = failures / 24;
            try {
                call();
                break;
            } catch (const std::bad_alloc&) {
                check_unchanged();
            }
        }
        left_ = -1;
#else
        call();
#endif
        return failures;
    }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        ++allocations;
#ifdef __cpp_exceptions
        if (left_ >= 0 && left_-- == 0) throw std::bad_alloc();
#endif
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    [[maybe_unused]] int left_ = -1;
};

} // namespace expect
