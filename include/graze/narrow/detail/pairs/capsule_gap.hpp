#pragma once

#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/narrow/detail/pairs/segment_frame.hpp>
#include <graze/narrow/detail/pairs/segment_pair.hpp>
#include <graze/shapes/capsule.hpp>

// The contact of two 3D capsules that lie side by side, or whose cores all but meet.

namespace graze::detail {

/// Where two segments are nearest: at an end of either, or where they cross when seen along a normal to both.
///
/// Each of those five offers a normal and a pair of points. The answer is the normal whose gap spans some pair most
/// nearly: comparing distances would lose half the digits, and where the segments touch a pair gives no direction.
GRAZE_DETAIL_ON_DEMAND
[[nodiscard]] ClosestPoints<3> segments_closest(const SegmentFrame<3>& a, const SegmentFrame<3>& b) {
    const auto candidate = [&](const Wide<3>& normal, const Wide<3>& on_a, const Wide<3>& on_b) GRAZE_DETAIL_LAMBDA {
        return ClosestPoints<3>{dot(b.center - a.center, normal) - a.reach(normal) - b.reach(normal), normal, on_a,
                                on_b};
    };
    ClosestPoints<3> all[5];

    // Seen along `a`, it is a point, and `b` passes it in the direction `heading`.
    const Wide<3> place = a.axes.transposed_times(b.center - a.center);
    const Wide<3> slant = a.axes.transposed_times(b.axes.column[0]);
    const Wide<2> offset(place.y, place.z);
    const Wide<2> seen(slant.y, slant.z);
    const Wide<2> heading = unit_or(seen, perpendicular(unit_or(offset, Wide<2>(1, 0))));
    const Wide<2> across = perpendicular(heading) * std::copysign(1.0, cross(heading, offset));
    const double along = -dot(offset, heading) / (dot(seen, heading) + smallest<double>);
    const Wide<3> passing = b.center + b.axes.column[0] * clamped(along, -b.half_length, b.half_length);
    all[4] = candidate(a.axes * Wide<3>(0, across.x, across.y), a.way_to(passing).from, passing);

    for (int i = 0; i < 4; ++i) {
        const bool of_a = i < 2;
        const SegmentFrame<3>& own = of_a ? a : b;
        const Wide<3> end = own.center + own.axes.column[0] * (own.half_length * (i % 2 * 2 - 1));
        const auto way = (of_a ? b : a).way_to(end);
        all[i] = candidate(of_a ? -way.direction : way.direction, of_a ? end : way.from, of_a ? way.from : end);
    }

    const ClosestPoints<3>* plane = all;
    const ClosestPoints<3>* points = all;
    double least = largest<double>;
    for (const ClosestPoints<3>& p : all) {
        // Segments have no inside, so a negative gap is all error.
        const double gap = greater(p.distance, 0.0);
        for (const ClosestPoints<3>& q : all) {
            const double miss = norm_squared(q.on_b - q.on_a - p.normal * gap) + squared(gap - p.distance);
            plane = miss < least ? &p : plane;
            points = miss < least ? &q : points;
            least = lesser(miss, least);
        }
    }
    return {greater(plane->distance, 0.0), plane->normal, points->on_a, points->on_b};
}

/// The plain formula will do if the gap along its normal bears it out.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE ClosestPoints<3> cores_closest(const MinkowskiDifference<3, T>& shapes) {
    const Wide<3>& half_a = shapes.a.linear.column[0];
    const Wide<3>& half_b = shapes.b.linear.column[0];
    const SegmentPair<double> cores(pack(half_a * 2.0), pack(shapes.b.position - half_b + half_a), pack(half_b * 2.0));
    const Wide<3> way = unpack(cores.gap);
    const double length = norm(way);
    const double gap = dot(shapes.b.position, way) - std::abs(dot(half_a, way)) - std::abs(dot(half_b, way));
    if (!(length > shapes.tiny && gap >= (length - shapes.tiny) * length))
        return segments_closest(SegmentFrame<3>(shapes.a.position, half_a), SegmentFrame<3>(shapes.b.position, half_b));
    const Wide<3> on_a = unpack(cores.on_first) - half_a;
    return {gap / length, way / length, on_a, on_a + way};
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<3, T> capsule_gap_contact(Capsule<3, T> a, Capsule<3, T> b, T margin) {
    const MinkowskiDifference<3, T> shapes(a, b);
    const ClosestPoints<3> closest = cores_closest(shapes);
    if (!(closest.distance <= shapes.radius + margin + shapes.slack)) return std::nullopt;
    return manifold_at(shapes, closest, margin, [&](double level, ContactPatch<3, double>& patch) GRAZE_DETAIL_LAMBDA {
        Feature<3> of_a;
        Feature<3> of_b;
        add_segment(of_a, shapes.a);
        add_segment(of_b, shapes.b);
        Clipper<3>{of_a, of_b, closest.normal, shapes.a.radius, shapes.b.radius, margin, level, 0, patch}.segments();
    });
}

} // namespace graze::detail
