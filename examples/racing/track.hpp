#pragma once

#include "land.hpp"

#include <graze/composite/height_field.hpp>
#include <graze/shapes/box.hpp>

#include <vector>

namespace racing {

inline constexpr float road_half_width = 7.5f;
inline constexpr float barrier_offset = 10.5f; ///< From the centre line to the middle of a barrier.
inline constexpr float barrier_thickness = 0.4f;
inline constexpr float barrier_height = 25; ///< Far above the fence that is drawn, which a crash could clear.
inline constexpr float boundary_margin = 2; ///< From the rim of the land to the planes that keep the tyres over it.
inline constexpr std::size_t checkpoint_count = 8;

/// A point on the centre line.
struct Station {
    glm::vec2 position{0}; ///< x and z.
    glm::vec2 forward{0};  ///< Unit.
    float curvature = 0;   ///< One over the radius, and positive in a turn to the left.

    [[nodiscard]] glm::vec2 left() const { return {forward.y, -forward.x}; }
    [[nodiscard]] glm::vec2 beside(float offset) const { return position + left() * offset; }
};

/// A place, measured by the centre line.
struct TrackPlace {
    float along = 0;  ///< From the start line, up to the length of a lap.
    float offset = 0; ///< To the left.
};

/// A closed curve, with evenly spaced stations.
struct CenterLine {
    std::vector<Station> stations;
    float spacing = 0;

    [[nodiscard]] float length() const { return spacing * static_cast<float>(stations.size()); }
    /// `along` may be negative, or more than a lap.
    [[nodiscard]] Station at(float along) const;
    [[nodiscard]] TrackPlace locate(glm::vec2 point) const;
    /// How far `to` is ahead of `from`, the shorter way round.
    [[nodiscard]] float lead(float from, float to) const;
};

struct Track {
    CenterLine line;
    graze::HeightField ground;
    /// Upright, with z along the road. One opening, behind the grid, leads out to the hills.
    std::vector<graze::Obb3> barriers;
    /// Across the road, in order. The first is the start and finish line.
    std::vector<graze::Obb3> checkpoints;

    /// The ground at this x and z, or at the nearest point of the rim.
    [[nodiscard]] glm::vec3 on_ground(glm::vec2 point) const;
    [[nodiscard]] float checkpoint_along(std::size_t index) const;
};

/// Cuts and fills the land, however rough, so that the road's slopes are gentle and its bends are banked.
[[nodiscard]] Track build_track(Land land);

[[nodiscard]] inline glm::vec2 from_above(glm::vec3 v) { return {v.x, v.z}; }

/// Turns +z, which is forward for cars and barriers, to this x and z.
[[nodiscard]] graze::Rotation3 facing(glm::vec2 direction);

} // namespace racing
