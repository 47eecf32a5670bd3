#pragma once

#include <graze/core/vec.hpp>

namespace graze {

/// The ground at one place of a height field, in the field's own frame.
template <class T>
struct HeightSample {
    T height = 0;           ///< Its y.
    Vec<3, T> normal{T(0)}; ///< Unit, and upward.

    friend bool operator==(const HeightSample&, const HeightSample&) = default;
};

} // namespace graze
