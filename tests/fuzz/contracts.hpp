#pragma once

#include "specimen.hpp"

#include <graze/core/hit.hpp>
#include <graze/core/ray.hpp>

#include <algorithm>

namespace fuzz {

/// The documented error in a distance, where no coordinate but those of the shapes is over `reach`.
template <int D>
[[nodiscard]] double tolerance_of(const Specimen<D>& a, const Specimen<D>& b, double reach = 0) {
    constexpr bool is_float = sizeof(Real) == 4;
    const double share = a.is_curved || b.is_curved ? (is_float ? 1e-3 : 1e-6) : (is_float ? 1e-4 : 1e-9);
    const double smaller = std::min(a.diameter, b.diameter);
    return share * (smaller > 0 ? smaller : a.diameter + b.diameter) +
           (is_float ? 8 : 64) * epsilon * std::max({a.reach, b.reach, reach});
}

/// Parts this near each other count as joined, so a mere touch may be reported this deep.
template <int D>
[[nodiscard]] double joint_of(const Specimen<D>& a, const Specimen<D>& b) {
    return a.has_parts || b.has_parts ? 3e-3 * std::max(a.diameter, b.diameter) : 0;
}

template <int D>
void check_manifold(Input& in, const graze::Manifold<D, Real>& m) {
    if (!in.is_ordinary()) return;
    in.require(std::isfinite(m.depth) && is_unit(m.normal), "a contact has a finite depth and a unit normal",
               {m.depth, length_of(m.normal)});
    Real deepest = -infinity;
    for (const graze::ContactPoint<D, Real>& p : m.points) {
        in.require(is_finite(p.position) && std::isfinite(p.depth), "contact points are finite");
        deepest = std::max(deepest, p.depth);
    }
    in.require(deepest == m.depth, "the deepest point has the manifold's depth", {deepest, m.depth});
}

template <int D>
void check_hit(Input& in, const graze::Hit<D, Real>& hit, Real max_t) {
    if (!in.is_ordinary()) return;
    in.require(hit.t >= 0 && hit.t <= max_t && (hit.t == 0 || !hit.started_inside), "a hit's time is in range",
               {hit.t});
    in.require(is_finite(hit.point) && is_unit(hit.normal), "a hit has a finite point and a unit normal",
               {reach_of(hit.point), length_of(hit.normal)});
}

template <int D>
[[nodiscard]] graze::Ray<D, Real> draw_ray(Input& in) {
    in.say("ray");
    graze::Ray<D, Real> ray{in.point<D>(), in.point<D>()};
    if (in.one_in(4)) ray.max_t = in.one_in(4) ? infinity : in.factor();
    return ray;
}

/// `graze::separation`'s distance, compiled once for all targets.
template <int D>
[[nodiscard]] double distance_of(const Specimen<D>& a, const Specimen<D>& b);

/// Runs one query or a few, as the input chooses, and checks what is promised of the answers.
template <int D>
void check_queries(Input& in, const Specimen<D>& a, const Specimen<D>& b);

} // namespace fuzz
