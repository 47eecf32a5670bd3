#include "levels.hpp"

#include <support/random.hpp>

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

using glm::vec3;
using support::tau;

constexpr vec3 up{0, 1, 0};
constexpr std::size_t case_count = 4096;

/// Adds the surface `point(u, v)`, with both running from 0 to 1. It closes on itself if `wraps`.
template <class Point>
void add_sheet(Soup& soup, std::uint32_t columns, std::uint32_t rows, bool wraps, Point point) {
    const auto first = static_cast<std::uint32_t>(soup.vertices.size());
    const std::uint32_t across = columns + (wraps ? 0 : 1), down = rows + (wraps ? 0 : 1);
    for (std::uint32_t i = 0; i < across; ++i)
        for (std::uint32_t j = 0; j < down; ++j)
            soup.vertices.push_back(point(glm::vec2(i, j) / glm::vec2(columns, rows)));
    const auto at = [&](std::uint32_t i, std::uint32_t j) { return first + i % across * down + j % down; };
    for (std::uint32_t i = 0; i < columns; ++i)
        for (std::uint32_t j = 0; j < rows; ++j)
            soup.indices.insert(soup.indices.end(),
                                {at(i, j), at(i, j + 1), at(i + 1, j), at(i + 1, j), at(i, j + 1), at(i + 1, j + 1)});
}

float profile(float s) { return 10 * std::sin(0.021f * s) + 3 * std::sin(0.093f * s) + 0.3f * std::sin(0.61f * s); }

vec3 on_terrain(float x, float z) { return {x, profile(x) + profile(1.13f * z + 40), z}; }

vec3 somewhere_on_terrain(support::Random& random, float border) {
    const glm::vec2 place = random.in_cube<2>(border, terrain_side - 1 - border);
    return on_terrain(place.x, place.y);
}

glm::quat any_heading(support::Random& random) { return glm::angleAxis(random.between(0.0f, tau), up); }

/// The surface of the rooms, and a box around each thing in them.
struct Building {
    static constexpr int rooms_across = 7;
    static constexpr float room_width = 10, wall_height = 4;

    struct Block {
        vec3 low, high;
    };

    Soup soup;
    std::vector<Block> blocks;

    Building() {
        support::Random random(8);
        for (int x = 0; x < rooms_across; ++x)
            for (int z = 0; z < rooms_across; ++z) add_room(room_width * vec3(x, 0, z), random);
    }

    void add_room(const vec3& corner, support::Random& random) {
        add_sheet(soup, 4, 4, false, [&](glm::vec2 s) { return corner + room_width * vec3(s.x, 0, s.y); });
        for (const vec3& along : {vec3(1, 0, 0), vec3(0, 0, 1)}) {
            const vec3 section = 0.4f * (vec3(1, 0, 1) - along) + wall_height * up;
            const float door = random.between(1.0f, room_width - 3);
            add_block(corner, along * door + section);
            add_block(corner + along * (door + 2), along * (room_width - door - 2) + section);
        }
        const float stairs = random.between(1.0f, 6.0f);
        for (const float step : {0.0f, 1.0f, 2.0f, 3.0f})
            add_block(corner + vec3(stairs + 0.6f * step, 0, 1.5f), {0.6f, 0.25f * (step + 1), 2});
        for (const float x : {2.5f, 7.5f}) add_pillar(corner + vec3(x, 0, random.between(5.0f, 9.0f)));
    }

    void add_block(const vec3& low, const vec3& size) {
        blocks.push_back({low, low + size});
        for (int face = 0; face < 6; ++face) {
            const int k = face / 2, side = face % 2;
            add_sheet(soup, 1, 1, false, [&](glm::vec2 s) {
                vec3 share(static_cast<float>(side));
                share[(k + 1) % 3] = s[side];
                share[(k + 2) % 3] = s[1 - side];
                return low + size * share;
            });
        }
    }

    /// It tapers almost to a point.
    void add_pillar(const vec3& foot) {
        constexpr float radius = 0.6f;
        blocks.push_back({foot - vec3(radius, 0, radius), foot + vec3(radius, wall_height, radius)});
        add_sheet(soup, 10, 2, false, [&](glm::vec2 s) {
            const float angle = tau * glm::fract(s.x), ring = radius * (1 - 0.98f * s.y * s.y);
            return foot + vec3(ring * std::cos(angle), wall_height * s.y, ring * std::sin(angle));
        });
    }

