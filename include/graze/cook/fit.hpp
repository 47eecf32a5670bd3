#pragma once

#include <graze/cook/detail/fit/fitting.hpp>

// Each takes a range of 2D or 3D points, as `RangeOfPoints` has them, in `float` or `double`, and gives a shape of the
// same kind.

namespace graze {

/// A hull with at most `max_vertices` that encloses the points, to rounding, and little else.
///
/// If their own hull has no more than that, it is the answer. Otherwise the vertices are new points, and at most 256.
/// It is an error if `max_vertices` is not above the dimension, if there are no points or over 4,194,304, or if one is
/// not finite.
template <detail::cook::PointRange Points, int D = detail::cook::dimension_in<Points>,
          class T = detail::cook::NumberOf<Points>>
Result<Hull<D, T>> fit_hull(Points&& points, std::size_t max_vertices, std::pmr::memory_resource* memory = nullptr) {
    return detail::cook::fit(points, memory, [&](const auto& fitting) { return fitting.hull(max_vertices); });
}

/// An oriented box that encloses the points: in 2D the least, and in 3D close to it. The points are as for `fit_hull`.
template <detail::cook::PointRange Points, int D = detail::cook::dimension_in<Points>,
          class T = detail::cook::NumberOf<Points>>
Result<Obb<D, T>> fit_box(Points&& points, std::pmr::memory_resource* memory = nullptr) {
    return detail::cook::fit(points, memory, [](const auto& fitting) { return fitting.box(); });
}

/// The least ball that encloses the points, which are as for `fit_hull`.
template <detail::cook::PointRange Points, int D = detail::cook::dimension_in<Points>,
          class T = detail::cook::NumberOf<Points>>
Result<Ball<D, T>> fit_ball(Points&& points, std::pmr::memory_resource* memory = nullptr) {
    return detail::cook::fit(points, memory, [](const auto& fitting) { return fitting.ball(); });
}

/// A tight capsule that encloses the points, which are as for `fit_hull`. Its ends are equal where a ball is smaller.
template <detail::cook::PointRange Points, int D = detail::cook::dimension_in<Points>,
          class T = detail::cook::NumberOf<Points>>
Result<Capsule<D, T>> fit_capsule(Points&& points, std::pmr::memory_resource* memory = nullptr) {
    return detail::cook::fit(points, memory, [](const auto& fitting) { return fitting.capsule(); });
}

} // namespace graze
