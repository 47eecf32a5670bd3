#pragma once

#include <graze/motion/detail/ground.hpp>

namespace graze::detail {

/// Takes a character through one move. Its position changes only along paths that a sweep has found clear.
template <int D, class T>
class CharacterMover {
public:
    static constexpr int turn_limit = 16; ///< The most surfaces that one move slides along.

    /// It writes all of `result` that is about what was met.
    CharacterMover(Surroundings<D, T>& around, MoveResult<D, T>& result)
        : position(result.position), around_(around), s_(around.settings()), result_(result) {}

    /// Slides by `delta` with no regard to which way is up.
    void drift(Wide<D> delta, int turns) {
        Planes<D> planes;
        for (int turn = 0; turn < turns; ++turn) {
            const Leg<D> leg = around_.travel(position, planes.clipped(delta));
            position = leg.end;
            if (!leg.hit) return;
            record(*leg.hit, s_.is_level(leg.hit->normal), 0);
            delta *= 1 - leg.share;
            if (has_left(leg)) planes.clear();
            planes.add(leg.hit->normal);
        }
    }

    /// `was_turned` says that the ground has turned under it, which may have opened a gap.
    void walk(const Wide<D>& delta, bool was_turned) {
        const Wide<D> start = position;
        const bool rises = s_.height_of(delta) > still_angle * norm(delta);
        if (!rises) {
            // What held it at the end of the last move must do so still, now that its position is rounded.
            const double tolerance = std::exchange(around_.tolerance, around_.tolerance - s_.tolerance / 2);
            ground_ = find_ground(around_, position, 0);
            around_.tolerance = tolerance;
            if (!ground_) ground_ = kerb_beside(around_, position);
            if (!ground_ && was_turned) ground_ = find_ground(around_, position, s_.snap);
            if (ground_ && was_turned) position = ground_->position;
            if (ground_ && (ground_->is_wedge || !ground_->touch.is_face) && s_.height_of(delta) < 0) {
                const Leg<D> drop = around_.travel(position, s_.up * (-2 * s_.skin));
                if (drop.hit && squeeze_past(*drop.hit, -s_.up)) ground_.reset();
            }
        }
        const bool may_snap = ground_.has_value() && s_.snap > 0;

        Blockers blockers;
        if (ground_ && ground_->position == position && s_.is_level(ground_->touch.normal) &&
            dot(delta, ground_->touch.normal) < 0) {
            record(ground_->touch, true, 0);
            block(blockers, ground_->touch.normal, true);
        }
        if (ground_ && ground_->is_wedge) block(blockers, ground_->normal, true);
        double left = 1;
        for (int turn = blockers.all.is_empty() ? 0 : 1; turn < turn_limit && left > 0; ++turn) {
            // Each leg starts again from the wish. Clipping what the last leg left would turn back in a corner.
            const Wide<D> way = steer(delta * left, blockers);
            const Leg<D> leg = around_.travel(position, way);
            position = leg.end;
            if (!leg.hit) break;
            left *= 1 - leg.share;
            if (has_left(leg)) blockers.clear();

            const Touch<D>& touch = *leg.hit;
            const bool is_level = s_.is_level(touch.normal);
            if (!(is_level && ground_) && squeeze_past(touch, way)) continue;
            const std::optional<Ground<D>> support = support_of(around_, touch, position);
            if (support && !rises && (!ground_ || is_level)) ground_ = support;
            if (!is_level && ground_ && turn + 1 < turn_limit && step_up(delta, touch, support, left)) {
                blockers.clear();
                ++turn; // A step makes two hits.
            } else if (rises && pass_corner(touch, delta)) {
                blockers.clear();
            } else {
                // The side of an edge holds it up, but is a wall to one that walks into it and cannot climb.
                record(touch, support && (is_level || dot(s_.flat(delta), touch.normal) >= 0), 1 - left);
                block(blockers, touch.normal, support.has_value());
            }
        }

        // A slope may take back what the move has gained on it, but may not throw the character aside.
        const double aside = 2 * norm(s_.flat(position - start));
        const std::optional<Ground<D>> ground = find_ground(around_, position, may_snap ? s_.snap : 0, aside);
        if (!ground || (rises && dot(ground->normal, delta) > still_angle * norm(delta))) return;
        if (may_snap) position = ground->position;
        result_.grounded = true;
        result_.ground_normal = Vec<D, T>(ground->normal);
        result_.ground_collider = store().id_of(ground->touch.owner);
        result_.ground_part = ground->touch.part;
        result_.ground_point = Vec<D, T>(ground->touch.point);
        result_.ground_user = store()[ground->touch.owner].user;
    }

