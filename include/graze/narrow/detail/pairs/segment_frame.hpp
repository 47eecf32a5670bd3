#pragma once

#include <graze/core/detail/math/matrix.hpp>

namespace graze::detail {

/// A segment with axes of its own, the first along it. Directions that are found in those axes stay square to the
/// segment, however near it a point is.
template <int D>
struct SegmentFrame {
    Wide<D> center;
    Matrix<D, double> axes;
    double half_length;

    GRAZE_DETAIL_OUTLINE SegmentFrame(const Wide<D>& middle, const Wide<D>& half) : center(middle) {
        axes.column[0] = unit_or(half, axis_vector<D, double>(0));
        axes.column[1] = perpendicular(axes.column[0]);
        if constexpr (D == 3) {
            axes.column[1] *= 1 / norm(axes.column[1]);
            axes.column[2] = cross(axes.column[0], axes.column[1]);
        }
        half_length = dot(axes.column[0], half);
    }

    struct Way {
        Wide<D> from;      ///< On the segment.
        Wide<D> direction; ///< Unit, also where `length` is zero.
        double length;
    };

    /// The shortest way from the segment to `point`.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE Way way_to(const Wide<D>& point) const {
        Wide<D> local = axes.transposed_times(point - center);
        const double along = clamped(local.x, -half_length, half_length);
        local.x -= along;
        const Wide<D> direction = unit_or(local, axis_vector<D, double>(1));
        return {center + axes.column[0] * along, axes * direction, dot(direction, local)};
    }

    /// Half of its width along a unit direction.
    [[nodiscard]] GRAZE_DETAIL_INLINE double reach(const Wide<D>& direction) const {
        return half_length * std::abs(dot(axes.column[0], direction));
    }
};

} // namespace graze::detail
