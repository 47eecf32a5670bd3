#pragma once

#include <graze/narrow/general.hpp>
#include <graze/shapes/box.hpp>

namespace graze::detail {

/// Compares the sides as they are given, so tiles that share a side touch whatever its coordinate.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<D, T> kernel(const Aabb<D, T>& a, const Aabb<D, T>& b, T margin) {
    const Vec<D, T> ahead = b.min - a.max;
    const Vec<D, T> behind = a.min - b.max;
    const Vec<D, T> gaps = greater(ahead, behind);
    const int axis = greatest_axis(gaps);
    if (!(greatest_component(gaps) <= margin)) return std::nullopt;

    // The box that the two share. On an axis where they are apart it is inside out, and spans the gap.
    const Aabb<D, T> common{greater(a.min, b.min), lesser(a.max, b.max)};
    const Vec<D, T> apart = greater(gaps, Vec<D, T>(0));
    if (component_sum(apart) > greatest_component(apart)) [[unlikely]]
        return contact_by_search(a, b, margin);

    const bool forward = ahead[axis] >= behind[axis];
    MaybeManifold<D, T> found(std::in_place, Blank{});
    found->normal = axis_vector<D, T>(axis, forward ? 1 : -1);
    found->depth = 0 - gaps[axis];
    for (std::uint32_t corner = 0; corner < 1U << (D - 1); ++corner) {
        Vec<D, T> position(forward ? a.max[axis] / 2 + b.min[axis] / 2 : a.min[axis] / 2 + b.max[axis] / 2);
        bool distinct = true;
        for (int i = 1; i < D; ++i) {
            const int k = (axis + i) % D;
            const bool high = (corner >> (i - 1) & 1) != 0;
            position[k] = high ? common.max[k] : common.min[k];
            distinct &= !high || common.max[k] > common.min[k];
        }
        const std::uint32_t feature = vertex_feature(static_cast<std::uint32_t>(axis) * 4 + corner);
        found->points.push_back_if(distinct, {position, found->depth, contact_id(feature, feature)});
    }
    return found;
}

} // namespace graze::detail
