#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>
#include <graze/broad/detail/bvh/bvh_index.hpp>
#include <graze/broad/detail/orthtree/orthtree_builder.hpp>

namespace graze::detail {

/// A `BoxIndex` that is a quadtree or an octree. Cells decide only where a box is filed; searches go by how far the
/// boxes of each cell reach, so no box needs to fit its cell.
///
/// Every search pays for each leaf that reaches far, so when there are many, their misfits move to a hierarchy.
template <int D, Scalar T>
class OrthtreeIndex {
public:
    explicit OrthtreeIndex(std::pmr::memory_resource* memory, const Aabb<D, T>& bounds = {})
        : builder_(memory, bounds), boxes_(memory), nodes_(memory), leaves_(memory), order_(memory),
          kept_before_(memory), misfit_order_(memory), misfit_boxes_(memory), misfits_(memory) {}

    [[nodiscard]] const BoxArrays<D, T>& boxes() const { return boxes_; }

    void clear() {
        boxes_.clear();
        nodes_.clear();
        leaves_.clear();
        misfits_.clear();
    }

    /// Enough for `count` boxes in all but contrived layouts.
    void reserve(std::size_t count) {
        builder_.reserve(count);
        boxes_.reserve(count);
        nodes_.reserve(2 * count / leaf_size + 16);
        leaves_.reserve(count / 4 + 16);
        // The number of misfits can leap from none to all between two frames.
        order_.reserve(count);
        kept_before_.reserve(count + 1);
        misfit_order_.reserve(count);
        misfit_boxes_.reserve(count);
        misfits_.reserve(count);
    }

    void build(const BoxList<D, T>& boxes) {
        reserve(boxes.size());
        const Buffer<std::uint32_t>& order = builder_.build(boxes, nodes_);
        boxes_.gather(boxes, order);
        misfits_.clear();
        const std::uint64_t swollen = measure_reach();
        if (swollen > few_leaves && squared(swollen) > leaves_.size()) evict_misfits(boxes, order);
    }

    [[nodiscard]] std::uint32_t chunk_count() const {
        return leaf_chunks() + crossing_chunks() + misfits_.chunk_count();
    }

    void find_pairs(std::uint32_t chunk, PairSink& sink) const {
        if (chunk < leaf_chunks()) return pair_leaves(chunk, sink);
        chunk -= leaf_chunks();
        if (chunk < crossing_chunks()) return pair_across(chunk, sink);
        misfits_.find_pairs(chunk - crossing_chunks(), sink);
    }

    bool query(const Aabb<D, T>& box, BoxVisitor visit) const {
        return misfits_.query(box, visit) && query_leaves(box, visit);
    }

    bool raycast(RayProbe<D, T>& probe, RayVisitor<T> visit) const {
        if (nodes_.size() == 0) return true;
        if (!misfits_.raycast(probe, visit)) return false;
        RayStack<T, stack_size> stack;
        const auto open = [&](std::uint32_t index) {
            T entries[width];
            const unsigned mask = probe.template test<int{width}>(nodes_[index].sides(), 0, entries);
            stack.push(mask & nodes_[index].occupied, index * width, entries);
        };
        const auto report = [&](std::uint32_t i) { return probe.report(boxes_.ids()[i], visit); };

        open(0);
        for (std::uint32_t next = 0; stack.pop(probe, next);) {
            const Node& node = nodes_[next / width];
            const std::uint32_t child = next % width;
            if (node.children[child] != 0) open(node.children[child]);
            else if (!scan(probe, boxes_.sides(), node.starts[child], node.starts[child + 1], report)) return false;
        }
        return true;
    }

    /// The root's cube is at level `top`.
    bool list_cells(CellVisitor<D, T> visit, int top = 0) const {
        if (nodes_.size() == 0) return true;
        if (!visit({nodes_[0].corner, nodes_[0].corner + 2 * nodes_[0].half}, top)) return false;
        for (const Node& node : nodes_) {
            for (std::uint32_t i = 0; i < width && node.half > 0; ++i) {
                Vec<D, T> corner = node.corner;
                for (int k = 0; k < D; ++k) corner[k] += (i >> k & 1) ? node.half : T(0);
                if ((node.occupied >> i & 1) && !visit({corner, corner + node.half}, top + node.level + 1))
                    return false;
            }
        }
        return misfits_.list_cells(visit, top + 1);
    }

private:
    using Node = OrthtreeNode<D, T>;

