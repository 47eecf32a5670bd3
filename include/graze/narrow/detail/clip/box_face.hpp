#pragma once

#include <graze/core/detail/simd/packed.hpp>
#include <graze/narrow/detail/clip/contact_patch.hpp>
#include <graze/shapes/detail/hull/data.hpp>

#include <array>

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
    return static_cast<unsigned>(std::countr_zero((absolute(v) == absolute(v).greatest()).bits() | 4U));
}

/// The axis after each, and the one after that.
inline constexpr unsigned axis_after[] = {1, 2, 0, 1};

/// The face of a box that looks most along a normal, and where a polygon of up to four edges covers it when slid along
/// that normal. It works in the box's frame. The face is across axis `k` and spans axes `x` and `y`.
template <class T>
class BoxFace {
    using L = Packed<T>;

public:
    /// `axis` is the normal, from the box, at any length. Its longest axis can be found before its sign is known.
    GRAZE_DETAIL_INLINE BoxFace(L half_extents, L axis, unsigned longest)
        : k(longest), x(axis_after[k]), y(axis_after[k + 1]), axis_(axis), length_(root(dot(axis, axis))) {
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
        const auto cut = [&](int i, T limit) GRAZE_DETAIL_LAMBDA {
            const L sign = sign_bit(way[i]);
            const L per_way = L(1) / greater(absolute(way[i]), L(T(1e-30)));
            const L in = (L(-limit) - (start[i] ^ sign)) * per_way;
            const L out = (L(limit) - (start[i] ^ sign)) * per_way;
            enter = greater(in, enter);
            leave = lesser(out, leave);
        };
        cut(0, width_ + slack / 2);
        cut(1, height_ + slack / 2);
        const auto keep = [&](int group, L t) GRAZE_DETAIL_LAMBDA {
            set(group, clamped(start[0] + way[0] * t, L(-width_), L(width_)),
                clamped(start[1] + way[1] * t, L(-height_), L(height_)), start[2] + way[2] * t);
        };
        keep(0, enter);
        keep(1, leave);
        select(enter <= L(0), four_from(0), four_from(8)).store(name_);
        four_from(12).store(name_ + 4);
        edges_ = edges;
        vertices_x_ = start[0];
        vertices_y_ = start[1];
        edge_lengths_ = greater(absolute(way[0]), absolute(way[1]));
        const unsigned crosses = (enter <= leave).bits() & edges;
        // An edge's end is left to the next edge only if that one starts there: the two may round differently.
        const unsigned starts = crosses & (enter <= L(0)).bits();
        const unsigned next_starts = starts >> 1 | (starts & 1) * ((edges + 1) / 2);
        found_ |= crosses | (crosses & ~next_starts) << 4;
    }

    /// The face's own corners, with a bit for each that the polygon covers.
    GRAZE_DETAIL_INLINE void cover_corners(L depths, unsigned covered) {
        set(2, corners_x(), corners_y(), depths);
        four_from(4).store(name_ + 8);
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
                                                                  T margin, T slack, T size, std::uint32_t other_face) {
        GRAZE_ASSERT(reaches(depth - 2 * slack), "no clipped point is as deep as the contact");
        const L way = normal(frame);
        const L origin = center + frame * (unit_axis<T>(k) * side);
        const L world_x = frame * unit_axis<T>(x);
        const L world_y = frame * unit_axis<T>(y);
        const std::uint32_t faces =
            contact_id((2 * k + static_cast<unsigned>(std::signbit(side))) << 4, other_face << 4);
        const auto point = [&](unsigned i, T own_depth) GRAZE_DETAIL_LAMBDA {
            return ContactPoint<3, T>{unpack(origin + (world_x * x_[i] + world_y * y_[i] - way * (own_depth / 2))),
                                      own_depth, faces + ids[static_cast<std::size_t>(static_cast<int>(name_[i]))]};
        };
        const T beside = static_cast<T>(naming_share) * size;
        const unsigned kept = found_ & at_least(lesser(-margin - slack, depth - 2 * slack));
        if ((kept & (kept - 1)) == 0) {
            const auto only = point(static_cast<unsigned>(std::countr_zero(rename(kept, beside))), depth);
            return single_contact<3, T>(unpack(way), depth, only.position, only.id);
        }
        const PointChoice choice = choose(kept, depth, size, beside);
        const Numbers<T> depths(clamped(choice.gather(depth_), L(0 - margin), L(depth)));
        return make_contact<3, T>(unpack(way), depth, [&](ContactPoints<3, T>& points) GRAZE_DETAIL_LAMBDA {
            points.push_back(point(choice.index[0], depth));
            for (unsigned n = 1; n < choice.count; ++n) points.push_back(point(choice.index[n], depths[n]));
        });
    }

private:
    /// By name: the polygon's vertices, the face's corners, and where the polygon's edges enter and leave the face.
    static constexpr std::array<std::uint32_t, 16> ids = [] {
        std::array<std::uint32_t, 16> all{};
        for (std::uint32_t i = 0; i < 4; ++i) {
            all[i] = contact_id(face_feature(0), vertex_feature(i));
            all[4 + i] = contact_id(vertex_feature(i), face_feature(0));
            all[8 + i] = contact_id(edge_feature(0), edge_feature(i));
            all[12 + i] = contact_id(edge_feature(1), edge_feature(i));
        }
        return all;
    }();

