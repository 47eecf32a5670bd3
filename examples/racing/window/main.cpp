// Three laps against seven other cars. The collision code is in ../collisions.cpp, and a step is `Game::step`.

#include "camera.hpp"
#include "dashboard.hpp"
#include "painter.hpp"
#include "racing/log.hpp"

#include <stdexcept>

namespace racing {
namespace {

using viewer::Key;

Input read_input(viewer::Window& window) {
    const auto held = [&](Key arrow, char letter) {
        return window.is_down(arrow) || window.is_down(Key(letter)) ? 1.0f : 0.0f;
    };
    return {.throttle = held(Key::up, 'W') - held(Key::down, 'S'),
            .steering = held(Key::left, 'A') - held(Key::right, 'D'),
            .handbrake = window.is_down(Key::space),
            .reset = window.take_press(Key('R'))};
}

/// Puts the file's name before a complaint about what is in it.
template <class Content, class Use>
auto load(const std::string& path, Content (*read)(const std::string&), Use use) {
    const Content content = read(path);
    try {
        return use(content);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(path + ": " + error.what());
    }
}

void play(const viewer::Program& program, const viewer::Flags& flags) {
    const auto image = flags.text("--heightmap");
    const Track track = build_track(image ? load(*image, support::read_height_map, land_from) : rolling_hills());
    std::optional<Model> model;
    if (const auto path = flags.text("--car")) model = load(*path, support::read_obj_mesh, fit_model);
    const Rules rules{.chassis = model ? Chassis(model->size) : Chassis()};
    std::optional<Log> log;
    if (const auto path = flags.text("--log")) log.emplace(*path);

    viewer::Window window(program, flags);
    Painter painter(track, model);
    std::optional<Game> game(std::in_place, track, rules);
    Camera camera(game->cars()[0]);
    while (window.next_frame()) {
        if (window.take_press(Key('N'))) game.emplace(track, rules);
        if (window.take_press(Key('C'))) camera.switch_view();

        while (window.next_step(time_step)) {
            const std::span<Input> inputs = game->autopilot();
            if (!flags.autoplay) inputs[0] = read_input(window);
            game->step(inputs); // Input, integrate, update colliders, collide, respond.
            camera.follow(game->cars()[0]);
            if (log) log->record(game->time(), game->incidents());
        }

        if (!window.is_drawn()) continue;
        painter.draw(*game, camera.view(game->cars()[0], track), window.shows_wireframes());
        draw_dashboard(window, *game);
    }
}

} // namespace
} // namespace racing

int main(int argc, char** argv) {
    return viewer::run(argc, argv,
                       {"racing",
                        "Race seven other cars over a height field.",
                        {{"--log", "FILE", "record wall, car and tyre events as CSV"},
                         {"--heightmap", "IMAGE", "lay the track over a grey PNG, JPEG or PGM of any size"},
                         {"--car", "MODEL.obj", "race this model, with y up and its nose along +z or +x"}},
                        {{"Up, W", "accelerate"},
                         {"Down, S", "brake, reverse"},
                         {"Left, Right, A, D", "steer"},
                         {"Space", "handbrake"},
                         {"R", "reset the car"},
                         {"C", "chase or overhead camera"},
                         {"N", "new race"}}},
                       racing::play);
}
