#pragma once

#include <graze/shapes/detail/forms/any_form.hpp>
#include <graze/shapes/detail/forms/held.hpp>

namespace graze {

/// All points within a radius of a convex shape; `rounded` makes it.
template <Shape S>
struct Rounded {
    S shape;            ///< The core.
    ScalarOf<S> radius; ///< Added on every side.
};

namespace detail {

template <class F>
[[nodiscard]] GRAZE_DETAIL_INLINE auto grown(const F& form, RealOf<F> radius) {
    if constexpr (RunTimeForm<F>) {
        return form.visit_any([&](const auto& known) { return F(grown(known, radius)); });
    } else if constexpr (kind_of<F> == Kind::parts) {
        return form;
    } else if constexpr (kind_of<F> == Kind::half_space) {
        return F{form.normal, form.offset + radius * norm(form.normal)};
    } else if constexpr (kind_of<F> == Kind::ball || kind_of<F> == Kind::capsule) {
        F wider = form;
        wider.radius += radius;
        return wider;
    } else {
        auto wider = proxy_of(form);
        wider.radius += double{radius};
        return wider;
    }
}

template <class S>
struct Traits<Rounded<S>> : WrapperTraits<S> {
    using R = Rounded<S>;

    static Result<void> validate(const R& r) {
        const Result<void> inside = Traits<S>::validate(r.shape);
        if (inside && has_parts(form_of(r.shape)))
            return Error{ErrorCode::unsupported, "only a convex shape can be rounded"};
        return inside ? validate_numbers(true, r.radius) : inside;
    }
    GRAZE_DETAIL_INLINE static bool is_valid(const R& r) {
        return is_valid_shape(r.shape) && !has_parts(form_of(r.shape)) && is_finite(r.radius) && r.radius >= 0;
    }
    GRAZE_DETAIL_INLINE static auto form(const R& r) { return grown(form_of(r.shape), r.radius); }
};

} // namespace detail

/// A convex shape grown by `radius` on every side, with round edges and corners. It holds `shape` as `at` does.
template <Shape S>
[[nodiscard]] Rounded<detail::Held<S>> rounded(S&& shape, ScalarOf<S> radius) {
    return {std::forward<S>(shape), radius};
}

} // namespace graze
