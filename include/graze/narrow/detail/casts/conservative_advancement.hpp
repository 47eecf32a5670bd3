#pragma once

#include <graze/core/hit.hpp>
#include <graze/narrow/detail/casts/rigid_motion.hpp>
#include <graze/narrow/detail/gjk/gjk_contact.hpp>
#include <graze/shapes/detail/forms/any_form.hpp>

namespace graze::detail {

/// A convex form, in its own frame, and how that frame moves. The core of a half-space is a point of its plane.
template <int D, class T>
struct MovingShape {
    ConvexProxy<D, T> core;
    const RigidMotion<D>& motion;
    Wide<D> plane_normal{0.0}; ///< Unit for a half-space, and else zero.
    bool is_plane;
    double radius; ///< No point of the core is farther from the frame's origin.
    double size;

    MovingShape(const AnyForm<D, T>& form, const RigidMotion<D>& path)
        : core(proxy_of(form)), motion(path), is_plane(form.kind == Kind::half_space) {
        if (is_plane) {
            const HalfSpace<D, double> plane = normalized(form.half_space);
            plane_normal = plane.normal;
            core.position = plane.normal * plane.offset;
        }
        Wide<D> middle = core.position;
        Wide<D> half = core.linear.reach(core.source == Source::hull ? Wide<D>(core.hull().half_extents) : Wide<D>(1));
        if (core.source == Source::triangle || core.source >= Source::cone) {
            const Aabb<D, double> box = core.core_bounds();
            middle = box.center();
            half = box.half_extents();
        }
        radius = norm(absolute(middle) + half);
        size = greatest_component(half) + core.radius;
    }
};

/// The first time that two convex forms touch while both move and turn, by conservative advancement of the second
/// order.
///
/// It works in the frame of one shape, the carrier. At each step the nearest features give a plane between the shapes,
/// and the rate at which it must turn to stay flush with them. The gap across that plane is a concave function of time,
/// which a support gives exactly, less a term that is bounded by the acceleration. The step ends before that bound
/// reaches zero. So no contact is stepped over, the last steps double the digits, and a near miss takes a number of
/// steps that grows only with the root of its nearness.
template <int D, class T>
class ConservativeAdvancement {
public:
    /// `other` must not be a half-space.
    ConservativeAdvancement(const MovingShape<D, T>& carrier, const MovingShape<D, T>& other)
        : carrier_(carrier), other_(other), way_(other.motion.way() - carrier.motion.way()), speed_(norm(way_)),
          relative_rate_(rate_of(other.motion.spin() - carrier.motion.spin())), wobble_(squared(relative_rate_)) {
        if constexpr (D == 3) wobble_ += norm(cross(other.motion.spin(), carrier.motion.spin()));
    }

    /// The hit is on the carrier if `on_carrier`, and else on the other shape.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeHit<D, T> find(double max_t, bool on_carrier) const {
        const double travel = speed_ + norm(other_.motion.position(0) - carrier_.motion.position(0));
        const double less = lesser(carrier_.size, other_.size);
        const double accuracy = accuracy_share * (less > 0 ? less : carrier_.size + other_.size) +
                                16 * epsilon<double> * (travel + carrier_.radius + other_.radius);
        Simplex<D> simplex;
        ClosestPoints<D> now;
        Wide<D> normal(0);
        double t = 0;
        for (int step = 0;; ++step) {
            const Instant at = instant(t);
            const MinkowskiDifference<D, T> shapes(carrier_.core, other_.core.transformed(at.axes, at.position));
            if (!measure(shapes, step == 0, simplex, now)) return std::nullopt;
            const double gap = now.distance - shapes.radius;
            // A start that is near but apart goes on, or a shape could never leave one that it almost touches.
            if (gap > (step == 0 ? shapes.slack : accuracy) && step < step_limit) {
                normal = now.normal;
                const double stride = safe_stride(shapes, at, simplex, now, gap, lesser(gap, accuracy) / 16, max_t - t);
                if (!(stride < max_t - t)) return std::nullopt;
                t += stride;
                continue;
            }
            // At a graze of sharp corners the nearest points give no direction; the last one that separated them does.
            if (step == 0 || gap > 0 || dot(now.normal, normal) > 0.5) normal = now.normal;
            const Wide<D> point =
                on_carrier ? now.on_a + normal * shapes.a.radius : now.on_b - normal * shapes.b.radius;

            return Hit<D, T>{static_cast<T>(t),
                             Vec<D, T>(carrier_.motion.position(t) + at.to_world * (shapes.origin + point)),
                             Vec<D, T>(at.to_world * (on_carrier ? normal : -normal) + 0.0), step == 0};
        }
    }

private:
    static constexpr int step_limit = 4000;
    static constexpr double accuracy_share = sizeof(T) == 4 ? 1e-5 : 1e-10;

