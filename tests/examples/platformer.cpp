#include "catch.hpp"

#include "platformer/art.hpp"
#include "platformer/autopilot.hpp"

#include <algorithm>
#include <cmath>
#include <random>

using namespace platformer;

namespace {

constexpr int steps_a_second = 60;

Vec2 feet_of(const Game& game) { return game.player().position + Vec2(0, walking_box.max.y); }

void play(Game& game, int steps, const Input& input = {}) {
    for (int i = 0; i < steps; ++i) game.step(input);
}

int count_of(const Game& game, Kind kind) {
    int count = 0;
    for (const Actor& actor : game.actors()) count += actor.kind == kind && actor.is_present() ? 1 : 0;
    return count;
}

bool is_in_outline(const std::vector<Vec2>& outline, Vec2 point) {
    bool inside = false;
    Vec2 a = outline.back();
    for (const Vec2 b : outline) {
        if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
            inside = !inside;
        a = b;
    }
    return inside;
}

bool is_solid(const Level& level, Vec2 point) {
    if (const GroundTile* tile = ground_tile(level.tile_at(point))) {
        const float top = tile->left + (tile->right - tile->left) * std::fmod(point.x, tile_size) / tile_size;
        if (std::fmod(point.y, tile_size) >= top) return true;
    }
    return std::any_of(level.rocks.begin(), level.rocks.end(),
                       [&](const std::vector<Vec2>& rock) { return is_in_outline(rock, point); });
}

/// Tries every pixel along the rim of the walking box, corners included, with none of graze's code.
bool is_inside_a_solid(const Game& game) {
    const Vec2 low = game.player().position + walking_box.min, high = game.player().position + walking_box.max;
    for (float along = 0; along <= walking_box.size().y; ++along) {
        const Vec2 at = glm::min(low + along, high);
        for (const Vec2 point : {Vec2(at.x, low.y), Vec2(at.x, high.y), Vec2(low.x, at.y), Vec2(high.x, at.y)})
            if (is_solid(game.level(), point)) return true;
    }
    return false;
}

/// The middles of the pixels that are drawn for an actor.
std::vector<Vec2> drawn_pixels(const Actor& actor) {
    const Picture& picture = frames_of(actor.kind)[actor.frame];
    std::vector<Vec2> pixels;
    for (std::size_t i = 0; i < picture.width * picture.height; ++i) {
        const std::size_t row = i / picture.width;
        const Vec2 offset = Vec2(i % picture.width, row) + 0.5f - picture.size() / 2.0f;
        if (picture.rgba[4 * i + 3] != 0) pixels.push_back(actor.position + offset * Vec2(actor.facing, 1));
    }
    return pixels;
}

/// The reference leaves a case open if it is this near to touching, in pixels.
constexpr float doubt = 0.05f;

/// The least gap between a bullet on its way and squares of half-width `half`, to within `doubt`.
float least_gap(Vec2 from, Vec2 to, const std::vector<Vec2>& middles, Vec2 half) {
    const int samples = 1 + static_cast<int>(glm::distance(from, to) / doubt);
    float least = 1e9f;
    for (int i = 0; i <= samples; ++i) {
        const Vec2 at = from + (to - from) * static_cast<float>(i) / static_cast<float>(samples);
        for (const Vec2 middle : middles) {
            const float x = std::max(std::abs(at.x - middle.x) - half.x, 0.0f);
            const float y = std::max(std::abs(at.y - middle.y) - half.y, 0.0f);
            least = std::min(least, x * x + y * y);
        }
    }
    return std::sqrt(least) - bullet_radius;
}

/// Actors in the open air, with no rules.
class Range {
public:
    static constexpr float middle = 64;

    /// Whether `mover` meets `target` as it goes to `to` in one step.
    bool meets(Actor target, Actor mover, Vec2 to) {
        // The frame and facing change after the actor is added, as they do in play.
        Actor first_look{.kind = target.kind, .position = target.position};
        collisions_.add(first_look, 0);
        target.collider = first_look.collider;
        collisions_.update(target);
        collisions_.add(mover, 1);
        mover.position = to;
        collisions_.update(mover);
        const bool met = !collisions_.find_touches().empty();
        collisions_.remove(target);
        collisions_.remove(mover);
        return met;
    }

    Actor any_look(Kind kind) {
        return {.kind = kind,
                .position = middle + any_offset(1),
                .frame = random_() % frames_of(kind).size(),
                .facing = random_() % 2 == 0 ? 1.0f : -1.0f};
    }

