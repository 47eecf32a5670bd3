#pragma once

#include <graze/core/detail/simd/packed.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>

#include <span>
#include <utility>

// Resumes the search on two cores with vertices. A cache holds only directions and the numbers of vertices, and all
// that is made from them is proved on the shapes as they now are. So any cache gives a right answer.

namespace graze::detail {

/// Names a point of a difference.
struct VertexPair {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
};

/// Where the search last ended on a pair.
template <int D>
struct SimplexCache {
    static constexpr unsigned ring_size = 4;

    Wide<D> normal{0.0}; ///< Zero if there was no search yet.
    VertexPair simplex[static_cast<unsigned>(D)];
    VertexPair cage[ring_size + 1]; ///< A ring around the deepest point, and then a point far under it.
    int count = 0;                  ///< Of `simplex`; 0 if the shapes were out of reach, or needed no search.
    bool is_deep = false;           ///< Whether the cores overlapped, and it took EPA to say by how much.
    std::uint32_t failures = 0;     ///< How many searches in a row have had to start afresh.
};

/// False if the shapes have no such vertices.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool recall(const MinkowskiDifference<D, T>& shapes,
                                               std::span<const VertexPair> pairs, SimplexVertex<D>* out) {
    const VertexPair counts{shapes.a.vertex_count(), shapes.b.vertex_count()};
    for (const auto [a, b] : pairs) {
        if (a >= counts.a || b >= counts.b) return false;
        const Wide<D> on_a = shapes.a.vertex(a);
        *out++ = {on_a - shapes.b.vertex(b), on_a, a, b};
    }
    return !pairs.empty();
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool resume_gjk(const MinkowskiDifference<D, T>& shapes, const SimplexCache<D>& cache,
                                                  const Wide<D>& target, Simplex<D>& simplex) {
    if (!recall(shapes, {cache.simplex, static_cast<std::size_t>(cache.count)}, simplex.vertex)) return false;
    simplex.count = cache.count;
    simplex.retarget(target);
    return true;
}

/// Whether the double pyramid from `top` over the ring of `cage` to its last point holds the ball of `radius` about the
/// origin. It need not be convex: if each face's plane is that far out, so is the face that any ray meets.
[[nodiscard]] GRAZE_DETAIL_INLINE bool holds_ball(const Wide<3>& top, const SimplexVertex<3> (&cage)[5],
                                                  double radius) {
    using L = Packed<double>;
    const auto ring = [&](int k) GRAZE_DETAIL_LAMBDA {
        return L::of(cage[0].point[k], cage[1].point[k], cage[2].point[k], cage[3].point[k]);
    };
    const auto holds = [&](const Wide<3>& apex, double outward) GRAZE_DETAIL_LAMBDA {
        const L x = ring(0) - apex.x;
        const L y = ring(1) - apex.y;
        const L z = ring(2) - apex.z;
        // Crossing with the edge makes a face between two equal corners exactly nothing.
        const L ex = x.shuffled<1, 2, 3, 0>() - x;
        const L ey = y.shuffled<1, 2, 3, 0>() - y;
        const L ez = z.shuffled<1, 2, 3, 0>() - z;
        const L nx = y * ez - z * ey;
        const L ny = z * ex - x * ez;
        const L nz = x * ey - y * ex;
        const L height = (nx * apex.x + ny * apex.y + nz * apex.z) * outward;
        return (height >= root(nx * nx + ny * ny + nz * nz) * radius).bits() == 15 && (height > 0.0).bits() != 0;
    };
    return holds(top, 1) && holds(cage[4].point, -1);
}

/// Whether no direction has less depth than `found`, less `tolerance`. That is so if points of the difference enclose a
/// ball of that radius. The last ones that did are tried first.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_least_depth(const MinkowskiDifference<3, T>& shapes,
                                                      const ClosestPoints<3>& found, double tolerance,
                                                      SimplexCache<3>& cache) {
    const Wide<3> top = found.on_a - found.on_b;
    const double radius = greater(-found.distance - tolerance, shapes.noise);
    SimplexVertex<3> cage[5];
    if (recall(shapes, cache.cage, cage) && holds_ball(top, cage, radius)) return true;

    // A face that slopes by `lean` comes nearer than the top by half the tolerance. The ring is turned after each
    // failure, since four directions can miss a blunt corner.
    const double lean = root(lesser(tolerance / radius, 0.01));
    const Wide<3> x = unit_or(perpendicular(found.normal), found.normal);
    const Wide<3> u = unit_or(x + cross(found.normal, x) * (0.3 * (cache.failures % 5)), x) * lean;
    const Wide<3> v = cross(found.normal, u);
    const Wide<3> directions[] = {found.normal + u, found.normal + v, found.normal - u, found.normal - v,
                                  -found.normal};
    for (int i = 0; i < 5; ++i) {
        cage[i] = shapes.support(directions[i]);
        cache.cage[i] = {cage[i].vertex_a, cage[i].vertex_b};
    }
    return holds_ball(top, cage, radius);
}

