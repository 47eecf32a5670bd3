#include "catch.hpp"

#include <racing/game.hpp>
#include <racing/log.hpp>
#include <racing/model.hpp>
#include <support/random.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace {

using namespace racing;
using Kind = Incident::Kind;

const Track& hills() {
    static const Track track = build_track(rolling_hills());
    return track;
}

const Track& plain() {
    static const Track track = build_track(land_from({1, 1, {7}}));
    return track;
}

const glm::vec2 open_country(100, 100);
const Rules alone{.cars = 1, .countdown = 0};

void play(Game& game, int steps, const Input& input = {}) {
    const std::vector<Input> inputs(game.cars().size(), input);
    for (int i = 0; i < steps; ++i) game.step(inputs);
}

bool reports(const Game& game, Kind kind) {
    return std::ranges::any_of(game.incidents(), [&](const Incident& incident) { return incident.kind == kind; });
}

bool is_near(float value, float expected, float tolerance) {
    UNSCOPED_INFO(value << " against " << expected);
    return std::abs(value - expected) <= tolerance;
}

template <class Action>
std::string error_of(Action action) {
    try {
        (void)action();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "";
}

glm::vec3 middle_of(const Car& car) { return car.body.pose * car.chassis.box().center; }
glm::vec3 axis_of(const Car& car, glm::vec3 axis) { return car.body.pose.rotation * axis; }

/// Whether a move cuts the middle plane of any barrier, anywhere below its top. It uses none of the library's queries.
bool crosses_a_barrier(const Track& track, glm::vec3 from, glm::vec3 to) {
    return std::ranges::any_of(track.barriers, [&](const graze::Obb3& barrier) {
        if (std::abs(from.x - barrier.center.x) > 10 || to.y > barrier.center.y + barrier.half_extents.y) return false;
        const glm::vec3 a = barrier.rotation.inverse() * (from - barrier.center);
        const glm::vec3 b = barrier.rotation.inverse() * (to - barrier.center);
        return (a.x < 0) != (b.x < 0) && std::abs(glm::mix(a.z, b.z, a.x / (a.x - b.x))) <= barrier.half_extents.z;
    });
}

/// Plays a step, and counts the cars that went through a barrier or have a corner more than `dent` into the ground.
int faults_in_step(Game& game, std::span<const Input> inputs, float dent = 0.3f) {
    std::vector<glm::vec3> before;
    for (const Car& car : game.cars()) before.push_back(middle_of(car));
    game.step(inputs);
    int faults = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
        const Car& car = game.cars()[i];
        faults += !inputs[i].reset && crosses_a_barrier(game.track(), before[i], middle_of(car));
        const graze::Obb3 box = car.chassis.box();
        for (int k = 0; k < 8; ++k) {
            const glm::vec3 signs = glm::vec3(k & 1, k >> 1 & 1, k >> 2) * 2.0f - 1.0f;
            const glm::vec3 corner = car.body.pose * (box.center + box.half_extents * signs);
            faults += !(corner.y > game.track().on_ground(from_above(corner)).y - dent);
        }
    }
    return faults;
}

void require_clean_laps(const Track& track, const Rules& rules) {
    Game game(track, rules);
    int faults = 0, resets = 0;
    const auto has_finished = [](const Car& car) { return car.finish_time.has_value(); };
    while (!std::ranges::all_of(game.cars(), has_finished) && game.time() < 90 * static_cast<double>(rules.laps)) {
        const std::span<const Input> inputs = game.autopilot();
        for (const Input& input : inputs) resets += input.reset;
        faults += faults_in_step(game, inputs);
    }
    CHECK(faults == 0);
    CHECK(resets <= 2); // A pile-up may flip a car, but the road itself stops none.
    REQUIRE(std::ranges::all_of(game.cars(), has_finished));

    std::vector<double> by_position(rules.cars);
    for (std::size_t i = 0; i < rules.cars; ++i) by_position.at(game.position_of(i) - 1) = *game.cars()[i].finish_time;
    CHECK(std::ranges::is_sorted(by_position));
    CHECK(by_position[0] > double{track.line.length() / top_speed} * static_cast<double>(rules.laps));
}

void drive_through(Game& game, std::size_t checkpoint) {
    const Station station = game.track().line.at(game.track().checkpoint_along(checkpoint) - 5);
    game.place(0, station.position, station.forward, 40);
    play(game, 16);
}

/// A box's corners, and two of its faces.
support::ObjMesh crate(glm::vec3 low, glm::vec3 high) {
    support::ObjMesh mesh{{}, {0, 1, 2, 1, 2, 3, 4, 5, 6, 5, 6, 7}};
    for (int k = 0; k < 8; ++k) mesh.vertices.push_back(glm::mix(low, high, glm::bvec3(k & 1, k & 2, k & 4)));
    return mesh;
}

} // namespace

