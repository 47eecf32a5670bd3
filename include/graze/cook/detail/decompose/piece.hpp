#pragma once

#include <graze/cook/detail/decompose/sketch.hpp>

#include <tuple>

namespace graze::detail::cook {

/// A convex region: what is below all of its planes.
using Cell = std::pmr::vector<Plane>;

/// All of a solid that is in some cells. The cells of all pieces fill the space, so their hulls miss nothing.
///
/// A corner of its hull is on the surface, or is a corner of a cell that is inside the solid. So it is enough to keep
/// the triangles, and the *struts*: the stretches of the cells' edges that are inside.
struct Piece {
    std::pmr::vector<Corners> triangles;
    std::pmr::vector<Cell> cells;
    Points struts; ///< Their ends, in pairs.
    Sketch sketch;
    Polytope hull;   ///< Of the sketch.
    double cost = 0; ///< Of that hull.

    explicit Piece(std::pmr::memory_resource* memory)
        : triangles(memory), cells(memory), struts(memory), sketch(memory), hull(memory) {}

    [[nodiscard]] bool is_empty() const { return triangles.empty() && struts.empty(); }

    /// Works out the rest from `triangles` and `cells`.
    void complete(const Solid& solid) {
        for (Cell& cell : cells) trace(cell, solid);
        std::erase_if(cells, [](const Cell& cell) { return cell.empty(); });
        measure();
    }

    void absorb(const Piece& other) {
        triangles.insert(triangles.end(), other.triangles.begin(), other.triangles.end());
        cells.insert(cells.end(), other.cells.begin(), other.cells.end());
        struts.insert(struts.end(), other.struts.begin(), other.struts.end());
        measure();
    }

    /// Adds what is on each side of a cut to `below` and `above`.
    void deal(const Cut& cut, Piece& below, Piece& above) const {
        const Plane& plane = cut.plane;
        for (const Cell& cell : cells) {
            below.cells.emplace_back(cell).push_back(plane);
            above.cells.emplace_back(cell).push_back(plane.flipped());
        }
        for (const Corners& t : triangles) {
            Wide<3> h(plane.height(t[0]), plane.height(t[1]), plane.height(t[2]));
            for (int k = 0; k < 3; ++k) h[k] = std::abs(h[k]) > cut_width ? h[k] : 0;
            if (h == Wide<3>(0)) {
                (cut.puts_below(area_normal(t)) ? below : above).triangles.push_back(t);
            } else if (greatest_component(h) <= 0 || least_component(h) >= 0) {
                (component_sum(h) < 0 ? below : above).triangles.push_back(t);
            } else {
                below.add_clipped(t, h);
                above.add_clipped(t, -h);
            }
        }
    }

    /// All the points that its part must enclose.
    [[nodiscard]] Points points() const {
        Points all(struts, memory());
        all.reserve(struts.size() + 3 * triangles.size());
        for (const Corners& t : triangles) all.insert(all.end(), t.begin(), t.end());
        return all;
    }

private:
    [[nodiscard]] std::pmr::memory_resource* memory() const { return struts.get_allocator().resource(); }

    void measure() {
        if (is_empty()) return;
        sketch = Sketch(triangles, struts, memory());
        hull = Polytope(memory());
        cost = HullGauge(memory()).cost(sketch.points, &hull);
    }

    /// The part of a triangle where the heights, given at its corners, are not above zero.
    void add_clipped(const Corners& t, const Wide<3>& heights) {
        std::array<Wide<3>, 4> kept{};
        std::size_t count = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            const double from = heights[static_cast<int>(k)];
            const double to = heights[static_cast<int>((k + 1) % 3)];
            if (from <= 0) kept[count++] = t[k];
            // Written so that both triangles at an edge get the same point.
            if (from * to < 0) kept[count++] = t[k] * (to / (to - from)) + t[(k + 1) % 3] * (from / (from - to));
        }
        for (std::size_t k = 2; k < count; ++k) triangles.push_back({kept[0], kept[k - 1], kept[k]});
    }

    /// Adds the struts of a cell, and drops the planes that have no edge of it.
    void trace(Cell& cell, const Solid& solid) {
        constexpr double slack = 1e-9;
        std::pmr::vector<char> has_edge(cell.size(), 0, memory());
        Points ends(memory());
        Points inward(memory());
        for (std::size_t i = 0; i < cell.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const std::optional<Line> line = Line::between(cell[i], cell[j]);
                if (!line) continue;
                double low = -4;
                double high = 4;
                for (const Plane& plane : cell) {
                    const double rate = dot(plane.normal, line->direction);
                    const double height = plane.height(line->origin) - slack;
                    if (height + rate * low > 0 && height + rate * high > 0) high = low;
                    else if (height + rate * low > 0) low = -height / rate;
                    else if (height + rate * high > 0) high = -height / rate;
                }
                if (high - low < 1e-7) continue;
                has_edge[i] = has_edge[j] = 1;
                ends.insert(ends.end(), {line->origin + line->direction * low, line->origin + line->direction * high});
                inward.push_back(-unit_or(cell[i].normal + cell[j].normal, Wide<3>(0)));
            }
        }

