#pragma once

#include <graze/broad/detail/packed_tree.hpp>
#include <graze/broad/detail/sweep/rough_sort.hpp>
#include <graze/core/executor.hpp>

#include <span>

namespace graze::detail {

/// Boxes entered in every column that they touch, and sorted along each column. Empty entries pad each column, so that
/// a window never reaches into the next.
template <int D, Scalar T>
class ColumnTable {
public:
    static constexpr std::uint32_t window = ColumnPlanner<D, T>::window;
    static constexpr std::uint32_t leaf_size = 2 * box_lanes;

    struct Column {
        std::uint32_t begin;
        std::uint32_t count;
        std::uint32_t name; ///< Its place in the plan's table.
        float reach;        ///< The mean number of later entries that an entry reaches, if that was measured.
    };

    explicit ColumnTable(std::pmr::memory_resource* memory)
        : codes_(memory), cursors_(memory), columns_(memory), groups_(memory), sides_(memory), entries_(memory),
          numbers_(memory), words_(memory), refused_(memory), banned_(memory), tree_(memory) {}

    [[nodiscard]] int axis() const { return plan_.axis; }
    [[nodiscard]] BoxSides<D, T> sides() const { return {sides_.data(), stride_}; }
    /// For each entry, the least coordinate along the axis of it and all later ones in its column.
    [[nodiscard]] const T* floors() const { return sides_.data() + 2 * D * stride_; }
    /// Ids, with flags. Padding has them all.
    [[nodiscard]] const std::uint32_t* entries() const { return entries_.data(); }
    [[nodiscard]] const PackedTree<D, T>& tree() const { return tree_; }
    /// The positions, in the input, of the boxes that were not taken.
    [[nodiscard]] const Buffer<std::uint32_t>& refused() const { return refused_; }

    /// Columns come in groups, which are the units of parallel work.
    [[nodiscard]] std::uint32_t group_count() const { return static_cast<std::uint32_t>(groups_.size()); }
    [[nodiscard]] std::span<const Column> group(std::uint32_t i) const {
        return {columns_.data() + groups_[i].first, groups_[i].count};
    }

    void clear() {
        columns_.clear();
        groups_.clear();
        refused_.clear();
        tree_.clear();
    }

    /// Without `measure`, the statistics tell only of crowding.
    ColumnStatistics sort(const BoxList<D, T>& boxes, const ColumnPlan<D, T>& plan, bool measure,
                          const Workers& workers) {
        plan_ = plan;
        banned_.clear();
        return fill(boxes, measure, workers);
    }

    /// Sorts the same boxes again, and refuses those that start in a column that was crowded.
    void thin_out(const BoxList<D, T>& boxes, const Workers& workers) {
        banned_.assign_zeros(plan_.column_count() + 1);
        for (const Column& column : columns_) banned_[column.name] = column.reach > crowded_reach;
        fill(boxes, false, workers);
    }

private:
    static constexpr std::size_t record_size = 2 * D;
    static constexpr float crowded_reach = 192;
    static constexpr std::uint32_t most_groups = 32;

    struct Group {
        std::uint32_t first;
        std::uint32_t count;
        std::size_t scratch; ///< How many entries' worth the groups before it use.
    };

