#pragma once

#include <graze/composite/detail/mesh/ray_triangle.hpp>
#include <graze/composite/detail/mesh/tree.hpp>
#include <graze/composite/detail/tree/nearest_in_lanes.hpp>
#include <graze/core/detail/simd/packed.hpp>
#include <graze/shapes/detail/forms/parts.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// Casts a valid ray through a mesh's tree. The tests in lanes allow for their own rounding. A triangle that they show
/// to be pierced needs only its plane, and `TriangleRay` decides whatever is in doubt.
///
/// Distances are along the axis on which the ray moves fastest, so the direction's length is moot.
template <class T>
class MeshRay {
public:
    GRAZE_DETAIL_INLINE MeshRay(const Ray<3, T>& ray, bool front_only, SurfaceHit<3, T>& hit)
        : ray_(ray), hit_(hit), front_only_(front_only) {}

    /// Writes the hit only if there is one.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool cast(const MeshTree<T>& tree, const Aabb<3, T>& bounds) {
        const Four origin = pack(ray_.origin);
        const Four way = pack(ray_.direction);
        const Four backward = sign_bit(way);
        const Four fastest = absolute(way).greatest();
        const Four speed = select(fastest > T(0), fastest, T(1));
        // A ray along an axis is tilted by less than the padding, which avoids the product of zero and infinity.
        const Four inverse = lesser(speed / absolute(way), Four(static_cast<T>(1 / epsilon<double>))) | backward;
        const Four range =
            greater(greater(absolute(pack(bounds.min)), absolute(pack(bounds.max))), absolute(origin)).greatest();
        const Four padding =
            (absolute(origin) * epsilon<T> + range * static_cast<T>(8 * TriangleRay<T>::rounding)) | backward;
        const unsigned flipped = ((speed | backward) < T(0)).bits();
        const Sides enter(origin + padding, -inverse, flipped);
        const Sides leave(origin - padding, -inverse, ~flipped);

        set_shear(origin, way, speed | backward, std::countr_zero((absolute(way) == fastest).bits() | 4));
        speed_ = fastest.first();
        shorten(lesser(ray_.max_t, largest<T>));

        const auto rank_children = [&](const TreeNode<3, T>& node) GRAZE_DETAIL_LAMBDA {
            const Eight first = greater(greater(enter.distance(node, 0), enter.distance(node, 1)),
                                        greater(enter.distance(node, 2), Eight(0))) *
                                static_cast<T>(1 - 2 * rounding);
            const Eight last = lesser(lesser(leave.distance(node, 0), leave.distance(node, 1)),
                                      lesser(leave.distance(node, 2), Eight(limit_)));
            return RankedLanes<T>{first, first <= last};
        };
        nearest_in_lanes(tree, limit_, rank_children, [&](TreeLink link) GRAZE_DETAIL_LAMBDA {
            try_leaf(tree.leaf(link));
            return max_t_ != 0 || !found_;
        });
        return found_;
    }

