#pragma once

#include <graze/shapes/detail/forms/held.hpp>

namespace graze {

/// A shape in a pose; `at` makes it.
template <Shape S>
struct Posed {
    S shape;        ///< In its own frame.
    PoseOf<S> pose; ///< Rotates, then translates.
};

namespace detail {

template <class S>
inline constexpr bool is_posed = false;
template <class S>
inline constexpr bool is_posed<Posed<S>> = true;

template <class S>
struct Traits<Posed<S>> : WrapperTraits<S> {
    using P = Posed<S>;

    static Result<void> validate(const P& p) {
        const Result<void> inside = Traits<S>::validate(p.shape);
        return inside ? graze::validate(p.pose) : inside;
    }
    GRAZE_DETAIL_INLINE static bool is_valid(const P& p) {
        return is_valid_shape(p.shape) && all_finite(p.pose.position) && is_unit(p.pose.rotation);
    }
    GRAZE_DETAIL_INLINE static auto form(const P& p) { return form_at(p.shape, p.pose); }
};

} // namespace detail

/// `shape` rotated about its own origin, then translated. The result is itself a shape.
///
/// It owns a copy of a primitive or a temporary. It refers to a built shape or an `AnyShape` that is passed as an
/// lvalue, which must then outlive it; the type of the member `shape` is then unspecified, but is a shape.
template <Shape S>
    requires(!detail::is_posed<std::remove_cvref_t<S>>)
[[nodiscard]] GRAZE_DETAIL_INLINE Posed<detail::Held<S>> at(S&& shape, const PoseOf<S>& pose) {
    return {std::forward<S>(shape), pose};
}

/// Two poses collapse into one.
template <Shape S>
[[nodiscard]] Posed<S> at(Posed<S> posed, const PoseOf<S>& pose) {
    return {std::move(posed.shape), pose * posed.pose};
}

} // namespace graze
