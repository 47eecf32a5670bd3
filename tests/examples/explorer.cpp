#include "catch.hpp"

#include "explorer/game.hpp"

#include <algorithm>
#include <stdexcept>

using namespace explorer;
using glm::vec3;

namespace {

Game alone_at(vec3 feet) {
    Level level = make_yard();
    level.route = {{feet}};
    return Game(level, 0);
}

void hold(Game& game, const Input& input, int steps) {
    for (int i = 0; i < steps; ++i) game.step(input);
}

/// Worked out without the library. Beside a slanted face, it is a lower bound.
float distance_to(const Block& block, vec3 point) {
    const graze::Aabb3& box = block.box;
    const float to_box = glm::distance(point, glm::clamp(point, box.min, box.max));
    if (block.slant == 0) return to_box;
    const vec3 normal = glm::normalize(vec3(-std::copysign(box.size().y, block.slant), std::abs(block.slant), 0));
    return std::max(to_box, glm::dot(point - block.corners()[block.slant > 0 ? 0 : 1], normal));
}

float clearance(const Game& game, vec3 point) {
    const graze::Aabb3& lift = game.level().lift->box;
    float least = distance_to({lift}, point - up * game.lift_height());
    for (const Block& block : game.level().blocks) least = std::min(least, distance_to(block, point));
    return least;
}

Level square_floor(float half) {
    return {.vertices = {{-half, 0, -half}, {-half, 0, half}, {half, 0, half}, {half, 0, -half}},
            .indices = {0, 1, 2, 0, 2, 3}};
}

} // namespace

TEST_CASE("explorer: the autopilot climbs the stairs, rides the lift and crawls, among wanderers") {
    Game game(make_yard(), 20, 3);
    Autopilot autopilot;
    float ridden = 0, crawled = 0, highest_on_stairs = 0, camera_clearance = 1;
    for (int step = 0; step < 3000 && autopilot.waypoints_passed() < game.level().route.size(); ++step) {
        const vec3 before = game.player().move.position;
        const Input input = autopilot.next_input(game);
        game.step(input);
        const graze::MoveResult3& move = game.player().move;
        const vec3 feet = move.position;
        if (feet.x > -10 && feet.x < -6 && std::abs(feet.z) < 2) {
            REQUIRE(move.grounded);
            highest_on_stairs = std::max(highest_on_stairs, feet.y);
        }
        if (feet.x > -2 && feet.x < 4 && std::abs(feet.z - 12) < 1.2f) {
            REQUIRE(game.player().is_crouched);
            REQUIRE(feet.y < 0.1f);
            crawled += before.x - feet.x;
        }
        ridden += move.carried.y;
        camera_clearance = std::min(camera_clearance, clearance(game, game.camera().eye));
    }
    CHECK(autopilot.waypoints_passed() == game.level().route.size());
    CHECK(highest_on_stairs > 2.35f);
    CHECK(ridden > 2.8f);
    CHECK(crawled > 5.8f);
    CHECK(camera_clearance > 0.2f);
}

TEST_CASE("explorer: 200 wanderers keep moving, and stay out of the scenery and each other") {
    Game game(make_yard());
    const std::vector<Character>& all = game.characters();
    REQUIRE(all.size() == 201);
    std::vector<float> walked(all.size());
    int meetings = 0, stuck = 0;
    float to_scenery = 1, to_others = 1;
    for (int second = 0; second < 5; ++second) {
        const std::vector<Character> before = all;
        for (int step = 0; step < 60; ++step) {
            game.step({});
            for (const Character& character : all) {
                meetings += Collisions::has_met_someone(character);
                stuck += character.move.stuck;
            }
        }
        for (std::size_t i = 0; i < all.size(); ++i) {
            const vec3 feet = all[i].move.position;
            walked[i] += glm::distance(feet, before[i].move.position);
            to_scenery = std::min(to_scenery, clearance(game, feet + up * body_radius));
            for (std::size_t j = 0; j < i; ++j)
                to_others = std::min(to_others, glm::distance(feet, all[j].move.position));
        }
    }
    CHECK(game.falls() == 0);
    CHECK(stuck == 0);
    CHECK(meetings > 0);
    CHECK(to_scenery > 0.3f);
    CHECK(to_others > 2 * body_radius - 0.01f);
    CHECK(*std::min_element(walked.begin() + 1, walked.end()) > 1);
}

