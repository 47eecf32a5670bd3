#pragma once

#include <graze/composite/detail/edit_watch.hpp>
#include <graze/composite/detail/terrain/data.hpp>
#include <graze/composite/detail/terrain/sample.hpp>
#include <graze/core/detail/any_range.hpp>
#include <graze/shapes/any_shape.hpp>

#include <algorithm>
#include <initializer_list>
#include <span>

namespace graze {

/// Turns a sample into a height: `sample * scale + offset`.
template <class T>
struct HeightScale {
    T scale = 1;  ///< The height of one unit of the samples. It may be negative.
    T offset = 0; ///< The height of a sample of 0.
};

/// A rectangle of a height field's samples, or of its cells.
struct GridRegion {
    std::size_t column = 0;  ///< The first.
    std::size_t row = 0;     ///< The first.
    std::size_t columns = 1; ///< How many.
    std::size_t rows = 1;    ///< How many.
};

/// Terrain: a surface with two sides over a grid of heights, with y up. Sample (column, row) stands at
/// x = column * cell_size.x, z = row * cell_size.y. Cell (column, row) is cut into two triangles along the line from
/// that sample to sample (column + 1, row + 1).
///
/// `PartId::element` names a triangle: `2 * (row * (columns() - 1) + column) + half`, where half 0 has sample
/// (column + 1, row) and half 1 has sample (column, row + 1).
///
/// Copies are cheap and share their data, until one is edited: that one then takes a copy for itself.
template <Scalar T>
class BasicHeightField {
public:
    /// The most columns, and the most rows.
    static constexpr std::size_t max_side = 65537;
    /// The most samples in all.
    static constexpr std::size_t max_samples = std::size_t{1} << 29;
    /// No coordinate may be farther from zero than this, and no cell narrower than its inverse.
    static constexpr T max_coordinate = T(1e18);

    /// `samples` are numbers of any type, row after row. It is an error if there are not `columns * rows` of them, if
    /// a side has fewer than two, if a number is not finite or a cell's side not positive, or if a limit is passed.
    template <RangeOf<double> Samples>
    static Result<BasicHeightField> from_samples(Samples&& samples, std::size_t columns, std::size_t rows,
                                                 const Vec<2, T>& cell_size, const HeightScale<T>& scale,
                                                 std::pmr::memory_resource* memory = nullptr) {
        return build(detail::AnyRange<double>(samples), columns, rows, cell_size, scale, memory);
    }

    /// With each sample as its own height.
    template <RangeOf<double> Heights>
    static Result<BasicHeightField> from_samples(Heights&& heights, std::size_t columns, std::size_t rows,
                                                 const Vec<2, T>& cell_size,
                                                 std::pmr::memory_resource* memory = nullptr) {
        return from_samples(heights, columns, rows, cell_size, HeightScale<T>{}, memory);
    }

    /// From a braced list of samples.
    static Result<BasicHeightField> from_samples(std::initializer_list<T> samples, std::size_t columns,
                                                 std::size_t rows, const Vec<2, T>& cell_size,
                                                 const HeightScale<T>& scale,
                                                 std::pmr::memory_resource* memory = nullptr) {
        return from_samples(std::span(samples.begin(), samples.size()), columns, rows, cell_size, scale, memory);
    }

    /// From a braced list of heights.
    static Result<BasicHeightField> from_samples(std::initializer_list<T> heights, std::size_t columns,
                                                 std::size_t rows, const Vec<2, T>& cell_size,
                                                 std::pmr::memory_resource* memory = nullptr) {
        return from_samples(heights, columns, rows, cell_size, HeightScale<T>{}, memory);
    }

    // With no move operations a field is never left empty.
    BasicHeightField(const BasicHeightField&) = default;
    BasicHeightField& operator=(const BasicHeightField&) = default;
    ~BasicHeightField() = default;

