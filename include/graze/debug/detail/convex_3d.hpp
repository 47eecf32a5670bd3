#pragma once

#include <graze/debug/detail/pen.hpp>
#include <graze/shapes/detail/forms/convex_proxy.hpp>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

// The wireframe of a bounded convex shape in space.

namespace graze::detail {

using FaceCorners = std::span<const std::uint32_t>;

/// Corners run counter-clockwise from outside, unless the map mirrors. A triangle has two faces.
template <class T>
void for_each_face(const ConvexProxy<3, T>& m, CallRef<void(FaceCorners)> visit) {
    static constexpr std::uint32_t of_triangle[2][3] = {{0, 1, 2}, {2, 1, 0}};
    static constexpr std::uint32_t of_box[6][4] = {{0, 2, 6, 4}, {1, 5, 7, 3}, {0, 4, 5, 1},
                                                   {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 6, 7, 5}};
    if (m.source == Source::triangle) {
        for (const auto& face : of_triangle) visit(face);
    } else if (m.source == Source::box) {
        for (const auto& face : of_box) visit(face);
    } else if (m.source == Source::hull) {
        const HullData<3, T>& hull = m.hull();
        for (std::uint32_t i = 0; i < hull.face_count; ++i)
            visit({hull.face_vertices.data() + hull.face_starts[i], hull.face_starts[i + 1] - hull.face_starts[i]});
    }
}

template <class T>
void draw_ellipsoid(Pen<3, T>& pen, const Wide<3>& center, const Matrix<3, double>& axes) {
    for (int k = 0; k < 3; ++k) pen.ring(center, axes.column[k], axes.column[(k + 1) % 3]);
}

/// A core whose vertices lie in a line: a point, ball, segment or capsule.
template <class T>
void draw_rod(Pen<3, T>& pen, const ConvexProxy<3, T>& m) {
    const auto farthest_from = [&](const Wide<3>& point) {
        Wide<3> best = point;
        for (std::uint32_t i = 0; i < m.vertex_count(); ++i)
            if (norm_squared(m.vertex(i) - point) > norm_squared(best - point)) best = m.vertex(i);
        return best;
    };
    const Wide<3> b = farthest_from(m.vertex(0));
    const Wide<3> a = farthest_from(b);
    if (m.radius == 0) return a == b ? pen.mark(a) : pen.line(a, b);
    if (a == b) return draw_ellipsoid(pen, a, Matrix<3, double>::diagonal(Wide<3>(m.radius)));

    const Wide<3> axis = unit_or(b - a, Wide<3>(0, 0, 1));
    const Wide<3> u = unit_or(perpendicular(axis), axis) * m.radius;
    const Wide<3> v = cross(axis, u);
    pen.ring(a, u, v);
    pen.ring(b, u, v);
    for (const Wide<3>& side : {u, v}) {
        pen.line(a + side, b + side);
        pen.line(a - side, b - side);
        pen.arc(a, side, axis * -m.radius, pi<double>);
        pen.arc(b, side, axis * m.radius, pi<double>);
    }
}

struct FaceEdge {
    std::pair<std::uint32_t, std::uint32_t> ends; ///< Counter-clockwise about `normal`.
    Wide<3> normal;                               ///< Of its face; unit and outward.
};

/// Of the faces that have an area, in order of their ends.
template <class T>
[[nodiscard]] std::vector<FaceEdge> face_edges(const ConvexProxy<3, T>& m) {
    const bool mirrors = m.linear.determinant() < 0;
    std::vector<FaceEdge> edges;
    for_each_face(m, [&](FaceCorners face) {
        Wide<3> area(0);
        for (std::size_t i = 2; i < face.size(); ++i)
            area += cross(m.vertex(face[i - 1]) - m.vertex(face[0]), m.vertex(face[i]) - m.vertex(face[0]));
        const Wide<3> normal = unit_or(mirrors ? -area : area, Wide<3>(0));
        for (std::size_t i = 0; i < face.size() && normal != Wide<3>(0); ++i) {
            const std::uint32_t next = face[(i + 1) % face.size()];
            edges.push_back({mirrors ? std::pair(next, face[i]) : std::pair(face[i], next), normal});
        }
    });
    std::ranges::sort(edges, {}, &FaceEdge::ends);
    return edges;
}

/// Each face is lifted by the radius, and arcs join it to its neighbours.
template <class T>
void draw_rounded_polytope(Pen<3, T>& pen, const ConvexProxy<3, T>& m) {
    const std::vector<FaceEdge> edges = face_edges(m);
    if (edges.empty()) return draw_rod(pen, m);
    for (const FaceEdge& edge : edges) {
        const Wide<3> from = m.vertex(edge.ends.first);
        const Wide<3> to = m.vertex(edge.ends.second);
        const std::pair back(edge.ends.second, edge.ends.first);
        const auto twin = std::ranges::lower_bound(edges, back, {}, &FaceEdge::ends);
        const Wide<3> beyond = twin != edges.end() && twin->ends == back ? twin->normal : -edge.normal;
        const Wide<3> lift = edge.normal * m.radius;
        pen.line(from + lift, to + lift);
        pen.arc(from, lift, cross(unit_or(to - from, Wide<3>(0)), lift),
                std::atan2(norm(cross(edge.normal, beyond)), dot(edge.normal, beyond)));
    }
}

template <class T>
void draw_polytope(Pen<3, T>& pen, const ConvexProxy<3, T>& m) {
    bool has_edges = false;
    for_each_face(m, [&](FaceCorners face) {
        for (std::size_t i = 0; i < face.size(); ++i) {
            const std::uint32_t next = face[(i + 1) % face.size()];
            if (face[i] > next) continue; // The face on the other side draws it.
            has_edges |= m.vertex(face[i]) != m.vertex(next);
            pen.line(m.vertex(face[i]), m.vertex(next));
        }
    });
    if (!has_edges) draw_rod(pen, m);
}

/// The farthest points along meridians and parallels of directions, which turn with the shape. The directions keep
/// clear of the axes, where a flat side would have many farthest points.
template <class T>
void draw_by_support(Pen<3, T>& pen, const ConvexProxy<3, T>& m) {
    const Matrix<3, double> normals =
        m.linear.determinant() == 0 ? Matrix<3, double>::identity() : m.linear.cofactors();
    const auto point = [&](double longitude, double latitude) {
        const Wide<3> local(std::cos(longitude) * std::cos(latitude), std::sin(longitude) * std::cos(latitude),
                            std::sin(latitude));
        const Wide<3> direction = unit_or(normals * local, local);
        return m.support(direction).point + direction * m.radius;
    };
    if (m.radius == 0 && m.core_bounds().size() == Wide<3>(0)) return pen.mark(point(0, 0));
    const auto angle = [&](int i) { return (i % pen.segments + 0.5) * 2 * pi<double> / pen.segments; };
    for (int curve = 0; curve < 4; ++curve) {
        const double longitude = (curve + 0.5) * pi<double> / 4;
        const double latitude = (curve - 1.5) * pi<double> / 5;
        for (int i = 0; i < pen.segments; ++i) {
            // Over a pole, a meridian would cut across the middle of a flat end.
            const bool crosses_pole = (i + 1) % (pen.segments / 2) == pen.segments / 4;
            if (!crosses_pole) pen.line(point(longitude, angle(i)), point(longitude, angle(i + 1)));
            pen.line(point(angle(i), latitude), point(angle(i + 1), latitude));
        }
    }
}

template <class T>
void draw_convex(Pen<3, T>& pen, const ConvexProxy<3, T>& m) {
    if (m.has_vertices()) return m.radius > 0 ? draw_rounded_polytope(pen, m) : draw_polytope(pen, m);
    if (m.radius > 0 || m.source == Source::custom) return draw_by_support(pen, m);
    if (m.source == Source::ball) return draw_ellipsoid(pen, m.position, m.linear);

    const bool is_cylinder = m.source == Source::cylinder;
    const Wide<3> u = m.linear.column[0];
    const Wide<3> v = m.linear.column[1];
    const Wide<3> top = m.position + m.linear.column[2];
    const Wide<3> base = is_cylinder ? m.position - m.linear.column[2] : m.position;
    pen.ring(base, u, v);
    if (is_cylinder) pen.ring(top, u, v);
    for (const Wide<3>& side : {u, v, -u, -v}) pen.line(base + side, is_cylinder ? top + side : top);
}

} // namespace graze::detail
