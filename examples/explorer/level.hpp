#pragma once

#include <graze/core/aabb.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace explorer {

enum class Material : std::uint8_t { grass, stone, paving, brick, wood, steel, earth };

struct Block {
    graze::Aabb3 box;
    Material material = Material::stone;
    float slant = 0; ///< How far the top is cut back from the -x side; if negative, from the +x side.

    /// Bits 0, 1 and 2 of an index choose the upper x, y and z.
    [[nodiscard]] std::array<glm::vec3, 8> corners() const;
};

/// A pillar that rises out of the ground, so that nobody can be crushed under it.
struct Lift {
    graze::Aabb3 box; ///< Its top is at y = 0.
    float low = 0, high = 0;

    /// Of its top. It rests at each end.
    [[nodiscard]] float height_at(float seconds) const;
};

/// A mound of cubes of earth, which shots dig away.
struct Hill {
    static constexpr std::size_t across = 54, high = 18; ///< In cubes.
    static constexpr float cube = 1.0f / 3;              ///< Low enough to be taken as a step.

    glm::vec3 corner{0}; ///< The least.

    /// 1 for earth and 0 for air; x runs fastest, then y.
    [[nodiscard]] static std::vector<std::uint8_t> voxels();
};

enum class Action : std::uint8_t { walk, crouch, jump, shoot };

/// A stop of the autopilot.
struct Waypoint {
    glm::vec3 position{0};
    Action action = Action::walk;       ///< On the way there.
    std::optional<float> lift_height{}; ///< It waits there until the lift is at this height.
};

/// In metres, with y up.
struct Level {
    std::vector<Block> blocks{};
    std::vector<glm::vec3> vertices{};    ///< Of a mesh of stone, if there is one.
    std::vector<std::uint32_t> indices{}; ///< Three a triangle.
    std::optional<Lift> lift{};
    std::optional<Hill> hill{};
    std::vector<Waypoint> route{}; ///< A loop. The player starts at its end, or with none on open floor.
};

/// A walled yard with a course of kerbs, stairs, a lift, ramps, a house, a crawl space, a hurdle and fences, and a
/// hill.
[[nodiscard]] Level make_yard();

} // namespace explorer
