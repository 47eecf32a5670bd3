#pragma once

#include <graze/query/detail/convex_casts.hpp>
#include <graze/query/detail/parts/nearest.hpp>

namespace graze::detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeHit<D, T> surface_raycast(const Ray<D, T>& ray, const Parts<D, T>& whole) {
    const bool in_place = whole.placing == Parts<D, T>::Placing::none;
    Ray<D, T> local = ray;
    if (!in_place) {
        const Matrix<D, double> back = whole.inverse();
        local.origin = Vec<D, T>(back * (Wide<D>(ray.origin) - whole.position));
        local.direction = Vec<D, T>(back * Wide<D>(ray.direction));
        if (!is_valid(local)) return std::nullopt;
    }
    SurfaceHit<D, T> hit;
    if (!whole.data->first_hit(local, hit)) return std::nullopt;
    const Wide<D> normal = in_place ? Wide<D>(hit.normal) : whole.normal_to_world(hit.normal);
    const double length = norm(normal);
    const Wide<D> unit =
        length > 1e-100 && length < 1e100 ? normal * (1 / length) : unit_or(normal, axis_vector<D, double>(1));
    return Hit<D, T>{hit.t, ray.point_at(hit.t), Vec<D, T>(unit), hit.t == 0, hit.part};
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> parts_raycast(const Ray<D, T>& ray, const Parts<D, T>& whole) {
    if (whole.data->casts_rays) return surface_raycast(ray, whole);
    MaybeHit<D, T> best;
    double limit = lesser(ray.max_t, largest<T>);
    const Aabb<D, T> origin = padded(Aabb<D, T>{ray.origin, ray.origin}, T(0));
    const auto rank = [&](const Aabb<D, T>& box) {
        return entry_time(origin, Wide<D>(ray.direction), padded(whole.to_world(box), T(0)));
    };
    const auto visit = [&](const Part<D, T>& local) {
        const Part<D, T> part = whole.placing == Parts<D, T>::Placing::none ? local : to_world(whole, local);
        const Ray<D, T> rest{ray.origin, ray.direction, static_cast<T>(limit)};
        const bool is_nested = part.form.kind == Kind::parts;
        MaybeHit<D, T> hit = is_nested ? parts_raycast(rest, part.form.parts) : convex_raycast(rest, part.form);
        if (!hit || (part.is_one_sided() && (hit->started_inside || lets_through(part, hit->normal)))) return true;

        if (best && !(hit->t < best->t)) return true;

        hit->part = {part.id.child, is_nested ? part.form.parts.data->element_when_nested(hit->part) : part.id.element};
        best = hit;
        limit = hit->t;
        return !hit->started_inside;
    };
    if (rank(whole.data->bounds) <= limit) whole.data->search({rank, visit, limit});
    if (best && best->started_inside) {
        if (const auto out = deepest_contact<D, T>(whole, Ball<D, T>{ray.origin, 0}, 0)) {
            best->normal = out->normal;
            best->part = out->part_a;
        }
    }
    return best;
}

/// Whether a shape is already into a one-way platform, along the platform's outward `normal`. It then did not come from
/// that side, and falls back out.
template <int D, class T>
[[nodiscard]] bool is_passing_through(const AnyForm<D, T>& shape, const Part<D, T>& part, const Vec<D, T>& normal) {
    if (!part.is_one_sided() || part.is_surface || is_half_space(part.form) || is_half_space(shape)) return false;
    // A shape that rests on the platform may be this deep, as a share of its size.
    constexpr double resting_depth = 1e-2;
    const Aabb<D, T> box = bounds_of(shape);
    return top_along(part.form, Wide<D>(normal)) + top_along(shape, -Wide<D>(normal)) >
           resting_depth * double{greatest_component(box.size())} + 8 * double{rounding_of(box)};
}

/// Moves a convex shape through parts, past their seams.
template <int D, class T>
class PartSweep {
public:
    /// `sunk` is the depth of the deepest contact at the start, or minus the skin.
    PartSweep(typename Seams<D, T>::Lister parts_in, const AnyForm<D, T>& shape, const Vec<D, T>& translation,
              const SweepOptions<T>& options, T sunk)
        : parts_in_(parts_in), shape_(shape), translation_(translation), options_(options), sunk_(sunk) {}

