#pragma once

#include <algorithm>
#include <cstddef>
#include <memory_resource>

namespace expect {

/// Keeps account of what it hands out.
class CountingMemory : public std::pmr::memory_resource {
public:
    explicit CountingMemory(std::pmr::memory_resource* source = std::pmr::new_delete_resource()) : source_(source) {}

    std::size_t allocations = 0;
    std::size_t bytes = 0; ///< Held now.
    std::size_t peak = 0;  ///< The most bytes that were held at once.

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        ++allocations;
        bytes += size;
        peak = (std::max)(peak, bytes);
        return source_->allocate(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        bytes -= size;
        source_->deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::pmr::memory_resource* source_;
};

} // namespace expect
