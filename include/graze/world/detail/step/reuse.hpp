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

/// How two colliders have moved in this step. It takes their manifolds along, and brings the depths up to date.
template <int D, class T>
class PairMotion;

/// Both colliders are worked on at once, each in two lanes.
template <class T>
class PairMotion<2, T> {
public:
    GRAZE_DETAIL_INLINE PairMotion(const Collider<2, T>& a, bool a_is_posed, const Collider<2, T>& b, bool b_is_posed) {
        static const Pose<2, T> still{};
        const Pose<2, T>& a0 = a_is_posed ? a.start : still;
        const Pose<2, T>& a1 = a_is_posed ? a.pose : still;
        const Pose<2, T>& b0 = b_is_posed ? b.start : still;
        const Pose<2, T>& b1 = b_is_posed ? b.pose : still;
        const L was = L::of(a0.rotation.cos, a0.rotation.sin, b0.rotation.cos, b0.rotation.sin);
        const L now = L::of(a1.rotation.cos, a1.rotation.sin, b1.rotation.cos, b1.rotation.sin);
        const L along = was * now;
        const L across = was.template flipped<1>() * now;
        const L cos = along + along.template flipped<1>();
        const L sin = across - across.template flipped<1>();
        const L scale = L(T(1.5)) - (cos * cos + sin * sin) * T(0.5);
        cos_less_one_ = cos * scale - T(1);
        sin_ = sin * scale;
        pivots_ = L::of(a0.position.x, a0.position.y, b0.position.x, b0.position.y);
        shifts_ = L::of(a1.position.x, a1.position.y, b1.position.x, b1.position.y) - pivots_;
    }

    GRAZE_DETAIL_INLINE void carry(Manifold<2, T>& m) const {
        const L was = twice(m.normal);
        const L normal = was + swing(was);
        T deepest = -largest<T>;
        for (ContactPoint<2, T>& point : m.points) {
            const L place = twice(point.position);
            const L moves = shifts_ + swing(place - pivots_);
            const L closing = (moves - moves.template flipped<2>()) * normal;
            point.depth += (closing + closing.template flipped<1>()).first();
            point.position = first_of(place + (moves + moves.template flipped<2>()) * T(0.5));
            deepest = greater(point.depth, deepest);
        }
        m.normal = first_of(normal);
        m.depth = deepest;
    }

private:
    using L = Lanes<T, 4>;

    [[nodiscard]] GRAZE_DETAIL_INLINE static L twice(const Vec<2, T>& v) { return L::of(v.x, v.y, v.x, v.y); }
    [[nodiscard]] GRAZE_DETAIL_INLINE static Vec<2, T> first_of(L lanes) {
        T all[4];
        lanes.store(all);
        return {all[0], all[1]};
    }
    /// How far the turns take the end of an arm. Small moves keep their precision.
    [[nodiscard]] GRAZE_DETAIL_INLINE L swing(L arm) const {
        return arm * cos_less_one_ + arm.template flipped<1>() * sin_;
    }

    L cos_less_one_;
    L sin_; ///< Negative in the lanes of x.
    L pivots_;
    L shifts_;
};

template <class T>
class PairMotion<3, T> {
public:
    GRAZE_DETAIL_INLINE PairMotion(const Collider<3, T>& a, bool a_is_posed, const Collider<3, T>& b, bool b_is_posed)
        : a_(a, a_is_posed), b_(b, b_is_posed) {}

    GRAZE_DETAIL_INLINE void carry(Manifold<3, T>& m) const {
        const Vec<3, T> normal = a_.turn * m.normal;
        T deepest = -largest<T>;
        for (ContactPoint<3, T>& point : m.points) {
            const Vec<3, T> with_a = a_.at(point.position);
            const Vec<3, T> with_b = b_.at(point.position);
            point.depth -= dot(with_b - with_a, normal);
            point.position += (with_a + with_b) * T(0.5);
            deepest = greater(point.depth, deepest);
        }
        m.normal = normal;
        m.depth = deepest;
    }

private:
    struct Motion {
        Rotation<3, T> turn{};
        Vec<3, T> pivot{T(0)};
        Vec<3, T> shift{T(0)};

        GRAZE_DETAIL_INLINE Motion(const Collider<3, T>& c, bool is_posed) {
            if (!is_posed) return;
            turn = c.pose.rotation * c.start.rotation.inverse();
            pivot = c.start.position;
            shift = c.pose.position - pivot;
        }

        /// How far it has taken a point. Small moves keep their precision.
        [[nodiscard]] GRAZE_DETAIL_INLINE Vec<3, T> at(const Vec<3, T>& point) const {
            const Vec<3, T> arm = point - pivot;
            const Vec<3, T> axis{turn.x, turn.y, turn.z};
            const Vec<3, T> twice = cross(axis, arm + arm);
            return shift + twice * turn.w + cross(axis, twice);
        }
    };

    Motion a_, b_;
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
