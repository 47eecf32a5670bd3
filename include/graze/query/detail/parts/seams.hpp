#pragma once

#include <graze/query/detail/dispatch.hpp>
#include <graze/query/detail/parts/walk.hpp>

#include <algorithm>
#include <span>

// Where two parts meet there is no corner, but each part alone has one, and a shape that slides across would catch on
// it. A contact is such a ghost if the surface goes on rising along its normal: if some other part holds its point and
// reaches farther that way. The test is geometric, so it needs no adjacency and serves T-junctions, non-manifold edges,
// tiles and overlapping children alike.

namespace graze::detail {

template <int D, class T>
[[nodiscard]] T rounding_of(const Aabb<D, T>& box) {
    return epsilon<T> * greatest_component(greater(absolute(box.min), absolute(box.max)));
}

/// Normals within this angle are the same, and a surface that rises less steeply is level.
inline constexpr double level_angle = 1e-4;

template <int D, class T>
[[nodiscard]] double top_along(const ConvexProxy<D, T>& m, const Wide<D>& direction) {
    return dot(m.support(direction).point, direction) + m.radius;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE double top_along(const AnyForm<D, T>& form, const Wide<D>& direction) {
    if (form.kind != Kind::triangle) return top_along(proxy_of(form), direction);
    const Triangle<D, T>& t = form.triangle;
    return greater(greater(dot(Wide<D>(t.a), direction), dot(Wide<D>(t.b), direction)), dot(Wide<D>(t.c), direction));
}

/// Whether `other` reaches beyond `top` along a unit `normal`, at a point that it holds.
template <int D, class T>
[[nodiscard]] bool rises_past(const AnyForm<D, T>& other, const Wide<D>& normal, double top, const Vec<D, T>& point,
                              T reach) {
    if (other.kind == Kind::half_space) {
        const HalfSpace<D, double> plane = normalized(other.half_space);
        const double height = dot(plane.normal, Wide<D>(point)) - plane.offset;
        return height <= double{reach} && (norm(plane.normal - normal) > level_angle || height < -double{reach});
    }
    const Aabb<D, T> box = bounds_of(other);
    if (!contains(expand(box, reach), point)) return false;
    const double level = level_angle * double{greatest_component(box.size())} + 2 * double{rounding_of(box)};
    return top_along(other, normal) > top + level && contact(other, Ball<D, T>{point, 0}, reach).has_value();
}

/// Of a surface, at any length.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> surface_normal(const AnyForm<D, T>& form) {
    if constexpr (D == 2) return perpendicular(Wide<2>(form.capsule.b) - Wide<2>(form.capsule.a));
    else
        return cross(Wide<3>(form.triangle.b) - Wide<3>(form.triangle.a),
                     Wide<3>(form.triangle.c) - Wide<3>(form.triangle.a));
}

/// Whether a unit normal is that of a surface itself, and not of its rim.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_face_on(const Part<D, T>& part, const Vec<D, T>& normal) {
    if (!part.is_surface) return part.form.kind == Kind::half_space;
    const Wide<D> own = surface_normal(part.form);
    const Wide<D> given(normal);
    return squared(dot(own, given)) > (1 - squared(level_angle)) * norm_squared(own) * norm_squared(given);
}

/// Whether a one-sided part lets through what it would push along `normal`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool lets_through(const Part<D, T>& part, const Vec<D, T>& normal) {
    return part.is_one_sided() &&
           dot(Wide<D>(part.front), Wide<D>(normal)) <= 10 * level_angle * norm(Wide<D>(part.front));
}

