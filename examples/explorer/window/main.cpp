#include "explorer/window/drawing.hpp"
#include "support/obj_mesh.hpp"

#include <stdexcept>
#include <utility>

namespace {

using viewer::Key;

explorer::Input read_input(const viewer::Window& window) {
    const auto axis = [&](Key less, Key more) {
        return static_cast<float>(window.is_down(more)) - static_cast<float>(window.is_down(less));
    };
    return {.move = {axis(Key('A'), Key('D')), axis(Key('S'), Key('W'))},
            .look = {axis(Key::left, Key::right), axis(Key::down, Key::up)},
            .jumps = window.is_down(Key::space),
            .crouches = window.is_down(Key('C')),
            .shoots = window.is_down(Key('F'))};
}

explorer::Game load(const std::string& path) {
    support::ObjMesh mesh = support::read_obj_mesh(path);
    try {
        return explorer::Game({.vertices = std::move(mesh.vertices), .indices = std::move(mesh.indices)});
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(path + ": " + error.what());
    }
}

void play(const viewer::Program& program, const viewer::Flags& flags) {
    const auto path = flags.text("--level");
    const explorer::Game start = path ? load(*path) : explorer::Game(explorer::make_yard());
    viewer::Window window(program, flags);
    explorer::Drawing drawing(start.level());
    explorer::Game game = start;
    explorer::Autopilot autopilot;
    while (window.next_frame()) {
        if (window.take_press(Key('R'))) {
            game = start;
            autopilot = {};
        }
        while (window.next_step(explorer::time_step))
            game.step(flags.autoplay ? autopilot.next_input(game) : read_input(window));
        if (window.is_drawn()) drawing.draw(game, window);
    }
}

} // namespace

int main(int argc, char** argv) {
    const viewer::Program program{"explorer",
                                  "Walk, jump and crawl through a crowded level.",
                                  {{"--level", "FILE.obj", "play in this level: in metres, with y up"}},
                                  {{"W A S D", "run"},
                                   {"Arrows", "look and aim"},
                                   {"Space", "jump"},
                                   {"C", "hold to crouch"},
                                   {"F", "shoot, and dig in the hill"},
                                   {"R", "start again"}}};
    return viewer::run(argc, argv, program, play);
}
