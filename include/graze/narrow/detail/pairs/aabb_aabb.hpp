#pragma once

#include <graze/narrow/detail/clip/contact_patch.hpp>
#include <graze/shapes/box.hpp>

namespace graze::detail {

/// For boxes that are apart on more than one axis, by `way`. They meet at a corner, or along an edge.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> diagonal_contact(Aabb<D, T> common, Vec<D, T> way, T margin) {
    const Vec<D, T> normal = unit_or(way, axis_vector<D, T>(0));
    const T depth = 0 - dot(normal, way);
    if (!(depth + margin >= 0)) return std::nullopt;
    const Vec<D, T> low = lesser(common.min, common.center());
    const Vec<D, T> high = greater(common.max, common.center());
    return make_contact<D, T>(normal, depth, [&](ContactPoints<D, T>& points) {
        points.push_back({low, depth, witness_id});
        points.push_back_if(high != low, {high, depth, contact_id(3, vertex_feature(0))});
    });
}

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
    if (component_sum(apart) > greatest_component(apart) + 2 * smallest<T>) [[unlikely]]
        return diagonal_contact<D, T>(common, greater(ahead, Vec<D, T>(0)) - greater(behind, Vec<D, T>(0)), margin);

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