    /// On the floor or a stair.
    [[nodiscard]] vec3 somewhere(support::Random& random) const {
        const glm::vec2 place = random.in_cube<2>(1, rooms_across * room_width - 1);
        vec3 ground(place.x, 0, place.y);
        for (const Block& block : blocks)
            if (block.high.y < wall_height && glm::clamp(ground, block.low, block.high) == ground)
                ground.y = block.high.y;
        return ground;
    }

    [[nodiscard]] bool is_clear(const vec3& place, float radius) const {
        return std::ranges::none_of(blocks, [&](const Block& block) {
            return glm::distance(place, glm::clamp(place, block.low, block.high)) < radius;
        });
    }
};

} // namespace

Soup torus(std::uint32_t across) {
    Soup soup;
    add_sheet(soup, 2 * across, across, true, [](glm::vec2 share) {
        const float u = tau * share.x, v = tau * share.y;
        const float tube = 12 + 2 * std::sin(5 * u) * std::cos(3 * v) + 0.3f * std::sin(31 * u + 17 * v);
        const float ring = 32 + tube * std::cos(v);
        return vec3(ring * std::cos(u), tube * std::sin(v), ring * std::sin(u));
    });
    return soup;
}

std::vector<Line> rays_at_torus() {
    support::Random random(1);
    std::vector<Line> rays(16 * case_count);
    for (Line& ray : rays) {
        ray.origin = 60.0f * random.direction<3>();
        ray.move = 120.0f * glm::normalize(vec3(46, 14, 46) * random.in_cube<3>(-1, 1) - ray.origin);
    }
    return rays;
}

std::vector<Placed> capsules_on(const Soup& soup) {
    support::Random random(2);
    const std::vector<Shape> pool = shape_pool(3, Kind::capsule);
    std::vector<Placed> placed(case_count);
    for (auto& [shape, pose, move] : placed) {
        const std::uint32_t* corners = &soup.indices[3 * random.below(soup.indices.size() / 3)];
        const vec3 a = soup.vertices[corners[0]], b = soup.vertices[corners[1]], c = soup.vertices[corners[2]];
        const vec3 normal = glm::normalize(glm::cross(b - a, c - a));
        shape = random.below(pool_size);
        pose.rotation = glm::normalize(glm::quat(up, random.direction<3>()));
        pose.position = (a + b + c) / 3.0f - vec3(support_point(pool[shape], pose, -normal)) -
                        normal * random.between(0.005f, 0.1f);
    }
    return placed;
}

std::vector<float> terrain_heights() {
    std::vector<float> heights;
    for (std::uint32_t z = 0; z < terrain_side; ++z)
        for (std::uint32_t x = 0; x < terrain_side; ++x)
            heights.push_back(on_terrain(static_cast<float>(x), static_cast<float>(z)).y);
    return heights;
}

Soup terrain_as_soup() {
    constexpr std::uint32_t cells = terrain_side - 1;
    Soup soup;
    add_sheet(soup, cells, cells, false,
              [](glm::vec2 share) { return on_terrain(std::round(share.x * cells), std::round(share.y * cells)); });
    return soup;
}

std::vector<Line> lines_of_sight() {
    support::Random random(3);
    std::vector<Line> rays(4 * case_count);
    for (Line& ray : rays) {
        ray.origin = somewhere_on_terrain(random, 1);
        ray.origin.y += random.between(2.0f, 20.0f);
        const glm::vec2 heading = random.direction<2>();
        ray.move = 200.0f * glm::normalize(vec3(heading.x, random.between(-0.4f, 0.05f), heading.y));
    }
    return rays;
}

std::vector<Placed> boxes_on_terrain() {
    support::Random random(4);
    const std::vector<Shape> pool = shape_pool(3, Kind::box);
    std::vector<Placed> placed(case_count);
    for (auto& [shape, pose, move] : placed) {
        const vec3 cell = glm::floor(somewhere_on_terrain(random, 3));
        const vec3 corner = on_terrain(cell.x, cell.z);
        const vec3 along_x = on_terrain(cell.x + 1, cell.z) - corner, along_z = on_terrain(cell.x, cell.z + 1) - corner;
        const vec3 normal = glm::normalize(glm::cross(along_z, along_x));
        shape = random.below(pool_size);
        pose.position = corner + (along_x + along_z) / 2.0f + normal * (pool[shape].half.y - 0.02f);
        pose.rotation = glm::normalize(glm::quat(up, normal) * any_heading(random));
    }
    return placed;
}

