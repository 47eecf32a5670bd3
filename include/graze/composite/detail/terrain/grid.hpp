#pragma once

#include <graze/core/aabb.hpp>
#include <graze/core/detail/memory/resource.hpp>
#include <graze/shapes/triangle.hpp>

namespace graze::detail {

/// The cells from `first` to `last` along one axis, both included.
struct CellRun {
    std::uint32_t first;
    std::uint32_t last;

    [[nodiscard]] std::uint32_t size() const { return last - first + 1; }
};

/// Where the samples of a height field stand along x or z.
template <class T>
struct GridAxis {
    GridAxis(std::size_t samples, T cell_size, std::pmr::memory_resource* memory)
        : lines(samples, memory), cells(static_cast<std::uint32_t>(samples - 1)), step(cell_size),
          per_step(1 / cell_size) {
        for (std::size_t i = 0; i < samples; ++i) lines[i] = static_cast<T>(i) * step;
        end = lines.back();
    }

    /// The cell at `x`, which is between 0 and `end`. Within rounding of a line it may be the one beside it.
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t cell_near(T x) const {
        return lesser(static_cast<std::uint32_t>(x * per_step), cells - 1);
    }

    /// Exactly the cells that share a point with [low, high], which must meet [0, end].
    [[nodiscard]] GRAZE_DETAIL_INLINE CellRun cells_meeting(T low, T high) const {
        CellRun run{cell_near(clamped(low, T(0), end)), cell_near(clamped(high, T(0), end))};
        if (run.first > 0 && lines[run.first] >= low) --run.first;
        else if (run.first + 1 < cells && lines[run.first + 1] < low) ++run.first;
        if (run.last + 1 < cells && lines[run.last + 1] <= high) ++run.last;
        else if (run.last > 0 && lines[run.last] > high) --run.last;
        return run;
    }

    /// Stored, because a product that the compiler may fuse into its use is not the same number at every use.
    std::pmr::vector<T> lines;
    std::uint32_t cells;
    T step;
    T per_step;
    T end = 0;
};

/// The samples and holes of a height field.
template <class T>
struct HeightGrid {
    /// Rows and columns are padded to whole blocks of this many cells a side, which rays load without a check.
    static constexpr std::uint32_t block = 4;

    HeightGrid(std::size_t columns, std::size_t rows, const Vec<2, T>& cell_size, std::pmr::memory_resource* memory)
        : x(columns, cell_size.x, memory), z(rows, cell_size.y, memory), stride(padded_samples(x.cells)),
          heights(stride * padded_samples(z.cells), memory), holes((std::size_t{x.cells} * z.cells + 63) / 64, memory) {
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE const T* at(std::size_t column, std::size_t row) const {
        return heights.data() + row * stride + column;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t cell_index(std::uint32_t column, std::uint32_t row) const {
        return row * x.cells + column;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_hole(std::uint32_t column, std::uint32_t row) const {
        const std::uint32_t cell = cell_index(column, row);
        return hole_count != 0 && (holes[cell / 64] >> (cell % 64) & 1) != 0;
    }

    void set_hole(std::uint32_t column, std::uint32_t row, bool is_open) {
        if (is_hole(column, row) == is_open) return;
        const std::uint32_t cell = cell_index(column, row);
        holes[cell / 64] ^= std::uint64_t{1} << (cell % 64);
        hole_count = is_open ? hole_count + 1 : hole_count - 1;
    }

    /// Half 0 has the cell's side of least z, and half 1 its side of least x. Counter-clockwise from above.
    [[nodiscard]] GRAZE_DETAIL_INLINE Triangle<3, T> triangle(std::uint32_t column, std::uint32_t row,
                                                              std::uint32_t half) const {
        const auto vertex = [&](std::uint32_t c, std::uint32_t r) {
            return Vec<3, T>(x.lines[c], *at(c, r), z.lines[r]);
        };
        return {vertex(column, row), vertex(column + 1 - half, row + 1), vertex(column + 1, row + half)};
    }

    GridAxis<T> x;
    GridAxis<T> z;
    std::size_t stride;
    std::pmr::vector<T> heights;
    std::pmr::vector<std::uint64_t> holes; ///< One bit a cell.
    std::size_t hole_count = 0;

private:
    static std::size_t padded_samples(std::size_t cells) { return (cells + block - 1) / block * block + 1; }
};

} // namespace graze::detail
