#pragma once

#include "box_piles.hpp"
#include "race.hpp"

// The rows on whole worlds, on Box2D or Box3D. Actors that move are kinematic and keep their velocities, so moving them
// costs nothing on the clock. Triggers are sensors.

namespace bench::peers {

template <class Box, class Colliders>
void turn_round(const std::vector<Actor>& actors, const Colliders& colliders, int frame) {
    if (frame % Actor::one_way != 0) return;
    const float sign = frame % (2 * Actor::one_way) == 0 ? 1 : -1;
    for (std::size_t i = 0; i < actors.size(); ++i)
        if (actors[i].life == 0 && actors[i].moves())
            Box::set_velocity(colliders[i].body, Box::vec(sign * actors[i].velocity));
}

template <class Box>
std::unique_ptr<Job> box_script_job(const Script& script) {
    const auto stage = std::make_shared<BoxStage<Box>>();
    const auto spawn = [stage](const Actor& actor, const Pose& pose) {
        return stage->add({actor.shape, pose, actor.velocity},
                          actor.is_static() ? Box::static_body : Box::kinematic_body, actor.role);
    };
    auto colliders = converted(script.actors, [&](const Actor& actor) { return spawn(actor, actor.pose_at(0)); });
    stage->optimize();

    return frame_job(script_schedule, [=](int frame, Tally* tally) mutable {
        const std::vector<Actor>& actors = script.actors;
        turn_round<Box>(actors, colliders, frame);
        const std::vector<std::size_t> spawned = script.spawned(++frame);
        const auto starts = converted(spawned, [&](std::size_t i) {
            Pose pose = actors[i].pose_at(frame);
            pose.position -= actors[i].velocity * frame_time; // The step will move it.
            return pose;
        });

        double seconds = seconds_of([&] {
            for (const std::size_t i : spawned) stage->remove(colliders[i]);
            for (std::size_t k = 0; k < spawned.size(); ++k)
                colliders[spawned[k]] = spawn(actors[spawned[k]], starts[k]);
        });
        seconds += stage->step();
        for (std::size_t i = 0; tally && i < actors.size(); ++i)
            if (actors[i].role == Role::trigger) tally->add_hits(Box::visitor_count(colliders[i].shape));
        return seconds + cast_rays(script, *stage, tally);
    });
}

template <class Box>
std::unique_ptr<Job> box_bullet_query_job(const Script& script) {
    const auto stage = std::make_shared<BoxStage<Box>>();
    const std::vector<Actor> enemies = script.all_with(Role::trigger);
    const auto colliders =
        converted(enemies, [&](const Body& enemy) { return stage->add(enemy, Box::kinematic_body, Role::body); });
    return bullet_query_job(script, stage, [=](int frame) {
        turn_round<Box>(enemies, colliders, frame);
        return stage->step();
    });
}

/// A bullet has hit if the step left it short of where it was going. It gets no manifold for that.
template <class Box>
std::unique_ptr<Job> box_volley_job(Volley volley) {
    const auto stage = stage_of<BoxStage<Box>>(volley.field());
    std::vector<typename Box::BodyId> ids;
    for (std::size_t i = 0; i < Volley::count; ++i) {
        const Body bullet{fast_bullet_shape, {volley.position(i)}, volley.stride(i) / frame_time};
        ids.push_back(stage->add(bullet, Box::dynamic_body, Role::body).body);
    }

    return frame_job(Volley::schedule, [=](int, Tally* tally) mutable {
        const double seconds = stage->step();
        std::vector<std::size_t> spent;
        for (std::size_t i = 0; i < Volley::count; ++i) {
            const glm::vec3 stride = volley.stride(i);
            const glm::vec3 flown = Box::read_body(ids[i], fast_bullet_shape).pose.position - volley.position(i);
            const Found hit{glm::distance(flown, stride) > 0.01f, glm::dot(flown, stride) / glm::dot(stride, stride)};
            if (!volley.land(i, hit, tally)) continue;
            Box::set_velocity(ids[i], Box::vec(stride / frame_time));
            Box::set_spin(ids[i], {});
            spent.push_back(i);
        }
        const auto unturned = Box::transform({}).q;
        return seconds + seconds_of([&] {
                   for (const std::size_t i : spent) Box::set_transform(ids[i], Box::vec(volley.position(i)), unturned);
               });
    });
}

template <class Box>
std::unique_ptr<Job> box_world_job(const WorldRow& row) {
    if (row.is_pile()) return box_pile_job<Box>(row.play);
    switch (row.play) {
    case Play::fast_bullets: return box_volley_job<Box>(Volley(row.dimension));
    case Play::bullet_hell_queries: return box_bullet_query_job<Box>(row.script());
    case Play::script: return box_script_job<Box>(row.script());
    default: return scenery_job<BoxStage<Box>>(row);
    }
}

template <class Box>
bool enter_box_worlds(const char* contender) {
    recorders[Box::dimension] = record_pile<Box>;
    enter(
        contender, world_rows(), [](const WorldRow& row) { return row.dimension == Box::dimension; },
        box_world_job<Box>);
    return true;
}

} // namespace bench::peers
