#pragma once

#include <graze/core/hit.hpp>
#include <graze/narrow/detail/casts/rigid_motion.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/shapes/detail/forms/any_form.hpp>

namespace graze::detail {

/// A convex form, in its own frame, and how that frame moves.
template <int D, class T>
class MovingShape {
public:
    MovingShape(const AnyForm<D, T>& form, const RigidMotion<D>& path)
        : motion(path), is_plane(form.kind == Kind::half_space), core_(proxy_of(form)) {
        const Aabb<D, double> box = core_.core_bounds();
        radius = norm(greater(absolute(box.min), absolute(box.max)));
        size = greatest_component(box.half_extents()) + core_.radius;
        if (is_plane) plane_ = normalized(form.half_space);
    }

    [[nodiscard]] ConvexProxy<D, T> core(double t) const {
        return core_.transformed(motion.axes(t), motion.position(t));
    }

    /// Only for a half-space.
    [[nodiscard]] HalfSpace<D, double> plane(double t) const {
        const Wide<D> normal = motion.axes(t) * plane_.normal;
        return {normal, plane_.offset + dot(normal, motion.position(t))};
    }

    /// The farthest point of the surface along a unit direction.
    [[nodiscard]] Wide<D> farthest(double t, const Wide<D>& direction) const {
        return core(t).support(direction).point + direction * core_.radius;
    }

    const RigidMotion<D>& motion;
    bool is_plane;
    double radius; ///< Of the core, about the frame's origin.
    double size;

private:
    ConvexProxy<D, T> core_;
    HalfSpace<D, double> plane_;
};

/// The first time that two convex forms touch while both move and turn: conservative advancement.
///
/// The usual bound on speed crawls when shapes pass close. This one bounds acceleration: the gap along a fixed
/// direction sags below the chord between two times by at most `acceleration * s * (span - s) / 2`. So no contact is
/// stepped over, and a near miss takes a number of steps that grows only with the root of its nearness.
template <int D, class T>
class ConservativeAdvancement {
public:
    /// `b` must not be a half-space.
    ConservativeAdvancement(const MovingShape<D, T>& a, const MovingShape<D, T>& b) : a_(a), b_(b) {}

    [[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> find(double max_t, bool swapped) const {
        const double travel = norm(a_.motion.way()) + norm(b_.motion.way()) + norm(b_.motion.position(0));
        const double less = lesser(a_.size, b_.size);
        const double accuracy = accuracy_share * (less > 0 ? less : a_.size + b_.size) +
                                16 * epsilon<double> * (travel + a_.radius + b_.radius);
        double t = 0;
        ClosestPoints<D> now = closest(0);
        const bool started_inside = now.distance <= 0;
        Wide<D> normal = now.normal;
        // A start that is near but apart goes on, or a shape could never leave one that it almost touches.
        for (int step = 0; step < step_limit && now.distance > (step == 0 ? 0 : accuracy); ++step) {
            normal = now.normal;
            const double stride = safe_stride(t, now, max_t - t);
            const bool to_the_end = !(stride < max_t - t);
            if (to_the_end && !a_.is_plane && gap(max_t, normal) > 0) return std::nullopt;
            t = to_the_end ? max_t : t + stride;
            now = closest(t);
            if (to_the_end && now.distance > 0) return std::nullopt;
        }
        if (!is_finite(now.distance)) return std::nullopt;
        // At a graze of sharp corners the nearest points give no direction; the last one that separated them does.
        if (started_inside || now.distance > 0 || dot(now.normal, normal) > 0.5) normal = now.normal;
        return Hit<D, T>{static_cast<T>(t), Vec<D, T>(swapped ? now.on_a : now.on_b),
                         Vec<D, T>(swapped ? normal : -normal), started_inside};
    }

private:
    static constexpr int step_limit = 2000;
    static constexpr double accuracy_share = sizeof(T) == 4 ? 1e-5 : 1e-9;

    [[nodiscard]] ClosestPoints<D> closest(double t) const {
        if (!a_.is_plane) return gjk_distance(MinkowskiDifference<D, T>(a_.core(t), b_.core(t)));
        const HalfSpace<D, double> plane = a_.plane(t);
        const Wide<D> lowest = b_.farthest(t, -plane.normal);
        const double distance = dot(lowest, plane.normal) - plane.offset;
        return {distance, plane.normal, lowest - plane.normal * distance, lowest};
    }

    [[nodiscard]] double gap(double t, const Wide<D>& normal) const {
        return dot(b_.farthest(t, -normal) - a_.farthest(t, normal), normal);
    }

    /// The most that a point of `other` accelerates along a unit direction that turns with `carrier`.
    [[nodiscard]] static double acceleration(const MovingShape<D, T>& carrier, const MovingShape<D, T>& other,
                                             const Wide<D>& direction) {
        const RigidMotion<D>& own = carrier.motion;
        const double speed = norm(other.motion.way() - own.way());
        const double lever = norm(other.motion.position(0) - own.position(0)) + speed;
        const double swing = own.swing(direction);
        // Two bounds on the effect of turning: one is 0 if both turn alike, the other if the direction is the axis.
        const double relative =
            norm_squared(other.motion.spin() - own.spin()) + norm(cross(other.motion.spin(), own.spin()));
        const double apart = swing * (own.angle() + 2 * other.motion.angle()) + squared(other.motion.angle());
        return swing * (own.angle() * lever + 2 * speed) + lesser(relative, apart) * other.radius;
    }

    /// A time after `t` for which the shapes surely stay apart.
    [[nodiscard]] double safe_stride(double t, const ClosestPoints<D>& now, double left) const {
        if (a_.is_plane) {
            return stride_along([&](double s) { return closest(t + s).distance; }, now.distance,
                                acceleration(a_, b_, now.normal), left);
        }
        const double fixed = stride_along(
            [&](double s) { return gap(t + s, now.normal); }, now.distance,
            a_.motion.acceleration(a_.radius, now.normal) + b_.motion.acceleration(b_.radius, now.normal), left);

        // The far end of a large face that tilts cuts a fixed direction's gap short, so try one that turns with it.
        const bool a_carries = a_.size >= b_.size;
        const MovingShape<D, T>& carrier = a_carries ? a_ : b_;
        if (fixed == left || carrier.motion.angle() == 0) return fixed;
        const Wide<D> local = carrier.motion.axes(t).transposed_times(now.normal);
        return greater(fixed, stride_along([&](double s) { return gap(t + s, carrier.motion.axes(t + s) * local); },
                                           now.distance, acceleration(carrier, a_carries ? b_ : a_, now.normal), left));
    }

    /// How long, up to `left`, a gap that starts at `distance` surely stays above zero.
    template <class Gap>
    [[nodiscard]] static double stride_along(Gap gap_after, double distance, double most_acceleration, double left) {
        const double sag = most_acceleration / 2;
        double best = 0;
        double span = left;
        for (int trial = 0; trial < 12 && span > 1.05 * best; ++trial) {
            // The first root of distance - fall * s + sag * s * s, if it has one within the span.
            const double fall = (distance - gap_after(span)) / span + sag * span;
            const double discriminant = fall * fall - 4 * sag * distance;
            const bool clear = fall <= 0 || discriminant < 0;
            const double stride = clear ? span : lesser(2 * distance / (fall + std::sqrt(discriminant)), span);
            best = greater(stride, best);
            if (stride == span) break;
            span = std::sqrt(span * best);
        }
        return best;
    }

    const MovingShape<D, T>& a_;
    const MovingShape<D, T>& b_;
};

} // namespace graze::detail