    /// Of samples. There is one column of cells fewer.
    [[nodiscard]] std::size_t columns() const { return data_->grid.x.lines.size(); }
    /// Of samples. There is one row of cells fewer.
    [[nodiscard]] std::size_t rows() const { return data_->grid.z.lines.size(); }
    /// Its `x` is along x, and its `y` along z.
    [[nodiscard]] Vec<2, T> cell_size() const { return {data_->grid.x.step, data_->grid.z.step}; }

    /// Of a sample, which must exist.
    [[nodiscard]] T height(std::size_t column, std::size_t row) const {
        GRAZE_ASSERT(column < columns() && row < rows(), "the height field has no such sample");
        return *data_->grid.at(column, row);
    }

    /// Of a cell, which must exist.
    [[nodiscard]] bool is_hole(std::size_t column, std::size_t row) const {
        GRAZE_ASSERT(column < columns() - 1 && row < rows() - 1, "the height field has no such cell");
        return data_->grid.is_hole(narrow(column), narrow(row));
    }

    /// Of a cell, which must exist. It is 0 until it is set.
    [[nodiscard]] std::uint32_t material(std::size_t column, std::size_t row) const {
        GRAZE_ASSERT(column < columns() - 1 && row < rows() - 1, "the height field has no such cell");
        return material(2 * data_->grid.cell_index(narrow(column), narrow(row)));
    }

    /// Of the cell that holds the triangle that a `PartId::element` of this field names.
    [[nodiscard]] std::uint32_t material(std::uint32_t element) const { return data_->material({0, element}); }

    /// The triangle that a `PartId::element` of this field names, counter-clockwise from above.
    [[nodiscard]] Triangle<3, T> triangle(std::uint32_t element) const {
        GRAZE_ASSERT(element / 2 < (columns() - 1) * (rows() - 1), "the height field has no such triangle");
        const detail::HeightGrid<T>& grid = data_->grid;
        return grid.triangle(element / 2 % grid.x.cells, element / 2 / grid.x.cells, element % 2);
    }

    /// The height and normal of the triangle at (x, z), in constant time. There is none outside the rim or within a
    /// hole; the rim itself, and a hole's edge, are ground.
    [[nodiscard]] GRAZE_DETAIL_INLINE std::optional<HeightSample<T>> sample(const Vec<2, T>& xz) const {
        detail::GridPlace<T> place;
        if (!detail::locate(data_->grid, xz, place)) return std::nullopt;
        return detail::sample_triangle(data_->grid, place);
    }

    /// As `sample`, with a bilinear height and a normal that turns without a jump from cell to cell. It leaves the
    /// triangles by at most a quarter of the difference between the sums of a cell's opposite corners.
    [[nodiscard]] std::optional<HeightSample<T>> sample_smooth(const Vec<2, T>& xz) const {
        detail::GridPlace<T> place;
        if (!detail::locate(data_->grid, xz, place)) return std::nullopt;
        return detail::sample_bilinear(data_->grid, place);
    }

    /// `height` is a y: the scale that the field was made with does not apply. Allocates only if the data is shared.
    Result<void> set_height(std::size_t column, std::size_t row, T height) {
        if (!fits({column, row}, columns(), rows()))
            return Error{ErrorCode::out_of_range, "the height field has no sample at that column and row"};
        if (const Result<void> valid = check_height(height, 0); !valid) return valid;
        write({column, row}, &height);
        return {};
    }

    /// Sets a rectangle of samples, row after row, in time proportional to their number.
    template <RangeOf<double> Heights>
    Result<void> set_heights(const GridRegion& region, Heights&& heights) {
        return read_region(region, detail::AnyRange<double>(heights));
    }

    /// The same from a braced list.
    Result<void> set_heights(const GridRegion& region, std::initializer_list<T> heights) {
        return set_heights(region, std::span(heights.begin(), heights.size()));
    }

