#pragma once

#include <graze/narrow/detail/gjk/bundle.hpp>
#include <graze/narrow/detail/gjk/flat_side.hpp>

// GJK and EPA see a rim as a polygon of ever more corners, and gain about a bit with each. This search knows the
// rim's curvature, and so doubles its digits. It is local, so it proves its answer or gives up.

namespace graze::detail {

/// Finds the normal of a cylinder or cone and another core that is one too, or has vertices.
///
/// The depth along a normal is the greatest of a few smooth terms, one for each pair of a vertex or rim of `a` with one
/// of `b`. Each step turns the normal to the least of their second-order model: sequential quadratic programming, with
/// damping as in Levenberg and Marquardt's method.
template <class T>
class RimSearch {
public:
    [[nodiscard]] GRAZE_DETAIL_OUTLINE GRAZE_DETAIL_FLATTEN static ShortCut
    find(const MinkowskiDifference<3, T>& shapes, double limit, ClosestPoints<3>& out) {
        return RimSearch(shapes, limit).run(out);
    }

private:
    static constexpr int step_limit = 12;
    /// Of the witnesses' miss. It holds a step to about a radian where nothing curves.
    static constexpr double damping_share = 0.7;

    using L = Packed<double>;

    /// One core, as seen from the present normal.
    struct Side {
        const ConvexProxy<3, T>& core;
        bool has_rim;
        RoundSolid solid;
        RimOrVertex top;      ///< The farthest.
        Wide<3> radial{0};    ///< From a rim's centre to its farthest point.
        Wide<3> tangent{0};   ///< Of the rim there, and as long.
        double per_reach = 0; ///< One over how far the rim reaches beyond its centre.

        explicit Side(const ConvexProxy<3, T>& m) : core(m), has_rim(has_cap(m)) {}

        GRAZE_DETAIL_INLINE void look(const Wide<3>& direction, double length) {
            if (!has_rim) {
                top = {core.inlined_support(direction).point, 0};
                return;
            }
            const Wide<3> local = core.linear.transposed_times(direction);
            const double reach = root(local.x * local.x + local.y * local.y + smallest<double>);
            const double scale = 1 / reach;
            per_reach = scale * length;
            radial = (core.linear.column[0] * local.x + core.linear.column[1] * local.y) * scale;
            tangent = (core.linear.column[1] * local.x - core.linear.column[0] * local.y) * scale;
            const auto apex = static_cast<double>(local.z > reach);
            const bool is_cone = core.source == Source::cone;
            top = {core.position + core.linear.column[2] * (is_cone ? apex : std::copysign(1.0, local.z)),
                   is_cone ? 1 - apex : 1};
        }

        [[nodiscard]] GRAZE_DETAIL_INLINE Wide<3> point() const { return top.point + radial * top.rim; }
    };

    RimSearch(const MinkowskiDifference<3, T>& shapes, double limit)
        : shapes_(shapes), limit_(limit), clear_(well_over(shapes, limit)), a_(shapes.a), b_(shapes.b) {}

    GRAZE_DETAIL_INLINE ShortCut run(ClosestPoints<3>& out) {
        const auto is_known = [&](Side& side) GRAZE_DETAIL_LAMBDA {
            return side.has_rim ? side.solid.set(side.core, shapes_.tolerance) : side.core.has_vertices();
        };
        if (!is_known(a_) || !is_known(b_)) return ShortCut::unknown;
        look(shapes_.first_heading());
        if (!(dot(b_.point() - a_.point(), normal_) <= clear_)) return beyond(out);
        if (const ShortCut flat = at_flat_side(shapes_, limit_, out); flat != ShortCut::unknown) return flat;
        // No turning of the normal ends on a cap, where the rim's curvature has no bound.
        for (const Side* side : {&a_, &b_}) {
            if (!side->has_rim) continue;
            const ShortCut cap = at_cap(side->solid, side == &a_ ? b_.core : a_.core, clear_, shapes_.tiny, out);
            if (cap == ShortCut::unknown) continue;
            if (side == &b_) reverse(cap, out);
            return cap;
        }
        return descend(out);
    }

    GRAZE_DETAIL_INLINE ShortCut beyond(ClosestPoints<3>& out) const {
        out.normal = normal_;
        return ShortCut::beyond;
    }

