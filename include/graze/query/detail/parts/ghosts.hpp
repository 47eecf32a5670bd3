#pragma once

#include <graze/query/detail/parts/level.hpp>
#include <graze/query/detail/parts/neighbours.hpp>
#include <graze/query/detail/parts/sides.hpp>

#include <algorithm>

// Where two parts meet there is no corner, but each part alone has one, and a shape that slides across would catch on
// it. A contact is such a ghost if the level goes on rising along its normal: if some other part holds its point and
// reaches farther that way. The test is geometric, so it needs no adjacency and serves T-junctions, non-manifold edges,
// tiles, overlapping children and separate colliders alike.

namespace graze::detail {
GRAZE_DETAIL_BEGIN_PADDED

/// Tells the true contacts of one convex shape with a level from the ghosts. Normals run from a part to the shape.
template <int D, class T>
class Ghosts {
public:
    Ghosts(const Level<D, T>& level, const AnyForm<D, T>& shape, const Aabb<D, T>& shape_bounds)
        : level_(level), shape_(shape), core_(proxy_of(shape)), size_(greatest_component(shape_bounds.size())) {}

    [[nodiscard]] const Level<D, T>& level() const { return level_; }
    [[nodiscard]] const ConvexProxy<D, T>& core() const { return core_; }

    /// How near two points of a part must be to be one.
    [[nodiscard]] T nearness(const Part<D, T>& part, T looseness = 1) const {
        const Aabb<D, T> box = bounds_of_part(part.form);
        const T own = greatest_component(box.size());
        return looseness * nearness_for(size_ > 0 ? lesser(own, size_) : own) + 8 * rounding_of(box);
    }

    /// The same for a contact's point. On a round shape it is placed only to the root of the accuracy of its depth.
    [[nodiscard]] T reach(const Part<D, T>& part) const {
        return nearness(part, core_.radius > 0 || !core_.has_vertices() ? 30 : 1);
    }

    /// How far the shape must move along a unit normal to be past all of a part.
    [[nodiscard]] double depth_along(const Part<D, T>& part, const Wide<D>& normal) const {
        return top_along(part.form, normal) + top_along(core_, -normal);
    }

    /// Tells of a part that touches the shape. That changes no answer, but may spare a search.
    GRAZE_DETAIL_INLINE void note(const Part<D, T>& part) {
        if constexpr (D == 3) {
            if (part.is_surface) neighbours_.add(part.form.triangle);
        }
    }

    /// Whether every point of the contact is on a seam.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_ghost(const Part<D, T>& part, const Manifold<D, T>& m) const {
        return !is_face_on(part, m.normal) && is_hidden(part, m);
    }

    /// Gives `use` a part that holds a point of `part`, and reaches beyond `top` along `normal`. False if there is
    /// none.
    bool find_hider(const Part<D, T>& part, const Wide<D>& normal, double top, const Vec<D, T>& point, T reach,
                    CallRef<void(const Part<D, T>&)> use) const;

    /// Calls `accept(normal)`, until it returns true, with the few sides of a part that the shape is least deep behind.
    /// A side is left out if the shape is nearer to coming out the opposite way.
    void try_sides(const Part<D, T>& part, CallRef<bool(const Wide<D>&)> accept) const;

    /// Where the shape is behind the side of the part that has this normal, or within `margin` of it.
    [[nodiscard]] MaybeManifold<D, T> side_contact(const Part<D, T>& part, const Wide<D>& normal, T margin) const;

    /// Gives a ghostly hit the normal of a side that is in the open there, and that the shape is at most `depth`
    /// behind. Of two that are back to back, it is the one that faces the `way` it came. False if there is none.
    GRAZE_DETAIL_SMALL bool take_exposed_side(const Part<D, T>& part, Hit<D, T>& hit, T depth,
                                              const Vec<D, T>& way) const {
        bool found = false;
        try_sides(part, [&](const Wide<D>& side) {
            const Wide<D> normal = dot(side, Wide<D>(way)) > 0 && depth_along(part, -side) <= depth ? -side : side;
            const Vec<D, T> on_side =
                hit.point + Vec<D, T>(normal * (top_along(part.form, normal) - dot(Wide<D>(hit.point), normal)));
            found = depth_along(part, normal) <= depth &&
                    !is_ghost(part, *single_contact<D, T>(Vec<D, T>(normal), 0, on_side));
            if (found) hit.normal = Vec<D, T>(normal);
            return found;
        });
        return found;
    }

