#pragma once

#include <graze/broad/detail/pair_sink.hpp>
#include <graze/broad/detail/sweep/column_table.hpp>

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

    /// For each eight entries: which of them reach past the window, and then which meet the entry 1, 2, ... later.
    using Masks = std::uint8_t[stretch / box_lanes][window + 1];

    void sweep(std::uint32_t first, std::uint32_t count) {
        const BoxSides<D, T> sides{table_.sides().first + first, table_.sides().stride};
        const T* const floors = table_.floors() + first;
        const T* const ends = sides.high(table_.axis());
        const std::uint32_t* const entries = table_.entries() + first;
        Masks masks;
        for (std::uint32_t i = 0; i < count; i += box_lanes) {
            test_window(sides, i, masks[i / box_lanes]);
            const unsigned reach_on = (L::load(floors + i + window + 1) <= L::load(ends + i)).bits();
            masks[i / box_lanes][0] = static_cast<std::uint8_t>(reach_on & first_lanes(count - i));
        }

        std::uint32_t longer[stretch + box_lanes];
        std::size_t longer_count = 0;
        std::size_t hit_count = 0;
        for (std::uint32_t i = 0; i < count; i += box_lanes) {
            hit_count = list_hits(masks[i / box_lanes], i, hit_count);
            longer_count += list_lanes(masks[i / box_lanes][0], i, longer + longer_count);
        }
        expand(entries, hit_count, [](std::uint32_t j, std::uint32_t shift) { return j - shift; });

        const auto by_place = [](std::uint32_t, std::uint32_t i) { return i; };
        hit_count = 0;
        // Each round takes every longer entry eight further, and keeps those that reach on.
        for (std::uint32_t offset = window + 1; longer_count != 0; offset += box_lanes) {
            if (hit_count + longer_count * box_lanes > hit_room) expand(entries, std::exchange(hit_count, 0), by_place);
            std::uint16_t found[stretch];
            for (std::size_t n = 0; n < longer_count; ++n) {
                const std::size_t i = longer[n];
                const unsigned reaches_on = floors[i + offset + box_lanes] <= ends[i] ? 1 << box_lanes : 0;
                found[n] = static_cast<std::uint16_t>(BoxProbe<D, T>(sides[i]).test(sides, i + offset) | reaches_on);
            }
            std::size_t kept = 0;
            for (std::size_t n = 0; n < longer_count; ++n) {
                const std::uint32_t i = longer[n];
                const unsigned mask = found[n];
                hit_count +=
                    list_lanes(mask & first_lanes(box_lanes), i + offset + (i << other_shift), hits_ + hit_count);
                longer[kept] = i;
                kept += mask >> box_lanes;
            }
            longer_count = kept;
        }
        expand(entries, hit_count, by_place);
    }

    GRAZE_DETAIL_INLINE static void test_window(BoxSides<D, T> sides, std::size_t i, std::uint8_t* masks) {
        L low[std::size_t{D}];
        L high[std::size_t{D}];
        for (int k = 0; k < D; ++k) {
            low[k] = L::load(sides.low(k) + i);
            high[k] = L::load(sides.high(k) + i);
        }
        for (std::uint32_t shift = 1; shift <= window; ++shift) {
            const auto along = [&](int k) GRAZE_DETAIL_LAMBDA {
                return (low[k] <= L::load(sides.high(k) + i + shift)) & (L::load(sides.low(k) + i + shift) <= high[k]);
            };
            auto meet = along(0) & along(1);
            if constexpr (D == 3) meet = meet & along(2);
            masks[shift] = static_cast<std::uint8_t>(meet.bits());
        }
    }

    /// Appends the hits of the eight entries from `i` on, and returns the new count.
    GRAZE_DETAIL_INLINE std::size_t list_hits(const std::uint8_t* masks, std::uint32_t i, std::size_t count) {
        using I = Lanes<std::int32_t, box_lanes>;
        struct List {
            I hits;
            std::size_t place;
        };
        I first(static_cast<std::int32_t>(i));
        const auto load = [&](std::size_t shift) GRAZE_DETAIL_LAMBDA {
            first = first + I(1 + (1 << other_shift));
            const unsigned mask = masks[shift];
            return List{I::load(lane_lists.lanes[mask]) + first, std::exchange(count, count + lane_lists.counts[mask])};
        };
        in_fours(
            1, window + 1, load, [](const List& list) GRAZE_DETAIL_LAMBDA { return list; },
            [&](const List& list)
                GRAZE_DETAIL_LAMBDA { list.hits.store(reinterpret_cast<std::int32_t*>(hits_ + list.place)); });
        return count;
    }

    template <class Other>
    GRAZE_DETAIL_INLINE void expand(const std::uint32_t* entries, std::size_t hit_count, Other other) {
        if (pair_count_ + hit_count > hit_room) sink_.add_all(pairs_, std::exchange(pair_count_, 0));
        std::size_t kept = pair_count_;
        const auto load = [&](std::size_t n) GRAZE_DETAIL_LAMBDA {
            const std::uint32_t j = hits_[n] & ((1U << other_shift) - 1);
            return IdPair{entries[other(j, hits_[n] >> other_shift)], entries[j]};
        };
        const auto keep = [&](IdPair flagged) GRAZE_DETAIL_LAMBDA {
            const auto [a, b] = flagged;
            const std::uint32_t low = lesser(a & ~continues, b & ~continues);
            pairs_[kept] = {low, (a ^ b ^ low) & ~continues};
            kept += static_cast<std::size_t>((a & b) < continues_first);
        };
        in_fours(0, hit_count, load, [](IdPair pair) GRAZE_DETAIL_LAMBDA { return pair; }, keep);
        pair_count_ = kept;
    }

    const ColumnTable<D, T>& table_;
    PairSink& sink_;
    std::uint32_t hits_[hit_room + 2 * box_lanes];
    IdPair pairs_[hit_room + 2 * box_lanes];
    std::size_t pair_count_ = 0;
};

} // namespace graze::detail
