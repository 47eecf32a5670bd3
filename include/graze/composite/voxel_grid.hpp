#pragma once

#include <graze/composite/detail/grid/cell_edits.hpp>
#include <graze/composite/tile_kind.hpp>

#include <initializer_list>
#include <span>

namespace graze {

/// A 3D grid of voxels. Each cell holds a number, which stands for a `BasicVoxelKind`: until `set_kind` says otherwise,
/// 0 is empty and all others are solid.
///
/// Cell (x, y, z) reaches from there to (x + 1, y + 1, z + 1) times the cell size, and its `element` is
/// `(z * rows + y) * columns + x`; `child` counts the convex parts of its kind. Nothing depends on which way is up. A
/// cell takes a little over 2 bytes. Copies are cheap, and an edit changes no other copy.
template <Scalar T>
class BasicVoxelGrid {
    using Edits = detail::CellEdits<3, T>;

public:
    static constexpr std::size_t max_side = Edits::max_side;   ///< The most cells along an axis: 65,536.
    static constexpr std::size_t max_cells = Edits::max_cells; ///< The most cells: 268,435,456.
    static constexpr std::int64_t max_kind = Edits::max_kind;  ///< The greatest number of a voxel: 65,535.

    /// `voxels` has `columns * rows * layers` whole numbers from 0 to `max_kind`; x runs fastest, then y. The cell size
    /// is above zero, and keeps the grid within a quarter of the largest number.
    template <RangeOf<std::int64_t> Voxels>
    static Result<BasicVoxelGrid> from_voxels(Voxels&& voxels, std::size_t columns, std::size_t rows,
                                              std::size_t layers, const Vec<3, T>& cell_size,
                                              std::pmr::memory_resource* memory = nullptr) {
        static_assert(!std::is_floating_point_v<std::remove_cvref_t<decltype(*std::begin(voxels))>>,
                      "graze: voxels are whole numbers");
        return build(detail::AnyRange<std::int64_t>(voxels), {columns, rows, layers}, cell_size, memory);
    }

    /// The same from a braced list.
    static Result<BasicVoxelGrid> from_voxels(std::initializer_list<int> voxels, std::size_t columns, std::size_t rows,
                                              std::size_t layers, const Vec<3, T>& cell_size,
                                              std::pmr::memory_resource* memory = nullptr) {
        return from_voxels(std::span(voxels.begin(), voxels.size()), columns, rows, layers, cell_size, memory);
    }

    // With no move operations a grid is never left without data.
    BasicVoxelGrid(const BasicVoxelGrid&) = default;
    BasicVoxelGrid& operator=(const BasicVoxelGrid&) = default;
    ~BasicVoxelGrid() = default;

    ///@{
    /// The grid, which no edit changes: how many cells it has along x, y and z, and their size.
    [[nodiscard]] std::size_t columns() const { return static_cast<std::size_t>(data_->counts().x); }
    [[nodiscard]] std::size_t rows() const { return static_cast<std::size_t>(data_->counts().y); }
    [[nodiscard]] std::size_t layers() const { return static_cast<std::size_t>(data_->counts().z); }
    [[nodiscard]] Vec<3, T> cell_size() const { return data_->cell_size(); }
    ///@}

    /// The number in a cell; 0 outside the grid.
    [[nodiscard]] std::uint16_t voxel(std::size_t x, std::size_t y, std::size_t z) const {
        return x < columns() && y < rows() && z < layers() ? data_->number({x, y, z}) : std::uint16_t{0};
    }

    /// What a number stands for; empty if it is not from 0 to `max_kind`.
    [[nodiscard]] BasicVoxelKind<T> kind(std::int64_t number) const;

    /// The numbers that have been given a kind, in the order in which each first was. It lasts until the next edit.
    [[nodiscard]] std::span<const NumberedKind<3, T>> kinds() const { return data_->kinds().given(); }

    /// Takes time in the logarithm of the grid's size, after copying the grid if it is shared.
    Result<void> set_voxel(std::size_t x, std::size_t y, std::size_t z, std::int64_t number);

    /// Says what all voxels with this number are, now and later. A change to or from empty looks at every cell.
    Result<void> set_kind(std::int64_t number, const BasicVoxelKind<T>& kind);

    /// As `set_kind` for each in turn, but it looks at the cells at most once, and sets all or none. An error's `index`
    /// is the number of the bad kind, or the place in the list of a bad number.
    Result<void> set_kinds(std::span<const NumberedKind<3, T>> kinds);

private:
    using Data = detail::CellData<3, T>;
    friend struct detail::CompositeTraits<BasicVoxelGrid, 3, T>;
    friend struct detail::EditAccess;

    explicit BasicVoxelGrid(std::shared_ptr<Data> data) : data_(std::move(data)) {}

    static Result<BasicVoxelGrid> build(const detail::AnyRange<std::int64_t>& voxels,
                                        const std::array<std::size_t, 3>& counts, const Vec<3, T>& cell_size,
                                        std::pmr::memory_resource* memory);

    std::shared_ptr<Data> data_;
    detail::EditWatch<3, T> watch_;
};

template <class T>
struct detail::Traits<BasicVoxelGrid<T>> : CompositeTraits<BasicVoxelGrid<T>, 3, T> {};

template <Scalar T>
Result<BasicVoxelGrid<T>> BasicVoxelGrid<T>::build(const detail::AnyRange<std::int64_t>& voxels,
                                                   const std::array<std::size_t, 3>& counts, const Vec<3, T>& cell_size,
                                                   std::pmr::memory_resource* memory) {
    const Result<std::shared_ptr<Data>> data = Edits::build(voxels, false, counts, cell_size, memory);
    if (!data) return data.error();
    return BasicVoxelGrid(*data);
}

template <Scalar T>
BasicVoxelKind<T> BasicVoxelGrid<T>::kind(std::int64_t number) const {
    return Edits::kind(*data_, number);
}

template <Scalar T>
Result<void> BasicVoxelGrid<T>::set_voxel(std::size_t x, std::size_t y, std::size_t z, std::int64_t number) {
    return Edits::set_cell(data_, watch_, {x, y, z}, number, 0);
}

template <Scalar T>
Result<void> BasicVoxelGrid<T>::set_kind(std::int64_t number, const BasicVoxelKind<T>& kind) {
    const NumberedKind<3, T> one{number, kind};
    return set_kinds({&one, 1});
}

template <Scalar T>
Result<void> BasicVoxelGrid<T>::set_kinds(std::span<const NumberedKind<3, T>> kinds) {
    return Edits::set_kinds(data_, watch_, kinds);
}

#define GRAZE_DETAIL_VOXEL_GRID_CODE(EMIT, D)                                                                          \
    EMIT class BasicVoxelGrid<float>;                                                                                  \
    EMIT AnyShape<3>::AnyShape(const VoxelGrid&, std::pmr::memory_resource*);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_VOXEL_GRID_CODE)

} // namespace graze