    static constexpr std::uint32_t width = Node::width;
    static constexpr std::uint32_t leaf_size = OrthtreeBuilder<D, T>::leaf_size;
    static constexpr std::size_t stack_size = std::size_t{OrthtreeBuilder<D, T>::level_limit} * width;
    static constexpr std::uint32_t chunk_size = 32;
    static constexpr std::uint32_t crossing_chunk_size = 128;
    /// So many swollen leaves cost a search little, in a tree of any size.
    static constexpr std::uint32_t few_leaves = 32;

    /// Whether `box` is far longer than a child of `node`. Boxes that were dealt out have no cell to fit.
    [[nodiscard]] static bool outgrows(const Aabb<D, T>& box, const Node& node) {
        return !(greatest_component(box.size()) < 4 * node.half);
    }

    /// Fills in the `reach` of every node and lists the leaves. Says how many of those outgrow their cells.
    std::uint32_t measure_reach() {
        std::uint32_t swollen = 0;
        leaves_.clear();
        for (auto index = static_cast<std::uint32_t>(nodes_.size()); index-- > 0;) {
            Node& node = nodes_[index];
            for (unsigned mask = node.occupied; mask != 0; mask &= mask - 1) {
                const std::uint32_t i = lowest_lane(mask);
                const Aabb<D, T> reach = reach_of(node, i);
                store_sides(reach, node.reach + i, width);
                if (node.children[i] != 0) continue;
                leaves_.push_back(index * width + i);
                swollen += outgrows(reach, node);
            }
        }
        return swollen;
    }

    /// Takes the boxes that outgrow their cells out of the leaves. `order` is where `boxes_` came from in `boxes`.
    void evict_misfits(const BoxList<D, T>& boxes, const Buffer<std::uint32_t>& order) {
        kept_before_.assign_zeros(order.size() + 1);
        for (const std::uint32_t leaf : leaves_) {
            const Node& node = nodes_[leaf / width];
            for (std::uint32_t i = node.starts[leaf % width]; i < node.starts[leaf % width + 1]; ++i)
                kept_before_[i + 1] = !outgrows(boxes_[i], node);
        }
        order_.clear();
        misfit_order_.clear();
        for (std::size_t i = 0; i < order.size(); ++i) {
            (kept_before_[i + 1] != 0 ? order_ : misfit_order_).push_back(order[i]);
            kept_before_[i + 1] += kept_before_[i];
        }
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            Node& node = nodes_[index];
            for (std::uint32_t& start : node.starts) start = kept_before_[start];
            for (std::uint32_t i = 0; i < width; ++i)
                if (node.starts[i] == node.starts[i + 1]) node.occupied &= ~(1U << i);
        }
        for (const std::uint32_t position : misfit_order_) order_.push_back(position);
        boxes_.gather(boxes, order_);
        measure_reach();
        misfit_boxes_.gather(boxes, misfit_order_);
        misfits_.build(misfit_boxes_);
    }

    [[nodiscard]] Aabb<D, T> reach_of(const Node& node, std::uint32_t child) const {
        if (node.children[child] == 0) {
            Aabb<D, T> reach = boxes_[node.starts[child]];
            for (std::uint32_t i = node.starts[child] + 1; i < node.starts[child + 1]; ++i)
                reach = merge(reach, boxes_[i]);
            return reach;
        }
        const Node& below = nodes_[node.children[child]];
        Aabb<D, T> reach = below.sides()[lowest_lane(below.occupied)];
        for (unsigned mask = below.occupied; mask != 0; mask &= mask - 1)
            reach = merge(reach, below.sides()[lowest_lane(mask)]);
        return reach;
    }

    /// Calls `fn(begin, end)` for the leaves that reach `box` and hold positions from `first` on.
    template <std::predicate<std::uint32_t, std::uint32_t> F>
    GRAZE_DETAIL_INLINE bool for_each_leaf(const Aabb<D, T>& box, std::uint32_t first, const F& fn) const {
        if (nodes_.size() == 0) return true;
        using Positions = Lanes<std::int32_t, int{width}>;
        const BoxProbe<D, T, int{width}> probe(box);
        std::uint32_t stack[stack_size];
        stack[0] = 0;
        for (std::size_t top = 1; top != 0;) {
            const Node& node = nodes_[stack[--top]];
            const Positions ends = Positions::load(reinterpret_cast<const std::int32_t*>(node.starts + 1));
            const unsigned late_enough = (ends > Positions(static_cast<std::int32_t>(first))).bits();
            for (unsigned mask = probe.test(node.sides(), 0) & node.occupied & late_enough; mask != 0;
                 mask &= mask - 1) {
                const std::uint32_t i = lowest_lane(mask);
                if (node.children[i] != 0) stack[top++] = node.children[i];
                else if (!fn(node.starts[i], node.starts[i + 1])) return false;
            }
        }
        return true;
    }

