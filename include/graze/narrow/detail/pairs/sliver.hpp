#pragma once

#include <graze/shapes/triangle.hpp>

namespace graze::detail {

/// The normal of a triangle that is this many times as long as it is wide is too rounded in its own precision.
template <class T>
inline constexpr T sliver_aspect = 100;

/// Past this the kernels leave it to the general search.
template <class T>
inline constexpr T needle_aspect = 1000;

/// Along the normal, and twice the area long.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Vec<3, T> sliver_area(const Triangle<3, T>& t) {
    return Vec<3, T>(cross(Wide<3>(t.b) - Wide<3>(t.a), Wide<3>(t.c) - Wide<3>(t.a)));
}

} // namespace graze::detail
