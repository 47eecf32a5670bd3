#include "scenery.hpp"

#include "facets.hpp"

#include <support/random.hpp>

#include <algorithm>
#include <cmath>

namespace racing {
namespace {

using viewer::rgb;

constexpr float apron_width = barrier_offset + 6; ///< The road's own mesh reaches this far from the centre line.
constexpr float wall_height = 1.1f, fence_height = 4;

float distance_from_road(const Track& track, glm::vec2 point) {
    return glm::distance(point, track.line.at(track.line.locate(point).along).position);
}

viewer::Vertex grass_at(const Track& track, glm::vec2 point) {
    const graze::HeightSample<float> ground = *track.ground.sample_smooth(glm::clamp(point, 0.0f, land_size));
    const float patches = std::sin(point.x * 0.043f + 2 * std::sin(point.y * 0.031f)) * std::sin(point.y * 0.057f);
    const viewer::Color grass = glm::mix(rgb(0x528a3c), rgb(0x86a64c), 0.2f + 0.25f * patches + ground.height / 100);
    return {{point.x, ground.height, point.y},
            ground.normal,
            glm::mix(rgb(0x8c7f6a), grass, glm::smoothstep(0.72f, 0.88f, ground.normal.y))};
}

/// A quarter of the field's resolution each way. It dips under the road, which would otherwise be pierced.
viewer::Mesh hills(const Track& track) {
    constexpr std::uint32_t side = 257;
    std::vector<viewer::Vertex> vertices;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const std::uint32_t column = i % side, row = i / side;
        const glm::vec2 point = glm::vec2(column, row) * (land_size / (side - 1));
        vertices.push_back(grass_at(track, point));
        if (distance_from_road(track, point) < barrier_offset + 1.5f) vertices.back().position.y -= 0.6f;
        if (column > 0 && row > 0) indices.insert(indices.end(), {i, i - side, i - side - 1, i, i - side - 1, i - 1});
    }
    return {vertices, indices};
}

viewer::Mesh road(const Track& track) {
    std::vector<viewer::Vertex> vertices;
    std::vector<std::uint32_t> indices;
    // With no colour it is grass. Paint is lifted clear of the asphalt.
    const auto patch = [&](glm::vec2 along, glm::vec2 across, std::optional<viewer::Color> color, float lift = 0) {
        for (const std::size_t i : {0u, 1u, 3u, 0u, 3u, 2u})
            indices.push_back(static_cast<std::uint32_t>(vertices.size() + i));
        for (int i = 0; i < 4; ++i) {
            viewer::Vertex vertex = grass_at(track, track.line.at(along[i / 2]).beside(across[i % 2]));
            vertex.position.y += lift;
            vertex.color = color.value_or(vertex.color);
            vertices.push_back(vertex);
        }
    };

    constexpr float edge = road_half_width;
    const viewer::Color white = rgb(0xeeeeea), asphalt = rgb(0x55575d);
    for (std::size_t i = 0; i < 2 * track.line.stations.size(); ++i) {
        const glm::vec2 along = glm::vec2(i, i + 1) * (track.line.spacing / 2);
        const bool is_bend = std::abs(track.line.at(along[0]).curvature) > 0.004f;
        patch(along, {-0.1f, 0.1f}, i % 4 == 0 ? white : asphalt);
        for (const float side : {-1.0f, 1.0f}) {
            patch(along, side * glm::vec2(0.1f, edge / 2), asphalt);
            patch(along, side * glm::vec2(edge / 2, edge - 0.25f), asphalt);
            patch(along, side * glm::vec2(edge - 0.25f, edge), white);
            patch(along, side * glm::vec2(edge, edge + 1), !is_bend ? asphalt : i % 2 == 0 ? rgb(0xd23a32) : white);
            patch(along, side * glm::vec2(edge + 1, barrier_offset + 2), std::nullopt);
            patch(along, side * glm::vec2(barrier_offset + 2, apron_width), std::nullopt);
        }
    }
    for (int row = -1; row < 2; ++row)
        for (int column = -10; column < 10; ++column)
            patch(glm::vec2(row, row + 1) * (edge / 10), glm::vec2(column, column + 1) * (edge / 10),
                  (row + column) % 2 == 0 ? white : rgb(0x18181a), 0.03f);
    return {vertices, indices};
}

/// An upright strip along a barrier, between two heights above the ground at its ends.
Facets::Quad strip(const Track& track, const graze::Obb3& barrier, float across, float bottom, float top) {
    const auto corner = [&](float end, float height) {
        const glm::vec3 along = barrier.rotation * glm::vec3(0, 0, end * barrier.half_extents.z);
        return track.on_ground(from_above(barrier.center + along)) + barrier.rotation * glm::vec3(across, height, 0);
    };
    return {corner(-1, bottom), corner(1, bottom), corner(1, top), corner(-1, top)};
}

void add_trees(Facets& facets, const Track& track) {
    support::Random random(3);
    for (int i = 0; i < 520; ++i) {
        const Station station = track.line.at(random.between(0.0f, track.line.length()));
        const glm::vec2 point = station.beside(random.between(-80.0f, 80.0f));
        if (distance_from_road(track, point) < apron_width) continue;
        const graze::Pose3 pose{track.on_ground(point), facing(random.direction<2>())};
        const float size = random.between(1.6f, 3.0f);
        const viewer::Color color = glm::mix(rgb(0x285c34), rgb(0x4c8238), random.between(0.0f, 1.0f));
        facets.block(pose, glm::vec2(0.12f * size), -1, size, rgb(0x6a4c34));
        for (const float tier : {0.0f, 1.0f})
            facets.prism(Facets::slab(pose, glm::vec2(size * (0.9f - 0.25f * tier)), size * (0.7f + 1.1f * tier)),
                         Facets::slab(pose, glm::vec2(0), size * (2.9f + 0.9f * tier)), color);
    }
}

viewer::Mesh furniture(const Track& track) {
    Facets facets;
    for (std::size_t i = 0; i < track.barriers.size(); ++i) {
        const graze::Obb3& barrier = track.barriers[i];
        const Facets::Quad left = strip(track, barrier, barrier.half_extents.x, -0.5f, wall_height);
        const Facets::Quad right = strip(track, barrier, -barrier.half_extents.x, -0.5f, wall_height);
        facets.prism({left[0], left[1], right[1], right[0]}, {left[3], left[2], right[2], right[3]},
                     i / 2 % 2 == 0 ? rgb(0xe8e8e4) : rgb(0x2f68c0));
        facets.block({(left[3] + right[3]) / 2.0f, barrier.rotation}, glm::vec2(0.05f), 0, fence_height - wall_height,
                     rgb(0x9098a0));
    }
    add_trees(facets, track);
    return facets.mesh();
}

viewer::Mesh fences(const Track& track) {
    Facets facets;
    const viewer::Color wire = rgb(0xd0d8e0);
    for (const graze::Obb3& barrier : track.barriers)
        facets.quad(strip(track, barrier, 0, wall_height, fence_height), wire);

    // The boundary planes.
    constexpr int panels = 128;
    for (int i = 0; i < 4 * panels; ++i) {
        const auto corner = [&](int step, float height) {
            const float along = land_size * static_cast<float>(i % panels + step) / panels;
            const float across = i / panels % 2 == 0 ? boundary_margin : land_size - boundary_margin;
            const glm::vec2 point = i < 2 * panels ? glm::vec2(along, across) : glm::vec2(across, along);
            return track.on_ground(point) + glm::vec3(0, height, 0);
        };
        facets.quad({corner(0, -2), corner(1, -2), corner(1, 8), corner(0, 8)}, rgb(0xff4020));
    }
    return facets.mesh();
}

} // namespace

Scenery::Scenery(const Track& track)
    : hills_(hills(track)), road_(road(track)), furniture_(furniture(track)), fences_(fences(track)) {}

void Scenery::draw(viewer::Stage& stage) const {
    const viewer::Color plain(1);
    stage.mesh(furniture_);
    stage.mesh(road_, {}, plain, glm::vec3(1), false);
    stage.mesh(hills_, {}, plain, glm::vec3(1), false);
    stage.mesh(fences_, {}, {1, 1, 1, 0.18f});
}

} // namespace racing
