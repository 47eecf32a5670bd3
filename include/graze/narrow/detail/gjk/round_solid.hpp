#pragma once

#include <graze/narrow/detail/gjk/minkowski_difference.hpp>

namespace graze::detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool has_cap(const ConvexProxy<D, T>& m) {
    return m.source == Source::cylinder || m.source == Source::cone;
}

/// A cylinder or cone that no scale has squashed or sheared. What it answers is found in the plane through its axis.
class RoundSolid {
public:
    /// False if the core is no such solid, to within `tolerance`. Nothing else may then be asked.
    template <class T>
    [[nodiscard]] GRAZE_DETAIL_INLINE bool set(const ConvexProxy<3, T>& m, double tolerance) {
        const Wide<3>& u = m.linear.column[0];
        const Wide<3>& v = m.linear.column[1];
        const Wide<3>& axis = m.linear.column[2];
        linear_ = &m.linear;
        center_ = m.position;
        is_cone_ = m.source == Source::cone;
        radius_ = norm(u);
        length_ = norm(axis);
        per_radius_ = 1 / radius_;
        axis_ = axis * (1 / length_);
        const double squash = std::abs(norm_squared(v) - norm_squared(u)) + std::abs(dot(u, v));
        const double shear = (std::abs(dot(u, axis_)) + std::abs(dot(v, axis_))) * (radius_ + length_);
        return (squash + shear) * per_radius_ <= tolerance / 4 && lesser(radius_, length_) > smallest<float>;
    }

    [[nodiscard]] double radius() const { return radius_; }

    /// The outward normal of the cap that is nearest to a point.
    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> cap_facing(const Wide<3>& point) const {
        return axis_ * (is_cone_ ? -1 : std::copysign(1.0, dot(point - center_, axis_)));
    }

    /// How far a point is beyond the cap that has this normal.
    [[nodiscard]] GRAZE_DETAIL_INLINE double over_cap(const Wide<3>& up, const Wide<3>& point) const {
        return dot(point - center_, up) - (is_cone_ ? 0 : length_);
    }

    /// Whether a point lands on the caps when slid along the axis.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_over_cap(const Wide<3>& point) const {
        return norm_squared(cross(point - center_, axis_)) <= squared(radius_);
    }

    /// The solid is `a`, and the point `b`. It may be inside.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE GRAZE_DETAIL_FLATTEN ClosestPoints<3> nearest(const Wide<3>& point) const {
        const Wide<3> up = cap_facing(point);
        Wide<3> outward;
        const Wide<2> from_rim(off_axis(point, outward) - radius_, over_cap(up, point));
        const double slant = is_cone_ ? root(squared(radius_) + squared(length_)) : 2 * length_;
        const Wide<2> side = is_cone_ ? Wide<2>(length_, -radius_) / slant : Wide<2>(1, 0);
        const Wide<2> down_side(side.y, -side.x);
        const double over_side = dot(from_rim, side);
        const double along = dot(from_rim, down_side);

        const auto result = [&](const Wide<2>& normal, double distance) -> ClosestPoints<3> {
            // A scale that passes for round may leave the axes a little off square.
            Wide<3> unit = outward * normal.x + up * normal.y;
            unit *= 1.5 - 0.5 * norm_squared(unit);
            return {distance, unit, point - unit * distance, point};
        };
        const bool is_at_cap = from_rim.y > 0 ? from_rim.x <= 0 : over_side <= from_rim.y;
        if (is_at_cap) return result({0, 1}, from_rim.y);
        if (greater(over_side, from_rim.y) <= 0 || (along > 0 && along < slant)) return result(side, over_side);
        // Made of these parts, the way from the apex is one of its normals, however short and rounded it is.
        Wide<2> from_end = along > 0 ? side * over_side + down_side * (along - slant) : from_rim;
        from_end.x = greater(from_end.x, 0.0);
        const double distance = norm(from_end);
        return result(distance > 1e-100 ? from_end * (1 / distance) : side, distance);
    }

    /// Of the largest balls within the solid, the nearest to a point. Returns its radius.
    [[nodiscard]] GRAZE_DETAIL_INLINE double inner_ball(const Wide<3>& point, Wide<3>& center) const {
        if (is_cone_) {
            const double inner = radius_ * length_ / (radius_ + root(squared(radius_) + squared(length_)));
            center = center_ + axis_ * inner;
            return inner;
        }
        const double inner = lesser(radius_, length_);
        center = center_ + axis_ * clamped(dot(point - center_, axis_), inner - length_, length_ - inner);
        if (Wide<3> outward; radius_ > length_) {
            const double aside = lesser(off_axis(point, outward), radius_ - inner);
            center += outward * aside;
        }
        return inner;
    }

private:
    /// The distance from the axis. `outward` is unit and square to the axis, however short that is.
    GRAZE_DETAIL_INLINE double off_axis(const Wide<3>& point, Wide<3>& outward) const {
        const Wide<3> u = linear_->column[0] * per_radius_;
        const Wide<3> v = linear_->column[1] * per_radius_;
        const Wide<2> place(dot(point - center_, u), dot(point - center_, v));
        const double distance = norm(place);
        outward = distance > 1e-100 ? (u * place.x + v * place.y) * (1 / distance) : u;
        return distance;
    }

    const Matrix<3, double>* linear_;
    Wide<3> center_; ///< Of a cone's base.
    Wide<3> axis_;   ///< Unit.
    double radius_;
    double per_radius_;
    double length_; ///< Half of a cylinder's.
    bool is_cone_;
};

} // namespace graze::detail
