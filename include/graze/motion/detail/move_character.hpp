#pragma once

#include <graze/motion/detail/character_mover.hpp>
#include <graze/motion/detail/push_out.hpp>

namespace graze::detail {

/// Carries a character as the collider of its footing has moved.
template <int D, class T>
void ride(Surroundings<D, T>& around, CharacterMover<D, T>& mover, Footing<D, T> footing, MoveResult<D, T>& result) {
    const ColliderStore<D, T>& store = around.scene().store();
    if (!store.contains(footing.collider) || !store[footing.collider.index].is_enabled) return;
    if (footing.origin) footing.pose.position -= Vec<D, T>(store.origin() - *footing.origin);
    const Pose<D, T>& now = store[footing.collider.index].pose;
    if (now == footing.pose) return;

    if (now.rotation != footing.pose.rotation)
        result.turned = (now.rotation * footing.pose.rotation.inverse()).normalized();
    const Vec<D, T> arm(around.settings().sole(mover.position) - Wide<D>(footing.pose.position));
    // The platform is already at its new place, where it may be in the way of its own rider.
    const std::uint32_t none = std::exchange(around.carrier, footing.collider.index);
    mover.drift(Wide<D>(now.position) - Wide<D>(footing.pose.position) + Wide<D>(result.turned * arm - arm),
                static_cast<int>(MoveHits<D, T>::capacity) - mover.turn_limit);
    around.carrier = none;
    result.carried = Vec<D, T>(mover.position) - result.position;
}

/// Runs the stages of a move. False if it is `only_shallow` and starts in an overlap; `result` is then half written.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE bool run_move(Surroundings<D, T>& around, const AnyForm<D, T>& shape,
                                                 const Vec<D, T>& delta, const MoveOptions<D, T>& options,
                                                 bool only_shallow, MoveResult<D, T>& result) {
    const Scene<D, T>& scene = around.scene();
    const MoveSettings<D>& settings = around.settings();
    result.up = Vec<D, T>(settings.up);
    CharacterMover<D, T> mover(around, result);
    ride(around, mover, options.footing, result);

    Wide<D> way(delta);
    const bool sinks = settings.height_of(way) <= 0;
    const bool drops = options.drop_through || (options.footing.transit == Transit::dropping && sinks);
    const Transit transit = drops                                          ? Transit::dropping
                            : options.footing.transit == Transit::dropping ? Transit::inside
                                                                           : options.footing.transit;
    around.expect(mover.position, way);
    PushOut<D, T> push_out(around, shape, way, transit, !options.one_way_lift);
    const Pushed pushed = push_out.run(mover.position, only_shallow);
    if (pushed == Pushed::deep) return false;
    result.stuck = pushed == Pushed::stuck;

    if (drops) {
        // What it stands on may slope down ahead.
        const double slope = (norm(settings.flat(way)) + settings.width / 2) * settings.steepest / settings.level;
        around.drop_height =
            settings.height_of(settings.sole(mover.position)) - lesser(slope, settings.height / 4) - 2 * settings.skin;
        // With no footing to remember the drop, it must get past where the platform would lift it back.
        const auto holder =
            options.footing.transit == Transit::unknown ? push_out.holder(mover.position) : std::nullopt;
        if (holder && sinks && settings.is_level(holder->normal))
            way -= settings.up * (greater(holder->distance + 2 * settings.skin + dot(holder->normal, way), 0.0) /
                                  settings.height_of(holder->normal));
    }
    mover.walk(way, result.turned != Rotation<D, T>{});

    result.position = Vec<D, T>(mover.position);
    if (result.grounded)
        result.footing = {result.ground_collider, scene.store()[result.ground_collider.index].pose,
                          scene.store().origin()};
    result.footing.transit = push_out.transit_at(mover.position, drops && !result.grounded);
    return true;
}

/// Lends room for so many parts, on a stack frame of its own.
template <std::size_t Count, int D, class T>
GRAZE_DETAIL_OUTLINE bool with_room(CallRef<bool(std::span<ObstacleSlot<D, T>>)> use) {
    ObstacleSlot<D, T> room[Count];
    return use(std::span(room));
}

/// `move_and_slide`, for a valid shape in its own frame.
template <int D, class T>
[[nodiscard]] MoveResult<D, T> move_character(const Scene<D, T>& scene, const AnyForm<D, T>& own,
                                              const Pose<D, T>& pose, const Vec<D, T>& delta,
                                              const MoveOptions<D, T>& options) {
    MoveResult<D, T> result{pose.position};
    if (!validate(pose) || !is_valid_move<D, T>(delta, options)) return result;
    const bool is_turned = pose.rotation != Rotation<D, T>{};
    const AnyForm<D, T> shape = is_turned ? placed(own, {Vec<D, T>(0), pose.rotation}) : own;
    const Aabb<D, T> bounds = bounds_of(shape);
    if (!is_finite(bounds.size())) return result;
    const MoveSettings<D> settings(options, is_turned ? bounds_of(own) : bounds, bounds, pose.position);

    // The way out of an overlap takes most of a small stack, so such a move starts again and gathers fewer parts.
    constexpr std::size_t many = 44;
    constexpr std::size_t few = 12;
    const auto attempt = [&](std::span<ObstacleSlot<D, T>> room) {
        Surroundings<D, T> around(scene, shape, bounds, settings, room);
        return run_move<D, T>(around, shape, delta, options, room.size() == many, result);
    };
    if (!has_parts(shape) && with_room<many, D, T>(attempt)) return result;
    result = {pose.position};
    with_room<few, D, T>(attempt);
    return result;
}

#define GRAZE_DETAIL_CHARACTER_CODE(EMIT, D)                                                                           \
    EMIT MoveResult<D> move_character<D, float>(const Scene<D, float>&, const AnyForm<D, float>&, const Pose<D>&,      \
                                                const Vec<D>&, const MoveOptions<D>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_CHARACTER_CODE)

} // namespace graze::detail
