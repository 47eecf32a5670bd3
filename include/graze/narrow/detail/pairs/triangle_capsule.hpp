#pragma once

#include <graze/narrow/detail/pairs/capsule_ball.hpp>
#include <graze/narrow/detail/pairs/sliver.hpp>

namespace graze::detail {

/// A triangle against a capsule, or a ball as one of no length. The nearest points are an end of the core over the
/// face, or else on one of the three edges, which are all tried at once. What is left goes to `search()`.
template <class T, class Search>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T>
triangle_capsule_contact(const Triangle<3, T>& triangle, const Capsule<3, T>& round, T margin, Search search) {
    using L = Lanes<T, 4>;
    using V = Vec<3, T>;
    struct Many {
        L x, y, z;
    };
    const auto dot_of = [](const Many& p, const Many& q)
                            GRAZE_DETAIL_LAMBDA { return p.x * q.x + p.y * q.y + p.z * q.z; };
    const auto cross_of = [](const Many& p, const Many& q) GRAZE_DETAIL_LAMBDA {
        return Many{p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
    };
    const auto all = [](const V& p) GRAZE_DETAIL_LAMBDA { return Many{p.x, p.y, p.z}; };
    const auto next = [](L p) GRAZE_DETAIL_LAMBDA { return p.template shuffled<1, 2, 0, 1>(); };

    const V way = round.b - round.a;
    const auto corners = [&](int k) GRAZE_DETAIL_LAMBDA {
        return L::of(triangle.a[k], triangle.b[k], triangle.c[k], triangle.a[k]);
    };
    const Many edge{next(corners(0)) - corners(0), next(corners(1)) - corners(1), next(corners(2)) - corners(2)};
    const Many to{L(round.a.x) - corners(0), L(round.a.y) - corners(1), L(round.a.z) - corners(2)};
    const L uu = dot_of(edge, edge);
    const T longest_squared = uu.greatest().first();
    V area = cross(triangle.b - triangle.a, triangle.c - triangle.a);
    T per_area = 1 / norm(area);
    if (!(longest_squared * per_area < sliver_aspect<T>)) [[unlikely]] {
        area = sliver_area(triangle);
        per_area = 1 / norm(area);
        if (!(longest_squared * per_area < needle_aspect<T>)) return search();
    }
    const T heights[2] = {dot(round.a - triangle.a, area) * per_area, dot(round.b - triangle.a, area) * per_area};

    const T reach = round.radius + margin;
    const T rounding = 4 * epsilon<T> * root(longest_squared);
    const T above = greater(lesser(heights[0], heights[1]), -greater(heights[0], heights[1]));
    if (!(above <= reach + rounding)) return std::nullopt;

    // A capsule that lies along the face may rest on two points.
    const T vv = norm_squared(way) + smallest<T>;
    const T rise = heights[1] - heights[0];
    const bool may_lie_flat = round.a != round.b && squared(rise) <= greater(squared(reach - above), T(0.01) * vv);
    const Many inward = cross_of(all(area), edge);
    const L inside = dot_of(inward, to);
    const L inside_change = dot_of(inward, all(way));
    if (above > 0) {
        const bool at_end = std::abs(heights[1]) < std::abs(heights[0]);
        if ((inside + inside_change * static_cast<T>(at_end) >= T(0)).bits() == 15) {
            if (may_lie_flat) return search();
            const V normal = area * std::copysign(per_area, heights[0]);
            return single_contact<3, T>(normal, greater(round.radius - above, 0 - margin),
                                        (at_end ? round.b : round.a) - normal * ((round.radius + above) / 2),
                                        contact_id(face_feature(0), vertex_feature(at_end)));
        }
    } else if (rise == 0 || (inside - inside_change * (heights[0] / rise) >= T(0)).bits() == 15) {
        return search();
    }

    const Many across = cross_of(edge, all(way));
    const L across_squared = dot_of(across, across) + smallest<T>;
    const L uv = dot_of(edge, all(way));
    const L free = clamped(dot_of(cross_of(to, all(way)), across) / across_squared, L(0), L(1));
    const L t = clamped((free * uv - dot_of(to, all(way))) / vv, L(0), L(1));
    const L s = clamped((t * uv + dot_of(to, edge)) / uu, L(0), L(1));
    const Many gap{to.x + t * way.x - edge.x * s, to.y + t * way.y - edge.y * s, to.z + t * way.z - edge.z * s};
    const L gap_squared = dot_of(gap, gap);
    const T least = gap_squared.least().first();
    if (!(least <= squared(reach + rounding))) return std::nullopt;
    // Seams are told by the slope of a normal, so a short gap, whose direction is rounded, will not do.
    if (least <= squared(T(0.02)) * (longest_squared + vv)) return search();

    const std::uint32_t nearest = lane_of(gap_squared, L(least));
    T numbers[4][4];
    gap.x.store(numbers[0]);
    gap.y.store(numbers[1]);
    gap.z.store(numbers[2]);
    t.store(numbers[3]);
    const T distance = root(least);
    const V normal = V(numbers[0][nearest], numbers[1][nearest], numbers[2][nearest]) / distance;
    const bool is_beside_edge = ((across_squared < uu * (vv * T(0.0025))).bits() >> nearest & 1) != 0;
    if (may_lie_flat && (is_beside_edge || std::abs(dot(normal, area)) * per_area > T(0.995))) return search();
    return single_contact<3, T>(normal, greater(round.radius - distance, 0 - margin),
                                round.a + way * numbers[3][nearest] - normal * ((round.radius + distance) / 2),
                                witness_id);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<3, T> kernel(const Triangle<3, T>& a, const Capsule<3, T>& b,
                                                              T margin) {
    return triangle_capsule_contact(a, b, margin, [&] { return contact_by_gjk(a, b, margin); });
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> kernel(const Triangle<3, T>& a, const Ball<3, T>& b, T margin) {
    return kernel(a, Capsule<3, T>{b.center, b.center, b.radius}, margin);
}

} // namespace graze::detail
