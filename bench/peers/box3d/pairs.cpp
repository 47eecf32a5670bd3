// The 3D pairs and hulls on Box3D, with cold caches. Its sweeps and times of impact stop within 0.005 of touching.

#include "convert.hpp"

#include <peers/race.hpp>
#include <workloads/pairs.hpp>

namespace bench::with_box3d {
namespace {

void collide(b3LocalManifold* out, int room, const b3Capsule& a, const b3Capsule& b, const b3Transform& b_in_a) {
    b3CollideCapsules(out, room, &a, &b, b_in_a);
}
void collide(b3LocalManifold* out, int room, const Hull& a, const b3Sphere& b, const b3Transform& b_in_a) {
    b3SimplexCache cold{};
    b3CollideHullAndSphere(out, room, a.get(), &b, b_in_a, &cold);
}
void collide(b3LocalManifold* out, int room, const Hull& a, const b3Capsule& b, const b3Transform& b_in_a) {
    b3SimplexCache cold{};
    b3CollideHullAndCapsule(out, room, a.get(), &b, b_in_a, &cold);
}
void collide(b3LocalManifold* out, int room, const Hull& a, const Hull& b, const b3Transform& b_in_a) {
    b3SATCache cold{};
    b3CollideHulls(out, room, a.get(), b.get(), b_in_a, &cold);
}

template <class A, class B>
Found contacts_of(const A& a, const b3Transform& pose_a, const B& b, const b3Transform& pose_b) {
    if constexpr (requires { collide(nullptr, 0, a, b, pose_a); })
        return manifold_in(pose_a, [&](b3LocalManifold* out, int room) {
            collide(out, room, a, b, b3InvMulTransforms(pose_a, pose_b));
        });
    else return contacts_of(b, pose_b, a, pose_a);
}

constexpr auto contacts = [](const auto& pair) { return contacts_of(*pair.a, pair.pose_a, *pair.b, pair.pose_b); };

b3CastOutput cast_ray(const b3Sphere& s, const b3RayCastInput& ray) { return b3RayCastSphere(&s, &ray); }
b3CastOutput cast_ray(const b3Capsule& s, const b3RayCastInput& ray) { return b3RayCastCapsule(&s, &ray); }
b3CastOutput cast_ray(const Hull& s, const b3RayCastInput& ray) { return b3RayCastHull(s.get(), &ray); }

Found found_in(const b3Transform& frame, const b3CastOutput& output) {
    if (!output.hit) return {};
    keep(b3TransformPoint(frame, output.point));
    keep(b3RotateVector(frame.q, output.normal));
    return {1, output.fraction};
}

constexpr auto raycast = [](const auto& pair) {
    const b3Transform& frame = pair.pose_a;
    return found_in(frame, cast_ray(*pair.a, {b3InvTransformPoint(frame, pair.pose_b.p),
                                              b3InvRotateVector(frame.q, to_vec(pair.move)), 1}));
};

constexpr auto distance = [](const auto& pair) {
    const b3DistanceInput input{proxy_of(*pair.a), proxy_of(*pair.b), b3InvMulTransforms(pair.pose_a, pair.pose_b),
                                false};
    b3SimplexCache cold{};
    const b3DistanceOutput output = b3ShapeDistance(&input, &cold, nullptr, 0);
    keep(b3TransformPoint(pair.pose_a, output.pointA));
    keep(b3TransformPoint(pair.pose_a, output.pointB));
    return Found{1, output.distance};
};

constexpr auto sweep = [](const auto& pair) {
    const b3Transform b_in_a = b3InvMulTransforms(pair.pose_a, pair.pose_b);
    const b3Vec3 move = b3InvRotateVector(pair.pose_a.q, to_vec(pair.move));
    const b3ShapeCastPairInput input{proxy_of(*pair.a), proxy_of(*pair.b), b_in_a, move, 1, false};
    return found_in(pair.pose_a, b3ShapeCast(&input));
};

b3Sweep motion(const b3Transform& from, const b3Transform& to) { return {{0, 0, 0}, from.p, to.p, from.q, to.q}; }

constexpr auto impact = [](const auto& pair) {
    const b3TOIInput input{proxy_of(*pair.a), proxy_of(*pair.b), motion(pair.pose_a, pair.end_a),
                           motion(pair.pose_b, pair.end_b), 1};
    const b3TOIOutput output = b3TimeOfImpact(&input);
    return output.state == b3_toiStateSeparated ? Found{} : Found{1, output.fraction};
};

template <std::size_t Index>
std::unique_ptr<Job> pair_row_job() {
    constexpr PairRow row = pair_rows[Index];
    constexpr auto a = to_shape<row.a>;
    constexpr auto b = to_shape<row.b>;
    if constexpr (row.placement == Placement::ray) return pair_job(row, a, b, place, raycast);
    else if constexpr (row.placement == Placement::apart) return pair_job(row, a, b, place, distance);
    else if constexpr (row.placement == Placement::swept) return pair_job(row, a, b, place, sweep);
    else if constexpr (row.placement == Placement::turning) return pair_job<true>(row, a, b, place, impact);
    else return pair_job(row, a, b, place, contacts);
}

std::unique_ptr<Job> cloud_row_job(const CloudRow& row) {
    return cloud_job(row, to_vec, [](const std::vector<b3Vec3>& points) {
        const Hull hull = to_hull(points);
        return hull ? hull->vertexCount : 0;
    });
}

[[maybe_unused]] const bool entered = [] {
    for_each_row<pair_rows>([]<std::size_t Index> {
        constexpr PairRow row = pair_rows[Index];
        if constexpr (row.dimension == 3 && row.a != Kind::cylinder && row.b != Kind::cylinder)
            peers::entries().push_back({row.name, "Box3D", pair_row_job<Index>});
    });
    peers::enter("Box3D", cloud_rows, peers::in_3d, cloud_row_job);
    return true;
}();

} // namespace
} // namespace bench::with_box3d
