#pragma once

#include <graze/narrow/general.hpp>

namespace graze::detail {

/// Two edges in 2D that face each other, in the frame of the reference edge: `along` runs from its start to its end,
/// and `height` out of it. Both are counter-clockwise on their polygons, so the incident edge runs the other way.
template <class T>
struct FacingEdges {
    Vec<2, T> start;  ///< Of the reference edge, in the world.
    Vec<2, T> normal; ///< Of the reference edge, in the world.
    T length;
    T along[2];
    T height[2];
    std::uint32_t reference_vertex[2];
    std::uint32_t incident_vertex[2];
    T reference_radius;
    T incident_radius;
    bool swapped; ///< Whether the reference edge is `b`'s.
};

/// Cuts the incident edge to the reference edge's length. `separation` is the greatest over all axes, and was found on
/// the reference edge.
///
/// False if the piece left does not come down to `separation`, within `level`: two corners are then nearest, or
/// rounding chose an edge beside the right one. Otherwise the piece proves that `separation` is the true distance.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool clip_edges(const FacingEdges<T>& e, T separation, T margin, T level,
                                                  Manifold<2, T>& out) {
    const T span = e.along[0] - e.along[1];
    const T slope = (e.height[0] - e.height[1]) / greater(span, level + smallest<T>);
    const T along[2] = {lesser(e.along[0], e.length), greater(e.along[1], T(0))};
    const T height[2] = {e.height[0] - slope * (e.along[0] - along[0]), e.height[1] + slope * (along[1] - e.along[1])};
    if (!(along[0] >= along[1] && lesser(height[0], height[1]) <= separation + level)) return false;

    const T radius = e.reference_radius + e.incident_radius;
    const T middle = (e.reference_radius - e.incident_radius) / 2;
    const Vec<2, T> tangent = perpendicular(e.normal);
    out.normal = e.normal * (1 - 2 * static_cast<T>(e.swapped));
    out.depth = radius - separation;

    const std::uint32_t inner_ids[2] = {
        contact_id(edge_feature(e.reference_vertex[0]), vertex_feature(e.incident_vertex[0])),
        contact_id(edge_feature(e.reference_vertex[0]), vertex_feature(e.incident_vertex[1]))};
    const std::uint32_t cut_ids[2] = {
        contact_id(vertex_feature(e.reference_vertex[1]), edge_feature(e.incident_vertex[0])),
        contact_id(vertex_feature(e.reference_vertex[0]), edge_feature(e.incident_vertex[0]))};
    const std::uint32_t ids[2] = {along[0] < e.along[0] ? cut_ids[0] : inner_ids[0],
                                  along[1] > e.along[1] ? cut_ids[1] : inner_ids[1]};
    const auto point = [&](int i, T depth) {
        return ContactPoint<2, T>{e.start + tangent * along[i] + e.normal * (height[i] / 2 + middle), depth,
                                  std::rotl(ids[i], 16 * static_cast<int>(e.swapped))};
    };
    const int deeper = static_cast<int>(height[1] < height[0]);
    const T other_depth = radius - greater(height[0], height[1]);
    out.points.push_back(point(deeper, out.depth));
    out.points.push_back_if(lesser(other_depth + margin + level, along[0] - along[1] - 2 * level) >= 0 &&
                                along[0] > along[1],
                            point(1 - deeper, clamped(other_depth, 0 - margin, out.depth)));
    return true;
}

} // namespace graze::detail
