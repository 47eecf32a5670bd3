#include "contracts.hpp"

#include <graze/query/collide.hpp>
#include <graze/query/pair_cache.hpp>
#include <graze/query/raycast.hpp>
#include <graze/query/separation.hpp>
#include <graze/query/sweep.hpp>
#include <graze/query/time_of_impact.hpp>

namespace fuzz {

namespace {

template <int D>
class Pair {
public:
    Pair(Input& in, const Specimen<D>& a, const Specimen<D>& b)
        : in_(in), a_(a), b_(b), is_valid_(validate(a.shape) && validate(b.shape)),
          is_convex_(!a.has_parts && !b.has_parts), is_solid_(!a.is_one_sided && !b.is_one_sided) {}

    void check_contacts() {
        in_.say("contacts, with margin");
        const Real margin = in_.one_in(2) ? in_.coordinate() : 0;
        const bool touch = overlaps(a_.shape, b_.shape);
        const auto contact = collide(a_.shape, b_.shape, {margin});
        const auto gap = separation(a_.shape, b_.shape);
        Real deepest = -infinity;
        for_each_contact(a_.shape, b_.shape,
                         [&](const graze::Manifold<D, Real>& m) {
                             check_manifold(in_, m);
                             deepest = std::max(deepest, m.depth);
                         },
                         {margin});
        if (!is_valid_) {
            in_.require(!touch && !contact && deepest == -infinity && gap.distance == infinity,
                        "an invalid shape touches nothing");
            // With shapes of known types, a kernel runs before their validity is looked at.
            const auto& first = graze::detail::form_of(a_.shape);
            const auto& second = graze::detail::form_of(b_.shape);
            if (is_convex_) (void)graze::detail::contact(first, second, std::max(Real(0), margin));
            if (is_convex_) (void)graze::detail::overlap(first, second);
            return;
        }
        in_.require(!contact || !std::isnan(margin), "a margin of NaN admits nothing");
        if (!in_.is_ordinary()) return;

        in_.require(deepest == (contact ? contact->depth : -infinity), "collide gives the deepest contact");
        if (gap.distance == infinity && (a_.may_be_empty || b_.may_be_empty))
            return in_.require(!touch && !contact, "a shape with no parts touches nothing");
        in_.require(std::isfinite(gap.distance) && is_unit(gap.normal) && is_finite(gap.point_a) &&
                        is_finite(gap.point_b),
                    "a separation is finite, with a unit normal", {gap.distance, length_of(gap.normal)});
        if (a_.is_endless && b_.is_endless) return;

        // Each of two answers may be off by the tolerance.
        const double slack = 2 * tolerance_of(a_, b_, std::abs(margin));
        const double distance = gap.distance;
        in_.require(touch ? distance <= slack : distance >= -slack - joint_of(a_, b_) || !is_solid_,
                    "overlaps agrees with separation", {distance, slack});
        in_.require(!contact || distance <= std::max<double>(margin, 0) + slack, "a contact is within the margin",
                    {distance, slack});
        in_.require(contact || distance >= margin - slack || !is_solid_, "what is within the margin has a contact",
                    {distance, slack});
        if (is_convex_) check_convex(gap, contact, margin, slack);
    }

    void check_ray() {
        const graze::Ray<D, Real> ray = draw_ray<D>(in_);
        const auto hit = raycast(ray, b_.shape);
        if (!validate(b_.shape) || !validate(ray)) return in_.require(!hit, "an invalid ray or target gives no hit");
        if (hit) check_hit(in_, *hit, ray.max_t);
        if (!in_.is_ordinary()) return;

        const Real t = hit ? hit->t : std::min(ray.max_t, Real(1));
        Specimen<D> tip{graze::Ball<D, Real>{ray.point_at(t), 0},
                        std::max(reach_of(ray.origin), reach_of(ray.point_at(t)))};
        tip.reach = std::max(tip.reach, b_.reach) * b_.stretch;
        check_stop(tip, b_, hit, 0, !b_.is_one_sided);
    }

    void check_sweep() {
        in_.say("sweep");
        const Vec<D> translation = in_.point<D>();
        const graze::SweepOptions<Real> options{in_.one_in(2) ? in_.length() : 0, in_.one_in(2)};
        if (options.ignore_leaving) in_.say("  ignoring what it leaves");
        const auto hit = sweep(a_.shape, translation, b_.shape, options);
        if (!is_valid_ || !is_finite(translation) || !(options.skin >= 0 && options.skin < infinity))
            return in_.require(!hit, "an invalid sweep gives no hit");
        if (hit) check_hit(in_, *hit, 1);
        if (!in_.is_ordinary() || (a_.is_endless && b_.is_endless)) return;

        Specimen<D> moved = posed(in_, a_, {translation * (hit ? hit->t : 1)});
        moved.reach = std::max<double>(moved.reach, options.skin);
        check_stop(moved, b_, hit, options.skin, is_solid_ && !options.ignore_leaving);
    }