    /// A kernel's point may lie a little back from the corner that it stands for, where no neighbour holds it. This
    /// pulls it there, from `pull` times the size away. One on the rim of a solid's side goes inward, clear of the
    /// neighbours that only border it.
    [[nodiscard]] Vec<D, T> settled(const Part<D, T>& part, const Wide<D>& normal, const Vec<D, T>& point,
                                    double pull = 0.125) const;

private:
    [[nodiscard]] bool is_hidden(const Part<D, T>& part, const Manifold<D, T>& m) const;

    /// Whether a bounded form holds a point, and reaches beyond `top` along `normal`.
    template <class F>
    [[nodiscard]] GRAZE_DETAIL_INLINE static bool hides(const F& form, const Wide<D>& normal, double top,
                                                        const Vec<D, T>& point, T reach) {
        const Aabb<D, T> box = bounds_of(form);
        if (least_component(lesser(point - (box.min - reach), (box.max + reach) - point)) < 0) return false;
        const double level = level_angle * double{greatest_component(box.size())} + 2 * double{rounding_of(box)};
        return top_along(form, normal) > top + level && holds(form, point, reach);
    }

    const Level<D, T>& level_;
    const AnyForm<D, T>& shape_;
    ConvexProxy<D, T> core_;
    T size_;
    Neighbours<T> neighbours_;
};

