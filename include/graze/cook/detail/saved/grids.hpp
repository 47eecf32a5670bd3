#pragma once

#include <graze/composite/height_field.hpp>
#include <graze/composite/pixel_mask.hpp>
#include <graze/composite/tile_map.hpp>
#include <graze/composite/voxel_grid.hpp>
#include <graze/cook/detail/saved/bytes.hpp>
#include <graze/query/detail/parts/walk.hpp>

// The shapes that are grids. They build in linear time, so they are saved with no hint.

namespace graze::detail {

template <class T>
void put_field(ByteWriter& out, const BasicHeightField<T>& field) {
    const std::size_t across = field.columns() - 1;
    const std::size_t cells = across * (field.rows() - 1);
    std::vector<std::uint32_t> materials(cells);
    for (std::size_t i = 0; i < cells; ++i) materials[i] = field.material(i % across, i / across);
    if (*std::max_element(materials.begin(), materials.end()) == 0) materials.clear();

    out.put_flags({!materials.empty()});
    out.put_count(field.columns());
    out.put_count(field.rows());
    out.put_numbers(field.cell_size());
    for (std::size_t row = 0; row < field.rows(); ++row)
        for (std::size_t column = 0; column < field.columns(); ++column) out.put(field.height(column, row));
    out.put_bits(cells, [&](std::size_t i) { return field.is_hole(i % across, i / across); });
    out.put_all<std::uint32_t>(materials);
}

template <class T>
[[nodiscard]] Result<BasicHeightField<T>> take_field(ByteReader& in, std::pmr::memory_resource* memory) {
    const bool has_materials = in.take_flags<1>()[0];
    const auto columns = in.take<std::uint32_t>();
    const auto rows = in.take<std::uint32_t>();
    const auto cell_size = in.take_numbers<Vec<2, T>>();
    auto field = BasicHeightField<T>::from_samples(in.take_all<T>(std::uint64_t{columns} * rows).copy(memory), columns,
                                                   rows, cell_size, memory);
    if (!field) return field;
    const GridRegion all{0, 0, columns - 1, rows - 1};
    const std::size_t cells = all.columns * all.rows;
    const auto holes = in.take_all<std::uint8_t>((cells + 7) / 8);
    for (std::size_t i = 0; i < cells && in.is_sound(); ++i)
        if ((holes[i / 8] >> i % 8 & 1) != 0) in.require(field->set_hole(i % all.columns, i / all.columns).has_value());
    if (has_materials)
        in.require(field->set_materials(all, in.take_all<std::uint32_t>(cells).copy(memory)).has_value());
    return field;
}

template <class T>
void put_mask(ByteWriter& out, const BasicPixelMask<T>& mask) {
    out.put_count(mask.columns());
    out.put_count(mask.rows());
    for (std::size_t row = 0; row < mask.rows(); ++row)
        out.put_bits(mask.columns(), [&](std::size_t column) { return mask.is_solid(column, row); });
}

template <class T>
[[nodiscard]] Result<BasicPixelMask<T>> take_mask(ByteReader& in, std::pmr::memory_resource* memory) {
    const auto columns = in.take<std::uint32_t>();
    const auto rows = in.take<std::uint32_t>();
    const std::uint64_t stride = (std::uint64_t{columns} + 7) / 8;
    const auto bits = in.take_all<std::uint8_t>(stride * rows);
    std::pmr::vector<std::uint8_t> alpha(8 * bits.size, memory);
    for (std::size_t i = 0; i < alpha.size(); ++i) alpha[i] = bits[i / 8] >> i % 8 & 1;
    return BasicPixelMask<T>::from_alpha(alpha, columns, rows,
                                         {.row_stride = static_cast<std::size_t>(8 * stride), .threshold = 1}, memory);
}

template <int D, class T>
using CellMap = std::conditional_t<D == 2, BasicTileMap<T>, BasicVoxelGrid<T>>;

/// A grid takes memory for each part of each kind, and for each number up to the greatest that has a kind.
template <int D, class T>
[[nodiscard]] std::size_t padding_of(const NumberedKind<D, T>& given, std::int64_t greatest_before) {
    std::size_t parts = 0;
    if (const AnyForm<D, T>& form = form_of(given.kind.shape()); has_parts(form))
        walk_box<D, T>(form.parts, padded(bounds_of(form), T(0)),
                       [&](const Part<D, T>&) { return ++parts <= CellKind<D, T>::max_parts; });
    return 4 * parts + static_cast<std::size_t>(greater(given.number - greatest_before, std::int64_t{0}) / 32);
}

/// `add(shape)` writes a shape's record, and returns its number.
template <int D, class T>
void put_cells(ByteWriter& out, const CellMap<D, T>& map, CallRef<std::uint32_t(const AnyShape<D, T>&)> add) {
    using Body = typename CellKind<D, T>::Body;
    std::vector<std::uint32_t> shapes;
    for (const auto& [number, kind] : map.kinds()) shapes.push_back(kind.body() == Body::shape ? add(kind.shape()) : 0);

    out.put(static_cast<std::uint8_t>(tag_of<CellMap<D, T>>));
    out.put_count(map.columns());
    out.put_count(map.rows());
    if constexpr (D == 3) out.put_count(map.layers());
    out.put_numbers(map.cell_size());
    if constexpr (D == 2) {
        std::vector<std::uint8_t> flips;
        for (std::size_t y = 0; y < map.rows(); ++y) {
            for (std::size_t x = 0; x < map.columns(); ++x) {
                out.put(map.tile(x, y));
                flips.push_back(flip_bits(map.flip(x, y)));
            }
        }
        if (*std::max_element(flips.begin(), flips.end()) == 0) flips.clear();
        out.put_flags({!flips.empty()});
        out.put_all<std::uint8_t>(flips);
    } else {
        for (std::size_t z = 0; z < map.layers(); ++z)
            for (std::size_t y = 0; y < map.rows(); ++y)
                for (std::size_t x = 0; x < map.columns(); ++x) out.put(map.voxel(x, y, z));
    }
    out.put_count(shapes.size());
    std::int64_t greatest = 0;
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        const NumberedKind<D, T>& given = map.kinds()[i];
        const std::optional<Vec<D, T>> front = given.kind.front();
        out.put(static_cast<std::uint16_t>(given.number));
        out.put_flags({given.kind.body() != Body::empty, given.kind.body() == Body::shape, front.has_value()});
        if (given.kind.body() == Body::shape) out.put(shapes[i]);
        if (front) out.put_numbers(*front);
        out.put_padding(padding_of(given, greatest));
        greatest = greater(given.number, greatest);
    }
}

