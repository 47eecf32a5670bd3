#pragma once

#include <graze/core/manifold.hpp>

namespace graze {

/// Where a ray or a moving shape first touches a target.
template <int D, class T>
struct Hit {
    T t = 0;                     ///< In units of the ray's direction, or as a share of the motion.
    Vec<D, T> point{T(0)};       ///< On the target; for a ray that starts inside, its origin.
    Vec<D, T> normal{T(0)};      ///< The target's outward normal, unit. From inside, the shortest way out.
    bool started_inside = false; ///< Whether the two touched from the start. Then `t` is 0.
    PartId part{};               ///< Of the target.

    friend bool operator==(const Hit&, const Hit&) = default;
};

/// Where a ray goes into a shape, or comes out of it. The normal of an exit points the way that the ray goes.
template <int D, class T>
struct Crossing : Hit<D, T> {
    bool is_exit = false; ///< Out of a solid, or into the back of a surface.

    friend bool operator==(const Crossing&, const Crossing&) = default;
};

/// How far apart two shapes `a` and `b` are. `point_b - point_a` is `normal * distance`.
template <int D, class T>
struct Separation {
    T distance = detail::infinity<T>; ///< In overlap, minus the length of the shortest move that frees them.
    Vec<D, T> normal{T(0)};           ///< Unit, from `a` to `b`.
    Vec<D, T> point_a{T(0)};          ///< On the surface of `a`.
    Vec<D, T> point_b{T(0)};          ///< On the surface of `b`.
    PartId part_a{};                  ///< The part of `a` that is nearest.
    PartId part_b{};                  ///< The part of `b` that is nearest.

    friend bool operator==(const Separation&, const Separation&) = default;
};

namespace detail {

template <int D, class T>
using MaybeHit = std::optional<Hit<D, T>>;

} // namespace detail
} // namespace graze
