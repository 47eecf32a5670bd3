#pragma once

#include <graze/core/packed.hpp>
#include <graze/narrow/general.hpp>
#include <graze/shapes/box.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// Two boxes in 3D, in the frame of `a`: the separating axis test on all 15 axes, then clipping.
///
/// The two faces that look most along the normal hold the nearest features, be they faces, edges or corners. So one
/// clip of those faces, along the normal, serves every case, and a pair of crossing edges still gets a whole manifold.
template <class T>
class BoxPair {
    using L = Packed<T>;

public:
    GRAZE_DETAIL_INLINE BoxPair(const Obb<3, T>& a, const Obb<3, T>& b)
        : frame_(a.rotation), offset_(frame_.pull(pack(b.center) - pack(a.center))), half_a_(pack(a.half_extents)),
          half_b_(pack(b.half_extents)) {
        frame_.pull(PackedRotation<T>(b.rotation)).get_matrix(rows_, columns_);
    }

    /// Whether no axis shows a gap over `margin`.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool within(T margin) {
        const L offset[3] = {lane<0>(offset_), lane<1>(offset_), lane<2>(offset_)};
        const L half_a[3] = {lane<0>(half_a_), lane<1>(half_a_), lane<2>(half_a_)};
        const L sizes[3] = {absolute(rows_[0]), absolute(rows_[1]), absolute(rows_[2])};
        const L no_axis = L::of(T(0), T(0), T(0), largest<T>);
        gaps_[0] = absolute(offset_) - (half_a_ + no_axis) - absolute(columns_[0]) * lane<0>(half_b_) -
                   (absolute(columns_[1]) * lane<1>(half_b_) + absolute(columns_[2]) * lane<2>(half_b_));
        gaps_[1] = absolute(in_b(offset_)) - (half_b_ + no_axis + sizes[0] * half_a[0]) -
                   (sizes[1] * half_a[1] + sizes[2] * half_a[2]);

        const L rounding = inner(half_a_ + half_b_, L(epsilon<T>));
        const L reach = rounding + margin;
        rounding_ = rounding.first();
        auto apart = reach < L(0);

