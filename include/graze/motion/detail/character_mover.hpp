#pragma once

#include <graze/motion/detail/surroundings.hpp>
#include <graze/motion/move.hpp>

namespace graze::detail {

/// A move's options with the defaults filled in.
template <int D>
struct MoveSettings {
    Wide<D> up{0.0};        ///< Unit, or zero.
    double level = 1;       ///< The least `dot(normal, up)` of ground; above 0.
    double step_height = 0; ///< As in `MoveOptions`.
    double snap = 0;        ///< As in `MoveOptions`.
    double skin = 0;        ///< As in `MoveOptions`.
    double foot = 0;        ///< The height of the shape's lowest point above its position.
};

/// Takes a character through one move. Its position changes only along paths that a sweep has found clear.
template <int D, class T>
class CharacterMover {
public:
    static constexpr int turn_limit = 16; ///< The most surfaces that one move slides along.

    CharacterMover(const Surroundings<D, T>& around, const MoveSettings<D>& settings, MoveResult<D, T>& result)
        : around_(around), settings_(settings), result_(result) {}

    /// Slides by `delta` with no regard to which way is up.
    void drift(Wide<D> delta, int turns) {
        Planes<D> planes;
        for (int turn = 0; turn < turns; ++turn) {
            const Leg leg = travel(result_.position, planes.clipped(delta));
            result_.position = leg.end;
            if (!leg.hit) return;
            record(*leg.hit, 0);
            delta *= 1 - leg.share;
            if (has_left(leg)) planes = {};
            planes.add(normal_of(*leg.hit));
        }
    }

    void walk(const Wide<D>& delta) {
        const bool rises = height_of(delta) > still_angle * norm(delta);
        if (!rises) ground_ = find_ground(result_.position, 0);
        const bool may_snap = ground_.has_value();

        Blockers blockers;
        double left = 1;
        for (int turn = 0; turn < turn_limit && left > 0; ++turn) {
            // Each leg starts again from the wish. Clipping what the last leg left would turn back in a corner.
            const Leg leg = travel(result_.position, steer(delta * left, blockers));
            result_.position = leg.end;
            if (!leg.hit) break;
            left *= 1 - leg.share;
            if (has_left(leg)) blockers = {};

            const Wide<D> normal = normal_of(*leg.hit);
            const std::optional<Ground> support = support_of(leg);
            if (support && !rises && (!ground_ || is_level(normal))) ground_ = support;
            if (!is_level(normal) && ground_ && turn + 1 < turn_limit && step_up(delta, *leg.hit, left)) {
                blockers = {};
                ++turn; // A step makes two hits.
                continue;
            }
            record(*leg.hit, 1 - left);
            block(blockers, normal, support.has_value());
        }

        const std::optional<Ground> ground = find_ground(result_.position, may_snap ? settings_.snap : 0);
        if (!ground || (rises && dot(ground->normal, delta) > still_angle * norm(delta))) return;
        if (may_snap && settings_.snap > 0) result_.position = ground->position;
        // A lip that is low enough to pass for a seam is slid into.
        if (ground->hit.started_inside) (void)push_out(around_, result_.position, delta, settings_.skin, 0);
        result_.grounded = true;
        result_.ground_normal = Vec<D, T>(ground->normal);
        result_.ground_collider = ground->hit.collider;
    }

private:
    /// A motion at less than this angle to a surface is along it: the normals of curved shapes are no more exact.
    static constexpr double still_angle = 1e-3;

    /// A wall that leans less than this angle is upright.
    static constexpr double least_lean = 0.01;

    /// A straight piece of the path.
    struct Leg {
        Vec<D, T> end;
        double share = 1; ///< Of the way that was asked for.
        double length = 0;
        std::optional<WorldHit<D, T>> hit{};
    };

    struct Ground {
        WorldHit<D, T> hit;
        Wide<D> normal;     ///< Of the surface, also where the shape rests on its edge.
        Vec<D, T> position; ///< Of the character on it.
    };

