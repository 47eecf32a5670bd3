#pragma once

#include <graze/narrow/detail/clip/box_face.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/narrow/detail/pairs/sliver.hpp>
#include <graze/shapes/box.hpp>

namespace graze::detail {

/// The separating axis test on all 13 axes in the frame of the box, then clipping. The normal is from the box.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> box_triangle_contact(const Obb<3, T>& box,
                                                                           const Triangle<3, T>& triangle, T margin) {
    using L = Packed<T>;
    const PackedRotation<T> frame(box.rotation);
    const L center = pack(box.center);
    const L half = pack(box.half_extents);
    L rows[3];
    L columns[3];
    frame.get_matrix(rows, columns);
    const auto in_box = [&](const Vec<3, T>& p) GRAZE_DETAIL_LAMBDA {
        return rows[0] * (L(p.x) - box.center.x) + rows[1] * (L(p.y) - box.center.y) +
               rows[2] * (L(p.z) - box.center.z);
    };
    const L corners[3] = {in_box(triangle.a), in_box(triangle.b), in_box(triangle.c)};
    const L low = lesser(lesser(corners[0], corners[1]), corners[2]);
    const L high = greater(greater(corners[0], corners[1]), corners[2]);
    const T rounding = dot(half + greater(high, -low), L(epsilon<T>)).first();
    const auto parts_them = [&](L gap) GRAZE_DETAIL_LAMBDA { return (gap <= L(margin + rounding)).bits() != 15; };
    if (parts_them(greater(low, -high) - half)) return std::nullopt;

    const L edges[4] = {corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2], L(0)};
    L area = cross(edges[0], edges[1]);
    const T longest_squared = greater(dot(edges[0], edges[0]), dot(edges[1], edges[1])).first();
    const bool is_sliver = !(dot(area, area).first() > squared(longest_squared / sliver_aspect<T>) + smallest<T>);
    if (is_sliver) [[unlikely]] {
        area = frame.transposed_times(pack(sliver_area(triangle)));
        if (!(dot(area, area).first() > squared(longest_squared / needle_aspect<T>) + smallest<T>))
            return contact_by_gjk(box, triangle, margin);
    }
    const L area_squared = dot(area, area);

    // Each group has the gaps on the positive and on the negative side: the triangle's plane, the box's faces, and each
    // edge of the triangle with the box's three axes.
    const L no_axis(-largest<T>);
    const auto is_axis = L::of(T(0), T(0), T(0), T(1)) < T(1);
    L ahead[5];
    L behind[5];
    const L reach = dot(absolute(area), half);
    const L height = dot(area, corners[0]);
    ahead[0] = (height - reach) / root(area_squared);
    behind[0] = (-height - reach) / root(area_squared);
    if (parts_them(greater(ahead[0], behind[0]))) return std::nullopt;
    ahead[1] = select(is_axis, low - half, no_axis);
    behind[1] = select(is_axis, -high - half, no_axis);
    const auto back = [](L v) GRAZE_DETAIL_LAMBDA { return v.template shuffled<2, 0, 1, 3>(); };
    for (int j = 0; j < 3; ++j) {
        const L e = edges[j];
        const L on_edge = cross(e, corners[j]);
        const L opposite = cross(e, corners[(j + 2) % 3]);
        const L box_reach = absolute(cycled(e)) * back(half) + absolute(back(e)) * cycled(half);
        const L length_squared = cycled(e * e) + back(e * e);
        const auto usable = length_squared > T(1e-30);
        const L scale = L(1) / root(length_squared);
        ahead[2 + j] = select(usable, (lesser(on_edge, opposite) - box_reach) * scale, no_axis);
        behind[2 + j] = select(usable, (-greater(on_edge, opposite) - box_reach) * scale, no_axis);
    }
    L gaps[5];
    for (int i = 0; i < 5; ++i) gaps[i] = greater(ahead[i], behind[i]);
    const L others = greater(greater(gaps[1], gaps[2]), greater(gaps[3], gaps[4]));

    if (parts_them(others)) return std::nullopt;

    // The triangle's own normal wins a tie, so that a box on a floor gets the same one from every triangle.
    const T size = lesser(half.greatest(), (high - low).greatest()).first();
    const T level = level_share<T> * size;
    const T slack = level + 2 * rounding;
    L axis = area ^ sign_bit(height);
    T separation = gaps[0].first();
    if (const L best = others.greatest(); best.first() > separation + level + rounding / 2) {
        unsigned ties = 0;
        unsigned negative = 0;
        for (int i = 1; i < 5; ++i) {
            ties |= (gaps[i] >= best).bits() << (4 * i - 4);
            negative |= (behind[i] > ahead[i]).bits() << (4 * i - 4);
        }
        const auto index = static_cast<unsigned>(std::countr_zero(ties | 1U << 14));
        const L own = unit_axis<T>(index % 4);
        axis = (index < 4 ? own : cross(own, edges[index / 4 - 1])) * (1 - 2 * static_cast<T>(negative >> index & 1));
        separation = best.first();
    }

    BoxFace<T> face(half, axis, longest_axis(axis));
    const Numbers<T> points[3] = {Numbers<T>(corners[0]), Numbers<T>(corners[1]), Numbers<T>(corners[2])};
    const auto across = [&](unsigned k) GRAZE_DETAIL_LAMBDA {
        return L::of(points[0][k], points[1][k], points[2][k], points[0][k]);
    };
    const L beyond = across(face.k) - face.side;
    const L start[3] = {across(face.x) - lane<0>(face.slide) * beyond, across(face.y) - lane<1>(face.slide) * beyond,
                        -lane<2>(face.slide) * beyond};
    const L way[3] = {cycled(start[0]) - start[0], cycled(start[1]) - start[1], cycled(start[2]) - start[2]};
    face.cut_edges(start, way, 7, slack);

    // Seen nearly edge on, the triangle has no inside to speak of.
    const L x = face.corners_x() - lane<0>(start[0]);
    const L y = face.corners_y() - lane<0>(start[1]);
    const L per_area = L(1) / (lane<2>(way[0]) * lane<0>(way[1]) - lane<0>(way[0]) * lane<2>(way[1]));
    const L second = (y * lane<2>(way[0]) - x * lane<2>(way[1])) * per_area;
    const L third = (y * lane<0>(way[0]) - x * lane<0>(way[1])) * per_area;
    const auto has_inside = dot(area, axis) * dot(area, axis) > area_squared * dot(axis, axis) * T(0.04);
    const unsigned covered = (has_inside & (lesser(second, third) >= T(0)) & (second + third <= T(1))).bits();
    face.cover_corners(lane<0>(start[2]) + second * lane<0>(way[2]) - third * lane<2>(way[2]), covered);

    const T depth = greater(0 - separation, 0 - margin);
    // The weights of a point in a sliver are too rounded to give its depth.
    if (!face.reaches(depth - 2 * slack) || (is_sliver && covered != 0)) [[unlikely]]
        return contact_by_gjk(box, triangle, margin);
    return face.contact(frame, center, depth, margin, slack, size, 0);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE GRAZE_DETAIL_FLATTEN MaybeManifold<3, T> kernel(const Triangle<3, T>& a,
                                                                                   const Obb<3, T>& b, T margin) {
    MaybeManifold<3, T> found = box_triangle_contact(b, a, margin);
    if (found) flip(*found);
    return found;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE MaybeManifold<3, T> kernel(const Triangle<3, T>& a, const Aabb<3, T>& b, T margin) {
    return kernel(a, as_obb(b), margin);
}

} // namespace graze::detail
