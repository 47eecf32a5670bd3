#pragma once

#include <graze/composite/detail/grid/bit_grid.hpp>
#include <graze/composite/detail/part.hpp>

namespace graze::detail {

/// Unit squares, from (x, y) to (x + 1, y + 1) for each bit that is set.
struct PixelGrid {
    BitGrid bits;
    CellBlock solid{0, 0, 0, 0}; ///< The least range that holds every solid pixel.

    template <class T>
    [[nodiscard]] static Aabb<2, T> box_of(const CellBlock& cells) {
        return {Vec<2, T>(cells.x0, cells.y0), Vec<2, T>(cells.x1, cells.y1)};
    }

    [[nodiscard]] std::uint32_t element(int x, int y) const {
        return static_cast<std::uint32_t>(y * bits.columns() + x);
    }

    /// The pixel of `cells` that is nearest to a point.
    [[nodiscard]] static CellBlock pixel_near(const CellBlock& cells, const Wide<2>& point) {
        const int x = within(point.x, cells.x0, cells.x1 - 1);
        const int y = within(point.y, cells.y0, cells.y1 - 1);
        return {x, y, x + 1, y + 1};
    }

    /// Rounds down. The second clamp is for a NaN under -ffast-math.
    [[nodiscard]] static int within(double x, int low, int high) {
        return clamped(static_cast<int>(clamped<double>(x, low, high)), low, high);
    }
};

/// The pixels of a mask. A box lists them as rectangles. A search lists those of the outline one by one, so that what
/// comes from outside names the very pixel that it meets, and the inside as squares.
template <class T>
class MaskData final : public Composite<2, T>, public PixelGrid {
public:
    MaskData(BitGrid&& grid, std::pmr::memory_resource* memory)
        : Composite<2, T>(CompositeTag::pixel_mask), PixelGrid{std::move(grid)},
          blocks_(bits.columns(), bits.rows(), memory) {
        BitGrid inside(bits.columns(), bits.rows(), memory);
        CellBlock used{bits.columns(), bits.rows(), 0, 0};
        for (int x = 0; x < bits.columns(); x += 64) {
            const BitGrid::Strip left = bits.strip(x - 1);
            const BitGrid::Strip middle = bits.strip(x);
            const auto with_neighbours = [&](int y) {
                return left[y] & middle[y] & (middle[y] >> 1 | middle.high[y] << 63);
            };
            for (int y = 0; y < bits.rows(); ++y) {
                if (middle[y] == 0) continue;
                inside.word_column(x / 64)[y] = with_neighbours(y - 1) & with_neighbours(y) & with_neighbours(y + 1);
                used = {lesser(used.x0, x + std::countr_zero(middle[y])), lesser(used.y0, y),
                        greater(used.x1, x + 64 - std::countl_zero(middle[y])), greater(used.y1, y + 1)};
            }
        }
        if (used.x1 > 0) {
            solid = used;
            blocks_.refresh(used, [&](int x, int y) { return inside.test(x, y) ? Fill::whole : fill_of(x, y); });
        }
        this->bounds = box_of<T>(solid);
    }

    [[nodiscard]] const PixelGrid* pixels() const override { return this; }

    bool parts_in(const Aabb<2, T>& box, PartVisitor<2, T> visit) const override {
        const Wide<2> low(box.min);
        const Wide<2> high(box.max);
        const CellBlock cells{within(std::ceil(low.x) - 1, solid.x0, solid.x1),
                              within(std::ceil(low.y) - 1, solid.y0, solid.y1), within(high.x + 1, solid.x0, solid.x1),
                              within(high.y + 1, solid.y0, solid.y1)};
        return bits.rectangles_in(cells, [&](const CellBlock& rectangle) {
            return visit(part(rectangle, pixel_near(rectangle, (low + high) / 2.0)));
        });
    }

    bool search(const PartSearch<2, T>& search) const override {
        const auto rank = [&](const CellBlock& cells) { return rank_of(search, box_of<T>(cells)); };
        const auto visit = [&](const CellBlock& cells) {
            CellBlock best = cells;
            while (!best.is_one_cell()) {
                const std::array<CellBlock, 2> halves = best.halves();
                best = halves[rank(halves[1]) < rank(halves[0]) ? 1 : 0];
            }
            return search.visit(part(cells, best));
        };
        return blocks_.search(blocks_.all(), [this](int x, int y) { return fill_of(x, y); }, rank, search.limit, visit);
    }

private:
    [[nodiscard]] Fill fill_of(int x, int y) const { return bits.test(x, y) ? Fill::mixed : Fill::empty; }

    [[nodiscard]] Part<2, T> part(const CellBlock& cells, const CellBlock& named) const {
        return {box_of<T>(cells), {0, element(named.x0, named.y0)}};
    }

    BlockPyramid blocks_;
};

} // namespace graze::detail
