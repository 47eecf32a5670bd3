#pragma once

#include <graze/shapes/detail/hull/corners.hpp>
#include <graze/shapes/detail/hull/data.hpp>
#include <graze/shapes/detail/hull/faces.hpp>

namespace graze::detail {

/// Makes the faces anew from just the corners that they need, since a bump of rounding would split a flat side.
/// Returns false, and does nothing, if those are all the corners that there are, or lie in a line.
template <class Index>
bool add_smoothed_faces(const HullSurface<Index>& surface, HullFaces<Index>& faces, Scratch& scratch) {
    if (surface.seeds().size() == 0) return false;
    const bool* is_needed = needed_corners(surface, scratch);
    const auto has_spare_corner = [&](const auto& f) {
        return !f.is_removed && !(is_needed[f.corner[0]] && is_needed[f.corner[1]] && is_needed[f.corner[2]]);
    };
    if (std::none_of(surface.facets().begin(), surface.facets().end(), has_spare_corner)) return false;

    ScratchList<Index> sources(scratch, 32);
    for (Index i = 0; i < surface.point_count; ++i)
        if (is_needed[i]) sources.push_back(i);
    const Index count = sources.size();
    Wide<3>* points = scratch.take<Wide<3>>(count);
    for (Index i = 0; i < count; ++i) points[i] = surface.points[sources[i]];

    const SpanningSimplex simplex = spanning_simplex(points, count);
    if (simplex.count < 3) return false;
    if (simplex.count == 3) add_flat_faces(points, count, simplex, faces, scratch);
    else add_solid_faces(HullSurface<Index>(points, count, simplex, surface.flatness, scratch), faces, scratch);
    for (Index& corner : faces.corners) corner = sources[corner];
    return true;
}

/// Fills `faces`, and returns by point whether it is a vertex.
template <class Index>
[[nodiscard]] const bool* plan_hull(const Wide<3>* points, Index count, const Flatness& flatness,
                                    HullFaces<Index>& faces, Scratch& scratch) {
    bool* is_vertex = scratch.take_zeros<bool>(count);
    const SpanningSimplex simplex = spanning_simplex(points, count);
    if (simplex.count < 3) {
        for (int k = 0; k < simplex.count; ++k) is_vertex[simplex.corner[k]] = true;
    } else if (simplex.count == 3) {
        add_flat_faces(points, count, simplex, faces, scratch);
    } else {
        const HullSurface<Index> surface(points, count, simplex, flatness, scratch);
        if (add_smoothed_faces(surface, faces, scratch)) mark_exact_corners(surface, is_vertex, scratch);
        else add_solid_faces(surface, faces, scratch);
    }
    for (const Index corner : faces.corners) is_vertex[corner] = true;
    return is_vertex;
}

template <int D, class T>
[[nodiscard]] Aabb<D, double> box_around(std::span<const Vec<D, T>> cloud) {
    Aabb<D, T> box{cloud[0], cloud[0]};
    for (const Vec<D, T>& p : cloud) box = merge(box, p);
    return {Wide<D>(box.min), Wide<D>(box.max)};
}

/// Faces merge if they are flat to the rounding of their coordinates, but never beyond a small share of the hull.
/// Points that were rotated into place also carry rounding in proportion to the hull's size.
template <class T>
[[nodiscard]] Flatness flatness_of(const Aabb<3, double>& box, const Lattice<3>& lattice) {
    const double reach = greatest_component(greater(absolute(box.min), absolute(box.max))) * lattice.steps_per_unit();
    const double size = 2 * (greatest_component(box.half_extents()) * lattice.steps_per_unit());
    const double rounding = 4 * double{epsilon<T>} * (reach + size);
    return {lesser(rounding, 1e-4 * size) + 4, certain_area / double{epsilon<T>}};
}

/// From at least one finite point. `Index` is a parameter so that the builder is compiled only where it is called.
template <class T, class Index = std::uint32_t>
[[nodiscard]] std::shared_ptr<const HullData<2, T>> build_hull(std::span<const Vec<2, T>> cloud,
                                                               std::pmr::memory_resource* memory) {
    Scratch scratch(memory);
    const Lattice<2> lattice(box_around<2, T>(cloud));
    ConvexOutline<Index> outline(scratch, static_cast<Index>(cloud.size()));
    for (Index i = 0; i < cloud.size(); ++i) outline.add(lattice.snap(Wide<2>(cloud[i])), i);
    const auto& ring = outline.close();

    const Index count = ring.size();
    auto hull = HullData<2, T>::make(count, count, 0, memory);
    for (Index i = 0; i < count; ++i) hull->vertices[i] = cloud[ring[i].index];
    hull->index_vertices();
    pack_blocks(hull->normals, count, [&](std::size_t i) {
        const Wide<2> edge = ring[i + 1 == count ? 0 : i + 1].at - ring[i].at;
        return Vec<2, T>(count == 1 ? Wide<2>(1, 0) : -perpendicular(edge) / norm(edge));
    });
    hull->measure_faces();
    return hull;
}

template <class T, class Index = std::uint32_t>
[[nodiscard]] std::shared_ptr<const HullData<3, T>> build_hull(std::span<const Vec<3, T>> cloud,
                                                               std::pmr::memory_resource* memory) {
    Scratch scratch(memory);
    const Aabb<3, double> box = box_around<3, T>(cloud);
    const Lattice<3> lattice(box);
    const auto count = static_cast<Index>(cloud.size());
    Wide<3>* points = scratch.take<Wide<3>>(count);
    for (Index i = 0; i < count; ++i) points[i] = lattice.snap(Wide<3>(cloud[i]));

    HullFaces<Index> faces(scratch);
    const bool* is_vertex = plan_hull(points, count, flatness_of<T>(box, lattice), faces, scratch);
    ScratchList<Index> sources(scratch, 48);
    Index* vertex_of = scratch.take<Index>(count);
    for (Index i = 0; i < count; ++i) {
        if (!is_vertex[i]) continue;
        vertex_of[i] = sources.size();
        sources.push_back(i);
    }

    auto hull = HullData<3, T>::make(sources.size(), faces.ends.size(), faces.corners.size(), memory);
    for (Index i = 0; i < sources.size(); ++i) hull->vertices[i] = cloud[sources[i]];
    hull->index_vertices();
    pack_blocks(hull->normals, hull->face_count, [&](std::size_t i) { return Vec<3, T>(faces.normals[i]); });
    hull->measure_faces();
    hull->face_starts[0] = 0;
    for (Index i = 0; i < faces.ends.size(); ++i) hull->face_starts[i + 1] = faces.ends[i];
    for (Index i = 0; i < faces.corners.size(); ++i) hull->face_vertices[i] = vertex_of[faces.corners[i]];
    hull->measure_warp();
    return hull;
}

} // namespace graze::detail
