// The 3D queries on Jolt. A manifold takes three steps: collide, clip the two faces, prune to 4 points. It has no time
// of impact with rotation.

#include "convert.hpp"

#include <peers/race.hpp>
#include <workloads/level_rows.hpp>
#include <workloads/pairs.hpp>

#include <Jolt/Geometry/GJKClosestPoint.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>

#include <cmath>

namespace bench::with_jolt {
namespace {

using JPH::Vec3;
using Case = PairCase<JPH::ShapeRefC, JPH::ShapeRefC, JPH::Mat44>;

struct ManifoldCollector final : JPH::CollideShapeCollector {
    Found found;

    void AddHit(const JPH::CollideShapeResult& hit) override {
        constexpr float contact_distance = 1e-3f;
        const Vec3 normal = hit.mPenetrationAxis.Normalized();
        JPH::ContactPoints on_a, on_b;
        // With its debug renderer compiled in, Jolt also wants to know where to draw.
        JPH::ManifoldBetweenTwoFaces(hit.mContactPointOn1, hit.mContactPointOn2, normal, contact_distance,
                                     hit.mShape1Face, hit.mShape2Face, on_a,
                                     on_b JPH_IF_DEBUG_RENDERER(, JPH::RVec3::sZero()));
        if (on_a.size() > 4) JPH::PruneContactPoints(normal, on_a, on_b JPH_IF_DEBUG_RENDERER(, JPH::RVec3::sZero()));
        found.add({static_cast<int>(on_a.size()), hit.mPenetrationDepth});
    }
};

Found contacts_of(const JPH::Shape* a, const JPH::Mat44& pose_a, const JPH::Shape* b, const JPH::Mat44& pose_b) {
    JPH::CollideShapeSettings settings;
    settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
    ManifoldCollector collector;
    JPH::CollisionDispatch::sCollideShapeVsShape(a, b, Vec3::sOne(), Vec3::sOne(), pose_a, pose_b, {}, {}, settings,
                                                 collector);
    return collector.found;
}

constexpr auto contacts = [](const Case& pair) { return contacts_of(*pair.a, pair.pose_a, *pair.b, pair.pose_b); };

const JPH::ConvexShape::Support& support_of(const JPH::ShapeRefC& shape, JPH::ConvexShape::SupportBuffer& buffer) {
    return *static_cast<const JPH::ConvexShape&>(*shape).GetSupportFunction(JPH::ConvexShape::ESupportMode::Default,
                                                                            buffer, Vec3::sOne());
}

constexpr auto distance = [](const Case& pair) {
    constexpr float tolerance = 1e-4f, most_squared = 1e9f;
    JPH::ConvexShape::SupportBuffer buffer_a, buffer_b;
    const JPH::Mat44 b_in_a = pair.pose_a.InversedRotationTranslation() * pair.pose_b;
    const JPH::TransformedConvexObject moved(b_in_a, support_of(*pair.b, buffer_b));
    Vec3 axis = b_in_a.GetTranslation(), on_a = Vec3::sZero(), on_b = Vec3::sZero();
    const float squared = JPH::GJKClosestPoint().GetClosestPoints(support_of(*pair.a, buffer_a), moved, tolerance,
                                                                  most_squared, axis, on_a, on_b);
    keep(pair.pose_a * on_a);
    keep(pair.pose_a * on_b);
    return Found{1, std::sqrt(squared)};
};

constexpr auto sweep = [](const Case& pair) {
    JPH::ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = true; // A capsule is then a segment and a radius, which is faster.
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> closest;
    const JPH::ShapeCast cast(*pair.b, Vec3::sOne(), pair.pose_b, to_vec(pair.move), JPH::AABox());
    JPH::CollisionDispatch::sCastShapeVsShapeWorldSpace(cast, settings, *pair.a, Vec3::sOne(), {}, pair.pose_a, {}, {},
                                                        closest);
    return closest.HadHit() ? Found{1, closest.mHit.mFraction} : Found{};
};

/// The ray is in the shape's frame, and `to_world` turns the normal out of it.
template <class ToWorld>
Found cast_ray(const JPH::Shape& shape, const JPH::RayCast& ray, ToWorld to_world) {
    JPH::RayCastResult hit;
    if (!shape.CastRay(ray, {}, hit)) return {};
    keep(to_world(shape.GetSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction))));
    return {1, hit.mFraction};
}

