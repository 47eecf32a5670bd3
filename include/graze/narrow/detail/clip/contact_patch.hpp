#pragma once

#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/manifold.hpp>
#include <graze/narrow/detail/clip/point_choice.hpp>

namespace graze::detail {

/// A point within this share of the smaller shape's or side's width from a vertex is named for it, whichever edges
/// made it. So sides that are flush keep their ids, though rounding decides which one cuts the other.
inline constexpr double naming_share = 1e-3;

/// The deepest point stands for a clipped one within this share of the smaller shape's size: a chord falls short of
/// its rim by about as much.
inline constexpr double witness_share = 0.08;

/// Points nearer than this share of the smaller shape's size are one contact.
inline constexpr double merge_share = 2e-4;

/// Depths within this share of the smaller shape's size are equal.
template <class T>
inline constexpr T level_share = static_cast<T>(sizeof(T) == 4 ? 1e-5 : 1e-11);

/// The same where one shape has a round cap. Its looser accuracy lets a cap that is nearly level keep its points.
template <class T>
inline constexpr T cap_level_share = static_cast<T>(sizeof(T) == 4 ? 2e-5 : 2e-6);

/// The candidates for a manifold's points, in precision `U`. Ties go to the earlier, so those that hold from frame to
/// frame should come first, and in a fixed order.
template <int D, class U>
struct ContactPatch {
    static constexpr unsigned capacity = D == 2 ? 4 : 44;

    Vec<D, U> position[capacity];
    U depth[capacity];
    std::uint32_t id[capacity];
    unsigned count = 0;

    GRAZE_DETAIL_INLINE void add_if(bool wanted, const Vec<D, U>& where, U how_deep, std::uint32_t name) {
        GRAZE_ASSERT(count < capacity, "a contact patch overflows");
        position[count] = where;
        depth[count] = how_deep;
        id[count] = name;
        count += static_cast<unsigned>(wanted);
    }

    /// Adds the pair's true deepest point. It takes the place and name of the nearest point within `reach`, if any.
    GRAZE_DETAIL_OUTLINE void add_witness(const Vec<D, U>& where, U how_deep, U reach) {
        unsigned place = count;
        U nearest = reach * reach;
        for (unsigned i = 0; i < count; ++i) {
            const U own = norm_squared(position[i] - where);
            place = own < nearest ? i : place;
            nearest = lesser(own, nearest);
        }
        if (place == count) return add_if(true, where, how_deep, witness_id);
        position[place] = where;
        depth[place] = how_deep;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE U greatest_depth() const {
        U most = -largest<U>;
        for (unsigned i = 0; i < count; ++i) most = greater(depth[i], most);
        return most;
    }

    /// A manifold of points that span the patch, the first of which has `pair_depth`. There must be a point. Depths
    /// within `level` are equal, and points within `merge` are one.
    template <class T>
    [[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> reduce(const Vec<D, T>& normal, T pair_depth,
                                                                  const Vec<D, U>& origin, U level, U merge) const {
        GRAZE_ASSERT(count > 0, "a manifold would have no point");
        MaybeManifold<D, T> found(std::in_place, Blank{});
        found->normal = normal;
        found->depth = pair_depth;
        const auto put = [&](unsigned i) GRAZE_DETAIL_LAMBDA {
            found->points.push_back(
                {Vec<D, T>(origin + position[i]), lesser(static_cast<T>(depth[i]), pair_depth), id[i]});
        };
        if (count == 1) {
            put(0);
        } else if (count == 2 && are_apart(position[1] - position[0], Vec<D, U>(normal), merge)) {
            put(depth[1] > depth[0] ? 1 : 0);
            put(depth[1] > depth[0] ? 0 : 1);
        } else {
            const PointChoice choice = choose(Vec<D, U>(normal), level, merge);
            for (unsigned k = 0; k < choice.count; ++k) put(choice.index[k]);
        }
        found->points[0].depth = pair_depth;
        return found;
    }

private:
    /// Whether two points are well over `merge` apart, as seen along the normal.
    [[nodiscard]] GRAZE_DETAIL_INLINE static bool are_apart(const Vec<D, U>& between, const Vec<D, U>& normal,
                                                            U merge) {
        return norm_squared(between - normal * dot(between, normal)) > 8 * merge * merge;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE PointChoice choose(const Vec<D, U>& normal, U level, U merge) const {
        using L = Lanes<U, 4>;
        const Vec<D, U> across = perpendicular(normal);
        const Vec<D, U> x = across * (1 / norm(across));
        Vec<D, U> y(0);
        if constexpr (D == 3) y = cross(normal, x);

        FlatPatch<D, U, capacity / 4> flat;
        for (unsigned start = 0; start < count; start += 4) {
            const auto gather = [&](auto value) GRAZE_DETAIL_LAMBDA {
                const auto in_lane = [&](unsigned k) { return value(lesser(start + k, count - 1)); };
                return L::of(in_lane(0), in_lane(1), in_lane(2), in_lane(3));
            };
            const L rank = L::of(U(0), U(1), U(2), U(3)) + static_cast<U>(start);
            flat.add(rank < static_cast<U>(count),
                     gather([&](unsigned i) { return dot(position[i] - position[0], x); }),
                     gather([&](unsigned i) { return dot(position[i] - position[0], y); }),
                     gather([&](unsigned i) { return depth[i]; }), rank);
        }
        return flat.choose(greatest_depth(), level, merge);
    }
};

} // namespace graze::detail
