#pragma once

#include <graze/narrow/detail/clip/contact_patch.hpp>
#include <graze/shapes/box.hpp>

// The contact of two boxes whose facing sides do not cover each other: corners or edges are nearest, across a gap.

namespace graze::detail {

/// The shortest way to `point` from the box between `-half` and `half`.
template <int D>
[[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> way_from_box(const Wide<D>& half, const Wide<D>& point) {
    return point - clamped(point, -half, half);
}

/// The point of an edge that is nearest to that box. The squared distance must fall at one end and rise at the other.
///
/// Its slope is linear between the places where the edge crosses the planes of the box's sides.
template <int D>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Wide<D> nearest_on_edge(const Wide<D>& half, const Wide<D>& start,
                                                           const Wide<D>& way) {
    double t[2] = {-1, 2};
    double slope[2] = {-1, 1};
    for (int i = 0; i < 2 * D + 2; ++i) {
        double here = i;
        if (const int k = i / 2 - 1; k >= 0) {
            if (component(way, k) == 0) continue;
            here = (component(half, k) * (i % 2 * 2 - 1) - component(start, k)) / component(way, k);
        }
        if (!(here > t[0] && here < t[1])) continue;
        const double rise = dot(way_from_box<D>(half, start + way * here), way);
        const int side = i < 2 ? i : static_cast<int>(rise >= 0);
        t[side] = here;
        slope[side] = rise;
    }
    return start + way * (t[0] + (t[1] - t[0]) * clamped(slope[0] / (slope[0] - slope[1] - smallest<double>), 0., 1.));
}

/// Where two boxes that do not overlap are nearest: at a corner of either, or on an edge of `b`. All is in the frame of
/// `a`.
template <int D>
struct BoxGap {
    static constexpr unsigned corners = 1U << D;

    struct Span {
        Wide<D> on_a;
        Wide<D> way; ///< To `b`.
    };

    Wide<D> half_a;
    Wide<D> half_b;
    Wide<D> center;         ///< b's.
    Matrix<D, double> axes; ///< b's.

    /// The shortest span of all. `from_corner` gets the shortest from each of b's corners, and then from each of a's.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE Span shortest(Span* from_corner) const {
        const auto to_point = [&](const Wide<D>& on_b) GRAZE_DETAIL_LAMBDA {
            return Span{clamped(on_b, -half_a, half_a), way_from_box<D>(half_a, on_b)};
        };
        Span best = to_point(center);
        const auto offer = [&](const Span& span) GRAZE_DETAIL_LAMBDA {
            if (norm_squared(span.way) < norm_squared(best.way)) best = span;
        };
        for (unsigned i = 0; i < corners; ++i) {
            const Wide<D> signs(Wide<3>(i & 1, i >> 1 & 1, i >> 2 & 1) * 2.0 - 1.0);
            const Wide<D> corner = center + axes * (half_b * signs);
            const Wide<D> own = half_a * signs;
            from_corner[i] = to_point(corner);
            from_corner[corners + i] = {own, axes * -way_from_box<D>(half_b, axes.transposed_times(own - center))};
            offer(from_corner[i]);
            offer(from_corner[corners + i]);
            // In 2D, a corner is always among the nearest points.
            if constexpr (D == 3) {
                for (int k = 0; k < D; ++k) {
                    if ((i >> k & 1) == 0) continue;
                    const Wide<D> edge = axes.column[k] * (-2 * component(half_b, k));
                    if (dot(from_corner[i].way, edge) < 0 && dot(from_corner[i ^ 1U << k].way, edge) > 0)
                        offer(to_point(nearest_on_edge<D>(half_a, corner, edge)));
                }
            }
        }
        return best;
    }

    /// The unit direction along which the gap comes to `enough`. A short span is too rounded to be square to the edge
    /// that it ends on, so this also tries it squared to each axis, and `spare`.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE Wide<D> normal(const Wide<D>& way, const Wide<D>& spare, double enough) const {
        Wide<D> best = spare;
        double widest = -largest<double>;
        for (int i = -1; i <= 2 * D && widest < enough; ++i) {
            const Wide<D> axis = i < D ? axis_vector<D, double>(i) : axes.column[i % D];
            const Wide<D> n = i == 2 * D ? spare : unit_or(way - axis * dot(axis, way), spare);
            const double gap =
                dot(center, n) - dot(absolute(n), half_a) - dot(absolute(axes.transposed_times(n)), half_b);
            if (gap > widest) best = n;
            widest = greater(gap, widest);
        }
        return best;
    }
};

/// `normal` and `separation` are from the separating axis test. They stand if the boxes are within `slack` of touching.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> box_gap_contact(Obb<D, T> a, Obb<D, T> b, Vec<D, T> normal,
                                                                       T separation, T margin, T slack) {
    using V = Vec<D, T>;
    const Matrix<D, double> frame = axes_of<double>(a.rotation);
    Matrix<D, double> axes = axes_of<double>(b.rotation);
    for (Wide<D>& axis : axes.column) axis = frame.transposed_times(axis);
    const Wide<D> push(normal * greater(0 - separation, T(0)));
    const BoxGap<D> gap{Wide<D>(a.half_extents), Wide<D>(b.half_extents),
                        frame.transposed_times(Wide<D>(b.center) - Wide<D>(a.center) + push), axes};
    typename BoxGap<D>::Span from_corner[2 * BoxGap<D>::corners];
    const auto shortest = gap.shortest(from_corner);
    const auto middle = [&](const auto& span) { return frame * (span.on_a + span.way * 0.5); };
    const V place(Wide<D>(a.center) + middle(shortest) - push * 0.5);

    const double distance = norm(shortest.way);
    if (!(separation > 0 && distance > double{slack}))
        return single_contact<D, T>(normal, greater(0 - separation, 0 - margin), place, witness_id);
    const auto depth = static_cast<T>(-distance);
    if (depth < -margin) return std::nullopt;
    // Boxes of no size have no slack, but their distance is still rounded.
    const double enough = distance - double{slack} - 16 * epsilon<double> * distance;
    const Wide<D> direction = gap.normal(shortest.way, frame.transposed_times(Wide<D>(normal)), enough);
    normal = V(frame * direction);

    if constexpr (D == 3) {
        // Two edges that run side by side touch at the corners where they start to and cease to.
        ContactPatch<3, T> patch;
        for (std::uint32_t i = 0; i < 2 * BoxGap<D>::corners; ++i) {
            const auto& span = from_corner[i];
            const auto own_depth = static_cast<T>(-dot(span.way, direction));
            if (norm(cross(span.way, direction)) <= double{slack} && own_depth + margin + slack >= 0)
                patch.add_if(true, V(middle(span)), greater(own_depth, 0 - margin), contact_id(3, vertex_feature(i)));
        }
        patch.add_if(!(patch.greatest_depth() >= depth - slack), V(middle(shortest)), depth, witness_id);
        const T size = lesser(greatest_component(a.half_extents), greatest_component(b.half_extents));
        return patch.template reduce<T>(normal, depth, a.center, slack, static_cast<T>(merge_share) * size + 2 * slack);
    } else {
        return single_contact<D, T>(normal, depth, place, witness_id);
    }
}

} // namespace graze::detail
