// What a PairCache saves on two hulls that rest face to face.

#include "register_job.hpp"
#include "workloads/with_graze.hpp"

namespace bench::with_graze {
namespace {

/// How far a body that a solver holds at rest still moves in a frame, in lengths and in radians.
constexpr float jitter = 1e-4f;

struct Resting {
    graze::ConvexHull a, b;
    graze::Pose3 pose_a, pose_b;
    graze::Pose3 rest; ///< Of `b`, without jitter.
    graze::PairCache3 cache;
};

glm::vec3 face_center(const graze::ConvexHull& hull, std::size_t face) {
    glm::vec3 sum(0);
    for (const std::uint32_t vertex : hull.face(face)) sum += hull.vertices()[vertex];
    return sum / static_cast<float>(hull.face(face).size());
}

std::vector<Resting> resting_pairs() {
    const auto pool = converted(shape_pool(3, Kind::hull), to_shape<3, Kind::hull>);
    support::Random random(1);
    std::vector<Resting> pairs;
    while (pairs.size() < pair_count) {
        const graze::ConvexHull &a = pool[random.below(pool_size)], &b = pool[random.below(pool_size)];
        const std::size_t face_a = random.below(a.face_count()), face_b = random.below(b.face_count());
        const glm::vec3 normal = a.face_normal(face_a);
        const graze::Rotation3 turn = graze::Rotation3::from_axis_angle(normal, random.between(0.0f, support::tau)) *
                                      graze::Rotation3(glm::quat(b.face_normal(face_b), -normal));
        const glm::vec3 meeting = face_center(a, face_a) - normal * random.between(0.005f, 0.02f);
        const graze::Pose3 pose_a{random.in_cube<3>(-20, 20), random.rotation<3>()};
        const graze::Pose3 pose_b = pose_a * graze::Pose3{meeting - turn * face_center(b, face_b), turn};
        pairs.push_back({a, b, pose_a, pose_b, pose_b, {}});
    }
    return pairs;
}

constexpr auto cold = [](const Resting& pair) {
    return found_in(graze::collide(graze::at(pair.a, pair.pose_a), graze::at(pair.b, pair.pose_b)));
};

constexpr auto cached = [](Resting& pair) {
    return found_in(graze::collide(graze::at(pair.a, pair.pose_a), graze::at(pair.b, pair.pose_b), pair.cache));
};

void shake(Resting& pair, support::Random& random) {
    pair.pose_b = pair.rest * graze::Pose3{random.in_cube<3>(-jitter, jitter), random.rotation<3>(jitter)};
}

[[maybe_unused]] const bool has_resting_pairs_rows = [] {
    register_job("narrow/3d/resting-hull32-cold", [] { return case_job(resting_pairs(), cold); });
    register_job("narrow/3d/resting-hull32-cached-still", [] { return case_job(resting_pairs(), cached); });
    register_job("narrow/3d/resting-hull32-cached-jitter", [] { return case_job(resting_pairs(), cached, shake); });
    return true;
}();

} // namespace
} // namespace bench::with_graze
