#pragma once

#include <graze/composite/detail/slide.hpp>

namespace graze::detail {

/// Calls `visit(lane)`, nearest first, for those of eight triangles that a slide may meet by `limit`, which a visit may
/// lower. `corners(k)` gives x, y and z of their first corners, then of their second and third. False if `visit` was.
///
/// It tries their bounds, their planes, and the planes through their edges that hold the way. Few that pass are missed.
template <class T, std::invocable<int> Corners, std::predicate<std::uint32_t> Visit>
GRAZE_DETAIL_INLINE bool slide_through_triangles(const Slide<3, T>& slide, const Corners& corners, unsigned used,
                                                 const double& limit, const Visit& visit) {
    using L = Lanes<T, 8>;
    const auto sides = [&](int k) GRAZE_DETAIL_LAMBDA {
        return k < 3 ? lesser(lesser(corners(k), corners(k + 3)), corners(k + 6))
                     : greater(greater(corners(k - 3), corners(k)), corners(k + 3));
    };
    L first;
    unsigned lanes = slide.entries(sides, static_cast<T>(limit), first) & used;
    if (lanes == 0) return true;

    struct Vectors {
        L x, y, z;
    } from[3];
    for (int i = 0; i < 3; ++i)
        from[i] = {corners(3 * i) - slide.center.x, corners(3 * i + 1) - slide.center.y,
                   corners(3 * i + 2) - slide.center.z};
    const auto along = [](const Vectors& u, const auto& v)
                           GRAZE_DETAIL_LAMBDA { return u.x * v.x + u.y * v.y + u.z * v.z; };
    const auto across = [](const Vectors& u, const auto& v) GRAZE_DETAIL_LAMBDA {
        return Vectors{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    };
    const auto edge = [&](int i) GRAZE_DETAIL_LAMBDA {
        const Vectors& to = from[(i + 1) % 3];
        return Vectors{to.x - from[i].x, to.y - from[i].y, to.z - from[i].z};
    };
    const L radius =
        L(slide.radius) + (sides(3) - sides(0) + sides(4) - sides(1) + sides(5) - sides(2)) * (16 * epsilon<T>);

    // Any direction may prove a gap, however rounded it is, since all three corners are measured along it.
    for (int i = 0; i < 4 && lanes != 0; ++i) {
        const Vectors axis = i == 0 ? across(edge(0), edge(1)) : across(edge(i - 1), slide.way);
        const L reach = absolute(along(axis, slide.spans.column[0])) + absolute(along(axis, slide.spans.column[1])) +
                        absolute(along(axis, slide.spans.column[2])) + root(along(axis, axis) + smallest<T>) * radius;
        const L rate = along(axis, slide.way);
        const L a = along(axis, from[0]) ^ sign_bit(rate);
        const L b = along(axis, from[1]) ^ sign_bit(rate);
        const L c = along(axis, from[2]) ^ sign_bit(rate);
        const L gap = lesser(lesser(a, b), c) - reach;
        const L beyond = greater(greater(a, b), c) + reach;
        if (i == 0) first = greater(gap / (absolute(rate) + smallest<T>), first);
        lanes &= ~((gap > absolute(rate) * static_cast<T>(limit)) | (beyond < absolute(rate) * first)).bits();
    }

    T times[8];
    first.store(times);
    while (lanes != 0) {
        auto nearest = static_cast<std::uint32_t>(std::countr_zero(lanes));
        for (unsigned rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1) {
            const auto lane = static_cast<std::uint32_t>(std::countr_zero(rest));
            nearest = times[lane] < times[nearest] ? lane : nearest;
        }
        if (double{times[nearest]} > limit) break;
        if (!visit(nearest)) return false;
        lanes ^= 1U << nearest;
    }
    return true;
}

} // namespace graze::detail
