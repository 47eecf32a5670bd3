#pragma once

#include <graze/core/detail/math/matrix_parts.hpp>

namespace graze {

/// A place in space: a shape is rotated about its own origin, then translated.
template <int D, class T>
struct Pose {
    Vec<D, T> position{T(0)};  ///< Where the shape's origin goes.
    Rotation<D, T> rotation{}; ///< About the shape's origin.

    /// A positive angle turns x towards y. `Pose2{position, angle}` compiles too, but puts the angle in the cosine.
    [[nodiscard]] static Pose from_angle(const Vec<D, T>& place, T radians)
        requires(D == 2)
    {
        return {place, Rotation<D, T>::from_angle(radians)};
    }

    /// Right-handed about `axis`, which need not be unit.
    [[nodiscard]] static Pose from_axis_angle(const Vec<D, T>& place, const Vec<D, T>& axis, T radians)
        requires(D == 3)
    {
        return {place, Rotation<D, T>::from_axis_angle(axis, radians)};
    }

    /// From a matrix with its translation in the last column, as GLM makes them. In 3D a `mat3` only turns; in 2D a
    /// `mat4` must keep to the plane, and its z is dropped. It refuses shear, scale and mirrors: see `Transform`.
    template <glm::length_t N, glm::qualifier Q>
        requires(N == 3 || N == 4)
    static Result<Pose> from_matrix(const glm::mat<N, N, T, Q>& m) {
        const auto parts = detail::parts_of_matrix<D>(m);
        if (!parts) return parts.error();
        if (detail::greatest_component(detail::absolute(parts->scale - T(1))) > T(detail::matrix_drift))
            return Error{ErrorCode::unsupported, "the matrix scales or mirrors: use Transform::from_matrix"};
        return Pose{parts->position, parts->rotation};
    }

    /// A `mat3` in 2D and a `mat4` in 3D, with the translation in the last column.
    [[nodiscard]] detail::AffineMatrix<D, T> matrix() const {
        return detail::matrix_of_parts<D, T>({position, rotation, Vec<D, T>(1)});
    }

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
