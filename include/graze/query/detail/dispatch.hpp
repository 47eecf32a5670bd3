#pragma once

#include <graze/narrow/detail/pairs/aabb_aabb.hpp>
#include <graze/narrow/detail/pairs/box_ball.hpp>
#include <graze/narrow/detail/pairs/box_box_2d.hpp>
#include <graze/narrow/detail/pairs/box_box_3d.hpp>
#include <graze/narrow/detail/pairs/box_capsule_3d.hpp>
#include <graze/narrow/detail/pairs/capsule_ball.hpp>
#include <graze/narrow/detail/pairs/capsule_capsule.hpp>
#include <graze/narrow/detail/pairs/capsule_capsule_2d.hpp>
#include <graze/narrow/detail/pairs/half_space.hpp>
#include <graze/narrow/detail/pairs/polygon_ball.hpp>
#include <graze/narrow/detail/pairs/polygon_capsule.hpp>
#include <graze/narrow/detail/pairs/polygon_polygon.hpp>
#include <graze/narrow/detail/pairs/quad_quad.hpp>
#include <graze/narrow/detail/pairs/triangle_box.hpp>
#include <graze/narrow/detail/pairs/triangle_capsule.hpp>
#include <graze/shapes/detail/forms/any_form.hpp>

// Chooses the algorithm for two forms. Kernels are written for one order, that of `Kind`, and flipped here.

namespace graze::detail {

/// Stops a query on shapes that cannot meet with one short message.
template <class A, class B>
[[nodiscard]] constexpr bool check_same_space() {
    static_assert(Traits<A>::dim == Traits<B>::dim, "graze: this call mixes 2D and 3D");
    static_assert(std::is_same_v<RealOf<A>, RealOf<B>>, "graze: this call mixes float and double");
    return Traits<A>::dim == Traits<B>::dim && std::same_as<RealOf<A>, RealOf<B>>;
}

template <class F>
concept BoxForm = kind_of<F> == Kind::obb || kind_of<F> == Kind::aabb;

enum class Route { run_time, flipped, kernel, boxes, polygons, half_space, gjk };

template <class A, class B>
[[nodiscard]] consteval Route route_of() {
    if constexpr (RunTimeForm<A> || RunTimeForm<B>) return Route::run_time;
    else if constexpr (kind_of<A> > kind_of<B>) return Route::flipped;
    else if constexpr (requires(A a, B b, RealOf<A> margin) { kernel(a, b, margin); }) return Route::kernel;
    else if constexpr (BoxForm<A> && BoxForm<B>) return Route::boxes;
    else if constexpr (requires(A a, B b, RealOf<A> margin) { polygon_kernel(a, b, margin); }) return Route::polygons;
    else if constexpr (kind_of<A> == Kind::half_space) return Route::half_space;
    else return Route::gjk;
}

/// Whether the pair, in either order, has no kernel of its own.
template <class A, class B>
concept UsesGjk = route_of<A, B>() == Route::gjk || route_of<B, A>() == Route::gjk;

/// Whether `uses_gjk` can be true of the pair.
template <class A, class B>
concept MayUseGjk = RunTimeForm<A> || RunTimeForm<B> || UsesGjk<A, B> ||
                    (Traits<A>::dim == 2 && (kind_of<A> == Kind::proxy || kind_of<B> == Kind::proxy));

/// Calls `use(a, b)` with the two forms as their own types. `a.kind` must not come after `b.kind`.
template <class Answer, int D, class T, class Use>
[[nodiscard]] GRAZE_DETAIL_INLINE Answer visit_ordered(const AnyForm<D, T>& a, const AnyForm<D, T>& b, Use use) {
    GRAZE_ASSERT(a.kind <= b.kind, "two forms reach the kernels in the wrong order");
    return a.visit([&]<class A>(const A& first) {
        return b.visit([&]<class B>(const B& second) -> Answer {
            if constexpr (kind_of<A> <= kind_of<B>) return use(first, second);
            else return {};
        });
    });
}

/// `UsesGjk` for every two of eight convex forms. Bit 8 i + j is for the kinds i + 1 and j + 1.
template <class... F>
[[nodiscard]] consteval std::uint64_t gjk_pairs() {
    const auto row = []<class A>(const A*) {
        return ((std::uint64_t{UsesGjk<A, F>} << (static_cast<int>(kind_of<F>) - 1)) | ...);
    };
    return ((row(static_cast<const F*>(nullptr)) << 8 * (static_cast<int>(kind_of<F>) - 1)) | ...);
}

/// `UsesGjk`, for convex forms that may be known only at run time. A 2D proxy has a kernel if it is a polygon.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE bool uses_gjk(const A& a, const B& b) {
    if constexpr (RunTimeForm<A> && RunTimeForm<B>) {
        constexpr int D = Traits<A>::dim;
        using T = RealOf<A>;
        GRAZE_ASSERT(!has_parts(a) && !has_parts(b), "a form with parts is taken for a convex one");
        if constexpr (D == 2) {
            if (a.kind == Kind::half_space || b.kind == Kind::half_space) return false;
            return (a.kind == Kind::proxy && !is_polygon(a.proxy)) || (b.kind == Kind::proxy && !is_polygon(b.proxy));
        } else {
            constexpr std::uint64_t pairs =
                gjk_pairs<HalfSpace<D, T>, ConvexProxy<D, T>, PlacedHull<D, T>, Triangle<D, T>, Obb<D, T>, Aabb<D, T>,
                          Capsule<D, T>, Ball<D, T>>();
            return (pairs >> (8 * static_cast<int>(a.kind) + static_cast<int>(b.kind) - 9) & 1) != 0;
        }
    } else if constexpr (RunTimeForm<A> || RunTimeForm<B>) {
        return uses_gjk<AnyFormOf<A>, AnyFormOf<A>>(a, b);
    } else if constexpr (route_of<A, B>() == Route::polygons || route_of<B, A>() == Route::polygons) {
        return !(is_polygon(a) && is_polygon(b));
    } else {
        return UsesGjk<A, B>;
    }
}

