#pragma once

#include <graze/composite/detail/edit_watch.hpp>
#include <graze/composite/detail/grid/mask_data.hpp>
#include <graze/composite/detail/grid/smooth_normal.hpp>

#include <initializer_list>
#include <span>

namespace graze {

/// Where the alpha bytes of an image are, and which of them count as solid.
struct AlphaOptions {
    std::size_t pixel_stride = 1; ///< Bytes from one pixel to the next: 4 for RGBA.
    std::size_t offset = 0;       ///< Of the alpha byte within a pixel: 3 for RGBA.
    std::size_t row_stride = 0;   ///< Bytes from one row to the next; 0 if the rows have no padding.
    std::uint8_t threshold = 128; ///< The least alpha that is solid.
};

/// The solid pixels of an image, each a closed unit square. Copies are cheap and share their data, until one is
/// edited: that one then takes a copy for itself.
///
/// The pixel in column c and row r reaches from (c, r) to (c + 1, r + 1), and its `element` is `r * columns + c`. Rows
/// run towards greater y, so an image whose top row comes first is upright where y points down. Where y points up,
/// scale it by (1, -1).
template <Scalar T>
class BasicPixelMask {
public:
    static constexpr std::size_t max_side = std::size_t{1} << 16;   ///< The most columns, and the most rows.
    static constexpr std::size_t max_pixels = std::size_t{1} << 28; ///< The most pixels.

    /// `bytes` must reach the alpha of the last pixel, and may go on, so that a sprite can be cut from a sheet. It is
    /// not kept. An image with no solid pixel makes a mask that touches nothing.
    static Result<BasicPixelMask> from_alpha(std::span<const std::uint8_t> bytes, std::size_t columns, std::size_t rows,
                                             const AlphaOptions& options = {},
                                             std::pmr::memory_resource* memory = nullptr);

    /// The same from a braced list.
    static Result<BasicPixelMask> from_alpha(std::initializer_list<std::uint8_t> bytes, std::size_t columns,
                                             std::size_t rows, const AlphaOptions& options = {},
                                             std::pmr::memory_resource* memory = nullptr) {
        return from_alpha(std::span(bytes.begin(), bytes.size()), columns, rows, options, memory);
    }

    // With no move operations a mask is never left without data.
    BasicPixelMask(const BasicPixelMask&) = default;
    BasicPixelMask& operator=(const BasicPixelMask&) = default;
    ~BasicPixelMask() = default;

    ///@{
    /// Of the whole image, clear pixels included.
    [[nodiscard]] std::size_t columns() const { return static_cast<std::size_t>(data_->bits.columns()); }
    [[nodiscard]] std::size_t rows() const { return static_cast<std::size_t>(data_->bits.rows()); }
    ///@}

    /// False outside the image.
    [[nodiscard]] bool is_solid(std::size_t column, std::size_t row) const {
        return column < columns() && row < rows() && data_->bits.test(static_cast<int>(column), static_cast<int>(row));
    }

    /// The way that the outline faces around `point`, with its steps smoothed over `radius` pixels: unit, outward, and
    /// in the mask's own frame, as `point` is. There is none if no outline is that near, if what is near faces all ways
    /// alike, or if a number is not finite.
    [[nodiscard]] std::optional<Vec<2, T>> smooth_normal(const Vec<2, T>& point, T radius = 6) const {
        if (!detail::is_finite(point) || !detail::is_finite(radius) || !(radius > 0)) return std::nullopt;
        const auto normal = detail::blurred_normal(data_->bits, detail::Wide<2>(point), double{radius});
        return normal ? std::optional(Vec<2, T>(*normal)) : std::nullopt;
    }

    /// Clears the pixels whose centres are in a shape or on its outline. The shape is in the mask's own frame, and may
    /// reach outside the image; an invalid one is refused. The time follows the pixels that it covers, and not the size
    /// of the mask. Allocates only if the data is shared, or if the shape is this mask.
    template <ShapeOf<2, T> S>
    Result<void> erase(const S& shape) {
        return paint(shape, false);
    }

    /// As `erase`, but it makes them solid. The image does not grow.
    template <ShapeOf<2, T> S>
    Result<void> fill(const S& shape) {
        return paint(shape, true);
    }

private:
    friend struct detail::CompositeTraits<BasicPixelMask, 2, T>;
    friend struct detail::EditAccess;
    using Data = detail::MaskData<T>;