    template <std::predicate<std::uint32_t> F>
    bool query_leaves(const Aabb<D, T>& box, const F& visit) const {
        alignas(widest_alignment) const BoxProbe<D, T> probe(box);
        return for_each_leaf(box, 0, [&](std::uint32_t begin, std::uint32_t end) {
            return scan(probe, boxes_.sides(), begin, end, [&](std::uint32_t i) { return visit(boxes_.ids()[i]); });
        });
    }

    [[nodiscard]] std::uint32_t leaf_chunks() const { return chunks_for(leaves_.size(), chunk_size); }
    [[nodiscard]] std::uint32_t crossing_chunks() const {
        return chunks_for(misfits_.boxes().size(), crossing_chunk_size);
    }

    /// The pairs of a misfit and a box in a leaf.
    void pair_across(std::uint32_t chunk, PairSink& sink) const {
        const BoxArrays<D, T>& misfits = misfits_.boxes();
        const std::uint32_t end = lesser((chunk + 1) * crossing_chunk_size, misfits.size());
        for (std::uint32_t i = chunk * crossing_chunk_size; i < end && !sink.stopped(); ++i)
            query_leaves(misfits[i], [&](std::uint32_t id) {
                sink.add(misfits.ids()[i], id);
                return true;
            });
    }

    void pair_leaves(std::uint32_t chunk, PairSink& sink) const {
        const std::size_t first = std::size_t{chunk} * chunk_size;
        for (std::size_t i = first; i < lesser(first + chunk_size, leaves_.size()) && !sink.stopped(); ++i)
            pair_leaf(nodes_[leaves_[i] / width], leaves_[i] % width, sink);
    }

    /// Pairs the boxes of a leaf with each other, and with those of later leaves that come within its reach.
    void pair_leaf(const Node& node, std::uint32_t child, PairSink& sink) const {
        const std::uint32_t begin = node.starts[child];
        const std::uint32_t end = node.starts[child + 1];
        const Aabb<D, T> reach = node.sides()[child];
        const BoxSides<D, T> sides = boxes_.sides();
        alignas(widest_alignment) const BoxProbe<D, T> probe(reach);

        constexpr std::size_t batch_size = 256;
        std::uint32_t nearby[batch_size + leaf_size + box_lanes];
        std::size_t count = 0;
        for_each_leaf(reach, end, [&](std::uint32_t first, std::uint32_t last) {
            for (std::uint32_t i = first; i < last; i += box_lanes)
                count += list_lanes(probe.test(sides, i) & first_lanes(last - i), i, nearby + count);
            if (count >= batch_size) pair_with(nearby, std::exchange(count, 0), begin, end, sink);
            return true;
        });
        pair_with(nearby, count, begin, end, sink);

        const std::uint32_t* const ids = boxes_.ids();
        HitQueue hits(sink, ids);
        for (std::uint32_t block = begin; block < end; block += box_lanes)
            for (std::uint32_t i = block + 1; i < end; ++i)
                hits.add(ids[i], block, BoxProbe<D, T>(sides[i]).test(sides, block) & first_lanes(i - block));
        hits.finish();
    }

    void pair_with(const std::uint32_t* nearby, std::size_t count, std::uint32_t begin, std::uint32_t end,
                   PairSink& sink) const {
        const BoxSides<D, T> sides = boxes_.sides();
        const std::uint32_t* const ids = boxes_.ids();
        HitQueue hits(sink, ids);
        for (std::size_t i = 0; i < count; ++i)
            hits.add_range(ids[nearby[i]], BoxProbe<D, T>(sides[nearby[i]]), sides, begin, end);
        hits.finish();
    }

    OrthtreeBuilder<D, T> builder_;
    BoxArrays<D, T> boxes_; ///< Leaf by leaf, then the misfits.
    Buffer<Node> nodes_;
    Buffer<std::uint32_t> leaves_; ///< Each is node * width + child.

    Buffer<std::uint32_t> order_;       ///< Positions in the input, once the misfits are last.
    Buffer<std::uint32_t> kept_before_; ///< By position before eviction.
    Buffer<std::uint32_t> misfit_order_;
    BoxList<D, T> misfit_boxes_;
    BvhIndex<D, T> misfits_;
};

} // namespace graze::detail
