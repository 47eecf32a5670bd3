#include "viewer/stage.hpp"

#include "viewer/gl.hpp"
#include "viewer/shaders.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace viewer {
namespace {

constexpr GLsizei shadow_size = 2048;

glm::vec3 sun_direction() { return glm::normalize(glm::vec3(0.45f, 0.8f, 0.4f)); }

glm::mat4 frame(glm::vec3 x, glm::vec3 y, glm::vec3 z, glm::vec3 origin) {
    return {glm::vec4(x, 0), glm::vec4(y, 0), glm::vec4(z, 0), glm::vec4(origin, 1)};
}

float shadow_texel(const Camera& camera) { return 2 * camera.shadow_radius / shadow_size; }

glm::mat4 sun_view(const Camera& camera) {
    const glm::mat4 view = glm::lookAt(sun_direction(), glm::vec3(0), glm::vec3(0, 1, 0));
    // The map moves by whole texels, so that the edges of shadows do not crawl.
    const float texel = shadow_texel(camera), r = camera.shadow_radius;
    const glm::vec3 c = glm::round(glm::vec3(view * glm::vec4(camera.target, 1)) / texel) * texel;
    return glm::ortho(c.x - r, c.x + r, c.y - r, c.y + r, -c.z - 3 * r, -c.z + 3 * r) * view;
}

} // namespace

Stage::Stage()
    : shadow_shader_(make_shader(shaders::shadow_vertex, shaders::shadow_fragment)),
      solid_shader_(make_shader(shaders::solid_vertex, shaders::solid_fragment)),
      line_shader_(make_shader(shaders::line_vertex, shaders::line_fragment)),
      shadow_map_(make_texture({1, 1}, nullptr, GL_LINEAR)) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, shadow_size, shadow_size, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &shadow_target_);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow_map_, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);

    const Buffers buffers = make_buffers();
    line_array_ = buffers.array;
    line_buffer_ = buffers.vertices;
    set_attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position));
    set_attribute(2, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, color));
}

void Stage::box(const graze::Pose3& pose, glm::vec3 half_extents, const Color& color) {
    mesh(cube_, pose, color, half_extents);
}

void Stage::sphere(glm::vec3 center, float radius, const Color& color) {
    mesh(sphere_, {center, {}}, color, glm::vec3(radius));
}

void Stage::cylinder(glm::vec3 a, glm::vec3 b, float radius, const Color& color) {
    if (a == b) return;
    const glm::vec3 axis = glm::normalize(b - a);
    const glm::vec3 x =
        glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.9f ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0)));
    const glm::mat4 model = frame(x * radius, (b - a) / 2.0f, glm::cross(x, axis) * radius, (a + b) / 2.0f);
    items_.push_back({&cylinder_, model, color, true});
}

void Stage::mesh(const Mesh& mesh, const graze::Pose3& pose, const Color& color, glm::vec3 scale, bool casts_shadow) {
    const glm::mat4 model = frame(pose.rotation * glm::vec3(scale.x, 0, 0), pose.rotation * glm::vec3(0, scale.y, 0),
                                  pose.rotation * glm::vec3(0, 0, scale.z), pose.position);
    items_.push_back({&mesh, model, color, casts_shadow});
}

void Stage::line(glm::vec3 from, glm::vec3 to, const Color& color) {
    lines_.push_back({from, glm::vec3(0), color});
    lines_.push_back({to, glm::vec3(0), color});
}

void Stage::draw(const Camera& camera) {
    const glm::ivec2 size = glm::max(viewport_size(), 1);
    const float nearest = glm::distance(camera.eye, camera.target) / 50;
    const glm::mat4 to_screen =
        glm::perspective(camera.field_of_view, static_cast<float>(size.x) / static_cast<float>(size.y), nearest,
                         camera.range) *
        glm::lookAt(camera.eye, camera.target, camera.up);
    const glm::mat4 to_sun = sun_view(camera);

    glEnable(GL_DEPTH_TEST);
    draw_shadows(to_sun);
    glViewport(0, 0, size.x, size.y);
    glClearColor(camera.sky.r, camera.sky.g, camera.sky.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_solids(camera, to_screen, to_sun);
    draw_lines(to_screen);
    items_.clear();
    lines_.clear();
}

void Stage::draw_shadows(const glm::mat4& to_sun) const {
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_target_);
    glViewport(0, 0, shadow_size, shadow_size);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(shadow_shader_);
    for (const Item& item : items_) {
        if (!item.casts_shadow || item.color.a < 1) continue;
        set_uniform(shadow_shader_, "transform", to_sun * item.model);
        item.mesh->draw();
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void Stage::draw_solids(const Camera& camera, const glm::mat4& to_screen, const glm::mat4& to_sun) const {
    glUseProgram(solid_shader_);
    glBindTexture(GL_TEXTURE_2D, shadow_map_);
    set_uniform(solid_shader_, "to_screen", to_screen);
    set_uniform(solid_shader_, "to_sun", to_sun);
    set_uniform(solid_shader_, "sun", glm::vec4(sun_direction(), shadow_texel(camera)));
    set_uniform(solid_shader_, "eye", glm::vec4(camera.eye, camera.range));
    set_uniform(solid_shader_, "sky", camera.sky);
    glDisable(GL_BLEND);
    for (const bool is_clear : {false, true}) {
        if (is_clear) glEnable(GL_BLEND), glDepthMask(GL_FALSE);
        for (const Item& item : items_) {
            if ((item.color.a < 1) != is_clear) continue;
            set_uniform(solid_shader_, "model", item.model);
            set_uniform(solid_shader_, "normal_model", glm::transpose(glm::inverse(item.model)));
            set_uniform(solid_shader_, "tint", item.color);
            item.mesh->draw();
        }
    }
    glDepthMask(GL_TRUE);
}

void Stage::draw_lines(const glm::mat4& to_screen) const {
    glUseProgram(line_shader_);
    glBindVertexArray(line_array_);
    glBindBuffer(GL_ARRAY_BUFFER, line_buffer_);
    upload<Vertex>(GL_ARRAY_BUFFER, lines_, GL_STREAM_DRAW);
    set_uniform(line_shader_, "to_screen", to_screen);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    for (const bool is_hidden : {true, false}) {
        glDepthFunc(is_hidden ? GL_GREATER : GL_LEQUAL);
        set_uniform(line_shader_, "tint", Color(1, 1, 1, is_hidden ? 0.45f : 1));
        glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(lines_.size()));
    }
    glDepthMask(GL_TRUE);
}

} // namespace viewer
