#pragma once

#include <graze/core/detail/simd/packed.hpp>
#include <graze/narrow/detail/clip/feature.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// A triangle or quadrilateral as seen along a normal, with a corner and the edge after it in each lane. A triangle
/// has its first twice.
struct SeenQuad {
    using L = Packed<double>;

    L x;
    L y;
    L edge_x;
    L edge_y;
    L gap;            ///< Along the normal, from the plane of the reference to that of the incident feature.
    L rise;           ///< Of the gap, along the edge.
    unsigned corners; ///< A bit for each.

    /// `axes` are two unit vectors across the normal. The gap is the dot product of `slope` with a corner less `base`.
    GRAZE_DETAIL_INLINE SeenQuad(const Feature<3>& f, const Wide<3>& origin, const Wide<3>* axes, const Wide<3>& base,
                                 const Wide<3>& slope)
        : corners((1U << f.count) - 1) {
        const Wide<3>& last = f.point[f.count == 4 ? 3 : 0];
        const L all[3] = {L::of(f.point[0].x, f.point[1].x, f.point[2].x, last.x) - origin.x,
                          L::of(f.point[0].y, f.point[1].y, f.point[2].y, last.y) - origin.y,
                          L::of(f.point[0].z, f.point[1].z, f.point[2].z, last.z) - origin.z};
        const auto along = [&](const Wide<3>& v)
                               GRAZE_DETAIL_LAMBDA { return all[0] * v.x + all[1] * v.y + all[2] * v.z; };
        x = along(axes[0]);
        y = along(axes[1]);
        gap = along(slope) - dot(base - origin, slope);
        const auto wraps = L::of(0.0, 0.0, 0.0, 4.0) == L::of(1.0, 1.0, 1.0, static_cast<double>(f.count));
        const auto onward = [&](L v)
                                GRAZE_DETAIL_LAMBDA { return select(wraps, lane<0>(v), v.shuffled<1, 2, 3, 1>()) - v; };
        edge_x = onward(x);
        edge_y = onward(y);
        rise = onward(gap);
    }
};

GRAZE_DETAIL_END_ISA

/// Finds the corners of what two polygons of up to four corners share, with no branch on the way. They are those of
/// each within the other, and where their edges cross. Calls `add(on_incident, gap, id)` for those with a gap of at
/// most `most_gap`.
///
/// False, with none added, if a corner is within `beside` of the line of the other's edge, so that rounding may decide.
template <class Add>
[[nodiscard]] GRAZE_DETAIL_INLINE bool clip_quads(const Feature<3>& reference, const Feature<3>& incident,
                                                  const Wide<3>& normal, double beside_squared, double most_gap,
                                                  Add add) {
    using L = Packed<double>;
    Wide<3> axes[2];
    axes_across(normal, axes[0], axes[1]);
    const Wide<3>& origin = incident.point[0];
    const SeenQuad fixed(reference, origin, axes, origin, incident.area * (-1 / dot(incident.area, normal)));
    const SeenQuad cut(incident, origin, axes, reference.point[0], reference.area * (1 / dot(reference.area, normal)));
    double sides[5][4];
    fixed.x.store(sides[0]);
    fixed.y.store(sides[1]);
    fixed.edge_x.store(sides[2]);
    fixed.edge_y.store(sides[3]);
    const L side_lengths = fixed.edge_x * fixed.edge_x + fixed.edge_y * fixed.edge_y;
    const L edge_lengths = cut.edge_x * cut.edge_x + cut.edge_y * cut.edge_y;
    (side_lengths * beside_squared).store(sides[4]);
    const L edge_room = edge_lengths * beside_squared;
    // Which sign of a cross product is outside, as bits to flip.
    const unsigned fixed_turn = dot(reference.area, normal) > 0 ? 0 : 15;
    const unsigned cut_turn = dot(incident.area, normal) > 0 ? 0 : 15;

    auto is_clear = lesser(side_lengths, edge_lengths) > 4 * beside_squared;
    unsigned inside = cut.corners;
    unsigned covered = 0;
    unsigned crossings = 0;
    double shares[16];
    double gaps[16];
    for (unsigned i = 0; i < 4; ++i) {
        const L x = cut.x - sides[0][i];
        const L y = cut.y - sides[1][i];
        // How far the incident corners are left of this side, and this corner left of the incident edges.
        const L height = y * sides[2][i] - x * sides[3][i];
        const L depth = x * cut.edge_y - y * cut.edge_x;
        const L climb = cut.edge_y * sides[2][i] - cut.edge_x * sides[3][i];
        is_clear = is_clear & (height * height > sides[4][i]) & (depth * depth > edge_room);
        inside &= (height > 0.0).bits() ^ fixed_turn;
        covered |= static_cast<unsigned>(((depth > 0.0).bits() ^ cut_turn) == 15) << i;
        const L share = -height / climb;
        const L gap = cut.gap + cut.rise * share;
        const auto crosses = (greater(height * (height + climb), depth * (depth - climb)) < 0.0) & (gap <= most_gap);
        crossings |= (crosses.bits() & cut.corners) << 4 * i;
        share.store(shares + 4 * i);
        gap.store(gaps + 4 * i);
    }
    if (is_clear.bits() != 15) return false;

    double corner_gaps[8];
    cut.gap.store(corner_gaps);
    fixed.gap.store(corner_gaps + 4);
    const Feature<3>* const features[2] = {&incident, &reference};
    for (unsigned rest =
             (inside & (cut.gap <= most_gap).bits()) | (covered & fixed.corners & (fixed.gap <= most_gap).bits()) << 4;
         rest != 0; rest &= rest - 1) {
        const auto i = static_cast<unsigned>(std::countr_zero(rest));
        const unsigned owner = i / 4;
        const std::uint32_t id =
            contact_id(face_feature(features[1 - owner]->face), vertex_feature(features[owner]->vertex[i % 4]));
        add(features[owner]->point[i % 4] + normal * (corner_gaps[i] * owner), corner_gaps[i],
            std::rotl(id, static_cast<int>(16 * owner)));
    }
    for (unsigned rest = crossings & ((1U << 4 * reference.count) - 1); rest != 0; rest &= rest - 1) {
        const auto i = static_cast<unsigned>(std::countr_zero(rest));
        const Wide<3>& start = incident.point[i % 4];
        const Wide<3>& end = incident.point[(i % 4 + 1) * static_cast<unsigned>(i % 4 + 1 != incident.count)];
        add(start + (end - start) * shares[i], gaps[i],
            contact_id(edge_feature(reference.vertex[i / 4]), edge_feature(incident.vertex[i % 4])));
    }
    return true;
}

} // namespace graze::detail
