#include "catch.hpp"

#include "magnets/game.hpp"
#include "magnets/magnetism.hpp"

#include <graze/shapes/ball.hpp>
#include <graze/shapes/box.hpp>

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

using namespace magnets;
using glm::vec3;

namespace {

constexpr float quarter_turn = support::tau / 4;

graze::Rotation3 about(const vec3& axis, float angle) { return graze::Rotation3::from_axis_angle(axis, angle); }

/// Far above the table, with no gravity.
graze::Pose3 aloft(const vec3& place, const graze::Rotation3& rotation = {}) {
    return {place + vec3(0, 10, 0), rotation};
}

Table weightless() {
    Table table;
    table.simulation.settings.gravity = vec3(0);
    return table;
}

void run(Table& table, float seconds, float dt = time_step) {
    for (long n = std::lround(seconds / dt); n > 0; --n) table.step(dt);
}

void run(stepper::Simulation& simulation, int steps) {
    for (; steps > 0; --steps) {
        simulation.integrate(time_step);
        simulation.update_colliders();
        graze::collide(simulation.world);
        simulation.respond(time_step);
    }
}

vec3 momentum(const stepper::Body& body) { return body.velocity / body.inverse_mass; }

vec3 angular_momentum(const stepper::Body& body) {
    return glm::cross(body.center() - vec3(0, 10, 0), momentum(body)) +
           glm::inverse(body.world_inverse_inertia()) * body.spin;
}

std::ptrdiff_t field_events(const Table& table) {
    return std::ranges::count(table.simulation.world.events(), true, &graze::Event::is_trigger);
}

/// The height of a coin's lowest point.
float bottom_of(const stepper::Body& coin) {
    const vec3 axis = coin.pose.rotation * vec3(0, 1, 0);
    return coin.pose.position.y - std::abs(axis.y) * coin_thickness / 2 - std::hypot(axis.x, axis.z) * coin_radius;
}

/// No point of a coin moved faster in the last step.
float speed_of(const stepper::Body& coin) {
    return (glm::length(coin.last_move.shift) + glm::length(coin.last_move.turn) * coin_radius) / time_step;
}

} // namespace

TEST_CASE("a pole's force falls with the cube of the distance, and is clamped below 0.2", "[magnets]") {
    CHECK(pole_force({2, 0, 0}, 8) == vec3(1, 0, 0));
    CHECK(pole_force({0, 0, 0.5f}, -1) == vec3(0, 0, -8));
    for (const float distance : {0.2f, 0.1f, 0.001f}) CHECK(std::abs(pole_force({0, distance, 0}, 1).y - 125) < 1e-3f);
    CHECK(pole_force(vec3(0), 1) == vec3(0));
}

TEST_CASE("unlike poles attract and like poles repel, once, whichever magnet is in the other's field", "[magnets]") {
    struct Fields {
        float first, second;
        int events;
    };
    // End to end, the poles are this far apart: the near two, each near one from the other far one, and the far two.
    const auto cubed = [](float x) { return x * x * x; };
    const float pull =
        300 * 2 * 0.5f * (1 / cubed(3 - 2 * pole_offset) - 2 / cubed(3) + 1 / cubed(3 + 2 * pole_offset));
    for (const Fields fields : {Fields{2, 2, 2}, {2, 0.5f, 1}, {0.5f, 2, 1}, {0.5f, 0.5f, 0}}) {
        for (const bool is_reversed : {false, true}) {
            CAPTURE(fields.first, fields.second, is_reversed);
            Table table = weightless();
            REQUIRE(table.add_magnet(aloft({0, 0, 0}), {2, fields.first, 30}));
            REQUIRE(table.add_magnet(aloft({3, 0, 0}, about({0, 1, 0}, is_reversed ? 2 * quarter_turn : 0)),
                                     {0.5f, fields.second, 10}));
            table.step(time_step);
            CHECK(field_events(table) == fields.events);
            const vec3 expected(fields.events == 0 ? 0 : is_reversed ? -pull : pull, 0, 0);
            CHECK(glm::distance(momentum(table.body(0)) / time_step, expected) < 1e-4f * pull);
            CHECK(glm::distance(momentum(table.body(1)) / time_step, -expected) < 1e-4f * pull);
        }
    }
}

