#pragma once

#include <graze/broad/detail/box_arrays.hpp>

#include <bit>
#include <cmath>

namespace graze::detail {

/// A cube of space, halved along every axis. Bit k of a child's index says that it is the upper half along axis k.
template <int D, Scalar T>
struct OrthtreeNode {
    static constexpr std::uint32_t width = 1U << D;

    T reach[std::size_t{2 * D} * width]; ///< Around the boxes of each child, as `BoxSides`.
    std::uint32_t starts[width + 1];     ///< Child i has the boxes at [starts[i], starts[i + 1]).
    std::uint32_t children[width];       ///< The node that splits each child; 0 for a leaf.
    std::uint32_t occupied;              ///< A bit for each child that has boxes.
    Vec<D, T> corner;                    ///< The cube's least.
    T half;                              ///< A child's side; 0 if the boxes were dealt out regardless of place.
    int level;                           ///< 0 at the root.

    [[nodiscard]] GRAZE_DETAIL_INLINE BoxSides<D, T> sides() const { return {reach, width}; }
};

/// Sorts boxes into the nodes of an orthtree by their centres, several levels to each counting sort.
///
/// Cells have power-of-two sides on one lattice. Each sort starts from the least cube around its own centres, so empty
/// space costs few levels, however much of it there is.
template <int D, Scalar T>
class OrthtreeBuilder {
public:
    using Node = OrthtreeNode<D, T>;

    static constexpr std::uint32_t leaf_size = D == 2 ? 32 : 64;
    /// No node is as deep as this.
    static constexpr int level_limit = 64;

    OrthtreeBuilder(std::pmr::memory_resource* memory, const Aabb<D, T>& bounds)
        : items_(memory), sorted_(memory), order_(memory), bins_(memory), jobs_(memory) {
        if (!is_finite(bounds.min) || !is_finite(bounds.size()) || !(greatest_component(bounds.size()) > 0)) return;
        int exponent = 0;
        unit_ = 2 * std::frexp(static_cast<double>(greatest_component(bounds.size())), &exponent);
        anchor_ = bounds.min;
    }

    void reserve(std::size_t count) {
        items_.reserve(count);
        sorted_.reserve(count);
        order_.reserve(count);
        bins_.reserve((std::size_t{1} << D * levels_for(count)) + 1);
        jobs_.reserve(count / leaf_size + 1);
    }

    /// Fills in all of `nodes` but their `reach`, parents before children. Returns the positions of the ordered boxes,
    /// in the order that the nodes refer to.
    const Buffer<std::uint32_t>& build(const BoxList<D, T>& boxes, Buffer<Node>& nodes) {
        reserve(boxes.size());
        items_.clear();
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            const Aabb<D, T> box = boxes[i];
            if (is_ordered(box)) items_.push_back({center_of(box), i});
        }
        const auto count = static_cast<std::uint32_t>(items_.size());
        sorted_.resize(count);
        order_.resize(count);

        nodes.clear();
        jobs_.clear();
        if (count != 0) jobs_.push_back({add_node(nodes, 0), 0, count});
        while (jobs_.size() != 0) {
            const Job job = jobs_[jobs_.size() - 1];
            jobs_.resize(jobs_.size() - 1);
            split(job, nodes);
        }
        for (std::uint32_t i = 0; i < count; ++i) order_[i] = items_[i].position;
        return order_;
    }

private:
    static constexpr int most_levels_a_sort = 12 / D;
    /// Leaves room for one more sort, and then for dealing out 2^24 boxes.
    static constexpr int last_sorted_level = level_limit - most_levels_a_sort - 24 / D;

    struct Item {
        Vec<D, T> center;
        std::uint32_t position;
    };

    /// A node whose boxes have yet to be sorted into its children.
    struct Job {
        std::uint32_t node, begin, end;
    };

    /// Small enough that differences of centres, and the cubes around them, stay finite. An unbounded box counts as
    /// being at its finite side, or at 0.
    [[nodiscard]] GRAZE_DETAIL_INLINE static Vec<D, T> center_of(const Aabb<D, T>& box) {
        constexpr T limit = largest<T> / 64;
        Vec<D, T> center = box.center();
        for (int k = 0; k < D; ++k) {
            if (std::abs(center[k]) <= limit) [[likely]]
                continue;
            const bool has_low = std::abs(box.min[k]) <= limit;
            const bool has_high = std::abs(box.max[k]) <= limit;
            center[k] = has_low ? box.min[k] : has_high ? box.max[k] : T(0);
        }
        return center;
    }

    [[nodiscard]] static int levels_for(std::size_t count) {
        const int bits = static_cast<int>(std::bit_width(count / leaf_size));
        return lesser((bits + D - 1) / D + 1, most_levels_a_sort);
    }

    /// Moves bit i to bit D * i, for Morton order.
    [[nodiscard]] GRAZE_DETAIL_INLINE static std::uint32_t spread(std::uint32_t x) {
        if constexpr (D == 2) {
            x = (x | x << 4) & 0x30f;
            x = (x | x << 2) & 0x333;
            return (x | x << 1) & 0x555;
        } else {
            x = (x | x << 4) & 0xc3;
            return (x | x << 2) & 0x249;
        }
    }

    static std::uint32_t add_node(Buffer<Node>& nodes, int level) {
        Node node{};
        node.level = level;
        nodes.push_back(node);
        return static_cast<std::uint32_t>(nodes.size() - 1);
    }

