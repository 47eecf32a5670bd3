#pragma once

#include <graze/query/collide.hpp>
#include <graze/query/sweep.hpp>
#include <graze/world/detail/collider_store.hpp>

namespace graze::detail {

/// One contact of two colliders, from the lower index to the higher. A trigger's has no manifold.
template <int D, class T>
struct PairResult {
    IdPair pair;
    T t;
    /// They overlapped only as the step began, which is news only if none knew.
    bool is_parting;
    Manifold<D, T> manifold;
};

/// Tests two colliders of which at least one is swept. The other stands where it is now.
template <int D, class T>
class SweptPair {
public:
    SweptPair(const ColliderStore<D, T>& store, IdPair pair)
        : pair_(pair), is_trigger_(store.key(pair.low).is_trigger || store.key(pair.high).is_trigger),
          a_(form_of(store.shape(pair.low))), b_(form_of(store.shape(pair.high))), now_a_(store.form(pair.low)),
          now_b_(store.form(pair.high)), motion_a_(motion_of(store.state(pair.low))),
          motion_b_(motion_of(store.state(pair.high))),
          size_(size_of(store.state(pair.low).ball.radius, store.state(pair.high).ball.radius)),
          margin_(store.state(pair.low).margin + store.state(pair.high).margin), ball_a_(store.state(pair.low).ball),
          ball_b_(store.state(pair.high).ball) {}

    /// True if `keep(result)` was told all there is; else the contacts where the two now stand are the answer.
    template <class Keep>
    [[nodiscard]] bool settle(const Keep& keep) const {
        if (margin_ > 0 && !is_trigger_ && greatest_travel() <= double{margin_}) return false;
        // Most of what a trigger holds stays in it, and a sweep from inside would find its depth for nothing.
        if (is_trigger_ && any_overlap(now_a_, now_b_) && any_overlap(at(a_, motion_a_, 0), at(b_, motion_b_, 0)))
            return false;
        MaybeHit<D, T> hit = any_impact(a_, motion_a_, b_, motion_b_);
        if (!hit) return false;
        if (is_trigger_) {
            if (hit->started_inside && any_overlap(now_a_, now_b_)) return false;
            keep(PairResult<D, T>{pair_, hit->t, hit->started_inside, {}});
            return true;
        }
        // One that was put back at its last hit is a hair away. Were that a new hit, it could never slide on.
        if (hit->started_inside || !contacts_at(0, [](const Manifold<D, T>&) { return false; })) {
            // A body that rests or slides has its contacts at the end, unless it is driven in or meets something new.
            hit = hit_from_rest();
            if (!hit) return settle_from_rest(keep), true;
        }

        bool found = false;
        const T touching = nearness(hit->t);
        const auto closed = [&](T depth) {
            return margin_ > touching && depth < -touching ? depth : greater(depth, T(0));
        };
        contacts_at(hit->t, greater(margin_, touching), [&](Manifold<D, T> m) {
            m.depth = closed(m.depth);
            for (ContactPoint<D, T>& p : m.points) p.depth = closed(p.depth);
            // Thin shapes that have only just met have no side of their own to tell.
            found |= m.depth >= 0 && dot(m.normal, hit->normal) < -same_side;
            if (dot(m.normal, hit->normal) < same_side) keep(PairResult<D, T>{pair_, hit->t, false, m});
            return true;
        });
        if (!found) {
            Manifold<D, T> m = *single_contact<D, T>(Vec<D, T>(0) - hit->normal, 0, hit->point);
            m.part_b = hit->part;
            keep(PairResult<D, T>{pair_, hit->t, false, m});
        }
        return true;
    }

private:
    /// Normals within 60 degrees push the same way.
    static constexpr T same_side = T(0.5);
    /// A surface within 30 degrees of one that a body rests on is more of the same ground.
    static constexpr T same_ground = T(0.866);
    /// Parts this share of the size apart touch at a time of impact, which is found to less.
    static constexpr T touching_share = T(1e-3);

    [[nodiscard]] static RigidMotion<D> motion_of(const ColliderState<D, T>& s) {
        return {s.is_swept ? s.start : s.pose, s.pose};
    }

    /// The lesser radius. A point is given a small share of the other, and two shapes with no size get 0.
    [[nodiscard]] static T size_of(T a, T b) {
        const T size = lesser(a, b) > 0 ? lesser(a, b) : greater(a, b) * T(0.02);
        return is_finite(size) ? size : 0;
    }

    [[nodiscard]] static AnyForm<D, T> at(const AnyForm<D, T>& form, const RigidMotion<D>& motion, T t) {
        return placed(form, motion.template pose<T>(t));
    }

