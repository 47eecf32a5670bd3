#pragma once

#include <graze/broad/detail/counting_sort.hpp>

#include <bit>
#include <cstdint>

namespace graze::detail {

/// Sorts keys that are below 2 to the power of `bits`, by radix.
GRAZE_DETAIL_OUTLINE inline void sort_keys(Buffer<std::uint64_t>& keys, Buffer<std::uint64_t>& spare, int bits) {
    constexpr int most_bits = 10;
    spare.resize(keys.size());
    if (keys.size() < 2) return;
    const int widest = clamped(static_cast<int>(std::bit_width(keys.size())), 4, most_bits);
    const int passes = (bits + widest - 1) / widest;
    const int width = (bits + passes - 1) / passes;
    const std::uint32_t mask = (1U << width) - 1;
    Buffer<std::uint64_t>* from = &keys;
    Buffer<std::uint64_t>* to = &spare;
    for (int shift = 0; shift < bits; shift += width) {
        std::uint32_t starts[1 << most_bits];
        std::memset(starts, 0, greater(mask + 1, 8U) * sizeof *starts);
        for (const std::uint64_t key : *from) ++starts[key >> shift & mask];
        counts_to_starts(starts, mask + 1, 0);
        const std::uint64_t* const unsorted = from->data();
        scatter(*from, [=](std::size_t n) { return unsorted[n] >> shift & mask; }, starts, to->data());
        std::swap(from, to);
    }
    if (from != &keys) keys = spare;
}

} // namespace graze::detail
