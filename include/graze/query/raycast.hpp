#pragma once

#include <graze/query/detail/parts/rays.hpp>

namespace graze {

/// Says what is wrong with a ray. A ray that fails here hits nothing.
template <int D, class T>
Result<void> validate(const Ray<D, T>& ray) {
    if (detail::is_valid(ray)) return {};
    if (ray.max_t < 0) return Error{ErrorCode::negative_size, "the ray's max_t is negative"};
    return Error{ErrorCode::not_finite, "a number of the ray is NaN, or its origin or direction is infinite"};
}

/// Where a ray first touches a shape. A ray that starts inside or on it hits at `t = 0`, with `started_inside`.
template <int D, class T, Shape S>
[[nodiscard]] GRAZE_DETAIL_INLINE std::optional<Hit<D, T>> raycast(const Ray<D, T>& ray, const S& shape) {
    detail::assert_valid(shape);
    using F = std::remove_cvref_t<decltype(detail::query_form(shape))>;
    if constexpr (!detail::check_same_space<Ball<D, T>, S>()) {
        return std::nullopt;
    } else if constexpr (detail::RunTimeForm<F> || detail::kind_of<F> == detail::Kind::parts) {
        if (!detail::is_valid(ray) || !detail::is_valid_shape(shape)) return std::nullopt;
        const F& form = detail::query_form(shape);
        if constexpr (!detail::RunTimeForm<F>) return detail::parts_raycast(ray, form);
        else
            return detail::has_parts(form) ? detail::parts_raycast(ray, form.parts) : detail::convex_raycast(ray, form);
    } else {
        // The kernels end on any input, so the check for a valid shape can wait for a hit.
        std::optional<Hit<D, T>> hit =
            detail::tiered_raycast(ray, [&]() GRAZE_DETAIL_LAMBDA { return detail::form_of(shape); });
        if (hit && !detail::is_valid_shape(shape)) [[unlikely]]
            hit.reset();
        return hit;
    }
}

} // namespace graze