TEST_CASE("two free magnets with unequal fields turn, collide and conserve momentum", "[magnets]") {
    Table table = weightless();
    REQUIRE(table.add_magnet(aloft({0, 0, 0}), {1.5f, 3, 30}));
    REQUIRE(table.add_magnet(aloft({2.8f, 0.4f, 0.7f}, about({0.2f, 1, 0.3f}, 0.9f)), {0.7f, 0.4f, 10}));
    table.body(0).velocity = {0.1f, 0.2f, 0};
    const vec3 total = momentum(table.body(0));
    float fastest_spin = 0;
    int one_sided_steps = 0;
    for (int n = 0; n < 240; ++n) {
        table.step(time_step);
        one_sided_steps += static_cast<int>(field_events(table) == 1);
        fastest_spin = std::max(fastest_spin, glm::length(table.body(1).spin));
        REQUIRE(glm::distance(momentum(table.body(0)) + momentum(table.body(1)), total) < 1e-3f * glm::length(total));
        if (n == 0) {
            const vec3 turning = angular_momentum(table.body(1));
            REQUIRE(glm::length(angular_momentum(table.body(0)) + turning) < 1e-2f * glm::length(turning));
        }
    }
    CHECK(one_sided_steps > 20);
    CHECK(fastest_spin > 1);
    CHECK(!table.simulation.world.contacts().empty());
}

TEST_CASE("magnetic forces do not depend on the time step", "[magnets]") {
    const auto outcome = [](float dt) {
        Table table = weightless();
        REQUIRE(table.add_magnet(aloft({0, 0, 0}), {1, 4, 20}));
        REQUIRE(table.add_magnet(aloft({2.8f, 0.3f, 0}, about({0, 1, 0}, 2.8f)), {1, 4, 20}));
        REQUIRE(table.add_coin(aloft({-0.8f, 1, 0.2f}), Kind::diamagnetic_coin));
        run(table, 0.5f, dt);
        return std::pair(table.body(1).velocity, table.body(2).velocity);
    };
    const auto [magnet, coin] = outcome(1.0f / 960);
    REQUIRE(std::min(glm::length(magnet), glm::length(coin)) > 1);
    for (const float dt : {1.0f / 60, 1.0f / 120, 1.0f / 240}) {
        // The integration is of the first order, so its error is in proportion to the step.
        const auto found = outcome(dt);
        CHECK(glm::distance(found.first, magnet) < 2 * dt * glm::length(magnet));
        CHECK(glm::distance(found.second, coin) < 2 * dt * glm::length(coin));
    }
}

TEST_CASE("either pole draws a paramagnetic coin and pushes a diamagnetic one away", "[magnets]") {
    for (const Kind kind : {Kind::paramagnetic_coin, Kind::diamagnetic_coin}) {
        for (const float end : {1.0f, -1.0f}) {
            Table table = weightless();
            REQUIRE(table.add_magnet(aloft({0, 0, 0})));
            REQUIRE(table.add_coin(aloft({1.8f * end, 0, 0}), kind));
            table.step(time_step);
            CHECK(glm::length(momentum(table.body(0)) + momentum(table.body(1))) <
                  1e-2f * glm::length(momentum(table.body(1))));
            run(table, 1);
            const float distance = glm::distance(table.body(0).center(), table.body(1).center());
            CHECK((kind == Kind::paramagnetic_coin ? distance < 1.3f : distance > 2.5f));
            CHECK(table.pieces[1].links == static_cast<int>(kind == Kind::paramagnetic_coin));
        }
    }
}

TEST_CASE("held coins hang in a chain, where a coin alone would fall, until the magnet lets go", "[magnets]") {
    const auto link = [](int n) {
        return graze::Pose3{{0, 3.75f - 0.5f * static_cast<float>(n), 0}, about({1, 0, 0}, quarter_turn)};
    };
    Table table;
    REQUIRE(table.add_magnet({{0, 5, 0}, about({0, 0, 1}, quarter_turn)}, {1.5f, 2.4f, 0}));
    Table alone = table;
    REQUIRE(alone.add_coin(link(2)));
    run(alone, 2);
    CHECK(alone.body(1).center().y < 0.3f);

    for (int n = 0; n < 4; ++n) REQUIRE(table.add_coin(link(n)));
    table.body(4).velocity = {0.3f, 0, 0.3f};
    run(table, 6);
    for (std::size_t i = 1; i <= 4; ++i) {
        CHECK(table.pieces[i].links == static_cast<int>(i));
        CHECK(table.pieces[i].strength < table.pieces[i - 1].strength);
        CHECK(table.body(i).center().y < table.body(i - 1).center().y - 0.35f);
        CHECK(speed_of(table.body(i)) < 0.1f);
    }
    table.pieces[0].strength = 0;
    run(table, 2);
    // They may land on each other's edges, so only the lowest must reach the table.
    for (std::size_t i = 1; i <= 4; ++i) {
        CHECK(table.pieces[i].links == 0);
        CHECK(table.body(i).center().y < link(static_cast<int>(i) - 1).position.y - 1.95f);
    }
}