        // A cut along a side of the cell leaves nothing there, but for rounding.
        const auto is_flat_on = [&](const Plane& plane) {
            return std::all_of(ends.begin(), ends.end(), [&](auto p) { return plane.height(p) > -cut_width / 16; });
        };
        if (std::any_of(cell.begin(), cell.end(), is_flat_on)) return cell.clear();
        // An edge may lie in a face of the mesh, so it is tested from a little way into the cell.
        for (std::size_t e = 0; e < inward.size(); ++e)
            solid.add_inner_stretches(ends[2 * e], ends[2 * e + 1], inward[e] * (2 * cut_width), struts);
        std::size_t kept = 0;
        for (std::size_t i = 0; i < cell.size(); ++i)
            if (has_edge[i] != 0) cell[kept++] = cell[i];
        cell.resize(kept);
    }
};

/// The empty space in a hull, as a fixed set of probes finds it.
struct Concavity {
    Points voids;      ///< The probes that are clear of the solid.
    double amount = 0; ///< The share of the hull's cost that is wasted.
    double depth = 0;  ///< The farthest that a probe is from the solid.

    Concavity(const Polytope& hull, double cost, const Solid& solid, std::pmr::memory_resource* memory)
        : voids(memory) {
        constexpr int probes = 128;
        if (hull.facets.empty()) {
            for (const double share : {0.25, 0.5, 0.75})
                probe(hull.vertices[0] * share + hull.vertices[1] * (1 - share), solid);
            return;
        }
        const Wide<3> center = hull.center();
        const auto weight = [&](const Polytope::Facet& f) {
            return f.area * (std::abs(f.plane.height(center)) / 3 + HullGauge::skin);
        };
        double total = 0;
        for (const Polytope::Facet& f : hull.facets) total += weight(f);

        int i = 0;
        double passed = 0;
        for (const Polytope::Facet& f : hull.facets) {
            for (passed += weight(f); i < probes && (i + 0.5) / probes * total < passed; ++i) {
                // Multiples of these numbers fill a cube evenly.
                Wide<3> r = Wide<3>(0.8191725134, 0.6710436067, 0.5497004779) * (i + 1.0);
                for (int k = 0; k < 3; ++k) r[k] -= static_cast<int>(r[k]);
                const double s = root(r.x);
                const Wide<3> p = hull.vertices[f.corner[0]] * (1 - s) + hull.vertices[f.corner[1]] * (s * r.y) +
                                  hull.vertices[f.corner[2]] * (s * (1 - r.y));
                // Dents are deepest at the hull's surface, but a room is empty within.
                probe(i % 3 == 0 ? p : center + (p - center) * root(r.z), solid);
            }
        }
        amount = cost * static_cast<double>(voids.size()) / probes;
        probe_bridges(hull, solid, memory);
    }

    /// Probes miss a small hole in a large piece, but its sides face into it. So a hull that seems to be within the
    /// tolerance is also tried just off some of the triangles in it.
    void probe_sides(std::span<const Corners> triangles, const Polytope& hull, const Solid& solid, double tolerance) {
        constexpr std::size_t most_tried = 256;
        const auto holds = [&](const Wide<3>& p) {
            return std::all_of(hull.facets.begin(), hull.facets.end(),
                               [&](const Polytope::Facet& f) { return f.plane.height(p) < -cut_width; });
        };
        if (hull.facets.empty() || !holds(hull.center())) return; // It is flat.
        for (std::size_t i = 0; i < triangles.size() && depth <= tolerance; i += 1 + triangles.size() / most_tried) {
            const Corners& t = triangles[i];
            const Wide<3> step = unit_or(area_normal(t), Wide<3>(0)) * (1.5 * tolerance);
            for (const Wide<3>& p : {(t[0] + t[1] + t[2]) / 3.0 + step, (t[0] + t[1] + t[2]) / 3.0 - step})
                if (holds(p)) probe(p, solid);
        }
    }

private:
    /// A hull spans a dent with long edges, and stands off farthest near their middles.
    void probe_bridges(const Polytope& hull, const Solid& solid, std::pmr::memory_resource* memory) {
        std::pmr::vector<std::tuple<double, std::uint32_t, std::uint32_t>> edges(memory);
        for (const Polytope::Facet& f : hull.facets) {
            for (std::size_t k = 0; k < 3; ++k) {
                const std::uint32_t a = lesser(f.corner[k], f.corner[(k + 1) % 3]);
                const std::uint32_t b = greater(f.corner[k], f.corner[(k + 1) % 3]);
                edges.push_back({-norm_squared(hull.vertices[a] - hull.vertices[b]), a, b});
            }
        }
        std::sort(edges.begin(), edges.end());
        edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
        edges.resize(lesser<std::size_t>(edges.size(), 32));
        for (const auto& [length, a, b] : edges)
            depth = greater(depth, solid.gap((hull.vertices[a] + hull.vertices[b]) / 2.0));
    }

    void probe(const Wide<3>& p, const Solid& solid) {
        const double gap = solid.gap(p);
        depth = greater(depth, gap);
        if (gap > HullGauge::skin) voids.push_back(p);
    }
};

} // namespace graze::detail::cook
