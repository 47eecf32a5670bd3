#pragma once

#include <graze/composite/detail/tree/wide_tree.hpp>
#include <graze/core/detail/math/matrix.hpp>

#include <algorithm>
#include <span>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// Builds a tree from the top down, by the surface area heuristic over bins (Wald, 2007).
template <int D, class T>
class SahBuilder {
public:
    SahBuilder(std::size_t count, std::pmr::memory_resource* memory) : items_(memory), nodes_(memory) {
        items_.reserve(count);
    }

    /// `box` is finite, and `id` is below 2^24, so that a float holds it. A tree needs at least one item.
    GRAZE_DETAIL_INLINE void add(std::uint32_t id, const Aabb<D, T>& box) {
        items_.push_back(
            {{box.min.x, box.min.y, box.min[D - 1], static_cast<T>(id)}, {box.max.x, box.max.y, box.max[D - 1], 0}});
    }

    [[nodiscard]] bool is_empty() const { return items_.empty(); }

    /// Makes leaves of 3 to `max_leaf` items, if there are so many, and tells `place(leaf, lane, id)` where each went.
    /// Returns the bounds.
    template <class Place>
    Aabb<D, T> build_runs(WideTree<D, T>& tree, std::uint32_t max_leaf, const Place& place) {
        return build(tree, max_leaf, [&](const Run& run) {
            const TreeLink leaf = TreeLink::to_leaf(run.first, run.count);
            for (const Item& item : items_of(run)) place(leaf, lane_in(run, item), item.id());
            return leaf;
        });
    }

    /// Makes a leaf of each item, whose `first()` is its id. Returns the bounds.
    Aabb<D, T> build_singles(WideTree<D, T>& tree) {
        return build(tree, 8, [&](const Run& run) {
            TreeNode<D, T>& node = nodes_.emplace_back();
            for (int lane = 0; lane < 8; ++lane) node.set(lane, {}, Aabb<D, T>::empty());
            for (const Item& item : items_of(run))
                node.set(static_cast<int>(lane_in(run, item)), TreeLink::to_leaf(item.id(), 1),
                         Box{Four::load(item.low), Four::load(item.high)}.stored());
            return TreeLink::to_node(static_cast<std::uint32_t>(nodes_.size() - 1));
        });
    }

private:
    using Four = Lanes<T, 4>;
    static constexpr int bin_count = 16;
    static constexpr std::uint32_t min_leaf = 3;
    /// Runs are halved from this depth on, so that no input makes the tree deep or the build slow.
    static constexpr int halving_depth = WideTree<D, T>::max_depth - 24;

    /// The bounds of an item. Its id is the last number of `low`.
    struct Item {
        T low[4];
        T high[4];

        [[nodiscard]] std::uint32_t id() const { return static_cast<std::uint32_t>(low[3]); }

        // Half of the centre, so that no difference of two overflows.
        [[nodiscard]] Four key() const { return Four::load(low) * T(0.25) + Four::load(high) * T(0.25); }
    };

    struct Box {
        Four low{largest<T>};
        Four high{-largest<T>};

