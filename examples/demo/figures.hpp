#pragma once

#include "model.hpp"

#include <graze/graze.hpp>

#include <span>
#include <variant>
#include <vector>

namespace demo {

/// A shape about its own origin, and about one unit across. Many bodies share each.
template <int D>
struct Figure {
    std::variant<graze::Ball<D>, graze::Obb<D>, graze::Capsule<D>, graze::Triangle<D>, graze::Hull<D>> shape;
    std::size_t colour = 0; ///< Figures of one kind, or of one object, have the same.
};

/// Balls, boxes, capsules, triangles and hulls of many sizes.
template <int D>
[[nodiscard]] std::vector<Figure<D>> mixed_figures();

/// The hull of each object that has points, centred, and all scaled by one factor. In 2D, of its side view (y is up).
/// Throws std::runtime_error with the cause.
template <int D>
[[nodiscard]] std::vector<Figure<D>> model_figures(std::span<const ModelObject> objects);

} // namespace demo
