#pragma once

#include <graze/composite/detail/mesh/slide.hpp>
#include <graze/composite/detail/part.hpp>
#include <graze/composite/detail/terrain/ray.hpp>
#include <graze/composite/detail/tree/nearest_first.hpp>

namespace graze::detail {

/// Lists the triangles of a height field.
template <class T>
class TerrainData final : public Composite<3, T> {
public:
    /// Once the heights are filled in, it needs a `refresh` of every cell.
    TerrainData(std::size_t columns, std::size_t rows, const Vec<2, T>& cell_size, std::pmr::memory_resource* memory)
        : Composite<3, T>(CompositeTag::height_field), grid(columns, rows, cell_size, memory), materials(memory),
          pyramid_(grid, memory) {
        this->casts_rays = true;
    }

    [[nodiscard]] std::pmr::memory_resource* memory() const { return grid.heights.get_allocator().resource(); }

    /// A copy in the same memory resource.
    [[nodiscard]] std::shared_ptr<TerrainData> clone() const {
        auto copy = make_shared_in<TerrainData>(memory(), grid.x.lines.size(), grid.z.lines.size(),
                                                Vec<2, T>(grid.x.step, grid.z.step), memory());
        copy->grid = grid;
        copy->materials = materials;
        copy->pyramid_ = pyramid_;
        copy->bounds = this->bounds;
        return copy;
    }

    /// Takes in the present heights at the corners of these cells.
    void refresh(CellRun columns, CellRun rows) {
        pyramid_.refresh(grid, columns, rows);
        const HeightRange<T> range = pyramid_.whole_range();
        this->bounds = {{0, range.low, 0}, {grid.x.end, range.high, grid.z.end}};
    }

    bool parts_in(const Aabb<3, T>& box, PartVisitor<3, T> visit) const override {
        if (!boxes_meet(box, this->bounds)) return true;
        return list(grid.x.cells_meeting(box.min.x, box.max.x), grid.z.cells_meeting(box.min.z, box.max.z),
                    {box.min.y, box.max.y}, whole(), visit);
    }

    bool search(const PartSearch<3, T>& search) const override {
        CellRun columns{0, grid.x.cells - 1};
        CellRun rows{0, grid.z.cells - 1};
        if (search.slide) {
            const Aabb<3, T> path = search.slide->swept();
            if (!boxes_meet(path, this->bounds)) return true;
            columns = grid.x.cells_meeting(path.min.x, path.max.x);
            rows = grid.z.cells_meeting(path.min.z, path.max.z);
        }
        const auto rank = [&](const Square& square, int lane) {
            const Square quarter = Squares::child(square, lane);
            const bool is_wanted = quarter.column <= columns.last && quarter.column + quarter.side() > columns.first &&
                                   quarter.row <= rows.last && quarter.row + quarter.side() > rows.first;
            return is_wanted ? rank_of(search, box_of(quarter)) : infinity<double>;
        };
        const auto visit = [&](const Square& square) { return search_square(square.column, square.row, search); };
        if (search.slide && columns.size() * rows.size() <= few_cells / 2) {
            // A short path takes its squares in the order in which it moves.
            const auto nth = [](CellRun run, std::uint32_t i, T way) {
                return run.first + 2 * (way < 0 ? (run.size() - 1) / 2 - i : i);
            };
            for (std::uint32_t j = 0; 2 * j < rows.size(); ++j)
                for (std::uint32_t i = 0; 2 * i < columns.size(); ++i)
                    if (!search_square(nth(columns, i, search.slide->way.x), nth(rows, j, search.slide->way.z), search))
                        return false;
            return true;
        }
        const auto shift = greater(
            static_cast<std::uint32_t>(std::bit_width((columns.first ^ columns.last) | (rows.first ^ rows.last))), 1U);
        return nearest_first_by(Squares{}, {shift, columns.first >> shift << shift, rows.first >> shift << shift},
                                search.limit, rank, visit);
    }

    bool first_hit(const Ray<3, T>& ray, double leeway, SurfaceHit<3, T>& hit) const override {
        return TerrainRay<T>(grid, pyramid_, this->bounds, ray, leeway, hit).cast();
    }

    [[nodiscard]] std::uint32_t material(PartId part) const override {
        return part.element / 2 < materials.size() ? materials[part.element / 2] : 0;
    }

    HeightGrid<T> grid;
    std::pmr::vector<std::uint32_t> materials; ///< One a cell, or none while all are 0.

private:
    /// 2^shift cells a side, from a cell whose column and row are multiples of that. It may overhang the rim.
    struct Square {
        std::uint32_t shift;
        std::uint32_t column;
        std::uint32_t row;

        [[nodiscard]] std::uint32_t side() const { return 1U << shift; }
        [[nodiscard]] Square quarter(std::uint32_t k) const {
            return {shift - 1, column + k % 2 * side() / 2, row + k / 2 * side() / 2};
        }
    };

