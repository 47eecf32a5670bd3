#include "graze_worlds.hpp"

namespace bench::with_graze {
namespace {

template <int D>
struct Stage {
    using Vec = graze::Vec<D>;

    struct Collider {
        const graze::AnyShape<D>* shape;
        graze::ColliderOptions<D> options;
    };

    struct Cast {
        graze::Capsule<D> capsule;
        Vec move;
    };

    graze::World<D> world;
    float bullet_radius = world_shapes(D)[fast_bullet_shape].radius;

    Stage() = default;

    explicit Stage(const std::vector<Collider>& scenery) {
        *world.reserve(scenery.size());
        for (const Collider& collider : scenery) add(collider);
        graze::collide(world);
    }

    static Collider to_collider(const Actor& actor) {
        const bool is_body = actor.role == Role::body;
        return {&any_shapes<D>()[actor.shape],
                {.pose = to_pose<D>(actor.pose_at(0)),
                 .layers = is_body ? 2u : 1u,
                 .mask = is_body ? 1u : 2u,
                 .is_static = actor.is_static(),
                 .is_trigger = actor.role == Role::trigger}};
    }

    static Collider prepare(const Body& body) { return to_collider({body, Role::scenery}); }

    static Cast to_cast(const Placed& probe) {
        const Shape& shape = world_shapes(D)[probe.shape];
        const glm::vec3 axis = probe.pose.rotation * shape.half;
        return {{Vec(probe.pose.position - axis), Vec(probe.pose.position + axis), shape.radius}, Vec(probe.move)};
    }

    static Found first(const std::optional<graze::WorldHit<D>>& hit) {
        if (!hit) return {};
        keep(*hit);
        return {1, hit->t};
    }

    graze::ColliderId add(const Collider& collider) { return *world.add(*collider.shape, collider.options); }
    void optimize() {}

    double step_to(const std::vector<graze::ColliderId>& ids, const std::vector<graze::Pose<D>>& poses) {
        return seconds_of([&] {
            for (std::size_t i = 0; i < poses.size(); ++i) *world.set_pose(ids[i], poses[i]);
            graze::collide(world);
        });
    }

    Found ray(const Placed& probe) const {
        return first(world.raycast({Vec(probe.pose.position), Vec(probe.move), 1}));
    }
    Found sweep(const Cast& cast) const { return first(world.sweep(cast.capsule, cast.move)); }

    Found sweep_bullet(const glm::vec3& from, const glm::vec3& move) const {
        return first(world.sweep(graze::Ball<D>{Vec(from), bullet_radius}, Vec(move)));
    }