    /// Takes both triangles of a cell away, or puts them back. The cell's samples stay, and count in the bounds.
    Result<void> set_hole(std::size_t column, std::size_t row, bool is_open = true) {
        return set_holes({column, row}, is_open);
    }

    /// As `set_hole`, for a rectangle of cells.
    Result<void> set_holes(const GridRegion& region, bool is_open = true) {
        if (!fits(region, columns() - 1, rows() - 1))
            return Error{ErrorCode::out_of_range, "the hole reaches past the cells of the height field"};
        detail::HeightGrid<T>& grid = own_data().grid;
        note_edit(region);
        for (std::size_t row = region.row; row < region.row + region.rows; ++row)
            for (std::size_t column = region.column; column < region.column + region.columns; ++column)
                grid.set_hole(narrow(column), narrow(row), is_open);
        return {};
    }

    /// Gives a cell a number of the caller's. From the first that is not 0, the field keeps four more bytes a cell.
    Result<void> set_material(std::size_t column, std::size_t row, std::uint32_t number) {
        if (!fits({column, row}, columns() - 1, rows() - 1)) return stray_material;
        write_materials({column, row}, {&number, 1});
        return {};
    }

    /// As `set_material`, for a rectangle of cells, row after row. The numbers are integers that fit a `uint32_t`.
    template <RangeOf<std::int64_t> Numbers = std::initializer_list<std::int64_t>>
    Result<void> set_materials(const GridRegion& region, Numbers&& numbers) {
        static_assert(std::integral<std::remove_cvref_t<decltype(*std::begin(numbers))>>,
                      "graze: materials must be integers");
        return read_materials(region, detail::AnyRange<std::uint64_t>(numbers));
    }

private:
    friend struct detail::CompositeTraits<BasicHeightField, 3, T>;
    friend struct detail::EditAccess;
    using Data = detail::TerrainData<T>;

    static_assert(max_side - 1 <= std::size_t{1}
                                      << detail::HeightPyramid<T>::square_shift(detail::HeightPyramid<T>::max_levels));

    explicit BasicHeightField(std::shared_ptr<Data> data) : data_(std::move(data)) {}

    static Result<BasicHeightField> build(const detail::AnyRange<double>& samples, std::size_t columns,
                                          std::size_t rows, const Vec<2, T>& cell_size, const HeightScale<T>& scale,
                                          std::pmr::memory_resource* memory);
    Result<void> read_region(const GridRegion& region, const detail::AnyRange<double>& heights);
    Result<void> read_materials(const GridRegion& region, const detail::AnyRange<std::uint64_t>& numbers);
    /// The region fits, and is not empty. No contact depends on a material, so the watcher is not told.
    void write_materials(const GridRegion& region, std::span<const std::uint32_t> numbers);

    static constexpr Error stray_material{ErrorCode::out_of_range,
                                          "the materials reach past the cells of the height field"};

    static std::uint32_t narrow(std::size_t index) { return static_cast<std::uint32_t>(index); }

    static bool fits(const GridRegion& region, std::size_t columns, std::size_t rows) {
        return region.column <= columns && region.columns <= columns - region.column && region.row <= rows &&
               region.rows <= rows - region.row;
    }

    static Result<void> check_layout(std::size_t columns, std::size_t rows, const Vec<2, T>& cell_size) {
        if (columns < 2 || rows < 2)
            return Error{ErrorCode::empty, "a height field needs at least 2 columns and 2 rows of samples"};
        if (columns > max_side || rows > max_side)
            return Error{ErrorCode::too_large, "a height field takes at most 65,537 columns and as many rows"};
        if (columns > max_samples / rows)
            return Error{ErrorCode::too_large, "a height field takes at most 536,870,912 samples"};
        if (!detail::is_finite(cell_size)) return Error{ErrorCode::not_finite, "the cell size is NaN or infinite"};
        if (detail::least_component(cell_size) < 1 / max_coordinate)
            return Error{ErrorCode::negative_size, "a side of the cells is negative, zero or under 1e-18"};
        if (detail::greatest_component(cell_size * Vec<2, T>(columns - 1, rows - 1)) > max_coordinate)
            return Error{ErrorCode::too_large, "the cell size makes the height field over 1e18 wide"};
        return {};
    }

