#pragma once

#include <graze/narrow/clip.hpp>
#include <graze/narrow/epa.hpp>

// Any two bounded convex shapes: GJK on the cores, EPA if they overlap, then clipping. Radii are added afterwards.

namespace graze::detail {

/// Starts `simplex` from a guess at the normal. False if that direction already proves a gap over `limit`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool start_search(const Difference<D, T>& shapes, const Wide<D>& guess, double limit,
                                                     Simplex<D>& simplex) {
    const Corner<D> w = shapes.support(guess);
    simplex.start(w, Wide<D>(0));
    return -inner(w.point, guess) <= limit;
}

/// Finishes the search from a started simplex. False if the cores are over `limit` apart.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool find_closest(const Difference<D, T>& shapes, double limit, Simplex<D>& simplex,
                                                    Closest<D>& out) {
    const Approach outcome = approach(shapes, Wide<D>(0), limit, shapes.tiny, simplex, out);
    if (outcome == Approach::measured) simplex.witnesses(Wide<D>(0), out);
    else if (outcome == Approach::reached) out = Penetration<D, T>::find(shapes, simplex);
    return outcome != Approach::beyond;
}

/// The id of a contact that is on no clipped feature.
inline constexpr std::uint32_t witness_id = contact_id(3, 3);

template <int D, class T>
GRAZE_DETAIL_OUTLINE void build_manifold(const Difference<D, T>& shapes, const Closest<D>& closest, double margin,
                                         Manifold<D, T>& out) {
    const double depth = shapes.radius - closest.distance;
    const double level = shapes.tolerance + shapes.slack + double{level_share<T>} * shapes.size;
    out.normal = Vec<D, T>(closest.normal);
    out.depth = static_cast<T>(greater(depth, 0 - margin));

    Patch<D, double> patch;
    const auto has_sides = [](Source source) { return source != Source::point && source != Source::ball; };
    if (has_sides(shapes.a.source) && has_sides(shapes.b.source)) {
        Feature<D> of_a;
        Feature<D> of_b;
        find_feature(of_a, shapes.a, closest.normal, closest.on_a, shapes.tolerance);
        find_feature(of_b, shapes.b, -closest.normal, closest.on_b, shapes.tolerance);
        if (of_a.count >= 2 && of_b.count >= 2) {
            const bool swap = of_a.count == 2 && of_b.count > 2;
            Clipper<D>{swap ? of_b : of_a,
                       swap ? of_a : of_b,
                       swap ? -closest.normal : closest.normal,
                       swap ? shapes.b.radius : shapes.a.radius,
                       swap ? shapes.a.radius : shapes.b.radius,
                       -margin - level,
                       level,
                       swap ? 16 : 0,
                       patch}
                .run();
        }
    }
    const Wide<D> middle = (closest.on_a + closest.on_b + closest.normal * (shapes.a.radius - shapes.b.radius)) * 0.5;
    patch.add_if(!(patch.greatest_depth() >= depth - level), middle, depth, witness_id);
    for (unsigned i = 0; i < patch.count; ++i) patch.depth[i] = greater(patch.depth[i], 0 - margin);
    patch.reduce(out, shapes.origin, level, merge_share * shapes.size);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> general_contact(const Difference<D, T>& shapes, double margin) {
    const double limit = shapes.radius + margin + shapes.slack;
    Simplex<D> simplex;
    Closest<D> closest;
    MaybeManifold<D, T> found;
    if (start_search(shapes, shapes.first_direction(), limit, simplex) && find_closest(shapes, limit, simplex, closest))
        build_manifold(shapes, closest, margin, found.emplace());
    return found;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool general_overlap(const Difference<D, T>& shapes) {
    const double limit = shapes.radius + shapes.slack;
    Simplex<D> simplex;
    Closest<D> closest;
    return start_search(shapes, shapes.first_direction(), limit, simplex) &&
           approach(shapes, Wide<D>(0), limit, greater(shapes.radius, shapes.tiny), simplex, closest) !=
               Approach::beyond;
}

/// As `find_closest`, at any distance. The points are on the surfaces, and in the world.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Closest<D> general_closest(const Difference<D, T>& shapes) {
    Simplex<D> simplex;
    Closest<D> closest;
    if (!start_search(shapes, shapes.first_direction(), largest<double>, simplex) ||
        !find_closest(shapes, largest<double>, simplex, closest))
        return {infinity<double>, Wide<D>(0), Wide<D>(0), Wide<D>(0)};
    const double distance = closest.distance - shapes.radius;
    return {distance > 0 && distance <= shapes.slack ? 0 : distance, closest.normal,
            shapes.origin + closest.on_a + closest.normal * shapes.a.radius,
            shapes.origin + closest.on_b - closest.normal * shapes.b.radius};
}

template <class A, class B>
using ContactOf = MaybeManifold<Traits<A>::dim, RealOf<A>>;

/// Where a kernel cannot vouch for its answer, it asks here. Taking copies lets it keep its shapes in registers.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_OUTLINE ContactOf<A, B> contact_by_search(A a, B b, RealOf<A> margin) {
    return general_contact(Difference<Traits<A>::dim, RealOf<A>>(a, b), margin);
}

} // namespace graze::detail
