#pragma once

#include "figures.hpp"

#include <support/svg.hpp>

namespace demo {

/// An orthographic view, with y up. In 3D it looks down a little, from the side of +x and +z.
template <int D>
struct Camera {
    glm::vec2 origin{0}; ///< The pixel at which the world's origin shows.
    float scale = 1;     ///< Pixels to the unit.

    /// x to the right, y up, and z towards the viewer.
    [[nodiscard]] static glm::vec3 turned(const graze::Vec<D>& v) {
        if constexpr (D == 2) return {v, 0};
        else {
            static const auto turn = graze::Rotation3::from_axis_angle({1, 0, 0}, 0.38f) *
                                     graze::Rotation3::from_axis_angle({0, 1, 0}, -0.55f);
            return turn * v;
        }
    }

    [[nodiscard]] glm::vec2 pixel(const graze::Vec<D>& point) const {
        return origin + glm::vec2(turned(point)) * glm::vec2(scale, -scale);
    }
};

/// Draws one figure at `pose`, over whatever is there.
template <int D>
void paint(support::Svg& svg, const Camera<D>& camera, const Figure<D>& figure, const graze::Pose<D>& pose);

} // namespace demo
