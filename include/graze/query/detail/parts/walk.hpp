#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/shapes/scaled.hpp>

// Lists the convex parts of a placed composite, in the world, however deeply they are nested.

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

/// Hands a part of `whole` on in the world. `descend(parts, visit)` lists those of a nested composite.
template <int D, class T, class Descend>
[[nodiscard]] GRAZE_DETAIL_INLINE bool hand_on(const Parts<D, T>& whole, const Part<D, T>& local,
                                               PartVisitor<D, T> visit, Descend descend) {
    const bool in_place = whole.placing == Parts<D, T>::Placing::none;
    if (local.form.kind != Kind::parts) return in_place ? visit(local) : visit(to_world(whole, local));
    const Parts<D, T> nested = in_place ? local.form.parts : to_world(whole, local).form.parts;

    return descend(nested, [&](Part<D, T> inside) {
        inside.id = {local.id.child, nested.data->element_when_nested(inside.id)};
        return visit(inside);
    });
}

/// Visits at least the parts that touch `box`.
template <int D, class T>
bool walk_box(const Parts<D, T>& whole, const Aabb<D, T>& box, PartVisitor<D, T> visit) {
    const Aabb<D, T> local = whole.to_local(box);
    return !is_ordered(local) || whole.data->parts_in(local, [&](const Part<D, T>& part) {
        return hand_on(whole, part, visit, [&](const Parts<D, T>& nested, const auto& inner_visit) {
            return walk_box<D, T>(nested, box, inner_visit);
        });
    });
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Slide<D, T> slide_in(const Parts<D, T>& whole, Slide<D, T> slide) {
    const Matrix<D, double> back = whole.inverse();
    double squares = 0;
    for (const Wide<D>& column : back.column) squares += norm_squared(column);
    // The parts are rounded as they go into the world.
    slide.radius += static_cast<T>(
        8 * double{epsilon<T>} *
        greatest_component(
            absolute(whole.position) +
            whole.linear.reach(Wide<D>(greater(absolute(whole.data->bounds.min), absolute(whole.data->bounds.max))))));
    return {slide, back, whole.position, whole.placing == Parts<D, T>::Placing::affine ? root(squares) : 1.001};
}

/// As `Composite::search`, with boxes ranked in the world. With no slide, each part's own bounds are ranked too.
template <int D, class T>
bool walk_ranked(const Parts<D, T>& whole, const PartSearch<D, T>& search) {
    const auto rank = [&](const Aabb<D, T>& box) { return search.rank(whole.to_world(box)); };
    const auto if_ranked = [&](const Part<D, T>& part) {
        return !(search.slide || search.rank(bounds_of(part.form)) <= search.limit) || search.visit(part);
    };
    const auto visit = [&](const Part<D, T>& part) {
        return hand_on<D, T>(whole, part, if_ranked, [&](const Parts<D, T>& nested, const auto& inner_visit) {
            return walk_ranked<D, T>(nested, {search.rank, inner_visit, search.limit, search.slide});
        });
    };
    if (!(rank(whole.data->bounds) <= search.limit)) return true;
    if (!search.slide || whole.placing == Parts<D, T>::Placing::none)
        return whole.data->search({rank, visit, search.limit, search.slide});
    const Slide<D, T> local = slide_in(whole, *search.slide);
    return whole.data->search({rank, visit, search.limit, &local});
}

/// When `moving`, on its `way`, first meets `target`; infinite if it never does.
template <int D, class T>
[[nodiscard]] double entry_time(const Aabb<D, T>& moving, const Wide<D>& way, const Aabb<D, T>& target) {
    double enter = 0;
    double leave = largest<double>;
    for (int k = 0; k < D; ++k) {
        const double low = double{target.min[k]} - double{moving.max[k]};
        const double high = double{target.max[k]} - double{moving.min[k]};
        if (way[k] == 0) {
            if (low > 0 || high < 0) return infinity<double>;
        } else {
            enter = greater(lesser(low / way[k], high / way[k]), enter);
            leave = lesser(greater(low / way[k], high / way[k]), leave);
        }
    }
    enter *= 1 - 4 * double{epsilon<T>};
    return enter <= leave ? enter : infinity<double>;
}

template <int D, class T>
[[nodiscard]] double distance_between(const Aabb<D, T>& a, const Aabb<D, T>& b) {
    return norm(greater(greater(Wide<D>(a.min) - Wide<D>(b.max), Wide<D>(b.min) - Wide<D>(a.max)), Wide<D>(0)));
}

} // namespace graze::detail
