#pragma once

#include <graze/shapes/detail/hull/outline.hpp>
#include <graze/shapes/detail/hull/surface.hpp>

namespace graze::detail {

/// The faces of a hull, as indices into the points that it was built from.
template <class Index>
struct HullFaces {
    explicit HullFaces(Scratch& scratch) : ends(scratch, 2), corners(scratch, 8), normals(scratch, 2) {}

    ScratchList<Index> ends; ///< Of each face in `corners`.
    ScratchList<Index> corners;
    ScratchList<Wide<3>> normals;

    void end_face(const Wide<3>& normal) {
        ends.push_back(corners.size());
        normals.push_back(normal);
    }
};

/// The two faces, back to back, of points that span only a plane.
template <class Index>
void add_flat_faces(const Wide<3>* points, Index count, const SpanningSimplex& simplex, HullFaces<Index>& faces,
                    Scratch& scratch) {
    const Wide<3> area = exact_normal(points[simplex.corner[0]], points[simplex.corner[1]], points[simplex.corner[2]]);
    ConvexOutline<Index> outline(scratch, count);
    for (Index i = 0; i < count; ++i) outline.add(points[i], i, area);
    const auto& ring = outline.close();
    for (const auto& corner : ring) faces.corners.push_back(corner.index);
    faces.end_face(area / norm(area));
    for (Index i = ring.size(); i-- > 0;) faces.corners.push_back(ring[i].index);
    faces.end_face(-area / norm(area));
}

/// Gathers facets into faces. A face takes in one level neighbour at a time, if that gives it a new corner and leaves
/// it convex. Its edges are thus edges of the facets, which is why the faces meet edge to edge whatever the rounding.
template <class Index>
void add_solid_faces(const HullSurface<Index>& surface, HullFaces<Index>& faces, Scratch& scratch) {
    /// Of a face, by the point that it starts at.
    struct Edge {
        Index previous;
        Index next;
        Index facet;
    };

    const auto& facets = surface.facets();
    faces.ends.reserve(facets.size());
    faces.corners.reserve(3 * facets.size());
    faces.normals.reserve(facets.size());
    const Index count = surface.seeds().size() > 0 ? surface.point_count : 0;
    bool* is_taken = scratch.take_zeros<bool>(facets.size());
    Index* face_of = scratch.take_zeros<Index>(count); // The last that it was in, counted from 1.
    Edge* rim = scratch.take<Edge>(count);
    for (const auto& entry : surface.seeds()) {
        const Index seed = entry.facet;
        if (std::exchange(is_taken[seed], true)) continue;
        const Index* corner = facets[seed].corner;
        for (unsigned k = 0; k < 3; ++k) {
            rim[corner[k]] = {corner[(k + 2) % 3], corner[(k + 1) % 3], seed};
            face_of[corner[k]] = seed + 1;
        }
        const auto is_convex = [&](Index a, Index b, Index c) {
            const Wide<3>* at = surface.points;
            return dot(cross(at[b] - at[a], at[c] - at[b]), surface.normal(seed)) >= 0;
        };
        // Growth only opens the corners wider, so an edge that cannot be crossed now never can.
        Index from = corner[0];
        for (bool is_closed = false; !is_closed;) {
            const Edge edge = rim[from];
            const unsigned k = facets[edge.facet].edge_from(from);
            const Index other = facets[edge.facet].neighbour[k];
            const Index apex = surface.apex_beyond(edge.facet, k);
            if (!is_taken[other] && face_of[apex] != seed + 1 && surface.may_cross(seed, edge.facet, k) &&
                is_convex(edge.previous, from, apex) && is_convex(apex, edge.next, rim[edge.next].next)) {
                is_taken[other] = true;
                face_of[apex] = seed + 1;
                rim[apex] = {from, edge.next, other};
                rim[from] = {edge.previous, apex, other};
                rim[edge.next].previous = apex;
            } else {
                faces.corners.push_back(std::exchange(from, edge.next));
                is_closed = from == corner[0];
            }
        }
        faces.end_face(surface.normal(seed));
    }

    for (Index f = 0; f < facets.size(); ++f) {
        if (facets[f].is_removed || is_taken[f]) continue;
        for (const Index point : facets[f].corner) faces.corners.push_back(point);
        faces.end_face(surface.normal(f));
    }
}

} // namespace graze::detail
