// All of the platformer's collision code. Lengths are pixels, and y points down.

#include "platformer/collisions.hpp"

#include "platformer/art.hpp"

#include <graze/debug/wireframe.hpp>
#include <graze/graze.hpp>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace platformer {
namespace {

const Vec2 up{0, -1};
constexpr float corner_correction = 4;

namespace layer {
constexpr std::uint64_t ground = 1, platform = 2, player = 4, enemy = 8, hazard = 16, pickup = 32;
constexpr std::uint64_t player_bullet = 64, enemy_bullet = 128;
} // namespace layer

/// What a kind is, and what it meets. Nothing pairs with the ground: it is met by queries, which can choose its tiles.
graze::ColliderOptions<2> options_of(Kind kind) {
    using namespace layer;
    switch (kind) {
    case Kind::player: return {.layers = player, .mask = enemy | hazard | pickup | enemy_bullet};
    case Kind::snail:
    case Kind::bat:
    case Kind::turret: return {.layers = enemy, .mask = player | player_bullet};
    case Kind::spikes: return {.layers = hazard, .mask = player, .is_static = true};
    case Kind::platform: return {.layers = platform, .mask = 0, .one_way = up};
    case Kind::coin:
    case Kind::checkpoint:
    case Kind::goal: return {.layers = pickup, .mask = player, .is_trigger = true};
    // A bullet pushes nothing, so it is a trigger. Being fast, it reports all that it crosses in a step.
    case Kind::player_bullet: return {.layers = player_bullet, .mask = enemy, .is_trigger = true, .is_fast = true};
    case Kind::enemy_bullet: return {.layers = enemy_bullet, .mask = player, .is_trigger = true, .is_fast = true};
    }
    return {};
}

/// A tile's number in the map is its letter.
graze::TileMap tiles_of(const Level& level) {
    auto map = *graze::TileMap::from_tiles(level.tiles, level.columns, level.rows, Vec2(tile_size));
    *map.set_kind(' ', graze::TileKind::empty());
    *map.set_kind(plank_tile, graze::TileKind::one_way(up, graze::Aabb2{{0, 0}, {tile_size, plank_thickness}}));
    *map.set_kind(ladder_top_tile, graze::TileKind::one_way(up));
    // The rest of a ladder stays solid, so that a query can find it. All other queries refuse it.
    *map.set_kind(ladder_tile, graze::TileKind::solid());
    for (const GroundTile& tile : ground_tiles) {
        if (tile.left == 0 && tile.right == 0) continue; // A whole cell is the default.
        const auto slope = graze::ConvexPolygon::from_points(
            {{0, tile.left}, {tile_size, tile.right}, {tile_size, tile_size}, {0, tile_size}});
        *map.set_kind(tile.letter, graze::TileKind::solid(*slope));
    }
    return map;
}

bool holds_feet(char letter) { return letter != ladder_tile; }
bool stops_bullets(char letter) { return letter != plank_tile && !is_ladder(letter); }

/// The opaque pixels of a picture about its middle, mirrored if `facing` is -1.
graze::AnyShape2 pixels_of(const Picture& picture, float facing) {
    const auto mask =
        *graze::PixelMask::from_alpha(picture.rgba, picture.width, picture.height, {.pixel_stride = 4, .offset = 3});
    const Vec2 mirror{facing, 1};
    return graze::at(graze::scaled(mask, mirror), {-mirror * picture.size() / 2.0f});
}

graze::AnyShape2 shape_of(Kind kind, const Picture& picture, float facing) {
    const Vec2 half = picture.size() / 2.0f;
    if (is_bullet(kind)) return graze::Circle{{0, 0}, bullet_radius};
    if (kind == Kind::coin) return graze::Circle{{0, 0}, half.x};
    if (kind == Kind::platform) return graze::Aabb2{-half, half};
    // These reach up beyond any jump, so that none is leapt over.
    if (kind == Kind::checkpoint || kind == Kind::goal) return graze::Aabb2{{-half.x, -6 * tile_size}, half};
    return pixels_of(picture, facing);
}

} // namespace

struct Collisions::State {
    struct Facings {
        graze::AnyShape2 left, right;
    };

    graze::World2 world;
    std::array<std::vector<Facings>, kind_count> shapes; ///< By kind, then by frame.
    graze::ColliderId map;
    std::string tiles;
    std::size_t columns = 0;
    std::vector<Touch> ground_hits; ///< Of bullets, since the last `find_touches`.

    /// A query's predicate. It sees the tiles whose letters pass a test, and takes any other collider for ground.
    [[nodiscard]] auto where(bool (*test)(char)) const {
        return [this, test](graze::ColliderId id, std::uint64_t /*user*/, graze::PartId part) {
            return test(id == map ? tiles[part.element] : '#');
        };
    }

