#pragma once

#include <graze/query/detail/parts/cluster.hpp>

// A level that is cut into parts must feel like the same level in one piece. So:
//
// 1. A contact that is no ghost is reported as it is.
// 2. A ghost's part is felt by its exposed side instead, if the shape is no deeper behind it than in the level.
// 3. Some reported contact frees the shape from each part. If none does, that of the part's `Cluster` is reported.
//
// A one-way part is judged afterwards, by the normal that it ends up with.

namespace graze::detail {
GRAZE_DETAIL_BEGIN_PADDED

/// Takes a contact whose normal runs from the part to the shape, and whose `part_a` is set; false stops.
template <int D, class T>
using PartContactVisitor = CallRef<bool(Manifold<D, T>&, const Part<D, T>&)>;

/// Finds the contacts of one convex shape with a level. If any part touches, at least one contact is reported, unless
/// one-way parts let the shape through.
template <int D, class T>
class SeamFilter {
public:
    SeamFilter(const Level<D, T>& level, const AnyForm<D, T>& shape, T margin, PartContactVisitor<D, T> visit)
        : level_(level), shape_(shape), box_(bounds_of(shape)), ghosts_(level, shape, box_), margin_(margin),
          visit_(visit) {}

    /// False if it was stopped.
    [[nodiscard]] bool run() {
        // Contacts that are face on go first, as they are true and explain most of the others.
        bool has_overflowed = false;
        const auto list = [&](bool is_first) {
            return level_.parts_in(padded(box_, margin_), [&](const Part<D, T>& part) {
                MaybeManifold<D, T> m = contact_with(part.form);
                if (!m) return true;
                if (is_first) ghosts_.note(part);
                // What lies in the very plane of a one-sided surface is on its front.
                if (part.is_surface && lets_through(part.front, m->normal) &&
                    ghosts_.depth_along(part, -Wide<D>(m->normal)) <= m->depth)
                    m->normal = Vec<D, T>(0) - m->normal;
                deepest_ = greater(m->depth, deepest_);
                if (is_face_on(part, m->normal)) return !is_first || report_exit(part, *m);
                if (count_ == std::size(doubts_) && is_first) return has_overflowed = true;
                if (count_ == std::size(doubts_) && !settle_doubts()) return false;
                std::construct_at(&doubts_[count_++].found, part, *m);
                return true;
            });
        };
        for (const bool is_first : {true, false}) {
            count_ = 0;
            if (!list(is_first)) return false;
            if (!has_overflowed) break;
        }
        // A shape that is buried has no side to come out of.
        return settle_doubts() && (has_judged_ || !buried_ || report(buried_->part, buried_->manifold));
    }

private:
    struct Found {
        Part<D, T> part;
        Manifold<D, T> manifold;

        Found(const Part<D, T>& with, const Manifold<D, T>& m) : part(with), manifold(m) {}
    };
    /// Not initialised until it is needed.
    union Slot {
        Found found;
        Slot() {}
    };
    /// A reported move that takes the shape wholly past a part.
    struct Exit {
        Vec<D, T> normal;
        T depth;
        std::uint32_t owner;
        PartId part;
        bool is_passing; ///< It was let through, so it says nothing of solid parts.
    };

