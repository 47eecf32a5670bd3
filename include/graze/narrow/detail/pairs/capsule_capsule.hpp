#pragma once

#include <graze/narrow/detail/pairs/capsule_ball.hpp>
#include <graze/narrow/detail/pairs/capsule_gap.hpp>
#include <graze/shapes/at.hpp>

namespace graze::detail {

/// Two capsules, the first from `ends[0]` to `ends[1]` and the second from `ends[2]` to `ends[3]`.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> capsules_contact(const Packed<T> (&ends)[4], T radius_a,
                                                                       T radius_b, T margin) {
    using P = Packed<T>;
    const P start = ends[0];
    const SegmentPair<T> cores(ends[1] - start, ends[2] - start, ends[3] - ends[2]);
    const P gap = cores.gap;
    const P gap_squared = dot(gap, gap);
    // No margin admits a gap that is not finite.
    if (!(gap_squared.first() <= lesser(squared(radius_a + radius_b + margin), largest<T>))) return std::nullopt;

    // Capsules that lie side by side, within about three degrees, rest on two points.
    if (((gap_squared <= (cores.uu + cores.vv) * squared(least_gap_share<T>)) |
         (cores.across_squared < cores.uu * cores.vv * T(0.0025)))
            .bits() != 0) [[unlikely]]
        return capsule_gap_contact<T>({unpack(ends[0]), unpack(ends[1]), radius_a},
                                      {unpack(ends[2]), unpack(ends[3]), radius_b}, margin);
    const P distance = root(gap_squared);
    const P normal = gap / distance;
    return single_contact<3, T>(unpack(normal), radius_a + radius_b - distance.first(),
                                unpack(start + cores.on_first + gap * T(0.5) + normal * ((radius_a - radius_b) / 2)));
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> kernel(const Capsule<3, T>& a, const Capsule<3, T>& b, T margin) {
    const Packed<T> ends[4] = {pack(a.a), pack(a.b), pack(b.a), pack(b.b)};
    return capsules_contact(ends, a.radius, b.radius, margin);
}

/// What `kernel` gives for their forms, bit for bit, but the two are placed and checked side by side. Invalid ones have
/// no contact.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> posed_capsules_contact(const Posed<Capsule<3, T>>& a,
                                                                             const Posed<Capsule<3, T>>& b, T margin) {
    using P = Packed<T>;
    P ends[4];
    const P length_squared = place_ends(a.shape, a.pose, b.shape, b.pose, ends);
    // A bad number among the ends or positions spoils the gap, so only these are left to check.
    const P radii = P::of(a.shape.radius, b.shape.radius, a.shape.radius, b.shape.radius);
    const auto is_sound = (absolute(ends[0]) + radii <= P(largest<T> / 16)) & (radii >= P(0)) &
                          (absolute(length_squared - T(1)) <= P(static_cast<T>(rotation_drift)));
    if (is_sound.bits() != 15) [[unlikely]]
        return std::nullopt;
    return capsules_contact(ends, a.shape.radius, b.shape.radius, margin);
}

#define GRAZE_DETAIL_CAPSULES_CODE(EMIT, D)                                                                            \
    EMIT MaybeManifold<3, float> posed_capsules_contact(const Posed<Capsule3>&, const Posed<Capsule3>&, float);        \
    EMIT MaybeManifold<3, float> capsule_gap_contact(Capsule3, Capsule3, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CAPSULES_CODE)

} // namespace graze::detail
