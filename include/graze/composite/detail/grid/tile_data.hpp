#pragma once

#include <graze/composite/detail/grid/block_pyramid.hpp>
#include <graze/composite/detail/part.hpp>
#include <graze/composite/tile_kind.hpp>

namespace graze::detail {

/// The cells of a tile map, and what their numbers stand for.
template <class T>
class TileData final : public Composite<2, T> {
public:
    using TileKind = BasicTileKind<T>;

    TileData(std::pmr::vector<std::uint16_t>&& tiles, int columns, int rows, const Vec<2, T>& cell_size)
        : Composite<2, T>(CompositeTag::tile_map), columns_(columns), rows_(rows), cell_size_(cell_size),
          tiles_(std::move(tiles)), kinds_(1, TileKind::empty(), memory()), blocks_(columns, rows, memory()) {
        blocks_.refresh(all(), fill_of());
        this->bounds = box_of(all());
    }

    TileData(const TileData& other)
        : Composite<2, T>(other), columns_(other.columns_), rows_(other.rows_), cell_size_(other.cell_size_),
          overhang_(other.overhang_), tiles_(other.tiles_, other.memory()), kinds_(other.kinds_, other.memory()),
          blocks_(other.blocks_, other.memory()) {}
    TileData& operator=(const TileData&) = delete;
    ~TileData() override = default;

    [[nodiscard]] std::pmr::memory_resource* memory() const { return tiles_.get_allocator().resource(); }
    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] const Vec<2, T>& cell_size() const { return cell_size_; }
    [[nodiscard]] std::uint16_t tile(int x, int y) const { return tiles_[index(x, y)]; }

    /// The least corner of a cell. Every side comes from here, so neighbours share theirs bit for bit.
    [[nodiscard]] Vec<2, T> corner(int x, int y) const { return Vec<2, T>(x, y) * cell_size_; }

    void set_tile(int x, int y, std::uint16_t number) {
        tiles_[index(x, y)] = number;
        blocks_.refresh({x, y, x + 1, y + 1}, fill_of());
    }

    Result<void> check(const TileKind& kind) const {
        if (!is_finite(kind.front_)) return Error{ErrorCode::not_finite, "a one-way direction is NaN or infinite"};
        if (kind.is_one_way_ && kind.front_ == Vec<2, T>(0))
            return Error{ErrorCode::zero_direction, "a one-way tile needs a direction"};
        if (kind.body_ != Body::shape) return {};
        if (const Result<void> valid = validate(kind.shape_); !valid) return valid;
        if (form_of(kind.shape_).kind < Kind::proxy)
            return Error{ErrorCode::unsupported, "the shape of a tile must be bounded and convex"};
        const Aabb<2, T> box = bounds_of(form_of(kind.shape_));
        if (!is_finite(T(4) * (absolute(box.min) + absolute(box.max) + corner(columns_, rows_))))
            return Error{ErrorCode::too_large, "the shape of a tile reaches beyond the range of its numbers"};
        return {};
    }

    /// `kind` has passed `check`.
    void set_kind(std::uint16_t number, const TileKind& kind) {
        if (number >= kinds_.size()) kinds_.resize(std::size_t{number} + 1, TileKind::solid());
        const bool was_empty = is_empty(number);
        const bool had_shape = kinds_[number].body_ == Body::shape;
        kinds_[number] = kind;
        if (was_empty != is_empty(number)) blocks_.refresh(all(), fill_of());
        if (had_shape) {
            overhang_ = {};
            for (const TileKind& each : kinds_) make_room(each);
        } else {
            make_room(kind);
        }
        this->bounds = box_of(all());
    }

    bool parts_in(const Aabb<2, T>& box, PartVisitor<2, T> visit) const override {
        const CellBlock cells = cells_under(box);
        if ((cells.x1 - cells.x0) * (cells.y1 - cells.y0) > most_scanned) {
            const auto rank = [&](const CellBlock& block) {
                return block.x0 < cells.x1 && cells.x0 < block.x1 && block.y0 < cells.y1 && cells.y0 < block.y1 ? 0.0
                                                                                                                : 1.0;
            };
            return blocks_.search(cells, fill_of(), rank, 0.0,
                                  [&](const CellBlock& c) { return visit(part(c.x0, c.y0)); });
        }
        for (int y = cells.y0; y < cells.y1; ++y)
            for (int x = cells.x0; x < cells.x1; ++x)
                if (!is_empty(tile(x, y)) && !visit(part(x, y))) return false;
        return true;
    }

