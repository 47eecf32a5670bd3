#pragma once

#include <graze/cook/detail/fit/cloud.hpp>
#include <graze/cook/detail/fit/lowest_point.hpp>

// Takes corners off a hull without letting go of any point, as in progressive hulls (Sander and others, 2000). The two
// ends of an edge give way to one point that is outside all the facets around them, and adds the least volume.

namespace graze::detail::cook {

struct Collapse {
    double added; ///< In proportion to the volume.
    std::uint32_t a;
    std::uint32_t b;
    Wide<3> point;
};

/// One for each edge that allows it, the cheapest first.
[[nodiscard]] inline std::pmr::vector<Collapse> collapses_of(const Polytope& hull, std::pmr::memory_resource* memory) {
    std::pmr::vector<std::pmr::vector<const Polytope::Facet*>> around(hull.vertices.size(), memory);
    for (const Polytope::Facet& f : hull.facets)
        for (std::size_t k = 0; k < (f.corner[1] == f.corner[2] ? 2U : 3U); ++k) around[f.corner[k]].push_back(&f);

    std::pmr::vector<Collapse> all(memory);
    LowestPoint lowest(memory);
    const auto consider = [&](std::uint32_t a, std::uint32_t b) {
        lowest.clear();
        Wide<3> up(0);
        for (const std::uint32_t end : {a, b}) {
            for (const Polytope::Facet* f : around[end]) {
                if (end == b && std::find(f->corner.begin(), f->corner.end(), a) != f->corner.end()) continue;
                lowest.add(f->plane);
                up += f->plane.normal * f->area;
            }
        }
        const std::optional<Wide<3>> point = lowest.solve(up);
        if (!point) return;
        double added = 0;
        for (const Polytope::Facet& f : hull.facets) added += f.area * greater(f.plane.height(*point), 0.0);
        // A long spike adds little volume, but would catch on things.
        const double spike = lesser(norm(*point - hull.vertices[a]), norm(*point - hull.vertices[b]));
        all.push_back({added * (1 + spike), a, b, *point});
    };
    for (const Polytope::Facet& f : hull.facets) {
        if (f.corner[1] == f.corner[2]) consider(f.corner[0], f.corner[1]);
        else
            for (std::size_t k = 0; k < 3; ++k)
                if (f.corner[k] < f.corner[(k + 1) % 3]) consider(f.corner[k], f.corner[(k + 1) % 3]);
    }
    std::sort(all.begin(), all.end(), [](const Collapse& s, const Collapse& t) {
        return s.added != t.added ? s.added < t.added : std::pair(s.a, s.b) < std::pair(t.a, t.b);
    });
    return all;
}

/// Makes the collapses, less those next to an earlier one, and returns the points that are then left.
[[nodiscard]] inline Points after_collapses(const Polytope& hull, std::span<const Collapse> collapses,
                                            std::pmr::memory_resource* memory) {
    enum State : char { untouched, beside, gone };
    std::pmr::vector<State> states(hull.vertices.size(), untouched, memory);
    Points points(memory);
    for (const Collapse& c : collapses) {
        if (states[c.a] != untouched || states[c.b] != untouched) continue;
        for (const Polytope::Facet& f : hull.facets)
            if (std::any_of(f.corner.begin(), f.corner.end(), [&](std::uint32_t v) { return v == c.a || v == c.b; }))
                for (const std::uint32_t v : f.corner) states[v] = beside;
        states[c.a] = states[c.b] = gone;
        points.push_back(c.point);
    }
    for (std::size_t v = 0; v < states.size(); ++v)
        if (states[v] != gone) points.push_back(hull.vertices[v]);
    return points;
}

/// The plane of a facet, turned inward about the edge from `b` along `hinge`, until it touches one of the points.
/// `v` is the facet's other corner, and the facet is counter-clockwise from there. Nothing if it is a sliver.
[[nodiscard]] inline std::optional<Plane> turned_inward(const Wide<3>& v, const Wide<3>& b, const Wide<3>& hinge,
                                                        PointSpan points) {
    const Wide<3> area = cross(hinge, v - b);
    if (norm(area) < 1e-7) return {};
    const Wide<3> out = area / norm(area);
    const Wide<3> across = cross(out, hinge) / norm(hinge);
    double slope = -1;
    for (const Wide<3>& p : points)
        if (const double x = dot(across, p - b); x > 1e-7 && dot(out, p - b) > slope * x) slope = dot(out, p - b) / x;
    const Wide<3> normal = unit_or(out - across * slope, out);
    return Plane{normal, dot(normal, b)};
}

/// Collapses leave slack, since each encloses the last hull and not just the points. This moves each vertex in turn to
/// where it adds the least volume while its facets still clear them.
[[nodiscard]] inline Points tightened(const Polytope& hull, PointSpan points, std::pmr::memory_resource* memory) {
    Points moved(hull.vertices, memory);
    LowestPoint lowest(memory);
    for (std::uint32_t v = 0; v < moved.size(); ++v) {
        lowest.clear();
        Wide<3> up(0);
        bool is_free = true;
        for (const Polytope::Facet& f : hull.facets) {
            const std::size_t k = f.corner[0] == v ? 0 : f.corner[1] == v ? 1 : 2;
            if (f.corner[k] != v) continue;
            const bool is_edge = f.corner[1] == f.corner[2];
            const Wide<3> b = moved[f.corner[is_edge ? 1 - k : (k + 1) % 3]];
            const Wide<3> hinge = is_edge ? Wide<3>(0, 0, k == 0 ? 1 : -1) : moved[f.corner[(k + 2) % 3]] - b;
            const std::optional<Plane> plane = turned_inward(moved[v], b, hinge, points);
            if (plane) lowest.add(*plane);
            is_free = is_free && plane;
            up += cross(hinge, moved[v] - b);
        }
        const std::optional<Wide<3>> place = is_free ? lowest.solve(up) : std::nullopt;
        if (place && dot(up, moved[v] - *place) > 1e-3 * norm(up) * norm(moved[v] - *place)) moved[v] = *place;
    }
    return moved;
}

/// A triangle or tetrahedron around a hull: the least of those that are like one between its corners. It also serves
/// hulls such as a box, where no edge can collapse since the facets at its two ends never meet.
[[nodiscard]] inline Points simplex_around(const Polytope& hull, bool is_flat, std::pmr::memory_resource* memory) {
    const Points corners = outermost(hull.vertices, 16, memory);
    const std::size_t count = corners.size();
    Points best(memory);
    double least = largest<double>;
    const auto consider = [&](const Wide<3>& origin, const Wide<3>& x, const Wide<3>& y, const Wide<3>& z) {
        const double volume = dot(cross(x, y), z);
        if (std::abs(volume) < 1e-9) return;
        const Axes inverse{{cross(y, z) / volume, cross(z, x) / volume, cross(x, y) / volume}};
        Wide<3> low(0);
        double high = 0;
        for (const Wide<3>& v : hull.vertices) {
            const Wide<3> weights = inverse.transposed_times(v - origin);
            low = lesser(low, weights);
            high = greater(high, component_sum(weights));
        }
        const double scale = high - component_sum(low);
        const double size = std::abs(volume) * scale * scale * (is_flat ? 1 : scale);
        if (size >= least) return;
        least = size;
        const Wide<3> start = origin + Axes{{x, y, z}} * low;
        best.assign({start, start + x * scale, start + y * scale});
        if (!is_flat) best.push_back(start + z * scale);
    };
    for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            for (std::size_t c = 0; c < b; ++c) {
                const Wide<3>& p = corners[a];
                if (is_flat) consider(p, corners[b] - p, corners[c] - p, {0, 0, 1});
                for (std::size_t d = 0; d < c && !is_flat; ++d)
                    consider(p, corners[b] - p, corners[c] - p, corners[d] - p);
            }
        }
    }
    return best;
}

