#pragma once

#include <graze/narrow/difference.hpp>

namespace graze::detail {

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
        Wide<D> point = corner[0].point;
        out.on_a = corner[0].on_a;
        const auto blend = [&](int i, double share) {
            point += (corner[i].point - corner[0].point) * share;
            out.on_a += (corner[i].on_a - corner[0].on_a) * share;
        };
        if (count == 2) {
            const Wide<D> edge = corner[1].point - point;
            blend(1, clamped(inner(target - point, edge) / (norm_squared(edge) + smallest<double>), 0.0, 1.0));
        } else if (count == D + 1) {
            const Wide<D> weights = inner_weights(target);
            for (int i = 1; i <= D; ++i) blend(i, weights[i - 1]);
        } else if constexpr (D == 3) {
            if (count == 3) {
                const Wide<3> weights =
                    greater(triangle_weights(point, corner[1].point, corner[2].point, target), Wide<3>(0));
                const double scale = 1 / (component_sum(weights) + smallest<double>);
                blend(1, weights.y * scale);
                blend(2, weights.z * scale);
            }
        }
        out.on_b = out.on_a - point;
    }

private:
    /// The weights of all corners but the first, for a point within a full simplex.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE Wide<D> inner_weights(const Wide<D>& target) const {
        Matrix<D, double> edges;
        for (int k = 0; k < D; ++k) edges.column[k] = corner[k + 1].point - corner[0].point;
        const double volume = edges.determinant();
        if (volume == 0) return Wide<D>(0);
        const Wide<D> weights = greater(edges.cofactors().pull(target - corner[0].point) / volume, Wide<D>(0));
        return weights / greater(component_sum(weights), 1.0);
    }

    GRAZE_DETAIL_INLINE void aim(const Wide<D>& along, const Wide<D>& to) {
        direction = along * (1 / std::sqrt(norm_squared(along) + smallest<double>));
        distance = inner(direction, to);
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
                aim(normal * std::copysign(1.0, inner(normal, to)), to);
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
        const double outward = -std::copysign(1.0, inner(normal[0], edge[2]));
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
            return aim(normal[side] * outward, to);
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
