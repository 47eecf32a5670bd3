#pragma once

#include "viewer/color.hpp"

#include <graze/core/aabb.hpp>

#include <span>

namespace viewer {

/// A picture with sharp pixels. Make it after the window.
class Sprite {
public:
    /// Red, green, blue and alpha bytes for each pixel, from the top row down.
    Sprite(int width, int height, std::span<const std::uint8_t> rgba);

private:
    friend class Canvas;
    unsigned texture_;
};

/// Draws in 2D, in the game's own units, behind the panels. Later calls cover earlier ones. Make one for each frame.
class Canvas {
public:
    /// `height` units fill the window from top to bottom, around `center`.
    Canvas(glm::vec2 center, float height, bool y_down, const Color& background);

    /// What the window shows.
    [[nodiscard]] graze::Aabb2 view() const { return view_; }
    /// The window's width over its height.
    [[nodiscard]] static float aspect();

    void box(const graze::Aabb2& box, const Color& color) const;
    void gradient(const graze::Aabb2& box, const Color& top, const Color& bottom) const;
    /// Convex, in either winding.
    void polygon(std::span<const glm::vec2> corners, const Color& color) const;
    void circle(glm::vec2 center, float radius, const Color& color) const;
    /// `width` is in the screen's pixels.
    void line(glm::vec2 from, glm::vec2 to, const Color& color, float width = 1) const;
    /// Stretched over `box`, upright on screen.
    void sprite(const Sprite& sprite, const graze::Aabb2& box, bool is_mirrored = false,
                const Color& tint = Color(1)) const;

    /// A callback for `graze::for_each_line`.
    void operator()(glm::vec2 from, glm::vec2 to, graze::LineKind kind) const { line(from, to, color_of(kind)); }

private:
    [[nodiscard]] glm::vec2 to_screen(glm::vec2 point) const { return point * scale_ + offset_; }
    [[nodiscard]] graze::Aabb2 to_screen(const graze::Aabb2& box) const;

    graze::Aabb2 view_;
    glm::vec2 scale_, offset_;
};

/// Large text across the window, `place` of the way down it. It works over a `Stage` too.
void show_banner(const char* text, float place = 0.3f, const Color& color = Color(1));

} // namespace viewer
