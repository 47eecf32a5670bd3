#include "viewer/canvas.hpp"

#include "viewer/gl.hpp"

#include <glm/common.hpp>
#include <imgui.h>

#include <bit>
#include <stdexcept>

namespace viewer {
namespace {

ImDrawList& list() { return *ImGui::GetBackgroundDrawList(); }
ImVec2 im(glm::vec2 point) { return {point.x, point.y}; }
ImU32 im(const Color& color) { return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, color.a}); }
glm::vec2 screen_size() { return {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y}; }

} // namespace

Sprite::Sprite(int width, int height, std::span<const std::uint8_t> rgba) {
    if (std::ssize(rgba) != std::ptrdiff_t{4} * width * height)
        throw std::runtime_error("a sprite needs 4 bytes a pixel");
    texture_ = make_texture({width, height}, rgba.data(), GL_NEAREST);
}

Canvas::Canvas(glm::vec2 center, float height, bool y_down, const Color& background) {
    const glm::vec2 half = glm::vec2(aspect(), 1) * height / 2.0f;
    view_ = {center - half, center + half};
    scale_ = glm::vec2(1, y_down ? 1 : -1) * screen_size().y / height;
    offset_ = screen_size() / 2.0f - center * scale_;
    glClearColor(background.r, background.g, background.b, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    // Multisampling smooths the edges, and leaves no seams between shapes that abut.
    list().Flags &= ImDrawListFlags_AllowVtxOffset;
}

float Canvas::aspect() { return screen_size().x / screen_size().y; }

graze::Aabb2 Canvas::to_screen(const graze::Aabb2& box) const {
    const glm::vec2 a = to_screen(box.min), b = to_screen(box.max);
    return {glm::min(a, b), glm::max(a, b)};
}

void Canvas::box(const graze::Aabb2& box, const Color& color) const { gradient(box, color, color); }

void Canvas::gradient(const graze::Aabb2& box, const Color& top, const Color& bottom) const {
    const graze::Aabb2 place = to_screen(box);
    list().AddRectFilledMultiColor(im(place.min), im(place.max), im(top), im(top), im(bottom), im(bottom));
}

void Canvas::polygon(std::span<const glm::vec2> corners, const Color& color) const {
    for (const glm::vec2 corner : corners) list().PathLineTo(im(to_screen(corner)));
    list().PathFillConvex(im(color));
}

void Canvas::circle(glm::vec2 center, float radius, const Color& color) const {
    list().AddCircleFilled(im(to_screen(center)), radius * scale_.x, im(color));
}

void Canvas::line(glm::vec2 from, glm::vec2 to, const Color& color, float width) const {
    list().AddLine(im(to_screen(from) - 0.5f), im(to_screen(to) - 0.5f), im(color), width);
}

void Canvas::sprite(const Sprite& sprite, const graze::Aabb2& box, bool is_mirrored, const Color& tint) const {
    // On whole pixels, so that tiles leave no seams.
    const graze::Aabb2 place = to_screen(box);
    const float left = is_mirrored ? 1 : 0;
    list().AddImage(std::bit_cast<ImTextureID>(std::uintptr_t{sprite.texture_}), im(glm::floor(place.min + 0.5f)),
                    im(glm::floor(place.max + 0.5f)), {left, 0}, {1 - left, 1}, im(tint));
}

void show_banner(const char* text, float place, const Color& color) {
    constexpr float zoom = 3;
    const ImVec2 size = ImGui::CalcTextSize(text);
    const glm::vec2 corner =
        glm::floor(screen_size() * glm::vec2(0.5f, place) - glm::vec2(size.x, size.y) * zoom / 2.0f);
    list().AddText(nullptr, ImGui::GetFontSize() * zoom, im(corner + zoom), im(rgb(0, 0.7f)), text);
    list().AddText(nullptr, ImGui::GetFontSize() * zoom, im(corner), im(color), text);
}

} // namespace viewer