constexpr auto raycast = [](const Case& pair) {
    const JPH::Mat44& frame = pair.pose_a;
    const JPH::RayCast ray{frame.Multiply3x3Transposed(pair.pose_b.GetTranslation() - frame.GetTranslation()),
                           frame.Multiply3x3Transposed(to_vec(pair.move))};
    return cast_ray(**pair.a, ray, [&](Vec3 normal) { return frame.Multiply3x3(normal); });
};

std::unique_ptr<Job> pair_row_job(const PairRow& row) {
    start();
    switch (row.placement) {
    case Placement::apart: return pair_job(row, to_shape, to_shape, place, distance);
    case Placement::swept: return pair_job(row, to_shape, to_shape, place, sweep);
    case Placement::ray: return pair_job(row, to_shape, to_shape, place, raycast);
    default: return pair_job(row, to_shape, to_shape, place, contacts);
    }
}

std::unique_ptr<Job> cloud_row_job(const CloudRow& row) {
    start();
    return cloud_job(row, to_vec, [](const std::vector<Vec3>& points) {
        const JPH::ShapeRefC hull =
            JPH::ConvexHullShapeSettings(points.data(), static_cast<int>(points.size()), 0).Create().Get();
        return static_cast<const JPH::ConvexHullShape&>(*hull).GetNumPoints();
    });
}

JPH::Ref<JPH::ShapeSettings> ground_settings(const LevelRow& row) {
    if (row.ground == Ground::terrain)
        return new JPH::HeightFieldShapeSettings(terrain_heights().data(), Vec3::sZero(), Vec3::sOne(), terrain_side);
    const Soup soup = soup_of(row);
    auto* mesh = new JPH::MeshShapeSettings;
    for (const glm::vec3& v : soup.vertices) mesh->mTriangleVertices.emplace_back(v.x, v.y, v.z);
    for (std::size_t i = 0; i < soup.indices.size(); i += 3)
        mesh->mIndexedTriangles.emplace_back(soup.indices[i], soup.indices[i + 1], soup.indices[i + 2], 0);
    mesh->Sanitize();
    return mesh;
}

Found sweep_through(const JPH::Shape* ground, const JPH::Shape* shape, const JPH::Mat44& pose, const glm::vec3& move) {
    JPH::ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> closest;
    JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace({shape, Vec3::sOne(), pose, to_vec(move)}, settings, ground,
                                                        Vec3::sOne(), {}, JPH::Mat44::sIdentity(), {}, {}, closest);
    return closest.HadHit() ? Found{1, closest.mHit.mFraction} : Found{};
}

std::unique_ptr<Job> level_row_job(const LevelRow& row) {
    start();
    const auto make = [settings = ground_settings(row)] {
        JPH::ShapeRefC ground = settings->Create().Get();
        settings->ClearCachedResult();
        return ground;
    };
    if (row.probe == Probe::build || row.probe == Probe::ray)
        return ray_job(row, make, [](const JPH::ShapeRefC& ground, const Line& line) {
            return cast_ray(*ground, {to_vec(line.origin), to_vec(line.move)}, std::identity());
        });
    return visit_job(row, to_shape, place,
                     [&row, ground = make()](const JPH::Shape* shape, const JPH::Mat44& pose, const glm::vec3& move) {
                         return row.probe == Probe::sweep ? sweep_through(ground, shape, pose, move)
                                                          : contacts_of(shape, pose, ground, JPH::Mat44::sIdentity());
                     });
}

[[maybe_unused]] const bool entered = [] {
    const auto runs = [](const PairRow& row) { return row.dimension == 3 && row.placement != Placement::turning; };
    peers::enter("Jolt", pair_rows, runs, pair_row_job);
    peers::enter("Jolt", cloud_rows, peers::in_3d, cloud_row_job);
    peers::enter("Jolt", level_rows, peers::every_row, level_row_job);
    return true;
}();

} // namespace
} // namespace bench::with_jolt
