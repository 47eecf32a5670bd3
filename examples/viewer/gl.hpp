#pragma once

#include <epoxy/gl.h>
#include <glm/mat4x4.hpp>

#include <cstddef>
#include <span>

// What the viewer makes in OpenGL lasts as long as the window, and is freed with it.

namespace viewer {

/// Turns on OpenGL's debug output, where the driver has it, and sends it to stderr.
void print_gl_messages();

[[nodiscard]] glm::ivec2 viewport_size();

/// From GLSL 3.30 with no version line. Throws std::runtime_error with the compiler's message.
[[nodiscard]] GLuint make_shader(const char* vertex_source, const char* fragment_source);

/// Four bytes a pixel, from the top row down. It is left bound.
[[nodiscard]] GLuint make_texture(glm::ivec2 size, const void* rgba, GLint filter);

/// A vertex array with its vertex and index buffers. All three are left bound.
struct Buffers {
    GLuint array = 0, vertices = 0, indices = 0;
};
[[nodiscard]] Buffers make_buffers();

/// Describes one field of the vertices in the bound buffer. Bytes are read as 0 to 1.
void set_attribute(GLuint location, GLint count, GLenum type, std::size_t stride, std::size_t offset);

template <class X>
void upload(GLenum target, std::span<const X> data, GLenum usage) {
    glBufferData(target, static_cast<GLsizeiptr>(data.size_bytes()), data.data(), usage);
}

void set_uniform(GLuint shader, const char* name, const glm::mat4& value);
void set_uniform(GLuint shader, const char* name, const glm::vec4& value);

} // namespace viewer
