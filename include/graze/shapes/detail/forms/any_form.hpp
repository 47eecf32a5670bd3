#pragma once

#include <graze/shapes/ball.hpp>
#include <graze/shapes/box.hpp>
#include <graze/shapes/capsule.hpp>
#include <graze/shapes/detail/forms/parts.hpp>
#include <graze/shapes/half_space.hpp>
#include <graze/shapes/hull.hpp>
#include <graze/shapes/triangle.hpp>

#include <memory>

namespace graze::detail {

/// The forms, in the order in which the kernels take them.
enum class Kind : std::uint8_t { parts, half_space, proxy, hull, triangle, obb, aabb, capsule, ball };

template <class F>
inline constexpr Kind kind_of = Kind::proxy;
template <int D, class T>
inline constexpr Kind kind_of<Parts<D, T>> = Kind::parts;
template <int D, class T>
inline constexpr Kind kind_of<HalfSpace<D, T>> = Kind::half_space;
template <int D, class T>
inline constexpr Kind kind_of<PlacedHull<D, T>> = Kind::hull;
template <int D, class T>
inline constexpr Kind kind_of<Triangle<D, T>> = Kind::triangle;
template <int D, class T>
inline constexpr Kind kind_of<Obb<D, T>> = Kind::obb;
template <int D, class T>
inline constexpr Kind kind_of<Aabb<D, T>> = Kind::aabb;
template <int D, class T>
inline constexpr Kind kind_of<Capsule<D, T>> = Kind::capsule;
template <int D, class T>
inline constexpr Kind kind_of<Ball<D, T>> = Kind::ball;

/// One form, chosen at run time. It owns nothing.
template <int D, class T>
struct AnyForm {
    Kind kind;
    union {
        Parts<D, T> parts;
        HalfSpace<D, T> half_space;
        ConvexProxy<D, T> proxy;
        PlacedHull<D, T> hull;
        Triangle<D, T> triangle;
        Obb<D, T> obb;
        Aabb<D, T> aabb;
        Capsule<D, T> capsule;
        Ball<D, T> ball;
    };

    AnyForm() : AnyForm(Ball<D, T>{}) {}
    AnyForm(const Parts<D, T>& f) : kind(Kind::parts), parts(f) {}
    AnyForm(const HalfSpace<D, T>& f) : kind(Kind::half_space), half_space(f) {}
    AnyForm(const ConvexProxy<D, T>& f) : kind(Kind::proxy), proxy(f) {}
    AnyForm(const PlacedHull<D, T>& f) : kind(Kind::hull), hull(f) {}
    AnyForm(const Triangle<D, T>& f) : kind(Kind::triangle), triangle(f) {}
    AnyForm(const Obb<D, T>& f) : kind(Kind::obb), obb(f) {}
    AnyForm(const Aabb<D, T>& f) : kind(Kind::aabb), aabb(f) {}
    AnyForm(const Capsule<D, T>& f) : kind(Kind::capsule), capsule(f) {}
    AnyForm(const Ball<D, T>& f) : kind(Kind::ball), ball(f) {}

#if GLM_CONFIG_DEFAULTED_FUNCTIONS == GLM_DISABLE
    // GLM then writes out its vectors' copies, which leaves a union of them with none.
    AnyForm(const AnyForm& other) : AnyForm() { *this = other; }
    AnyForm& operator=(const AnyForm& other) {
        if (this != &other) other.visit_any([this](const auto& form) { std::construct_at(this, form); });
        return *this;
    }
#endif

    /// Becomes `make()`, which is built in place: a copy of a form that was just written stalls the processor.
    template <std::invocable Make>
    GRAZE_DETAIL_INLINE void emplace(const Make& make) {
        using F = decltype(make());
        kind = kind_of<F>;
        ::new (static_cast<void*>(&ball)) F(make());
    }

    /// `kind` must be that of `F`.
    template <class F>
    [[nodiscard]] GRAZE_DETAIL_INLINE const F& as() const {
        GRAZE_ASSERT(kind == kind_of<F>, "a form is read as another kind");
        if constexpr (kind_of<F> == Kind::half_space) return half_space;
        else if constexpr (kind_of<F> == Kind::proxy) return proxy;
        else if constexpr (kind_of<F> == Kind::hull) return hull;
        else if constexpr (kind_of<F> == Kind::triangle) return triangle;
        else if constexpr (kind_of<F> == Kind::obb) return obb;
        else if constexpr (kind_of<F> == Kind::aabb) return aabb;
        else if constexpr (kind_of<F> == Kind::capsule) return capsule;
        else return ball;
    }

    template <class Visit>
    GRAZE_DETAIL_INLINE decltype(auto) visit_any(Visit&& use) const {
        return kind == Kind::parts ? use(parts) : visit(use);
    }

    /// The form must be convex.
    template <class Visit>
    GRAZE_DETAIL_INLINE decltype(auto) visit(Visit&& use) const {
        GRAZE_ASSERT(kind != Kind::parts, "a form with parts is taken for a convex one");
        switch (kind) {
        case Kind::half_space: return use(half_space);
        case Kind::proxy: return use(proxy);
        case Kind::hull: return use(hull);
        case Kind::triangle: return use(triangle);
        case Kind::obb: return use(obb);
        case Kind::aabb: return use(aabb);
        case Kind::capsule: return use(capsule);
        default: return use(ball);
        }
    }
};

template <class F>
using AnyFormOf = AnyForm<Traits<F>::dim, RealOf<F>>;

template <class F>
concept RunTimeForm = std::same_as<F, AnyFormOf<F>>;

template <class F>
[[nodiscard]] GRAZE_DETAIL_INLINE constexpr bool has_parts(const F& form) {
    if constexpr (RunTimeForm<F>) return form.kind == Kind::parts;
    else return kind_of<F> == Kind::parts;
}

template <int D, class T>
struct Traits<AnyForm<D, T>> : PlainTraits<D, T> {
    using S = AnyForm<D, T>;

    static S placed(const S& s, const Pose<D, T>& pose);
    static Aabb<D, T> bounds(const S& s);

    /// Only for a bounded convex form.
    static ConvexProxy<D, T> proxy_of(const S& s);
};

template <int D, class T>
AnyForm<D, T> Traits<AnyForm<D, T>>::placed(const S& s, const Pose<D, T>& pose) {
    return s.visit_any([&](const auto& form) { return S(detail::placed(form, pose)); });
}

template <int D, class T>
Aabb<D, T> Traits<AnyForm<D, T>>::bounds(const S& s) {
    return s.visit_any([](const auto& form) { return bounds_of(form); });
}

template <int D, class T>
ConvexProxy<D, T> Traits<AnyForm<D, T>>::proxy_of(const S& s) {
    return s.visit([]<class F>(const F& form) {
        if constexpr (kind_of<F> == Kind::half_space) return detail::proxy_of(Ball<D, T>{});
        else return detail::proxy_of(form);
    });
}

/// The form that a public query works on.
template <class S>
[[nodiscard]] GRAZE_DETAIL_INLINE decltype(auto) query_form(const S& shape) {
    using F = std::remove_cvref_t<decltype(form_of(shape))>;
    if constexpr (leaves_kernels<RealOf<S>> && !RunTimeForm<F>) return AnyFormOf<F>(form_of(shape));
    else return form_of(shape);
}

#define GRAZE_DETAIL_ANY_FORM_CODE(EMIT, D) EMIT struct Traits<AnyForm<D, float>>;
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_ANY_FORM_CODE)

} // namespace graze::detail