    ColumnStatistics fill(const BoxList<D, T>& boxes, bool measure, const Workers& workers) {
        // The input is cut by its size alone, so that the order of entries does not depend on the threads.
        const std::uint32_t count = boxes.size();
        const std::uint32_t slices = plan_.bucket_bits != 0 ? 1 : clamped(count / least_slice, 1U, 8U);
        const std::uint32_t slice_size = (count / slices + 16) / 16 * 16;
        const std::size_t row = plan_.key_count() + 16;

        codes_.resize(count + box_lanes);
        cursors_.reserve(greater(slices * (plan_.most_columns + 16), count < 2 * least_slice ? 2 * count : 0));
        cursors_.assign_zeros(slices * row);
        banned_.reserve(plan_.most_columns + 1);
        const auto each_slice = [&](auto work) {
            workers.run(slices, [&](std::size_t i) {
                const auto begin = static_cast<std::uint32_t>(i) * slice_size;
                work(begin, lesser(begin + slice_size, count), cursors_.data() + i * row);
            });
        };

        each_slice([&](std::uint32_t begin, std::uint32_t end, std::uint32_t* counts) {
            compute_codes(plan_, boxes, begin, end, codes_.data());
            for (std::uint32_t i = begin; banned_.size() != 0 && i < end; ++i)
                if (banned_[(codes_[i] & code_key) >> plan_.bucket_bits]) codes_[i] = plan_.key_count();
            for_each_entry(
                plan_, codes_.data(), begin, end, [counts](std::uint32_t key) { return counts[key]++; },
                [](std::uint32_t, std::uint32_t) {});
        });
        // Where many boxes span many columns, they are better off in the tree, and memory stays in proportion.
        if (greater(plan_.most_extra[0], plan_.most_extra[1]) > 1 && has_many_entries(count)) {
            for (std::int32_t& extra : plan_.most_extra) extra = lesser(extra, 1);
            return fill(boxes, measure, workers);
        }
        const std::uint32_t refused_begin = lay_out(count, slices, row);
        each_slice([&](std::uint32_t begin, std::uint32_t end, std::uint32_t* cursors) {
            std::uint32_t* const entries = entries_.data();
            for_each_entry(
                plan_, codes_.data(), begin, end, [=](std::uint32_t key) { return cursors[key]++; },
                [=](std::uint32_t place, std::uint32_t entry) { entries[place] = entry; });
        });
        for (std::size_t i = 0; i < refused_.size(); ++i) refused_[i] = entries_[refused_begin + i];

        workers.run(groups_.size(), [&](std::size_t g) {
            const Group group = groups_[g];
            const RoughSort<T> rough_sort{boxes.records() + plan_.axis, record_size, numbers_.data() + group.scratch,
                                          words_.data() + group.scratch * RoughSort<T>::words_for_each};
            for (std::uint32_t i = group.first; i < group.first + group.count; ++i) {
                Column& column = columns_[i];
                const std::uint32_t* const ends = cursors_.data() + (column.name << plan_.bucket_bits);
                if (plan_.bucket_bits == 0) rough_sort(entries_.data() + column.begin, column.count);
                else rough_sort.refine(entries_.data(), column.begin, ends, 1U << plan_.bucket_bits, 0);
                gather(column, boxes);
                if (measure || static_cast<float>(column.count) > 2 * crowded_reach)
                    column.reach = sample_reach(column);
            }
        });
        tree_.finish();

        ColumnStatistics found;
        for (const Column& column : columns_) {
            found.entries += column.count;
            found.reach += double{lesser(column.reach, crowded_reach)} * column.count;
            found.company += squared(static_cast<double>(column.count));
            found.crowded |= column.reach > crowded_reach;
        }
        return found;
    }

    [[nodiscard]] bool has_many_entries(std::uint32_t box_count) const {
        std::size_t total = 0;
        for (const std::uint32_t count : cursors_) total += count;
        return total > std::size_t{box_count} * D;
    }

    [[nodiscard]] static std::uint32_t padded(std::uint32_t count) {
        return (count + window + leaf_size) / leaf_size * leaf_size;
    }

    /// Turns the counts into places. Returns where the refused boxes go, after all the columns.
    std::uint32_t lay_out(std::uint32_t box_count, std::uint32_t slices, std::size_t row) {
        columns_.clear();
        columns_.reserve(plan_.most_columns);
        std::uint32_t total = 0;
        const auto place = [&](std::uint32_t key) {
            std::uint32_t count = 0;
            for (std::size_t slice = 0; slice < slices; ++slice)
                count += std::exchange(cursors_[slice * row + key], total + count);
            return count;
        };
        const int bits = plan_.bucket_bits;
        for (std::uint32_t name = 0; name < plan_.column_count(); ++name) {
            const std::uint32_t count =
                bits == 0 ? place(name) : counts_to_starts(cursors_.data() + (name << bits), 1U << bits, total);
            if (count != 0) {
                columns_.push_back({total, count, name, 0});
                total += padded(count);
            }
        }
        refused_.reserve(box_count / 32);
        refused_.resize(place(plan_.key_count()));

        groups_.clear();
        groups_.reserve(most_groups + 1);
        std::size_t scratch = 0;
        for (std::uint32_t i = 0; i < columns_.size();) {
            Group group{i, 0, scratch};
            std::uint32_t longest = 0;
            for (; i < columns_.size() && columns_[i].begin - columns_[group.first].begin < total / most_groups + 2048;
                 ++i)
                longest = greater(longest, columns_[i].count);
            group.count = i - group.first;
            groups_.push_back(group);
            scratch += RoughSort<T>::room_for(longest);
        }

        // Room to spare, so that the planner's small corrections do not allocate in the middle of a game.
        if (total + refused_.size() + 2 * leaf_size > stride_ || entries_.size() != stride_) {
            // The most that there can be is taken at once wherever that is cheap or likely.
            const bool takes_most =
                D == 2 || box_count < 4096 || refused_.size() > box_count / 64 || total > std::size_t{box_count} * 2;
            const std::size_t likely =
                takes_most ? std::size_t{box_count} * D + columns_.size() * leaf_size : box_count + box_count / 2;
            const std::size_t wanted = greater<std::size_t>(total + total / 6, likely);
            stride_ = ((wanted + refused_.size() + 256) / 16 | 1) * 16;
            sides_.clear();
            sides_.resize((record_size + 1) * stride_);
            entries_.resize(stride_);
            tree_.reserve(stride_ / leaf_size);
        }
        if (scratch > numbers_.size())
            numbers_.resize(greater(scratch + scratch / 2, lesser<std::size_t>(box_count + 64, 16384)));
        words_.resize(numbers_.size() * RoughSort<T>::words_for_each);
        tree_.boxes().resize(total / leaf_size);
        return total;
    }

