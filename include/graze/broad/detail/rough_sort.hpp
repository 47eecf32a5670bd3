#pragma once

#include <graze/broad/detail/column_entries.hpp>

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
        for (std::uint32_t i = 0; i < count; ++i) ++starts[keys[i]];
        I fullest(0);
        for (std::uint32_t i = 0; i < count; i += box_lanes)
            fullest = greater(fullest, I::load(reinterpret_cast<const std::int32_t*>(starts + i)));
        std::uint32_t total = 0;
        for (std::uint32_t* s = starts; s < starts + count; s += 4) {
            s[0] = total += s[0];
            s[1] = total += s[1];
            s[2] = total += s[2];
            s[3] = total += s[3];
        }
        for (std::uint32_t i = 0; i < count; ++i) entries[--starts[keys[i]]] = unsorted[i];

        // Clusters far apart land in a bucket each, and get a scale of their own.
        constexpr std::uint32_t full = 12;
        if (depth == depth_limit || fullest.greatest().first() <= std::int32_t{full}) return;
        starts[count] = count;
        for (std::uint32_t i = 0; i < count; ++i) {
            if (starts[i + 1] - starts[i] > full)
                RoughSort{coordinates, stride, numbers, keys}(entries + starts[i], starts[i + 1] - starts[i],
                                                              depth + 1);
        }
    }
};

} // namespace graze::detail
