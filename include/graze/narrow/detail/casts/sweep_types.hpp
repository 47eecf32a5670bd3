#pragma once

#include <graze/narrow/detail/casts/cast.hpp>
#include <graze/shapes/box.hpp>
#include <graze/shapes/detail/hull/data.hpp>

// The sweeps of primitives work in double precision, on four edges or axes at a time, with the moving shape or the box
// at the origin.

namespace graze::detail {

using Wide4 = Lanes<double, 4>;

/// A time after all others.
inline constexpr double never = 1e300;

/// What a sweep's kernel takes besides its shapes.
template <int D>
struct Sweep {
    Wide<D> way;
    double skin;
    double max_t;       ///< A later hit may be called a miss.
    double doubt_share; ///< Distances under this share of the coordinates are too rounded to trust.

    [[nodiscard]] Sweep along(const Wide<D>& other_way) const { return {other_way, skin, max_t, doubt_share}; }
};

/// The largest errors that the tolerance for `T` leaves room for, which the kernels seldom reach.
template <class T>
inline constexpr double sweep_doubt_share = sizeof(T) == 4 ? 1e-9 : 4e-15;

/// A radius under this share of the coordinates is too rounded to give a normal.
inline constexpr double least_radius_share = 1e-6;

/// A ball or capsule: the points from `start` to `start + axis`, grown by `radius`.
template <int D>
struct RoundCore {
    Wide<D> start;
    Wide<D> axis;
    double radius;
};

template <int D>
struct BoxFrame {
    Wide<D> center;
    Matrix<D, double> axes;
    Wide<D> half;

    template <class T>
    GRAZE_DETAIL_INLINE explicit BoxFrame(const Obb<D, T>& box)
        : center(box.center), axes(axes_of<double>(box.rotation)), half(box.half_extents) {}

    template <class T>
    GRAZE_DETAIL_INLINE explicit BoxFrame(const Aabb<D, T>& box)
        : center((Wide<D>(box.min) + Wide<D>(box.max)) * 0.5), axes(Matrix<D, double>::identity()),
          half((Wide<D>(box.max) - Wide<D>(box.min)) * 0.5) {}

    /// Takes a result from the box's frame to the world's.
    GRAZE_DETAIL_INLINE void to_world(CastResult<D>& result) const {
        result.normal = axes * result.normal;
        result.on_b = center + axes * result.on_b;
    }
};

GRAZE_DETAIL_BEGIN_ISA

/// Four vectors, a coordinate a register.
struct FourVecs {
    Wide4 x, y, z;

    GRAZE_DETAIL_INLINE FourVecs(Wide4 xs, Wide4 ys, Wide4 zs) : x(xs), y(ys), z(zs) {}
    GRAZE_DETAIL_INLINE FourVecs(const Wide<3>& v) : x(v.x), y(v.y), z(v.z) {}

    /// The fourth is the first again.
    GRAZE_DETAIL_INLINE FourVecs(const Wide<3>& a, const Wide<3>& b, const Wide<3>& c)
        : x(Wide4::of(a.x, b.x, c.x, a.x)), y(Wide4::of(a.y, b.y, c.y, a.y)), z(Wide4::of(a.z, b.z, c.z, a.z)) {}

    /// Of three and the first again, each one's successor.
    [[nodiscard]] GRAZE_DETAIL_INLINE FourVecs next() const {
        return {x.shuffled<1, 2, 0, 1>(), y.shuffled<1, 2, 0, 1>(), z.shuffled<1, 2, 0, 1>()};
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE static double pick(Wide4 values, std::uint32_t lane) {
        double all[4];
        values.store(all);
        return all[lane];
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> operator[](std::uint32_t lane) const {
        return {pick(x, lane), pick(y, lane), pick(z, lane)};
    }

    GRAZE_DETAIL_INLINE friend FourVecs operator+(const FourVecs& a, const FourVecs& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    GRAZE_DETAIL_INLINE friend FourVecs operator-(const FourVecs& a, const FourVecs& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    GRAZE_DETAIL_INLINE friend FourVecs operator*(const FourVecs& a, Wide4 s) { return {a.x * s, a.y * s, a.z * s}; }
    GRAZE_DETAIL_INLINE friend Wide4 dot(const FourVecs& a, const FourVecs& b) {
        return a.x * b.x + a.y * b.y + a.z * b.z;
    }
    GRAZE_DETAIL_INLINE friend FourVecs cross(const FourVecs& a, const FourVecs& b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
};

GRAZE_DETAIL_END_ISA

} // namespace graze::detail
