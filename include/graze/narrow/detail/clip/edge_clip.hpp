#pragma once

#include <graze/narrow/detail/clip/contact_patch.hpp>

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
/// If the piece that is left comes down to `separation`, within `level`, it proves that to be the true distance. If
/// not, two corners are nearest or rounding chose an edge beside the right one, and the answer is `otherwise()`.
template <class T, class Otherwise>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<2, T> edges_contact(const FacingEdges<T>& e, T separation, T margin,
                                                                    T level, Otherwise otherwise) {
    // Lanes 0 and 1 are the incident edge's two ends, and lanes 2 and 3 the same again.
    using L = Lanes<T, 4>;
    const L free = L::of(e.along[0], e.along[1], e.along[0], e.along[1]);
    const L free_height = L::of(e.height[0], e.height[1], e.height[0], e.height[1]);
    const T slope = (e.height[0] - e.height[1]) / greater(e.along[0] - e.along[1], level + smallest<T>);
    const L along = clamped(free, L(0), L(e.length));
    const L height = free_height + (along - free) * slope;
    const L other_height = height.template flipped<1>();
    const T overhang = lesser(e.along[0], e.length - e.along[1]);
    if (!(lesser(overhang, separation + level - lesser(height, other_height).first()) >= 0)) return otherwise();

    const T radius = e.reference_radius + e.incident_radius;
    const T depth = radius - separation;
    const T other_depth = radius - greater(height, other_height).first();
    const T width = std::abs((along - along.template flipped<1>()).first());
    const Vec<2, T> tangent = perpendicular(e.normal);
    const L lift = height * T(0.5) + (e.reference_radius - e.incident_radius) / 2;
    const L both = along * L::of(tangent.x, tangent.x, tangent.y, tangent.y) +
                   lift * L::of(e.normal.x, e.normal.x, e.normal.y, e.normal.y) +
                   L::of(e.start.x, e.start.x, e.start.y, e.start.y);
    const auto is_deeper = height.template shuffled<0, 0, 0, 0>() <= height.template shuffled<1, 1, 1, 1>();
    const L sorted = select(is_deeper, both, both.template flipped<1>());

    const unsigned deeper = ~is_deeper.bits() & 1;
    // An end that is beside a vertex of each polygon is named for b's, whichever has the reference edge.
    const T beside = static_cast<T>(naming_share) * width * (1 - 2 * static_cast<T>(e.swapped));
    const unsigned cut = (L::of(e.along[0] - e.length, -e.along[1], T(0), T(0)) > beside).bits();
    const auto id = [&](unsigned end) GRAZE_DETAIL_LAMBDA {
        const std::uint32_t options[2] = {
            contact_id(edge_feature(e.reference_vertex[0]), vertex_feature(e.incident_vertex[end])),
            contact_id(vertex_feature(e.reference_vertex[1 - end]), edge_feature(e.incident_vertex[0]))};
        return std::rotl(options[cut >> end & 1], 16 * static_cast<int>(e.swapped));
    };
    const bool has_second = (other_depth + margin + level >= 0) & (width > 2 * level);
    return make_contact<2, T>(
        e.normal * (1 - 2 * static_cast<T>(e.swapped)), depth, [&](ContactPoints<2, T>& points) GRAZE_DETAIL_LAMBDA {
            points.push_back({{sorted.first(), sorted.template flipped<2>().first()}, depth, id(deeper)});
            points.push_back_if(has_second,
                                {{sorted.template flipped<1>().first(), sorted.template shuffled<3, 3, 3, 3>().first()},
                                 clamped(other_depth, 0 - margin, depth),
                                 id(1 - deeper)});
        });
}

} // namespace graze::detail
