#pragma once

#include <graze/fwd.hpp>

namespace graze {

/// Choices for `collide` and `for_each_contact`.
template <class T>
struct CollideOptions {
    /// Above zero, shapes up to this far apart are reported too, with a negative depth. Below zero, shapes must overlap
    /// by at least `-margin`.
    T margin = 0;
    /// Makes one manifold of the contacts with a shape's parts whose normals agree to 5 degrees. Its points span them
    /// all, and keep their ids while the other shape slides from part to part.
    bool merge = false;
};

/// Choices for `sweep`, `time_of_impact` and `World::sweep`.
template <class T>
struct SweepOptions {
    /// Stops the shape this far from the target's surface. Not negative.
    T skin = 0;
    /// Reports a touch only if the motion goes on to cut deeper, so that a body at rest can slide and jump.
    bool ignore_leaving = false;
};

} // namespace graze