        GRAZE_DETAIL_INLINE void add(Four other_low, Four other_high) {
            low = lesser(low, other_low);
            high = greater(high, other_high);
        }
        [[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> stored() const {
            T l[4];
            T h[4];
            low.store(l);
            high.store(h);
            return {Vec<D, T>(Vec<3, T>(l[0], l[1], l[2])), Vec<D, T>(Vec<3, T>(h[0], h[1], h[2]))};
        }
        [[nodiscard]] GRAZE_DETAIL_INLINE double area() const {
            const Wide<D> half(stored().half_extents());
            if constexpr (D == 2) return half.x + half.y;
            else return half.x * half.y + half.y * half.z + half.z * half.x;
        }
    };

    /// Items that are next to each other.
    struct Run {
        Box box;
        Box keys;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        int depth = 0;
    };

    [[nodiscard]] std::span<const Item> items_of(const Run& run) const {
        return std::span(items_).subspan(run.first, run.count);
    }

    /// In the order of the ids, which does not depend on the standard library's.
    [[nodiscard]] std::uint32_t lane_in(const Run& run, const Item& item) const {
        std::uint32_t lane = 0;
        for (const Item& other : items_of(run)) lane += other.low[3] < item.low[3] ? 1 : 0;
        return lane;
    }

    [[nodiscard]] Run measured(std::uint32_t first, std::uint32_t count, int depth) const {
        Box box;
        Box keys;
        for (const Item& item : std::span(items_).subspan(first, count)) {
            box.add(Four::load(item.low), Four::load(item.high));
            keys.add(item.key(), item.key());
        }
        return {box, keys, first, count, depth};
    }

    /// Equal slices of a run along one axis.
    struct Bins {
        Box boxes[bin_count];
        std::uint32_t counts[bin_count] = {};
    };

    struct Cut {
        double cost = largest<double>;
        int axis = 0;
        int bin = 0; ///< The first of the back side.
    };

    /// Items are tested eight at a time, but a lane is not quite free.
    [[nodiscard]] static double cost_of(const Box& box, std::uint32_t count) {
        return box.area() * (count + ((count + 7) & ~7U));
    }

    static void improve(Cut& best, const Bins& bins, int axis) {
        double cost_from[bin_count];
        Box side;
        std::uint32_t total = 0;
        for (int bin = bin_count - 1; bin >= 0; --bin) {
            side.add(bins.boxes[bin].low, bins.boxes[bin].high);
            total += bins.counts[bin];
            cost_from[bin] = cost_of(side, total);
        }
        side = {};
        std::uint32_t count = 0;
        for (int bin = 1; bin < bin_count; ++bin) {
            side.add(bins.boxes[bin - 1].low, bins.boxes[bin - 1].high);
            count += bins.counts[bin - 1];
            if (count < min_leaf || total - count < min_leaf) continue;
            const double cost = cost_of(side, count) + cost_from[bin];
            if (cost < best.cost) best = {cost, axis, bin};
        }
    }

    /// Moves the items of one side to the front, and counts them; 0 if no cut leaves enough on both sides.
    [[nodiscard]] static std::uint32_t cut_by_area(std::span<Item> items, const Box& keys) {
        const Four scale = Four(bin_count) / greater(keys.high - keys.low, Four(2 * bin_count * smallest<T>));
        const auto find_bins = [&](const Item& item, std::int32_t* found) GRAZE_DETAIL_LAMBDA {
            clamped((item.key() - keys.low) * scale, Four(0), Four(bin_count - 1)).truncated().store(found);
        };
        Bins bins[static_cast<unsigned>(D)];
        std::int32_t found[4];
        for (const Item& item : items) {
            find_bins(item, found);
            for (int axis = 0; axis < D; ++axis) {
                const int bin = found[axis] & (bin_count - 1);
                bins[axis].boxes[bin].add(Four::load(item.low), Four::load(item.high));
                ++bins[axis].counts[bin];
            }
        }
        Cut cut;
        for (int axis = 0; axis < D; ++axis) improve(cut, bins[axis], axis);

        // Swapping every item costs less than a branch that is mispredicted.
        std::uint32_t front = 0;
        for (Item& item : items) {
            find_bins(item, found);
            std::swap(item, items[front]);
            front += found[cut.axis] < cut.bin ? 1U : 0U;
        }
        return front < min_leaf || items.size() - front < min_leaf ? 0 : front;
    }

    /// Leaves one side in `run`, and returns the other.
    [[nodiscard]] Run split(Run& run) {
        const std::span<Item> items = std::span(items_).subspan(run.first, run.count);
        std::uint32_t front = run.depth < halving_depth ? cut_by_area(items, run.keys) : 0;
        if (front == 0) {
            front = run.count / 2;
            const int axis = greatest_axis(run.keys.stored().size());
            const auto middle = items.begin() + static_cast<std::ptrdiff_t>(front);
            // Stored numbers compare alike wherever the comparison is inlined, which computed ones need not.
            std::nth_element(items.begin(), middle, items.end(), [=](const Item& a, const Item& b) {
                return a.low[axis] != b.low[axis] ? a.low[axis] < b.low[axis] : a.low[3] < b.low[3];
            });
        }
        const Run back = measured(run.first + front, run.count - front, run.depth + 1);
        run = measured(run.first, front, run.depth + 1);
        return back;
    }

    template <class Finish>
    Aabb<D, T> build(WideTree<D, T>& tree, std::uint32_t max_run, const Finish& finish) {
        GRAZE_ASSERT(!items_.empty(), "a tree is built of nothing");
        nodes_.reserve(items_.size() / max_run);
        const Run all = measured(0, static_cast<std::uint32_t>(items_.size()), 0);
        tree.root = link_to(all, max_run, finish);
        tree.nodes.assign(nodes_.begin(), nodes_.end());
        return all.box.stored();
    }

    /// Recurses at most `max_depth` deep. `finish(run)` links a run of at most `max_run` items.
    template <class Finish>
    [[nodiscard]] TreeLink link_to(const Run& whole, std::uint32_t max_run, const Finish& finish) {
        if (whole.count <= max_run) return finish(whole);
        Run runs[8] = {whole};
        int used = 1;
        for (; used < 8; ++used) {
            int widest = -1;
            for (int i = 0; i < used; ++i)
                if (runs[i].count > 8 && (widest < 0 || runs[i].box.area() > runs[widest].box.area())) widest = i;
            if (widest < 0) break;
            runs[used] = split(runs[widest]);
        }
        const auto index = static_cast<std::uint32_t>(nodes_.size());
        nodes_.emplace_back();
        for (int i = 0; i < 8; ++i) {
            const TreeLink child = i < used ? link_to(runs[i], max_run, finish) : TreeLink{};
            nodes_[index].set(i, child, runs[i].box.stored());
        }
        return TreeLink::to_node(index);
    }

    std::pmr::vector<Item> items_;
    std::pmr::vector<TreeNode<D, T>> nodes_;
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