TEST_CASE("two coins pull equally on each other, and spin neither about its axis", "[magnets]") {
    const Piece source{.kind = Kind::paramagnetic_coin, .strength = 0.1f, .pole = {0.2f, 0, 0}, .links = 1};
    stepper::Body holder;
    stepper::Body coin{.pose = {{0.4f, 0.1f, 0.4f}, {}}};
    add_forces(source, holder, {.kind = Kind::paramagnetic_coin}, coin);
    CHECK(holder.force.z > 10);
    CHECK(holder.force == -coin.force);
    CHECK(std::abs(holder.torque.y) + std::abs(coin.torque.y) < 1e-4f);
}

TEST_CASE("300 coins settle in a heap without jitter or sinking", "[magnets]") {
    Table table;
    support::Random random(1);
    for (int n = 0; n < 300; ++n) {
        const vec3 cell(n % 7 - 3, n / 49 + 1, n / 7 % 7 - 3);
        REQUIRE(table.add_coin({cell * 0.6f + random.in_cube<3>(-0.04f, 0.04f), random.rotation<3>()}));
    }
    // A leaning coin may topple late, so this waits for a still half second. A heap that jitters never has one.
    constexpr float still_speed = coin_thickness / 4;
    run(table, 3);
    Table settled = table;
    float speed = 1;
    float depth = 0;
    for (int tries = 0; tries < 20 && speed >= still_speed; ++tries) {
        settled = table;
        speed = depth = 0;
        for (int n = 0; n < 60; ++n) {
            table.step(time_step);
            for (std::size_t i = 0; i < 300; ++i) speed = std::max(speed, speed_of(table.body(i)));
            for (const auto& contact : table.simulation.world.contacts())
                depth = std::max(depth, contact.manifold.depth);
        }
    }
    float drift = 0;
    float lowest = 1;
    int stacked = 0;
    for (std::size_t i = 0; i < 300; ++i) {
        drift = std::max(drift, glm::distance(table.body(i).center(), settled.body(i).center()));
        lowest = std::min(lowest, bottom_of(table.body(i)));
        stacked += static_cast<int>(bottom_of(table.body(i)) > coin_thickness / 2);
    }
    CHECK(stacked > 150);
    CHECK(speed < still_speed);
    CHECK(drift < coin_thickness / 50);
    CHECK(depth < coin_thickness / 20);
    CHECK(lowest > -coin_thickness / 20);
}

TEST_CASE("the game pours 300 coins, and none sinks into the table or another", "[magnets]") {
    Game game;
    const Table& table = game.table();
    const std::size_t pieces = table.pieces.size() + 300;
    game.step({.lets_go = true, .diamagnetic_coins = 300});
    float lowest = 1;
    while (game.seconds() < 9) {
        game.step({.lets_go = true});
        for (std::size_t i = 0; i < table.pieces.size(); ++i) lowest = std::min(lowest, table.body(i).center().y);
    }
    REQUIRE(table.pieces.size() == pieces);
    CHECK(lowest > 0);
    float bottom = 1;
    for (std::size_t i = 0; i < pieces; ++i)
        if (table.pieces[i].kind != Kind::magnet) bottom = std::min(bottom, bottom_of(table.body(i)));
    float depth = 0;
    for (const auto& contact : table.simulation.world.contacts()) depth = std::max(depth, contact.manifold.depth);
    CHECK(bottom > -coin_thickness / 20);
    CHECK(depth < coin_thickness / 20);
}

TEST_CASE("a coin thrown at any speed and tilt does not pass the table", "[magnets]") {
    support::Random random(2);
    for (int n = 0; n < 200; ++n) {
        Table table;
        REQUIRE(table.add_coin({{0, 2, 0}, random.rotation<3>()}));
        table.body(0).velocity = {0, -random.between(5.0f, 500.0f), 0};
        table.body(0).spin = random.in_cube<3>(-30, 30);
        for (int step = 0; step < 60; ++step) {
            table.step(time_step);
            const vec3 place = table.body(0).center();
            if (std::abs(place.x) > table_half_width || std::abs(place.z) > table_half_depth) break;
            REQUIRE(place.y > (step < 40 ? -table_thickness : 0));
        }
    }
}

