#pragma once

#include "viewer/program.hpp"

#include <glm/vec2.hpp>

#include <bitset>
#include <memory>

struct GLFWwindow;

namespace viewer {

class Gui;

/// GLFW's codes. A letter or digit is its own: `Key('W')`.
enum class Key { space = 32, enter = 257, tab = 258, right = 262, left = 263, down = 264, up = 265, shift = 340 };

/// A window with OpenGL 3.3 and Dear ImGui. It lists the keys on screen; F1 switches `shows_wireframes`, and Escape
/// closes it.
///
///     while (window.next_frame()) {
///         while (window.next_step(time_step)) game.step(read_input(window));
///         if (window.is_drawn()) draw(game);
///     }
class Window {
public:
    /// Throws std::runtime_error if there is no display, or the screenshot cannot be written.
    Window(const Program& program, const Flags& flags);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Shows the last frame and begins the next. Returns false once the window closes or `--frames` have passed.
    [[nodiscard]] bool next_frame();

    /// Whether another step of `seconds` is due in this frame. On a slow machine the game slows, and never falls
    /// behind.
    [[nodiscard]] bool next_step(double seconds);

    /// False for the frames that lead up to a screenshot. Draw, and call ImGui, only if it is true.
    [[nodiscard]] bool is_drawn() const { return is_drawn_; }

    [[nodiscard]] bool shows_wireframes() const { return shows_wireframes_; }

    /// Whether the key is held, or was tapped since the last step.
    [[nodiscard]] bool is_down(Key key) const;

    /// True once for each press.
    [[nodiscard]] bool take_press(Key key);

    /// Begins an ImGui window in the top left corner, for the game's own figures. Follow it with `ImGui::End()`.
    void begin_panel(const char* title) const;

private:
    using Keys = std::bitset<512>;

    static void on_key(GLFWwindow* handle, int key, int scan_code, int action, int modifiers);
    void finish_frame(bool is_last);
    void list_keys() const;

    std::vector<KeyHelp> keys_;
    std::optional<std::size_t> frames_left_;
    std::optional<std::string> screenshot_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
    std::unique_ptr<Gui> gui_;
    Keys held_, tapped_, pressed_;
    double clock_ = 0;
    double unplayed_ = 0; ///< Seconds that have passed and have had no step yet.
    bool has_stepped_ = false;
    bool is_drawn_ = false;
    bool shows_wireframes_ = false;
};

} // namespace viewer
