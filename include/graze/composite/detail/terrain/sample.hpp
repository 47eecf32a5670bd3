#pragma once

#include <graze/composite/detail/terrain/grid.hpp>
#include <graze/composite/height_sample.hpp>

#include <optional>

namespace graze::detail {

/// A point of a cell.
template <class T>
struct GridPlace {
    std::uint32_t column;
    std::uint32_t row;
    T u; ///< From 0 to 1 along x, to rounding.
    T v; ///< The same along z.
};

/// Among the cells that hold `xz`, the index of one that is ground.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE std::optional<std::uint32_t> ground_beside_hole(const HeightGrid<T>& grid, T x,
                                                                                   T z) {
    const CellRun columns = grid.x.cells_meeting(x, x);
    const CellRun rows = grid.z.cells_meeting(z, z);
    for (std::uint32_t row = rows.first; row <= rows.last; ++row)
        for (std::uint32_t column = columns.first; column <= columns.last; ++column)
            if (!grid.is_hole(column, row)) return grid.cell_index(column, row);
    return std::nullopt;
}

/// False outside the rim and within a hole.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool locate(const HeightGrid<T>& grid, const Vec<2, T>& xz, GridPlace<T>& place) {
    // Numbers from zero up are in the order of their bits, and the rest, NaN too, have greater bits.
    const auto is_within = [](T value, T end) {
        const auto bits = std::bit_cast<Bits<T>>(value);
        return bits <= std::bit_cast<Bits<T>>(end) || bits << 1 == 0;
    };
    if (!is_within(xz.x, grid.x.end) || !is_within(xz.y, grid.z.end)) return false;
    place.column = grid.x.cell_near(xz.x);
    place.row = grid.z.cell_near(xz.y);
    if (grid.is_hole(place.column, place.row)) [[unlikely]] {
        const std::optional<std::uint32_t> cell = ground_beside_hole(grid, xz.x, xz.y);
        if (!cell) return false;
        place.column = *cell % grid.x.cells;
        place.row = *cell / grid.x.cells;
    }
    place.u = (xz.x - grid.x.lines[place.column]) * grid.x.per_step;
    place.v = (xz.y - grid.z.lines[place.row]) * grid.z.per_step;
    return true;
}

/// Of ground that rises by `rise.x` over one cell along x, and by `rise.y` along z.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Vec<3, T> ground_normal(const HeightGrid<T>& grid, const Vec<2, T>& rise) {
    const Vec<3, T> up(0 - rise.x * grid.x.per_step, 1, 0 - rise.y * grid.z.per_step);
    const T length_squared = norm_squared(up);
    if (length_squared > largest<T>) [[unlikely]]
        return unit_or(Vec<3, T>(up), Vec<3, T>(0, 1, 0));
    return up * (1 / root(length_squared));
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE HeightSample<T> sample_triangle(const HeightGrid<T>& grid,
                                                                  const GridPlace<T>& place) {
    const T* corner = grid.at(place.column, place.row);
    const std::size_t half = place.v > place.u;
    const T* along_x = corner + half * grid.stride;
    const T* along_z = corner + (1 - half);
    const Vec<2, T> rise(along_x[1] - along_x[0], along_z[grid.stride] - along_z[0]);
    return {*corner + (rise.x * place.u + rise.y * place.v), ground_normal(grid, rise)};
}

/// The slope at a sample is that between its two neighbours, or at the rim between it and its one neighbour.
template <class T>
[[nodiscard]] HeightSample<T> sample_bilinear(const HeightGrid<T>& grid, const GridPlace<T>& place) {
    T height = 0;
    Vec<2, T> rise(0);
    const auto add_corner = [&](std::uint32_t column, std::uint32_t row, T weight) {
        const T* own = grid.at(column, row);
        const auto rise_along = [&](bool has_before, bool has_after, std::size_t step) {
            const T change = *(has_after ? own + step : own) - *(has_before ? own - step : own);
            return has_before && has_after ? change / 2 : change;
        };
        height += *own * weight;
        rise.x += rise_along(column > 0, column < grid.x.cells, 1) * weight;
        rise.y += rise_along(row > 0, row < grid.z.cells, grid.stride) * weight;
    };
    add_corner(place.column, place.row, (1 - place.u) * (1 - place.v));
    add_corner(place.column + 1, place.row, place.u * (1 - place.v));
    add_corner(place.column, place.row + 1, (1 - place.u) * place.v);
    add_corner(place.column + 1, place.row + 1, place.u * place.v);
    return {height, ground_normal(grid, rise)};
}

} // namespace graze::detail
