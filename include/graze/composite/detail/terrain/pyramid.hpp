#pragma once

#include <graze/composite/detail/terrain/grid.hpp>

namespace graze::detail {

/// Inside out if it holds nothing.
template <class T>
struct HeightRange {
    T low = largest<T>;
    T high = -largest<T>;

    void add(T least, T greatest) {
        low = lesser(low, least);
        high = greater(high, greatest);
    }
};

/// The least and greatest heights over squares of 4, 16, 64... cells a side. Holes count as ground.
template <class T>
class HeightPyramid {
public:
    /// Four rows of four squares. Those beyond the rim are inside out.
    struct Node {
        T low[16];
        T high[16];
    };

    /// Enough for 4^(max_levels + 1) cells a side.
    static constexpr std::uint32_t max_levels = 7;

    /// It holds nothing until `refresh`.
    HeightPyramid(const HeightGrid<T>& grid, std::pmr::memory_resource* memory) : nodes_(memory) {
        std::size_t count = 0;
        for (;; ++top_) {
            const std::uint32_t shift = square_shift(top_) + 2;
            const std::size_t across = ((grid.x.cells - 1) >> shift) + 1;
            const std::size_t down = ((grid.z.cells - 1) >> shift) + 1;
            levels_[top_] = {count, across};
            count += across * down;
            if (across * down == 1) break;
        }
        Node nothing;
        for (T& low : nothing.low) low = largest<T>;
        for (T& high : nothing.high) high = -largest<T>;
        nodes_.assign(count, nothing);
    }

    /// The squares in a node of this level have 2 to this power cells a side.
    [[nodiscard]] static constexpr std::uint32_t square_shift(std::uint32_t level) { return 2 * level + 2; }

    /// The level that has one node.
    [[nodiscard]] std::uint32_t top() const { return top_; }

    /// The node of a level that holds a cell.
    [[nodiscard]] GRAZE_DETAIL_INLINE const Node& node(std::uint32_t level, std::uint32_t column,
                                                       std::uint32_t row) const {
        return nodes_[node_index(level, column, row)];
    }

    /// Over the square of 2^shift cells a side that starts at a cell, whose column and row are multiples of that.
    [[nodiscard]] HeightRange<T> range(const HeightGrid<T>& grid, std::uint32_t shift, std::uint32_t column,
                                       std::uint32_t row) const {
        if (shift < square_shift(0)) return range_of_samples(grid, 1U << shift, column, row);
        const std::uint32_t level = lesser(shift / 2 - 1, top_);
        return range_of_squares(level, 1U << (shift - square_shift(level)), column, row);
    }

    [[nodiscard]] HeightRange<T> whole_range() const { return range_of_squares(top_, 4, 0, 0); }

    /// Takes in the present heights at the corners of these cells.
    void refresh(const HeightGrid<T>& grid, CellRun columns, CellRun rows) {
        for (std::uint32_t level = 0; level <= top_; ++level) {
            const std::uint32_t side = 1U << square_shift(level);
            for (std::uint32_t row = rows.first / side * side; row <= rows.last; row += side) {
                for (std::uint32_t column = columns.first / side * side; column <= columns.last; column += side) {
                    const HeightRange<T> found = level == 0 ? range_of_samples(grid, side, column, row)
                                                            : range_of_squares(level - 1, 4, column, row);
                    Node& holder = nodes_[node_index(level, column, row)];
                    holder.low[slot(level, column, row)] = found.low;
                    holder.high[slot(level, column, row)] = found.high;
                }
            }
        }
    }

private:
    struct Level {
        std::size_t first;
        std::size_t across;
    };

    [[nodiscard]] GRAZE_DETAIL_INLINE std::size_t node_index(std::uint32_t level, std::uint32_t column,
                                                             std::uint32_t row) const {
        const std::uint32_t shift = square_shift(level) + 2;
        return levels_[level].first + (row >> shift) * levels_[level].across + (column >> shift);
    }

    [[nodiscard]] static std::uint32_t slot(std::uint32_t level, std::uint32_t column, std::uint32_t row) {
        return (row >> square_shift(level)) % 4 * 4 + (column >> square_shift(level)) % 4;
    }

    [[nodiscard]] HeightRange<T> range_of_squares(std::uint32_t level, std::uint32_t count, std::uint32_t column,
                                                  std::uint32_t row) const {
        const Node& holder = node(level, column, row);
        const std::uint32_t first = slot(level, column, row);
        HeightRange<T> found;
        for (std::uint32_t j = 0; j < count; ++j)
            for (std::uint32_t i = first + 4 * j; i < first + 4 * j + count; ++i)
                found.add(holder.low[i], holder.high[i]);
        return found;
    }

    [[nodiscard]] static HeightRange<T> range_of_samples(const HeightGrid<T>& grid, std::uint32_t side,
                                                         std::uint32_t column, std::uint32_t row) {
        HeightRange<T> found;
        for (std::uint32_t r = row; r <= lesser(row + side, grid.z.cells); ++r)
            for (std::uint32_t c = column; c <= lesser(column + side, grid.x.cells); ++c)
                found.add(*grid.at(c, r), *grid.at(c, r));
        return found;
    }

    std::pmr::vector<Node> nodes_;
    Level levels_[max_levels]{};
    std::uint32_t top_ = 0;
};

} // namespace graze::detail
