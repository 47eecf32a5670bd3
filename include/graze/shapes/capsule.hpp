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
            const PackedRotation<T> turn(pose.rotation);
            const Packed<T> shift = pack(pose.position);
            return {unpack(turn * pack(s.a) + shift), unpack(turn * pack(s.b) + shift), s.radius};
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
