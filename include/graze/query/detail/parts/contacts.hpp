#pragma once

#include <graze/query/detail/parts/masks.hpp>
#include <graze/query/detail/parts/seams.hpp>

namespace graze::detail {

/// Takes a contact; false stops.
template <int D, class T>
using ContactVisitor = CallRef<bool(const Manifold<D, T>&)>;

/// Gives the part lister that `Seams` needs.
template <int D, class T>
struct WholeLister {
    const Parts<D, T>& whole;

    bool operator()(const Aabb<D, T>& box, PartVisitor<D, T> visit) const { return walk_box(whole, box, visit); }
};

/// The contacts of a convex shape with the parts that `lister` gives. Normals run from the parts, and `part_a` is set.
template <int D, class T>
bool listed_contacts(typename Seams<D, T>::Lister lister, const AnyForm<D, T>& shape, T margin,
                     typename SeamFilter<D, T>::Report report) {
    const Aabb<D, T> box = bounds_of(shape);
    const Seams<D, T> seams(lister, shape, box);
    const auto named = [&](Manifold<D, T>& m, const Part<D, T>& part) {
        m.part_a = part.id;
        return report(m, part);
    };
    SeamFilter<D, T> filter(seams, margin, named);
    const auto test = [&](const Part<D, T>& part) {
        MaybeManifold<D, T> m = contact(part.form, shape, margin);
        return !m || filter.add(part, *m);
    };
    return lister(padded(box, margin), test) && filter.finish();
}

/// As `listed_contacts`, with the parts of one composite.
template <int D, class T>
bool whole_contacts(const Parts<D, T>& whole, const AnyForm<D, T>& shape, T margin,
                    typename SeamFilter<D, T>::Report report) {
    return listed_contacts<D, T>(WholeLister<D, T>{whole}, shape, margin,
                                 [&](Manifold<D, T>& m, const Part<D, T>& part) {
                                     name_pixel(whole, shape, m);
                                     return report(m, part);
                                 });
}

/// Visits the parts of `b` that may be within `margin` of a part of `a`.
template <int D, class T>
bool parts_near(const Parts<D, T>& b, const Parts<D, T>& a, T margin, PartVisitor<D, T> visit) {
    const auto rank = [&](const Aabb<D, T>& box) {
        const Aabb<D, T> around = padded(box, margin);
        const bool is_clear = walk_box<D, T>(
            a, around, [&](const Part<D, T>& part) { return !boxes_meet(bounds_of(part.form), around); });
        return is_clear ? infinity<double> : 0;
    };
    return walk_ranked<D, T>(b, {rank, visit, 0.0});
}

/// Each part of `b` meets `a` as a convex shape. Ghosts on `b`'s side are then dropped, unless there is nothing else.
template <int D, class T>
bool wholes_contacts(const Parts<D, T>& a, const Parts<D, T>& b, T margin, ContactVisitor<D, T> visit) {
    const WholeLister<D, T> lister{b};
    MaybeManifold<D, T> deepest_ghost;
    bool reported = false;
    const bool finished = parts_near<D, T>(b, a, margin, [&](const Part<D, T>& of_b) {
        return whole_contacts<D, T>(a, of_b.form, margin, [&](Manifold<D, T>& m, const Part<D, T>& of_a) {
            m.part_b = of_b.id;
            Manifold<D, T> from_b = m;
            flip(from_b);
            if (lets_through(of_b, from_b.normal)) return true;
            if (!Seams<D, T>(lister, of_a.form, bounds_of(of_a.form)).is_ghost(of_b, from_b)) {
                reported = true;
                return visit(m);
            }
            if (!deepest_ghost || m.depth > deepest_ghost->depth) deepest_ghost = m;
            return true;
        });
    });
    return finished && (reported || !deepest_ghost || visit(*deepest_ghost));
}

/// Of two valid forms, of which at least one has parts.
template <int D, class T>
GRAZE_DETAIL_OUTLINE bool parts_contacts(const AnyForm<D, T>& a, const AnyForm<D, T>& b, T margin,
                                         ContactVisitor<D, T> visit) {
    if (are_aligned_masks(a, b) && (margin == 0 || masks_overlap(a, b))) return masks_contact(a, b, visit);
    if (a.kind == b.kind) return wholes_contacts(a.parts, b.parts, margin, visit);
    const bool swapped = b.kind == Kind::parts;
    return whole_contacts<D, T>((swapped ? b : a).parts, swapped ? a : b, margin,
                                [&](Manifold<D, T>& m, const Part<D, T>&) {
                                    if (swapped) flip(m);
                                    return visit(m);
                                });
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> deepest_contact(const AnyForm<D, T>& a, const AnyForm<D, T>& b,
                                                                       T margin) {
    MaybeManifold<D, T> deepest;
    parts_contacts<D, T>(a, b, margin, [&](const Manifold<D, T>& m) {
        if (!deepest || m.depth > deepest->depth) deepest = m;
        return true;
    });
    return deepest;
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool parts_overlap(const AnyForm<D, T>& a, const AnyForm<D, T>& b) {
    if (a.kind != Kind::parts) return parts_overlap(b, a);
    if (are_aligned_masks(a, b)) return masks_overlap(a, b);
    const auto misses = [&](const Part<D, T>& other) {
        return walk_box<D, T>(a.parts, padded(bounds_of(other.form), T(0)), [&](const Part<D, T>& part) {
            if (!part.is_one_sided() && !other.is_one_sided()) return !overlap(part.form, other.form);
            const MaybeManifold<D, T> m = contact(part.form, other.form, T(0));
            return !m || lets_through(part, m->normal) || lets_through(other, -m->normal);
        });
    };
    return !(b.kind == Kind::parts ? parts_near<D, T>(b.parts, a.parts, 0, misses) : misses(Part<D, T>{b}));
}

/// `with_parts(a, b)`, as `AnyForm`s, if either form has parts; else `convex(a, b)`. Only what can happen is compiled.
template <class A, class B, class WithParts, class BothConvex>
[[nodiscard]] GRAZE_DETAIL_INLINE auto by_parts(const A& a, const B& b, WithParts with_parts, BothConvex convex) {
    using Any = const AnyFormOf<A>&;
    if constexpr (kind_of<A> == Kind::parts || kind_of<B> == Kind::parts) {
        return with_parts(static_cast<Any>(a), static_cast<Any>(b));
    } else {
        if constexpr (RunTimeForm<A> || RunTimeForm<B>) {
            if (has_parts(a) || has_parts(b)) return with_parts(static_cast<Any>(a), static_cast<Any>(b));
        }
        return convex(a, b);
    }
}

#define GRAZE_DETAIL_PARTS_CONTACTS_CODE(EMIT, D)                                                                      \
    EMIT bool parts_contacts(const AnyForm<D, float>&, const AnyForm<D, float>&, float, ContactVisitor<D, float>);     \
    EMIT MaybeManifold<D, float> deepest_contact(const AnyForm<D, float>&, const AnyForm<D, float>&, float);           \
    EMIT bool parts_overlap(const AnyForm<D, float>&, const AnyForm<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PARTS_CONTACTS_CODE)

} // namespace graze::detail
