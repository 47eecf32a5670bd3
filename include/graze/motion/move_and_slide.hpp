#pragma once

#include <graze/motion/detail/character_mover.hpp>
#include <graze/shapes/at.hpp>
#include <graze/world/world.hpp>

namespace graze {
namespace detail {

template <int D, class T>
[[nodiscard]] bool is_valid_move(const Vec<D, T>& delta, const MoveOptions<D, T>& options) {
    for (const T number :
         {options.max_slope, options.step_height.value_or(0), options.snap.value_or(0), options.skin.value_or(0)})
        if (!is_finite(number) || number < 0) return false;
    return is_finite(delta) && is_finite(options.up) && validate(options.footing.pose).has_value();
}

/// `own` bounds the shape in its own frame, and `turned` after the pose's rotation. `reach` is the largest coordinate.
template <int D, class T>
[[nodiscard]] MoveSettings<D> settings_of(const MoveOptions<D, T>& options, const Aabb<D, T>& own,
                                          const Aabb<D, T>& turned, double reach) {
    // A slope of exactly `max_slope` is ground, whatever the rounding of its normal; a wall never is.
    constexpr double slope_slack = 1e-3;
    constexpr double steepest = pi<double> / 2 - 0.01;
    const Wide<D> up = unit_or(Wide<D>(options.up), Wide<D>(0));
    const double height = dot(Wide<D>(turned.size()), absolute(up));
    // A flat shape has no width, but must still keep clear.
    const double width = greater(least_component(own.size()), greatest_component(own.size()) / 10);
    const auto given_or = [](const std::optional<T>& given, double usual) { return given ? double{*given} : usual; };
    return {up,
            cosine_and_sine(lesser(double{options.max_slope} + slope_slack, steepest)).cos,
            given_or(options.step_height, height / 4),
            given_or(options.snap, height / 4),
            greater(given_or(options.skin, width / 100), greater(width / 2000, 16 * double{epsilon<T>} * reach)),
            dot(Wide<D>(turned.center()), up) - height / 2};
}

/// The unit front of the one-way collider or tile that a contact is with; zero if it is solid or a surface.
template <int D, class T, class Broad>
[[nodiscard]] Wide<D> platform_front(const World<D, T, Broad>& world, const WorldManifold<D, T>& contact,
                                     const Aabb<D, T>& around) {
    const ColliderOptions<D, T> options = *world.options(contact.collider);
    const AnyShape<D, T> shape = *world.shape(contact.collider);
    Vec<D, T> front = options.pose.rotation * options.one_way;
    if (has_parts(form_of(shape))) {
        const AnyForm<D, T> whole = form_at(shape, options.pose);
        walk_box<D, T>(whole.parts, around, [&](const Part<D, T>& part) {
            if (part.id != contact.part_b) return true;
            if (part.is_surface) front = Vec<D, T>(0);
            else if (front == Vec<D, T>(0)) front = part.front;
            return false;
        });
    }
    return unit_or(Wide<D>(front), Wide<D>(0));
}

} // namespace detail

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
    using Wide = detail::Wide<D>;
    using Surroundings = detail::Surroundings<D, T>;
    MoveResult<D, T> result{pose.position};
    if (!validate(shape) || !validate(pose) || !detail::is_valid_move<D, T>(delta, options)) return result;
    const auto placed = [&](const Vec<D, T>& position) { return at(shape, Pose<D, T>{position, pose.rotation}); };
    const Aabb<D, T> box = bounds(placed(Vec<D, T>(0)));
    if (!detail::is_finite(box.size())) return result;
    const T reach = detail::greatest_component(detail::absolute(pose.position + box.center()) + box.size());
    const detail::MoveSettings<D> settings = detail::settings_of<D, T>(options, bounds(shape), box, reach);

    ColliderId carrier;
    const auto sees = [&](ColliderId id, std::uint64_t user) { return id != carrier && predicate(id, user); };
    const auto sweep = [&](const Vec<D, T>& from, const Vec<D, T>& way, T skin) {
        return world.sweep(placed(from), way, options.filter, {.skin = skin, .ignore_leaving = true}, sees);
    };
    const auto raycast = [&](const Ray<D, T>& ray) { return world.raycast(ray, options.filter, sees); };
    const auto touches = [&](const Vec<D, T>& position, T margin, typename Surroundings::Touch touch) {
        const Aabb<D, T> around = expand(Aabb<D, T>{box.min + position, box.max + position}, 2 * margin);
        const auto pass_on = [&](const WorldManifold<D, T>& m) {
            touch(detail::unit_or(-Wide(m.normal), Wide(0)), m.depth, detail::platform_front(world, m, around));
        };
        world.for_each_contact(placed(position), options.filter, pass_on, {.margin = margin}, sees);
    };
    const Surroundings around{sweep, raycast, touches};
    detail::CharacterMover<D, T> mover(around, settings, result);

    const Wide middle(box.center());
    const double half_height = detail::dot(middle, settings.up) - settings.foot;
    const Footing<D, T>& footing = options.footing;
    if (const auto now = world.pose(footing.collider);
        now && *now != footing.pose && world.is_enabled(footing.collider)) {
        const Vec<D, T> arm = pose.position - footing.pose.position + Vec<D, T>(middle - settings.up * half_height);
        if (now->rotation != footing.pose.rotation)
            result.turned = (now->rotation * footing.pose.rotation.inverse()).normalized();
        // The platform is already at its new place, where it may be in the way of its own rider.
        carrier = footing.collider;
        mover.drift(Wide(now->position - footing.pose.position) + Wide(result.turned * arm - arm),
                    static_cast<int>(MoveHits<D, T>::capacity) - mover.turn_limit);
        carrier = {};
        result.carried = result.position - pose.position;
    }

    result.stuck = !detail::push_out(around, result.position, Wide(delta), settings.skin, half_height / 2);
    mover.walk(Wide(delta));
    if (result.grounded) result.footing = {result.ground_collider, *world.pose(result.ground_collider)};
    return result;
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
