#pragma once

#include <graze/core/detail/simd/packed.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// Where a segment from the origin along `u` comes nearest to one from `to` along `v`: the nearest points of the two
/// lines, then each clamped to its segment in turn. A short `gap` is too rounded to give a direction.
template <class T>
struct SegmentPair {
    using P = Packed<T>;

    P on_first;
    P gap; ///< From `on_first` to the second segment.
    P uu;
    P vv;
    P across_squared; ///< Of the cross product of `u` and `v`.

    GRAZE_DETAIL_INLINE SegmentPair(P u, P to, P v) : uu(dot(u, u) + smallest<T>), vv(dot(v, v) + smallest<T>) {
        // The cross products' lanes are left in turn, which no dot product of two of them minds.
        const P across = u * cycled(v) - cycled(u) * v;
        const P toward = to * cycled(v) - cycled(to) * v;
        across_squared = dot(across, across) + smallest<T>;
        const P free = clamped(dot(toward, across) / across_squared, P(0), P(1));
        const P uv = dot(u, v);
        const P t = clamped(free * (uv / vv) - dot(to, v) / vv, P(0), P(1));
        on_first = u * clamped(t * (uv / uu) + dot(to, u) / uu, P(0), P(1));
        gap = to + v * t - on_first;
    }
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