/// The least depth of cores that overlapped last time too, without EPA. GJK finds the side of the difference that is
/// nearest to a point just outside it, along the last normal. False if that side cannot be proved the nearest of all.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool resume_overlap(const MinkowskiDifference<3, T>& shapes, SimplexCache<3>& cache,
                                                       Simplex<3>& simplex, ClosestPoints<3>& out) {
    constexpr int try_limit = 3;
    const double lift = 1e-3 * shapes.size;
    const double tolerance = double{level_share<T>} * shapes.size + shapes.tiny;
    const SimplexVertex<3> top = shapes.support(cache.normal);
    double depth = dot(top.point, cache.normal);
    if (!(depth > tolerance)) return false;
    Wide<3> target = cache.normal * (depth + lift);
    if (!resume_gjk(shapes, cache, target, simplex)) simplex.start(top, target);
    for (int i = 0; i < try_limit; ++i) {
        if (gjk(shapes, target, largest<double>, shapes.tiny, simplex, out) != GjkOutcome::measured) return false;
        depth = dot(target, out.normal) - out.distance;
        if (!(depth > tolerance)) return false;
        out.distance = -depth;
        simplex.witnesses(out.normal * depth, out);
        if (norm_squared(out.on_a - out.on_b - out.normal * depth) <= squared(tolerance))
            return is_least_depth(shapes, out, tolerance, cache);
        target = out.normal * (depth + lift);
        simplex.retarget(target);
    }
    return false;
}

/// As `find_closest`. `simplex` is left empty where a short cut serves, and `out.normal` is set even for a miss.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool resume_search(const MinkowskiDifference<D, T>& shapes, double limit,
                                                     SimplexCache<D>& cache, Simplex<D>& simplex,
                                                     ClosestPoints<D>& out) {
    const bool was_deep = std::exchange(cache.is_deep, false);
    const Wide<D> guess = norm_squared(cache.normal) > 0.5 ? cache.normal : shapes.first_direction();
    out.normal = guess;
    if (cache.count == 0 && !start_gjk(shapes, guess, limit, simplex)) return false;
    if (const ShortCut cut = at_flat_side(shapes, limit, out); cut != ShortCut::unknown) {
        simplex.count = 0;
        return is_within(shapes, limit, cut, out);
    }
    if constexpr (D == 3) {
        // A pair that keeps failing, because it is deep or moves fast, is tried only now and then.
        if (was_deep && (cache.failures < 3 || cache.failures % 16 == 0) &&
            resume_overlap(shapes, cache, simplex, out)) {
            cache.is_deep = true;
            cache.failures = 0;
            return true;
        }
    }
    cache.failures = was_deep ? cache.failures + 1 : 0;
    // A simplex on the surface is a poor start for EPA.
    const bool is_started = !was_deep && (cache.count == 0 || resume_gjk(shapes, cache, Wide<D>(0), simplex));
    out.normal = guess;
    if (!is_started && !start_gjk(shapes, shapes.first_heading(), limit, simplex)) return false;
    if (!search_closest(shapes, limit, simplex, out)) return false;
    cache.is_deep = out.distance < 0;
    return true;
}

/// As `gjk_contact`, starting from `cache` and leaving a new one there.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> warm_contact(const MinkowskiDifference<D, T>& shapes,
                                                                    double margin, SimplexCache<D>& cache) {
    if (!shapes.a.has_vertices() || !shapes.b.has_vertices()) return gjk_contact(shapes, margin);
    Simplex<D> simplex;
    ClosestPoints<D> closest;
    const bool is_near = resume_search(shapes, shapes.radius + margin + shapes.slack, cache, simplex, closest);
    cache.normal = closest.normal;
    cache.count = is_near ? lesser(simplex.count, D) : 0;
    for (int i = 0; i < cache.count; ++i) cache.simplex[i] = {simplex.vertex[i].vertex_a, simplex.vertex[i].vertex_b};
    if (!is_near) return std::nullopt;
    return build_manifold(shapes, closest, margin);
}

#define GRAZE_DETAIL_SIMPLEX_CACHE_CODE(EMIT, D)                                                                       \
    EMIT MaybeManifold<D, float> warm_contact(const MinkowskiDifference<D, float>&, double, SimplexCache<D>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_SIMPLEX_CACHE_CODE)

} // namespace graze::detail
