#include "viewer/window.hpp"

#include "viewer/gl.hpp"
#include "viewer/gui.hpp"
#include "viewer/screenshot.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <stdexcept>

namespace viewer {
namespace {

#ifdef NDEBUG
constexpr bool is_debug_build = false;
#else
constexpr bool is_debug_build = true;
#endif

constexpr double frame_time = 1.0 / 60;
constexpr double longest_frame = 0.1;
constexpr float panel_gap = 10;
constexpr ImGuiWindowFlags panel_flags = ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove;

[[noreturn]] void fail(const std::string& what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message = what + (cause != nullptr ? std::string(" (") + cause + ")" : "");
    glfwTerminate();
    throw std::runtime_error(message);
}

GLFWwindow* open_window(const std::string& title) {
    if (glfwInit() == GLFW_FALSE) fail("there is no display to open a window on; without one, try xvfb-run");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, is_debug_build ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    GLFWwindow* const handle = glfwCreateWindow(1280, 720, title.c_str(), nullptr, nullptr);
    if (handle == nullptr) fail("cannot open a window with OpenGL 3.3");
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    if (is_debug_build) print_gl_messages();
    return handle;
}

} // namespace

Window::Window(const Program& program, const Flags& flags)
    : keys_(program.keys), frames_left_(flags.count("--frames", 100'000'000)), screenshot_(flags.text("--screenshot")),
      handle_(nullptr, [](GLFWwindow*) { glfwTerminate(); }) {
    if (screenshot_) check_screenshot_path(*screenshot_);
    handle_.reset(open_window("graze: " + program.name));
    gui_ = std::make_unique<Gui>(handle_.get());
    keys_.push_back({"F1", "wireframes and contacts"});
    keys_.push_back({"Esc", "quit"});
    glfwSetWindowUserPointer(handle_.get(), this);
    glfwSetKeyCallback(handle_.get(), on_key);
}

Window::~Window() = default;

bool Window::next_frame() {
    if (has_stepped_) tapped_.reset(), pressed_.reset();
    has_stepped_ = false;
    glfwPollEvents();
    const bool is_over = glfwWindowShouldClose(handle_.get()) != 0 || frames_left_ == std::size_t{0};
    if (is_drawn_) finish_frame(is_over);
    if (is_over) return false;

    const double now = glfwGetTime();
    const double elapsed = frames_left_ ? frame_time : std::clamp(now - clock_, 1e-6, longest_frame);
    clock_ = now;
    unplayed_ += elapsed;

    if (frames_left_) --*frames_left_;
    // ImGui sizes a panel in one frame and shows it in the next, so a screenshot needs two frames before it.
    is_drawn_ = !screenshot_ || !frames_left_ || *frames_left_ < 3;
    if (is_drawn_) {
        int width = 0, height = 0;
        glfwGetFramebufferSize(handle_.get(), &width, &height);
        glViewport(0, 0, width, height);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        gui_->begin_frame(static_cast<float>(elapsed));
    }
    return true;
}

bool Window::next_step(double seconds) {
    if (has_stepped_) tapped_.reset();
    constexpr double rounding = 1e-6; // A step that was given as a float still divides a frame evenly.
    if (unplayed_ < seconds - rounding) return false;
    unplayed_ = std::max(unplayed_ - seconds, 0.0);
    return has_stepped_ = true;
}

bool Window::is_down(Key key) const { return (held_ | tapped_).test(static_cast<std::size_t>(key)); }

bool Window::take_press(Key key) {
    const bool was_pressed = pressed_.test(static_cast<std::size_t>(key));
    pressed_.reset(static_cast<std::size_t>(key));
    return was_pressed;
}

void Window::begin_panel(const char* title) const {
    ImGui::SetNextWindowPos({panel_gap, panel_gap});
    ImGui::Begin(title, nullptr, panel_flags);
}

void Window::on_key(GLFWwindow* handle, int key, int /*scan_code*/, int action, int /*modifiers*/) {
    if (key < 0 || action == GLFW_REPEAT) return;
    Window& window = *static_cast<Window*>(glfwGetWindowUserPointer(handle));
    const auto bit = static_cast<std::size_t>(key);
    window.held_.set(bit, action == GLFW_PRESS);
    if (action != GLFW_PRESS) return;
    window.tapped_.set(bit);
    window.pressed_.set(bit);
    if (key == GLFW_KEY_F1) window.shows_wireframes_ = !window.shows_wireframes_;
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(handle, GLFW_TRUE);
}

void Window::finish_frame(bool is_last) {
    list_keys();
    gui_->end_frame();
    if (is_last && screenshot_) save_screenshot(*screenshot_);
    glfwSwapBuffers(handle_.get());
}

void Window::list_keys() const {
    ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x - panel_gap, panel_gap}, ImGuiCond_Always, {1, 0});
    ImGui::Begin("Keys", nullptr, panel_flags);
    float column = 0;
    for (const KeyHelp& line : keys_) column = std::max(column, ImGui::CalcTextSize(line.keys.c_str()).x);
    for (const KeyHelp& line : keys_) {
        ImGui::TextColored({1, 0.85f, 0.4f, 1}, "%s", line.keys.c_str());
        ImGui::SameLine(column + 2 * panel_gap);
        ImGui::TextUnformatted(line.action.c_str());
    }
    ImGui::End();
}

} // namespace viewer