    Wide<D> position;

private:
    /// The surfaces that the character touches now.
    struct Blockers {
        Planes<D> all;
        Planes<D> walls;  ///< Slopes that are too steep, stood upright so that walking into them gains no height.
        Planes<D> covers; ///< Ground, and ceilings that do not deflect. They change only the height of a motion.

        void clear() {
            all.clear();
            walls.clear();
            covers.clear();
        }
    };

    [[nodiscard]] const ColliderStore<D, T>& store() const { return around_.scene().store(); }

    /// Whether the surfaces at a leg's start may be out of reach at its end.
    [[nodiscard]] bool has_left(const Leg<D>& leg) const { return leg.length > s_.skin / 4; }

    [[nodiscard]] bool is_lid(const Wide<D>& normal) const { return !s_.ceilings_deflect && s_.is_ceiling(normal); }

    void record(const Touch<D>& touch, bool is_ground, double used) {
        const Wide<D> barrier = is_ground ? s_.up : is_lid(touch.normal) ? Wide<D>(0) - s_.up : touch.normal;
        const Hit<D, T> hit{static_cast<T>(used), Vec<D, T>(touch.point), Vec<D, T>(touch.normal), touch.distance <= 0,
                            touch.part};
        result_.hits.push_back(
            {{hit, store().id_of(touch.owner), store()[touch.owner].user}, Vec<D, T>(position), Vec<D, T>(barrier)});
        if (is_ground) return;
        if (s_.is_ceiling(touch.normal)) {
            result_.on_ceiling = true;
        } else {
            result_.on_wall = true;
            result_.wall_normal = hit.normal;
        }
    }

    void block(Blockers& blockers, const Wide<D>& normal, bool supports) const {
        blockers.all.add(normal);
        if (supports || is_lid(normal)) blockers.covers.add(normal);
        // The sides of a gully that it stands in lift it along their crease, as ground does.
        const bool lifts =
            supports ? s_.is_level(normal) : ground_ && ground_->is_wedge && s_.height_of(normal) >= least_lean;
        if (!lifts && s_.height_of(normal) > -least_lean) blockers.walls.add(s_.upright(normal));
    }

    /// Ground only lifts a motion, so a character keeps its pace over the map on a slope, and does not creep down one.
    [[nodiscard]] Wide<D> steer(const Wide<D>& wish, const Blockers& blockers) const {
        const bool follows_slope = s_.constant_speed && ground_;
        if (blockers.all.is_empty() && !follows_slope) return wish;
        Wide<D> side = blockers.walls.clipped(s_.flat(wish));
        if (follows_slope && norm_squared(side) > 0) {
            const double climb = dot(side, ground_->normal) / s_.height_of(ground_->normal);
            side *= root(norm_squared(side) / (norm_squared(side) + squared(climb)));
        }
        double lowest = -largest<double>;
        double highest = largest<double>;
        blockers.covers.each([&](const Wide<D>& normal) {
            const double along = -dot(side, normal) / s_.height_of(normal);
            if (s_.height_of(normal) > 0) lowest = greater(along, lowest);
            // A rise that has met a lid is over, though the lid may slope up ahead.
            else highest = lesser(lesser(along, 0.0), highest);
        });
        const double rise = greater(lesser(s_.height_of(wish), highest), lowest);
        const Wide<D> wanted = side + s_.up * rise;
        if (blockers.all.allows(wanted)) return wanted;
        // Nor may a push squeeze it up between a steep slope and an overhang, to fall back and jitter.
        Planes<D> limits = blockers.all;
        limits.add(-s_.up, -greater(rise, 0.0));
        const Wide<D> way = limits.clipped(wanted);
        const bool backs_off = lowest > -largest<double> && s_.height_of(wish) <= 0 && dot(way, s_.flat(wish)) < 0;
        return backs_off ? Wide<D>(0) : way;
    }

