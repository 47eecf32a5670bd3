#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/shapes/scaled.hpp>

// Takes a part from the frame of its composite to the one in which that is placed.

namespace graze::detail {

template <int D, class T>
[[nodiscard]] AnyForm<D, T> affine_image(const Parts<D, T>& whole, const Part<D, T>& part) {
    const AnyForm<D, T>& form = part.form;
    if (form.kind == Kind::parts) return form.parts.transformed(whole.linear, whole.position);
    const ConvexProxy<D, T> core = proxy_of(form);
    if (core.radius == 0) return core.transformed(whole.linear, whole.position);
    const auto support = [](const void* model, const Wide<D>& direction) {
        const ConvexProxy<D, T> m = proxy_of(*static_cast<const AnyForm<D, T>*>(model));
        return m.support(direction).point + direction * m.radius;
    };
    const ConvexProxy<D, T> opaque{
        Matrix<D, double>::identity(), Wide<D>(part.shift), 0, Source::custom, part.model, support};
    return with_linear_map(core, opaque, whole.linear, whole.position);
}

template <int D, class T>
[[nodiscard]] Part<D, T> to_world(const Parts<D, T>& whole, const Part<D, T>& local) {
    using Placing = typename Parts<D, T>::Placing;
    Part<D, T> part = local;
    const AnyForm<D, T>& f = local.form;
    if (local.front.exists())
        part.front.direction = Vec<D, T>(unit_or(whole.normal_to_world(local.front.direction), Wide<D>(0)));
    part.is_mirrored = whole.placing == Placing::affine && whole.linear.determinant() < 0;
    // Corners go one by one, so that neighbours still share theirs bit for bit.
    if (f.kind == Kind::triangle)
        part.form =
            Triangle<D, T>{whole.to_world(f.triangle.a), whole.to_world(f.triangle.b), whole.to_world(f.triangle.c)};
    else if (f.kind == Kind::capsule && f.capsule.radius == 0)
        part.form = Capsule<D, T>{whole.to_world(f.capsule.a), whole.to_world(f.capsule.b), 0};
    else if (f.kind == Kind::aabb && whole.placing == Placing::shifted)
        part.form = Aabb<D, T>{whole.to_world(f.aabb.min), whole.to_world(f.aabb.max)};
    else if (whole.placing == Placing::affine) part.form = affine_image(whole, local);
    else part.form = placed(f, {Vec<D, T>(whole.position), whole.rotation});
    return part;
}

} // namespace graze::detail
