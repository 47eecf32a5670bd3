#pragma once

#include <graze/narrow/detail/clip/edge_clip.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/narrow/detail/pairs/polygon.hpp>

// Convex polygons with a radius, in 2D: the separating axis test on eight edges at once, then clipping. Where a
// function cannot vouch for its answer, it gives that of `search()`.

namespace graze::detail {

/// The edge of `own` that `other` is farthest outside. `relative` is the pose of `other` in the frame of `own`.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE BestEdge<T> best_edge_against(const Polygon<T>& own, const Polygon<T>& other,
                                                                const Pose<2, T>& relative) {
    using L = Lanes<T, 8>;
    return best_edge(own, [&](std::uint32_t block) GRAZE_DETAIL_LAMBDA {
        const L nx = own.normals[block].lanes(0);
        const L ny = own.normals[block].lanes(1);
        const L x = nx * relative.rotation.cos + ny * relative.rotation.sin;
        const L y = ny * relative.rotation.cos - nx * relative.rotation.sin;
        const auto lower_of_two = [&](const VecBlock<2, T>& points, int i) GRAZE_DETAIL_LAMBDA {
            return lesser(x * points.coordinate[0][i] + y * points.coordinate[1][i],
                          x * points.coordinate[0][i + 1] + y * points.coordinate[1][i + 1]);
        };
        const auto lowest_of_four = [&](const VecBlock<2, T>& points, int i) GRAZE_DETAIL_LAMBDA {
            return lesser(lower_of_two(points, i), lower_of_two(points, i + 2));
        };
        L lowest = lowest_of_four(other.points[0], 0);
        if (other.count > 4) {
            lowest = lesser(lowest, lowest_of_four(other.points[0], 4));
            for (std::uint32_t i = 1; i * 8 < other.count; ++i)
                lowest = lesser(lowest, lesser(lowest_of_four(other.points[i], 0), lowest_of_four(other.points[i], 4)));
        }
        return lowest + (nx * (L(relative.position.x) - own.points[block].lanes(0)) +
                         ny * (L(relative.position.y) - own.points[block].lanes(1)));
    });
}

/// Two corners that are nearest to each other. `relative` is the incident polygon's pose in the reference one's frame.
template <class T, class Search>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T>
nearest_corners(const Polygon<T>& reference, const Polygon<T>& incident, const Pose<2, T>& relative,
                const FacingEdges<T>& e, T margin, Search search) {
    const std::uint32_t nearest = nearest_ends(e);
    const std::uint32_t own = e.reference_vertex[nearest / 2];
    const std::uint32_t other = e.incident_vertex[nearest & 1];
    const Vec<2, T> gap = relative * incident.point(other) - reference.point(own);
    if (!(norm_squared(gap) > squared(least_length<T>) && reference.peaks_at(own, gap) &&
          incident.peaks_at(other, relative.rotation.inverse() * -gap)))
        return search();
    return corners_contact(e, nearest, reference.position + reference.rotation * reference.point(own),
                           reference.rotation * gap, margin);
}

/// Beyond this many pairs of vertices, GJK's linear cost wins.
inline constexpr std::uint64_t polygon_pair_limit = 2048;

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<2, T> polygons_contact(const Polygon<T>& a, const Polygon<T>& b,
                                                                        T margin, PolygonSearch<T> search) {
    if (lesser(a.count, b.count) < 2 || std::uint64_t{a.count} * b.count > polygon_pair_limit) return search();
    const Vec<2, T> offset = b.position - a.position;
    const Rotation<2, T> turn = a.rotation.inverse() * b.rotation;
    const Pose<2, T> poses[2] = {{a.rotation.inverse() * offset, turn},
                                 {b.rotation.inverse() * -offset, turn.inverse()}};
    const BestEdge<T> best[2] = {best_edge_against(a, b, poses[0]), best_edge_against(b, a, poses[1])};
    const T separation = greater(best[0].separation, best[1].separation);
    const T level = level_share<T> * lesser(a.size, b.size);
    const T rounding = 2 * epsilon<T> * (a.size + b.size);
    const T reach = a.radius + b.radius + margin;
    if (!(separation <= reach + rounding)) return std::nullopt;

    const auto swapped = static_cast<unsigned>(best[1].separation > best[0].separation + level);
    const Polygon<T>* const both[2] = {&a, &b};
    const Polygon<T>& reference = *both[swapped];
    const Polygon<T>& incident = *both[1 - swapped];
    const Pose<2, T>& relative = poses[swapped];

    const std::uint32_t own = best[swapped].edge;
    const std::uint32_t own_end = reference.after(own);
    const Vec<2, T> normal = reference.normal(own);
    const Vec<2, T> start = reference.point(own);
    const Vec<2, T> turned = relative.rotation.inverse() * normal;
    const std::uint32_t other = farthest_in(incident.normals, incident.count, -turned);
    const std::uint32_t other_end = incident.after(other);
    const Vec<2, T> first = incident.point(other);
    const Vec<2, T> second = incident.point(other_end);
    const auto x = Lanes<T, 4>::of(first.x, second.x, first.x, second.x);
    const auto y = Lanes<T, 4>::of(first.y, second.y, first.y, second.y);
    const T along = cross(normal, relative.position - start);
    const T height = dot(normal, relative.position - start);
    const FacingEdges<T> edges{reference.position + reference.rotation * start,
                               reference.rotation * normal,
                               cross(normal, reference.point(own_end) - start),
                               y * turned.x - x * turned.y + along,
                               x * turned.x + y * turned.y + height,
                               {own, own_end},
                               {other, other_end},
                               reference.radius,
                               incident.radius,
                               swapped != 0};
    return edges_contact(edges, separation, margin, level + rounding, [&]() GRAZE_DETAIL_LAMBDA {
        return nearest_corners(reference, incident, relative, edges, margin, search);
    });
}

template <PolygonForm A, PolygonForm B>
[[nodiscard]] GRAZE_DETAIL_INLINE ContactOf<A, B> polygon_kernel(const A& a, const B& b, RealOf<A> margin) {
    PolygonStorage<RealOf<A>> room[2];
    const auto search = [&] { return contact_by_gjk(a, b, margin); };
    return polygons_contact<RealOf<A>>(as_polygon(a, room[0]), as_polygon(b, room[1]), margin, search);
}

#define GRAZE_DETAIL_POLYGONS_CODE(EMIT, D)                                                                            \
    EMIT MaybeManifold<2, float> polygons_contact(const Polygon<float>&, const Polygon<float>&, float,                 \
                                                  PolygonSearch<float>);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_POLYGONS_CODE)

} // namespace graze::detail
