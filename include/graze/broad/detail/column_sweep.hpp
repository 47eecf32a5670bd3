#pragma once

#include <graze/broad/detail/column_table.hpp>
#include <graze/broad/detail/pair_sink.hpp>

namespace graze::detail {

/// Finds the pairs within columns. Eight entries at a time are tested against the same arrays shifted by 1 to `window`,
/// with no branch. The few that reach farther are finished one by one.
template <int D, Scalar T>
class ColumnSweep {
public:
    ColumnSweep(const ColumnTable<D, T>& table, PairSink& sink) : table_(table), sink_(sink) {}

    void run(std::uint32_t group) {
        for (const auto& column : table_.group(group)) {
            for (std::uint32_t done = 0; done < column.count && !sink_.stopped(); done += stretch)
                sweep(column.begin + done, lesser(column.count - done, stretch));
        }
        sink_.add_all(pairs_, pair_count_);
    }

private:
    using L = Lanes<T, box_lanes>;
    static constexpr std::uint32_t window = ColumnTable<D, T>::window;
    /// A hit is an entry's place after the stretch's first, and above it 8 bits that say which the other is.
    static constexpr std::uint32_t stretch = 256;
    static constexpr std::uint32_t other_shift = 24;
    static constexpr std::size_t hit_room = std::size_t{stretch} * window;

    void sweep(std::uint32_t first, std::uint32_t count) {
        const BoxSides<D, T> sides{table_.sides().first + first, table_.sides().stride};
        const T* const floors = table_.floors() + first;
        const T* const ends = sides.high(table_.axis());
        const std::uint32_t* const entries = table_.entries() + first;
        std::uint32_t longer[stretch + box_lanes];
        std::size_t longer_count = 0;
        std::size_t hit_count = 0;
        for (std::uint32_t i = 0; i < count; i += box_lanes) {
            L low[std::size_t{D}];
            L high[std::size_t{D}];
            for (int k = 0; k < D; ++k) {
                low[k] = L::load(sides.low(k) + i);
                high[k] = L::load(sides.high(k) + i);
            }
            for (std::uint32_t shift = 1; shift <= window; ++shift) {
                const std::size_t j = std::size_t{i} + shift;
                const auto along = [&](int k) GRAZE_DETAIL_LAMBDA {
                    return (low[k] <= L::load(sides.high(k) + j)) & (L::load(sides.low(k) + j) <= high[k]);
                };
                auto meet = along(0) & along(1);
                if constexpr (D == 3) meet = meet & along(2);
                hit_count += list_lanes(meet.bits(), i + shift + (shift << other_shift), hits_ + hit_count);
            }
            const unsigned reach_on = (L::load(floors + i + window + 1) <= L::load(ends + i)).bits();
            longer_count += list_lanes(reach_on & first_lanes(count - i), i, longer + longer_count);
        }
        expand(entries, hit_count, [](std::uint32_t j, std::uint32_t shift) { return j - shift; });

        const auto by_place = [](std::uint32_t, std::uint32_t i) { return i; };
        hit_count = 0;
        for (std::size_t n = 0; n < longer_count; ++n) {
            const std::uint32_t i = longer[n];
            const BoxProbe<D, T> probe(sides[i]);
            const T end = ends[i];
            std::uint32_t j = i + window + 1;
            do {
                hit_count += list_lanes(probe.test(sides, j), j + (i << other_shift), hits_ + hit_count);
                if (hit_count >= hit_room) [[unlikely]]
                    expand(entries, std::exchange(hit_count, 0), by_place);
                j += box_lanes;
            } while (floors[j] <= end);
        }
        expand(entries, hit_count, by_place);
    }

    template <class Other>
    GRAZE_DETAIL_INLINE void expand(const std::uint32_t* entries, std::size_t hit_count, Other other) {
        if (pair_count_ + hit_count > hit_room) sink_.add_all(pairs_, std::exchange(pair_count_, 0));
        std::size_t kept = pair_count_;
        for (std::size_t n = 0; n < hit_count; ++n) {
            const std::uint32_t j = hits_[n] & ((1U << other_shift) - 1);
            const std::uint32_t a = entries[other(j, hits_[n] >> other_shift)];
            const std::uint32_t b = entries[j];
            const std::uint32_t low = lesser(a & ~continues, b & ~continues);
            pairs_[kept] = {low, (a ^ b ^ low) & ~continues};
            kept += static_cast<std::size_t>((a & b) < continues_first);
        }
        pair_count_ = kept;
    }

    const ColumnTable<D, T>& table_;
    PairSink& sink_;
    std::uint32_t hits_[hit_room + 2 * box_lanes];
    IdPair pairs_[hit_room + 2 * box_lanes];
    std::size_t pair_count_ = 0;
};

} // namespace graze::detail
