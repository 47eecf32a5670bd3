#pragma once

#include <graze/core/aabb.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace explorer {

enum class Material : std::uint8_t { grass, stone, paving, brick, wood, steel };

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
    std::vector<Waypoint> route{}; ///< A loop. The player starts at its end, or with none on open floor.
};

/// A walled yard with a course of kerbs, stairs, a lift, ramps, a house, a crawl space, a hurdle and fences.
[[nodiscard]] Level make_yard();

} // namespace explorer
