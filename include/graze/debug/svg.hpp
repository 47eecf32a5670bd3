#pragma once

#include <graze/debug/detail/text.hpp>
#include <graze/debug/detail/xml.hpp>
#include <graze/debug/wireframe.hpp>

#include <ostream>

namespace graze {

/// Choices for `Svg::from_view`.
struct SvgOptions {
    int size = 800;                       ///< Pixels along the view's longer side, from 1 to 1,000,000.
    bool y_down = false;                  ///< Flips the picture, for screen coordinates.
    Vec<3, double> direction{-2, -2, -4}; ///< 3D: the way that the camera looks. There is no perspective.
    Vec<3, double> up{0, 1, 0}; ///< 3D: what points up the picture. If it lies along `direction`, any will do.
    int segments = 32;          ///< As in `WireframeOptions`.
    bool contacts = true;       ///< As in `WireframeOptions`.
    std::string_view background = "white"; ///< An SVG colour, or empty for none.
};

/// A picture of the wireframes within a box. `stream << svg` writes it as a whole document, in any locale.
template <int D, Scalar T = float>
class Svg {
public:
    /// It refuses a view that is not finite, is inside out or looks like a point, and options out of their range.
    static Result<Svg> from_view(const Aabb<D, T>& view, const SvgOptions& options = {}) {
        if (const Result<void> valid = validate(view); !valid) return valid.error();
        if (options.size < 1 || options.size > 1'000'000)
            return Error{ErrorCode::out_of_range, "the picture's size must be from 1 to 1,000,000 pixels"};
        Svg svg;
        if constexpr (D == 3) {
            if (!detail::all_finite(options.direction, options.up))
                return Error{ErrorCode::not_finite, "the camera's direction or up is NaN or infinite"};
            const Wide ahead = detail::unit_or(options.direction, Wide(0));
            if (ahead == Wide(0)) return Error{ErrorCode::zero_direction, "the camera's direction is zero"};
            // Below this sine, what is left of `up` is rounding.
            constexpr double least_sine = 1e-9;
            const Wide side = detail::cross(ahead, detail::unit_or(options.up, ahead));
            const Wide any = std::abs(ahead.x) > 0.9 ? Wide(0, 0, 1) : Wide(1, 0, 0);
            svg.right_ =
                detail::unit_or(detail::norm(side) > least_sine ? side : any - ahead * detail::dot(any, ahead), any);
            svg.down_ = detail::cross(ahead, svg.right_);
        }
        if (options.y_down) svg.down_ = -svg.down_;

        const Wide size = Wide(view.max) - Wide(view.min);
        const Pixel extent(detail::dot(detail::absolute(svg.right_), size),
                           detail::dot(detail::absolute(svg.down_), size));
        const double scale = options.size / detail::greatest_component(extent);
        if (!detail::is_finite(scale) || !(scale > 0))
            return Error{ErrorCode::out_of_range, "the view is too small or too large to scale to a picture"};
        svg.right_ *= scale;
        svg.down_ *= scale;
        svg.center_ = Wide(view.min) + size / 2.0;
        svg.size_ = Pixel(std::round(extent.x * scale), std::round(extent.y * scale)) + 2 * border;
        svg.options_ = {view, options.segments, static_cast<T>(marker_pixels / scale), options.contacts};
        if (!options.background.empty())
            svg.body_ = "<rect width='100%' height='100%' fill='" + detail::xml_escaped(options.background) + "'/>\n";
        return svg;
    }

    /// Draws over what is there. `color` is an SVG colour; if it is empty, each `LineKind` has its own.
    template <Drawable<D, T> X>
    void add(const X& subject, std::string_view color = {}) {
        std::string paths[kind_count];
        std::string ends[kind_count];
        const auto trace = [&](const Vec<D, T>& from, const Vec<D, T>& to, LineKind kind) {
            const auto k = static_cast<std::size_t>(kind);
            const std::string start = coordinates(from);
            if (paths[k].size() > longest_path) add_path(paths[k], k, color);
            if (paths[k].empty() || start != ends[k]) paths[k].append("M").append(start);
            ends[k] = coordinates(to);
            paths[k].append(" ").append(ends[k]);
        };
        for_each_line(subject, trace, options_);
        for (std::size_t k = 0; k < kind_count; ++k) add_path(paths[k], k, color);
    }

    /// Centres a line of UTF-8 text on a point, if that is in view. Any bytes are safe.
    void label(const Vec<D, T>& position, std::string_view text, std::string_view color = "black") {
        if (!detail::is_finite(position) || !contains(*options_.view, position)) return;
        const Pixel place = pixel(position);
        body_.append("<text x='").append(number(place.x)).append("' y='").append(number(place.y));
        body_.append("' dy='4' fill='").append(detail::xml_escaped(color)).append("'>");
        body_.append(detail::xml_escaped(text)).append("</text>\n");
    }

    /// Writes all that has been drawn so far. A failure is left in the stream's state.
    friend std::ostream& operator<<(std::ostream& out, const Svg& svg) {
        const std::string width = number(svg.size_.x);
        const std::string height = number(svg.size_.y);
        out.width(0);
        return out << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
                   << "' viewBox='0 0 " << width << ' ' << height << "' fill='none' stroke-linecap='round' "
                   << "stroke-linejoin='round' font-family='sans-serif' font-size='12' text-anchor='middle'>\n"
                   << svg.body_ << "</svg>\n";
    }

private:
    using Wide = detail::Wide<D>;
    using Pixel = detail::Wide<2>;

    static constexpr double border = 4;
    static constexpr double marker_pixels = 4;
    /// In bytes. XML parsers refuse an attribute of some megabytes.
    static constexpr std::size_t longest_path = 1 << 16;
    static constexpr std::size_t kind_count = static_cast<std::size_t>(LineKind::cell) + 1;
    static constexpr const char* colors[kind_count] = {"#1f6fd0", "#444",    "#1a9850", "#bbb",
                                                       "#d7191c", "#e08200", "#8e44ad", "#c9d3e0"};

    Svg() = default;

    static std::string number(double pixels) { return detail::text_of(std::round(pixels * 100) / 100); }

    [[nodiscard]] Pixel pixel(const Vec<D, T>& point) const {
        const Wide offset = Wide(point) - center_;
        return size_ / 2.0 + Pixel(detail::dot(right_, offset), detail::dot(down_, offset));
    }

    [[nodiscard]] std::string coordinates(const Vec<D, T>& point) const {
        const Pixel place = pixel(point);
        return number(place.x).append(",").append(number(place.y));
    }

    /// Leaves `path` empty.
    void add_path(std::string& path, std::size_t kind, std::string_view color) {
        if (path.empty()) return;
        body_.append("<path stroke='").append(detail::xml_escaped(color.empty() ? colors[kind] : color));
        body_.append("' d='").append(path).append("'/>\n");
        path.clear();
    }

    Wide right_ = detail::axis_vector<D, double>(0);
    Wide down_ = detail::axis_vector<D, double>(1, -1);
    Wide center_{0.0};
    Pixel size_{0.0};
    WireframeOptions<D, T> options_;
    std::string body_;
};

using Svg2 = Svg<2>;
using Svg3 = Svg<3>;

} // namespace graze
