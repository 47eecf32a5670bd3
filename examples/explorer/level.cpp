#include "explorer/level.hpp"

#include "support/random.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace explorer {

std::array<glm::vec3, 8> Block::corners() const {
    std::array<glm::vec3, 8> points{};
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::bvec3 is_upper((i & 1) != 0, (i & 2) != 0, (i & 4) != 0);
        points[i] = glm::mix(box.min, box.max, is_upper);
        if (is_upper.y) points[i].x += is_upper.x ? std::min(slant, 0.0f) : std::max(slant, 0.0f);
    }
    return points;
}

float Lift::height_at(float seconds) const {
    constexpr float period = 8;
    return glm::mix(low, high, glm::smoothstep(-0.85f, 0.85f, std::sin(seconds * support::tau / period)));
}

std::vector<std::uint8_t> Hill::voxels() {
    std::vector<std::uint8_t> all;
    for (float z = 0.5f; z < across; ++z)
        for (float y = 0.5f; y < high; ++y)
            for (float x = 0.5f; x < across; ++x) {
                const float outwards = glm::length(glm::vec2(x, z) / (across / 2.0f) - 1.0f);
                all.push_back(y < high * (1 - glm::smoothstep(0.0f, 1.0f, outwards)));
            }
    return all;
}

Level make_yard() {
    using enum Material;
    constexpr float terrace = 2.4f, tower = 5.4f;
    Level level;
    const auto add = [&](Material material, glm::vec3 min, glm::vec3 max, float slant = 0) {
        level.blocks.push_back({{min, max}, material, slant});
    };

    add(grass, {-33, -4, -33}, {33, 0, 33});
    for (const float side : {-33.0f, 32.0f}) {
        add(stone, {side, 0, -32}, {side + 1, 3.5f, 32});
        add(stone, {-33, 0, side}, {33, 3.5f, side + 1});
    }

    level.hill = Hill{{-6, 0, -25}};

    // Out along z = 0. The first kerb's face is too steep to stand on, so it must be taken as a step.
    add(paving, {-20, 0, -4}, {-16, 0.25f, 4}, 0.12f);
    add(paving, {-14, 0, -4}, {-12, 0.2f, 4});
    for (float step = 0; step < 12; ++step)
        add(paving, {-10 + step / 3, 0, -2}, {-10 + (step + 1) / 3, terrace * (step + 1) / 12, 2});
    add(stone, {-6, 0, -4}, {2, terrace, 4});
    level.lift = Lift{{{2, -6, -1.5f}, {5, 0, 1.5f}}, terrace, tower};
    add(stone, {5, 0, -4}, {11, tower, 4});
    add(paving, {11, 0, -2}, {23, tower, 2}, -12);

    // Back along z = 12: a house with two doors, a crawl space, a hurdle and three fences.
    for (const float x : {10.0f, 17.6f}) {
        add(brick, {x, 0, 8.4f}, {x + 0.4f, 3, 11.3f});
        add(brick, {x, 0, 12.7f}, {x + 0.4f, 3, 15.6f});
        add(brick, {x, 2.2f, 11.3f}, {x + 0.4f, 3, 12.7f});
        add(paving, {x, 0, 11.3f}, {x + 0.4f, 0.15f, 12.7f});
    }
    for (const float z : {8.0f, 15.6f}) add(brick, {10, 0, z}, {18, 3, z + 0.4f});
    add(paving, {9.7f, 3, 7.7f}, {18.3f, 3.3f, 16.3f});
    for (const float z : {10.4f, 13.2f}) add(brick, {-2, 0, z}, {4, 1.3f, z + 0.4f});
    add(paving, {-2, 1.3f, 10.4f}, {4, 1.9f, 13.6f});
    add(brick, {-8.3f, 0, 9}, {-8, 0.7f, 15});
    for (const float x : {-18.0f, -20.0f, -22.0f}) add(wood, {x - 0.1f, 0, 10}, {x, 2, 14});

    // Ramps of 18, 34 and 63 degrees. The last cannot be climbed.
    float z = 19;
    for (const float run : {6.0f, 3.0f, 1.0f}) {
        add(paving, {-6 - run, 0, z}, {-3, 2, z + 3}, run);
        z += 3;
    }

    level.route = {{{1, terrace, 0}, Action::walk, terrace},
                   {{3.5f, terrace, 0}, Action::walk, tower},
                   {{25, 0, 0}},
                   {{23, 0, 12}},
                   {{5.5f, 0, 12}},
                   {{-1, 0, 12}, Action::crouch},
                   {{-6.5f, 0, 12}},
                   {{-9, 0, 12}, Action::jump},
                   {{-15, 0, 12}, Action::shoot},
                   {{-16, 0, 7}},
                   {{-24, 0, 5}},
                   {{-24, 0, 0}}};
    return level;
}

} // namespace explorer
