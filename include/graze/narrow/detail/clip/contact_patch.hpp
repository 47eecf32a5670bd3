#pragma once

#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/manifold.hpp>

namespace graze::detail {

/// The candidates for a manifold's points, in precision `U`.
template <int D, class U>
struct ContactPatch {
    static constexpr unsigned capacity = D == 2 ? 4 : 36;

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

    [[nodiscard]] GRAZE_DETAIL_INLINE U greatest_depth() const {
        U most = -largest<U>;
        for (unsigned i = 0; i < count; ++i) most = greater(depth[i], most);
        return most;
    }

    /// A manifold of the deepest point and those that span the most area with it. There must be a point. Depths within
    /// `level` are equal, and points within `merge` are one.
    template <class T>
    [[nodiscard]] GRAZE_DETAIL_OUTLINE MaybeManifold<D, T> reduce(const Vec<D, T>& normal, T pair_depth,
                                                                  const Vec<D, U>& origin, U level, U merge) const {
        GRAZE_ASSERT(count > 0, "a manifold would have no point");
        MaybeManifold<D, T> found(std::in_place, Blank{});
        found->normal = normal;
        found->depth = pair_depth;
        choose(*found, origin, level, merge);
        return found;
    }

private:
    template <class T>
    GRAZE_DETAIL_INLINE void choose(Manifold<D, T>& out, const Vec<D, U>& origin, U level, U merge) const {
        const auto take = [&](unsigned i, bool wanted = true) {
            out.points.push_back_if(
                wanted, {Vec<D, T>(origin + position[i]), lesser(static_cast<T>(depth[i]), out.depth), id[i]});
        };
        unsigned first = 0;
        if (count > 1) {
            // Among equals the lowest id is taken, so that the choice holds from frame to frame.
            const U deep = greatest_depth() - level;
            first =
                best([&](unsigned i) { return ~id[i] & (0U - static_cast<std::uint32_t>(depth[i] >= deep)); }).index;
        }
        take(first);
        out.points[0].depth = out.depth;
        if (count == 1) return;

        const auto second = best([&](unsigned i) { return norm_squared(position[i] - position[first]) * favour(i); });
        if (!(second.score > merge * merge)) return;
        take(second.index);
        if constexpr (D == 3) {
            if (count == 2) return;
            const Vec<3, U> side = cross(Vec<3, U>(out.normal), position[second.index] - position[first]);
            const auto off = [&](unsigned i) { return dot(position[i] - position[first], side) * favour(i); };
            const U least = merge * root(second.score);
            const auto left = best(off);
            const auto right = best([&](unsigned i) { return -off(i); });
            take(left.index, left.score > least);
            take(right.index, right.score > least);
            if (count < 4 || out.points.size() != 3) return;

            // The longest chord was a side. The fourth point is then the one farthest outside the triangle.
            const Vec<3, U> third = position[left.score > least ? left.index : right.index];
            const Vec<3, U> up = Vec<3, U>(out.normal) * (left.score > least ? U(1) : U(-1));
            const Vec<3, U> beyond_first = cross(up, third - position[first]);
            const Vec<3, U> beyond_second = cross(up, position[second.index] - third);
            const auto last = best([&](unsigned i) {
                const Vec<3, U> p = position[i] - third;
                return greater(dot(p, beyond_first), dot(p, beyond_second)) * favour(i);
            });
            take(last.index, last.score > least);
        }
    }

    template <class Score>
    struct Best {
        unsigned index;
        Score score;
    };

    /// Breaks the ties of a symmetric patch by order, and not by rounding.
    [[nodiscard]] GRAZE_DETAIL_INLINE static U favour(unsigned i) { return 1 - static_cast<U>(i) / 4096; }

    template <class Rule>
    [[nodiscard]] GRAZE_DETAIL_INLINE auto best(Rule rule) const {
        Best<decltype(rule(0U))> found{0, rule(0U)};
        for (unsigned i = 1; i < count; ++i) {
            const auto score = rule(i);
            found.index ^= (found.index ^ i) & (0U - static_cast<unsigned>(score > found.score));
            found.score = greater(score, found.score);
        }
        return found;
    }
};

/// Points nearer than this share of the smaller shape's size are one contact.
inline constexpr double merge_share = 2e-4;

/// Depths within this share of the smaller shape's size are equal.
template <class T>
inline constexpr T level_share = static_cast<T>(sizeof(T) == 4 ? 1e-5 : 1e-11);

} // namespace graze::detail