    /// How far a whole step at its speed at `t` takes a point of a moving frame along `normal`.
    [[nodiscard]] static double advance(const RigidMotion<D>& motion, T t, const Vec<D, T>& point,
                                        const Wide<D>& normal) {
        const auto lever = cross(Wide<D>(point) - motion.position(t), normal);
        if constexpr (D == 2) return dot(motion.way(), normal) + motion.spin().z * lever;
        else return dot(motion.way(), normal) + dot(motion.spin(), lever);
    }

    /// The widest gap at `t` that counts as touching: the time and the poses are rounded too.
    [[nodiscard]] T nearness(T t) const {
        const Wide<D> reach = absolute(motion_a_.position(t)) + absolute(motion_b_.position(t)) +
                              absolute(motion_a_.way() - motion_b_.way()) * double{t};
        return size_ * touching_share + 4 * epsilon<T> * static_cast<T>(greatest_component(reach));
    }

    bool contacts_at(T t, T gap, ContactVisitor<D, T> visit) const {
        return any_contacts(at(a_, motion_a_, t), at(b_, motion_b_, t), gap, visit);
    }

    bool contacts_at(T t, ContactVisitor<D, T> visit) const { return contacts_at(t, nearness(t), visit); }

    /// The contacts at the end of the step. With none, a true overlap at its start must still be told: a bullet may be
    /// fired from inside its target, or the target may have stepped onto it.
    template <class Keep>
    void settle_from_rest(const Keep& keep) const {
        bool has_parted = true;
        any_contacts(now_a_, now_b_, margin_, [&](const Manifold<D, T>& m) {
            keep(PairResult<D, T>{pair_, 1, false, m});
            has_parted = false;
            return true;
        });
        if (!has_parted) return;
        contacts_at(0, 0, [&](const Manifold<D, T>& m) {
            if (m.depth > nearness(0)) keep(PairResult<D, T>{pair_, 0, true, m});
            return true;
        });
    }

    /// No point of one moves farther than this from any point of the other.
    [[nodiscard]] double greatest_travel() const {
        const auto swing = [](const RigidMotion<D>& motion, const Ball<D, T>& ball) {
            return motion.angle() == 0 ? 0 : motion.angle() * double{norm(ball.center) + ball.radius};
        };
        return norm(motion_a_.way() - motion_b_.way()) + swing(motion_a_, ball_a_) + swing(motion_b_, ball_b_);
    }

    [[nodiscard]] static Hit<D, T> hit_of(const Manifold<D, T>& m, T t) {
        return {t, m.points[0].position, Vec<D, T>(0) - m.normal, t == 0, m.part_b};
    }

    /// How far the rest of the step presses a contact at `t` in. Only motion along the normal counts, so a body under
    /// gravity may slide off a ledge.
    [[nodiscard]] double closing(const Manifold<D, T>& m, T t) const {
        const Wide<D> normal(m.normal);
        double most = 0;
        for (const ContactPoint<D, T>& p : m.points)
            most = greater(advance(motion_a_, t, p.position, normal) - advance(motion_b_, t, p.position, normal), most);
        return most * (1 - double{t});
    }

    /// Whether two that were pressed together at `m` have no contact left on that side.
    [[nodiscard]] bool is_through(const AnyForm<D, T>& a, const AnyForm<D, T>& b, const Manifold<D, T>& m, T t) const {
        return any_contacts(a, b, nearness(t),
                            [&](const Manifold<D, T>& then) { return dot(then.normal, m.normal) < same_side; });
    }

    /// Whether it is pressed in by more than the size, or out of the far side.
    [[nodiscard]] bool is_driven(const Manifold<D, T>& m, T t) const {
        const double way_in = closing(m, t);
        if (way_in <= double{nearness(t)}) return false;
        if (way_in > double{size_}) return true;
        Pose<D, T> pressed = motion_a_.template pose<T>(t);
        pressed.position += m.normal * static_cast<T>(way_in);
        return is_through(placed(a_, pressed), at(b_, motion_b_, t), m, t);
    }

    /// Whether the smaller shape swings out of the far side, as a tilted plate can while its contact stays in place.
    [[nodiscard]] bool swings_through(const Manifold<D, T>& m) const {
        if (motion_a_.angle() == 0 && motion_b_.angle() == 0) return false;
        const bool is_a = ball_a_.radius <= ball_b_.radius;
        const Vec<D, T> middle = (is_a ? motion_a_ : motion_b_).template pose<T>(0) * (is_a ? ball_a_ : ball_b_).center;
        const Wide<D> normal(m.normal);
        const double height = double{dot(m.points[0].position - middle, m.normal)} * (is_a ? 1 : -1);
        const double fall = advance(motion_a_, 0, middle, normal) - advance(motion_b_, 0, middle, normal);
        if (height < 0 || fall <= greater(height - double{m.depth} / 2, double{nearness(0)})) return false;
        Pose<D, T> pressed = motion_a_.template pose<T>(1);
        const Wide<D> way = motion_a_.way() - motion_b_.way();
        pressed.position -= Vec<D, T>(way - normal * dot(way, normal));
        return is_through(placed(a_, pressed), now_b_, m, 1);
    }

