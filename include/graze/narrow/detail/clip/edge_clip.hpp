#pragma once

#include <graze/core/detail/simd/packed.hpp>
#include <graze/narrow/detail/clip/contact_patch.hpp>
#include <graze/shapes/detail/hull/data.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// Two edges in 2D that face each other, in the frame of the reference edge: `along` runs from its start to its end,
/// and `height` out of it. Both are counter-clockwise on their polygons, so the incident edge runs the other way.
template <class T>
struct FacingEdges {
    Vec<2, T> start;  ///< Of the reference edge, in the world.
    Vec<2, T> normal; ///< Of the reference edge, in the world.
    T length;
    Lanes<T, 4> along;  ///< Lanes 0 and 1 are the incident edge's two ends, and lanes 2 and 3 the same again.
    Lanes<T, 4> height; ///< As `along`.
    std::uint32_t reference_vertex[2];
    std::uint32_t incident_vertex[2];
    T reference_radius;
    T incident_radius;
    bool swapped; ///< Whether the reference edge is `b`'s.
};

GRAZE_DETAIL_END_ISA

/// Which two ends are nearest: twice the reference edge's, plus the incident edge's.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t nearest_ends(const FacingEdges<T>& e) {
    const Lanes<T, 4> along = e.along - Lanes<T, 4>::of(T(0), T(0), e.length, e.length);
    const Lanes<T, 4> distances = along * along + e.height * e.height;
    return lane_of(distances, distances.least());
}

/// The contact of those two ends. `corner` is the reference edge's, and `gap` runs from it to the other; both are in
/// the world.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T>
corners_contact(const FacingEdges<T>& e, std::uint32_t ends, const Vec<2, T>& corner, const Vec<2, T>& gap, T margin) {
    const T distance = norm(gap);
    const T depth = e.reference_radius + e.incident_radius - distance;
    if (!(depth >= -margin)) return std::nullopt;
    const Vec<2, T> normal = gap / distance;
    const std::uint32_t id =
        contact_id(vertex_feature(e.reference_vertex[ends / 2]), vertex_feature(e.incident_vertex[ends & 1]));
    return single_contact<2, T>(normal * (1 - 2 * static_cast<T>(e.swapped)), depth,
                                corner + normal * (e.reference_radius - depth / 2),
                                std::rotl(id, 16 * static_cast<int>(e.swapped)));
}

/// Cuts the incident edge to the reference edge's length; `tangent` is along that. If the piece that is left does not
/// come down to `separation`, within `level`, the answer is `otherwise(has_second)`, which is told whether the whole
/// piece is within the margin.
template <class T, class Otherwise>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T> clip_edges(const FacingEdges<T>& e, const Vec<2, T>& tangent,
                                                                 T separation, T margin, T level, Otherwise otherwise) {
    using L = Lanes<T, 4>;
    const L run = lane<0>(e.along) - lane<1>(e.along);
    const L rise = lane<0>(e.height) - lane<1>(e.height);
    const L along = clamped(e.along, L(0), L(e.length));
    const L height = e.height + (along - e.along) * (rise / greater(run, L(level + smallest<T>)));
    const L other_height = height.template flipped<1>();
    const T overhang = lesser(e.along.first(), e.length - e.along.template flipped<1>().first());
    const T radius = e.reference_radius + e.incident_radius;
    const T other_depth = radius - greater(height, other_height).first();
    const T width = std::abs((along - along.template flipped<1>()).first());
    const bool has_second = (other_depth + margin + level >= 0) & (width > 2 * level);
    if (!(lesser(overhang, separation + level - lesser(height, other_height).first()) >= 0))
        return otherwise(has_second);

    const T depth = greater(radius - separation, 0 - margin);
    const L lift = height * T(0.5) + (e.reference_radius - e.incident_radius) / 2;
    const L both = along * L::of(tangent.x, tangent.x, tangent.y, tangent.y) +
                   lift * L::of(e.normal.x, e.normal.x, e.normal.y, e.normal.y) +
                   L::of(e.start.x, e.start.x, e.start.y, e.start.y);
    const auto is_deeper = lane<0>(height) <= lane<1>(height);
    const L sorted = select(is_deeper, both, both.template flipped<1>());

    const unsigned deeper = ~is_deeper.bits() & 1;
    // An end that is beside a vertex of each polygon is named for b's, whichever has the reference edge.
    const T beside = static_cast<T>(naming_share) * width * (1 - 2 * static_cast<T>(e.swapped));
    const unsigned cut = (e.along * L::of(T(1), T(-1), T(0), T(0)) - L::of(e.length, T(0), T(0), T(0)) > beside).bits();
    const auto id = [&](unsigned end) GRAZE_DETAIL_LAMBDA {
        const std::uint32_t options[2] = {
            contact_id(edge_feature(e.reference_vertex[0]), vertex_feature(e.incident_vertex[end])),
            contact_id(vertex_feature(e.reference_vertex[1 - end]), edge_feature(e.incident_vertex[0]))};
        return std::rotl(options[cut >> end & 1], 16 * static_cast<int>(e.swapped));
    };
    return make_contact<2, T>(
        e.normal * (1 - 2 * static_cast<T>(e.swapped)), depth, [&](ContactPoints<2, T>& points) GRAZE_DETAIL_LAMBDA {
            points.push_back({{sorted.first(), sorted.template flipped<2>().first()}, depth, id(deeper)});
            points.push_back_if(has_second, {{sorted.template flipped<1>().first(), lane<3>(sorted).first()},
                                             clamped(other_depth, 0 - margin, depth),
                                             id(1 - deeper)});
        });
}

/// Edges that lie within this slope of each other rest on two points, even where their corners are nearest.
template <class T>
inline constexpr T side_by_side_slope = T(0.05);

/// Cuts the edges as they are seen along the normal of `corners`, which is their contact at one point.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<2, T> slanted_contact(FacingEdges<T> e, const Manifold<2, T>& corners,
                                                                       T margin, T level) {
    const Vec<2, T> tangent = perpendicular(e.normal);
    const Vec<2, T> normal = e.swapped ? -corners.normal : corners.normal;
    const T cosine = dot(normal, e.normal);
    if (!(cosine > 1 - side_by_side_slope<T>)) return corners;
    e.normal = normal;
    e.height = e.height / cosine;
    e.along = e.along - e.height * dot(normal, tangent);
    const T distance = e.reference_radius + e.incident_radius - corners.depth;
    return clip_edges(e, tangent, distance, margin, level, [&](bool) { return MaybeManifold<2, T>(corners); });
}

/// The contact of two edges. `separation` is the greatest over all axes, and was found on the reference edge.
///
/// If the piece of the incident edge that is over the reference edge comes down to `separation`, within `level`, it
/// proves that to be the true distance. If not, two corners are nearest or rounding chose an edge beside the right one,
/// and the normal and depth are those of `otherwise()`.
template <class T, class Otherwise>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T> edges_contact(const FacingEdges<T>& e, T separation, T margin,
                                                                    T level, Otherwise otherwise) {
    return clip_edges(e, perpendicular(e.normal), separation, margin, level, [&](bool has_second) GRAZE_DETAIL_LAMBDA {
        MaybeManifold<2, T> found = otherwise();
        const auto is_flat = absolute(e.height - e.height.template flipped<1>()) <
                             (e.along - e.along.template flipped<1>()) * side_by_side_slope<T>;
        if ((is_flat.bits() & static_cast<unsigned>(has_second)) != 0 && found) [[unlikely]]
            found = slanted_contact(e, *found, margin, level);
        return found;
    });
}

} // namespace graze::detail
