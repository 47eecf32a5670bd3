#pragma once

#include "input.hpp"

// Each works on a shape that has been built, and holds the outcome against what went in.

namespace fuzz {

/// Erases or fills by any shape.
void edit_mask(Input& in, graze::BasicPixelMask<Real>& mask);

void trace_mask(Input& in, const graze::BasicPixelMask<Real>& mask);

/// Moves some of the `vertices` that a deformable mesh was built from.
void deform_mesh(Input& in, graze::BasicTriangleMesh<Real>& mesh, std::vector<Vec<3>> vertices);

} // namespace fuzz