/// Calls `use(normal)` with the unit normal of each flat side.
template <int D, class T, class Use>
void for_each_side(const ConvexProxy<D, T>& m, Use use) {
    const Matrix<D, double> to_world = m.linear.cofactors();
    const auto offer = [&](const Wide<D>& normal, bool both_ways) {
        const Wide<D> unit = unit_or(normal, Wide<D>(0));
        if (unit == Wide<D>(0)) return;
        use(unit);
        if (both_ways) use(-unit);
    };
    if (m.source == Source::hull) {
        const double sign = std::copysign(1.0, m.linear.determinant());
        for (std::uint32_t i = 0; i < m.hull().face_count; ++i)
            offer(to_world * Wide<D>(m.hull().normal(i)) * sign, false);
    } else if (m.source == Source::box) {
        for (const Wide<D>& normal : to_world.column) offer(normal, true);
    } else if (D == 2 && m.source == Source::triangle) {
        for (const Wide<D>& normal : {-to_world.column[0], -to_world.column[1], to_world * Wide<D>(1)})
            offer(normal * std::copysign(1.0, m.linear.determinant()), false);
    } else if (m.source != Source::ball && m.source != Source::custom) {
        offer(to_world.column[D - 1], true);
    }
}

template <int D, class T>
[[nodiscard]] bool is_side_normal(const Part<D, T>& part, const Vec<D, T>& normal) {
    bool found = is_face_on(part, normal);
    if (!found)
        for_each_side(proxy_of(part.form),
                      [&](const Wide<D>& side) { found |= norm(side - Wide<D>(normal)) < level_angle; });
    return found;
}

/// Judges the contacts of one convex shape with the parts of something larger. Normals run from the part to the shape.
template <int D, class T>
class Seams {
public:
    /// Visits at least the parts that touch a box.
    using Lister = CallRef<bool(const Aabb<D, T>&, PartVisitor<D, T>)>;

    Seams(Lister parts_in, const AnyForm<D, T>& shape, const Aabb<D, T>& shape_bounds)
        : parts_in_(parts_in), shape_(shape), size_(greatest_component(shape_bounds.size())) {
        const ConvexProxy<D, T> core = proxy_of(shape);
        radius_ = static_cast<T>(core.radius);
        is_round_ = core.radius > 0 || !core.has_vertices();
    }

    /// Whether every point of the contact is on a seam.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_ghost(const Part<D, T>& part, const Manifold<D, T>& m) const {
        return !is_face_on(part, m.normal) && is_hidden(part, m);
    }

    [[nodiscard]] T radius() const { return radius_; }

    /// How near two points of a part must be to be one.
    [[nodiscard]] T nearness(const Part<D, T>& part, T looseness = 1) const {
        const Aabb<D, T> box = bounds_of(part.form);
        const T own = greatest_component(box.size());
        return looseness * T(sizeof(T) == 4 ? 1e-4 : 1e-5) * (size_ > 0 ? lesser(own, size_) : own) +
               8 * rounding_of(box);
    }

    /// The normals of the part's sides along which the shape is no deeper than `most_depth`, the shallowest first.
    /// `accept(normal, depth)` returns true to end the search.
    template <class Accept>
    void try_sides(const Part<D, T>& part, double most_depth, Accept accept) const {
        if (shape_.kind == Kind::half_space) return;
        const ConvexProxy<D, T> own = proxy_of(part.form);
        const ConvexProxy<D, T> other = proxy_of(shape_);
        Wide<D> tried[4];
        for (int attempt = 0; attempt < 4; ++attempt) {
            double least = infinity<double>;
            for_each_side(own, [&](const Wide<D>& normal) {
                const double depth = top_along(own, normal) + top_along(other, -normal);
                if (depth >= least || lets_through(part, Vec<D, T>(normal))) return;
                if (std::find(tried, tried + attempt, normal) != tried + attempt) return;
                least = depth;
                tried[attempt] = normal;
            });
            if (!(least <= most_depth) || accept(tried[attempt], least)) return;
        }
    }

    /// The contact along a side of the part that is really there, in place of a ghost.
    [[nodiscard]] MaybeManifold<D, T> mended(const Part<D, T>& part, T margin, double most_depth) const {
        MaybeManifold<D, T> found;
        try_sides(part, most_depth, [&](const Wide<D>& normal, double depth) {
            found = contact_along(MinkowskiDifference<D, T>(part.form, shape_), normal, margin);
            if (!found) found = support_contact(part, normal, depth, margin);
            if (found && is_ghost(part, *found)) found.reset();
            return found.has_value() || part.is_surface;
        });
        return found;
    }

    /// Whether the side with this normal is covered where it is nearest to `point`.
    [[nodiscard]] bool is_side_hidden(const Part<D, T>& part, const Wide<D>& normal, const Vec<D, T>& point) const {
        if (part.is_surface) return false;
        const double rise = top_along(part.form, normal) - dot(Wide<D>(point), normal);
        return is_hidden(part, *single_contact<D, T>(Vec<D, T>(normal), 0, point + Vec<D, T>(normal * rise)));
    }

    /// Whether no part holds the point.
    [[nodiscard]] bool is_clear(const Vec<D, T>& point) const {
        return parts_in_({point, point},
                         [&](const Part<D, T>& part) { return !contact(part.form, Ball<D, T>{point, 0}, T(0)); });
    }

