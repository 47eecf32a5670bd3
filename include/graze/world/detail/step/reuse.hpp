#pragma once

#include <graze/world/detail/store/collider.hpp>

// A pair that has hardly moved since it was last tested keeps its contacts. They ride along with the two colliders.

namespace graze::detail {

/// So that rounding cannot build up, a pair is tested again after at most this many steps.
inline constexpr std::uint32_t reuse_steps = 64;

/// How the smaller of two colliders stands in the frame of the larger.
template <int D, class T>
struct Anchor {
    Vec<D, T> center;
    Rotation<D, T> rotation;

    Anchor() = default;
    GRAZE_DETAIL_INLINE Anchor(const Collider<D, T>& a, const Collider<D, T>& b) {
        const Collider<D, T>* const both[2] = {&a, &b};
        const bool a_is_less = a.ball.radius < b.ball.radius;
        const Collider<D, T>& larger = *both[a_is_less];
        const Collider<D, T>& less = *both[!a_is_less];
        const Rotation<D, T> back = larger.pose.rotation.inverse();
        center = back * (less.box.center() - larger.pose.position);
        rotation = back * less.pose.rotation;
    }

    /// No point within `radius` of the centre is farther than this from where `other` has it.
    [[nodiscard]] GRAZE_DETAIL_INLINE T distance_to(const Anchor& other, T radius) const {
        const Rotation<D, T>& p = rotation;
        const Rotation<D, T>& q = other.rotation;
        T chord_squared;
        if constexpr (D == 2) chord_squared = squared(p.cos - q.cos) + squared(p.sin - q.sin);
        else
            chord_squared = 4 * ((squared(p.x - q.x) + squared(p.y - q.y)) + (squared(p.z - q.z) + squared(p.w - q.w)));
        return norm(center - other.center) + root(chord_squared) * radius;
    }
};

/// How a collider has moved in this step.
template <int D, class T>
struct StepMotion {
    Rotation<D, T> turn{};
    Vec<D, T> pivot{T(0)};
    Vec<D, T> shift{T(0)};

    GRAZE_DETAIL_INLINE StepMotion(const Collider<D, T>& c, bool is_posed) {
        if (!is_posed) return;
        turn = c.pose.rotation * c.start.rotation.inverse();
        if constexpr (D == 2) {
            const Vec<2, T> unit = axes_of<T>(turn).column[0];
            turn = {unit.x, unit.y};
        }
        pivot = c.start.position;
        shift = c.pose.position - pivot;
    }

    /// How far it has taken a point. Small moves keep their precision.
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> at(const Vec<D, T>& point) const {
        const Vec<D, T> arm = point - pivot;
        if constexpr (D == 2) {
            return shift + arm * (turn.cos - 1) + perpendicular(arm) * turn.sin;
        } else {
            const Vec<3, T> axis{turn.x, turn.y, turn.z};
            const Vec<3, T> twice = cross(axis, arm + arm);
            return shift + twice * turn.w + cross(axis, twice);
        }
    }
};

/// Takes a manifold along for one step, and brings its depths up to date. `now` is `was`, or a copy of it.
template <int D, class T>
GRAZE_DETAIL_INLINE void carry(const Manifold<D, T>& was, const StepMotion<D, T>& a, const StepMotion<D, T>& b,
                               Manifold<D, T>& now) {
    const Vec<D, T> normal = a.turn * was.normal;
    T deepest = -largest<T>;
    ContactPoint<D, T>* next = now.points.begin();
    for (const ContactPoint<D, T>& point : was.points) {
        const Vec<D, T> with_a = a.at(point.position);
        const Vec<D, T> with_b = b.at(point.position);
        const T depth = point.depth - dot(with_b - with_a, normal);
        next->position = point.position + (with_a + with_b) * T(0.5);
        next++->depth = depth;
        deepest = greater(depth, deepest);
    }
    now.normal = normal;
    now.depth = deepest;
}

} // namespace graze::detail
