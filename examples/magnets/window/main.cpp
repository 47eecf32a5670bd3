#include "magnets/window/drawing.hpp"
#include "viewer/window.hpp"

namespace {

using viewer::Key;

magnets::Input read_input(viewer::Window& window) {
    const auto axis = [&](Key less, Key more) {
        return static_cast<float>(window.is_down(more)) - static_cast<float>(window.is_down(less));
    };
    const auto presses = [&](char letter) { return static_cast<int>(window.take_press(Key(letter))); };
    return {.move = {axis(Key('A'), Key('D')), axis(Key::down, Key::up), axis(Key('W'), Key('S'))},
            .turn = axis(Key::right, Key::left),
            .tips = window.take_press(Key('T')),
            .lets_go = window.is_down(Key::space),
            .paramagnetic_coins = 10 * presses('C') + 300 * presses('P'),
            .diamagnetic_coins = 10 * presses('V'),
            .magnets = presses('M')};
}

void play(const viewer::Program& program, const viewer::Flags& flags) {
    viewer::Window window(program, flags);
    magnets::Drawing drawing;
    magnets::Game game;
    while (window.next_frame()) {
        if (window.take_press(Key('R'))) game = magnets::Game();
        while (window.next_step(magnets::time_step))
            game.step(flags.autoplay ? magnets::autopilot(game) : read_input(window));
        if (window.is_drawn()) drawing.draw(game, window);
    }
}

} // namespace

int main(int argc, char** argv) {
    const viewer::Program program{"magnets",
                                  "Pick up coins with a bar magnet.",
                                  {},
                                  {{"W A S D", "move the magnet"},
                                   {"Up, Down", "lift and lower it"},
                                   {"Left, Right", "turn it"},
                                   {"T", "tip it over"},
                                   {"Space", "hold to switch it off"},
                                   {"C", "drop gold coins"},
                                   {"V", "drop violet coins"},
                                   {"P", "pour 300 gold coins"},
                                   {"M", "drop a magnet"},
                                   {"R", "start again"}}};
    return viewer::run(argc, argv, program, play);
}
