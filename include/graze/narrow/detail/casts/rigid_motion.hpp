#pragma once

#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/pose.hpp>

namespace graze::detail {

/// A move from one pose to another at even linear and angular speed, turning the shorter way.
template <int D>
class RigidMotion {
public:
    template <class T>
    RigidMotion(const Pose<D, T>& from, const Pose<D, T>& to)
        : start_(from.position), way_(Wide<D>(to.position) - start_), first_(converted<double>(from.rotation)) {
        const Rotation<D, double> turn = converted<double>(to.rotation) * first_.inverse();
        if constexpr (D == 2) {
            angle_ = turn.angle();
        } else {
            const Wide<3> part(turn.x, turn.y, turn.z);
            axis_ = unit_or(part * std::copysign(1.0, turn.w), Wide<3>(0));
            angle_ = 2 * angle_of(std::abs(turn.w), norm(part));
        }
        if (from.rotation == to.rotation) angle_ = 0;
    }

    [[nodiscard]] const Wide<D>& way() const { return way_; }
    [[nodiscard]] double angle() const { return std::abs(angle_); }
    [[nodiscard]] Wide<D> position(double t) const { return start_ + way_ * t; }

    /// The angular velocity; in 2D, about z.
    [[nodiscard]] Wide<3> spin() const {
        if constexpr (D == 2) return {0, 0, angle_};
        else return axis_ * angle_;
    }

    /// How fast a unit direction changes that turns with the frame.
    [[nodiscard]] double swing(const Wide<D>& direction) const {
        if constexpr (D == 2) return angle();
        else return angle() * norm(cross(axis_, direction));
    }

    [[nodiscard]] Matrix<D, double> axes(double t) const { return axes_of<double>(rotation(t)); }

    template <class T>
    [[nodiscard]] Pose<D, T> pose(double t) const {
        return {Vec<D, T>(position(t)), converted<T>(rotation(t))};
    }

    /// The pose at `t`, as seen from a frame that moves too.
    template <class T>
    [[nodiscard]] Pose<D, T> pose_in(const RigidMotion& frame, double t) const {
        return {Vec<D, T>(frame.axes(t).transposed_times(position(t) - frame.position(t))),
                converted<T>(frame.rotation(t).inverse() * rotation(t))};
    }

    /// The same motion, measured from another origin.
    [[nodiscard]] RigidMotion about(const Wide<D>& origin) const {
        RigidMotion shifted = *this;
        shifted.start_ -= origin;
        return shifted;
    }

    /// The most that a point within `radius` of the pose's origin accelerates along a fixed unit direction.
    [[nodiscard]] double acceleration(double radius, const Wide<D>& direction) const {
        return angle() * swing(direction) * radius;
    }

private:
    template <class U, class T>
    static Rotation<D, U> converted(const Rotation<D, T>& r) {
        Rotation<D, U> other;
        if constexpr (D == 2) {
            other = {static_cast<U>(r.cos), static_cast<U>(r.sin)};
        } else {
            other.x = static_cast<U>(r.x);
            other.y = static_cast<U>(r.y);
            other.z = static_cast<U>(r.z);
            other.w = static_cast<U>(r.w);
        }
        return other.normalized();
    }

    [[nodiscard]] Rotation<D, double> rotation(double t) const {
        if (angle_ == 0 || t == 0) return first_;
        if constexpr (D == 2) return Rotation<2, double>::from_angle(angle_ * t) * first_;
        else return Rotation<3, double>::from_axis_angle(axis_, angle_ * t) * first_;
    }

    Wide<D> start_;
    Wide<D> way_;
    Rotation<D, double> first_;
    Wide<D> axis_{0.0};
    double angle_ = 0;
};

#define GRAZE_DETAIL_RIGID_MOTION_CODE(EMIT, D) EMIT RigidMotion<D>::RigidMotion(const Pose<D>&, const Pose<D>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_RIGID_MOTION_CODE)

} // namespace graze::detail
