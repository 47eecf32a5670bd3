#pragma once

#include <graze/query/detail/parts/impact.hpp>
#include <graze/world/detail/tree/r_tree.hpp>
#include <graze/world/results.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_PADDED

/// How far a form reaches from the centre of its bounds.
template <int D, class T>
[[nodiscard]] T radius_of(const AnyForm<D, T>& form, const Aabb<D, T>& bounds) {
    if (form.kind == Kind::half_space) return infinity<T>;
    if (form.kind == Kind::ball) return form.ball.radius;
    if (form.kind == Kind::obb) return static_cast<T>(norm(Wide<D>(form.obb.half_extents)));
    if (form.kind != Kind::parts && form.kind != Kind::aabb) {
        if (const ConvexProxy<D, T> m = proxy_of(form); m.has_vertices()) {
            double farthest = 0;
            for (std::uint32_t v = 0; v < m.vertex_count(); ++v)
                farthest = greater(norm_squared(m.vertex(v) - Wide<D>(bounds.center())), farthest);
            return static_cast<T>(root(farthest) + m.radius);
        }
    }
    return static_cast<T>(norm(Wide<D>(bounds.half_extents())));
}

/// What a world keeps of a collider, beside its shape. A frame of many colliders is bound by memory, so in `float` this
/// is just two cache lines in 2D and three in 3D, and moving a convex collider touches nothing else.
template <int D, class T>
struct alignas(64) Collider {
    std::uint64_t user = 0; ///< Of a free slot, the index of the next one.
    LayerBits bits{};
    std::uint32_t group = 0;
    std::uint32_t generation = 0; ///< Odd while the slot is in use.
    Aabb<D, T> box{};             ///< Around the shape and its margin, and the whole way of a sweep.
    T radius = 0;                 ///< Of a ball about the centre of `box`, which holds the same.
    Kind kind{};                  ///< Of its shape.
    bool is_trigger = false;
    /// Whether its form is kept in the world's frame, and not placed each time that it is used.
    bool is_placed : 1 = false;
    /// Whether a move needs no more than new bounds: it has moved before, and is enabled, bounded, and neither placed
    /// nor fast. It may be false for such a one too.
    bool glides : 1 = false;
    bool is_enabled : 1 = false;
    bool is_static : 1 = false; ///< Static, and not a trigger.
    bool is_fast : 1 = false;
    bool is_swept : 1 = false; ///< Whether it is fast and has moved from `start`.
    /// Whether it was last swept far and straight. Its static pairs are then only those along that line, so any change
    /// calls for new ones.
    bool is_streak : 1 = false;
    bool has_moved : 1 = false; ///< It is then among its page's `movers`.
    bool is_one_way : 1 = false;
    bool merges : 1 = false;
    T margin = 0;
    Pose<D, T> pose{};
    Ball<D, T> ball{};     ///< Around the shape, in its own frame.
    Pose<D, T> start{};    ///< If its pose was set in this step: where the step began.
    Vec<D, T> half{T(0)};  ///< Of the shape's bounds in its own frame, whose centre is the ball's.
    Aabb<D, T> envelope{}; ///< Holds the same as `box`, with room to move. Only leaving it calls for new pairs.

    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_live() const { return generation % 2 == 1; }
    /// Whether its contacts are simply those of its form.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_plain() const {
        return !(is_swept || is_one_way || merges) && kind != Kind::parts;
    }

    /// A new pose is a teleport.
    void set(const ColliderOptions<D, T>& given) {
        user = given.user;
        bits = {given.layers, given.mask};
        group = given.group;
        is_trigger = given.is_trigger;
        is_static = given.is_static && !is_trigger;
        is_fast = given.is_fast && !is_static;
        is_swept = is_swept && is_fast && pose == given.pose;
        pose = given.pose;
        if (!is_swept) start = pose;
        is_one_way = given.one_way != Vec<D, T>(0);
        margin = given.margin;
        merges = given.merge_contacts;
    }

    void measure(const AnyForm<D, T>& form) {
        const Aabb<D, T> bounds = bounds_of(form);
        kind = form.kind;
        half = bounds.half_extents();
        ball = {kind == Kind::half_space ? Vec<D, T>(0) : bounds.center(), radius_of(form, bounds) * T(1.001)};
    }

    /// A `box` and its `radius`.
    struct Bounds {
        Aabb<D, T> box;
        T radius;
    };

    /// Around the shape and its margin at a pose, if it is bounded: the tighter of its turned box and its ball.
    [[nodiscard]] GRAZE_DETAIL_INLINE Bounds bounds_at(const Pose<2, T>& at) const
        requires(D == 2)
    {
        using L = Lanes<T, 4>;
        const L placing = L::load(&at.position.x);
        const L cos = placing.template shuffled<2, 2, 2, 2>();
        const L sin = placing.template shuffled<3, 3, 3, 3>();
        const L arm = L::of(ball.center.x, ball.center.y, ball.center.x, ball.center.y);
        const L size = L::of(half.x, half.y, half.x, half.y);
        const L place = placing.template shuffled<0, 1, 0, 1>();
        const L center =
            place + cos * arm + sin * (arm.template flipped<1>() ^ L::of(sign_mask<T>, T(0), sign_mask<T>, T(0)));
        const L turned = absolute(cos) * size + absolute(sin) * size.template flipped<1>();
        const L blur = blur_of<L>(absolute(arm) + absolute(arm).template flipped<1>(), cos * cos + sin * sin,
                                  absolute(place).template greatest<1>());
        const L reach = lesser(turned, L(ball.radius)) + (blur + margin);
        T sides[4];
        (center + (reach ^ L::of(sign_mask<T>, sign_mask<T>, T(0), T(0)))).store(sides);
        return {{{sides[0], sides[1]}, {sides[2], sides[3]}}, ball.radius + margin + 3 * blur.first()};
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Bounds bounds_at(const Pose<3, T>& at) const
        requires(D == 3)
    {
        const Matrix<D, T> axes = axes_of<T>(at.rotation);
        const Vec<D, T> center = at.position + axes * ball.center;
        const T blur = blur_of<T>(component_sum(absolute(ball.center)), norm_squared(at.rotation),
                                  greatest_component(absolute(at.position)));
        const Vec<D, T> reach = lesser(axes.reach(half), Vec<D, T>(ball.radius)) + (margin + blur);
        return {{center - reach, center + reach}, ball.radius + margin + 3 * blur};
    }

    GRAZE_DETAIL_INLINE void enclose(const Bounds& bounds) {
        box = bounds.box;
        radius = bounds.radius;
    }

private:
    /// How far rounding, and the drift in a rotation's length, may move the shape.
    template <class X>
    [[nodiscard]] GRAZE_DETAIL_INLINE X blur_of(X arm, X rotation_squared, X place) const {
        const X drift = greater(rotation_squared - T(1), T(1) - rotation_squared);
        return (arm + ball.radius) * (drift + drift + 16 * epsilon<T>)+(place + margin) * (8 * epsilon<T>);
    }
};

