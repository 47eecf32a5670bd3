#pragma once

#include <graze/core/aabb.hpp>
#include <graze/core/callback.hpp>

#include <optional>

namespace graze {

/// What a line of a wireframe shows, so that a renderer can choose its colour. Later releases may add kinds at the end.
enum class LineKind : std::uint8_t {
    shape,    ///< A shape, or a collider of none of the next three kinds.
    scenery,  ///< A static collider.
    trigger,  ///< A trigger.
    disabled, ///< A disabled collider.
    contact,  ///< A contact point, a hit point, or the gap of a separation.
    normal,   ///< The normal of a result.
    ray,      ///< A ray.
    cell,     ///< A cell of a broad phase.
};

/// Takes a line as `fn(from, to, kind)` or `fn(from, to)`.
template <class F, int D, class T = float>
concept LineCallback =
    Callback<F, const Vec<D, T>&, const Vec<D, T>&, LineKind> || Callback<F, const Vec<D, T>&, const Vec<D, T>&>;

/// Choices for `for_each_line`.
template <int D, class T = float>
struct WireframeOptions {
    /// Lines are clipped to this box, and half-spaces and rays are drawn across it. Its sides may be infinite.
    std::optional<Aabb<D, T>> view{};
    /// Lines in a full circle. It is brought within 4 to 1,024, and up to a multiple of 4.
    int segments = 32;
    /// Half the width of the cross that marks a point; a normal is 4 times as long. Unless it is positive and finite,
    /// it is 1/150 of a finite view's diagonal, or else 0.05.
    T marker_size = 0;
    /// Whether a world's contacts are drawn too.
    bool contacts = true;
};

using WireframeOptions2 = WireframeOptions<2>;
using WireframeOptions3 = WireframeOptions<3>;

} // namespace graze
