#pragma once

#include <graze/shapes/any_shape.hpp>

#include <string>
#include <vector>

namespace bench {

enum class Family {
    plain,     ///< A primitive that is a few points, or all within a radius of them; or a half-space.
    curved,    ///< Any other primitive.
    yardstick, ///< The hull that primitives are held to.
    wrapped,
    parts,
};

/// Shapes of one type, about one unit across and around the origin.
template <int D>
struct Specimens {
    std::string name;
    Family family{};
    std::vector<graze::AnyShape<D>> shapes{};
};

/// Of every type that the library has, in the order of the families. The point is first.
template <int D>
std::vector<Specimens<D>> all_specimens();

} // namespace bench
