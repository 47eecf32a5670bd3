// All of the game's collision code. It only asks questions of the world, so it never needs `graze::collide`.

#include "explorer/collisions.hpp"

#include <graze/composite/triangle_mesh.hpp>
#include <graze/motion/move_and_slide.hpp>
#include <graze/shapes/ball.hpp>
#include <graze/shapes/box.hpp>
#include <graze/shapes/capsule.hpp>
#include <graze/shapes/hull.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace explorer {
namespace {

constexpr std::uint64_t scenery_layer = 1;
constexpr std::uint64_t character_layer = 2;
constexpr graze::Filter scenery{.mask = scenery_layer};

// A collider's user data is its `Material`, or this plus a character's index.
constexpr std::uint64_t first_character = 256;

// Both are given outright, since the defaults scale with the shape and would shrink in a crouch.
constexpr float step_height = 0.35f;
constexpr float snap = 0.4f;

constexpr std::uint64_t user_of(Material material) { return static_cast<std::uint64_t>(material); }

graze::Capsule3 body_of(const Character& character) {
    return {up * body_radius, up * (character.height() - body_radius), body_radius};
}

} // namespace

Collisions::Collisions(const Level& level) {
    const auto add = [&](const auto& shape, Material material) {
        *world_.add(shape, {.layers = scenery_layer, .is_static = true, .user = user_of(material)});
    };
    const auto include = [&](glm::vec3 p) { bounds_ = {glm::min(bounds_.min, p), glm::max(bounds_.max, p)}; };
    for (const Block& block : level.blocks) {
        if (block.slant == 0) add(block.box, block.material);
        else add(*graze::ConvexHull::from_points(block.corners()), block.material);
        include(block.box.min);
        include(block.box.max);
    }
    if (!level.indices.empty()) {
        const auto mesh = graze::TriangleMesh::from_triangles(level.vertices, level.indices);
        if (!mesh) throw std::runtime_error(std::string(mesh.error().message));
        add(*mesh, Material::stone);
        for (const std::uint32_t index : level.indices) include(level.vertices[index]);
    }
    if (level.lift) lift_ = *world_.add(level.lift->box, {.layers = scenery_layer, .user = user_of(Material::steel)});
    if (level.hill) {
        hill_ = *graze::VoxelGrid::from_voxels(Hill::voxels(), Hill::across, Hill::high, Hill::across,
                                               glm::vec3(Hill::cube));
        hill_collider_ = *world_.add(*hill_, {.pose = {level.hill->corner},
                                              .layers = scenery_layer,
                                              .is_static = true,
                                              .user = user_of(Material::earth)});
    }
}

bool Collisions::has_room(glm::vec3 feet, graze::ColliderId ignore) const {
    bool is_free = true;
    world_.for_each_overlap(graze::at(body_of({}), {feet}), {.ignore = ignore},
                            [&](graze::ColliderId) { is_free = false; });
    return is_free;
}

bool Collisions::has_ground(glm::vec3 feet) const { return world_.any_hit({feet + up, -up, 2}, scenery); }

std::optional<glm::vec3> Collisions::find_place(support::Random& random) const {
    for (int attempt = 0; attempt < 2000; ++attempt) {
        // Rays start at all heights, to find the floors under roofs too.
        const glm::vec3 start = glm::mix(bounds_.min, bounds_.max + up, random.in_cube<3>(0, 1));
        // Unlike a ray cast, a crossing tells the front of a triangle from its back: a floor from a ceiling's top.
        graze::WorldCrossing3 floor;
        if (world_.crossings({start, -up}, {&floor, 1}, scenery) == 0) continue;
        if (floor.is_exit || floor.started_inside || floor.normal.y < 0.8f) continue;
        const glm::vec3 feet = floor.point + up * 0.1f;
        const bool is_ledge = !has_ground(feet + glm::vec3(1, 0, 1)) || !has_ground(feet - glm::vec3(1, 0, 1));
        if (!is_ledge && has_room(feet)) return feet;
    }
    return std::nullopt;
}

std::optional<glm::vec3> Collisions::find_open_place(support::Random& random) const {
    std::optional<glm::vec3> best;
    int most = -1;
    for (int candidate = 0; candidate < 64; ++candidate) {
        const std::optional<glm::vec3> feet = find_place(random);
        if (!feet) break;
        int open = 0;
        for (float turn = 0; turn < 1; turn += 0.125f) {
            const glm::vec3 way(std::cos(turn * support::tau), 0, std::sin(turn * support::tau));
            for (float reach = 1; reach <= 6; ++reach) {
                if (world_.any_hit({*feet + up, way, reach}, scenery) || !has_ground(*feet + way * reach)) break;
                ++open;
            }
        }
        if (open <= most) continue;
        most = open;
        best = feet;
    }
    return best;
}

