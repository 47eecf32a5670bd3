#pragma once

#include <graze/core/ray.hpp>
#include <graze/narrow/detail/gjk/gjk_cast.hpp>
#include <graze/shapes/detail/forms/any_form.hpp>

// Where a ray enters a convex form. `t` is 0 if it starts inside.

namespace graze::detail {

/// A ray that starts within this many times a squared radius starts on the surface, as rounding would have it.
inline constexpr double on_surface = 1 + 32 * epsilon<double>;

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool enter(const Ray<D, T>& ray, const Ball<D, T>& ball, CastResult<D>& out) {
    const Wide<D> to = Wide<D>(ball.center) - Wide<D>(ray.origin);
    const Wide<D> way(ray.direction);
    const double radius_squared = squared(double{ball.radius});
    out.t = 0;
    if (norm_squared(to) <= radius_squared) return true;

    // Solving from the ray's nearest point, and not from its origin, loses nothing to a distant start.
    const double per_speed = 1 / norm_squared(way);
    const double nearest = dot(to, way) * per_speed;
    Wide<D> aside = way * nearest - to;
    if constexpr (sizeof(T) == sizeof(double)) aside -= way * (dot(aside, way) * per_speed);
    const double room = radius_squared - norm_squared(aside);
    if (!((nearest > 0) & (room >= -squared(4 * epsilon<double>) * norm_squared(to)))) return false;
    const double back = root(greater(room, 0.0) * per_speed);
    out.t = greater(nearest - back, 0.0);
    if (room > 1e-12 * norm_squared(to)) [[likely]]
        out.normal = (way * back - aside) * (1 / double{ball.radius});
    else out.normal = unit_or(room > 0 || ball.radius > 0 ? way * back - aside : way, way * root(per_speed));
    out.on_b = Wide<D>(ball.center) - out.normal * double{ball.radius};
    return out.t <= double{ray.max_t};
}

/// The slab test. `out.normal` and `out.on_b` are in the box's frame.
template <int D>
[[nodiscard]] GRAZE_DETAIL_INLINE bool enter_slabs(const Wide<D>& origin, const Wide<D>& way, double max_t,
                                                   const Aabb<D, double>& box, CastResult<D>& out) {
    int axis = 0;
    double exit = max_t;
    out.t = 0;
    for (int k = 0; k < D; ++k) {
        if (way[k] == 0) {
            if (!(box.min[k] <= origin[k] && origin[k] <= box.max[k])) return false;
            continue;
        }
        const double low = (box.min[k] - origin[k]) / way[k];
        const double high = (box.max[k] - origin[k]) / way[k];
        axis = lesser(low, high) > out.t ? k : axis;
        out.t = greater(lesser(low, high), out.t);
        exit = lesser(greater(low, high), exit);
    }
    out.normal = axis_vector<D, double>(axis, std::copysign(1.0, way[axis]));
    out.on_b = clamped(origin + way * out.t, box.min, box.max);
    return out.t <= exit;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool enter(const Ray<D, T>& ray, const Aabb<D, T>& box, CastResult<D>& out) {
    return enter_slabs<D>(Wide<D>(ray.origin), Wide<D>(ray.direction), ray.max_t, {Wide<D>(box.min), Wide<D>(box.max)},
                          out);
}

template <int D, class T>
[[nodiscard]] bool enter(const Ray<D, T>& ray, const Obb<D, T>& box, CastResult<D>& out) {
    const Matrix<D, double> axes = axes_of<double>(box.rotation);
    const Wide<D> half(box.half_extents);
    if (!enter_slabs<D>(axes.transposed_times(Wide<D>(ray.origin) - Wide<D>(box.center)),
                        axes.transposed_times(Wide<D>(ray.direction)), ray.max_t, {-half, half}, out))
        return false;
    out.normal = axes * out.normal;
    out.on_b = Wide<D>(box.center) + axes * out.on_b;
    return true;
}

template <int D, class T>
[[nodiscard]] bool enter(const Ray<D, T>& ray, const HalfSpace<D, T>& ground, CastResult<D>& out) {
    const Wide<D> normal(ground.normal);
    const double height = dot(normal, Wide<D>(ray.origin)) - double{ground.offset};
    const double falling = -dot(normal, Wide<D>(ray.direction));
    out.t = 0;
    if (height <= 0) return true;
    if (!(falling > 0)) return false;
    out.t = height / falling;
    out.normal = normal / -norm(normal);
    out.on_b = Wide<D>(ray.origin) + Wide<D>(ray.direction) * out.t;
    return out.t <= double{ray.max_t};
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool enter_by_gjk(const Ray<D, T>& ray, const ConvexProxy<D, T>& shape,
                                                     CastResult<D>& out) {
    // The error in a curved surface's normal goes with the root of the accuracy, so rays ask for all there is.
    const MinkowskiDifference<D, T> shapes(Ball<D, T>{ray.origin, 0}, shape);
    return gjk_cast(shapes, Wide<D>(ray.direction), ray.max_t, 0, shapes.tiny, out);
}

/// A line enters a capsule through its side, or else through the ball at the end beyond which it enters the endless
/// tube.
template <int D, class T>
[[nodiscard]] bool enter(const Ray<D, T>& ray, const Capsule<D, T>& capsule, CastResult<D>& out) {
    const Wide<D> axis = Wide<D>(capsule.b) - Wide<D>(capsule.a);
    const double length_squared = norm_squared(axis);
    const double radius_squared = squared(double{capsule.radius});
    if (!(radius_squared > 1e-12 * length_squared)) [[unlikely]]
        return enter_by_gjk(ray, proxy_of(capsule), out);

    const double per_length = 1 / (length_squared + smallest<double>);
    const Wide<D> from = Wide<D>(ray.origin) - Wide<D>(capsule.a);
    const Wide<D> way(ray.direction);
    const double share = dot(from, axis) * per_length;
    const double rate = dot(way, axis) * per_length;
    const Wide<D> off = from - axis * share;
    const Wide<D> across = way - axis * rate;
    const double speed_squared = norm_squared(across);
    double share_there = share;
    if (norm_squared(off) > on_surface * radius_squared) {
        const double closing = -dot(off, across);
        if (!(closing > 0)) return false;
        const double per_speed = 1 / speed_squared;
        const Wide<D> aside = off + across * (closing * per_speed);
        const double room = radius_squared - norm_squared(aside);
        if (!(room >= 0)) return false;
        const double back = root(room * per_speed);
        out.t = greater(closing * per_speed - back, 0.0);
        share_there += rate * out.t;
        if (share_there >= 0 && share_there <= 1) {
            const Wide<D> outward = aside - across * back;
            out.normal = outward * (-1 / norm(outward));
            out.on_b = Wide<D>(capsule.a) + axis * share_there + outward;
            return out.t <= double{ray.max_t};
        }
    } else if (share >= 0 && share <= 1) {
        out.t = 0;
        return true;
    }
    return enter(ray, Ball<D, T>{share_there < 0 ? capsule.a : capsule.b, capsule.radius}, out);
}

/// In the cylinder's own frame it is a unit tube between two planes. It must have a volume.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool enter_cylinder(const Ray<3, T>& ray, const ConvexProxy<3, T>& shape,
                                                      const Matrix<3, double>& normals, double volume,
                                                      CastResult<3>& out) {
    const double per_volume = 1 / volume;
    const Wide<3> from = normals.transposed_times(Wide<3>(ray.origin) - shape.position) * per_volume;
    const Wide<3> way = normals.transposed_times(Wide<3>(ray.direction)) * per_volume;
    const Wide<2> off(from.x, from.y);
    const Wide<2> across(way.x, way.y);
    double exit = ray.max_t;
    Wide<3> outward(0);
    out.t = 0;
    if (greater(norm_squared(off), squared(from.z)) <= on_surface) return true;
    if (const double speed_squared = norm_squared(across); speed_squared > smallest<double>) {
        const double per_speed = 1 / speed_squared;
        const double nearest = -dot(off, across) * per_speed;
        const Wide<2> aside = off + across * nearest;
        const double room = 1 - norm_squared(aside);
        if (!(room >= 0)) return false;
        const double back = root(room * per_speed);
        out.t = greater(nearest - back, 0.0);
        exit = lesser(nearest + back, exit);
        outward = Wide<3>(aside - across * back, 0);
    } else if (norm_squared(off) > 1) {
        return false;
    }
    if (way.z != 0) {
        const double cap = std::copysign(1.0, -way.z);
        const double onto_cap = (cap - from.z) / way.z;
        if (onto_cap > out.t) outward = Wide<3>(0, 0, cap);
        out.t = greater(onto_cap, out.t);
        exit = lesser((-cap - from.z) / way.z, exit);
    } else if (std::abs(from.z) > 1) {
        return false;
    }
    if (!(out.t <= exit)) return false;
    out.normal = unit_or(normals * outward * -per_volume, Wide<3>(0));
    out.on_b = Wide<3>(ray.origin) + Wide<3>(ray.direction) * out.t;
    return true;
}

template <int D, class T>
[[nodiscard]] bool enter(const Ray<D, T>& ray, const ConvexProxy<D, T>& shape, CastResult<D>& out) {
    if constexpr (D == 3) {
        if (shape.source == Source::cylinder && shape.radius == 0) {
            const Matrix<3, double> normals = shape.linear.cofactors();
            const double volume = dot(shape.linear.column[0], normals.column[0]);
            double size_squared = 0;
            for (const Wide<3>& column : shape.linear.column) size_squared += norm_squared(column);
            // The frame of one that is nearly a disc or a line magnifies rounding.
            if (squared(volume) > 1e-12 * size_squared * squared(size_squared))
                return enter_cylinder(ray, shape, normals, volume, out);
        }
    }
    return enter_by_gjk(ray, shape, out);
}

/// Clips the ray by eight planes at a time, in the hull's own precision. Grown by their rounding, the planes hold the
/// hull, so a miss is sure. A hit is sure if it is well inside one face; the rest go to the general search.
template <int D, class T>
[[nodiscard]] bool enter(const Ray<D, T>& ray, const PlacedHull<D, T>& placed_hull, CastResult<D>& out) {
    using L = Lanes<T, 8>;
    const HullData<D, T>& hull = *placed_hull.data;
    const auto search = [&] { return enter_by_gjk(ray, proxy_of(placed_hull), out); };
    const Wide<D> direction(ray.direction);
    const double speed = norm(direction);
    if (hull.offsets.empty() || hull.face_count <= D || !(speed > 1e-100 && speed < 1e100)) return search();

    // Lengths count from the ray's nearest point to the hull's centre, which loses nothing to a distant start.
    const Wide<D> unit = direction * (1 / speed);
    const Wide<D> from = Wide<D>(ray.origin) - Wide<D>(placed_hull.pose.position);
    const double start = dot(from, unit);
    const Wide<D> nearest = from - unit * start;
    const double size_squared = norm_squared(Wide<D>(hull.half_extents));
    if (norm_squared(nearest) > 1.01 * size_squared) return false;
    const Matrix<D, double> axes = axes_of<double>(placed_hull.pose.rotation);
    const Vec<D, T> middle(axes.transposed_times(nearest));
    const Vec<D, T> way(axes.transposed_times(unit));
    const T slack = 16 * epsilon<T> * component_sum(hull.half_extents);

    L latest(-largest<T>);
    L earliest(largest<T>);
    for (std::size_t b = 0; b < hull.normals.size(); ++b) {
        const L rate = hull.normals[b].along(way);
        const L room = L::load(&hull.offsets[8 * b]) + slack - hull.normals[b].along(middle);
        const L reach = room / greater(absolute(rate), L(T(1e-20)));
        const auto is_entry = rate < T(0);
        latest = select(is_entry, greater(-reach, latest), latest);
        earliest = select(is_entry, earliest, lesser(reach, earliest));
    }
    const T entry = latest.greatest().first();
    const double exit = earliest.least().first();
    if (greater(double{entry}, start) > lesser(exit, start + double{ray.max_t} * speed) + double{slack}) return false;

    const Vec<D, T> point = middle + way * entry;
    std::uint32_t face = 0;
    int faces_near = 0;
    for (std::uint32_t b = 0; 8 * b < hull.face_count; ++b) {
        const unsigned present = (1U << lesser(hull.face_count - 8 * b, 8U)) - 1;
        const unsigned near_ones =
            (hull.normals[b].along(point) - L::load(&hull.offsets[8 * b]) > -64 * slack).bits() & present;
        faces_near += static_cast<int>(near_ones != 0) + static_cast<int>((near_ones & (near_ones - 1)) != 0);
        face = near_ones != 0 ? 8 * b + static_cast<std::uint32_t>(std::countr_zero(near_ones)) : face;
    }
    const Wide<D> normal(hull.normal(face));
    const double rate = dot(normal, Wide<D>(way));
    const double length = (double{hull.offsets[face]} - dot(normal, Wide<D>(middle))) / rate;
    // From the grown plane to the true one the ray must stay clear of the others, and it must start outside.
    if (faces_near != 1 || !(rate < -0.02) || !((length - start) * rate < -double{slack})) return search();
    out.t = (length - start) / speed;
    out.normal = axes * -normal;
    out.on_b = Wide<D>(placed_hull.pose.position) + nearest + unit * length;
    return out.t <= double{ray.max_t};
}

} // namespace graze::detail