    /// Takes a normal of any length.
    GRAZE_DETAIL_OUTLINE GRAZE_DETAIL_FLATTEN void look(const Wide<3>& direction) {
        const double length = norm(direction);
        a_.look(direction, length);
        b_.look(-direction, length);
        normal_ = direction * (1 / length);
        axes_across(normal_, x_, y_);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Wide<2> across(const Wide<3>& v) const { return {dot(v, x_), dot(v, y_)}; }

    GRAZE_DETAIL_INLINE ShortCut descend(ClosestPoints<3>& out) {
        Bundle of_a(a_.top);
        Bundle of_b(b_.top);
        // The shares of the witnesses that are on rims.
        double rim_a = a_.top.rim;
        double rim_b = b_.top.rim;
        // How far the witnesses are from lying along the normal.
        double miss = norm(across(a_.point() - b_.point()));
        for (int step = 0; step < step_limit; ++step) {
            const Wide<3> top = a_.point() - b_.point();
            const double depth = dot(top, normal_);
            if (!(-depth <= clear_)) return beyond(out);
            if (greater(a_.per_reach, b_.per_reach) * shapes_.size > 1e4) return ShortCut::unknown;

            Quadric bend{0, 0, 0};
            if (a_.has_rim) bend.add(across(a_.tangent), rim_a * a_.per_reach);
            if (b_.has_rim) bend.add(across(b_.tangent), rim_b * b_.per_reach);
            // Turning a unit normal shortens it, which takes the depth off the curvature. Some must be left.
            const double sunk = greater(depth, 0.0);
            const double relief = a_.has_rim && b_.has_rim
                                      ? lesser(sunk, 0.75 * bend.determinant() / (bend.xx + bend.yy + smallest<double>))
                                      : 0;
            const double damping = greater(greater(-depth, damping_share * miss), 1e-3 * shapes_.size);
            bend.xx += damping - relief;
            bend.yy += damping - relief;

            const Bundle ways_a = of_a.from(a_.top, a_.radial);
            const Bundle ways_b = of_b.from(b_.top, b_.radial);
            Bundle edges = ways_a;
            edges.x = edges.x - ways_b.x;
            edges.y = edges.y - ways_b.y;
            edges.z = edges.z - ways_b.z;
            const L x = edges.along(x_);
            const L y = edges.along(y_);
            const L drop = edges.along(normal_);
            const L weights = dual_weights(bend, across(top), x, y, drop);
            const auto mean = [&](L values) GRAZE_DETAIL_LAMBDA { return dot(values, weights).first(); };
            const Wide<2> crease(mean(x), mean(y));
            const Wide<2> slope = across(top) + crease;
            if (a_.core.source == Source::cone) rim_a = a_.top.rim + mean(ways_a.rim);
            if (b_.core.source == Source::cone) rim_b = b_.top.rim + mean(ways_b.rim);
            miss = norm(slope);
            if (norm_squared(slope) <= squared(shapes_.tolerance) && -mean(drop) <= shapes_.tolerance) {
                const auto witness = [&](const Side& side, const Bundle& ways) GRAZE_DETAIL_LAMBDA {
                    return side.point() + Wide<3>(mean(ways.x), mean(ways.y), mean(ways.z));
                };
                out = {-depth, normal_, witness(a_, ways_a), witness(b_, ways_b)};
                const bool is_sure = depth <= shapes_.tolerance || is_least(ways_a, ways_b, weights, out);
                return is_sure ? ShortCut::found : ShortCut::unknown;
            }

            const double per_determinant = -1 / bend.determinant();
            Wide<2> turn = bend.undo(slope) * per_determinant;
            const unsigned used = (weights > 0.0).bits();
            // Along a single crease only the curvature that way counts, and the rest of the depth can come off it.
            const Wide<2> free = perpendicular(crease);
            const double span = norm_squared(free);
            const double curve = dot(crease, bend.undo(crease));
            const double off = lesser((sunk - relief) * span, 0.75 * (curve - damping * span));
            turn += free *
                    (dot(turn, free) * (off * std::has_single_bit(used) / (span * (curve - off) + smallest<double>)));

            const auto place = L::of(0.0, 1.0, 2.0, 3.0) == static_cast<double>(std::countr_one(used));
            of_a.put(place, a_.top);
            of_b.put(place, b_.top);
            // The model of a rim holds only on this side of its axis.
            const Wide<3> way = x_ * turn.x + y_ * turn.y;
            const double overshoot =
                greater(-dot(way, a_.radial) * (rim_a * a_.per_reach), dot(way, b_.radial) * (rim_b * b_.per_reach));
            look(normal_ * greater(greater(1.25 * overshoot, norm_squared(turn)), 1.0) + way);
        }
        return ShortCut::unknown;
    }

    /// Whether no other normal has less depth.
    ///
    /// Turning the normal by an angle w takes `depth * (1 - cos w)` off the witnesses' depth. But the edges and faces
    /// around them rise with `sin w`, and the rims with its square. That must make up for it, out to the angle past
    /// which a ball within the difference is deep enough by itself.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_least(const Bundle& ways_a, const Bundle& ways_b, L weights,
                                                    const ClosestPoints<3>& found) const {
        const double depth = -found.distance;
        Wide<3> center_a = found.on_a;
        Wide<3> center_b = found.on_b;
        const double spare = (a_.has_rim ? a_.solid.inner_ball(found.on_a, center_a) : 0) +
                             (b_.has_rim ? b_.solid.inner_ball(found.on_b, center_b) : 0) - depth;
        const Wide<3> between = center_b - center_a;
        const double distance_squared = norm_squared(between);
        const double ahead = dot(between, normal_);
        if (!(spare > 0 && ahead > 0)) return false;
        const double cosine = clamped(
            (spare * ahead - root(greater(distance_squared - squared(spare), 0.0) * norm_squared(across(between)))) /
                distance_squared,
            -1.0, 0.99);
        const double half_cotangent = root((1 + cosine) / (1 - cosine));

        Quadric rise{-depth, 0, -depth};
        // The farthest corner takes the fourth lane.
        const auto is_top = L::of(0.0, 0.0, 0.0, 1.0) > 0.0;
        weights = select(is_top, L(1) - dot(weights, L(1)), weights);
        const auto add = [&](const Side& side, const Bundle& ways) GRAZE_DETAIL_LAMBDA {
            const auto about_mean = [&](L values) GRAZE_DETAIL_LAMBDA {
                values = select(is_top, L(0), values);
                return values - dot(values, weights);
            };
            const L x = about_mean(ways.along(x_));
            const L y = about_mean(ways.along(y_));
            const double reach = root(select(weights > 0.0, x * x + y * y, L(0)).greatest().first() + smallest<double>);
            // A cone's rim and its apex do not rise together, so each gets a share.
            const double on_rim = side.top.rim + dot(select(is_top, L(0), ways.rim), weights).first();
            // The highest of some points is above their mean by their variance over their reach (Bhatia and Davis).
            const double scale = (side.core.source == Source::cone ? 1 - on_rim : 1) * half_cotangent / reach;
            rise.xx += dot(x * x, weights).first() * scale;
            rise.xy += dot(x * y, weights).first() * scale;
            rise.yy += dot(y * y, weights).first() * scale;
            if (side.has_rim)
                rise.add(across(side.tangent), squared(on_rim) * (1 + cosine) / (2 * side.solid.radius()));
        };
        add(a_, ways_a);
        add(b_, ways_b);
        return rise.xx > 0 && rise.determinant() > 0;
    }

    const MinkowskiDifference<3, T>& shapes_;
    double limit_;
    double clear_; ///< Well over the limit.
    Side a_;
    Side b_;
    Wide<3> normal_;
    Wide<3> x_;
    Wide<3> y_;
};

/// The short cuts for two cores of which at least one is a cylinder or cone.
template <class T>
[[nodiscard]] GRAZE_DETAIL_INLINE ShortCut at_round_solid(const MinkowskiDifference<3, T>& shapes, double limit,
                                                          ClosestPoints<3>& out) {
    if (const bool is_a = shapes.b.source == Source::point; is_a || shapes.a.source == Source::point) {
        RoundSolid solid;
        if (!solid.set(is_a ? shapes.a : shapes.b, shapes.tolerance)) return ShortCut::unknown;
        out = solid.nearest((is_a ? shapes.b : shapes.a).position);
        if (!is_a) out = reversed(out);
        return ShortCut::found;
    }
    // A radius of this share of the size keeps the cores so far apart that GJK is the quicker.
    constexpr double wide_share = 0.3;
    return shapes.radius > wide_share * shapes.size ? ShortCut::unknown : RimSearch<T>::find(shapes, limit, out);
}

} // namespace graze::detail