    void check_impact() {
        in_.say("impact");
        const Pose<D> from_a = in_.pose<D>();
        const Pose<D> to_a = in_.pose<D>();
        const Pose<D> from_b = in_.pose<D>();
        const Pose<D> to_b = in_.one_in(2) ? in_.pose<D>() : from_b;
        const auto hit = time_of_impact(a_.shape, from_a, to_a, b_.shape, from_b, to_b);
        if (!is_valid_ || !validate(from_a) || !validate(to_a) || !validate(from_b) || !validate(to_b))
            return in_.require(!hit, "an invalid motion gives no hit");
        if (hit) return check_hit(in_, *hit, 1);
        if (in_.is_ordinary() && !(a_.is_endless && b_.is_endless))
            check_stop(posed(in_, a_, to_a), posed(in_, b_, to_b), hit, 0, is_solid_);
    }

private:
    using MaybeContact = std::optional<graze::Manifold<D, Real>>;

    void check_convex(const graze::Separation<D, Real>& gap, const MaybeContact& contact, Real margin, double slack) {
        const double distance = gap.distance;
        const double apart = length_of(gap.point_b - gap.point_a - gap.normal * gap.distance);
        in_.require(apart <= 2 * slack, "a separation's points are its distance apart", {apart, slack});
        check_points(gap.point_a, gap.point_b, slack);
        if (contact) {
            const auto& p = contact->points[in_.below(contact->points.size())];
            check_points(p.position + contact->normal * (p.depth / 2), p.position - contact->normal * (p.depth / 2),
                         slack);
        }
        if (distance < 0) {
            const Specimen<D> freed = posed(in_, b_, {gap.normal * -gap.distance});
            const double left = distance_of(a_, freed);
            in_.require(left >= -2 * tolerance_of(a_, freed), "moving by the depth frees two shapes",
                        {distance, left, slack});
        }

        graze::PairCache<D, Real> cache;
        in_.say("cached at");
        (void)collide(a_.shape, posed(in_, b_, in_.pose<D>()).shape, cache);
        const MaybeContact cached = collide(a_.shape, b_.shape, cache, {margin});
        if (cached) check_manifold(in_, *cached);
        if (distance < 0 && (a_.is_smooth || b_.is_smooth)) return;
        for (const MaybeContact& m : {contact, cached})
            in_.require(m ? std::abs(m->depth + distance) <= slack : distance >= margin - slack,
                        "collide agrees with separation", {m ? m->depth : 0, distance, slack});
        const double swapped = distance_of(b_, a_);
        in_.require(std::abs(swapped - distance) <= slack, "the order of two shapes does not change their distance",
                    {distance, swapped, slack});
    }

    void check_points(const Vec<D>& on_a, const Vec<D>& on_b, double slack) {
        const Specimen<D> first{graze::Ball<D, Real>{on_a, 0}, reach_of(on_a)};
        const Specimen<D> second{graze::Ball<D, Real>{on_b, 0}, reach_of(on_b)};
        const double off_a = distance_of(first, a_);
        const double off_b = distance_of(second, b_);
        in_.require(off_a <= slack + tolerance_of(first, a_) && off_b <= slack + tolerance_of(second, b_),
                    "the points of a contact or separation are on the shapes", {off_a, off_b, slack});
    }

    /// `moved` is where a cast has ended: at its hit, or with none at some place on its way.
    void check_stop(const Specimen<D>& moved, const Specimen<D>& target, const std::optional<graze::Hit<D, Real>>& hit,
                    double skin, bool stops_at_all) {
        if (!in_.is_ordinary()) return;
        const double slack = 2 * tolerance_of(moved, target);
        const double gap = distance_of(moved, target) - skin;
        in_.require(!hit || gap <= slack, "a cast hits no sooner than it touches", {hit ? hit->t : 0, gap, slack});
        // The depth in a shape with parts is that of a mended contact, which need not be the least.
        if (stops_at_all && !(hit && hit->t == 0) && (!hit || !(moved.has_parts || target.has_parts)))
            in_.require(gap >= -slack - joint_of(moved, target), "a cast hits no later than it touches",
                        {hit ? hit->t : -1, gap, slack});
    }

    Input& in_;
    const Specimen<D>& a_;
    const Specimen<D>& b_;
    bool is_valid_;
    bool is_convex_;
    bool is_solid_;
};

} // namespace

template <int D>
double distance_of(const Specimen<D>& a, const Specimen<D>& b) {
    return separation(a.shape, b.shape).distance;
}

template <int D>
void check_queries(Input& in, const Specimen<D>& a, const Specimen<D>& b) {
    Pair<D> pair(in, a, b);
    const std::size_t allocations = in.memory.allocations;
    for (int count = 0; count < 3 && (count == 0 || !in.is_spent()); ++count) {
        switch (in.below(5)) {
        case 2: pair.check_ray(); break;
        case 3: pair.check_sweep(); break;
        case 4: pair.check_impact(); break;
        default: pair.check_contacts();
        }
    }
    in.require(in.memory.allocations == allocations, "queries do not allocate");
}

template double distance_of(const Specimen<2>&, const Specimen<2>&);
template double distance_of(const Specimen<3>&, const Specimen<3>&);
template void check_queries(Input&, const Specimen<2>&, const Specimen<2>&);
template void check_queries(Input&, const Specimen<3>&, const Specimen<3>&);

} // namespace fuzz
