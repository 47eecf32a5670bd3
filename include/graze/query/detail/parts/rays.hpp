#pragma once

#include <graze/query/detail/convex_casts.hpp>
#include <graze/query/detail/parts/contacts.hpp>

namespace graze::detail {

/// Casts a ray in the own frame of a shape that is not there. The hit's normal stays in that frame.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool first_hit_placed(const Ray<D, T>& ray, const Parts<D, T>& whole,
                                                        SurfaceHit<D, T>& hit) {
    const Matrix<D, double> back = whole.inverse();
    const Ray<D, T> local{Vec<D, T>(back * (Wide<D>(ray.origin) - whole.position)),
                          Vec<D, T>(back * Wide<D>(ray.direction)), ray.max_t};
    const double leeway = double{epsilon<T>} * greatest_component(back.reach(absolute(whole.position)));
    return is_valid(local) && whole.data->first_hit(local, leeway, hit);
}

/// For a shape that casts its own rays. The hit is written field by field where it will be read, and the ray is not
/// copied: reading either in other pieces than it was just written in stalls the processor.
template <int D, class T>
GRAZE_DETAIL_INLINE void surface_raycast(const Ray<D, T>& ray, const Parts<D, T>& whole, MaybeHit<D, T>& found) {
    const bool in_place = whole.placing == Parts<D, T>::Placing::none;
    SurfaceHit<D, T> hit;
    if (!(in_place ? whole.data->first_hit(ray, 0, hit) : first_hit_placed(ray, whole, hit))) return;
    const Wide<D> normal = in_place ? Wide<D>(hit.normal) : whole.normal_to_world(hit.normal);
    const double length = norm(normal);
    const Wide<D> unit =
        length > 1e-100 && length < 1e100 ? normal * (1 / length) : unit_or(normal, axis_vector<D, double>(1));
    Hit<D, T>& out = found.emplace();
    out.t = hit.t;
    out.point = ray.point_at(hit.t);
    out.normal = Vec<D, T>(unit);
    out.started_inside = hit.t == 0;
    out.part = hit.part;
}

/// A ray in the own frame of a shape, with room for the rounding of its parts, and of a cast at one of them.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE ThickRay<D> thick_ray_in(const Parts<D, T>& whole, const Ray<D, T>& ray) {
    constexpr double rounding = 16 * double{epsilon<T>};
    const Wide<D> origin(ray.origin);
    const Wide<D> extent(greater(absolute(whole.data->bounds.min), absolute(whole.data->bounds.max)));
    if (whole.placing == Parts<D, T>::Placing::none)
        return {origin, Wide<D>(ray.direction), rounding * greatest_component(absolute(origin) + extent)};
    const Matrix<D, double> back = whole.inverse();
    const double range = greatest_component(absolute(origin) + absolute(whole.position) + whole.linear.reach(extent));
    return {back * (origin - whole.position), back * Wide<D>(ray.direction),
            greatest_component(back.reach(Wide<D>(rounding * range)))};
}

/// `front` is that of the shape's collider.
template <int D, class T>
[[nodiscard]] MaybeHit<D, T> parts_raycast(const Ray<D, T>& ray, const Parts<D, T>& whole,
                                           const Front<D, T>& front = {});

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> raycast_each_part(const Ray<D, T>& ray, const Parts<D, T>& whole,
                                                                    const Front<D, T>& front) {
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
        MaybeHit<D, T> hit = is_nested ? parts_raycast(rest, part.form.parts, front) : convex_raycast(rest, part.form);
        if (!hit || lets_ray_through(part.front, *hit) || lets_ray_through(front, *hit)) return true;
        if (best && !(hit->t < best->t)) return true;

        hit->part = is_nested ? part.id_of_inner(hit->part) : part.id;
        best = hit;
        limit = hit->t;
        return !hit->started_inside;
    };
    if (whole.data->follows_rays) {
        const ThickRay<D> local = thick_ray_in(whole, ray);
        whole.data->search({rank, visit, limit, nullptr, &local});
    } else if (rank(whole.data->bounds) <= limit) {
        whole.data->search({rank, visit, limit});
    }
    if (best && best->started_inside) {
        if (const auto out = deepest_contact<D, T>(whole, Ball<D, T>{ray.origin, 0})) {
            best->normal = out->normal;
            best->part = out->part_a;
        }
    }
    return best;
}

/// A ray from a snapped position may run down a seam of a grid, where rounding leaves a crack between placed parts,
/// and rims with normals of their own. So it is also cast from just off the seam, on each side. `first` is its own hit.
template <int D, class T>
GRAZE_DETAIL_OUTLINE void close_seams(const Ray<D, T>& ray, const Parts<D, T>& whole, const Front<D, T>& front,
                                      MaybeHit<D, T>& first) {
    const Wide<D> spacing(whole.data->seam_spacing());
    if (spacing.x == 0 || (first && first->started_inside)) return;
    const ThickRay<D> local = thick_ray_in(whole, ray);
    const double room = 16 * double{epsilon<T>} * greatest_component(absolute(local.way));
    unsigned seams = 0;
    for (int k = 0; k < D; ++k) {
        if (std::abs(local.way[k]) > room) continue;
        const double cells = local.origin[k] / spacing[k];
        const bool is_on = std::abs(cells - std::floor(cells + 0.5)) * spacing[k] < local.radius / 4;
        seams |= unsigned{is_on && local.radius < spacing[k] / 16} << k;
    }
    const double leeway = 4 * local.radius / norm(local.way);
    bool is_own = true;
    for (unsigned sides = seams; seams != 0 && room > 0; sides = (sides - 1) & seams) {
        Wide<D> aside(0);
        for (int k = 0; k < D; ++k)
            aside[k] = (seams >> k & 1) == 0 ? 0 : (sides >> k & 1) != 0 ? local.radius / 2 : -local.radius / 2;
        const Ray<D, T> beside{Vec<D, T>(Wide<D>(ray.origin) + whole.linear * aside), ray.direction, ray.max_t};
        const MaybeHit<D, T> hit = is_valid(beside) ? raycast_each_part(beside, whole, front) : std::nullopt;
        // Where the ray's own hit is as early, that stands, with the normal that is found beside it.
        if (hit && (!first || double{hit->t} < double{first->t} - leeway)) {
            first = {hit->t, ray.point_at(hit->t), hit->normal, hit->started_inside, hit->part};
            is_own = false;
        } else if (hit && is_own && !hit->started_inside && double{hit->t} <= double{first->t} + leeway) {
            first->normal = hit->normal;
            is_own = false;
        }
        if (sides == 0) break;
    }
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE MaybeHit<D, T> parts_raycast(const Ray<D, T>& ray, const Parts<D, T>& whole,
                                                  const Front<D, T>& front) {
    MaybeHit<D, T> first;
    if (whole.data->casts_rays) surface_raycast(ray, whole, first);
    if (!whole.data->casts_rays || (first && lets_ray_through(front, *first)))
        first = raycast_each_part(ray, whole, front);
    // Only a ray along one of the shape's own planes can run down a seam.
    if (!whole.data->casts_rays &&
        (whole.placing > Parts<D, T>::Placing::shifted || least_component(absolute(ray.direction)) == 0))
        close_seams(ray, whole, front, first);
    return first;
}

#define GRAZE_DETAIL_PARTS_RAYS_CODE(EMIT, D)                                                                          \
    EMIT MaybeHit<D, float> parts_raycast(const Ray<D, float>&, const Parts<D, float>&, const Front<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PARTS_RAYS_CODE)

} // namespace graze::detail
