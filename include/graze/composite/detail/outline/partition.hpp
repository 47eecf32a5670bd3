#pragma once

#include <graze/composite/detail/outline/rings.hpp>

#include <algorithm>
#include <tuple>

namespace graze::detail {

/// Merges the triangles of an outline into few convex faces.
///
/// It drops each diagonal that no corner needs (Hertel and Mehlhorn, 1983), which leaves at most two for each reflex
/// vertex. Flipping them first, to where one diagonal does the work of two, leaves about one.
template <class Index>
class ConvexPartition {
public:
    using Indices = std::pmr::vector<Index>;

    /// `triangles` has three indices into `vertices` a triangle, counter-clockwise.
    ConvexPartition(const RingVertices<Index>& vertices, const Indices& triangles)
        : vertices_(vertices), sides_(vertices.get_allocator()), diagonals_(vertices.get_allocator()) {
        link_triangles(triangles);
        flip_while([&](Index s) { return is_rounder_flipped(s); });
        flip_while([&](Index s) { return worth(apex(s), apex(sides_[s].twin)) > worth(sides_[s].from, to(s)); });
        drop_diagonals();
    }

    /// Calls `use(corners)` with the vertices of each face.
    template <class Use>
    void for_each_face(Use use) const {
        Indices is_done(sides_.size(), 0, sides_.get_allocator());
        Indices corners(sides_.get_allocator());
        for (Index first = 0; first < sides_.size(); ++first) {
            if (is_done[first] != 0 || sides_[first].next == none) continue;
            corners.clear();
            for (Index s = first; is_done[s] == 0; s = sides_[s].next) {
                is_done[s] = 1;
                corners.push_back(sides_[s].from);
            }
            use(corners);
        }
    }

private:
    static constexpr Index none = ~Index{};

    /// A half-edge, with its face on the left.
    struct Side {
        Index from;
        Index next; ///< `none` once it is dropped.
        Index previous;
        Index twin; ///< `none` on the boundary.
    };

    [[nodiscard]] const Wide<2>& at(Index v) const { return vertices_[v].at; }
    [[nodiscard]] Index to(Index s) const { return sides_[sides_[s].next].from; }
    [[nodiscard]] Index apex(Index s) const { return sides_[sides_[s].previous].from; }

    [[nodiscard]] double turn(Index a, Index b, Index c) const { return exact_area(at(a), at(b), at(c)); }

    /// At the start of a diagonal, if it were dropped. Positive is convex.
    [[nodiscard]] double turn_without(Index s) const {
        return turn(apex(s), sides_[s].from, to(sides_[sides_[s].twin].next));
    }

    void connect(Index s, Index next) {
        sides_[s].next = next;
        sides_[next].previous = s;
    }

    void link_triangles(const Indices& triangles) {
        sides_.reserve(triangles.size());
        for (Index s = 0; s < triangles.size(); ++s)
            sides_.push_back({triangles[s], s % 3 == 2 ? s - 2 : s + 1, s % 3 == 0 ? s + 2 : s - 1, none});
        std::pmr::vector<std::pair<std::uint64_t, Index>> ends(sides_.get_allocator());
        ends.reserve(sides_.size());
        for (Index s = 0; s < sides_.size(); ++s)
            ends.emplace_back(std::uint64_t{lesser(sides_[s].from, to(s))} << 32 | greater(sides_[s].from, to(s)), s);
        std::sort(ends.begin(), ends.end());
        for (std::size_t i = 1; i < ends.size(); ++i) {
            if (ends[i - 1].first != ends[i].first) continue;
            sides_[ends[i - 1].second].twin = ends[i].second;
            sides_[ends[i].second].twin = ends[i - 1].second;
            diagonals_.push_back(ends[i].second);
        }
    }

    /// Whether the two angles that face a diagonal add up to clearly over a half turn: Delaunay's test.
    [[nodiscard]] bool is_rounder_flipped(Index s) const {
        const Wide<2> a = at(sides_[s].from);
        const Wide<2> b = at(to(s));
        const Wide<2> left = at(apex(s));
        const Wide<2> right = at(apex(sides_[s].twin));
        const double first = exact_area(a, b, left) * dot(a - right, b - right);
        const double second = exact_area(b, a, right) * dot(a - left, b - left);
        constexpr double clear_share = 1e-9;
        return first + second < -clear_share * std::abs(first);
    }

    /// Whether a diagonal to `other` is all that it takes to make a reflex vertex `v` convex.
    [[nodiscard]] bool settles(Index v, Index other) const {
        const RingVertex<Index>& corner = vertices_[v];
        const double bend = turn(corner.previous, v, corner.next);
        return bend != 0 && bend * turn(corner.previous, v, other) <= 0 && bend * turn(v, corner.next, other) <= 0;
    }

    [[nodiscard]] int worth(Index a, Index b) const { return int{settles(a, b)} + int{settles(b, a)}; }

    /// Lawson's flips (1977). Any triangulation will do, so they stop early where they would take quadratic time.
    template <class IsBetterFlipped>
    void flip_while(IsBetterFlipped is_better_flipped) {
        constexpr std::size_t flips_a_diagonal = 24;
        Indices pending(diagonals_, diagonals_.get_allocator());
        for (std::size_t budget = flips_a_diagonal * diagonals_.size(); budget > 0 && !pending.empty();) {
            const Index s = pending.back();
            pending.pop_back();
            const Index t = sides_[s].twin;
            if (t == none || !(turn_without(s) > 0 && turn_without(t) > 0) || !is_better_flipped(s)) continue;
            const Index rim[4] = {sides_[s].next, sides_[s].previous, sides_[t].next, sides_[t].previous};
            sides_[s].from = sides_[rim[3]].from;
            sides_[t].from = sides_[rim[1]].from;
            connect_triangle(s, rim[1], rim[2]);
            connect_triangle(t, rim[3], rim[0]);
            pending.insert(pending.end(), rim, rim + 4);
            --budget;
        }
    }

    void connect_triangle(Index a, Index b, Index c) {
        connect(a, b);
        connect(b, c);
        connect(c, a);
    }

    /// Those of least worth go first, and of these the longest.
    void drop_diagonals() {
        std::pmr::vector<std::tuple<int, double, Index>> order(sides_.get_allocator());
        order.reserve(diagonals_.size());
        for (const Index s : diagonals_)
            order.emplace_back(worth(sides_[s].from, to(s)), -norm_squared(at(to(s)) - at(sides_[s].from)), s);
        std::sort(order.begin(), order.end());
        for (const auto& entry : order) {
            const Index s = std::get<2>(entry);
            const Index t = sides_[s].twin;
            if (turn_without(s) < 0 || turn_without(t) < 0) continue;
            connect(sides_[s].previous, sides_[t].next);
            connect(sides_[t].previous, sides_[s].next);
            sides_[s].next = sides_[t].next = none;
        }
    }

    const RingVertices<Index>& vertices_;
    std::pmr::vector<Side> sides_;
    Indices diagonals_; ///< One side of each.
};

} // namespace graze::detail
