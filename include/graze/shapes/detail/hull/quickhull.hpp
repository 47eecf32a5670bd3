#pragma once

#include <graze/shapes/detail/hull/outline.hpp>

#include <array>
#include <cstdint>

namespace graze::detail {

/// The triangles around lattice points that span a volume: Quickhull (Barber, Dobkin and Huhdanpaa, 1996). Every
/// decision is exact, so no input can tangle the surface.
class Quickhull {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{};

    struct Facet {
        std::array<std::uint32_t, 3> corner;    ///< Counter-clockwise from outside.
        std::array<std::uint32_t, 3> neighbour; ///< Across the edge that starts at each corner.
        std::uint32_t outside = none;           ///< The head of a list of points above it, farthest first.
        double farthest = 0;
        bool removed = false;
    };

    /// `seed[3]` lies below the triangle of the other three.
    GRAZE_DETAIL_ON_DEMAND
    Quickhull(const std::pmr::vector<Wide<3>>& points, const std::array<std::uint32_t, 4>& seed)
        : points_(points), facets_(points.get_allocator()), next_(points.size(), none, points.get_allocator()),
          starting_at_(points.size(), none, points.get_allocator()), visible_(points.get_allocator()) {
        const auto [a, b, c, d] = seed;
        facets_ = {{{a, b, c}, {1, 2, 3}}, {{b, a, d}, {0, 3, 2}}, {{c, b, d}, {0, 1, 3}}, {{a, c, d}, {0, 2, 1}}};
        for (std::uint32_t i = 0; i < points.size(); ++i) assign(i, 0);
        for (std::uint32_t f = 0; f < facets_.size(); ++f)
            if (!facets_[f].removed && facets_[f].outside != none) raise(f);
    }

    /// The removed ones are among them.
    [[nodiscard]] const std::pmr::vector<Facet>& facets() const { return facets_; }

private:
    [[nodiscard]] double height(const Facet& f, std::uint32_t point) const {
        return exact_volume(points_[f.corner[0]], points_[f.corner[1]], points_[f.corner[2]], points_[point]);
    }

    /// Lists a point under some facet from `first` on that it is above. A point above none is inside.
    void assign(std::uint32_t point, std::size_t first) {
        for (std::size_t i = first; i < facets_.size(); ++i) {
            Facet& f = facets_[i];
            const double above = height(f, point);
            if (above <= 0) continue;
            std::uint32_t& link = above > f.farthest ? f.outside : next_[f.outside];
            next_[point] = link;
            link = point;
            f.farthest = greater(f.farthest, above);
            return;
        }
    }

    /// Replaces all that the facet's farthest point sees with a cone to that point.
    GRAZE_DETAIL_ON_DEMAND
    void raise(std::uint32_t from) {
        const std::uint32_t apex = facets_[from].outside;
        const std::size_t first_new = facets_.size();
        visible_.assign(1, from);
        facets_[from].removed = true;
        for (std::size_t i = 0; i < visible_.size(); ++i) {
            for (std::size_t k = 0; k < 3; ++k) {
                const Facet seen = facets_[visible_[i]];
                Facet& other = facets_[seen.neighbour[k]];
                if (other.removed) continue;
                if (height(other, apex) > 0) {
                    other.removed = true;
                    visible_.push_back(seen.neighbour[k]);
                    continue;
                }
                const auto added = static_cast<std::uint32_t>(facets_.size());
                const std::uint32_t end = seen.corner[(k + 1) % 3];
                for (std::size_t j = 0; j < 3; ++j)
                    if (other.corner[j] == end) other.neighbour[j] = added;
                starting_at_[seen.corner[k]] = added;
                facets_.push_back({{seen.corner[k], end, apex}, {seen.neighbour[k], none, none}});
            }
        }
        for (std::size_t i = first_new; i < facets_.size(); ++i) {
            const std::uint32_t following = starting_at_[facets_[i].corner[1]];
            facets_[i].neighbour[1] = following;
            facets_[following].neighbour[2] = static_cast<std::uint32_t>(i);
        }
        for (const std::uint32_t f : visible_) {
            for (std::uint32_t point = facets_[f].outside; point != none;) {
                const std::uint32_t following = next_[point];
                if (point != apex) assign(point, first_new);
                point = following;
            }
        }
    }

    const std::pmr::vector<Wide<3>>& points_;
    std::pmr::vector<Facet> facets_;
    Indices next_;        ///< By point: the next one in the same list.
    Indices starting_at_; ///< By point on the horizon: the new facet whose base starts there.
    Indices visible_;
};

} // namespace graze::detail
