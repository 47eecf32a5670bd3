#pragma once

#include <graze/core/detail/memory/resource.hpp>

#include <cstddef>

namespace graze::detail {

/// For std::allocate_shared: adds `tail_bytes` to its one allocation, and writes where they start to `*tail`.
template <class X>
struct TailAllocator {
    using value_type = X;

    std::pmr::memory_resource* memory;
    std::size_t tail_bytes;
    void** tail;

    TailAllocator(std::pmr::memory_resource* resource, std::size_t bytes, void** start)
        : memory(resource), tail_bytes(bytes), tail(start) {}

    template <class Y>
    TailAllocator(const TailAllocator<Y>& other) : TailAllocator(other.memory, other.tail_bytes, other.tail) {}

    [[nodiscard]] X* allocate(std::size_t count) const {
        X* head = static_cast<X*>(memory->allocate(count * sizeof(X) + tail_bytes, alignof(X)));
        *tail = head + count;
        return head;
    }

    void deallocate(X* head, std::size_t count) const {
        memory->deallocate(head, count * sizeof(X) + tail_bytes, alignof(X));
    }

    template <class Y>
    bool operator==(const TailAllocator<Y>& other) const {
        return memory == other.memory && tail_bytes == other.tail_bytes;
    }
};

} // namespace graze::detail
