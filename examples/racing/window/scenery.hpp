#pragma once

#include "racing/track.hpp"

#include <viewer/stage.hpp>

namespace racing {

/// All that stands still, as a few large meshes. Make it after the window.
class Scenery {
public:
    explicit Scenery(const Track& track);

    void draw(viewer::Stage& stage) const;

private:
    viewer::Mesh hills_, road_, furniture_, fences_;
};

} // namespace racing
