#pragma once

#include <graze/narrow/detail/casts/sweep_types.hpp>

// A capsule is a row of balls, and the time at which one of them meets a convex shape is a convex function of its place
// in the row. So the capsule is first made endless, which is a 2D problem when seen along its axis. If the place that
// touches first is beyond an end, the ball at that end is the answer.

namespace graze::detail {

/// Axes in which a capsule's core runs from 0 to 1 along z, and lengths across it are true.
struct CapsuleFrame {
    Matrix<3, double> rows;

    GRAZE_DETAIL_INLINE explicit CapsuleFrame(const Wide<3>& axis) {
        // The basis of Duff and others (2017), which has no branch.
        const double per_length = 1 / norm(axis);
        const Wide<3> u = axis * per_length;
        const double sign = std::copysign(1.0, u.z);
        const double k = -1 / (sign + u.z);
        rows = {{{1 + sign * u.x * u.x * k, sign * u.x * u.y * k, -sign * u.x},
                 {u.x * u.y * k, sign + u.y * u.y * k, -u.y},
                 u * per_length}};
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> of(const Wide<3>& v) const { return rows.transposed_times(v); }
    [[nodiscard]] GRAZE_DETAIL_INLINE FourVecs of(const FourVecs& v) const {
        return {dot(v, rows.column[0]), dot(v, rows.column[1]), dot(v, rows.column[2])};
    }
};

/// The first touch of an endless capsule with an outline, in the capsule's frame.
struct SideTouch {
    double t = never;   ///< Zero if they touch already.
    Wide<3> point{0.0}; ///< On the outline.
    unsigned sides = 0; ///< Bit 0: the axis is to the left of some edge. Bit 1: to the right of one.

    /// Takes in four edges.
    GRAZE_DETAIL_INLINE void add(const FourVecs& from, const FourVecs& to, const Wide<3>& way, double radius,
                                 double doubt) {
        const FourVecs edge = to - from;
        const Wide4 length_squared = edge.x * edge.x + edge.y * edge.y;
        const Wide4 per_length = Wide4(1) / (length_squared + smallest<double>);
        const Wide4 foot = -(from.x * edge.x + from.y * edge.y) * per_length;
        const Wide4 side = from.x * edge.y - from.y * edge.x;
        sides |= static_cast<unsigned>((side > 0.0).bits() != 0) | static_cast<unsigned>((side < 0.0).bits() != 0) << 1;

        const Wide4 gap = absolute(side) - root(length_squared) * radius;
        const Wide4 closing = (edge.y * way.x - edge.x * way.y) ^ sign_bit(side);
        const Wide4 onto_edge = gap / greater(closing, Wide4(1e-150));
        const Wide4 share = foot + (edge.x * way.x + edge.y * way.y) * per_length * onto_edge;
        const auto meets_edge = (gap > 0.0) & (closing > 0.0) & (share >= 0.0) & (share <= 1.0);

        const double speed_squared = way.x * way.x + way.y * way.y;
        const Wide4 along = from.x * way.x + from.y * way.y;
        const Wide4 room = Wide4(squared(radius) * speed_squared) - squared(from.x * way.y - from.y * way.x);
        const Wide4 onto_corner =
            select((room >= 0.0) & (along > 0.0),
                   (along - root(greater(room, Wide4(0)))) * (1 / (speed_squared + 1e-150)), Wide4(never));

        const Wide4 nearest = clamped(foot, Wide4(0), Wide4(1));
        const auto touches =
            squared(from.x + edge.x * nearest) + squared(from.y + edge.y * nearest) <= squared(radius + doubt);
        const auto by_edge = meets_edge & (onto_edge <= onto_corner);
        const Wide4 times = select(touches, Wide4(0), select(by_edge, onto_edge, onto_corner));
        const Wide4 least = times.least();
        const Wide<3> found =
            (from + edge * select(touches, nearest, select(by_edge, share, Wide4(0))))[lane_of(times, least)];
        if (least.first() < t) point = found;
        t = lesser(least.first(), t);
    }
};

/// Sweeps a capsule from the origin at a convex shape. `outline(frame, way, touch)` adds the shape's outline;
/// `pierced_at(z)` says whether the endless axis passes through the shape, and sets where; `sweep_ball(center)` sweeps
/// one ball.
template <class Outline, class PiercedAt, class SweepBall>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict sweep_capsule(const Wide<3>& axis, const Sweep<3>& sweep, CastResult<3>& out,
                                                        Outline outline, PiercedAt pierced_at, SweepBall sweep_ball) {
    double end = 0;
    if (norm_squared(axis) > 1e-150) {
        const CapsuleFrame frame(axis);
        const Wide<3> way = frame.of(sweep.way);
        SideTouch touch;
        outline(frame, way, touch);
        if (touch.t > 0 && touch.sides != 3 && pierced_at(touch.point.z)) touch.t = 0;
        if (touch.t > sweep.max_t) return Verdict::miss;
        const Wide<3> there = touch.point - way * touch.t;
        if (there.z >= 0 && there.z <= 1) {
            if (touch.t == 0) return Verdict::unsure;
            const Wide<3> across = frame.rows.column[0] * there.x + frame.rows.column[1] * there.y;
            out = {touch.t, across / norm(across), sweep.way * touch.t + axis * there.z + across};
            return Verdict::hit;
        }
        end = static_cast<double>(there.z > 1);
    }
    return sweep_ball(axis * end);
}

} // namespace graze::detail