    /// The squares as a `Hierarchy`. A leaf has eight triangles.
    struct Squares {
        using Link = Square;
        static constexpr int width = 4;
        static constexpr int max_depth = 16;

        [[nodiscard]] static bool is_leaf(const Square& square) { return square.shift == 1; }
        [[nodiscard]] static Square child(const Square& square, int lane) {
            return square.quarter(static_cast<std::uint32_t>(lane));
        }
    };

    /// Up to this many cells are cheaper to look at than to cull through the pyramid.
    static constexpr std::uint32_t few_cells = 64;

    [[nodiscard]] Square whole() const {
        return {static_cast<std::uint32_t>(std::bit_width(greater(grid.x.cells, grid.z.cells) - 1)), 0, 0};
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool list_cell(std::uint32_t column, std::uint32_t row, HeightRange<T> wanted,
                                                     PartVisitor<3, T> visit) const {
        if (grid.is_hole(column, row)) return true;
        for (std::uint32_t half = 0; half < 2; ++half) {
            const Triangle<3, T> triangle = grid.triangle(column, row, half);
            const Vec<3, T> heights(triangle.a.y, triangle.b.y, triangle.c.y);
            if (least_component(heights) > wanted.high || greatest_component(heights) < wanted.low) continue;
            if (!visit({.form = triangle, .id = {0, 2 * grid.cell_index(column, row) + half}, .is_surface = true}))
                return false;
        }
        return true;
    }

    /// The two by two cells from this one on, as far as there are any.
    [[nodiscard]] bool search_square(std::uint32_t column, std::uint32_t row, const PartSearch<3, T>& search) const {
        const auto visit = [&](std::uint32_t lane) {
            const std::uint32_t c = column + lane / 2 % 2;
            const std::uint32_t r = row + lane / 4;
            return grid.is_hole(c, r) || search.visit({.form = grid.triangle(c, r, lane % 2),
                                                       .id = {0, 2 * grid.cell_index(c, r) + lane % 2},
                                                       .is_surface = true});
        };
        const unsigned used = (column + 1 < grid.x.cells ? 0xffU : 0x33U) & (row + 1 < grid.z.cells ? 0xffU : 0x0fU);
        if (!search.slide) {
            for (unsigned lanes = used; lanes != 0; lanes &= lanes - 1)
                if (!visit(static_cast<std::uint32_t>(std::countr_zero(lanes)))) return false;
            return true;
        }
        T numbers[9][8];
        for (std::uint32_t lane = 0; lane < 8; ++lane) {
            const Triangle<3, T> t = grid.triangle(lesser(column + lane / 2 % 2, grid.x.cells - 1),
                                                   lesser(row + lane / 4, grid.z.cells - 1), lane % 2);
            const T all[9] = {t.a.x, t.a.y, t.a.z, t.b.x, t.b.y, t.b.z, t.c.x, t.c.y, t.c.z};
            for (int k = 0; k < 9; ++k) numbers[k][lane] = all[k];
        }
        return slide_through_triangles(
            *search.slide, [&](int k) GRAZE_DETAIL_LAMBDA { return Lanes<T, 8>::load(numbers[k]); }, used, search.limit,
            visit);
    }

    /// The runs lie within `square`.
    bool list(CellRun columns, CellRun rows, HeightRange<T> wanted, Square square, PartVisitor<3, T> visit) const {
        if (columns.size() * rows.size() <= few_cells) {
            // Each row is in a cache line of its own, and they would else come in one after another.
            for (std::uint32_t row = rows.first; row <= rows.last + 1; ++row)
                prefetch(grid.at(columns.first, row), (columns.size() + 1) * sizeof(T));
            for (std::uint32_t row = rows.first; row <= rows.last; ++row)
                for (std::uint32_t column = columns.first; column <= columns.last; ++column)
                    if (!list_cell(column, row, wanted, visit)) return false;
            return true;
        }
        for (std::uint32_t k = 0; k < 4; ++k) {
            const Square quarter = square.quarter(k);
            const auto within = [&](CellRun run, std::uint32_t first) {
                return CellRun{greater(run.first, first), lesser(run.last, first + quarter.side() - 1)};
            };
            const CellRun across = within(columns, quarter.column);
            const CellRun down = within(rows, quarter.row);
            if (across.first > across.last || down.first > down.last) continue;
            const HeightRange<T> range = pyramid_.range(grid, quarter.shift, quarter.column, quarter.row);
            if (range.low <= wanted.high && range.high >= wanted.low && !list(across, down, wanted, quarter, visit))
                return false;
        }
        return true;
    }

    [[nodiscard]] Aabb<3, T> box_of(Square square) const {
        const HeightRange<T> range = pyramid_.range(grid, square.shift, square.column, square.row);
        return {{grid.x.lines[square.column], range.low, grid.z.lines[square.row]},
                {grid.x.lines[lesser(square.column + square.side(), grid.x.cells)], range.high,
                 grid.z.lines[lesser(square.row + square.side(), grid.z.cells)]}};
    }

    HeightPyramid<T> pyramid_;
};

} // namespace graze::detail