    explicit BasicPixelMask(std::shared_ptr<Data> data) : data_(std::move(data)) {}

    template <class S>
    Result<void> paint(const S& shape, bool is_solid) {
        if (const Result<void> valid = validate(shape); !valid) return valid;
        paint_form(detail::form_of(shape), is_solid);
        return {};
    }

    void paint_form(const detail::AnyForm<2, T>& form, bool is_solid);

    /// It divides where a product could overflow.
    static Result<std::size_t> checked_row_stride(std::size_t size, std::size_t columns, std::size_t rows,
                                                  const AlphaOptions& options) {
        if (columns == 0 || rows == 0) return Error{ErrorCode::empty, "a pixel mask needs at least one column and row"};
        if (columns > max_side || rows > max_side || columns > max_pixels / rows)
            return Error{ErrorCode::too_large, "a pixel mask has at most 65,536 pixels a side and 268,435,456 in all"};
        if (options.offset >= options.pixel_stride)
            return Error{ErrorCode::out_of_range, "the offset of the alpha byte is not below the pixel stride"};
        const Error too_few{ErrorCode::wrong_count, "the bytes end before the last pixel", size};
        if (size <= options.offset || columns - 1 > (size - 1 - options.offset) / options.pixel_stride) return too_few;
        const std::size_t last_in_row = options.offset + (columns - 1) * options.pixel_stride;
        const std::size_t stride = options.row_stride != 0 ? options.row_stride : columns * options.pixel_stride;
        if (stride <= last_in_row) return Error{ErrorCode::out_of_range, "the row stride is shorter than a row"};
        if (rows - 1 > (size - 1 - last_in_row) / stride) return too_few;
        return stride;
    }

    std::shared_ptr<Data> data_;
    detail::EditWatch<2, T> watch_;
};

template <class T>
struct detail::Traits<BasicPixelMask<T>> : CompositeTraits<BasicPixelMask<T>, 2, T> {};

template <Scalar T>
Result<BasicPixelMask<T>> BasicPixelMask<T>::from_alpha(std::span<const std::uint8_t> bytes, std::size_t columns,
                                                        std::size_t rows, const AlphaOptions& options,
                                                        std::pmr::memory_resource* memory) {
    const Result<std::size_t> row_stride = checked_row_stride(bytes.size(), columns, rows, options);
    if (!row_stride) return row_stride.error();
    memory = detail::resource_or_default(memory);
    detail::BitGrid bits(static_cast<int>(columns), static_cast<int>(rows), memory);
    for (std::size_t y = 0; y < rows; ++y) {
        const std::uint8_t* row = bytes.data() + options.offset + y * *row_stride;
        for (std::size_t first = 0; first < columns; first += 64) {
            std::uint64_t word = 0;
            for (std::size_t x = first; x < detail::lesser(first + 64, columns); ++x)
                word |= std::uint64_t{row[x * options.pixel_stride] >= options.threshold} << (x - first);
            bits.word_column(static_cast<int>(first / 64))[y] = word;
        }
    }
    return BasicPixelMask(detail::make_shared_in<Data>(memory, std::move(bits), memory));
}

template <Scalar T>
void BasicPixelMask<T>::paint_form(const detail::AnyForm<2, T>& form, bool is_solid) {
    // A shape that borrows this mask must go on seeing it as it was.
    const std::shared_ptr<Data> stamp = has_parts(form) && form.parts.data == data_.get() ? data_ : nullptr;
    std::pmr::memory_resource* const memory = data_->bits.memory();
    detail::rasterize<T>(form, data_->bits.columns(), data_->bits.rows(), [&](const detail::PixelBand& band) {
        if (watch_.is_shared(data_)) data_ = detail::make_shared_in<Data>(memory, *data_, memory);
        if (const detail::CellBlock changed = data_->paint(band, is_solid); changed.x1 != 0)
            watch_.note(Data::template box_of<T>(detail::BitGrid::squares_around(changed)));
    });
}

#define GRAZE_DETAIL_PIXEL_MASK_CODE(EMIT, D) EMIT class BasicPixelMask<float>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PIXEL_MASK_CODE)

} // namespace graze
