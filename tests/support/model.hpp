#pragma once

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// Convex geometry by brute force in long double. It shares no code with the library. 2D shapes have z = 0.

namespace reference {

using Real = long double;

struct Point {
    Real x = 0, y = 0, z = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Point operator-(Point a) { return {-a.x, -a.y, -a.z}; }
    friend Point operator*(Point a, Real s) { return {a.x * s, a.y * s, a.z * s}; }
    friend Real dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend Point cross(Point a, Point b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    friend Real length(Point a) { return std::sqrt(dot(a, a)); }
    friend Point unit(Point a) { return dot(a, a) > 0 ? a * (1 / length(a)) : a; }
};

template <glm::length_t D, class T>
Point point(const glm::vec<D, T>& v) {
    if constexpr (D == 2) return {v.x, v.y, 0};
    else return {v.x, v.y, v.z};
}

/// The hull of `points`, of which the first `round` are ellipsoids with the half axes `axes`, grown by `radius`.
/// A half-space has one point on its boundary, and its normal as its one axis.
struct Model {
    std::vector<Point> points;
    Real radius = 0;
    std::size_t round = 0;
    std::vector<Point> axes = {};
    bool is_half_space = false;

    [[nodiscard]] Point core_support(Point n) const {
        Point out;
        Real size = 0;
        for (const Point& axis : axes) {
            out = out + axis * dot(axis, n);
            size += dot(axis, n) * dot(axis, n);
        }
        if (size > 0) out = out * (1 / std::sqrt(size));
        Point best;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Point p = i < round ? points[i] + out : points[i];
            if (i == 0 || dot(p - best, n) > 0) best = p;
        }
        return best;
    }

    [[nodiscard]] Point support(Point n) const { return core_support(n) + n * radius; }

    template <class Linear>
    void map(Linear linear, Point shift) {
        for (Point& p : points) p = linear(p) + shift;
        for (Point& axis : axes) axis = linear(axis);
    }

    /// All the space that it passes through on its way.
    [[nodiscard]] Model swept(Point way) const {
        Model path = *this;
        path.points.clear();
        path.round *= 2;
        for (const Point& p : points) path.points.insert(path.points.end(), {p, p + way});
        return path;
    }
};

/// How far `b` is beyond `a` along the unit vector `n`. The signed distance is the greatest gap.
inline Real gap(const Model& a, const Model& b, Point n) { return dot(b.support(-n) - a.support(n), n); }

/// The best direction seen so far. Its gap is never above the signed distance.
struct Search {
    const Model& a;
    const Model& b;
    Real best = -HUGE_VALL;
    Point normal = {1, 0, 0};

    bool offer(Point direction) {
        if (dot(direction, direction) == 0) return false;
        const Real value = gap(a, b, unit(direction));
        if (value <= best) return false;
        best = value;
        normal = unit(direction);
        return true;
    }

    /// Walks towards the nearest points, trying every face of the simplex at each step.
    void approach() {
        Point x = b.points[0] - a.points[0];
        std::vector<Point> simplex{x};
        for (int step = 0; step < 60 && dot(x, x) > 0; ++step) {
            offer(x);
            const Point w = b.core_support(-x) - a.core_support(x);
            const std::vector<Point> old = simplex;
            const Real before = dot(x, x);
            const auto keep = [&](Point p, std::initializer_list<Point> corners) {
                if (dot(p, p) >= dot(x, x)) return;
                x = p;
                simplex = corners;
            };
            keep(w, {w});
            for (std::size_t i = 0; i < old.size(); ++i) {
                const Point e = old[i] - w;
                if (-dot(w, e) > 0 && -dot(w, e) < dot(e, e))
                    keep(cross(cross(e, w), e) * (1 / dot(e, e)), {w, old[i]});
                for (std::size_t j = 0; j < i; ++j) {
                    const Point f = old[j] - w;
                    const Point n = cross(e, f);
                    const Real u = dot(cross(f, w), n);
                    const Real v = dot(cross(w, e), n);
                    if (u > 0 && v > 0 && u + v < dot(n, n)) keep(n * (dot(n, w) / dot(n, n)), {w, old[i], old[j]});
                }
            }
            if (dot(x, x) >= before) break;
        }
    }

    /// Every direction that is square to two chords: for polytopes in overlap, the best is among them.
    void try_all_faces(int dimension) {
        std::vector<Point> chords;
        for (const Model* m : {&a, &b})
            for (std::size_t i = 0; i < m->points.size(); ++i)
                for (std::size_t j = 0; j < i; ++j) chords.push_back(m->points[i] - m->points[j]);
        for (std::size_t i = 0; i < chords.size(); ++i) {
            for (std::size_t j = 0; j < (dimension == 2 ? 1 : i); ++j) {
                const Point n = cross(chords[i], dimension == 2 ? Point{0, 0, 1} : chords[j]);
                offer(n);
                offer(-n);
            }
        }
    }

    /// An even spread of directions, then ever smaller steps from the best.
    void climb(int dimension) {
        const auto spread = [&](int i, int count) {
            const double z = dimension == 2 ? 0 : (2.0 * (i % count) + 1) / count - 1;
            return Point{std::sqrt(1 - z * z) * std::cos(2.39996 * i), std::sqrt(1 - z * z) * std::sin(2.39996 * i), z};
        };
        for (int i = 0; i < 150; ++i) offer(spread(i, 150));
        Real step = 0.2L;
        for (int i = 0; i < 400; ++i) step *= offer(normal + spread(i, 17) * step) ? 1.5L : 0.93L;
    }
};

/// The signed distance. It is exact for shapes that are apart and for small polytopes, and else may fall short.
inline Real signed_distance(const Model& a, const Model& b, int dimension) {
    if (a.is_half_space) return dot(b.support(-a.axes[0]) - a.points[0], a.axes[0]);
    if (b.is_half_space) return signed_distance(b, a, dimension);
    Search search{a, b};
    search.approach();
    if (search.best + a.radius + b.radius > 0) return search.best;
    if (a.points.size() + b.points.size() <= (dimension == 2 ? 40U : 16U)) search.try_all_faces(dimension);
    if (a.round + b.round > 0 || a.points.size() + b.points.size() > 16 || search.best == -HUGE_VALL)
        search.climb(dimension);
    return search.best;
}

/// Whether some plane proves `p` farther than `tolerance` from the shape.
inline bool is_outside(const Model& shape, Point p, Real tolerance) {
    const Model single{{p}};
    if (shape.is_half_space) return signed_distance(shape, single, 3) > tolerance;
    Search search{shape, single};
    search.approach();
    return search.best > tolerance;
}

} // namespace reference
