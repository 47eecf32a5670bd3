#pragma once

#include <graze/core/manifold.hpp>
#include <graze/narrow/detail/gjk/round_solid.hpp>

#include <numbers>
#include <span>

namespace graze::detail {

/// The side of a core that faces some direction: a flat polygon, a segment, or nothing better than a point.
/// All of it lies in the core, so any contact taken from it is a true one.
template <int D>
struct Feature {
    /// A face with more corners is thinned out.
    static constexpr unsigned capacity = D == 2 ? 2 : 16;

    Wide<D> point[capacity];
    std::uint32_t vertex[capacity];
    unsigned count = 0;
    std::uint32_t face = 0;
    Wide<D> area;          ///< Of a polygon, doubled: along its normal by the right-hand rule.
    bool is_round = false; ///< The points are on the rim of `center + x * radii[0] + y * radii[1]`, a unit disc.
    Wide<D> center;
    Wide<D> radii[2];

    GRAZE_DETAIL_INLINE void add(const Wide<D>& p, std::uint32_t index) {
        GRAZE_ASSERT(count < capacity, "a feature overflows");
        point[count] = p;
        vertex[count++] = index;
    }
};

template <int D, class T>
GRAZE_DETAIL_INLINE void add_segment(Feature<D>& out, const ConvexProxy<D, T>& m) {
    out.add(m.position + m.linear.column[0], 0);
    out.add(m.position - m.linear.column[0], 1);
}

/// The two highest of `count` points.
template <int D, class Point>
void add_top_edge(Feature<D>& out, const Wide<D>& direction, std::uint32_t count, Point point) {
    std::uint32_t top[2] = {0, 0};
    double height[2] = {-largest<double>, -largest<double>};
    for (std::uint32_t i = 0; i < count; ++i) {
        const double h = dot(point(i), direction);
        if (!(h > height[1])) continue;
        const bool highest = h > height[0];
        top[1] = highest ? top[0] : i;
        height[1] = lesser(h, height[0]);
        top[0] = highest ? i : top[0];
        height[0] = greater(h, height[0]);
    }
    const std::uint32_t first = lesser(top[0], top[1]);
    const std::uint32_t second = greater(top[0], top[1]);
    out.count = 0;
    out.add(point(first), first);
    out.add(point(second), second);
}

/// Keeps a polygon only if the cosine between its normal and `direction` is over `least_cosine`: depths along the
/// direction are ill-conditioned on a steep face.
[[nodiscard]] GRAZE_DETAIL_INLINE bool accept_polygon(Feature<3>& f, const Wide<3>& direction, double least_cosine) {
    f.area = cross(f.point[1] - f.point[0], f.point[2] - f.point[0]);
    for (unsigned i = 3; i < f.count; ++i) f.area += cross(f.point[i - 1] - f.point[0], f.point[i] - f.point[0]);
    // The area of a polygon that is a line but for rounding points anywhere.
    const double rounding = 1e-8 * (norm_squared(f.point[1] - f.point[0]) + norm_squared(f.point[2] - f.point[0]));
    return squared(dot(f.area, direction)) > squared(least_cosine) * norm_squared(f.area) + squared(rounding);
}

/// One vertex from each stretch of a long ring: the first, unless the ring's highest is there, and over `tolerance`
/// higher than all of those.
template <class Point>
GRAZE_DETAIL_OUTLINE void add_thinned(Feature<3>& out, std::span<const std::uint32_t> ring, const Wide<3>& direction,
                                      double tolerance, Point point) {
    const auto start = [&](std::size_t stretch) { return stretch * ring.size() / Feature<3>::capacity; };
    double top = -largest<double>;
    for (unsigned k = 0; k < Feature<3>::capacity; ++k) {
        out.add(point(ring[start(k)]), ring[start(k)]);
        top = greater(dot(out.point[k], direction) + tolerance, top);
    }
    unsigned stretch = 0;
    std::uint32_t highest = out.vertex[0];
    for (unsigned k = 0; k < Feature<3>::capacity; ++k) {
        for (std::size_t i = start(k) + 1; i < start(k + 1); ++i) {
            if (const double height = dot(point(ring[i]), direction); height > top) {
                top = height;
                stretch = k;
                highest = ring[i];
            }
        }
    }
    out.point[stretch] = point(highest);
    out.vertex[stretch] = highest;
}

template <int D, class T>
GRAZE_DETAIL_INLINE void add_hull_side(Feature<D>& out, const ConvexProxy<D, T>& m, const Wide<D>& direction,
                                       double tolerance) {
    const HullData<D, T>& hull = m.hull();
    const auto vertex = [&](std::uint32_t i) { return m.position + m.linear * hull.about_center(i); };
    if (hull.face_count == 0) return add_top_edge(out, direction, hull.count, vertex);
    const std::uint32_t face =
        farthest_in(hull.normals.data(), hull.face_count, Vec<D, T>(m.linear.transposed_times(direction)));
    out.face = face;
    if constexpr (D == 2) {
        const std::uint32_t next = face + 1 == hull.count ? 0 : face + 1;
        out.add(vertex(face), face);
        out.add(vertex(next), next);
    } else {
        const std::uint32_t* ring = hull.face_vertices.data() + hull.face_starts[face];
        const std::uint32_t count = hull.face_starts[face + 1] - hull.face_starts[face];
        if (count <= out.capacity) {
            for (std::uint32_t i = 0; i < count; ++i) out.add(vertex(ring[i]), ring[i]);
        } else {
            add_thinned(out, std::span(ring, count), direction, tolerance, vertex);
        }
        if (!accept_polygon(out, direction, 0.7)) add_top_edge(out, direction, hull.count, vertex);
    }
}

template <int D, class T>
void add_box_side(Feature<D>& out, const ConvexProxy<D, T>& m, const Wide<D>& direction) {
    const Matrix<D, double> normals = m.linear.cofactors();
    Wide<D> facing;
    for (int k = 0; k < D; ++k)
        facing[k] = squared(dot(normals.column[k], direction)) / (norm_squared(normals.column[k]) + smallest<double>);
    const int axis = greatest_axis(facing);
    const bool low = dot(m.linear.column[axis], direction) < 0;
    const std::uint32_t base = static_cast<std::uint32_t>(low) << axis;
    const std::uint32_t u = 1U << (axis + 1) % D;
    out.face = static_cast<std::uint32_t>(2 * axis + static_cast<int>(low));
    const Wide<D> center = m.position + m.linear.column[axis] * (1 - 2 * static_cast<double>(low));
    const Wide<D>& along_u = m.linear.column[(axis + 1) % D];
    if constexpr (D == 2) {
        out.add(center + along_u, base);
        out.add(center - along_u, base | u);
    } else {
        const std::uint32_t v = 1U << (axis + 2) % D;
        const Wide<D>& along_v = m.linear.column[(axis + 2) % D];
        out.add(center + along_u + along_v, base);
        out.add(center - along_u + along_v, base | u);
        out.add(center - along_u - along_v, base | u | v);
        out.add(center + along_u - along_v, base | v);
        if (accept_polygon(out, direction, 0.5)) return;
        // A flat box on its edge, or one with no more than a length: the longer way across the direction.
        Wide<3> across;
        for (int k = 0; k < 3; ++k) {
            const double length_squared = norm_squared(m.linear.column[k]);
            across[k] = length_squared > 0 ? 2 - squared(dot(m.linear.column[k], direction)) / length_squared : 0;
        }
        const std::uint32_t along = 1U << greatest_axis(across);
        const std::uint32_t start = m.support(direction).vertex & ~along;
        out.count = 0;
        out.add(m.vertex(start), start);
        out.add(m.vertex(start | along), start | along);
    }
}

/// Eight points of a rim, fixed in the shape's own frame. The rim is highest towards the unit `top`, by `rise`. The
/// nearest point slides there as the rise grows, and so is never more than `tolerance` lower.
inline void add_rim(Feature<3>& out, const Wide<2>& top, double rise, double tolerance) {
    constexpr double h = 0.70710678118654752;
    constexpr double cosines[] = {1, h, 0, -h, -1, -h, 0, h};
    constexpr double half_step_cosine = 0.92387953251128674;
    // Midway between two points, the rim is higher than they are by 1 / 13 of the rise.
    const double level_rise = 6 * tolerance;
    for (std::uint32_t i = 0; i < 8; ++i) {
        Wide<2> way(cosines[i], cosines[(i + 6) % 8]);
        if (rise > level_rise && dot(way, top) > half_step_cosine)
            way = unit_or(top + (way - top) * (level_rise / rise), top);
        out.add(out.center + out.radii[0] * way.x + out.radii[1] * way.y, i);
    }
}

/// A cap, or else the straight line of the side through `witness`.
template <class T>
void add_round_side(Feature<3>& out, const ConvexProxy<3, T>& m, const Wide<3>& direction, const Wide<3>& witness,
                    double tolerance) {
    const Wide<3> local = m.linear.transposed_times(direction);
    const double tilt = root(local.x * local.x + local.y * local.y);
    const Wide<2> top = tilt > smallest<float> ? Wide<2>(local.x, local.y) / tilt : Wide<2>(1, 0);
    const Wide<3> first = m.linear * Wide<3>(top.x, top.y, 0);
    const Wide<3> second = m.linear * Wide<3>(-top.y, top.x, 0);
    const Wide<3>& axis = m.linear.column[2];
    const Wide<3> cap_normal = cross(first, second);
    const bool is_cone = m.source == Source::cone;

    // A shape that is scaled flat has a cap's area, or else a volume, that is all rounding.
    const double rounding = squared(1e-8 * (norm_squared(first) + norm_squared(second)));
    const bool faces_cap = 2 * squared(dot(cap_normal, direction)) > norm_squared(cap_normal) + rounding;
    if (faces_cap && !(is_cone && local.z > 0)) {
        out.face = local.z > 0 ? 1 : 0;
        out.area = cap_normal * (2 * std::numbers::pi);
        out.is_round = true;
        out.center = is_cone ? m.position : m.position + axis * std::copysign(1.0, local.z);
        out.radii[0] = m.linear.column[0];
        out.radii[1] = m.linear.column[1];
        add_rim(out, top, tilt, tolerance);
    } else if (is_cone) {
        out.add(m.position + first, 8);
        out.add(m.position + axis, 9);
    } else {
        const double rise = dot(axis, cap_normal);
        const Wide<3> middle = squared(rise) > rounding * norm_squared(axis)
                                   ? witness - axis * (dot(witness - m.position, cap_normal) / rise)
                                   : m.position + first;
        out.add(middle - axis, 8);
        out.add(middle + axis, 9);
    }
}

/// Feels for a flat side with a ring of directions that lean a little.
template <int D, class T>
void add_custom_side(Feature<D>& out, const ConvexProxy<D, T>& m, const Wide<D>& direction, double tolerance) {
    constexpr double lean = 0.02;
    // A curve gives points about `lean` times its radius apart; a side worth the name is much wider.
    const double least_width = 10 * lean * extent_of(m).half_width;
    const Wide<D> u = unit_or(perpendicular(direction), Wide<D>(0)) * lean;
    if constexpr (D == 2) {
        out.add(m.support(direction + u).point, 0);
        out.add(m.support(direction - u).point, 1);
    } else {
        const Wide<3> v = cross(direction, u);
        constexpr double cosines[] = {0.92, 0.38, -0.38, -0.92, -0.92, -0.38, 0.38, 0.92};
        const auto is_new = [&](const Wide<3>& p, unsigned i) { return norm(p - out.point[i]) > least_width / 2; };
        for (std::uint32_t i = 0; i < 8; ++i) {
            const Wide<3> p = m.support(direction + u * cosines[i] + v * cosines[(i + 6) % 8]).point;
            if (i == 0 || (is_new(p, 0) && is_new(p, out.count - 1))) out.add(p, i);
        }
        bool flat = out.count >= 3 && accept_polygon(out, direction, 0.9);
        for (unsigned i = 1; flat && i < out.count; ++i)
            flat = std::abs(dot(out.point[i] - out.point[0], out.area)) <= tolerance * norm(out.area);
        if (flat) return;
        out.point[1] = out.point[out.count / 2];
        out.vertex[1] = out.vertex[out.count / 2];
        out.count = 2;
    }
    if (norm(out.point[1] - out.point[0]) < least_width) out.count = 0;
}

/// `witness` is a point of the core that is about the farthest along the unit `direction`.
template <int D, class T>
GRAZE_DETAIL_OUTLINE void find_feature(Feature<D>& out, const ConvexProxy<D, T>& m, const Wide<D>& direction,
                                       const Wide<D>& witness, double tolerance) {
    switch (m.source) {
    case Source::segment: add_segment(out, m); break;
    case Source::triangle:
        if constexpr (D == 3) {
            for (std::uint32_t i = 0; i < 3; ++i) out.add(m.vertex(i), i);
            if (accept_polygon(out, direction, 0.5)) break;
        }
        add_top_edge(out, direction, 3, [&](std::uint32_t i) { return m.vertex(i); });
        break;
    case Source::box: add_box_side(out, m, direction); break;
    case Source::hull: add_hull_side(out, m, direction, tolerance); break;
    case Source::cylinder:
    case Source::cone:
        if constexpr (D == 3) add_round_side(out, m, direction, witness, tolerance);
        break;
    case Source::custom: add_custom_side(out, m, direction, tolerance); break;
    default: break;
    }
}

} // namespace graze::detail
