#pragma once

#include "explorer/level.hpp"
#include "support/random.hpp"

#include <graze/composite/voxel_grid.hpp>
#include <graze/motion/move.hpp>
#include <graze/world/world.hpp>

namespace explorer {

inline constexpr float time_step = 1.0f / 60;
inline constexpr float body_radius = 0.35f;
inline constexpr float camera_radius = 0.25f; ///< Covers the near plane, and fits within a body.
inline constexpr glm::vec3 up{0, 1, 0};

/// A capsule with its origin under its feet.
struct Character {
    graze::ColliderId collider{};
    graze::MoveResult3 move{}; ///< The last one, which says where it is and what it stands on.
    glm::vec3 velocity{0};
    float heading = 0; ///< In radians, from +x towards +z.
    bool is_crouched = false;

    [[nodiscard]] float height() const { return is_crouched ? 1.1f : 1.8f; }
    /// The centre of the capsule's upper end.
    [[nodiscard]] glm::vec3 head() const { return move.position + up * (height() - body_radius); }
    [[nodiscard]] glm::vec3 chest() const { return head() - up * 0.2f; }
};

struct Shot {
    glm::vec3 end{0};
    std::vector<glm::vec3> holes{};     ///< Where it went into things and came out, nearest first.
    std::vector<std::size_t> victims{}; ///< Indices of characters.
    bool ends_in_hill = false;
};

/// The world of colliders, and every question that the game asks of it.
class Collisions {
public:
    /// Throws std::runtime_error if the level's mesh is invalid.
    explicit Collisions(const Level& level);

    [[nodiscard]] const graze::World3& world() const { return world_; }
    [[nodiscard]] const graze::Aabb3& bounds() const { return bounds_; }
    /// What is left of the level's hill, from its corner.
    [[nodiscard]] const std::optional<graze::VoxelGrid>& hill() const { return hill_; }

    /// A random place on a floor with room to stand, if one is found.
    [[nodiscard]] std::optional<glm::vec3> find_place(support::Random& random) const;
    /// The one of many such places that has the most open floor around it.
    [[nodiscard]] std::optional<glm::vec3> find_open_place(support::Random& random) const;
    /// Whether there is ground within a metre above or below `feet`.
    [[nodiscard]] bool has_ground(glm::vec3 feet) const;

    /// Shots name the character by `index`.
    [[nodiscard]] Character add_character(std::size_t index, glm::vec3 feet);
    void teleport(Character& character, glm::vec3 feet);
    /// A character stays crouched until it has room to stand.
    void set_crouched(Character& character, bool is_crouched);
    /// Moves it by its velocity for one step.
    void move(Character& character);
    /// Call it before moving the characters, so that those on the lift are carried in the same step.
    void set_lift_height(float height);
    /// Takes a ball of earth out of the hill, wide enough to walk into.
    void dig(glm::vec3 center);

    [[nodiscard]] static bool has_met_someone(const Character& character);
    /// The share of `arm` along which a camera can leave `head` and stay clear of the scenery.
    [[nodiscard]] float camera_reach(glm::vec3 head, glm::vec3 arm) const;
    /// A shot goes through 2 m of wood and bodies in all, and stops at anything else. `direction` is unit.
    [[nodiscard]] Shot shoot(const Character& shooter, glm::vec3 direction) const;

private:
    [[nodiscard]] bool has_room(glm::vec3 feet, graze::ColliderId ignore = {}) const;

    graze::World3 world_;
    graze::Aabb3 bounds_ = graze::Aabb3::empty();
    graze::ColliderId lift_;
    std::optional<graze::VoxelGrid> hill_;
    graze::ColliderId hill_collider_;
};

} // namespace explorer