TEST_CASE("racing: all cars finish, and none goes through a barrier or under the ground") {
    CHECK(hills().ground.columns() == 1024);
    CHECK(hills().ground.rows() == 1024);
    require_clean_laps(hills(), {.laps = 1});
}

TEST_CASE("racing: a tall car laps a track that is laid over cliffs and noise") {
    support::HeightMap image{300, 37, {}};
    support::Random random(1);
    for (std::size_t i = 0; i < image.columns * image.rows; ++i)
        image.samples.push_back(static_cast<std::uint16_t>(random.between(0, 20000) + (i / 60 % 2 == 0 ? 0 : 45535)));
    require_clean_laps(build_track(land_from(image)), {.cars = 2, .laps = 2, .chassis = Chassis({1, 2.4f, 1})});
}

TEST_CASE("racing: an image gives the same land at 8 bits as at 16, and one grey gives a plain") {
    const Land shallow = land_from({3, 1, {0, 255, 51}}), deep = land_from({3, 1, {0, 65535, 13107}});
    float worst = 0;
    for (std::size_t i = 0; i < deep.size(); ++i) worst = std::max(worst, std::abs(shallow[i] - deep[i]));
    CHECK(worst < 1e-4f);
    CHECK(deep.front() == 0);
    CHECK(is_near(deep.back() / deep[land_samples / 2], 0.2f, 1e-3f));
    CHECK(std::ranges::max(land_from({2, 2, {9, 9, 9, 9}})) == 0);
    CHECK(error_of([] { return land_from({}); }) == "the image has no pixels");
}

TEST_CASE("racing: no car passes a barrier at top speed, or goes through one at three times that") {
    support::Random random(2);
    Game game(hills(), alone);
    const Car& car = game.cars()[0];
    int hits = 0;
    for (int trial = 0; trial < 150; ++trial) {
        const Station station = hills().line.at(random.between(0.0f, hills().line.length() - 150));
        const float side = trial % 2 == 0 ? 1 : -1, angle = random.between(0.25f, 2.9f);
        const glm::vec2 direction = station.forward * std::cos(angle) + station.left() * (side * std::sin(angle));
        const float speed = trial % 5 == 0 ? 3 * top_speed : top_speed;
        game.place(0, station.beside(side * random.between(5.0f, 7.5f)), direction, speed);

        int faults = 0;
        bool has_hit = false;
        for (int step = 0; step < 60; ++step) {
            faults += faults_in_step(game, std::array{Input{.throttle = 1}}, 0.3f * speed / top_speed);
            has_hit |= reports(game, Kind::wall);
        }
        CAPTURE(trial, angle, speed);
        hits += has_hit;
        CHECK(faults == 0);
        if (speed == top_speed)
            CHECK(std::abs(hills().line.locate(from_above(middle_of(car))).offset) < barrier_offset);
    }
    CHECK(hits > 140); // A barrier can bend away from a shallow approach.
}

TEST_CASE("racing: a car bounces back from a barrier, and keeps its speed when it scrapes along one") {
    Game game(plain(), alone);
    const Car& car = game.cars()[0];
    const Station station = plain().line.at(10);
    game.place(0, station.beside(5), station.left(), 30);
    play(game, 10);
    CHECK(is_near(glm::dot(from_above(car.body.velocity), station.left()), -0.35f * 30, 1.5f));

    game.place(0, station.beside(9), station.forward, 25);
    int scrapes = 0;
    for (int step = 0; step < 120; ++step) {
        play(game, 1, {.throttle = 1, .steering = 0.3f});
        scrapes += reports(game, Kind::wall);
    }
    CHECK(scrapes > 60);
    CHECK(car.speed() > 25);
    CHECK(car.place.along > 10 + 2 * 25);
}

TEST_CASE("racing: the boundary planes keep a car on the land") {
    Game game(plain(), alone);
    for (const glm::vec2 direction : {glm::vec2(1, 0), glm::vec2(-1, 0), glm::vec2(0, 1), glm::vec2(0, -1)}) {
        const glm::vec2 center(land_size / 2);
        game.place(0, center + direction * (land_size / 2 - 15), direction, top_speed);
        bool has_hit = false;
        for (int step = 0; step < 120; ++step) {
            play(game, 1, {.throttle = 1});
            has_hit |= reports(game, Kind::boundary);
        }
        CHECK(has_hit);
        CHECK(glm::dot(from_above(middle_of(game.cars()[0])) - center, direction) < land_size / 2 - boundary_margin);
    }
}