    bool search(const PartSearch<2, T>& search) const override {
        const CellBlock path = search.slide ? cells_under(search.slide->swept()) : all();
        if (search.slide && (path.x1 - path.x0) * (path.y1 - path.y0) <= most_scanned / 4) {
            // A short path takes its cells in the order in which it moves.
            for (int j = 0; j < path.y1 - path.y0; ++j) {
                for (int i = 0; i < path.x1 - path.x0; ++i) {
                    const int x = search.slide->way.x < 0 ? path.x1 - 1 - i : path.x0 + i;
                    const int y = search.slide->way.y < 0 ? path.y1 - 1 - j : path.y0 + j;
                    if (!is_empty(tile(x, y)) && search.slide->entry(box_of({x, y, x + 1, y + 1})) <= search.limit &&
                        !search.visit(part(x, y)))
                        return false;
                }
            }
            return true;
        }
        return blocks_.search(
            path, fill_of(), [&](const CellBlock& cells) { return rank_of(search, box_of(cells)); }, search.limit,
            [&](const CellBlock& cell) { return search.visit(part(cell.x0, cell.y0)); });
    }

private:
    using Body = typename TileKind::Body;

    /// Up to this many cells, looking at each is quicker than a descent from the top.
    static constexpr int most_scanned = 256;

    [[nodiscard]] CellBlock all() const { return {0, 0, columns_, rows_}; }
    [[nodiscard]] std::uint32_t index(int x, int y) const { return static_cast<std::uint32_t>(y * columns_ + x); }
    [[nodiscard]] bool is_empty(std::uint16_t number) const {
        return number < kinds_.size() && kinds_[number].body_ == Body::empty;
    }
    [[nodiscard]] auto fill_of() const {
        return [this](int x, int y) { return is_empty(tile(x, y)) ? Fill::empty : Fill::mixed; };
    }

    void make_room(const TileKind& kind) {
        if (kind.body_ != Body::shape) return;
        const AnyForm<2, T>& form = form_of(kind.shape_);
        const Aabb<2, T> box = bounds_of(form);
        // Boxes and triangles are placed by `in_cell`, which keeps a point of the cell within it.
        const bool is_exact = (form.kind == Kind::aabb || form.kind == Kind::triangle) &&
                              contains(Aabb<2, T>{Vec<2, T>(0), cell_size_}, box);
        if (is_exact) return;
        const Vec<2, T> rounding = (corner(columns_, rows_) + absolute(box.min) + absolute(box.max)) * (4 * epsilon<T>);
        overhang_ = merge(overhang_, Aabb<2, T>{box.min - rounding, box.max - cell_size_ + rounding});
    }

    /// Around whatever these cells may hold.
    [[nodiscard]] Aabb<2, T> box_of(const CellBlock& cells) const {
        return {corner(cells.x0, cells.y0) + overhang_.min, corner(cells.x1, cells.y1) + overhang_.max};
    }

    [[nodiscard]] CellBlock cells_under(const Aabb<2, T>& box) const {
        const Wide<2> count(columns_, rows_);
        const Wide<2> rounding = count * (4 * double{epsilon<T>});
        const Wide<2> low = (Wide<2>(box.min) - Wide<2>(overhang_.max)) / Wide<2>(cell_size_) - rounding;
        const Wide<2> high = (Wide<2>(box.max) - Wide<2>(overhang_.min)) / Wide<2>(cell_size_) + rounding + 1.0;
        const auto whole = [](double x, double most) { return static_cast<int>(clamped(x, 0.0, most)); };
        return {whole(low.x, count.x), whole(low.y, count.y), whole(high.x, count.x), whole(high.y, count.y)};
    }

    /// A point of a cell's frame in the map's. One on a side of the cell lands on that side, bit for bit.
    [[nodiscard]] Vec<2, T> in_cell(const Aabb<2, T>& cell, const Vec<2, T>& point) const {
        const auto along = [](T p, T size, T low, T high) {
            return p < size ? lesser(low + p, high) : high + (p - size);
        };
        return {along(point.x, cell_size_.x, cell.min.x, cell.max.x),
                along(point.y, cell_size_.y, cell.min.y, cell.max.y)};
    }

    [[nodiscard]] Part<2, T> part(int x, int y) const {
        const Aabb<2, T> cell{corner(x, y), corner(x + 1, y + 1)};
        Part<2, T> found{cell, {0, index(x, y)}};
        const std::uint16_t number = tile(x, y);
        if (number >= kinds_.size()) return found;
        const TileKind& kind = kinds_[number];
        found.front.direction = kind.front_;
        if (kind.body_ != Body::shape) return found;

        const AnyForm<2, T>& model = form_of(kind.shape_);
        found.model = &model;
        found.shift = cell.min;
        if (model.kind == Kind::aabb) {
            found.form = Aabb<2, T>{in_cell(cell, model.aabb.min), in_cell(cell, model.aabb.max)};
        } else if (model.kind == Kind::triangle) {
            const Triangle<2, T>& t = model.triangle;
            found.form = Triangle<2, T>{in_cell(cell, t.a), in_cell(cell, t.b), in_cell(cell, t.c)};
        } else {
            found.form = placed(model, {cell.min});
        }
        return found;
    }

    int columns_;
    int rows_;
    Vec<2, T> cell_size_;
    Aabb<2, T> overhang_; ///< How far any kind reaches past the least and the greatest corner of its cell.
    std::pmr::vector<std::uint16_t> tiles_;
    std::pmr::vector<TileKind> kinds_; ///< Numbers beyond these are solid.
    BlockPyramid blocks_;
};

} // namespace graze::detail
