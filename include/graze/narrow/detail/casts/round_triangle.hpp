#pragma once

#include <graze/narrow/detail/casts/capsule_side.hpp>

// Balls and capsules swept at a triangle in 3D. A capsule or ball counts as a rounded triangle with no area.

namespace graze::detail {

struct RoundTriangle {
    Wide<3> a, b, c;
    double radius;
};

GRAZE_DETAIL_BEGIN_ISA

/// A triangle as seen from a core's start, with the core's radius. Results are on the bare triangle.
class BallAtTriangle {
public:
    GRAZE_DETAIL_INLINE BallAtTriangle(const Wide<3>& a, const Wide<3>& ab, const Wide<3>& ac, double radius,
                                       const Sweep<3>& sweep, double doubt)
        : corners(a, a + ab, a + ac), edges(ab, ac - ab, -ac), first(a), normal(cross(ab, ac)), area(norm(normal)),
          radius_(radius), sweep_(sweep), doubt_(doubt) {}

    /// Whether a point is straight above or below the triangle.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_over(const Wide<3>& point) const {
        return (dot(cross(FourVecs(normal), edges), FourVecs(point) - corners) >= 0.0).bits() == 15;
    }

    /// What the triangle's plane says of a ball, and of all that is no nearer to it. Nothing, if the edges must decide.
    [[nodiscard]] GRAZE_DETAIL_INLINE std::optional<Verdict> by_face(const Wide<3>& center, double side,
                                                                     CastResult<3>& out) const {
        const double height = dot(normal, center - first) * side;
        const double gap = height - radius_ * area;
        if (!(gap > doubt_ * area)) return std::nullopt;
        const double closing = -dot(normal, sweep_.way) * side;
        if (!(closing > 0 && gap <= closing * sweep_.max_t)) return Verdict::miss;
        const double t = gap / closing;
        const Wide<3> arrived = center + sweep_.way * t;
        if (!is_over(arrived)) return std::nullopt;
        const Wide<3> inward = normal / (-side * area);
        out = {t, inward, arrived + inward * radius_};
        return Verdict::hit;
    }

    /// Enters the three edges' tubes and the three corners' balls at once.
    [[nodiscard]] GRAZE_DETAIL_INLINE Verdict by_edges(const Wide<3>& center, CastResult<3>& out) const {
        const FourVecs to = corners - center;
        const FourVecs way(sweep_.way);
        const Wide4 length_squared = dot(edges, edges);
        const Wide4 per_length = Wide4(1) / (length_squared + smallest<double>);
        const Wide4 foot = -dot(to, edges) * per_length;
        const FourVecs nearest = to + edges * clamped(foot, Wide4(0), Wide4(1));
        if ((dot(nearest, nearest) <= squared(radius_ + doubt_)).bits() != 0) return Verdict::unsure;

        const double speed_squared = norm_squared(sweep_.way);
        const FourVecs moment = cross(to, way);
        const Wide4 along = dot(to, way);
        const Wide4 room = Wide4(squared(radius_) * speed_squared) - dot(moment, moment);
        const Wide4 onto_corner =
            select((room >= 0.0) & (along > 0.0),
                   (along - root(greater(room, Wide4(0)))) * (1 / (speed_squared + 1e-150)), Wide4(never));

        const FourVecs off = cross(edges, to);
        const FourVecs across = cross(edges, way);
        const FourVecs skew = cross(off, across);
        const Wide4 across_squared = dot(across, across);
        const Wide4 left = across_squared * length_squared * squared(radius_) - dot(skew, skew);
        const Wide4 onto_edge = (dot(off, across) - root(greater(left, Wide4(0)))) / (across_squared + 1e-150);
        const Wide4 share = foot + dot(edges, way) * per_length * onto_edge;
        const auto by_edge =
            (left > 0.0) & (onto_edge > 0.0) & (share >= 0.0) & (share <= 1.0) & (onto_edge <= onto_corner);

        const Wide4 times = select(by_edge, onto_edge, onto_corner);
        const Wide4 least = times.least();
        if (!(least.first() <= sweep_.max_t)) return Verdict::miss;
        out.t = least.first();
        out.on_b = (corners + edges * select(by_edge, share, Wide4(0)))[lane_of(times, least)];
        const Wide<3> inward = out.on_b - center - sweep_.way * out.t;
        out.normal = inward / norm(inward);
        return Verdict::hit;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Verdict ball(const Wide<3>& center, CastResult<3>& out) const {
        if (area > 0) {
            const double height = dot(normal, center - first);
            if (const auto verdict = by_face(center, std::copysign(1.0, height), out)) return *verdict;
            if (std::abs(height) <= (radius_ + 2 * doubt_) * area && is_over(center)) return Verdict::unsure;
        }
        return by_edges(center, out);
    }

    FourVecs corners;
    FourVecs edges;
    Wide<3> first;
    Wide<3> normal;
    double area; ///< The normal's length.

private:
    double radius_;
    const Sweep<3>& sweep_;
    double doubt_;
};

GRAZE_DETAIL_END_ISA

GRAZE_DETAIL_ON_DEMAND
[[nodiscard]] GRAZE_DETAIL_OUTLINE Verdict sweep_kernel(const RoundCore<3>& core, const RoundTriangle& triangle,
                                                        const Sweep<3>& sweep, CastResult<3>& out) {
    const Wide<3> ab = triangle.b - triangle.a;
    const Wide<3> ac = triangle.c - triangle.a;
    const double radius = core.radius + triangle.radius + sweep.skin;
    const double size = component_sum(absolute(ab) + absolute(ac));
    const double range = component_sum(absolute(triangle.a - core.start) + absolute(core.axis)) + size + radius;
    const double doubt = sweep.doubt_share * range;
    const BallAtTriangle target(triangle.a - core.start, ab, ac, radius, sweep, doubt);
    // A sliver's normal is too rounded.
    if (!(radius > least_radius_share * range) ||
        (target.area > 0 && target.area * sweep.doubt_share < epsilon<double> / 8 * squared(size)))
        return Verdict::unsure;

    // Most hits on a level are of the lower end on the face.
    const double rise = dot(target.normal, core.axis);
    const double side = std::copysign(1.0, rise / 2 - dot(target.normal, target.first));
    std::optional<Verdict> verdict = target.by_face(core.axis * static_cast<double>(rise * side < 0), side, out);
    if (!verdict) {
        const auto outline = [&](const CapsuleFrame& frame, const Wide<3>& way, SideTouch& touch) GRAZE_DETAIL_LAMBDA {
            const FourVecs from = frame.of(target.corners);
            touch.add(from, from.next(), way, radius, doubt);
        };
        const auto pierced_at = [&](double& z) GRAZE_DETAIL_LAMBDA {
            // Seen edge on, it has no inside, whatever rounding says of the sides.
            if (!(squared(rise * size) > squared(radius * 1e-3 * target.area) * norm_squared(core.axis))) return false;
            z = dot(target.normal, target.first) / rise;
            return true;
        };
        verdict = sweep_capsule(core.axis, sweep, out, outline, pierced_at,
                                [&](const Wide<3>& end) GRAZE_DETAIL_LAMBDA { return target.ball(end, out); });
    }
    if (verdict == Verdict::hit) out.on_b += core.start - out.normal * triangle.radius;
    return *verdict;
}

} // namespace graze::detail
