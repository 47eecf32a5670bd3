#pragma once

#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/pose.hpp>

namespace graze::detail {

/// An angular velocity; in 2D, from x towards y.
template <int D>
using Spin = std::conditional_t<D == 2, double, Wide<3>>;

[[nodiscard]] GRAZE_DETAIL_INLINE double rate_of(double spin) { return std::abs(spin); }
[[nodiscard]] GRAZE_DETAIL_INLINE double rate_of(const Wide<3>& spin) { return norm(spin); }

/// The velocity of a point at `arm` from the axis.
[[nodiscard]] GRAZE_DETAIL_INLINE Wide<2> spun(double spin, const Wide<2>& arm) { return perpendicular(arm) * spin; }
[[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> spun(const Wide<3>& spin, const Wide<3>& arm) { return cross(spin, arm); }

/// A move from one pose to another at even linear and angular speed, turning the shorter way.
template <int D>
class RigidMotion {
public:
    template <class T>
    RigidMotion(const Pose<D, T>& from, const Pose<D, T>& to)
        : start_(from.position), way_(Wide<D>(to.position) - start_),
          first_(of_unit_length(converted<double>(from.rotation))) {
        if (from.rotation == to.rotation) return;
        const Rotation<D, double> turn = converted<double>(to.rotation) * first_.inverse();
        if constexpr (D == 2) {
            angle_ = turn.angle();
        } else {
            const Wide<3> part(turn.x, turn.y, turn.z);
            const double sine = norm(part);
            if (!(sine > 1e-150)) return;
            axis_ = part * std::copysign(1 / sine, turn.w);
            angle_ = 2 * angle_of(std::abs(turn.w), sine);
        }
    }

    [[nodiscard]] const Wide<D>& way() const { return way_; }
    [[nodiscard]] double angle() const { return std::abs(angle_); }
    [[nodiscard]] Wide<D> position(double t) const { return start_ + way_ * t; }

    /// The angular velocity.
    [[nodiscard]] Spin<D> spin() const {
        if constexpr (D == 2) return angle_;
        else return axis_ * angle_;
    }

    /// How fast a unit direction changes that turns with the frame.
    [[nodiscard]] double swing(const Wide<D>& direction) const {
        if constexpr (D == 2) return angle();
        else return angle() * norm(cross(axis_, direction));
    }

    [[nodiscard]] Rotation<D, double> rotation(double t) const {
        if (angle_ == 0 || t == 0) return first_;
        const CosineAndSine turn = cosine_and_sine(angle_ * t * (D == 2 ? 1 : 0.5));
        if constexpr (D == 2) return Rotation<2, double>{turn.cos, turn.sin} * first_;
        else return quaternion<double>(axis_.x * turn.sin, axis_.y * turn.sin, axis_.z * turn.sin, turn.cos) * first_;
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
    template <class U>
    [[nodiscard]] GRAZE_DETAIL_INLINE static Rotation<3, U> quaternion(double x, double y, double z, double w) {
        Rotation<3, U> q;
        q.x = static_cast<U>(x);
        q.y = static_cast<U>(y);
        q.z = static_cast<U>(z);
        q.w = static_cast<U>(w);
        return q;
    }

    template <class U, class T>
    [[nodiscard]] GRAZE_DETAIL_INLINE static Rotation<D, U> converted(const Rotation<D, T>& r, double scale = 1) {
        if constexpr (D == 2) return {static_cast<U>(r.cos * scale), static_cast<U>(r.sin * scale)};
        else return quaternion<U>(r.x * scale, r.y * scale, r.z * scale, r.w * scale);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE static Rotation<D, double> of_unit_length(const Rotation<D, double>& r) {
        return converted<double>(r, 1 / root(norm_squared(r)));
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
