#include "viewer/gui.hpp"

#include <GLFW/glfw3.h>
#include <glm/ext/matrix_clip_space.hpp>
#include <imgui.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace viewer {
namespace {

constexpr const char* vertex_source = R"(
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 color;
uniform mat4 projection;
out vec2 uv;
out vec4 tint;
void main() { uv = texel; tint = color; gl_Position = projection * vec4(position, 0, 1); })";

constexpr const char* fragment_source = R"(
in vec2 uv;
in vec4 tint;
uniform sampler2D image;
out vec4 result;
void main() { result = tint * texture(image, uv); })";

template <class X>
std::span<const X> span_of(const ImVector<X>& items) {
    return {items.Data, static_cast<std::size_t>(items.Size)};
}

} // namespace

Gui::Gui(GLFWwindow* window)
    : window_(window), shader_(make_shader(vertex_source, fragment_source)), buffers_(make_buffers()) {
    set_attribute(0, 2, GL_FLOAT, sizeof(ImDrawVert), offsetof(ImDrawVert, pos));
    set_attribute(1, 2, GL_FLOAT, sizeof(ImDrawVert), offsetof(ImDrawVert, uv));
    set_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(ImDrawVert), offsetof(ImDrawVert, col));
    glfwSetInputMode(window, GLFW_STICKY_MOUSE_BUTTONS, GLFW_TRUE); // Or a click within one slow frame is lost.

    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    unsigned char* pixels = nullptr;
    glm::ivec2 size(0);
    io.Fonts->GetTexDataAsRGBA32(&pixels, &size.x, &size.y);
    io.Fonts->SetTexID(std::bit_cast<ImTextureID>(std::uintptr_t{make_texture(size, pixels, GL_LINEAR)}));

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = style.FrameRounding = 4;
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_WindowBg].w = 0.8f;
    style.Colors[ImGuiCol_TitleBg] = style.Colors[ImGuiCol_TitleBgActive];
}

Gui::~Gui() { ImGui::DestroyContext(); }

void Gui::begin_frame(float seconds) {
    ImGuiIO& io = ImGui::GetIO();
    int width = 0, height = 0;
    double x = 0, y = 0;
    glfwGetWindowSize(window_, &width, &height);
    glfwGetCursorPos(window_, &x, &y);
    io.DisplaySize = {static_cast<float>(std::max(width, 1)), static_cast<float>(std::max(height, 1))};
    io.DeltaTime = seconds;
    io.MousePos = {static_cast<float>(x), static_cast<float>(y)};
    io.MouseDown[0] = glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    ImGui::NewFrame();
}

void Gui::end_frame() const {
    ImGui::Render();
    const ImDrawData& data = *ImGui::GetDrawData();
    const glm::vec2 size(data.DisplaySize.x, data.DisplaySize.y);
    const glm::vec2 scale = glm::vec2(viewport_size()) / size;

    glUseProgram(shader_);
    set_uniform(shader_, "projection", glm::ortho(0.0f, size.x, size.y, 0.0f));
    glBindVertexArray(buffers_.array);
    glBindBuffer(GL_ARRAY_BUFFER, buffers_.vertices);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = 0; i < data.CmdListsCount; ++i) {
        const ImDrawList& list = *data.CmdLists[i];
        upload(GL_ARRAY_BUFFER, span_of(list.VtxBuffer), GL_STREAM_DRAW);
        upload(GL_ELEMENT_ARRAY_BUFFER, span_of(list.IdxBuffer), GL_STREAM_DRAW);
        for (const ImDrawCmd& command : list.CmdBuffer) {
            const ImVec4& clip = command.ClipRect;
            const glm::ivec2 corner(glm::vec2(clip.x, size.y - clip.w) * scale);
            const glm::ivec2 extent(glm::vec2(clip.z - clip.x, clip.w - clip.y) * scale);
            if (extent.x <= 0 || extent.y <= 0) continue;
            glScissor(corner.x, corner.y, extent.x, extent.y);
            glBindTexture(GL_TEXTURE_2D, static_cast<GLuint>(std::bit_cast<std::uintptr_t>(command.GetTexID())));
            glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                                     sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                                     reinterpret_cast<const void*>(command.IdxOffset * sizeof(ImDrawIdx)),
                                     static_cast<GLint>(command.VtxOffset));
        }
    }
    glDisable(GL_SCISSOR_TEST);
}

} // namespace viewer
