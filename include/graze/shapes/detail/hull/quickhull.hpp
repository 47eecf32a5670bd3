#pragma once

#include <graze/core/detail/memory/scratch.hpp>
#include <graze/shapes/detail/hull/simplex.hpp>

#include <cstdint>

namespace graze::detail {

/// The triangles around lattice points that span a volume: Quickhull (Barber, Dobkin and Huhdanpaa, 1996). Every
/// decision is exact, so no input can tangle the surface.
template <class Index>
class Quickhull {
public:
    static constexpr Index none = ~Index{};

    struct Facet {
        Wide<3> normal;     ///< Twice the area, rounded.
        double offset;      ///< Of its plane, along `normal`.
        Index corner[3];    ///< Counter-clockwise from outside.
        Index neighbour[3]; ///< Across the edge that starts at each corner.
        Index outside;      ///< The head of a list of points above it.
        Index farthest;     ///< Of those.
        Index next_waiting;
        bool is_waiting; ///< Whether its place is in the queue. That outlasts the facet.
        bool is_removed;

        /// Which edge starts at one of its corners.
        [[nodiscard]] GRAZE_DETAIL_INLINE unsigned edge_from(Index point) const {
            return unsigned{corner[1] == point} + 2 * unsigned{corner[2] == point};
        }
    };

    [[nodiscard]] GRAZE_DETAIL_INLINE static unsigned after(unsigned edge) { return 9U >> 2 * edge & 3; }

