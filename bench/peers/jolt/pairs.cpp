// The 3D pair rows on Jolt. A manifold takes three steps: collide, clip the two faces, prune to 4 points.

#include "convert.hpp"

#include <peers/race.hpp>
#include <workloads/pairs.hpp>

#include <Jolt/Geometry/GJKClosestPoint.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/ManifoldBetweenTwoFaces.h>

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
        found = {static_cast<int>(on_a.size()), hit.mPenetrationDepth};
    }
};

constexpr auto contacts = [](const Case& pair) {
    JPH::CollideShapeSettings settings;
    settings.mCollectFacesMode = JPH::ECollectFacesMode::CollectFaces;
    ManifoldCollector collector;
    JPH::CollisionDispatch::sCollideShapeVsShape(*pair.a, *pair.b, Vec3::sOne(), Vec3::sOne(), pair.pose_a, pair.pose_b,
                                                 {}, {}, settings, collector);
    return collector.found;
};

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

std::unique_ptr<Job> job(const PairRow& row) {
    start();
    if (row.placement == Placement::apart) return pair_job(row, to_shape, to_shape, place, distance);
    if (row.placement == Placement::swept) return pair_job(row, to_shape, to_shape, place, sweep);
    return pair_job(row, to_shape, to_shape, place, contacts);
}

[[maybe_unused]] const bool entered = [] {
    for (const PairRow& row : pair_rows)
        if (row.dimension == 3) peers::entries().push_back({row.name, "Jolt", [row] { return job(row); }});
    return true;
}();

} // namespace
} // namespace bench::with_jolt
