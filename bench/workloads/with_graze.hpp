#pragma once

#include "pairs.hpp"

#include <graze/graze.hpp>

#include <cmath>

// The workloads in graze's types.

namespace bench::with_graze {

template <int D, Kind K>
auto to_shape(const Shape& shape) {
    using Vec = graze::Vec<D>;
    if constexpr (K == Kind::ball) return graze::Ball<D>{Vec(0), shape.radius};
    else if constexpr (K == Kind::capsule) return graze::Capsule<D>{Vec(-shape.half), Vec(shape.half), shape.radius};
    else if constexpr (K == Kind::box) return graze::Obb<D>{Vec(0), Vec(shape.half), {}};
    else if constexpr (K == Kind::cylinder) return graze::Cylinder{-shape.half, shape.half, shape.radius};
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

/// As `pair_job`, with the conversions filled in.
template <int D, Kind A, Kind B, class Query>
std::unique_ptr<Job> job(Placement placement, Query query) {
    const auto place = [](const auto&, const Pose& pose) { return to_pose<D>(pose); };
    return pair_job({"", D, A, B, placement}, to_shape<D, A>, to_shape<D, B>, place, query);
}

/// For `pair_rows[row]`.
std::unique_ptr<Job> pair_row_job(std::size_t row);

} // namespace bench::with_graze
