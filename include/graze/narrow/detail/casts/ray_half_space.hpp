#pragma once

#include <graze/narrow/detail/casts/cast.hpp>
#include <graze/shapes/half_space.hpp>

namespace graze::detail {

template <int D, class T>
[[nodiscard]] bool enter(const Ray<D, T>& ray, const HalfSpace<D, T>& ground, CastResult<D>& out) {
    const Wide<D> normal(ground.normal);
    const double height = dot(normal, Wide<D>(ray.origin)) - double{ground.offset};
    const double falling = -dot(normal, Wide<D>(ray.direction));
    out.t = 0;
    if (height <= 0) return true;
    if (!(falling > 0)) return false;
    out.t = height / falling;
    out.normal = normal / -norm(normal);
    out.on_b = Wide<D>(ray.origin) + Wide<D>(ray.direction) * out.t;
    return out.t <= double{ray.max_t};
}

} // namespace graze::detail
