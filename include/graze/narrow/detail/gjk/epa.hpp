#pragma once

#include <graze/narrow/detail/gjk/epa_polytope.hpp>
#include <graze/narrow/detail/gjk/gjk.hpp>

namespace graze::detail {

/// The least depth of two overlapping cores: EPA, the expanding polytope algorithm (van den Bergen, 2001).
///
/// Every depth is measured with the support functions, so moving by it always frees the shapes. The polytope has a
/// fixed size. When it fills up, large hulls are searched again one cone of directions at a time, and the best
/// directions are then improved by descent.
template <int D, class T>
class Epa {
public:
    /// `simplex` is at the origin or around it. It ends up as the witnesses' simplex.
    GRAZE_DETAIL_OUTLINE static ClosestPoints<D> find(const MinkowskiDifference<D, T>& shapes, Simplex<D>& simplex) {
        Epa search(shapes);
        search.run(simplex);
        search.best_.distance = lesser(search.best_.distance, 0.0);
        return search.best_;
    }

private:
    using Face = typename EpaPolytope<D>::Face;
    static constexpr int cone_limit = 400;
    static constexpr int descent_limit = 400;

    explicit Epa(const MinkowskiDifference<D, T>& shapes) : shapes_(shapes) {
        best_.distance = -largest<double>;
        best_.normal = axis_vector<D, double>(1);
    }

    void run(Simplex<D>& simplex) {
        seed_ = simplex;
        if (!fill_seed()) return simplex.witnesses(Wide<D>(0), best_);
        const Outcome outcome = expand(simplex);
        if (outcome == Outcome::witnessed) return;
        if (outcome == Outcome::failed) {
            if (shapes_.a.source == Source::hull || shapes_.b.source == Source::hull) {
                for (int side = 0; side < 2 * D; ++side)
                    search_cell(axis_vector<D, double>(side % D, side < D ? 1 : -1), side % D, 1);
            }
            descend(simplex);
        }
        const Wide<D> surface = best_.normal * -best_.distance;
        ClosestPoints<D> unused;
        simplex.start(shapes_.support(best_.normal), surface);
        gjk(shapes_, surface, largest<double>, shapes_.tolerance, simplex, unused);
        simplex.witnesses(surface, best_);
    }

    /// The support along a unit direction, which is noted if it is the best so far.
    GRAZE_DETAIL_INLINE SimplexVertex<D> probe(const Wide<D>& direction) {
        const SimplexVertex<D> w = shapes_.support(direction);
        if (const double gap = -dot(w.point, direction); gap > best_.distance) {
            best_.distance = gap;
            best_.normal = direction;
        }
        return w;
    }

    /// Adds corners off the seed's own span. False if there is none: the origin is on the surface, at depth 0.
    bool fill_seed() {
        for (; seed_.count <= D; ++seed_.count) {
            const SimplexVertex<D>* c = seed_.vertex;
            Wide<D> off = seed_.count == 1 ? shapes_.first_heading() : Wide<D>(0);
            if (seed_.count == 2) off = perpendicular(c[1].point - c[0].point);
            if constexpr (D == 3) {
                if (seed_.count == 3) {
                    const Wide<3> u = c[1].point - c[0].point;
                    const Wide<3> v = c[2].point - c[0].point;
                    off = steadied(cross(u, v), u, v);
                }
            }
            off = unit_or(off, best_.normal);
            // The side that faces `b` is the likelier one to be flat.
            if (dot(off, shapes_.b.position) < 0) off = -off;
            seed_.vertex[seed_.count] = probe(off);
            if (!(-best_.distance > 2 * shapes_.tiny)) return false;
        }
        return true;
    }

    enum class Outcome { witnessed, measured, failed };

    GRAZE_DETAIL_OUTLINE Outcome expand(Simplex<D>& simplex) {
        EpaPolytope<D> polytope(seed_);
        for (;;) {
            const Face face = polytope.nearest();
            const SimplexVertex<D> w = probe(face.normal);
            const double depth = dot(w.point, face.normal);
            if (depth - face.distance <= shapes_.tolerance) {
                best_.distance = -depth;
                best_.normal = face.normal;
                return witness(polytope, face, simplex) ? Outcome::witnessed : Outcome::measured;
            }
            if (!polytope.grow(w, shapes_.tolerance, face.distance - shapes_.tolerance)) break;
        }
        for (const Face& face : polytope)
            if (face.distance < -best_.distance) probe(face.normal);
        if (!shapes_.a.has_vertices() || !shapes_.b.has_vertices()) search_valleys(polytope, simplex);
        return Outcome::failed;
    }

    /// Curved shapes on one axis have whole rings of directions that are almost equally good, and no descent leaves
    /// its own ring. So every face that may hide a better direction is taken to the floor of its valley, and a descent
    /// starts from each of the lowest few that lie well apart.
    GRAZE_DETAIL_SMALL void search_valleys(const EpaPolytope<D>& polytope, Simplex<D>& simplex) {
        // Valleys that are nearer than this to each other are within one stride of a descent.
        constexpr double apart_cosine = 0.9;
        constexpr int descents = 3;
        struct Floor {
            Vec<D, float> normal;
            double distance;
        } floors[EpaPolytope<D>::face_limit];
        Floor* end = floors;
        ClosestPoints<D> best = best_;
        const auto on_its_own = [&](const Wide<D>& direction, bool descends) {
            best_.distance = -largest<double>;
            try_near(direction, simplex);
            if (descends) descend(simplex);
            if (best_.distance > best.distance) best = best_;
        };
        for (const Face& face : polytope) {
            if (!(face.distance < -best.distance - shapes_.tolerance)) continue;
            on_its_own(face.normal, false);
            *end++ = {Vec<D, float>(best_.normal), best_.distance};
        }
        for (int i = 0; i < descents && end != floors; ++i) {
            Floor lowest = floors[0];
            for (const Floor* floor = floors; floor != end; ++floor)
                if (floor->distance > lowest.distance) lowest = *floor;
            on_its_own(unit_or(Wide<D>(lowest.normal), best.normal), true);
            for (Floor* floor = end; floor != floors;)
                if (double{dot((--floor)->normal, lowest.normal)} > apart_cosine) *floor = *--end;
        }
        best_ = best;
    }