TEST_CASE("the autopilot lifts a chain, and the hand cannot press coins through the table", "[magnets]") {
    Game game;
    const Table& table = game.table();
    float longest = 0;
    while (game.seconds() < 11) {
        game.step(autopilot(game));
        const float end = table.body(Game::held_magnet).center().y - magnet_length / 2;
        for (std::size_t i = 0; i < table.pieces.size(); ++i) {
            const glm::vec3 offset = table.body(i).center() - game.hand();
            const float bottom = bottom_of(table.body(i));
            if (table.pieces[i].links > 2 && bottom > coin_thickness && std::hypot(offset.x, offset.z) < 1)
                longest = std::max(longest, end - bottom);
        }
    }
    CHECK(longest > 4 * coin_radius);

    const int coins = game.count(Kind::diamagnetic_coin);
    game.step({.diamagnetic_coins = 5, .magnets = 1});
    while (game.seconds() < 14) game.step({.move = {0, -1, 0}});
    CHECK(game.count(Kind::diamagnetic_coin) == coins + 5);
    CHECK(game.count(Kind::magnet) == 4);
    for (std::size_t i = 0; i < table.pieces.size(); ++i) CHECK(table.body(i).center().y > 0);
}

TEST_CASE("the stepper bounces a fast ball off a thin wall, and shares momentum by mass", "[stepper]") {
    stepper::Simulation simulation;
    simulation.settings.gravity = vec3(0);
    const graze::Sphere ball{vec3(0), 0.5f};
    REQUIRE(simulation.world.add(graze::Aabb3{{10, -5, -5}, {10.01f, 5, 5}}, {.is_static = true}));
    const auto fast = *simulation.add(ball, {.is_fast = true}, 1, {.restitution = 0.5f});
    simulation[fast].velocity = {400, 0, 0};
    run(simulation, 5);
    CHECK(simulation[fast].center().x < 9.5f);
    CHECK(glm::distance(simulation[fast].velocity, vec3(-200, 0, 0)) < 1);

    const auto heavy = *simulation.add(ball, {.pose = {{-10, 0, 0}, {}}}, 3);
    run(simulation, 12);
    CHECK(glm::distance(simulation[fast].velocity, vec3(25, 0, 0)) < 1);
    CHECK(glm::distance(simulation[heavy].velocity, vec3(-75, 0, 0)) < 1);
}

TEST_CASE("the stepper's friction holds a box on a gentle slope, and a kinematic body carries one", "[stepper]") {
    const auto slide = [](float slope, const vec3& velocity) {
        stepper::Simulation simulation;
        const graze::Rotation3 tilt = about({0, 0, 1}, -slope);
        const auto floor = *simulation.add(graze::Aabb3{{-9, -1, -9}, {9, 0, 9}}, {.pose = {vec3(0), tilt}});
        const auto box = *simulation.add(graze::Aabb3{{-0.5f, 0, -0.5f}, {0.5f, 0.3f, 0.5f}},
                                         {.pose = {vec3(0), tilt}, .margin = 0.02f}, 5);
        simulation[floor].velocity = velocity;
        run(simulation, 120);
        CHECK(simulation[floor].velocity == velocity);
        return simulation[box].velocity;
    };
    CHECK(glm::length(slide(0.4f, vec3(0))) < 1e-3f);
    CHECK(std::abs(glm::length(slide(0.6f, vec3(0))) - 9.81f * (std::sin(0.6f) - 0.5f * std::cos(0.6f))) < 0.03f);
    CHECK(glm::distance(slide(0, {1, 0.5f, 0}), vec3(1, 0.5f, 0)) < 1e-2f);
}

TEST_CASE("the stepper refuses bad bodies and stale ids, and halts a body whose force is NaN", "[stepper]") {
    stepper::Simulation simulation;
    const graze::Aabb3 box{vec3(0), vec3(1)};
    CHECK(!simulation.add(box, {}, -1));
    CHECK(!simulation.add(box, {}, std::nanf("")));
    CHECK(!simulation.add(graze::Aabb3{vec3(0), {1, 0, 1}}, {}, 1));
    CHECK(simulation.world.size() == 0);

    const auto id = *simulation.add(box, {}, 1);
    simulation[id].add_force(vec3(std::nanf("")), vec3(0));
    run(simulation, 1);
    CHECK(simulation[id].pose == graze::Pose3{});
    REQUIRE(simulation.remove(id));
    CHECK(simulation.remove(id).error().code == graze::ErrorCode::stale_id);
    CHECK(simulation.place(id, {}).error().code == graze::ErrorCode::stale_id);
}