    Vec2 any_offset(float most) {
        const auto any = [&] { return most * (static_cast<float>(random_() % 20001) / 10000 - 1); };
        return {any(), any()};
    }

private:
    Collisions collisions_{*read_level("P       ")};
    std::mt19937 random_{7};
};

/// The player starts at the foot of a ladder, whose top is at y = `tile_size`.
Level ladder_level() {
    Level level = *read_level("       \n"
                              " ==T## \n"
                              "   L   \n"
                              "   L   \n"
                              "  PL   \n"
                              "#######\n");
    level.actors.front().position.x = 3.2f * tile_size;
    return level;
}

bool stands_at_row(const Game& game, float row) {
    return game.last_move().grounded && !game.is_climbing() && std::abs(feet_of(game).y - row * tile_size) < 0.5f;
}

/// `delay` is the steps that pass before it starts.
void check_autopilot(int delay) {
    CAPTURE(delay);
    Game game(meadow());
    play(game, delay);

    Autopilot autopilot;
    int in_solid = 0, on_tile_slope = 0, on_rock = 0, on_plank = 0, rising_in_plank = 0, dropping_in_plank = 0;
    int climbing_up = 0, climbing_down = 0;
    Vec2 carried{0};
    for (int step = 0; step < 60 * steps_a_second && !game.score().has_won; ++step) {
        game.step(autopilot.steer(game));
        const graze::MoveResult2& move = game.last_move();
        const Vec2 below = feet_of(game) + Vec2(0, 1);
        const bool over_rock = is_in_outline(game.level().rocks.at(0), below);
        const bool in_plank = game.level().tile_at(game.player().position) == plank_tile;
        in_solid += is_inside_a_solid(game) ? 1 : 0;
        on_rock += move.grounded && over_rock ? 1 : 0;
        on_tile_slope += std::abs(move.ground_normal.x) > 0.4f && ground_tile(game.level().tile_at(below)) ? 1 : 0;
        on_plank += move.grounded && game.level().tile_at(below) == plank_tile ? 1 : 0;
        rising_in_plank += in_plank && game.player().velocity.y < 0 ? 1 : 0;
        dropping_in_plank += in_plank && game.player().velocity.y > 0 ? 1 : 0;
        climbing_up += game.is_climbing() && game.player().velocity.y < 0 ? 1 : 0;
        climbing_down += game.is_climbing() && game.player().velocity.y > 0 ? 1 : 0;
        carried += move.carried;
    }

    CHECK(game.score().has_won);
    CHECK(game.score().deaths == 0);
    CHECK(in_solid == 0);
    CHECK(on_tile_slope > 0);
    CHECK(on_rock > 0);
    CHECK(on_plank > 0);
    CHECK(rising_in_plank > 0);
    CHECK(dropping_in_plank > 0);
    CHECK(climbing_up > steps_a_second);
    CHECK(climbing_down > steps_a_second);
    CHECK(carried.x > 8 * tile_size);
    CHECK(carried.y < -5 * tile_size);
    CHECK(game.score().coins == game.score().all_coins - count_of(game, Kind::coin));
}

} // namespace

TEST_CASE("The platformer's autopilot reaches the goal by slope, plank, ladder, lift and rock, never in a solid") {
    // A late start meets the platforms and enemies elsewhere.
    for (const int delay : {0, 277, 690}) check_autopilot(delay);
}

TEST_CASE("Random keys never put the platformer's player in a solid") {
    Game game(*read_level("                           \n"
                          "                           \n"
                          "                           \n"
                          "                    ##     \n"
                          "  ==                  =T   \n"
                          "        R             PL /#\n"
                          "\\ 12#34 ############### /##\n"
                          "###########################\n"));
    std::mt19937 random(3);
    int in_solid = 0;
    float leftmost = game.player().position.x;
    for (int turn = 0; turn < 500; ++turn) {
        const float drift = turn / 50 % 2 == 0 ? -1.0f : 1.0f;
        const Input input{.run = random() % 4 == 0 ? -drift : drift,
                          .jump = random() % 2 == 0,
                          .up = random() % 4 == 0,
                          .down = random() % 8 == 0};
        for (auto steps = 1 + random() % 25; steps > 0; --steps) {
            game.step(input);
            in_solid += is_inside_a_solid(game) || game.last_move().stuck ? 1 : 0;
            leftmost = std::min(leftmost, game.player().position.x);
        }
    }
    CHECK(in_solid == 0);
    CHECK(leftmost < tile_size);
    CHECK(game.score().deaths == 0);
}

