#pragma once

#include <graze/narrow/detail/clip/box_face.hpp>
#include <graze/narrow/detail/pairs/box_gap.hpp>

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
        : frame_(a.rotation), offset_(frame_.transposed_times(pack(b.center) - pack(a.center))),
          half_a_(pack(a.half_extents)), half_b_(pack(b.half_extents)) {
        frame_.transposed_times(PackedRotation<T>(b.rotation)).get_matrix(rows_, columns_);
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

        const L rounding = dot(half_a_ + half_b_, L(epsilon<T>));
        const L reach = rounding + margin;
        if ((faces() <= reach).bits() != 15) return false;
        rounding_ = rounding.first();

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
            return select(is_axis, gap * (L(1) / root(length_squared)), L(-largest<T>));
        };
        gaps_[2] = edge_gaps(1, 2);
        gaps_[3] = edge_gaps(2, 0);
        gaps_[4] = edge_gaps(0, 1);
        return (edges() <= reach).bits() == 15;
    }

    /// Follows `within`.
    [[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> contact(const Obb<3, T>& a, const Obb<3, T>& b,
                                                                  T margin) const {
        const T size = lesser(half_a_.greatest(), half_b_.greatest()).first();
        const T level = level_share<T> * size;
        T separation = 0;
        const L axis = choose_axis(level, separation);
        const L towards_b = sign_bit(dot(axis, offset_));
        BoxFace<T> face(half_a_, axis ^ towards_b, longest_axis(axis));

        // b's face is across its axis m. Here are its centre and its two axes, each as (x, y, depth) on a's face.
        const L seen_by_b = in_b(axis);
        const unsigned m = longest_axis(seen_by_b);
        const Numbers<T> columns[3] = {Numbers<T>(columns_[0]), Numbers<T>(columns_[1]), Numbers<T>(columns_[2])};
        const T side_b = Numbers<T>(half_b_ ^ sign_bit(seen_by_b) ^ towards_b)[m];
        const auto flatten = [&](const Numbers<T>& v, T from = 0) GRAZE_DETAIL_LAMBDA {
            return L::of(v[face.x], v[face.y], T(0), T(0)) - face.slide * (v[face.k] - from);
        };
        const L center = flatten(Numbers<T>(offset_), face.side) - flatten(columns[m]) * side_b;
        const T slack = level + 2 * rounding_;
        cover(face, center, flatten(columns[axis_after[m]]), flatten(columns[axis_after[m + 1]]),
              Numbers<T>(half_b_)[axis_after[m]], Numbers<T>(half_b_)[axis_after[m + 1]], slack);

        const T depth = greater(0 - separation, 0 - margin);
        if (!face.reaches(depth - 2 * slack)) [[unlikely]]
            return box_gap_contact<3, T>(a, b, unpack(face.normal(frame_)), separation, margin, slack);
        return face.contact(frame_, pack(a.center), depth, margin, slack, size,
                            2 * m + static_cast<unsigned>(std::signbit(side_b)));
    }

private:
    [[nodiscard]] GRAZE_DETAIL_INLINE L faces() const { return greater(gaps_[0], gaps_[1]); }
    [[nodiscard]] GRAZE_DETAIL_INLINE L edges() const { return greater(greater(gaps_[2], gaps_[3]), gaps_[4]); }

    [[nodiscard]] GRAZE_DETAIL_INLINE L in_b(L v) const {
        return rows_[0] * lane<0>(v) + rows_[1] * lane<1>(v) + rows_[2] * lane<2>(v);
    }

    /// Of either sign, and not unit. A face wins unless an edge is better by more than `level`, so that a resting box
    /// keeps its normal.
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
        separation = best.first() + level * kinds[group][2];
        return unit_axis<T>(index % 4) * kinds[group][0] + of_b * kinds[group][1] +
               cross(unit_axis<T>(edge_of_a[group]), of_b);
    }

    /// Lays the rectangle of `center + u * s + v * t`, for |s| <= half_u and |t| <= half_v, over `face`.
    GRAZE_DETAIL_INLINE static void cover(BoxFace<T>& face, L center, L u, L v, T half_u, T half_v, T slack) {
        const L us[3] = {lane<0>(u), lane<1>(u), lane<2>(u)};
        const L vs[3] = {lane<0>(v), lane<1>(v), lane<2>(v)};
        const L centers[3] = {lane<0>(center), lane<1>(center), lane<2>(center)};
        L start[3];
        L way[3];
        for (int i = 0; i < 3; ++i) {
            start[i] = face.first_signs() * half_u * us[i] + face.second_signs() * half_v * vs[i] + centers[i];
            way[i] = L::of(T(-2), T(0), T(2), T(0)) * half_u * us[i] + L::of(T(0), T(-2), T(0), T(2)) * half_v * vs[i];
        }
        face.cut_edges(start, way, 15, slack);

        const L x = face.corners_x() - centers[0];
        const L y = face.corners_y() - centers[1];
        const L per_area = L(1) / (us[0] * vs[1] - us[1] * vs[0]);
        const L s = (x * vs[1] - y * vs[0]) * per_area;
        const L t = (y * us[0] - x * us[1]) * per_area;
        face.cover_corners(s * us[2] + t * vs[2] + centers[2],
                           ((absolute(s) <= L(half_u)) & (absolute(t) <= L(half_v))).bits());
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
