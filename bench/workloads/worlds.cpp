#include "worlds.hpp"

#include "job.hpp"

#include <cmath>

namespace bench {
namespace {

glm::vec3 any_way(support::Random& random, int dimension) {
    return dimension == 2 ? glm::vec3(random.direction<2>(), 0) : random.direction<3>();
}

/// In a box around the origin.
Pose pose_within(support::Random& random, int dimension, const glm::vec3& size) {
    const glm::vec3 axis = dimension == 2 ? glm::vec3(0, 0, 1) : random.direction<3>();
    return {size * random.in_cube<3>(-0.5f, 0.5f), glm::angleAxis(random.between(0.0f, support::tau), axis)};
}

/// It walks 2 units a second, which in 3D are level.
Body walker_within(support::Random& random, int dimension, const glm::vec3& size) {
    const glm::vec2 way = 2.0f * random.direction<2>();
    return {random.below(mixed_shape_count), pose_within(random, dimension, size),
            dimension == 2 ? glm::vec3(way, 0) : glm::vec3(way.x, 0, way.y)};
}

std::vector<Shape> make_world_shapes(int dimension) {
    std::vector<Shape> all;
    for (const Kind kind : {Kind::ball, Kind::capsule, Kind::box, Kind::hull})
        for (const Shape& shape : shape_pool(dimension, kind)) all.push_back(shape);
    for (const float radius : {0.15f, 0.05f}) all.push_back({Kind::ball, glm::vec3(0), radius, {}});
    for (const glm::vec3& half :
         {glm::vec3(2, 1.5f, 2), glm::vec3(0.5f), glm::vec3(300, 1, 300), glm::vec3(1, 250, 20)})
        all.push_back({Kind::box, half * glm::vec3(1, 1, dimension - 2), 0, {}});
    return all;
}

} // namespace

const std::vector<Shape>& world_shapes(int dimension) {
    static const std::vector<Shape> flat = make_world_shapes(2), solid = make_world_shapes(3);
    return dimension == 2 ? flat : solid;
}

Field strewn_field(int dimension, std::size_t count, std::size_t probe_count) {
    constexpr float clearance = 2;
    const float scale = std::sqrt(static_cast<float>(count) / 10'000);
    const glm::vec3 size = dimension == 2 ? glm::vec3(400, 400, 0) * scale : glm::vec3(100 * scale, 20, 100 * scale);
    support::Random random(20);
    Field field;
    while (field.bodies.size() < count)
        field.bodies.push_back({random.below(mixed_shape_count), pose_within(random, dimension, size)});

    // Sorted along x, so that a probe is checked only against one slab.
    auto places = converted(field.bodies, [](const Body& body) { return body.pose.position; });
    constexpr auto along = [](const glm::vec3& place) { return place.x; };
    std::ranges::sort(places, {}, along);
    while (field.probes.size() < probe_count) {
        const glm::vec3 way = glm::normalize(any_way(random, dimension) * glm::vec3(1, dimension == 2 ? 1 : 0.2f, 1));
        const Placed probe{pool_size + random.below(pool_size), pose_within(random, dimension, 0.9f * size),
                           30.0f * way};
        const glm::vec3& start = probe.pose.position;
        if (std::none_of(std::ranges::lower_bound(places, start.x - clearance, {}, along),
                         std::ranges::lower_bound(places, start.x + clearance, {}, along),
                         [&](const glm::vec3& place) { return glm::distance(place, start) < clearance; }))
            field.probes.push_back(probe);
    }
    return field;
}

std::vector<std::size_t> Script::spawned(int frame) const {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < actors.size(); ++i)
        if (actors[i].spawns(frame)) places.push_back(i);
    return places;
}

std::vector<Actor> Script::all_with(Role role) const {
    std::vector<Actor> some = actors;
    std::erase_if(some, [role](const Actor& actor) { return actor.role != role; });
    return some;
}

Script bullet_hell() {
    constexpr int life = 20, ring = 10;
    const glm::vec3 size(320, 180, 0);
    support::Random random(60);
    Script script;
    for (int i = 0; i < 2000; ++i) script.actors.push_back({walker_within(random, 2, size), Role::trigger});
    for (int emitter = 0; emitter < 100; ++emitter) {
        const glm::vec3 origin = pose_within(random, 2, size).position;
        const float speed = random.between(15.0f, 30.0f);
        for (int i = 0; i < ring * life; ++i) {
            const float angle = support::tau * static_cast<float>(i) / (ring * life);
            const glm::vec3 way(std::cos(angle), std::sin(angle), 0);
            script.actors.push_back({{bullet_shape, {origin + 0.5f * way}, speed * way}, Role::body, life, i % life});
        }
    }
    shuffle(script.actors, random);
    return script;
}

Script trigger_zones(int dimension) {
    const glm::vec3 size = dimension == 2 ? glm::vec3(300, 300, 0) : glm::vec3(300, 2, 300);
    support::Random random(70);
    Script script;
    for (int i = 0; i < 1000; ++i)
        script.actors.push_back({{zone_shape, pose_within(random, dimension, size)}, Role::trigger});
    for (int i = 0; i < 2000; ++i) script.actors.push_back({walker_within(random, dimension, size), Role::body});
    return script;
}

Script churning_field(int dimension, Role role, std::size_t count) {
    const Field field = strewn_field(dimension, count, 100);
    const std::size_t life = count / 100;
    Script script{{}, field.probes};
    for (std::size_t i = 0; i < count; ++i) {
        // Each takes another's place, so the rays still start clear.
        const glm::vec3 shift = field.bodies[(i + life) % count].pose.position - field.bodies[i].pose.position;
        script.actors.push_back({field.bodies[i], role, static_cast<int>(life), static_cast<int>(i % life), shift});
    }
    return script;
}

} // namespace bench
