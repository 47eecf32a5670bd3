#pragma once

#include <graze/query/detail/parts/casts.hpp>

namespace graze::detail {

/// A form in its own frame, and how that frame moves.
template <int D, class T>
struct Mover {
    const AnyForm<D, T>& form;
    const RigidMotion<D>& motion;
    Front<D, T> front{}; ///< In its own frame.
};

template <Shape S>
[[nodiscard]] bool is_valid_mover(const S& shape, const PoseOf<S>& from, const PoseOf<S>& to) {
    return is_valid_shape(shape) && validate(from) && validate(to);
}

/// Moves a shape through a level, whose parts are in the frame that `motion` moves. The hit is in the world.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE LevelHit<D, T> level_impact(const Mover<D, T>& shape, const Level<D, T>& level,
                                                               const RigidMotion<D>& motion, CastRules<D, T> rules) {
    rules.rounding =
        epsilon<T> *
        static_cast<T>(greatest_component(absolute(shape.motion.position(0)) + absolute(motion.position(0)))) / 2;
    LevelHit<D, T> found;
    if (shape.motion.angle() == 0 && motion.angle() == 0) {
        const Pose<D, T> start = shape.motion.template pose_in<T>(motion, 0);
        const SlidingPath<D, T> path(Vec<D, T>(motion.axes(0).transposed_times(shape.motion.way() - motion.way())));
        found =
            level_cast<D, T>(placed(shape.form, start),
                             {start.rotation * shape.front.direction, shape.front.least_facing}, path, level, rules);
    } else {
        found = level_cast<D, T>(shape.form, shape.front, TurningPath<D, T>(shape.motion, motion), level, rules);
    }
    if (MaybeHit<D, T>& hit = found.hit) {
        const Matrix<D, double> axes = motion.axes(hit->t);
        hit->point = Vec<D, T>(motion.position(hit->t) + axes * Wide<D>(hit->point));
        hit->normal = Vec<D, T>(axes * Wide<D>(hit->normal) + 0.0);
    }
    return found;
}

/// Whether `a` rather than `b` is to be the level. A shape is lifted in the level's frame, so that should turn less;
/// but only the level's seams are filtered.
template <int D, class T>
[[nodiscard]] bool is_better_level(const Mover<D, T>& a, const Mover<D, T>& b) {
    const auto size = [](const Mover<D, T>& m) { return greatest_component(bounds_of(m.form).size()); };
    const bool are_alike = has_parts(a.form) == has_parts(b.form);
    if (are_alike && is_half_space(a.form) != is_half_space(b.form)) return is_half_space(a.form);
    if (a.motion.angle() != b.motion.angle()) {
        const bool a_turns_less = a.motion.angle() < b.motion.angle();

        if (are_alike || a_turns_less == (size(a) > size(b))) return a_turns_less;
    }
    if (!are_alike) return has_parts(a.form);
    return has_parts(a.form) ? size(a) > size(b) : a.front.exists();
}

/// Of any two valid forms.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE LevelHit<D, T> any_impact(const Mover<D, T>& a, const Mover<D, T>& b,
                                                             const CastRules<D, T>& rules) {
    if (!has_parts(a.form) && !has_parts(b.form) && !rules.options.ignore_leaving && rules.options.skin == 0)
        return {convex_impact(a.form, a.motion, b.form, b.motion)};
    const bool swapped = is_better_level(a, b);
    const Mover<D, T>& level = swapped ? a : b;
    LevelHit<D, T> found =
        level_impact<D, T>(swapped ? b : a, FormLevel<D, T>(level.form, level.front), level.motion, rules);
    if (found.hit && swapped) {
        const auto at_start = [](const Mover<D, T>& m) { return placed(m.form, m.motion.template pose<T>(0)); };
        const T gap = found.hit->t > 0 ? rules.options.skin : any_separation(at_start(a), at_start(b)).distance;
        found.turn_round(gap);
    }
    return found;
}

#define GRAZE_DETAIL_IMPACT_CODE(EMIT, D)                                                                              \
    EMIT LevelHit<D, float> any_impact(const Mover<D, float>&, const Mover<D, float>&, const CastRules<D, float>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_IMPACT_CODE)

} // namespace graze::detail