    int overlaps(const glm::vec3& center, float radius) const {
        int count = 0;
        world.for_each_overlap(graze::Ball<D>{Vec(center), radius}, {}, [&](graze::ColliderId) { ++count; });
        return count;
    }
};

template <int D>
std::unique_ptr<Job> replay_pile(Play play, const std::shared_ptr<Tape>& tape) {
    const auto stage = std::make_shared<Stage<D>>();
    if (play != Play::pile_exact) *stage->world.set_contact_reuse(0.001f);
    const auto add = [&](const Body& body, bool is_static) {
        return stage->add({&any_shapes<D>()[body.shape],
                           {.pose = to_pose<D>(body.pose), .is_static = is_static, .margin = pile_gap / 2}});
    };
    for (const Body& wall : tape->start().walls) add(wall, true);
    const auto ids = converted(tape->start().bodies, [&](const Body& body) { return add(body, false); });

    return pile_job(play == Play::pile_tumbling, [=](int frame, Tally* tally) {
        std::vector<graze::Pose<D>> poses;
        if (play != Play::pile_asleep) poses = converted((*tape)[frame].poses, to_pose<D>);
        const double seconds = stage->step_to(ids, poses);
        if (tally)
            for (const auto& contact : stage->world.contacts())
                tally->add({static_cast<int>(contact.manifold.points.size()), pile_value(contact.manifold.depth)});
        return seconds;
    });
}

template <int D>
std::unique_ptr<Job> play_script(const Script& script) {
    const auto stage = std::make_shared<Stage<D>>();
    auto colliders = converted(script.actors, Stage<D>::to_collider);
    auto ids = converted(colliders, [&](const auto& collider) { return stage->add(collider); });

    return frame_job(script_schedule, [=](int frame, Tally* tally) mutable {
        const std::vector<std::size_t> spawned = script.spawned(++frame);
        std::vector<graze::ColliderId> movers;
        std::vector<graze::Pose<D>> poses;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const Actor& actor = script.actors[i];
            graze::Pose<D>& pose = colliders[i].options.pose;
            pose.position = graze::Vec<D>(actor.pose_at(frame).position);
            if (!actor.moves() || actor.spawns(frame)) continue;
            movers.push_back(ids[i]);
            poses.push_back(pose);
        }

        double seconds = seconds_of([&] {
            for (const std::size_t i : spawned) *stage->world.remove(ids[i]);
            for (const std::size_t i : spawned) ids[i] = stage->add(colliders[i]);
        });
        seconds += stage->step_to(movers, poses);
        if (tally) tally->add_hits(static_cast<long>(stage->world.statistics().touching_pairs));
        return seconds + cast_rays(script, *stage, tally);
    });
}

std::unique_ptr<Job> play_by_queries(const Script& script) {
    const auto stage = std::make_shared<Stage<2>>();
    const std::vector<Actor> enemies = script.all_with(Role::trigger);
    const auto ids =
        converted(enemies, [&](const Body& enemy) { return stage->add(Stage<2>::to_collider({enemy, Role::body})); });
    return bullet_query_job(script, stage, [=](int frame) {
        const auto next_pose = [&](const Actor& enemy) { return to_pose<2>(enemy.pose_at(frame + 1)); };
        return stage->step_to(ids, converted(enemies, next_pose));
    });
}

template <int D>
std::unique_ptr<Job> fire(Volley volley) {
    using Vec = graze::Vec<D>;
    const auto stage = stage_of<Stage<D>>(volley.field());
    std::vector<graze::ColliderId> ids;
    for (std::size_t i = 0; i < Volley::count; ++i)
        ids.push_back(
            stage->add({&any_shapes<D>()[fast_bullet_shape],
                        {.pose = {Vec(volley.position(i))}, .layers = 2, .mask = 1, .is_fast = true, .user = i}}));

    return frame_job(Volley::schedule, [=](int, Tally* tally) mutable {
        std::vector<graze::Pose<D>> poses(Volley::count);
        for (std::size_t i = 0; i < Volley::count; ++i) poses[i].position = Vec(volley.position(i) + volley.stride(i));
        const double seconds = stage->step_to(ids, poses);

        std::vector<Found> hits(Volley::count);
        for (const auto& contact : stage->world.contacts()) {
            Found& hit = hits[contact.user_a | contact.user_b]; // The scenery's is 0.
            if (hit.points == 0 || contact.t < hit.value) hit = {1, contact.t};
        }
        std::vector<std::size_t> spent;
        for (std::size_t i = 0; i < Volley::count; ++i)
            if (volley.land(i, hits[i], tally)) spent.push_back(i);
        return seconds + seconds_of([&] {
                   for (const std::size_t i : spent) *stage->world.teleport(ids[i], {Vec(volley.position(i))});
               });
    });
}

template <int D>
std::unique_ptr<Job> world_job_in(const WorldRow& row, const std::shared_ptr<Tape>& tape) {
    if (row.is_pile()) return replay_pile<D>(row.play, tape);
    switch (row.play) {
    case Play::fast_bullets: return fire<D>(Volley(D));
    case Play::bullet_hell_queries: return play_by_queries(row.script());
    case Play::script: return play_script<D>(row.script());
    default: return scenery_job<Stage<D>>(row);
    }
}

} // namespace

std::unique_ptr<Job> world_job(const WorldRow& row, const std::shared_ptr<Tape>& tape) {
    return row.dimension == 2 ? world_job_in<2>(row, tape) : world_job_in<3>(row, tape);
}

} // namespace bench::with_graze
