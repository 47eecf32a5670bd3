#pragma once

#include <graze/cook/detail/fit/hull.hpp>
#include <graze/cook/detail/fit/round.hpp>
#include <graze/shapes/box.hpp>
#include <graze/shapes/hull.hpp>

namespace graze::detail::cook {

/// A caller's points. Shapes are fitted to a copy, in `double` and in 3D, that runs from -1 to 1. Each is then rounded
/// to the caller's type, and sized last, from the points as they were given.
template <int D, class T>
class Fitting {
public:
    using V = Vec<D, T>;

    /// Reads the points, and returns `make(fitting)`.
    template <class Make>
    static auto with(const AnyRange<V>& points, std::pmr::memory_resource* memory, Make make)
        -> decltype(make(std::declval<const Fitting&>())) {
        Fitting fitting(resource_or_default(memory));
        const Error too_many{ErrorCode::too_large, "a shape is fitted to at most 4,194,304 points",
                             Hull<D, T>::max_points};
        if (const auto read = append_points(points, fitting.given_, too_many, "a point is NaN or infinite"); !read)
            return read.error();
        if (fitting.given_.empty()) return Error{ErrorCode::empty, "a shape cannot be fitted to no points"};
        for (const V& p : fitting.given_) fitting.unit_.push_back(widen(p));
        fitting.frame_ = Frame::cube_around(box_of(fitting.unit_));
        for (Wide<3>& p : fitting.unit_) p = fitting.frame_.to_unit(p);
        return make(fitting);
    }

    [[nodiscard]] Result<Hull<D, T>> hull(std::size_t max_vertices) const {
        if (max_vertices <= D)
            return Error{ErrorCode::out_of_range, "a hull must be allowed at least 3 vertices in 2D, and 4 in 3D"};
        Result<Hull<D, T>> exact = Hull<D, T>::from_points(given_, memory_);
        if (exact->vertices().size() <= max_vertices) return exact;
        Points corners(memory_);
        for (const V& p : exact->vertices()) corners.push_back(frame_.to_unit(widen(p)));
        std::pmr::vector<V> fewer(memory_);
        for (const Wide<3>& p : enclosing_corners(corners, max_vertices, rounding_in<T>(frame_), memory_))
            fewer.push_back(narrow(p));
        Result<Hull<D, T>> fitted = Hull<D, T>::from_points(fewer, memory_);
        return fitted ? fitted : overflow;
    }

    [[nodiscard]] Result<Obb<D, T>> box() const {
        Obb<D, T> box;
        Axes axes{};
        if constexpr (D == 2) {
            axes = least_box_along(unit_, {0, 0, 1}, memory_).axes;
            box.rotation = {static_cast<T>(axes.column[0].x), static_cast<T>(axes.column[0].y)};
        } else {
            axes = tight_axes(hull_corners(unit_, memory_), memory_);
            const glm::dvec4 q = quaternion_of(axes);
            box.rotation.x = static_cast<T>(q.x);
            box.rotation.y = static_cast<T>(q.y);
            box.rotation.z = static_cast<T>(q.z);
            box.rotation.w = static_cast<T>(q.w);
        }
        box.center = narrow(Frame::around(unit_, axes).center);
        const Matrix<D, double> rounded = axes_of<double>(box.rotation);
        Wide<D> half(0);
        for (const V& p : given_)
            half = greater(half, absolute(rounded.transposed_times(Wide<D>(p) - Wide<D>(box.center))));
        box.half_extents = V(half + rounding * greatest_component(half));
        return if_finite(box);
    }

    [[nodiscard]] Result<Ball<D, T>> ball() const {
        const V center = narrow(least_ball(unit_).center);
        return if_finite(Ball<D, T>{center, radius_around(center, center)});
    }

    [[nodiscard]] Result<Capsule<D, T>> capsule() const {
        const Points corners = hull_corners(unit_, memory_);
        const Capsule<3, double> unit = CapsuleSearch(corners, D == 2, memory_).run();
        const V a = narrow(unit.a);
        const V b = narrow(unit.b);
        return if_finite(Capsule<D, T>{a, b, radius_around(a, b)});
    }

private:
    /// Sizes grow by this share, so that queries find every point inside.
    static constexpr double rounding = 8 * double{epsilon<T>};
    static constexpr Error overflow{ErrorCode::too_large, "the shape would be too large for its type of number"};

    explicit Fitting(std::pmr::memory_resource* memory) : memory_(memory), given_(memory), unit_(memory) {}

    [[nodiscard]] static Wide<3> widen(const V& p) { return Wide<3>(p.x, p.y, D == 3 ? p[D - 1] : T(0)); }
    [[nodiscard]] V narrow(const Wide<3>& unit) const { return V(frame_.from_unit(unit)); }

    template <class S>
    [[nodiscard]] static Result<S> if_finite(const S& shape) {
        return validate(shape) ? Result<S>(shape) : overflow;
    }

    [[nodiscard]] T radius_around(const V& a, const V& b) const {
        const double size = frame_.half.x;
        if (size == 0) return 0;
        const Wide<3> edge = (widen(b) - widen(a)) / size;
        double most = 0;
        for (const V& p : given_) {
            const Wide<3> offset = (widen(p) - widen(a)) / size;
            const double share = clamped(dot(offset, edge) / greater(norm_squared(edge), smallest<double>), 0.0, 1.0);
            most = greater(most, norm_squared(offset - edge * share));
        }
        return static_cast<T>((root(most) + rounding * (root(most) + norm(edge))) * size);
    }

    std::pmr::memory_resource* memory_;
    std::pmr::vector<V> given_;
    Points unit_;
    Frame frame_;
};

template <class P>
[[nodiscard]] auto first_axis(const P& p) {
    if constexpr (requires { p.x; }) return p.x;
    else if constexpr (requires { p.X; }) return p.X;
    else return p[0];
}

template <class R>
using PointOf = std::remove_cvref_t<decltype(*std::begin(std::declval<R&>()))>;

template <class R>
inline constexpr int dimension_in = OwnPoint<PointOf<R>, 2> ? 2 : 3;

/// That of the points' own numbers, if it is `double`.
template <class R>
using NumberOf =
    std::conditional_t<std::same_as<decltype(first_axis(std::declval<const PointOf<R>&>())), double>, double, float>;

/// A range of points that tell their dimension.
template <class R>
concept PointRange = OwnPoint<PointOf<R>, 2> || OwnPoint<PointOf<R>, 3>;

template <class R, class Make>
[[nodiscard]] auto fit(R& points, std::pmr::memory_resource* memory, Make make) {
    using F = Fitting<dimension_in<R>, NumberOf<R>>;
    return F::with(AnyRange<typename F::V>(points), memory, make);
}

} // namespace graze::detail::cook
