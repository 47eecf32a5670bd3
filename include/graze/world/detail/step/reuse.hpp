#pragma once

#include <graze/world/detail/store/collider.hpp>

// A pair that has hardly moved since it was last tested keeps its contacts. They ride along with the two colliders.

namespace graze::detail {

/// So that rounding cannot build up, a pair is tested again after at most this many steps.
inline constexpr std::uint32_t reuse_steps = 64;

/// How the smaller of two colliders stands in the frame of the larger.
template <int D, class T>
struct Anchor {
    static constexpr std::size_t size = D == 2 ? 4 : 8;
    /// Its centre, padded to 4 numbers in 3D, and then its rotation.
    T numbers[size];
};

GRAZE_DETAIL_BEGIN_ISA

/// The anchors that eight pairs now have.
template <int D, class T>
class AnchorLanes {
public:
    using L = Lanes<T, 8>;
    static constexpr std::size_t size = Anchor<D, T>::size;

    GRAZE_DETAIL_INLINE void set(std::size_t lane, const Collider<D, T>& a, const Collider<D, T>& b,
                                 Anchor<D, T>& kept) {
        const Collider<D, T>* const both[2] = {&a, &b};
        const bool a_is_less = a.ball.radius < b.ball.radius;
        larger_[lane] = both[a_is_less];
        less_[lane] = both[!a_is_less];
        kept_[lane] = kept.numbers;
    }

    /// A bit for each pair in which no point of the smaller is as far as `distance` from where the kept anchor has it.
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned are_within(T distance) const {
        L now[size];
        L was[size];
        measure(now);
        for (std::size_t k = 0; k < size; k += 4) load_transposed<T, 8>(kept_, k, was + k);
        L squares[2] = {L(0), L(0)};
        for (std::size_t k = 0; k < size; ++k)
            squares[2 * k / size] = squares[2 * k / size] + (now[k] - was[k]) * (now[k] - was[k]);
        L radius[4];
        load(less_, [](const Collider<D, T>& c) { return &c.ball.radius; }, radius);
        // A quaternion turns by half the angle.
        return (root(squares[0]) + root(squares[1]) * radius[0] * T(D - 1) < distance).bits();
    }

    GRAZE_DETAIL_INLINE void keep() const {
        L now[size];
        measure(now);
        T all[size][8];
        for (std::size_t k = 0; k < size; ++k) now[k].store(all[k]);
        for (std::size_t lane = 0; lane < 8; ++lane)
            for (std::size_t k = 0; k < size; ++k) kept_[lane][k] = all[k][lane];
    }

private:
    /// Four numbers of each collider, from `first(collider)` on.
    template <std::invocable<const Collider<D, T>&> First>
    GRAZE_DETAIL_INLINE static void load(const Collider<D, T>* const (&from)[8], First first, L* to) {
        const T* rows[8];
        for (std::size_t lane = 0; lane < 8; ++lane) rows[lane] = first(*from[lane]);
        load_transposed<T, 8>(rows, 0, to);
    }

    GRAZE_DETAIL_INLINE void measure(L (&out)[size]) const {
        const auto position = [](const Collider<D, T>& c) { return &c.pose.position.x; };
        L origin[4];
        L low[4];
        L own[4];
        load(larger_, position, origin);
        load(less_, [](const Collider<D, T>& c) { return &c.box.min.x; }, low);
        if constexpr (D == 2) {
            load(less_, position, own);
            const auto turned_back = [&](L x, L y, L* to) GRAZE_DETAIL_LAMBDA {
                to[0] = origin[2] * x + origin[3] * y;
                to[1] = origin[2] * y - origin[3] * x;
            };
            turned_back((low[0] + low[2]) * T(0.5) - origin[0], (low[1] + low[3]) * T(0.5) - origin[1], out);
            turned_back(own[2], own[3], out + 2);
        } else {
            const auto rotation = [](const Collider<D, T>& c) { return &c.pose.rotation.x; };
            const auto cross_at = [](const L* a, const L* b, int k) GRAZE_DETAIL_LAMBDA {
                return a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
            };
            L high[4];
            L q[4];
            load(less_, [](const Collider<D, T>& c) { return &c.box.max.x; }, high);
            load(larger_, rotation, q);
            load(less_, rotation, own);
            L arm[3];
            L twice[3];
            for (int k = 0; k < 3; ++k) arm[k] = (low[k] + high[k]) * T(0.5) - origin[k];
            for (int k = 0; k < 3; ++k) twice[k] = cross_at(arm, q, k) * T(2);
            for (int k = 0; k < 3; ++k) {
                out[k] = arm[k] + twice[k] * q[3] + cross_at(twice, q, k);
                out[4 + k] = own[k] * q[3] - q[k] * own[3] + cross_at(own, q, k);
            }
            out[3] = T(0);
            out[7] = (q[0] * own[0] + q[1] * own[1]) + (q[2] * own[2] + q[3] * own[3]);
        }
    }

    const Collider<D, T>* larger_[8];
    const Collider<D, T>* less_[8];
    T* kept_[8];
};

GRAZE_DETAIL_END_ISA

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
