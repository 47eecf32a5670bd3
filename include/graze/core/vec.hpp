#pragma once

// Completes `Vec`, which fwd.hpp names.

#include <graze/core/detail/attributes.hpp>
#include <graze/fwd.hpp>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace graze {

/// Flips every sign, a zero's too, as GLM did before 1.0.2. Later versions subtract from zero, and the sign of a zero
/// settles ties between faces. Being more specialised, this wins over GLM's throughout the namespace.
template <Scalar T>
[[nodiscard]] GRAZE_DETAIL_INLINE constexpr Vec<3, T> operator-(const Vec<3, T>& v) {
    return {-v.x, -v.y, -v.z};
}

} // namespace graze