    /// The other shape's frame at one time, as seen from the carrier's.
    struct Instant {
        Matrix<D, double> to_world; ///< The carrier's axes.
        Matrix<D, double> axes;
        Wide<D> position;
        Wide<D> velocity;
        Wide<D> acceleration;
        Spin<D> spin;
    };

    [[nodiscard]] GRAZE_DETAIL_INLINE Instant instant(double t) const {
        const Rotation<D, double> own = carrier_.motion.rotation(t);
        Instant at;
        at.to_world = axes_of<double>(own);
        at.axes = axes_of<double>(own.inverse() * other_.motion.rotation(t));
        const Wide<D> offset = other_.motion.position(0) - carrier_.motion.position(0) + way_ * t;
        at.position = at.to_world.transposed_times(offset);
        const Wide<D> velocity = way_ - spun(carrier_.motion.spin(), offset);
        at.velocity = at.to_world.transposed_times(velocity);
        at.acceleration = at.to_world.transposed_times(-spun(carrier_.motion.spin(), velocity + way_));
        at.spin = other_.motion.spin() - carrier_.motion.spin();
        if constexpr (D == 3) at.spin = at.to_world.transposed_times(at.spin);
        return at;
    }

    /// Finds where the cores are nearest, starting from the last step's features. A first step from afar needs only
    /// some plane between them. False if a number is not finite.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool measure(const MinkowskiDifference<D, T>& shapes, bool is_first,
                                                   Simplex<D>& simplex, ClosestPoints<D>& now) const {
        const bool is_warm =
            !is_first && !carrier_.is_plane && simplex.count <= D && shapes.a.has_vertices() && shapes.b.has_vertices();
        if (is_warm) {
            for (SimplexVertex<D>& w : std::span(simplex.vertex, static_cast<std::size_t>(simplex.count)))
                w.point = w.on_a - shapes.b.vertex(w.vertex_b);
            simplex.retarget(Wide<D>(0));
        } else {
            now.normal = carrier_.is_plane ? carrier_.plane_normal : is_first ? shapes.first_direction() : now.normal;
            const SimplexVertex<D> w = shapes.support(now.normal);
            simplex.start(w, Wide<D>(0));
            now = {-dot(w.point, now.normal), now.normal, w.on_a, w.on_a - w.point};
            if (carrier_.is_plane) now.on_a = now.on_b - now.normal * now.distance;
            if (carrier_.is_plane || (is_first && now.distance > shapes.radius + shapes.size))
                return is_finite(now.distance);
        }
        // A warm simplex is quicker than a short cut, and tells the stride which side is nearest.
        if (!is_warm && at_flat_side(shapes, largest<double>, now) == ShortCut::found) return is_finite(now.distance);
        return search_closest(shapes, largest<double>, simplex, now) && is_finite(now.distance);
    }

    /// How the normal must change to stay square to the simplex. `pull` dotted with a run on the other shape gives the
    /// rate at which that run tilts towards the normal. Any answer is safe, and a good one makes the stride long.
    [[nodiscard]] GRAZE_DETAIL_INLINE static Wide<D> flush_turn(const Simplex<D>& simplex, const Wide<D>& normal,
                                                                const Wide<D>& pull) {
        if (simplex.count == 1 || simplex.count > D) return Wide<D>(0);
        if constexpr (D == 2) {
            // An edge of the carrier stands still, and one of the other shape turns with it.
            return pull * -static_cast<double>(simplex.vertex[0].on_a == simplex.vertex[1].on_a);
        } else {
            const auto run = [&](int k) { return simplex.vertex[k].point - simplex.vertex[0].point; };
            const auto tilt = [&](int k) {
                return dot(pull, simplex.vertex[k].on_a - simplex.vertex[0].on_a - run(k));
            };
            const Wide<D> turn = simplex.count == 2 ? run(1) * (tilt(1) / norm_squared(run(1)))
                                                    : cross(run(2) * tilt(1) - run(1) * tilt(2), normal) *
                                                          (1 / dot(normal, cross(run(1), run(2))));
            return norm_squared(turn) <= 256 * norm_squared(pull) ? turn : Wide<D>(0);
        }
    }

    /// The most that turning accelerates a point of the other shape, along a direction that turns at `swing` with the
    /// carrier, and would turn at `own_swing` with the other shape.
    [[nodiscard]] GRAZE_DETAIL_INLINE double whirl(double swing, double own_swing) const {
        // Two bounds: one is 0 if both turn alike, the other if the direction is the axis.
        const double own = other_.motion.angle();
        const double apart = swing * (carrier_.motion.angle() + 2 * own) + own * lesser(own, own_swing + own * swing);
        return lesser(wobble_, apart) * other_.radius;
    }

    /// Up to the time `most`, the gap across a plane falls below its terms of the first order by at most this times the
    /// square of the time. The path of the other frame's origin is known to the second order, and the rest is bounded.
    [[nodiscard]] GRAZE_DETAIL_INLINE double sag_of(const Instant& at, const Wide<D>& normal, const Wide<D>& turn,
                                                    double radius, double most) const {
        const double rate = carrier_.motion.angle();
        const double orbit = rate * (norm(at.position) + speed_ * most);
        const Wide<D> in_world = at.to_world * normal;
        const double swing = carrier_.motion.swing(in_world);
        const double jerk = swing * rate * (orbit + 3 * speed_);
        const double along_normal =
            whirl(swing, other_.motion.swing(in_world)) + jerk * most / 3 - dot(normal, at.acceleration);
        const double turn_rate = rate_of(cross(normal, turn));
        const double any_way = rate * (orbit + 2 * speed_) + wobble_ * other_.radius;
        return (along_normal + turn_rate * (2 * relative_rate_ * other_.radius + any_way * most + turn_rate * radius)) /
                   2 -
               dot(turn, at.velocity);
    }

    struct Stride {
        double safe;
        double hoped; ///< If no other vertex came faster.
    };

    /// A time, up to `left`, in which the `gap` surely stays open. It aims to leave `reserve`.
    [[nodiscard]] GRAZE_DETAIL_INLINE double safe_stride(const MinkowskiDifference<D, T>& shapes, const Instant& at,
                                                         const Simplex<D>& simplex, const ClosestPoints<D>& now,
                                                         double gap, double reserve, double left) const {
        const Wide<D> pull = -spun(at.spin, now.normal);
        // The simplex on a curve says little, so if its plane cuts the stride short, one fixed to each shape is tried.
        Wide<D> turn = flush_turn(simplex, now.normal, pull);
        double best = 0;
        for (int choice = 0; choice < 3; turn = pull * -static_cast<double>(choice++)) {
            const Stride stride = stride_along(shapes, at, now, pull, turn, gap, reserve, left);
            best = greater(stride.safe, best);
            if (4 * stride.safe >= stride.hoped || carrier_.is_plane) break;
        }
        return best;
    }

    /// For a plane whose normal changes at the rate `turn`.
    [[nodiscard]] GRAZE_DETAIL_INLINE Stride stride_along(const MinkowskiDifference<D, T>& shapes, const Instant& at,
                                                          const ClosestPoints<D>& now, const Wide<D>& pull,
                                                          const Wide<D>& turn, double gap, double reserve,
                                                          double left) const {
        const double room = gap - reserve;
        const Wide<D>& normal = now.normal;
        const double common = dot(normal, at.velocity) + dot(pull, shapes.origin - at.position);
        double closing = -(common + dot(pull, now.on_b));

        // No stride goes far past the time at which the nearest points alone would meet. Within it, the bound must
        // not turn upwards.
        const double most = lesser(1.25 * room / greater(closing, 1e-150), left);
        const double sag =
            greater(sag_of(at, normal, turn, shapes.radius, most), -squared(greater(closing, 0.0)) / (6.25 * gap));
        // The first root of height - fall * s - sag * s * s.
        const auto root_of = [&](double height, double fall) GRAZE_DETAIL_LAMBDA {
            const double sum = root(greater(fall * fall + 4 * sag * height, 0.0)) + std::abs(fall) + 1e-150;
            return lesser(fall > 0 ? 2 * height / sum : sum / (2 * greater(sag, 1e-200)), most);
        };

        // Other vertices may come faster. The chord to a trial gives a safe stride, and their own root the next trial.
        const double hoped = root_of(room, closing);
        double trial = hoped;
        double best = 0;
        for (int attempt = 0; attempt < 8; ++attempt) {
            const Wide<D> turned = normal + turn * trial;
            const Wide<D> on_b = shapes.b.inlined_support(-turned - pull * trial).point;
            const Wide<D> between = on_b - (turn != Wide<D>(0) ? shapes.a.support(turned).point : now.on_a);
            const double higher = greater(dot(normal, between) - now.distance, 0.0);
            closing = -(common + dot(pull, on_b) + dot(turn, between));
            if (gap + higher - (closing + sag * trial) * trial >= reserve / 2) return {trial, hoped};
            best = greater(lesser(root_of(room, closing - higher / trial), trial), best);
            if (best >= 0.8 * trial) break;
            trial = lesser(root_of(room + higher, closing), 0.9 * trial);
        }
        return {best, hoped};
    }

    const MovingShape<D, T>& carrier_;
    const MovingShape<D, T>& other_;
    Wide<D> way_;
    double speed_;
    double relative_rate_;
    double wobble_; ///< The most that a unit arm of the other shape accelerates in the carrier's frame.
};

} // namespace graze::detail
