#pragma once

#include <graze/narrow/detail/clip/clipper.hpp>
#include <graze/narrow/detail/gjk/cylinder_side.hpp>
#include <graze/narrow/detail/gjk/epa.hpp>
#include <graze/narrow/detail/gjk/rim_search.hpp>

// Any two bounded convex shapes: GJK on the cores, EPA if they overlap, then clipping. Radii are added afterwards.

namespace graze::detail {

/// Starts `simplex` from a guess at the normal, of any length. False if that direction already proves a gap over
/// `limit`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool start_gjk(const MinkowskiDifference<D, T>& shapes, const Wide<D>& guess,
                                                  double limit, Simplex<D>& simplex) {
    const SimplexVertex<D> w = shapes.support(guess);
    simplex.start(w, Wide<D>(0));
    return -dot(w.point, guess) <= limit * norm(guess);
}

/// GJK from a started simplex, and then EPA if the cores overlap. False if they are over `limit` apart.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool search_closest(const MinkowskiDifference<D, T>& shapes, double limit,
                                                      Simplex<D>& simplex, ClosestPoints<D>& out) {
    const GjkOutcome outcome = gjk(shapes, Wide<D>(0), limit, shapes.tiny, simplex, out);
    if (outcome == GjkOutcome::measured) simplex.witnesses(Wide<D>(0), out);
    if (outcome != GjkOutcome::reached) return outcome == GjkOutcome::measured;
    if constexpr (D == 3) {
        for (const bool is_a : {true, false})
            if ((is_a ? shapes.a : shapes.b).source == Source::cylinder && under_cylinder_side(shapes, is_a, out))
                return true;
    }
    out = Epa<D, T>::find(shapes, simplex);
    return true;
}

/// Whether GJK finds the cores within `limit` of each other.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool gjk_within(const MinkowskiDifference<D, T>& shapes, double limit) {
    Simplex<D> simplex;
    ClosestPoints<D> closest;
    return start_gjk(shapes, shapes.first_heading(), limit, simplex) &&
           gjk(shapes, Wide<D>(0), limit, shapes.tiny, simplex, closest) != GjkOutcome::beyond;
}

/// The verdict on what a short cut has found. Near the limit it is GJK's, but the points stay the short cut's, or the
/// normal of cores that just touch would depend on the margin.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_within(const MinkowskiDifference<D, T>& shapes, double limit,
                                                 ShortCut outcome, const ClosestPoints<D>& found) {
    const ShortCut cut = held_to(shapes, limit, outcome, found);
    return cut == ShortCut::unknown ? gjk_within(shapes, limit) : cut == ShortCut::found;
}

/// As `search_closest`, unless a short cut serves. That leaves the simplex alone.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool find_closest(const MinkowskiDifference<D, T>& shapes, double limit,
                                                    Simplex<D>& simplex, ClosestPoints<D>& out) {
    const ShortCut cut = at_flat_side(shapes, limit, out);
    return cut == ShortCut::unknown ? search_closest(shapes, limit, simplex, out) : is_within(shapes, limit, cut, out);
}

/// The whole search. False if the cores are over `limit` apart.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool find_closest(const MinkowskiDifference<D, T>& shapes, double limit,
                                                    ClosestPoints<D>& out) {
    if constexpr (D == 3) {
        if (has_cap(shapes.a) || has_cap(shapes.b)) {
            const ShortCut cut = held_to(shapes, limit, at_round_solid(shapes, limit, out), out);
            if (cut != ShortCut::unknown) return cut == ShortCut::found;
        }
    }
    Simplex<D> simplex;
    return start_gjk(shapes, shapes.first_heading(), limit, simplex) && find_closest(shapes, limit, simplex, out);
}

/// Whether a straight line may touch in two places, given its rise along the normal, and how much deeper than touching
/// its deepest point is. A steep one with one end clear could add a point only right beside the other end.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool may_rest_twice(T rise, T length_squared, T room) {
    return squared(rise) <= greater(squared(room), T(0.01) * length_squared);
}

/// Whether a core may touch in more than one place, given how much deeper than touching its deepest point is.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool may_lie_flat(const ConvexProxy<D, T>& m, const Wide<D>& normal, double room) {
    const auto lies_flat = [&](const Wide<D>& half) GRAZE_DETAIL_LAMBDA {
        return may_rest_twice(dot(half, normal), norm_squared(half), room / 2);
    };
    if (m.source == Source::segment) return lies_flat(m.linear.column[0]);
    if constexpr (D == 3) {
        if (m.source == Source::cylinder) {
            const Wide<3> cap = cross(m.linear.column[0], m.linear.column[1]);
            return 2 * squared(dot(cap, normal)) >= norm_squared(cap) || lies_flat(m.linear.column[2]);
        }
    }
    return m.source != Source::point && m.source != Source::ball;
}

/// Depths within this are equal.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE double level_of(const MinkowskiDifference<D, T>& shapes) {
    const double share = has_cap(shapes.a) || has_cap(shapes.b) ? cap_level_share<T> : level_share<T>;
    return shapes.tolerance + shapes.slack + share * shapes.size;
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE void clip_features(const MinkowskiDifference<D, T>& shapes, const ClosestPoints<D>& closest,
                                        double margin, double level, ContactPatch<D, double>& patch) {
    Feature<D> of_a;
    Feature<D> of_b;
    find_feature(of_a, shapes.a, closest.normal, closest.on_a, level);
    find_feature(of_b, shapes.b, -closest.normal, closest.on_b, level);
    if (of_a.count < 2 || of_b.count < 2) return;
    // The larger cuts, since a cap that is cut is only a polygon. The bias keeps rounding from choosing between equals.
    const bool swap = of_b.count > 2 && (of_a.count == 2 || norm_squared(of_b.area) > 1.1 * norm_squared(of_a.area));
    Clipper<D>{swap ? of_b : of_a,
               swap ? of_a : of_b,
               swap ? -closest.normal : closest.normal,
               swap ? shapes.b.radius : shapes.a.radius,
               swap ? shapes.a.radius : shapes.b.radius,
               margin,
               level,
               swap ? 16 : 0,
               patch}
        .run();
}

