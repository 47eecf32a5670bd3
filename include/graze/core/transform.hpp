#pragma once

#include <graze/core/pose.hpp>

namespace graze {

/// A pose with a scale, as a scene graph has them. A shape takes it as `at(scaled(shape, t.scale), t.pose)`.
template <int D, class T>
struct Transform {
    Pose<D, T> pose{};     ///< Applied second.
    Vec<D, T> scale{T(1)}; ///< Along the shape's own axes. `from_matrix` puts any mirror in x.

    /// Takes the matrices that `Pose::from_matrix` does, with any scale but zero. It refuses shear.
    template <glm::length_t N, glm::qualifier Q>
        requires(N == 3 || N == 4)
    static Result<Transform> from_matrix(const glm::mat<N, N, T, Q>& m) {
        const auto parts = detail::parts_of_matrix<D>(m);
        if (!parts) return parts.error();
        return Transform{{parts->position, parts->rotation}, parts->scale};
    }

    /// A `mat3` in 2D and a `mat4` in 3D, with the translation in the last column.
    [[nodiscard]] detail::AffineMatrix<D, T> matrix() const {
        return detail::matrix_of_parts<D, T>({pose.position, pose.rotation, scale});
    }

    friend bool operator==(const Transform&, const Transform&) = default;
};

} // namespace graze
