#pragma once

#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/detail/simd/packed.hpp>

namespace graze::detail {

/// A symmetric map of a plane.
struct Quadric {
    double xx;
    double xy;
    double yy;

    GRAZE_DETAIL_INLINE void add(const Wide<2>& v, double weight) {
        xx += v.x * v.x * weight;
        xy += v.x * v.y * weight;
        yy += v.y * v.y * weight;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE double determinant() const { return xx * yy - xy * xy; }

    /// The inverse, times the determinant.
    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<2> undo(const Wide<2>& v) const {
        return {yy * v.x - xy * v.y, xx * v.y - xy * v.x};
    }
};

/// A corner of a core's outline: a vertex, or a rim by its centre.
struct RimOrVertex {
    Wide<3> point;
    double rim; ///< 1 or 0.
};

GRAZE_DETAIL_BEGIN_ISA

/// The three corners of one core that a search remembers, one a lane. The fourth lane never has any weight.
struct Bundle {
    using L = Packed<double>;

    L x;
    L y;
    L z;
    L rim;

    GRAZE_DETAIL_INLINE explicit Bundle(const RimOrVertex& c) : x(c.point.x), y(c.point.y), z(c.point.z), rim(c.rim) {}

    GRAZE_DETAIL_INLINE void put(Mask<double, 4> place, const RimOrVertex& c) {
        x = select(place, L(c.point.x), x);
        y = select(place, L(c.point.y), y);
        z = select(place, L(c.point.z), z);
        rim = select(place, L(c.rim), rim);
    }

    /// From the point of `origin` to those of the corners, where a rim's point is `radial` from its centre.
    [[nodiscard]] GRAZE_DETAIL_INLINE Bundle from(const RimOrVertex& origin, const Wide<3>& radial) const {
        Bundle ways = *this;
        ways.rim = rim - origin.rim;
        ways.x = x - origin.point.x + ways.rim * radial.x;
        ways.y = y - origin.point.y + ways.rim * radial.y;
        ways.z = z - origin.point.z + ways.rim * radial.z;
        return ways;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE L along(const Wide<3>& v) const { return x * v.x + y * v.y + z * v.z; }
};

/// Finds the least of `max(slope . t, (slope + (x, y)) . t + drop) + t . bend t / 2` over the plane of t, for the
/// first three lanes, by its dual. Returns their weights; the rest of 1 is that of the first term. At most two are set.
[[nodiscard]] GRAZE_DETAIL_INLINE Packed<double> dual_weights(const Quadric& bend, const Wide<2>& slope,
                                                              Packed<double> x, Packed<double> y, Packed<double> drop) {
    using L = Packed<double>;
    const auto back = [](L v) GRAZE_DETAIL_LAMBDA { return v.shuffled<2, 0, 1, 3>(); };
    const L undone_x = x * bend.yy - y * bend.xy;
    const L undone_y = y * bend.xx - x * bend.xy;
    const L pull = drop * bend.determinant() - (undone_x * slope.x + undone_y * slope.y);
    const L stiffness = x * undone_x + y * undone_y;
    const L alone = clamped(pull / (stiffness + smallest<double>), L(0), L::of(1.0, 1.0, 1.0, 0.0));
    const L gain_alone = alone * (pull + pull - alone * stiffness);

    // Each lane with the next.
    const L both = cycled(x) * undone_x + cycled(y) * undone_y;
    const L square = stiffness * cycled(stiffness);
    const L area = square - both * both;
    const L per_area = L(1) / area;
    const L own = (pull * cycled(stiffness) - cycled(pull) * both) * per_area;
    const L next = (cycled(pull) * stiffness - pull * both) * per_area;
    const auto is_inside = (area > square * 1e-10) & (lesser(own, next) > 0.0) & (own + next < 1.0);
    const L gain_paired = select(is_inside, own * pull + next * cycled(pull), L(-1));

    const L most = greater(gain_alone, gain_paired).greatest();
    const int best = std::countr_zero((gain_alone >= most).bits() | (gain_paired >= most).bits() << 4 | 256U);
    const L lanes = L::of(0.0, 1.0, 2.0, 3.0);
    const L chosen(static_cast<double>(best));
    const auto is_pair = lanes + 4.0 == chosen;
    return select(lanes == chosen, alone, select(is_pair, own, back(select(is_pair, next, L(0)))));
}

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
