#pragma once

#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/shapes/half_space.hpp>

namespace graze::detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> half_space_contact(const HalfSpace<D, T>& ground,
                                                                          const ConvexProxy<D, T>& shape, T margin) {
    const HalfSpace<D, double> plane = normalized(ground);
    const auto depth_of = [&](const Wide<D>& p) { return plane.offset - dot(plane.normal, p) + shape.radius; };
    const Wide<D> lowest = shape.support(-plane.normal).point;
    const double depth = depth_of(lowest);
    const Extent extent = extent_of(shape);
    const double size = extent.half_width + shape.radius;
    const double slack = extent.rounding + 4 * epsilon<double> * (size + std::abs(plane.offset));
    const double least_depth = 0 - double{margin};
    if (!(depth >= least_depth - slack)) return std::nullopt;

    const double level = double{has_cap(shape) ? cap_level_share<T> : level_share<T>} * size + slack;
    ContactPatch<D, double> patch;
    const auto add = [&](bool wanted, const Wide<D>& p, std::uint32_t id) {
        const double own = depth_of(p);
        patch.add_if(wanted, p + plane.normal * (own / 2 - shape.radius), greater(own, least_depth), id);
    };
    Feature<D> side;
    find_feature(side, shape, -plane.normal, lowest, level);
    for (unsigned i = 0; i < side.count; ++i) {
        add(depth_of(side.point[i]) >= least_depth - level, side.point[i],
            contact_id(face_feature(0), vertex_feature(side.vertex[i])));
    }
    add(patch.count == 0 || !(patch.greatest_depth() >= depth - level), lowest, witness_id);

    return patch.reduce(Vec<D, T>(plane.normal), static_cast<T>(greater(depth, least_depth)), Wide<D>(0), level,
                        merge_share * size);
}

/// Half-spaces that face each other squarely have a depth. Any others overlap without end, and get the largest number.
template <int D, class T>
[[nodiscard]] MaybeManifold<D, T> kernel(const HalfSpace<D, T>& a, const HalfSpace<D, T>& b, T margin) {
    const HalfSpace<D, double> first = normalized(a);
    const HalfSpace<D, double> second = normalized(b);
    const Vec<D, T> normal(first.normal);
    const Wide<D> between = first.normal + second.normal;
    if (norm(between) <= 4 * double{epsilon<T>}) {
        const auto depth = static_cast<T>(first.offset + second.offset);
        if (depth < -margin) return std::nullopt;
        return single_contact<D, T>(normal, depth, normal * static_cast<T>((first.offset - second.offset) / 2));
    }
    // Any point that is in both.
    const double height = lesser(lesser(first.offset, second.offset), 0.0);
    const Wide<D> along = between - first.normal * dot(between, first.normal);
    const Wide<D> point = first.normal * height + along * (2 * height / norm_squared(between));
    return single_contact<D, T>(normal, largest<T>, Vec<D, T>(point));
}

#define GRAZE_DETAIL_HALF_SPACE_CODE(EMIT, D)                                                                          \
    EMIT MaybeManifold<D, float> half_space_contact(const HalfSpace<D, float>&, const ConvexProxy<D, float>&, float);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_HALF_SPACE_CODE)

} // namespace graze::detail