    /// The height of the top of an upright face, if that is no higher than `limit`. The shape is let down onto it
    /// from just behind the face, through whatever is overhead there.
    [[nodiscard]] std::optional<double> top_of_wall(const Touch<D>& wall, double limit) {
        if (s_.height_of(wall.normal) >= least_lean || s_.is_ceiling(wall.normal) ||
            reaches(around_, wall, limit + s_.skin / 2))
            return std::nullopt;
        const Wide<D> lift = s_.up * (limit + s_.skin - s_.height_of(s_.sole(position)));
        const Wide<D> in = s_.upright(wall.normal) * -(2 * s_.skin + least_lean * s_.step_height);
        const Leg<D> drop = around_.travel(position + lift + in, -lift, s_.skin, true);
        if (!drop.hit || s_.height_of(lift) <= 0) return std::nullopt;
        const std::optional<Ground<D>> landing = support_of(around_, *drop.hit, drop.end);
        return landing ? landing->top : s_.height_of(drop.hit->point);
    }

    /// The height from which a step is measured. A ramp that goes on up to it counts from there.
    [[nodiscard]] double base_before(const Touch<D>& step) {
        const Wide<D> front = step.point + s_.upright(step.normal) * s_.skin;
        const Wide<D>& normal = ground_->touch.normal;
        const double climb = -dot(s_.flat(front - ground_->touch.point), normal) / s_.height_of(normal);
        if (!s_.is_level(normal) || climb <= s_.skin) return ground_->base;
        const Wide<D> there = front + s_.up * (ground_->base + climb + s_.skin - s_.height_of(front));
        const auto ramp = around_.raycast(there, -s_.up, 2 * s_.skin);
        return ground_->base + (ramp && dot(ramp->normal, normal) > 1 - still_angle ? climb : 0);
    }

    /// Tries to pass a wall by going up as far as its top, on and down. On success it takes the share of `delta` that
    /// it used from `left`.
    [[nodiscard]] bool step_up(const Wide<D>& delta, const Touch<D>& wall, const std::optional<Ground<D>>& support,
                               double& left) {
        const Wide<D> side = s_.flat(delta) * left;
        const Wide<D> inward = -s_.upright(wall.normal);
        const double closing = dot(side, inward);
        if (s_.step_height == 0 || closing <= still_angle * norm(side)) return false;
        const double limit = base_before(wall) + s_.step_height + s_.skin / 2;
        const std::optional<double> top = support ? support->top : top_of_wall(wall, limit);
        if (!top || *top > limit) return false;
        const double height = *top + s_.skin + s_.slop() - s_.height_of(s_.sole(position));
        if (height <= s_.slop()) return false;

        const Leg<D> lift = around_.travel(position, s_.up * height);
        const auto gains = [&](const Wide<D>& way) { return dot(way, inward) > lesser(closing, s_.skin) / 4; };
        // However short the stride, it must get over an upright face or an edge, or it would drop back beside it.
        const double overlap = dot(lift.end + around_.tip(inward) - wall.point, inward);
        const double lean = wall.is_face ? height * std::abs(s_.height_of(wall.normal)) : 0;
        // A face that leans less than the skin is as good as upright: a shape that is let down would only brush it.
        const bool is_ramp = support && support->top > support->base && (!wall.is_face || lean > 2 * s_.skin);
        const double least = is_ramp ? 0 : 3 * around_.tolerance + lean - overlap;
        Wide<D> way = side + inward * greater(least - closing, 0.0);
        Leg<D> onward = around_.travel(lift.end, way);
        if (onward.hit && !gains(way * onward.share)) {
            // It may be a step that runs up to a wall, along which the character is sliding.
            const Wide<D> other = s_.upright(onward.hit->normal);
            way -= other * dot(way, other);
            if (!gains(way)) return false;
            onward = around_.travel(lift.end, way);
        }

        // A long stride may come down on the stair after the next, which is too high; a shorter one will not.
        constexpr int stride_limit = 3;
        double share = onward.share;
        for (int stride = 0; stride < stride_limit && gains(way * share); ++stride, share /= 4) {
            const Leg<D> drop = around_.travel(lift.end + way * share, s_.up * -lift.length);
            if (drop.hit) {
                const std::optional<Ground<D>> landing = support_of(around_, *drop.hit, drop.end);
                if (!landing || landing->top > limit) continue;
                ground_ = landing;
            }
            // With the riser's normal, a caller that slides its velocity along the hits would stop at every step.
            const auto note = [&](Touch<D> touch) {
                touch.normal = drop.hit ? ground_->normal : s_.up;
                record(touch, true, 1 - left);
            };
            note(wall);
            position = drop.end;
            left *= 1 - share;
            note(drop.hit.value_or(wall));
            return true;
        }
        return false;
    }

