#pragma once

#include <graze/core/hit.hpp>
#include <graze/core/result.hpp>
#include <graze/shapes/detail/forms/convex_proxy.hpp>

#include <type_traits>

namespace graze {
namespace detail {

/// What the library knows of a shape type `S`. Every shape gives:
///
///     dim, Real         its dimension and number type
///     memory            what its form refers to; with `Memory::shared`, `owner(s)` keeps that alive
///     validate(s)       a Result<void>
///     is_valid(s)       the same verdict, quickly
///     form(s)           the shape as one of the few types that the algorithms take
///
/// A form is a shape that also gives `placed(f, pose)`, `bounds(f)` and, if bounded and convex, `proxy_of(f)`.
template <class S>
struct Traits {};

enum class Memory {
    none,   ///< The form is plain numbers.
    shared, ///< The form points into data that copies of the shape share.
    self,   ///< The form may point into the shape itself.
};

/// The defaults for a shape that is plain numbers and is its own form.
template <int D, class T>
struct PlainTraits {
    static_assert((D == 2 || D == 3) && Scalar<T>, "graze: a shape has 2 or 3 dimensions, in float or double");

    static constexpr int dim = D;
    using Real = T;
    static constexpr Memory memory = Memory::none;
    static constexpr bool is_built = false; ///< Whether `at` and its kin refer to an lvalue, and do not copy it.

    template <class S>
    [[nodiscard]] GRAZE_DETAIL_INLINE static const S& form(const S& shape) {
        return shape;
    }

