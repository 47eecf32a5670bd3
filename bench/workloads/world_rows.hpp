#pragma once

#include "frame_job.hpp"
#include "worlds.hpp"

#include <string>

// The rows on whole worlds, and the parts of them that are the same for every library.

namespace bench {

enum class Play {
    ray,
    sweep,
    long_sweep,
    overlap,
    build,               ///< The first that is timed by the frame.
    fast_bullet_queries, ///< The last that `scenery_job` runs.
    fast_bullets,
    bullet_hell_queries,
    script,
    pile_asleep, ///< The first of the piles.
    pile_settled,
    pile_exact, ///< Settled, and graze reuses no contact.
    pile_tumbling,
};

struct WorldRow {
    std::string name;
    int dimension;
    Play play;
    std::function<Script()> script{};

    [[nodiscard]] bool needs_only_scenery() const { return play <= Play::fast_bullet_queries; }
    [[nodiscard]] bool is_pile() const { return play >= Play::pile_asleep; }
};

const std::vector<WorldRow>& world_rows();

inline constexpr Schedule script_schedule{24, 16};

/// A bullet for each probe of the field, at 3 units a frame. It is put back at its start when it has hit, or is spent.
class Volley {
public:
    static constexpr std::size_t count = 1000;
    static constexpr int life = 8;
    static constexpr Schedule schedule{life, 2 * life};

    explicit Volley(int dimension) : field_(strewn_field(dimension, 10'000, count)), ages_(count) {}

    [[nodiscard]] const Field& field() const { return field_; }
    [[nodiscard]] glm::vec3 stride(std::size_t i) const { return field_.probes[i].move / 10.0f; }

    /// Before this frame's flight.
    [[nodiscard]] glm::vec3 position(std::size_t i) const {
        return field_.probes[i].pose.position + stride(i) * static_cast<float>(ages_[i]);
    }

    /// Ends a bullet's frame, and tells whether it is back at its start. A hit's value is the frames that it flew.
    bool land(std::size_t i, Found hit, Tally* tally) {
        if (tally && hit.points > 0) tally->add({1, static_cast<float>(ages_[i]) + hit.value});
        ages_[i] = hit.points > 0 ? 0 : (ages_[i] + 1) % life;
        return ages_[i] == 0;
    }

private:
    Field field_;
    std::vector<int> ages_;
};

// A `Stage` is one library's world:
//
//   Stage::prepare(Body)          converts a static collider, off the clock
//   Stage(prepared colliders)     is ready for queries
//   optimize()                    does whatever else may speed them up
//   ray(Placed)                   -> Found
//   sweep(Stage::to_cast(Placed)) -> Found, for a capsule
//   sweep_bullet(from, move)      -> Found, for the `fast_bullet_shape`
//   overlaps(center, radius)      -> how many colliders a ball overlaps

template <class Stage>
std::shared_ptr<Stage> stage_of(const Field& field) {
    auto stage = std::make_shared<Stage>(converted(field.bodies, Stage::prepare));
    stage->optimize();
    return stage;
}

/// Returns the seconds that it took.
template <class Stage>
double cast_rays(const Script& script, const Stage& stage, Tally* tally) {
    Tally unread;
    Tally& found = tally ? *tally : unread;
    const double seconds = seconds_of([&] {
        for (const Placed& ray : script.rays) found.add(stage.ray(ray));
    });
    keep(found);
    return seconds;
}

/// The rays only check the result, and are off the clock.
template <class Stage>
std::unique_ptr<Job> build_job(const Field& field) {
    return frame_job({}, [rays = field.probes, scenery = converted(field.bodies, Stage::prepare)](int, Tally* tally) {
        std::unique_ptr<Stage> stage;
        const double seconds = seconds_of([&] { stage = std::make_unique<Stage>(scenery); });
        if (tally)
            for (const Placed& ray : rays) tally->add(stage->ray(ray));
        return seconds;
    });
}

template <class Stage>
std::unique_ptr<Job> volley_query_job(Volley volley) {
    return frame_job(Volley::schedule, [volley, stage = stage_of<Stage>(volley.field())](int, Tally* tally) mutable {
        return seconds_of([&] {
            for (std::size_t i = 0; i < Volley::count; ++i)
                volley.land(i, stage->sweep_bullet(volley.position(i), volley.stride(i)), tally);
        });
    });
}

template <class Stage>
std::unique_ptr<Job> scenery_job(const WorldRow& row) {
    if (row.play == Play::build) return build_job<Stage>(strewn_field(row.dimension, 100'000, 512));
    if (row.play == Play::fast_bullet_queries) return volley_query_job<Stage>(Volley(row.dimension));

    Field field = strewn_field(row.dimension, 10'000, 4096);
    const auto stage = stage_of<Stage>(field);
    if (row.play == Play::ray) return case_job(field.probes, [stage](const Placed& ray) { return stage->ray(ray); });
    if (row.play == Play::overlap)
        return case_job(field.probes, [stage](const Placed& probe) {
            const int count = stage->overlaps(probe.pose.position, 3);
            return Found{count, static_cast<float>(count)};
        });
    if (row.play == Play::sweep)
        for (Placed& probe : field.probes) probe.move /= 3.0f;
    return case_job(converted(field.probes, Stage::to_cast), [stage](const auto& cast) { return stage->sweep(cast); });
}

/// Only the script's triggers are in the stage, and each bullet is a query. `step(frame)` brings the stage from that
/// frame to the next, and returns the seconds that count.
template <class Stage, class Step>
std::unique_ptr<Job> bullet_query_job(const Script& script, std::shared_ptr<Stage> stage, Step step) {
    return frame_job(script_schedule, [stage, step, bullets = script.all_with(Role::body)](int frame, Tally* tally) {
        const float radius = world_shapes(2)[bullet_shape].radius;
        const auto places = converted(bullets, [&](const Actor& bullet) { return bullet.pose_at(frame + 1).position; });
        long count = 0;
        double seconds = step(frame);
        seconds += seconds_of([&] {
            for (const glm::vec3& place : places) count += stage->overlaps(place, radius);
        });
        if (tally) tally->add_hits(count);
        return seconds;
    });
}

} // namespace bench
