#pragma once

#include <graze/cook/detail/fit/cloud.hpp>

#include <glm/vec4.hpp>

namespace graze::detail::cook {

/// The volume of a box that is a little thicker, so that flat ones compare by their area.
[[nodiscard]] inline double box_size(const Wide<3>& half) {
    const Wide<3> padded = half + 1e-7 * greatest_component(half);
    return padded.x * padded.y * padded.z;
}

/// The least box that has the unit `z` as its last axis. One of its sides lies along an edge of the points' outline
/// (Freeman and Shapira, 1975), and the other three go round with it, as rotating calipers.
[[nodiscard]] inline Frame least_box_along(PointSpan points, const Wide<3>& z, std::pmr::memory_resource* memory) {
    const Axes view = axes_around(z);
    Points seen(memory);
    for (const Wide<3>& p : points) seen.push_back(view.transposed_times(p));
    const Polytope outline = Polytope::polygon(seen, memory);
    const Points& ring = outline.vertices;

    Wide<3> best(1, 0, 0);
    double least = largest<double>;
    std::array<std::size_t, 3> jaws{};
    for (const Polytope::Facet& edge : outline.facets) {
        const Wide<3> out = edge.plane.normal;
        const Wide<3> along(-out.y, out.x, 0);
        const auto reach = [&](std::size_t& jaw, const Wide<3>& way) {
            const auto height = [&](std::size_t i) { return dot(way, ring[i % ring.size()]); };
            // The edges' normals are exact, where the heights of two points close together are not.
            const auto climbs = [&](std::size_t i) {
                return cross(outline.facets[i % ring.size()].plane.normal, way).z > 0;
            };
            while (jaw < edge.corner[0] + ring.size() && climbs(jaw)) ++jaw;
            return height(jaw);
        };
        jaws[0] = greater<std::size_t>(jaws[0], edge.corner[0]);
        const double ahead = reach(jaws[0], along);
        jaws[1] = greater(jaws[1], jaws[0]);
        const double depth = reach(jaws[1], -out) + edge.plane.offset;
        jaws[2] = greater(jaws[2], jaws[1]);
        const double size = box_size({ahead + reach(jaws[2], -along), depth, 1});
        if (size < least) best = along;
        least = lesser(size, least);
    }
    const Wide<3> x = view * best;
    return Frame::around(points, {{x, cross(z, x), z}});
}

/// The axes of a small box around the corners of a hull. It starts from the largest faces, and from each box so found
/// turns about each of its axes for as long as that helps.
[[nodiscard]] inline Axes tight_axes(PointSpan corners, std::pmr::memory_resource* memory) {
    const Points few = outermost(corners, 512, memory);
    Frame best = Frame::around(few, Axes::identity());
    const auto descend = [&](const Wide<3>& z) {
        Frame box = least_box_along(few, z, memory);
        for (int step = 0, failures = 0; step < 16 && failures < 2; ++step) {
            const Wide<3> axis = box.axes.column[failures];
            const Frame next = least_box_along(few, axis / norm(axis), memory);
            failures = box_size(next.half) < 0.9999 * box_size(box.half) ? 0 : failures + 1;
            if (failures == 0) box = next;
        }
        // The world's own axes win unless others are clearly better.
        if (box_size(box.half) < 0.999999 * box_size(best.half)) best = box;
    };
    for (const Axes& axes : {Axes::identity(), natural_axes(few)})
        for (const Wide<3>& axis : axes.column) descend(axis);

    const Polytope hull = Polytope::solid(few, memory);
    std::pmr::vector<std::pair<double, std::size_t>> order(memory);
    for (std::size_t i = 0; i < hull.facets.size(); ++i) order.push_back({-hull.facets[i].area, i});
    std::sort(order.begin(), order.end());
    order.resize(lesser<std::size_t>(order.size(), 24));
    for (const auto& entry : order) {
        const Polytope::Facet& f = hull.facets[entry.second];
        descend(f.plane.normal);
        // The least box may rest on edges alone, as around a regular tetrahedron.
        for (std::size_t k = 0; k < 3; ++k) {
            const Wide<3> way = hull.vertices[f.corner[k]] + hull.vertices[f.corner[(k + 1) % 3]];
            if (order.size() < 24) descend(unit_or(way / 2.0 - hull.center(), f.plane.normal));
        }
    }
    return best.axes;
}

/// That of right-handed axes (Shepperd, 1978).
[[nodiscard]] inline glm::dvec4 quaternion_of(const Axes& axes) {
    const auto& [x, y, z] = axes.column;
    // Each is the quaternion times four of one of its own numbers. The longest has lost the least to rounding.
    const glm::dvec4 forms[4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                 {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                 {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                 {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    const glm::dvec4 q = forms[best_index(4, [&](std::uint32_t k) { return forms[k][static_cast<int>(k)]; })];
    return q / root(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

} // namespace graze::detail::cook
