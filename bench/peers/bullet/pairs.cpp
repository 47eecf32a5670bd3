// The 3D pair rows on Bullet. Boxes and hulls get clipped manifolds; other pairs get one point a call.

#include "convert.hpp"

#include <peers/race.hpp>
#include <workloads/pairs.hpp>

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkConvexCast.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>

namespace bench::with_bullet {
namespace {

using Case = PairCase<OwnedShape, OwnedShape, btTransform>;

struct ManifoldCollector final : btManifoldResult {
    using btManifoldResult::btManifoldResult;
    Found found;

    void addContactPoint(const btVector3&, const btVector3&, btScalar gap) override {
        if (gap < 0) found.add_contact(-gap);
    }
};

class Collider {
public:
    // With the default flags, every pair would measure its shapes again.
    Collider() { dispatcher_.setDispatcherFlags(0); }

    Found contacts(const Case& pair) {
        object_a_.setCollisionShape(pair.a->get());
        object_b_.setCollisionShape(pair.b->get());
        const btCollisionObjectWrapper a(nullptr, pair.a->get(), &object_a_, pair.pose_a, -1, -1);
        const btCollisionObjectWrapper b(nullptr, pair.b->get(), &object_b_, pair.pose_b, -1, -1);
        ManifoldCollector collector(&a, &b);
        btCollisionAlgorithm* algorithm = dispatcher_.findAlgorithm(&a, &b, nullptr, BT_CONTACT_POINT_ALGORITHMS);
        algorithm->processCollision(&a, &b, info_, &collector);
        algorithm->~btCollisionAlgorithm();
        dispatcher_.freeCollisionAlgorithm(algorithm);
        return collector.found;
    }

private:
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDispatcherInfo info_;
    btCollisionObject object_a_, object_b_;
};

constexpr auto distance = [](const Case& pair) {
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver depth_solver;
    btGjkPairDetector::ClosestPointInput input;
    input.m_transformA = pair.pose_a;
    input.m_transformB = pair.pose_b;
    btPointCollector closest;
    btGjkPairDetector(pair.a->get(), pair.b->get(), &simplex, &depth_solver).getClosestPoints(input, closest, nullptr);
    return closest.m_hasResult ? Found{1, closest.m_distance} : Found{};
};

constexpr auto sweep = [](const Case& pair) {
    btVoronoiSimplexSolver simplex;
    btConvexCast::CastResult result;
    const btTransform end(pair.pose_b.getBasis(), pair.pose_b.getOrigin() + to_vec(pair.move));
    btGjkConvexCast cast(pair.b->get(), pair.a->get(), &simplex);
    const bool hit = cast.calcTimeOfImpact(pair.pose_b, end, pair.pose_a, pair.pose_a, result);
    return hit ? Found{1, result.m_fraction} : Found{};
};

std::unique_ptr<Job> job(const PairRow& row) {
    if (row.placement == Placement::apart) return pair_job(row, to_shape, to_shape, place, distance);
    if (row.placement == Placement::swept) return pair_job(row, to_shape, to_shape, place, sweep);
    return pair_job(row, to_shape, to_shape, place,
                    [collider = std::make_unique<Collider>()](const Case& pair) { return collider->contacts(pair); });
}

[[maybe_unused]] const bool entered = [] {
    for (const PairRow& row : pair_rows)
        if (row.dimension == 3) peers::entries().push_back({row.name, "Bullet", [row] { return job(row); }});
    return true;
}();

} // namespace
} // namespace bench::with_bullet
