#pragma once

#include <graze/broad/detail/pair_sink.hpp>
#include <graze/query/collide.hpp>
#include <graze/world/detail/step/scenery.hpp>

namespace graze::detail {

/// One contact of two colliders, from the lower index to the higher. A trigger's has no manifold.
template <int D, class T>
struct PairResult {
    T t;
    /// They overlapped only as the step began, which is news only if none knew.
    bool is_parting;
    Manifold<D, T> manifold;
};

/// Tests two colliders that are not both plain. One that is not swept stands where it is now.
template <int D, class T>
class PairTest {
public:
    using Keep = CallRef<void(const PairResult<D, T>&)>;

    PairTest(const ColliderStore<D, T>& store, std::span<const Neighbour> neighbours, IdPair pair,
             const AnyForm<D, T>& form_a, const AnyForm<D, T>& form_b, Keep keep)
        : store_(store), pair_(pair), keep_(keep), a_(store[pair.low]), b_(store[pair.high]),
          margin_(a_.margin + b_.margin), form_a_(form_a), form_b_(form_b) {
        if (feels_as_scenery(store, pair.low, pair.high))
            scenery_.emplace(store, neighbours, Neighbour{pair.low, pair.high});
        if (feels_as_scenery(store, pair.high, pair.low))
            scenery_.emplace(store, neighbours, Neighbour{pair.high, pair.low});
    }

    void run() const {
        const bool is_swept = a_.is_swept || b_.is_swept;
        if (is_swept && sweep_plainly()) return;
        if (a_.is_trigger || b_.is_trigger) return sense(is_swept);
        if (is_swept) return sweep();
        (void)keep_contacts_now();
    }

private:
    /// Parts this share of the size apart touch at a time of impact, which is found to less.
    static constexpr T touching_share = T(1e-3);

    [[nodiscard]] static RigidMotion<D> motion_of(const Collider<D, T>& s) {
        return {s.is_swept ? s.start : s.pose, s.pose};
    }

    [[nodiscard]] const AnyForm<D, T>& own_form(std::uint32_t i) const {
        return store_[i].is_placed ? form_of(store_.shape(i)) : store_.kept_form(i);
    }

    [[nodiscard]] AnyForm<D, T> at(std::uint32_t i, T t) const {
        if (!store_[i].is_swept) return i == pair_.low ? form_a_ : form_b_;
        const Collider<D, T>& c = store_[i];
        if (c.start.rotation != c.pose.rotation) return placed(own_form(i), motion_of(c).template pose<T>(t));
        const Wide<D> start(c.start.position);
        return placed(own_form(i),
                      {Vec<D, T>(start + (Wide<D>(c.pose.position) - start) * double{t}), c.pose.rotation});
    }

    /// The lesser radius. A point is given a small share of the other, and two shapes with no size get 0.
    [[nodiscard]] T size() const {
        const T less = lesser(a_.ball.radius, b_.ball.radius);
        const T found = less > 0 ? less : greater(a_.ball.radius, b_.ball.radius) * T(0.02);
        return is_finite(found) ? found : 0;
    }

    /// Of two convex shapes that do not turn, one cast mostly tells all: they never come near, or they meet squarely
    /// from well apart. False if it does not.
    [[nodiscard]] bool sweep_plainly() const {
        const auto turns = [](const Collider<D, T>& c) { return c.is_swept && c.start.rotation != c.pose.rotation; };
        if (has_parts(form_a_) || has_parts(form_b_) || turns(a_) || turns(b_)) return false;
        const auto way_of = [](const Collider<D, T>& c) {
            return c.is_swept ? c.pose.position - c.start.position : Vec<D, T>(0);
        };
        const Vec<D, T> way = way_of(a_) - way_of(b_);
        const T place =
            greatest_component(greater(absolute(a_.pose.position), absolute(b_.pose.position)) + absolute(way));
        const T touching = size() * touching_share + 8 * epsilon<T> * place;
        if (!all_finite(way) || !is_finite(touching)) return false;
        const bool is_simple =
            margin_ == 0 && !scenery_ && !a_.is_one_way && !b_.is_one_way && !a_.is_trigger && !b_.is_trigger;
        const T skin = is_simple ? 0 : margin_ + 4 * touching;
        const auto at_start = [&](std::uint32_t i) { return placed(own_form(i), store_[i].start); };
        LevelHit<D, T> found{convex_sweep(a_.is_swept ? at_start(pair_.low) : form_a_, way,
                                          b_.is_swept ? at_start(pair_.high) : form_b_, {skin})};
        if (!found.hit) return true;
        const T closing = -dot(found.hit->normal, way);
        if (!is_simple || !(closing * found.hit->t > 4 * touching && closing > norm(way) / 16)) return false;
        found.hit->point += way_of(b_) * found.hit->t;
        keep_contacts_of(found, touching);
        return true;
    }

    void contacts(const AnyForm<D, T>& a, const AnyForm<D, T>& b, T gap, ContactVisitor<D, T> visit) const {
        const CollideOptions<T> options{gap, a_.merges || b_.merges};
        if (!scenery_) return (void)any_contacts(a, b, options, visit);
        const bool body_is_a = scenery_->focus().body == pair_.low;
        const AnyForm<D, T>& body = body_is_a ? a : b;
        colliders_contacts<D, T>(*scenery_, body, options, scenery_->focus().scenery,
                                 [&](Manifold<D, T>& m, std::uint32_t) {
                                     if (body_is_a) flip(m);
                                     return visit(m);
                                 });
    }