TEST_CASE("racing: two cars exchange momentum and conserve it") {
    for (const float aside : {0.0f, 1.2f}) {
        CAPTURE(aside);
        Game game(plain(), {.cars = 2, .countdown = 0});
        const stepper::Body &striker = game.cars()[0].body, &struck = game.cars()[1].body;
        game.place(0, open_country, {1, 0}, 30);
        game.place(1, open_country + glm::vec2(6, aside), {1, 0});

        glm::vec2 before(0);
        for (int step = 0; step < 20 && !reports(game, Kind::car); ++step) {
            game.take_input(std::array<Input, 2>{});
            game.integrate();
            before = from_above(striker.velocity + struck.velocity);
            game.update_colliders();
            game.collide();
            game.respond();
        }
        REQUIRE(reports(game, Kind::car));
        CHECK(glm::distance(from_above(striker.velocity + struck.velocity), before) < 1e-3f);
        CHECK(struck.velocity.x > 0.5f * before.x);
        // Of equal masses that meet squarely with a restitution of e, the one that is struck gets (1 + e) / 2.
        if (aside == 0) CHECK(is_near(struck.velocity.x / before.x, (1 + 0.25f) / 2, 0.02f));
        if (aside != 0) CHECK(std::abs(struck.spin.y) > 0.5f);
    }
}

TEST_CASE("racing: a sunken tyre has contact at any depth, and lifts the car out") {
    for (const float depth : {0.05f, 1.0f, 30.0f}) {
        const Tyre tyre = sample_tyre(plain().ground, {100, -depth, 100});
        CHECK(tyre.touches());
        CHECK(is_near(tyre.depth, depth, 1e-5f));
        CHECK(is_near(tyre.normal.y, 1, 1e-5f));
    }
    CHECK_FALSE(sample_tyre(plain().ground, {100, 0.01f, 100}).touches());
    CHECK_FALSE(sample_tyre(plain().ground, {-5, -1, 100}).touches());

    Game game(plain(), alone);
    const Car& car = game.cars()[0];
    game.place(0, {{100, -0.7f, 100}, {}});
    play(game, 1);
    for (const Tyre& tyre : car.tyres) CHECK(tyre.depth > 0.7f);
    play(game, 180);
    CHECK(std::abs(car.body.pose.position.y) < 0.03f);
}

TEST_CASE("racing: the body squats, dives, and leans out of a turn") {
    Game game(plain(), alone);
    const Car& car = game.cars()[0];
    const auto after = [&](const Input& input, glm::vec3 axis) {
        game.place(0, open_country, {1, 0}, 20);
        play(game, 45, input);
        return axis_of(car, axis).y;
    };
    const glm::vec3 nose(0, 0, 1), left(1, 0, 0);
    CHECK(after({.throttle = 1}, nose) > 0.01f);
    CHECK(after({.throttle = -1}, nose) < -0.02f);
    CHECK(after({.steering = 1}, left) > 0.03f);
    CHECK(after({.steering = -1}, left) < -0.03f);
}

TEST_CASE("racing: a lap counts only when the checkpoints are passed in order") {
    Game game(hills(), alone);
    const Car& car = game.cars()[0];
    for (const std::size_t checkpoint : {0u, 0u, 1u, 3u, 4u, 5u, 6u, 7u, 0u}) drive_through(game, checkpoint);
    CHECK(car.laps() == 0);
    CHECK(car.next_checkpoint() == 2);
    for (std::size_t checkpoint = 2; checkpoint < checkpoint_count; ++checkpoint) drive_through(game, checkpoint);
    CHECK(car.laps() == 0);
    drive_through(game, 0);
    CHECK(car.laps() == 1);
    drive_through(game, 0);
    CHECK(car.laps() == 1);
}

TEST_CASE("racing: a reset rights a flipped car, clear of the others and short of its next checkpoint") {
    Game game(plain(), {.cars = 2, .countdown = 0});
    const Car& car = game.cars()[0];
    const Station blocked = plain().line.at(-6);
    game.place(1, blocked.position, blocked.forward);
    const glm::vec3 over_the_road = plain().on_ground(plain().line.at(60).position) + glm::vec3(0, 20, 0);
    game.place(0, {over_the_road, graze::Rotation3::from_axis_angle({1, 0, 0}, support::tau / 2)});
    int faults = 0;
    for (int step = 0; step < 360; ++step)
        faults += faults_in_step(game, std::array{Input{}, Input{.handbrake = true}});
    CHECK(faults == 0);
    REQUIRE(axis_of(car, {0, 1, 0}).y < -0.9f);

    game.step(std::array{Input{.reset = true}, Input{}});
    CHECK(axis_of(car, {0, 1, 0}).y > 0.95f);
    CHECK(plain().line.lead(car.place.along, 0) > 0);
    CHECK(game.incidents().empty());
}

