#pragma once

#include <graze/motion/detail/obstacle.hpp>

namespace graze::detail {

/// One straight motion of a character, as it bears on one part after another.
///
/// A part stops it where the gap is down to `keep`, unless it would only brush past that part's rim. So a shape enters
/// a corridor that it exactly fits, and no seam catches it however near it is to the floor or wall.
template <int D, class T>
struct Approach {
    const MoveSettings<D>& settings;
    Wide<D> from;
    Wide<D> direction; ///< Unit.
    double length;
    double keep;
    double tolerance; ///< The settings', or more for a shape that is squeezed.

    /// Orders stops: by how far the character has come, and those at the start by how near they are.
    [[nodiscard]] double rank(double gone, double distance) const { return gone > 0 ? gone : distance - keep; }

    /// No more than the rank of any stop at a part with this plane.
    [[nodiscard]] GRAZE_DETAIL_INLINE double least_rank(const GapBound<D>* plane) const {
        if (plane == nullptr) return -largest<double>;
        const double distance = plane->at(from);
        const double rate = -dot(plane->normal, direction);
        if (distance >= -tolerance && stays_clear(distance, rate, length)) return largest<double>;
        return distance > keep ? (distance - keep) / rate : distance - keep;
    }

    /// Finds where a part stops the character, if that ranks under `limit`, by Newton's method from below. No stop
    /// ranks under `gone`, which is then set to the way that was gone.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE bool finds_stop(const BodyPiece<D, T>& piece, Obstacle<D, T>& part, double limit,
                                                       double& gone, Gap<D>& gap) const {
        constexpr int step_limit = 24;
        // A path that is tangent to a rim would only halve its distance at each step.
        constexpr int steps_before_doubt = 2;
        gone = greater(gone, 0.0);
        for (int step = 0;; ++step) {
            const Wide<D> position = from + direction * gone;
            gap = part.measure(piece, position, tolerance);
            const double rate = -dot(gap.normal, direction);
            if (!is_finite(gap.distance) || stays_clear(gap.distance, rate, length - gone)) return false;
            const double more = greater(gap.distance - keep, 0.0) / rate;
            gone += more;
            if (!(rank(gone, gap.distance) < limit)) return false;
            // The normal is out of date by the last step, against the radius of the curve that it turns on.
            if (more <= (keep + piece.proxy.radius) / 400 || gap.distance - keep <= settings.tie ||
                step == step_limit) {
                gap.distance = lesser(gap.distance, keep);
                return step > steps_before_doubt || is_barrier(piece, part, position, gap);
            }
            if (step == steps_before_doubt && !cuts(piece, part, position)) return false;
        }
    }

    /// Whether a part that is at `gap` from `position`, and that the motion closes on, is more than brushed.
    [[nodiscard]] bool is_barrier(const BodyPiece<D, T>& piece, const Obstacle<D, T>& part, const Wide<D>& position,
                                  const Gap<D>& gap) const {
        if (gap.is_face || gap.distance < -tolerance) return true;
        const double rate = -dot(gap.normal, direction);
        const double radius = piece.proxy.radius;
        if (radius > tolerance && squared(radius + gap.distance) * (1 - squared(rate)) < squared(radius - tolerance))
            return true;
        if (cuts(piece, part, position)) return true;
        // A glancing path may leave a flat side before it would touch. Passing that would meet the next one's rim.
        constexpr double same_angle = 1e-5;
        const Wide<D> along = direction + gap.normal * rate;
        if (norm_squared(along) < 0.25) return false;
        const Gap<D> later = gap_between(shrunk(piece, position + along * settings.skin), part.form);
        return norm_squared(later.normal - gap.normal) < squared(same_angle);
    }

private:
    /// Whether a gap that closes at `rate` asks for no stop in what is `left` of the way.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool stays_clear(double distance, double rate, double left) const {
        const double lost = rate * left;
        if (lost <= 0 || distance - lost >= keep - settings.noise) return true;
        // A motion along a surface dips towards it by the error in its normal. The skin is there to take that up.
        const double spare = distance > -tolerance ? distance - lesser(distance, keep) / 2 + tolerance / 2 : 0;
        return rate < still_angle && lost <= greater(spare, 0.0) + tolerance / 64;
    }

    [[nodiscard]] ConvexProxy<D, T> shrunk(const BodyPiece<D, T>& piece, const Wide<D>& position) const {
        return piece.shrunk(position, tolerance, settings.width);
    }

    /// Whether the line of the motion takes the shape more than `tolerance` into the part.
    [[nodiscard]] bool cuts(const BodyPiece<D, T>& piece, const Obstacle<D, T>& part, const Wide<D>& position) const {
        if (part.form.kind == Kind::half_space) return true;
        const MinkowskiDifference<D, T> shapes(shrunk(piece, position), part.form);
        CastResult<D> arrival;
        return gjk_cast(shapes, direction, length + settings.skin / still_angle, 0, shapes.tolerance, arrival);
    }
};

} // namespace graze::detail
