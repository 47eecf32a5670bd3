#pragma once

#include <graze/shapes/detail/hull/outline.hpp>
#include <graze/shapes/detail/hull/quickhull.hpp>

#include <array>
#include <optional>
#include <span>

namespace graze::detail::cook {

using Points = std::pmr::vector<Wide<3>>;
using PointSpan = std::span<const Wide<3>>;

/// The points for which `dot(normal, point) == offset`.
struct Plane {
    Wide<3> normal{0.0}; ///< Unit.
    double offset = 0;

    [[nodiscard]] GRAZE_DETAIL_INLINE double height(const Wide<3>& p) const { return dot(normal, p) - offset; }
    [[nodiscard]] Plane flipped() const { return {-normal, -offset}; }
};

struct Line {
    Wide<3> origin;
    Wide<3> direction; ///< Unit.

    /// Where two planes meet, from its nearest point to zero. Nothing if they are parallel, or all but.
    [[nodiscard]] static std::optional<Line> between(const Plane& a, const Plane& b) {
        const Wide<3> along = cross(a.normal, b.normal);
        const double sine = norm(along);
        if (sine < 1e-11) return {};
        const Wide<3> direction = along / sine;
        const Wide<3> foot = a.normal * a.offset;
        return Line{foot - cross(direction, a.normal) * (b.height(foot) / sine), direction};
    }
};

[[nodiscard]] inline Aabb<3, double> box_of(PointSpan points) {
    Aabb<3, double> box{points[0], points[0]};
    for (const Wide<3>& p : points) box = merge(box, p);
    return box;
}

/// The exact hull of some points, as bare facets. It costs far less than a `Hull`, which merges faces.
struct Polytope {
    struct Facet {
        Plane plane;
        double area;
        std::array<std::uint32_t, 3> corner; ///< The edge of a polygon repeats its last.
    };

    Points vertices;
    std::pmr::vector<Facet> facets;

    explicit Polytope(std::pmr::memory_resource* memory) : vertices(memory), facets(memory) {}

    /// It is empty if the points span no volume.
    [[nodiscard]] static Polytope solid(PointSpan points, std::pmr::memory_resource* memory) {
        Scratch scratch(memory);
        const Lattice<3> lattice(box_of(points));
        const auto count = static_cast<std::uint32_t>(points.size());
        Wide<3>* snapped = scratch.take<Wide<3>>(count);
        for (std::uint32_t i = 0; i < count; ++i) snapped[i] = lattice.snap(points[i]);

        Polytope result(memory);
        const SpanningSimplex simplex = spanning_simplex(snapped, count);
        if (simplex.count < 4) return result;
        const Quickhull<std::uint32_t> hull(snapped, count, simplex, scratch);
        auto* number = scratch.take_zeros<std::uint32_t>(count); // Counted from 1.
        for (const auto& f : hull.facets()) {
            if (f.is_removed) continue;
            const Wide<3> area = exact_normal(snapped[f.corner[0]], snapped[f.corner[1]], snapped[f.corner[2]]);
            const Wide<3> normal = area / norm(area);
            Facet facet{{normal, dot(normal, points[f.corner[0]])}, 0, {}};
            facet.area = norm(area) / lattice.steps_per_unit() / lattice.steps_per_unit() / 2;
            for (std::size_t k = 0; k < 3; ++k) {
                if (number[f.corner[k]] == 0) {
                    result.vertices.push_back(points[f.corner[k]]);
                    number[f.corner[k]] = static_cast<std::uint32_t>(result.vertices.size());
                }
                facet.corner[k] = number[f.corner[k]] - 1;
            }
            result.facets.push_back(facet);
        }
        return result;
    }

    /// Of the points' x and y. Its facets are its edges, counter-clockwise; a point has none.
    [[nodiscard]] static Polytope polygon(PointSpan points, std::pmr::memory_resource* memory) {
        Scratch scratch(memory);
        const Aabb<3, double> box = box_of(points);
        const Lattice<2> lattice({Wide<2>(box.min), Wide<2>(box.max)});
        ConvexOutline<std::uint32_t> outline(scratch, static_cast<std::uint32_t>(points.size()));
        for (std::uint32_t i = 0; i < points.size(); ++i) outline.add(lattice.snap(Wide<2>(points[i])), i);
        const auto& ring = outline.close();

        Polytope result(memory);
        for (std::uint32_t i = 0; i < ring.size(); ++i) {
            const Wide<3> p(Wide<2>(points[ring[i].index]), 0);
            result.vertices.push_back(p);
            const std::uint32_t next = (i + 1) % ring.size();
            if (next == i) break;
            const Wide<2> edge = ring[next].at - ring[i].at;
            const Wide<3> normal(-perpendicular(edge) / norm(edge), 0);
            result.facets.push_back({{normal, dot(normal, p)}, norm(edge) / lattice.steps_per_unit(), {i, next, next}});
        }
        return result;
    }

    /// The mean of the vertices, of which there must be some.
    [[nodiscard]] Wide<3> center() const {
        Wide<3> sum(0);
        for (const Wide<3>& v : vertices) sum += v;
        return sum / static_cast<double>(vertices.size());
    }
};

} // namespace graze::detail::cook
