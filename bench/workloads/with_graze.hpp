#pragma once

#include "level_rows.hpp"
#include "pairs.hpp"

#include <graze/graze.hpp>

#include <cmath>
#include <functional>

// The workloads in graze's types.

namespace bench::with_graze {

template <int D, Kind K>
auto to_shape(const Shape& shape) {
    using Vec = graze::Vec<D>;
    if constexpr (K == Kind::ball) return graze::Ball<D>{Vec(0), shape.radius};
    else if constexpr (K == Kind::capsule) return graze::Capsule<D>{Vec(-shape.half), Vec(shape.half), shape.radius};
    else if constexpr (K == Kind::box) return graze::Obb<D>{Vec(0), Vec(shape.half), {}};
    else if constexpr (K == Kind::cylinder) return graze::Cylinder{-shape.half, shape.half, shape.radius};
    else if constexpr (K == Kind::rounded_hull) return graze::rounded(to_shape<D, Kind::hull>(shape), shape.radius);
    else return *graze::Hull<D>::from_points(converted(shape.points, [](const glm::vec3& p) { return Vec(p); }));
}

template <int D>
graze::Pose<D> to_pose(const Pose& pose) {
    if constexpr (D == 3) return {pose.position, graze::Rotation3(pose.rotation)};
    else
        return {graze::Vec2(pose.position),
                graze::Rotation2::from_angle(2 * std::atan2(pose.rotation.z, pose.rotation.w))};
}

/// A centred ball or box is placed through its own fields, as a user would place it, and any other shape by `at`.
template <class S, int D>
auto posed(const S& shape, const graze::Pose<D>& pose) {
    return graze::at(shape, pose);
}
template <int D>
graze::Ball<D> posed(const graze::Ball<D>& ball, const graze::Pose<D>& pose) {
    return {pose.position, ball.radius};
}
template <int D>
graze::Obb<D> posed(const graze::Obb<D>& box, const graze::Pose<D>& pose) {
    return {pose.position, box.half_extents, pose.rotation};
}

template <int D>
Found found_in(const std::optional<graze::Manifold<D>>& manifold) {
    if (!manifold) return {};
    keep(*manifold);
    return {static_cast<int>(manifold->points.size()), manifold->depth};
}

template <int D>
Found found_in(const std::optional<graze::Hit<D>>& hit) {
    if (!hit) return {};
    keep(*hit);
    return {1, hit->t};
}

template <int D>
Found found_in(const graze::Separation<D>& gap) {
    keep(gap);
    return {1, gap.distance};
}

graze::TriangleMesh to_mesh(const Soup& soup, std::pmr::memory_resource* memory = nullptr);
graze::HeightField terrain();

struct Row {
    const char* name;
    std::function<std::unique_ptr<Job>()> make;
};

/// For `pair_rows` and `cloud_rows`.
std::vector<Row> shape_jobs();

/// For `level_rows`.
std::vector<Row> level_jobs();

} // namespace bench::with_graze
