#pragma once

#include <graze/core/detail/math/vector.hpp>
#include <graze/core/detail/simd/lanes.hpp>

#include <bit>
#include <cstdint>
#include <utility>

// Chooses a manifold's points from a flat patch, so that a tremor does not change the choice.

namespace graze::detail {

GRAZE_DETAIL_BEGIN_ISA

/// The indices of up to four candidates. The places after `count` hold a candidate too, and are not looked at.
struct PointChoice {
    unsigned index[4]{};
    unsigned count = 0;

    template <class T>
    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes<T, 4> gather(const T* values) const {
        return Lanes<T, 4>::of(values[index[0]], values[index[1]], values[index[2]], values[index[3]]);
    }

    /// The first place with the greatest score.
    template <class T>
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned best(Lanes<T, 4> scores) const {
        using L = Lanes<T, 4>;
        scores =
            select(L::of(T(0), T(1), T(2), T(3)) < static_cast<T>(static_cast<int>(count)), scores, L(-largest<T>));
        return static_cast<unsigned>(std::countr_zero((scores >= scores.greatest()).bits())) % 4;
    }

    GRAZE_DETAIL_INLINE void put_first(unsigned place) { std::swap(index[0], index[place]); }
};

/// Candidates as seen along the normal, in up to `Blocks` blocks of four.
template <int D, class T, unsigned Blocks>
class FlatPatch {
    using L = Lanes<T, 4>;

public:
    /// Adds the lanes that are `present`. Ties go to the lower `rank`, which counts from 0 and is below 64.
    GRAZE_DETAIL_INLINE void add(Mask<T, 4> present, L x, L y, L depth, L rank) {
        (x_lanes_[blocks_] = select(present, x, L(0))).store(x_ + 4 * blocks_);
        (y_lanes_[blocks_] = select(present, y, L(0))).store(y_ + 4 * blocks_);
        (depth_lanes_[blocks_] = select(present, depth, L(-largest<T>))).store(depth_ + 4 * blocks_);
        least_ = lesser(select(present, depth, least_), least_);
        worth_[blocks_++] = select(present, L(1) - rank * favour, L(0));
    }

    /// Points that span the patch, whose depth is about `greatest`. The first is the deepest of them, and within
    /// `level` of the deepest of all. Points within `merge` are one.
    [[nodiscard]] GRAZE_DETAIL_INLINE PointChoice choose(T greatest, T level, T merge) const {
        PointChoice choice = spread(greatest, merge);
        const Best deepest = best([&](unsigned b) GRAZE_DETAIL_LAMBDA { return depth_lanes_[b]; });
        const L depths = choice.gather(depth_);
        const bool is_deep_enough = ((depths >= L(deepest.score - level)).bits() & ((1U << choice.count) - 1)) != 0;
        choice.put_first(is_deep_enough ? choice.best(depths) : make_room(choice, deepest.index, merge));
        return choice;
    }

private:
    /// The share of its score that a point yields to the rank before, so that rounding breaks no tie.
    static constexpr T favour = T(1) / 512;
    /// Points bear alike within this many times `merge` of the greatest depth.
    static constexpr T bearing_merges = 25;
    /// The most of its score that a point loses for being lifted beyond that.
    static constexpr T lifted_loss = T(0.75);
    /// The share of area that a fourth point must add. Where flush edges cross is chance, and adds next to none.
    static constexpr T least_gain = T(1) / 128;

    struct Best {
        unsigned index;
        T score;
    };

