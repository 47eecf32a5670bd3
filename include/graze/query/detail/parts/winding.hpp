#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/shapes/detail/hull/lattice.hpp>

// How often a mesh winds about a point: the signed count of the triangles that a ray from it passes through. All signs
// are exact, on a lattice. A ray through an edge or a vertex is taken to lie a vanishing step beside it, the same for
// every triangle (Edelsbrunner and Muecke, 1990), so it crosses each sheet once.

namespace graze::detail {

/// Whether a lattice point in the plane of a triangle, which may have no area, is on it.
[[nodiscard]] inline bool is_on_triangle(const Wide<3>& a, const Wide<3>& b, const Wide<3>& c, const Wide<3>& p) {
    if (!contains(Aabb<3, double>{lesser(lesser(a, b), c), greater(greater(a, b), c)}, p)) return false;
    const Wide<3> u = exact_normal(a, b, p);
    const Wide<3> v = exact_normal(b, c, p);
    const Wide<3> w = exact_normal(c, a, p);
    return least_component(lesser(lesser(u, v), w) * greater(greater(u, v), w)) >= 0;
}

/// Seen from greater z, 1 if a lattice point is left of an edge, and -1 if right; 0 only if the edge is seen end on.
[[nodiscard]] inline int side_from_above(const Wide<3>& from, const Wide<3>& to, const Wide<3>& p) {
    double side = exact_area(Wide<2>(from), Wide<2>(to), Wide<2>(p));
    if (side == 0) side = from.y != to.y ? from.y - to.y : to.x - from.x;
    return static_cast<int>(side > 0) - static_cast<int>(side < 0);
}

/// Whether a finite point is on a mesh, or the mesh winds about it.
template <class T>
[[nodiscard]] bool is_enclosed(const Parts<3, T>& mesh, const Vec<3, T>& point) {
    const Wide<3> offset = Wide<3>(point) - mesh.position;
    const Wide<3> local = mesh.placing <= Parts<3, T>::Placing::shifted ? offset : mesh.inverse() * offset;
    const Aabb<3, double> all{Wide<3>(mesh.data->bounds.min), Wide<3>(mesh.data->bounds.max)};
    if (!is_finite(local) || !contains(all, local)) return false;

    // The ray takes the shortest way out of the bounds, and that becomes z.
    const int axis = greatest_axis(greater(all.min - local, local - all.max));
    const bool rises = all.max[axis] - local[axis] <= local[axis] - all.min[axis];
    const Lattice<3> lattice(all);
    const auto snapped = [&](const Wide<3>& place) {
        const Wide<3> s = lattice.snap(place);
        return Wide<3>(component(s, (axis + 1) % 3), component(s, (axis + 2) % 3),
                       component(s, axis) * (rises ? 1 : -1));
    };
    // Rounding keeps the order of numbers, so this meets every triangle that the ray does once both are snapped.
    Aabb<3, double> ray = expand(Aabb<3, double>{local, local}, 2 / lattice.steps_per_unit());
    (rises ? ray.max : ray.min)[axis] = (rises ? all.max : all.min)[axis];

    const Wide<3> p = snapped(local);
    int winding = 0;
    const auto count = [&](const Part<3, T>& part) {
        const Wide<3> a = snapped(Wide<3>(part.form.triangle.a));
        const Wide<3> b = snapped(Wide<3>(part.form.triangle.b));
        const Wide<3> c = snapped(Wide<3>(part.form.triangle.c));
        const double height = exact_volume(a, b, c, p);
        if (height == 0) return !is_on_triangle(a, b, c, p);
        const int behind = height < 0 ? 1 : -1;
        if (side_from_above(a, b, p) == behind && side_from_above(b, c, p) == behind &&
            side_from_above(c, a, p) == behind)
            winding += behind;
        return true;
    };
    const bool is_off_surface =
        mesh.data->parts_in({Vec<3, T>(greater(ray.min, all.min)), Vec<3, T>(lesser(ray.max, all.max))}, count);
    return !is_off_surface || winding != 0;
}

#define GRAZE_DETAIL_WINDING_CODE(EMIT, D) EMIT bool is_enclosed(const Parts<3, float>&, const Vec<3, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_WINDING_CODE)

} // namespace graze::detail
