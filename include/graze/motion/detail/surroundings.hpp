#pragma once

#include <graze/motion/detail/approach.hpp>
#include <graze/motion/detail/nearby.hpp>
#include <graze/world/detail/scene/scene.hpp>

namespace graze::detail {

/// A gap, and the part that it is to.
template <int D>
struct Touch : Gap<D> {
    PartId part;
    std::uint32_t owner;
};

/// A straight piece of a character's path.
template <int D>
struct Leg {
    Wide<D> end;
    double share = 1; ///< Of the way that was asked for.
    double length = 0;
    std::optional<Touch<D>> hit{};
};

/// A world as one character feels it in one move.
template <int D, class T>
class Surroundings {
public:
    /// `shape` is turned as the character is, at the origin.
    Surroundings(const Scene<D, T>& scene, const AnyForm<D, T>& shape, const Aabb<D, T>& bounds,
                 const MoveSettings<D>& settings, std::span<ObstacleSlot<D, T>> room)
        : tolerance(settings.tolerance), scene_(scene), settings_(settings), nearby_(scene, shape, bounds, room) {}

    [[nodiscard]] const Scene<D, T>& scene() const { return scene_; }
    [[nodiscard]] const MoveSettings<D>& settings() const { return settings_; }
    /// The character's farthest point along a unit direction, from its position.
    [[nodiscard]] Wide<D> tip(const Wide<D>& direction) const { return nearby_.whole().tip(direction); }
    [[nodiscard]] bool has_met_one_way() const { return nearby_.has_met_one_way(); }

    /// Gathers what a character is likely to meet on a move, and under it.
    void expect(const Wide<D>& from, const Wide<D>& delta) {
        const MoveSettings<D>& s = settings_;
        // Sliding keeps it within the ball of which `delta` is a diameter.
        const Aabb<D, double> slid = nearby_.around(from + delta * 0.5, Wide<D>(0), norm(delta) / 2 + 3 * s.skin);
        const Wide<D> down = s.up * -lesser(s.snap, s.height);
        const Wide<D> rise = s.up * (norm(delta) / 2);
        nearby_.cover({slid.min + lesser(down, rise), slid.max + greater(down, rise)}, 0);
    }

    /// Goes along `way` until a part stops it at a gap of `keep`. One that it starts in stops only a motion that sinks
    /// it deeper, and none at all if it `passes_overlaps`.
    [[nodiscard]] Leg<D> travel(const Wide<D>& from, const Wide<D>& way, double keep, bool passes_overlaps);
    [[nodiscard]] Leg<D> travel(const Wide<D>& from, const Wide<D>& way) {
        return travel(from, way, settings_.skin, false);
    }

    /// The nearest part that is under `within` away, of those that `counts(part, piece, gap)`.
    [[nodiscard]] std::optional<Touch<D>>
    nearest(const Wide<D>& position, double within,
            CallRef<bool(Obstacle<D, T>&, const BodyPiece<D, T>&, const Gap<D>&)> counts);

    /// The first surface along a short ray with a unit direction. Its `distance` is along that.
    [[nodiscard]] std::optional<Gap<D>> raycast(const Wide<D>& origin, const Wide<D>& direction, double length);

    /// The nearest surface to a point, if that is under `within` away.
    [[nodiscard]] std::optional<Gap<D>> nearest_to_point(const Wide<D>& point, double within,
                                                         const Touch<D>* skipped = nullptr);

    /// Whether a part is of a one-way collider or tile, and not just a surface with one side.
    template <class P>
    [[nodiscard]] bool is_platform(const P& part) const {
        return part.front.exists() && (!part.is_surface || scene_.store()[part.owner].is_one_way);
    }

    double tolerance;                             ///< As in `Approach`.
    std::uint32_t carrier = broad_phase_id_limit; ///< A collider that stops nothing.
    std::optional<double> drop_height;            ///< Platforms that are above this stop nothing.

private:
    [[nodiscard]] bool one_way_stops(const Obstacle<D, T>& part, const Gap<D>& gap, const Wide<D>& from);