TEST_CASE("A bullet misses a sprite's clear pixels and hits its drawn ones, whichever way it faces") {
    Range range;
    const Vec2 middle(Range::middle);

    // This bat's wings are up, which leaves the foot of its picture clear.
    const Actor bat{.kind = Kind::bat, .position = middle};
    const auto crosses_at = [&](float y) {
        return range.meets(bat, {.kind = Kind::player_bullet, .position = middle + Vec2(-40, y)}, middle + Vec2(40, y));
    };
    REQUIRE(frames_of(Kind::bat)[0].size().y / 2 > 6);
    CHECK_FALSE(crosses_at(6));
    CHECK(crosses_at(0));

    int hits = 0, misses_in_the_box = 0;
    for (int shot = 0; shot < 600; ++shot) {
        const Kind kinds[] = {Kind::snail, Kind::bat, Kind::turret, Kind::player};
        const Actor target = range.any_look(kinds[shot % 4]);
        const Vec2 from = middle + range.any_offset(14), to = from + range.any_offset(8);
        const float gap = least_gap(from, to, drawn_pixels(target), Vec2(0.5f));
        if (std::abs(gap) < doubt) continue;

        const Kind bullet = target.kind == Kind::player ? Kind::enemy_bullet : Kind::player_bullet;
        CAPTURE(shot, gap);
        CHECK(range.meets(target, {.kind = bullet, .position = from}, to) == (gap < 0));
        const Vec2 half = frames_of(target.kind)[0].size() / 2.0f;
        hits += gap < 0 ? 1 : 0;
        misses_in_the_box += gap > 0 && least_gap(from, to, {target.position}, half) < 0 ? 1 : 0;
    }
    CHECK(hits > 100);
    CHECK(misses_in_the_box > 50);
}

TEST_CASE("The platformer's player touches an enemy only where their drawn pixels meet") {
    Range range;
    int touches = 0, misses_in_the_box = 0;
    for (int trial = 0; trial < 400; ++trial) {
        const Kind kinds[] = {Kind::snail, Kind::bat, Kind::turret, Kind::spikes};
        const Actor enemy = range.any_look(kinds[trial % 4]);
        Actor player = range.any_look(Kind::player);
        player.position += range.any_offset(16);

        float gap = 1e9f;
        const std::vector<Vec2> theirs = drawn_pixels(enemy);
        for (const Vec2 a : drawn_pixels(player))
            for (const Vec2 b : theirs) gap = std::min(gap, std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)) - 1);
        if (std::abs(gap) < doubt) continue;

        CAPTURE(trial, gap);
        CHECK(range.meets(enemy, player, player.position) == (gap < 0));
        const Vec2 reach = (frames_of(enemy.kind)[0].size() + frames_of(Kind::player)[0].size()) / 2.0f;
        const Vec2 apart = glm::abs(enemy.position - player.position);
        touches += gap < 0 ? 1 : 0;
        misses_in_the_box += gap > 0 && apart.x < reach.x && apart.y < reach.y ? 1 : 0;
    }
    CHECK(touches > 50);
    CHECK(misses_in_the_box > 50);
}

TEST_CASE("Layers keep a bullet from hitting its own side") {
    Range range;
    const Vec2 middle(Range::middle);
    const auto hits = [&](Kind bullet, Kind target) {
        return range.meets({.kind = target, .position = middle}, {.kind = bullet, .position = middle - Vec2(30, 0)},
                           middle + Vec2(30, 0));
    };
    CHECK(hits(Kind::player_bullet, Kind::turret));
    CHECK(hits(Kind::enemy_bullet, Kind::player));
    CHECK_FALSE(hits(Kind::player_bullet, Kind::player));
    CHECK_FALSE(hits(Kind::enemy_bullet, Kind::turret));
    CHECK_FALSE(hits(Kind::player_bullet, Kind::coin));
}

TEST_CASE("The player's bullet starts inside the player, and is spent on the first thing that it meets") {
    Game game(*read_level("P  ss # s \n"
                          "##########\n"));
    game.step({.shoot = true});
    CHECK(count_of(game, Kind::player_bullet) == 1);
    play(game, 15);
    CHECK(count_of(game, Kind::player_bullet) == 0);
    CHECK(count_of(game, Kind::snail) == 2);

    play(game, 2 * steps_a_second, {.shoot = true});
    CHECK(count_of(game, Kind::snail) == 1); // The one behind the wall.
    CHECK(game.score().deaths == 0);
}

