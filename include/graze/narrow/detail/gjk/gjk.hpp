#pragma once

#include <graze/narrow/detail/gjk/simplex.hpp>

namespace graze::detail {

/// Far above what any search needs. It ends those on NaN, and those that rounding sends in circles.
inline constexpr int gjk_step_limit = 100;

enum class GjkOutcome {
    beyond,   ///< A plane proves the target farther than `limit`.
    measured, ///< `out.distance` and `out.normal` are set, and the simplex holds the witnesses.
    reached,  ///< The simplex is within `enough` of the target, or around it.
};

/// Moves a started simplex towards `target`: GJK (Gilbert, Johnson and Keerthi, 1988).
///
/// The distance that it reports is the gap along its normal, taken from the support functions. So it never overstates.
template <int D, class T>
GRAZE_DETAIL_OUTLINE GjkOutcome gjk(const MinkowskiDifference<D, T>& shapes, const Wide<D>& target, double limit,
                                    double enough, Simplex<D>& simplex, ClosestPoints<D>& out) {
    out.distance = -largest<double>;
    out.normal = simplex.direction;
    for (int step = 0; step < gjk_step_limit; ++step) {
        if (simplex.distance <= enough) return GjkOutcome::reached;
        const SimplexVertex<D> w = shapes.inlined_support(simplex.heading);
        const double gap = dot(target - w.point, simplex.direction);
        const bool done = !(simplex.distance - gap > shapes.tolerance); // Also if sizes have overflowed.
        const bool beyond = !(gap <= limit);
        if (done || beyond) {
            out.distance = gap;
            out.normal = simplex.direction;
            return beyond ? GjkOutcome::beyond : GjkOutcome::measured;
        }
        // Only a search that may run into the limit needs to remember its best plane.
        if (step > 8 && gap > out.distance) {
            out.distance = gap;
            out.normal = simplex.direction;
        }
        simplex.add(w, target);
    }
    return simplex.distance <= enough ? GjkOutcome::reached : GjkOutcome::measured;
}

} // namespace graze::detail
