#include "platformer/window/painter.hpp"

#include "platformer/window/scenery.hpp"
#include "support/random.hpp"

#include <cmath>

namespace platformer {
namespace {

using viewer::rgb;

/// It lies behind the ground, so it shows only in the pits.
void draw_water(const viewer::Canvas& canvas, const Game& game) {
    constexpr float ripple_width = 4;
    const graze::Aabb2 view = canvas.view();
    const float bottom = game.level().size().y, surface = bottom - 2.5f * tile_size;
    for (float x = std::floor(view.min.x / ripple_width) * ripple_width; x < view.max.x; x += ripple_width) {
        const float top = surface + std::round(1.4f * std::sin(x / 11 + 2.5f * game.time()));
        canvas.gradient({{x, top}, {x + ripple_width, bottom}}, rgb(0x3f9bf0), rgb(0x1f3f8f));
        canvas.box({{x, top}, {x + ripple_width, top + 1}}, rgb(0xe8f3fc));
    }
}

std::uint32_t spark_color(Kind kind) {
    switch (kind) {
    case Kind::player: return 0xf58a2e;
    case Kind::snail:
    case Kind::bat: return 0xb05cd6;
    case Kind::turret: return 0xb8c4d6;
    case Kind::enemy_bullet: return 0xf0443c;
    default: return 0xffe66b;
    }
}

void draw_burst(const viewer::Canvas& canvas, const Burst& burst, float time) {
    const float age = (time - burst.time) / Game::burst_seconds;
    const float reach = is_bullet(burst.kind) ? 8 : burst.kind == Kind::coin ? 14 : 30;
    const float half = (1 - age) * (0.7f + reach / 20);
    support::Random random(static_cast<std::uint64_t>(burst.time / time_step));
    for (int spark = 0; spark < 12; ++spark) {
        const Vec2 way = random.direction<2>();
        const Vec2 at =
            burst.position + reach * (way * random.between(0.5f, 1.0f) * std::sqrt(age) + Vec2(0, age * age / 2));
        canvas.box({at - half, at + half}, rgb(spark % 3 == 0 ? 0xffffff : spark_color(burst.kind)));
    }
}

void draw_wireframes(const viewer::Canvas& canvas, const Game& game) {
    canvas.box(canvas.view(), rgb(0x10101c, 0.6f));
    game.collisions().for_each_line(canvas.view(), game.last_move(), canvas);
}

void draw_win(const viewer::Canvas& canvas, const Score& score) {
    const graze::Aabb2 view = canvas.view();
    const auto height_at = [&](float place) { return glm::mix(view.min.y, view.max.y, place); };
    canvas.box({{view.min.x, height_at(0.26f)}, {view.max.x, height_at(0.44f)}}, rgb(0x221c35, 0.8f));
    viewer::show_banner(score.coins == score.all_coins ? "You win, with every coin!" : "You win!", 0.31f,
                        rgb(0xffd83d));
    viewer::show_banner("R to play again", 0.39f);
}

} // namespace

Painter::Image::Image(const Picture& picture)
    : sprite(static_cast<int>(picture.width), static_cast<int>(picture.height), picture.rgba), size(picture.size()) {}

Painter::Painter(const Level& level)
    : level_(paint_level(level)), clouds_(paint_clouds()), mountains_(paint_mountains()), forest_(paint_forest()),
      frames_(kind_count) {
    for (std::size_t kind = 0; kind < kind_count; ++kind)
        for (const Picture& picture : frames_of(static_cast<Kind>(kind))) frames_[kind].emplace_back(picture);
}

void Painter::draw(const Game& game, const Camera& camera, bool shows_wireframes) const {
    const viewer::Canvas canvas(camera.center(game.level(), viewer::Canvas::aspect()), Camera::height, true, rgb(0));
    draw_backdrop(canvas, game);
    draw_water(canvas, game);
    canvas.sprite(level_.sprite, {{0, 0}, level_.size});
    // Backwards, so that the player is in front.
    for (auto actor = game.actors().rbegin(); actor != game.actors().rend(); ++actor)
        if (actor->is_present()) draw_actor(canvas, *actor);
    for (const Burst& burst : game.bursts()) draw_burst(canvas, burst, game.time());
    if (shows_wireframes) draw_wireframes(canvas, game);
    if (game.score().has_won) draw_win(canvas, game.score());
}

void Painter::draw_backdrop(const viewer::Canvas& canvas, const Game& game) const {
    const graze::Aabb2 view = canvas.view();
    canvas.gradient(view, rgb(0x5aa9ee), rgb(0xdff3fb));

    // The farther a layer is, the less it moves across the screen. `top` is for a view at the level's bottom.
    const auto draw_layer = [&](const Image& image, float top, float nearness, float wind) {
        const float y = view.min.y + top + (game.level().size().y - view.max.y) * nearness;
        const float scroll = std::fmod(std::abs(view.min.x) * nearness + wind * game.time(), image.size.x);
        for (float x = view.min.x - scroll; x < view.max.x; x += image.size.x)
            canvas.sprite(image.sprite, {{x, y}, Vec2(x, y) + image.size});
    };
    draw_layer(clouds_, 0, 0.08f, 3);
    draw_layer(mountains_, 62, 0.15f, 0);
    draw_layer(forest_, 112, 0.35f, 0);
}

void Painter::draw_actor(const viewer::Canvas& canvas, const Actor& actor) const {
    if (actor.kind == Kind::player_bullet) {
        const Vec2 tail = actor.position - actor.velocity * time_step;
        const Vec2 half{0, 1};
        canvas.box({glm::min(tail, actor.position) - half, glm::max(tail, actor.position) + half}, rgb(0xffe66b, 0.6f));
    }
    const Image& image = frames_[static_cast<std::size_t>(actor.kind)][actor.frame];
    const Vec2 half = image.size / 2.0f;
    canvas.sprite(image.sprite, {actor.position - half, actor.position + half}, actor.facing < 0);
}

} // namespace platformer
