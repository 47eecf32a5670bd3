#pragma once

#include <graze/narrow/difference.hpp>

namespace graze::detail {

/// Mends `normal`, the cross product of two edges, if they are so nearly in line that it has cancelled. Its plane then
/// passes through all three corners to rounding, however thin the triangle.
[[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> steadied(const Wide<3>& normal, const Wide<3>& u, const Wide<3>& v) {
    const double uu = norm_squared(u);
    const double vv = norm_squared(v);
    if (norm_squared(normal) >= 1e-4 * uu * vv) [[likely]]
        return normal;
    const Wide<3>& longer = uu > vv ? u : v;
    return normal - longer * (inner(normal, longer) / greater(uu, vv));
}

/// The weights of a triangle's corners for the point of its plane nearest to `target`, times some positive number.
[[nodiscard]] inline Wide<3> triangle_weights(const Wide<3>& a, const Wide<3>& b, const Wide<3>& c,
                                              const Wide<3>& target) {
    const Wide<3> normal = wedge(b - a, c - a);
    return {inner(wedge(c - b, target - b), normal), inner(wedge(a - c, target - c), normal),
            inner(wedge(b - a, target - a), normal)};
}

/// The few corners of a difference that hold the point nearest to a target, among those found so far.
///
/// Regions are told apart by signs, never by comparing distances: beside a long edge a real step changes the distance
/// by less than its rounding. Directions come from cross products, so they stay square to the simplex however near it
/// the target is.
template <int D>
struct Simplex {
    Corner<D> corner[static_cast<unsigned>(D) + 1];
    int count;
    Wide<D> direction; ///< Unit, from the simplex to the target. Means nothing if `distance` is zero.
    double distance;
    Wide<D> heading; ///< `direction` at any length. The next support need not wait for a root and a division.

    GRAZE_DETAIL_INLINE void start(const Corner<D>& first, const Wide<D>& target) {
        corner[0] = first;
        count = 1;
        aim(target - first.point, target - first.point);
    }

    /// `w` must reach farther along `direction` than the simplex does. Then it is part of the new one.
    GRAZE_DETAIL_INLINE void add(const Corner<D>& w, const Wide<D>& target) {
        const Wide<D> to = target - w.point;
        if (count == 1) {
            const Wide<D> edge = corner[0].point - w.point;
            if (inner(edge, to) > 0) keep_edge(0, w, edge, to);
            else start(w, target);
        } else if (count == 2) {
            add_to_edge(w, target, to);
        } else if constexpr (D == 3) {
            add_to_triangle(w, target, to);
        }
    }

    /// Finds the nearest point again for another target. The simplex must not be full.
    void retarget(const Wide<D>& target) {
        if (count == 1) return start(corner[0], target);
        int keep = count - 1;
        if constexpr (D == 3) {
            // The corner with the greatest weight faces no nearer edge, which is all that `add` relies on.
            if (count == 3)
                keep = greatest_axis(triangle_weights(corner[0].point, corner[1].point, corner[2].point, target));
        }
        const Corner<D> w = corner[keep];
        corner[keep] = corner[--count];
        add(w, target);
        if (count == 2 && inner(target - corner[0].point, corner[1].point - corner[0].point) <= 0)
            start(corner[0], target);
    }

    /// Sets the points on the two cores that make the point nearest to `target`.
    GRAZE_DETAIL_INLINE void witnesses(const Wide<D>& target, Closest<D>& out) const {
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
    /// `weights` are those of the `used` corners after the first.
    GRAZE_DETAIL_INLINE void blend(const Wide<D>& weights, int used, Closest<D>& out) const {
        Wide<D> point = corner[0].point;
        out.on_a = corner[0].on_a;
        for (int i = 1; i <= D; ++i) {
            const Corner<D>& other = corner[lesser(i, used)];
            point += (other.point - corner[0].point) * weights[i - 1];
            out.on_a += (other.on_a - corner[0].on_a) * weights[i - 1];
        }
        out.on_b = out.on_a - point;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE double share_along(int from, int to, const Wide<D>& target) const {
        const Wide<D> edge = corner[to].point - corner[from].point;
        return clamped(inner(target - corner[from].point, edge) / (norm_squared(edge) + smallest<double>), 0.0, 1.0);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> side_weights(const Wide<3>& target) const {
        const Wide<3> areas = triangle_weights(corner[0].point, corner[1].point, corner[2].point, target);
        const double longest =
            greater(norm_squared(corner[1].point - corner[0].point), norm_squared(corner[2].point - corner[0].point));
        if (least_component(areas) >= 0 && component_sum(areas) > 1e-8 * squared(longest)) [[likely]]
            return Wide<3>(areas.y, areas.z, 0) * (1 / component_sum(areas));
        return sliver_weights(target);
    }

    /// Areas are all rounding in a sliver, and say nothing of a point outside. This goes up from the longest edge
    /// towards the third corner, then along, and compares that with each edge.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE Wide<3> sliver_weights(const Wide<3>& target) const {
        const Matrix<3, double> points{{corner[0].point, corner[1].point, corner[2].point}};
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
            const Wide<3> rise = wedge(wedge(edge, third), edge);
            const double up = inner(target - points.column[from], rise) / inner(third, rise);
            if (up > 0 && up < 1)
                offer(
                    from, to,
                    share_along(from, to, points.column[from] + (target - points.column[from] - third * up) / (1 - up)),
                    up);
        }
        return {best.y, best.z, 0};
    }

    /// For a point within a full simplex. If that is too flat to solve, the point is as good as on one of its sides.
    GRAZE_DETAIL_OUTLINE void inner_witnesses(const Wide<D>& target, Closest<D>& out) const {
        Matrix<D, double> edges;
        for (int k = 0; k < D; ++k) edges.column[k] = corner[k + 1].point - corner[0].point;
        const double volume = edges.determinant();
        const Wide<D> parts = edges.cofactors().pull(target - corner[0].point);
        const Wide<D> weights = volume != 0 ? greater(parts / volume, Wide<D>(0)) : Wide<D>(0);
        blend(weights / greater(component_sum(weights), 1.0), D, out);
        for (int left_out = 0; left_out <= D; ++left_out) {
            Simplex side = *this;
            side.corner[left_out] = corner[--side.count];
            Closest<D> other = out;
            if constexpr (D == 2) side.blend({side.share_along(0, 1, target), 0}, 1, other);
            else side.blend(side.sliver_weights(target), 2, other);
            if (norm_squared(other.on_a - other.on_b - target) < norm_squared(out.on_a - out.on_b - target))
                out = other;
        }
    }

    GRAZE_DETAIL_INLINE void aim(const Wide<D>& along, const Wide<D>& to) {
        const double length_squared = norm_squared(along);
        direction = along * (1 / root(length_squared + smallest<double>));
        distance = inner(direction, to);
        heading = along;
        if (!(length_squared > 1e-40 && length_squared < 1e40)) [[unlikely]]
            heading = unit_or(direction, direction);
    }

    GRAZE_DETAIL_INLINE void aim_from_side(const Wide<D>& normal, const Wide<D>& to) {
        aim(normal * std::copysign(1.0, inner(normal, to)), to);
    }

    GRAZE_DETAIL_INLINE void keep_edge(int old, const Corner<D>& w, const Wide<D>& edge, const Wide<D>& to) {
        corner[0] = corner[old];
        corner[1] = w;
        count = 2;
        if constexpr (D == 2) aim(perpendicular(edge) * wedge(edge, to), to);
        else aim(wedge(wedge(edge, to), edge), to);
    }

    GRAZE_DETAIL_INLINE void fill(const Corner<D>& w) {
        corner[D] = w;
        count = D + 1;
        distance = 0;
    }

    GRAZE_DETAIL_INLINE void add_to_edge(const Corner<D>& w, const Wide<D>& target, const Wide<D>& to) {
        const Wide<D> first = corner[0].point - w.point;
        const Wide<D> second = corner[1].point - w.point;
        const auto normal = wedge(first, second);
        const auto toward = [&](const auto& turn) {
            if constexpr (D == 2) return turn * normal;
            else return inner(turn, normal);
        };
        const bool within_first = toward(wedge(first, to)) > 0;
        const bool within_second = toward(wedge(to, second)) > 0;
        if (within_first && within_second) {
            if constexpr (D == 2) {
                fill(w);
            } else {
                corner[2] = w;
                count = 3;
                aim_from_side(steadied(normal, first, second), to);
            }
        } else if (!within_first && inner(first, to) > 0) {
            keep_edge(0, w, first, to);
        } else if (!within_second && inner(second, to) > 0) {
            keep_edge(1, w, second, to);
        } else {
            start(w, target);
        }
    }

    GRAZE_DETAIL_INLINE void add_to_triangle(const Corner<D>& w, const Wide<D>& target, const Wide<D>& to) {
        // Side i holds `w` and the old corners i and i + 1.
        const Wide<3> edge[3] = {corner[0].point - w.point, corner[1].point - w.point, corner[2].point - w.point};
        const Wide<3> normal[3] = {wedge(edge[0], edge[1]), wedge(edge[1], edge[2]), wedge(edge[2], edge[0])};
        const Wide<3> turn[3] = {wedge(edge[0], to), wedge(edge[1], to), wedge(edge[2], to)};
        // `w` is on the old triangle's `direction` side, which says more than the sign of a tiny volume would.
        const double outward = std::copysign(1.0, inner(normal[0] + normal[1] + normal[2], direction));
        const auto each = [](auto test) {
            return static_cast<unsigned>(test(0, 1)) | static_cast<unsigned>(test(1, 2)) << 1 |
                   static_cast<unsigned>(test(2, 0)) << 2;
        };
        const unsigned outside = each([&](int i, int) { return inner(normal[i], to) * outward > 0; });
        const unsigned within_first = each([&](int i, int) { return inner(turn[i], normal[i]) > 0; });
        const unsigned within_second = each([&](int i, int next) { return inner(turn[next], normal[i]) < 0; });
        if (const unsigned sides = outside & within_first & within_second) {
            const int side = std::countr_zero(sides);
            corner[side == 0 ? 2 : side - 1] = w;
            return aim_from_side(steadied(normal[side], edge[side], edge[side == 2 ? 0 : side + 1]), to);
        }
        if (outside == 0) return fill(w);

        // An edge that neither of its sides claims is the answer. If rounding leaves none, one side's word will do.
        const unsigned along = each([&](int i, int) { return inner(edge[i], to) > 0; });
        const auto to_next = [](unsigned bits) { return (bits << 1 | bits >> 2) & 7; };
        unsigned edges = along & ~within_first & to_next(~within_second & 7);
        if (edges == 0) edges = along & ((outside & ~within_first) | to_next(outside & ~within_second));
        if (edges == 0) return start(w, target);
        const int old = std::countr_zero(edges);
        keep_edge(old, w, edge[old], to);
    }
};

} // namespace graze::detail
