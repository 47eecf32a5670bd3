#include "magnets/window/drawing.hpp"

#include <graze/debug/wireframe.hpp>

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace magnets {
namespace {

using viewer::Color;
using viewer::rgb;

Color color_of_coin(Kind kind, bool is_magnetised) {
    if (kind == Kind::diamagnetic_coin) return rgb(0xb99af0);
    return is_magnetised ? rgb(0xff9a48) : rgb(0xf2cf5b);
}

/// A coin with a raised border and a boss on each face, within its collider.
viewer::Mesh make_coin() {
    /// A ring of the surface, between two points of the profile: shares of the radius and of the half thickness.
    struct Band {
        glm::vec2 from, to;
        float shade;
    };
    const Band bands[] = {{{0, 0.9f}, {0.36f, 0.9f}, 1},
                          {{0.36f, 0.9f}, {0.42f, 0.6f}, 0.8f},
                          {{0.42f, 0.6f}, {0.78f, 0.6f}, 0.9f},
                          {{0.78f, 0.6f}, {0.84f, 1}, 0.75f},
                          {{0.84f, 1}, {1, 1}, 1},
                          {{1, 1}, {1, 0}, 0.8f}};
    constexpr std::uint32_t sides = 20;
    const glm::vec2 size(coin_radius, coin_thickness / 2);
    std::vector<viewer::Vertex> vertices;
    std::vector<std::uint32_t> indices;
    for (const float face : {1.0f, -1.0f}) {
        for (const Band& band : bands) {
            const glm::vec2 slope = glm::normalize((band.to - band.from) * size);
            const auto first = static_cast<std::uint32_t>(vertices.size());
            for (std::uint32_t side = 0; side < sides; ++side) {
                const float angle = support::tau * static_cast<float>(side) / sides;
                const auto swung = [&](glm::vec2 p) {
                    return glm::vec3(p.x * std::cos(angle), p.y * face, p.x * std::sin(angle));
                };
                for (const glm::vec2 end : {band.from, band.to})
                    vertices.push_back(
                        {swung(end * size), swung({-slope.y, slope.x}), Color(glm::vec3(band.shade), 1)});
                for (const std::uint32_t corner : {0U, 1U, 2U, 2U, 1U, 3U})
                    indices.push_back(first + (2 * side + corner) % (2 * sides));
            }
        }
    }
    return {vertices, indices};
}

void show_panel(const Game& game, const viewer::Window& window) {
    const auto& pieces = game.table().pieces;
    const auto magnetised = std::ranges::count_if(pieces, [](const Piece& piece) { return piece.links > 0; });
    const auto row = [](const Color& color, int count, const char* text) {
        ImGui::TextColored({color.r, color.g, color.b, 1}, "%3d %s", count, text);
    };
    window.begin_panel("Magnets");
    row(color_of_coin(Kind::paramagnetic_coin, false), game.count(Kind::paramagnetic_coin), "paramagnetic coins");
    row(color_of_coin(Kind::paramagnetic_coin, true), static_cast<int>(magnetised), "of them magnetised");
    row(color_of_coin(Kind::diamagnetic_coin, false), game.count(Kind::diamagnetic_coin), "diamagnetic coins");
    row(Color(1), game.count(Kind::magnet), "magnets; red is north");
    row(Color(1), static_cast<int>(game.table().simulation.world.contacts().size()), "contacts");
    ImGui::End();
}

} // namespace

Drawing::Drawing() : coin_(make_coin()) {}

void Drawing::draw_table() {
    for (const graze::Aabb3& box : table_boxes())
        stage_.box({box.center(), {}}, box.half_extents(), box.max.y > 0 ? rgb(0x9a6238) : rgb(0x2a7558));
    const glm::vec3 half(table_half_width + rim_width + 0.05f, 0.3f, table_half_depth + rim_width + 0.05f);
    stage_.box({{0, -half.y - 0.01f, 0}, {}}, half, rgb(0x6e4426));
}

void Drawing::draw_magnet(const Piece& magnet, const graze::Pose3& pose) {
    const glm::vec3 half(magnet_length / 4, magnet_width / 2, magnet_width / 2);
    const auto faded = [&](const Color& color) {
        return magnet.strength > 0 ? color : glm::mix(color, rgb(0x909090), 0.75f);
    };
    stage_.box(pose * graze::Pose3{{half.x, 0, 0}, {}}, half, faded(rgb(0xe03a34)));
    stage_.box(pose * graze::Pose3{{-half.x, 0, 0}, {}}, half, faded(rgb(0x3a72e0)));
}

// A collar on a wire marks the magnet in the hand, and a spot on the table shows what it is over.
void Drawing::draw_hand(const Game& game) {
    const graze::Pose3& pose = game.table().body(Game::held_magnet).pose;
    const Color steel = rgb(0xd8dde4);
    stage_.box(pose, {0.12f, magnet_width / 2 + 0.02f, magnet_width / 2 + 0.02f}, steel);
    stage_.cylinder(pose.position, pose.position + glm::vec3(0, 12, 0), 0.025f, steel);
    const glm::vec3 below(pose.position.x, -0.005f, pose.position.z);
    stage_.cylinder(below, below + glm::vec3(0, 0.015f, 0), 0.45f, rgb(0xffffff, 0.18f));
}

void Drawing::draw(const Game& game, const viewer::Window& window) {
    const Table& table = game.table();
    draw_table();
    draw_hand(game);
    for (std::size_t i = 0; i < table.pieces.size(); ++i) {
        const Piece& piece = table.pieces[i];
        if (piece.kind == Kind::magnet) draw_magnet(piece, table.body(i).pose);
        else stage_.mesh(coin_, table.body(i).pose, color_of_coin(piece.kind, piece.links > 0));
    }
    if (window.shows_wireframes()) {
        const auto line = [&](const glm::vec3& from, const glm::vec3& to, graze::LineKind kind) {
            if (kind != graze::LineKind::disabled) stage_(from, to, kind);
        };
        graze::for_each_line(table.simulation.world, line, {.segments = 16, .marker_size = 0.035f});
    }
    const glm::vec3 lean = game.hand() * glm::vec3(0.3f, 0.15f, 0.3f);
    stage_.draw({.eye = lean + glm::vec3(0, 6.4f, 9.2f),
                 .target = lean + glm::vec3(0, 0.7f, 0.2f),
                 .field_of_view = 0.72f,
                 .range = 100,
                 .shadow_radius = 12,
                 .sky = rgb(0x232a36)});
    show_panel(game, window);
}

} // namespace magnets
