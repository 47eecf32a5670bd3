#pragma once

#include <graze/composite/detail/outline/rings.hpp>
#include <graze/shapes/detail/hull/outline.hpp>

#include <algorithm>
#include <set>

namespace graze::detail {

/// Cuts an outline with holes into triangles, or finds where it meets itself, in one sweep of O(n log n) time.
///
/// The search for crossings is that of Shamos and Hoey (1976), and the cutting that of Hertel and Mehlhorn (1983).
/// The sweep goes by x and then by y, so no edge is upright to it. Inside and outside alternate from edge to edge, so
/// the winding of the rings plays no part.
GRAZE_DETAIL_ON_DEMAND
class OutlineSweep {
public:
    /// There must be a ring. `triangles` gets three indices into `vertices` a triangle, counter-clockwise. None has
    /// zero area.
    OutlineSweep(const RingVertices& vertices, Indices& triangles)
        : vertices_(vertices), triangles_(triangles), active_(IsBelow{}, vertices.get_allocator()),
          links_(vertices.get_allocator()), is_ring_met_(vertices.back().ring + 1, false, vertices.get_allocator()) {}

    Result<void> run() {
        Indices order(vertices_.size(), 0, vertices_.get_allocator());
        for (std::uint32_t v = 0; v < order.size(); ++v) order[v] = v;
        std::sort(order.begin(), order.end(),
                  [&](std::uint32_t i, std::uint32_t j) { return at(i) != at(j) ? is_before(at(i), at(j)) : i < j; });
        for (std::size_t i = 1; i < order.size(); ++i)
            if (at(order[i - 1]) == at(order[i])) return meeting(order[i - 1], order[i]);
        for (const std::uint32_t v : order)
            if (const Result<void> passed = pass(v); !passed) return passed;
        if (stray_ == none) return {};
        return Error{ErrorCode::out_of_range, "a hole lies outside the outline or inside another hole", stray_};
    }

private:
    static constexpr std::uint32_t none = ~std::uint32_t{};

    /// One vertex of a front: the line that parts what is cut from what is not, between two edges of the sweep.
    struct Link {
        std::uint32_t vertex;
        std::uint32_t down = none;
        std::uint32_t up = none;
    };

    struct Front {
        std::uint32_t bottom = none;
        std::uint32_t top = none;
        std::uint32_t newest = none; ///< Every point of the sweep line between the two edges can see it.
    };

    /// An edge that the sweep line crosses.
    struct Edge {
        Wide<2> left;
        Wide<2> right;
        std::uint32_t id;      ///< The vertex whose `next` is the other end.
        bool is_floor;         ///< Whether the inside is above it.
        mutable Front front{}; ///< Above a floor.

        /// Positive above the edge.
        [[nodiscard]] double side(const Wide<2>& p) const { return exact_area(left, right, p); }
    };

    struct IsBelow {
        using is_transparent = void;

        bool operator()(const Edge& e, const Wide<2>& p) const { return e.side(p) > 0; }
        bool operator()(const Edge& e, const Edge& f) const {
            if (e.left == f.left) return e.side(f.right) > 0;
            return is_before(e.left, f.left) ? e.side(f.left) > 0 : f.side(e.left) < 0;
        }
    };

    using Place = typename std::pmr::set<Edge, IsBelow>::const_iterator;

    [[nodiscard]] static bool is_before(const Wide<2>& p, const Wide<2>& q) {
        return p.x != q.x ? p.x < q.x : p.y < q.y;
    }
    [[nodiscard]] const Wide<2>& at(std::uint32_t v) const { return vertices_[v].at; }

    [[nodiscard]] Error meeting(std::uint32_t e, std::uint32_t f) const {
        const RingVertex& first = vertices_[lesser(e, f)];
        const RingVertex& second = vertices_[greater(e, f)];
        const char* message = second.ring == 0            ? "the outline crosses or touches itself"
                              : first.ring == 0           ? "a hole crosses or touches the outline"
                              : first.ring == second.ring ? "a hole crosses or touches itself"
                                                          : "a hole crosses or touches another hole";
        return {ErrorCode::self_crossing, message, first.source, second.source};
    }

    /// Whether the edge at `upper` and the one below it cross. A touch is found when the sweep reaches its vertex.
    Result<void> check_pair(Place upper) const {
        if (upper == active_.begin() || upper == active_.end()) return {};
        const Edge& lower = *--Place(upper);
        const auto parts = [](const Edge& e, const Edge& f) { return e.side(f.left) * e.side(f.right) < 0; };
        if (parts(lower, *upper) && parts(*upper, lower)) return meeting(lower.id, upper->id);
        return {};
    }

