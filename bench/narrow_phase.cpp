// One query on two posed shapes, or on a ray and a posed shape, with its whole answer.

#include "register_job.hpp"
#include "workloads/with_graze.hpp"

namespace bench::with_graze {
namespace {

/// The ray follows the centre of a swept ball.
template <int D, Kind Target>
std::unique_ptr<Job> raycasts() {
    return job<D, Target, Kind::ball>(Placement::swept, [](const auto& pair) {
        const graze::Ray<D> ray{pair.pose_b.position, graze::Vec<D>(pair.move), 1};
        return found_in(graze::raycast(ray, posed(*pair.a, pair.pose_a)));
    });
}

/// As a sweep, but the two shapes also trade orientations on the way.
template <int D, Kind A, Kind B>
std::unique_ptr<Job> impacts() {
    return job<D, A, B>(Placement::swept, [](const auto& pair) {
        const graze::Pose<D> end_a{pair.pose_a.position, pair.pose_b.rotation};
        const graze::Pose<D> end_b{pair.pose_b.position + graze::Vec<D>(pair.move), pair.pose_a.rotation};
        return found_in(graze::time_of_impact(*pair.b, pair.pose_b, end_b, *pair.a, pair.pose_a, end_a));
    });
}

[[maybe_unused]] const bool has_narrow_phase_rows = [] {
    for (std::size_t row = 0; row < std::size(pair_rows); ++row)
        register_job(std::string("narrow/") + pair_rows[row].name, [row] { return pair_row_job(row); });

    register_job("narrow/2d/ray-circle", raycasts<2, Kind::ball>);
    register_job("narrow/2d/ray-box", raycasts<2, Kind::box>);
    register_job("narrow/2d/ray-polygon8", raycasts<2, Kind::hull>);
    register_job("narrow/3d/ray-sphere", raycasts<3, Kind::ball>);
    register_job("narrow/3d/ray-box", raycasts<3, Kind::box>);
    register_job("narrow/3d/ray-capsule", raycasts<3, Kind::capsule>);
    register_job("narrow/3d/ray-cylinder", raycasts<3, Kind::cylinder>);
    register_job("narrow/3d/ray-hull32", raycasts<3, Kind::hull>);
    register_job("narrow/2d/impact-polygon8-box", impacts<2, Kind::hull, Kind::box>);
    register_job("narrow/3d/impact-hull32-capsule", impacts<3, Kind::hull, Kind::capsule>);
    return true;
}();

} // namespace
} // namespace bench::with_graze
