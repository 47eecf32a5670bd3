// A game is saved while the player stands in a trigger. The loaded world knows, so the trigger does not fire again.

#include <graze/cook/save.hpp>
#include <graze/graze.hpp>

#include <cstdio>

namespace {

void walk(graze::World2& world, graze::ColliderId player, int from, int to) {
    for (int frame = from; frame < to; ++frame) {
        *world.set_pose(player, {{static_cast<float>(frame), 0}, {}});
        graze::collide(world);
        for (const graze::Event& event : world.events()) {
            if (event.phase == graze::Phase::begin) std::printf("frame %d: the player enters the shop\n", frame);
            if (event.phase == graze::Phase::end) std::printf("frame %d: the player leaves it\n", frame);
        }
    }
}

} // namespace

int main() {
    graze::World2 world;
    const graze::ColliderId player =
        *world.add(graze::Circle{{0, 0}, 0.5f}); // Ids last, so save it with your own data.
    *world.add(graze::Aabb2{{3, -1}, {6, 1}}, {.is_trigger = true});
    walk(world, player, 0, 5);

    std::vector<std::byte> bytes = *graze::save(world); // Write these to a file, in binary mode.
    std::printf("saved in %zu bytes\n", bytes.size());

    auto loaded = graze::load<graze::World2>(bytes);
    if (!loaded) {
        std::printf("%s\n", loaded.error().message);
        return 1;
    }
    walk(*loaded, player, 5, 10);

    bytes.pop_back();
    std::printf("a file that was cut: %s\n", graze::load<graze::World2>(bytes).error().message);
}
