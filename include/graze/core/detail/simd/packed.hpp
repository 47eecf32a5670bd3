#pragma once

#include <graze/core/pose.hpp>

// A 3D vector in one register, with 0 in the fourth lane. The shortest kernels are bound by their count of
// instructions, and this form needs a third as many.

namespace graze::detail {

template <class T>
using Packed = Lanes<T, 4>;

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Packed<T> pack(const Vec<3, T>& v) {
    return Packed<T>::of(v.x, v.y, v.z, T(0));
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Vec<3, T> unpack(Packed<T> v) {
    return {v.first(), v.template flipped<1>().first(), v.template flipped<2>().first()};
}

/// Lane `K`, in every lane.
template <int K, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Packed<T> lane(Packed<T> v) {
    return v.template shuffled<K, K, K, K>();
}

/// Lane `i`, which is known only at run time.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE T lane_at(Packed<T> v, std::uint32_t i) {
    T all[4];
    v.store(all);
    return all[i];
}

/// (y, z, x).
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Packed<T> cycled(Packed<T> v) {
    return v.template shuffled<1, 2, 0, 3>();
}

/// In every lane.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Packed<T> dot(Packed<T> a, Packed<T> b) {
    const Packed<T> terms = a * b;
    const Packed<T> halves = terms + terms.template flipped<1>();
    return halves + halves.template flipped<2>();
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Packed<T> cross(Packed<T> a, Packed<T> b) {
    return cycled(a * cycled(b) - cycled(a) * b);
}

GRAZE_DETAIL_BEGIN_ISA

/// A rotation, with any drift in its length cancelled as in `axes_of`.
template <class T>
class PackedRotation {
    using P = Packed<T>;

public:
    GRAZE_DETAIL_INLINE explicit PackedRotation(const Rotation<3, T>& r) : PackedRotation(P::of(r.x, r.y, r.z, r.w)) {}

    [[nodiscard]] GRAZE_DETAIL_INLINE P operator*(P p) const {
        return (cross(v_, p) * w_ + v_ * dot(v_, p)) * two_ + p * cos_;
    }

    /// The inverse turn.
    [[nodiscard]] GRAZE_DETAIL_INLINE P transposed_times(P p) const {
        return (cross(p, v_) * w_ + v_ * dot(v_, p)) * two_ + p * cos_;
    }

    /// `other`, as seen from this rotation's frame.
    [[nodiscard]] GRAZE_DETAIL_INLINE PackedRotation transposed_times(const PackedRotation& other) const {
        const P v = other.v_ * w_ - v_ * other.w_ + cross(other.v_, v_);
        const P w = dot(v_, other.v_) + w_ * other.w_;
        return PackedRotation(v + w * P::of(T(0), T(0), T(0), T(1)));
    }

    GRAZE_DETAIL_INLINE void get_matrix(P* rows, P* columns) const {
        const P twice = v_ * two_;
        const P skew = twice * w_;
        const auto set = [&](int k, P unit, P along, P turn) GRAZE_DETAIL_LAMBDA {
            const P symmetric = unit * cos_ + twice * along;
            rows[k] = symmetric - turn;
            columns[k] = symmetric + turn;
        };
        set(0, pack<T>({1, 0, 0}), lane<0>(v_), skew.template shuffled<3, 2, 1, 3>() * pack<T>({0, 1, -1}));
        set(1, pack<T>({0, 1, 0}), lane<1>(v_), skew.template shuffled<2, 3, 0, 3>() * pack<T>({-1, 0, 1}));
        set(2, pack<T>({0, 0, 1}), lane<2>(v_), skew.template shuffled<1, 0, 3, 3>() * pack<T>({1, -1, 0}));
    }

private:
    GRAZE_DETAIL_INLINE explicit PackedRotation(P q)
        : v_(q * pack<T>({1, 1, 1})), w_(lane<3>(q)), two_(P(4) - dot(q, q) * T(2)), cos_(w_ * w_ * two_ - T(1)) {}

    P v_;
    P w_;
    P two_; ///< 2 over the quaternion's squared length.
    P cos_; ///< Of the angle.
};

GRAZE_DETAIL_END_ISA

} // namespace graze::detail
