#pragma once

#include <graze/core/rotation.hpp>

namespace graze {

/// A place in space: a shape is rotated about its own origin, then translated.
template <int D, class T>
struct Pose {
    Vec<D, T> position{T(0)};  ///< Where the shape's origin goes.
    Rotation<D, T> rotation{}; ///< About the shape's origin.

    /// Takes the world's frame to the shape's own.
    [[nodiscard]] Pose inverse() const { return {-(rotation.inverse() * position), rotation.inverse()}; }

    /// Takes a point of the shape's own frame to the world's. For a direction, use `rotation` alone.
    [[nodiscard]] GRAZE_DETAIL_INLINE friend Vec<D, T> operator*(const Pose& pose, const Vec<D, T>& point) {
        return pose.position + pose.rotation * point;
    }

    /// Applies `b`, then `a`.
    [[nodiscard]] GRAZE_DETAIL_INLINE friend Pose operator*(const Pose& a, const Pose& b) {
        return {a * b.position, a.rotation * b.rotation};
    }

    friend bool operator==(const Pose&, const Pose&) = default;
};

} // namespace graze
