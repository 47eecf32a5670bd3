#pragma once

#include <graze/composite/detail/outline/sweep_edge.hpp>

#include <algorithm>
#include <set>

namespace graze::detail {

/// Finds the cover of every region between some rings: the sum of the rings' weights, each times how often the ring
/// winds around the region. It stops at two edges that cross within both (Shamos and Hoey, 1976).
///
/// Edges that lie along each other are swept as one strand, so the time is O(n log n) however many do.
template <class Index>
class CoverSweep {
public:
    /// The edges that run together from one point of the sweep to the next that lies on them.
    struct Strand : SweepEdge {
        Index edge;          ///< The one that reaches farthest, to `right`.
        int step;            ///< The cover above, less that below.
        int cover = 0;       ///< Above it.
        mutable Index tag{}; ///< For the visitor.
    };

    /// A point with at least one vertex.
    struct Stop {
        Wide<2> at;
        std::span<const Index> vertices;
        bool is_meeting;               ///< Whether rings pass it more than once.
        int cover_below;               ///< Under all its strands.
        std::span<const Strand> ended; ///< From the bottom up. A strand that passes through ends, and begins again.
        std::span<const Strand> begun;
    };

    /// Two edges, each by the vertex that it starts at.
    struct Crossing {
        Index first;
        Index second;
    };

    explicit CoverSweep(const RingVertices<Index>& vertices)
        : vertices_(vertices), order_(vertices.get_allocator()), weights_(vertices.size(), vertices.get_allocator()),
          active_(IsBelow{}, vertices.get_allocator()), ended_(vertices.get_allocator()),
          begun_(vertices.get_allocator()) {}

    /// Enters the ring that starts at vertex `first` for the next run, so that it adds `weight` to what it encloses
    /// whichever way it winds. Returns the vertex after its last.
    Index add_ring(Index first, int weight) {
        const Index end = vertices_[first].previous + 1;
        Int128 area;
        for (Index v = first; v < end; ++v) {
            const Wide<2>& next = at(vertices_[v].next);
            area = area + exact_minor(at(v).x, at(v).y, next.x, next.y);
            order_.push_back(v);
        }
        if (area.value() < 0) weight = -weight;
        for (Index v = first; v < end; ++v) weights_[v].step = runs_right(v) ? weight : -weight;
        return end;
    }

    /// Calls `visit(stop)` for each point in turn, and then forgets the rings.
    std::optional<Crossing> run(CallRef<void(const Stop&)> visit) {
        std::sort(order_.begin(), order_.end(),
                  [&](Index i, Index j) { return at(i) != at(j) ? is_swept_before(at(i), at(j)) : i < j; });
        std::optional<Crossing> crossing;
        for (std::size_t first = 0, end = 0; first < order_.size() && !crossing; first = end) {
            while (end < order_.size() && at(order_[end]) == at(order_[first])) ++end;
            crossing = pass({order_.data() + first, end - first}, visit);
        }
        order_.clear();
        active_.clear();
        return crossing;
    }

private:
    using Place = typename std::pmr::set<Strand, IsBelow>::const_iterator;

    struct Weight {
        int step = 0; ///< As that of a strand.
    };

    [[nodiscard]] const Wide<2>& at(Index v) const { return vertices_[v].at; }
    [[nodiscard]] bool runs_right(Index edge) const { return is_swept_before(at(edge), at(vertices_[edge].next)); }

    /// Whether the strand at `upper` and the one below it cross.
    [[nodiscard]] std::optional<Crossing> check_pair(Place upper) const {
        if (upper == active_.begin() || upper == active_.end()) return {};
        const Strand& lower = *std::prev(upper);
        const auto parts = [](const Strand& e, const Strand& f) { return e.side(f.left) * e.side(f.right) < 0; };
        if (parts(lower, *upper) && parts(*upper, lower)) return Crossing{lower.edge, upper->edge};
        return {};
    }

    /// Moves the sweep line over the vertices at one point.
    std::optional<Crossing> pass(std::span<const Index> here, CallRef<void(const Stop&)> visit) {
        const Wide<2> point = at(here[0]);
        Place above = active_.lower_bound(point);
        const int cover_below = above == active_.begin() ? 0 : std::prev(above)->cover;

        ended_.clear();
        begun_.clear();
        for (; above != active_.end() && above->side(point) == 0; above = active_.erase(above)) {
            ended_.push_back(*above);
            if (above->right == point) continue;
            if (!begun_.empty()) return Crossing{begun_[0].edge, above->edge};
            begun_.push_back({{point, above->right}, above->edge, above->step});
        }
        const bool is_passed = !begun_.empty();
        const auto meet = [&](Index edge, const Wide<2>& end) {
            if (is_swept_before(point, end)) begun_.push_back({{point, end}, edge, weights_[edge].step});
            else if (is_passed && begun_[0].side(end) == 0) begun_[0].step -= weights_[edge].step;
        };
        for (const Index v : here) {
            meet(vertices_[v].previous, at(vertices_[v].previous));
            meet(v, at(vertices_[v].next));
        }
        join_begun(cover_below);
        visit({point, here, is_passed || here.size() > 1, cover_below, ended_, begun_});

        Place lowest = above;
        for (std::size_t i = begun_.size(); i-- > 0;) lowest = active_.insert(lowest, begun_[i]);
        const std::optional<Crossing> crossing = check_pair(lowest);
        return crossing || lowest == above ? crossing : check_pair(above);
    }

    /// Sorts the strands that begin, and makes one of those that go the same way.
    void join_begun(int cover) {
        std::sort(begun_.begin(), begun_.end(), [](const Strand& e, const Strand& f) {
            if (const double turn = e.side(f.right); turn != 0) return turn > 0;
            return e.right != f.right ? is_swept_before(f.right, e.right) : e.edge < f.edge;
        });
        std::size_t count = 0;
        for (const Strand& strand : begun_) {
            cover += strand.step;
            if (count > 0 && begun_[count - 1].side(strand.right) == 0) begun_[count - 1].step += strand.step;
            else begun_[count++] = strand;
            begun_[count - 1].cover = cover;
        }
        while (begun_.size() > count) begun_.pop_back();
    }

    const RingVertices<Index>& vertices_;
    std::pmr::vector<Index> order_;
    std::pmr::vector<Weight> weights_; ///< By edge.
    std::pmr::set<Strand, IsBelow> active_;
    std::pmr::vector<Strand> ended_;
    std::pmr::vector<Strand> begun_;
};

} // namespace graze::detail
