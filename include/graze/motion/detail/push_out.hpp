#pragma once

#include <graze/motion/detail/planes.hpp>
#include <graze/motion/detail/surroundings.hpp>

namespace graze::detail {

/// The shortest push that leaves the widest gap, up to `skin`, from planes of which the worst is `deepest`. `gap` is
/// set to that gap, which is negative where the shape does not fit.
template <int D>
[[nodiscard]] Wide<D> clearing_push(const Planes<D>& planes, double deepest, double skin, double& gap) {
    // Planes that nearly face each other meet far away, where they no longer stand for the surfaces.
    constexpr double most_leverage = 8;
    constexpr int halvings = 12;
    Wide<D> push(0);
    gap = -deepest;
    double too_wide = skin;
    for (int i = 0; i <= halvings && gap < skin; ++i) {
        const double tried = i == 0 ? skin : (gap + too_wide) / 2;
        const std::optional<Wide<D>> found = planes.nearest(Wide<D>(0), tried);
        if (found && norm(*found) <= most_leverage * (deepest + skin)) {
            push = *found;
            gap = tried;
        } else {
            too_wide = tried;
        }
    }
    return push;
}

enum class Pushed { clear, stuck, deep };

/// Takes a character out of overlaps at the start of a move, and a skin clear where there is room.
template <int D, class T>
class PushOut final : Level<D, T> {
public:
    /// If `lifts_by_middle`, a one-way mesh or chain pushes as a surface with one side does, and not as a platform.
    PushOut(Surroundings<D, T>& around, const AnyForm<D, T>& shape, const Wide<D>& delta, Transit transit,
            bool lifts_by_middle)
        : around_(around), s_(around.settings()), shape_(shape), delta_(delta), transit_(transit),
          lifts_by_middle_(lifts_by_middle) {}

    /// It is `stuck` if an overlap would be left, and `deep` if it meets one but is `only_shallow`. Then `position`
    /// stays as it was, so that nothing wanders through rock.
    [[nodiscard]] Pushed run(Wide<D>& position, bool only_shallow) {
        constexpr int pass_limit = 6;
        Wide<D> at = position;
        double deepest = 0;
        for (int pass = 0;; ++pass) {
            bool may_be_ghost = false;
            const std::optional<Touch<D>> first = around_.nearest(
                at, s_.skin - s_.slop(), [&](Obstacle<D, T>& part, const BodyPiece<D, T>& piece, const Gap<D>& gap) {
                    if (!pushes(part, piece, gap, at)) return false;
                    may_be_ghost = is_one_sided(part);
                    return true;
                });
            deepest = first ? -first->distance : -s_.skin;
            if (!first) break;
            if (only_shallow && deepest > s_.slop()) return Pushed::deep;
            Planes<D> planes;
            if (!add_overlaps(planes, at, *first, may_be_ghost, deepest)) break;
            double gap = 0;
            const Wide<D> push = widest_push(planes, at, first->normal, deepest, gap);
            if (pass == pass_limit || gap + deepest <= s_.slop() / 2) break;
            // The push is swept like any motion, or it could end on the far side of a thin wall.
            const Leg<D> leg = around_.travel(at, push, greater(gap, 0.0) / 2, true);
            if (leg.length == 0) break;
            at = leg.end;
        }
        if (deepest > s_.slop()) return Pushed::stuck;
        around_.tolerance += greater(deepest, 0.0);
        position = at;
        return Pushed::clear;
    }

    /// The platform that would hold a character at rest, and how much deeper it must be for that to let go.
    [[nodiscard]] std::optional<Touch<D>> holder(const Wide<D>& position) {
        double reach = 0;
        const auto would_hold = [&](const Obstacle<D, T>& part, const BodyPiece<D, T>&, const Gap<D>& gap) {
            const double own = lifts(part) ? greater(s_.one_way_lift, s_.skin) : s_.height / 2;
            if (!around_.is_platform(part) || !catches(part, gap, Wide<D>(0), false, own)) return false;
            reach = own;
            return true;
        };
        std::optional<Touch<D>> found = around_.nearest(position, 2 * s_.skin, would_hold);
        if (found) found->distance += reach;
        return found;
    }

    /// How a move that ends at `position` leaves the character with the platforms there.
    [[nodiscard]] Transit transit_at(const Wide<D>& position, bool may_go_on_dropping) {
        if (!around_.has_met_one_way()) return Transit::clear;
        if (may_go_on_dropping && holder(position)) return Transit::dropping;
        const auto is_platform = [&](const Obstacle<D, T>& part, const BodyPiece<D, T>&, const Gap<D>&) {
            return around_.is_platform(part);
        };
        return around_.nearest(position, -around_.tolerance, is_platform) ? Transit::inside : Transit::clear;
    }

private:
    /// Whether a part pushes by the rule of platforms.
    template <class P>
    [[nodiscard]] bool lifts(const P& part) const {
        return around_.is_platform(part) && !(part.is_surface && lifts_by_middle_);
    }

    [[nodiscard]] static bool catches(const Obstacle<D, T>& part, const Gap<D>& gap, const Wide<D>& delta,
                                      bool has_come, double reach) {
        const Wide<D> front = unit_or(Wide<D>(part.front.direction), Wide<D>(0));
        return catches_character<D>(front, gap.normal, -gap.distance, delta, reach, has_come);
    }

