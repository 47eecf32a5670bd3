// Shells bounce once off hills that are painted in pixels, and then blow craters in them.

#include <graze/cook/trace.hpp>
#include <graze/graze.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

namespace {

/// With y up.
graze::PixelMask hills(std::size_t columns, std::size_t rows) {
    std::vector<std::uint8_t> alpha;
    for (std::size_t y = 0; y < rows; ++y)
        for (std::size_t x = 0; x < columns; ++x)
            alpha.push_back(static_cast<float>(y) < 70 + 20 * std::sin(0.02f * static_cast<float>(x)) ? 255 : 0);
    return *graze::PixelMask::from_alpha(alpha, columns, rows);
}

} // namespace

int main() {
    graze::PixelMask ground = hills(640, 128);
    graze::World2 world;
    const graze::ColliderId level = *world.add(ground, {.is_static = true});

    constexpr int shells = 5;
    int craters = 0;
    for (int shell = 0; shell < shells; ++shell) {
        graze::Vec2 position(60 + 120 * shell, 150);
        graze::Vec2 velocity(0, 0); // In a frame.
        bool has_bounced = false;
        for (int frame = 0; frame < 300; ++frame) {
            velocity.y -= 0.2f;
            const auto hit = world.sweep(graze::Circle{position, 2}, velocity);
            position += hit ? velocity * hit->t : velocity;
            if (!hit) continue;

            if (has_bounced) {
                // The world and `ground` change together, and only bodies near the crater wake.
                *world.edit_shape(level, ground,
                                  [&](graze::PixelMask& mask) { return mask.erase(graze::Circle{position, 24}); });
                std::printf("shell %d: a crater at (%.0f, %.0f)\n", shell, position.x, position.y);
                ++craters;
                break;
            }
            // The hit's own normal is that of one step of the pixels' staircase.
            const graze::Vec2 slope = ground.smooth_normal(hit->point).value_or(hit->normal);
            velocity = 0.5f * glm::reflect(velocity, slope);
            position += slope;
            has_bounced = true;
        }
    }

    const auto pieces = *graze::trace_outlines(ground);
    std::printf("%d shells left %d craters, and an outline of %zu points\n", shells, craters, pieces[0].points.size());
}