    template <class Score>
    [[nodiscard]] GRAZE_DETAIL_INLINE Best best(Score score) const {
        L scores[Blocks];
        L most = scores[0] = score(0U);
        // The first bound is for g++ 16, which cannot tell that the second implies it.
        for (unsigned b = 1; b < Blocks && b < blocks_; ++b) most = greater(scores[b] = score(b), most);
        most = most.greatest();
        std::uint64_t ties = 0;
        for (unsigned b = 0; b < blocks_; ++b) ties |= std::uint64_t{(scores[b] >= most).bits()} << 4 * b;
        return {static_cast<unsigned>(std::countr_zero(ties)) % 64, most.first()};
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<2, T> between(unsigned from, unsigned to) const {
        return {x_[to] - x_[from], y_[to] - y_[from]};
    }

    /// The first in rank of the points within `merge` of the `greatest` depth, the farthest from it, and then those
    /// that add the most area.
    ///
    /// Depth has no say among points that bear. The others count for less as they lift, so that a face which leans on
    /// an edge keeps both ends of it.
    [[nodiscard]] GRAZE_DETAIL_INLINE PointChoice spread(T greatest, T merge) const {
        const T band = merge * bearing_merges;
        const L bearing(greatest - band);
        // Should rounding leave none that deep, any point will do.
        const unsigned first = best([&](unsigned b) GRAZE_DETAIL_LAMBDA {
                                   return select(depth_lanes_[b] >= L(greatest - merge), worth_[b], worth_[b] * favour);
                               }).index;
        const L least = lesser(least_.least(), bearing);
        const L discount = L(lifted_loss) / (bearing - least + (band + smallest<T>));
        L weight[Blocks];
        L x[Blocks];
        L y[Blocks];
        const Best second = best([&](unsigned b) GRAZE_DETAIL_LAMBDA {
            weight[b] = worth_[b] * (L(1) - (bearing - clamped(depth_lanes_[b], least, bearing)) * discount);
            x[b] = x_lanes_[b] - x_[first];
            y[b] = y_lanes_[b] - y_[first];
            return (x[b] * x[b] + y[b] * y[b]) * weight[b];
        });
        if (!(second.score > merge * merge)) return {{first}, 1};
        if constexpr (D == 2) return {{first, second.index}, 2};

        const auto left_of = [&](const Vec<2, T>& way, unsigned b)
                                 GRAZE_DETAIL_LAMBDA { return y[b] * way.x - x[b] * way.y; };
        const Vec<2, T> chord = between(first, second.index);
        const Best left = best([&](unsigned b) GRAZE_DETAIL_LAMBDA { return left_of(chord, b) * weight[b]; });
        const Best right = best([&](unsigned b) GRAZE_DETAIL_LAMBDA { return -left_of(chord, b) * weight[b]; });
        const T least_area = merge * root(second.score);
        if (lesser(left.score, right.score) > greater(least_gain * (left.score + right.score), least_area))
            return {{first, second.index, left.index, right.index}, 4};
        const Best third = left.score > right.score ? left : right;
        if (!(third.score > least_area)) return {{first, second.index}, 2};

        // The chord is a side of the patch.
        const Vec<2, T> apex = between(first, third.index);
        const L area(cross(chord, apex));
        const Best fourth = best([&](unsigned b) GRAZE_DETAIL_LAMBDA {
            // The area that a point adds beyond each side. The three come to minus the triangle's own.
            const L one = -left_of(chord, b) ^ sign_bit(area);
            const L other = left_of(apex, b) ^ sign_bit(area);
            return greater(greater(one, other), -absolute(area) - one - other) * weight[b];
        });
        return {{first, second.index, third.index, fourth.index}, fourth.score > least_gain * third.score ? 4U : 3U};
    }

    /// For each of four points, twice the area that the other three span with the origin.
    [[nodiscard]] GRAZE_DETAIL_INLINE static L areas_without(L x, L y) {
        const auto next = [](L v) GRAZE_DETAIL_LAMBDA { return v.template shuffled<1, 2, 3, 0>(); };
        // The cross products of points 1 and 2, 2 and 3, and 3 and 1, counting on from the lane's own.
        const L p = next(x * next(y) - y * next(x));
        const L q = next(p);
        const L r = next(y * x.template flipped<2>() - x * y.template flipped<2>());
        return greater(greater(absolute(p + q), absolute(q + r)), absolute(r + p));
    }

    /// Adds a point, and returns its place. It replaces one within `merge`, or else, if the choice is full, the one
    /// that is least missed.
    GRAZE_DETAIL_INLINE unsigned make_room(PointChoice& choice, unsigned added, T merge) const {
        const L x = choice.gather(x_) - x_[added];
        const L y = choice.gather(y_) - y_[added];
        unsigned place = 0;
        if (choice.count == 4) {
            place = choice.best(areas_without(x, y) * (L::of(T(0), T(1), T(2), T(3)) * favour + T(1)));
        } else {
            const L distances = x * x + y * y;
            place = choice.best(-distances);
            const bool is_apart = ((distances > L(merge * merge)).bits() >> place & 1) != 0;
            if (is_apart && choice.count < 2 * D - 2) place = choice.count++;
        }
        choice.index[place] = added;
        return place;
    }

    L x_lanes_[Blocks];
    L y_lanes_[Blocks];
    L depth_lanes_[Blocks];
    L worth_[Blocks]; ///< 0 for a lane with no point.
    L least_{largest<T>};
    T x_[4 * Blocks];
    T y_[4 * Blocks];
    T depth_[4 * Blocks];
    unsigned blocks_ = 0;
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
