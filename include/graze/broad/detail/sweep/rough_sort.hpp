#pragma once

#include <graze/broad/detail/sweep/column_entries.hpp>

namespace graze::detail {

/// Orders entries by a coordinate to within a few places, by counting sort. The sweep needs no more.
template <Scalar T>
struct RoughSort {
    static constexpr int depth_limit = 3;

    /// Scratch for `count` entries is `room_for(count)` numbers, and `words_for_each` times as many words.
    [[nodiscard]] static constexpr std::size_t room_for(std::size_t count) { return count + 2 * box_lanes; }
    static constexpr std::size_t words_for_each = depth_limit + 3;

    const T* coordinates; ///< By position, `stride` apart.
    std::size_t stride;
    T* numbers;
    std::uint32_t* words;

    void operator()(std::uint32_t* entries, std::uint32_t count, int depth = 0) const {
        using L = Lanes<T, box_lanes>;
        using I = Lanes<std::int32_t, box_lanes>;
        if (count <= 4) return;
        T* const xs = numbers;
        std::uint32_t* const starts = words;
        std::uint32_t* const keys = starts + room_for(count);
        std::uint32_t* const unsorted = keys + room_for(count);
        for (std::uint32_t i = 0; i < count; ++i) xs[i] = coordinates[(entries[i] & ~continues) * stride];
        L(xs[0]).store(xs + count);

        L low(xs[0]);
        L high = low;
        for (std::uint32_t i = 0; i < count; i += box_lanes) {
            low = lesser(low, L::load(xs + i));
            high = greater(high, L::load(xs + i));
        }
        low = low.least();
        const T extent = (high.greatest() - low).first();
        if (!(extent > smallest<T> * 0x1p30f)) return;
        const auto last = static_cast<T>(count - 1);
        const L scale(last / extent);
        for (std::uint32_t i = 0; i < count; i += box_lanes) {
            const auto at = [&](std::uint32_t* array) { return reinterpret_cast<std::int32_t*>(array + i); };
            clamped(((L::load(xs + i) - low) * scale).truncated(), I(0), I(static_cast<std::int32_t>(count - 1)))
                .store(at(keys));

            I(0).store(at(starts));
        }

        std::memcpy(unsorted, entries, count * sizeof *entries);
        const auto load = [&](std::size_t i) GRAZE_DETAIL_LAMBDA { return Keyed{keys[i], unsorted[i]}; };
        const auto place = [&](Keyed item) GRAZE_DETAIL_LAMBDA { return Keyed{starts[item.key]++, item.entry}; };
        in_fours(0, count, load, place, [](Keyed) {});
        counts_to_starts(starts, count, 0);
        in_fours(0, count, load, place, [&](Keyed item) GRAZE_DETAIL_LAMBDA { entries[item.key] = item.entry; });
        if (depth < depth_limit)
            RoughSort{coordinates, stride, numbers, keys}.refine(entries, 0, starts, count, depth + 1);
    }

    /// Sorts the full ones of `count` buckets, which run from `begin` to each of `ends`. Clusters far apart land in a
    /// bucket each, and so get a scale of their own.
    void refine(std::uint32_t* entries, std::uint32_t begin, const std::uint32_t* ends, std::uint32_t count,
                int depth) const {
        using I = Lanes<std::int32_t, box_lanes>;
        constexpr std::int32_t full = 12;
        if (ends[0] - begin > full) (*this)(entries + begin, ends[0] - begin, depth);
        for (std::uint32_t i = 1; i < count; i += box_lanes) {
            const auto* const eight = reinterpret_cast<const std::int32_t*>(ends + i);
            unsigned crowded = (I::load(eight) - I::load(eight - 1) > I(full)).bits();
            if (crowded == 0) continue;
            for (crowded &= first_lanes(count - i); crowded != 0; crowded &= crowded - 1) {
                const std::uint32_t* const end = ends + i + lowest_lane(crowded);
                (*this)(entries + end[-1], end[0] - end[-1], depth);
            }
        }
    }
};

} // namespace graze::detail
