#pragma once

#include <graze/composite/detail/grid/cell_edits.hpp>
#include <graze/composite/tile_flip.hpp>
#include <graze/composite/tile_kind.hpp>

#include <initializer_list>
#include <span>

namespace graze {

/// A 2D grid of tiles. Each cell holds a number, which stands for a `BasicTileKind`: until `set_kind` says otherwise, 0
/// is empty and all others are solid.
///
/// The cell in column c and row r reaches from (c, r) to (c + 1, r + 1) times the cell size, and its `element` is
/// `r * columns + c`; `child` counts the convex parts of its kind. Nothing depends on which way is up. Copies are
/// cheap, and an edit changes no other copy.
template <Scalar T>
class BasicTileMap {
    using Edits = detail::CellEdits<2, T>;

public:
    static constexpr std::size_t max_side = Edits::max_side;   ///< The most columns, and the most rows: 65,536.
    static constexpr std::size_t max_cells = Edits::max_cells; ///< The most cells: 268,435,456.
    static constexpr std::int64_t max_kind = Edits::max_kind;  ///< The greatest number of a tile: 65,535.

    /// `tiles` has `columns * rows` whole numbers from 0 to `max_kind`, row 0 first. The cell size is above zero,
    /// and keeps the map within a quarter of the largest number.
    template <RangeOf<std::int64_t> Tiles>
    static Result<BasicTileMap> from_tiles(Tiles&& tiles, std::size_t columns, std::size_t rows,
                                           const Vec<2, T>& cell_size, std::pmr::memory_resource* memory = nullptr) {
        static_assert(!std::is_floating_point_v<std::remove_cvref_t<decltype(*std::begin(tiles))>>,
                      "graze: tiles are whole numbers");
        return build(detail::AnyRange<std::int64_t>(tiles), false, columns, rows, cell_size, memory);
    }

    /// The same from a braced list.
    static Result<BasicTileMap> from_tiles(std::initializer_list<int> tiles, std::size_t columns, std::size_t rows,
                                           const Vec<2, T>& cell_size, std::pmr::memory_resource* memory = nullptr) {
        return from_tiles(std::span(tiles.begin(), tiles.size()), columns, rows, cell_size, memory);
    }

    /// As `from_tiles`, from a layer of Tiled's global tile ids, as 32 bits with or without a sign. The top three bits
    /// are the flip, the fourth is ignored, and the rest are the number, which is at most `max_kind`.
    template <RangeOf<std::int64_t> Gids>
    static Result<BasicTileMap> from_tiled(Gids&& gids, std::size_t columns, std::size_t rows,
                                           const Vec<2, T>& cell_size, std::pmr::memory_resource* memory = nullptr) {
        static_assert(!std::is_floating_point_v<std::remove_cvref_t<decltype(*std::begin(gids))>>,
                      "graze: tiles are whole numbers");
        return build(detail::AnyRange<std::int64_t>(gids), true, columns, rows, cell_size, memory);
    }

    // With no move operations a map is never left without data.
    BasicTileMap(const BasicTileMap&) = default;
    BasicTileMap& operator=(const BasicTileMap&) = default;
    ~BasicTileMap() = default;

    ///@{
    /// The grid, which no edit changes.
    [[nodiscard]] std::size_t columns() const { return static_cast<std::size_t>(data_->counts().x); }
    [[nodiscard]] std::size_t rows() const { return static_cast<std::size_t>(data_->counts().y); }
    [[nodiscard]] Vec<2, T> cell_size() const { return data_->cell_size(); }
    ///@}

    /// The number in a cell; 0 outside the map.
    [[nodiscard]] std::uint16_t tile(std::size_t column, std::size_t row) const {
        return column < columns() && row < rows() ? data_->number({column, row}) : std::uint16_t{0};
    }

    /// How a cell is flipped; not at all outside the map.
    [[nodiscard]] TileFlip flip(std::size_t column, std::size_t row) const {
        return column < columns() && row < rows() ? detail::flip_of(data_->flip({column, row})) : TileFlip{};
    }

    /// What a number stands for; empty if it is not from 0 to `max_kind`.
    [[nodiscard]] BasicTileKind<T> kind(std::int64_t number) const;

    /// The numbers that have been given a kind, in the order in which each first was. It lasts until the next edit.
    [[nodiscard]] std::span<const NumberedKind<2, T>> kinds() const { return data_->kinds().given(); }

    /// Replaces a cell's number and its flip. Takes time in the logarithm of the map's size, after copying the map if
    /// it is shared. The first flip in a map adds a byte to every cell.
    Result<void> set_tile(std::size_t column, std::size_t row, std::int64_t number, TileFlip flip = {});

    /// Says what all tiles with this number are, now and later. A change to or from empty looks at every cell.
    Result<void> set_kind(std::int64_t number, const BasicTileKind<T>& kind);

    /// As `set_kind` for each in turn, but it looks at the cells at most once, and sets all or none. An error's `index`
    /// is the number of the bad kind, or the place in the list of a bad number.
    Result<void> set_kinds(std::span<const NumberedKind<2, T>> kinds);

private:
    using Data = detail::CellData<2, T>;
    friend struct detail::CompositeTraits<BasicTileMap, 2, T>;
    friend struct detail::EditAccess;

    explicit BasicTileMap(std::shared_ptr<Data> data) : data_(std::move(data)) {}

    static Result<BasicTileMap> build(const detail::AnyRange<std::int64_t>& tiles, bool are_gids, std::size_t columns,
                                      std::size_t rows, const Vec<2, T>& cell_size, std::pmr::memory_resource* memory);

    std::shared_ptr<Data> data_;
    detail::EditWatch<2, T> watch_;
};

template <class T>
struct detail::Traits<BasicTileMap<T>> : CompositeTraits<BasicTileMap<T>, 2, T> {};

template <Scalar T>
Result<BasicTileMap<T>> BasicTileMap<T>::build(const detail::AnyRange<std::int64_t>& tiles, bool are_gids,
                                               std::size_t columns, std::size_t rows, const Vec<2, T>& cell_size,
                                               std::pmr::memory_resource* memory) {
    const Result<std::shared_ptr<Data>> data = Edits::build(tiles, are_gids, {columns, rows}, cell_size, memory);
    if (!data) return data.error();
    return BasicTileMap(*data);
}

template <Scalar T>
BasicTileKind<T> BasicTileMap<T>::kind(std::int64_t number) const {
    return Edits::kind(*data_, number);
}

template <Scalar T>
Result<void> BasicTileMap<T>::set_tile(std::size_t column, std::size_t row, std::int64_t number, TileFlip flip) {
    return Edits::set_cell(data_, watch_, {column, row}, number, detail::flip_bits(flip));
}

template <Scalar T>
Result<void> BasicTileMap<T>::set_kind(std::int64_t number, const BasicTileKind<T>& kind) {
    const NumberedKind<2, T> one{number, kind};
    return set_kinds({&one, 1});
}

template <Scalar T>
Result<void> BasicTileMap<T>::set_kinds(std::span<const NumberedKind<2, T>> kinds) {
    return Edits::set_kinds(data_, watch_, kinds);
}

#define GRAZE_DETAIL_TILE_MAP_CODE(EMIT, D)                                                                            \
    EMIT class BasicTileMap<float>;                                                                                    \
    EMIT AnyShape<2>::AnyShape(const TileMap&, std::pmr::memory_resource*);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_TILE_MAP_CODE)

} // namespace graze
