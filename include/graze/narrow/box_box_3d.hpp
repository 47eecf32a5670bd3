#pragma once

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
    using L = Lanes<T, 4>;
    using V = Vec<3, T>;

public:
    GRAZE_DETAIL_INLINE BoxPair(const Obb<3, T>& a, const Obb<3, T>& b)
        : frame_(axes_of<T>(a.rotation)), turn_(axes_of<T>(a.rotation.inverse() * b.rotation)),
          offset_(frame_.pull(b.center - a.center)), half_a_(a.half_extents), half_b_(b.half_extents) {}

    /// Whether no axis shows a gap over `margin`.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool within(T margin) {
        // Lane j stands for axis j of b, and the last lane repeats the third.
        const auto lanes = [](const V& v) { return L::of(v.x, v.y, v.z, v.z); };
        const L rows[3] = {lanes(turn_.row(0)), lanes(turn_.row(1)), lanes(turn_.row(2))};
        const L sizes[3] = {absolute(rows[0]), absolute(rows[1]), absolute(rows[2])};
        gaps_[0] = lanes(absolute(offset_) - half_a_ - turn_.reach(half_b_));
        gaps_[1] = absolute(rows[0] * offset_.x + rows[1] * offset_.y + rows[2] * offset_.z) - lanes(half_b_) -
                   (sizes[0] * half_a_.x + sizes[1] * half_a_.y + sizes[2] * half_a_.z);

        // The usual short cut for b's reach along an edge axis has an error that grows as the edges become parallel.
        // Projecting b's other two axes outright does not, so no pair of edges has to be left out.
        const auto next = [](const V& v) { return L::of(v.y, v.z, v.x, v.x); };
        const auto last = [](const V& v) { return L::of(v.z, v.x, v.y, v.y); };
        const auto edge_gaps = [&](int p, int q) {
            const L length_squared = rows[p] * rows[p] + rows[q] * rows[q];
            const L reach_a = sizes[q] * half_a_[p] + sizes[p] * half_a_[q];
            const L reach_b = absolute(rows[p] * next(turn_.row(q)) - rows[q] * next(turn_.row(p))) * next(half_b_) +
                              absolute(rows[p] * last(turn_.row(q)) - rows[q] * last(turn_.row(p))) * last(half_b_);
            const L gap = absolute(rows[p] * offset_[q] - rows[q] * offset_[p]) - reach_a - reach_b;
            return select(length_squared > T(1e-30), gap / root(length_squared), L(-largest<T>));
        };
        gaps_[2] = edge_gaps(1, 2);
        gaps_[3] = edge_gaps(2, 0);
        gaps_[4] = edge_gaps(0, 1);
        faces_ = greater(gaps_[0], gaps_[1]);
        edges_ = greater(greater(gaps_[2], gaps_[3]), gaps_[4]);
        rounding_ = epsilon<T> * (component_sum(half_a_) + component_sum(half_b_));
        return (greater(faces_, edges_) <= L(margin + rounding_)).bits() == 15;
    }

    /// Follows `within`. False if the clipped faces do not come down to the depth, as when two corners are nearest.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool manifold(const V& center_a, T margin, Manifold<3, T>& out) const {
        const T size = lesser(greatest_component(half_a_), greatest_component(half_b_));
        const T level = level_share<T> * size;
        T separation = 0;
        const V normal = choose_axis(level, separation);
        const T depth = greater(0 - separation, 0 - margin);

        // a's face is the rectangle |x| <= width, |y| <= height, and b's is slid along the normal into its plane.
        const V in_b = turn_.pull(normal);
        const int k = greatest_axis(absolute(normal));
        const int m = greatest_axis(absolute(in_b));
        constexpr int after[] = {1, 2, 0, 1};
        const int x = after[k];
        const int y = after[k + 1];
        const T side_a = std::copysign(half_a_[k], normal[k]);
        const V center = offset_ - turn_.column[m] * std::copysign(half_b_[m], in_b[m]);
        const T per_height = 1 / normal[k];
        const V slide(normal[x] * per_height, normal[y] * per_height, per_height);
        const auto flatten = [&](const V& v, T height) { return V(v[x], v[y], 0) - slide * height; };
        const Face face{flatten(center, center[k] - side_a), flatten(turn_.column[after[m]], turn_.column[after[m]][k]),
                        flatten(turn_.column[after[m + 1]], turn_.column[after[m + 1]][k]), half_b_[after[m]],
                        half_b_[after[m + 1]]};

        Points points;
        const T slack = level + 2 * rounding_;
        unsigned found = clip(face, half_a_[x], half_a_[y], slack, -margin - slack, points);
        const unsigned deepest = found & points.at_least(depth - 2 * slack);
        if (deepest == 0) return false;

        const V world_normal = frame_ * normal;
        const V origin = center_a + frame_.column[k] * side_a;
        const auto face_a = static_cast<std::uint32_t>(2 * k + static_cast<int>(std::signbit(normal[k])));
        const auto face_b = static_cast<std::uint32_t>(2 * m + static_cast<int>(std::signbit(in_b[m])));
        const std::uint32_t faces = contact_id(face_a << 4, face_b << 4);
        const auto point = [&](int i) {
            const T own_depth = clamped(points.depth[i], 0 - margin, depth);
            const V position =
                frame_.column[x] * points.x[i] + frame_.column[y] * points.y[i] - world_normal * (own_depth / 2);
            return ContactPoint<3, T>{position, own_depth, faces + static_cast<std::uint32_t>(points.id[i])};
        };
        out.normal = world_normal;
        out.depth = depth;
        if ((found & (found - 1)) == 0) {
            const ContactPoint<3, T> only = point(std::countr_zero(found));
            out.points.push_back({origin + only.position, depth, only.id});
            return true;
        }
        Patch<3, T> patch;
        for (; found != 0; found &= found - 1) {
            const ContactPoint<3, T> p = point(std::countr_zero(found));
            patch.add_if(true, p.position, p.depth, p.id);
        }
        patch.reduce(out, origin, level, static_cast<T>(merge_share) * size);
        return true;
    }

