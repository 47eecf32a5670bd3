#pragma once

#include "broad_phases/collisions.hpp"
#include "viewer/canvas.hpp"

namespace broad_phases {

void draw_cells(const viewer::Canvas& canvas, const Collisions& collisions);
/// Those that touch another are warm.
void draw_bodies(const viewer::Canvas& canvas, const Crowd& crowd, const Collisions& collisions);
void draw_pairs(const viewer::Canvas& canvas, const Crowd& crowd, const Collisions& collisions);
void draw_wireframes(const viewer::Canvas& canvas, const Collisions& collisions);

} // namespace broad_phases