private:
    [[nodiscard]] GRAZE_DETAIL_OUTLINE bool is_hidden(const Part<D, T>& part, const Manifold<D, T>& m) const {
        const Wide<D> normal(m.normal);
        const double top = top_along(part.form, normal);
        // On a round shape a contact is only placed to the root of the accuracy of its depth.

        const T reach = nearness(part, is_round_ ? 30 : 1);
        for (const ContactPoint<D, T>& contact_point : m.points) {
            const Vec<D, T> p = contact_point.position + m.normal * (contact_point.depth / 2);
            // A point that lies back from the part's front, as on a triangle seen edge on, vouches for nothing.
            if (&contact_point != m.points.begin() && dot(Wide<D>(p), normal) < top - double{nearness(part)}) continue;
            const Aabb<D, T> around = expand(Aabb<D, T>{p, p}, reach);
            const bool is_open = parts_in_(around, [&](const Part<D, T>& other) {
                // A platform that can be entered from the side hides no wall.
                if (other.is_one_sided() && !other.is_surface && !part.is_one_sided()) return true;
                return !rises_past(other.form, normal, top, p, reach);
            });
            if (is_open) return false;
        }
        return true;
    }

    /// For a shape with no flat side that way: its deepest point, if that is over the part's side.
    [[nodiscard]] MaybeManifold<D, T> support_contact(const Part<D, T>& part, const Wide<D>& normal, double depth,
                                                      T margin) const {
        const ConvexProxy<D, T> other = proxy_of(shape_);
        const Wide<D> deepest = other.support(-normal).point - normal * other.radius;
        if (depth < -double{margin} ||
            !contact(part.form, Ball<D, T>{Vec<D, T>(deepest + normal * depth), 0}, nearness(part)))
            return std::nullopt;
        return single_contact<D, T>(Vec<D, T>(normal), static_cast<T>(depth), Vec<D, T>(deepest + normal * (depth / 2)),
                                    witness_id);
    }

    Lister parts_in_;
    const AnyForm<D, T>& shape_;
    T size_;
    T radius_;
    bool is_round_;
};

/// A mended contact stands in for a ghost only if it is about as deep as the true contacts beside it, or as the ghost.
/// A side that is much deeper is the far side of the part.
[[nodiscard]] inline double mending_limit(double true_depth, double ghost_depth, double margin) {
    return 1.5 * (true_depth + margin) + 4 * (ghost_depth + margin) - margin;
}

/// Passes on the contacts of one convex shape with many parts, with ghosts mended or dropped. If any part touches, at
/// least one contact is passed on, unless one-sided parts let the shape through.
template <int D, class T>
class SeamFilter {
public:
    /// Takes a contact whose normal runs from the part to the shape; false stops.
    using Report = CallRef<bool(Manifold<D, T>&, const Part<D, T>&)>;

