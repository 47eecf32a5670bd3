#pragma once

#include <graze/composite/detail/edit_watch.hpp>
#include <graze/composite/detail/grid/tile_data.hpp>
#include <graze/core/detail/any_range.hpp>
#include <graze/shapes/any_shape.hpp>

#include <initializer_list>
#include <span>

namespace graze {

/// A 2D grid of tiles. Each cell holds a number, which stands for a `BasicTileKind`: until `set_kind` says otherwise, 0
/// is empty and all others are solid.
///
/// The cell in column c and row r reaches from (c, r) to (c + 1, r + 1) times the cell size, and its `element` is
/// `r * columns + c`. Nothing depends on which way is up. Copies are cheap, and an edit changes no other copy.
template <Scalar T>
class BasicTileMap {
public:
    static constexpr std::size_t max_side = std::size_t{1} << 16;  ///< The most columns, and the most rows.
    static constexpr std::size_t max_cells = std::size_t{1} << 28; ///< The most cells.
    static constexpr std::int64_t max_kind = 65535;                ///< The greatest number of a tile.

    /// `tiles` has `columns * rows` whole numbers from 0 to `max_kind`, row 0 first. The cell size is above zero,
    /// and keeps the map within a quarter of the largest number.
    template <RangeOf<std::int64_t> Tiles>
    static Result<BasicTileMap> from_tiles(Tiles&& tiles, std::size_t columns, std::size_t rows,
                                           const Vec<2, T>& cell_size, std::pmr::memory_resource* memory = nullptr) {
        static_assert(!std::is_floating_point_v<std::remove_cvref_t<decltype(*std::begin(tiles))>>,
                      "graze: tiles are whole numbers");
        return build(detail::AnyRange<std::int64_t>(tiles), columns, rows, cell_size, memory);
    }

    /// The same from a braced list.
    static Result<BasicTileMap> from_tiles(std::initializer_list<int> tiles, std::size_t columns, std::size_t rows,
                                           const Vec<2, T>& cell_size, std::pmr::memory_resource* memory = nullptr) {
        return from_tiles(std::span(tiles.begin(), tiles.size()), columns, rows, cell_size, memory);
    }

    // With no move operations a map is never left without data.
    BasicTileMap(const BasicTileMap&) = default;
    BasicTileMap& operator=(const BasicTileMap&) = default;
    ~BasicTileMap() = default;

    ///@{
    /// The grid, which no edit changes.
    [[nodiscard]] std::size_t columns() const { return static_cast<std::size_t>(data_->columns()); }
    [[nodiscard]] std::size_t rows() const { return static_cast<std::size_t>(data_->rows()); }
    [[nodiscard]] Vec<2, T> cell_size() const { return data_->cell_size(); }
    ///@}

    /// The number in a cell; 0 outside the map.
    [[nodiscard]] std::uint16_t tile(std::size_t column, std::size_t row) const {
        if (column >= columns() || row >= rows()) return 0;
        return data_->tile(static_cast<int>(column), static_cast<int>(row));
    }

    /// Takes time in the logarithm of the map's size, after copying the map if it is shared.
    Result<void> set_tile(std::size_t column, std::size_t row, std::int64_t number);

    /// Says what all tiles with this number are, now and later. A change to or from empty looks at every cell.
    Result<void> set_kind(std::int64_t number, const BasicTileKind<T>& kind);

private:
    using Data = detail::TileData<T>;
    friend struct detail::CompositeTraits<BasicTileMap, 2, T>;
    friend struct detail::EditAccess;

    static constexpr const char* bad_kind = "the number of a tile is not from 0 to 65,535";

    explicit BasicTileMap(std::shared_ptr<Data> data) : data_(std::move(data)) {}

    static Result<BasicTileMap> build(const detail::AnyRange<std::int64_t>& tiles, std::size_t columns,
                                      std::size_t rows, const Vec<2, T>& cell_size, std::pmr::memory_resource* memory);

    [[nodiscard]] static bool is_kind(std::int64_t number) { return number >= 0 && number <= max_kind; }