std::vector<vec3> scattered_places() {
    support::Random random(5);
    std::vector<vec3> places(16 * case_count);
    for (vec3& place : places) place = somewhere_on_terrain(random, 0) + up;
    return places;
}

std::vector<vec3> tyre_places() {
    support::Random random(6);
    std::vector<vec3> places;
    for (int driver = 0; driver < 8; ++driver) {
        const vec3 start = somewhere_on_terrain(random, 40);
        const glm::quat heading = any_heading(random);
        for (int frame = 0; frame < 60; ++frame) {
            for (const vec3& tyre : {vec3(-0.8f, 0, -1.4f), {0.8f, 0, -1.4f}, {-0.8f, 0, 1.4f}, {0.8f, 0, 1.4f}}) {
                const vec3 place = start + heading * (tyre + vec3(0, 0, 0.5f * static_cast<float>(frame)));
                places.push_back(on_terrain(place.x, place.z) + up);
            }
        }
    }
    return places;
}

Soup rooms() { return Building().soup; }

std::vector<Placed> visitors_of_rooms(Kind kind) {
    const Building building;
    const std::vector<Shape> pool = shape_pool(3, kind);
    support::Random random(9);
    std::vector<Placed> placed;
    while (placed.size() < case_count / 2) {
        const glm::quat swing(up, random.direction<3>());
        Placed one{random.below(pool_size),
                   {vec3(0), glm::normalize(swing * any_heading(random))},
                   5.0f * random.direction<3>()};
        const Shape& shape = pool[one.shape];
        const bool rests = kind == Kind::hull;
        const vec3 lowest = support_point(shape, one.pose, -up);
        const vec3 ground = building.somewhere(random);
        one.pose.position =
            rests ? ground - lowest - up * random.between(0.005f, 0.05f) : ground + up * random.between(1.0f, 2.0f);
        if (building.is_clear(one.pose.position, rests ? 0.4f : shape.radius + shape.half.y + 0.05f))
            placed.push_back(one);
    }
    return placed;
}

Soup car() {
    Soup soup;
    // A ball, pushed most of the way out to a box.
    add_sheet(soup, 32, 12, false, [](glm::vec2 share) {
        const float u = tau * share.x, v = tau / 2 * (share.y - 0.5f);
        const vec3 ball(std::cos(u) * std::cos(v), std::sin(v), std::sin(u) * std::cos(v));
        return vec3(0, 0.1f, 0) + vec3(0.9f, 0.6f, 2.1f) * glm::sign(ball) * glm::pow(glm::abs(ball), vec3(0.3f));
    });
    for (const float x : {-0.75f, 0.75f}) {
        for (const float z : {-1.4f, 1.4f}) {
            add_sheet(soup, 8, 4, true, [&](glm::vec2 share) {
                const float u = tau * share.x, v = tau * share.y, ring = 0.2f + 0.15f * std::cos(v);
                return vec3(x - 0.15f * std::sin(v), ring * std::cos(u) - 0.35f, z + ring * std::sin(u));
            });
        }
    }
    return soup;
}

std::vector<Pose> rival_cars(const vec3& half_extents) {
    support::Random random(7);
    const Shape box{Kind::box, half_extents, 0, {}};
    std::vector<Pose> poses(case_count / 8);
    for (Pose& pose : poses) {
        const vec3 side = random.below(2) == 0 ? vec3(1, 0, 0) : vec3(0, 0, -1);
        pose.rotation = glm::angleAxis(random.between(-0.5f, 0.5f), up);
        const float reach =
            glm::dot(glm::abs(side), half_extents) - glm::dot(side, vec3(support_point(box, pose, -side)));
        pose.position = side * (reach + random.between(-0.3f, 0.3f));
        pose.position += glm::cross(side, up) * half_extents * random.between(-0.5f, 0.5f);
    }
    return poses;
}

} // namespace bench
