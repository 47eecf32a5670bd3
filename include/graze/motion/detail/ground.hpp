#pragma once

#include <graze/motion/detail/planes.hpp>
#include <graze/motion/detail/surroundings.hpp>

// What a character can stand on. Only the geometry decides, so no answer depends on the length of a stride.

namespace graze::detail {

template <int D>
struct Ground {
    Touch<D> touch;
    Wide<D> normal;        ///< Of the surface; on an edge or the face of a kerb, of its top.
    double base;           ///< The height from which the next step is measured.
    double top;            ///< Over `base` only on the face of a kerb.
    Wide<D> position;      ///< Of the character on it.
    bool is_wedge = false; ///< Whether steep slopes hold it up together. The normal is then across their crease.
};

/// Whether the flat side of a touch goes on, up or down, to a height.
template <int D, class T>
[[nodiscard]] bool reaches(Surroundings<D, T>& around, const Touch<D>& touch, double height) {
    const MoveSettings<D>& s = around.settings();
    const Wide<D> outward = s.upright(touch.normal);
    const double rise = height - s.height_of(touch.point);
    const double run = rise * s.height_of(touch.normal) / dot(outward, touch.normal);
    const Wide<D> there = touch.point + s.up * rise - outward * run;
    const auto hit = around.raycast(there + outward * (s.skin / 2), -outward, s.skin);
    return hit && dot(hit->normal, touch.normal) > 1 - still_angle;
}

/// The height of the level ground at the foot of a steep face, if that is at most `drop` under a touch.
template <int D, class T>
[[nodiscard]] std::optional<double> foot_of_face(Surroundings<D, T>& around, Gap<D> face, double drop) {
    constexpr int facet_limit = 3;
    const MoveSettings<D>& s = around.settings();
    const double lowest = s.height_of(face.point) - drop - s.skin;
    for (int facet = 0; facet < facet_limit && s.height_of(face.normal) >= 0; ++facet) {
        const Wide<D> down = unit_or(face.normal * s.height_of(face.normal) - s.up, -s.up);
        const Wide<D> origin = face.point + (face.normal - down) * (s.skin / 2);
        const auto hit = around.raycast(origin, down, (lowest - s.height_of(origin)) / s.height_of(down));
        if (!hit || !hit->is_face) break;
        if (s.is_level(hit->normal)) return s.height_of(hit->point);
        face = *hit;
    }
    return std::nullopt;
}

/// Where a steep face stops rising more steeply than ground, if that is no higher than `limit`.
template <int D, class T>
[[nodiscard]] std::optional<Gap<D>> top_of_face(Surroundings<D, T>& around, const Touch<D>& face, double limit) {
    constexpr int rungs = 4;
    const MoveSettings<D>& s = around.settings();
    const Wide<D> inward = -s.upright(face.normal);
    const double start = s.height_of(face.point);
    const double rise = (limit - start) / rungs;
    const double run = lesser(rise * s.level / s.steepest, s.width) + s.skin;
    Wide<D> at = face.point;
    for (int rung = 0; rung < rungs; ++rung) {
        at += s.up * rise - inward * (s.skin / 2);
        if (const auto hit = around.raycast(at, inward, run)) {
            if (!hit->is_face) break;
            if (s.is_level(hit->normal)) return hit;
            at = hit->point;
            continue;
        }
        at += inward * run;
        auto top = around.raycast(at, -s.up, limit - start + s.step_height);
        if (!top || !top->is_face) break;
        if (s.is_level(top->normal) && s.height_of(top->point) >= start - s.skin) return top;
        // The far side of a bump falls straight away. That of a steep ridge does not.
        if (dot(s.upright(top->normal), inward) > 0.95) return Gap<D>{0, s.up, at, true};
        break;
    }
    return std::nullopt;
}

/// Whether a round foot is farther past a ledge than it may be.
template <int D, class T>
[[nodiscard]] bool overhangs(Surroundings<D, T>& around, const Touch<D>& touch, const Wide<D>& position) {
    const MoveSettings<D>& s = around.settings();
    const Wide<D> sole = s.sole(position);
    const Wide<D> arm = touch.point + touch.normal * touch.distance - sole;
    if (s.height_of(arm) <= s.tolerance || norm(s.flat(arm)) <= s.max_overhang) return false;
    const double reach = greater(s.step_height, s.snap) + 2 * (s.height_of(arm) + s.skin);
    const auto under = around.raycast(sole, -s.up, reach);
    return !under || s.height_of(under->normal) < least_lean;
}

/// The ground that a touch is on, if it is: a level surface, the edge of one, or the steep face of a low kerb.
template <int D, class T>
[[nodiscard]] std::optional<Ground<D>> support_of(Surroundings<D, T>& around, const Touch<D>& touch,
                                                  const Wide<D>& position) {
    const MoveSettings<D>& s = around.settings();
    const double lean = s.height_of(touch.normal);
    if (lean < still_angle || (s.max_overhang < largest<double> && overhangs(around, touch, position)))
        return std::nullopt;
    const double height = s.height_of(touch.point);
    if (lean >= s.level) return Ground<D>{touch, touch.normal, height, height, position};

    const double sole = s.height_of(s.sole(position));

    // A round foot meets an edge at a steep angle. A point just over the edge sees what is on top.
    if (!touch.is_face && lean >= least_lean) {
        const auto top = around.nearest_to_point(touch.point + s.up * (s.skin / 2), s.skin);
        if (top && s.is_level(top->normal)) {
            // A point as near as that gives a rough direction to an edge.
            const Wide<D> normal = s.height_of(top->normal) > 1 - 8 * squared(s.noise / s.skin) ? s.up : top->normal;
            if (height - sole <= s.step_height + s.skin) return Ground<D>{touch, normal, height, height, position};
            const auto foot =
                around.raycast(touch.point + s.upright(touch.normal) * s.skin, -s.up, s.step_height + s.skin);
            if (!foot || !s.is_level(foot->normal)) return std::nullopt;
            return Ground<D>{touch, normal, s.height_of(foot->point), height, position};
        }
    }

    const double tallest = greater(s.step_height, s.snap);
    if (tallest == 0 || reaches(around, touch, height + tallest + s.skin)) return std::nullopt;
    const std::optional<double> foot = foot_of_face(around, touch, tallest);
    // With no ground at its foot, it may still be the rounded or bevelled edge of a ledge.
    const double limit = foot ? *foot + tallest + s.skin / 2 : lesser(height + s.step_height / 2, sole + s.step_height);
    if (limit <= height || (!foot && reaches(around, touch, height - tallest / 2))) return std::nullopt;
    const auto top = top_of_face(around, touch, limit);
    if (!top) return std::nullopt;
    const double top_height = greater(s.height_of(top->point), height);
    return Ground<D>{touch, top->normal, foot.value_or(height), top_height, position};
}

/// The face of a kerb that is touched. Near its foot, a shape that goes straight down would only brush it.
template <int D, class T>
[[nodiscard]] std::optional<Ground<D>> kerb_beside(Surroundings<D, T>& around, const Wide<D>& position) {
    const MoveSettings<D>& s = around.settings();
    const auto faces_up = [&](const Obstacle<D, T>& part, const BodyPiece<D, T>&, const Gap<D>& gap) {
        return !around.is_platform(part) && gap.distance >= 0 && s.height_of(gap.normal) >= least_lean;
    };
    const std::optional<Touch<D>> touch = around.nearest(position, s.skin + s.slop(), faces_up);
    const std::optional<Ground<D>> ground = touch ? support_of(around, *touch, position) : std::nullopt;
    return ground && ground->top > ground->base ? ground : std::nullopt;
}

/// The ground that is touched, or at most `reach` below. A steep slope in between is slid down, but not for more than
/// `aside` across `up`.
template <int D, class T>
[[nodiscard]] std::optional<Ground<D>> find_ground(Surroundings<D, T>& around, Wide<D> from, double reach,
                                                   double aside = 0) {
    const MoveSettings<D>& s = around.settings();
    Planes<D> planes;
    Wide<D> way = -s.up;
    double left = reach + s.skin;
    std::optional<Wide<D>> rest; // Where it first touched.
    // Rounding may have moved it off a steep support, which it would then meet only far below.
    const double keep = s.skin + (reach > 0 ? 0 : 2 * s.noise);
    for (int turn = 0; turn <= D + 1; ++turn) {
        const Leg<D> leg = around.travel(from, way * left, keep, false);
        aside -= norm(s.flat(leg.end - from));
        if (!leg.hit || aside < -2 * s.skin) break;
        if (!rest || reach > 0) rest = leg.end;
        if (auto ground = support_of(around, *leg.hit, leg.end)) {
            ground->position = *rest;
            return ground;
        }
        from = leg.end;
        left = greater(left * (1 - leg.share), s.skin);
        if (leg.length > s.skin / 4) planes.clear();
        const bool is_wedged = !planes.is_empty();
        planes.add(leg.hit->normal);
        way = planes.clipped(-s.up);
        // Its length is the sine of its slope.
        const double sine = norm(way);
        if (is_wedged && sine <= s.steepest) {
            const double height = s.height_of(leg.hit->point);
            return Ground<D>{*leg.hit, unit_or(s.up + way, s.up), height, height, *rest, true};
        }
        if (sine < still_angle) break;
        way /= sine * greater(sine, s.steepest);
    }
    return std::nullopt;
}

} // namespace graze::detail
