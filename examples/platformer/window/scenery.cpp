#include "platformer/window/scenery.hpp"

#include "support/random.hpp"

#include <algorithm>
#include <cmath>

namespace platformer {
namespace {

/// 0xRRGGBB, or `clear`.
using Paint = std::uint32_t;
constexpr Paint clear = 0;

constexpr float backdrop_width = 512;

/// Asks `paint_at` about the middle of each pixel.
template <class F>
Picture painted(Vec2 size, const F& paint_at) {
    Picture picture{static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y)};
    for (std::size_t y = 0; y < picture.height; ++y) {
        for (std::size_t x = 0; x < picture.width; ++x) {
            const Paint paint = paint_at(Vec2(x, y) + 0.5f);
            for (const Paint byte : {paint >> 16, paint >> 8, paint, paint == clear ? 0u : 255u})
                picture.rgba.push_back(static_cast<std::uint8_t>(byte));
        }
    }
    return picture;
}

/// From 0 to 1, and the same all over each cell of the given size.
float noise(Vec2 point, Vec2 cell) {
    const glm::ivec2 index(glm::floor(point / cell));
    const auto seed = static_cast<std::uint64_t>(std::int64_t{index.y} * 65537 + index.x + 1);
    return static_cast<float>(support::scramble(seed) % 1000) / 1000;
}

bool is_ground(const Level& level, Vec2 point) {
    point = glm::clamp(point, Vec2(0.5f), level.size() - 0.5f);
    const GroundTile* tile = ground_tile(level.tile_at(point));
    const Vec2 within = glm::mod(point, tile_size);
    return tile != nullptr && within.y >= glm::mix(tile->left, tile->right, within.x / tile_size);
}

bool is_rock(const Level& level, Vec2 point) {
    bool inside = false;
    for (const std::vector<Vec2>& outline : level.rocks) {
        Vec2 a = outline.back();
        for (const Vec2 b : outline) {
            if ((a.y > point.y) != (b.y > point.y) && point.x < glm::mix(a.x, b.x, (point.y - a.y) / (b.y - a.y)))
                inside = !inside;
            a = b;
        }
    }
    return inside;
}

/// How many pixels lie between `point` and the open air along `way`, up to `most`.
template <class F>
float depth_in(const F& is_inside, Vec2 point, Vec2 way, float most) {
    float depth = 0;
    while (depth < most && is_inside(point + way * (depth + 1))) ++depth;
    return depth;
}

Paint ground_paint(const Level& level, Vec2 point) {
    const auto is_inside = [&](Vec2 other) { return is_ground(level, other) || is_rock(level, other); };
    const float depth = depth_in(is_inside, point, {0, -1}, 9);
    const float turf = 4 + 3 * noise({point.x, 0}, Vec2(2));
    if (depth < turf) return depth < 1 ? 0xb4ec62 : depth < 3 ? 0x6cc644 : 0x3f9a46;
    if (depth < turf + 2) return 0x5a3a30;
    for (const Vec2 way : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1)})
        if (!is_inside(point + way)) return 0x3d2830;
    if (noise(point, {3, 2}) < 0.025f) return 0xb98a5e;
    if (noise(point, {2, 1}) > 0.96f) return 0x6a4332;
    const float stratum = point.y + 3 * std::sin(point.x / 17) + 2 * noise(point, Vec2(2));
    return std::fmod(stratum, 22.0f) < 8 ? 0x7d5137 : 0x8b5c3c;
}

Paint rock_paint(const Level& level, Vec2 point) {
    const auto is_inside = [&](Vec2 other) { return is_rock(level, other); };
    for (const Vec2 way : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)})
        if (!is_inside(point + way)) return 0x35344f;
    const float grain = 2 * noise(point, Vec2(2));
    if (depth_in(is_inside, point, {0, -1}, 5) < 3 + grain) return 0xc3c9dc;
    if (depth_in(is_inside, point, {0.5f, 1}, 6) < 4 + grain) return 0x5f6585;
    if (noise(point, {3, 1}) < 0.03f) return 0x5f6585;
    return std::fmod(point.y + point.x / 3 + grain, 13.0f) < 4 ? 0x7d85a3 : 0x8f97b3;
}

