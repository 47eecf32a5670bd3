#pragma once

#include <graze/broad/detail/cell_size.hpp>

namespace graze::detail {

/// What a sample of the boxes says of them all.
template <int D, Scalar T>
struct Survey {
    Vec<D, T> size{T(0)};   ///< Three boxes in four are no larger.
    Vec<D, T> low{T(0)};    ///< The least coordinates.
    Vec<D, T> extent{T(0)}; ///< From `low` to the greatest.

    Survey() = default;

    explicit Survey(const BoxList<D, T>& boxes) {
        T sizes[std::size_t{D}][cell_sample_size]{};
        auto all = Aabb<D, T>::empty();
        std::uint32_t count = 0;
        const std::uint32_t runs = lesser(boxes.size(), cell_sample_size);
        for (std::uint32_t run = 0; run < runs; ++run) {
            const std::uint32_t scrambled = (run * 0x9e3779b9U >> 8) % (boxes.size() / runs);
            const Aabb<D, T> box = boxes[run * boxes.size() / runs + scrambled];
            if (!is_ordered(box) || !contains(Aabb<D, T>{Vec<D, T>(-limit), Vec<D, T>(limit)}, box)) continue;
            for (int k = 0; k < D; ++k) sizes[k][count] = box.max[k] - box.min[k];
            all = merge(all, box);
            ++count;
        }
        if (count == 0) return;
        for (int k = 0; k < D; ++k) size[k] = ranked(sizes[k], count, count * 3 / 4);
        low = all.min;
        extent = all.size();
    }

    /// Columns take only boxes within this of the origin, so that their arithmetic stays finite.
    static constexpr T limit = largest<T> / 16;
};

/// How space is cut into columns that run along the sweep's axis.
///
/// The endless columns wrap onto a table, by a linear function with a step of 1 across the first other axis and `step`
/// across the second. A box may span less than half of the wrap, so two that overlap never meet under two names.
///
/// Where the counts of a sort by column and place together fit the cache, each column is also cut into buckets along
/// the axis. A key is a column's name and, in its low bits, a bucket.
template <int D, Scalar T>
struct ColumnPlan {
    int axis = 0;
    int across[2] = {1, D - 1};
    T origin[2] = {};
    T scale[2] = {};                 ///< Columns to a unit of length; 0 leaves an axis uncut.
    std::int32_t most_extra[2] = {}; ///< How many columns past its first a box may reach.
    std::uint32_t step = 1;
    std::uint32_t mask = 0;

    std::uint32_t most_columns = 0; ///< In any plan for as many boxes.
    int bucket_bits = 0;            ///< 0, or enough for `box_lanes` buckets.
    T bucket_origin = 0;
    T bucket_scale = 0; ///< Buckets to a unit of length.

    [[nodiscard]] std::uint32_t column_count() const { return mask + 1; }
    [[nodiscard]] std::uint32_t key_count() const { return column_count() << bucket_bits; }
};

/// Fewer boxes than twice this are sorted on one thread.
inline constexpr std::uint32_t least_slice = 8192;

/// What a sort found, from which the next plan is made.
struct ColumnStatistics {
    double entries = 0;
    double reach = 0;     ///< Summed over the entries: how many later ones each must be tested against.
    double company = 0;   ///< Summed over the entries: the length of the column.
    bool crowded = false; ///< Whether some column would take quadratic time.
};

/// Chooses the axis and the width of the columns. Narrow ones enter boxes more often, and wide ones test them more.
template <int D, Scalar T>
class ColumnPlanner {
public:
    /// The kernel tests each entry against this many later ones with no branch.
    static constexpr int window = D == 2 ? 8 : 12;
    static_assert(window >= box_lanes, "the padding of a column must also cover one read of eight");

    void survey(const BoxList<D, T>& boxes) {
        survey_ = Survey<D, T>(boxes);
        count_ = boxes.size();
        const auto room = [&](int k) { return survey_.extent[k] / (survey_.size[k] + survey_.extent[k] * T(1e-4)); };
        for (int k = 0; k < D; ++k)
            if (survey_.extent[k] > 0 && !(room(k) <= 2 * room(axis_))) axis_ = k;

        // Feedback widens columns quickly, but cannot tell by how much one is wider than a whole cluster.
        if (width_ == 0) {
            const double size = greatest_component(survey_.size);
            width_ = size > 0 ? lesser(8 * size, widest() / wanted_columns()) : widest() / wanted_columns();
        }
        width_ = clamped(width_, narrowest(), widest());
    }

