#pragma once

#include "convert.hpp"

#include <workloads/worlds.hpp>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <stdexcept>

namespace bench::with_jolt {

/// Static bodies are in layer 0, and the others in layer 1.
struct StageLayers final : JPH::BroadPhaseLayerInterface,
                           JPH::ObjectVsBroadPhaseLayerFilter,
                           JPH::ObjectLayerPairFilter {
    bool meet = false;

    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer));
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer) const override { return ""; }
#endif
    bool ShouldCollide(JPH::ObjectLayer, JPH::BroadPhaseLayer) const override { return meet; }
    bool ShouldCollide(JPH::ObjectLayer, JPH::ObjectLayer) const override { return meet; }
};

/// A `PhysicsSystem`, through its interfaces that take no locks.
struct Stage {
    struct Cast {
        JPH::Mat44 pose;
        JPH::Vec3 move;
        const JPH::Shape* shape;
    };

    StageLayers layers;
    JPH::TempAllocatorImpl memory;
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem system;

    explicit Stage(std::size_t body_count, JPH::uint pair_count = 1024) : memory((4 << 20) + 1024 * pair_count) {
        system.Init(static_cast<JPH::uint>(body_count), 0, pair_count, pair_count, layers, layers, layers);
        system.SetGravity(JPH::Vec3::sZero());
    }

    explicit Stage(const std::vector<Body>& scenery) : Stage(scenery.size()) { add(scenery, JPH::EMotionType::Static); }

    static const std::vector<JPH::ShapeRefC>& shapes() {
        static const auto all = converted(world_shapes(3), to_shape);
        return all;
    }

    static Body prepare(const Body& body) { return body; }

    static Cast to_cast(const Placed& probe) {
        return {place(shapes()[probe.shape], probe.pose), to_vec(probe.move), shapes()[probe.shape]};
    }

    JPH::BodyInterface& bodies() { return system.GetBodyInterfaceNoLock(); }
    void optimize() { system.OptimizeBroadPhase(); }

    /// In one batch. Only dynamic bodies are awake.
    std::vector<JPH::BodyID> add(const std::vector<Body>& batch, JPH::EMotionType type) {
        auto ids = converted(batch, [&](const Body& body) {
            JPH::BodyCreationSettings settings(shapes()[body.shape], to_vec(body.pose.position),
                                               to_quat(body.pose.rotation), type, type != JPH::EMotionType::Static);
            if (type == JPH::EMotionType::Kinematic) { // Or it would work out an inertia that is never used.
                settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
                settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(JPH::Vec3::sOne(), 1);
            }
            return bodies().CreateBody(settings)->GetID();
        });
        std::vector<JPH::BodyID> reordered = ids;
        const int count = static_cast<int>(ids.size());
        bodies().AddBodiesFinalize(reordered.data(), count, bodies().AddBodiesPrepare(reordered.data(), count),
                                   type == JPH::EMotionType::Dynamic ? JPH::EActivation::Activate
                                                                     : JPH::EActivation::DontActivate);
        return ids;
    }

    void step(JPH::JobSystem& on) {
        if (system.Update(frame_time, 1, &memory, &on) != JPH::EPhysicsUpdateError::None)
            throw std::runtime_error("Jolt ran out of room");
    }

    [[nodiscard]] Found ray(const Placed& probe) const {
        const JPH::RRayCast line{to_vec(probe.pose.position), to_vec(probe.move)};
        JPH::RayCastResult hit;
        if (!system.GetNarrowPhaseQueryNoLock().CastRay(line, hit)) return {};
        const JPH::Body* body = system.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
        keep(body->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, line.GetPointOnRay(hit.mFraction)));
        return {1, hit.mFraction};
    }

    [[nodiscard]] Found sweep(const Cast& cast) const {
        JPH::ShapeCastSettings settings;
        settings.mUseShrunkenShapeAndConvexRadius = true;
        JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> closest;
        system.GetNarrowPhaseQueryNoLock().CastShape({cast.shape, JPH::Vec3::sOne(), cast.pose, cast.move}, settings,
                                                     cast.pose.GetTranslation(), closest);
        return closest.HadHit() ? Found{1, closest.mHit.mFraction} : Found{};
    }

    [[nodiscard]] Found sweep_bullet(const glm::vec3& from, const glm::vec3& move) const {
        return sweep({JPH::Mat44::sTranslation(to_vec(from)), to_vec(move), shapes()[fast_bullet_shape]});
    }

    /// Each also gets its depth and points, which Jolt cannot leave out.
    [[nodiscard]] int overlaps(const glm::vec3& center, float radius) const {
        struct Counter final : JPH::CollideShapeCollector {
            int count = 0;
            void AddHit(const JPH::CollideShapeResult&) override { ++count; }
        } counter;
        const JPH::SphereShape ball(radius);
        ball.SetEmbedded();
        system.GetNarrowPhaseQueryNoLock().CollideShape(
            &ball, JPH::Vec3::sOne(), JPH::Mat44::sTranslation(to_vec(center)), {}, to_vec(center), counter);
        return counter.count;
    }
};

} // namespace bench::with_jolt
