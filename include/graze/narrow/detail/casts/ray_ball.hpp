#pragma once

#include <graze/narrow/detail/casts/cast.hpp>
#include <graze/shapes/ball.hpp>

// A ray's moment about a point is the cross product of the way there with its direction: its distance from the point
// times its speed. Solving from that, and not from the ray's origin, loses least to a distant start.

namespace graze::detail {

///@{
/// The kernels' arithmetic on vectors, which are packed in 3D, and on moments, which are numbers in 2D.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE auto in_registers(const Vec<2, T>& v) {
    return Vec<2, T>(v.x, v.y);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE auto in_registers(const Vec<3, T>& v) {
    return pack(v);
}

template <class V>
[[nodiscard]] GRAZE_DETAIL_INLINE auto scalar_dot(const V& a, const V& b) {
    if constexpr (Scalar<V>) return a * b;
    else if constexpr (requires { a.first(); }) return dot(a, b).first();
    else return dot(a, b);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Vec<2, T> cross(T moment, const Vec<2, T>& way) {
    return perpendicular(way) * moment;
}
///@}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict quick_enter(const Ray<D, T>& ray, const Ball<D, T>& ball, Hit<D, T>& hit) {
    const auto way = in_registers(ray.direction);
    const auto center = in_registers(ball.center);
    const auto to = center - in_registers(ray.origin);
    const auto moment = cross(to, way);
    const T moment_squared = scalar_dot(moment, moment);
    const T range_squared = scalar_dot(to, to);
    const T speed_squared = scalar_dot(way, way) + smallest<T>;
    if (moment_squared > sure_reach_squared(ball.radius, range_squared) * speed_squared + smallest<T>)
        return Verdict::miss;

    const T along = scalar_dot(to, way);
    const T most = squared(ball.radius) * speed_squared;
    const T room = most - moment_squared;
    const T back = root(room);
    if (!(room > T(1e-30) && along > back && range_squared > T(1.001) * squared(ball.radius) &&
          range_squared < squared(close_range<T> * ball.radius) && speed_squared > T(1e-30) && most < T(1e30)))
        [[unlikely]]
        return Verdict::unsure;
    const T slowness = 1 / speed_squared;
    const auto outward = (cross(moment, way) - way * back) * slowness;
    hit.t = (along - back) * slowness;
    store(hit.normal, outward * (1 / ball.radius) + T(0));
    store(hit.point, center + outward);
    return Verdict::hit;
}

/// Any ray, in double precision.
template <int D, class T>
[[nodiscard]] bool enter(const Ray<D, T>& ray, const Ball<D, T>& ball, CastResult<D>& out) {
    const Wide<D> to = Wide<D>(ball.center) - Wide<D>(ray.origin);
    const Wide<D> way(ray.direction);
    const double radius_squared = squared(double{ball.radius});
    out.t = 0;
    if (norm_squared(to) <= radius_squared) return true;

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

} // namespace graze::detail
