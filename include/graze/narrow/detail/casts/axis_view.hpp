#pragma once

#include <graze/narrow/detail/casts/centered_ray.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// The products of a ray with the axis of a capsule or cylinder, four at a time, so that a miss is known before any
/// root or division. The lanes are the ways from the ray's origin to the two ends, the axis, and the ray's direction.
template <int D, class T>
struct AxisView {
    using P = Packed<T>;

    P along;    ///< Dot products with the direction.
    P lengths;  ///< Squared.
    P moments;  ///< The squares of the cross products with the direction.
    P shared;   ///< The dot products of those cross products with that of the axis.
    T skew = 0; ///< The square of the triple product: the two lines' squared distance, times `across()`.

    GRAZE_DETAIL_INLINE AxisView(P to_first, P to_second, P axis, P way) {
        P rows[4] = {to_first, to_second, axis, way};
        transpose(rows);
        const P x = rows[0];
        const P y = rows[1];
        const P mz = x * lane<1>(way) - y * lane<0>(way);
        along = x * lane<0>(way) + y * lane<1>(way);
        lengths = x * x + y * y;
        moments = mz * mz;
        shared = mz * lane<2>(mz);
        if constexpr (D == 3) {
            const P z = rows[2];
            const P mx = y * lane<2>(way) - z * lane<1>(way);
            const P my = z * lane<0>(way) - x * lane<2>(way);
            along = along + z * lane<2>(way);
            lengths = lengths + z * z;
            moments = moments + mx * mx + my * my;
            shared = shared + mx * lane<2>(mx) + my * lane<2>(my);
            skew = squared((x * lane<2>(mx) + y * lane<2>(my) + z * lane<2>(mz)).first());
        }
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE T length_squared() const { return lane<2>(lengths).first(); }
    [[nodiscard]] GRAZE_DETAIL_INLINE T speed_squared() const { return lane<3>(lengths).first(); }
    [[nodiscard]] GRAZE_DETAIL_INLINE T range_squared() const {
        return (lengths + lengths.template flipped<1>()).first();
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE T slant() const { return lane<2>(along).first(); }
    [[nodiscard]] GRAZE_DETAIL_INLINE T across() const { return lane<2>(moments).first(); }

    /// Whether a ray misses, given that it misses each end whose lane of `clearance` is above zero.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool misses(P clearance, T reach_squared) const {
        const T beyond_ends = (shared * shared.template flipped<1>()).first();
        const T beside = skew - reach_squared * (across() + smallest<T>);
        return lesser(lesser(clearance, clearance.template flipped<1>()).first(), greater(beyond_ends, beside)) >
               smallest<T>;
    }

    /// Whether the ray is near, at an angle to the axis, and of a length whose products stay in range.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_plain(T radius) const {
        return across() > T(1e-3) * length_squared() * speed_squared() + T(1e-18) && across() < T(1e18) &&
               range_squared() < squared(2 * close_range<T> * radius);
    }

    /// Where the two lines are nearest, in lengths of the axis from the first end.
    [[nodiscard]] GRAZE_DETAIL_INLINE T nearest() const { return -shared.first() / across(); }
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
