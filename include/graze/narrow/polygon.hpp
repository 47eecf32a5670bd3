#pragma once

#include <graze/narrow/edge_clip.hpp>
#include <graze/shapes/any_form.hpp>

// Convex polygons with a radius, in 2D: the separating axis test on eight edges at once, then clipping.

namespace graze::detail {

/// A counter-clockwise polygon in a frame of its own. Edge i runs from vertex i to the next.
template <class T>
struct Polygon {
    const VecBlock<2, T>* points;
    const VecBlock<2, T>* normals;
    std::uint32_t count;
    T radius;
    T size; ///< About half its width.
    Vec<2, T> position;
    Rotation<2, T> rotation;

    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<2, T> point(std::uint32_t i) const { return points[i / 8].get(i % 8); }
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<2, T> normal(std::uint32_t i) const { return normals[i / 8].get(i % 8); }
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t after(std::uint32_t i) const {
        return (i + 1) * static_cast<std::uint32_t>(i + 1 != count);
    }

    /// Whether vertex i is the polygon's farthest point along `direction`.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool peaks_at(std::uint32_t i, const Vec<2, T>& direction) const {
        const Vec<2, T> before = normal(i - 1 + count * static_cast<std::uint32_t>(i == 0));
        const Vec<2, T> next = normal(i);
        return lesser(lesser(wedge(before, direction), wedge(direction, next)), inner(before + next, direction)) >= 0;
    }
};