Paint plank_paint(Vec2 point) {
    const Vec2 within = glm::mod(point, tile_size);
    if (within.y > plank_thickness) return clear;
    if (within.y > plank_thickness - 1 || within.x > tile_size - 1) return 0x5a3a30;
    if (within.y < 1) return 0xf5cf8e;
    return std::abs(within.y - 2.5f) < 0.5f && std::abs(std::abs(within.x - 7.5f) - 5) < 0.5f ? 0x7d5137 : 0xd59f5b;
}

Paint ladder_paint(Vec2 point) {
    constexpr float rung_spacing = 5;
    const float aside = std::abs(std::fmod(point.x, tile_size) - tile_size / 2);
    if (aside > 7) return clear;
    if (aside > 4) return aside > 6 ? 0x5a3a30 : aside > 5 ? 0xf5cf8e : 0xb98a5e;
    const float below_rung = std::fmod(point.y, rung_spacing);
    return below_rung < 1 ? 0xf5cf8e : below_rung < 2 ? 0x7d5137 : clear;
}

/// Tufts and flowers, which nothing collides with.
Paint plant_paint(const Level& level, Vec2 point) {
    const float luck = noise({point.x, 0}, Vec2(1));
    if (luck > 0.16f) return clear;
    const float height = luck < 0.03f ? 4 : luck < 0.08f ? 2 : 1;
    if (!is_ground(level, point + Vec2(0, height))) return clear;
    if (height < 4 || is_ground(level, point + Vec2(0, height - 1))) return 0x6cc644;
    return luck < 0.015f ? 0xffffff : 0xff8fb0;
}

bool is_track(const Level& level, Vec2 point) {
    return std::any_of(level.actors.begin(), level.actors.end(), [&](const Actor& actor) {
        if (actor.kind != Kind::platform) return false;
        const Vec2 end = actor.home + actor.travel;
        const Vec2 nearest = glm::clamp(point, glm::min(actor.home, end), glm::max(actor.home, end));
        return glm::distance(point, nearest) < 1 && std::fmod(glm::distance(nearest, actor.home), 8.0f) < 2;
    });
}

/// A wave that fits `count` times across a backdrop.
float wave(float x, float count, float phase) { return std::sin(support::tau * count * x / backdrop_width + phase); }

} // namespace

Picture paint_level(const Level& level) {
    return painted(level.size(), [&](Vec2 point) {
        if (is_ground(level, point)) return ground_paint(level, point);
        if (is_rock(level, point)) return rock_paint(level, point);
        const char letter = level.tile_at(point);
        if (letter == plank_tile || (letter == ladder_top_tile && plank_paint(point) != clear))
            return plank_paint(point);
        if (is_ladder(letter)) return ladder_paint(point);
        return is_track(level, point) ? Paint{0x35344f} : plant_paint(level, point);
    });
}

Picture paint_clouds() {
    return painted({backdrop_width, 96}, [](Vec2 point) -> Paint {
        for (const Vec2 base : {Vec2(60, 44), Vec2(190, 80), Vec2(300, 32), Vec2(430, 66)}) {
            for (const glm::vec3 puff : {glm::vec3(-22, 2, 9), {-8, 7, 13}, {9, 5, 11}, {23, 1, 8}})
                if (point.y < base.y && glm::distance(point, base + Vec2(puff.x, -puff.y)) < puff.z)
                    return point.y > base.y - 3 ? 0xdcecfa : 0xffffff;
        }
        return clear;
    });
}

Picture paint_mountains() {
    return painted({backdrop_width, 200}, [](Vec2 point) -> Paint {
        const auto ridge = [&](float count, float phase) { return std::asin(wave(point.x, count, phase)); };
        if (point.y < 48 + 18 * ridge(3, 0) + 9 * ridge(5, 1) + 2 * ridge(19, 2)) return clear;
        return point.y < 34 + 2 * ridge(40, 0) ? 0xe8f3fc : 0x93b4dc;
    });
}

Picture paint_forest() {
    return painted({backdrop_width, 200}, [](Vec2 point) -> Paint {
        const auto is_under = [&](float level, float tree_width, float phase) {
            const float trunk = (std::floor(point.x / tree_width) + 0.5f) * tree_width;
            const float top = level + 10 * wave(trunk, 2, phase) + 8 * noise({trunk, level}, Vec2(1));
            return point.y > top + 2.5f * std::abs(point.x - trunk);
        };
        if (is_under(44, 16, 2)) return 0x5c9f9c;
        return is_under(12, 8, 0) ? 0x78b2b8 : clear;
    });
}

} // namespace platformer