    /// Returns whether the plan was so far out that it should not be used even once.
    bool learn(const ColumnStatistics& found) {
        if (found.entries == 0) return false;
        // Columns also stay short enough to share among threads and to narrow down a query.
        const double by_reach = wanted_reach * found.entries / (found.reach + 1e-9 * found.entries);
        const double by_length = longest_column() * found.entries / found.company;
        const ColumnPlan<D, T> now = plan();
        const double ratio = lesser(by_reach, by_length);
        const double before = width_;
        width_ =
            clamped(width_ * (now.scale[0] != 0 && now.scale[1] != 0 ? root(ratio) : ratio), narrowest(), widest());
        return width_ > 2.5 * before || width_ < 0.4 * before;
    }

    [[nodiscard]] ColumnPlan<D, T> plan() const {
        ColumnPlan<D, T> plan;
        plan.axis = axis_;
        double columns[2] = {1, 1};
        for (int i = 0; i < D - 1; ++i) {
            const int k = plan.across[i] = (axis_ + 1 + i) % D;
            const double width = greater(greater(width_, least_width * survey_.size[k]), 16 * double{smallest<T>});
            if (survey_.extent[k] <= 1.5 * width) continue;
            plan.origin[i] = survey_.low[k];
            plan.scale[i] = static_cast<T>(1 / width);
            columns[i] = survey_.extent[k] / width + 1;
        }
        const std::uint32_t root_count = 1U << (std::bit_width(count_) * (D == 2 ? 3 : 4) / 6);
        std::uint32_t table = clamped(lesser(root_count * 4, std::bit_floor(count_ / 8)), 16U, 1U << 16);
        plan.most_columns = table;
        // The sample's bounds fall a little short of the scene's.
        const auto names_for = [](double count) { return count > 1 ? greater(1.05 * count + 1, 7.0) : 1; };
        if (const double names = names_for(columns[0]) * names_for(columns[1]); names < table)
            table = std::bit_ceil(greater(static_cast<std::uint32_t>(names), 16U));
        plan.mask = table - 1;
        if (D == 3 && plan.scale[0] != 0) {
            const double room = greater(root(static_cast<double>(table)), table / names_for(columns[1]));
            plan.step = static_cast<std::uint32_t>(lesser(2 * columns[0] + 1, room));
        }
        const std::uint32_t buckets = std::bit_floor(count_ + count_ / 2) / table;
        if (count_ < 2 * least_slice && buckets >= box_lanes && survey_.extent[axis_] > 0x1p20 * smallest<T>) {
            plan.bucket_bits = std::countr_zero(buckets);
            plan.bucket_origin = survey_.low[axis_] - survey_.extent[axis_] / 32;
            plan.bucket_scale = static_cast<T>(buckets) * T(16.0 / 17) / survey_.extent[axis_];
        }
        plan.most_extra[0] = lesser(static_cast<std::int32_t>(((D == 2 ? table : plan.step) - 1) / 2), 15);
        plan.most_extra[1] = lesser(static_cast<std::int32_t>((table / plan.step - 1) / 2), 15);
        return plan;
    }

    [[nodiscard]] std::uint32_t surveyed_count() const { return count_; }

private:
    /// The mean number of later entries that an entry should reach, so that few go beyond the window.
    static constexpr double wanted_reach = D == 2 ? 4.6 : 10.4;
    /// In sizes of a common box. In narrower columns, repeated entries cost more than long reaches do.
    static constexpr double least_width = D == 2 ? 2.5 : 1.7;

    [[nodiscard]] double longest_column() const { return 64 + (D == 2 ? 12 : 6) * root(static_cast<double>(count_)); }
    [[nodiscard]] double wanted_columns() const {
        const double columns = greater(count_ / longest_column(), 1.0);
        return D == 2 ? columns : root(columns);
    }

    [[nodiscard]] double widest() const {
        return greater(survey_.extent[(axis_ + 1) % D], survey_.extent[(axis_ + D - 1) % D]);
    }
    [[nodiscard]] double narrowest() const {
        return greater(least_width * lesser(survey_.size[(axis_ + 1) % D], survey_.size[(axis_ + D - 1) % D]),
                       1e-9 * widest());
    }

    Survey<D, T> survey_;
    std::uint32_t count_ = 0;
    int axis_ = 0;
    double width_ = 0;
};

} // namespace graze::detail
