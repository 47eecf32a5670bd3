#pragma once

#include <graze/core/callback.hpp>
#include <graze/query/detail/parts/contacts.hpp>
#include <graze/query/options.hpp>

namespace graze {

namespace detail {

/// The algorithms apply a margin above zero; this applies one below. A margin of NaN admits nothing.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_deep_enough(const Manifold<D, T>& manifold, T margin) {
    return margin >= 0 || manifold.depth >= -margin;
}

/// Whether a shape's form can have parts.
template <class S, class F = std::remove_cvref_t<decltype(form_of(std::declval<const S&>()))>>
inline constexpr bool may_have_parts = RunTimeForm<F> || kind_of<F> == Kind::parts;

/// The algorithms on convex shapes end on any input, so the check for valid shapes can wait for a hit.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE ContactOf<A, B> convex_collide(const A& a, const B& b, RealOf<A> margin) {
    ContactOf<A, B> found = contact(query_form(a), query_form(b), greater(margin, RealOf<A>(0)));
    if (found && !(is_deep_enough(*found, margin) && is_valid_shape(a) && is_valid_shape(b))) [[unlikely]]
        found.reset();
    return found;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> convex_collide(const Posed<Capsule<3, T>>& a,
                                                                     const Posed<Capsule<3, T>>& b, T margin) {
    MaybeManifold<3, T> found = posed_capsules_contact(a, b, greater(margin, T(0)));
    if (found && !is_deep_enough(*found, margin)) found.reset();
    return found;
}

template <class A, class B>
[[nodiscard]] ContactOf<A, B> any_collide(const A& a, const B& b, RealOf<A> margin, bool merge = false) {
    const RealOf<A> reach = greater(margin, RealOf<A>(0));
    ContactOf<A, B> found = by_parts(
        query_form(a), query_form(b),
        [&](const auto& f, const auto& g) { return deepest_contact(f, g, {reach, merge}); },
        [&](const auto& f, const auto& g) { return contact(f, g, reach); });
    if (found && !is_deep_enough(*found, margin)) found.reset();
    return found;
}

/// Of any two valid forms.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE bool any_overlap(const A& a, const B& b) {
    return by_parts(
        a, b, [](const auto& f, const auto& g) { return parts_overlap(f, g); },
        [](const auto& f, const auto& g) { return overlap(f, g); });
}

/// Of any two valid forms. Returns false if `visit` stopped it.
template <class A, class B, class Visit>
GRAZE_DETAIL_INLINE bool any_contacts(const A& a, const B& b, const CollideOptions<RealOf<A>>& options,
                                      const Visit& visit) {
    return by_parts(
        a, b,
        [&](const auto& f, const auto& g) { return parts_contacts<Traits<A>::dim, RealOf<A>>(f, g, options, visit); },
        [&](const auto& f, const auto& g) {
            const auto found = contact(f, g, options.margin);
            return !found || visit(*found);
        });
}

} // namespace detail

/// Whether two shapes share a point. Touching counts. False if either is invalid.
template <Shape A, Shape B>
[[nodiscard]] GRAZE_DETAIL_INLINE bool overlaps(const A& a, const B& b) {
    detail::assert_valid(a, b);
    if constexpr (!detail::check_same_space<A, B>()) return false;
    else if constexpr (detail::may_have_parts<A> || detail::may_have_parts<B>)
        return detail::is_valid_shape(a) && detail::is_valid_shape(b) &&
               detail::any_overlap(detail::query_form(a), detail::query_form(b));
    else if constexpr (requires { detail::posed_capsules_contact(a, b, ScalarOf<A>(0)); })
        return detail::posed_capsules_contact(a, b, ScalarOf<A>(0)).has_value();
    else
        return detail::overlap(detail::query_form(a), detail::query_form(b)) && detail::is_valid_shape(a) &&
               detail::is_valid_shape(b);
}

/// How two shapes touch; nothing if they are apart, or if either is invalid. Of shapes with parts, the deepest
/// contact. Never allocates.
template <Shape A, Shape B>
[[nodiscard]] GRAZE_DETAIL_INLINE std::optional<ManifoldOf<A>>
collide(const A& a, const B& b, const CollideOptions<ScalarOf<A>>& options = {}) {
    detail::assert_valid(a, b);
    if constexpr (!detail::check_same_space<A, B>()) return std::nullopt;
    else if constexpr (!detail::may_have_parts<A> && !detail::may_have_parts<B>)
        return detail::convex_collide(a, b, options.margin);
    else if (detail::is_valid_shape(a) && detail::is_valid_shape(b))
        return detail::any_collide(a, b, options.margin, options.merge);
    else return std::nullopt;
}

/// Calls `fn(const Manifold&)` for each pair of parts that touch. A convex shape is one part. Where a part touches only
/// along a seam with its neighbours, the contact gets the normal of the true surface or is left out.
template <Shape A, Shape B, Callback<const ManifoldOf<A>&> F>
void for_each_contact(const A& a, const B& b, F&& fn, const CollideOptions<ScalarOf<A>>& options = {}) {
    detail::assert_valid(a, b);
    if constexpr (detail::check_same_space<A, B>()) {
        if (!detail::is_valid_shape(a) || !detail::is_valid_shape(b)) return;
        detail::any_contacts(detail::query_form(a), detail::query_form(b),
                             {detail::greater(options.margin, ScalarOf<A>(0)), options.merge}, [&](const auto& m) {
                                 return !detail::is_deep_enough(m, options.margin) || detail::notify(fn, m);
                             });
    }
}

} // namespace graze