private:
    /// b's face in the plane of a's: each vector is (x, y, depth).
    struct Face {
        V center;
        V u;
        V v;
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

    /// A face wins unless an edge is better by more than `level`, so that a resting box keeps its normal.
    [[nodiscard]] GRAZE_DETAIL_INLINE V choose_axis(T level, T& separation) const {
        const L best = greater(faces_, edges_ - level).greatest();
        const unsigned ties = (gaps_[0] >= best).bits() | (gaps_[1] >= best).bits() << 4 |
                              (gaps_[2] - level >= best).bits() << 8 | (gaps_[3] - level >= best).bits() << 12 |
                              (gaps_[4] - level >= best).bits() << 16;
        const int index = std::countr_zero(ties | 1U << 18);
        const int group = index / 4;
        const int j = lesser(index % 4, 2);
        separation = best.first() + level * static_cast<T>(group >= 2);

        // One formula for all three kinds of axis spares a branch that no predictor could learn.
        static constexpr T unit[5][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}, {0, 0, 0}};
        const auto pick = [](int i) { return V(unit[i][0], unit[i][1], unit[i][2]); };
        const V axis = pick(group == 0 ? j : 3) + turn_.column[j] * static_cast<T>(group == 1) +
                       wedge(pick((group + 3) % 5), turn_.column[j]);
        return axis * std::copysign(1 / norm(axis), inner(axis, offset_));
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
        const L start[3] = {u * face.u.x + v * face.v.x + face.center.x, u * face.u.y + v * face.v.y + face.center.y,
                            u * face.u.z + v * face.v.z + face.center.z};
        const L way[3] = {du * face.u.x + dv * face.v.x, du * face.u.y + dv * face.v.y, du * face.u.z + dv * face.v.z};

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
        const T per_area = 1 / (face.u.x * face.v.y - face.u.y * face.v.x);
        const L along_u = ((x - face.center.x) * face.v.y - (y - face.center.y) * face.v.x) * per_area;
        const L along_v = ((y - face.center.y) * face.u.x - (x - face.center.x) * face.u.y) * per_area;
        points.set(2, x, y, along_u * face.u.z + along_v * face.v.z + face.center.z, corner * T(1 << 16) + T(2));

        const auto crosses = enter <= leave;
        const auto covered = (absolute(along_u) <= L(face.half_u)) & (absolute(along_v) <= L(face.half_v));
        return (crosses.bits() | (crosses & (leave < T(1))).bits() << 4 | covered.bits() << 8) &
               points.at_least(least_depth);
    }

    Matrix<3, T> frame_; ///< a's axes in the world.
    Matrix<3, T> turn_;  ///< b's axes.
    V offset_;           ///< b's centre.
    V half_a_;
    V half_b_;
    L gaps_[5]; ///< a's faces, b's faces, and each edge of a with the edges of b.
    L faces_;
    L edges_;
    T rounding_;
};

GRAZE_DETAIL_END_ISA

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<3, T> kernel(const Obb<3, T>& a, const Obb<3, T>& b, T margin) {
    BoxPair<T> pair(a, b);
    MaybeManifold<3, T> found;
    if (pair.within(margin) && !pair.manifold(a.center, margin, found.emplace())) [[unlikely]]
        found = contact_by_search(a, b, margin);
    return found;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool boxes_overlap(const Obb<3, T>& a, const Obb<3, T>& b) {
    return BoxPair<T>(a, b).within(0);
}

} // namespace graze::detail