    [[nodiscard]] GRAZE_DETAIL_INLINE static L four_from(T first) { return L::of(T(0), T(1), T(2), T(3)) + first; }

    /// Of `points`, a bit each, those for the manifold. The deepest is first.
    [[nodiscard]] GRAZE_DETAIL_INLINE PointChoice choose(unsigned points, T depth, T size, T beside) {
        const bool stand_apart = is_clear_cut(points, beside);
        if (!stand_apart) points = rename(points, beside);
        if (!stand_apart || std::popcount(points) > 4) {
            FlatPatch<3, T, 3> flat;
            for (unsigned i = 0; i < 12; i += 4) {
                flat.add(has_bits(points >> i), L::load(x_ + i), L::load(y_ + i), L::load(depth_ + i),
                         L::load(name_ + i));
            }
            return flat.choose(depth, level_share<T> * size, static_cast<T>(merge_share) * size);
        }
        PointChoice all;
        for (; points != 0; points &= points - 1)
            all.index[all.count++] = static_cast<unsigned>(std::countr_zero(points));
        all.put_first(all.best(all.gather(depth_)));
        return all;
    }

    /// The lanes whose bits are set.
    [[nodiscard]] GRAZE_DETAIL_INLINE static Mask<T, 4> has_bits(unsigned bits) {
        static constexpr std::array<T, 64> table = [] {
            std::array<T, 64> all{};
            for (unsigned i = 0; i < 64; ++i) all[i] = static_cast<T>(i / 4 >> i % 4 & 1);
            return all;
        }();
        return L::load(table.data() + 4 * (bits & 15)) > L(0);
    }

    /// Names each of `points` for the first vertex or corner within `beside`, if any. Returns the deepest of each name.
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned rename(unsigned points, T beside) {
        int bearer[16];
        unsigned names = 0;
        for (unsigned rest = points; rest != 0; rest &= rest - 1) {
            int i = std::countr_zero(rest);
            const auto fits = [&](L xs, L ys) GRAZE_DETAIL_LAMBDA {
                return (greater(absolute(xs - x_[i]), absolute(ys - y_[i])) <= L(beside)).bits();
            };
            const int name = std::countr_zero(fits(vertices_x_, vertices_y_) | fits(corners_x(), corners_y()) << 4 |
                                              1U << static_cast<int>(name_[i]));
            name_[i] = static_cast<T>(name);
            if ((names >> name & 1) != 0) {
                int lost = bearer[name];
                if (depth_[lost] >= depth_[i]) std::swap(i, lost);
                points ^= 1U << lost;
            }
            bearer[name] = i;
            names |= 1U << name;
        }
        return points;
    }

    /// Whether nothing is flush or thin, so that each of `points` stands apart and keeps its own name.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_clear_cut(unsigned points, T beside) const {
        const auto past_corner = [&](int group) GRAZE_DETAIL_LAMBDA {
            return greater(L(width_) - absolute(L::load(x_ + 4 * group)),
                           L(height_) - absolute(L::load(y_ + 4 * group)));
        };
        const L off_rim = absolute(greater(absolute(vertices_x_) - width_, absolute(vertices_y_) - height_));
        const L least = lesser(lesser(off_rim, edge_lengths_), L(lesser(width_, height_)));
        const unsigned at_corners = (past_corner(0) <= L(beside)).bits() | (past_corner(1) <= L(beside)).bits() << 4;
        return (((least <= L(beside)).bits() & edges_) | (at_corners & points)) == 0;
    }

    GRAZE_DETAIL_INLINE void set(int group, L xs, L ys, L depths) {
        xs.store(x_ + 4 * group);
        ys.store(y_ + 4 * group);
        depths.store(depth_ + 4 * group);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned at_least(T least) const {
        return (L::load(depth_) >= least).bits() | (L::load(depth_ + 4) >= least).bits() << 4 |
               (L::load(depth_ + 8) >= least).bits() << 8;
    }

    L axis_;
    L length_;
    L vertices_x_; ///< The polygon's.
    L vertices_y_;
    L edge_lengths_; ///< Roughly.
    T width_;
    T height_;
    // Where the polygon's edges enter the face, where they leave it, and the face's corners.
    T x_[12];
    T y_[12];
    T depth_[12];
    T name_[12]; ///< An index into `ids`.
    unsigned found_ = 0;
    unsigned edges_;
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
