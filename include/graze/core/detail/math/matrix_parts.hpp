#pragma once

#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/result.hpp>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

// Takes one of GLM's matrices apart into a scale, a rotation and a translation, and puts one together.

namespace graze::detail {

/// How far a matrix may be from one with no shear or no scale. It admits long chains of products in `float`.
inline constexpr double matrix_drift = 1e-3;

template <int D, class T>
struct MatrixParts {
    Vec<D, T> position;
    Rotation<D, T> rotation;
    Vec<D, T> scale;
};

template <class T>
[[nodiscard]] Rotation<2, T> rotation_of(const Matrix<2, double>& m) {
    const Wide<2> x = unit_or(m.column[0] - perpendicular(m.column[1]), Wide<2>(1, 0));
    return {static_cast<T>(x.x), static_cast<T>(x.y)};
}

/// Each row here is the quaternion times one of its own numbers. The longest is the least rounded (Shepperd, 1978).
template <class T>
[[nodiscard]] Rotation<3, T> rotation_of(const Matrix<3, double>& m) {
    const Wide<3>& x = m.column[0];
    const Wide<3>& y = m.column[1];
    const Wide<3>& z = m.column[2];
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int k = 0; k < 3; ++k) best = rows[k][k] > rows[best][best] ? k : best;
    const double* const q = rows[best];
    const double length = std::copysign(root(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]), q[3]);
    Rotation<3, T> rotation;
    rotation.x = static_cast<T>(q[0] / length);
    rotation.y = static_cast<T>(q[1] / length);
    rotation.z = static_cast<T>(q[2] / length);
    rotation.w = static_cast<T>(q[3] / length);
    return rotation;
}

template <int D, glm::length_t N, class T, glm::qualifier Q>
[[nodiscard]] Result<MatrixParts<D, T>> parts_of_matrix(const glm::mat<N, N, T, Q>& m) {
    constexpr int last = static_cast<int>(N) - 1;
    const auto entry = [&](int column, int row) {
        return double{m[static_cast<glm::length_t>(column)][static_cast<glm::length_t>(row)]};
    };
    for (int i = 0; i < static_cast<int>(N * N); ++i)
        if (!is_finite(entry(i / (last + 1), i % (last + 1))))
            return Error{ErrorCode::not_finite, "a number of the matrix is NaN or infinite"};
    Matrix<D, double> axes;
    Wide<D> position(0);
    Wide<D> scale;
    for (int k = 0; k < D; ++k) {
        for (int row = 0; row < D; ++row) axes.column[k][row] = entry(k, row);
        const Wide<D> unit = unit_or(axes.column[k], Wide<D>(0));
        scale[k] = dot(unit, axes.column[k]);
        axes.column[k] = unit;
        if (last >= D) position[k] = entry(last, k);
    }
    for (int k = 0; k <= last && last >= D; ++k)
        if (std::abs(entry(k, last) - (k == last ? 1 : 0)) > matrix_drift)
            return Error{ErrorCode::unsupported,
                         "the matrix is a projection, or is transposed: its last row must be 0, ..., 1"};
    for (int k = 0; k < D; ++k) {
        if (last > D && std::abs(entry(k, D)) > matrix_drift * scale[k])
            return Error{ErrorCode::unsupported, "the matrix turns x or y out of the plane"};
        if (scale[k] == 0) return Error{ErrorCode::zero_direction, "the matrix scales an axis to nothing"};
        if (std::abs(dot(axes.column[k], axes.column[(k + 1) % D])) > matrix_drift)
            return Error{ErrorCode::unsupported, "the matrix has shear: its axes are not at right angles"};
    }
    if (axes.determinant() < 0) {
        // Always the same axis, so that the scale of a thing does not change as it turns.
        scale.x = -scale.x;
        axes.column[0] *= -1.0;
    }
    if (!(greatest_component(absolute(scale)) <= double{largest<T>}))
        return Error{ErrorCode::too_large, "the scale of the matrix is beyond the range of its numbers"};
    return MatrixParts<D, T>{Vec<D, T>(position), rotation_of<T>(axes), Vec<D, T>(scale)};
}

template <int D, class T>
using AffineMatrix = glm::mat<static_cast<glm::length_t>(D + 1), static_cast<glm::length_t>(D + 1), T>;

template <int D, class T>
[[nodiscard]] AffineMatrix<D, T> matrix_of_parts(const MatrixParts<D, T>& parts) {
    using Column = glm::vec<static_cast<glm::length_t>(D + 1), T>;
    const Matrix<D, T> axes = axes_of<T>(parts.rotation);
    AffineMatrix<D, T> m(1);
    for (int k = 0; k < D; ++k) m[k] = Column(axes.column[k] * parts.scale[k], 0);
    m[D] = Column(parts.position, 1);
    return m;
}

} // namespace graze::detail