TEST_CASE("racing: the autopilot gets going from against a wall, the wrong way round, or off the circuit") {
    const Station station = plain().line.at(-30);
    for (const auto& [offset, direction] :
         {std::pair(8.1f, station.left()), std::pair(0.0f, -station.forward), std::pair(40.0f, station.forward)}) {
        Game game(plain(), alone);
        game.place(0, station.beside(offset), direction);
        while (game.time() < 20 && game.cars()[0].checkpoints < 2) game.step(game.autopilot());
        CHECK(game.cars()[0].checkpoints == 2);
    }
}

TEST_CASE("racing: a model in any units is scaled evenly to fit, and the box follows it") {
    for (const float unit : {1e-30f, 1.0f, 1e30f}) {
        CAPTURE(unit);
        const Model model = fit_model(crate(glm::vec3(10, 5, -3) * unit, glm::vec3(16, 7, 0) * unit));
        CHECK(glm::distance(model.size, glm::vec3(2.1f, 1.4f, 4.2f)) < 1e-4f);
        CHECK(glm::distance(model.mesh.vertices[0], glm::vec3(1.05f, 0, -2.1f)) < 1e-4f);
        const graze::Obb3 box = Chassis(model.size).box();
        CHECK(glm::distance(box.center + box.half_extents, glm::vec3(1.05f, 1.4f, 2.1f)) < 1e-4f);

        CHECK(Chassis(fit_model(crate({0, 0, 0}, {unit, unit, 0})).size).box().half_extents.x > 0.5f);
        CHECK(error_of([&] { return fit_model(crate({0, 0, 0}, {unit, 0, 0})); }) == "the model's faces have no area");
        CHECK(error_of([] { return fit_model({}); }) == "the model's faces have no area");
    }
}

TEST_CASE("racing: the log has the time, ids, depth and position of wall, car and tyre events") {
    const auto path =
        std::filesystem::temp_directory_path() / ("graze-racing-" + std::to_string(std::random_device{}()));
    Game game(plain(), {.cars = 5, .countdown = 0});
    const Station station = plain().line.at(30.5f * plain().line.spacing);
    game.place(0, station.beside(5), station.left(), 30);
    game.place(1, open_country, {1, 0});
    game.place(2, open_country + glm::vec2(4, 0), {1, 0});
    game.place(3, {{50, 0.5f, 50}, {}});
    game.cars()[4].body.velocity.y = 5;
    {
        Log log(path.string());
        for (int step = 0; step < 30; ++step) {
            play(game, 1);
            log.record(game.time(), game.incidents());
        }
    }
    std::vector<std::string> lines;
    {
        std::ifstream file(path);
        for (std::string line; std::getline(file, line);) lines.push_back(line);
    }
    std::filesystem::remove(path);
    CHECK(lines.at(0) == "time,kind,phase,car,other,depth,x,y,z,speed");

    struct Row {
        float time, depth;
        glm::vec3 position;
        float speed;
    };
    const auto first = [&](const std::string& names) {
        CAPTURE(names);
        const auto line = std::ranges::find_if(lines, [&](const auto& one) { return one.find(names) != one.npos; });
        REQUIRE(line != lines.end());
        std::istringstream fields(std::string(*line).replace(line->find(names), names.size(), " "));
        Row row{};
        char comma = 0;
        REQUIRE(fields >> row.time >> row.depth >> comma >> row.position.x >> comma >> row.position.y >> comma >>
                row.position.z >> comma >> row.speed);
        return row;
    };

    const Row wall = first(",wall,begin,0,30,");
    const float face = barrier_offset - barrier_thickness / 2;
    CHECK(is_near(wall.time, (face - 5 - 2.1f) / 30, 1.5f * time_step));
    CHECK(is_near(plain().line.locate(from_above(wall.position)).offset, face, 0.05f));
    CHECK(is_near(wall.speed, 30, 1.5f));

    const Row cars = first(",car,begin,2,1,");
    CHECK(is_near(cars.depth, 4.2f - 4, 1e-3f));
    CHECK(is_near(cars.position.x, open_country.x + 2, 1e-2f));

    const Row landing = first(",tyre,begin,3,0,");
    CHECK(is_near(landing.time, std::sqrt(2 * (0.5f - Chassis::droop) / 9.81f), 2 * time_step));
    CHECK(glm::distance(landing.position, glm::vec3(50, Chassis::droop, 50) + Chassis().tyre(0)) < 1e-2f);
    CHECK(is_near(landing.depth, 0, landing.speed * time_step));
    CHECK(first(",tyre,end,4,2,").depth < 0);
}

TEST_CASE("racing: a log that cannot be opened or written says so") {
    const std::string folder = std::filesystem::temp_directory_path().string();
    CHECK(error_of([&] { return Log(folder); }).starts_with(folder + ": cannot open the log: "));
    if (std::filesystem::exists("/dev/full"))
        CHECK(error_of([] { return Log("/dev/full"); }).starts_with("/dev/full: cannot write the log: "));
}
