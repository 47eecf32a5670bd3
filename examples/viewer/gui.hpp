#pragma once

#include "viewer/gl.hpp"

struct GLFWwindow;

namespace viewer {

/// Gives Dear ImGui the mouse, and draws its output. Packages of ImGui differ in whether they build its own back ends.
class Gui {
public:
    explicit Gui(GLFWwindow* window);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    void begin_frame(float seconds);
    void end_frame() const;

private:
    GLFWwindow* window_;
    GLuint shader_;
    Buffers buffers_;
};

} // namespace viewer
