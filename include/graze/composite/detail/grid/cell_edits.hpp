#pragma once

#include <graze/composite/detail/edit_watch.hpp>
#include <graze/composite/detail/grid/cell_data.hpp>
#include <graze/core/detail/any_range.hpp>

#include <array>

namespace graze::detail {

/// How a tile map or a voxel grid is built and edited, with every check of the caller's input.
template <int D, class T>
struct CellEdits {
    using Data = CellData<D, T>;
    using Place = std::array<std::size_t, D>;

    static constexpr std::size_t max_side = std::size_t{1} << 16;
    static constexpr std::size_t max_cells = std::size_t{1} << 28;
    static constexpr std::int64_t max_kind = 65535;

    /// With `are_gids`, each number is one of Tiled's: 32 bits, signed or not, with flips in the top four.
    static Result<std::shared_ptr<Data>> build(const AnyRange<std::int64_t>& cells, bool are_gids, const Place& counts,
                                               const Vec<D, T>& cell_size, std::pmr::memory_resource* memory) {
        if (const Result<void> grid = check_grid(counts, cell_size); !grid) return grid.error();
        const auto count = static_cast<std::size_t>(GridRange<D>{Coords<D>(0), cell_at(counts)}.count());
        const char* const miscount = D == 2 ? "the number of tiles is not columns times rows"
                                            : "the number of voxels is not the product of the grid's sides";
        if (cells.size && cells.size != count)
            return Error{ErrorCode::wrong_count, miscount, lesser(*cells.size, count)};

        std::pmr::vector<std::uint16_t> numbers(resource_or_default(memory));
        std::pmr::vector<std::uint8_t> flips(numbers.get_allocator());
        numbers.reserve(cells.size.value_or(0));
        const Result<void> read = cells.read([&](std::int64_t number) -> Result<void> {
            if (numbers.size() == count) return Error{ErrorCode::wrong_count, miscount, count};
            if (are_gids && number >= -0x8000'0000LL && number <= 0xffff'ffffLL) {
                if (const std::uint8_t flip = flip_bits(TileFlip::from_tiled(static_cast<std::uint32_t>(number)))) {
                    flips.resize(numbers.size());
                    flips.push_back(flip);
                }
                number &= 0x0fff'ffff;
            }
            if (!is_kind(number)) return Error{ErrorCode::out_of_range, bad_kind, numbers.size()};
            numbers.push_back(static_cast<std::uint16_t>(number));
            return {};
        });
        if (!read) return read.error();
        if (numbers.size() != count) return Error{ErrorCode::wrong_count, miscount, numbers.size()};
        if (!flips.empty()) flips.resize(count);
        flips.shrink_to_fit();
        numbers.shrink_to_fit();
        return make_shared_in<Data>(memory, std::move(numbers), std::move(flips), cell_at(counts), cell_size);
    }

    [[nodiscard]] static CellKind<D, T> kind(const Data& data, std::int64_t number) {
        return is_kind(number) ? data.kinds().kind(static_cast<std::uint16_t>(number)) : CellKind<D, T>::empty();
    }

    static Result<void> set_cell(std::shared_ptr<Data>& data, const EditWatch<D, T>& watch, const Place& place,
                                 std::int64_t number, std::uint8_t flip) {
        if (const std::optional<std::size_t> outside = first_outside(*data, place))
            return Error{ErrorCode::out_of_range,
                         D == 2 ? "the cell is outside the tile map" : "the cell is outside the voxel grid", *outside};
        const Coords<D> cell = cell_at(place);
        if (!is_kind(number)) return Error{ErrorCode::out_of_range, bad_kind, data->index(cell)};
        if (data->number(cell) == number && data->flip(cell) == flip) return {};

        // What touches a neighbour may gain or lose a ghost.
        const GridRange<D> around{cell - 1, cell + 2};
        const Aabb<D, T> before = data->box_of(around);
        own(data, watch).set_cell(cell, static_cast<std::uint16_t>(number), flip);
        watch.note(merge(before, data->box_of(around)));
        return {};
    }

    static Result<void> set_kinds(std::shared_ptr<Data>& data, const EditWatch<D, T>& watch,
                                  std::span<const NumberedKind<D, T>> kinds) {
        if (kinds.empty()) return {};
        std::pmr::vector<typename KindTable<D, T>::Entry> entries(data->memory());
        entries.reserve(kinds.size());
        for (const NumberedKind<D, T>& given : kinds) {
            if (!is_kind(given.number)) return Error{ErrorCode::out_of_range, bad_kind, entries.size()};
            std::shared_ptr<KindParts<D, T>> parts;
            if (given.kind.body() == CellKind<D, T>::Body::shape || given.kind.front()) {
                parts = make_shared_in<KindParts<D, T>>(data->memory(), data->memory());
                const Result<void> built = parts->build(given.kind, data->cell_size(), data->corner(data->counts()));
                if (!built)
                    return Error{built.error().code, built.error().message, static_cast<std::size_t>(given.number)};
            }
            entries.push_back({given, std::move(parts)});
        }
        watch.note_all();
        own(data, watch).set_kinds(entries);
        return {};
    }

private:
    static constexpr const char* bad_kind =
        D == 2 ? "the number of a tile is not from 0 to 65,535" : "the number of a voxel is not from 0 to 65,535";

    [[nodiscard]] static bool is_kind(std::int64_t number) { return number >= 0 && number <= max_kind; }

    [[nodiscard]] static Coords<D> cell_at(const Place& place) {
        return Coords<D>(Coords<3>(place[0], place[1], place[D - 1]));
    }

    [[nodiscard]] static std::optional<std::size_t> first_outside(const Data& data, const Place& place) {
        for (std::size_t k = 0; k < D; ++k)
            if (place[k] >= static_cast<std::size_t>(data.counts()[static_cast<int>(k)])) return place[k];
        return std::nullopt;
    }

    static Result<void> check_grid(const Place& counts, const Vec<D, T>& cell_size) {
        if (std::find(counts.begin(), counts.end(), 0U) != counts.end())
            return Error{ErrorCode::empty, D == 2 ? "a tile map needs at least one column and row"
                                                  : "a voxel grid needs at least one cell along each axis"};
        std::size_t room = max_cells;
        for (const std::size_t side : counts) {
            if (side > lesser(max_side, room))
                return Error{ErrorCode::too_large,
                             D == 2 ? "a tile map has at most 65,536 cells a side and 268,435,456 in all"
                                    : "a voxel grid has at most 65,536 cells a side and 268,435,456 in all"};
            room /= side;
        }
        if (!is_finite(cell_size)) return Error{ErrorCode::not_finite, "the cell size is NaN or infinite"};
        if (least_component(cell_size) <= 0) return Error{ErrorCode::negative_size, "the cell size must be above zero"};
        if (!is_finite(cell_size * Vec<D, T>(cell_at(counts) * 4)))
            return Error{ErrorCode::too_large, D == 2 ? "the tile map reaches beyond the range of its numbers"
                                                      : "the voxel grid reaches beyond the range of its numbers"};
        return {};
    }

    static Data& own(std::shared_ptr<Data>& data, const EditWatch<D, T>& watch) {
        if (watch.is_shared(data)) data = make_shared_in<Data>(data->memory(), *data);
        return *data;
    }
};

} // namespace graze::detail