    static Result<void> check_height(double height, std::size_t index) {
        if (!detail::is_finite(height)) return Error{ErrorCode::not_finite, "a height is NaN or infinite", index};
        if (std::abs(height) > double{max_coordinate})
            return Error{ErrorCode::too_large, "a height is over 1e18 from zero", index};
        return {};
    }

    static Error miscount(std::size_t found, std::size_t wanted) {
        if (found == 0) return {ErrorCode::empty, "there are no samples"};
        if (found < wanted) return {ErrorCode::wrong_count, "there are fewer samples than columns times rows", found};
        return {ErrorCode::wrong_count, "there are more samples than columns times rows", wanted};
    }

    /// Refuses a range that knows its size before anything is allocated for it.
    static Result<void> check_count(const detail::AnyRange<double>& samples, std::size_t wanted) {
        if (samples.size && samples.size != wanted) return miscount(*samples.size, wanted);
        return {};
    }

    static Result<void> read_rows(const detail::AnyRange<double>& samples, const HeightScale<T>& scale,
                                  std::size_t columns, std::size_t rows, T* to, std::size_t stride) {
        std::size_t index = 0;
        std::size_t column = 0;
        const Result<void> read = samples.read([&](double sample) -> Result<void> {
            if (index == columns * rows) return miscount(index + 1, columns * rows);
            const double height = sample * double{scale.scale} + double{scale.offset};
            if (const Result<void> valid = check_height(height, index++); !valid) return valid;
            if (column == columns) {
                column = 0;
                to += stride;
            }
            to[column++] = static_cast<T>(height);
            return {};
        });
        return read && index != columns * rows ? miscount(index, columns * rows) : read;
    }

    Data& own_data();

    /// The region fits, and is not empty.
    void write(const GridRegion& region, const T* heights);

    /// Tells the watcher of the cells around a region, at every height that the field has.
    void note_edit(const GridRegion& region) const {
        const Vec<2, T> low = (Vec<2, T>(region.column, region.row) - T(2)) * cell_size();
        const Vec<2, T> high =
            (Vec<2, T>(region.column + region.columns, region.row + region.rows) + T(1)) * cell_size();
        watch_.note({{low.x, data_->bounds.min.y, low.y}, {high.x, data_->bounds.max.y, high.y}});
    }

