#pragma once

#include <graze/query/detail/convex_raycast.hpp>
#include <graze/query/detail/sweep_kernels.hpp>
#include <graze/query/options.hpp>

namespace graze::detail {

/// A motion whose angle to a surface is under this slides along it: normals are no more exact.
template <class T>
inline constexpr double sliding_angle = 16 * double{epsilon<T>};

/// A body is put at rest only to the rounding of its coordinates. However coarse that is, a cut of more than this share
/// of its size is no graze.
inline constexpr double graze_share_of_size = 0.05;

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

/// Whether `a`, which is `distance` from `b` when it arrives, comes no nearer anywhere along its line, rounding aside.
///
/// The normal where it arrives cannot say: at a seam in a level floor it is the next tile's side. So this measures
/// `b` against all that `a` passes through, which stays right for shapes with no thickness.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool only_grazes(MinkowskiDifference<D, T> shapes, const Wide<D>& way,
                                                    const CastResult<D>& arrival, double distance) {
    // Long enough that the way out of `b` is never through an end.
    constexpr double spans = 4;
    const double rounding = 4 * double{epsilon<T>} * (greatest_component(absolute(shapes.origin)) + shapes.span);
    const double allowance = lesser(rounding, graze_share_of_size * shapes.size) + 2 * shapes.tolerance + shapes.slack;

    // Where it arrives from a clear start, a ball of the two radii and the skin fits behind the surface. A cast may end
    // eight tolerances short of that ball, with a normal that leans by the root of as much.
    const double sure_cut = 2 * allowance + 32 * shapes.tolerance;
    const double squareness = squared(dot(arrival.normal, way)) / norm_squared(way);
    if (arrival.t > 0 && (shapes.radius + distance) * squareness / 2 > sure_cut) return false;

    shapes.b.position -= way * arrival.t;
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

/// A cast of a curved shape ends on any plane that is within its tolerance, which near a part's rim may lean far from
/// the side that is met. This takes the side's own normal, if the shape has arrived straight over one.
template <int D, class T>
GRAZE_DETAIL_OUTLINE void take_flat_side(MinkowskiDifference<D, T> shapes, const Wide<D>& way, CastResult<D>& arrival) {
    shapes.b.position -= way * arrival.t;
    ClosestPoints<D> closest;
    if (at_flat_side(shapes, largest<double>, closest) == ShortCut::found && closest.distance >= 0 &&
        dot(closest.normal, way) > sliding_angle<T> * norm(way))
        arrival.normal = closest.normal;
}

/// A kernel's hit that is within this share of `max_t` past it may be an exact touch at the end.
inline constexpr double late_share = 1e-6;

/// Finishes a sweep of which a kernel has given a `verdict`, and `arrival` with a hit.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> general_sweep(const MinkowskiDifference<D, T>& shapes,
                                                                const Wide<D>& way, const SweepOptions<T>& options,
                                                                T max_t, Verdict verdict, CastResult<D>& arrival) {
    if constexpr (D == 2) {
        if (verdict == Verdict::unsure && shapes.a.has_vertices() && shapes.b.has_vertices())
            verdict = sweep_polygons(shapes, way, options.skin, arrival);
        if (verdict == Verdict::miss || (verdict == Verdict::hit && arrival.t > double{max_t} * (1 + late_share)))
            return std::nullopt;
    }
    if (!(verdict == Verdict::hit && arrival.t <= double{max_t}) &&
        !gjk_cast(shapes, way, max_t, options.skin, shapes.tolerance, arrival))
        return std::nullopt;
    double distance = options.skin;
    if (arrival.t == 0) {
        const ClosestPoints<D> start = gjk_distance(shapes);
        arrival = {0, start.normal, start.on_b};
        distance = start.distance;
    } else if (shapes.a.has_vertices() != shapes.b.has_vertices()) {
        take_flat_side(shapes, way, arrival);
    }
    if (options.ignore_leaving &&
        (dot(arrival.normal, way) <= sliding_angle<T> * norm(way) || only_grazes(shapes, way, arrival, distance)))
        return std::nullopt;
    Hit<D, T> hit = hit_from<D, T>(arrival);
    hit.started_inside = arrival.t == 0 && (options.skin == 0 || distance <= 0);
    return hit;
}

/// Of two valid convex forms, of which neither is a half-space.
template <int D, class T, class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeHit<D, T> bounded_sweep(const A& a, const Vec<D, T>& translation, const B& b,
                                                               const SweepOptions<T>& options, T max_t) {
    const Sweep<D> sweep{Wide<D>(translation), options.skin, lesser(double{max_t}, 1e100) * (1 + late_share),
                         sweep_doubt_share<T>};
    CastResult<D> arrival;
    const Verdict verdict = sweep_primitives(a, b, sweep, arrival);
    if (verdict == Verdict::miss) return std::nullopt;
    if (verdict == Verdict::hit && arrival.t <= double{max_t} && !options.ignore_leaving)
        return hit_from<D, T>(arrival);
    return general_sweep(MinkowskiDifference<D, T>(a, b), sweep.way, options, max_t, verdict, arrival);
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
    return bounded_sweep<D>(a, translation, b, options, max_t);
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
    else return bounded_sweep<dim>(a, translation, b, options, max_t);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_valid_sweep(const Vec<D, T>& translation, const SweepOptions<T>& options) {
    return all_finite(translation) && is_finite(options.skin) && options.skin >= 0;
}

#define GRAZE_DETAIL_CONVEX_CASTS_CODE(EMIT, D)                                                                        \
    EMIT MaybeHit<D, float> general_sweep(const MinkowskiDifference<D, float>&, const Wide<D>&,                        \
                                          const SweepOptions<float>&, float, Verdict, CastResult<D>&);                 \
    EMIT MaybeHit<D, float> run_time_sweep<D, float>(const AnyForm<D, float>&, const Vec<D, float>&,                   \
                                                     const AnyForm<D, float>&, const SweepOptions<float>&, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CONVEX_CASTS_CODE)

} // namespace graze::detail
