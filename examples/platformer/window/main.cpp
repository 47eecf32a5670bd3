// A platformer in pixel units with y down. Its collision code is in ../collisions.cpp.

#include "platformer/autopilot.hpp"
#include "platformer/window/painter.hpp"
#include "viewer/window.hpp"

#include <imgui.h>

#include <optional>

namespace platformer {
namespace {

using viewer::Key;

Input read_input(const viewer::Window& window) {
    const auto either = [&](Key a, Key b) { return window.is_down(a) || window.is_down(b); };
    return {.run = (either(Key::right, Key('D')) ? 1.0f : 0.0f) - (either(Key::left, Key('A')) ? 1.0f : 0.0f),
            .jump = either(Key::space, Key('Z')),
            .up = either(Key::up, Key('W')),
            .down = either(Key::down, Key('S')),
            .shoot = either(Key('X'), Key('J'))};
}

void show_score(const viewer::Window& window, const Score& score) {
    window.begin_panel("Platformer");
    ImGui::Text("Coins   %d of %d", score.coins, score.all_coins);
    ImGui::Text("Deaths  %d", score.deaths);
    ImGui::Text("Time    %.1f s", double{score.seconds});
    ImGui::End();
}

void play(const viewer::Program& program, const viewer::Flags& flags) {
    viewer::Window window(program, flags);
    const Level level = meadow();
    const Painter painter(level);
    std::optional<Game> game(level);
    Autopilot autopilot;
    Camera camera(*game);

    while (window.next_frame()) {
        if (window.take_press(Key('R'))) {
            game.emplace(level);
            autopilot = {};
            camera = Camera(*game);
        }
        while (window.next_step(time_step)) {
            game->step(flags.autoplay ? autopilot.steer(*game) : read_input(window));
            camera.follow(*game);
        }
        if (!window.is_drawn()) continue;
        painter.draw(*game, camera, window.shows_wireframes());
        show_score(window, game->score());
    }
}

} // namespace
} // namespace platformer

int main(int argc, char** argv) {
    const viewer::Program program{.name = "platformer",
                                  .summary = "Run, jump, climb and shoot through a tile map to the flag.",
                                  .flags = {},
                                  .keys = {{"Left, Right, A, D", "run"},
                                           {"Space, Z", "jump; hold for height"},
                                           {"Up, W", "climb"},
                                           {"Down, S", "climb down, or drop"},
                                           {"X, J", "shoot"},
                                           {"R", "restart"}}};
    return viewer::run(argc, argv, program, platformer::play);
}