/// Room for a primitive's vertices and normals.
template <class T>
struct PolygonStorage {
    VecBlock<2, T> points;
    VecBlock<2, T> normals;
};

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Rotation<2, T> without_drift(const Rotation<2, T>& r) {
    const Vec<2, T> x = axes_of<T>(r).column[0];
    return {x.x, x.y};
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Polygon<T> as_polygon(const PlacedHull<2, T>& s, PolygonStorage<T>& /*room*/) {
    return {s.data->points.data(),
            s.data->normals.data(),
            s.data->count,
            0,
            greatest_component(s.data->half_extents),
            s.pose.position,
            without_drift(s.pose.rotation)};
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Polygon<T> as_polygon(const Obb<2, T>& s, PolygonStorage<T>& room) {
    using L = Lanes<T, 8>;
    static constexpr T table[4][8] = {{1, 1, -1, -1, -1, -1, -1, -1},
                                      {-1, 1, 1, -1, -1, -1, -1, -1},
                                      {1, 0, -1, 0, 0, 0, 0, 0},
                                      {0, 1, 0, -1, -1, -1, -1, -1}};
    for (int k = 0; k < 2; ++k) {
        (L::load(table[k]) * s.half_extents[k]).store(room.points.coordinate[k]);
        L::load(table[2 + k]).store(room.normals.coordinate[k]);
    }
    return {&room.points, &room.normals, 4, 0, greatest_component(s.half_extents), s.center, without_drift(s.rotation)};
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Polygon<T> as_polygon(const Aabb<2, T>& s, PolygonStorage<T>& room) {
    return as_polygon(as_obb(s), room);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Polygon<T> as_polygon(const Capsule<2, T>& s, PolygonStorage<T>& room) {
    using L = Lanes<T, 8>;
    static constexpr T signs[8] = {1, -1, -1, -1, -1, -1, -1, -1};
    const Vec<2, T> half = (s.b - s.a) / T(2);
    const T length = norm(half);
    const Vec<2, T> normal = length > T(1e-18) ? Vec<2, T>(half.y, -half.x) / length : Vec<2, T>(0, 1);
    for (int k = 0; k < 2; ++k) {
        (L::load(signs) * -half[k]).store(room.points.coordinate[k]);
        (L::load(signs) * normal[k]).store(room.normals.coordinate[k]);
    }
    return {&room.points, &room.normals, 2, s.radius, length + s.radius, s.a + half, {}};
}

/// A triangle with too little area to have a winding gets no vertices.
template <class T>
[[nodiscard]] Polygon<T> as_polygon(const Triangle<2, T>& s, PolygonStorage<T>& room) {
    const Vec<2, T> ab = s.b - s.a;
    const Vec<2, T> ac = s.c - s.a;
    const T area = wedge(ab, ac);
    const T size = greatest_component(greater(absolute(ab), absolute(ac)));
    Polygon<T> polygon{&room.points, &room.normals, 0, 0, size / 2, s.a, {}};
    if (!(std::abs(area) > T(1e-4) * size * size)) return polygon;
    const Vec<2, T> corners[4] = {Vec<2, T>(0), area > 0 ? ab : ac, area > 0 ? ac : ab, Vec<2, T>(0)};
    Vec<2, T> normals[3];
    for (int i = 0; i < 3; ++i)
        normals[i] = perpendicular(corners[i] - corners[i + 1]) / norm(corners[i] - corners[i + 1]);
    for (int i = 0; i < 8; ++i) {
        for (int k = 0; k < 2; ++k) {
            room.points.coordinate[k][i] = corners[lesser(i, 2)][k];
            room.normals.coordinate[k][i] = normals[lesser(i, 2)][k];
        }
    }
    polygon.count = 3;
    return polygon;
}

template <class T>
struct BestEdge {
    T separation;
    std::uint32_t edge;
};

/// The edge with the greatest of `gaps(block)`.
template <class T, class Gaps>
[[nodiscard]] GRAZE_DETAIL_INLINE BestEdge<T> best_edge(const Polygon<T>& polygon, Gaps gaps) {
    const auto best_in = [&](std::uint32_t block) {
        const Lanes<T, 8> all = gaps(block);
        const Lanes<T, 8> most = all.greatest();
        return BestEdge<T>{most.first(), lesser(block * 8 + lane_of(all, most), polygon.count - 1)};
    };
    BestEdge<T> best = best_in(0);
    for (std::uint32_t block = 1; block * 8 < polygon.count; ++block)
        if (const BestEdge<T> next = best_in(block); next.separation > best.separation) best = next;
    return best;
}

/// The edge of `own` that `other` is farthest outside. `relative` is the pose of `other` in the frame of `own`.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE BestEdge<T> best_edge_against(const Polygon<T>& own, const Polygon<T>& other,
                                                                const Pose<2, T>& relative) {
    using L = Lanes<T, 8>;
    return best_edge(own, [&](std::uint32_t block) {
        const L nx = own.normals[block].lanes(0);
        const L ny = own.normals[block].lanes(1);
        const L x = nx * relative.rotation.cos + ny * relative.rotation.sin;
        const L y = ny * relative.rotation.cos - nx * relative.rotation.sin;
        const auto lower_of_two = [&](const VecBlock<2, T>& points, int i) {
            return lesser(x * points.coordinate[0][i] + y * points.coordinate[1][i],
                          x * points.coordinate[0][i + 1] + y * points.coordinate[1][i + 1]);
        };
        L lowest = lower_of_two(other.points[0], 0);
        if (other.count > 2) {
            for (std::uint32_t i = 0; i * 8 < other.count; ++i) {
                const VecBlock<2, T>& points = other.points[i];
                lowest = lesser(lesser(lowest, lesser(lower_of_two(points, 0), lower_of_two(points, 2))),
                                lesser(lower_of_two(points, 4), lower_of_two(points, 6)));
            }
        }
        return lowest + (nx * (L(relative.position.x) - own.points[block].lanes(0)) +
                         ny * (L(relative.position.y) - own.points[block].lanes(1)));
    });
}

/// What a kernel that may decline has found.
enum class Verdict { apart, touching, undecided };

/// Two corners that are nearest to each other. `corner` is the incident polygon's, in the reference one's frame.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict corners_contact(const Polygon<T>& reference, const Polygon<T>& incident,
                                                          const Pose<2, T>& relative, const FacingEdges<T>& e, T margin,
                                                          Manifold<2, T>& out) {
    T least = largest<T>;
    unsigned nearest = 0;
    for (unsigned i = 0; i < 4; ++i) {
        const T distance = squared(e.along[i & 1] - (i < 2 ? 0 : e.length)) + squared(e.height[i & 1]);
        nearest += (i - nearest) * static_cast<unsigned>(distance < least);
        least = lesser(distance, least);
    }
    const std::uint32_t own = e.reference_vertex[nearest / 2];
    const std::uint32_t other = e.incident_vertex[nearest & 1];
    const Vec<2, T> gap = relative * incident.point(other) - reference.point(own);
    const T distance = norm(gap);
    if (!(distance > T(1e-18) && reference.peaks_at(own, gap) &&
          incident.peaks_at(other, relative.rotation.inverse() * -gap)))
        return Verdict::undecided;

    const T depth = reference.radius + incident.radius - distance;
    if (depth < -margin) return Verdict::apart;
    const Vec<2, T> normal = reference.rotation * gap / distance;
    const Vec<2, T> corner = reference.position + reference.rotation * reference.point(own);
    out.normal = normal * (1 - 2 * static_cast<T>(e.swapped));
    out.depth = depth;
    out.points.push_back({corner + normal * (reference.radius - depth / 2), depth,
                          std::rotl(contact_id(vertex_feature(own), vertex_feature(other)), e.swapped ? 16 : 0)});
    return Verdict::touching;
}

/// Beyond this many pairs of vertices, GJK's linear cost wins.
inline constexpr std::uint64_t polygon_pair_limit = 2048;

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict polygons_contact(const Polygon<T>& a, const Polygon<T>& b, T margin,
                                                           MaybeManifold<2, T>& out) {
    if (lesser(a.count, b.count) < 2 || std::uint64_t{a.count} * b.count > polygon_pair_limit)
        return Verdict::undecided;
    const Vec<2, T> offset = b.position - a.position;
    const Rotation<2, T> turn = a.rotation.inverse() * b.rotation;
    const Pose<2, T> poses[2] = {{a.rotation.inverse() * offset, turn},
                                 {b.rotation.inverse() * -offset, turn.inverse()}};
    const BestEdge<T> best[2] = {best_edge_against(a, b, poses[0]), best_edge_against(b, a, poses[1])};
    const T separation = greater(best[0].separation, best[1].separation);
    const T level = level_share<T> * lesser(a.size, b.size);
    const T rounding = 2 * epsilon<T> * (a.size + b.size);
    const T reach = a.radius + b.radius + margin;
    if (!(separation <= reach + rounding)) return Verdict::apart;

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
    const T along = wedge(normal, relative.position - start);
    const T height = inner(normal, relative.position - start);
    const FacingEdges<T> edges{reference.position + reference.rotation * start,
                               reference.rotation * normal,
                               wedge(normal, reference.point(own_end) - start),
                               {along + wedge(turned, first), along + wedge(turned, second)},
                               {height + inner(turned, first), height + inner(turned, second)},
                               {own, own_end},
                               {other, other_end},
                               reference.radius,
                               incident.radius,
                               swapped != 0};
    Manifold<2, T>& manifold = out.emplace();
    if (clip_edges(edges, lesser(separation, reach), margin, level + rounding, manifold)) return Verdict::touching;
    const Verdict verdict = corners_contact(reference, incident, relative, edges, margin, manifold);
    if (verdict != Verdict::touching) out.reset();
    return verdict;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict polygon_ball_contact(const Polygon<T>& a, const Ball<2, T>& b, T margin,
                                                               MaybeManifold<2, T>& out) {
    if (a.count < 2) return Verdict::undecided;
    const Vec<2, T> center = a.rotation.inverse() * (b.center - a.position);
    const auto [separation, edge] = best_edge(a, [&](std::uint32_t i) {
        return a.normals[i].lanes(0) * (Lanes<T, 8>(center.x) - a.points[i].lanes(0)) +
               a.normals[i].lanes(1) * (Lanes<T, 8>(center.y) - a.points[i].lanes(1));
    });
    const T reach = b.radius + margin;
    const T rounding = 2 * epsilon<T> * a.size;
    if (!(separation <= reach + rounding)) return Verdict::apart;

    Vec<2, T> normal = a.normal(edge);
    T distance = separation;
    const T past_end = wedge(normal, center - a.point(a.after(edge)));
    if (greater(past_end, wedge(normal, a.point(edge) - center)) > 0) {
        const std::uint32_t corner = past_end > 0 ? a.after(edge) : edge;
        const Vec<2, T> gap = center - a.point(corner);
        distance = norm(gap);
        if (!(distance > T(1e-18) && a.peaks_at(corner, gap))) return Verdict::undecided;
        if (distance > reach + rounding) return Verdict::apart;
        normal = gap / distance;
    }
    normal = a.rotation * normal;
    const T depth = greater(b.radius - distance, 0 - margin);
    out = single_contact<2, T>(normal, depth, b.center - normal * (b.radius - depth / 2));
    return Verdict::touching;
}

template <class F>
concept PolygonForm = requires(const F& form, PolygonStorage<RealOf<F>>& room) { as_polygon(form, room); };

template <PolygonForm A, PolygonForm B>
[[nodiscard]] GRAZE_DETAIL_OUTLINE ContactOf<A, B> polygon_kernel(const A& a, const B& b, RealOf<A> margin) {
    PolygonStorage<RealOf<A>> room[2];
    ContactOf<A, B> found;
    if (polygons_contact(as_polygon(a, room[0]), as_polygon(b, room[1]), margin, found) == Verdict::undecided)
        found = contact_by_search(a, b, margin);
    return found;
}

template <PolygonForm A, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<2, T> polygon_kernel(const A& a, const Ball<2, T>& b, T margin) {
    PolygonStorage<T> room;
    MaybeManifold<2, T> found;
    if (polygon_ball_contact(as_polygon(a, room), b, margin, found) == Verdict::undecided)
        found = contact_by_search(a, b, margin);
    return found;
}

} // namespace graze::detail
