#pragma once

#include <graze/cook/detail/decompose/solid.hpp>

namespace graze::detail::cook {

struct Cut {
    Plane plane;
    /// Whether the triangles in the plane all go above it, which peels off a sheet. If not, each goes with the solid
    /// that is behind it.
    bool peels = false;

    [[nodiscard]] bool puts_below(const Wide<3>& face_normal) const {
        return !peels && dot(face_normal, plane.normal) > 0;
    }
};

/// Measures the hulls of many clouds in turn.
class HullGauge {
public:
    /// A hull costs its volume plus this times its area, so that flat ones have a cost too.
    static constexpr double skin = 1e-3;

    explicit HullGauge(std::pmr::memory_resource* memory) : memory_(memory), snapped_(memory) {}

    /// If `hull` is given, it gets the vertices, and the corners of the facets. A flat one has the facets of one side.
    [[nodiscard]] double cost(PointSpan points, Polytope* hull = nullptr) {
        if (points.empty()) return 0;
        const Wide<3> center = box_of(points).center();
        // Far points move out a little more than close ones. Those along a straight edge or within a flat face, which
        // every cut makes, then fall inside, and need no exact arithmetic.
        constexpr double unit = 0x1p49;
        const auto snap = [](double x) { return static_cast<double>(static_cast<std::int64_t>(x)); };
        snapped_.clear();
        for (const Wide<3>& p : points) {
            const Wide<3> q = (p - center) * (unit + unit * 1e-4 * norm_squared(p - center));
            snapped_.push_back({snap(q.x), snap(q.y), snap(q.z)});
        }
        const auto count = static_cast<std::uint32_t>(points.size());
        SpanningSimplex simplex = spanning_simplex(snapped_.data(), count);
        // A flat cloud gets one more point, a hair above this one.
        const std::uint32_t base = simplex.corner[0];
        const auto point = [&](std::uint32_t i) { return points[i == count ? base : i]; };
        if (simplex.count == 3) {
            const Corners t{snapped_[simplex.corner[0]], snapped_[simplex.corner[1]], snapped_[simplex.corner[2]]};
            snapped_.push_back(t[0] + axis_vector<3, double>(greatest_axis(absolute(area_normal(t))), 0x1p24));
            simplex = spanning_simplex(snapped_.data(), count + 1);
        }
        if (simplex.count < 4) {
            if (hull != nullptr) hull->vertices.assign({points[simplex.corner[0]], points[simplex.corner[1]]});
            return 0;
        }

        Scratch scratch(memory_);
        const Quickhull<std::uint32_t> quick(snapped_.data(), static_cast<std::uint32_t>(snapped_.size()), simplex,
                                             scratch);
        auto* number = scratch.take_zeros<std::uint32_t>(count); // Counted from 1.
        double sum = 0;
        for (const auto& f : quick.facets()) {
            if (f.is_removed) continue;
            const Corners t{point(f.corner[0]), point(f.corner[1]), point(f.corner[2])};
            const Wide<3> area = area_normal(t);
            sum += dot(area, t[0] - center) / 6 + skin * norm(area) / 2;
            if (hull == nullptr || greater(f.corner[0], greater(f.corner[1], f.corner[2])) == count) continue;
            Polytope::Facet facet{{}, norm(area) / 2, {}};
            facet.plane.normal = unit_or(area, Wide<3>(0));
            facet.plane.offset = dot(facet.plane.normal, t[0]);
            for (std::size_t k = 0; k < 3; ++k) {
                if (number[f.corner[k]] == 0) {
                    hull->vertices.push_back(t[k]);
                    number[f.corner[k]] = static_cast<std::uint32_t>(hull->vertices.size());
                }
                facet.corner[k] = number[f.corner[k]] - 1;
            }
            hull->facets.push_back(facet);
        }
        return sum;
    }

private:
    std::pmr::memory_resource* memory_;
    Points snapped_;
};

/// Numbers keys in the order in which they first come.
class KeyNumbers {
public:
    /// For at most `limit` different keys.
    KeyNumbers(std::size_t limit, std::pmr::memory_resource* memory) : table_(std::bit_ceil(2 * limit), memory) {}

