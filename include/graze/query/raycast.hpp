#pragma once

#include <graze/narrow/ray.hpp>
#include <graze/query/separation.hpp>

namespace graze {
namespace detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Hit<D, T> hit_from(const Arrival<D>& arrival) {
    return {static_cast<T>(arrival.t), Vec<D, T>(arrival.on_b), Vec<D, T>(Wide<D>(0) - arrival.normal)};
}

/// Of a valid ray at a valid convex form.
template <int D, class T, class F>
[[nodiscard]] MaybeHit<D, T> convex_raycast(const Ray<D, T>& ray, const F& form) {
    if constexpr (RunTimeForm<F>) {
        return form.visit([&](const auto& known) { return convex_raycast(ray, known); });
    } else {
        Arrival<D> arrival;
        if constexpr (requires { enter(ray, form, arrival); }) {
            if (!enter(ray, form, arrival)) return std::nullopt;
        } else {
            if (!enter(ray, mapped(form), arrival)) return std::nullopt;
        }
        if (arrival.t > 0) return hit_from<D, T>(arrival);
        return Hit<D, T>{0, ray.origin, convex_separation(form, Ball<D, T>{ray.origin, 0}).normal, true};
    }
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
            return detail::convex_raycast(ray, detail::form_of(shape));
    }
    return std::nullopt;
}

} // namespace graze