    /// The surfaces that the character touches now.
    struct Blockers {
        Planes<D> all;
        Planes<D> walls; ///< Slopes that are too steep, stood upright so that walking into them gains no height.
        Wide<D> floors[turn_limit]{};
        int floor_count = 0;
    };

    [[nodiscard]] static Wide<D> normal_of(const WorldHit<D, T>& hit) {
        return unit_or(Wide<D>(hit.normal), Wide<D>(0));
    }
    [[nodiscard]] double height_of(const Wide<D>& v) const { return dot(v, settings_.up); }
    [[nodiscard]] Wide<D> flat(const Wide<D>& v) const { return v - settings_.up * height_of(v); }
    [[nodiscard]] Wide<D> upright(const Wide<D>& normal) const { return unit_or(flat(normal), Wide<D>(0)); }
    [[nodiscard]] bool is_level(const Wide<D>& normal) const { return height_of(normal) >= settings_.level; }
    /// Whether the surfaces at a leg's start may be out of reach at its end.
    [[nodiscard]] bool has_left(const Leg& leg) const { return leg.length > settings_.skin / 4; }

    void record(const WorldHit<D, T>& hit, double used) {
        MoveHit<D, T> entry{hit, result_.position};
        entry.t = static_cast<T>(used);
        result_.hits.push_back(entry);
    }

    [[nodiscard]] Leg travel(const Vec<D, T>& from, const Wide<D>& way) const {
        const double length = norm(way);
        if (length <= settings_.skin * 1e-6) return {from};
        auto hit = around_.sweep(from, Vec<D, T>(way), static_cast<T>(settings_.skin));
        // A motion along a surface dips towards it by the error in its normal. The skin is there to take that up.
        if (hit && -dot(normal_of(*hit), way) < still_angle * length) {
            auto closer = around_.sweep(from, Vec<D, T>(way), static_cast<T>(settings_.skin / 2));
            const double closing = closer ? -dot(normal_of(*closer), way) : 0;
            // What it meets squarely still gets the whole skin, or the next move would push it back out.
            if (closing >= still_angle * length)
                closer->t =
                    greater(static_cast<T>(closer->t - settings_.skin / 2 / closing), lesser(hit->t, closer->t));
            if (!closer || closer->t > hit->t || closing >= still_angle * length) hit = closer;
        }
        const double share = hit ? double{hit->t} : 1.0;
        return {from + Vec<D, T>(way * share), share, length * share, hit};
    }

    void block(Blockers& blockers, const Wide<D>& normal, bool supports) const {
        blockers.all.add(normal);
        if (supports) blockers.floors[blockers.floor_count++] = normal;
        if (!is_level(normal) && height_of(normal) > -least_lean) blockers.walls.add(upright(normal));
    }

    /// Ground only lifts a motion, so a character keeps its pace over the map on a slope, and does not creep down one.
    [[nodiscard]] Wide<D> steer(const Wide<D>& wish, const Blockers& blockers) const {
        const Wide<D> side = blockers.walls.clipped(flat(wish));
        double rise = height_of(wish);
        for (int i = 0; i < blockers.floor_count; ++i)
            rise = greater(-dot(side, blockers.floors[i]) / height_of(blockers.floors[i]), rise);
        // Nor may a push squeeze it up between a steep slope and an overhang, to fall back and jitter.
        Planes<D> limits = blockers.all;
        limits.add(-settings_.up, -greater(rise, 0.0));
        const Wide<D> way = limits.clipped(side + settings_.up * rise);
        const bool backs_off = blockers.floor_count > 0 && height_of(wish) <= 0 && dot(way, flat(wish)) < 0;
        return backs_off ? Wide<D>(0) : way;
    }

