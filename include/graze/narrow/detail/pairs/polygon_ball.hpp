#pragma once

#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/narrow/detail/pairs/polygon.hpp>

namespace graze::detail {

/// The edge that the centre is farthest outside holds the nearest point. A side and a corner share one path, since no
/// processor could predict which it is.
template <PolygonForm A, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T> polygon_kernel(const A& form, const Ball<2, T>& b, T margin) {
    using L = Lanes<T, 8>;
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
    const T rounding = 2 * epsilon<T> * a.size;
    const T reach = radius + margin + rounding;
    L most = gaps(0);
    if ((most <= reach).bits() != 255) return std::nullopt;
    std::uint32_t last = 0;
    if (a.count > 8) [[unlikely]] {
        while (++last * 8 < a.count) most = greater(gaps(last), most);
        --last;
    }
    most = most.greatest();

    // Edges that are nearly in line may tie within rounding, though their nearest points are far apart.
    const L tie = most * (1 - 8 * epsilon<T>)-8 * rounding;
    const unsigned leaders = (gaps(last) >= tie).bits() & 255U >> (8 * last + 8 - a.count);
    std::uint32_t edge = 8 * last + static_cast<std::uint32_t>(std::countr_zero(leaders));
    int ties = std::popcount(leaders);
    if (a.count > 8) [[unlikely]] {
        for (std::uint32_t i = 0; i < last; ++i) {
            const unsigned more = (gaps(i) >= tie).bits();
            if (more != 0) edge = 8 * i + static_cast<std::uint32_t>(std::countr_zero(more));
            ties += std::popcount(more);
        }
    }
    if (ties != 1) [[unlikely]]
        return contact_by_gjk(form, b, margin);

    const Vec<2, T> side = a.normal(edge);
    const T overhang =
        lesser(cross(side, center - a.point(edge)), greater(cross(side, center - a.point(a.after(edge))), T(0)));
    const T rise = greater(most.first(), least_length<T>);
    const T length = root(rise * rise + overhang * overhang);
    const T distance = length + (most.first() - rise);
    if (!(distance <= reach)) return std::nullopt;
    const Vec<2, T> out = a.rotation * side;
    const Vec<2, T> normal = (out * rise + perpendicular(out) * overhang) / length;
    const T depth = greater(radius - distance, 0 - margin);
    return single_contact<2, T>(normal, depth, b.center - normal * (b.radius - depth / 2));
}

} // namespace graze::detail
