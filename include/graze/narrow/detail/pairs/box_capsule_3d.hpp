#pragma once

#include <graze/narrow/detail/clip/box_face.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/shapes/box.hpp>
#include <graze/shapes/capsule.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// A box and a capsule in 3D, along the box's axes and from the capsule's first end.
template <class T>
class BoxCapsule {
    using L = Packed<T>;

public:
    GRAZE_DETAIL_INLINE BoxCapsule(const Obb<3, T>& box, const Capsule<3, T>& capsule)
        : frame_(box.rotation), start_(pack(capsule.a)), way_(frame_.transposed_times(pack(capsule.b) - start_)),
          radius_(capsule.radius) {
        const L center = frame_.transposed_times(pack(box.center) - start_);
        measure(center - pack(box.half_extents), center + pack(box.half_extents));
    }

    GRAZE_DETAIL_INLINE BoxCapsule(const Aabb<3, T>& box, const Capsule<3, T>& capsule)
        : frame_(Rotation<3, T>{}), start_(pack(capsule.a)), way_(pack(capsule.b) - start_), radius_(capsule.radius) {
        measure(pack(box.min) - start_, pack(box.max) - start_);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_within(T margin) const {
        return gap_squared_ <= lesser(squared(radius_ + margin + rounding_), largest<T>);
    }

    /// Whether the gap from the box to the core gives a normal. A short one does only if it is straight over a face.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool has_normal() const {
        if (gap_squared_ > squared(T(0.02) * length_) + smallest<T>) [[likely]]
            return true;
        const T slope = dot(gap_, way_).first();
        return gap_squared_ > squared(2 * rounding_) + smallest<T> &&
               std::has_single_bit((absolute(gap_) > T(0)).bits()) &&
               slope * share_ - lesser(slope, T(0)) <= level() * root(gap_squared_);
    }

