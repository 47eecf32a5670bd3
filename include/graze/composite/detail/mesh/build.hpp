#pragma once

#include <graze/composite/detail/mesh/tree.hpp>

#include <algorithm>
#include <span>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_ISA

/// Builds a mesh's tree from the top down, by the surface area heuristic over bins (Wald, 2007).
///
/// Every node has over 16 triangles under it, only a full one has nodes under it, and every leaf has at least 3. That
/// keeps the nodes under 19 bytes a triangle in float, whatever the input.
template <class T>
class MeshBuilder {
public:
    /// There is at least one triangle, every index is in range, and every vertex is finite.
    MeshBuilder(std::span<const Vec<3, T>> vertices, std::span<const std::uint32_t> indices, MeshTree<T>& tree)
        : vertices_(vertices), indices_(indices), tree_(tree), items_(tree.nodes.get_allocator()),
          nodes_(tree.nodes.get_allocator()) {}

    /// Returns the bounds.
    Aabb<3, T> build() {
        const auto count = static_cast<std::uint32_t>(indices_.size() / 3);
        items_.reserve(count);
        for (std::uint32_t i = 0; i < count; ++i) {
            const Vec<3, T> low = lesser(lesser(corner(i, 0), corner(i, 1)), corner(i, 2));
            const Vec<3, T> high = greater(greater(corner(i, 0), corner(i, 1)), corner(i, 2));
            items_.push_back({{low.x, low.y, low.z, static_cast<T>(i)}, {high.x, high.y, high.z, 0}});
        }
        tree_.numbers.resize(MeshLeaf<T>::rows * count + 8);
        tree_.places.resize(count);
        nodes_.reserve(count / 16);
        const Run all = measured(0, count, 0);
        tree_.root = link_to(all);
        tree_.nodes.assign(nodes_.begin(), nodes_.end());
        return all.box.stored();
    }

private:
    using Four = Lanes<T, 4>;
    static constexpr int bin_count = 16;
    static constexpr std::uint32_t min_leaf = 3;
    /// Runs are halved from this depth on, so that no input makes the tree deep or the build slow.
    static constexpr int halving_depth = MeshTree<T>::max_depth - 24;

    /// The bounds of a triangle. Its index is the last number of `low`.
    struct Item {
        T low[4];
        T high[4];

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
        [[nodiscard]] GRAZE_DETAIL_INLINE Aabb<3, T> stored() const {
            T l[4];
            T h[4];
            low.store(l);
            high.store(h);
            return {{l[0], l[1], l[2]}, {h[0], h[1], h[2]}};
        }
        [[nodiscard]] GRAZE_DETAIL_INLINE double area() const {
            const Wide<3> half(stored().half_extents());
            return half.x * half.y + half.y * half.z + half.z * half.x;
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

    [[nodiscard]] const Vec<3, T>& corner(std::size_t triangle, std::size_t k) const {
        return vertices_[indices_[3 * triangle + k]];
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

    /// Triangles are tested eight at a time, but a lane is not quite free.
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
        Bins bins[3];
        std::int32_t found[4];
        for (const Item& item : items) {
            find_bins(item, found);
            for (int axis = 0; axis < 3; ++axis) {
                const int bin = found[axis] & (bin_count - 1);
                bins[axis].boxes[bin].add(Four::load(item.low), Four::load(item.high));
                ++bins[axis].counts[bin];
            }
        }
        Cut cut;
        for (int axis = 0; axis < 3; ++axis) improve(cut, bins[axis], axis);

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
            // Stored numbers compare alike wherever the comparison is inlined, which computed ones need not.
            std::nth_element(items.begin(), items.begin() + front, items.end(), [=](const Item& a, const Item& b) {
                return a.low[axis] != b.low[axis] ? a.low[axis] < b.low[axis] : a.low[3] < b.low[3];
            });
        }
        const Run back = measured(run.first + front, run.count - front, run.depth + 1);
        run = measured(run.first, front, run.depth + 1);
        return back;
    }

    [[nodiscard]] MeshLink leaf_of(const Run& run) {
        // In the caller's order, which does not depend on the standard library's.
        std::uint32_t order[MeshTree<T>::max_leaf];
        for (std::uint32_t i = 0; i < run.count; ++i)
            order[i] = static_cast<std::uint32_t>(items_[run.first + i].low[3]);
        const MeshLink link = MeshLink::to_leaf(run.first, run.count);
        for (const std::uint32_t index : std::span(order, run.count)) {
            std::uint32_t lane = 0;
            for (const std::uint32_t other : std::span(order, run.count)) lane += other < index ? 1 : 0;
            T* column = tree_.numbers.data() + MeshLeaf<T>::rows * run.first + lane;
            for (std::size_t k = 0; k < 3; ++k) {
                column[(3 * k) * run.count] = corner(index, k).x;
                column[(3 * k + 1) * run.count] = corner(index, k).y;
                column[(3 * k + 2) * run.count] = corner(index, k).z;
            }
            column[9 * run.count] = static_cast<T>(index);
            tree_.places[index] = MeshTree<T>::place(link, lane);
        }
        return link;
    }

    /// Recurses at most `max_depth` deep.
    [[nodiscard]] MeshLink link_to(const Run& whole) {
        if (whole.count <= MeshTree<T>::max_leaf) return leaf_of(whole);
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
            const MeshLink child = i < used ? link_to(runs[i]) : MeshLink{};
            const Aabb<3, T> box = runs[i].box.stored();
            MeshNode<T>& node = nodes_[index];
            node.children[i] = child;
            for (int k = 0; k < 3; ++k) {
                node.sides[k][i] = box.min[k];
                node.sides[k + 3][i] = box.max[k];
            }
        }
        return MeshLink::to_node(index);
    }

    std::span<const Vec<3, T>> vertices_;
    std::span<const std::uint32_t> indices_;
    MeshTree<T>& tree_;
    std::pmr::vector<Item> items_;
    std::pmr::vector<MeshNode<T>> nodes_;
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
