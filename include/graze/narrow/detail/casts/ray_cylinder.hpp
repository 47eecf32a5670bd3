#pragma once

#include <graze/narrow/detail/casts/axis_view.hpp>
#include <graze/narrow/detail/gjk/gjk_cast.hpp>

// Rays at cylinders and cones.

namespace graze::detail {

/// A cylinder that no map has distorted: a tube between two planes.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict quick_enter(const Ray<3, T>& ray, const ConvexProxy<3, T>& shape,
                                                      Hit<3, T>& hit) {
    if (shape.source != Source::cylinder || shape.rim == 0 || shape.radius != 0) return Verdict::unsure;
    using P = Packed<T>;
    const P way = pack(ray.direction);
    const P half = pack(Vec<3, T>(shape.linear.column[2]));
    const P to = pack(Vec<3, T>(shape.position - Wide<3>(ray.origin)));
    const auto radius = static_cast<T>(shape.rim);
    const AxisView<3, T> view(to - half, to + half, half, way);
    const T reach_squared = sure_reach_squared(radius, view.range_squared());
    const P from_centers = view.moments * lane<2>(view.lengths) * (1 - 32 * epsilon<T>)-view.skew;
    if (view.misses(from_centers - (squared(view.slant()) + smallest<T>)*reach_squared, reach_squared))
        return Verdict::miss;
    if (!(view.is_plain(radius) && view.length_squared() > T(1e-18))) [[unlikely]]
        return Verdict::unsure;

    const T level = dot(to, half).first();
    const T middle = (view.along.first() + view.slant() * view.nearest()) / view.speed_squared();
    const T back = root((squared(radius) * view.across() - view.skew) * view.length_squared()) * (1 / view.across());
    const T per_rise = 1 / greater(std::abs(view.slant()), T(1e-30));
    const P cap = half ^ sign_bit(-lane<2>(view.along));
    const T onto_cap = dot(to + cap, -cap).first() * per_rise;
    const T t = greater(onto_cap, middle - back);
    const T share = (view.slant() * t - level) / view.length_squared();
    const P point = way * t - to;
    const P outward = (point - half * share) * (1 / radius);
    const P error = dot(outward, outward) - T(1);
    const T allowed = T(sizeof(T) == 4 ? 5e-5 : 1e-9);
    const auto is_cap = P(onto_cap) > P(middle - back);
    if (!(select(is_cap, error, absolute(error)).first() < allowed && std::abs(share) < 1 + allowed &&
          t > T(1e-3) * back)) [[unlikely]]
        return Verdict::unsure;
    hit.t = t;
    store(hit.normal, select(is_cap, cap / root(lane<2>(view.lengths)), outward - outward * (error * T(0.5))) + T(0));
    store(hit.point, pack(ray.origin) + way * t);
    return Verdict::hit;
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

/// In the cone's own frame, a line enters through the base or at the first root of x^2 + y^2 = (1 - z)^2.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict enter_cone(const Ray<3, T>& ray, const ConvexProxy<3, T>& shape,
                                                     const Matrix<3, double>& normals, double volume,
                                                     CastResult<3>& out) {
    constexpr double doubt = 1e-5;
    const double per_volume = 1 / volume;
    const Wide<3> from = normals.transposed_times(Wide<3>(ray.origin) - shape.position) * per_volume;
    const Wide<3> way = normals.transposed_times(Wide<3>(ray.direction)) * per_volume;
    const double speed_squared = norm_squared(way);
    if (!(speed_squared > 1e-100 && norm_squared(from) < 1e12)) return Verdict::unsure;
    const double start = dot(from, way) / speed_squared;
    const Wide<3> middle = from - way * start;
    const Wide<3> of_apex(middle.x, middle.y, middle.z - 1);
    const auto form = [](const Wide<3>& u, const Wide<3>& v) { return u.x * v.x + u.y * v.y - u.z * v.z; };
    const double a = form(way, way);
    const double b = form(of_apex, way);
    const double c = form(of_apex, of_apex);
    const double room = b * b - a * c;
    if (room < -doubt * speed_squared) return Verdict::miss;
    if (!(room > doubt * speed_squared)) return Verdict::unsure;

    const double sum = root(room) + std::abs(b);
    double time = b < 0 ? c / sum : -sum / (a + std::copysign(smallest<float> * speed_squared, a));
    const Wide<3> on_side = middle + way * time;
    Wide<3> outward(on_side.x, on_side.y, 1 - on_side.z);
    if (lesser(std::abs(on_side.z), std::abs(outward.z)) < doubt) return Verdict::unsure;
    if (!(on_side.z > 0 && outward.z > 0)) {
        if (!(way.z > 0)) return Verdict::miss;
        time = -middle.z / way.z;
        if (!(norm_squared(middle + way * time) <= 1)) return Verdict::miss;
        outward = {0, 0, -1};
    }
    out.t = time - start;
    if (!(out.t * root(speed_squared) > doubt)) return Verdict::unsure;
    out.normal = unit_or(normals * outward * -per_volume, Wide<3>(0));
    out.on_b = Wide<3>(ray.origin) + Wide<3>(ray.direction) * out.t;
    return out.t <= double{ray.max_t} ? Verdict::hit : Verdict::miss;
}

template <class T>
[[nodiscard]] bool enter(const Ray<3, T>& ray, const ConvexProxy<3, T>& shape, CastResult<3>& out) {
    if ((shape.source == Source::cylinder || shape.source == Source::cone) && shape.radius == 0) {
        const Matrix<3, double> normals = shape.linear.cofactors();
        const double volume = dot(shape.linear.column[0], normals.column[0]);
        double size_squared = 0;
        for (const Wide<3>& column : shape.linear.column) size_squared += norm_squared(column);
        // The frame of one that is nearly a disc or a line magnifies rounding.
        if (squared(volume) > 1e-12 * size_squared * squared(size_squared)) {
            if (shape.source == Source::cylinder) return enter_cylinder(ray, shape, normals, volume, out);
            const Verdict verdict = enter_cone(ray, shape, normals, volume, out);
            if (verdict != Verdict::unsure) return verdict == Verdict::hit;
        }
    }
    return enter_by_gjk(ray, shape, out);
}

} // namespace graze::detail
