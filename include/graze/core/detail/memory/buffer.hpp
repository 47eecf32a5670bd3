#pragma once

#include <graze/core/detail/memory/resource.hpp>
#include <graze/core/detail/simd/lanes.hpp>

#include <glm/vec2.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace graze::detail {

/// Safe to copy as bytes. Under GLM_FORCE_CTOR_INIT, GLM 0.9.9 writes out its vectors' copies, which do only that.
template <class X>
concept PlainData = std::is_trivially_copyable_v<X> ||
                    (!std::is_trivially_copyable_v<glm::vec<2, float>> && std::is_trivially_destructible_v<X>);

/// A growing array of plain data. Unlike std::pmr::vector, a copy keeps the memory resource, and growing within the
/// capacity is free: such elements hold zeros or earlier values. Assignment keeps the target's resource.
template <PlainData X, bool Zeroes = true>
class Buffer {
public:
    /// Null means the default resource.
    explicit Buffer(std::pmr::memory_resource* memory) : memory_(resource_or_default(memory)) {}
    Buffer(const Buffer& other) : memory_(other.memory_) { *this = other; }
    Buffer(Buffer&& other) noexcept : memory_(other.memory_) { trade(other); }
    ~Buffer() { release(); }

    Buffer& operator=(const Buffer& other) {
        if (this == &other) return *this;
        resize(other.size_);
        if (size_ != 0) std::memcpy(static_cast<void*>(data_), other.data_, size_ * sizeof(X));
        return *this;
    }

    // NOLINTNEXTLINE(performance-noexcept-move-constructor): between two memory resources it allocates.
    Buffer& operator=(Buffer&& other) {
        if (this == &other) return *this;
        if (memory_ == other.memory_) trade(other);
        else *this = other;
        other.clear();
        return *this;
    }

    [[nodiscard]] std::pmr::memory_resource* memory() const { return memory_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE X* data() { return data_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE const X* data() const { return data_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE X& operator[](std::size_t i) {
        GRAZE_ASSERT(i < size_, "an index is past the end of a buffer");
        return data_[i];
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE const X& operator[](std::size_t i) const {
        GRAZE_ASSERT(i < size_, "an index is past the end of a buffer");
        return data_[i];
    }
    [[nodiscard]] const X* begin() const { return data_; }
    [[nodiscard]] const X* end() const { return data_ + size_; }

    void clear() { size_ = 0; }

    GRAZE_DETAIL_INLINE void reserve(std::size_t count) {
        if (count > capacity_) [[unlikely]]
            grow(count);
    }

    void resize(std::size_t count) {
        reserve(count);
        size_ = count;
    }

    void assign_zeros(std::size_t count) {
        resize(count);
        if (count != 0) std::memset(static_cast<void*>(data_), 0, count * sizeof(X));
    }

    GRAZE_DETAIL_INLINE void push_back(X value) {
        reserve(size_ + 1);
        data_[size_++] = value;
    }

    /// A new last element to fill in, for large ones that are written one after another.
    [[nodiscard]] GRAZE_DETAIL_INLINE X& append() {
        reserve(size_ + 1);
        prefetch(data_ + lesser(size_ + 8, capacity_ - 1), sizeof(X));
        return data_[size_++];
    }

private:
    static constexpr std::size_t alignment = 64;

    GRAZE_DETAIL_OUTLINE void grow(std::size_t count) {
        // The headroom keeps a size that wavers from frame to frame from allocating again.
        const std::size_t capacity = greater(count + count / 8 + 8, capacity_ + capacity_ / 2);
        void* larger = memory_->allocate(capacity * sizeof(X), alignment);
        if constexpr (Zeroes) std::memset(larger, 0, capacity * sizeof(X));
        if (size_ != 0) std::memcpy(larger, data_, size_ * sizeof(X));
        release();
        data_ = static_cast<X*>(larger);
        capacity_ = capacity;
    }

    void release() {
        if (data_) memory_->deallocate(data_, capacity_ * sizeof(X), alignment);
    }

    void trade(Buffer& other) {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    std::pmr::memory_resource* memory_;
    X* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

/// A `Buffer` whose new elements hold anything. Room that is never used then takes up no physical memory.
template <PlainData X>
using RawBuffer = Buffer<X, false>;

} // namespace graze::detail
