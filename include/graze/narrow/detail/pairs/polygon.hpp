#pragma once

#include <graze/core/detail/call_ref.hpp>
#include <graze/core/manifold.hpp>
#include <graze/shapes/detail/forms/any_form.hpp>

namespace graze::detail {

/// A length under this gives no direction: its square is about to underflow.
template <class T>
inline constexpr T least_length = static_cast<T>(sizeof(T) == 4 ? 1e-18 : 1e-150);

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
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t before(std::uint32_t i) const {
        return i - 1 + count * static_cast<std::uint32_t>(i == 0);
    }

    /// Whether vertex i is the polygon's farthest point along `direction`.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool peaks_at(std::uint32_t i, const Vec<2, T>& direction) const {
        const Vec<2, T> last = normal(before(i));
        const Vec<2, T> next = normal(i);
        return lesser(lesser(cross(last, direction), cross(direction, next)), dot(last + next, direction)) >= 0;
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
[[nodiscard]] GRAZE_DETAIL_INLINE Polygon<T> hull_polygon(const HullData<2, T>& hull, const Vec<2, T>& position,
                                                          const Rotation<2, T>& rotation) {
    return {hull.points.data(),
            hull.normals.data(),
            hull.count,
            0,
            greatest_component(hull.half_extents),
            position,
            rotation};
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Polygon<T> as_polygon(const PlacedHull<2, T>& s, PolygonStorage<T>& /*room*/) {
    return hull_polygon(*s.data, s.pose.position, without_drift(s.pose.rotation));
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

/// A triangle with too little area to have a winding gets no vertices.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Polygon<T> as_polygon(const Triangle<2, T>& s, PolygonStorage<T>& room) {
    using L = Lanes<T, 8>;
    static constexpr T first[8] = {1, 0, 0, 0, 0, 0, 0, 0};
    static constexpr T second[8] = {0, 1, 0, 0, 0, 0, 0, 0};
    static constexpr T third[8] = {0, 0, 1, 1, 1, 1, 1, 1};
    const Vec<2, T> ab = s.b - s.a;
    const Vec<2, T> ac = s.c - s.a;
    const T area = cross(ab, ac);
    const T size = greatest_component(greater(absolute(ab), absolute(ac)));
    const auto is_wound = L(area) > T(0);
    L run[2] = {T(0), T(0)};
    for (int k = 0; k < 2; ++k) {
        const L b = select(is_wound, L(ab[k]), L(ac[k]));
        const L c = select(is_wound, L(ac[k]), L(ab[k]));
        const L points = b * L::load(second) + c * L::load(third);
        points.store(room.points.coordinate[k]);
        run[k] = b * L::load(first) + c * L::load(second) - points;
    }
    const L length = root(run[0] * run[0] + run[1] * run[1]) + smallest<T>;
    (run[1] / length).store(room.normals.coordinate[0]);
    (-run[0] / length).store(room.normals.coordinate[1]);
    return {&room.points, &room.normals, std::abs(area) > T(1e-4) * size * size ? 3U : 0U, 0, size / 2, s.a, {}};
}

/// The core of a box or triangle that is rounded or scaled. A box that is no longer a rectangle gets no vertices.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Polygon<T> primitive_core(const ConvexProxy<2, T>& s, PolygonStorage<T>& room) {
    const Wide<2>& u = s.linear.column[0];
    const Wide<2>& v = s.linear.column[1];
    if (s.source == Source::triangle) {
        Polygon<T> core = as_polygon(Triangle<2, T>{Vec<2, T>(0), Vec<2, T>(u), Vec<2, T>(v)}, room);
        core.position = Vec<2, T>(s.position);
        return core;
    }
    const Wide<2> half(norm(u), norm(v));
    const Wide<2> axis = u / (half.x + smallest<double>);
    Polygon<T> core = as_polygon(
        Obb<2, T>{Vec<2, T>(s.position), Vec<2, T>(half), {static_cast<T>(axis.x), static_cast<T>(axis.y)}}, room);
    if (!(half.x > double{least_length<T>} && std::abs(dot(axis, v)) <= 4 * double{epsilon<T>} * half.y))
        core.count = 0;
    return core;
}

/// Whether a shape's core is a triangle, a box, or a hull that is turned and no more.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_polygon(const ConvexProxy<2, T>& s) {
    if (s.source != Source::hull) return s.source == Source::triangle || s.source == Source::box;
    const Wide<2>& axis = s.linear.column[0];
    return (std::abs(norm_squared(axis) - 1) <= 4 * double{epsilon<T>}) & (s.linear.column[1].x == -axis.y) &
           (s.linear.column[1].y == axis.x);
}

template <class F>
[[nodiscard]] GRAZE_DETAIL_INLINE constexpr bool is_polygon(const F& /*form*/) {
    return true;
}

/// Needs `is_polygon(s)`.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Polygon<T> as_polygon(const ConvexProxy<2, T>& s, PolygonStorage<T>& room) {
    const auto hull_core = [&]() GRAZE_DETAIL_LAMBDA {
        const Vec<2, T> axis(s.linear.column[0]);
        return hull_polygon(s.hull(), Vec<2, T>(s.position), {axis.x, axis.y});
    };
    Polygon<T> core = s.source == Source::hull ? hull_core() : primitive_core(s, room);
    core.radius = static_cast<T>(s.radius);
    core.size += core.radius;
    return core;
}

template <class F>
concept PolygonForm = requires(const F& form, PolygonStorage<RealOf<F>>& room) { as_polygon(form, room); };

/// The general search, for a pair whose answer a kernel cannot vouch for.
template <class T>
using PolygonSearch = CallRef<MaybeManifold<2, T>()>;

template <class T>
struct BestEdge {
    T separation;
    std::uint32_t edge;
};

/// The edge with the greatest of `gaps(block)`.
template <class T, class Gaps>
[[nodiscard]] GRAZE_DETAIL_INLINE BestEdge<T> best_edge(const Polygon<T>& polygon, Gaps gaps) {
    const auto best_in = [&](std::uint32_t block) GRAZE_DETAIL_LAMBDA {
        const Lanes<T, 8> all = gaps(block);
        const Lanes<T, 8> most = all.greatest();
        return BestEdge<T>{most.first(), lesser(block * 8 + lane_of(all, most), polygon.count - 1)};
    };
    BestEdge<T> best = best_in(0);
    if (polygon.count > 8) [[unlikely]] {
        for (std::uint32_t block = 1; block * 8 < polygon.count; ++block)
            if (const BestEdge<T> next = best_in(block); next.separation > best.separation) best = next;
    }
    return best;
}

#define GRAZE_DETAIL_POLYGON_CODE(EMIT, D)                                                                             \
    EMIT Polygon<float> primitive_core(const ConvexProxy<2, float>&, PolygonStorage<float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_POLYGON_CODE)

} // namespace graze::detail
