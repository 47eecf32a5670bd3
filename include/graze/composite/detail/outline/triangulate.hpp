#pragma once

#include <graze/composite/detail/outline/sweep_edge.hpp>

#include <set>

namespace graze::detail {

/// Cuts what a boundary encloses into triangles, in one sweep of O(n log n) time (Hertel and Mehlhorn, 1983).
template <class Index>
class Triangulation {
public:
    /// `vertices` come from `boundary_of`.
    explicit Triangulation(const RingVertices<Index>& vertices)
        : vertices_(vertices), triangles_(vertices.get_allocator()), floors_(IsBelow{}, vertices.get_allocator()),
          links_(vertices.get_allocator()) {
        for (Index v = 0; v < vertices.size(); ++v) pass(v);
    }

    /// Three indices into `vertices` a triangle, counter-clockwise. None has zero area.
    [[nodiscard]] const std::pmr::vector<Index>& triangles() const { return triangles_; }

private:
    static constexpr Index none = ~Index{};

    /// One vertex of a front: the line that parts what is cut from what is not, between two edges of the sweep.
    struct Link {
        Index vertex;
        Index down = none;
        Index up = none;
    };

    struct Front {
        Index bottom = none;
        Index top = none;
        Index newest = none; ///< Every point of the sweep line between the two edges can see it.
    };

    /// An edge with the solid above it.
    struct Floor : SweepEdge {
        mutable Front front;
    };

    [[nodiscard]] const Wide<2>& at(Index v) const { return vertices_[v].at; }

    /// Moves the sweep line over a vertex. The solid is on the left, so floors run with the sweep and ceilings against
    /// it.
    void pass(Index v) {
        const RingVertex<Index>& vertex = vertices_[v];
        const bool ends_floor = vertex.previous < v;
        const bool begins_floor = vertex.next > v;
        const bool is_solid_below =
            ends_floor == begins_floor ? !ends_floor : exact_area(at(vertex.previous), vertex.at, at(vertex.next)) < 0;

        auto above = floors_.lower_bound(vertex.at);
        Front* below = is_solid_below ? &std::prev(above)->front : nullptr;
        Front front;
        if (ends_floor) {
            GRAZE_ASSERT(above->left == at(vertex.previous), "the floors that end at a point come from the bottom up");
            front = above->front;
            above = floors_.erase(above);
            extend_bottom(front, v);
        } else if (begins_floor) {
            front = below != nullptr ? split(*below, v) : start(v);
        }

        if (begins_floor) {
            floors_.insert(above, {{vertex.at, at(vertex.next)}, front});
        } else if (below != nullptr) {
            extend_top(*below, v);
            if (ends_floor) join(*below, front);
        }
    }

    Index add_link(Link link) {
        const auto id = static_cast<Index>(links_.size());
        if (link.down != none) links_[link.down].up = id;
        if (link.up != none) links_[link.up].down = id;
        links_.push_back(link);
        return id;
    }

    Front start(Index v) {
        const Index link = add_link({v});
        return {link, link, link};
    }

    void extend_top(Front& front, Index v) {
        front.newest = front.top = add_link({v, front.top, none});
        while (cut(links_[front.top].down)) {
        }
    }

    void extend_bottom(Front& front, Index v) {
        front.newest = front.bottom = add_link({v, none, front.bottom});
        while (cut(links_[front.bottom].up)) {
        }
    }

    /// Keeps what is below `v`, and returns what is above.
    Front split(Front& front, Index v) {
        const Index copy = add_link({links_[front.newest].vertex, none, links_[front.newest].up});
        Front upper{copy, front.top == front.newest ? copy : front.top, copy};
        front.top = front.newest;
        extend_top(front, v);
        extend_bottom(upper, v);
        return upper;
    }

    /// The top of `lower` and the bottom of `upper` are the same vertex.
    void join(Front& lower, const Front& upper) {
        const Index next = links_[upper.bottom].up;
        links_[lower.top].up = next;
        links_[next].down = lower.top;
        lower.top = upper.top;
    }

    /// Cuts off the corner of a front at `link`, if it is convex.
    bool cut(Index link) {
        const Link corner = links_[link];
        if (corner.down == none || corner.up == none) return false;
        const Index a = links_[corner.up].vertex;
        const Index c = links_[corner.down].vertex;
        if (!(exact_area(at(a), at(corner.vertex), at(c)) > 0)) return false;
        triangles_.insert(triangles_.end(), {a, corner.vertex, c});
        links_[corner.up].down = corner.down;
        links_[corner.down].up = corner.up;
        return true;
    }

    const RingVertices<Index>& vertices_;
    std::pmr::vector<Index> triangles_;
    std::pmr::set<Floor, IsBelow> floors_; ///< Those that the sweep line crosses.
    std::pmr::vector<Link> links_;
};

} // namespace graze::detail