TEST_CASE("A turret's bullet sends the player back to the last checkpoint") {
    Game game(*read_level("P  C         t\n"
                          "##############\n"));
    play(game, steps_a_second, {.run = 1});
    REQUIRE(game.player().position.x > 6 * tile_size);
    for (int step = 0; step < 4 * steps_a_second && game.score().deaths == 0; ++step) game.step({});
    CHECK_FALSE(game.player().is_present());
    play(game, steps_a_second);
    CHECK(game.score().deaths == 1);
    CHECK(game.player().is_present());
    CHECK(std::abs(game.player().position.x - 3.5f * tile_size) < 1);
    CHECK(count_of(game, Kind::turret) == 1);
}

TEST_CASE("Landing on a snail destroys it, and walking into one is deadly") {
    Game above(*read_level(" P \n"
                           "   \n"
                           "#s#\n"
                           "###\n"));
    play(above, steps_a_second);
    CHECK(count_of(above, Kind::snail) == 0);
    CHECK(above.score().deaths == 0);

    Game beside(*read_level("P  s\n"
                            "####\n"));
    play(beside, steps_a_second / 2, {.run = 1});
    CHECK(count_of(beside, Kind::snail) == 1);
    CHECK(beside.score().deaths == 1);
}

TEST_CASE("A coin is collected once") {
    Game game(*read_level("P o   \n"
                          "######\n"));
    CHECK(game.score().coins == 0);
    for (const float run : {1.0f, -1.0f, 1.0f}) {
        play(game, steps_a_second, {.run = run});
        CHECK((game.player().position.x - 2.5f * tile_size) * run > tile_size);
        CHECK(game.score().coins == 1);
    }
}

TEST_CASE("A plank holds the player until the down key is tapped, and the ground holds either way") {
    Game game(*read_level(" P \n"
                          "===\n"
                          "   \n"
                          "###\n"));
    play(game, steps_a_second);
    CHECK(std::abs(feet_of(game).y - tile_size) < 0.5f);
    game.step({.down = true});
    play(game, steps_a_second);
    CHECK(std::abs(feet_of(game).y - 3 * tile_size) < 0.5f);
    play(game, steps_a_second, {.down = true});
    CHECK(std::abs(feet_of(game).y - 3 * tile_size) < 0.5f);
}

TEST_CASE("A tap of the down key drops the player through one plank, and not the next") {
    Game game(*read_level(" P \n"
                          "===\n"
                          "===\n"
                          "   \n"
                          "###\n"));
    for (const float row : {1.0f, 2.0f, 4.0f}) {
        play(game, steps_a_second);
        CHECK(stands_at_row(game, row));
        game.step({.down = true});
    }
}

TEST_CASE("The player drops through a moving platform, whichever way that goes") {
    for (const int delay : {20, 70}) {
        CAPTURE(delay);
        Game game(*read_level(":P \n"
                              ":  \n"
                              "H  \n"
                              "   \n"
                              "###\n"));
        play(game, delay);
        REQUIRE(game.last_move().grounded);
        REQUIRE(game.actors().at(game.last_move().ground_user).kind == Kind::platform);
        CHECK((game.last_move().carried.y < 0) == (delay == 20));
        game.step({.down = true});
        play(game, steps_a_second);
        CHECK(stands_at_row(game, 4));
    }
}

TEST_CASE("The player climbs a ladder at an even pace, stands on its top, and climbs down again") {
    Game game(ladder_level());
    const auto climb = [&](const Input& input) {
        float longest_step = 0;
        for (int step = 0; step < 2 * steps_a_second; ++step) {
            const float before = feet_of(game).y;
            game.step(input);
            longest_step = std::max(longest_step, std::abs(feet_of(game).y - before));
        }
        return longest_step;
    };
    CHECK(climb({.up = true}) < 1.2f);
    CHECK(stands_at_row(game, 1));
    CHECK(std::abs(feet_of(game).x - 3.5f * tile_size) < 0.01f);
    play(game, steps_a_second);
    CHECK(stands_at_row(game, 1));
    CHECK(climb({.down = true}) < 1.2f);
    CHECK(stands_at_row(game, 5));
}

TEST_CASE("The player hangs on a ladder wherever the keys are let go") {
    // Two steps from the top, its feet are within reach of being lifted.
    for (const int steps : {1, 2, 10, 40}) {
        CAPTURE(steps);
        Game game(ladder_level());
        play(game, 2 * steps_a_second, {.up = true});
        play(game, steps, {.down = true});
        const float height = feet_of(game).y;
        play(game, steps_a_second);
        CHECK(game.is_climbing());
        CHECK(height > tile_size);
        CHECK(feet_of(game).y == height);
    }
}