    [[nodiscard]] const graze::AnyShape2& shape(const Actor& actor) const {
        const Facings& facings = shapes[static_cast<std::size_t>(actor.kind)][actor.frame];
        return actor.facing < 0 ? facings.left : facings.right;
    }
};

Collisions::Collisions(const Level& level) : state_(std::make_unique<State>()) {
    const auto add_scenery = [&](const graze::AnyShape2& shape) {
        return *state_->world.add(shape, {.layers = layer::ground, .mask = 0, .is_static = true, .user = scenery});
    };
    state_->map = add_scenery(tiles_of(level));
    state_->tiles = level.tiles;
    state_->columns = level.columns;
    for (const std::vector<Vec2>& outline : level.rocks) add_scenery(*graze::Compound2::from_outline(outline));
    add_scenery(graze::HalfSpace2{{1, 0}, 0});
    add_scenery(graze::HalfSpace2{{-1, 0}, -level.size().x});

    for (std::size_t i = 0; i < kind_count; ++i) {
        const auto kind = static_cast<Kind>(i);
        for (const Picture& picture : frames_of(kind))
            state_->shapes[i].push_back({shape_of(kind, picture, -1), shape_of(kind, picture, 1)});
    }
}

Collisions::~Collisions() = default;

void Collisions::add(Actor& actor, std::size_t index) {
    graze::ColliderOptions<2> options = options_of(actor.kind);
    options.pose = {actor.position};
    options.user = index;
    actor.collider = *state_->world.add(state_->shape(actor), options);
}

void Collisions::remove(Actor& actor) {
    *state_->world.remove(actor.collider);
    actor.collider = {};
}

void Collisions::update(const Actor& actor) {
    graze::World2& world = state_->world;
    if (is_bullet(actor.kind)) {
        const graze::ColliderOptions<2> last = *world.options(actor.collider);
        const Vec2 from = last.pose.position;
        if (const auto hit = world.sweep(graze::Circle{from, bullet_radius}, actor.position - from,
                                         {.mask = layer::ground}, {}, state_->where(stops_bullets)))
            state_->ground_hits.push_back({static_cast<std::size_t>(last.user), scenery, hit->t});
    }
    *world.set_shape(actor.collider, state_->shape(actor));
    *world.set_pose(actor.collider, {actor.position});
}

graze::MoveResult2 Collisions::walk(Vec2 position, Vec2 delta, const graze::Footing<2>& footing, Gait gait) const {
    graze::MoveOptions<2> options{.up = up,
                                  .filter = {.mask = layer::ground | layer::platform},
                                  .footing = footing,
                                  .drop_through = gait.drops,
                                  .constant_speed = true,
                                  .corner_correction = corner_correction,
                                  .ceilings_deflect = false};
    if (gait.climbs) options.one_way_lift = 0.0f;
    return graze::move_and_slide(state_->world, walking_box, {position}, delta, options, state_->where(holds_feet));
}

std::optional<float> Collisions::find_ladder(const graze::Aabb2& box) const {
    const auto found = state_->world.closest(box, 0, {.mask = layer::ground}, state_->where(is_ladder));
    if (!found) return std::nullopt;
    return (static_cast<float>(found->part_b.element % state_->columns) + 0.5f) * tile_size;
}

bool Collisions::has_floor(Vec2 point, float reach) const {
    return state_->world.any_hit({point, -up, reach}, {.mask = layer::ground | layer::platform},
                                 state_->where(holds_feet));
}

bool Collisions::is_in_sight(Vec2 from, Vec2 to) const {
    return !state_->world.any_hit({from, to - from, 1}, {.mask = layer::ground}, state_->where(stops_bullets));
}

std::vector<Touch> Collisions::find_touches() {
    graze::World2& world = state_->world;
    graze::collide(world);

    std::vector<Touch> touches = std::exchange(state_->ground_hits, {});
    for (const graze::Event& event : world.events())
        if (event.phase == graze::Phase::begin)
            touches.push_back(
                {static_cast<std::size_t>(event.user_a), static_cast<std::size_t>(event.user_b), event.t});
    // A bullet reports all that lies on its way, and must be spent on the first.
    std::sort(touches.begin(), touches.end(),
              [](const Touch& x, const Touch& y) { return std::tie(x.t, x.a, x.b) < std::tie(y.t, y.a, y.b); });
    return touches;
}

void Collisions::for_each_line(const graze::Aabb2& view, const graze::MoveResult2& move, const LineSink& sink) const {
    const graze::WireframeOptions<2> options{.view = view, .segments = 16, .marker_size = 2.5f};
    graze::for_each_line(state_->world, sink, options);
    graze::for_each_line(graze::at(walking_box, {move.position}), sink, options);
    for (const graze::Hit<2>& hit : move.hits) graze::for_each_line(hit, sink, options);
}

} // namespace platformer
