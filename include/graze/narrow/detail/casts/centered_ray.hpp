#pragma once

#include <graze/core/detail/simd/packed.hpp>
#include <graze/narrow/detail/casts/cast.hpp>

namespace graze::detail {

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Packed<T> pack(const Vec<2, T>& v) {
    return Packed<T>::of(v.x, v.y, T(0), T(0));
}

/// Moves a ray's origin to just before a shape that lies within `size` of `center`, and measures it from there. Returns
/// the time that this skips.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE T move_up(T* origin, const T* direction, const T* center, T size) {
    const auto wide = [](const T* v) { return Wide<3>(v[0], v[1], v[2]); };
    const Wide<3> from = wide(origin) - wide(center);
    const double speed = norm(wide(direction)) + smallest<double>;
    const double before = (-dot(from, wide(direction)) / speed - 2 * double{size}) / speed;
    const double t = before < double{largest<T>} ? greater(before, 0.0) : 0;
    for (int k = 0; k < 3; ++k) origin[k] = static_cast<T>(from[k] + double{direction[k]} * t);
    return static_cast<T>(t);
}

GRAZE_DETAIL_BEGIN_ISA

/// A ray as seen from a shape's centre. A distant one is brought near, so that turning it adds little rounding.
template <class T>
struct CenteredRay {
    Packed<T> from;
    Packed<T> way;
    T head_start = 0; ///< The time at which it is at `from`.

    /// The shape lies within `size` of `center`.
    template <int D>
    GRAZE_DETAIL_INLINE CenteredRay(const Ray<D, T>& ray, Packed<T> center, T size)
        : from(pack(ray.origin) - center), way(pack(ray.direction)) {
        if ((absolute(from) > close_range<T> / 4 * size).bits() != 0) [[unlikely]] {
            T numbers[3][4];
            pack(ray.origin).store(numbers[0]);
            way.store(numbers[1]);
            center.store(numbers[2]);
            head_start = move_up(numbers[0], numbers[1], numbers[2], size);
            from = Packed<T>::load(numbers[0]);
        }
    }
};

/// As `PackedRotation`, in the first two lanes.
template <class T>
class PackedTurn {
    using P = Packed<T>;

public:
    GRAZE_DETAIL_INLINE explicit PackedTurn(const Rotation<2, T>& r) {
        const T fix = T(1.5) - T(0.5) * norm_squared(r);
        cos_ = r.cos * fix;
        sin_ = P(r.sin * fix) ^ P::of(sign_mask<T>, T(0), T(0), T(0));
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE P operator*(P p) const { return p * cos_ + p.template flipped<1>() * sin_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE P transposed_times(P p) const {
        return p * cos_ - p.template flipped<1>() * sin_;
    }

private:
    P cos_;
    P sin_;
};

GRAZE_DETAIL_END_ISA

template <int D, class T>
using PackedRotationOf = std::conditional_t<D == 2, PackedTurn<T>, PackedRotation<T>>;

#define GRAZE_DETAIL_CENTERED_RAY_CODE(EMIT, D) EMIT float move_up(float*, const float*, const float*, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CENTERED_RAY_CODE)

} // namespace graze::detail
