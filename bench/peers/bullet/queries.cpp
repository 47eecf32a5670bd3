// The 3D queries on Bullet. Boxes and hulls get clipped manifolds; other pairs get one point a call.

#include "convert.hpp"

#include <peers/race.hpp>
#include <workloads/level_rows.hpp>
#include <workloads/pairs.hpp>

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/NarrowPhaseCollision/btContinuousConvexCollision.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkConvexCast.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <LinearMath/btConvexHullComputer.h>

#include <optional>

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

    Found contacts(btCollisionShape* shape_a, const btTransform& pose_a, btCollisionShape* shape_b,
                   const btTransform& pose_b) {
        object_a_.setCollisionShape(shape_a);
        object_b_.setCollisionShape(shape_b);
        const btCollisionObjectWrapper a(nullptr, shape_a, &object_a_, pose_a, -1, -1);
        const btCollisionObjectWrapper b(nullptr, shape_b, &object_b_, pose_b, -1, -1);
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

constexpr auto impact = [](const TurningCase<OwnedShape, OwnedShape, btTransform>& pair) {
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver depth_solver;
    btConvexCast::CastResult result;
    btContinuousConvexCollision cast(pair.b->get(), pair.a->get(), &simplex, &depth_solver);
    const bool hit = cast.calcTimeOfImpact(pair.pose_b, pair.end_b, pair.pose_a, pair.end_a, result);
    return hit ? Found{1, result.m_fraction} : Found{};
};

Found cast_ray(const btCollisionShape& shape, const btTransform& pose, const btVector3& origin, const glm::vec3& move) {
    static btCollisionObject object;
    const btTransform from(btMatrix3x3::getIdentity(), origin), to(btMatrix3x3::getIdentity(), origin + to_vec(move));
    btCollisionWorld::ClosestRayResultCallback hit(from.getOrigin(), to.getOrigin());
    btCollisionWorld::rayTestSingle(from, to, &object, &shape, pose, hit);
    return hit.hasHit() ? Found{1, hit.m_closestHitFraction} : Found{};
}

constexpr auto raycast = [](const Case& pair) {
    return cast_ray(**pair.a, pair.pose_a, pair.pose_b.getOrigin(), pair.move);
};

std::unique_ptr<Job> pair_row_job(const PairRow& row) {
    switch (row.placement) {
    case Placement::apart: return pair_job(row, to_shape, to_shape, place, distance);
    case Placement::swept: return pair_job(row, to_shape, to_shape, place, sweep);
    case Placement::turning: return pair_job<true>(row, to_shape, to_shape, place, impact);
    case Placement::ray: return pair_job(row, to_shape, to_shape, place, raycast);
    default:
        return pair_job(row, to_shape, to_shape, place, [collider = std::make_unique<Collider>()](const Case& pair) {
            return collider->contacts(pair.a->get(), pair.pose_a, pair.b->get(), pair.pose_b);
        });
    }
}

std::unique_ptr<Job> cloud_row_job(const CloudRow& row) {
    return cloud_job(row, to_vec, [](const std::vector<btVector3>& points) {
        btConvexHullComputer hull;
        hull.compute(points[0].m_floats, sizeof(btVector3), static_cast<int>(points.size()), 0, 0);
        return hull.vertices.size();
    });
}

/// What Bullet's static shapes refer to, and do not copy.
class Source {
public:
    explicit Source(const LevelRow& row) {
        if (row.ground == Ground::terrain) {
            heights_ = terrain_heights();
            constexpr float middle = (terrain_side - 1) / 2.0f; // A height field is centred on its origin.
            pose.setOrigin({middle, 0, middle});
            return;
        }
        soup_ = soup_of(row);
        arrays_.emplace(static_cast<int>(soup_.indices.size() / 3), reinterpret_cast<int*>(soup_.indices.data()),
                        int{3 * sizeof(int)}, static_cast<int>(soup_.vertices.size()), &soup_.vertices[0].x,
                        int{sizeof(glm::vec3)});
    }

    [[nodiscard]] std::unique_ptr<btConcaveShape> build() {
        if (arrays_) return std::make_unique<btBvhTriangleMeshShape>(&*arrays_, true);
        auto field = std::make_unique<btHeightfieldTerrainShape>(terrain_side, terrain_side, heights_.data(),
                                                                 -terrain_limit, terrain_limit, 1, false);
        field->buildAccelerator();
        return field;
    }

    btTransform pose = btTransform::getIdentity();

private:
    std::vector<float> heights_;
    Soup soup_;
    std::optional<btTriangleIndexVertexArray> arrays_;
};

std::unique_ptr<Job> level_row_job(const LevelRow& row) {
    const auto source = std::make_shared<Source>(row);
    if (row.probe != Probe::contacts)
        return ray_job(
            row, [source] { return source->build(); },
            [source](const auto& ground, const Line& line) {
                return cast_ray(*ground, source->pose, to_vec(line.origin), line.move);
            });
    return visit_job(row, to_shape, place,
                     [source, ground = source->build(), collider = std::make_unique<Collider>()](
                         const OwnedShape& shape, const btTransform& pose, const glm::vec3&) {
                         return collider->contacts(shape.get(), pose, ground.get(), source->pose);
                     });
}

/// It sits out the rows on which it does other work. Its rays hit 2 to 3% more of the shapes that are not balls, and
/// its sweep of two boxes misses about half of the hits.
bool runs(const PairRow& row) {
    if (row.placement == Placement::ray && row.a != Kind::ball) return false;
    if (row.placement == Placement::swept && row.a == Kind::box && row.b == Kind::box) return false;
    return row.dimension == 3;
}

[[maybe_unused]] const bool entered = [] {
    peers::enter("Bullet", pair_rows, runs, pair_row_job);
    peers::enter("Bullet", cloud_rows, peers::in_3d, cloud_row_job);
    peers::enter("Bullet", level_rows, [](const LevelRow& row) { return row.ground != Ground::rooms; }, level_row_job);
    return true;
}();

} // namespace
} // namespace bench::with_bullet