/// Whether the filters of two colliders let them pair.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool may_pair(const Collider<D, T>& a, const Collider<D, T>& b) {
    return a.bits.meets(b.bits) & ((a.group != b.group) | (a.group == 0)) & !(a.is_trigger & b.is_trigger);
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool may_touch(const Collider<2, T>& a, const Collider<2, T>& b) {
    using L = Lanes<T, 4>;
    const L gaps = L::load(&a.box.min.x) - L::load(&b.box.min.x).template flipped<2>();
    const L twice_between = gaps + gaps.template flipped<2>();
    const L squares = twice_between * twice_between;
    const L reach(a.radius + b.radius);
    const unsigned apart = ((gaps ^ L::of(T(0), T(0), sign_mask<T>, sign_mask<T>)) > T(0)).bits();
    return (apart | (squares + squares.template flipped<1>() > reach * reach * T(4)).bits()) == 0;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool may_touch(const Collider<3, T>& a, const Collider<3, T>& b) {
    using L = Lanes<T, 4>;
    // The fourth lanes hold whatever comes next in a collider, and are left out.
    const L below = L::load(&a.box.min.x) - L::load(&b.box.max.x);
    const L above = L::load(&a.box.max.x) - L::load(&b.box.min.x);
    const L squares = (below + above) * (below + above);
    const L sum = squares + squares.template shuffled<1, 2, 0, 3>() + squares.template shuffled<2, 0, 1, 3>();
    const L reach(a.radius + b.radius);
    return (((below > T(0)) | (above < T(0)) | (sum > reach * reach * T(4))).bits() & 7) == 0;
}

/// Whether an envelope holds a box, and is not far too large for it.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool suits(const Aabb<2, T>& envelope, const Aabb<2, T>& box) {
    using L = Lanes<T, 4>;
    const L inwards = L::of(sign_mask<T>, sign_mask<T>, T(0), T(0));
    const L outer = L::of(envelope.min.x, envelope.min.y, envelope.max.x, envelope.max.y) ^ inwards;
    const L inner = L::of(box.min.x, box.min.y, box.max.x, box.max.y) ^ inwards;
    const L excess = (outer + outer.template flipped<2>()) - (inner + inner.template flipped<2>()) * T(3);
    return unless(inner <= outer, excess + excess.template flipped<1>() > T(0)).bits() == 15;
}

template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool suits(const Aabb<3, T>& envelope, const Aabb<3, T>& box) {
    const bool holds_it = contains(envelope, box);
    return holds_it & !(component_sum(envelope.size()) > 3 * component_sum(box.size()));
}

/// Room for a box to tremble, and to go on as it went from `before` for up to eight steps or half its size. One that
/// would be out within five steps gets none, since room makes more pairs.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> envelope_for(const Aabb<D, T>& before, const Aabb<D, T>& box) {
    const Vec<D, T> low = lesser(box.min - before.min, Vec<D, T>(0));
    const Vec<D, T> high = greater(box.max - before.max, Vec<D, T>(0));
    const T stride = greatest_component(greater(-low, high));
    const T size = greatest_component(box.size());
    if (!(stride < size / 10) || !is_finite(size)) return box;
    const T steps = size / greater(2 * stride, size / 8);
    const T skin = T(0.03) * least_component(box.size()) + T(0.005) * size;
    return {box.min + low * steps - skin, box.max + high * steps + skin};
}

GRAZE_DETAIL_END_PADDED
} // namespace graze::detail
