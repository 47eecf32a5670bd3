#pragma once

#include <graze/core/ray.hpp>
#include <graze/narrow/detail/gjk/gjk_cast.hpp>
#include <graze/shapes/detail/forms/any_form.hpp>

// Where a ray enters a convex form, in double precision. `t` is 0 if it starts inside.

namespace graze::detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool enter(const Ray<D, T>& ray, const Ball<D, T>& ball, CastResult<D>& out) {
    const Wide<D> to = Wide<D>(ball.center) - Wide<D>(ray.origin);
    const Wide<D> way(ray.direction);
    const double radius_squared = squared(double{ball.radius});
    out.t = 0;
    if (norm_squared(to) <= radius_squared) return true;
    if (!(dot(to, way) > 0)) return false;

    // Solving from the ray's nearest point, and not from its origin, loses nothing to a distant start.
    const double speed_squared = norm_squared(way);
    const double nearest = dot(to, way) / speed_squared;
    Wide<D> aside = way * nearest - to;
    aside -= way * (dot(aside, way) / speed_squared);
    const double room = radius_squared - norm_squared(aside);
    if (!(room >= -squared(4 * epsilon<double>) * norm_squared(to))) return false;
    const double back = std::sqrt(greater(room, 0.0) / speed_squared);
    out.t = greater(nearest - back, 0.0);
    out.normal = unit_or(room > 0 || ball.radius > 0 ? way * back - aside : way, way / std::sqrt(speed_squared));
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
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool enter(const Ray<D, T>& ray, const ConvexProxy<D, T>& shape,
                                              CastResult<D>& out) {
    // The error in a curved surface's normal goes with the root of the accuracy, so rays ask for all there is.
    const MinkowskiDifference<D, T> shapes(Ball<D, T>{ray.origin, 0}, shape);
    return gjk_cast(shapes, Wide<D>(ray.direction), ray.max_t, 0, shapes.tiny, out);
}

} // namespace graze::detail