    /// Fetches a sorted column's boxes, and turns its positions into ids.
    void gather(const Column& column, const BoxList<D, T>& boxes) {
        using L = Lanes<T, box_lanes>;
        const std::uint32_t end = column.begin + padded(column.count);
        const std::size_t stride = stride_;
        const T* const records = boxes.records();
        const std::uint32_t* const ids = boxes.ids();
        std::uint32_t* const entries = entries_.data();
        T* const to = sides_.data();
        const std::uint32_t padding = column.begin + column.count;
        for (std::uint32_t i = padding; i < end; ++i) entries[i] = continues;
        for (std::size_t i = column.begin; i < padding; i += box_lanes) {
            const auto record = [&](std::size_t j) GRAZE_DETAIL_LAMBDA {
                return records + (entries[i + j] & ~continues) * record_size;
            };
            BoxLanes<D, T>(record).store(to + i, stride);
        }
        if (!boxes.are_ids_positions())
            for (std::uint32_t i = column.begin; i < padding; ++i)
                entries[i] = (entries[i] & continues) | ids[entries[i] & ~continues];
        for (std::uint32_t i = padding; i < end; i += box_lanes) {
            T* const empty = to + lesser(i, end - box_lanes);
            for (std::size_t k = 0; k < record_size; ++k)
                L(k < std::size_t{D} ? Aabb<D, T>::empty().min.x : Aabb<D, T>::empty().max.x).store(empty + k * stride);
        }

        const BoxSides<D, T> sorted = sides();
        const T* const xs = sorted.low(plan_.axis);
        T* const floor = to + record_size * stride;
        Lanes<T, 4> least(largest<T>);
        for (std::size_t i = end; i > column.begin; i -= 4) {
            using Four = Lanes<T, 4>;
            Four four = Four::load(xs + i - 4);
            four = lesser(four, four.template shuffled<1, 2, 3, 3>());
            four = lesser(four, four.template shuffled<2, 3, 3, 3>());
            lesser(four, least).store(floor + i - 4);
            least = lesser(least, four.template shuffled<0, 0, 0, 0>());
        }
        for (std::uint32_t i = column.begin; i < end; i += leaf_size) {
            Aabb<D, T> box;
            for (int k = 0; k < D; ++k) {
                box.min[k] = lesser(L::load(sorted.low(k) + i), L::load(sorted.low(k) + i + box_lanes)).least().first();
                box.max[k] =
                    greater(L::load(sorted.high(k) + i), L::load(sorted.high(k) + i + box_lanes)).greatest().first();
            }
            tree_.boxes().set(i / leaf_size, box);
        }
    }

    [[nodiscard]] float sample_reach(const Column& column) const {
        const std::uint32_t samples = lesser(4 + column.count / 128, 32U);
        std::uint64_t total = 0;
        for (std::uint32_t s = 0; s < samples; ++s) {
            const std::uint32_t offset =
                static_cast<std::uint32_t>(std::uint64_t{column.count} * (2 * s + 1) / (2 * samples));
            const T end = sides().high(plan_.axis)[column.begin + offset];
            const T* const floor = floors() + column.begin + offset;
            const std::uint32_t last = column.count - offset;
            std::uint32_t reach = 0;
            for (std::uint32_t stride = std::bit_floor(last); stride != 0; stride /= 2)
                reach += stride * static_cast<std::uint32_t>(floor[lesser(reach + stride, last)] <= end);
            total += reach;
        }
        return static_cast<float>(total) / static_cast<float>(samples);
    }

    ColumnPlan<D, T> plan_;
    Buffer<std::uint32_t> codes_;
    Buffer<std::uint32_t> cursors_; ///< By slice of the input, then by column.
    Buffer<Column> columns_;
    Buffer<Group> groups_;
    Buffer<T> sides_;
    Buffer<std::uint32_t> entries_;
    std::size_t stride_ = 0;
    Buffer<T> numbers_;
    Buffer<std::uint32_t> words_;
    Buffer<std::uint32_t> refused_;
    Buffer<bool> banned_;
    PackedTree<D, T> tree_;
};

} // namespace graze::detail