    /// The ground that a leg ends on, if it does. A round foot meets the edge of a step at a steep angle, so there the
    /// surface just beyond the edge decides.
    [[nodiscard]] std::optional<Ground> support_of(const Leg& leg) const {
        const Wide<D> normal = normal_of(*leg.hit);
        if (is_level(normal)) return Ground{*leg.hit, normal, leg.end};
        const double above_foot = height_of(Wide<D>(leg.hit->point - leg.end)) - settings_.foot;
        if (height_of(normal) < least_lean || above_foot > settings_.step_height + settings_.skin) return std::nullopt;

        const Wide<D> over = Wide<D>(leg.hit->point) + (settings_.up - upright(normal) / 2.0) * settings_.skin;
        const auto top =
            around_.raycast({Vec<D, T>(over), Vec<D, T>(-settings_.up), static_cast<T>(1.75 * settings_.skin)});
        if (!top || top->started_inside || !is_level(normal_of(*top))) return std::nullopt;
        return Ground{*leg.hit, normal_of(*top), leg.end};
    }

    /// The ground that is touched, or at most `reach` straight below.
    [[nodiscard]] std::optional<Ground> find_ground(const Vec<D, T>& from, double reach) const {
        Leg leg = travel(from, settings_.up * -(reach + settings_.skin));
        if (!leg.hit) return std::nullopt;
        if (auto ground = support_of(leg)) return ground;

        // A steep slope may hide the floor at its foot, or hold the character up together with another.
        const Vec<D, T> rest = leg.end;
        Planes<D> planes;
        for (int turn = 0; turn < D; ++turn) {
            planes.add(normal_of(*leg.hit));
            const Wide<D> way = planes.clipped(-settings_.up);
            if (squared(height_of(way)) <=
                (1 - squared(settings_.level)) * norm_squared(way) + squared(still_angle * 1e-3))
                return Ground{*leg.hit, settings_.up, rest};
            leg = travel(leg.end, way * settings_.skin);
            if (!leg.hit) break;
            if (const auto ground = support_of(leg)) return Ground{ground->hit, ground->normal, rest};
        }
        return std::nullopt;
    }

    /// Tries to pass a wall by going up, on and down. On success it takes the share of `delta` that it used from
    /// `left`.
    [[nodiscard]] bool step_up(const Wide<D>& delta, const WorldHit<D, T>& wall, double& left) {
        const Wide<D> side = flat(delta) * left;
        const Wide<D> inward = -upright(normal_of(wall));
        const double closing = dot(side, inward);
        if (settings_.step_height == 0 || closing <= still_angle * norm(side)) return false;

        const Leg lift = travel(result_.position, settings_.up * (settings_.step_height + settings_.skin / 4));
        const auto gains = [&](const Wide<D>& way) { return dot(way, inward) > lesser(closing, settings_.skin) / 4; };
        Wide<D> way = side;
        Leg onward = travel(lift.end, way);
        if (onward.hit && !gains(way * onward.share)) {
            // It may be a step that runs up to a wall, along which the character is sliding.
            const Wide<D> other = upright(normal_of(*onward.hit));
            way -= other * dot(way, other);
            if (!gains(way)) return false;
            onward = travel(lift.end, way);
        }

        // A long stride may come down on the stair after the next, which is too high; a shorter one will not.
        constexpr int stride_limit = 3;
        double share = onward.share;
        for (int stride = 0; stride < stride_limit && gains(way * share); ++stride, share /= 4) {
            const Leg drop = travel(lift.end + Vec<D, T>(way * share), settings_.up * -lift.length);
            if (drop.hit) {
                const std::optional<Ground> landing = support_of(drop);
                const double climb = height_of(Wide<D>(drop.hit->point - ground_->hit.point));
                if (!landing || climb > settings_.step_height + settings_.skin / 2) continue;
                ground_ = landing;
            }
            // With the riser's normal, a caller that slides its velocity along the hits would stop at every step.
            const auto note = [&](WorldHit<D, T> hit) {
                hit.normal = Vec<D, T>(drop.hit ? ground_->normal : settings_.up);
                record(hit, 1 - left);
            };
            note(wall);
            result_.position = drop.end;
            left *= 1 - share;
            note(drop.hit.value_or(wall));
            return true;
        }
        return false;
    }

    Surroundings<D, T> around_;
    MoveSettings<D> settings_;
    MoveResult<D, T>& result_;
    std::optional<Ground> ground_; ///< The last that it stood on in this move, from which steps are measured.
};

} // namespace graze::detail
