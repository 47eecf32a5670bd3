#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/composite/detail/tree/sah_builder.hpp>
#include <graze/shapes/segment.hpp>

namespace graze::detail {

/// As `cross`, but zero wherever rounding leaves the sign in doubt. So no two evaluations get opposite signs, however
/// the compiler fuses them.
[[nodiscard]] inline double sure_cross(const Wide<2>& a, const Wide<2>& b) {
    const double area = cross(a, b);
    return std::abs(area) > 4 * epsilon<double> * std::abs(a.x * b.y) ? area : 0;
}

/// When a ray from the origin first touches the edge from `a` to `b`; infinite if it never does.
///
/// The side on which the ray passes a vertex depends on that vertex alone, so it cannot slip between two edges.
[[nodiscard]] inline double edge_entry(const Wide<2>& way, const Wide<2>& a, const Wide<2>& b) {
    const double side_a = sure_cross(way, a);
    const double side_b = sure_cross(way, b);
    if (lesser(side_a, side_b) > 0 || greater(side_a, side_b) < 0) return infinity<double>;
    const double area = sure_cross(a, b);
    if (area == 0 && dot(a, b) <= 0) return 0;

    const double speed_squared = norm_squared(way);
    if (!(speed_squared > 0)) return infinity<double>;
    const double nearer = lesser(dot(a, way), dot(b, way)) / speed_squared;
    const double farther = greater(dot(a, way), dot(b, way)) / speed_squared;
    const double t = side_a == side_b ? nearer : clamped(area / (side_b - side_a), nearer, farther);
    return t >= 0 ? t : infinity<double>;
}

template <class T>
class ChainData final : public Composite<2, T> {
public:
    ChainData(std::pmr::vector<Vec<2, T>>&& line, bool closed, bool one_sided)
        : Composite<2, T>(CompositeTag::chain), points(std::move(line)), is_closed(closed), is_one_sided(one_sided),
          tree_(points.get_allocator().resource()) {
        this->casts_rays = true;
    }

    [[nodiscard]] std::size_t edge_count() const { return points.size() - (is_closed ? 0 : 1); }

    [[nodiscard]] Segment<2, T> edge(std::size_t i) const {
        return {points[i], points[i + 1 == points.size() ? 0 : i + 1]};
    }

    /// Leaves out the edges of no length. False if there are no others.
    [[nodiscard]] bool index_edges() {
        SahBuilder<2, T> builder(edge_count(), points.get_allocator().resource());
        for (std::uint32_t i = 0; i < edge_count(); ++i)
            if (const Segment<2, T> e = edge(i); e.a != e.b) builder.add(i, merge(Aabb<2, T>{e.a, e.a}, e.b));
        if (builder.is_empty()) return false;
        this->bounds = builder.build_singles(tree_);
        return true;
    }

    bool parts_in(const Aabb<2, T>& box, PartVisitor<2, T> visit) const override {
        return tree_.leaves_in(box, [](TreeLink) {}, [&](TreeLink leaf) { return visit(part(leaf.first())); });
    }

    bool search(const PartSearch<2, T>& search) const override {
        return tree_.search(search, [&](TreeLink leaf) { return search.visit(part(leaf.first())); });
    }

    bool first_hit(const Ray<2, T>& ray, double, SurfaceHit<2, T>& hit) const override {
        const Wide<2> origin(ray.origin);
        const Wide<2> way(ray.direction);
        const Wide<2> slowness(inverse_of(way.x), inverse_of(way.y));
        const auto rank = [&](const Aabb<2, T>& box) {
            return box_entry(Wide<2>(box.min) - origin, Wide<2>(box.max) - origin, slowness);
        };
        double limit = lesser(ray.max_t, largest<T>);
        bool found = false;
        tree_.search(rank, limit, [&](TreeLink leaf) {
            const std::uint32_t i = leaf.first();
            const Segment<2, T> e = edge(i);
            const double t = edge_entry(way, Wide<2>(e.a) - origin, Wide<2>(e.b) - origin);
            if (!(t <= limit) || (found && t == limit)) return true;
            const Wide<2> along = Wide<2>(e.b) - Wide<2>(e.a);
            const double leaving = sure_cross(way, along);
            if (is_one_sided && !(leaving < 0)) return true;
            // A ray along an edge's line meets its end.
            const Wide<2> normal = leaving == 0 && t > 0 ? -way : perpendicular(leaving > 0 ? along : -along);
            hit = {static_cast<T>(t), Vec<2, T>(normal / greatest_component(absolute(normal))), {0, i}};
            found = true;
            limit = t;
            return t > 0;
        });
        return found;
    }

    std::pmr::vector<Vec<2, T>> points;
    bool is_closed;
    bool is_one_sided;

private:
    /// Zero stands for no motion.
    [[nodiscard]] static double inverse_of(double speed) { return std::abs(speed) >= smallest<double> ? 1 / speed : 0; }

    /// No later than a ray from the origin enters the box from `low` to `high`; infinite if it surely misses.
    [[nodiscard]] static double box_entry(const Wide<2>& low, const Wide<2>& high, const Wide<2>& slowness) {
        double enter = 0;
        double leave = largest<double>;
        for (int k = 0; k < 2; ++k) {
            if (slowness[k] != 0) {
                enter = greater(lesser(low[k] * slowness[k], high[k] * slowness[k]), enter);
                leave = lesser(greater(low[k] * slowness[k], high[k] * slowness[k]), leave);
            } else if (low[k] > 0 || high[k] < 0) {
                return infinity<double>;
            }
        }
        enter *= 1 - 16 * epsilon<double>;
        return enter <= leave ? enter : infinity<double>;
    }

    [[nodiscard]] Part<2, T> part(std::uint32_t i) const {
        const Segment<2, T> e = edge(i);
        return {Capsule<2, T>{e.a, e.b, 0}, {0, i}, {is_one_sided ? perpendicular(e.a - e.b) : Vec<2, T>(0)}, true};
    }

    WideTree<2, T> tree_;
};

} // namespace graze::detail