    /// Gives up the skin from a surface that the character is going along, if only that has put a rim in its way.
    [[nodiscard]] bool squeeze_past(const Touch<D>& rim, const Wide<D>& way) {
        const auto is_cause = [&](const Obstacle<D, T>&, const BodyPiece<D, T>&, const Gap<D>& gap) {
            return gap.distance > s_.tolerance && dot(way, gap.normal) <= still_angle * norm(way) &&
                   dot(position + around_.tip(gap.normal) - rim.point, gap.normal) <= gap.distance + s_.tolerance;
        };
        const std::optional<Touch<D>> beside = around_.nearest(position, s_.skin + 2 * s_.slop(), is_cause);
        if (!beside) return false;
        const Wide<D> along = unit_or(way - beside->normal * dot(way, beside->normal), Wide<D>(0));
        const Wide<D> flush = around_.travel(position, beside->normal * -beside->distance, 0, false).end;
        if (norm_squared(along) == 0 || around_.travel(flush, along * (s_.width / 2)).hit) return false;
        position = flush;
        return true;
    }

    /// Tries to move a rising character aside, past the rim of what its head has met, but never back along `delta`.
    [[nodiscard]] bool pass_corner(Touch<D> roof, const Wide<D>& delta) {
        constexpr int part_limit = 3;
        if (s_.corner_correction == 0 || s_.height_of(roof.normal) > -least_lean) return false;
        // With its middle at the height of the rim, the shortest way out is the one to the side.
        const Wide<D> rise = s_.up * s_.height_of(roof.point - position - s_.middle);
        Wide<D> shift(0);
        for (int part = 0; part < part_limit; ++part) {
            const auto is_roof = [&](const Obstacle<D, T>& other, const BodyPiece<D, T>&, const Gap<D>&) {
                return contains(expand(other.box, s_.skin), roof.point);
            };
            const std::optional<Touch<D>> way_out = around_.nearest(position + shift + rise, s_.skin, is_roof);
            if (!way_out || norm_squared(s_.flat(way_out->normal)) < 0.25) return false;
            const Wide<D> aside = s_.flat(way_out->normal) / norm_squared(s_.flat(way_out->normal));
            shift -= aside * way_out->distance;
            if (norm(shift) > s_.corner_correction + s_.tolerance ||
                dot(shift, delta) < -still_angle * norm(shift) * norm(delta))
                return false;
            // A shaft that it just fits leaves no room for the skin.
            const Leg<D> leg = around_.travel(position, shift + aside * s_.skin, 0, false);
            if (leg.length < norm(shift) - s_.tolerance) return false;
            const Leg<D> above = around_.travel(leg.end, rise);
            if (!above.hit || above.length > s_.height_of(rise) / 2) {
                position = leg.end;
                return true;
            }
            roof = *above.hit;
        }
        return false;
    }

    Surroundings<D, T>& around_;
    const MoveSettings<D>& s_;
    MoveResult<D, T>& result_;
    std::optional<Ground<D>> ground_; ///< The last that it stood on in this move, from which steps are measured.
};

} // namespace graze::detail
