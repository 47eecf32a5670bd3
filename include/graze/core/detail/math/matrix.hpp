#pragma once

#include <graze/core/rotation.hpp>

namespace graze::detail {

/// A vector in double precision, whatever the shapes' own.
template <int D>
using Wide = Vec<D, double>;

/// A linear map: `column[k]` is where axis k goes.
template <int D, class T>
struct Matrix {
    Vec<D, T> column[static_cast<unsigned>(D)];

    [[nodiscard]] GRAZE_DETAIL_INLINE static Matrix diagonal(const Vec<D, T>& scale) {
        if constexpr (D == 2) return {{{scale.x, 0}, {0, scale.y}}};
        else return {{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}};
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE static Matrix identity() { return diagonal(Vec<D, T>(1)); }

    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> operator*(const Vec<D, T>& v) const {
        if constexpr (D == 2) return column[0] * v.x + column[1] * v.y;
        else return column[0] * v.x + column[1] * v.y + column[2] * v.z;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Matrix operator*(const Matrix& first) const {
        if constexpr (D == 2) return {{*this * first.column[0], *this * first.column[1]}};
        else return {{*this * first.column[0], *this * first.column[1], *this * first.column[2]}};
    }

    /// The transpose times `v`: it undoes a rotation, and takes any map's search directions back to its source.
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> transposed_times(const Vec<D, T>& v) const {
        if constexpr (D == 2) return {dot(column[0], v), dot(column[1], v)};
        else return {dot(column[0], v), dot(column[1], v), dot(column[2], v)};
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> row(int k) const {
        if constexpr (D == 2) return {column[0][k], column[1][k]};
        else return {column[0][k], column[1][k], column[2][k]};
    }

    /// Half the size of the bounds of a mapped box that has the given half extents.
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> reach(const Vec<D, T>& half) const {
        const Vec<D, T> of_two = absolute(column[0]) * half.x + absolute(column[1]) * half.y;
        if constexpr (D == 2) return of_two;
        else return of_two + absolute(column[2]) * half.z;
    }

    [[nodiscard]] T determinant() const {
        if constexpr (D == 2) return cross(column[0], column[1]);
        else return dot(column[0], cross(column[1], column[2]));
    }

    /// The determinant times the inverse transpose: it maps normals, and exists for a flat map too.
    [[nodiscard]] Matrix cofactors() const {
        if constexpr (D == 2) return {{-perpendicular(column[1]), perpendicular(column[0])}};
        else return {{cross(column[1], column[2]), cross(column[2], column[0]), cross(column[0], column[1])}};
    }

    friend bool operator==(const Matrix&, const Matrix&) = default;
};

/// The axes of a rotation in precision `U`. A step of Newton's method cancels any drift in the rotation's length.
template <class U, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Matrix<2, U> axes_of(const Rotation<2, T>& r) {
    const Vec<2, U> raw(r.cos, r.sin);
    const Vec<2, U> x = raw * (U(1.5) - U(0.5) * norm_squared(raw));
    return {{x, perpendicular(x)}};
}

template <class U, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Matrix<3, U> axes_of(const Rotation<3, T>& r) {
    const auto x = static_cast<U>(r.x);
    const auto y = static_cast<U>(r.y);
    const auto z = static_cast<U>(r.z);
    const auto w = static_cast<U>(r.w);
    const U two = 4 - 2 * ((x * x + y * y) + (z * z + w * w));
    return {{{1 - two * (y * y + z * z), two * (x * y + w * z), two * (x * z - w * y)},
             {two * (x * y - w * z), 1 - two * (x * x + z * z), two * (y * z + w * x)},
             {two * (x * z + w * y), two * (y * z - w * x), 1 - two * (x * x + y * y)}}};
}

} // namespace graze::detail
