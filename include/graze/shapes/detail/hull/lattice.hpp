#pragma once

#include <graze/core/aabb.hpp>
#include <graze/core/detail/math/matrix.hpp>

#include <bit>
#include <cmath>
#include <cstdint>

namespace graze::detail {

/// A signed integer of 128 bits that wraps around.
struct Int128 {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    Int128() = default;
    explicit Int128(double whole)
        : low(static_cast<std::uint64_t>(static_cast<std::int64_t>(whole))), high(whole < 0 ? ~std::uint64_t{} : 0) {}

    friend Int128 operator+(Int128 a, Int128 b) {
        a.low += b.low;
        a.high += b.high + static_cast<std::uint64_t>(a.low < b.low);
        return a;
    }

    friend Int128 operator-(Int128 a, Int128 b) {
        a.high -= b.high + static_cast<std::uint64_t>(a.low < b.low);
        a.low -= b.low;
        return a;
    }

    friend Int128 operator*(Int128 a, Int128 b) {
        constexpr std::uint64_t half = 0xffffffff;
        const std::uint64_t first = (a.low >> 32) * (b.low & half) + ((a.low & half) * (b.low & half) >> 32);
        const std::uint64_t second = (a.low & half) * (b.low >> 32) + (first & half);
        Int128 product;
        product.low = a.low * b.low;
        product.high = (a.low >> 32) * (b.low >> 32) + (first >> 32) + (second >> 32) + a.low * b.high + a.high * b.low;
        return product;
    }

    /// Rounded, but with the right sign, and zero only for zero.
    [[nodiscard]] double value() const {
        const bool negative = high >> 63 != 0;
        const Int128 size = negative ? Int128() - *this : *this;
        return (negative ? -1 : 1) * (static_cast<double>(size.high) * 0x1p64 + static_cast<double>(size.low));
    }
};

/// Snaps points to whole numbers within 2^51 of zero, where the tests below are exact under any compiler flags.
///
/// The step is a power of two, about 2^-51 of the points' extent, so all but the finest floats are on it already.
template <int D>
class Lattice {
public:
    explicit Lattice(const Aabb<D, double>& box) {
        const auto bits = std::bit_cast<std::uint64_t>(greatest_component(box.half_extents()));
        const int exponent = lesser(50 - (static_cast<int>(bits >> 52 & 0x7ff) - 1022), 900);
        scale_ = power_of_two(exponent);
        // A centre that is more steps out than this is a whole number of them already. Rounding one up could overflow.
        const double step = power_of_two(-exponent);
        origin_ = box.center();
        for (int k = 0; k < D; ++k)
            if (std::abs(origin_[k]) * 0x1p-52 < step) origin_[k] = std::trunc(origin_[k] * scale_) * step;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<D> snap(const Wide<D>& point) const {
        const Wide<D> steps = (point - origin_) * scale_;
        if constexpr (D == 2) return {nearest_whole(steps.x), nearest_whole(steps.y)};
        else return {nearest_whole(steps.x), nearest_whole(steps.y), nearest_whole(steps.z)};
    }

    [[nodiscard]] double steps_per_unit() const { return scale_; }

private:
    [[nodiscard]] static double power_of_two(int exponent) {
        return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52);
    }

    /// As std::round below 2^52, without the call.
    [[nodiscard]] GRAZE_DETAIL_INLINE static double nearest_whole(double x) {
        constexpr double under_half = 0.5 - 0x1p-54;
        return static_cast<double>(static_cast<std::int64_t>(x + std::copysign(under_half, x)));
    }

    Wide<D> origin_{0.0};
    double scale_ = 1;
};

/// Beyond these, a product of differences of lattice points has the right sign even when it is rounded. Its error is
/// below 2^54 for an area, and 2^110 for a volume.
inline constexpr double certain_area = 0x1p56;
inline constexpr double certain_volume = 0x1p112;

[[nodiscard]] inline Int128 exact_minor(double ax, double ay, double bx, double by) {
    return Int128(ax) * Int128(by) - Int128(ay) * Int128(bx);
}

[[nodiscard]] GRAZE_DETAIL_OUTLINE inline double exact_cross(double ax, double ay, double bx, double by) {
    return exact_minor(ax, ay, bx, by).value();
}

/// Twice the signed area of a triangle of lattice points, with the exact sign.
[[nodiscard]] GRAZE_DETAIL_INLINE double exact_area(const Wide<2>& a, const Wide<2>& b, const Wide<2>& c) {
    const Wide<2> u = b - a;
    const Wide<2> v = c - a;
    const double rounded = cross(u, v);
    return std::abs(rounded) > certain_area ? rounded : exact_cross(u.x, u.y, v.x, v.y);
}

/// Twice the area of a triangle of lattice points, along its normal. Each component is correctly signed, and right to
/// rounding however thin the triangle is.
[[nodiscard]] inline Wide<3> exact_normal(const Wide<3>& a, const Wide<3>& b, const Wide<3>& c) {
    const Wide<3> u = b - a;
    const Wide<3> v = c - a;
    return {exact_cross(u.y, u.z, v.y, v.z), exact_cross(u.z, u.x, v.z, v.x), exact_cross(u.x, u.y, v.x, v.y)};
}

/// Six times the signed volume of a tetrahedron of lattice points, with the exact sign. It is positive if `p` is on
/// the side from which a, b, c look counter-clockwise.
[[nodiscard]] inline double exact_volume(const Wide<3>& a, const Wide<3>& b, const Wide<3>& c, const Wide<3>& p) {
    const Wide<3> u = b - a;
    const Wide<3> v = c - a;
    const Wide<3> w = p - a;
    // A result under the bound fits 128 bits, even though its terms wrap around.
    const double rounded = dot(cross(u, v), w);
    if (std::abs(rounded) > certain_volume) return rounded;
    return (exact_minor(u.y, u.z, v.y, v.z) * Int128(w.x) + exact_minor(u.z, u.x, v.z, v.x) * Int128(w.y) +
            exact_minor(u.x, u.y, v.x, v.y) * Int128(w.z))
        .value();
}

} // namespace graze::detail
