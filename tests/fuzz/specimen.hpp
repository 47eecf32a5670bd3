#pragma once

#include "input.hpp"

#include <graze/shapes/any_shape.hpp>

#include <glm/glm.hpp>

#include <cmath>

namespace fuzz {

/// A shape, and what decides the promises that are made of it.
template <int D>
struct Specimen {
    graze::AnyShape<D, Real> shape{};
    double reach = 0;    ///< The largest coordinate that went into it.
    double diameter = 0; ///< Of its bounds; 0 for a half-space.
    double stretch =
        1; ///< The greatest scale factor over the least, if it has parts in 3D: a height field's rim grows so.
    bool is_curved = false;  ///< In some other way than a ball or capsule.
    bool is_smooth = false;  ///< An ellipsoid or the like, whose depth in an overlap may exceed the least.
    bool is_endless = false; ///< A half-space.
    bool has_parts = false;
    bool is_one_sided = false; ///< In some part.
    bool may_be_empty = false; ///< Valid, yet with no part.
};

/// A shape of any kind, wrapped or not, and valid or not. Compounds nest at most `depth` deep in it.
template <int D>
Specimen<D> draw_shape(Input& in, int depth = 2);

/// The work of some factory on at most about `most` points, triangles, cells or children, checked against what went
/// in. It is invalid if the factory refused. Compounds nest at most `depth` deep in it.
template <int D>
Specimen<D> draw_built(Input& in, std::size_t most, int depth);

/// `specimen` posed, scaled and rounded, any number of times.
template <int D>
Specimen<D> draw_wrapped(Input& in, Specimen<D> specimen);

template <int D>
Specimen<D> posed(Input& in, Specimen<D> specimen, const Pose<D>& pose);

/// Takes in the bounds of a shape that has just been set.
template <int D>
void measure(Input& in, Specimen<D>& specimen);

template <glm::length_t D>
[[nodiscard]] double reach_of(const glm::vec<D, Real>& point) {
    return graze::detail::greatest_component(glm::abs(point));
}

template <glm::length_t D>
[[nodiscard]] bool is_finite(const glm::vec<D, Real>& point) {
    return !glm::any(glm::isnan(point)) && !glm::any(glm::isinf(point));
}

template <glm::length_t D>
[[nodiscard]] double length_of(const glm::vec<D, Real>& way) {
    return glm::length(glm::vec<D, double>(way));
}

template <glm::length_t D>
[[nodiscard]] bool is_unit(const glm::vec<D, Real>& normal) {
    return std::abs(length_of(normal) - 1) <= 1e-4;
}

} // namespace fuzz
