#pragma once

#include <graze/query/detail/convex_casts.hpp>
#include <graze/query/detail/parts/contacts.hpp>

namespace graze::detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeHit<D, T> surface_raycast(const Ray<D, T>& ray, const Parts<D, T>& whole) {
    const bool in_place = whole.placing == Parts<D, T>::Placing::none;
    Ray<D, T> local = ray;
    double leeway = 0;
    if (!in_place) {
        const Matrix<D, double> back = whole.inverse();
        local.origin = Vec<D, T>(back * (Wide<D>(ray.origin) - whole.position));
        local.direction = Vec<D, T>(back * Wide<D>(ray.direction));
        if (!is_valid(local)) return std::nullopt;
        leeway = double{epsilon<T>} * greatest_component(back.reach(absolute(whole.position)));
    }
    SurfaceHit<D, T> hit;
    if (!whole.data->first_hit(local, leeway, hit)) return std::nullopt;
    const Wide<D> normal = in_place ? Wide<D>(hit.normal) : whole.normal_to_world(hit.normal);
    const double length = norm(normal);
    const Wide<D> unit =
        length > 1e-100 && length < 1e100 ? normal * (1 / length) : unit_or(normal, axis_vector<D, double>(1));
    return Hit<D, T>{hit.t, ray.point_at(hit.t), Vec<D, T>(unit), hit.t == 0, hit.part};
}

/// `front` is that of the shape's collider.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> parts_raycast(const Ray<D, T>& ray, const Parts<D, T>& whole,
                                                                const Front<D, T>& front = {}) {
    if (whole.data->casts_rays) {
        MaybeHit<D, T> first = surface_raycast(ray, whole);
        if (!first || !lets_ray_through(front, *first)) return first;
    }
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

        hit->part = {part.id.child, is_nested ? part.form.parts.data->element_when_nested(hit->part) : part.id.element};
        best = hit;
        limit = hit->t;
        return !hit->started_inside;
    };
    if (rank(whole.data->bounds) <= limit) whole.data->search({rank, visit, limit});
    if (best && best->started_inside) {
        if (const auto out = deepest_contact<D, T>(whole, Ball<D, T>{ray.origin, 0})) {
            best->normal = out->normal;
            best->part = out->part_a;
        }
    }
    return best;
}

#define GRAZE_DETAIL_PARTS_RAYS_CODE(EMIT, D)                                                                          \
    EMIT MaybeHit<D, float> parts_raycast(const Ray<D, float>&, const Parts<D, float>&, const Front<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PARTS_RAYS_CODE)

} // namespace graze::detail
