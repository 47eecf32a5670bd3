#pragma once

#include <graze/broad/detail/counting_sort.hpp>

#include <bit>
#include <cstdint>

namespace graze::detail {

/// Sorts numbered keys by radix, keeping equal ones in order.
class KeySort {
public:
    struct Item {
        std::uint64_t key;
        std::uint32_t number;
    };

    explicit KeySort(std::pmr::memory_resource* memory) : items_(memory), spare_(memory) {}

    /// `key_of(n)` is below 2 to the power of `bits`.
    template <class KeyOf>
    const Buffer<Item>& sort(std::size_t count, int bits, KeyOf key_of) {
        items_.resize(count);
        spare_.resize(count);
        for (std::uint32_t n = 0; n < count; ++n) items_[n] = {key_of(n), n};
        if (count < 2) return items_;
        const int widest = clamped(static_cast<int>(std::bit_width(count)), 4, most_bits);
        const int passes = (bits + widest - 1) / widest;
        const int width = (bits + passes - 1) / passes;
        const std::uint32_t mask = (1U << width) - 1;
        Buffer<Item>* from = &items_;
        Buffer<Item>* to = &spare_;
        for (int shift = 0; shift < bits; shift += width) {
            std::uint32_t starts[1 << most_bits];
            std::memset(starts, 0, (mask + 1) * sizeof *starts);
            for (const Item& item : *from) ++starts[item.key >> shift & mask];
            for (std::uint32_t digit = 0, total = 0; digit <= mask; ++digit)
                total += std::exchange(starts[digit], total);
            const Item* const unsorted = from->data();
            scatter(*from, [=](std::size_t n) { return unsorted[n].key >> shift & mask; }, starts, to->data());
            std::swap(from, to);
        }
        return *from;
    }

private:
    static constexpr int most_bits = 11;

    Buffer<Item> items_;
    Buffer<Item> spare_;
};

} // namespace graze::detail