Character Collisions::add_character(std::size_t index, glm::vec3 feet) {
    Character character{.move = {feet}};
    character.collider =
        *world_.add(body_of(character), {.pose = {feet}, .layers = character_layer, .user = first_character + index});
    return character;
}

void Collisions::teleport(Character& character, glm::vec3 feet) {
    character.move = {feet};
    character.velocity = glm::vec3(0);
    *world_.teleport(character.collider, {feet});
}

void Collisions::set_crouched(Character& character, bool is_crouched) {
    if (is_crouched == character.is_crouched) return;
    // A move leaves a gap to every surface, so the floor and the walls do not count as being in the way.
    if (!is_crouched && !has_room(character.move.position, character.collider)) return;
    character.is_crouched = is_crouched;
    *world_.set_shape(character.collider, body_of(character));
}

void Collisions::move(Character& character) {
    graze::MoveResult3& last = character.move;
    // Nobody rides on a head, since its owner may be teleported.
    const graze::Footing3 footing = last.ground_user < first_character ? last.footing : graze::Footing3{};
    last = graze::move_and_slide(world_, body_of(character), {last.position}, character.velocity * time_step,
                                 {.step_height = step_height,
                                  .snap = snap,
                                  .filter = {.ignore = character.collider},
                                  .footing = footing,
                                  .constant_speed = true,
                                  .corner_correction = 0.1f,
                                  .max_overhang = 0.25f});
    character.velocity = graze::slide(character.velocity, last);
    // Queries see the new pose at once, so the next character to move meets this one where it now is.
    *world_.set_pose(character.collider, {last.position});
}

void Collisions::set_lift_height(float height) { *world_.set_pose(lift_, {up * height}); }

void Collisions::dig(glm::vec3 center) {
    if (!hill_) return;
    constexpr float radius = 1.3f / Hill::cube;
    const glm::vec3 middle = (center - world_.pose(hill_collider_)->position) / Hill::cube;
    const glm::uvec3 low(glm::max(middle - radius, 0.0f)), high(glm::max(middle + radius, 0.0f));
    // Edited through the world, the grid is changed in place, and not copied.
    *world_.edit_shape(hill_collider_, *hill_, [&](graze::VoxelGrid& grid) {
        for (unsigned z = low.z; z <= high.z; ++z)
            for (unsigned y = low.y; y <= high.y; ++y)
                for (unsigned x = low.x; x <= high.x; ++x)
                    if (grid.voxel(x, y, z) != 0 && glm::distance(glm::vec3(x, y, z) + 0.5f, middle) < radius)
                        *grid.set_voxel(x, y, z, 0);
    });
}

bool Collisions::has_met_someone(const Character& character) {
    return std::ranges::any_of(character.move.hits, [](const auto& hit) { return hit.user >= first_character; });
}

float Collisions::camera_reach(glm::vec3 head, glm::vec3 arm) const {
    // The sphere starts within the body, which the mover keeps out of the scenery.
    const auto hit = world_.sweep(graze::Sphere{head, camera_radius}, arm, scenery, {.skin = 0.02f});
    return hit ? hit->t : 1;
}

Shot Collisions::shoot(const Character& shooter, glm::vec3 direction) const {
    const graze::Ray3 ray{shooter.chest(), direction, 60};
    std::array<graze::WorldCrossing3, 32> crossings;
    const std::size_t count = world_.crossings(ray, crossings, {.ignore = shooter.collider});

    Shot shot;
    float end = count == crossings.size() ? crossings.back().t : ray.max_t; // A full list may have left some out.
    float depth_left = 2, last_t = 0;
    int inside = 0;
    for (const graze::WorldCrossing3& crossing : std::span(crossings).first(count)) {
        if (inside > 0) depth_left -= crossing.t - last_t;
        if (depth_left < 0) {
            end = crossing.t + depth_left;
            break;
        }
        shot.holes.push_back(crossing.point);
        const bool is_body = crossing.user >= first_character;
        if (!is_body && crossing.user != user_of(Material::wood)) {
            end = crossing.t;
            shot.ends_in_hill = crossing.user == user_of(Material::earth);
            break;
        }
        if (is_body && !crossing.is_exit) shot.victims.push_back(crossing.user - first_character);
        inside += crossing.is_exit ? -1 : 1;
        last_t = crossing.t;
    }
    shot.end = ray.point_at(end);
    return shot;
}

} // namespace explorer
