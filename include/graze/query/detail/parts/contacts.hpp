#pragma once

#include <graze/query/detail/parts/merge.hpp>
#include <graze/query/detail/parts/seams.hpp>
#include <graze/query/options.hpp>

namespace graze::detail {

/// Takes a contact; false stops.
template <int D, class T>
using ContactVisitor = CallRef<bool(const Manifold<D, T>&)>;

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
bool wholes_contacts(const AnyForm<D, T>& a, const AnyForm<D, T>& b, T margin, PartContactVisitor<D, T> visit) {
    const FormLevel<D, T> level(b);
    MaybeManifold<D, T> deepest_ghost;
    bool reported = false;
    const bool finished = parts_near<D, T>(b.parts, a.parts, margin, [&](const Part<D, T>& of_b) {
        return level_contacts<D, T>(
            FormLevel<D, T>(a), of_b.form, margin, [&](Manifold<D, T>& m, const Part<D, T>& of_a) {
                m.part_b = of_b.id;
                Manifold<D, T> from_b = m;
                flip(from_b);
                if (lets_through(of_b.front, from_b.normal)) return true;
                if (!Ghosts<D, T>(level, of_a.form, bounds_of(of_a.form)).is_ghost(of_b, from_b)) {
                    reported = true;
                    return visit(m, of_a);
                }
                if (!deepest_ghost || m.depth > deepest_ghost->depth) deepest_ghost = m;
                return true;
            });
    });
    return finished && (reported || !deepest_ghost || visit(*deepest_ghost, {}));
}

/// Finds the contacts of a body with a level.
template <int D, class T>
using ContactLister = CallRef<bool(PartContactVisitor<D, T>)>;

/// Apart from its caller, so that only a query that merges needs the stack for it.
template <int D, class T>
GRAZE_DETAIL_OUTLINE bool merged(const AnyForm<D, T>& body, T margin, ContactLister<D, T> list,
                                 typename ContactMerger<D, T>::Visit visit) {
    ContactMerger<D, T> merger(body, margin, visit);
    return list([&](Manifold<D, T>& m, const Part<D, T>& part) { return merger.add(m, part); }) && merger.finish();
}

template <int D, class T>
bool merged_if_asked(const AnyForm<D, T>& body, const CollideOptions<T>& options, ContactLister<D, T> list,
                     typename ContactMerger<D, T>::Visit visit) {
    if (options.merge) return merged<D, T>(body, options.margin, list, visit);
    return list([&](Manifold<D, T>& m, const Part<D, T>& part) { return visit(m, part.owner); });
}

/// The contacts of any shape with a level of colliders, or with `only` one of them. Normals run from the level.
template <int D, class T>
bool colliders_contacts(const Level<D, T>& level, const AnyForm<D, T>& shape, const CollideOptions<T>& options,
                        std::optional<std::uint32_t> only, typename ContactMerger<D, T>::Visit visit) {
    const auto list = [&](PartContactVisitor<D, T> found) {
        return FormLevel<D, T>(shape).parts_in(bounds_of(shape), [&](const Part<D, T>& piece) {
            return level_contacts<D, T>(
                level, piece.form, options.margin, [&](Manifold<D, T>& m, const Part<D, T>& part) {
                    m.part_b = piece.id;
                    return (only && part.owner != *only) || lets_through(piece.front, -m.normal) || found(m, part);
                });
        });
    };
    return merged_if_asked<D, T>(shape, options, list, visit);
}

/// Of two valid forms, of which at least one has parts. The margin is not negative.
template <int D, class T>
GRAZE_DETAIL_OUTLINE bool parts_contacts(const AnyForm<D, T>& a, const AnyForm<D, T>& b,
                                         const CollideOptions<T>& options, ContactVisitor<D, T> visit) {
    if (are_aligned_masks(a, b) && (options.margin == 0 || masks_overlap(a, b))) return masks_contact(a, b, visit);
    const bool swapped = !has_parts(a);
    const auto list = [&](PartContactVisitor<D, T> found) {
        return a.kind == b.kind
                   ? wholes_contacts(a, b, options.margin, found)
                   : level_contacts(FormLevel<D, T>(swapped ? b : a), swapped ? a : b, options.margin, found);
    };
    return merged_if_asked<D, T>(swapped ? a : b, options, list, [&](Manifold<D, T>& m, std::uint32_t) {
        if (swapped) flip(m);
        return visit(m);
    });
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> deepest_contact(const AnyForm<D, T>& a, const AnyForm<D, T>& b,
                                                                       const CollideOptions<T>& options = {}) {
    MaybeManifold<D, T> deepest;
    parts_contacts<D, T>(a, b, options, [&](const Manifold<D, T>& m) {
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
            if (!part.front.exists() && !other.front.exists()) return !overlap(part.form, other.form);
            const MaybeManifold<D, T> m = contact(part.form, other.form, T(0));
            return !m || lets_through(part.front, m->normal) || lets_through(other.front, -m->normal);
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
    EMIT bool parts_contacts(const AnyForm<D, float>&, const AnyForm<D, float>&, const CollideOptions<float>&,         \
                             ContactVisitor<D, float>);                                                                \
    EMIT MaybeManifold<D, float> deepest_contact(const AnyForm<D, float>&, const AnyForm<D, float>&,                   \
                                                 const CollideOptions<float>&);                                        \
    EMIT bool parts_overlap(const AnyForm<D, float>&, const AnyForm<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_PARTS_CONTACTS_CODE)

} // namespace graze::detail
