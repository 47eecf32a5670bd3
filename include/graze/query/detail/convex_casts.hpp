#pragma once

#include <graze/query/detail/convex_raycast.hpp>
#include <graze/query/options.hpp>

namespace graze::detail {

/// A motion whose angle to a surface is under this slides along it: normals are no more exact.
template <class T>
inline constexpr double sliding_angle = 16 * double{epsilon<T>};

/// A core drawn out along a line, by `reach` in both directions.
template <int D, class T>
struct Extruded {
    ConvexProxy<D, T> core;
    Wide<D> reach;

    static Wide<D> support(const void* self, const Wide<D>& direction) {
        const auto& e = *static_cast<const Extruded*>(self);
        return e.core.support(direction).point + e.reach * std::copysign(1.0, dot(e.reach, direction));
    }
};

/// Whether `a`, which is `distance` from `b` at time `t`, comes no nearer anywhere along its line, rounding aside.
///
/// The normal where it arrives cannot say: at a seam in a level floor it is the next tile's side. So this measures
/// `b` against all that `a` passes through, which stays right for shapes with no thickness.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool only_grazes(MinkowskiDifference<D, T> shapes, const Wide<D>& way, double t,
                                                    double distance) {
    // Long enough that the way out of `b` is never through an end.
    constexpr double spans = 4;
    // A body is put at rest only to the rounding of its coordinates; however coarse, that must not let it through.
    constexpr double most_of_size = 0.05;
    const double rounding = 4 * double{epsilon<T>} * (greatest_component(absolute(shapes.origin)) + shapes.span);
    const double allowance = lesser(rounding, most_of_size * shapes.size) + 2 * shapes.tolerance + shapes.slack;

    shapes.b.position -= way * t;
    const Extruded<D, T> path{shapes.a, unit_or(way, Wide<D>(0)) * (spans * shapes.span)};
    shapes.a = {Matrix<D, double>::identity(), Wide<D>(0), path.core.radius, Source::custom, &path, path.support};
    shapes.span *= spans + 1;
    shapes.noise *= spans + 1;
    return gjk_distance(shapes).distance >= distance - allowance;
}

/// The hit of a shape that is within the skin before it moves.
template <int D, class T>
[[nodiscard]] Hit<D, T> hit_at_start(const Separation<D, T>& start) {
    return {0, start.point_b, Vec<D, T>(0) - start.normal, start.distance <= 0};
}

/// With a half-space the normal never changes, so the start says all.
template <int D, class T>
[[nodiscard]] MaybeHit<D, T> sweep_level(const Separation<D, T>& start, const Vec<D, T>& translation, bool onto_plane,
                                         const SweepOptions<T>& options) {
    const Wide<D> way(translation);
    const double closing = dot(Wide<D>(start.normal), way);
    if (options.ignore_leaving && closing <= sliding_angle<T> * norm(way)) return std::nullopt;
    if (start.distance <= options.skin) return hit_at_start(start);
    const double gap = double{start.distance} - double{options.skin};
    if (!(gap <= closing)) return std::nullopt;
    const Wide<D> point = onto_plane
                              ? Wide<D>(start.point_a) + way * (gap / closing) + Wide<D>(start.normal * options.skin)
                              : Wide<D>(start.point_b);
    return hit_from<D, T>({gap / closing, Wide<D>(start.normal), point});
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T>
sweep_by_gjk(const MinkowskiDifference<D, T>& shapes, const Wide<D>& way, const SweepOptions<T>& options, T max_t) {
    CastResult<D> arrival;
    if (!gjk_cast(shapes, way, max_t, options.skin, shapes.tolerance, arrival)) return std::nullopt;
    double distance = options.skin;
    if (arrival.t == 0) {
        const ClosestPoints<D> start = gjk_distance(shapes);
        arrival = {0, start.normal, start.on_b};
        distance = start.distance;
    }
    if (options.ignore_leaving &&
        (dot(arrival.normal, way) <= sliding_angle<T> * norm(way) || only_grazes(shapes, way, arrival.t, distance)))
        return std::nullopt;
    Hit<D, T> hit = hit_from<D, T>(arrival);
    hit.started_inside = arrival.t == 0 && (options.skin == 0 || distance <= 0);
    return hit;
}

template <class F>
[[nodiscard]] GRAZE_DETAIL_INLINE constexpr bool is_half_space(const F& form) {
    if constexpr (RunTimeForm<F>) return form.kind == Kind::half_space;
    else return kind_of<F> == Kind::half_space;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> run_time_sweep(const AnyForm<D, T>& a, const Vec<D, T>& translation,
                                                                 const AnyForm<D, T>& b, const SweepOptions<T>& options,
                                                                 T max_t) {
    if (is_half_space(a) || is_half_space(b))
        return sweep_level<D>(convex_separation(a, b), translation, is_half_space(b), options);
    return sweep_by_gjk(MinkowskiDifference<D, T>(a, b), Wide<D>(translation), options, max_t);
}

/// Of two valid convex forms. A hit after `max_t` may be left out.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeHit<Traits<A>::dim, RealOf<A>>
convex_sweep(const A& a, const VecOf<A>& translation, const B& b, const SweepOptions<RealOf<A>>& options,
             RealOf<A> max_t = 1) {
    constexpr int dim = Traits<A>::dim;
    if constexpr (RunTimeForm<A> || RunTimeForm<B>)
        return run_time_sweep<dim, RealOf<A>>(a, translation, b, options, max_t);
    else if constexpr (kind_of<A> == Kind::half_space || kind_of<B> == Kind::half_space)
        return sweep_level<dim>(convex_separation(a, b), translation, is_half_space(b), options);
    else return sweep_by_gjk(MinkowskiDifference<dim, RealOf<A>>(a, b), Wide<dim>(translation), options, max_t);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_valid_sweep(const Vec<D, T>& translation, const SweepOptions<T>& options) {
    return all_finite(translation) && is_finite(options.skin) && options.skin >= 0;
}

#define GRAZE_DETAIL_CONVEX_CASTS_CODE(EMIT, D)                                                                        \
    EMIT MaybeHit<D, float> sweep_by_gjk(const MinkowskiDifference<D, float>&, const Wide<D>&,                         \
                                         const SweepOptions<float>&, float);                                           \
    EMIT MaybeHit<D, float> run_time_sweep<D, float>(const AnyForm<D, float>&, const Vec<D, float>&,                   \
                                                     const AnyForm<D, float>&, const SweepOptions<float>&, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CONVEX_CASTS_CODE)

} // namespace graze::detail
