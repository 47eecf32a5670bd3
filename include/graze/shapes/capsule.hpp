#pragma once

#include <graze/core/detail/simd/packed.hpp>
#include <graze/shapes/shape.hpp>

namespace graze {

/// All points within `radius` of a segment.
template <int D, class T>
struct Capsule {
    Vec<D, T> a{T(0)}; ///< The centre of one round end.
    Vec<D, T> b{T(0)}; ///< The centre of the other. It may equal `a`.
    T radius{};        ///< Zero makes a segment.

    friend bool operator==(const Capsule&, const Capsule&) = default;
};

namespace detail {

/// The ends of `a` and then of `b`, each in its pose. Four cost no more than two, so one capsule goes in twice, and
/// gets the same bits as in a pair. Returns the squared length of each end's quaternion.
template <class T>
GRAZE_DETAIL_INLINE Packed<T> place_ends(const Capsule<3, T>& a, const Pose<3, T>& pose_a, const Capsule<3, T>& b,
                                         const Pose<3, T>& pose_b, Packed<T> (&ends)[4]) {
    using P = Packed<T>;
    const auto quaternion = [](const Rotation<3, T>& r) GRAZE_DETAIL_LAMBDA { return P::of(r.x, r.y, r.z, r.w); };
    // The fourth lanes are never used. They are the next number in memory, so that each row is one load.
    const auto start = [](const Capsule<3, T>& s) GRAZE_DETAIL_LAMBDA { return P::of(s.a.x, s.a.y, s.a.z, s.b.x); };
    const auto end = [](const Capsule<3, T>& s) GRAZE_DETAIL_LAMBDA { return P::of(s.b.x, s.b.y, s.b.z, s.radius); };
    P turns[4] = {quaternion(pose_a.rotation), quaternion(pose_a.rotation), quaternion(pose_b.rotation),
                  quaternion(pose_b.rotation)};
    P points[4] = {start(a), end(a), start(b), end(b)};
    transpose(turns);
    transpose(points);
    const auto [qx, qy, qz, qw] = turns;
    const auto [x, y, z, unused] = points;

    // p + 2 (w c + q x c) with c = q x p, where the 2 cancels any drift in the length of q, as in `axes_of`.
    const P length_squared = (qx * qx + qy * qy) + (qz * qz + qw * qw);
    const P two = P(4) - length_squared * T(2);
    const P cx = qy * z - qz * y;
    const P cy = qz * x - qx * z;
    const P cz = qx * y - qy * x;
    ends[0] = x + (qw * cx + qy * cz - qz * cy) * two;
    ends[1] = y + (qw * cy + qz * cx - qx * cz) * two;
    ends[2] = z + (qw * cz + qx * cy - qy * cx) * two;
    ends[3] = P(0);
    transpose(ends);
    ends[0] = ends[0] + pack(pose_a.position);
    ends[1] = ends[1] + pack(pose_a.position);
    ends[2] = ends[2] + pack(pose_b.position);
    ends[3] = ends[3] + pack(pose_b.position);
    return length_squared;
}

} // namespace detail

template <int D, class T>
struct detail::Traits<Capsule<D, T>> : PlainTraits<D, T> {
    using S = Capsule<D, T>;

    static Result<void> validate(const S& s) { return validate_numbers(all_finite(s.a, s.b), s.radius); }
    GRAZE_DETAIL_INLINE static bool is_valid(const S& s) {
        return is_finite(component_sum(s.a + s.b) + s.radius) && s.radius >= 0;
    }
    GRAZE_DETAIL_INLINE static S placed(const S& s, const Pose<D, T>& pose) {
        if constexpr (D == 2) {
            return {pose * s.a, pose * s.b, s.radius};
        } else {
            Packed<T> ends[4];
            place_ends(s, pose, s, pose, ends);
            return {unpack(ends[0]), unpack(ends[1]), s.radius};
        }
    }
    GRAZE_DETAIL_INLINE static Aabb<D, T> bounds(const S& s) {
        return {lesser(s.a, s.b) - s.radius, greater(s.a, s.b) + s.radius};
    }
    GRAZE_DETAIL_INLINE static ConvexProxy<D, T> proxy_of(const S& s) {
        const Wide<D> half = (Wide<D>(s.a) - Wide<D>(s.b)) * 0.5;
        return {first_columns<D>(half), Wide<D>(s.b) + half, s.radius, Source::segment};
    }
};

} // namespace graze
