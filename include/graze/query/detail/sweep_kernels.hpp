#pragma once

#include <graze/narrow/detail/casts/box_sweep.hpp>
#include <graze/narrow/detail/casts/polygon_sweep.hpp>
#include <graze/narrow/detail/casts/ray_ball.hpp>
#include <graze/narrow/detail/casts/round_box.hpp>
#include <graze/query/detail/dispatch.hpp>

// Chooses the closed form for a sweep. The kernels take a few plain types, each pair in one order.

namespace graze::detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE RoundCore<D> as_swept(const Ball<D, T>& ball) {
    return {Wide<D>(ball.center), Wide<D>(0), ball.radius};
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE RoundCore<3> as_swept(const Capsule<3, T>& capsule) {
    return {Wide<3>(capsule.a), Wide<3>(capsule.b) - Wide<3>(capsule.a), capsule.radius};
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE RoundTriangle as_swept(const Triangle<3, T>& triangle) {
    return {Wide<3>(triangle.a), Wide<3>(triangle.b), Wide<3>(triangle.c), 0};
}

template <BoxForm F>
[[nodiscard]] GRAZE_DETAIL_INLINE BoxFrame<Traits<F>::dim> as_swept(const F& box) {
    return BoxFrame<Traits<F>::dim>(box);
}

template <int D>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Verdict sweep_kernel(const RoundCore<D>& a, const RoundCore<D>& b,
                                                        const Sweep<D>& sweep, CastResult<D>& out) {
    if constexpr (D == 3) {
        if (a.axis != Wide<3>(0) || b.axis != Wide<3>(0))
            return sweep_kernel(a, RoundTriangle{b.start, b.start + b.axis, b.start, b.radius}, sweep, out);
    }
    const double radius = a.radius + b.radius + sweep.skin;
    const double range = component_sum(absolute(b.start - a.start)) + radius;
    if (!(radius > least_radius_share * range &&
          norm_squared(b.start - a.start) > squared(radius + sweep.doubt_share * range)))
        return Verdict::unsure;
    if (!enter(Ray<D, double>{a.start, sweep.way, sweep.max_t}, Ball<D, double>{b.start, radius}, out))
        return Verdict::miss;
    out.on_b = b.start - out.normal * b.radius;
    return Verdict::hit;
}

/// Calls the kernel that takes these two in the other order.
template <int D, class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict sweep_flipped(const A& a, const B& b, const Sweep<D>& sweep,
                                                        CastResult<D>& out) {
    const Verdict verdict = sweep_kernel(b, a, sweep.along(-sweep.way), out);
    if (verdict != Verdict::hit) return verdict;
    out.normal = -out.normal;
    out.on_b += sweep.way * out.t + out.normal * sweep.skin;
    return verdict;
}

/// Calls `use` with the form as the kernels take it. Unsure if they do not.
template <class F, class Use>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict with_swept(const F& form, Use use) {
    if constexpr (RunTimeForm<F>) {
        constexpr int dim = Traits<F>::dim;
        if (form.kind == Kind::obb || form.kind == Kind::aabb)
            return use(form.kind == Kind::obb ? as_swept(form.obb) : as_swept(form.aabb));
        if constexpr (dim == 3) {
            if (form.kind == Kind::triangle) return use(as_swept(form.triangle));
            if (form.kind >= Kind::capsule)
                return use(form.kind == Kind::ball ? as_swept(form.ball) : as_swept(form.capsule));
        } else if (form.kind == Kind::ball) {
            return use(as_swept(form.ball));
        }
    } else if constexpr (requires { as_swept(form); }) {
        return use(as_swept(form));
    }
    return Verdict::unsure;
}

/// Of any two bounded convex forms.
template <int D, class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE Verdict sweep_primitives(const A& a, const B& b, const Sweep<D>& sweep,
                                                           CastResult<D>& out) {
    return with_swept(a, [&](const auto& first) GRAZE_DETAIL_LAMBDA {
        return with_swept(b, [&](const auto& second) GRAZE_DETAIL_LAMBDA {
            if constexpr (requires { sweep_kernel(first, second, sweep, out); })
                return sweep_kernel(first, second, sweep, out);
            else if constexpr (requires { sweep_kernel(second, first, sweep, out); })
                return sweep_flipped(first, second, sweep, out);
            else return Verdict::unsure;
        });
    });
}

#define GRAZE_DETAIL_PRIMITIVE_SWEEPS_CODE(EMIT, D)                                                                    \
    EMIT Verdict sweep_kernel(const RoundCore<D>&, const RoundCore<D>&, const Sweep<D>&, CastResult<D>&);              \
    EMIT Verdict sweep_kernel(const RoundCore<D>&, const BoxFrame<D>&, const Sweep<D>&, CastResult<D>&);               \
    EMIT Verdict sweep_kernel<>(const BoxFrame<D>&, const BoxFrame<D>&, const Sweep<D>&, CastResult<D>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PRIMITIVE_SWEEPS_CODE)

#define GRAZE_DETAIL_TRIANGLE_SWEEPS_CODE(EMIT, D)                                                                     \
    EMIT Verdict sweep_kernel<>(const RoundCore<3>&, const RoundTriangle&, const Sweep<3>&, CastResult<3>&);           \
    EMIT Verdict sweep_kernel<>(const RoundTriangle&, const BoxFrame<3>&, const Sweep<3>&, CastResult<3>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_TRIANGLE_SWEEPS_CODE)

} // namespace graze::detail
