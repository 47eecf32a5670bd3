#pragma once

#include <graze/query/detail/parts/impact.hpp>
#include <graze/world/detail/tree/r_tree.hpp>
#include <graze/world/results.hpp>

namespace graze::detail {

/// All that a world knows of a collider but its shape. What is read together lies together.
template <int D, class T>
struct Collider {
    std::uint64_t user = 0; ///< Of a free slot, the index of the next one.
    LayerBits bits{};
    std::uint32_t group = 0;
    std::uint32_t generation = 0; ///< Odd while the slot is in use.
    Kind kind{};
    bool is_enabled = false;
    bool is_static = false; ///< Static, and not a trigger.
    bool is_trigger = false;
    bool is_fast = false;
    bool is_swept = false; ///< Whether it is fast and has moved from `start`.
    bool is_one_way = false;
    bool merges = false;
    T margin = 0;
    T radius = 0;           ///< Of a ball around the shape and its margin. It covers the whole way of a sweep.
    Vec<D, T> center{T(0)}; ///< Of that ball.
    Aabb<D, T> box{};       ///< The same as a box.
    Pose<D, T> pose{};
    Ball<D, T> ball{};     ///< Around the shape, in its own frame.
    Pose<D, T> start{};    ///< If its pose was set in this step: where the step began.
    Rotation<D, T> turn{}; ///< From `start` to `pose`, if contacts are reused.
    Aabb<D, T> envelope{}; ///< Holds `box`, with room to move. Pairs are sought again only when that leaves it.
    Vec<D, T> one_way{T(0)};

    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_live() const { return generation % 2 == 1; }
    [[nodiscard]] bool is_mover() const { return is_live() && !is_static; }
    /// Whether its contacts are simply those of its form.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_plain() const {
        return !(is_swept | is_one_way | merges | (kind == Kind::parts));
    }

    /// In the world; zero if it is solid from all sides.
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> front() const {
        return is_one_way ? pose.rotation * one_way : Vec<D, T>(0);
    }

    [[nodiscard]] ColliderOptions<D, T> options() const {
        return {pose, bits.layers, bits.mask, group, is_static, is_trigger, is_fast, one_way, user, margin, merges};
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
        one_way = unit_or(given.one_way, Vec<D, T>(0));
        is_one_way = one_way != Vec<D, T>(0);
        margin = given.margin;
        merges = given.merge_contacts;
    }
};

/// Whether the filters of two colliders let them pair.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool may_pair(const Collider<D, T>& a, const Collider<D, T>& b) {
    return a.bits.meets(b.bits) & ((a.group != b.group) | (a.group == 0)) & !(a.is_trigger & b.is_trigger);
}

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool may_touch(const Collider<D, T>& a, const Collider<D, T>& b) {
    const bool boxes_do = boxes_meet(a.box, b.box);
    return boxes_do & !(norm_squared(a.center - b.center) > squared(a.radius + b.radius));
}

template <int D, class T>
[[nodiscard]] Ball<D, T> ball_around(const AnyForm<D, T>& form) {
    if (form.kind == Kind::half_space) return {Vec<D, T>(0), infinity<T>};
    if (form.kind == Kind::ball) return {form.ball.center, form.ball.radius * T(1.001)};
    const Aabb<D, T> box = bounds_of(form);
    double radius = norm(Wide<D>(box.half_extents()));
    if (form.kind == Kind::obb) {
        radius = norm(Wide<D>(form.obb.half_extents));
    } else if (form.kind != Kind::parts && form.kind != Kind::aabb) {
        if (const ConvexProxy<D, T> m = proxy_of(form); m.has_vertices()) {
            double farthest = 0;
            for (std::uint32_t v = 0; v < m.vertex_count(); ++v)
                farthest = greater(norm_squared(m.vertex(v) - Wide<D>(box.center())), farthest);
            radius = root(farthest) + m.radius;
        }
    }
    return {box.center(), static_cast<T>(radius * 1.001)};
}

/// Whether an envelope holds a box, and is not far too large for it.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool suits(const Aabb<D, T>& envelope, const Aabb<D, T>& box) {
    const bool holds_it = contains(envelope, box);
    return holds_it & !(component_sum(envelope.size()) > 3 * component_sum(box.size()));
}

/// Room for a box to tremble, and to go on as it went from `before` for up to eight steps or half its size. One that
/// would be out in a step or two gets none.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> envelope_for(const Aabb<D, T>& before, const Aabb<D, T>& box) {
    const Vec<D, T> low = lesser(box.min - before.min, Vec<D, T>(0));
    const Vec<D, T> high = greater(box.max - before.max, Vec<D, T>(0));
    const T stride = greatest_component(greater(-low, high));
    const T size = greatest_component(box.size());
    if (!(stride < size / 4) || !is_finite(size)) return box;
    const T steps = size / greater(2 * stride, size / 8);
    const T skin = T(0.03) * least_component(box.size()) + T(0.005) * size;
    return {box.min + low * steps - skin, box.max + high * steps + skin};
}

} // namespace graze::detail
