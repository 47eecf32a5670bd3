#pragma once

#include <graze/broad/detail/column_plan.hpp>
#include <graze/broad/detail/probes.hpp>

namespace graze::detail {

/// An entry is a box's position or id, with a flag for each axis across which it continues from an earlier column.
/// Two boxes are paired only in the first column that they share: where no flag is set on both.
inline constexpr std::uint32_t continues_first = 1U << 30;
inline constexpr std::uint32_t continues_second = 1U << 31;
inline constexpr std::uint32_t continues = continues_first | continues_second;

/// A box's code is its first column, and above it how many more it spans across each axis. A box that the columns do
/// not take has the column after the last.
inline constexpr int first_extra_shift = 20;
inline constexpr int second_extra_shift = 24;
inline constexpr std::uint32_t code_column = (1U << first_extra_shift) - 1;

/// Writes the codes of the boxes in [begin, end), and up to seven more.
template <int D, Scalar T>
void compute_codes(const ColumnPlan<D, T>& plan, BoxSides<D, T> sides, std::uint32_t begin, std::uint32_t end,
                   std::uint32_t* codes) {
    using L = Lanes<T, box_lanes>;
    using I = Lanes<std::int32_t, box_lanes>;
    const ColumnPlan<D, T> p = plan;
    for (std::uint32_t i = begin; i < end; i += box_lanes) {
        const auto is_tame = [](L low, L high) {
            return (L(-Survey<D, T>::limit) <= low) & (low <= high) & (high <= L(Survey<D, T>::limit));
        };
        auto tame = is_tame(L::load(sides.low(p.axis) + i), L::load(sides.high(p.axis) + i));
        I first[2] = {0, 0};
        I extra[2] = {0, 0};
        for (int k = 0; k < D - 1; ++k) {
            // All that correctness asks of this is that it never decreases.
            const auto column = [&](L x) {
                return clamped((x - p.origin[k]) * p.scale[k], L(T(-0x1p29)), L(T(0x1p29))).truncated();
            };
            const L low = L::load(sides.low(p.across[k]) + i);
            const L high = L::load(sides.high(p.across[k]) + i);
            tame = tame & is_tame(low, high);
            first[k] = column(low);
            extra[k] = column(high) - first[k];
        }
        I code = first[0];
        auto fits = (select(tame, L(1), L(0)).truncated() > I(0)) & (extra[0] < I(p.most_extra[0] + 1));
        if constexpr (D == 3) {
            code = code + first[1] * I(static_cast<std::int32_t>(p.step));
            fits = fits & (extra[1] < I(p.most_extra[1] + 1)) & (extra[0] * extra[1] < I(10));
        }
        code = (code & I(static_cast<std::int32_t>(p.mask))) | extra[0] << first_extra_shift |
               extra[1] << second_extra_shift;
        select(fits, code, I(static_cast<std::int32_t>(p.column_count())))
            .store(reinterpret_cast<std::int32_t*>(codes + i));
    }
}

/// Calls `enter(column, entry)` for each column of each box in [begin, end). Boxes that spill into a next column are
/// first listed eight at a time, so no branch depends on whether one does.
template <int D, Scalar T, class Enter>
GRAZE_DETAIL_INLINE void for_each_entry(const ColumnPlan<D, T>& plan, const std::uint32_t* codes, std::uint32_t begin,
                                        std::uint32_t end, Enter enter) {
    using I = Lanes<std::int32_t, box_lanes>;
    constexpr std::uint32_t tile = 1024;
    const std::uint32_t mask = plan.mask;
    const std::uint32_t step = plan.step;
    for (std::uint32_t from = begin; from < end; from += tile) {
        const std::uint32_t to = lesser(from + tile, end);
        std::uint32_t lists[4][tile + box_lanes];
        std::size_t counts[4] = {};
        for (std::uint32_t i = from; i < to; i += box_lanes) {
            const I code = I::load(reinterpret_cast<const std::int32_t*>(codes + i));
            const auto has = [&](std::int32_t bits) { return ((code & I(bits)) > I(0)).bits() & first_lanes(to - i); };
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

        // Loading four codes before any store keeps the loads from waiting on stores that might alias them.
        std::uint32_t next = from;
        for (; next + 4 <= to; next += 4) {
            const std::uint32_t four[] = {codes[next], codes[next + 1], codes[next + 2], codes[next + 3]};
            for (std::uint32_t j = 0; j < 4; ++j) enter(four[j] & code_column, next + j);
        }
        for (; next < to; ++next) enter(codes[next] & code_column, next);
        const auto spill = [&](int which, std::uint32_t offset, std::uint32_t flags) {
            for (std::size_t j = 0; j < counts[which]; ++j)
                enter((codes[lists[which][j]] + offset) & mask, lists[which][j] | flags);
        };
        spill(0, 1, continues_first);
        spill(1, step, continues_second);
        spill(2, step + 1, continues);
        for (std::size_t j = 0; j < counts[3]; ++j) {
            const std::uint32_t i = lists[3][j];
            for (std::uint32_t v = 0; v <= codes[i] >> second_extra_shift; ++v) {
                for (std::uint32_t u = v < 2 ? 2 : 0; u <= (codes[i] >> first_extra_shift & 15); ++u)
                    enter((codes[i] + u + v * step) & mask,
                          i | (u != 0 ? continues_first : 0) | (v != 0 ? continues_second : 0));
            }
        }
    }
}

} // namespace graze::detail
