#pragma once

#include <graze/query/detail/parts/ghosts.hpp>

namespace graze::detail {

/// A part and the neighbours that hide its corners, taken as one piece.
///
/// The piece is their convex hull, which is exact where the level is flat or convex. It starts as the one part, and
/// takes in whichever hides the place where the shape would come out, until that place is in the open.
template <int D, class T>
class Cluster {
public:
    GRAZE_DETAIL_SMALL Cluster(const Ghosts<D, T>& ghosts, const AnyForm<D, T>& shape, const Part<D, T>& first,
                               const Manifold<D, T>& own)
        : ghosts_(ghosts), shape_(shape), origin_(ghosts.core().position) {
        add(first);
        const ConvexProxy<D, T> hull{Matrix<D, double>::identity(), origin_, 0, Source::custom, this, support};
        const T reach = ghosts.reach(first);
        way_ = {-double{own.depth},
                Wide<D>(own.normal),
                Wide<D>(own.points[0].position + own.normal * (own.depth / 2)),
                {}};
        for (bool is_own = true;; is_own = false) {
            const std::size_t before = count_;
            const auto take = [&](const Part<D, T>& hider) {
                if (count_ < capacity && hider.form.kind != Kind::half_space) add(hider);
                else is_open_ = false;
            };
            const Vec<D, T> point =
                is_own ? ghosts.settled(first, way_.normal, Vec<D, T>(way_.on_a)) : Vec<D, T>(way_.on_a);
            ghosts.find_hider(first, way_.normal, top_along(hull, way_.normal), point, reach, take);
            if (count_ == before) break;
            way_ = gjk_distance(MinkowskiDifference<D, T>(hull, ghosts.core()));
        }
    }

    /// False if it ran out of room, as in solid rock. The true way out is then longer.
    [[nodiscard]] bool is_open() const { return is_open_; }

    /// The shortest way out of the hull.
    [[nodiscard]] Manifold<D, T> way_out() const {
        return *single_contact<D, T>(Vec<D, T>(way_.normal), static_cast<T>(-way_.distance),
                                     Vec<D, T>((way_.on_a + way_.on_b) / 2.0), witness_id);
    }

    /// The member that the shape leaves last on that way. There is none if the hull spans a gap there.
    [[nodiscard]] GRAZE_DETAIL_SMALL const Part<D, T>* last() const {
        for (const bool is_exact : {true, false}) {
            for (std::size_t i = 0; i < count_; ++i) {
                const Part<D, T>& part = members_[i].part;
                if (holds(part.form, Vec<D, T>(way_.on_a), is_exact ? ghosts_.nearness(part) : ghosts_.reach(part)))
                    return &part;
            }
        }
        return nullptr;
    }

    /// Moves the shape out of the deepest member or neighbour of one, a few times over. If that frees it by a shorter
    /// way than the hull's, the members make a hollow, such as the crease between a wall and a floor. This is that way,
    /// or else zero.
    [[nodiscard]] GRAZE_DETAIL_SMALL Vec<D, T> way_out_of_hollow() const {
        const T nearby = ghosts_.nearness(members_[0].part);
        Vec<D, T> moved(0);
        for (int round = 0; round < 6 && norm(moved) < -0.9 * way_.distance; ++round) {
            const AnyForm<D, T> there = placed(shape_, {moved});
            Vec<D, T> push(0);
            T deepest = round == 0 ? 0 : nearby / 4;
            ghosts_.level().parts_in(padded(bounds_of(there), T(0)), [&](const Part<D, T>& part) {
                const Aabb<D, T> box = expand(bounds_of(part.form), nearby);
                const auto borders = [&](const Slot& member) { return boxes_meet(box, bounds_of(member.part.form)); };
                if (std::none_of(members_, members_ + count_, borders)) return true;
                if (const MaybeManifold<D, T> m = contact(part.form, there, T(0)); m && m->depth > deepest)
                    push = m->normal * (deepest = m->depth);
                return true;
            });
            if (push == Vec<D, T>(0)) return moved;
            moved += push;
        }
        return Vec<D, T>(0);
    }

private:
    static constexpr std::size_t capacity = 12;

    /// Not initialised until it is needed.
    union Slot {
        Part<D, T> part;
        Slot() {}
    };

    GRAZE_DETAIL_SMALL void add(const Part<D, T>& part) {
        cores_[count_] = proxy_of(part.form);
        std::construct_at(&members_[count_++].part, part);
    }

    static Wide<D> support(const void* self, const Wide<D>& direction) {
        const auto& cluster = *static_cast<const Cluster*>(self);
        Wide<D> farthest(0);
        for (std::size_t i = 0; i < cluster.count_; ++i) {
            const ConvexProxy<D, T>& m = cluster.cores_[i];
            const Wide<D> p = m.support(direction).point + direction * m.radius - cluster.origin_;
            if (i == 0 || dot(p - farthest, direction) > 0) farthest = p;
        }
        return farthest;
    }

    const Ghosts<D, T>& ghosts_;
    const AnyForm<D, T>& shape_;
    Wide<D> origin_;
    ClosestPoints<D> way_;
    bool is_open_ = true;
    std::size_t count_ = 0;
    ConvexProxy<D, T> cores_[capacity];
    Slot members_[capacity];
};

} // namespace graze::detail
