#pragma once

#include <graze/shapes/detail/hull/data.hpp>
#include <graze/shapes/detail/hull/quickhull.hpp>

namespace graze::detail {

/// A hull as indices into the points that it was built from.
template <int D>
struct HullPlan {
    explicit HullPlan(std::pmr::memory_resource* memory)
        : corners(memory), face_starts(1, 0, memory), face_corners(memory), normals(memory) {}

    Indices corners;
    Indices face_starts;
    Indices face_corners;
    std::pmr::vector<Wide<D>> normals;

    void add_face(const Indices& ring, const Wide<D>& normal) {
        face_corners.insert(face_corners.end(), ring.begin(), ring.end());
        face_starts.push_back(static_cast<std::uint32_t>(face_corners.size()));
        normals.push_back(unit_or(normal, axis_vector<D, double>(0)));
    }
};

/// The index below `count` that scores highest; the first of equals.
template <class Score>
[[nodiscard]] std::uint32_t best_index(std::size_t count, Score score) {
    std::uint32_t best = 0;
    double highest = -largest<double>;
    for (std::uint32_t i = 0; i < count; ++i) {
        const double value = score(i);
        if (value > highest) {
            highest = value;
            best = i;
        }
    }
    return best;
}

/// Gathers the triangles of a solid hull into faces. A face grows from the largest triangle left, and takes in the
/// neighbours that lie within `flatness` of that triangle's plane, so errors do not add up along a gentle curve.
GRAZE_DETAIL_ON_DEMAND
void merge_facets(const std::pmr::vector<Wide<3>>& points, const std::pmr::vector<Quickhull::Facet>& facets,
                  double flatness, HullPlan<3>& plan, std::pmr::memory_resource* memory) {
    std::pmr::vector<Wide<3>> areas(facets.size(), Wide<3>(0), memory);
    Indices order(memory);
    for (std::uint32_t f = 0; f < facets.size(); ++f) {
        if (facets[f].removed) continue;
        areas[f] = exact_normal(points[facets[f].corner[0]], points[facets[f].corner[1]], points[facets[f].corner[2]]);
        order.push_back(f);
    }
    std::sort(order.begin(), order.end(), [&](std::uint32_t f, std::uint32_t g) {
        const double first = component_sum(absolute(areas[f]));
        const double second = component_sum(absolute(areas[g]));
        return first != second ? first > second : f < g;
    });

    std::pmr::vector<bool> taken(facets.size(), false, memory);
    Indices members(memory);
    Indices ring(memory);
    for (const std::uint32_t seed : order) {
        if (taken[seed]) continue;
        const Wide<3> normal = unit_or(areas[seed], Wide<3>(0));
        const Wide<3> origin = points[facets[seed].corner[0]];
        const auto is_level = [&](std::uint32_t i) { return std::abs(dot(points[i] - origin, normal)) <= flatness; };
        taken[seed] = true;
        members.assign(1, seed);
        ring.clear();
        for (std::size_t i = 0; i < members.size(); ++i) {
            const Quickhull::Facet& facet = facets[members[i]];
            ring.insert(ring.end(), facet.corner.begin(), facet.corner.end());
            for (const std::uint32_t f : facet.neighbour) {
                if (taken[f] || dot(areas[f], normal) < 0) continue;
                if (!std::all_of(facets[f].corner.begin(), facets[f].corner.end(), is_level)) continue;
                taken[f] = true;
                members.push_back(f);
            }
        }
        keep_outline_facing(ring, points.data(), normal);
        plan.add_face(ring, normal);
    }
}

/// Lists the corners of the triangles, except those within a flat side or along a straight edge: a true corner has
/// at least three edges that bend.
GRAZE_DETAIL_ON_DEMAND
void find_corners(const std::pmr::vector<Wide<3>>& points, const std::pmr::vector<Quickhull::Facet>& facets,
                  HullPlan<3>& plan, std::pmr::memory_resource* memory) {
    Indices bends(points.size(), 0, memory);
    for (const Quickhull::Facet& f : facets) {
        if (f.removed) continue;
        const auto is_below = [&](std::uint32_t i) {
            return exact_volume(points[f.corner[0]], points[f.corner[1]], points[f.corner[2]], points[i]) != 0;
        };
        for (std::size_t k = 0; k < 3; ++k) {
            const auto& other = facets[f.neighbour[k]].corner;
            if (std::any_of(other.begin(), other.end(), is_below)) ++bends[f.corner[k]];
        }
    }
    for (const std::uint32_t i : plan.face_corners) bends[i] += 3;
    for (std::uint32_t i = 0; i < points.size(); ++i)
        if (bends[i] >= 3) plan.corners.push_back(i);
}

GRAZE_DETAIL_ON_DEMAND
void plan_hull(const std::pmr::vector<Wide<3>>& points, double flatness, HullPlan<3>& plan,
               std::pmr::memory_resource* memory) {
    const std::size_t count = points.size();
    const auto farthest_from = [&](std::uint32_t from) {
        return best_index(count, [&](std::uint32_t i) { return norm_squared(points[i] - points[from]); });
    };
    const std::uint32_t a = farthest_from(0);
    const std::uint32_t b = farthest_from(a);
    const auto normal_with = [&](std::uint32_t i) { return exact_normal(points[a], points[b], points[i]); };
    const std::uint32_t c = best_index(count, [&](std::uint32_t i) { return norm_squared(normal_with(i)); });
    if (normal_with(c) == Wide<3>(0)) {
        plan.corners.push_back(a);
        if (points[a] != points[b]) plan.corners.push_back(b);
        return;
    }

    const auto volume_with = [&](std::uint32_t i) { return exact_volume(points[a], points[b], points[c], points[i]); };
    const std::uint32_t d = best_index(count, [&](std::uint32_t i) { return std::abs(volume_with(i)); });
    if (volume_with(d) == 0) {
        for (std::uint32_t i = 0; i < count; ++i) plan.corners.push_back(i);
        keep_outline_facing(plan.corners, points.data(), normal_with(c));
        plan.add_face(plan.corners, normal_with(c));
        plan.add_face(Indices(plan.corners.rbegin(), plan.corners.rend(), memory), -normal_with(c));
        return;
    }

    const Quickhull hull(points, volume_with(d) < 0 ? std::array{a, b, c, d} : std::array{b, a, c, d});
    merge_facets(points, hull.facets(), flatness, plan, memory);
    find_corners(points, hull.facets(), plan, memory);
}

GRAZE_DETAIL_ON_DEMAND
void plan_hull(const std::pmr::vector<Wide<2>>& points, double /*flatness*/, HullPlan<2>& plan,
               std::pmr::memory_resource* /*memory*/) {
    for (std::uint32_t i = 0; i < points.size(); ++i) plan.corners.push_back(i);
    keep_outline(plan.corners, [&](std::uint32_t i) { return points[i]; });
    for (std::size_t i = 0; i < plan.corners.size(); ++i) {
        const Wide<2> edge = points[plan.corners[(i + 1) % plan.corners.size()]] - points[plan.corners[i]];
        plan.normals.push_back(unit_or(-perpendicular(edge), Wide<2>(1, 0)));
    }
}

/// Fills `hull` from at least one finite point.
template <int D, class T>
void build_hull(const std::pmr::vector<Vec<D, T>>& cloud, HullData<D, T>& hull, std::pmr::memory_resource* memory) {
    auto box = Aabb<D, double>::empty();
    for (const Vec<D, T>& p : cloud) box = merge(box, Wide<D>(p));
    const Lattice<D> lattice(box);
    std::pmr::vector<Wide<D>> points(memory);
    points.reserve(cloud.size());
    for (const Vec<D, T>& p : cloud) points.push_back(lattice.snap(Wide<D>(p)));

    // Faces merge if they are flat to the rounding of their coordinates, but never beyond a small share of the hull.
    // Points that were rotated into place also carry rounding in proportion to the hull's size.
    const double reach = greatest_component(greater(absolute(box.min), absolute(box.max)));
    const double rounding = 4 * double{epsilon<T>} * (reach + greatest_component(box.size()));
    const double flatness = lesser(rounding, 1e-4 * greatest_component(box.size()));
    HullPlan<D> plan(memory);
    plan_hull(points, flatness * lattice.steps_per_unit() + 4, plan, memory);

    Indices vertex_of(cloud.size(), 0, memory);
    hull.vertices.reserve(plan.corners.size());
    for (const std::uint32_t i : plan.corners) {
        vertex_of[i] = static_cast<std::uint32_t>(hull.vertices.size());
        hull.vertices.push_back(cloud[i]);
    }
    hull.index_vertices();
    hull.face_count = static_cast<std::uint32_t>(plan.normals.size());
    pack_blocks(hull.normals, hull.face_count, [&](std::size_t i) { return Vec<D, T>(plan.normals[i]); });
    if constexpr (D == 3) {
        hull.face_starts = plan.face_starts;
        hull.face_vertices = plan.face_corners;
        for (std::uint32_t& i : hull.face_vertices) i = vertex_of[i];
    }
}

} // namespace graze::detail