    std::shared_ptr<Data> data_;
    detail::EditWatch<3, T> watch_;
};

template <class T>
struct detail::Traits<BasicHeightField<T>> : CompositeTraits<BasicHeightField<T>, 3, T> {};

template <Scalar T>
Result<BasicHeightField<T>> BasicHeightField<T>::build(const detail::AnyRange<double>& samples, std::size_t columns,
                                                       std::size_t rows, const Vec<2, T>& cell_size,
                                                       const HeightScale<T>& scale, std::pmr::memory_resource* memory) {
    if (const Result<void> layout = check_layout(columns, rows, cell_size); !layout) return layout.error();
    if (!detail::is_finite(scale.scale) || !detail::is_finite(scale.offset))
        return Error{ErrorCode::not_finite, "the scale or offset of the heights is NaN or infinite"};
    if (const Result<void> count = check_count(samples, columns * rows); !count) return count.error();

    memory = detail::resource_or_default(memory);
    auto data = detail::make_shared_in<Data>(memory, columns, rows, cell_size, memory);
    detail::HeightGrid<T>& grid = data->grid;
    if (const Result<void> read = read_rows(samples, scale, columns, rows, grid.heights.data(), grid.stride); !read)
        return read.error();
    data->refresh({0, grid.x.cells - 1}, {0, grid.z.cells - 1});
    return BasicHeightField(std::move(data));
}

template <Scalar T>
Result<void> BasicHeightField<T>::read_region(const GridRegion& region, const detail::AnyRange<double>& heights) {
    if (!fits(region, columns(), rows()))
        return Error{ErrorCode::out_of_range, "the region reaches past the samples of the height field"};
    if (const Result<void> count = check_count(heights, region.columns * region.rows); !count) return count;
    std::pmr::vector<T> checked(region.columns * region.rows, data_->memory());
    if (const Result<void> read = read_rows(heights, {}, region.columns, region.rows, checked.data(), region.columns);
        !read)
        return read;
    if (!checked.empty()) write(region, checked.data());
    return {};
}

template <Scalar T>
Result<void> BasicHeightField<T>::read_materials(const GridRegion& region,
                                                 const detail::AnyRange<std::uint64_t>& numbers) {
    if (!fits(region, columns() - 1, rows() - 1)) return stray_material;
    const std::size_t count = region.columns * region.rows;
    const auto not_one_each = [&](std::size_t found) {
        return Error{ErrorCode::wrong_count, "the materials must be one for each cell of the region",
                     detail::lesser(found, count)};
    };
    if (numbers.size && numbers.size != count) return not_one_each(*numbers.size);
    std::pmr::vector<std::uint32_t> checked(data_->memory());
    checked.reserve(count);
    const Result<void> read = numbers.read([&](std::uint64_t number) -> Result<void> {
        if (checked.size() == count) return not_one_each(count);
        // A negative number has wrapped to a huge one.
        if (number > detail::largest<std::uint32_t>)
            return Error{ErrorCode::out_of_range, "a material is negative or over 4,294,967,295", checked.size()};
        checked.push_back(static_cast<std::uint32_t>(number));
        return {};
    });
    if (!read) return read;
    if (checked.size() != count) return not_one_each(checked.size());
    if (count != 0) write_materials(region, checked);
    return {};
}

template <Scalar T>
void BasicHeightField<T>::write_materials(const GridRegion& region, std::span<const std::uint32_t> numbers) {
    if (data_->materials.empty() && *std::max_element(numbers.begin(), numbers.end()) == 0) return;
    std::pmr::vector<std::uint32_t>& all = own_data().materials;
    const std::size_t stride = columns() - 1;
    all.resize(stride * (rows() - 1));
    for (std::size_t row = 0; row < region.rows; ++row)
        std::copy_n(numbers.data() + row * region.columns, region.columns,
                    all.data() + (region.row + row) * stride + region.column);
}

template <Scalar T>
detail::TerrainData<T>& BasicHeightField<T>::own_data() {
    if (watch_.is_shared(data_)) data_ = data_->clone();
    return *data_;
}

template <Scalar T>
void BasicHeightField<T>::write(const GridRegion& region, const T* heights) {
    Data& data = own_data();
    detail::HeightGrid<T>& grid = data.grid;
    note_edit(region);
    for (std::size_t row = 0; row < region.rows; ++row)
        std::copy_n(heights + row * region.columns, region.columns,
                    grid.heights.data() + (region.row + row) * grid.stride + region.column);
    const auto cells_around = [](std::size_t first, std::size_t count, std::uint32_t cells) {
        return detail::CellRun{detail::greater(narrow(first), 1U) - 1,
                               detail::lesser(narrow(first + count), cells) - 1};
    };
    data.refresh(cells_around(region.column, region.columns, grid.x.cells),
                 cells_around(region.row, region.rows, grid.z.cells));
    note_edit(region);
}

#define GRAZE_DETAIL_HEIGHT_FIELD_CODE(EMIT, D)                                                                        \
    EMIT class BasicHeightField<float>;                                                                                \
    EMIT AnyShape<3>::AnyShape(const HeightField&, std::pmr::memory_resource*);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_HEIGHT_FIELD_CODE)

} // namespace graze