TEST_CASE("The player leaves a ladder by a jump or a step aside") {
    Game game(ladder_level());
    play(game, 20, {.up = true});
    REQUIRE(game.is_climbing());
    const float height = feet_of(game).y;
    SECTION("jump") {
        play(game, 6, {.jump = true, .up = true});
        CHECK_FALSE(game.is_climbing());
        CHECK(feet_of(game).y < height - tile_size);
    }
    SECTION("step") {
        play(game, steps_a_second / 2, {.run = -1});
        CHECK(stands_at_row(game, 5));
    }
}

TEST_CASE("The player walks past a ladder's foot and over its top") {
    Game game(ladder_level());
    play(game, 16, {.run = 1});
    CHECK(feet_of(game).x > 4 * tile_size);
    CHECK(stands_at_row(game, 5));

    Game above(*read_level("P        \n"
                           "#=T=#T###\n"
                           "  L  L   \n"));
    play(above, 2);
    for (int step = 0; step < steps_a_second; ++step) {
        above.step({.run = 1});
        REQUIRE(stands_at_row(above, 1));
    }
    CHECK(feet_of(above).x > 7 * tile_size);
}

TEST_CASE("Bullets and a turret's sight pass ladders and planks, which share the ground's tile map") {
    Game game(*read_level("P L T = t\n"
                          "#########\n"));
    SECTION("the player's") {
        play(game, steps_a_second / 2, {.shoot = true});
        CHECK(count_of(game, Kind::turret) == 0);
    }
    SECTION("the turret's") {
        play(game, 3 * steps_a_second);
        CHECK(game.score().deaths == 1);
    }
}

TEST_CASE("A jump that clips a ceiling's corner goes round it, and one well under the ceiling ends there") {
    const auto rise_with_overlap = [](float overlap) {
        Level level = *read_level("    \n"
                                  "    \n"
                                  "##  \n"
                                  "    \n"
                                  "  P \n"
                                  "####\n");
        level.actors.front().position.x = 2 * tile_size - walking_box.min.x - overlap;
        Game game(level);
        play(game, 2);
        float highest = feet_of(game).y;
        for (int step = 0; step < steps_a_second / 2; ++step) {
            game.step({.jump = true});
            REQUIRE_FALSE(is_inside_a_solid(game));
            highest = std::min(highest, feet_of(game).y);
        }
        return 5 * tile_size - highest;
    };
    CHECK(std::abs(rise_with_overlap(3) - rise_with_overlap(-2)) < 0.5f);
    CHECK(rise_with_overlap(3) > 3 * tile_size);
    CHECK(rise_with_overlap(6) < 2 * tile_size - walking_box.size().y);
}

TEST_CASE("A snail turns at a wall and at a ledge, and not at a ladder") {
    Game game(*read_level("P# L s  \n"
                          "####T## \n"));
    float least = 1e9f, most = 0;
    for (int step = 0; step < 10 * steps_a_second; ++step) {
        game.step({});
        least = std::min(least, game.actors().at(1).position.x);
        most = std::max(most, game.actors().at(1).position.x);
    }
    CHECK(least < 2.5f * tile_size);
    CHECK(most > 6.4f * tile_size);
    CHECK(most < 7 * tile_size);
}

TEST_CASE("A jump is higher the longer its key is held, and may start just after a ledge") {
    const Level ledge = *read_level("P           \n"
                                    "##          \n"
                                    "\n\n\n\n\n\n\n\n");
    const auto rise = [](Game& game, int held) {
        const float start = game.player().position.y;
        float highest = start;
        for (int step = 0; step < steps_a_second / 2; ++step) {
            game.step({.jump = step < held});
            highest = std::min(highest, game.player().position.y);
        }
        return start - highest;
    };
    const auto from_rest = [&](int held) {
        Game game(ledge);
        play(game, 2);
        return rise(game, held);
    };
    const auto after_the_ledge = [&](int late) {
        Game game(ledge);
        play(game, 2);
        for (int step = 0; step < steps_a_second && game.last_move().grounded; ++step) game.step({.run = 1});
        play(game, late);
        return rise(game, steps_a_second);
    };
    CHECK(from_rest(3) > tile_size);
    CHECK(from_rest(3) < 2 * tile_size);
    CHECK(from_rest(steps_a_second) > 3 * tile_size);
    CHECK(after_the_ledge(3) > 3 * tile_size);
    CHECK(after_the_ledge(10) == 0);
}

TEST_CASE("A platformer level with an unknown letter, or without one player, is refused") {
    const graze::Result<Level> unknown = read_level("P\n#?");
    REQUIRE_FALSE(unknown.has_value());
    CHECK(unknown.error().index == 1);
    CHECK_FALSE(read_level("").has_value());
    CHECK_FALSE(read_level("PP\n##").has_value());
}
