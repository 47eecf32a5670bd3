#pragma once

#include <graze/shapes/detail/forms/any_form.hpp>
#include <graze/shapes/detail/forms/held.hpp>

namespace graze {

/// How many times over a shape may be scaled. Each scaling keeps the one before, so a loop that scales an `AnyShape`
/// into itself would otherwise use up the stack. Scale the original by the product.
inline constexpr int max_scalings = 64;

/// A shape stretched along the axes of its own frame; `scaled` makes it.
template <Shape S>
struct Scaled {
    S shape;        ///< Before scaling.
    VecOf<S> scale; ///< About the origin. A negative factor mirrors, and zero flattens.
};

namespace detail {

/// The image of a shape, radius and all. A stretched radius is no longer one: around a point it makes an ellipsoid, and
/// else the shape is known only through `opaque`, a support function for the whole of it.
template <int D, class T>
[[nodiscard]] ConvexProxy<D, T> with_linear_map(ConvexProxy<D, T> core, const ConvexProxy<D, T>& opaque,
                                                const Matrix<D, double>& map, const Wide<D>& shift) {
    const double factor = norm(map.column[0]);
    double distortion = 0;
    for (int k = 0; k < D; ++k)
        distortion += norm(map.transposed_times(map.column[k]) - axis_vector<D, double>(k, squared(factor)));
    if (core.radius > 0 && distortion > 1e-14 * squared(factor)) {
        if (core.source != Source::point) return opaque.transformed(map, shift);
        core = {Matrix<D, double>::diagonal(Wide<D>(core.radius)), core.position, 0, Source::ball};
    }
    core.radius *= factor;
    return core.transformed(map, shift);
}

template <class S>
struct Traits<Scaled<S>> : PlainTraits<Traits<S>::dim, RealOf<S>> {
    static constexpr int dim = Traits<S>::dim;
    static constexpr Memory memory = Memory::self;
    using T = RealOf<S>;

    static Result<void> validate(const Scaled<S>& s) {
        const Result<void> inside = Traits<S>::validate(s.shape);
        if (!inside) return inside;
        if (scalings(s) > max_scalings) return Error{ErrorCode::too_large, "a shape is scaled at most 64 times over"};
        if (!all_finite(s.scale)) return validate_numbers(false, T(0));
        if (least_component(absolute(s.scale)) == 0 && AnyForm<dim, T>(form_of(s.shape)).kind < Kind::proxy)
            return Error{ErrorCode::zero_direction, "only a bounded convex shape can be scaled by zero"};
        return {};
    }
    static bool is_valid(const Scaled<S>& s) { return validate(s).has_value(); }
    static int scalings(const Scaled<S>& s) { return Traits<S>::scalings(s.shape) + 1; }
    static auto form(const Scaled<S>& s) { return stretched(form_of(s.shape), s); }

private:
    template <class F>
    static auto stretched(const F& form, const Scaled<S>& s) {
        if constexpr (RunTimeForm<F>) {
            return form.visit_any([&](const auto& known) { return F(stretched(known, s)); });
        } else if constexpr (kind_of<F> == Kind::parts) {
            return form.transformed(Matrix<dim, double>::diagonal(Wide<dim>(s.scale)), Wide<dim>(0));
        } else if constexpr (kind_of<F> == Kind::half_space) {
            return F{form.normal / s.scale, form.offset};
        } else if constexpr (kind_of<F> == Kind::aabb) {
            return merge(F{form.min * s.scale, form.min * s.scale}, form.max * s.scale);
        } else if constexpr (kind_of<F> == Kind::triangle) {
            return F{form.a * s.scale, form.b * s.scale, form.c * s.scale};
        } else {
            const ConvexProxy<dim, T> opaque{
                Matrix<dim, double>::identity(), Wide<dim>(0), 0, Source::custom, &s.shape, whole_support};
            return with_linear_map(proxy_of(form), opaque, Matrix<dim, double>::diagonal(Wide<dim>(s.scale)),
                                   Wide<dim>(0));
        }
    }

    static Wide<dim> whole_support(const void* shape, const Wide<dim>& direction) {
        const ConvexProxy<dim, T> core = proxy_of(AnyForm<dim, T>(form_of(*static_cast<const S*>(shape))));
        return core.support(direction).point + direction * core.radius;
    }
};

} // namespace detail

/// `shape` scaled about its origin by a factor for each axis; a scaled ball is an ellipsoid. It holds `shape` as `at`
/// does.
template <Shape S>
[[nodiscard]] Scaled<detail::Held<S>> scaled(S&& shape, const VecOf<S>& scale) {
    return {std::forward<S>(shape), scale};
}

/// By the same factor on every axis.
template <Shape S>
[[nodiscard]] Scaled<detail::Held<S>> scaled(S&& shape, ScalarOf<S> scale) {
    return {std::forward<S>(shape), VecOf<S>(scale)};
}

} // namespace graze
