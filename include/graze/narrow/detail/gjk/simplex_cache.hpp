#pragma once

#include <graze/narrow/detail/gjk/gjk_contact.hpp>

namespace graze::detail {

/// Where GJK last ended on a pair. It only speeds the next run up: any cache gives a right answer.
template <int D>
struct SimplexCache {
    Wide<D> normal{0.0}; ///< Zero if there was no search yet.
    std::uint32_t vertex_a[static_cast<unsigned>(D)]{};
    std::uint32_t vertex_b[static_cast<unsigned>(D)]{};
    int count = 0; ///< Of the vertex pairs; 0 if the shapes were apart or have no vertices.
};

template <int D, class T>
[[nodiscard]] bool resume_gjk(const MinkowskiDifference<D, T>& shapes, const SimplexCache<D>& cache,
                              Simplex<D>& simplex) {
    if (cache.count == 0 || !shapes.a.has_vertices() || !shapes.b.has_vertices()) return false;
    for (int i = 0; i < cache.count; ++i) {
        const std::uint32_t a = cache.vertex_a[i];
        const std::uint32_t b = cache.vertex_b[i];
        if (a >= shapes.a.vertex_count() || b >= shapes.b.vertex_count()) return false;
        const Wide<D> on_a = shapes.a.vertex(a);
        simplex.vertex[i] = {on_a - shapes.b.vertex(b), on_a, a, b};
    }
    simplex.count = cache.count;
    simplex.retarget(Wide<D>(0));
    return true;
}

/// As `gjk_contact`, starting from `cache` and leaving a new one there.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> warm_contact(const MinkowskiDifference<D, T>& shapes,
                                                                    double margin, SimplexCache<D>& cache) {
    const double limit = shapes.radius + margin + shapes.slack;
    const Wide<D> guess = norm_squared(cache.normal) > 0.5 ? cache.normal : shapes.first_direction();
    Simplex<D> simplex;
    ClosestPoints<D> closest;
    closest.normal = guess;

    const bool near_enough = (resume_gjk(shapes, cache, simplex) || start_gjk(shapes, guess, limit, simplex)) &&
                             find_closest(shapes, limit, simplex, closest);
    cache.normal = closest.normal;
    cache.count = near_enough ? lesser(simplex.count, D) : 0;
    for (int i = 0; i < cache.count; ++i) {
        cache.vertex_a[i] = simplex.vertex[i].vertex_a;
        cache.vertex_b[i] = simplex.vertex[i].vertex_b;
    }
    if (!near_enough) return std::nullopt;
    return build_manifold(shapes, closest, margin);
}

#define GRAZE_DETAIL_SIMPLEX_CACHE_CODE(EMIT, D)                                                                       \
    EMIT MaybeManifold<D, float> warm_contact(const MinkowskiDifference<D, float>&, double, SimplexCache<D>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_SIMPLEX_CACHE_CODE)

} // namespace graze::detail
