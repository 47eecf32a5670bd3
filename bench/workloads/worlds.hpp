#pragma once

#include "levels.hpp"

#include <cstdlib>

// What the worlds of whole games hold, in no library's terms.

namespace bench {

inline constexpr float frame_time = 1.0f / 60;

/// `world_shapes` starts with the pools of balls, capsules, boxes and hulls, end to end.
inline constexpr std::size_t mixed_shape_count = 4 * pool_size;

/// The places of the rest.
enum : std::size_t {
    bullet_shape = mixed_shape_count,
    fast_bullet_shape,
    zone_shape,
    crate_shape,
    floor_shape,
    wall_shape
};

const std::vector<Shape>& world_shapes(int dimension);

struct Body {
    std::size_t shape = 0;
    Pose pose{};
    glm::vec3 velocity{0}, spin{0};
};

/// Bodies meet the other two, and nothing else meets.
enum class Role { scenery, body, trigger };

/// Mixed colliders at rest, strewn at random: 10,000 take 400 x 400, or 100 x 20 x 100.
struct Field {
    std::vector<Body> bodies;
    std::vector<Placed> probes; ///< Capsules that start clear, and move 30.
};

Field strewn_field(int dimension, std::size_t count, std::size_t probe_count);

struct Actor : Body {
    Role role{};
    int life = 0, phase = 0; ///< Unless `life` is 0, it is removed after that many frames, and added anew.
    glm::vec3 shift{0};      ///< Of every other life.

    /// One that lives for ever turns round after so many frames.
    static constexpr int one_way = 40;

    [[nodiscard]] bool moves() const { return velocity != glm::vec3(0); }
    [[nodiscard]] bool is_static() const { return role != Role::body && !moves(); }
    [[nodiscard]] bool spawns(int frame) const { return life != 0 && (frame + phase) % life == 0; }

    [[nodiscard]] Pose pose_at(int frame) const {
        const int age = life == 0 ? one_way - std::abs(frame % (2 * one_way) - one_way) : (frame + phase) % life;
        const bool is_shifted = life != 0 && (frame + phase) / life % 2 == 1;
        const glm::vec3 start = is_shifted ? pose.position + shift : pose.position;
        return {start + velocity * (frame_time * static_cast<float>(age)), pose.rotation};
    }
};

/// A frame removes, adds and moves actors, steps the world, and casts the rays. The tally is of the rays, and of the
/// bodies in triggers.
struct Script {
    std::vector<Actor> actors;
    std::vector<Placed> rays;

    /// The places of the actors that are replaced in a frame.
    [[nodiscard]] std::vector<std::size_t> spawned(int frame) const;
    [[nodiscard]] std::vector<Actor> all_with(Role role) const;
};

/// In 2D, 100 emitters each fire a ring of 10 bullets a frame, which last 20. The 2,000 enemies are moving triggers.
Script bullet_hell();

/// 1,000 triggers that stand still, and 2,000 bodies that walk about.
Script trigger_zones(int dimension);

/// A field of which 100 colliders are replaced in each frame, and 100 rays.
Script churning_field(int dimension, Role role, std::size_t count);

} // namespace bench
