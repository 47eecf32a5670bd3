#pragma once

#include <graze/core/detail/simd/packed.hpp>
#include <graze/narrow/detail/clip/contact_patch.hpp>
#include <graze/shapes/detail/hull/data.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// Lanes in memory, where an index that comes from the geometry costs no branch.
template <class T>
struct Numbers {
    T all[4];

    GRAZE_DETAIL_INLINE explicit Numbers(Packed<T> lanes) { lanes.store(all); }
    GRAZE_DETAIL_INLINE T operator[](unsigned i) const { return all[i]; }
};

/// Axis `i`, or zero for 3.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Packed<T> unit_axis(unsigned i) {
    static constexpr T table[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 0}};
    return Packed<T>::load(table[i]);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE unsigned longest_axis(Packed<T> v) {
    return lane_of(absolute(v), absolute(v).greatest()) % 3;
}

/// The axis after each, and the one after that.
inline constexpr unsigned axis_after[] = {1, 2, 0, 1};

/// The face of a box that looks most along a normal, and where a polygon of up to four edges covers it when slid along
/// that normal. It works in the box's frame. The face is across axis `k` and spans axes `x` and `y`.
template <class T>
class BoxFace {
    using L = Packed<T>;

public:
    /// `axis` is the normal, from the box, at any length.
    GRAZE_DETAIL_INLINE BoxFace(L half_extents, L axis)
        : k(longest_axis(axis)), x(axis_after[k]), y(axis_after[k + 1]), axis_(axis), length_(root(dot(axis, axis))) {
        const Numbers<T> n(axis);
        const Numbers<T> half(half_extents);
        side = std::copysign(half[k], n[k]);
        slide = L::of(n[x], n[y], length_.first(), T(0)) / n[k];
        width_ = half[x];
        height_ = half[y];
    }

    const unsigned k;
    const unsigned x;
    const unsigned y;
    T side;  ///< Where the face is along `k`.
    L slide; ///< A point that is h beyond the face lands at (x, y, depth) = (its x, its y, 0) - slide * h.

