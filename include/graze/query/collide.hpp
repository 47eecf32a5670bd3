#pragma once

#include <graze/core/callback.hpp>
#include <graze/query/dispatch.hpp>

namespace graze {

template <class T = float>
struct CollideOptions {
    /// Above zero, shapes up to this far apart are reported too, with a negative depth. Below zero, shapes must overlap
    /// by at least `-margin`.
    T margin = 0;
};

namespace detail {

/// The algorithms apply a margin above zero; this applies one below. A margin of NaN admits nothing.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_deep_enough(const Manifold<D, T>& manifold, T margin) {
    return margin >= 0 || manifold.depth >= -margin;
}

template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE ContactOf<A, B> checked_contact(const A& a, const B& b, RealOf<A> margin) {
    ContactOf<A, B> found = contact(form_of(a), form_of(b), greater(margin, RealOf<A>(0)));
    if (found && !(is_deep_enough(*found, margin) && is_valid_shape(a) && is_valid_shape(b))) [[unlikely]]
        found.reset();
    return found;
}

} // namespace detail

/// Whether two shapes share a point. Touching counts. False if either is invalid.
template <Shape A, Shape B>
[[nodiscard]] GRAZE_DETAIL_INLINE bool overlaps(const A& a, const B& b) {
    if constexpr (detail::check_same_space<A, B>()) {
        // The algorithms end on any input, so the check can wait for a hit.
        return detail::overlap(detail::form_of(a), detail::form_of(b)) && detail::is_valid_shape(a) &&
               detail::is_valid_shape(b);
    } else {
        return false;
    }
}

/// How two shapes touch; nothing if they are apart, or if either is invalid. Never allocates.
template <Shape A, Shape B>
[[nodiscard]] GRAZE_DETAIL_INLINE std::optional<Manifold<detail::Traits<A>::dim, detail::RealOf<A>>>
collide(const A& a, const B& b, const CollideOptions<detail::RealOf<A>>& options = {}) {
    if constexpr (detail::check_same_space<A, B>()) {
        return detail::checked_contact(a, b, options.margin);
    } else {
        return std::nullopt;
    }
}

/// Calls `fn(const Manifold&)` for each pair of parts that touch. A convex shape is one part.
template <Shape A, Shape B, Callback<const Manifold<detail::Traits<A>::dim, detail::RealOf<A>>&> F>
void for_each_contact(const A& a, const B& b, F&& fn, const CollideOptions<detail::RealOf<A>>& options = {}) {
    if (const auto found = collide(a, b, options)) (void)detail::notify(fn, *found);
}

} // namespace graze