    /// The hit on one part, if it is a true one and comes before `max_t`.
    [[nodiscard]] MaybeHit<D, T> against(const Part<D, T>& part, T max_t) const {
        const MaybeHit<D, T> hit = past_seams(part, max_t);
        return hit && is_passing_through(shape_, part, hit->normal) ? std::nullopt : hit;
    }

    /// Whether the motion goes into a surface with this outward normal.
    [[nodiscard]] bool closes_on(const Vec<D, T>& normal) const {
        return -dot(Wide<D>(normal), Wide<D>(translation_)) > sliding_angle<T> * norm(Wide<D>(translation_));
    }

private:
    [[nodiscard]] MaybeHit<D, T> past_seams(const Part<D, T>& part, T max_t) const {
        MaybeHit<D, T> hit = convex_sweep(shape_, translation_, part.form, options_, max_t);
        if (!hit || hit->t > max_t) return std::nullopt;
        if (part.is_one_sided() && (lets_through(part, hit->normal) || !(dot(part.front, translation_) < 0)))
            return std::nullopt;
        hit->part = part.id;
        if (is_face_on(part, hit->normal)) return hit;

        const AnyForm<D, T> arrived = placed(shape_, {translation_ * hit->t});
        const Aabb<D, T> box = bounds_of(arrived);
        const Seams<D, T> seams(parts_in_, arrived, box);
        const T nearness = seams.nearness(part) + 2 * epsilon<T> * greatest_component(absolute(translation_)) * hit->t;
        const MaybeManifold<D, T> touch = touch_of(part, arrived, *hit, nearness);
        if (!seams.is_ghost(part, *touch)) return hit;

        bool is_mended = false;
        const double most = mending_limit(sunk_, greater(touch->depth, -options_.skin), options_.skin) + nearness / 2;
        seams.try_sides(part, most, [&](const Wide<D>& normal, double) {
            is_mended = !seams.is_side_hidden(part, normal, hit->point);
            if (is_mended) hit->normal = Vec<D, T>(normal);
            return is_mended;
        });
        if (!options_.ignore_leaving || (is_mended && closes_on(hit->normal))) return hit;
        // With no side to go by, a shape that is not sunk has met a real corner.
        return is_mended || sunk_ + options_.skin > nearness ? std::nullopt : hit;
    }

    /// All the points where the shape meets the part along the hit's normal. A wall is real if any of them is.
    [[nodiscard]] MaybeManifold<D, T> touch_of(const Part<D, T>& part, const AnyForm<D, T>& arrived,
                                               const Hit<D, T>& hit, T nearness) const {
        if (arrived.kind != Kind::half_space) {
            if (auto m = contact_along(MinkowskiDifference<D, T>(part.form, arrived), Wide<D>(hit.normal),
                                       options_.skin + nearness);
                m && m->points.size() > 1)
                return m;
        }
        return single_contact<D, T>(hit.normal, -options_.skin, hit.point + hit.normal * (options_.skin / 2));
    }

