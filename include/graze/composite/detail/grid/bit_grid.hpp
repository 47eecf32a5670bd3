#pragma once

#include <graze/composite/detail/grid/block_pyramid.hpp>

#include <bit>

namespace graze::detail {

/// A grid of bits, 64 of a row to a word. Each column of words is contiguous, and a border of zeros spares the readers
/// their checks: they may go 64 cells past the sides and `spare_rows` past the ends.
class BitGrid {
public:
    static constexpr int spare_rows = 2;

    /// Reads 64 cells from any column onwards, a row at a time. Bit 0 is that column.
    struct Strip {
        const std::uint64_t* low;
        const std::uint64_t* high;
        int shift;

        [[nodiscard]] GRAZE_DETAIL_INLINE std::uint64_t joined(std::uint64_t low_word, std::uint64_t high_word) const {
            return low_word >> shift | high_word << 1 << (63 - shift);
        }
        [[nodiscard]] GRAZE_DETAIL_INLINE std::uint64_t operator[](int y) const { return joined(low[y], high[y]); }
    };

    /// All clear.
    GRAZE_DETAIL_ON_DEMAND
    BitGrid(int columns, int rows, std::pmr::memory_resource* memory)
        : columns_(columns), rows_(rows), words_(start((columns + 63) / 64 + 1), 0, memory) {}

    GRAZE_DETAIL_ON_DEMAND
    BitGrid(const BitGrid& other, std::pmr::memory_resource* memory)
        : columns_(other.columns_), rows_(other.rows_), words_(other.words_, memory) {}

    [[nodiscard]] std::pmr::memory_resource* memory() const { return words_.get_allocator().resource(); }
    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }

    /// The cells from `64 * w` onwards.
    [[nodiscard]] const std::uint64_t* word_column(int w) const { return words_.data() + start(w); }
    [[nodiscard]] std::uint64_t* word_column(int w) { return words_.data() + start(w); }

    [[nodiscard]] bool test(int x, int y) const { return (word_column(x >> 6)[y] >> (x & 63) & 1) != 0; }

    /// `x` is from -64 to the last column.
    [[nodiscard]] Strip strip(int x) const { return {word_column(x >> 6), word_column((x >> 6) + 1), x & 63}; }

    /// The bits of word `w` of a row for the cells from `first` up to `end`. It must hold one of them.
    [[nodiscard]] static std::uint64_t bits_within(int w, int first, int end) {
        return bits_between(greater(first - 64 * w, 0), lesser(end - 64 * w, 64));
    }

    /// Around every rectangle that a change to some cells can alter.
    [[nodiscard]] static CellBlock squares_around(const CellBlock& cells) {
        return {cells.x0 & ~63, cells.y0 & ~63, (cells.x1 + 63) & ~63, (cells.y1 + 63) & ~63};
    }

    /// The rectangle that holds a set cell: its run within its word, and the same run in the rows next to it, within 64
    /// aligned rows. These rectangles do not overlap.
    [[nodiscard]] CellBlock rectangle_at(int x, int y) const {
        const std::uint64_t* column = word_column(x >> 6);
        const Run run = run_at(column[y], x & 63);
        CellBlock cells{(x & ~63) + run.first, y, (x & ~63) + run.end, y + 1};
        while (cells.y0 % 64 != 0 && run.is_in(column[cells.y0 - 1])) --cells.y0;
        while (cells.y1 % 64 != 0 && run.is_in(column[cells.y1])) ++cells.y1;
        return cells;
    }

    /// Calls `visit(rectangle)` once for each of those that share a cell with `cells`. Returns false if it did.
    template <class Visit>
    bool rectangles_in(const CellBlock& cells, const Visit& visit) const {
        if (cells.x0 >= cells.x1) return true;
        for (int w = cells.x0 >> 6; w <= (cells.x1 - 1) >> 6; ++w) {
            const std::uint64_t* column = word_column(w);
            const std::uint64_t wanted = bits_within(w, cells.x0, cells.x1);
            for (int y = cells.y0; y < cells.y1; ++y) {
                const std::uint64_t before = y == cells.y0 || y % 64 == 0 ? 0 : column[y - 1];
                if (column[y] == before) continue;
                for (std::uint64_t rest = column[y] & wanted; rest != 0;) {
                    const Run run = run_at(column[y], std::countr_zero(rest));
                    rest &= ~run.bits;
                    if (!run.is_in(before) && !visit(rectangle_at(64 * w + run.first, y))) return false;
                }
            }
        }
        return true;
    }

private:
    /// Set bits of one word, with a clear one or the word's end on both sides.
    struct Run {
        int first, end;
        std::uint64_t bits;

        [[nodiscard]] bool is_in(std::uint64_t word) const { return (word & (bits | bits << 1 | bits >> 1)) == bits; }
    };

    [[nodiscard]] static std::uint64_t bits_between(int first, int end) {
        return ~std::uint64_t{0} >> (64 - (end - first)) << first;
    }

    [[nodiscard]] static Run run_at(std::uint64_t word, int bit) {
        const int first = bit + 1 - std::countl_one(word << (63 - bit));
        const int end = bit + std::countr_one(word >> bit);
        return {first, end, bits_between(first, end)};
    }

    [[nodiscard]] std::size_t start(int w) const {
        return static_cast<std::size_t>(w + 1) * static_cast<std::size_t>(rows_ + spare_rows) + spare_rows;
    }

    int columns_;
    int rows_;
    std::pmr::vector<std::uint64_t> words_;
};

} // namespace graze::detail