template <int D, class T>
[[nodiscard]] std::pmr::vector<NumberedKind<D, T>> take_kinds(ByteReader& in, CallRef<AnyShape<D, T>()> take_shape,
                                                              std::pmr::memory_resource* memory) {
    using Cell = CellKind<D, T>;
    std::pmr::vector<NumberedKind<D, T>> kinds(memory);
    std::int64_t greatest = 0;
    for (std::uint32_t left = in.take_count(7); left > 0 && in.is_sound(); --left) {
        NumberedKind<D, T> given{in.take<std::uint16_t>()};
        const auto [is_solid, has_shape, is_one_way] = in.take_flags<3>();
        in.require(is_solid || !(has_shape || is_one_way));
        if (is_solid) given.kind = has_shape ? Cell::solid(take_shape()) : Cell::solid();
        if (is_one_way) {
            const auto front = in.take_numbers<Vec<D, T>>();
            given.kind = has_shape ? Cell::one_way(front, given.kind.shape()) : Cell::one_way(front);
        }
        in.take_padding(padding_of(given, greatest));
        greatest = greater(given.number, greatest);
        kinds.push_back(given);
    }
    return kinds;
}

template <int D, class T>
[[nodiscard]] Result<CellMap<D, T>> take_cells(ByteReader& in, CallRef<AnyShape<D, T>()> take_shape,
                                               std::pmr::memory_resource* memory) {
    std::size_t counts[3] = {};
    std::uint64_t cells = 1;
    for (int k = 0; k < D; ++k) {
        cells *= counts[k] = in.take<std::uint32_t>();
        in.require(counts[k] <= CellMap<D, T>::max_side);
    }
    const auto cell_size = in.take_numbers<Vec<D, T>>();
    const auto numbers = in.take_all<std::uint16_t>(cells).copy(memory);
    Result<CellMap<D, T>> map = damaged_contents;
    if constexpr (D == 2) {
        const auto flips = in.take_all<std::uint8_t>(in.take_flags<1>()[0] ? cells : 0);
        map = BasicTileMap<T>::from_tiles(numbers, counts[0], counts[1], cell_size, memory);
        for (std::size_t i = 0; i < flips.size && map; ++i)
            in.require(flips[i] == 0 ||
                       (flips[i] < 8 && map->set_tile(i % counts[0], i / counts[0], numbers[i], flip_of(flips[i]))));
    } else {
        map = BasicVoxelGrid<T>::from_voxels(numbers, counts[0], counts[1], counts[2], cell_size, memory);
    }
    const auto kinds = take_kinds<D, T>(in, take_shape, memory);
    if (map && in.is_sound()) in.require(map->set_kinds(kinds).has_value());
    return map;
}

} // namespace graze::detail
