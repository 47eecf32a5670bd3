#pragma once

#include <graze/broad/detail/counting_sort.hpp>
#include <graze/broad/detail/probes.hpp>
#include <graze/broad/detail/sweep/column_plan.hpp>

namespace graze::detail {

/// An entry is a box's position or id, with a flag for each axis across which it continues from an earlier column.
/// Two boxes are paired only in the first column that they share: where no flag is set on both.
inline constexpr std::uint32_t continues_first = 1U << 30;
inline constexpr std::uint32_t continues_second = 1U << 31;
inline constexpr std::uint32_t continues = continues_first | continues_second;

/// A box's code is its key in its first column, and above it how many more columns it spans across each axis. A box
/// that the columns do not take has the key after the last.
inline constexpr int first_extra_shift = 20;
inline constexpr int second_extra_shift = 24;
inline constexpr std::uint32_t code_key = (1U << first_extra_shift) - 1;

/// Writes the codes of the boxes in [begin, end), and up to seven more.
template <int D, Scalar T>
void compute_codes(const ColumnPlan<D, T>& plan, const BoxList<D, T>& boxes, std::uint32_t begin, std::uint32_t end,
                   std::uint32_t* codes) {
    using L = Lanes<T, box_lanes>;
    using I = Lanes<std::int32_t, box_lanes>;
    const ColumnPlan<D, T> p = plan;
    for (std::uint32_t i = begin; i < end; i += box_lanes) {
        const auto is_tame = [](L low, L high) {
            return (L(-Survey<D, T>::limit) <= low) & (low <= high) & (high <= L(Survey<D, T>::limit));
        };
        const BoxLanes<D, T> eight = boxes.lanes(i);
        auto tame = is_tame(eight.sides[0], eight.sides[D]);
        for (int k = 1; k < D; ++k) tame = tame & is_tame(eight.sides[k], eight.sides[D + k]);
        I first[2] = {0, 0};
        I extra[2] = {0, 0};
        for (int k = 0; k < D - 1; ++k) {
            // All that correctness asks of this is that it never decreases.
            const auto column = [&](L x) {
                return clamped((x - p.origin[k]) * p.scale[k], L(T(-0x1p29)), L(T(0x1p29))).truncated();
            };
            first[k] = column(eight.sides[p.across[k]]);
            extra[k] = column(eight.sides[D + p.across[k]]) - first[k];
        }
        I code = first[0];
        auto fits = (select(tame, L(1), L(0)).truncated() > I(0)) & (extra[0] < I(p.most_extra[0] + 1));
        if constexpr (D == 3) {
            code = code + first[1] * I(static_cast<std::int32_t>(p.step));
            fits = fits & (extra[1] < I(p.most_extra[1] + 1)) & (extra[0] * extra[1] < I(10));
        }
        const L place = (eight.sides[p.axis] - p.bucket_origin) * p.bucket_scale;
        const I bucket = clamped(place, L(T(0)), L(static_cast<T>((1 << p.bucket_bits) - 1))).truncated();
        code = (code & I(static_cast<std::int32_t>(p.mask))) << p.bucket_bits | bucket | extra[0] << first_extra_shift |
               extra[1] << second_extra_shift;
        select(fits, code, I(static_cast<std::int32_t>(p.key_count())))
            .store(reinterpret_cast<std::int32_t*>(codes + i));
    }
}

/// Calls `enter(place(key), entry)` for each column of each box in [begin, end). Boxes that spill into a next column
/// are first listed eight at a time, so no branch depends on whether one does.
template <int D, Scalar T, class Place, class Enter>
GRAZE_DETAIL_INLINE void for_each_entry(const ColumnPlan<D, T>& plan, const std::uint32_t* codes, std::uint32_t begin,
                                        std::uint32_t end, Place place, Enter enter) {
    using I = Lanes<std::int32_t, box_lanes>;
    constexpr std::uint32_t tile = 1024;
    const std::uint32_t mask = plan.key_count() - 1;
    const std::uint32_t unit = 1U << plan.bucket_bits;
    const std::uint32_t step = plan.step * unit;
    for (std::uint32_t from = begin; from < end; from += tile) {
        const std::uint32_t to = lesser(from + tile, end);
        std::uint32_t lists[4][tile + box_lanes];
        std::size_t counts[4] = {};
        for (std::uint32_t i = from; i < to; i += box_lanes) {
            const I code = I::load(reinterpret_cast<const std::int32_t*>(codes + i));
            const auto has = [&](std::int32_t bits)
                                 GRAZE_DETAIL_LAMBDA { return ((code & I(bits)) > I(0)).bits() & first_lanes(to - i); };
            const auto list = [&](int which, unsigned lanes) {
                counts[which] += list_lanes(lanes, i, lists[which] + counts[which]);
            };
            const unsigned first = has(15 << first_extra_shift);
            list(0, first);
            list(3, has(14 << first_extra_shift | 14 << second_extra_shift));
            if constexpr (D == 3) {
                const unsigned second = has(15 << second_extra_shift);
                list(1, second);
                list(2, first & second);
            }
        }

        const auto placed = [&](Keyed item) GRAZE_DETAIL_LAMBDA { return Keyed{place(item.key), item.entry}; };
        const auto put = [&](Keyed item) GRAZE_DETAIL_LAMBDA { enter(item.key, item.entry); };
        in_fours(
            from, to,
            [&](std::size_t i)
                GRAZE_DETAIL_LAMBDA { return Keyed{codes[i] & code_key, static_cast<std::uint32_t>(i)}; },
            placed, put);
        const auto spill = [&](int which, std::uint32_t offset, std::uint32_t flags) GRAZE_DETAIL_LAMBDA {
            const auto load = [&](std::size_t j) GRAZE_DETAIL_LAMBDA {
                return Keyed{(codes[lists[which][j]] + offset) & mask, lists[which][j] | flags};
            };
            in_fours(0, counts[which], load, placed, put);
        };
        spill(0, unit, continues_first);
        spill(1, step, continues_second);
        spill(2, step + unit, continues);
        for (std::size_t j = 0; j < counts[3]; ++j) {
            const std::uint32_t i = lists[3][j];
            for (std::uint32_t v = 0; v <= codes[i] >> second_extra_shift; ++v) {
                for (std::uint32_t u = v < 2 ? 2 : 0; u <= (codes[i] >> first_extra_shift & 15); ++u)
                    enter(place((codes[i] + u * unit + v * step) & mask),
                          i | (u != 0 ? continues_first : 0) | (v != 0 ? continues_second : 0));
            }
        }
    }
}

} // namespace graze::detail