    /// Needs `has_normal()`. The stretch of the core that lands on the facing side, when slid along the normal, gives
    /// the points. Each is named for its end of the stretch, so it keeps its id as it slides over an edge.
    [[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> contact(T margin) const {
        const T distance = root(gap_squared_);
        const L normal = gap_ / distance;
        const T depth = greater(radius_ - distance, 0 - margin);
        // The weights keep rounding from choosing between two faces at 45 degrees.
        const L face = unit_axis<T>(longest_axis(gap_ * L::of(T(1), T(1.02), T(1.01), T(0))));
        const L rate = dot(way_, face) / dot(gap_, face);
        const L slide = (way_ - gap_ * rate) * (L(1) - face);

        // A round core that is this far beside an edge still touches it, a little less deeply.
        const T level = this->level();
        const T slack = T(0.003) * radius_ + level + smallest<T>;
        // Under -ffast-math, g++ divides by zero to NaN and not to infinity.
        const L pace = select(slide == L(0), L(T(1e-25)), slide);
        const L low = (low_ - on_box_ - slack) / pace;
        const L high = (high_ - on_box_ + slack) / pace;
        const L ends[2] = {greater(lesser(low, high).greatest(), L(-share_)),
                           lesser(greater(low, high).least(), L(1 - share_))};
        const auto deep = static_cast<unsigned>(share_ >= 1) | static_cast<unsigned>((ends[0] + ends[1]).first() < 0);
        const auto land = [&](unsigned end, T& own_depth) GRAZE_DETAIL_LAMBDA {
            const L place = clamped(on_box_ + slide * ends[end], low_, high_);
            const L change = way_ * ends[end] - (place - on_box_);
            const L lift = dot(change, normal);
            const L aside = change - normal * lift;
            own_depth = radius_ - distance - lift.first() - dot(aside, aside).first() / greater(2 * radius_, 4 * slack);
            return place;
        };
        const L world_normal = frame_ * normal;
        const auto point = [&](L place, T own_depth, std::uint32_t id) GRAZE_DETAIL_LAMBDA {
            return ContactPoint<3, T>{unpack(start_ + (frame_ * place - world_normal * (own_depth / 2))), own_depth,
                                      id};
        };
        const auto id_of = [](unsigned end) { return contact_id(face_feature(0), vertex_feature(end)); };

        T other_depth = 0;
        const L other = land(1 - deep, other_depth);
        const bool is_long = (absolute(slide) * (ends[1] - ends[0])).greatest().first() > 8 * slack + 100 * level;
        const bool lies_flat =
            may_rest_twice(dot(way_, normal).first(), dot(way_, way_).first(), depth + margin + level);
        if (!(is_long & lies_flat & (other_depth >= -margin - level))) {
            const std::uint32_t ids[2] = {witness_id, id_of(deep)};
            const auto only = point(on_box_, depth, ids[is_long | (share_ <= 0) | (share_ >= 1)]);
            return single_contact<3, T>(unpack(world_normal), depth, only.position, only.id);
        }
        T first_depth = 0;
        const L first = land(deep, first_depth);
        return make_contact<3, T>(unpack(world_normal), depth, [&](ContactPoints<3, T>& points) GRAZE_DETAIL_LAMBDA {
            const bool is_level = first_depth >= depth - level;
            // Along an edge, the core may be deepest between the ends.
            const bool is_between = !is_level && first_depth >= -margin - level &&
                                    absolute(ends[deep]).first() > T(witness_share) * (ends[1] - ends[0]).first();
            points.push_back(point(is_level ? first : on_box_, depth, is_between ? witness_id : id_of(deep)));
            if (is_between) points.push_back(point(first, greater(first_depth, 0 - margin), id_of(deep)));
            points.push_back(point(other, clamped(other_depth, 0 - margin, depth), id_of(1 - deep)));
        });
    }

private:
    /// Along the core, the slope of the squared distance never falls, and is straight between the eight places where
    /// the core ends or crosses the plane of a face. So its zero is between the two of them that are nearest to zero.
    GRAZE_DETAIL_INLINE void measure(L low, L high) {
        low_ = low;
        high_ = high;
        const auto slope_at = [&](L share) GRAZE_DETAIL_LAMBDA {
            const auto term = [&](L way, L least, L most) GRAZE_DETAIL_LAMBDA {
                return (way * share - clamped(way * share, least, most)) * way;
            };
            return term(lane<0>(way_), lane<0>(low), lane<0>(high)) + term(lane<1>(way_), lane<1>(low), lane<1>(high)) +
                   term(lane<2>(way_), lane<2>(low), lane<2>(high));
        };
        // The fourth lanes are the ends.
        const L last = L::of(T(0), T(0), T(0), T(1));
        const L shares[2] = {clamped(low / (way_ + last), L(0), L(1)), clamped(high / (way_ + last), last, L(1))};
        const L slopes[2] = {slope_at(shares[0]), slope_at(shares[1])};
        const Mask<T, 4> falls[2] = {slopes[0] < T(0), slopes[1] < T(0)};
        const auto before = [&](const L* values, L none) GRAZE_DETAIL_LAMBDA {
            return greater(select(falls[0], values[0], none), select(falls[1], values[1], none)).greatest();
        };
        const auto after = [&](const L* values, L none) GRAZE_DETAIL_LAMBDA {
            return lesser(select(falls[0], none, values[0]), select(falls[1], none, values[1])).least();
        };
        const L from = before(shares, L(0));
        const L fall = before(slopes, L(-largest<T> / 2));
        const L share = from + (after(shares, L(1)) - from) * (fall / (fall - after(slopes, L(largest<T> / 2))));

        share_ = share.first();
        on_box_ = clamped(way_ * share, low, high);
        gap_ = way_ * share - on_box_;
        gap_squared_ = dot(gap_, gap_).first();
        length_ = absolute(way_).greatest().first();
        rounding_ = epsilon<T> * (2 * length_ + radius_);
    }

    /// Depths within this are equal.
    [[nodiscard]] GRAZE_DETAIL_INLINE T level() const {
        return level_share<T> / 2 * lesser((high_ - low_).greatest().first(), length_ + 2 * radius_) + rounding_;
    }

    PackedRotation<T> frame_;
    L start_; ///< In the world.
    L way_;   ///< To the other end.
    L low_;
    L high_;
    L on_box_; ///< The nearest point to the core.
    L gap_;    ///< From there to the core.
    T radius_;
    T share_; ///< Of `way_`, to the core's nearest point.
    T gap_squared_;
    T length_; ///< Roughly.
    T rounding_;
};

GRAZE_DETAIL_END_ISA

template <class Box, class T>
concept SolidBox = std::same_as<Box, Obb<3, T>> || std::same_as<Box, Aabb<3, T>>;

/// A core that enters the box, or all but does, goes to the general search.
template <class T, SolidBox<T> Box>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<3, T> kernel(const Box& a, const Capsule<3, T>& b, T margin) {
    const BoxCapsule<T> pair(a, b);
    if (!pair.is_within(margin)) return std::nullopt;
    if (!pair.has_normal()) [[unlikely]]
        return contact_by_gjk(a, b, margin);
    return pair.contact(margin);
}

template <class T, SolidBox<T> Box>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool kernel_overlap(const Box& a, const Capsule<3, T>& b) {
    const BoxCapsule<T> pair(a, b);
    return pair.is_within(0) && (pair.has_normal() || overlap_by_gjk(a, b));
}

} // namespace graze::detail
