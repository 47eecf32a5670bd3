#pragma once

#include <graze/composite/detail/outline/rings.hpp>

namespace graze::detail {

/// A sweep goes by x and then by y, so no edge is upright to it.
[[nodiscard]] inline bool is_swept_before(const Wide<2>& p, const Wide<2>& q) {
    return p.x != q.x ? p.x < q.x : p.y < q.y;
}

/// An edge between lattice points, of which `left` is swept first.
struct SweepEdge {
    Wide<2> left;
    Wide<2> right;

    /// Positive above the edge.
    [[nodiscard]] double side(const Wide<2>& p) const { return exact_area(left, right, p); }
};

/// Orders the edges that the sweep line crosses, and points on it. Edges may share only their left ends.
struct IsBelow {
    using is_transparent = void;

    bool operator()(const SweepEdge& e, const Wide<2>& p) const { return e.side(p) > 0; }
    bool operator()(const SweepEdge& e, const SweepEdge& f) const {
        if (e.left == f.left) return e.side(f.right) > 0;
        return is_swept_before(e.left, f.left) ? e.side(f.left) > 0 : f.side(e.left) < 0;
    }
};

} // namespace graze::detail
