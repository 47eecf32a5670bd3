#pragma once

#include <graze/query/detail/parts/rays.hpp>

namespace graze {
namespace detail {

/// Of a valid ray at any valid form.
template <int D, class T, class F>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeHit<D, T> any_raycast(const Ray<D, T>& ray, const F& form) {
    if constexpr (kind_of<F> == Kind::parts) return parts_raycast(ray, form);
    else if constexpr (RunTimeForm<F>)
        return has_parts(form) ? parts_raycast(ray, form.parts) : convex_raycast(ray, form);
    else return convex_raycast(ray, form);
}

} // namespace detail

/// Says what is wrong with a ray. A ray that fails here hits nothing.
template <int D, class T>
Result<void> validate(const Ray<D, T>& ray) {
    if (detail::is_valid(ray)) return {};
    if (ray.max_t < 0) return Error{ErrorCode::negative_size, "the ray's max_t is negative"};
    return Error{ErrorCode::not_finite, "a number of the ray is NaN, or its origin or direction is infinite"};
}

/// Where a ray first touches a shape. A ray that starts inside or on it hits at `t = 0`, with `started_inside`.
template <int D, class T, Shape S>
[[nodiscard]] std::optional<Hit<D, T>> raycast(const Ray<D, T>& ray, const S& shape) {
    if constexpr (detail::check_same_space<Ball<D, T>, S>()) {
        if (detail::is_valid(ray) && detail::is_valid_shape(shape))
            return detail::any_raycast(ray, detail::query_form(shape));
    }
    return std::nullopt;
}

} // namespace graze
