#pragma once

#include <graze/narrow/detail/casts/centered_ray.hpp>
#include <graze/shapes/hull.hpp>

namespace graze::detail {

/// A ray enters a polygon by the edge that runs from its left to its right.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict quick_enter(const Ray<2, T>& ray, const PlacedHull<2, T>& placed_hull,
                                                      Hit<2, T>& hit) {
    const HullData<2, T>& hull = *placed_hull.data;
    if (hull.count - 3 > 61) [[unlikely]]
        return Verdict::unsure;
    const T size = component_sum(hull.half_extents);
    const CenteredRay<T> close(ray, pack(placed_hull.pose.position), size);
    const Vec<2, T> from(unpack(close.from));
    const Matrix<2, T> axes = axes_of<T>(placed_hull.pose.rotation);
    const Vec<2, T> way = axes.transposed_times(ray.direction);
    const T own = cross(ray.direction, from);
    const T rounding = 4 * epsilon<T> * size * component_sum(absolute(way)) + smallest<T>;
    std::uint64_t left = 0;
    std::uint64_t right = 0;
    std::uint32_t lanes = 0;
    do {
        const Lanes<T, 8> sides = hull.points[lanes / 8].along(perpendicular(way));
        left |= std::uint64_t{(sides > own - rounding).bits()} << lanes;
        right |= std::uint64_t{(sides < own + rounding).bits()} << lanes;
        lanes += 8;
    } while (lanes < hull.count);
    if (lesser(left, right) == 0) return Verdict::miss;

    // The lanes past the count repeat the last vertex, so with no such edge before it, it is the last one.
    const auto edge = lesser(static_cast<std::uint32_t>(std::countr_zero(left & right >> 1)), hull.count - 1);
    const std::uint32_t next = edge + 1 == hull.count ? 0 : edge + 1;
    const Vec<2, T> a = hull.points[edge / 8].get(edge % 8);
    const Vec<2, T> along = hull.points[next / 8].get(next % 8) - a;
    const Vec<2, T> point = a + along * clamped((own - cross(way, a)) / cross(way, along), T(0), T(1));
    const Vec<2, T> offset = axes * point;
    const T speed_squared = norm_squared(ray.direction);
    const Vec<2, T> normal = axes * hull.normal(edge);
    const T height = dot(from - offset, normal);
    if (!(((left & right) == 0) & (height > 64 * epsilon<T> * size) & (speed_squared > T(1e-20)) &
          (speed_squared < T(1e20)))) [[unlikely]]
        return Verdict::unsure;
    hit.t = dot(offset - from, ray.direction) / speed_squared + close.head_start;
    store(hit.point, placed_hull.pose.position + offset);
    store(hit.normal, normal);
    return Verdict::hit;
}

/// Clips the ray by eight planes at a time. Grown by their rounding, the planes hold the hull, so a miss is sure. A hit
/// is sure if it is well inside one face.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict quick_enter(const Ray<3, T>& ray, const PlacedHull<3, T>& placed_hull,
                                                      Hit<3, T>& hit) {
    using L = Lanes<T, 8>;
    const HullData<3, T>& hull = *placed_hull.data;
    const T speed_squared = dot(pack(ray.direction), pack(ray.direction)).first();
    if (hull.offsets.empty() || !(speed_squared > T(1e-20) && speed_squared < T(1e20))) [[unlikely]]
        return Verdict::unsure;

    // Times count from the ray's nearest point to the hull's centre, so that all terms are of the hull's own size.
    const T size = component_sum(hull.half_extents);
    const Packed<T> center = pack(placed_hull.pose.position);
    const CenteredRay<T> close(ray, center, size);
    const T start = dot(close.from, close.way).first() / speed_squared;
    const Packed<T> nearest = close.from - close.way * start;
    const PackedRotation<T> turn(placed_hull.pose.rotation);
    const Vec<3, T> middle = unpack(turn.transposed_times(nearest));
    const Vec<3, T> way = unpack(turn.transposed_times(close.way));
    const T slack = hull.plane_rounding();

    L latest(-largest<T>);
    L earliest(largest<T>);
    L latest_block(0);
    L block(0);
    for (std::size_t b = 0; b < hull.normals.size(); ++b, block = block + T(8)) {
        const L rate = hull.normals[b].along(way);
        const L room = L::load(&hull.offsets[8 * b]) + slack - hull.normals[b].along(middle);
        const L reach = room / greater(absolute(rate), L(T(1e-30)));
        const auto is_entry = rate < T(0);
        const L entry = select(is_entry, -reach, L(-largest<T>));
        latest_block = select(entry > latest, block, latest_block);
        latest = greater(entry, latest);
        earliest = lesser(select(is_entry, L(largest<T>), reach), earliest);
    }
    const L entry = latest.greatest();
    if ((greater(entry, L(start)) > earliest).bits() != 0) return Verdict::miss;

    std::int32_t first_of[8];
    latest_block.truncated().store(first_of);
    const std::uint32_t lane = lane_of(latest, entry);
    const std::uint32_t face = lesser(static_cast<std::uint32_t>(first_of[lane]) + lane, hull.face_count - 1);
    const Vec<3, T> normal = hull.normal(face);
    const T rate = dot(normal, way);
    const T time = (hull.offsets[face] - dot(normal, middle)) / rate;
    const Vec<3, T> point = middle + way * time;
    const T doubt = 2 * (slack + hull.warp);
    int faces_near = 0;
    for (std::size_t b = 0; b < hull.normals.size(); ++b)
        faces_near += std::popcount((hull.normals[b].along(point) > L::load(&hull.offsets[8 * b]) - doubt).bits());
    const int copies = face + 1 == hull.face_count ? static_cast<int>(hull.offsets.size() - face) : 1;
    if (!((faces_near == copies) & ((time - start) * rate < -slack))) [[unlikely]]
        return Verdict::unsure;
    hit.t = time - start + close.head_start;
    store(hit.normal, turn * pack(normal) + T(0));
    store(hit.point, center + (nearest + close.way * time));
    return Verdict::hit;
}

} // namespace graze::detail
