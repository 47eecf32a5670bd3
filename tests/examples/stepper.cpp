#include "catch.hpp"

#include "stepper/simulation.hpp"

#include <graze/composite/triangle_mesh.hpp>
#include <graze/shapes/box.hpp>
#include <graze/shapes/cylinder.hpp>

#include <algorithm>
#include <vector>

using glm::vec3;

namespace {

constexpr float time_step = 1.0f / 60;

/// Drops five of `shape`, which is 1 high, a little way onto each other. Each is turned by `twist` from the one below.
void check_tower(const graze::AnyShape3& shape, const vec3& place, float twist) {
    CAPTURE(place.x, twist);
    stepper::Simulation simulation;
    REQUIRE(simulation.add(graze::Aabb3{{-5, -1, -5}, {5, 0, 5}}, {.pose = {place, {}}, .is_static = true}));
    std::vector<graze::ColliderId> tower;
    for (float level = 0; level < 5; ++level) {
        const graze::Pose3 pose{place + vec3(0, 0.505f + 1.005f * level, 0),
                                graze::Rotation3::from_axis_angle({0, 1, 0}, twist * level)};
        tower.push_back(*simulation.add(shape, {.pose = pose, .margin = 0.02f}, 1));
    }
    float speed = 0;
    for (int step = 0; step < 600; ++step) {
        simulation.integrate(time_step);
        simulation.update_colliders();
        graze::collide(simulation.world);
        simulation.respond(time_step);
        if (step < 480) continue;
        for (const graze::ColliderId id : tower)
            speed = std::max(speed, glm::length(simulation[id].velocity) + glm::length(simulation[id].spin));
    }
    CHECK(speed < 1e-3f);
    CHECK(glm::distance(simulation[tower.back()].center(), place + vec3(0, 4.5f, 0)) < 0.01f);
}

const vec3 places[] = {vec3(0), {100, 0, -70}};

} // namespace

TEST_CASE("a tower of five aligned crates comes to rest", "[stepper]") {
    for (const vec3& place : places) check_tower(graze::Obb3{vec3(0), vec3(0.5f)}, place, 0);
}

TEST_CASE("a tower of five cylinders comes to rest", "[stepper]") {
    for (const vec3& place : places)
        for (const float twist : {0.0f, 0.3f})
            check_tower(graze::Cylinder{{0, -0.5f, 0}, {0, 0.5f, 0}, 0.5f}, place, twist);
}

TEST_CASE("a frictionless box slides over separate mesh tiles without losing speed", "[stepper]") {
    const auto tile =
        *graze::TriangleMesh::from_triangles({{0, 0, 0}, {0, 0, 2}, {2, 0, 0}, {2, 0, 2}}, {0, 1, 2, 2, 1, 3});
    for (const bool is_fast : {false, true}) {
        for (const float margin : {0.0f, 0.02f}) {
            CAPTURE(is_fast, margin);
            stepper::Simulation simulation;
            for (float x = -2; x < 40; x += 2)
                for (float z = -2; z < 12; z += 2)
                    REQUIRE(simulation.add(tile, {.pose = {{x, 0, z}}, .is_static = true}));
            const graze::ColliderId box = *simulation.add(
                graze::Obb3{vec3(0), vec3(0.5f)},
                {.pose = {{0, 0.499f, 0}}, .is_fast = is_fast, .margin = margin, .merge_contacts = true}, 1,
                {.friction = 0});
            const vec3 velocity = simulation[box].velocity = {7, 0, 1.7f};
            for (int step = 0; step < 300; ++step) {
                simulation.integrate(time_step);
                simulation.update_colliders();
                graze::collide(simulation.world);
                simulation.respond(time_step);
            }
            CHECK(glm::distance(simulation[box].velocity * vec3(1, 0, 1), velocity) < 0.01f);
            CHECK(glm::distance(simulation[box].center(), velocity * 5.0f + vec3(0, 0.5f, 0)) < 0.05f);
        }
    }
}
