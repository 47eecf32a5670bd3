#pragma once

#include <graze/core/detail/math/vector.hpp>

namespace graze {

/// A closed box along the axes.
template <int D, class T>
struct Aabb {
    Vec<D, T> min{T(0)}; ///< The corner with the least coordinates.
    Vec<D, T> max{T(0)}; ///< The corner with the greatest coordinates.

    /// `size` is the whole width, not half of it.
    [[nodiscard]] static Aabb from_center_size(const Vec<D, T>& center, const Vec<D, T>& size) {
        return {center - size / T(2), center + size / T(2)};
    }

    /// A negative size reaches the other way from `corner`.
    [[nodiscard]] static Aabb from_corner_size(const Vec<D, T>& corner, const Vec<D, T>& size) {
        return {corner + detail::lesser(Vec<D, T>(0), size), corner + detail::greater(Vec<D, T>(0), size)};
    }

    /// Holds no point, overlaps nothing, and leaves a box that it is merged with unchanged.
    [[nodiscard]] static Aabb empty() { return {Vec<D, T>(detail::largest<T>), Vec<D, T>(-detail::largest<T>)}; }

    ///@{
    /// `center` and `half_extents` are finite for any finite box; `size`, the whole width, may overflow.
    [[nodiscard]] Vec<D, T> center() const { return min * T(0.5) + max * T(0.5); }
    [[nodiscard]] Vec<D, T> size() const { return max - min; }
    [[nodiscard]] Vec<D, T> half_extents() const { return max * T(0.5) - min * T(0.5); }
    ///@}

    friend bool operator==(const Aabb&, const Aabb&) = default;
};

/// The least box that holds both.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> merge(const Aabb<D, T>& a, const Aabb<D, T>& b) {
    return {detail::lesser(a.min, b.min), detail::greater(a.max, b.max)};
}

/// The least box that holds both.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> merge(const Aabb<D, T>& box, const Vec<D, T>& point) {
    return {detail::lesser(box.min, point), detail::greater(box.max, point)};
}

/// Moves every side outwards by `margin`, or inwards if it is negative.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> expand(const Aabb<D, T>& box, std::type_identity_t<T> margin) {
    return {box.min - margin, box.max + margin};
}

/// Whether no point of `part` is outside `box`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool contains(const Aabb<D, T>& box, const Aabb<D, T>& part) {
    bool inside = true;
    for (int k = 0; k < D; ++k) {
        inside &= box.min[k] <= part.min[k];
        inside &= part.max[k] <= box.max[k];
    }
    return inside;
}

/// The boundary counts as inside.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool contains(const Aabb<D, T>& box, const Vec<D, T>& point) {
    return contains(box, Aabb<D, T>{point, point});
}

namespace detail {

/// False for a NaN or inside-out box. An infinite side is in order.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_ordered(const Aabb<D, T>& box) {
    bool ordered = true;
    for (int k = 0; k < D; ++k) ordered &= box.min[k] <= box.max[k];
    return ordered;
}

/// Grows bounds by `growth` and by their rounding, so that no pair is culled that the narrow phase would accept.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> padded(const Aabb<D, T>& box, T growth) {
    T reach = greatest_component(greater(absolute(box.min), absolute(box.max)));
    if (!is_finite(reach)) [[unlikely]] {
        reach = 0;
        for (int k = 0; k < D; ++k)
            for (const T side : {box.min[k], box.max[k]}) reach = greater(is_finite(side) ? std::abs(side) : 0, reach);
    }
    constexpr T rounding = 4 * epsilon<T>;
    return expand(box, growth * (1 + rounding) + reach * rounding);
}

/// Whether two ordered boxes share a point.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool boxes_meet(const Aabb<D, T>& a, const Aabb<D, T>& b) {
    bool meet = true;
    for (int k = 0; k < D; ++k) {
        meet &= a.min[k] <= b.max[k];
        meet &= b.min[k] <= a.max[k];
    }
    return meet;
}

} // namespace detail
} // namespace graze