    /// Whether there were any.
    [[nodiscard]] bool keep_contacts_now() const {
        bool found = false;
        contacts(form_a_, form_b_, margin_, [&](const Manifold<D, T>& m) {
            keep_({1, false, m});
            return found = true;
        });
        return found;
    }

    void sense(bool is_swept) const {
        const bool overlaps = any_overlap(form_a_, form_b_);
        // Most of what a trigger holds stays in it, and a sweep from inside would find its depth for nothing.
        if (is_swept && !(overlaps && any_overlap(at(pair_.low, 0), at(pair_.high, 0)))) {
            const MaybeHit<D, T> hit =
                any_impact<D, T>({own_form(pair_.low), motion_of(a_)}, {own_form(pair_.high), motion_of(b_)}, {}).hit;
            if (hit && !(hit->started_inside && overlaps)) return keep_({hit->t, hit->started_inside, {}});
        }
        if (overlaps) keep_({1, false, {}});
    }

    /// The hit's normal is that of `b`.
    [[nodiscard]] LevelHit<D, T> impact(const RigidMotion<D>& motion_a, const RigidMotion<D>& motion_b) const {
        const CastRules<D, T> rules{{0, true}, greater(size(), smallest<T>)};
        const Mover<D, T> a{own_form(pair_.low), motion_a, {store_.one_way(pair_.low), T(platform_facing)}};
        const Mover<D, T> b{own_form(pair_.high), motion_b, {store_.one_way(pair_.high), T(platform_facing)}};
        if (!scenery_) return any_impact(a, b, rules);
        const bool body_is_a = scenery_->focus().body == pair_.low;
        LevelHit<D, T> found = level_impact<D, T>(body_is_a ? a : b, *scenery_, {Pose<D, T>{}, Pose<D, T>{}}, rules);
        if (found.hit && !body_is_a) found.turn_round(0);
        return found;
    }

    void sweep() const {
        const RigidMotion<D> motion_a = motion_of(a_);
        const RigidMotion<D> motion_b = motion_of(b_);
        const auto swing = [](const RigidMotion<D>& motion, const Ball<D, T>& ball) {
            return motion.angle() == 0 ? 0 : motion.angle() * double{norm(ball.center) + ball.radius};
        };
        const Wide<D> way = motion_a.way() - motion_b.way();
        const bool is_within_margin =
            margin_ > 0 && norm(way) + swing(motion_a, a_.ball) + swing(motion_b, b_.ball) <= double{margin_};
        const LevelHit<D, T> found = is_within_margin ? LevelHit<D, T>{} : impact(motion_a, motion_b);

        // The time and the poses are rounded too.
        const T t = found.hit ? found.hit->t : 0;
        const Wide<D> reach =
            absolute(motion_a.position(t)) + absolute(motion_b.position(t)) + absolute(way) * double{t};
        const T touching = size() * touching_share + 4 * epsilon<T> * static_cast<T>(greatest_component(reach));
        if (found.hit) return keep_contacts_of(found, touching);
        if (keep_contacts_now() || !found.was_touching) return;
        // An overlap that ends must still be told: a bullet may be fired from inside its target.
        contacts(at(pair_.low, 0), at(pair_.high, 0), 0, [&](const Manifold<D, T>& m) {
            if (m.depth > touching) keep_({0, true, m});
            return true;
        });
    }

    void keep_contacts_of(const LevelHit<D, T>& found, T touching) const {
        const Hit<D, T>& hit = *found.hit;
        const AnyForm<D, T> a = at(pair_.low, hit.t);
        const AnyForm<D, T> b = at(pair_.high, hit.t);
        // The foot of a ramp has no contact of its own yet, and thin shapes that have only just met have no side.
        const T agreeing = has_parts(a) || has_parts(b) || scenery_ ? T(0.99) : T(0.5);
        bool is_told = false;
        const auto closed = [&](T depth) {
            return margin_ > touching && depth < -touching ? depth : greater(depth, T(0));
        };
        contacts(a, b, greater(margin_, touching), [&](Manifold<D, T> m) {
            m.depth = closed(m.depth);
            for (ContactPoint<D, T>& p : m.points) p.depth = closed(p.depth);
            is_told |= m.depth >= 0 && dot(m.normal, hit.normal) < -agreeing;
            if (dot(m.normal, hit.normal) < T(0.5) || found.was_touching) keep_({hit.t, false, m});
            return true;
        });
        if (is_told) return;
        Manifold<D, T> m = *single_contact<D, T>(Vec<D, T>(0) - hit.normal, 0, hit.point);
        m.part_a = found.piece;
        m.part_b = hit.part;
        keep_({hit.t, false, m});
    }

    const ColliderStore<D, T>& store_;
    IdPair pair_;
    Keep keep_;
    const Collider<D, T>& a_;
    const Collider<D, T>& b_;
    T margin_;
    const AnyForm<D, T>& form_a_;
    const AnyForm<D, T>& form_b_;
    std::optional<Scenery<D, T>> scenery_;
};

} // namespace graze::detail
