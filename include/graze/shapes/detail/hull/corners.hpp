#pragma once

#include <graze/shapes/detail/hull/outline.hpp>
#include <graze/shapes/detail/hull/surface.hpp>

namespace graze::detail {

/// Smoothing moves nothing by more than this share of its width, so a thin plate or rod keeps its shape.
inline constexpr double smoothing_share = 1.0 / 8;

/// Marks enough corners of a convex ring that none of the others is over `tolerance` outside their outline.
template <class Point>
void mark_clear_corners(const ScratchList<Point>& ring, double tolerance, bool* is_marked) {
    const std::uint32_t count = ring.size();
    // Any point may be the least, along an edge that is straight but for rounding. Only a true corner is farthest.
    const std::uint32_t start =
        best_index(count, [&](std::uint32_t i) { return norm_squared(ring[i].at - ring[0].at); });
    const auto point = [&](std::uint32_t i) -> const Point& { return ring[(start + i) % count]; };
    double area = 0;
    for (std::uint32_t i = 2; i < count; ++i) area += exact_area(ring[0].at, ring[i - 1].at, ring[i].at);
    tolerance = lesser(tolerance, smoothing_share * area / greater(norm(point(0).at - ring[0].at), 1.0));

    std::uint32_t from = 0;
    std::uint32_t peak = 1; // Of the points between, the farthest from the chord. It only moves on.
    is_marked[point(0).index] = true;
    for (std::uint32_t to = 2; to <= count; ++to) {
        const Wide<2> chord = point(to).at - point(from).at;
        const auto height = [&](std::uint32_t i) { return exact_area(point(from).at, point(i).at, point(to).at); };
        while (peak + 1 < to && height(peak + 1) >= height(peak)) ++peak;
        const bool is_beside_chord =
            dot(point(from + 1).at - point(from).at, chord) > 0 && dot(point(to).at - point(to - 1).at, chord) > 0;
        if (is_beside_chord && height(peak) <= tolerance * norm(chord)) continue;
        from = to - 1;
        peak = to;
        is_marked[point(from).index] = true;
    }
}

/// Of marked points that edges join within `tolerance` of one of them, leaves only that one marked.
template <class Index>
void weld_marks(const HullSurface<Index>& surface, double tolerance, bool* is_marked, Scratch& scratch) {
    struct Corner {
        Index facet;
        Index point;
    };

    const auto& facets = surface.facets();
    bool* is_met = scratch.take_zeros<bool>(surface.point_count);
    ScratchList<Corner> pending(scratch, 8);
    const auto are_close = [&](Index a, Index b) {
        return norm_squared(surface.points[a] - surface.points[b]) <= squared(tolerance);
    };
    for (Index first = 0; first < facets.size(); ++first) {
        if (facets[first].is_removed) continue;
        for (unsigned edge = 0; edge < 3; ++edge) {
            const Index kept = facets[first].corner[edge];
            if (!is_marked[kept] || !are_close(kept, facets[first].corner[Quickhull<Index>::after(edge)]) ||
                std::exchange(is_met[kept], true))
                continue;
            for (pending.push_back({first, kept}); pending.size() > 0;) {
                const Corner hub = pending.pop_back();
                Index f = hub.facet;
                do {
                    const unsigned k = facets[f].edge_from(hub.point);
                    const Index other = facets[f].corner[Quickhull<Index>::after(k)];
                    if (are_close(other, kept) && !std::exchange(is_met[other], true)) {
                        is_marked[other] = false;
                        pending.push_back({f, other});
                    }
                    f = facets[f].neighbour[k];
                } while (f != hub.facet);
            }
        }
    }
}

/// By point: whether the faces need it. They can do without one that is within a flat side, along a straight edge
/// or on another corner, but for rounding. So each patch of level facets asks for the clear corners of its outline, and
/// no more. There must be a seed.
template <class Index>
[[nodiscard]] bool* needed_corners(const HullSurface<Index>& surface, Scratch& scratch) {
    const auto& facets = surface.facets();
    const double tolerance = surface.flatness.height / 2;
    bool* is_needed = scratch.take_zeros<bool>(surface.point_count);
    bool* is_taken = scratch.take_zeros<bool>(facets.size());
    Index* patch_of = scratch.take_zeros<Index>(surface.point_count); // The last that it was in, counted from 1.
    ScratchList<Index> pending(scratch, 16);
    ConvexOutline<Index> outline(scratch, 16);
    for (const auto& entry : surface.seeds()) {
        const Index seed = entry.facet;
        if (std::exchange(is_taken[seed], true)) continue;
        for (pending.push_back(seed); pending.size() > 0;) {
            const Index f = pending.pop_back();
            for (unsigned k = 0; k < 3; ++k) {
                const Index point = facets[f].corner[k];
                if (std::exchange(patch_of[point], seed + 1) != seed + 1)
                    outline.add(surface.points[point], point, surface.normal(seed));
                if (is_taken[facets[f].neighbour[k]] || !surface.may_cross(seed, f, k)) continue;
                is_taken[facets[f].neighbour[k]] = true;
                pending.push_back(facets[f].neighbour[k]);
            }
        }
        mark_clear_corners(outline.close(), tolerance, is_needed);
    }
    for (Index f = 0; f < facets.size(); ++f)
        if (!facets[f].is_removed && !is_taken[f])
            for (const Index point : facets[f].corner) is_needed[point] = true;

    const Index widest = surface.seeds()[0].facet;
    double thickness = 0;
    for (Index i = 0; i < surface.point_count; ++i)
        if (is_needed[i]) thickness = greater(thickness, -surface.height(widest, i));
    weld_marks(surface, lesser(tolerance, smoothing_share * thickness), is_needed, scratch);
    return is_needed;
}

/// Marks the points that are corners by any amount, however small: those with at least three edges that bend.
template <class Index>
void mark_exact_corners(const HullSurface<Index>& surface, bool* is_marked, Scratch& scratch) {
    const Wide<3>* points = surface.points;
    auto* bends = scratch.take_zeros<std::uint8_t>(surface.point_count);
    for (Index f = 0; f < surface.facets().size(); ++f) {
        if (surface.facets()[f].is_removed) continue;
        const Index* corner = surface.facets()[f].corner;
        for (unsigned k = 0; k < 3; ++k) {
            if (is_marked[corner[k]]) continue;
            const Wide<3>& apex = points[surface.apex_beyond(f, k)];
            if (exact_volume(points[corner[0]], points[corner[1]], points[corner[2]], apex) != 0)
                is_marked[corner[k]] = ++bends[corner[k]] == 3;
        }
    }
}

} // namespace graze::detail
