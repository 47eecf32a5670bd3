// Walks a character up a step and into a wall, then jumps over the wall.

#include <graze/graze.hpp>

#include <cstdio>

int main() {
    graze::World2 world;
    for (const graze::Aabb2& block : {graze::Aabb2{{-2, -1}, {12, 0}}, {{1, 0}, {12, 0.3f}}, {{3, 0}, {3.5f, 1.3f}}})
        if (!world.add(block, {.is_static = true})) return 1;

    const graze::Capsule2 body{{0, 0.4f}, {0, 1.4f}, 0.4f}; // The origin is under its feet.
    const float dt = 1.0f / 60;
    graze::Vec2 velocity{3, 0};
    graze::MoveResult2 move;

    for (int frame = 0; frame <= 120; ++frame) {
        if (move.grounded && move.on_wall) velocity.y = 7;
        velocity = {3, velocity.y - 20 * dt};

        move = graze::move_and_slide(world, body, {move.position}, velocity * dt, {.footing = move.footing});
        velocity = graze::slide(velocity, move); // Ground, walls and ceilings take speed.

        if (frame % 10 == 0)
            std::printf("%5.2f %5.2f %s\n", move.position.x, move.position.y, move.grounded ? "walking" : "in the air");
    }
}
