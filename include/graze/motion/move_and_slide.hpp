#pragma once

#include <graze/motion/detail/move_character.hpp>
#include <graze/shapes/at.hpp>
#include <graze/world/world.hpp>

namespace graze {
/// Moves a character by `delta`, sliding along what it meets, and says where it ends. The world is not changed.
///
/// In order, it rides the collider in `options.footing`, leaves any overlap, moves over slopes and steps, and snaps to
/// the ground. `delta` includes gravity. The shape does not turn. An invalid or unbounded shape, or a number that is
/// negative or not finite, leaves the position as it was. It does not allocate.
template <int D, class T, class Broad, ShapeOf<D, T> S, ColliderPredicate P = AnyCollider>
[[nodiscard]] MoveResult<D, T>
move_and_slide(const World<D, T, Broad>& world, const S& shape, const std::type_identity_t<Pose<D, T>>& pose,
               const std::type_identity_t<Vec<D, T>>& delta,
               const std::type_identity_t<MoveOptions<D, T>>& options = {}, P&& predicate = {}) {
    if (!validate(shape)) return {pose.position};
    return detail::move_character<D, T>(detail::WorldAccess::scene(world, options.filter, std::ref(predicate)),
                                        detail::form_of(shape), pose, delta, options);
}

/// Stops a call with a shape of another dimension or number type than the world's with one short message.
template <int D, class T, class Broad, Shape S, class P = AnyCollider>
    requires(!ShapeOf<S, D, T>)
MoveResult<D, T>
move_and_slide(const World<D, T, Broad>& /*world*/, const S& /*shape*/,
               const std::type_identity_t<Pose<D, T>>& /*pose*/, const std::type_identity_t<Vec<D, T>>& /*delta*/,
               const std::type_identity_t<MoveOptions<D, T>>& /*options*/ = {}, P&& /*predicate*/ = {}) {
    static_cast<void>(detail::check_same_space<Ball<D, T>, S>());
    return {};
}

} // namespace graze
