#pragma once

#include <graze/query/detail/parts/crossings.hpp>

#include <span>

namespace graze {

/// Writes each place where a ray goes into a shape or out of it, nearest first, and returns how many. It stops when
/// `out` is full. Solid parts that touch are one solid, and a ray that starts in it enters at `t = 0`. A mesh, field or
/// chain is entered through its front and left through its back, even if it is one-sided.
template <int D, class T, Shape S>
[[nodiscard]] std::size_t crossings(const Ray<D, T>& ray, const S& shape,
                                    std::type_identity_t<std::span<Crossing<D, T>>> out) {
    std::size_t count = 0;
    if constexpr (detail::check_same_space<Ball<D, T>, S>()) {
        if (out.empty() || !detail::is_valid(ray) || !detail::admits(shape)) return 0;
        detail::list_crossings<D, T>(ray, detail::form_of(shape), {}, [&](const Crossing<D, T>& crossing) {
            out[count++] = crossing;
            return count < out.size();
        });
    }
    return count;
}

} // namespace graze
