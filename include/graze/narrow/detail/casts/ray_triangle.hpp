#pragma once

#include <graze/narrow/detail/gjk/gjk_cast.hpp>
#include <graze/shapes/triangle.hpp>

// Rays at one triangle, or at one segment in 2D. The point is a mean of the corners, weighted by the areas that the ray
// sees, so it stays on the shape however steeply the ray meets it.

namespace graze::detail {

/// Areas that are under this share of what their terms could make are too rounded to weigh the corners.
inline constexpr double least_area_share = 1e-9;

/// Where a ray crosses a flat shape at `origin + to`. `normal` faces either way, at any length.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict cross_at(const Ray<D, T>& ray, const Wide<D>& to, const Wide<D>& normal,
                                                   double range, CastResult<D>& out) {
    const Wide<D> way(ray.direction);
    const double closing = dot(normal, way);
    const double length = norm(normal);
    if (!(std::abs(dot(normal, to)) > least_area_share * range * length)) return Verdict::unsure;
    out = {dot(to, way) / norm_squared(way), normal * std::copysign(1 / length, closing), Wide<D>(ray.origin) + to};
    return out.t > 0 && out.t <= double{ray.max_t} ? Verdict::hit : Verdict::miss;
}

template <class T>
[[nodiscard]] Verdict cross_edge(const Ray<2, T>& ray, const Vec<2, T>& from, const Vec<2, T>& to, CastResult<2>& out) {
    const Wide<2> way(ray.direction);
    const Wide<2> a = Wide<2>(from) - Wide<2>(ray.origin);
    const Wide<2> edge = Wide<2>(to) - Wide<2>(from);
    const double range = component_sum(absolute(a) + absolute(edge));
    const double side_a = cross(a, way);
    const double side_b = side_a + cross(edge, way);
    if (!(lesser(std::abs(side_a), std::abs(side_b)) > least_area_share * range * component_sum(absolute(way))))
        return Verdict::unsure;
    if ((side_a > 0) == (side_b > 0)) return Verdict::miss;
    return cross_at(ray, a + edge * (side_a / (side_a - side_b)), perpendicular(edge), range, out);
}

template <class T>
[[nodiscard]] bool enter(const Ray<2, T>& ray, const Triangle<2, T>& triangle, CastResult<2>& out) {
    const Vec<2, T> corners[3] = {triangle.a, triangle.b, triangle.c};
    const Wide<2> way(ray.direction);
    const auto side = [&](int i) { return cross(Wide<2>(corners[i]) - Wide<2>(ray.origin), way); };
    const Wide<3> sides(side(0), side(1), side(2));
    const Wide<2> ab = Wide<2>(triangle.b) - Wide<2>(triangle.a);
    const Wide<2> ac = Wide<2>(triangle.c) - Wide<2>(triangle.a);
    const double size = component_sum(absolute(ab) + absolute(ac));
    const double range = size + component_sum(absolute(Wide<2>(triangle.a) - Wide<2>(ray.origin)));
    const double rounding = least_area_share * range * component_sum(absolute(way));
    if (greater(least_component(sides), -greatest_component(sides)) > rounding) return false;

    // Counter-clockwise, the edge by which it enters runs from its left to its right.
    const double area = cross(ab, ac);
    const Wide<3> turned = sides * std::copysign(1.0, area);
    const int first =
        static_cast<int>((turned.y < 0) & (turned.z >= 0)) + 2 * static_cast<int>((turned.z < 0) & (turned.x >= 0));
    if (std::abs(area) > least_area_share * squared(size) && least_component(absolute(sides)) > rounding &&
        cross_edge(ray, corners[first], corners[(first + 1) % 3], out) == Verdict::hit)
        return true;
    return enter_by_gjk(ray, proxy_of(triangle), out);
}

template <class T>
[[nodiscard]] bool enter(const Ray<3, T>& ray, const Triangle<3, T>& triangle, CastResult<3>& out) {
    const Wide<3> way(ray.direction);
    const Wide<3> a = Wide<3>(triangle.a) - Wide<3>(ray.origin);
    const Wide<3> ab = Wide<3>(triangle.b) - Wide<3>(triangle.a);
    const Wide<3> ac = Wide<3>(triangle.c) - Wide<3>(triangle.a);
    const Wide<3> moment = cross(way, a);
    const Wide<3> normal = cross(ab, ac);
    const double whole = dot(normal, way);
    const double of_b = -dot(moment, ac);
    const double of_c = dot(moment, ab);
    const Wide<3> areas(whole - of_b - of_c, of_b, of_c);
    const double size = component_sum(absolute(ab) + absolute(ac));
    const double range = size + component_sum(absolute(a));
    const double rounding = least_area_share * range * size * component_sum(absolute(way));
    if (lesser(greatest_component(areas), -least_component(areas)) > rounding) return false;

    // A sliver, or a triangle seen edge on, magnifies the rounding of the weights.
    const Verdict verdict = least_component(absolute(areas)) > rounding && std::abs(whole) > 1e3 * rounding
                                ? cross_at(ray, a + (ab * of_b + ac * of_c) * (1 / whole), normal, range, out)
                                : Verdict::unsure;
    return verdict == Verdict::unsure ? enter_by_gjk(ray, proxy_of(triangle), out) : verdict == Verdict::hit;
}

} // namespace graze::detail
