#pragma once

#include <graze/core/detail/math/scalar.hpp>
#include <graze/core/detail/memory/resource.hpp>

#include <cstddef>
#include <cstring>
#include <utility>

namespace graze::detail {

/// Working memory for one job, which is all given back at its end. A small job never leaves the stack.
class Scratch {
public:
    explicit Scratch(std::pmr::memory_resource* memory) : memory_(memory) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    ~Scratch() {
        while (newest_ != nullptr) {
            Block* block = std::exchange(newest_, newest_->older);
            memory_->deallocate(block, block->bytes, alignof(Block));
        }
    }

    /// Room for `count` elements of plain data, with no values.
    template <class X>
    [[nodiscard]] GRAZE_DETAIL_INLINE X* take(std::size_t count) {
        const std::size_t bytes = count * sizeof(X);
        if (bytes + alignof(X) > room_) [[unlikely]]
            add_block(bytes + alignof(X));
        void* start = std::align(alignof(X), bytes, free_, room_);
        free_ = static_cast<std::byte*>(free_) + bytes;
        room_ -= bytes;
        return static_cast<X*>(start);
    }

    template <class X>
    [[nodiscard]] X* take_zeros(std::size_t count) {
        return static_cast<X*>(std::memset(take<X>(count), 0, count * sizeof(X)));
    }

private:
    struct Block {
        Block* older;
        std::size_t bytes;
    };

    GRAZE_DETAIL_OUTLINE void add_block(std::size_t bytes) {
        constexpr std::size_t least_bytes = 16384;
        room_ = bytes > least_bytes ? bytes : least_bytes;
        const Block block{newest_, sizeof(Block) + room_};
        newest_ = ::new (memory_->allocate(block.bytes, alignof(Block))) Block(block);
        free_ = newest_ + 1;
    }

    std::pmr::memory_resource* memory_;
    Block* newest_ = nullptr;
    std::byte local_[4096];
    void* free_ = local_;
    std::size_t room_ = sizeof(local_);
};

/// A growing array of plain data in a `Scratch`.
template <class X>
class ScratchList {
public:
    ScratchList(Scratch& scratch, std::uint32_t capacity)
        : scratch_(scratch), data_(scratch.take<X>(capacity)), capacity_(capacity) {}
    ScratchList(const ScratchList&) = delete;
    ScratchList& operator=(const ScratchList&) = delete;
    ~ScratchList() = default;

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t size() const { return static_cast<std::uint32_t>(size_); }
    [[nodiscard]] GRAZE_DETAIL_INLINE std::size_t capacity() const { return capacity_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE X* begin() const { return data_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE X* end() const { return data_ + size_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE X& operator[](std::size_t i) const {
        GRAZE_ASSERT(i < size_, "an index is past the end of a list");
        return data_[i];
    }

    GRAZE_DETAIL_INLINE void reserve(std::size_t count) {
        if (count > capacity_) [[unlikely]]
            grow(count);
    }

    /// New elements have no values.
    GRAZE_DETAIL_INLINE void resize(std::size_t count) {
        reserve(count);
        size_ = count;
    }

    GRAZE_DETAIL_INLINE void push_back(X value) {
        resize(size_ + 1);
        data_[size_ - 1] = value;
    }

    GRAZE_DETAIL_INLINE X pop_back() { return data_[--size_]; }

private:
    GRAZE_DETAIL_OUTLINE void grow(std::size_t count) {
        capacity_ = greater(count, 2 * capacity_);
        void* larger = scratch_.take<X>(capacity_);
        data_ = static_cast<X*>(std::memcpy(larger, data_, size_ * sizeof(X)));
    }

    Scratch& scratch_;
    X* data_;
    std::size_t size_ = 0;
    std::size_t capacity_;
};

} // namespace graze::detail