/// How far the rounding of a `T` may have moved a point in a cube, in the cube's unit coordinates.
template <class T>
[[nodiscard]] double rounding_in(const Frame& cube) {
    const double reach = cube.half.x > 0 ? greatest_component(absolute(cube.center)) / cube.half.x + 1 : 1;
    return greater(double{epsilon<T>} * reach, 1e-14);
}

/// At most `limit` points whose hull holds the given ones, which are about 1 in size. Corners that stand out by no more
/// than rounding go too. Points within `rounding` of a plane or line are taken to be in it.
[[nodiscard]] inline Points enclosing_corners(PointSpan given, std::size_t limit, double rounding,
                                              std::pmr::memory_resource* memory) {
    constexpr double negligible = 1e-6;
    limit = lesser<std::size_t>(limit, 256);

    // Stretching changes no ratio of volumes, and makes a plate or a rod as easy as a ball.
    Frame frame = Frame::around(given, natural_axes(given));
    if (frame.half.y <= rounding) return Points({frame.from_unit({-1, 0, 0}), frame.from_unit({1, 0, 0})}, memory);
    const bool is_flat = frame.half.z <= rounding;
    if (is_flat) frame.half.z = 0;
    const auto hull_of = is_flat ? Polytope::polygon : Polytope::solid;
    Points all(memory);
    for (const Wide<3>& p : given) all.push_back(frame.to_unit(p));
    all = hull_of(all, memory).vertices;

    const Points few = outermost(all, greater<std::size_t>(512, 4 * limit), memory);
    Polytope hull = hull_of(few, memory);
    const std::size_t fewest = is_flat ? 3 : 4;
    while (limit > fewest && hull.vertices.size() > fewest) {
        const std::pmr::vector<Collapse> collapses = collapses_of(hull, memory);
        // Small batches near the end keep the choice close to that of one at a time.
        const std::size_t surplus = hull.vertices.size() - lesser(hull.vertices.size(), limit);
        std::size_t count = lesser((surplus + 1) / 2, collapses.size());
        while (count < collapses.size() && collapses[count].added < negligible) ++count;
        if (count == 0) break;
        hull = hull_of(after_collapses(hull, std::span(collapses).first(count), memory), memory);
        if (surplus > 0 && surplus <= limit) hull = hull_of(tightened(hull, few, memory), memory);
    }
    if (hull.vertices.size() > limit) hull = hull_of(simplex_around(hull_of(few, memory), is_flat, memory), memory);

    // Takes in the points that were thinned out, and what the collapses lost to rounding.
    const Wide<3> center = hull.center();
    double scale = 1;
    for (const Polytope::Facet& f : hull.facets) {
        double top = 0;
        for (const Wide<3>& p : all) top = greater(top, f.plane.height(p));
        scale = greater(scale, 1 - top / f.plane.height(center));
    }
    for (Wide<3>& v : hull.vertices) v = frame.from_unit(center + (v - center) * scale);
    return std::move(hull.vertices);
}

} // namespace graze::detail::cook
