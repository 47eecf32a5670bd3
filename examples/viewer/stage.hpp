#pragma once

#include "viewer/mesh.hpp"

#include <graze/core/pose.hpp>

#include <glm/mat4x4.hpp>

namespace viewer {

struct Camera {
    glm::vec3 eye{0, 5, 10};
    glm::vec3 target{0};
    glm::vec3 up{0, 1, 0};
    float field_of_view = 0.9f; ///< From top to bottom, in radians.
    float range = 500;          ///< Things fade into the sky over the far half of it.
    float shadow_radius = 20;   ///< Shadows fall within this distance of `target`.
    Color sky = rgb(0xa9cbee);
};

/// Draws in 3D, with y up, under a sun that casts shadows. Make it after the window. In each frame add things, then
/// call `draw`. What has an alpha below 1 casts no shadow, and is drawn last.
class Stage {
public:
    Stage();

    void box(const graze::Pose3& pose, glm::vec3 half_extents, const Color& color);
    void sphere(glm::vec3 center, float radius, const Color& color);
    void cylinder(glm::vec3 a, glm::vec3 b, float radius, const Color& color);
    /// `mesh` must last until `draw`. `color` multiplies its own colours.
    void mesh(const Mesh& mesh, const graze::Pose3& pose = {}, const Color& color = Color(1),
              glm::vec3 scale = glm::vec3(1), bool casts_shadow = true);
    /// Unlit. It shows faintly where something hides it.
    void line(glm::vec3 from, glm::vec3 to, const Color& color);

    /// A callback for `graze::for_each_line`.
    void operator()(glm::vec3 from, glm::vec3 to, graze::LineKind kind) { line(from, to, color_of(kind)); }

    /// Draws what was added, and forgets it.
    void draw(const Camera& camera);

private:
    struct Item {
        const Mesh* mesh;
        glm::mat4 model;
        Color color;
        bool casts_shadow;
    };

    void draw_shadows(const glm::mat4& to_sun) const;
    void draw_solids(const Camera& camera, const glm::mat4& to_screen, const glm::mat4& to_sun) const;
    void draw_lines(const glm::mat4& to_screen) const;

    Mesh cube_ = Mesh::cube(), sphere_ = Mesh::sphere(), cylinder_ = Mesh::cylinder();
    unsigned shadow_shader_, solid_shader_, line_shader_;
    unsigned shadow_map_ = 0, shadow_target_ = 0, line_array_ = 0, line_buffer_ = 0;
    std::vector<Item> items_;
    std::vector<Vertex> lines_;
};

} // namespace viewer
