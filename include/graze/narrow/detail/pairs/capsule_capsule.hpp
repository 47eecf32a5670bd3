#pragma once

#include <graze/narrow/detail/pairs/capsule_ball.hpp>
#include <graze/narrow/detail/pairs/capsule_gap.hpp>
#include <graze/shapes/at.hpp>

namespace graze::detail {

/// Two capsules whose cores run from `start` along `u`, and from `start + to` along `v`. What is left goes to
/// `otherwise()`.
template <class T, class Otherwise>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> capsules_contact(Packed<T> start, Packed<T> u, Packed<T> to,
                                                                       Packed<T> v, T radius_a, T radius_b, T margin,
                                                                       Otherwise otherwise) {
    using P = Packed<T>;
    const SegmentPair<T> cores(u, to, v);
    const P gap = cores.gap;
    const P gap_squared = dot(gap, gap);
    // No margin admits a gap that is not finite.
    if (!(gap_squared.first() <= lesser(squared(radius_a + radius_b + margin), largest<T>))) return std::nullopt;

    // Capsules that lie side by side, within about three degrees, rest on two points.
    if (((gap_squared <= (cores.uu + cores.vv) * squared(least_gap_share<T>)) |
         (cores.across_squared < cores.uu * cores.vv * T(0.0025)))
            .bits() != 0) [[unlikely]]
        return otherwise();
    const P distance = root(gap_squared);
    const P normal = gap / distance;
    return single_contact<3, T>(unpack(normal), radius_a + radius_b - distance.first(),
                                unpack(start + cores.on_first + gap * T(0.5) + normal * ((radius_a - radius_b) / 2)));
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> kernel(const Capsule<3, T>& a, const Capsule<3, T>& b, T margin) {
    const Packed<T> start = pack(a.a);
    return capsules_contact(start, pack(a.b) - start, pack(b.a) - start, pack(b.b) - pack(b.a), a.radius, b.radius,
                            margin, [&]() GRAZE_DETAIL_LAMBDA { return capsule_gap_contact(a, b, margin); });
}

/// Placing two capsules and checking them costs more than their contact does, unless the four ends go side by side.
/// Invalid ones have no contact.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> posed_kernel(const Posed<Capsule<3, T>>& a,
                                                                   const Posed<Capsule<3, T>>& b, T margin) {
    using P = Packed<T>;
    const auto of_each = [](T first, T second) GRAZE_DETAIL_LAMBDA { return P::of(first, first, second, second); };
    const P qx = of_each(a.pose.rotation.x, b.pose.rotation.x);
    const P qy = of_each(a.pose.rotation.y, b.pose.rotation.y);
    const P qz = of_each(a.pose.rotation.z, b.pose.rotation.z);
    const P qw = of_each(a.pose.rotation.w, b.pose.rotation.w);
    const P x = P::of(a.shape.a.x, a.shape.b.x, b.shape.a.x, b.shape.b.x);
    const P y = P::of(a.shape.a.y, a.shape.b.y, b.shape.a.y, b.shape.b.y);
    const P z = P::of(a.shape.a.z, a.shape.b.z, b.shape.a.z, b.shape.b.z);

    // p + 2 (w c + q x c) with c = q x p, where the 2 cancels any drift in the length of q, as in `axes_of`.
    const P length_squared = (qx * qx + qy * qy) + (qz * qz + qw * qw);
    const P two = P(4) - length_squared * T(2);
    const P cx = qy * z - qz * y;
    const P cy = qz * x - qx * z;
    const P cz = qx * y - qy * x;
    P ends[4] = {x + (qw * cx + qy * cz - qz * cy) * two, y + (qw * cy + qz * cx - qx * cz) * two,
                 z + (qw * cz + qx * cy - qy * cx) * two, P(0)};
    transpose(ends);

    const P position = pack(a.pose.position);
    const P start = position + ends[0];
    const P u = ends[1] - ends[0];
    const P v = ends[3] - ends[2];
    const P to = (pack(b.pose.position) - position) + (ends[2] - ends[0]);
    const T radius_a = a.shape.radius;
    const T radius_b = b.shape.radius;
    const auto otherwise = [&]() GRAZE_DETAIL_LAMBDA -> MaybeManifold<3, T> {
        const Capsule<3, T> first{unpack(start), unpack(start + u), radius_a};
        const Capsule<3, T> second{unpack(start + to), unpack(start + to + v), radius_b};
        if (!all_finite(first.b, second.b)) return std::nullopt;
        return capsule_gap_contact(first, second, margin);
    };
    // A bad number among the ends or positions spoils the gap, so only these are left to check.
    const P radii = P::of(radius_a, radius_b, radius_a, radius_b);
    const auto is_sound = (absolute(start) + radii <= P(largest<T> / 16)) & (radii >= P(0)) &
                          (absolute(length_squared - T(1)) <= P(static_cast<T>(rotation_drift)));
    if (is_sound.bits() != 15) [[unlikely]]
        return std::nullopt;
    return capsules_contact(start, u, to, v, radius_a, radius_b, margin, otherwise);
}

#define GRAZE_DETAIL_CAPSULES_CODE(EMIT, D)                                                                            \
    EMIT MaybeManifold<3, float> posed_kernel(const Posed<Capsule3>&, const Posed<Capsule3>&, float);                  \
    EMIT MaybeManifold<3, float> capsule_gap_contact(Capsule3, Capsule3, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CAPSULES_CODE)

} // namespace graze::detail