    /// As `contact`. A mesh has many triangles to try, so they take the shortest way to their kernels.
    [[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> contact_with(const AnyForm<D, T>& part) const {
        if constexpr (D == 3) {
            if (part.kind == Kind::triangle && shape_.kind == Kind::capsule)
                return contact(part.triangle, shape_.capsule, margin_);
            if (part.kind == Kind::triangle && shape_.kind == Kind::obb)
                return contact(part.triangle, shape_.obb, margin_);
            if (part.kind == Kind::triangle && shape_.kind == Kind::hull)
                return flipped(
                    [&] { return gjk_contact(MinkowskiDifference<D, T>(ghosts_.core(), part.triangle), margin_); });
        }
        return contact(part, shape_, margin_);
    }

    bool report(const Part<D, T>& part, Manifold<D, T>& m) {
        has_judged_ = true;
        if (lets_through(part.front, m.normal)) return true;
        m.part_a = part.id;
        if (D == 2 && is_mask(level_.whole_of(part))) name_pixel(level_.whole_of(part).parts, shape_, m);
        return visit_(m, part);
    }

    bool report_exit(const Part<D, T>& part, Manifold<D, T>& m) {
        const Exit exit{m.normal, m.depth, part.owner, part.id, lets_through(part.front, m.normal)};
        if (!exit.is_passing) deepest_exit_ = greater(m.depth, deepest_exit_);
        // Of exits that are alike, and of too many, the deepest are kept.
        unsigned alike = 1U << exit_count_;
        for (std::size_t i = 0; i < exit_count_; ++i) {
            const bool is_parallel = norm_squared(exits_[i].normal - exit.normal) < T(squared(level_angle));
            alike |= static_cast<unsigned>(is_parallel & (exits_[i].is_passing == exit.is_passing)) << i;
        }
        Exit* place = exits_ + std::countr_zero(alike);
        if (place == std::end(exits_))
            place = std::min_element(exits_, place, [](const Exit& a, const Exit& b) { return a.depth < b.depth; });
        if (place == exits_ + exit_count_) exits_[exit_count_++] = exit;
        else if (exit.depth > place->depth) *place = exit;
        return report(part, m);
    }

    /// Whether the shape touches any flat side in one place only, and that no deeper than an exit. While its core is
    /// clear, its true contacts are then all that there is to tell.
    [[nodiscard]] bool touches_once(const Found& ghost) const {
        const ConvexProxy<D, T>& core = ghosts_.core();
        const Manifold<D, T>& m = ghost.manifold;
        if (m.depth > deepest_exit_ || shape_.kind == Kind::half_space) return m.depth <= deepest_exit_;
        if (m.depth >= core.radius) return false;
        const Wide<D> side =
            ghost.part.is_surface ? unit_or(surface_normal(ghost.part.form), Wide<D>(0)) : Wide<D>(m.normal);
        return !may_lie_flat(core, side, 0);
    }

    /// The exit that frees the shape from a part, if any does.
    [[nodiscard]] const Exit* exit_from(const Part<D, T>& part) const {
        const T nearby = ghosts_.nearness(part);
        for (const bool is_quick : {true, false}) {
            for (const Exit& exit : std::span(exits_, exit_count_)) {
                if (exit.is_passing && !part.front.exists()) continue;
                if (is_quick ? ghosts_.depth_along(part, Wide<D>(exit.normal)) <= exit.depth + nearby
                             : !overlap(part.form, placed(shape_, {exit.normal * (exit.depth + nearby)})))
                    return &exit;
            }
        }
        return nullptr;
    }

    /// The contact along an exposed side of the part, if one is no deeper than `limit`.
    [[nodiscard]] MaybeManifold<D, T> mended(const Part<D, T>& part, T limit) const {
        MaybeManifold<D, T> m;
        ghosts_.try_sides(part, [&](const Wide<D>& normal) {
            m = ghosts_.side_contact(part, normal, margin_);
            if (m && (m->depth > limit + ghosts_.nearness(part) || ghosts_.is_ghost(part, *m))) m.reset();
            return m.has_value();
        });
        return m;
    }

    [[nodiscard]] bool settle_doubts() {
        Found* order[std::extent_v<decltype(doubts_)>];
        std::size_t count = 0;
        for (std::size_t i = 0, all = std::exchange(count_, 0); i < all; ++i) {
            Found& doubt = doubts_[i].found;
            // A surface in the plane of an exit is more of the same floor, and need not be searched for neighbours.
            const auto is_coplanar = [&](const Exit& e) {
                return is_face_on(doubt.part, e.normal) && e.depth >= doubt.manifold.depth &&
                       std::abs(ghosts_.depth_along(doubt.part, Wide<D>(e.normal)) - e.depth) <=
                           ghosts_.nearness(doubt.part);
            };
            if (std::none_of(exits_, exits_ + exit_count_, is_coplanar) &&
                !ghosts_.is_ghost(doubt.part, doubt.manifold)) {
                if (!report_exit(doubt.part, doubt.manifold)) return false;
                continue;
            }
            std::size_t place = count++;
            for (; place > 0 && order[place - 1]->manifold.depth < doubt.manifold.depth; --place)
                order[place] = order[place - 1];
            order[place] = &doubt;
        }
        for (std::size_t i = 0; i < count; ++i)
            if (!touches_once(*order[i]) && !settle_ghost(*order[i])) return false;
        return true;
    }

    [[nodiscard]] GRAZE_DETAIL_OUTLINE bool settle_ghost(const Found& ghost) {
        const Part<D, T>& part = ghost.part;
        if (!has_judged_ && (!buried_ || ghost.manifold.depth > buried_->manifold.depth)) buried_ = ghost;
        if (shape_.kind == Kind::half_space) return true;
        const Exit* const exit = exit_from(part);
        if (exit && (exit->is_passing || (exit->owner == part.owner && exit->part == part.id))) return true;

        // A shape with no thickness that stands in a seam has no depth in the parts on either side.
        if (!exit && ghost.manifold.depth <= ghosts_.nearness(part) &&
            rough_half_width(ghosts_.core()) <= ghosts_.nearness(part)) {
            MaybeManifold<D, T> side = mended(part, largest<T> / 2);
            if (is_whole(part, side)) return report_exit(part, *side);
        }

        // The level is at least as deep as any part of it. The slack spares most shapes a cluster.
        MaybeManifold<D, T> m = mended(part, greater(greater(deepest_, T(1.2) * deepest_), deepest_exit_));
        // A ghost that only grazes the shape's core has a nearer neighbour, whose contact is true.
        if (!exit && !is_whole(part, m) && ghost.manifold.depth > ghosts_.core().radius && !consult_cluster(ghost, m))
            return false;
        return !m || (is_whole(part, m) ? report_exit(part, *m) : report(part, *m));
    }

    /// Whether a contact takes the shape past all of the part.
    [[nodiscard]] bool is_whole(const Part<D, T>& part, const MaybeManifold<D, T>& m) const {
        return m && m->depth + ghosts_.nearness(part) >= ghosts_.depth_along(part, Wide<D>(m->normal));
    }

    /// Reports the way out of a ghost's cluster, and leaves in `m` what is still to be reported for its own part.
    [[nodiscard]] GRAZE_DETAIL_SMALL bool consult_cluster(const Found& ghost, MaybeManifold<D, T>& m) {
        const Part<D, T>& part = ghost.part;
        // In solid rock every cluster runs out of room, so a few stand for all.
        if (full_clusters_ == 4) {
            if (!m) m = mended(part, 2 * deepest_full_);
            return true;
        }
        const Cluster<D, T> cluster(ghosts_, shape_, part, ghost.manifold);
        Manifold<D, T> way = cluster.way_out();
        if (!cluster.is_open()) {
            ++full_clusters_;
            deepest_full_ = greater(way.depth, deepest_full_);
            if (!m) m = mended(part, 2 * way.depth);
            return true;
        }
        const Vec<D, T> hollow = cluster.way_out_of_hollow();
        const bool is_hollow = hollow != Vec<D, T>(0);
        if (!m) m = mended(part, is_hollow ? norm(hollow) : way.depth * T(1.01));
        // Each side of a crease hides the other, but together they lead into the open.
        if (is_hollow && !m && dot(ghost.manifold.normal, hollow) >= 0) m = ghost.manifold;

        const Part<D, T>* last = is_hollow || is_whole(part, m) ? nullptr : cluster.last();
        if (!last) return true;
        if (!overlap(last->form, shape_)) last = &part;
        if (last->owner == part.owner && last->id == part.id) m.reset();
        const MaybeManifold<D, T> flat = ghosts_.side_contact(*last, Wide<D>(way.normal), margin_);
        if (flat && std::abs(flat->depth - way.depth) <= ghosts_.nearness(*last)) way = *flat;
        return report_exit(*last, way);
    }

    const Level<D, T>& level_;
    const AnyForm<D, T>& shape_;
    Aabb<D, T> box_;
    Ghosts<D, T> ghosts_;
    T margin_;
    PartContactVisitor<D, T> visit_;
    T deepest_ = -largest<T>;      ///< Of the parts' own contacts.
    T deepest_exit_ = -largest<T>; ///< Of those that were not let through.
    T deepest_full_ = 0;           ///< Of the ways out of clusters that ran out of room.
    int full_clusters_ = 0;
    bool has_judged_ = false;
    std::optional<Found> buried_; ///< The deepest ghost.
    std::size_t exit_count_ = 0;
    Exit exits_[8];
    std::size_t count_ = 0;
    Slot doubts_[24];
};

template <int D, class T>
GRAZE_DETAIL_OUTLINE bool level_contacts(const Level<D, T>& level, const AnyForm<D, T>& shape, T margin,
                                         PartContactVisitor<D, T> visit) {
    return SeamFilter<D, T>(level, shape, margin, visit).run();
}

GRAZE_DETAIL_END_PADDED
} // namespace graze::detail