    /// A flat side of the difference is several faces, and the nearest point may be in any of them.
    bool witness(const EpaPolytope<D>& polytope, const Face& nearest, Simplex<D>& simplex) {
        const Wide<D> surface = nearest.normal * nearest.distance;
        const auto holds = [&](const Face& face) {
            simplex = polytope.simplex_of(face);
            simplex.witnesses(surface, best_);
            return norm_squared(best_.on_a - best_.on_b - surface) <= squared(shapes_.tolerance);
        };
        if (holds(nearest)) return true;
        for (const Face& face : polytope)
            if (face.distance - dot(face.normal, surface) <= shapes_.tolerance && holds(face)) return true;
        return false;
    }

    /// Whether no direction within `angle` of `axis` can be better than the best, after trying those that might.
    GRAZE_DETAIL_OUTLINE bool settle_cone(const Wide<D>& axis, double cos_angle) {
        const double sin_angle = std::sqrt(1 - cos_angle * cos_angle);
        EpaPolytope<D> polytope(seed_);
        for (;;) {
            const Face* first = nullptr;
            double least = -best_.distance - shapes_.tolerance;
            for (const Face& face : polytope) {
                // Within the cone, this face's plane comes no nearer than distance / facing.
                const double along = dot(face.normal, axis);
                const double facing =
                    along >= cos_angle ? 1 : along * cos_angle + std::sqrt(greater(1 - along * along, 0.0)) * sin_angle;
                if (facing > 0 && face.distance < least * facing) {
                    least = face.distance / facing;
                    first = &face;
                }
            }
            if (first == nullptr) return true;
            const SimplexVertex<D> w = probe(first->normal);
            if (dot(w.point, first->normal) - first->distance <= shapes_.tolerance) return true;
            if (!polytope.grow(w, shapes_.tolerance, polytope.nearest().distance - shapes_.tolerance)) return false;
        }
    }

    /// Searches the directions through a square on side `axis` of the cube from -1 to 1, halving it as needed.
    void search_cell(const Wide<D>& center, int axis, double half) {
        if (cones_++ >= cone_limit) return;
        constexpr int corners = 1 << (D - 1);
        const auto towards = [&](int corner, double by) {
            Wide<D> point = center;
            for (int k = 1; k < D; ++k) point[(axis + k) % D] += (corner >> (k - 1) & 1) != 0 ? by : -by;
            return point;
        };
        const Wide<D> middle = center / norm(center);
        double cos_angle = 1;
        for (int i = 0; i < corners; ++i)
            cos_angle = lesser(cos_angle, dot(middle, towards(i, half)) / norm(towards(i, half)));
        if (settle_cone(middle, cos_angle) || half < 1.0 / 16) return;
        for (int i = 0; i < corners; ++i) search_cell(towards(i, half / 2), axis, half / 2);
    }

    /// Tries the normal at the surface point nearest to one just outside along `direction`. That is never worse than
    /// `direction` itself, and lands exactly on any crease nearby. True if it is the best so far by a fair amount.
    bool try_near(const Wide<D>& direction, Simplex<D>& simplex) {
        const double before = best_.distance;
        const SimplexVertex<D> w = probe(direction);
        const Wide<D> outside = direction * (dot(w.point, direction) + 1e-2 * shapes_.size);
        ClosestPoints<D> nearest;
        simplex.start(w, outside);
        if (gjk(shapes_, outside, largest<double>, shapes_.tiny, simplex, nearest) == GjkOutcome::measured)
            probe(nearest.normal);
        return best_.distance - before > shapes_.tolerance / 4;
    }

    /// A pattern search around the best direction. The polytope overflows where many directions are almost equally
    /// good, as on the axis of a cylinder, and there only long strides make headway.
    void descend(Simplex<D>& simplex) {
        int tries = 0;
        for (double stride = 0.5; stride > 1e-4 && tries < descent_limit;) {
            bool better = try_near(best_.normal, simplex);
            const Wide<D> u = unit_or(perpendicular(best_.normal), best_.normal);
            for (int side = 0; side < 2 * D - 2; ++side, ++tries) {
                Wide<D> aside = u;
                if constexpr (D == 3) aside = side < 2 ? u : cross(best_.normal, u);
                better |= try_near(unit_or(best_.normal + aside * (side % 2 == 0 ? stride : -stride), u), simplex);
            }
            stride = better ? lesser(stride * 2, 0.5) : stride / 4;
        }
    }

    const MinkowskiDifference<D, T>& shapes_;
    Simplex<D> seed_;
    ClosestPoints<D> best_;
    int cones_ = 0;
};

} // namespace graze::detail