    /// Moves the sweep line over a vertex.
    Result<void> pass(std::uint32_t v) {
        const RingVertex& vertex = vertices_[v];
        Place above = active_.lower_bound(vertex.at);
        const Edge* below = above == active_.begin() ? nullptr : &*--Place(above);
        const bool is_inside_below = below != nullptr && below->is_floor;
        if (!is_ring_met_[vertex.ring] && vertex.ring > 0 && !is_inside_below) note_stray(v);
        is_ring_met_[vertex.ring] = true;

        int ended = 0;
        Front upper; // Above the floor that ends here, if one does.
        for (; above != active_.end() && above->side(vertex.at) == 0; above = active_.erase(above), ++ended) {
            if (above->right != vertex.at) return meeting(above->id, v);
            if (above->is_floor) upper = above->front;
        }

        Edge begun[2] = {{vertex.at, at(vertex.previous), vertex.previous, !is_inside_below},
                         {vertex.at, at(vertex.next), v, !is_inside_below}};
        if (ended == 0) {
            const double turn = begun[0].side(begun[1].right);
            if (turn == 0) return meeting(begun[0].id, begun[1].id);
            if (turn < 0) std::swap(begun[0], begun[1]);
            begun[1].is_floor = is_inside_below;
            if (is_inside_below) begun[1].front = split(below->front, v);
            else begun[0].front = start(v);
        } else {
            if (is_before(begun[0].right, vertex.at)) begun[0] = begun[1];
            if (is_inside_below) extend_top(below->front, v);
            if (upper.bottom != none) extend_bottom(upper, v);
            if (ended == 2 && is_inside_below) join(below->front, upper);
            begun[0].front = upper;
        }

        Place lowest = above;
        for (int k = 1 - ended; k >= 0; --k) lowest = active_.insert(lowest, begun[k]);
        const Result<void> clear = check_pair(lowest);
        return clear ? check_pair(above) : clear;
    }

    /// The sweep goes on, since a hole that starts outside may yet cross the outline, which says more.
    void note_stray(std::uint32_t v) {
        if (stray_ != none) return;
        while (vertices_[v].previous < v) --v;
        stray_ = vertices_[v].source;
    }

    std::uint32_t add_link(Link link) {
        const auto id = static_cast<std::uint32_t>(links_.size());
        if (link.down != none) links_[link.down].up = id;
        if (link.up != none) links_[link.up].down = id;
        links_.push_back(link);
        return id;
    }

    Front start(std::uint32_t v) {
        const std::uint32_t link = add_link({v});
        return {link, link, link};
    }

    void extend_top(Front& front, std::uint32_t v) {
        front.newest = front.top = add_link({v, front.top, none});
        while (cut(links_[front.top].down)) {
        }
    }

    void extend_bottom(Front& front, std::uint32_t v) {
        front.newest = front.bottom = add_link({v, none, front.bottom});
        while (cut(links_[front.bottom].up)) {
        }
    }

    /// Keeps what is below `v`, and returns what is above.
    Front split(Front& front, std::uint32_t v) {
        const std::uint32_t copy = add_link({links_[front.newest].vertex, none, links_[front.newest].up});
        Front upper{copy, front.top == front.newest ? copy : front.top, copy};
        front.top = front.newest;
        extend_top(front, v);
        extend_bottom(upper, v);
        return upper;
    }

    /// The top of `lower` and the bottom of `upper` are the same vertex.
    void join(Front& lower, const Front& upper) {
        const std::uint32_t next = links_[upper.bottom].up;
        links_[lower.top].up = next;
        links_[next].down = lower.top;
        lower.top = upper.top;
    }

    /// Cuts off the corner of a front at `link`, if it is convex.
    bool cut(std::uint32_t link) {
        const Link corner = links_[link];
        if (corner.down == none || corner.up == none) return false;
        const std::uint32_t a = links_[corner.up].vertex;
        const std::uint32_t c = links_[corner.down].vertex;
        if (!(exact_area(at(a), at(corner.vertex), at(c)) > 0)) return false;
        triangles_.insert(triangles_.end(), {a, corner.vertex, c});
        links_[corner.up].down = corner.down;
        links_[corner.down].up = corner.up;
        return true;
    }

    const RingVertices& vertices_;
    Indices& triangles_;
    std::pmr::set<Edge, IsBelow> active_;
    std::pmr::vector<Link> links_;
    std::pmr::vector<bool> is_ring_met_;
    std::uint32_t stray_ = none; ///< The first edge of a hole that is not in the solid.
};

} // namespace graze::detail
