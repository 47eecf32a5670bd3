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
template <int D, class T, class Broad, ShapeOf<D, T> S, QueryPredicate P = AnyCollider>
[[nodiscard]] MoveResult<D, T>
move_and_slide(const World<D, T, Broad>& world, const S& shape, const std::type_identity_t<Pose<D, T>>& pose,
               const std::type_identity_t<Vec<D, T>>& delta,
               const std::type_identity_t<MoveOptions<D, T>>& options = {}, P&& predicate = {}) {
    detail::assert_valid(shape, pose);
    if (!validate(shape)) return {pose.position};
    return detail::move_character<D, T>(detail::WorldAccess::scene(world, options.filter, detail::Asker(predicate)),
                                        detail::form_of(shape), pose, delta, options);
}

/// What is left of a character's velocity after a move: none into the walls, ground and ceilings that it met, and no
/// more upwards than before. It is unchanged if a number is not finite.
template <int D, Scalar T>
[[nodiscard]] Vec<D, T> slide(const std::type_identity_t<Vec<D, T>>& velocity, const MoveResult<D, T>& move) {
    if (!detail::is_finite(velocity)) return velocity;
    const detail::Wide<D> wish(velocity);
    const detail::Wide<D> up(move.up);
    detail::Planes<D> planes;
    planes.add(-up, -detail::greater(detail::dot(wish, up), 0.0));
    if (move.grounded) planes.add(up);
    for (std::size_t i = move.hits.size(); i > 0 && !planes.is_full(); --i)
        planes.add(detail::Wide<D>(move.hits[i - 1].barrier));
    return Vec<D, T>(planes.clipped(wish));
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
