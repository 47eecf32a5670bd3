#pragma once

#include <graze/composite/detail/placed_part.hpp>

// Lists the convex parts of a placed composite, in the world, however deeply they are nested.

namespace graze::detail {

/// Hands a part of `whole` on in the world. `descend(parts, visit)` lists those of a nested composite.
template <int D, class T, class Descend>
[[nodiscard]] GRAZE_DETAIL_INLINE bool hand_on(const Parts<D, T>& whole, const Part<D, T>& local,
                                               PartVisitor<D, T> visit, Descend descend) {
    const bool in_place = whole.placing == Parts<D, T>::Placing::none;
    if (local.form.kind != Kind::parts) return in_place ? visit(local) : visit(to_world(whole, local));
    const Parts<D, T> nested = in_place ? local.form.parts : to_world(whole, local).form.parts;

    return descend(nested, [&](Part<D, T> inside) {
        inside.id = local.id_of_inner(inside.id);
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
