#pragma once

#include <graze/narrow/detail/gjk/gjk.hpp>
#include <graze/narrow/detail/gjk/round_solid.hpp>

namespace graze::detail {

/// The depth of a core in a round cylinder, if the way out is straight from the axis. That is so where the core's
/// nearest point to the axis is at least as deep under both caps. The normal is from `a`.
///
/// EPA is at its slowest here, where many directions are almost as good as the best.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool under_cylinder_side(const MinkowskiDifference<3, T>& shapes, bool is_a,
                                                            ClosestPoints<3>& out) {
    const ConvexProxy<3, T>& cylinder = is_a ? shapes.a : shapes.b;
    RoundSolid solid;
    if (cylinder.source != Source::cylinder || !solid.set(cylinder, shapes.tolerance)) return false;

    MinkowskiDifference<3, T> thin = shapes;
    thin.a = {first_columns<3>(cylinder.linear.column[2]), cylinder.position, 0, Source::segment};
    thin.b = is_a ? shapes.b : shapes.a;
    const Wide<3> up = solid.cap_facing(thin.b.position);
    Simplex<3> simplex;
    simplex.start(thin.support(unit_or(thin.b.position - cylinder.position, up)), Wide<3>(0));
    if (gjk(thin, Wide<3>(0), solid.radius(), 1e-2 * solid.radius(), simplex, out) != GjkOutcome::measured)
        return false;
    simplex.witnesses(Wide<3>(0), out);
    out.distance -= solid.radius();
    if (!(solid.over_cap(solid.cap_facing(out.on_b), out.on_b) <= out.distance &&
          std::abs(dot(out.normal, cylinder.linear.column[2])) <= shapes.tiny))
        return false;
    out.on_a += out.normal * solid.radius();
    if (!is_a) out = reversed(out);
    return true;
}

} // namespace graze::detail
