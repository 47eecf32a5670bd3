// The rows on whole worlds, on Jolt: the scene queries, building, churn, and the piles that are awake.

#include "stage.hpp"

#include <peers/race.hpp>
#include <peers/tapes.hpp>

#include <string_view>

namespace bench::with_jolt {
namespace {

/// Adds up the time of a step's jobs that find collisions and keep up the trees. One job may run others before it ends.
class CollisionClock final : public JPH::JobSystem {
public:
    double take_seconds() { return std::exchange(seconds_, 0); }

    JobHandle CreateJob(const char* name, JPH::ColorArg color, const JobFunction& work, JPH::uint32 waits) override {
        const std::string_view text = name;
        const bool counts = text.starts_with("FindCollisions") || text.starts_with("UpdateBroadPhase");
        const auto timed = [this, counts, work] {
            const bool outer = turn_to(counts);
            work();
            turn_to(outer);
        };
        return jobs_.CreateJob(name, color, timed, waits);
    }

    int GetMaxConcurrency() const override { return 1; }
    Barrier* CreateBarrier() override { return jobs_.CreateBarrier(); }
    void DestroyBarrier(Barrier* barrier) override { jobs_.DestroyBarrier(barrier); }
    void WaitForJobs(Barrier* barrier) override { jobs_.WaitForJobs(barrier); }

private:
    void QueueJob(Job*) override {}
    void QueueJobs(Job**, JPH::uint) override {}
    void FreeJob(Job*) override {}

    bool turn_to(bool counts) {
        const auto now = std::chrono::steady_clock::now();
        if (counts_) seconds_ += std::chrono::duration<double>(now - since_).count();
        since_ = now;
        return std::exchange(counts_, counts);
    }

    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    std::chrono::steady_clock::time_point since_;
    double seconds_ = 0;
    bool counts_ = false;
};

/// Marks every contact as a sensor's, so that nothing is prepared for the solver.
struct PileListener final : JPH::ContactListener {
    Tally* tally = nullptr;

    void OnContactAdded(const JPH::Body&, const JPH::Body&, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& settings) override {
        settings.mIsSensor = true;
        if (tally)
            tally->add(
                {static_cast<int>(manifold.mRelativeContactPointsOn1.size()), pile_value(manifold.mPenetrationDepth)});
    }

    void OnContactPersisted(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& settings) override {
        OnContactAdded(a, b, manifold, settings);
    }
};

/// It is given Box3D's poses, off the clock. A pair that has moved less than 0.001 keeps its manifold.
std::unique_ptr<Job> replay_pile(const WorldRow& row) {
    const std::shared_ptr<Tape> tape = peers::tape_of(row);
    const Pile& pile = tape->start();
    const auto stage = std::make_shared<Stage>(pile.walls.size() + pile.bodies.size(), 65536);
    const auto listener = std::make_shared<PileListener>();
    const auto clock = std::make_shared<CollisionClock>();
    JPH::PhysicsSettings settings;
    settings.mAllowSleeping = false;
    settings.mUseBodyPairContactCache = row.play != Play::pile_exact;
    stage->system.SetPhysicsSettings(settings);
    stage->system.SetContactListener(listener.get());
    stage->layers.meet = true;
    stage->add(pile.walls, JPH::EMotionType::Static);
    const auto ids = stage->add(pile.bodies, JPH::EMotionType::Dynamic);
    stage->optimize();

    return pile_job(row.play == Play::pile_tumbling, [=](int frame, Tally* tally) {
        const std::vector<Pose>& poses = (*tape)[frame].poses;
        for (std::size_t i = 0; i < ids.size(); ++i)
            stage->bodies().SetPositionAndRotation(ids[i], to_vec(poses[i].position), to_quat(poses[i].rotation),
                                                   JPH::EActivation::DontActivate);
        listener->tally = tally;
        stage->step(*clock);
        return clock->take_seconds();
    });
}

/// No body is awake, so all that a step does is to keep up the trees. Bodies come and go in batches.
std::unique_ptr<Job> churn(const Script& script) {
    const auto type = script.actors[0].is_static() ? JPH::EMotionType::Static : JPH::EMotionType::Kinematic;
    const auto stage = std::make_shared<Stage>(script.actors.size());
    auto ids = stage->add({script.actors.begin(), script.actors.end()}, type);
    stage->optimize();

    return frame_job(script_schedule, [=](int frame, Tally* tally) mutable {
        const std::vector<std::size_t> spawned = script.spawned(++frame);
        auto batch = converted(spawned, [&](std::size_t i) { return ids[i]; });
        const auto bodies = converted(
            spawned, [&](std::size_t i) { return Body{script.actors[i].shape, script.actors[i].pose_at(frame)}; });
        const double seconds = seconds_of([&] {
            stage->bodies().RemoveBodies(batch.data(), static_cast<int>(batch.size()));
            stage->bodies().DestroyBodies(batch.data(), static_cast<int>(batch.size()));
            batch = stage->add(bodies, type);
            stage->step(stage->jobs);
        });
        for (std::size_t k = 0; k < spawned.size(); ++k) ids[spawned[k]] = batch[k];
        return seconds + cast_rays(script, *stage, tally);
    });
}

bool plays(const WorldRow& row) {
    const bool is_churn = row.name.find("/churn-") != std::string::npos;
    return row.dimension == 3 && row.play != Play::pile_asleep &&
           (row.needs_only_scenery() || row.is_pile() || is_churn);
}

std::unique_ptr<Job> world_job(const WorldRow& row) {
    start();
    if (row.needs_only_scenery()) return scenery_job<Stage>(row);
    return row.is_pile() ? replay_pile(row) : churn(row.script());
}

[[maybe_unused]] const bool entered_worlds = [] {
    peers::enter("Jolt", world_rows(), plays, world_job);
    return true;
}();

} // namespace
} // namespace bench::with_jolt
