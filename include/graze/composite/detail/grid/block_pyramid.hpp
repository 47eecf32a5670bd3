#pragma once

#include <graze/composite/detail/tree/nearest_first.hpp>
#include <graze/core/detail/math/scalar.hpp>
#include <graze/core/detail/memory/resource.hpp>

#include <array>

namespace graze::detail {

/// The cells from `x0` and `y0` up to, but without, `x1` and `y1`.
struct CellBlock {
    int x0, y0, x1, y1;

    [[nodiscard]] bool is_one_cell() const { return x1 - x0 == 1 && y1 - y0 == 1; }

    /// The two halves of the longer side. There must be more than one cell.
    [[nodiscard]] std::array<CellBlock, 2> halves() const {
        if (x1 - x0 >= y1 - y0) return {{{x0, y0, (x0 + x1) / 2, y1}, {(x0 + x1) / 2, y0, x1, y1}}};
        return {{{x0, y0, x1, (y0 + y1) / 2}, {x0, (y0 + y1) / 2, x1, y1}}};
    }
};

/// What a block of cells holds. A `whole` block is listed in one piece.
enum class Fill : std::uint8_t { empty, mixed, whole };

/// The fill of every aligned square of 2, 4, 8... cells of a grid: a quadtree with no pointers, to skip empty space.
/// The cells themselves are the owner's, who gives `fill_of(x, y)`.
class BlockPyramid {
public:
    /// All empty. A side is at most 65,536 cells.
    GRAZE_DETAIL_ON_DEMAND
    BlockPyramid(int columns, int rows, std::pmr::memory_resource* memory)
        : columns_(columns), rows_(rows), fills_(memory) {
        std::size_t count = 0;
        for (; width(top_) > 1 || height(top_) > 1; ++top_) {
            starts_[top_ + 1] = count;
            count += static_cast<std::size_t>(width(top_ + 1)) * static_cast<std::size_t>(height(top_ + 1));
        }
        fills_.resize(count, Fill::empty);
    }

    GRAZE_DETAIL_ON_DEMAND
    BlockPyramid(const BlockPyramid& other, std::pmr::memory_resource* memory) : fills_(memory) { *this = other; }

    [[nodiscard]] CellBlock all() const { return {0, 0, columns_, rows_}; }

    /// Takes in a change to some cells.
    template <class FillOf>
    void refresh(const CellBlock& cells, const FillOf& fill_of) {
        for (int level = 1; level <= top_; ++level)
            for (int y = cells.y0 >> level; y <= (cells.y1 - 1) >> level; ++y)
                for (int x = cells.x0 >> level; x <= (cells.x1 - 1) >> level; ++x) {
                    const auto quarter = [&](int i, int j) { return fill(level - 1, 2 * x + i, 2 * y + j, fill_of); };
                    const Fill first = quarter(0, 0);
                    const bool same = first == quarter(1, 0) && first == quarter(0, 1) && first == quarter(1, 1);
                    fills_[index(level, x, y)] = same ? first : Fill::mixed;
                }
    }

    /// Calls `visit(cells)` for each cell and whole block that is not empty and whose `rank(cells)` is within `limit`,
    /// the lower ranks first, roughly. It may leave out what is not `within` some cells. Returns false if `visit` did.
    template <class FillOf, class Rank, class Visit>
    bool search(const CellBlock& within, const FillOf& fill_of, const Rank& rank, const double& limit,
                const Visit& visit) const {
        const Blocks tree{*this};
        if (within.x0 >= within.x1 || within.y0 >= within.y1) return true;
        const auto level = static_cast<int>(
            std::bit_width(static_cast<unsigned>((within.x0 ^ (within.x1 - 1)) | (within.y0 ^ (within.y1 - 1)))));
        const Block start{level, within.x0 >> level, within.y0 >> level};
        if (fill(level, start.x, start.y, fill_of) == Fill::empty || !(rank(cells_of(start)) <= limit)) return true;
        const auto rank_quarter = [&](const Block& block, int lane) {
            const Block quarter = tree.child(block, lane);
            return fill(quarter.level, quarter.x, quarter.y, fill_of) == Fill::empty ? infinity<double>
                                                                                     : rank(cells_of(quarter));
        };
        return nearest_first_by(tree, start, limit, rank_quarter,
                                [&](const Block& block) { return visit(cells_of(block)); });
    }

private:
    static constexpr int max_levels = 17;

    struct Block {
        int level, x, y;
    };

    /// The pyramid as a `Hierarchy`.
    struct Blocks {
        using Link = Block;
        static constexpr int width = 4;
        static constexpr int max_depth = max_levels;
        const BlockPyramid& pyramid;

        [[nodiscard]] bool is_leaf(const Block& block) const {
            return block.level == 0 || pyramid.fills_[pyramid.index(block.level, block.x, block.y)] == Fill::whole;
        }
        [[nodiscard]] static Block child(const Block& block, int lane) {
            return {block.level - 1, 2 * block.x + (lane & 1), 2 * block.y + (lane >> 1)};
        }
    };

    [[nodiscard]] int width(int level) const { return ((columns_ - 1) >> level) + 1; }
    [[nodiscard]] int height(int level) const { return ((rows_ - 1) >> level) + 1; }
    [[nodiscard]] std::size_t index(int level, int x, int y) const {
        return starts_[level] + static_cast<std::size_t>(y * width(level) + x);
    }
    [[nodiscard]] CellBlock cells_of(const Block& block) const {
        const auto [level, x, y] = block;
        return {x << level, y << level, lesser((x + 1) << level, columns_), lesser((y + 1) << level, rows_)};
    }

    template <class FillOf>
    [[nodiscard]] GRAZE_DETAIL_INLINE Fill fill(int level, int x, int y, const FillOf& fill_of) const {
        if (x >= width(level) || y >= height(level)) return Fill::empty;
        return level == 0 ? fill_of(x, y) : fills_[index(level, x, y)];
    }

    int columns_ = 0;
    int rows_ = 0;
    int top_ = 0;
    std::size_t starts_[max_levels]{};
    std::pmr::vector<Fill> fills_;
};

} // namespace graze::detail