/// The contact that `find()` gives, for the shapes in the other order. It is turned in place, with no copy.
template <class Find>
[[nodiscard]] GRAZE_DETAIL_INLINE auto flipped(Find find) {
    auto found = find();
    if (found) flip(*found);
    return found;
}

template <int D, class T>
[[nodiscard]] MaybeManifold<D, T> run_time_contact(const AnyForm<D, T>& a, const AnyForm<D, T>& b, T margin);

template <int D, class T>
[[nodiscard]] bool run_time_overlap(const AnyForm<D, T>& a, const AnyForm<D, T>& b);

/// The contact of two valid forms. `margin` is not negative.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE ContactOf<A, B> contact(const A& a, const B& b, RealOf<A> margin) {
    constexpr Route route = route_of<A, B>();
    if constexpr (route == Route::run_time) return run_time_contact<Traits<A>::dim, RealOf<A>>(a, b, margin);
    else if constexpr (route == Route::flipped)
        return flipped([&]() GRAZE_DETAIL_LAMBDA { return contact(b, a, margin); });
    else if constexpr (route == Route::kernel) return kernel(a, b, margin);
    else if constexpr (route == Route::boxes) return kernel(as_obb(a), as_obb(b), margin);
    else if constexpr (route == Route::polygons)
        return uses_gjk(a, b) ? contact_by_gjk(a, b, margin) : polygon_kernel(a, b, margin);
    else if constexpr (route == Route::half_space) return half_space_contact(a, proxy_of(b), margin);
    else return contact_by_gjk(a, b, margin);
}

/// The verdict of `contact` with no margin, at less cost.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE bool overlap(const A& a, const B& b) {
    constexpr int dim = Traits<A>::dim;
    constexpr Route route = route_of<A, B>();
    if constexpr (route == Route::run_time) return run_time_overlap<dim, RealOf<A>>(a, b);
    else if constexpr (route == Route::flipped) return overlap(b, a);
    else if constexpr (kind_of<A> == Kind::aabb && kind_of<B> == Kind::aabb) return boxes_meet(a, b);
    else if constexpr (BoxForm<A> && BoxForm<B> && dim == 3) return boxes_overlap(as_obb(a), as_obb(b));
    else if constexpr (requires { kernel_overlap(a, b); }) return kernel_overlap(a, b);
    else if constexpr (route == Route::gjk) return gjk_overlap(MinkowskiDifference<dim, RealOf<A>>(a, b));
    else if constexpr (route == Route::polygons && kind_of<A> == Kind::proxy)
        return uses_gjk(a, b) ? gjk_overlap(MinkowskiDifference<dim, RealOf<A>>(a, b)) : contact(a, b, 0).has_value();
    else return contact(a, b, 0).has_value();
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> run_time_gjk(const AnyForm<D, T>& a, const AnyForm<D, T>& b,
                                                                    T margin) {
    return gjk_contact(MinkowskiDifference<D, T>(a, b), margin);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool run_time_gjk_overlap(const AnyForm<D, T>& a, const AnyForm<D, T>& b) {
    return gjk_overlap(MinkowskiDifference<D, T>(a, b));
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> run_time_contact(const AnyForm<D, T>& a, const AnyForm<D, T>& b, T margin) {
    if (a.kind > b.kind) return flipped([&] { return run_time_contact(b, a, margin); });
    return visit_ordered<MaybeManifold<D, T>>(a, b, [&]<class A, class B>(const A& first, const B& second) {
        if constexpr (UsesGjk<A, B>) return run_time_gjk(a, b, margin);
        else return contact(first, second, margin);
    });
}

template <int D, class T>
GRAZE_DETAIL_OUTLINE bool run_time_overlap(const AnyForm<D, T>& a, const AnyForm<D, T>& b) {
    if (a.kind > b.kind) return run_time_overlap(b, a);
    return visit_ordered<bool>(a, b, [&]<class A, class B>(const A& first, const B& second) {
        if constexpr (UsesGjk<A, B>) return run_time_gjk_overlap(a, b);
        else if constexpr (BoxForm<A> && BoxForm<B> && D == 3) return overlap(first, second);
        else if constexpr (requires { kernel_overlap(first, second); }) return kernel_overlap(first, second);
        else return uses_gjk(first, second) ? run_time_gjk_overlap(a, b) : run_time_contact(a, b, T(0)).has_value();
    });
}

#define GRAZE_DETAIL_DISPATCH_CODE(EMIT, D)                                                                            \
    EMIT MaybeManifold<D, float> run_time_contact(const AnyForm<D, float>&, const AnyForm<D, float>&, float);          \
    EMIT bool run_time_overlap(const AnyForm<D, float>&, const AnyForm<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_DISPATCH_CODE)

} // namespace graze::detail
