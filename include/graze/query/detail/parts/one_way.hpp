#pragma once

#include <graze/composite/detail/part.hpp>
#include <graze/core/hit.hpp>

// Every rule about what a one-way part stops. Each part is judged alone, by the normal along which it would push.
// Back-face culling, one-sided chains, one-way tiles and one-way colliders differ only in their `Front`.

namespace graze::detail {

/// In a step, and for a character that it lifts, a one-way collider stops what it would push within 60 degrees of its
/// front.
inline constexpr double platform_facing = 0.5;

/// Whether a part lets through what it would push along a unit `normal`.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool lets_through(const Front<D, T>& front, const Vec<D, T>& normal) {
    const Wide<D> direction(front.direction);
    return front.exists() && dot(direction, Wide<D>(normal)) < double{front.least_facing} * norm(direction);
}

/// A ray that starts in a one-way part did not come from its front.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool lets_ray_through(const Front<D, T>& front, const Hit<D, T>& hit) {
    return front.exists() && (hit.started_inside || lets_through(front, hit.normal));
}

/// A swept shape that starts deeper than this in a one-way platform is on its way through, and may fall back out.
template <class T>
[[nodiscard]] constexpr T resting_depth_of_sweep(T size) {
    return T(0.01) * size;
}

/// The same for a collider in a step.
template <class T>
[[nodiscard]] constexpr T resting_depth_of_collider(T radius) {
    return T(0.1) * radius;
}

/// What a step remembers of a pair with a one-way collider.
template <int D, class T>
struct Passage {
    Vec<D, T> offset{T(0)}; ///< From the first collider's position to the second's.
    T held = 0;             ///< The greatest depth of the contacts that were stopped.
    bool is_open = false;   ///< Whether any was let through.

    /// Whether, in the next step, a collider with this `front` stops a contact with another of this `radius`. While the
    /// other is passing any part, the contact must have been shallow lately: `least_depth` is the least since this
    /// step.
    [[nodiscard]] bool stops(const Vec<D, T>& front, const Vec<D, T>& normal, T least_depth, T radius) const {
        if (front == Vec<D, T>(0)) return true;
        return !lets_through<D, T>({front, T(platform_facing)}, normal) &&
               !(is_open && least_depth > held + resting_depth_of_collider(radius));
    }
};

/// Whether a one-way platform lifts a character that is `depth` into it: one whose feet are at most `catch_depth` in,
/// and whose `delta` is not out of its front. If the platform `has_come` to the character, it need only be under it.
template <int D>
[[nodiscard]] bool catches_character(const Wide<D>& front, const Wide<D>& normal, double depth, const Wide<D>& delta,
                                     double catch_depth, bool has_come) {
    return dot(front, normal) > platform_facing && (has_come || (depth <= catch_depth && dot(front, delta) <= 0));
}

} // namespace graze::detail