    /// How many times over it has been scaled. Each keeps the shape that it was made from.
    template <class S>
    [[nodiscard]] static int scalings(const S& /*shape*/) {
        return 0;
    }
};

template <class S>
using RealOf = typename Traits<S>::Real;

} // namespace detail

/// Anything that the queries take: a built-in shape, a `Vec`, or a `SupportShape`.
template <class S>
concept Shape = requires { detail::Traits<std::remove_cvref_t<S>>::dim; };

/// A shape's number of dimensions: 2 or 3.
template <Shape S>
inline constexpr int dimension_of = detail::Traits<std::remove_cvref_t<S>>::dim;

/// A shape's number type: `float` or `double`.
template <Shape S>
using ScalarOf = detail::RealOf<std::remove_cvref_t<S>>;

/// A shape of `D` dimensions in numbers of type `T`.
template <class S, int D, class T = float>
concept ShapeOf = Shape<S> && dimension_of<S> == D && std::same_as<ScalarOf<S>, T>;

// These avoid `dimension_of`, since clang 14 evaluates it in a signature before it checks the constraints.
///@{
/// The type of that name in a shape's dimension and number type, for code that takes any shape.
template <Shape S>
using VecOf = Vec<detail::Traits<std::remove_cvref_t<S>>::dim, ScalarOf<S>>;
template <Shape S>
using PoseOf = Pose<detail::Traits<std::remove_cvref_t<S>>::dim, ScalarOf<S>>;
template <Shape S>
using AabbOf = Aabb<detail::Traits<std::remove_cvref_t<S>>::dim, ScalarOf<S>>;
template <Shape S>
using ManifoldOf = Manifold<detail::Traits<std::remove_cvref_t<S>>::dim, ScalarOf<S>>;
template <Shape S>
using HitOf = Hit<detail::Traits<std::remove_cvref_t<S>>::dim, ScalarOf<S>>;
template <Shape S>
using SeparationOf = Separation<detail::Traits<std::remove_cvref_t<S>>::dim, ScalarOf<S>>;
///@}

namespace detail {

template <class S>
[[nodiscard]] GRAZE_DETAIL_INLINE decltype(auto) form_of(const S& shape) {
    return Traits<S>::form(shape);
}

template <class S>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_valid_shape(const S& shape) {
    return Traits<S>::is_valid(shape);
}

template <class F>
[[nodiscard]] GRAZE_DETAIL_INLINE auto placed(const F& form, const PoseOf<F>& pose) {
    return Traits<F>::placed(form, pose);
}

template <class F>
[[nodiscard]] GRAZE_DETAIL_INLINE auto bounds_of(const F& form) {
    return Traits<F>::bounds(form);
}

template <class F>
[[nodiscard]] GRAZE_DETAIL_INLINE auto proxy_of(const F& form) {
    return Traits<F>::proxy_of(form);
}

/// One test for many numbers: a sum is finite only if all of its terms are.
template <class... V>
[[nodiscard]] GRAZE_DETAIL_INLINE bool all_finite(const V&... vectors) {
    return is_finite(component_sum((vectors + ...)));
}

/// The checks that most shapes share.
template <class T>
[[nodiscard]] Result<void> validate_numbers(bool finite, T least_size, bool unit_rotation = true) {
    if (!finite || !is_finite(least_size)) return Error{ErrorCode::not_finite, "a number is NaN or infinite"};
    if (least_size < 0) return Error{ErrorCode::negative_size, "a radius or half extent is negative"};
    if (!unit_rotation)
        return Error{ErrorCode::invalid_rotation, "the rotation does not have length 1: for an angle, use from_angle"};
    return {};
}

template <int D, class T>
struct Traits<ConvexProxy<D, T>> : PlainTraits<D, T> {
    GRAZE_DETAIL_INLINE static ConvexProxy<D, T> placed(const ConvexProxy<D, T>& m, const Pose<D, T>& pose) {
        ConvexProxy<D, T> moved = m.transformed(axes_of<double>(pose.rotation), Wide<D>(pose.position));
        moved.rim = m.rim;
        return moved;
    }
    static Aabb<D, T> bounds(const ConvexProxy<D, T>& m) {
        const Aabb<D, double> box = expand(m.core_bounds(), m.radius);
        return {Vec<D, T>(box.min), Vec<D, T>(box.max)};
    }
    GRAZE_DETAIL_INLINE static ConvexProxy<D, T> proxy_of(const ConvexProxy<D, T>& m) { return m; }
};

} // namespace detail

/// Says what is wrong with a shape. Queries on a shape that fails here find nothing.
template <Shape S>
Result<void> validate(const S& shape) {
    return detail::Traits<S>::validate(shape);
}

/// Refuses a number that is not finite, and a rotation whose squared length is over 1e-3 from 1.
template <int D, class T>
Result<void> validate(const Pose<D, T>& pose) {
    return detail::validate_numbers(detail::all_finite(pose.position) &&
                                        detail::is_finite(detail::norm_squared(pose.rotation)),
                                    T(0), detail::is_unit(pose.rotation));
}

namespace detail {

/// A query finds nothing on an invalid shape or pose. With assertions on, this says why.
template <class... X>
GRAZE_DETAIL_INLINE void assert_valid([[maybe_unused]] const X&... given) {
#ifdef GRAZE_DETAIL_ASSERTS_SHAPES
    for (const Result<void>& valid : {graze::validate(given)...}) {
        if (valid) continue;
        switch (valid.error().code) {
        case ErrorCode::invalid_rotation:
            GRAZE_ASSERT(valid.has_value(),
                         "a query got a rotation that is not of length 1: for an angle, use from_angle");
            break;
        case ErrorCode::not_finite:
            GRAZE_ASSERT(valid.has_value(), "a query got a shape or pose with a number that is NaN or infinite");
            break;
        case ErrorCode::inside_out:
            GRAZE_ASSERT(valid.has_value(), "a query got a box whose min is above its max");
            break;
        case ErrorCode::negative_size:
            GRAZE_ASSERT(valid.has_value(), "a query got a shape with a negative size");
            break;
        case ErrorCode::zero_direction:
            GRAZE_ASSERT(valid.has_value(), "a query got a shape whose axis, normal or scale is zero");
            break;
        case ErrorCode::empty: GRAZE_ASSERT(valid.has_value(), "a query got an AnyShape that holds nothing"); break;
        default: GRAZE_ASSERT(valid.has_value(), "a query got an invalid shape: validate() says why");
        }
    }
#endif
}

/// `is_valid_shape`, for a shape that a caller has given to a query.
template <class S>
[[nodiscard]] GRAZE_DETAIL_INLINE bool admits(const S& shape) {
    assert_valid(shape);
    return is_valid_shape(shape);
}

} // namespace detail

/// A box around a shape; `Aabb::empty()` if the shape is invalid. Of a convex shape it is the least, to rounding.
template <Shape S>
[[nodiscard]] AabbOf<S> bounds(const S& shape) {
    if (!detail::is_valid_shape(shape)) return AabbOf<S>::empty();
    return detail::bounds_of(detail::form_of(shape));
}

#define GRAZE_DETAIL_SHAPE_CODE(EMIT, D) EMIT Result<void> validate(const Pose<D>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_SHAPE_CODE)

} // namespace graze
