#pragma once

#include <graze/query/detail/convex_separation.hpp>
#include <graze/query/detail/parts/contacts.hpp>

namespace graze::detail {

/// Improves `best` with the parts of `whole`, as `a`, against a convex `shape`.
template <int D, class T>
void nearest_part(const Parts<D, T>& whole, const Part<D, T>& shape, Separation<D, T>& best, double& limit) {
    const Aabb<D, T> box = bounds_of(shape.form);
    const auto rank = [&](const Aabb<D, T>& other) { return distance_between(box, other); };
    const auto visit = [&](const Part<D, T>& part) {
        const Separation<D, T> found = convex_separation(part.form, shape.form);
        if (found.distance < best.distance) {
            best = found;
            best.part_a = part.id;
            best.part_b = shape.id;
            limit = lesser(limit, greater(double{found.distance}, 0.0));
        }
        return true;
    };
    walk_ranked<D, T>(whole, {rank, visit, limit});
}

/// The deepest contact if there is one, and else the nearest two parts, from whichever side. Parts over `limit` apart
/// may be left out.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE Separation<D, T> parts_separation(const AnyForm<D, T>& a, const AnyForm<D, T>& b,
                                                                     double limit = largest<double>) {
    if (a.kind != Kind::parts) {
        const Separation<D, T> s = parts_separation(b, a, limit);
        return {s.distance, Vec<D, T>(0) - s.normal, s.point_b, s.point_a, s.part_b, s.part_a};
    }
    if (const MaybeManifold<D, T> deepest = deepest_contact(a, b)) return separation_from(deepest);
    Separation<D, T> best;
    if (b.kind != Kind::parts) {
        nearest_part(a.parts, Part<D, T>{b}, best, limit);
        return best;
    }
    // A box of `b` ranks by the nearest bounds of any part of `a`.
    const auto rank = [&](const Aabb<D, T>& box) {
        double nearest = infinity<double>;
        double within = limit;
        const auto distance = [&](const Aabb<D, T>& other) { return distance_between(box, other); };
        const auto note = [&](const Part<D, T>& part) {
            within = nearest = lesser(distance(bounds_of(part.form)), nearest);
            return nearest > 0;
        };
        walk_ranked<D, T>(a.parts, {distance, note, within});
        return nearest;
    };
    const auto visit = [&](const Part<D, T>& part) {
        nearest_part(a.parts, part, best, limit);
        return true;
    };
    walk_ranked<D, T>(b.parts, {rank, visit, limit});
    return best;
}

/// Of any two valid forms.
template <class A, class B>
[[nodiscard]] GRAZE_DETAIL_INLINE SeparationOf<A> any_separation(const A& a, const B& b) {
    return by_parts(
        a, b, [](const auto& f, const auto& g) { return parts_separation(f, g); },
        [](const auto& f, const auto& g) { return convex_separation(f, g); });
}

#define GRAZE_DETAIL_PARTS_NEAREST_CODE(EMIT, D)                                                                       \
    EMIT Separation<D, float> parts_separation(const AnyForm<D, float>&, const AnyForm<D, float>&, double);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PARTS_NEAREST_CODE)

} // namespace graze::detail
