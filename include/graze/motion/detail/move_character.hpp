#pragma once

#include <graze/motion/detail/character_mover.hpp>
#include <graze/world/detail/scene/scene.hpp>

namespace graze::detail {

template <int D, class T>
[[nodiscard]] bool is_valid_move(const Vec<D, T>& delta, const MoveOptions<D, T>& options) {
    for (const T number :
         {options.max_slope, options.step_height.value_or(0), options.snap.value_or(0), options.skin.value_or(0)})
        if (!is_finite(number) || number < 0) return false;
    return is_finite(delta) && is_finite(options.up) && validate(options.footing.pose).has_value() &&
           is_finite(options.footing.origin.value_or(Wide<D>(0)));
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
template <int D, class T>
[[nodiscard]] Wide<D> platform_front(const ColliderStore<D, T>& store, const WorldManifold<D, T>& contact,
                                     const Aabb<D, T>& around) {
    Vec<D, T> front = store.front(contact.collider.index);
    if (const AnyForm<D, T>& whole = store.kept_form(contact.collider.index); has_parts(whole)) {
        walk_box<D, T>(whole.parts, around, [&](const Part<D, T>& part) {
            if (part.id != contact.part_b) return true;
            if (part.is_surface) front = Vec<D, T>(0);
            else if (front == Vec<D, T>(0)) front = part.front.direction;
            return false;
        });
    }
    return unit_or(Wide<D>(front), Wide<D>(0));
}

/// `move_and_slide`, for a valid shape in its own frame.
template <int D, class T>
[[nodiscard]] MoveResult<D, T> move_character(const Scene<D, T>& world, const AnyForm<D, T>& shape,
                                              const Pose<D, T>& pose, const Vec<D, T>& delta,
                                              const MoveOptions<D, T>& options) {

    MoveResult<D, T> result{pose.position};
    if (!validate(pose) || !is_valid_move<D, T>(delta, options)) return result;
    const ColliderStore<D, T>& store = world.store();
    const auto shape_at = [&](const Vec<D, T>& position) { return placed(shape, {position, pose.rotation}); };
    const Aabb<D, T> box = bounds_of(shape_at(Vec<D, T>(0)));
    if (!is_finite(box.size())) return result;
    const T reach = greatest_component(absolute(pose.position + box.center()) + box.size());
    const MoveSettings<D> settings = settings_of<D, T>(options, bounds_of(shape), box, reach);

    ColliderId carrier;
    const auto sees = [&](ColliderId id, std::uint64_t user) { return id != carrier && world.predicate()(id, user); };
    const Scene<D, T> scene = world.with(sees);
    const auto sweep = [&](const Vec<D, T>& from, const Vec<D, T>& way, T skin) {
        if (!all_finite(from, way) || !is_finite(skin)) return std::optional<WorldHit<D, T>>();
        return scene.sweep(shape_at(from), way, {.skin = skin, .ignore_leaving = true});
    };
    const auto raycast = [&](const Ray<D, T>& ray) { return is_valid(ray) ? scene.first_hit(ray) : std::nullopt; };
    const auto touches = [&](const Vec<D, T>& position, T margin, typename Surroundings<D, T>::Touch touch) {
        const Aabb<D, T> around = expand(Aabb<D, T>{box.min + position, box.max + position}, 2 * margin);
        const auto pass_on = [&](const WorldManifold<D, T>& m) {
            touch(unit_or(-Wide<D>(m.normal), Wide<D>(0)), m.depth, platform_front(store, m, around));
            return true;
        };
        if (is_finite(position)) scene.contacts(shape_at(position), {margin}, pass_on);
    };
    const Surroundings<D, T> around{sweep, raycast, touches};
    CharacterMover<D, T> mover(around, settings, result);

    const Wide<D> middle(box.center());
    const double half_height = dot(middle, settings.up) - settings.foot;
    Footing<D, T> footing = options.footing;
    if (footing.origin) footing.pose.position -= Vec<D, T>(store.origin() - *footing.origin);
    const bool has_footing = store.contains(footing.collider) && store[footing.collider.index].is_enabled;
    if (has_footing && store[footing.collider.index].pose != footing.pose) {
        const Pose<D, T>& now = store[footing.collider.index].pose;
        const Vec<D, T> arm = pose.position - footing.pose.position + Vec<D, T>(middle - settings.up * half_height);
        if (now.rotation != footing.pose.rotation)
            result.turned = (now.rotation * footing.pose.rotation.inverse()).normalized();
        // The platform is already at its new place, where it may be in the way of its own rider.
        carrier = footing.collider;
        mover.drift(Wide<D>(now.position - footing.pose.position) + Wide<D>(result.turned * arm - arm),
                    static_cast<int>(MoveHits<D, T>::capacity) - mover.turn_limit);
        carrier = {};
        result.carried = result.position - pose.position;
    }

    result.stuck = !push_out(around, result.position, Wide<D>(delta), settings.skin, half_height / 2);
    mover.walk(Wide<D>(delta));
    if (result.grounded)
        result.footing = {result.ground_collider, store[result.ground_collider.index].pose, store.origin()};
    return result;
}

#define GRAZE_DETAIL_CHARACTER_CODE(EMIT, D)                                                                           \
    EMIT MoveResult<D> move_character<D, float>(const Scene<D, float>&, const AnyForm<D, float>&, const Pose<D>&,      \
                                                const Vec<D>&, const MoveOptions<D>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CHARACTER_CODE)

} // namespace graze::detail
