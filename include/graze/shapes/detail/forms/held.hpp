#pragma once

#include <graze/shapes/shape.hpp>

#include <utility>

namespace graze::detail {

/// The form of `shape` in `pose`, by the shape's own short cut if it has one.
template <class S>
[[nodiscard]] GRAZE_DETAIL_INLINE auto form_at(const S& shape, const PoseOf<S>& pose) {
    if constexpr (requires { Traits<S>::form_at(shape, pose); }) return Traits<S>::form_at(shape, pose);
    else return placed(form_of(shape), pose);
}

/// A shape that is not copied, because its owner outlives the query.
template <class S>
struct Borrowed {
    const S* shape;

    Borrowed(const S& lent) : shape(&lent) {}
};

template <class S>
inline constexpr bool is_borrowed = false;
template <class S>
inline constexpr bool is_borrowed<Borrowed<S>> = true;

template <class S>
struct Traits<Borrowed<S>> : PlainTraits<Traits<S>::dim, RealOf<S>> {
    using B = Borrowed<S>;
    static constexpr Memory memory = Traits<S>::memory;

    static Result<void> validate(const B& b) { return Traits<S>::validate(*b.shape); }
    GRAZE_DETAIL_INLINE static bool is_valid(const B& b) { return is_valid_shape(*b.shape); }
    GRAZE_DETAIL_INLINE static decltype(auto) form(const B& b) { return form_of(*b.shape); }
    GRAZE_DETAIL_INLINE static auto form_at(const B& b, const PoseOf<S>& pose) {
        return detail::form_at(*b.shape, pose);
    }
    static int scalings(const B& b) { return Traits<S>::scalings(*b.shape); }
};

/// How a wrapper holds an argument that was deduced as `S&&`: it borrows a built shape passed as an lvalue, and owns
/// all else.
template <class S, class Plain = std::remove_cvref_t<S>>
using Held = std::conditional_t<std::is_lvalue_reference_v<S> && Traits<Plain>::is_built, Borrowed<Plain>, Plain>;

/// What the wrappers around a member `shape` have in common.
template <class S>
struct WrapperTraits : PlainTraits<Traits<S>::dim, RealOf<S>> {
    static constexpr Memory memory = Traits<S>::memory;

    template <class Wrapper>
    static int scalings(const Wrapper& wrapper) {
        return Traits<S>::scalings(wrapper.shape);
    }
};

} // namespace graze::detail
