#pragma once

#include <graze/composite/detail/mesh/ray_triangle.hpp>
#include <graze/composite/detail/mesh/tree.hpp>
#include <graze/shapes/detail/forms/parts.hpp>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// Casts a ray through a mesh's tree. The tests in lanes allow for their own rounding and only rule out; `TriangleRay`
/// decides the rest. Distances are along the axis on which the ray moves fastest, so the direction's length is moot.
template <class T>
class MeshRay {
public:
    GRAZE_DETAIL_INLINE MeshRay(const Ray<3, T>& ray, const Aabb<3, T>& bounds) : exact_(ray), max_t_(ray.max_t) {
        const Four origin = Four::of(ray.origin.x, ray.origin.y, ray.origin.z, T(0));
        const Four way = Four::of(ray.direction.x, ray.direction.y, ray.direction.z, T(0));
        const Four backward = sign_bit(way);
        const T range = greater(greatest_component(greater(absolute(bounds.min), absolute(bounds.max))),
                                greatest_component(absolute(ray.origin)));
        // A ray along an axis is tilted by less than the padding, which avoids the product of zero and infinity.
        const Four fastest = absolute(way).greatest();
        const Four speed = select(fastest > T(0), fastest, T(1));
        const Four inverse = lesser(speed / absolute(way), Four(static_cast<T>(1 / epsilon<double>))) | backward;
        const Four padding =
            (absolute(origin) * epsilon<T> + range * static_cast<T>(8 * TriangleRay<T>::rounding)) | backward;
        const unsigned flipped = (inverse < T(0)).bits();
        enter_.set(origin + padding, inverse * static_cast<T>(1 - rounding), flipped);
        leave_.set(origin - padding, inverse * static_cast<T>(1 + rounding), ~flipped);
        for (int k = 0; k < 3; ++k) origin_[k] = component(ray.origin, exact_.axis(k));
        slope_[0] = static_cast<T>(exact_.slope().x);
        slope_[1] = static_cast<T>(exact_.slope().y);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool cast(const MeshTree<T>& tree, bool front_only, SurfaceHit<3, T>& hit) {
        T limit = distance_at(max_t_);
        const auto rank_children = [&](TreeLink link, T* distances) GRAZE_DETAIL_LAMBDA {
            return boxes_hit(tree.nodes[link.node()], limit, distances);
        };
        nearest_first(tree, tree.root, limit, rank_children, [&](TreeLink link) GRAZE_DETAIL_LAMBDA {
            if (!try_leaf(tree.leaf(link), front_only)) return true;
            limit = distance_at(max_t_);
            return max_t_ != 0;
        });
        if (best_leaf_.count == 0) return false;
        hit = {max_t_, exact_.normal(best_leaf_.triangle(best_lane_), max_t_), {0, best_leaf_.index(best_lane_)}};
        return true;
    }

private:
    using Four = Lanes<T, 4>;
    using Eight = Lanes<T, 8>;
    /// Of a few operations, relative to their result.
    static constexpr double rounding = 4 * double{epsilon<T>};

    /// How the ray meets three sides of a box, one an axis.
    struct Sides {
        Eight origin[3];
        Eight inverse[3];
        std::size_t row[3];

        /// Bit k of `upper` picks the greater side on axis k.
        GRAZE_DETAIL_INLINE void set(Four origins, Four inverses, unsigned upper) {
            T numbers[2][4];
            origins.store(numbers[0]);
            inverses.store(numbers[1]);
            for (unsigned k = 0; k < 3; ++k) {
                origin[k] = numbers[0][k];
                inverse[k] = numbers[1][k];
                row[k] = k + 3 * (upper >> k & 1);
            }
        }

        [[nodiscard]] GRAZE_DETAIL_INLINE Eight distance(const TreeNode<3, T>& node, int k) const {
            return (Eight::load(node.sides[row[k]]) - origin[k]) * inverse[k];
        }
    };

    [[nodiscard]] GRAZE_DETAIL_INLINE T distance_at(T t) const {
        const double distance = double{lesser(t, largest<T>)} * exact_.speed() * (1 + rounding);
        return static_cast<T>(lesser(distance, double{largest<T>}));
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned boxes_hit(const TreeNode<3, T>& node, T limit, T* distances) const {
        const Eight enter = greater(greater(enter_.distance(node, 0), enter_.distance(node, 1)),
                                    greater(enter_.distance(node, 2), Eight(0)));
        const Eight leave = lesser(lesser(leave_.distance(node, 0), leave_.distance(node, 1)),
                                   lesser(leave_.distance(node, 2), Eight(limit)));
        enter.store(distances);
        return (enter <= leave).bits();
    }

    /// A bit for each of eight triangles that the ray's line surely misses.
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned missed(const MeshLeaf<T>& leaf, std::uint32_t first) const {
        Eight x[3];
        Eight y[3];
        Eight width(0);
        Eight depth(0);
        const auto shear = [&](int corner) GRAZE_DETAIL_LAMBDA {
            const Eight z = leaf.load(3 * corner + exact_.axis(2), first) - origin_[2];
            x[corner] = leaf.load(3 * corner + exact_.axis(0), first) - origin_[0] - z * slope_[0];
            y[corner] = leaf.load(3 * corner + exact_.axis(1), first) - origin_[1] - z * slope_[1];
            width = greater(greater(absolute(x[corner]), absolute(y[corner])), width);
            depth = greater(absolute(z), depth);
        };
        shear(0);
        shear(1);
        shear(2);
        const Eight slack = (width + depth) * static_cast<T>(rounding + TriangleRay<T>::rounding);
        const Eight error = slack * T(4) * (width + slack) + smallest<T>;
        const Eight u = x[1] * y[2] - y[1] * x[2];
        const Eight v = x[2] * y[0] - y[2] * x[0];
        const Eight w = x[0] * y[1] - y[0] * x[1];
        return ((lesser(lesser(u, v), w) < -error) & (greater(greater(u, v), w) > error)).bits();
    }

    /// Whether it holds a hit that is the best so far.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool try_leaf(const MeshLeaf<T>& leaf, bool front_only) {
        bool improved = false;
        for (std::uint32_t first = 0; first < leaf.count; first += 8) {
            for (unsigned lanes = leaf.used(first) & ~missed(leaf, first); lanes != 0; lanes &= lanes - 1) {
                const std::uint32_t lane = first + static_cast<std::uint32_t>(std::countr_zero(lanes));
                const std::optional<T> t = exact_.hit(leaf.triangle(lane), max_t_, front_only);
                if (!t || (best_leaf_.count != 0 && !(*t < max_t_))) continue;
                max_t_ = *t;
                best_leaf_ = leaf;
                best_lane_ = lane;
                improved = true;
            }
        }
        return improved;
    }

    TriangleRay<T> exact_;
    Sides enter_;
    Sides leave_;
    T origin_[3]{}; ///< In the order of the sheared axes.
    T slope_[2]{};
    T max_t_;
    MeshLeaf<T> best_leaf_{nullptr, 0};
    std::uint32_t best_lane_ = 0;
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