private:
    using Four = Lanes<T, 4>;
    using Eight = Lanes<T, 8>;
    /// Of a few operations, relative to their result.
    static constexpr double rounding = 4 * double{epsilon<T>};

    /// How the ray meets three sides of a box, one an axis.
    struct Sides {
        Eight origin[3];
        Eight minus_inverse[3];
        std::size_t row[3];

        /// Bit k of `upper` picks the greater side on axis k.
        GRAZE_DETAIL_INLINE Sides(Four origins, Four minus_inverses, unsigned upper) {
            T numbers[2][4];
            origins.store(numbers[0]);
            minus_inverses.store(numbers[1]);
            for (unsigned k = 0; k < 3; ++k) {
                origin[k] = numbers[0][k];
                minus_inverse[k] = numbers[1][k];
                row[k] = k + 3 * (upper >> k & 1);
            }
        }

        [[nodiscard]] GRAZE_DETAIL_INLINE Eight distance(const TreeNode<3, T>& node, int k) const {
            return (origin[k] - Eight::load(node.sides[row[k]])) * minus_inverse[k];
        }
    };

    /// A bit for each triangle that the ray's line surely misses, and for each that it surely passes through.
    struct Verdicts {
        unsigned missed;
        unsigned pierced;
    };

    /// The frame is that of `TriangleRay`. Lane `z` of `along` is the direction's, or 1 if that is zero.
    GRAZE_DETAIL_INLINE void set_shear(Four origin, Four way, Four along, int z) {
        T numbers[2][4];
        origin.store(numbers[0]);
        along.store(numbers[1]);
        (way / numbers[1][z]).store(numbers[1]);
        axes_[2] = static_cast<std::size_t>(z);
        axes_[0] = 1U << z & 3;
        axes_[1] = 1U << axes_[0] & 3;
        for (int k = 0; k < 3; ++k) origin_[k] = numbers[0][axes_[k]];
        for (int k = 0; k < 2; ++k) slope_[k] = numbers[1][axes_[k]];
    }

    GRAZE_DETAIL_INLINE void shorten(T t) {
        max_t_ = t;
        limit_ = static_cast<T>(lesser(double{t} * (speed_ * (1 + rounding)), double{largest<T>}));
    }

    /// Of the eight triangles from `first` on.
    [[nodiscard]] GRAZE_DETAIL_INLINE Verdicts sift(const MeshLeaf<T>& leaf, std::size_t first) const {
        const std::size_t count = leaf.count;
        Eight x[3];
        Eight y[3];
        Eight z[3];
        const auto shear = [&](std::size_t corner) GRAZE_DETAIL_LAMBDA {
            const auto offset = [&](int k) GRAZE_DETAIL_LAMBDA {
                return Eight(origin_[k]) - Eight::load(leaf.numbers + first + axes_[k] * count + corner * 3 * count);
            };
            z[corner] = offset(2);
            x[corner] = offset(0) - z[corner] * slope_[0];
            y[corner] = offset(1) - z[corner] * slope_[1];
        };
        shear(0);
        shear(1);
        shear(2);
        const auto extent = [](const Eight* v) GRAZE_DETAIL_LAMBDA {
            return greater(greater(absolute(v[0]), absolute(v[1])), absolute(v[2]));
        };
        constexpr auto share = static_cast<T>(rounding + TriangleRay<T>::rounding);
        const Eight width = greater(extent(x), extent(y));
        const Eight reach = width + extent(z);
        // In this order the error overflows before any weight does, and then nothing is sure.
        const Eight error = reach * (reach * share + width) * (4 * share) + smallest<T>;
        const Eight u = x[1] * y[2] - y[1] * x[2];
        const Eight v = x[2] * y[0] - y[2] * x[0];
        const Eight w = x[0] * y[1] - y[0] * x[1];
        const Eight least = lesser(lesser(u, v), w);
        const Eight most = greater(greater(u, v), w);
        return {(lesser(-least, most) > error).bits(), (greater(least, -most) > error).bits()};
    }

    GRAZE_DETAIL_INLINE
    void try_leaf(MeshLeaf<T> leaf) {
        Verdicts verdicts = sift(leaf, 0);
        if (leaf.count > 8) [[unlikely]] {
            const Verdicts more = sift(leaf, 8);
            verdicts = {verdicts.missed | more.missed << 8, verdicts.pierced | more.pierced << 8};
        }
        for (unsigned lanes = ~verdicts.missed & ((1U << leaf.count) - 1); lanes != 0; lanes &= lanes - 1) {
            const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
            if ((verdicts.pierced >> lane & 1) == 0 || !try_plane(leaf, lane)) [[unlikely]]
                try_exactly(leaf, lane);
        }
    }

    /// For a triangle that is pierced. False if it is almost edge on, or is met too near the origin to tell.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool try_plane(const MeshLeaf<T>& leaf, std::uint32_t lane) {
        constexpr double edge_on = TriangleRay<T>::edge_on;
        const Triangle<3, T> triangle = leaf.triangle(lane);
        const Wide<3> a(triangle.a);
        const Wide<3> ab = Wide<3>(triangle.b) - a;
        const Wide<3> ac = Wide<3>(triangle.c) - a;
        const Wide<3> ahead = a - Wide<3>(ray_.origin);
        const Wide<3> face = cross(ab, ac);
        const double closing = dot(face, Wide<3>(ray_.direction));
        const double volume = dot(face, ahead);
        const double size = greatest_component(greater(absolute(ab), absolute(ac)));
        const bool is_steep = std::abs(closing) > edge_on * size * size * speed_ + smallest<double>;
        if (!(is_steep && std::abs(volume) > smallest<double> && std::abs(volume) < largest<double>)) return false;

        const double t = volume / closing;
        const double slack = TriangleRay<T>::rounding * (size + greatest_component(absolute(ahead)));
        if (!(std::abs(t) * speed_ > slack * (1 / edge_on))) return false;
        if (t < 0 || (front_only_ && closing > 0)) return true;
        const std::optional<T> kept = TriangleRay<T>::within(t, max_t_, slack / speed_);
        if (is_better(kept)) record({*kept, Vec<3, T>(face * (-speed_ / closing) + 0.0), {0, leaf.index(lane)}});
        return true;
    }

    GRAZE_DETAIL_OUTLINE void try_exactly(MeshLeaf<T> leaf, std::uint32_t lane) {
        const TriangleRay<T> exact(ray_);
        const Triangle<3, T> triangle = leaf.triangle(lane);
        const std::optional<T> t = exact.hit(triangle, max_t_, front_only_);
        if (is_better(t)) record({*t, exact.normal(triangle, *t), {0, leaf.index(lane)}});
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_better(const std::optional<T>& t) const {
        return t && (!found_ || *t < max_t_);
    }

    GRAZE_DETAIL_INLINE void record(const SurfaceHit<3, T>& hit) {
        hit_ = hit;
        found_ = true;
        shorten(hit.t);
    }

    const Ray<3, T>& ray_;
    SurfaceHit<3, T>& hit_;
    std::size_t axes_[3]; ///< Those of space that serve as x, y and z.
    T origin_[3];         ///< On those axes.
    T slope_[2];
    T limit_; ///< `max_t_` as a distance, rounded up.
    T max_t_;
    double speed_;
    bool front_only_;
    bool found_ = false;
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
