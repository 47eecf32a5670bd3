#pragma once

#include "support/cases.hpp"

#include <limits>
#include <sstream>
#include <string>

namespace reference {

/// Holds the library's answers for one pair to the accuracy that docs/queries.md promises. Each rule accepts every
/// valid way to break a tie. A rule that is broken adds a line to `faults`.
template <int D, class T>
class Judge {
public:
    explicit Judge(const Pair& pair) : a(pair.a.body<D, T>()), b(pair.b.body<D, T>()) {
        Real reach = 0;
        for (const Model* m : {&a.model, &b.model}) {
            Real width = 0;
            for (const Point n : {Point{1, 0, 0}, Point{0, 1, 0}, Point{0, 0, D - 2}}) {
                const Point high = m->is_half_space ? m->points[0] : m->support(n);
                const Point low = m->is_half_space ? m->points[0] : m->support(-n);
                reach = std::max({reach, std::abs(dot(high, n)), std::abs(dot(low, n))});
                width = std::max(width, dot(high - low, n));
            }
            if (width > 0) size = size > 0 ? std::min(size, width) : width;
        }
        reach = std::max({reach, length(point(pair.a.position)) / 2, length(point(pair.b.position)) / 2});
        const bool curved = pair.a.is_curved() || pair.b.is_curved();
        tolerance = (is_float ? (curved ? 1e-3L : 1e-4L) : (curved ? 1e-6L : 1e-9L)) * size;
        allow_for(reach);
    }

    /// Adds the rounding of coordinates as large as `reach`.
    void allow_for(Real reach) { tolerance += (is_float ? 8 : 64) * std::numeric_limits<T>::epsilon() * reach; }

    void pair_queries(T margin) {
        const Real truth = signed_distance(a.model, b.model, D);
        const auto gap = graze::separation(a.shape, b.shape);
        const Real d = gap.distance;
        // The reference may fall short but never overstates, and `separates` shows that the library does not either.
        require(d >= truth - tolerance, "distance is too low", truth - d);
        separates(gap.normal, d, {});
        on_shapes(point(gap.point_a), point(gap.point_b), 2 * tolerance, "witness");
        const Point between = point(gap.point_b) - point(gap.point_a);
        require(std::abs(length(between) - std::abs(d)) <= 2 * tolerance, "witnesses' distance", length(between) - d);

        const bool overlap = graze::overlaps(a.shape, b.shape);
        require(overlap ? d <= tolerance : d >= -tolerance, "overlaps", d);
        const auto manifold = graze::collide(a.shape, b.shape, {.margin = margin});
        require(margin != 0 || overlap == manifold.has_value(), "overlaps and collide disagree", d);
        require(manifold ? d <= margin + tolerance : d >= margin - tolerance, "collide's verdict", d);
        if (!manifold) return;
        require(-manifold->depth >= std::max(truth, d) - tolerance, "depth is not the least", manifold->depth + d);
        require(manifold->depth >= -margin, "depth is beyond the margin", manifold->depth);
        separates(manifold->normal, -manifold->depth, {});
        require(!manifold->points.empty() && manifold->points[0].depth == manifold->depth, "deepest point", 0);
        for (const auto& p : manifold->points) {
            const Point half = point(manifold->normal) * (Real{p.depth} / 2);
            require(p.depth >= -margin && p.depth <= manifold->depth, "a point's depth", p.depth);
            on_shapes(point(p.position) + half, point(p.position) - half, 2 * tolerance + angle() * length(half),
                      "contact");
        }
    }

    /// `hit` is for `a` moved by up to `way * limit`.
    void cast(const std::optional<graze::Hit<D, T>>& hit, Point way, Real limit) {
        if (!hit) {
            const Real nearest = a.model.is_half_space ? signed_distance(a.model, b.model.swept(way * -limit), D)
                                                       : signed_distance(a.model.swept(way * limit), b.model, D);
            // Where the reference may fall short, a plane from the library can still prove the miss.
            return require(nearest >= -tolerance || is_clear(way * limit), "a hit is missed", nearest);
        }
        require(hit->t >= 0 && hit->t <= limit, "t is out of range", hit->t);
        require(hit->started_inside == (hit->t == 0), "started_inside", hit->t);
        if (hit->t == 0) {
            const Real start = signed_distance(a.model, b.model, D);
            return require(start <= tolerance, "a hit at the start", start);
        }
        const Point shift = way * hit->t;
        on_shapes(point(hit->point) - shift, point(hit->point), 2 * tolerance, "hit point");
        separates(-hit->normal, 0, shift);
        require(dot(point(hit->normal), unit(way)) <= 0.05L, "the normal faces away", 0);
    }

    Body<D, T> a;
    Body<D, T> b;
    Real size = 0;
    Real tolerance = 0;
    std::string faults;

    void require(bool holds, const char* rule, Real amount) {
        if (holds) return;
        std::ostringstream line;
        line << rule << ": " << amount << " with a tolerance of " << tolerance << "; ";
        faults += line.str();
    }

private:
    static constexpr bool is_float = sizeof(T) == 4;

    [[nodiscard]] Real angle() const { return std::clamp(tolerance / size, is_float ? 1e-3L : 1e-7L, 0.05L); }

    [[nodiscard]] bool is_clear(Point way) const {
        if (a.model.is_half_space || b.model.is_half_space) return false;
        const Model path = a.model.swept(way);
        struct Exact {
            const Model* model;
            [[nodiscard]] graze::Vec<D, double> support(const graze::Vec<D, double>& n) const {
                const Point p = model->support(point(n));
                return graze::Vec<D, double>(glm::dvec3(p.x, p.y, p.z));
            }
        };
        return gap(path, b.model, unit(point(graze::separation(Exact{&path}, Exact{&b.model}).normal))) >= -tolerance;
    }

    void on_shapes(Point on_a, Point on_b, Real within, const char* rule) {
        require(std::isfinite(dot(on_a, on_b)) && !is_outside(a.model, on_a, within) &&
                    !is_outside(b.model, on_b, within),
                rule, 0);
    }

    /// The gap from `a + shift` to `b` is `distance`, along `normal` or a direction within `angle()` of it.
    void separates(const graze::Vec<D, T>& normal, Real distance, Point shift) {
        require(std::abs(length(point(normal)) - 1) <= (is_float ? 1e-5L : 1e-12L), "normal's length",
                length(point(normal)));
        const Point n = unit(point(normal));
        if (a.model.is_half_space || b.model.is_half_space) {
            const Point own = a.model.is_half_space ? a.model.axes[0] : -b.model.axes[0];
            const Real truth = signed_distance(a.model, b.model, D) - dot(shift, own);
            return require(length(n - own) <= angle() && truth >= distance - 2 * tolerance, "plane", distance - truth);
        }
        Point tilted = n;
        Real shortfall = 0;
        for (int step = 0; step < 40; ++step) {
            const Point between = b.model.support(-tilted) - a.model.support(tilted) - shift;
            shortfall = distance - dot(between, tilted);
            if (shortfall <= tolerance) return;
            const Point aside = between - tilted * dot(between, tilted);
            if (dot(aside, aside) == 0) break;
            const Point tilt = tilted + aside * ((shortfall - tolerance / 2) / dot(aside, aside)) - n;
            tilted = unit(n + tilt * std::min(1.0L, angle() / length(tilt)));
        }
        require(false, "the gap along the normal falls short", shortfall);
    }
};

} // namespace reference