    /// No push opposes a motion that the part would let pass, or the shape could never enter a gap that it just fits.
    [[nodiscard]] bool lets_pass(const Obstacle<D, T>& part, const BodyPiece<D, T>& piece, const Gap<D>& gap,
                                 const Wide<D>& position, const Wide<D>& way) const {
        const double length = norm(way);
        if (!(-dot(gap.normal, way) > still_angle * length)) return false;
        const Approach<D, T> path{s_, position, way / length, length, s_.skin, around_.tolerance};
        return !path.is_barrier(piece, part, position, gap);
    }

    [[nodiscard]] bool lets_pass(const Obstacle<D, T>& part, const BodyPiece<D, T>& piece, const Gap<D>& gap,
                                 const Wide<D>& position) const {
        return lets_pass(part, piece, gap, position, delta_) || lets_pass(part, piece, gap, position, s_.flat(delta_));
    }

    /// Whether a part pushes. For a surface with one side that it is deep in, `add_overlaps` has the last word.
    [[nodiscard]] bool pushes(const Obstacle<D, T>& part, const BodyPiece<D, T>& piece, const Gap<D>& gap,
                              const Wide<D>& position) const {
        if (transit_ == Transit::dropping && around_.is_platform(part)) return false;
        const bool has_come = transit_ == Transit::clear && gap.distance < -2 * around_.tolerance;
        if (lifts(part) ? !catches(part, gap, delta_, has_come, s_.one_way_lift)
                        : lets_through(part.front, Vec<D, T>(gap.normal)))
            return false;
        return !lets_pass(part, piece, gap, position);
    }

    [[nodiscard]] bool is_one_sided(const Obstacle<D, T>& part) const { return part.front.exists() && !lifts(part); }

    /// Adds the planes that the push starts from, and sets their greatest depth. False if there are none.
    ///
    /// The way out of one part that is deep in may lead into the next, so there the level's own contacts decide.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE bool add_overlaps(Planes<D>& planes, const Wide<D>& position,
                                                         const Touch<D>& first, bool may_be_ghost,
                                                         double& deepest) const {
        if (deepest > s_.slop()) {
            double deepest_contact = -s_.skin;
            colliders_contacts<D, T>(*this, placed(shape_, {Vec<D, T>(position)}), {static_cast<T>(s_.skin)},
                                     std::nullopt, [&](const Manifold<D, T>& m, std::uint32_t) {
                                         planes.add(unit_or(Wide<D>(m.normal), Wide<D>(0)), m.depth);
                                         deepest_contact = greater(double{m.depth}, deepest_contact);
                                         return true;
                                     });
            if (may_be_ghost || deepest_contact > s_.slop()) {
                deepest = deepest_contact;
                return deepest + s_.skin > s_.slop();
            }
        }
        planes.add(first.normal, deepest);
        return true;
    }

    /// Adds the nearest part after each push until none is too near. So the rim of a neighbour, which the push out of
    /// a floor or wall clears anyway, never counts.
    [[nodiscard]] Wide<D> widest_push(Planes<D>& planes, const Wide<D>& position, const Wide<D>& first_normal,
                                      double& deepest, double& gap) {
        const bool is_shallow = deepest <= s_.slop();
        const Wide<D> along = delta_ - first_normal * dot(delta_, first_normal);
        for (int more = 0;; ++more) {
            const Wide<D> push = clearing_push(planes, deepest, s_.skin, gap);
            if (more == 2 * D || gap < -s_.slop() || norm(push) > s_.width / 2) return push;
            Gap<D> before{};
            bool would_pass = false;
            const auto counts = [&](Obstacle<D, T>& part, const BodyPiece<D, T>& piece, const Gap<D>& after) {
                if (!pushes(part, piece, after, position + push) || (is_one_sided(part) && after.distance < -s_.slop()))
                    return false;
                before = is_shallow ? part.measure(piece, position, around_.tolerance) : after;
                // Sides that nearly face each other would lever it back out of the gap between them.
                const bool levers = dot(before.normal, first_normal) < -0.5 && dot(before.normal, along) < 0;
                would_pass = is_shallow && (levers || lets_pass(part, piece, before, position));
                return true;
            };
            if (!around_.nearest(position + push, gap - s_.slop() / 2, counts)) return push;
            if (would_pass) {
                gap = -deepest;
                return Wide<D>(0);
            }
            const double depth = (is_shallow ? 0 : dot(before.normal, push)) - before.distance;
            planes.add(before.normal, depth);
            deepest = greater(depth, deepest);
        }
    }

    bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const override {
        return around_.scene().parts_in(box, [&](const Part<D, T>& part) {
            return (transit_ == Transit::dropping ? around_.is_platform(part) : lifts(part)) || visit(part);
        });
    }
    void search(const PartSearch<D, T>& search) const override { around_.scene().search(search); }
    [[nodiscard]] const AnyForm<D, T>& whole_of(const Part<D, T>& part) const override {
        return around_.scene().whole_of(part);
    }

    Surroundings<D, T>& around_;
    const MoveSettings<D>& s_;
    const AnyForm<D, T>& shape_;
    Wide<D> delta_;
    Transit transit_;
    bool lifts_by_middle_;
};

} // namespace graze::detail
