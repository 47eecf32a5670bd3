#pragma once

#include <graze/composite/detail/grid/block_pyramid.hpp>
#include <graze/composite/detail/placed_part.hpp>

// Finds the pixels whose centres are in a shape, or on its outline. In each row a convex part has one run of them.

namespace graze::detail {

/// A run of pixels in each of a few rows. The rows are few so that the box around a slanted shape's runs stays tight.
struct PixelBand {
    static constexpr int most_rows = 16;
    struct Run {
        int first, end; ///< It is empty unless `first < end`.
    };

    int first_row = 0;
    int rows = 0;
    Run runs[most_rows]{};
};

/// In pixels: a centre this near to an outline is on it. It is well above the rounding of a mask's coordinates, so no
/// centre falls between two parts.
inline constexpr double centre_slack = 0x1p-30;

/// The first pixel from `low` to `high` whose centre is beyond `x`, or else `high`.
[[nodiscard]] inline int first_pixel_beyond(double x, int low, int high) {
    // The second clamp is for a NaN under -ffast-math.
    return clamped(low + static_cast<int>(clamped<double>(x + (0.5 + centre_slack), low, high) - low), low, high);
}

/// The first pixel of `count` whose centre is not before `x`, or else `count`.
[[nodiscard]] inline int first_pixel_from(double x, int count) { return -first_pixel_beyond(-x, -count, 0); }

/// Cuts a bounded convex shape along rows, by its support function alone.
template <class T>
class ConvexRows {
public:
    ConvexRows(const ConvexProxy<2, T>& shape, int columns)
        : shape_(shape), columns_(columns), bottom_(support({0, -1})), top_(support({0, 1})), left_(support({-1, 0})),
          right_(support({1, 0})) {}

    [[nodiscard]] Aabb<2, double> box() const { return {{left_.x, bottom_.y}, {right_.x, top_.y}}; }

    [[nodiscard]] PixelBand::Run run_at(double y) const {
        y = clamped(y, bottom_.y, top_.y);
        return {edge_at(y, left_, -1), edge_at(y, right_, 1)};
    }

private:
    /// Each step halves an arc, or passes a vertex.
    static constexpr int most_steps = 64;

    [[nodiscard]] Wide<2> support(const Wide<2>& unit) const {
        return shape_.support(unit).point + unit * shape_.radius;
    }

    /// The outline lies between a chord and the tangent along it. The chord is shortened until both give one pixel.
    [[nodiscard]] int edge_at(double y, const Wide<2>& tip, double side) const {
        const auto pixel = [&](double x) {
            return side > 0 ? first_pixel_beyond(x, 0, columns_) : first_pixel_from(x, columns_);
        };
        Wide<2> below = y < tip.y ? bottom_ : tip;
        Wide<2> above = y > tip.y ? top_ : tip;
        for (int step = 0; below.y < above.y; ++step) {
            const Wide<2> chord = above - below;
            const double x = below.x + chord.x * ((y - below.y) / chord.y);
            const Wide<2> normal = unit_or(perpendicular(chord) * -side, Wide<2>(side, 0));
            const Wide<2> between = support(normal);
            const double bulge = dot(between - below, normal);
            if (!(bulge > 0) || pixel(x + bulge / normal.x) == pixel(x) || step == most_steps) return pixel(x);
            // A point on the row itself replaces the end that is nearer to the tip, which leaves the row's own end.
            (between.y < y || (between.y == y && y >= tip.y) ? below : above) = between;
        }
        return pixel(side * greater(side * below.x, side * above.x));
    }

    ConvexProxy<2, T> shape_;
    int columns_;
    Wide<2> bottom_, top_, left_, right_;
};

/// Hands on the rows whose centres are from `low` to `high`, with `run_at(y)` in each.
inline void list_bands(double low, double high, int rows, CallRef<PixelBand::Run(double)> run_at,
                       CallRef<void(const PixelBand&)> take) {
    const int end = first_pixel_beyond(high, 0, rows);
    PixelBand band;
    for (band.first_row = first_pixel_from(low, rows); band.first_row < end; band.first_row += band.rows) {
        band.rows = lesser(end - band.first_row, PixelBand::most_rows);
        for (int i = 0; i < band.rows; ++i) band.runs[i] = run_at(band.first_row + i + 0.5);
        take(band);
    }
}

/// Hands on the pixels of an image of that size that a valid form covers. Where parts overlap, they come again.
template <class T>
void rasterize(const AnyForm<2, T>& form, int columns, int rows, CallRef<void(const PixelBand&)> take) {
    const Aabb<2, T> image{Vec<2, T>(0), Vec<2, T>(columns, rows)};
    if (form.kind == Kind::parts) {
        const Aabb<2, T> local = form.parts.to_local(image);
        if (!is_ordered(local)) return;
        form.parts.data->parts_in(local, [&](const Part<2, T>& part) {
            // The image is in double, so placing a part opens no crack beside it.
            const bool in_place = form.parts.placing == Parts<2, T>::Placing::none;
            rasterize(in_place ? part.form : affine_image(form.parts, part), columns, rows, take);
            return true;
        });
    } else if (form.kind == Kind::half_space) {
        const HalfSpace<2, double> plane = normalized(form.half_space);
        const auto run_at = [&](double y) -> PixelBand::Run {
            const double room = plane.offset - plane.normal.y * y;
            if (plane.normal.x > 0) return {0, first_pixel_beyond(room / plane.normal.x, 0, columns)};
            if (plane.normal.x < 0) return {first_pixel_from(room / plane.normal.x, columns), columns};
            return {0, room >= -centre_slack ? columns : 0};
        };
        list_bands(0, rows, rows, run_at, take);
    } else {
        // As a centre and a size, a huge box would lose the side that matters.
        const auto held = [&](const Vec<2, T>& corner) { return clamped(corner, image.min, image.max); };
        const ConvexRows<T> cut(form.kind == Kind::aabb ? proxy_of(Aabb<2, T>{held(form.aabb.min), held(form.aabb.max)})
                                                        : proxy_of(form),
                                columns);
        const Aabb<2, double> box = cut.box();
        if (box.max.x >= 0 && box.min.x <= columns)
            list_bands(box.min.y, box.max.y, rows, [&](double y) { return cut.run_at(y); }, take);
    }
}

} // namespace graze::detail