    void split(const Job& job, Buffer<Node>& nodes) {
        Aabb<D, T> centers{items_[job.begin].center, items_[job.begin].center};
        for (std::uint32_t i = job.begin; i < job.end; ++i) centers = merge(centers, items_[i].center);
        const T extent = greatest_component(centers.size());

        Node& node = nodes[job.node];
        // The lower limit keeps the reciprocal of a bin's side finite.
        if (!(extent > smallest<T> * 1024) || !is_finite(extent) || node.level >= last_sorted_level) {
            node.corner = centers.min;
            deal(job, nodes);
            return;
        }
        fit_cube(node, centers);
        const int levels = levels_for(job.end - job.begin);
        sort(job, node, levels);
        link(job.node, 0, levels, nodes);
    }

    void fit_cube(Node& node, const Aabb<D, T>& centers) const {
        int exponent = 0;
        std::frexp(static_cast<double>(greatest_component(centers.size())) / unit_, &exponent);
        // The smaller cube is wide enough, but the lattice may not place it around the centres.
        const double half = std::ldexp(unit_, exponent - 1);
        place_cube(node, centers.min, half);
        if (greatest_component(centers.max - node.corner) >= 2 * node.half) place_cube(node, centers.min, 2 * half);
    }

    void place_cube(Node& node, const Vec<D, T>& least, double half) const {
        node.half = static_cast<T>(half);
        for (int k = 0; k < D; ++k) {
            // Measured from an anchor too far away, the corner would drown in rounding.
            const auto hinted = static_cast<double>(anchor_[k]);
            const double anchor = std::abs(hinted) * 0x1p-30 < half ? hinted : 0;
            const double steps = std::floor((static_cast<double>(least[k]) - anchor) / half);
            node.corner[k] = is_finite(steps) ? static_cast<T>(anchor + steps * half) : least[k];
        }
    }

    /// Orders the job's items by their cell `levels` below `node`, and leaves the start of each cell in `bins_`.
    void sort(const Job& job, const Node& node, int levels) {
        const std::uint32_t bin_count = 1U << D * levels;
        const T scale = static_cast<T>(1 << (levels - 1)) / node.half;
        const auto last = static_cast<T>((1 << levels) - 1);
        const Vec<D, T> corner = node.corner;
        const std::uint32_t begin = job.begin;
        const std::uint32_t end = job.end;
        Item* const items = items_.data();
        std::uint32_t* const keys = order_.data();

        for (std::size_t i = begin; i < end; ++i) {
            std::uint32_t key = 0;
            for (int k = 0; k < D; ++k) {
                const T cell = clamped((items[i].center[k] - corner[k]) * scale, T(0), last);
                key |= spread(static_cast<std::uint32_t>(static_cast<std::int32_t>(cell))) << k;
            }
            keys[i] = key & (bin_count - 1);
        }

        bins_.assign_zeros(bin_count + 1);
        std::uint32_t* const bins = bins_.data();
        for (std::uint32_t i = begin; i < end; ++i) ++bins[keys[i]];
        std::uint32_t total = begin;
        for (std::uint32_t bin = 0; bin <= bin_count; ++bin) bins[bin] = total += bins[bin];
        for (std::uint32_t i = end; i-- > begin;) sorted_[--bins[keys[i]]] = items[i];
        std::memcpy(static_cast<void*>(items + begin), sorted_.data() + begin, (end - begin) * sizeof(Item));
    }

    /// Makes the nodes under `index`, whose cube is the bins from `first_bin` on, `levels` below it.
    void link(std::uint32_t index, std::uint32_t first_bin, int levels, Buffer<Node>& nodes) {
        const std::uint32_t step = 1U << D * (levels - 1);
        for (std::uint32_t i = 0; i <= Node::width; ++i) nodes[index].starts[i] = bins_[first_bin + i * step];
        for (std::uint32_t i = 0; i < Node::width; ++i) {
            const Job job = open_child(index, i, nodes);
            if (job.node == 0) continue;
            if (levels == 1) {
                jobs_.push_back(job);
                continue;
            }
            const Node& parent = nodes[index];
            Node& child = nodes[job.node];
            child.half = parent.half / 2;
            for (int k = 0; k < D; ++k) child.corner[k] = parent.corner[k] + ((i >> k & 1) ? parent.half : T(0));
            link(job.node, first_bin + i * step, levels - 1, nodes);
        }
    }

    /// Shares out boxes that position cannot tell apart, so that leaves stay small and depth bounded.
    void deal(const Job& job, Buffer<Node>& nodes) {
        const std::uint32_t share = greater((job.end - job.begin + Node::width - 1) / Node::width, leaf_size);
        for (std::uint32_t i = 0; i <= Node::width; ++i)
            nodes[job.node].starts[i] = lesser(job.begin + i * share, job.end);
        for (std::uint32_t i = 0; i < Node::width; ++i)
            if (const Job child = open_child(job.node, i, nodes); child.node != 0) jobs_.push_back(child);
    }

    /// Gives a child a node of its own if it has too many boxes for a leaf; otherwise the job's node is 0.
    static Job open_child(std::uint32_t index, std::uint32_t i, Buffer<Node>& nodes) {
        Job job{0, nodes[index].starts[i], nodes[index].starts[i + 1]};
        if (job.end - job.begin > leaf_size) job.node = add_node(nodes, nodes[index].level + 1);
        nodes[index].children[i] = job.node;
        nodes[index].occupied |= (job.end != job.begin ? 1U : 0U) << i;
        return job;
    }

    Vec<D, T> anchor_{T(0)}; ///< A corner of cells of every size.
    double unit_ = 1;        ///< In [1, 2). A cell's side is this times a power of two.
    Buffer<Item> items_;
    Buffer<Item> sorted_;
    Buffer<std::uint32_t> order_; ///< Holds the sort keys until the end.
    Buffer<std::uint32_t> bins_;
    Buffer<Job> jobs_;
};

} // namespace graze::detail