    const Scene<D, T>& scene_;
    const MoveSettings<D>& settings_;
    Nearby<D, T> nearby_;
};

template <int D, class T>
Leg<D> Surroundings<D, T>::travel(const Wide<D>& from, const Wide<D>& way, double keep, bool passes_overlaps) {
    const double length = norm(way);
    if (!(length > settings_.skin * 1e-6) || !is_finite(Vec<D, T>((from + way) * 2.0))) return {from};
    const Approach<D, T> path{settings_, from, way * (1 / length), length, keep, tolerance};
    Leg<D> leg{from + way, 1, length};
    double limit = largest<double> / 2; // Of the ranks that would still come first.

    const auto stop = [&](const Obstacle<D, T>& part, double gone, const Gap<D>& gap) GRAZE_DETAIL_LAMBDA {
        if (part.owner == carrier || (passes_overlaps && gap.distance < -tolerance)) return;
        if (part.front.exists() && !one_way_stops(part, gap, from)) return;
        limit = path.rank(gone, gap.distance) - settings_.tie;
        leg.length = lesser(gone, length);
        leg.hit = {gap, part.id, part.owner};
    };
    const auto least_rank = [&](Obstacle<D, T>& part, const BodyPiece<D, T>& piece) GRAZE_DETAIL_LAMBDA {
        const double of_face = path.least_rank(part.face(piece, from));
        return of_face < limit ? greater(of_face, path.least_rank(part.last_plane(piece, from))) : of_face;
    };
    const auto search = [&](Obstacle<D, T>& part, const BodyPiece<D, T>& piece) GRAZE_DETAIL_LAMBDA {
        double gone = least_rank(part, piece);
        if (Gap<D> gap; gone < limit && path.finds_stop(piece, part, limit, gone, gap)) stop(part, gone, gap);
    };

    const Aabb<D, double> box = nearby_.around(from, way, keep - settings_.noise);
    if (nearby_.cover(box, settings_.width / 8)) {
        // Faces that are met squarely go first. They cost little, and spare the search of all that lie level with them.
        bool is_settled = true;
        nearby_.each(box, [&](Obstacle<D, T>& part, const BodyPiece<D, T>& piece) GRAZE_DETAIL_LAMBDA {
            const GapBound<D>* const face = part.face(piece, from);
            const double rank = path.least_rank(face);
            if (!(rank < limit)) return;
            const double gone = greater(rank, 0.0);
            Gap<D> gap;
            if (face && part.over_face(from + path.direction * gone, tolerance, gap)) stop(part, gone, gap);
            else is_settled = false;
        });
        if (!is_settled) nearby_.each(box, search);
    } else {
        double share = 1;
        nearby_.along(from, way, keep, share, [&](Obstacle<D, T>& part, const BodyPiece<D, T>& piece) {
            search(part, piece);
            share = leg.length / length;
        });
    }
    if (!leg.hit) return leg;
    // A sharp corner of the shape may brush past one part of a surface, and meet the rim of the next, which is no real
    // one. A point just off that rim is then nearer to the surface.
    if (!leg.hit->is_face && nearby_.whole().proxy.radius < 8 * keep) {
        const auto real = nearest_to_point(leg.hit->point + leg.hit->normal * (keep / 2), 0.495 * keep, &*leg.hit);
        if (real && -dot(real->normal, path.direction) > still_angle) leg.hit->normal = real->normal;
    }
    leg.share = leg.length / length;
    leg.end = from + way * leg.share;
    return leg;
}

template <int D, class T>
bool Surroundings<D, T>::one_way_stops(const Obstacle<D, T>& part, const Gap<D>& gap, const Wide<D>& from) {
    if (lets_through(part.front, Vec<D, T>(gap.normal))) return false;
    const bool is_passable = is_platform(part);
    if (is_passable && drop_height && settings_.height_of(gap.point) > *drop_height) return false;
    const Wide<D> front = unit_or(Wide<D>(part.front.direction), Wide<D>(0));
    const bool is_square = dot(front, gap.normal) > 1 - still_angle;
    const double resting = greater(resting_depth_of_sweep(settings_.width), tolerance);
    if (gap.distance < -resting) return is_square && !is_passable;
    if (is_square) return true;

    // Where it meets a part that the character is passing through, it has no rim.
    bool is_seam = false;
    const Aabb<D, double> spot = expand(Aabb<D, double>{gap.point, gap.point}, settings_.skin);
    const ConvexProxy<D, T> point{Matrix<D, double>::identity(), gap.point};
    nearby_.each(spot, [&](Obstacle<D, T>& other, const BodyPiece<D, T>& piece) {
        is_seam = is_seam || (other.front.exists() && other.measure(piece, from, tolerance).distance < -resting &&
                              gap_between(point, other.form).distance <= settings_.skin);
    });
    return !is_seam;
}

template <int D, class T>
std::optional<Touch<D>>
Surroundings<D, T>::nearest(const Wide<D>& position, double within,
                            CallRef<bool(Obstacle<D, T>&, const BodyPiece<D, T>&, const Gap<D>&)> counts) {
    std::optional<Touch<D>> best;
    const Aabb<D, double> box = nearby_.around(position, Wide<D>(0), greater(within, 0.0));
    nearby_.cover(box, settings_.width / 8);
    nearby_.each(box, [&](Obstacle<D, T>& part, const BodyPiece<D, T>& piece) GRAZE_DETAIL_LAMBDA {
        const auto parts = [&](const GapBound<D>* plane) { return plane && plane->at(position) >= within; };
        if (parts(part.face(piece, position)) || parts(part.last_plane(piece, position))) return;
        const Gap<D> gap = part.measure(piece, position, tolerance);
        if (!(gap.distance < within) || !counts(part, piece, gap)) return;
        within = gap.distance;
        best = {gap, part.id, part.owner};
    });
    return best;
}

template <int D, class T>
std::optional<Gap<D>> Surroundings<D, T>::raycast(const Wide<D>& origin, const Wide<D>& direction, double length) {
    Ray<D, T> ray{Vec<D, T>(origin), Vec<D, T>(direction), static_cast<T>(lesser(length, double{largest<T>} / 4))};
    std::optional<Gap<D>> best;
    if (!is_valid(ray)) return best;
    const Aabb<D, double> box = merge(Aabb<D, double>{origin, origin}, origin + direction * double{ray.max_t});
    nearby_.each(expand(box, settings_.noise), [&](const Obstacle<D, T>& part, const BodyPiece<D, T>&) {
        const MaybeHit<D, T> hit = convex_raycast(ray, part.form);
        if (!hit || lets_ray_through(part.front, *hit)) return;
        ray.max_t = hit->t;
        best = {hit->t, Wide<D>(hit->normal), origin + direction * double{hit->t}, !hit->started_inside};
    });
    return best;
}

template <int D, class T>
std::optional<Gap<D>> Surroundings<D, T>::nearest_to_point(const Wide<D>& point, double within,
                                                           const Touch<D>* skipped) {
    std::optional<Gap<D>> best;
    const ConvexProxy<D, T> probe{Matrix<D, double>::identity(), point};
    nearby_.each(expand(Aabb<D, double>{point, point}, within),
                 [&](const Obstacle<D, T>& part, const BodyPiece<D, T>&) {
                     if (skipped && part.owner == skipped->owner && part.id == skipped->part) return;
                     const Gap<D> gap = gap_between(probe, part.form);
                     if (!(gap.distance < within) || (part.front.exists() && gap.distance < 0)) return;
                     within = gap.distance;
                     best = gap;
                 });
    return best;
}

} // namespace graze::detail
