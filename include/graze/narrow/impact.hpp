#pragma once

#include <graze/core/hit.hpp>
#include <graze/narrow/general.hpp>
#include <graze/narrow/motion.hpp>
#include <graze/shapes/any_form.hpp>

namespace graze::detail {

/// A convex form, in its own frame, and how that frame moves.
template <int D, class T>
class Mover {
public:
    Mover(const AnyForm<D, T>& form, const Motion<D>& path)
        : motion(path), is_plane(form.kind == Kind::half_space), core_(mapped(form)) {
        const Aabb<D, double> box = core_.core_bounds();
        radius = norm(greater(absolute(box.min), absolute(box.max)));
        size = greatest_component(box.half_extents()) + core_.radius;
        if (is_plane) plane_ = normalized(form.half_space);
    }

    [[nodiscard]] Mapped<D, T> core(double t) const { return core_.transformed(motion.axes(t), motion.position(t)); }

    /// Only for a half-space.
    [[nodiscard]] HalfSpace<D, double> plane(double t) const {
        const Wide<D> normal = motion.axes(t) * plane_.normal;
        return {normal, plane_.offset + inner(normal, motion.position(t))};
    }

    /// The farthest point of the surface along a unit direction.
    [[nodiscard]] Wide<D> farthest(double t, const Wide<D>& direction) const {
        return core(t).support(direction).point + direction * core_.radius;
    }

    const Motion<D>& motion;
    bool is_plane;
    double radius; ///< Of the core, about the frame's origin.
    double size;

private:
    Mapped<D, T> core_;
    HalfSpace<D, double> plane_;
};

/// The first time that two convex forms touch while both move and turn: conservative advancement.
///
/// The usual bound on speed crawls when shapes pass close. This one bounds acceleration: the gap along a fixed
/// direction sags below the chord between two times by at most `acceleration * s * (span - s) / 2`. So no contact is
/// stepped over, and a near miss takes a number of steps that grows only with the root of its nearness.
template <int D, class T>
class Impact {
public:
    /// `b` must not be a half-space.
    Impact(const Mover<D, T>& a, const Mover<D, T>& b) : a_(a), b_(b) {}

    [[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> find(double max_t, bool swapped) const {
        const double travel = norm(a_.motion.way()) + norm(b_.motion.way()) + norm(b_.motion.position(0));
        const double less = lesser(a_.size, b_.size);
        const double accuracy = accuracy_share * (less > 0 ? less : a_.size + b_.size) +
                                16 * epsilon<double> * (travel + a_.radius + b_.radius);
        double t = 0;
        Closest<D> now = closest(0);
        const bool started_inside = now.distance <= 0;
        Wide<D> normal = now.normal;
        // A start that is near but apart goes on, or a shape could never leave one that it almost touches.
        for (int step = 0; step < step_limit && now.distance > (step == 0 ? 0 : accuracy); ++step) {
            normal = now.normal;
            const double stride = safe_stride(t, now, max_t - t);
            if (!(stride < max_t - t) && gap(max_t, normal) > 0) return std::nullopt;
            t = lesser(t + stride, max_t);
            now = closest(t);
        }
        if (!is_finite(now.distance)) return std::nullopt;
        // At a graze of sharp corners the nearest points give no direction; the last one that separated them does.
        if (started_inside || now.distance > 0 || inner(now.normal, normal) > 0.5) normal = now.normal;
        return Hit<D, T>{static_cast<T>(t), Vec<D, T>(swapped ? now.on_a : now.on_b),
                         Vec<D, T>(swapped ? normal : -normal), started_inside};
    }

private:
    static constexpr int step_limit = 2000;
    static constexpr double accuracy_share = sizeof(T) == 4 ? 1e-5 : 1e-9;

    [[nodiscard]] Closest<D> closest(double t) const {
        if (!a_.is_plane) return general_closest(Difference<D, T>(a_.core(t), b_.core(t)));
        const HalfSpace<D, double> plane = a_.plane(t);
        const Wide<D> lowest = b_.farthest(t, -plane.normal);
        const double distance = inner(lowest, plane.normal) - plane.offset;
        return {distance, plane.normal, lowest - plane.normal * distance, lowest};
    }

    /// Along `normal`; for a half-space, along its own.
    [[nodiscard]] double gap(double t, const Wide<D>& normal) const {
        return a_.is_plane ? closest(t).distance : inner(b_.farthest(t, -normal) - a_.farthest(t, normal), normal);
    }

    [[nodiscard]] double acceleration(const Wide<D>& normal) const {
        if (!a_.is_plane) return a_.motion.acceleration(a_.radius, normal) + b_.motion.acceleration(b_.radius, normal);
        const double spin = a_.motion.angle();
        const double speed = norm(b_.motion.way() - a_.motion.way());
        const double lever = norm(b_.motion.position(0) - a_.motion.position(0)) + speed;
        return squared(spin) * lever + 2 * spin * speed + squared(spin + b_.motion.angle()) * b_.radius;
    }

    /// A time for which the shapes surely stay apart.
    [[nodiscard]] double safe_stride(double t, const Closest<D>& now, double left) const {
        const double sag = acceleration(now.normal) / 2;
        double best = 0;
        double span = left;
        for (int trial = 0; trial < 12 && span > 1.05 * best; ++trial) {
            // The first root of distance - fall * s + sag * s * s, if it has one within the span.
            const double fall = (now.distance - gap(t + span, now.normal)) / span + sag * span;
            const double discriminant = fall * fall - 4 * sag * now.distance;
            const bool clear = fall <= 0 || discriminant < 0;
            const double stride = clear ? span : lesser(2 * now.distance / (fall + std::sqrt(discriminant)), span);
            best = greater(stride, best);
            if (stride == span) break;
            span = std::sqrt(span * best);
        }
        return best;
    }

    const Mover<D, T>& a_;
    const Mover<D, T>& b_;
};

} // namespace graze::detail
