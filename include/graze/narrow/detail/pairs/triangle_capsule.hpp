#pragma once

#include <graze/narrow/detail/gjk/gjk_contact.hpp>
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
    // The stretch of the core that lands on the face, when slid along the normal, gives up to two points. Each is named
    // for its end of the stretch. The core is nearest at `share` of its way.
    const auto on_face = [&](const V& normal, T distance, T share) GRAZE_DETAIL_LAMBDA {
        const T rate = rise / (dot(normal, area) * per_area);
        const L lean = dot_of(inward, all(normal));
        const L change = inside_change - lean * rate;
        const L room = greater(inside + inside_change * share - lean * distance, L(0)) / absolute(change);
        const T ends[2] = {-lesser(select(change > T(0), room, L(1)).least().first(), share),
                           lesser(select(change < T(0), room, L(1)).least().first(), 1 - share)};
        const T depth = greater(round.radius - distance, 0 - margin);
        const T size = root(lesser(longest_squared, vv + squared(2 * round.radius))) / 2;
        const T level = level_share<T> * size + rounding / 4;
        const auto point = [&](unsigned end, T along, T own_depth) GRAZE_DETAIL_LAMBDA {
            return ContactPoint<3, T>{round.a + way * (share + along) - normal * (round.radius - own_depth / 2),
                                      own_depth, contact_id(face_feature(0), vertex_feature(end))};
        };
        const auto deep = static_cast<unsigned>(rate < 0);
        const T other_depth = depth - ends[1 - deep] * rate;
        const T width_squared = squared(ends[1] - ends[0]) * norm_squared(way - normal * rate);
        return make_contact<3, T>(normal, depth, [&](ContactPoints<3, T>& points) GRAZE_DETAIL_LAMBDA {
            points.push_back(point(deep, std::abs(ends[deep] * rate) <= level ? ends[deep] : 0, depth));
            points.push_back_if((other_depth >= -margin - level) &
                                    (width_squared > squared(static_cast<T>(naming_share) * size)),
                                point(1 - deep, ends[1 - deep], greater(other_depth, 0 - margin)));
        });
    };
    if (above > 0) {
        const bool at_end = std::abs(heights[1]) < std::abs(heights[0]);
        if ((inside + inside_change * static_cast<T>(at_end) >= T(0)).bits() == 15) {
            const V normal = area * std::copysign(per_area, heights[0]);
            if (may_lie_flat) return on_face(normal, above, static_cast<T>(at_end));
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
    if (may_lie_flat && is_beside_edge) return search();
    if (may_lie_flat && std::abs(dot(normal, area)) * per_area > T(0.995))
        return on_face(normal, distance, numbers[3][nearest]);
    return single_contact<3, T>(normal, greater(round.radius - distance, 0 - margin),
                                round.a + way * numbers[3][nearest] - normal * ((round.radius + distance) / 2),
                                witness_id);
}

/// If `wants_verdict`, the margin is zero, and a contact need hold nothing.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE GRAZE_DETAIL_FLATTEN MaybeManifold<3, T>
kernel(const Triangle<3, T>& a, const Capsule<3, T>& b, T margin, bool wants_verdict = false) {
    return triangle_capsule_contact(a, b, margin, [&]() -> MaybeManifold<3, T> {
        if (!wants_verdict) return contact_by_gjk(a, b, margin);
        return overlap_by_gjk(a, b) ? MaybeManifold<3, T>(std::in_place, Blank{}) : std::nullopt;
    });
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool kernel_overlap(const Triangle<3, T>& a, const Capsule<3, T>& b) {
    return kernel(a, b, T(0), true).has_value();
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> kernel(const Triangle<3, T>& a, const Ball<3, T>& b, T margin) {
    return kernel(a, Capsule<3, T>{b.center, b.center, b.radius}, margin);
}

} // namespace graze::detail
