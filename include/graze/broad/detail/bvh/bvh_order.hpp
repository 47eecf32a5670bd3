#pragma once

#include <graze/broad/detail/box_arrays.hpp>
#include <graze/core/detail/simd/lanes.hpp>

#include <bit>
#include <utility>

namespace graze::detail {

/// How far along a Hilbert curve each of `box_lanes` cells lies, in a cube with 2^levels cells a side. Spoils `cell`.
///
/// After Skilling, Programming the Hilbert Curve, 2004.
template <int Axes>
[[nodiscard]] GRAZE_DETAIL_INLINE Lanes<std::int32_t, box_lanes> hilbert_index(Lanes<std::int32_t, box_lanes>* cell,
                                                                               int levels) {
    using I = Lanes<std::int32_t, box_lanes>;
    if constexpr (Axes == 1) return cell[0];
    I index(0);
    for (I bit(1 << (levels - 1)); levels-- > 0; bit = bit >> 1) {
        I is_set[std::size_t{Axes}];
        for (int k = 0; k < Axes; ++k) is_set[k] = select((cell[k] & bit) == bit, I(-1), I(0));
        for (int k = 0; k < Axes; ++k) {
            index = index + index - is_set[k];
            // Mirrors the first axis where the bit is set, and trades it with this one elsewhere.
            const I change = (cell[0] ^ cell[k]) | is_set[k];
            cell[0] = cell[0] ^ change;
            if (k != 0) cell[k] = cell[k] ^ change ^ is_set[k];
        }
    }
    for (int shift = 1; shift < 32; shift *= 2) index = index ^ (index >> shift);
    return index;
}

/// Orders boxes so that any run of them is compact: by their centres, along a Hilbert curve.
///
/// One counting sort has about a bin for each box. Crowded bins are sorted again within their own bounds, so empty
/// space costs a pass, however much of it there is. Boxes that are long next to the gaps between centres go last,
/// grouped by the axes along which they are long, where they cannot swell the runs of the others.
template <int D, Scalar T>
class CurveOrder {
public:
    explicit CurveOrder(std::pmr::memory_resource* memory)
        : order_(memory), members_(memory), keys_(memory), bins_(memory), jobs_(memory) {}

    void reserve(std::size_t count) {
        order_.reserve(count);
        members_.reserve(count);
        keys_.reserve(count + box_lanes);
        bins_.reserve((std::size_t{1} << bits_for(count)) + group_count + 1);
        jobs_.reserve(count / crowd + 1);
    }

    /// Makes `sorted` the ordered boxes of `boxes`.
    void sort(const BoxList<D, T>& boxes, BoxArrays<D, T>& sorted) {
        const std::uint32_t count = boxes.size();
        order_.resize(count);
        members_.resize(count);
        std::uint32_t* const members = members_.data();
        for (std::uint32_t i = 0; i < count; ++i) members[i] = i;

        jobs_.clear();
        sorted.gather(boxes, members_);
        const std::uint32_t ordered = count == 0 ? 0 : run({0, count, 0}, sorted.sides());
        while (jobs_.size() != 0) {
            const Job job = jobs_[jobs_.size() - 1];
            jobs_.resize(jobs_.size() - 1);
            members_.resize(job.count);
            std::memcpy(members, order_.data() + job.first, job.count * sizeof(std::uint32_t));
            sorted.gather(boxes, members_);
            run(job, sorted.sides());
        }
        order_.resize(ordered);
        sorted.gather(boxes, order_);
    }

private:
    using L = Lanes<T, box_lanes>;
    using I = Lanes<std::int32_t, box_lanes>;

    /// A bin with more boxes is sorted again.
    static constexpr std::uint32_t crowd = 16;
    /// Sets of axes, a bit each. The bins of the curve are followed by one for each set, and one for inert boxes.
    static constexpr std::uint32_t group_count = 1U << D;

    /// A run of `order_` that has yet to be sorted.
    struct Job {
        std::uint32_t first, count;
        std::uint32_t long_axes; ///< Along which all its boxes are known to be long.
    };

    /// Where a curve lies. All lengths are halved, so that the difference of two never overflows.
    struct Curve {
        int axis_count;
        int bits;                 ///< Of a bin's number.
        int levels;               ///< Of a cell's number along one axis.
        int axes[std::size_t{D}]; ///< Widest first; the curve follows the first `axis_count`.
        T corner[std::size_t{D}]; ///< Along each of `axes`.
        T scale[std::size_t{D}];  ///< Cells to a unit of length, along each of `axes`.
        T long_size;              ///< A box that exceeds this is long.
    };

