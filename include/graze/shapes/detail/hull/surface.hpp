#pragma once

#include <graze/shapes/detail/hull/quickhull.hpp>

#include <algorithm>

namespace graze::detail {

/// How nearly a hull's faces must be flat.
struct Flatness {
    double height;       ///< How far a corner may be from its face's plane, in steps of the lattice.
    double precise_area; ///< Above this, a rounded cross product gives a normal to the precision of the hull.
};

/// The exact hull of some lattice points, and which of its facets may share a face.
///
/// A face grows from a seed, the largest facet left, and takes in neighbours that are level with that facet's own
/// plane. So errors do not add up along a gentle curve.
template <class Index>
class HullSurface {
public:
    using Facet = typename Quickhull<Index>::Facet;

    HullSurface(const Wide<3>* cloud, Index count, const SpanningSimplex& simplex, const Flatness& limits,
                Scratch& scratch)
        : points(cloud), point_count(count), flatness(limits), hull_(cloud, count, simplex, scratch),
          normals_(scratch.take<Wide<3>>(facets().size())), seeds_(scratch, 0) {
        for (Index f = 0; f < facets().size(); ++f) {
            const Facet& facet = facets()[f];
            if (facet.is_removed) continue;
            Wide<3> area = facet.normal;
            if (!(norm_squared(area) > squared(flatness.precise_area)))
                area = exact_normal(points[facet.corner[0]], points[facet.corner[1]], points[facet.corner[2]]);
            const double size = norm(area);
            normals_[f] = area / size;
            if (is_level(f, apex_beyond(f, 0)) || is_level(f, apex_beyond(f, 1)) || is_level(f, apex_beyond(f, 2)))
                seeds_.push_back({size, f});
        }
        std::sort(seeds_.begin(), seeds_.end(),
                  [](const Seed& s, const Seed& t) { return s.area != t.area ? s.area > t.area : s.facet < t.facet; });
    }

    struct Seed {
        double area;
        Index facet;
    };

    /// The facets that have a level neighbour, the largest first.
    [[nodiscard]] const ScratchList<Seed>& seeds() const { return seeds_; }
    [[nodiscard]] const ScratchList<Facet>& facets() const { return hull_.facets(); }

    /// Unit and outward.
    [[nodiscard]] const Wide<3>& normal(Index facet) const { return normals_[facet]; }

    [[nodiscard]] GRAZE_DETAIL_INLINE double height(Index facet, Index point) const {
        return dot(points[point] - points[facets()[facet].corner[0]], normals_[facet]);
    }

    /// The far corner of the neighbour across an edge.
    [[nodiscard]] GRAZE_DETAIL_INLINE Index apex_beyond(Index facet, unsigned edge) const {
        const Facet& f = facets()[facet];
        const Index* other = facets()[f.neighbour[edge]].corner;
        return other[0] ^ other[1] ^ other[2] ^ f.corner[edge] ^ f.corner[Quickhull<Index>::after(edge)];
    }

    /// Whether the face of `seed`, having come to an edge of `facet`, is flat enough with the neighbour across it.
    [[nodiscard]] bool may_cross(Index seed, Index facet, unsigned edge) const {
        return is_level(seed, apex_beyond(facet, edge)) &&
               dot(normals_[facets()[facet].neighbour[edge]], normals_[seed]) > 0;
    }

    const Wide<3>* points;
    Index point_count;
    Flatness flatness;

private:
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_level(Index facet, Index point) const {
        return std::abs(height(facet, point)) <= flatness.height;
    }

    Quickhull<Index> hull_;
    Wide<3>* normals_;
    ScratchList<Seed> seeds_;
};

} // namespace graze::detail
