#pragma once

#include <graze/debug/detail/convex_2d.hpp>
#include <graze/debug/detail/convex_3d.hpp>
#include <graze/query/detail/parts/walk.hpp>

// The wireframe of any form, compiled once for each dimension and number type.

namespace graze::detail {

/// How far an endless thing is drawn, in markers, if there is no stage.
inline constexpr double endless_reach = 100;

/// In 2D the boundary, hatched on the solid side. In 3D a grid, with an arrow that points out.
template <int D, class T>
void draw_half_space(Pen<D, T>& pen, const HalfSpace<D, double>& plane) {
    const Wide<D> middle = pen.stage ? pen.stage->center() : Wide<D>(0);
    const Wide<D> center = middle + plane.normal * (plane.offset - dot(plane.normal, middle));
    const double reach = pen.stage ? norm(pen.stage->half_extents()) : endless_reach * pen.marker;
    const Wide<D> along = unit_or(perpendicular(plane.normal), plane.normal);
    const Wide<D> u = along * reach;
    if constexpr (D == 2) {
        constexpr int hatches = 24;
        pen.line(center - u, center + u);
        for (int i = -hatches; i <= hatches; ++i) {
            const Wide<2> foot = center + u * (double(i) / hatches);
            pen.line(foot, foot + (along - plane.normal) * (1.5 * pen.marker));
        }
    } else {
        constexpr int rules = 8;
        const Wide<3> v = cross(plane.normal, u);
        for (int i = -rules; i <= rules; ++i) {
            const double share = double(i) / rules;
            pen.line(center + u * share - v, center + u * share + v);
            pen.line(center + v * share - u, center + v * share + u);
        }
        pen.arrow(center, plane.normal, 4);
    }
}

/// Shows which side of a form stops things.
template <int D, class T>
void draw_front(Pen<D, T>& pen, const AnyForm<D, T>& form, const Vec<D, T>& front) {
    if (front == Vec<D, T>(0)) return;
    const Wide<D> middle = form.kind == Kind::triangle
                               ? (Wide<D>(form.triangle.a) + Wide<D>(form.triangle.b) + Wide<D>(form.triangle.c)) / 3.0
                               : Wide<D>(bounds_of(form).center());
    pen.arrow(middle, Wide<D>(front), 2);
}

template <int D, class T>
void draw_form(Pen<D, T>& pen, const AnyForm<D, T>& form) {
    if (!pen.is_going()) return;
    if (form.kind == Kind::half_space) return draw_half_space(pen, normalized(form.half_space));
    const Aabb<D, T> reach = padded(pen.view, static_cast<T>(2 * pen.marker));
    if (form.kind != Kind::parts) {
        if (boxes_meet(bounds_of(form), reach)) draw_convex(pen, proxy_of(form));
        return;
    }
    walk_box<D, T>(form.parts, reach, [&](const Part<D, T>& part) {
        draw_form(pen, part.form);
        draw_front(pen, part.form, part.front.direction);
        return pen.is_going();
    });
}

} // namespace graze::detail
