#pragma once

#include <graze/shapes/detail/forms/any_form.hpp>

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

    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<2, T> point(std::uint32_t i) const {
        GRAZE_ASSERT(i < count, "the polygon has no such vertex");
        return points[i / 8].get(i % 8);
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<2, T> normal(std::uint32_t i) const { return normals[i / 8].get(i % 8); }
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t after(std::uint32_t i) const {
        return (i + 1) * static_cast<std::uint32_t>(i + 1 != count);
    }

    /// Whether vertex i is the polygon's farthest point along `direction`.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool peaks_at(std::uint32_t i, const Vec<2, T>& direction) const {
        const Vec<2, T> before = normal(i - 1 + count * static_cast<std::uint32_t>(i == 0));
        const Vec<2, T> next = normal(i);
        return lesser(lesser(cross(before, direction), cross(direction, next)), dot(before + next, direction)) >= 0;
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
    const T area = cross(ab, ac);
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

template <class F>
concept PolygonForm = requires(const F& form, PolygonStorage<RealOf<F>>& room) { as_polygon(form, room); };

} // namespace graze::detail
