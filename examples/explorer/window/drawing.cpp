#include "explorer/window/drawing.hpp"

#include <graze/debug/wireframe.hpp>

#include <imgui.h>

namespace explorer {
namespace {

using viewer::Color;
using viewer::rgb;

Color color_of(Material material) {
    constexpr std::array<std::uint32_t, 7> colors{0x7fa35c, 0xcfc8bc, 0xe0c9a0, 0xd98a68, 0xb88a4a, 0xf0c030, 0xa87c54};
    return rgb(colors[static_cast<std::size_t>(material)]);
}

viewer::Mesh make_scenery(const Level& level) {
    std::vector<viewer::Vertex> vertices;
    std::vector<std::uint32_t> indices;
    const auto add = [&](glm::vec3 a, glm::vec3 b, glm::vec3 c, Material material) {
        const glm::vec3 normal = glm::cross(b - a, c - a);
        if (glm::length(normal) == 0) return;
        // Each way of facing has its own shade, so that corners show in shadow too.
        const glm::vec3 unit = glm::normalize(normal);
        const Color shade(glm::vec3(1 - 0.12f * unit.z * unit.z), 1);
        for (const glm::vec3& corner : {a, b, c}) {
            indices.push_back(static_cast<std::uint32_t>(vertices.size()));
            vertices.push_back({corner, unit, color_of(material) * shade});
        }
    };
    constexpr std::size_t faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (const Block& block : level.blocks) {
        const auto corners = block.corners();
        for (const auto& [a, b, c, d] : faces) {
            add(corners[a], corners[b], corners[c], block.material);
            add(corners[a], corners[c], corners[d], block.material);
        }
    }
    const auto corner = [&](std::size_t i) { return level.vertices[level.indices[i]]; };
    for (std::size_t i = 0; i < level.indices.size(); i += 3)
        add(corner(i), corner(i + 1), corner(i + 2), Material::paving);
    return {vertices, indices};
}

void show_panel(const Game& game, const viewer::Window& window) {
    const Character& player = game.player();
    window.begin_panel("Explorer");
    ImGui::Text("%s, %s", player.is_crouched ? "crouched" : "upright",
                player.move.grounded ? "grounded" : "in the air");
    ImGui::Text("%zu wanderers, %zu hit", game.characters().size() - 1, game.hits());
    ImGui::Text("camera arm %.1f m", static_cast<double>(glm::distance(game.camera().eye, player.head())));
    ImGui::End();
}

} // namespace

Drawing::Drawing(const Level& level) : scenery_(make_scenery(level)) {}

void Drawing::draw_character(const Character& character, Color color, glm::vec3 eye) {
    const glm::vec3 hips = character.move.position + up * body_radius, head = character.head();
    // The camera passes through characters, so those that would fill the view are left out.
    if (glm::distance(eye, glm::clamp(eye, hips, head)) < 1) return;
    stage_.sphere(hips, body_radius, color);
    stage_.cylinder(hips, head, body_radius, color);
    stage_.sphere(head, body_radius, color);
    const graze::Pose3 visor{head + direction_of(character.heading) * 0.24f,
                             graze::Rotation3::from_axis_angle(up, -character.heading)};
    stage_.box(visor, {0.12f, 0.07f, 0.2f}, rgb(0x283040));
}

void Drawing::draw_hill(const graze::VoxelGrid& grid, glm::vec3 corner) {
    for (std::size_t y = 0; y < grid.rows(); ++y) {
        const Color color = color_of(Material::earth) * Color(glm::vec3(y % 2 == 0 ? 1 : 0.85f), 1);
        // One box for each run of cubes along x.
        for (std::size_t z = 0; z < grid.layers(); ++z) {
            for (std::size_t x = 0; x < grid.columns(); ++x) {
                const std::size_t first = x;
                while (grid.voxel(x, y, z) != 0) ++x;
                if (x == first) continue;
                const glm::vec3 half = glm::vec3(x - first, 1, 1) * grid.cell_size() / 2.0f;
                stage_.box({corner + glm::vec3(first, y, z) * grid.cell_size() + half}, half, color);
            }
        }
    }
}

void Drawing::draw(const Game& game, const viewer::Window& window) {
    const Camera& camera = game.camera();
    // A user's level may be all indoors, where its own shadow would leave nothing lit.
    stage_.mesh(scenery_, {}, Color(1), glm::vec3(1), game.level().indices.empty());
    if (const auto& lift = game.level().lift)
        stage_.box({lift->box.center() + up * game.lift_height()}, lift->box.half_extents(), color_of(Material::steel));
    if (const auto& hill = game.collisions().hill()) draw_hill(*hill, game.level().hill->corner);

    constexpr std::array<std::uint32_t, 4> coats{0x5b8fd6, 0x62b8b0, 0x9a86d0, 0xe4e8ee};
    for (std::size_t i = 0; i < game.characters().size(); ++i)
        draw_character(game.characters()[i], rgb(i == 0 ? 0xff6a2a : coats[i % coats.size()]), camera.eye);

    if (const auto& shot = game.shot()) {
        stage_.cylinder(game.player().chest(), shot->end, 0.025f, rgb(0xfff070));
        for (const glm::vec3& hole : shot->holes) stage_.sphere(hole, 0.1f, rgb(0xff3020));
    }
    if (window.shows_wireframes()) {
        const auto nearby = graze::Aabb3::from_center_size(game.player().head(), glm::vec3(30));
        graze::for_each_line(game.collisions().world(), stage_, {.view = nearby, .segments = 12});
        for (const graze::MoveHit3& hit : game.player().move.hits)
            graze::for_each_line(hit, stage_, {.marker_size = 0.1f});
    }
    // The stage puts its near plane at a fiftieth of the way to the target, which is within `camera_radius`.
    stage_.draw({.eye = camera.eye, .target = camera.eye + camera.forward * 8.0f, .range = 200, .shadow_radius = 36});
    show_panel(game, window);
}

} // namespace explorer
