// One stretch of hills as an outline, a chain, a tile map and a pixel mask, and sprites against each other.

#include "register_job.hpp"
#include "workloads/with_graze.hpp"

#include <graze/cook/trace.hpp>

namespace bench::with_graze {
namespace {

using graze::Vec2;

constexpr std::size_t width = 1024;
constexpr std::size_t height = 64;
constexpr std::size_t case_count = 4096;

float hill(float x) { return 32 + 14 * std::sin(0.031f * x) + 4 * std::sin(0.17f * x); }

std::vector<Vec2> skyline() {
    std::vector<Vec2> points;
    for (std::size_t x = 0; x <= width; ++x) points.emplace_back(x, hill(static_cast<float>(x)));
    return points;
}

/// `solid` where `is_solid(centre)`, and else 0, row after row.
template <class IsSolid>
std::vector<std::uint8_t> cells(std::size_t columns, std::size_t rows, std::uint8_t solid, IsSolid is_solid) {
    std::vector<std::uint8_t> all;
    for (std::size_t y = 0; y < rows; ++y)
        for (std::size_t x = 0; x < columns; ++x) all.push_back(is_solid(Vec2(x, y) + 0.5f) ? solid : std::uint8_t{0});
    return all;
}

bool is_underground(const Vec2& point) { return point.y < hill(point.x); }

graze::AnyShape2 outline() {
    std::vector<Vec2> points = skyline();
    points.insert(points.end(), {Vec2(width, 0), Vec2(0)});
    return *graze::Compound2::from_outline(points);
}

graze::AnyShape2 chain() { return *graze::Chain::from_points(skyline()); }

graze::AnyShape2 tile_map() {
    return *graze::TileMap::from_tiles(cells(width, height, 1, is_underground), width, height, {1, 1});
}

graze::AnyShape2 shaped_tile_map() {
    std::uint32_t flips = 0;
    const auto gids =
        converted(cells(width, height, 1, is_underground), [&](std::uint8_t n) { return n | ++flips << 29; });
    auto map = *graze::TileMap::from_tiled(gids, width, height, {1, 1});
    const auto step = *graze::Compound2::from_outline({{0, 0}, {1, 0}, {1, 0.5f}, {0.5f, 0.5f}, {0.5f, 1}, {0, 1}});
    *map.set_kind(1, graze::TileKind::solid(step));
    return map;
}

graze::PixelMask hills_in_pixels() {
    return *graze::PixelMask::from_alpha(cells(width, height, 255, is_underground), width, height);
}

graze::AnyShape2 pixel_mask() { return hills_in_pixels(); }

Vec2 somewhere_on_hills(support::Random& random) {
    const float x = random.between(4.0f, width - 4.0f);
    return {x, hill(x)};
}

/// 50 long, from 2 to 10 above the ground, level or looking down.
std::unique_ptr<Job> rays(const graze::AnyShape2& level) {
    support::Random random(1);
    std::vector<graze::Ray2> all(case_count);
    for (graze::Ray2& ray : all) {
        ray.origin = somewhere_on_hills(random);
        ray.origin.y += random.between(2.0f, 10.0f);
        const Vec2 way = random.direction<2>();
        ray = {ray.origin, {way.x, -std::abs(way.y)}, 50};
    }
    return case_job(all, [level](const graze::Ray2& ray) { return found_in(graze::raycast(ray, level)); });
}

/// A body of 1 by 2 whose feet are at the ground.
std::unique_ptr<Job> boxes(const graze::AnyShape2& level) {
    support::Random random(2);
    std::vector<graze::Aabb2> all(case_count);
    for (graze::Aabb2& box : all) box = graze::Aabb2::from_center_size(somewhere_on_hills(random) + Vec2(0, 1), {1, 2});
    return case_job(all, [level](const graze::Aabb2& box) {
        Found found;
        graze::for_each_contact(box, level, [&](const graze::Manifold<2>& manifold) {
            keep(manifold);
            found.add_contact(manifold.depth);
        });
        return found;
    });
}

/// Two round sprites of 64 x 64 pixels, from 4 apart to 4 deep.
std::unique_ptr<Job> sprites(float max_angle) {
    const auto disc = cells(64, 64, 255, [](const Vec2& point) { return glm::length(point - 32.0f) < 32; });
    support::Random random(3);
    std::vector<graze::Pose2> poses(case_count / 8);
    for (graze::Pose2& pose : poses) {
        pose.rotation = random.rotation<2>(max_angle);
        pose.position = Vec2(32) - pose.rotation * Vec2(32) + random.direction<2>() * random.between(60.0f, 68.0f);
    }
    return case_job(poses, [sprite = *graze::PixelMask::from_alpha(disc, 64, 64)](const graze::Pose2& pose) {
        return Found{1, graze::overlaps(sprite, graze::at(sprite, pose)) ? 1.0f : 0.0f};
    });
}

std::vector<Vec2> places_on_hills() {
    support::Random random(4);
    std::vector<Vec2> all(case_count / 8);
    for (Vec2& place : all) place = somewhere_on_hills(random);
    return all;
}

/// Digs a crater just under the surface, and fills it again.
std::unique_ptr<Job> craters(float radius) {
    return case_job(places_on_hills(), [radius, mask = hills_in_pixels()](const Vec2& place) mutable {
        const graze::Circle crater{place - Vec2(0, radius), radius};
        return mask.erase(crater) && mask.fill(crater) ? Found{1, 0} : Found{};
    });
}

std::unique_ptr<Job> smooth_normals() {
    return case_job(places_on_hills(), [mask = hills_in_pixels()](const Vec2& place) {
        const std::optional<Vec2> normal = mask.smooth_normal(place);
        return normal ? Found{1, normal->y} : Found{};
    });
}

std::unique_ptr<Job> traces() {
    return case_job(std::vector{hills_in_pixels()}, [](const graze::PixelMask& mask) {
        return Found{1, static_cast<float>(graze::trace_outlines(mask)->front().points.size())};
    });
}

void register_level(const std::string& name, graze::AnyShape2 (*make)()) {
    register_job(name + "/ray", [make] { return rays(make()); });
    register_job(name + "/box", [make] { return boxes(make()); });
}

[[maybe_unused]] const bool has_levels_2d_rows = [] {
    register_level("level/outline", outline);
    register_level("level/chain", chain);
    register_level("level/tile-map", tile_map);
    register_level("level/tile-map-shaped", shaped_tile_map);
    register_level("level/pixel-mask", pixel_mask);
    register_job("level/pixel-mask/crater-4", [] { return craters(4); });
    register_job("level/pixel-mask/crater-16", [] { return craters(16); });
    register_job("level/pixel-mask/smooth-normal", smooth_normals);
    register_job("level/pixel-mask/trace", traces);
    register_job("level/sprites/shifted", [] { return sprites(0); });
    register_job("level/sprites/rotated", [] { return sprites(support::tau / 2); });
    return true;
}();

} // namespace
} // namespace bench::with_graze
