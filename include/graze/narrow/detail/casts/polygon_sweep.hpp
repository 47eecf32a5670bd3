#pragma once

#include <graze/narrow/detail/casts/cast.hpp>
#include <graze/narrow/detail/gjk/gjk.hpp>

namespace graze::detail {

/// Sweeps any two 2D cores with vertices, rounded or not: a ray at their difference. Its two outermost vertices say
/// whether the ray hits, and each step then narrows the run of edges between them, as in Snethen's portal refinement.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Verdict sweep_polygons(const MinkowskiDifference<2, T>& shapes, const Wide<2>& way,
                                                          double skin, CastResult<2>& out) {
    const double radius = shapes.radius + skin;
    const double speed = norm(way);
    if (!(speed > 1e-20 && speed < 1e20)) return Verdict::unsure;
    SimplexVertex<2> ends[2] = {shapes.support(-perpendicular(way)), shapes.support(perpendicular(way))};
    const double cut = lesser(-cross(way, ends[0].point), cross(way, ends[1].point)) + radius * speed;
    const double doubt = 4 * shapes.slack;
    if (!(cut > doubt * speed)) return cut < -doubt * speed ? Verdict::miss : Verdict::unsure;
    // Of cores in line with the ray, the outermost vertices need not have the foremost between them.
    if (!(cross(way, ends[1].point - ends[0].point) > 16 * doubt * speed)) return Verdict::unsure;

    Wide<2> normal;
    for (int step = 0;; ++step) {
        const Wide<2> edge = ends[1].point - ends[0].point;
        const double length = norm(edge);
        const Wide<2> heading = length > shapes.noise ? -perpendicular(edge) : way;
        normal = heading * (1 / (length > shapes.noise ? length : speed));
        const SimplexVertex<2> w = shapes.inlined_support(heading);
        if (dot(w.point - ends[0].point, normal) <= shapes.noise) break;
        if (step == gjk_step_limit) return Verdict::unsure;
        ends[cross(way, w.point + normal * radius) > 0 ? 1 : 0] = w;
    }

    // The ray meets the edge, or else the arc around one of its ends.
    const Wide<2> edge = ends[1].point - ends[0].point;
    const double right = -cross(way, ends[0].point + normal * radius);
    const double share = clamped(right / greater(cross(way, edge), smallest<double>), 0.0, 1.0);
    const Wide<2> corner = ends[0].point + edge * share;
    if (radius > 0 && (share == 0 || share == 1)) {
        if (!(radius > 1e7 * shapes.noise)) return Verdict::unsure;
        const double sine = clamped(cross(way, corner) / (speed * radius), -1.0, 1.0);
        normal = (way * root(1 - sine * sine) - perpendicular(way) * sine) * (1 / speed);
    }
    const Wide<2> arrival = corner + normal * radius;
    if (!(dot(arrival, normal) < -doubt)) return Verdict::unsure;
    const Wide<2> on_b = ends[0].on_a + (ends[1].on_a - ends[0].on_a) * share - corner;
    out = {-dot(arrival, way) / squared(speed), normal, shapes.origin + on_b - normal * shapes.b.radius};
    return Verdict::hit;
}

} // namespace graze::detail