TEST_CASE("explorer: the hill can be walked over, or tunnelled through by shooting") {
    const vec3 start(-8, 0, -16);
    const auto highest_on_the_way = [](Game& game, bool shoots) {
        float highest = 0;
        for (int step = 0; step < 900 && game.player().move.position.x < 13; ++step) {
            game.step({.move = {0, shoots && step < 450 ? 0 : 1}, .shoots = shoots});
            REQUIRE(!game.player().move.stuck);
            highest = std::max(highest, game.player().move.position.y);
        }
        CHECK(game.player().move.position.x >= 13);
        return highest;
    };
    Game climber = alone_at(start);
    Game digger = climber;
    CHECK(highest_on_the_way(digger, true) < 1); // The tunnel's floor is uneven.
    CHECK(digger.collisions().hill()->voxel(27, 3, 27) == 0);
    CHECK(digger.collisions().hill()->voxel(27, 15, 27) == 1);
    CHECK(highest_on_the_way(climber, false) > 5.9f);
}

TEST_CASE("explorer: kerbs, sills and gentle ramps are walked over, but not a steep ramp or a hurdle") {
    const auto after_a_second = [](vec3 feet, bool jumps = false) {
        Game game = alone_at(feet);
        hold(game, {.move = {0, 1}, .jumps = jumps}, 60);
        return game.player().move.position;
    };
    CHECK(after_a_second({-22, 0, 0}).y > 0.24f);
    CHECK(after_a_second({-15, 0, 3}).x > -11);
    CHECK(after_a_second({8, 0, 12}).x > 12);
    CHECK(after_a_second({-9.5f, 0, 23.5f}).y > 1.9f);
    CHECK(after_a_second({-9.5f, 0, 26.5f}).y < 0.4f);
    CHECK(after_a_second({-10, 0, 12}).x < -8.5f);
    CHECK(after_a_second({-10, 0, 12}, true).x > -8);
}

TEST_CASE("explorer: the player must crouch to enter the crawl space, and cannot stand up in it") {
    Game game = alone_at({-3, 0, 12});
    hold(game, {.move = {0, 1}}, 60);
    CHECK(game.player().move.position.x < -2.2f);
    hold(game, {.move = {0, 1}, .crouches = true}, 90);
    hold(game, {.jumps = true}, 30);
    CHECK(game.player().is_crouched);
    CHECK(game.player().move.position.y < 0.1f);
    hold(game, {.move = {0, 1}}, 150);
    CHECK_FALSE(game.player().is_crouched);
}

TEST_CASE("explorer: a shot pierces fences and bodies until it is spent, and stops at brick") {
    Collisions collisions(make_yard());
    const Character shooter = collisions.add_character(0, {-28, 0, 12});
    const Shot through_fences = collisions.shoot(shooter, glm::normalize(vec3(1, -0.04f, 0)));
    CHECK(through_fences.holes.size() == 7);
    CHECK(std::abs(through_fences.end.x + 8.3f) < 0.001f);

    for (std::size_t i = 1; i <= 4; ++i) (void)collisions.add_character(i, {-17 + static_cast<float>(i), 0, 12});
    const Shot through_bodies = collisions.shoot(shooter, {1, 0, 0});
    CHECK(through_bodies.victims == std::vector<std::size_t>{1, 2, 3});
    CHECK(std::abs(through_bodies.end.x + 14.05f) < 0.001f);
}

TEST_CASE("explorer: the camera stays out of the walls, however it is swung") {
    support::Random random(5);
    for (const vec3 feet : {vec3(11, 0, 9), vec3(-2.5f, 0, 12), vec3(3.5f, 0, 2.5f), vec3(31, 0, 31)}) {
        Game game = alone_at(feet);
        float least = 1, shortest = 1;
        for (int turn = 0; turn < 20; ++turn) {
            const Input input{
                random.in_cube<2>(-0.5f, 0.5f), {1, random.between(-1.0f, 1.0f)}, turn % 3 == 0, turn % 4 == 1};
            for (int step = 0; step < 20; ++step) {
                game.step(input);
                least = std::min(least, clearance(game, game.camera().eye));
                shortest = std::min(shortest, game.camera().reach);
            }
        }
        CHECK(least > 0.2f);
        CHECK(shortest < 0.5f);
    }
}

TEST_CASE("explorer: a mesh level gets a start, and whoever leaves it is put back") {
    Game game(square_floor(8), 5);
    Autopilot autopilot;
    for (int step = 0; step < 600; ++step) game.step(autopilot.next_input(game));
    CHECK(game.player().move.grounded);
    CHECK(game.falls() == 0);
    hold(game, {.move = {0, 1}}, 400);
    CHECK(game.falls() > 0);

    CHECK(Game(square_floor(3)).characters().size() < 100);
    CHECK_THROWS_AS(Game(square_floor(0.1f)), std::runtime_error);
    CHECK_THROWS_AS(Game(Level{}), std::runtime_error);
}
