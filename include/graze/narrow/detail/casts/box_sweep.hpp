#pragma once

#include <graze/narrow/detail/casts/round_triangle.hpp>
#include <graze/narrow/detail/gjk/simplex.hpp>

// Boxes and triangles swept at a box: the separating axis test over time. The shapes meet when the last gap closes, if
// no other has opened again by then. A hit is sure once a point is found that is on both.

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// In the frame of the other box.
struct MovingBox {
    Wide<3> center;
    Matrix<3, double> axes;
    Wide<3> half;

    [[nodiscard]] GRAZE_DETAIL_INLINE FourVecs edges() const {
        return {axes.column[0], axes.column[1], axes.column[2]};
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE FourVecs normals() const { return edges(); }

    /// The middle of its shadow on each direction, and half the width.
    GRAZE_DETAIL_INLINE void project(const FourVecs& directions, Wide4& middle, Wide4& reach) const {
        middle = dot(directions, center);
        reach = absolute(dot(directions, axes.column[0])) * half.x +
                absolute(dot(directions, axes.column[1])) * half.y + absolute(dot(directions, axes.column[2])) * half.z;
    }

    /// The start and the run of the edge of that number which reaches farthest along `normal`.
    GRAZE_DETAIL_INLINE void leading_edge(std::uint32_t edge, const Wide<3>& normal, Wide<3>& start,
                                          Wide<3>& run) const {
        const Wide<3> corner = signed_like(half, axes.transposed_times(normal));
        start = center + axes * corner;
        run = axes.column[edge] * (-2 * component(corner, static_cast<int>(edge)));
    }

    /// A point of it, which is the nearest to `point` if that is on it.
    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> toward(const Wide<3>& point) const {
        return center + axes * clamped(axes.transposed_times(point - center), -half, half);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> support(const Wide<3>& normal) const {
        return center + axes * signed_like(half, axes.transposed_times(normal));
    }
};

/// As `MovingBox`.
struct MovingTriangle {
    Wide<3> corner[3];

    [[nodiscard]] GRAZE_DETAIL_INLINE FourVecs edges() const {
        return {corner[1] - corner[0], corner[2] - corner[1], corner[0] - corner[2]};
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE FourVecs normals() const {
        return cross(corner[1] - corner[0], corner[2] - corner[0]);
    }

    GRAZE_DETAIL_INLINE void project(const FourVecs& directions, Wide4& middle, Wide4& reach) const {
        const Wide4 a = dot(directions, corner[0]);
        const Wide4 b = dot(directions, corner[1]);
        const Wide4 c = dot(directions, corner[2]);
        const Wide4 low = lesser(lesser(a, b), c);
        reach = (greater(greater(a, b), c) - low) * 0.5;
        middle = low + reach;
    }

    GRAZE_DETAIL_INLINE void leading_edge(std::uint32_t edge, const Wide<3>&, Wide<3>& start, Wide<3>& run) const {
        start = corner[edge];
        run = corner[(edge + 1) % 3] - start;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> toward(const Wide<3>& point) const {
        const Wide<3> weights = greater(triangle_weights(corner[0], corner[1], corner[2], point), Wide<3>(0));
        const double per_whole = 1 / (component_sum(weights) + smallest<double>);
        return corner[0] + ((corner[1] - corner[0]) * weights.y + (corner[2] - corner[0]) * weights.z) * per_whole;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> support(const Wide<3>& normal) const {
        return corner[greatest_axis(Wide<3>(dot(corner[0], normal), dot(corner[1], normal), dot(corner[2], normal)))];
    }
};

/// The times at which the gaps along some directions close and open again.
struct Passing {
    Wide4 latest = 0.0;     ///< Of the closings. A direction with no gap at the start has none.
    Wide4 earliest = never; ///< Of the openings.
    Wide4 group = 0.0;      ///< Which call of `add` gave each lane of `latest`.

    GRAZE_DETAIL_INLINE void add(double number, Wide4 middle, Wide4 reach, Wide4 rate, Wide4 doubt) {
        const Wide4 ahead = middle ^ sign_bit(-rate);
        const Wide4 slowness = Wide4(1) / greater(absolute(rate), Wide4(1e-150));
        const Wide4 closes = select(ahead - reach > doubt, (ahead - reach) * slowness, Wide4(0));
        earliest = lesser((ahead + reach + doubt + 1e-100) * slowness, earliest);
        group = select(closes > latest, Wide4(number), group);
        latest = greater(closes, latest);
    }
};

GRAZE_DETAIL_END_ISA

template <class Moving>
concept BoxOrTriangle = std::same_as<Moving, MovingBox> || std::same_as<Moving, MovingTriangle>;

/// In the frame of the box. `range` bounds the coordinates.
template <BoxOrTriangle Moving>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict sweep_at_box(const Moving& moving, const Wide<3>& half, const Sweep<3>& sweep,
                                                       double range, CastResult<3>& out) {
    const double doubt = sweep.doubt_share * (range + sweep.skin);
    const FourVecs edges = moving.edges();
    const FourVecs groups[5] = {{0.0, -edges.z, edges.y},
                                {edges.z, 0.0, -edges.x},
                                {-edges.y, edges.x, 0.0},
                                {{1, 0, 0}, {0, 1, 0}, Wide<3>(0, 0, 1)},
                                moving.normals()};
    Passing passing;
    for (int i = 4; i >= 0; --i) {
        const FourVecs& directions = groups[i];
        const FourVecs sizes(absolute(directions.x), absolute(directions.y), absolute(directions.z));
        Wide4 middle;
        Wide4 reach;
        moving.project(directions, middle, reach);
        reach = reach + dot(sizes, half);
        if (sweep.skin > 0) reach = reach + root(dot(directions, directions)) * sweep.skin;
        passing.add(i, middle, reach, dot(directions, sweep.way), (sizes.x + sizes.y + sizes.z) * doubt);
    }
    const Wide4 latest = passing.latest.greatest();
    if ((latest > lesser(passing.earliest, Wide4(sweep.max_t))).bits() != 0) return Verdict::miss;
    if (!(latest.first() > 0)) return Verdict::unsure;

    const std::uint32_t lane = lane_of(passing.latest, latest) % 3;
    const auto group = static_cast<int>(FourVecs::pick(passing.group, lane));
    const Wide<3> direction = groups[group][lane];
    out.t = latest.first();
    out.normal = direction / std::copysign(norm(direction), dot(direction, sweep.way));

    const Wide<3> shift = sweep.way * out.t + out.normal * sweep.skin;
    const auto is_on_box = [&](const Wide<3>& on_moving) GRAZE_DETAIL_LAMBDA {
        out.on_b = clamped(on_moving + shift, -half, half);
        return component_sum(absolute(on_moving + shift - out.on_b)) <= doubt;
    };
    const Wide<3> corner = signed_like(half, -out.normal) - shift;
    if (group < 3) {
        Wide<3> start;
        Wide<3> run;
        moving.leading_edge(lane, out.normal, start, run);
        const Wide<3> seen = run * (1.0 - axis_vector<3, double>(group));
        if (is_on_box(start + run * clamped(dot(corner - start, seen) / norm_squared(seen), 0.0, 1.0)))
            return Verdict::hit;
    }
    if (group != 4 && is_on_box(moving.support(out.normal))) return Verdict::hit;
    if (is_on_box(moving.toward(corner))) return Verdict::hit;
    // Sides that are flush meet in many points, and going back and forth soon finds one.
    for (int step = 0; step < 3; ++step)
        if (is_on_box(moving.toward(out.on_b - shift))) return Verdict::hit;
    return Verdict::unsure;
}

GRAZE_DETAIL_ON_DEMAND
[[nodiscard]] GRAZE_DETAIL_OUTLINE Verdict sweep_kernel(const BoxFrame<3>& a, const BoxFrame<3>& b,
                                                        const Sweep<3>& in_world, CastResult<3>& out) {
    const auto turned = [&](const Wide<3>& v) GRAZE_DETAIL_LAMBDA { return b.axes.transposed_times(v); };
    const MovingBox moving{turned(a.center - b.center),
                           {{turned(a.axes.column[0]), turned(a.axes.column[1]), turned(a.axes.column[2])}},
                           a.half};
    const Sweep<3> sweep = in_world.along(turned(in_world.way));
    const Verdict verdict =
        sweep_at_box(moving, b.half, sweep, component_sum(absolute(moving.center) + a.half + b.half), out);
    if (verdict == Verdict::hit) b.to_world(out);
    return verdict;
}

/// The triangle must not be rounded.
GRAZE_DETAIL_ON_DEMAND
[[nodiscard]] GRAZE_DETAIL_OUTLINE Verdict sweep_kernel(const RoundTriangle& a, const BoxFrame<3>& b,
                                                        const Sweep<3>& in_world, CastResult<3>& out) {
    const auto seen = [&](const Wide<3>& p) GRAZE_DETAIL_LAMBDA { return b.axes.transposed_times(p - b.center); };
    const MovingTriangle moving{{seen(a.a), seen(a.b), seen(a.c)}};
    const Sweep<3> sweep = in_world.along(b.axes.transposed_times(in_world.way));
    const Wide<3> reach =
        greater(greater(absolute(moving.corner[0]), absolute(moving.corner[1])), absolute(moving.corner[2]));
    const Verdict verdict = sweep_at_box(moving, b.half, sweep, component_sum(reach + b.half), out);
    if (verdict == Verdict::hit) b.to_world(out);
    return verdict;
}

/// In 2D the four axes fill one register. The point is found by clipping the facing side of one box to the other's.
GRAZE_DETAIL_ON_DEMAND
[[nodiscard]] GRAZE_DETAIL_OUTLINE Verdict sweep_kernel(const BoxFrame<2>& a, const BoxFrame<2>& b,
                                                        const Sweep<2>& sweep, CastResult<2>& out) {
    const Wide<2>& u = a.axes.column[0];
    const Wide<2>& v = b.axes.column[0];
    const Wide4 x = Wide4::of(v.x, -v.y, u.x, -u.y);
    const Wide4 y = Wide4::of(v.y, v.x, u.y, u.x);
    const Wide<2> from = a.center - b.center;
    const Wide4 halves = Wide4::of(b.half.x, b.half.y, a.half.x, a.half.y);
    const Wide4 others = halves.flipped<2>();
    const double doubt = sweep.doubt_share * (component_sum(absolute(from) + a.half + b.half) + sweep.skin);
    const Wide4 reach =
        halves + others * std::abs(dot(u, v)) + others.flipped<1>() * std::abs(cross(u, v)) + sweep.skin;
    const Wide4 rate = x * sweep.way.x + y * sweep.way.y;
    Passing passing;
    passing.add(0, x * from.x + y * from.y, reach, rate, doubt);
    const Wide4 latest = passing.latest.greatest();
    if ((latest > lesser(passing.earliest, Wide4(sweep.max_t))).bits() != 0) return Verdict::miss;
    if (!(latest.first() > 0)) return Verdict::unsure;

    // From here on the box whose side is met is the reference, and `inward` runs into it.
    const std::uint32_t lane = lane_of(passing.latest, latest);
    const BoxFrame<2>* const boxes[2] = {&b, &a};
    const BoxFrame<2>& reference = *boxes[lane / 2];
    const BoxFrame<2>& incident = *boxes[1 - lane / 2];
    const double order = 1 - static_cast<double>(lane & 2);
    out.t = latest.first();
    out.normal = reference.axes.column[lane & 1] * std::copysign(1.0, FourVecs::pick(rate, lane));
    const Wide<2> inward = out.normal * order;
    const Wide<2> facing = incident.axes.transposed_times(inward);
    const Wide<2> corner = (from + sweep.way * out.t) * order + incident.axes * signed_like(incident.half, facing);
    const double width = component(reference.half, 1 - static_cast<int>(lane & 1));
    const double along = cross(inward, corner);
    const double excess = along - clamped(along, -width, width);
    // A corner beyond the side's end will do only if its own side is flush with that one.
    if (std::abs(excess) > doubt) {
        const double own = dot(absolute(Wide<2>(facing.y, facing.x)), incident.half);
        const double middle = cross(inward, from + sweep.way * out.t) * order;
        if (least_component(absolute(facing)) * std::abs(excess) > doubt || std::abs(middle) > width + own)
            return Verdict::unsure;
    }
    const Wide<2> on_side = corner - perpendicular(inward) * excess;
    out.on_b = b.center + on_side + (lane < 2 ? inward * sweep.skin : from + sweep.way * out.t);
    return Verdict::hit;
}

} // namespace graze::detail