    Quickhull(const Wide<3>* points, Index count, const SpanningSimplex& seed, Scratch& scratch)
        : points_(points), most_facets_(2 * std::size_t{count}), next_(scratch.take<Index>(count)),
          starting_at_(scratch.take<Index>(count)), orphans_(scratch, count),
          facets_(scratch, lesser<Index>(2 * count, 96)), unused_(scratch, 32), horizon_(scratch, 16),
          cone_(scratch, 16), planes_(scratch, 4) {
        const auto [a, b, c, d] = seed.corner;
        const Index corners[4][3] = {{a, b, c}, {b, a, d}, {c, b, d}, {a, c, d}};
        constexpr Index neighbours[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
        begin_cone(4);
        for (Index f = 0; f < 4; ++f) {
            add_facet(f, corners[f][0], corners[f][1], corners[f][2]);
            for (unsigned k = 0; k < 3; ++k) facets_[f].neighbour[k] = neighbours[f][k];
        }
        for (Index i = 0; i < count; ++i)
            if (i != a && i != b && i != c && i != d) orphans_.push_back(i);
        share_out_orphans();

        while (first_waiting_ != none) {
            const Index f = std::exchange(first_waiting_, facets_[first_waiting_].next_waiting);
            facets_[f].is_waiting = false;
            if (!facets_[f].is_removed && facets_[f].outside != none) raise(f);
        }
    }

    /// Some removed ones are among them.
    [[nodiscard]] const ScratchList<Facet>& facets() const { return facets_; }

private:
    struct HorizonEdge {
        Index from;
        Index to;
        Index beyond; ///< The facet that stays.
    };

    /// A new facet, while points are shared out.
    struct ConeFacet {
        Index facet;
        Index outside;
        Index farthest;
        double height; ///< Of `farthest`.
    };

    /// Of four new facets, one array a number.
    struct Planes {
        double normal[3][4];
        double offset[4];
    };

    [[nodiscard]] double exact_height(const Facet& f, Index point) const {
        return exact_volume(points_[f.corner[0]], points_[f.corner[1]], points_[f.corner[2]], points_[point]);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_above(const Facet& f, Index point) const {
        const double height = dot(f.normal, points_[point]) - f.offset;
        return (std::abs(height) > certain_volume ? height : exact_height(f, point)) > 0;
    }

    /// The entry after the last takes the points that are inside, and spare lanes have every point far below.
    void begin_cone(Index count) {
        cone_.resize(count + 1);
        cone_[count] = {none, none, none, 0};
        planes_.resize((count + 3) / 4);
        constexpr double high = 2 * certain_volume;
        planes_[(count - 1) / 4] = {{}, {high, high, high, high}};
    }

    /// As entry `i` of the cone. Its neighbours are left to the caller.
    GRAZE_DETAIL_INLINE Facet& add_facet(Index i, Index a, Index b, Index c) {
        const Index f = unused_.size() > 0 ? unused_.pop_back() : facets_.size();
        if (f == facets_.size()) {
            // Each list that is outgrown stays in the scratch, so there are few.
            if (f == facets_.capacity()) facets_.reserve(lesser(8 * std::size_t{f}, most_facets_));
            facets_.resize(f + 1);
            facets_[f].is_waiting = false;
        }
        const Wide<3> normal = cross(points_[a] - points_[c], points_[b] - points_[c]);
        const double offset = dot(normal, points_[c]);
        Facet& facet = facets_[f];
        facet.normal = normal;
        facet.offset = offset;
        facet.corner[0] = a;
        facet.corner[1] = b;
        facet.corner[2] = c;
        facet.outside = none;
        facet.is_removed = false;

        cone_[i] = {f, none, none, 0};
        Planes& planes = planes_[i / 4];
        planes.normal[0][i % 4] = normal.x;
        planes.normal[1][i % 4] = normal.y;
        planes.normal[2][i % 4] = normal.z;
        planes.offset[i % 4] = offset;
        return facet;
    }

    /// Lists each orphan under the facet of the cone that it is highest above. One that is above none is inside.
    void share_out_orphans() {
        using L = Lanes<double, 4>;
        if (orphans_.size() == 0) return;
        const Index inside = cone_.size() - 1;
        for (const Index point : orphans_) {
            const Wide<3> p = points_[point];
            const auto heights_in = [&](const Planes& planes) GRAZE_DETAIL_LAMBDA {
                return L::load(planes.normal[0]) * p.x + L::load(planes.normal[1]) * p.y +
                       (L::load(planes.normal[2]) * p.z - L::load(planes.offset));
            };
            L best = heights_in(planes_[0]);
            L entries = L::of(0.0, 1.0, 2.0, 3.0);
            L best_entries = entries;
            for (Index i = 1; i < planes_.size(); ++i) {
                const L heights = heights_in(planes_[i]);
                entries = entries + 4.0;
                best_entries = select(heights > best, entries, best_entries);
                best = greater(heights, best);
            }
            const L top = best.greatest();
            const L outside = select((best == top) & (top > L(0.0)), best_entries, L(static_cast<double>(inside)));
            auto entry = static_cast<Index>(static_cast<int>(outside.least().first()));
            double height = top.first();
            if (std::abs(height) <= certain_volume) [[unlikely]] {
                for (entry = 0; entry < inside; ++entry)
                    if (height = exact_height(facets_[cone_[entry].facet], point); height > 0) break;
            }

            ConeFacet& owner = cone_[entry];
            next_[point] = std::exchange(owner.outside, point);
            owner.farthest ^= (owner.farthest ^ point) & (Index{} - Index{height > owner.height});
            owner.height = greater(height, owner.height);
        }
        orphans_.resize(0);

        for (Index i = 0; i < inside; ++i) {
            const ConeFacet& entry = cone_[i];
            if (entry.outside == none) continue;
            Facet& facet = facets_[entry.facet];
            facet.outside = entry.outside;
            facet.farthest = entry.farthest;
            if (!std::exchange(facet.is_waiting, true)) enqueue(entry.facet);
        }
    }

    /// Taking facets in turn grows the hull evenly, which wastes the fewest. Once they outgrow the cache, it is faster
    /// to finish one neighbourhood before the next.
    GRAZE_DETAIL_INLINE void enqueue(Index f) {
        constexpr Index cached_facets = 8192;
        if (first_waiting_ != none && facets_.size() > cached_facets) {
            facets_[f].next_waiting = std::exchange(first_waiting_, f);
        } else {
            facets_[f].next_waiting = none;
            (first_waiting_ == none ? first_waiting_ : facets_[last_waiting_].next_waiting) = f;
            last_waiting_ = f;
        }
    }

    /// Replaces all that the facet's farthest point sees with a cone to that point.
    void raise(Index from) {
        const Index apex = facets_[from].farthest;
        horizon_.resize(0);
        facets_[from].is_removed = true;
        unused_.push_back(from);
        for (Index i = unused_.size() - 1; i < unused_.size(); ++i) {
            const Facet& seen = facets_[unused_[i]];
            for (unsigned k = 0; k < 3; ++k) {
                Facet& other = facets_[seen.neighbour[k]];
                if (other.is_removed) continue;
                other.is_removed = is_above(other, apex);
                // Written to both lists and kept in one, since a branch here is a toss of a coin.
                unused_.push_back(seen.neighbour[k]);
                horizon_.push_back({seen.corner[k], seen.corner[after(k)], seen.neighbour[k]});
                unused_.resize(unused_.size() - Index{!other.is_removed});
                horizon_.resize(horizon_.size() - Index{other.is_removed});
            }
            for (Index point = seen.outside; point != none; point = next_[point]) {
                prefetch(points_ + point, 1);
                if (point != apex) orphans_.push_back(point);
            }
        }

        begin_cone(horizon_.size());
        for (Index i = 0; i < horizon_.size(); ++i) {
            const HorizonEdge edge = horizon_[i];
            add_facet(i, edge.from, edge.to, apex).neighbour[0] = edge.beyond;
            Facet& beyond = facets_[edge.beyond];
            beyond.neighbour[beyond.edge_from(edge.to)] = starting_at_[edge.from] = cone_[i].facet;
        }
        for (Index i = 0; i < horizon_.size(); ++i) {
            const Index following = starting_at_[horizon_[i].to];
            facets_[cone_[i].facet].neighbour[1] = following;
            facets_[following].neighbour[2] = cone_[i].facet;
        }
        share_out_orphans();
    }

    const Wide<3>* points_;
    std::size_t most_facets_;
    Index* next_;                ///< By point: the next one in the same list.
    Index* starting_at_;         ///< By point on the horizon: the new facet whose base starts there.
    ScratchList<Index> orphans_; ///< Points that were above a facet that is gone.
    ScratchList<Facet> facets_;
    ScratchList<Index> unused_; ///< The places of removed facets.
    ScratchList<HorizonEdge> horizon_;
    ScratchList<ConeFacet> cone_;
    ScratchList<Planes> planes_; ///< Of the cone.
    Index first_waiting_ = none; ///< A queue of the facets that have points above them.
    Index last_waiting_ = none;
};

} // namespace graze::detail