    SeamFilter(const Seams<D, T>& seams, T margin, Report report) : seams_(seams), margin_(margin), report_(report) {}
    SeamFilter(const SeamFilter&) = delete;
    SeamFilter& operator=(const SeamFilter&) = delete;
    ~SeamFilter() = default;

    [[nodiscard]] bool add(const Part<D, T>& part, Manifold<D, T>& m) {
        if (lets_through(part, m.normal)) return true;
        if (!seams_.is_ghost(part, m)) {
            true_depth_ = greater(m.depth, true_depth_);
            return report_(m, part);
        }
        if (!has_true_contact()) {
            if (!deepest_ghost_ || m.depth > deepest_ghost_->manifold.depth) deepest_ghost_ = {part, m};
            ghost_normals_ += m.normal;
        }
        if (is_needless(m.depth)) return true;
        if (ghost_count_ == std::size(ghosts_) && !mend()) return false;
        ghosts_[ghost_count_++].ghost = {part, m.depth};
        return true;
    }

    [[nodiscard]] bool finish() {
        if (!mend()) return false;
        if (has_true_contact() || !deepest_ghost_) return true;
        // A shape that is buried has no side to come out of.
        Found& last_resort = shallowest_ && !is_in_crease() ? *shallowest_ : *deepest_ghost_;
        return report_(last_resort.manifold, last_resort.part);
    }

private:
    struct Ghost {
        Part<D, T> part;
        T depth;
    };
    /// Not initialised until it is needed.
    union Slot {
        Ghost ghost;
        Slot() {}
    };
    struct Found {
        Part<D, T> part;
        Manifold<D, T> manifold;
    };

    [[nodiscard]] bool has_true_contact() const { return true_depth_ > -largest<T>; }

    /// While its core is clear, a round shape's true contacts are its nearest points, and a mended ghost adds nothing.
    [[nodiscard]] bool is_needless(T ghost_depth) const { return has_true_contact() && ghost_depth < seams_.radius(); }

    /// In a hollow crease each part hides the other's side, so a tip there has only ghosts. Unlike those of a seam,
    /// they lead together into the open, by a shorter way than any mended contact.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE bool is_in_crease() const {
        const Manifold<D, T>& m = deepest_ghost_->manifold;
        const T way = 3 * (greater(m.depth, T(0)) + seams_.nearness(deepest_ghost_->part, 2));
        const Vec<D, T> deepest = m.points[0].position - m.normal * (m.points[0].depth / 2);
        const Vec<D, T> out = unit_or(ghost_normals_, Vec<D, T>(0));
        return way < shallowest_->manifold.depth && seams_.is_clear(deepest + out * way);
    }

    [[nodiscard]] bool mend() {
        for (std::size_t i = 0, count = std::exchange(ghost_count_, 0); i < count; ++i) {
            const Ghost& ghost = ghosts_[i].ghost;
            if (is_needless(ghost.depth)) continue;
            const double limit =
                mending_limit(greater(true_depth_, -margin_), ghost.depth, margin_) + seams_.nearness(ghost.part);
            if (MaybeManifold<D, T> m = seams_.mended(ghost.part, margin_, limit)) {
                true_depth_ = has_true_contact() ? true_depth_ : m->depth;
                if (!report_(*m, ghost.part)) return false;
            } else if (!has_true_contact()) {
                m = seams_.mended(ghost.part, margin_, shallowest_ ? shallowest_->manifold.depth : largest<T>);
                if (m) shallowest_ = {ghost.part, *m};
            }
        }
        return true;
    }

    const Seams<D, T>& seams_;
    T margin_;
    Report report_;
    T true_depth_ = -largest<T>;
    std::size_t ghost_count_ = 0;
    Vec<D, T> ghost_normals_{T(0)}; ///< Their sum, while there is no true contact.
    std::optional<Found> deepest_ghost_;
    std::optional<Found> shallowest_; ///< Of the mended contacts that were too deep to report.
    Slot ghosts_[24];
};

} // namespace graze::detail