/// Where the flat sides of two shapes meet when seen along a given unit normal, which need not be the shallowest.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> contact_along(const MinkowskiDifference<D, T>& shapes,
                                                                     const Wide<D>& normal, double margin) {
    const SimplexVertex<D> w = shapes.support(normal);
    ContactPatch<D, double> patch;
    clip_features(shapes, {0, normal, w.on_a, w.on_a - w.point}, margin, level_of(shapes), patch);
    if (patch.count == 0) return std::nullopt;
    return patch.reduce(Vec<D, T>(normal), static_cast<T>(patch.greatest_depth()), shapes.origin, level_of(shapes),
                        merge_share * shapes.size);
}

/// `clip(level, patch)` adds the places where the facing sides cover each other.
template <int D, class T, class Clip>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T>
manifold_at(const MinkowskiDifference<D, T>& shapes, const ClosestPoints<D>& closest, double margin, Clip clip) {
    const double depth = shapes.radius - closest.distance;
    const double level = level_of(shapes);
    const Vec<D, T> normal(closest.normal);
    const auto pair_depth = static_cast<T>(greater(depth, 0 - margin));

    ContactPatch<D, double> patch;
    const double room = depth + margin + level;
    if (may_lie_flat(shapes.a, closest.normal, room) && may_lie_flat(shapes.b, closest.normal, room)) {
        clip(level, patch);
    }
    const Wide<D> middle = (closest.on_a + closest.on_b + closest.normal * (shapes.a.radius - shapes.b.radius)) * 0.5;
    if (patch.count == 0)
        return single_contact<D, T>(normal, pair_depth, Vec<D, T>(shapes.origin + middle), witness_id);
    if (!(patch.greatest_depth() >= depth - level)) patch.add_witness(middle, pair_depth, witness_share * shapes.size);
    return patch.reduce(normal, pair_depth, shapes.origin, level, merge_share * shapes.size);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> build_manifold(const MinkowskiDifference<D, T>& shapes,
                                                                      const ClosestPoints<D>& closest, double margin) {
    return manifold_at(shapes, closest, margin, [&](double level, ContactPatch<D, double>& patch) GRAZE_DETAIL_LAMBDA {
        clip_features(shapes, closest, margin, level, patch);
    });
}

/// For a miss, `closest.normal` is left alone or is set to a direction that parts the shapes.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> gjk_contact(const MinkowskiDifference<D, T>& shapes,
                                                                   double margin, ClosestPoints<D>& closest) {
    const double limit = shapes.radius + margin + shapes.slack;
    if (find_closest(shapes, limit, closest)) return build_manifold(shapes, closest, margin);
    return std::nullopt;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> gjk_contact(const MinkowskiDifference<D, T>& shapes,
                                                                  double margin) {
    ClosestPoints<D> closest;
    return gjk_contact(shapes, margin, closest);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool gjk_overlap(const MinkowskiDifference<D, T>& shapes) {
    const double limit = shapes.radius + shapes.slack;
    Simplex<D> simplex;
    ClosestPoints<D> closest;
    return start_gjk(shapes, shapes.first_heading(), limit, simplex) &&
           gjk(shapes, Wide<D>(0), limit, greater(shapes.radius, shapes.tiny), simplex, closest) != GjkOutcome::beyond;
}

/// As `find_closest`, at any distance. The points are on the surfaces, and in the world.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE ClosestPoints<D> gjk_distance(const MinkowskiDifference<D, T>& shapes) {
    ClosestPoints<D> closest;
    if (!find_closest(shapes, largest<double>, closest)) return {infinity<double>, Wide<D>(0), Wide<D>(0), Wide<D>(0)};
    const double distance = closest.distance - shapes.radius;
    return {distance > 0 && distance <= shapes.slack ? 0 : distance, closest.normal,
            shapes.origin + closest.on_a + closest.normal * shapes.a.radius,
            shapes.origin + closest.on_b - closest.normal * shapes.b.radius};
}

template <class A, class B>
using ContactOf = MaybeManifold<Traits<A>::dim, RealOf<A>>;

/// Where a kernel cannot vouch for its answer, it asks here. Taking copies lets it keep its shapes in registers.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_OUTLINE ContactOf<A, B> contact_by_gjk(A a, B b, RealOf<A> margin) {
    return gjk_contact(MinkowskiDifference<Traits<A>::dim, RealOf<A>>(a, b), margin);
}

/// The same for the verdict alone.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool overlap_by_gjk(A a, B b) {
    return gjk_overlap(MinkowskiDifference<Traits<A>::dim, RealOf<A>>(a, b));
}

#define GRAZE_DETAIL_GJK_CODE(EMIT, D)                                                                                 \
    EMIT MaybeManifold<D, float> gjk_contact(const MinkowskiDifference<D, float>&, double, ClosestPoints<D>&);         \
    EMIT bool gjk_within(const MinkowskiDifference<D, float>&, double);                                                \
    EMIT bool gjk_overlap(const MinkowskiDifference<D, float>&);                                                       \
    EMIT ClosestPoints<D> gjk_distance(const MinkowskiDifference<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_GJK_CODE)

} // namespace graze::detail
