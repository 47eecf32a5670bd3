#pragma once

#include <graze/composite/detail/grid/bit_grid.hpp>
#include <graze/composite/detail/grid/raster.hpp>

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
        for (int w = 0; 64 * w < bits.columns(); ++w)
            for (int y = 0; y < bits.rows(); ++y) solid = joined(solid, block_of(bits.word_column(w)[y], w, y));
        if (solid.x1 > 0) refresh(solid);
        this->bounds = box_of<T>(solid);
    }

    /// A copy in the same memory resource.
    MaskData(const MaskData& other, std::pmr::memory_resource* memory)
        : Composite<2, T>(other), PixelGrid{BitGrid(other.bits, memory), other.solid}, blocks_(other.blocks_, memory) {}

    /// Makes the pixels of a band solid or clear, and leaves all as if it had been built so. Returns the least block
    /// around those that changed, which is all zeros if none did.
    CellBlock paint(const PixelBand& band, bool is_solid) {
        CellBlock changed{0, 0, 0, 0};
        for (int i = 0; i < band.rows; ++i) {
            const auto [first, end] = band.runs[i];
            for (int w = first >> 6; first < end && 64 * w < end; ++w) {
                std::uint64_t& word = bits.word_column(w)[band.first_row + i];
                const std::uint64_t flipped = BitGrid::bits_within(w, first, end) & (is_solid ? ~word : word);
                word ^= flipped;
                changed = joined(changed, block_of(flipped, w, band.first_row + i));
            }
        }
        if (changed.x1 == 0) return changed;
        solid = joined(solid, changed);
        // A pixel is inside only while its neighbours are solid.
        refresh({greater(changed.x0 - 1, 0), greater(changed.y0 - 1, 0), lesser(changed.x1 + 1, bits.columns()),
                 lesser(changed.y1 + 1, bits.rows())});
        if (!is_solid) shrink_after(changed);
        this->bounds = box_of<T>(solid);
        return changed;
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
    /// Around the set bits of word `w` of a row; all zeros if there are none.
    [[nodiscard]] static CellBlock block_of(std::uint64_t word, int w, int y) {
        if (word == 0) return {0, 0, 0, 0};
        return {64 * w + std::countr_zero(word), y, 64 * w + 64 - std::countl_zero(word), y + 1};
    }

    /// Around two blocks, either of which may be all zeros.
    [[nodiscard]] static CellBlock joined(const CellBlock& a, const CellBlock& b) {
        if (a.x1 == 0 || b.x1 == 0) return a.x1 == 0 ? b : a;
        return {lesser(a.x0, b.x0), lesser(a.y0, b.y0), greater(a.x1, b.x1), greater(a.y1, b.y1)};
    }

    /// Takes in the present pixels of some cells.
    void refresh(const CellBlock& cells) {
        for (int y = cells.y0; y < cells.y1; y = (y | 63) + 1)
            for (int x = cells.x0; x < cells.x1; x = (x | 63) + 1)
                refresh_square({x, y, lesser((x | 63) + 1, cells.x1), lesser((y | 63) + 1, cells.y1)});
    }

    /// The cells are within an aligned square of 64. A pixel is whole if the eight around it are solid too.
    void refresh_square(const CellBlock& cells) {
        const BitGrid::Strip left = bits.strip((cells.x0 & ~63) - 1);
        const BitGrid::Strip middle = bits.strip(cells.x0 & ~63);
        const auto with_neighbours = [&](int y) {
            return left[y] & middle[y] & (middle[y] >> 1 | middle.high[y] << 63);
        };
        // The pyramid reads rows in pairs.
        std::uint64_t inside[64]{};
        for (int y = cells.y0 & ~1; y <= ((cells.y1 - 1) | 1); ++y)
            inside[y & 63] = with_neighbours(y - 1) & with_neighbours(y) & with_neighbours(y + 1);
        blocks_.refresh(cells, [&](int x, int y) {
            return (inside[y & 63] >> (x & 63) & 1) != 0  ? Fill::whole
                   : (middle.low[y] >> (x & 63) & 1) != 0 ? Fill::mixed
                                                          : Fill::empty;
        });
    }

    /// Draws in those sides of `solid` that the pixels that were cleared had reached.
    void shrink_after(const CellBlock& cleared) {
        for (int CellBlock::* const side : {&CellBlock::x0, &CellBlock::y0, &CellBlock::x1, &CellBlock::y1}) {
            if (cleared.*side != solid.*side) continue;
            const int inward = side == &CellBlock::x0 || side == &CellBlock::y0 ? 1 : -1;
            const auto gap = [&](const CellBlock& cells) {
                return static_cast<double>(greater(inward * (cells.*side - solid.*side), 0));
            };
            double limit = largest<double>;
            blocks_.search(
                solid, [this](int x, int y) { return fill_of(x, y); }, gap, limit,
                [&](const CellBlock& cells) {
                    limit = lesser(gap(cells) - 1, limit);
                    return limit >= 0;
                });
            if (limit == largest<double>) solid = {0, 0, 0, 0};
            else solid.*side += inward * static_cast<int>(limit + 1);
        }
    }

    [[nodiscard]] Fill fill_of(int x, int y) const { return bits.test(x, y) ? Fill::mixed : Fill::empty; }

    [[nodiscard]] Part<2, T> part(const CellBlock& cells, const CellBlock& named) const {
        return {box_of<T>(cells), {0, element(named.x0, named.y0)}};
    }

    BlockPyramid blocks_;
};

} // namespace graze::detail