    /// Signs that go round a rectangle.
    [[nodiscard]] GRAZE_DETAIL_INLINE static L first_signs() { return L::of(T(1), T(-1), T(-1), T(1)); }
    [[nodiscard]] GRAZE_DETAIL_INLINE static L second_signs() { return L::of(T(1), T(1), T(-1), T(-1)); }
    [[nodiscard]] GRAZE_DETAIL_INLINE L corners_x() const { return first_signs() * width_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE L corners_y() const { return second_signs() * height_; }

    /// Cuts the polygon's edges, one a lane and each as (x, y, depth), to the face: Liang and Barsky's clipping (1984).
    /// The slack keeps flush edges inside.
    GRAZE_DETAIL_INLINE void cut_edges(const L* start, const L* way, unsigned edges, T slack) {
        L enter(0);
        L leave(1);
        L entry_id = corner_ids() + T(2 << 16);
        L exit_id(0);
        const auto cut = [&](int i, T limit) GRAZE_DETAIL_LAMBDA {
            const L sign = sign_bit(way[i]);
            const L per_way = L(1) / greater(absolute(way[i]), L(T(1e-30)));
            const L in = (L(-limit) - (start[i] ^ sign)) * per_way;
            const L out = (L(limit) - (start[i] ^ sign)) * per_way;
            const L crossing = corner_ids() + static_cast<T>(1 + ((3 + 8 * i) << 16));
            const L step = L(T(2 << 16)) ^ sign;
            entry_id = select(in > enter, crossing + step, entry_id);
            exit_id = select(out < leave, crossing - step, exit_id);
            enter = greater(in, enter);
            leave = lesser(out, leave);
        };
        cut(0, width_ + slack / 2);
        cut(1, height_ + slack / 2);
        const auto keep = [&](int group, L t, L ids) GRAZE_DETAIL_LAMBDA {
            set(group, clamped(start[0] + way[0] * t, L(-width_), L(width_)),
                clamped(start[1] + way[1] * t, L(-height_), L(height_)), start[2] + way[2] * t, ids);
        };
        keep(0, enter, entry_id);
        keep(1, leave, exit_id);
        const unsigned crosses = (enter <= leave).bits() & edges;
        found_ |= crosses | (crosses & (leave < T(1)).bits()) << 4;
    }

    /// The face's own corners, with a bit for each that the polygon covers.
    GRAZE_DETAIL_INLINE void cover_corners(L depths, unsigned covered) {
        set(2, corners_x(), corners_y(), depths, corner_ids() * T(1 << 16) + T(2));
        found_ |= covered << 8;
    }

    /// Whether some point comes down to `depth`. If none does, the nearest features are not these.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool reaches(T depth) const { return (found_ & at_least(depth)) != 0; }

    /// Unit, and in the world.
    [[nodiscard]] GRAZE_DETAIL_INLINE L normal(const PackedRotation<T>& frame) const {
        return frame * (axis_ / length_);
    }

    /// Needs `reaches(depth - 2 * slack)`. The box is `a`, and `other_face` tells the other shape's faces apart.
    [[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> contact(const PackedRotation<T>& frame, L center, T depth,
                                                                  T margin, T slack, T size,
                                                                  std::uint32_t other_face) const {
        GRAZE_ASSERT(reaches(depth - 2 * slack), "no clipped point is as deep as the contact");
        const L way = normal(frame);
        const L origin = center + frame * (unit_axis<T>(k) * side);
        const L world_x = frame * unit_axis<T>(x);
        const L world_y = frame * unit_axis<T>(y);
        const std::uint32_t faces =
            contact_id((2 * k + static_cast<unsigned>(std::signbit(side))) << 4, other_face << 4);
        const auto place = [&](int i, T own_depth) GRAZE_DETAIL_LAMBDA {
            return world_x * x_[i] + world_y * y_[i] - way * (own_depth / 2);
        };
        const auto id = [&](int i) GRAZE_DETAIL_LAMBDA {
            return faces + static_cast<std::uint32_t>(static_cast<int>(id_[i]));
        };

        unsigned kept = found_ & at_least(lesser(-margin - slack, depth - 2 * slack));
        if ((kept & (kept - 1)) == 0) {
            const int only = std::countr_zero(kept);
            return single_contact<3, T>(unpack(way), depth, unpack(origin + place(only, depth)), id(only));
        }
        ContactPatch<3, T> patch;
        for (; kept != 0; kept &= kept - 1) {
            const int i = std::countr_zero(kept);
            const T own_depth = clamped(depth_[i], 0 - margin, depth);
            patch.add_if(true, unpack(place(i, own_depth)), own_depth, id(i));
        }
        return patch.template reduce<T>(unpack(way), depth, unpack(origin), level_share<T> * size,
                                        static_cast<T>(merge_share) * size);
    }

private:
    [[nodiscard]] GRAZE_DETAIL_INLINE static L corner_ids() { return L::of(T(0), T(4), T(8), T(12)); }

    GRAZE_DETAIL_INLINE void set(int group, L xs, L ys, L depths, L ids) {
        xs.store(x_ + 4 * group);
        ys.store(y_ + 4 * group);
        depths.store(depth_ + 4 * group);
        ids.store(id_ + 4 * group);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned at_least(T least) const {
        return (L::load(depth_) >= least).bits() | (L::load(depth_ + 4) >= least).bits() << 4 |
               (L::load(depth_ + 8) >= least).bits() << 8;
    }

    L axis_;
    L length_;
    T width_;
    T height_;
    // Where the polygon's edges enter the face, where they leave it, and the face's corners.
    T x_[12];
    T y_[12];
    T depth_[12];
    T id_[12];
    unsigned found_ = 0;
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