    typename Seams<D, T>::Lister parts_in_;
    const AnyForm<D, T>& shape_;
    Vec<D, T> translation_;
    SweepOptions<T> options_;
    T sunk_;
};

/// The hit at t = 0 that a contact makes. Its normal runs from the target.
template <int D, class T>
[[nodiscard]] Hit<D, T> hit_from_contact(const Manifold<D, T>& m) {
    return {0, m.points[0].position + m.normal * (m.depth / 2), m.normal, m.depth >= 0, m.part_a};
}

/// Moves a convex shape through any parts. `contacts(report)` lists its filtered contacts within the skin, and
/// `ranked(search)` and `parts_in` list parts. `note(hit, part)` is told of each hit that is the best so far.
template <int D, class T, class Contacts, class Ranked, class Note>
void sweep_through(const AnyForm<D, T>& shape, const Vec<D, T>& translation, const SweepOptions<T>& options, T max_t,
                   typename Seams<D, T>::Lister parts_in, Contacts contacts, Ranked ranked, Note note) {
    T sunk = -options.skin;
    T stopped_at = -largest<T>;
    const T size = greatest_component(bounds_of(shape).size());

    contacts([&](Manifold<D, T>& m, const Part<D, T>& part) {
        sunk = greater(m.depth, sunk);
        // Unless the shape is plainly sunk and sinking, whether it is leaving is for the cast to say: the normal of
        // corners that touch is one of many.
        const bool sinks = m.depth + options.skin > T(1e-3) * size &&
                           -dot(m.normal, translation) > T(1e-2) * norm(translation) && is_side_normal(part, m.normal);
        // A slide along a one-sided part does not leave it, whichever way the rounding falls.
        const bool leaves_front =
            part.is_one_sided() && dot(Wide<D>(part.front), Wide<D>(translation)) >
                                       sliding_angle<T> * norm(Wide<D>(part.front)) * norm(Wide<D>(translation));
        const bool stops = (sinks || !options.ignore_leaving) && !leaves_front;
        if (stops && m.depth > stopped_at && !is_passing_through(shape, part, m.normal)) {
            stopped_at = m.depth;
            note(hit_from_contact(m), part);
        }
        return true;
    });
    if (stopped_at > -largest<T>) return;

    const PartSweep<D, T> sweep(parts_in, shape, translation, options, sunk);
    const Aabb<D, T> box = padded(bounds_of(shape), options.skin);
    double limit = max_t;
    bool found = false;
    const auto rank = [&](const Aabb<D, T>& other) {
        return entry_time(box, Wide<D>(translation), padded(other, T(0)));
    };
    const auto visit = [&](const Part<D, T>& part) {
        const MaybeHit<D, T> hit = sweep.against(part, static_cast<T>(limit));
        if (hit && (!found || hit->t < limit)) {
            found = true;
            limit = hit->t;
            note(*hit, part);
        }
        return !found || limit > 0;
    };
    ranked(PartSearch<D, T>{rank, visit, limit});
}

template <int D, class T>
[[nodiscard]] MaybeHit<D, T> sweep_into(const AnyForm<D, T>& shape, const Vec<D, T>& translation,
                                        const Parts<D, T>& whole, const SweepOptions<T>& options, T max_t) {
    MaybeHit<D, T> best;
    const WholeLister<D, T> lister{whole};
    sweep_through<D, T>(
        shape, translation, options, max_t, lister,
        [&](const auto& report) { whole_contacts<D, T>(whole, shape, options.skin, report); },
        [&](const PartSearch<D, T>& search) { walk_ranked(whole, search); },
        [&](const Hit<D, T>& hit, const Part<D, T>&) { best = hit; });
    return best;
}

/// Of two valid forms, of which at least one has parts.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> parts_sweep(const AnyForm<D, T>& a, const Vec<D, T>& translation,
                                                              const AnyForm<D, T>& b, const SweepOptions<T>& options,
                                                              T max_t = 1) {
    if (a.kind != Kind::parts) return sweep_into(a, translation, b.parts, options, max_t);
    if (b.kind != Kind::parts) {
        MaybeHit<D, T> hit = sweep_into(b, -translation, a.parts, options, max_t);
        if (!hit) return hit;
        const T gap = hit->t > 0 ? options.skin : parts_separation(a, b).distance;
        return Hit<D, T>{hit->t, hit->point + translation * hit->t + hit->normal * gap, Vec<D, T>(0) - hit->normal,
                         hit->started_inside};
    }
    MaybeHit<D, T> best;
    double limit = max_t;
    const auto rank = [&](const Aabb<D, T>& box) {
        const Aabb<D, T> moving = padded(box, options.skin);
        double first = infinity<double>;
        double within = limit;
        const auto time = [&](const Aabb<D, T>& other) { return entry_time(moving, Wide<D>(translation), other); };
        const auto note = [&](const Part<D, T>& part) {
            within = first = lesser(time(bounds_of(part.form)), first);
            return first > 0;
        };
        walk_ranked<D, T>(b.parts, {time, note, within});
        return first;
    };
    const auto visit = [&](const Part<D, T>& part) {
        const MaybeHit<D, T> hit = sweep_into(part.form, translation, b.parts, options, static_cast<T>(limit));
        if (hit && !lets_through(part, -hit->normal) && (!best || hit->t < best->t)) {
            best = hit;
            limit = hit->t;
        }
        return !best || limit > 0;
    };
    walk_ranked<D, T>(a.parts, {rank, visit, limit});
    return best;
}

#define GRAZE_DETAIL_PARTS_CASTS_CODE(EMIT, D)                                                                         \
    EMIT MaybeHit<D, float> parts_raycast(const Ray<D, float>&, const Parts<D, float>&);                               \
    EMIT MaybeHit<D, float> parts_sweep<D, float>(const AnyForm<D, float>&, const Vec<D, float>&,                      \
                                                  const AnyForm<D, float>&, const SweepOptions<float>&, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PARTS_CASTS_CODE)

} // namespace graze::detail