    /// The hit of two that touch from the start, if there is more to tell than their contacts at the end.
    [[nodiscard]] MaybeHit<D, T> hit_from_rest() const {
        MaybeHit<D, T> hit;
        contacts_at(0, [&](const Manifold<D, T>& m) {
            if (is_driven(m, 0) || swings_through(m)) hit = hit_of(m, 0);
            return !hit;
        });
        if (!hit && !has_parts(a_) && !has_parts(b_)) return hit;

        if (motion_a_.angle() == 0 && motion_b_.angle() == 0) {
            // The normal of corners that just touch is one of many, so a cast says whether they cut deeper.
            const Vec<D, T> way(motion_a_.way() - motion_b_.way());
            MaybeHit<D, T> cast = any_sweep(at(a_, motion_a_, 0), way, at(b_, motion_b_, 0), {0, true});
            if (!cast) return cast;
            cast->point += Vec<D, T>(motion_b_.way()) * cast->t;
            if (!hit && is_driven(*single_contact<D, T>(-cast->normal, 0, cast->point), cast->t)) hit = cast;
        }
        double max_t = hit ? hit->t : 1;
        if (max_t > 0) find_obstacle(a_, b_, max_t, hit);
        return hit;
    }

    /// The hit on what is met at `t`, unless that is only the next piece of the ground or is brushed in passing.
    [[nodiscard]] MaybeHit<D, T> obstacle_at(T t) const {
        MaybeHit<D, T> hit;
        contacts_at(t, [&](const Manifold<D, T>& m) {
            const auto differs = [&](const Manifold<D, T>& rest) { return dot(rest.normal, m.normal) < same_ground; };
            if (closing(m, t) > double{nearness(t)} && (contacts_at(0, differs) || is_driven(m, t))) hit = hit_of(m, t);
            return !hit;
        });
        return hit;
    }

    /// Lowers `max_t` to the first obstacle among the pairs of parts that start apart.
    void find_obstacle(const AnyForm<D, T>& a, const AnyForm<D, T>& b, double& max_t, MaybeHit<D, T>& best) const {
        if (!has_parts(a) && !has_parts(b)) {
            const MaybeHit<D, T> met = convex_impact(a, motion_a_, b, motion_b_, max_t);
            if (!met || met->started_inside) return;
            // The foot of a ramp is a seam, and shows its slope only once the shape is some way onto it.
            const double travel = norm(motion_a_.way() - motion_b_.way());
            MaybeHit<D, T> hit = obstacle_at(met->t);
            for (const double share : {1.0 / 64, 1.0 / 4, 1.0}) {
                const double way_in = share * double{size_};
                if (hit || way_in >= travel * (max_t - double{met->t})) break;
                hit = obstacle_at(met->t + static_cast<T>(way_in / travel));
            }
            if (!hit || (best && !(hit->t < best->t))) return;
            best = hit;
            max_t = hit->t;
            return;
        }
        const bool opens_a = has_parts(a);
        const RigidMotion<D>& own = opens_a ? motion_a_ : motion_b_;
        const RigidMotion<D>& other = opens_a ? motion_b_ : motion_a_;
        const Aabb<D, T> target = turned_bounds(bounds_of(opens_a ? b : a), other);
        const auto rank = [&](const Aabb<D, T>& box) {
            return entry_time(turned_bounds(box, own), own.way() - other.way(), target);
        };
        const auto visit = [&](const Part<D, T>& part) {
            find_obstacle(opens_a ? part.form : a, opens_a ? b : part.form, max_t, best);
            return true;
        };
        walk_ranked<D, T>((opens_a ? a : b).parts, {rank, visit, max_t});
    }

    IdPair pair_;
    bool is_trigger_;
    const AnyForm<D, T>& a_;
    const AnyForm<D, T>& b_;
    const AnyForm<D, T>& now_a_;
    const AnyForm<D, T>& now_b_;
    RigidMotion<D> motion_a_;
    RigidMotion<D> motion_b_;
    T size_;
    T margin_;
    const Ball<D, T>& ball_a_;
    const Ball<D, T>& ball_b_;
};

} // namespace graze::detail