    /// That of a new key is the count of those before it.
    [[nodiscard]] std::uint32_t number(std::uint64_t key) {
        const std::size_t mask = table_.size() - 1;
        std::size_t i = static_cast<std::size_t>((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 40) & mask;
        while (table_[i].number != unused && table_[i].key != key) i = (i + 1) & mask;
        if (table_[i].number == unused) table_[i] = {key, count_++};
        return table_[i].number;
    }

private:
    static constexpr std::uint32_t unused = ~std::uint32_t{};

    struct Entry {
        std::uint64_t key = 0;
        std::uint32_t number = unused;
    };

    std::pmr::vector<Entry> table_;
    std::uint32_t count_ = 0;
};

/// A piece in few enough points to try many cuts on. Those of a dense one are clustered (Rossignac and Borrel, 1993).
struct Sketch {
    static constexpr std::size_t most_points = 400;

    struct Face {
        std::array<std::uint32_t, 3> corner;
        Wide<3> normal; ///< Twice the area.
    };

    Points points;
    std::pmr::vector<std::array<std::uint32_t, 2>> edges;
    std::pmr::vector<Face> faces;

    explicit Sketch(std::pmr::memory_resource* memory) : points(memory), edges(memory), faces(memory) {}

    /// `struts` are the ends of segments, in pairs.
    Sketch(std::span<const Corners> triangles, PointSpan struts, std::pmr::memory_resource* memory) : Sketch(memory) {
        Aabb<3, double> box{Wide<3>(largest<double>), Wide<3>(-largest<double>)};
        for (const Corners& t : triangles)
            for (const Wide<3>& p : t) box = merge(box, p);
        for (const Wide<3>& p : struts) box = merge(box, p);
        for (double side = 0x1p15; !cluster(triangles, struts, box, side, memory);) side = lesser(side * 0.8, 48.0);
    }

    void append(const Sketch& other) {
        const auto first = static_cast<std::uint32_t>(points.size());
        points.insert(points.end(), other.points.begin(), other.points.end());
        for (const auto& e : other.edges) edges.push_back({first + e[0], first + e[1]});
        for (const Face& f : other.faces)
            faces.push_back({{first + f.corner[0], first + f.corner[1], first + f.corner[2]}, f.normal});
    }

private:
    /// Keeps the outermost point in each cell of a grid. Returns false if that leaves too many.
    bool cluster(std::span<const Corners> triangles, PointSpan struts, const Aabb<3, double>& box, double side,
                 std::pmr::memory_resource* memory) {
        constexpr std::size_t most_links = 16 * most_points;
        points.clear();
        edges.clear();
        faces.clear();
        const std::size_t most = 3 * triangles.size() + struts.size() + 1;
        KeyNumbers cells(lesser(most, most_points + 4), memory);
        KeyNumbers pairs(lesser(most, most_links + 4), memory);
        KeyNumbers triples(lesser(most, most_links + 4), memory);
        const Wide<3> center = box.center();
        // A thin piece gets thin cells, which keep its two sides apart.
        const Wide<3> scale = side / greater(box.size(), Wide<3>(greatest_component(box.size()) / 4 + cut_width));

        const auto place = [&](const Wide<3>& p) {
            const Wide<3> cell = (p - box.min) * scale + 0.5;
            const auto whole = [](double x) { return std::uint64_t{static_cast<std::uint32_t>(x)}; };
            const std::uint32_t n = cells.number(whole(cell.x) << 40 | whole(cell.y) << 20 | whole(cell.z));
            if (n == points.size()) points.push_back(p);
            else if (norm_squared(p - center) > norm_squared(points[n] - center)) points[n] = p;
            return n;
        };
        const auto link = [&](std::uint32_t a, std::uint32_t b) {
            if (a != b && pairs.number(std::uint64_t{lesser(a, b)} << 20 | greater(a, b)) == edges.size())
                edges.push_back({a, b});
        };
        const auto is_full = [&] {
            return points.size() > most_points || greater(edges.size(), faces.size()) > most_links;
        };
        for (const Corners& t : triangles) {
            const std::uint32_t a = place(t[0]);
            const std::uint32_t b = place(t[1]);
            const std::uint32_t c = place(t[2]);
            link(a, b);
            link(b, c);
            link(c, a);
            if (a != b && b != c && c != a &&
                triples.number(std::uint64_t{a} << 40 | std::uint64_t{b} << 20 | c) == faces.size())
                faces.push_back({{a, b, c}, area_normal(t)});
            if (is_full()) return false;
        }
        for (std::size_t i = 0; i < struts.size(); i += 2) {
            const std::uint32_t a = place(struts[i]);
            link(a, place(struts[i + 1]));
            if (is_full()) return false;
        }
        return true;
    }
};

} // namespace graze::detail::cook
