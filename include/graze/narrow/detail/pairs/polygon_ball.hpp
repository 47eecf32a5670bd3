#pragma once

#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/narrow/detail/pairs/polygon.hpp>

namespace graze::detail {

/// The edge that the centre is farthest outside holds the nearest point. A side and a corner share one path, since no
/// processor could predict which it is.
template <PolygonForm A, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T> polygon_kernel(const A& form, const Ball<2, T>& b, T margin) {
    using L = Lanes<T, 8>;
    using P = Packed<T>;
    PolygonStorage<T> room;
    const Polygon<T> a = as_polygon(form, room);
    if (a.count < 2) [[unlikely]]
        return contact_by_gjk(form, b, margin);
    const Vec<2, T> center = a.rotation.inverse() * (b.center - a.position);
    const auto gaps = [&](std::uint32_t i) GRAZE_DETAIL_LAMBDA {
        return a.normals[i].lanes(0) * (L(center.x) - a.points[i].lanes(0)) +
               a.normals[i].lanes(1) * (L(center.y) - a.points[i].lanes(1));
    };
    const T radius = a.radius + b.radius;
    const T reach = radius + margin + 2 * epsilon<T> * a.size;
    if ((gaps(0) <= reach).bits() != 255) return std::nullopt;
    const auto [height, edge] = best_edge(a, gaps);

    const Vec<2, T> side = a.normal(edge);
    const std::uint32_t next = a.after(edge);
    const T overhang =
        lesser(cross(side, center - a.point(edge)), T(0)) + greater(cross(side, center - a.point(next)), T(0));
    const T rise = select(absolute(P(overhang)) > least_length<T>, P(height), P(1)).first();
    const Vec<2, T> way = side * rise + perpendicular(side) * overhang;
    // Among edges that are nearly in line, rounding may have chosen the wrong one.
    const std::uint32_t neighbours[2] = {next, a.before(edge)};
    if (!(lesser(overhang * cross(way, a.normal(neighbours[std::signbit(overhang)])), rise) >= 0)) [[unlikely]]
        return contact_by_gjk(form, b, margin);

    const T scale = 1 / root(rise * rise + overhang * overhang);
    const T distance = (height * rise + overhang * overhang) * scale;
    if (!(distance <= reach)) return std::nullopt;
    const Vec<2, T> normal = a.rotation * way * scale;
    const T depth = greater(radius - distance, 0 - margin);
    return single_contact<2, T>(normal, depth, b.center - normal * (b.radius - depth / 2));
}

} // namespace graze::detail
