#pragma once

namespace viewer::shaders {

inline constexpr const char* shadow_vertex = R"(
layout(location = 0) in vec3 position;
uniform mat4 transform;
void main() { gl_Position = transform * vec4(position, 1); })";

inline constexpr const char* shadow_fragment = "void main() {}";

inline constexpr const char* solid_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
uniform mat4 model, normal_model, to_screen;
uniform vec4 tint;
out vec3 place, facing;
out vec4 paint;
void main() {
    place = vec3(model * vec4(position, 1));
    facing = mat3(normal_model) * normal;
    paint = color * tint;
    gl_Position = to_screen * vec4(place, 1);
})";

inline constexpr const char* solid_fragment = R"(
in vec3 place, facing;
in vec4 paint;
uniform mat4 to_sun;
uniform vec4 sun; // The direction to it; w is the width of a texel of the shadow map.
uniform vec4 eye; // w is the camera's range.
uniform vec4 sky;
uniform sampler2DShadow shadow_map;
out vec4 result;

float sunlit(vec3 normal) {
    // Looking up a point just off the surface keeps it from shading itself.
    vec3 seen = vec3(to_sun * vec4(place + normal * sun.w * 2.0, 1));
    float rim = smoothstep(0.85, 1.0, max(max(abs(seen.x), abs(seen.y)), abs(seen.z)));
    vec3 texel = seen * 0.5 + 0.5;
    vec3 diagonal = vec3(0.5 / vec2(textureSize(shadow_map, 0)), 0);
    return mix(0.5 * (texture(shadow_map, texel - diagonal) + texture(shadow_map, texel + diagonal)), 1.0, rim);
}

void main() {
    vec3 to_eye = eye.xyz - place;
    vec3 normal = normalize(facing);
    // A smooth normal may lean away from the eye at an outline, so the flat one says which side this is.
    vec3 front = cross(dFdx(place), dFdy(place));
    if (dot(normal, front) < 0.0) normal = -normal;

    float direct = max(dot(normal, sun.xyz), 0.0) * sunlit(normal);
    float gloss = pow(max(dot(normal, normalize(sun.xyz + normalize(to_eye))), 0.0), 48.0);
    vec3 ambient = mix(vec3(0.17, 0.15, 0.13), vec3(0.3, 0.34, 0.42), normal.y * 0.5 + 0.5);
    vec3 lit = paint.rgb * paint.rgb * (ambient + direct * vec3(0.92, 0.86, 0.76)) + 0.08 * gloss * direct;
    result = vec4(mix(sqrt(lit), sky.rgb, smoothstep(0.5, 1.0, length(to_eye) / eye.w)), paint.a);
})";

inline constexpr const char* line_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 2) in vec4 color;
uniform mat4 to_screen;
uniform vec4 tint;
out vec4 paint;
void main() {
    paint = color * tint;
    gl_Position = to_screen * vec4(position, 1);
    gl_Position.z -= 1e-5 * gl_Position.w; // An edge shows on its own surface.
})";

inline constexpr const char* line_fragment = R"(
in vec4 paint;
out vec4 result;
void main() { result = paint; })";

} // namespace viewer::shaders
