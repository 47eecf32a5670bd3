#pragma once

#include <graze/narrow/general.hpp>

namespace graze::detail {

/// Where the last search on a pair ended. It only speeds the next one up: any hint gives a right answer.
template <int D>
struct Hint {
    Wide<D> normal{0.0}; ///< Zero if there was no search yet.
    std::uint32_t vertex_a[static_cast<unsigned>(D)]{};
    std::uint32_t vertex_b[static_cast<unsigned>(D)]{};
    int count = 0; ///< Of the vertex pairs; 0 if the shapes were apart or have no vertices.
};

template <int D, class T>
[[nodiscard]] bool resume_search(const Difference<D, T>& shapes, const Hint<D>& hint, Simplex<D>& simplex) {
    if (hint.count == 0 || !shapes.a.has_vertices() || !shapes.b.has_vertices()) return false;
    for (int i = 0; i < hint.count; ++i) {
        const std::uint32_t a = hint.vertex_a[i];
        const std::uint32_t b = hint.vertex_b[i];
        if (a >= shapes.a.vertex_count() || b >= shapes.b.vertex_count()) return false;
        const Wide<D> on_a = shapes.a.vertex(a);
        simplex.corner[i] = {on_a - shapes.b.vertex(b), on_a, a, b};
    }
    simplex.count = hint.count;
    simplex.retarget(Wide<D>(0));
    return true;
}

/// As `general_contact`, starting from `hint` and leaving a new one there.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> warm_contact(const Difference<D, T>& shapes, double margin,
                                                                    Hint<D>& hint) {
    const double limit = shapes.radius + margin + shapes.slack;
    const Wide<D> guess = norm_squared(hint.normal) > 0.5 ? hint.normal : shapes.first_direction();
    Simplex<D> simplex;
    Closest<D> closest;
    closest.normal = guess;

    const bool near_enough = (resume_search(shapes, hint, simplex) || start_search(shapes, guess, limit, simplex)) &&
                             find_closest(shapes, limit, simplex, closest);
    hint.normal = closest.normal;
    hint.count = near_enough ? lesser(simplex.count, D) : 0;
    for (int i = 0; i < hint.count; ++i) {
        hint.vertex_a[i] = simplex.corner[i].vertex_a;
        hint.vertex_b[i] = simplex.corner[i].vertex_b;
    }
    if (!near_enough) return std::nullopt;
    return build_manifold(shapes, closest, margin);
}

} // namespace graze::detail
