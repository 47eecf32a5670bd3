#pragma once

#include <graze/shapes/detail/hull/lattice.hpp>

#include <cstdint>

namespace graze::detail {

/// A point, segment, triangle or tetrahedron that spans as much as a cloud does.
struct SpanningSimplex {
    int count;               ///< Of its corners.
    std::uint32_t corner[4]; ///< The last lies below the triangle of the others.
};

/// The index below `count` that scores highest; the first of equals.
template <class Score>
[[nodiscard]] std::uint32_t best_index(std::uint32_t count, Score score) {
    std::uint32_t best = 0;
    double highest = -largest<double>;
    for (std::uint32_t i = 0; i < count; ++i) {
        const double value = score(i);
        if (value > highest) [[unlikely]] {
            highest = value;
            best = i;
        }
    }
    return best;
}

/// A large one, of lattice points. Rounded sizes choose the corners, unless their choice turns out to add nothing.
template <class Index>
[[nodiscard]] SpanningSimplex spanning_simplex(const Wide<3>* points, Index count) {
    const auto farthest_from = [&](Index from) {
        return best_index(count, [&](Index i) { return norm_squared(points[i] - points[from]); });
    };
    const Index a = farthest_from(0);
    const Index b = farthest_from(a);
    if (points[a] == points[b]) return {1, {a}};

    const Wide<3> edge = points[b] - points[a];
    const auto area_with = [&](Index i) { return norm_squared(exact_normal(points[a], points[b], points[i])); };
    Index c = best_index(count, [&](Index i) { return norm_squared(cross(edge, points[i] - points[a])); });
    if (area_with(c) == 0) c = best_index(count, area_with);
    if (area_with(c) == 0) return {2, {a, b}};

    const Wide<3> normal = exact_normal(points[a], points[b], points[c]);
    const auto volume_with = [&](Index i) { return exact_volume(points[a], points[b], points[c], points[i]); };
    Index d = best_index(count, [&](Index i) { return std::abs(dot(normal, points[i] - points[a])); });
    if (volume_with(d) == 0) d = best_index(count, [&](Index i) { return std::abs(volume_with(i)); });
    if (volume_with(d) == 0) return {3, {a, b, c}};
    return volume_with(d) < 0 ? SpanningSimplex{4, {a, b, c, d}} : SpanningSimplex{4, {b, a, c, d}};
}

} // namespace graze::detail