    static Result<void> check_grid(std::size_t columns, std::size_t rows, const Vec<2, T>& cell_size) {
        if (columns == 0 || rows == 0) return Error{ErrorCode::empty, "a tile map needs at least one column and row"};
        if (columns > max_side || rows > max_side || columns > max_cells / rows)
            return Error{ErrorCode::too_large, "a tile map has at most 65,536 cells a side and 268,435,456 in all"};
        if (!detail::is_finite(cell_size)) return Error{ErrorCode::not_finite, "the cell size is NaN or infinite"};
        if (detail::least_component(cell_size) <= 0)
            return Error{ErrorCode::negative_size, "the cell size must be above zero"};
        if (!detail::is_finite(cell_size * Vec<2, T>(4 * columns, 4 * rows)))
            return Error{ErrorCode::too_large, "the tile map reaches beyond the range of its numbers"};
        return {};
    }

    Data& own();

    std::shared_ptr<Data> data_;
    detail::EditWatch<2, T> watch_;
};

template <class T>
struct detail::Traits<BasicTileMap<T>> : CompositeTraits<BasicTileMap<T>, 2, T> {};

template <Scalar T>
Result<BasicTileMap<T>> BasicTileMap<T>::build(const detail::AnyRange<std::int64_t>& tiles, std::size_t columns,
                                               std::size_t rows, const Vec<2, T>& cell_size,
                                               std::pmr::memory_resource* memory) {
    if (const Result<void> grid = check_grid(columns, rows, cell_size); !grid) return grid.error();
    const char* const miscount = "the number of tiles is not columns times rows";
    if (tiles.size && tiles.size != columns * rows)
        return Error{ErrorCode::wrong_count, miscount, detail::lesser(*tiles.size, columns * rows)};

    std::pmr::vector<std::uint16_t> numbers(detail::resource_or_default(memory));
    numbers.reserve(tiles.size.value_or(0));
    const Result<void> read = tiles.read([&](std::int64_t number) -> Result<void> {
        if (numbers.size() == columns * rows) return Error{ErrorCode::wrong_count, miscount, numbers.size()};
        if (!is_kind(number)) return Error{ErrorCode::out_of_range, bad_kind, numbers.size()};
        numbers.push_back(static_cast<std::uint16_t>(number));
        return {};
    });
    if (!read) return read.error();
    if (numbers.size() != columns * rows) return Error{ErrorCode::wrong_count, miscount, numbers.size()};
    return BasicTileMap(detail::make_shared_in<Data>(memory, std::move(numbers), static_cast<int>(columns),
                                                     static_cast<int>(rows), cell_size));
}

template <Scalar T>
Result<void> BasicTileMap<T>::set_kind(std::int64_t number, const BasicTileKind<T>& kind) {
    if (!is_kind(number)) return Error{ErrorCode::out_of_range, bad_kind};
    if (const Result<void> valid = data_->check(kind); !valid)
        return Error{valid.error().code, valid.error().message, static_cast<std::size_t>(number)};
    watch_.note_all();
    own().set_kind(static_cast<std::uint16_t>(number), kind);
    return {};
}

template <Scalar T>
detail::TileData<T>& BasicTileMap<T>::own() {
    if (watch_.is_shared(data_)) data_ = detail::make_shared_in<Data>(data_->memory(), *data_);
    return *data_;
}

template <Scalar T>
Result<void> BasicTileMap<T>::set_tile(std::size_t column, std::size_t row, std::int64_t number) {
    if (column >= columns() || row >= rows())
        return Error{ErrorCode::out_of_range, "the cell is outside the tile map", column >= columns() ? column : row};
    if (!is_kind(number)) return Error{ErrorCode::out_of_range, bad_kind, row * columns() + column};
    if (tile(column, row) == number) return {};
    own().set_tile(static_cast<int>(column), static_cast<int>(row), static_cast<std::uint16_t>(number));
    const Vec<2, T> cell(column, row);
    watch_.note({(cell - T(1)) * cell_size(), (cell + T(2)) * cell_size()});
    return {};
}

#define GRAZE_DETAIL_TILE_MAP_CODE(EMIT, D)                                                                            \
    EMIT class BasicTileMap<float>;                                                                                    \
    EMIT AnyShape<2>::AnyShape(const TileMap&, std::pmr::memory_resource*);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_TILE_MAP_CODE)

} // namespace graze
