#pragma once

#include "support/random.hpp"

#include <graze/core/aabb.hpp>
#include <graze/core/pose.hpp>

#include <array>
#include <vector>

namespace broad_phases {

enum class Scene { uniform, clustered, mixed_sizes, mostly_static, teleporting };
inline constexpr std::array scene_names{"uniform", "clustered", "mixed sizes", "mostly static", "teleporting"};

enum class Figure { circle, box, capsule, triangle };

struct Body {
    Figure figure = Figure::circle;
    float radius = 0; ///< The figure fits in a circle of this radius.
    graze::Pose2 pose;
    graze::Vec2 velocity{0};
    float spin = 0;   ///< Radians a second.
    graze::Aabb2 pen; ///< Its centre turns back at these sides.
};

/// Shapes that drift and spin through one another. The field grows with the count, so the density stays the same.
class Crowd {
public:
    Crowd(Scene scene, std::size_t count);

    void step(float seconds);

    [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }
    /// Centred on the origin.
    [[nodiscard]] const graze::Aabb2& field() const { return field_; }

private:
    [[nodiscard]] graze::Vec2 point_in(const graze::Aabb2& box);

    Scene scene_;
    support::Random random_{1};
    graze::Aabb2 field_;
    std::vector<Body> bodies_;
};

} // namespace broad_phases
