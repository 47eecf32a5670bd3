#pragma once

#include <graze/narrow/detail/gjk/minkowski_difference.hpp>

namespace graze::detail {

/// Mends `normal`, the cross product of two edges, if they are so nearly in line that it has cancelled. Its plane then
/// passes through all three vertices to rounding, however thin the triangle.
[[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> steadied(const Wide<3>& normal, const Wide<3>& u, const Wide<3>& v) {
    const double uu = norm_squared(u);
    const double vv = norm_squared(v);
    if (norm_squared(normal) >= 1e-4 * uu * vv) [[likely]]
        return normal;
    const Wide<3>& longer = uu > vv ? u : v;
    return normal - longer * (dot(normal, longer) / greater(uu, vv));
}

/// The weights of a triangle's vertices for the point of its plane nearest to `target`, times some positive number.
[[nodiscard]] inline Wide<3> triangle_weights(const Wide<3>& a, const Wide<3>& b, const Wide<3>& c,
                                              const Wide<3>& target) {
    const Wide<3> normal = cross(b - a, c - a);
    return {dot(cross(c - b, target - b), normal), dot(cross(a - c, target - c), normal),
            dot(cross(b - a, target - a), normal)};
}

/// The few vertices of a difference that hold the point nearest to a target, among those found so far.
///
/// Regions are told apart by signs, never by comparing distances: beside a long edge a real step changes the distance
/// by less than its rounding. Directions come from cross products, so they stay square to the simplex however near it
/// the target is.
template <int D>
struct Simplex {
    SimplexVertex<D> vertex[static_cast<unsigned>(D) + 1];
    int count;
    Wide<D> direction; ///< Unit, from the simplex to the target. Means nothing if `distance` is zero.
    double distance;
    Wide<D> heading; ///< `direction` at any length. The next support need not wait for a root and a division.

    GRAZE_DETAIL_INLINE void start(const SimplexVertex<D>& first, const Wide<D>& target) {
        vertex[0] = first;
        count = 1;
        aim(target - first.point, target - first.point);
    }

    /// `w` must reach farther along `direction` than the simplex does. Then it is part of the new one.
    GRAZE_DETAIL_INLINE void add(const SimplexVertex<D>& w, const Wide<D>& target) {
        GRAZE_ASSERT(count >= 1 && count <= D, "a vertex is added to an empty or a full simplex");
        const Wide<D> to = target - w.point;
        if (count == 1) {
            const Wide<D> edge = vertex[0].point - w.point;
            if (dot(edge, to) > 0) keep_edge(0, w, edge, to);
            else start(w, target);
        } else if (count == 2) {
            add_to_edge(w, target, to);
        } else if constexpr (D == 3) {
            add_to_triangle(w, target, to);
        }
    }

    /// Finds the nearest point again for another target. The simplex must not be full.
    void retarget(const Wide<D>& target) {
        GRAZE_ASSERT(count >= 1 && count <= D, "an empty or a full simplex is aimed anew");
        if (count == 1) return start(vertex[0], target);
        int keep = count - 1;
        if constexpr (D == 3) {
            // The vertex with the greatest weight faces no nearer edge, which is all that `add` relies on.
            if (count == 3)
                keep = greatest_axis(triangle_weights(vertex[0].point, vertex[1].point, vertex[2].point, target));
        }
        const SimplexVertex<D> w = vertex[keep];
        vertex[keep] = vertex[--count];
        add(w, target);
        if (count == 2 && dot(target - vertex[0].point, vertex[1].point - vertex[0].point) <= 0)
            start(vertex[0], target);
    }

    /// Sets the points on the two cores that make the point nearest to `target`.
    GRAZE_DETAIL_INLINE void witnesses(const Wide<D>& target, ClosestPoints<D>& out) const {
        if (count == D + 1) [[unlikely]]
            return inner_witnesses(target, out);
        Wide<D> weights(0);
        if (count == 2) {
            weights.x = share_along(0, 1, target);
        } else if constexpr (D == 3) {
            if (count == 3) weights = side_weights(target);
        }
        blend(weights, count - 1, out);
    }

private:
    /// `weights` are those of the `used` vertices after the first.
    GRAZE_DETAIL_INLINE void blend(const Wide<D>& weights, int used, ClosestPoints<D>& out) const {
        Wide<D> point = vertex[0].point;
        out.on_a = vertex[0].on_a;
        for (int i = 1; i <= D; ++i) {
            const SimplexVertex<D>& other = vertex[lesser(i, used)];
            point += (other.point - vertex[0].point) * weights[i - 1];
            out.on_a += (other.on_a - vertex[0].on_a) * weights[i - 1];
        }
        out.on_b = out.on_a - point;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE double share_along(int from, int to, const Wide<D>& target) const {
        const Wide<D> edge = vertex[to].point - vertex[from].point;
        return clamped(dot(target - vertex[from].point, edge) / (norm_squared(edge) + smallest<double>), 0.0, 1.0);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> side_weights(const Wide<3>& target) const {
        const Wide<3> areas = triangle_weights(vertex[0].point, vertex[1].point, vertex[2].point, target);
        const double longest =
            greater(norm_squared(vertex[1].point - vertex[0].point), norm_squared(vertex[2].point - vertex[0].point));
        if (least_component(areas) >= 0 && component_sum(areas) > 1e-8 * squared(longest)) [[likely]]
            return Wide<3>(areas.y, areas.z, 0) * (1 / component_sum(areas));
        return sliver_weights(target);
    }

    /// Areas are all rounding in a sliver, and say nothing of a point outside. This goes up from the longest edge
    /// towards the third vertex, then along, and compares that with each edge.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE Wide<3> sliver_weights(const Wide<3>& target) const {
        const Matrix<3, double> points{{vertex[0].point, vertex[1].point, vertex[2].point}};
        Wide<3> best(1, 0, 0);
        const auto offer = [&](int from, int to, double along, double up) {
            Wide<3> weights(up);
            weights[from] = (1 - up) * (1 - along);
            weights[to] = (1 - up) * along;
            if (norm_squared(points * weights - target) < norm_squared(points * best - target)) best = weights;
        };
        for (int from = 0; from < 3; ++from) {
            const int to = (from + 1) % 3;
            offer(from, to, share_along(from, to, target), 0);
            const Wide<3> edge = points.column[to] - points.column[from];
            const Wide<3> third = points.column[3 - from - to] - points.column[from];
            const Wide<3> rise = cross(cross(edge, third), edge);
            const double up = dot(target - points.column[from], rise) / dot(third, rise);
            if (up > 0 && up < 1)
                offer(
                    from, to,
                    share_along(from, to, points.column[from] + (target - points.column[from] - third * up) / (1 - up)),
                    up);
        }
        return {best.y, best.z, 0};
    }

    /// For a point within a full simplex. If that is too flat to solve, the point is as good as on one of its sides.
    GRAZE_DETAIL_OUTLINE void inner_witnesses(const Wide<D>& target, ClosestPoints<D>& out) const {
        Matrix<D, double> edges;
        for (int k = 0; k < D; ++k) edges.column[k] = vertex[k + 1].point - vertex[0].point;
        const double volume = edges.determinant();
        const Wide<D> parts = edges.cofactors().transposed_times(target - vertex[0].point);
        const Wide<D> weights = volume != 0 ? greater(parts / volume, Wide<D>(0)) : Wide<D>(0);
        blend(weights / greater(component_sum(weights), 1.0), D, out);
        for (int left_out = 0; left_out <= D; ++left_out) {
            Simplex side = *this;
            side.vertex[left_out] = vertex[--side.count];
            ClosestPoints<D> other = out;
            if constexpr (D == 2) side.blend({side.share_along(0, 1, target), 0}, 1, other);
            else side.blend(side.sliver_weights(target), 2, other);
            if (norm_squared(other.on_a - other.on_b - target) < norm_squared(out.on_a - out.on_b - target))
                out = other;
        }
    }

    GRAZE_DETAIL_INLINE void aim(const Wide<D>& along, const Wide<D>& to) {
        const double length_squared = norm_squared(along);
        direction = along * (1 / root(length_squared + smallest<double>));
        distance = dot(direction, to);
        heading = along;
        if (!(length_squared > 1e-40 && length_squared < 1e40)) [[unlikely]]
            heading = unit_or(direction, direction);
    }

    GRAZE_DETAIL_INLINE void aim_from_side(const Wide<D>& normal, const Wide<D>& to) {
        aim(normal * std::copysign(1.0, dot(normal, to)), to);
    }

    GRAZE_DETAIL_INLINE void keep_edge(int old, const SimplexVertex<D>& w, const Wide<D>& edge, const Wide<D>& to) {
        vertex[0] = vertex[old];
        vertex[1] = w;
        count = 2;
        if constexpr (D == 2) aim(perpendicular(edge) * cross(edge, to), to);
        else aim(cross(cross(edge, to), edge), to);
    }

    GRAZE_DETAIL_INLINE void fill(const SimplexVertex<D>& w) {
        vertex[D] = w;
        count = D + 1;
        distance = 0;
    }

    GRAZE_DETAIL_INLINE void add_to_edge(const SimplexVertex<D>& w, const Wide<D>& target, const Wide<D>& to) {
        const Wide<D> first = vertex[0].point - w.point;
        const Wide<D> second = vertex[1].point - w.point;
        const auto normal = cross(first, second);
        const auto toward = [&](const auto& turn) {
            if constexpr (D == 2) return turn * normal;
            else return dot(turn, normal);
        };
        const bool within_first = toward(cross(first, to)) > 0;
        const bool within_second = toward(cross(to, second)) > 0;
        if (within_first && within_second) {
            if constexpr (D == 2) {
                fill(w);
            } else {
                vertex[2] = w;
                count = 3;
                aim_from_side(steadied(normal, first, second), to);
            }
        } else if (!within_first && dot(first, to) > 0) {
            keep_edge(0, w, first, to);
        } else if (!within_second && dot(second, to) > 0) {
            keep_edge(1, w, second, to);
        } else {
            start(w, target);
        }
    }

    GRAZE_DETAIL_INLINE void add_to_triangle(const SimplexVertex<D>& w, const Wide<D>& target, const Wide<D>& to) {
        // Side i holds `w` and the old vertices i and i + 1.
        const Wide<3> edge[3] = {vertex[0].point - w.point, vertex[1].point - w.point, vertex[2].point - w.point};
        const Wide<3> normal[3] = {cross(edge[0], edge[1]), cross(edge[1], edge[2]), cross(edge[2], edge[0])};
        const Wide<3> turn[3] = {cross(edge[0], to), cross(edge[1], to), cross(edge[2], to)};
        // `w` is on the old triangle's `direction` side, which says more than the sign of a tiny volume would.
        const double outward = std::copysign(1.0, dot(normal[0] + normal[1] + normal[2], direction));
        const auto each = [](auto test) {
            return static_cast<unsigned>(test(0, 1)) | static_cast<unsigned>(test(1, 2)) << 1 |
                   static_cast<unsigned>(test(2, 0)) << 2;
        };
        const unsigned outside = each([&](int i, int) { return dot(normal[i], to) * outward > 0; });
        const unsigned within_first = each([&](int i, int) { return dot(turn[i], normal[i]) > 0; });
        const unsigned within_second = each([&](int i, int next) { return dot(turn[next], normal[i]) < 0; });
        if (const unsigned sides = outside & within_first & within_second) {
            const int side = std::countr_zero(sides);
            vertex[side == 0 ? 2 : side - 1] = w;
            return aim_from_side(steadied(normal[side], edge[side], edge[side == 2 ? 0 : side + 1]), to);
        }
        if (outside == 0) return fill(w);

        // An edge that neither of its sides claims is the answer. If rounding leaves none, one side's word will do.
        const unsigned along = each([&](int i, int) { return dot(edge[i], to) > 0; });
        const auto to_next = [](unsigned bits) { return (bits << 1 | bits >> 2) & 7; };
        unsigned edges = along & ~within_first & to_next(~within_second & 7);
        if (edges == 0) edges = along & ((outside & ~within_first) | to_next(outside & ~within_second));
        if (edges == 0) return start(w, target);
        const int old = std::countr_zero(edges);
        keep_edge(old, w, edge[old], to);
    }
};

} // namespace graze::detail
