#pragma once

#include <graze/narrow/detail/clip/edge_clip.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/narrow/detail/pairs/polygon.hpp>

// A polygon and a capsule in 2D: the separating axis test in the polygon's frame, then clipping. The capsule's core is
// a polygon of two edges, of which the first runs from `a` to `b`.

namespace graze::detail {

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<2, T>
polygon_capsule_contact(const Polygon<T>& a, const Capsule<2, T>& b, T margin, PolygonSearch<T> search) {
    using L = Lanes<T, 8>;
    using P = Packed<T>;
    if (a.count < 2) [[unlikely]]
        return search();
    const Vec<2, T> start = a.rotation.inverse() * (b.a - a.position);
    const Vec<2, T> run = a.rotation.inverse() * (b.b - b.a);
    const T length = norm(b.b - b.a);
    const Vec<2, T> right = length > least_length<T> ? Vec<2, T>(run.y, -run.x) * (1 / length) : Vec<2, T>(0, 1);

    const auto edge_gaps = [&](std::uint32_t i) GRAZE_DETAIL_LAMBDA {
        return a.normals[i].lanes(0) * (L(start.x) - a.points[i].lanes(0)) +
               a.normals[i].lanes(1) * (L(start.y) - a.points[i].lanes(1)) + lesser(a.normals[i].along(run), L(0));
    };
    const auto heights = [&](std::uint32_t i) GRAZE_DETAIL_LAMBDA {
        return (a.points[i].lanes(0) - start.x) * right.x + (a.points[i].lanes(1) - start.y) * right.y;
    };
    L gaps = edge_gaps(0);
    L low = heights(0);
    L high = low;
    if (a.count > 8) [[unlikely]] {
        for (std::uint32_t i = 1; i * 8 < a.count; ++i) {
            low = lesser(low, heights(i));
            high = greater(high, heights(i));
        }
    }
    const T size = length / 2 + b.radius;
    const T rounding = 2 * epsilon<T> * (a.size + size);
    const T reach = a.radius + b.radius + margin;
    const L limit = reach + rounding;
    // One branch for the three tests: bit 8 of a sum is set if all eight lanes agree.
    const unsigned is_aside = ((low > limit).bits() + 1) | ((high < -limit).bits() + 1);
    if ((((gaps <= limit).bits() + 1) & ~is_aside & 256) == 0) return std::nullopt;

    const BestEdge<T> best = best_edge(a, edge_gaps);
    const T on_right = low.least().first();
    const T on_left = -high.greatest().first();
    const T separation = greater(best.separation, greater(on_right, on_left));
    if (!(separation <= reach + rounding)) [[unlikely]]
        return std::nullopt;
    const T level = level_share<T> * lesser(a.size, size);
    const auto swapped = static_cast<unsigned>(separation > best.separation + level);

    // The polygon's edge and the capsule's that face each other, whichever is the reference.
    const Vec<2, T> facing = right * std::copysign(T(1), on_right - on_left);
    const std::uint32_t edges[2] = {best.edge, farthest_in(a.normals, a.count, -facing)};
    const std::uint32_t edge = edges[swapped];
    const std::uint32_t edge_end = a.after(edge);
    const Vec<2, T> normals[2] = {a.normal(best.edge), facing};
    const Vec<2, T> normal = normals[swapped];
    const std::uint32_t side = static_cast<unsigned>(dot(normal, right) > 0) ^ swapped;
    const Vec<2, T> ends[2] = {start, start + run};
    const Vec<2, T> corners[2][2] = {{a.point(edge), a.point(edge_end)}, {ends[side], ends[1 - side]}};
    const std::uint32_t vertices[2][2] = {{edge, edge_end}, {side, 1 - side}};
    const Vec<2, T>(&own)[2] = corners[swapped];
    const Vec<2, T>(&other)[2] = corners[1 - swapped];
    const P x = P::of(other[0].x, other[1].x, other[0].x, other[1].x) - own[0].x;
    const P y = P::of(other[0].y, other[1].y, other[0].y, other[1].y) - own[0].y;
    const T radii[2] = {a.radius, b.radius};
    const FacingEdges<T> e{a.position + a.rotation * own[0],
                           a.rotation * normal,
                           cross(normal, own[1] - own[0]),
                           y * normal.x - x * normal.y,
                           x * normal.x + y * normal.y,
                           {vertices[swapped][0], vertices[swapped][1]},
                           {vertices[1 - swapped][0], vertices[1 - swapped][1]},
                           radii[swapped],
                           radii[1 - swapped],
                           swapped != 0};
    const auto at_corners = [&]() GRAZE_DETAIL_LAMBDA -> MaybeManifold<2, T> {
        const std::uint32_t nearest = nearest_ends(e);
        const std::uint32_t picks[2] = {nearest / 2, nearest & 1};
        const std::uint32_t corner = vertices[0][picks[swapped]];
        const std::uint32_t end = vertices[1][picks[1 - swapped]];
        const Vec<2, T> gap = ends[end] - a.point(corner);
        if (!(norm_squared(gap) > squared(least_length<T>) && a.peaks_at(corner, gap) &&
              dot(gap, ends[1 - end] - ends[end]) >= 0))
            return search();
        return corners_contact(e, nearest, a.position + a.rotation * own[picks[0]],
                               a.rotation * (other[picks[1]] - own[picks[0]]), margin);
    };
    return edges_contact(e, separation, margin, level + rounding, at_corners);
}

template <PolygonForm A, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T> polygon_kernel(const A& a, const Capsule<2, T>& b, T margin) {
    PolygonStorage<T> room;
    const auto search = [&] { return contact_by_gjk(a, b, margin); };
    return polygon_capsule_contact<T>(as_polygon(a, room), b, margin, search);
}

#define GRAZE_DETAIL_POLYGON_CAPSULE_CODE(EMIT, D)                                                                     \
    EMIT MaybeManifold<2, float> polygon_capsule_contact(const Polygon<float>&, const Capsule2&, float,                \
                                                         PolygonSearch<float>);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_POLYGON_CAPSULE_CODE)

} // namespace graze::detail