        // Lane j stands for axis j of b. The usual short cut for b's reach along an edge axis has an error that grows
        // as the edges become parallel. Projecting b's other two axes outright does not, so no pair is left out.
        const auto edge_gaps = [&](int p, int q) GRAZE_DETAIL_LAMBDA {
            const auto back = [](L v) GRAZE_DETAIL_LAMBDA { return v.template shuffled<2, 0, 1, 3>(); };
            const L length_squared = rows_[p] * rows_[p] + rows_[q] * rows_[q];
            const L on_next = absolute(rows_[p] * cycled(rows_[q]) - rows_[q] * cycled(rows_[p]));
            const L gap = absolute(rows_[p] * offset[q] - rows_[q] * offset[p]) -
                          (sizes[q] * half_a[p] + sizes[p] * half_a[q]) -
                          (on_next * cycled(half_b_) + back(on_next * half_b_));
            const auto is_axis = length_squared > T(1e-30);
            apart = apart | (is_axis & (gap > root(length_squared) * reach));
            return select(is_axis, gap / root(length_squared), L(-largest<T>));
        };
        gaps_[2] = edge_gaps(1, 2);
        gaps_[3] = edge_gaps(2, 0);
        gaps_[4] = edge_gaps(0, 1);
        return unless(faces() <= reach, apart).bits() == 15;
    }

    /// Follows `within`.
    [[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> contact(const Obb<3, T>& a, const Obb<3, T>& b,
                                                                  T margin) const {
        const T size = lesser(half_a_.greatest(), half_b_.greatest()).first();
        const T level = level_share<T> * size;
        T separation = 0;
        const L axis = choose_axis(level, separation);
        const L length = root(inner(axis, axis));
        const L normal = axis / length;
        const T depth = greater(0 - separation, 0 - margin);

        // a's face is across axis k and spans x and y. b's face is slid along the normal into its plane.
        static constexpr unsigned after[] = {1, 2, 0, 1, 1};
        const L seen_by_b = in_b(axis);
        const unsigned k = lane_of(absolute(axis), absolute(axis).greatest()) % 3;
        const unsigned m = lane_of(absolute(seen_by_b), absolute(seen_by_b).greatest()) % 3;
        const unsigned x = after[k];
        const unsigned y = after[k + 1];
        const Numbers n(axis);
        const Numbers half_a(half_a_);
        const Numbers half_b(half_b_);
        const Numbers columns[3] = {Numbers(columns_[0]), Numbers(columns_[1]), Numbers(columns_[2])};
        const Numbers offset(offset_);
        const T side_a = std::copysign(half_a[k], n[k]);
        const T side_b = Numbers(half_b_ ^ sign_bit(seen_by_b))[m];
        const L slide = L::of(n[x], n[y], length.first(), T(0)) / n[k];
        const auto flatten = [&](const Numbers& v, T height)
                                 GRAZE_DETAIL_LAMBDA { return L::of(v[x], v[y], T(0), T(0)) - slide * height; };
        const Face face{flatten(offset, offset[k] - side_a) - flatten(columns[m], columns[m][k]) * side_b,
                        flatten(columns[after[m]], columns[after[m]][k]),
                        flatten(columns[after[m + 1]], columns[after[m + 1]][k]), half_b[after[m]],
                        half_b[after[m + 1]]};

        Points points;
        const T slack = level + 2 * rounding_;
        unsigned found = clip(face, half_a[x], half_a[y], slack, -margin - slack, points);
        // If the clipped faces do not come down to the depth, two corners are nearest.
        if ((found & points.at_least(depth - 2 * slack)) == 0) [[unlikely]]
            return contact_by_search(a, b, margin);

        const L world_normal = frame_ * normal;
        const L origin = pack(a.center) + frame_ * (unit(k) * side_a);
        const L world_x = frame_ * unit(x);
        const L world_y = frame_ * unit(y);
        const std::uint32_t faces = contact_id((2 * k + static_cast<unsigned>(std::signbit(side_a))) << 4,
                                               (2 * m + static_cast<unsigned>(std::signbit(side_b))) << 4);
        const auto place = [&](int i, T own_depth) GRAZE_DETAIL_LAMBDA {
            return world_x * points.x[i] + world_y * points.y[i] - world_normal * (own_depth / 2);
        };
        const auto id = [&](int i) GRAZE_DETAIL_LAMBDA {
            return faces + static_cast<std::uint32_t>(static_cast<int>(points.id[i]));
        };
        if ((found & (found - 1)) == 0) {
            const int only = std::countr_zero(found);
            return single_contact<3, T>(unpack(world_normal), depth, unpack(origin + place(only, depth)), id(only));
        }
        Patch<3, T> patch;
        for (; found != 0; found &= found - 1) {
            const int i = std::countr_zero(found);
            const T own_depth = clamped(points.depth[i], 0 - margin, depth);
            patch.add_if(true, unpack(place(i, own_depth)), own_depth, id(i));
        }
        return patch.template reduce<T>(unpack(world_normal), depth, unpack(origin), level,
                                        static_cast<T>(merge_share) * size);
    }

private:
    /// Lanes in memory, where an index that comes from the geometry costs no branch.
    struct Numbers {
        T all[4];

        GRAZE_DETAIL_INLINE explicit Numbers(L lanes) { lanes.store(all); }
        GRAZE_DETAIL_INLINE T operator[](unsigned i) const { return all[i]; }
    };

    /// b's face in the plane of a's: each vector is (x, y, depth).
    struct Face {
        L center;
        L u;
        L v;
        T half_u;
        T half_v;
    };

    /// Where b's four edges enter a's face, where they leave it, and a's four corners.
    struct Points {
        T x[12];
        T y[12];
        T depth[12];
        T id[12];

        GRAZE_DETAIL_INLINE void set(int group, L xs, L ys, L depths, L ids) {
            xs.store(x + 4 * group);
            ys.store(y + 4 * group);
            depths.store(depth + 4 * group);
            ids.store(id + 4 * group);
        }

        [[nodiscard]] GRAZE_DETAIL_INLINE unsigned at_least(T least) const {
            return (L::load(depth) >= least).bits() | (L::load(depth + 4) >= least).bits() << 4 |
                   (L::load(depth + 8) >= least).bits() << 8;
        }
    };

    /// Axis `i`, or zero for 3.
    [[nodiscard]] GRAZE_DETAIL_INLINE static L unit(unsigned i) {
        static constexpr T table[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 0}};
        return L::load(table[i]);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE L faces() const { return greater(gaps_[0], gaps_[1]); }
    [[nodiscard]] GRAZE_DETAIL_INLINE L edges() const { return greater(greater(gaps_[2], gaps_[3]), gaps_[4]); }

    [[nodiscard]] GRAZE_DETAIL_INLINE L in_b(L v) const {
        return rows_[0] * lane<0>(v) + rows_[1] * lane<1>(v) + rows_[2] * lane<2>(v);
    }

    /// Towards b, and not unit. A face wins unless an edge is better by more than `level`, so that a resting box keeps
    /// its normal.
    [[nodiscard]] GRAZE_DETAIL_INLINE L choose_axis(T level, T& separation) const {
        const L best = greater(faces(), edges() - level).greatest();
        const unsigned ties = (gaps_[0] >= best).bits() | (gaps_[1] >= best).bits() << 4 |
                              (gaps_[2] - level >= best).bits() << 8 | (gaps_[3] - level >= best).bits() << 12 |
                              (gaps_[4] - level >= best).bits() << 16;
        const auto index = static_cast<unsigned>(std::countr_zero(ties | 1U << 18));
        const unsigned group = index / 4;

        // One formula for all three kinds of axis spares a branch that no predictor could learn.
        static constexpr T kinds[5][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
        static constexpr unsigned edge_of_a[5] = {3, 3, 0, 1, 2};
        const L columns[4] = {columns_[0], columns_[1], columns_[2], columns_[2]};
        const L of_b = columns[index % 4];
        const L axis = unit(index % 4) * kinds[group][0] + of_b * kinds[group][1] + wedge(unit(edge_of_a[group]), of_b);
        separation = best.first() + level * kinds[group][2];
        return axis ^ sign_bit(inner(axis, offset_));
    }

    /// Returns a bit for each of `points` that is on both faces and no shallower than `least_depth`.
    [[nodiscard]] GRAZE_DETAIL_INLINE static unsigned clip(const Face& face, T width, T height, T slack, T least_depth,
                                                           Points& points) {
        const L first = L::of(T(1), T(-1), T(-1), T(1));
        const L second = L::of(T(1), T(1), T(-1), T(-1));
        const L corner = L::of(T(0), T(4), T(8), T(12));
        const L u = first * face.half_u;
        const L v = second * face.half_v;
        const L du = L::of(T(-2), T(0), T(2), T(0)) * face.half_u;
        const L dv = L::of(T(0), T(-2), T(0), T(2)) * face.half_v;
        const L start[3] = {u * lane<0>(face.u) + v * lane<0>(face.v) + lane<0>(face.center),
                            u * lane<1>(face.u) + v * lane<1>(face.v) + lane<1>(face.center),
                            u * lane<2>(face.u) + v * lane<2>(face.v) + lane<2>(face.center)};
        const L way[3] = {du * lane<0>(face.u) + dv * lane<0>(face.v), du * lane<1>(face.u) + dv * lane<1>(face.v),
                          du * lane<2>(face.u) + dv * lane<2>(face.v)};

        // Liang and Barsky's clipping (1984), on four edges at once. The slack keeps flush edges inside.
        L enter(0);
        L leave(1);
        L entry_id = corner + T(2 << 16);
        L exit_id(0);
        const auto cut = [&](int k, T limit) {
            const L sign = sign_bit(way[k]);
            const L per_way = L(1) / greater(absolute(way[k]), L(T(1e-30)));
            const L in = (L(-limit) - (start[k] ^ sign)) * per_way;
            const L out = (L(limit) - (start[k] ^ sign)) * per_way;
            const L side = corner + (T(1) + T((5 + 8 * k) << 16) - T(2 << 16));
            const L step = L(T(2 << 16)) ^ sign;
            entry_id = select(in > enter, side + step, entry_id);
            exit_id = select(out < leave, side - step, exit_id);
            enter = greater(in, enter);
            leave = lesser(out, leave);
        };
        cut(0, width + slack / 2);
        cut(1, height + slack / 2);
        const auto set = [&](int group, L t, L ids) {
            points.set(group, clamped(start[0] + way[0] * t, L(-width), L(width)),
                       clamped(start[1] + way[1] * t, L(-height), L(height)), start[2] + way[2] * t, ids);
        };
        set(0, enter, entry_id);
        set(1, leave, exit_id);

        const L x = first * width;
        const L y = second * height;
        const L per_area = L(1) / (lane<0>(face.u) * lane<1>(face.v) - lane<1>(face.u) * lane<0>(face.v));
        const L along_u =
            ((x - lane<0>(face.center)) * lane<1>(face.v) - (y - lane<1>(face.center)) * lane<0>(face.v)) * per_area;
        const L along_v =
            ((y - lane<1>(face.center)) * lane<0>(face.u) - (x - lane<0>(face.center)) * lane<1>(face.u)) * per_area;
        points.set(2, x, y, along_u * lane<2>(face.u) + along_v * lane<2>(face.v) + lane<2>(face.center),
                   corner * T(1 << 16) + T(2));

        const auto crosses = enter <= leave;
        const auto covered = (absolute(along_u) <= L(face.half_u)) & (absolute(along_v) <= L(face.half_v));
        return (crosses.bits() | (crosses & (leave < T(1))).bits() << 4 | covered.bits() << 8) &
               points.at_least(least_depth);
    }

    PackedRotation<T> frame_; ///< a's rotation.
    L offset_;                ///< b's centre.
    L half_a_;
    L half_b_;
    L rows_[3];
    L columns_[3]; ///< b's axes.
    L gaps_[5];    ///< a's faces, b's faces, and each edge of a with the edges of b.
    T rounding_;
};

GRAZE_DETAIL_END_ISA

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<3, T> kernel(const Obb<3, T>& a, const Obb<3, T>& b, T margin) {
    BoxPair<T> pair(a, b);
    if (!pair.within(margin)) return std::nullopt;
    return pair.contact(a, b, margin);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool boxes_overlap(const Obb<3, T>& a, const Obb<3, T>& b) {
    return BoxPair<T>(a, b).within(0);
}

} // namespace graze::detail
