// A player walks through a trigger, and the game hears when it enters and leaves.

#include <graze/graze.hpp>

#include <cstdio>

int main() {
    graze::World2 world;
    const auto player = world.add(graze::Circle{{0, 0}, 0.5f});
    const auto porch = world.add(graze::Aabb2{{3, -1}, {6, 1}}, {.is_trigger = true});
    if (!player || !porch) return 1;

    for (int frame = 0; frame < 10; ++frame) {
        if (!world.set_pose(*player, {{static_cast<float>(frame), 0}, {}})) return 1;
        graze::collide(world);

        for (const graze::Event& event : world.events()) {
            if (event.a != *porch) continue; // A trigger is always `a`.
            if (event.phase == graze::Phase::begin) std::printf("frame %d: the light goes on\n", frame);
            if (event.phase == graze::Phase::end) std::printf("frame %d: the light goes off\n", frame);
        }
    }
}