template <int D, class T>
bool Ghosts<D, T>::find_hider(const Part<D, T>& part, const Wide<D>& normal, double top, const Vec<D, T>& point,
                              T reach, CallRef<void(const Part<D, T>&)> use) const {
    const auto rises_past = [&](const AnyForm<D, T>& other) {
        if (other.kind == Kind::half_space) {
            const HalfSpace<D, double> plane = normalized(other.half_space);
            const double height = dot(plane.normal, Wide<D>(point)) - plane.offset;
            return height <= double{reach} && (norm(plane.normal - normal) > level_angle || height < -double{reach});
        }
        if constexpr (D == 3) {
            if (other.kind == Kind::triangle) return hides(other.triangle, normal, top, point, reach);
        }
        return hides(other, normal, top, point, reach);
    };
    return !level_.parts_in(expand(Aabb<D, T>{point, point}, reach), [&](const Part<D, T>& other) {
        // A platform that can be entered from the side hides no wall.
        if ((other.front.exists() && !other.is_surface && !part.front.exists()) || !rises_past(other.form)) return true;
        use(other);
        return false;
    });
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE Vec<D, T> Ghosts<D, T>::settled(const Part<D, T>& part, const Wide<D>& normal,
                                                     const Vec<D, T>& point, double pull) const {
    const ConvexProxy<D, T> own = proxy_of(part.form);
    const double size = greatest_component(bounds_of(part.form).size());
    ConvexProxy<D, T> beyond = proxy_of(Ball<D, T>{point, 0});
    beyond.position += normal * ((size_ > 0 ? lesser(size, double{size_}) : size) * pull);
    const Wide<D> corner = gjk_distance(MinkowskiDifference<D, T>(own, beyond)).on_a;
    if (!is_side_normal(part, Vec<D, T>(normal))) return Vec<D, T>(corner);

    Feature<D> side;
    find_feature(side, own, normal, corner, 0.0);
    Wide<D> inward(0);
    double narrowest = infinity<double>;
    for (unsigned i = 0; i < side.count; ++i) {
        inward += (side.point[i] - corner) / static_cast<double>(side.count);
        narrowest = lesser(norm(side.point[(i + 1) % side.count] - side.point[i]), narrowest);
    }
    return Vec<D, T>(corner + inward * lesser(0.5, 6 * double{reach(part)} / narrowest));
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE bool Ghosts<D, T>::is_hidden(const Part<D, T>& part, const Manifold<D, T>& m) const {
    const Wide<D> normal(m.normal);
    const double top = top_along(part.form, normal);
    const T within = reach(part);
    const auto is_held = [&](const Vec<D, T>& p) {
        if constexpr (D == 3) {
            const auto rise = static_cast<T>(top - dot(Wide<3>(p), normal));
            const auto is_hider = [&](const Triangle<3, T>& other) { return hides(other, normal, top, p, within); };
            if (neighbours_.any_rising(p, within, m.normal, rise + within / 100, is_hider)) return true;
        }
        return find_hider(part, normal, top, p, within, [](const Part<D, T>&) {});
    };
    // How far a point of a surface lies back from the rim shows in its height, by the sine of the normal's lean.
    const auto is_on_rim = [&](const Vec<D, T>& p) {
        const Wide<D> own = surface_normal(part.form);
        return squared(4 * (top - dot(Wide<D>(p), normal))) * norm_squared(own) <
               squared(double{within}) * (norm_squared(own) - squared(dot(own, normal)));
    };
    for (const ContactPoint<D, T>& contact_point : m.points) {
        const Vec<D, T> p = contact_point.position + m.normal * (contact_point.depth / 2);
        // A point that lies back from the part's front, as on a triangle seen edge on, vouches for nothing. Where the
        // normal leans only a little, it may lie far back and still pass for the front, so it is pulled harder.
        const bool is_deepest = &contact_point == m.points.begin();
        if (!is_deepest && dot(Wide<D>(p), normal) < top - double{nearness(part)}) continue;
        if (part.is_surface && is_held(p)) continue;
        if (part.is_surface && is_on_rim(p)) return false;
        if (!is_held(settled(part, normal, p, is_deepest ? 0.125 : 8))) return false;
    }
    return true;
}

template <int D, class T>
void Ghosts<D, T>::try_sides(const Part<D, T>& part, CallRef<bool(const Wide<D>&)> accept) const {
    if (shape_.kind == Kind::half_space) return;
    const ConvexProxy<D, T> own = proxy_of(part.form);
    const Sides<D> sides(own);
    const auto behind = [&](const Wide<D>& normal) { return top_along(own, normal) + top_along(core_, -normal); };
    double depth[Sides<D>::capacity];
    for (std::uint32_t i = 0; i < sides.count; ++i) depth[i] = behind(sides.normal[i]);
    for (std::uint32_t attempt = 0; attempt < lesser(sides.count, part.is_surface ? 1U : 4U); ++attempt) {
        double* const least = std::min_element(depth, depth + sides.count);
        const Wide<D>& normal = sides.normal[least - depth];
        if ((part.is_surface || *least <= behind(-normal)) && accept(normal)) return;
        *least = infinity<double>;
    }
}

template <int D, class T>
MaybeManifold<D, T> Ghosts<D, T>::side_contact(const Part<D, T>& part, const Wide<D>& normal, T margin) const {
    const double depth = depth_along(part, normal);
    if (depth < -double{margin}) return std::nullopt;
    const MaybeManifold<D, T> m = contact_along(MinkowskiDifference<D, T>(part.form, core_), normal, margin);
    // Clipping knows only the flat sides of the shape, so its deepest point is tried too.
    const Wide<D> on_side = core_.support(-normal).point + normal * (depth - core_.radius);
    const T nearby = nearness(part);
    if ((m && m->depth + nearby >= depth) || !holds(part.form, Vec<D, T>(on_side), nearby)) return m;
    return single_contact<D, T>(Vec<D, T>(normal), static_cast<T>(depth), Vec<D, T>(on_side - normal * (depth / 2)),
                                witness_id);
}

GRAZE_DETAIL_END_PADDED
} // namespace graze::detail