    [[nodiscard]] static int bits_for(std::size_t count) {
        return clamped(static_cast<int>(std::bit_width(count)) - 1, 4, 20);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE static L half_center(BoxSides<D, T> sides, int axis, std::uint32_t first) {
        return L::load(sides.low(axis) + first) * L(T(0.25)) + L::load(sides.high(axis) + first) * L(T(0.25));
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE static Mask<T, box_lanes> are_ordered(BoxSides<D, T> sides, std::uint32_t first) {
        auto ordered = L::load(sides.low(0) + first) <= L::load(sides.high(0) + first);
        for (int k = 1; k < D; ++k)
            ordered = ordered & (L::load(sides.low(k) + first) <= L::load(sides.high(k) + first));
        return ordered;
    }

    /// Around the finite half centres of the ordered boxes; inside out along an axis that has none.
    [[nodiscard]] static Aabb<D, T> span_of(BoxSides<D, T> sides, std::uint32_t count) {
        constexpr T lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
        const L limit(largest<T> / 2);
        L least[std::size_t{D}];
        L greatest[std::size_t{D}];
        for (int k = 0; k < D; ++k) {
            least[k] = limit;
            greatest[k] = -limit;
        }
        for (std::uint32_t i = 0; i < count; i += box_lanes) {
            const auto present = are_ordered(sides, i) & (L::load(lane_numbers) < L(static_cast<T>(count - i)));
            for (int k = 0; k < D; ++k) {
                const L center = half_center(sides, k, i);
                const auto counts = present & (absolute(center) <= limit);
                least[k] = lesser(select(counts, center, limit), least[k]);
                greatest[k] = greater(select(counts, center, -limit), greatest[k]);
            }
        }
        Aabb<D, T> span;
        for (int k = 0; k < D; ++k) {
            span.min[k] = least[k].least().first();
            span.max[k] = greatest[k].greatest().first();
        }
        return span;
    }

    [[nodiscard]] static Curve fit_curve(const Job& job, const Aabb<D, T>& span) {
        Curve curve{};
        curve.bits = bits_for(job.count);
        T weights[std::size_t{D}];
        T extents[std::size_t{D}];
        for (int k = 0; k < D; ++k) {
            // Where a box lies along its own length says little about what it meets.
            weights[k] = (job.long_axes >> k & 1) ? T(1) / 16 : T(1);
            extents[k] = greater(span.max[k] - span.min[k], T(0)) * weights[k];
            int place = k;
            for (; place > 0 && extents[curve.axes[place - 1]] < extents[k]; --place)
                curve.axes[place] = curve.axes[place - 1];
            curve.axes[place] = k;
        }
        // The lower limit keeps the scale finite.
        const T side = greater(extents[curve.axes[0]], smallest<T> * T(0x1p20));
        const auto gap_in = [&](int axis_count) { return side / static_cast<T>(1 << curve.bits / axis_count); };

        // An axis about as thin as a leaf would only waste bins.
        int used = D;
        while (used > 1 && extents[curve.axes[used - 1]] < 4 * gap_in(used - 1)) --used;
        curve.axis_count = used;
        curve.levels = (curve.bits + used - 1) / used;
        curve.long_size = 6 * gap_in(greater(used, 2));
        for (int k = 0; k < used; ++k) {
            curve.corner[k] = component(span.min, curve.axes[k]);
            curve.scale[k] = static_cast<T>(1 << curve.levels) / side * weights[curve.axes[k]];
        }
        return curve;
    }

    template <int Axes>
    void compute_keys(const Job job, const Curve curve, BoxSides<D, T> sides) {
        const std::int32_t last_cell = (1 << curve.levels) - 1;
        const int surplus = Axes * curve.levels - curve.bits;
        auto* const keys = reinterpret_cast<std::int32_t*>(keys_.data());
        for (std::uint32_t i = 0; i < job.count; i += box_lanes) {
            I cell[std::size_t{Axes}];
            for (int k = 0; k < Axes; ++k) {
                const L place = (half_center(sides, curve.axes[k], i) - L(curve.corner[k])) * L(curve.scale[k]);
                cell[k] = lesser(greater(place, L(T(0))), L(static_cast<T>(last_cell))).truncated() & I(last_cell);
            }
            L long_axes(T(0));
            for (int k = 0; k < D; ++k) {
                const L size = (L::load(sides.high(k) + i) - L::load(sides.low(k) + i)) * L(T(0.5));
                const L bit(static_cast<T>(~job.long_axes & 1U << k));
                long_axes = long_axes + select(size <= L(curve.long_size), L(T(0)), bit);
            }
            const I group = select(are_ordered(sides, i), long_axes, L(T{group_count})).truncated();
            const I along = hilbert_index<Axes>(cell, curve.levels) >> surplus;
            select(group == I(0), along, group + I(1 << curve.bits)).store(keys + i);
        }
    }

    /// Sorts `members_`, whose boxes are `sides`, into the job's run. Says how many are ordered; those come first.
    std::uint32_t run(const Job job, BoxSides<D, T> sides) {
        const Curve curve = fit_curve(job, span_of(sides, job.count));
        if (curve.axis_count == 1) compute_keys<1>(job, curve, sides);
        else if (curve.axis_count == 2) compute_keys<2>(job, curve, sides);
        else compute_keys<D>(job, curve, sides);

        const std::uint32_t first_group = 1U << curve.bits;
        const std::uint32_t inert = first_group + group_count;
        bins_.assign_zeros(inert + 1);
        std::uint32_t* const bins = bins_.data();
        std::uint32_t* const keys = keys_.data();
        for (std::uint32_t i = 0; i < job.count; ++i) ++bins[keys[i]];

        std::uint32_t total = job.first;
        for (std::uint32_t bin = 0; bin < inert; ++bin) {
            const std::uint32_t count = std::exchange(bins[bin], total);
            if (count > crowd) [[unlikely]] {
                // Each job is smaller than its parent or has more long axes, so sorting ends.
                const std::uint32_t long_axes = job.long_axes | (bin > first_group ? bin - first_group : 0);
                if (count < job.count || long_axes != job.long_axes) jobs_.push_back({total, count, long_axes});
            }
            total += count;
        }
        bins[inert] = total;

        const std::uint32_t* const members = members_.data();
        std::uint32_t* const order = order_.data();
        for (std::uint32_t i = 0; i < job.count; ++i) order[bins[keys[i]]++] = members[i];
        return total - job.first;
    }

    Buffer<std::uint32_t> order_;   ///< Positions in the input.
    Buffer<std::uint32_t> members_; ///< The running job's part of `order_`, as it was before.
    Buffer<std::uint32_t> keys_;
    Buffer<std::uint32_t> bins_;
    Buffer<Job> jobs_;
};

} // namespace graze::detail
