#pragma once

#include <graze/broad/detail/probes.hpp>
#include <graze/composite/detail/tree/wide_tree.hpp>

#include <algorithm>

namespace graze::detail {
GRAZE_DETAIL_BEGIN_PADDED

/// The layers and the mask of a collider, or the unions of those of many.
struct LayerBits {
    std::uint64_t layers = 0;
    std::uint64_t mask = 0;

    [[nodiscard]] GRAZE_DETAIL_INLINE bool meets(const LayerBits& other) const {
        return ((layers & other.mask) != 0) & ((other.layers & mask) != 0);
    }
    friend LayerBits operator|(const LayerBits& a, const LayerBits& b) {
        return {a.layers | b.layers, a.mask | b.mask};
    }
    friend bool operator==(const LayerBits&, const LayerBits&) = default;
};

/// What one lane of a node holds. The link of a leaf is a collider's index.
template <int D, class T>
struct RTreeEntry {
    Aabb<D, T> box = Aabb<D, T>::empty();
    LayerBits bits{};
    TreeLink link{};
};

/// The first `count` lanes are in use. The others are inside out, and in no layer.
template <int D, class T>
struct alignas(64) RTreeNode : TreeNode<D, T> {
    std::int32_t halves[4][8]; ///< Of the layers, and then of the masks.
    std::uint32_t count;
    std::uint32_t parent; ///< Of a free node, the next one.
    std::uint32_t level;  ///< 0 if its children are leaves.

    [[nodiscard]] RTreeEntry<D, T> entry(std::uint32_t lane) const {
        const auto whole = [&](int first) {
            return std::uint64_t{static_cast<std::uint32_t>(halves[first + 1][lane])} << 32 |
                   static_cast<std::uint32_t>(halves[first][lane]);
        };
        return {this->box(static_cast<int>(lane)), {whole(0), whole(2)}, this->children[lane]};
    }

    GRAZE_DETAIL_INLINE void put(std::uint32_t lane, const RTreeEntry<D, T>& given) {
        this->set(static_cast<int>(lane), given.link, given.box);
        halves[0][lane] = static_cast<std::int32_t>(given.bits.layers);
        halves[1][lane] = static_cast<std::int32_t>(given.bits.layers >> 32);
        halves[2][lane] = static_cast<std::int32_t>(given.bits.mask);
        halves[3][lane] = static_cast<std::int32_t>(given.bits.mask >> 32);
    }

    [[nodiscard]] std::uint32_t lane_of(TreeLink link) const {
        const auto links = Lanes<std::int32_t, 8>::load(reinterpret_cast<const std::int32_t*>(this->children));
        return lowest_lane((links == static_cast<std::int32_t>(link.bits)).bits());
    }

    ///@{
    /// A bit for each lane that has a layer in `mask`, or whose mask has one of `layers`.
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned in_layers(std::uint64_t mask) const { return sharing(0, mask); }
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned wanting(std::uint64_t layers) const { return sharing(2, layers); }
    ///@}

    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes<T, 8> side(int k) const { return Lanes<T, 8>::load(this->sides[k]); }

    /// An infinite box also meets the lanes that are not in use.
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned meeting(const Aabb<D, T>& other) const {
        return lanes_meeting(
            other, [&](int k) GRAZE_DETAIL_LAMBDA { return side(k); },
            [&](int k) GRAZE_DETAIL_LAMBDA { return side(D + k); });
    }

private:
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned sharing(int first, std::uint64_t bits) const {
        using I = Lanes<std::int32_t, 8>;
        const I shared = (I::load(halves[first]) & static_cast<std::int32_t>(bits)) |
                         (I::load(halves[first + 1]) & static_cast<std::int32_t>(bits >> 32));
        return (shared == 0).bits() ^ 255;
    }
};

/// Boxes with layers, in a tree that takes and drops one at a time (Guttman, R-Trees, 1984). All leaves are equally
/// deep, and each node but the root has 3 to 8 children, so no order of changes makes it deep. Only `reserve`
/// allocates.
template <int D, class T>
class RTree {
public:
    using Node = RTreeNode<D, T>;
    using Entry = RTreeEntry<D, T>;
    /// Enough for 2^24 leaves.
    static constexpr int max_depth = 16;

    explicit RTree(std::pmr::memory_resource* memory) : nodes_(memory), homes_(memory) {}

    /// For `count` leaves, with indices below `index_end`.
    void reserve(std::size_t count, std::size_t index_end) {
        nodes_.reserve(count / 2 + max_depth);
        if (homes_.size() < index_end) homes_.resize(index_end);
    }

    /// False, with nothing done, if its nodes do not fit. Room for its indices must have been reserved.
    [[nodiscard]] bool copy(const RTree& other) {
        if (other.nodes_.size() > nodes_.capacity()) return false;
        nodes_ = other.nodes_;
        root_ = other.root_;
        free_ = other.free_;
        for (std::uint32_t n = 0; n < nodes_.size(); ++n)
            for (std::uint32_t lane = 0; nodes_[n].level == 0 && lane < nodes_[n].count; ++lane)
                homes_[nodes_[n].children[lane].bits] = n;
        return true;
    }

    [[nodiscard]] bool is_empty() const { return root_ == none; }
    [[nodiscard]] TreeLink root() const { return TreeLink::to_node(root_); }
    [[nodiscard]] const Node* nodes() const { return nodes_.data(); }
    [[nodiscard]] std::size_t node_end() const { return nodes_.size(); }

    void clear() {
        nodes_.clear();
        root_ = free_ = none;
    }

    /// Adds a leaf, or gives it a new box and layers.
    void place(const Entry& leaf) {
        const std::uint32_t home = homes_[leaf.link.bits];
        if (holds(leaf.link.bits) && is_ordered(leaf.box) && (home == root_ || covers(home, leaf)))
            return nodes_[home].put(nodes_[home].lane_of(leaf.link), leaf);
        remove(leaf.link.bits);
        if (is_ordered(leaf.box)) insert(leaf, 0);
    }

    /// How many changes `fetch_for` takes.
    static constexpr std::size_t batch = 16;

    /// Brings into the cache the nodes that placing some leaves will read. One change waits for each level in turn;
    /// these go down side by side, and wait once.
    void fetch_for(std::span<const Entry> leaves) const {
        if (is_empty()) return;
        const auto fetch = [&](std::uint32_t node) GRAZE_DETAIL_LAMBDA {
            if (node < nodes_.size()) prefetch(&nodes_[node], sizeof(Node));
        };
        for (const Entry& leaf : leaves) fetch(homes_[leaf.link.bits]);
        std::uint32_t at[batch];
        std::fill_n(at, batch, root_);
        for (std::uint32_t level = nodes_[root_].level; level > 0; --level) {
            for (std::size_t n = 0; n < leaves.size(); ++n)
                fetch(at[n] = nodes_[at[n]].children[best_lane(nodes_[at[n]], leaves[n].box)].node());
        }
        for (const Entry& leaf : leaves)
            if (const std::uint32_t home = homes_[leaf.link.bits]; home < nodes_.size() && home != root_)
                fetch(nodes_[home].parent);
    }

    /// Does nothing if there is no such leaf.
    void remove(std::uint32_t index) {
        if (holds(index)) take_out(homes_[index], {index});
    }

    /// Starts afresh with `leaf(n)` for each n below `count`. Neighbours in space must come side by side.
    template <std::invocable<std::uint32_t> Leaf>
    void pack(std::uint32_t count, const Leaf& leaf) {
        clear();
        if (count == 0) return;
        const auto pack_level = [&](std::uint32_t level, std::uint32_t size, const auto& entry) {
            for (std::uint32_t n = 0; n < size;) {
                const std::uint32_t left = size - n;
                const std::uint32_t end = n + (left <= 8 ? left : lesser(left - least_count, 8U));
                for (root_ = make_node(level); n < end; ++n) append(root_, entry(n));
            }
        };
        pack_level(0, count, leaf);
        for (std::uint32_t first = 0, level = 1; first != root_; ++level) {
            const std::uint32_t end = root_ + 1;
            pack_level(level, end - first, [&](std::uint32_t n) { return summary(first + n); });
            first = end;
        }
    }

private:
    using L = Lanes<T, 8>;
    static constexpr std::uint32_t none = ~0U;
    static constexpr std::uint32_t least_count = 3;
    /// Boxes are measured as if they ended here.
    static constexpr T horizon = T(1e15);

    /// `homes_` is never cleared, so an entry of it counts only if its node agrees.
    [[nodiscard]] bool holds(std::uint32_t index) const {
        const std::uint32_t home = homes_[index];
        return home < nodes_.size() && nodes_[home].level == 0 && nodes_[home].lane_of({index}) < nodes_[home].count;
    }

    [[nodiscard]] bool covers(std::uint32_t node, const Entry& leaf) const {
        const Node& parent = nodes_[nodes_[node].parent];
        const Entry around = parent.entry(parent.lane_of(TreeLink::to_node(node)));
        return contains(around.box, leaf.box) && (around.bits | leaf.bits) == around.bits;
    }

    /// Half the surface, of one box or of eight.
    template <class X, std::invocable<int> Low, std::invocable<int> High>
    [[nodiscard]] GRAZE_DETAIL_INLINE static X measure(const Low& low, const High& high) {
        const auto size = [&](int k) GRAZE_DETAIL_LAMBDA { return lesser(X(high(k) - low(k)), X(horizon)); };
        if constexpr (D == 2) return size(0) + size(1);
        else return size(0) * (size(1) + size(2)) + size(1) * size(2);
    }

    [[nodiscard]] static T measure(const Aabb<D, T>& box) {
        return measure<T>([&](int k) { return box.min[k]; }, [&](int k) { return box.max[k]; });
    }

    [[nodiscard]] Entry summary(std::uint32_t index) const {
        const Node& node = nodes_[index];
        Entry all{.link = TreeLink::to_node(index)};
        for (int k = 0; k < D; ++k) {
            all.box.min[k] = node.side(k).least().first();
            all.box.max[k] = node.side(D + k).greatest().first();
        }
        const auto half = [&](int row) {
            auto bits = Lanes<std::int32_t, 8>::load(node.halves[row]);
            bits = bits | bits.template flipped<4>();
            bits = bits | bits.template flipped<2>();
            return std::uint64_t{static_cast<std::uint32_t>((bits | bits.template flipped<1>()).first())};
        };
        all.bits = {half(0) | half(1) << 32, half(2) | half(3) << 32};
        return all;
    }

    static void empty_out(Node& node) {
        for (int k = 0; k < D; ++k) {
            L(largest<T>).store(node.sides[k]);
            L(-largest<T>).store(node.sides[D + k]);
        }
        std::fill_n(node.children, 8, TreeLink{});
        std::memset(node.halves, 0, sizeof node.halves);
        node.count = 0;
    }

    [[nodiscard]] std::uint32_t make_node(std::uint32_t level) {
        std::uint32_t index = free_;
        if (index != none) {
            free_ = nodes_[index].parent;
        } else {
            index = static_cast<std::uint32_t>(nodes_.size());
            GRAZE_ASSERT(index < nodes_.capacity(), "a tree has more nodes than were reserved");
            nodes_.resize(index + 1);
        }
        empty_out(nodes_[index]);
        nodes_[index].level = level;
        return index;
    }

    void free_node(std::uint32_t index) {
        nodes_[index].count = 0;
        nodes_[index].parent = std::exchange(free_, index);
    }

    GRAZE_DETAIL_INLINE void append(std::uint32_t index, const Entry& entry) {
        nodes_[index].put(nodes_[index].count++, entry);
        (entry.link.is_node() ? nodes_[entry.link.node()].parent : homes_[entry.link.bits]) = index;
    }

    /// The lane that grows least, with a bias for the small.
    [[nodiscard]] static std::uint32_t best_lane(const Node& node, const Aabb<D, T>& box) {
        const L now = measure<L>([&](int k) GRAZE_DETAIL_LAMBDA { return node.side(k); },
                                 [&](int k) GRAZE_DETAIL_LAMBDA { return node.side(D + k); });
        const L grown = measure<L>([&](int k) GRAZE_DETAIL_LAMBDA { return lesser(node.side(k), L(box.min[k])); },
                                   [&](int k) GRAZE_DETAIL_LAMBDA { return greater(node.side(D + k), L(box.max[k])); });
        const L cost = select(node.side(0) <= node.side(D), grown - now * T(0.98), L(largest<T>));
        return lesser(lowest_lane((cost == cost.least()).bits()), node.count - 1);
    }

    void insert(const Entry& entry, std::uint32_t level) {
        if (is_empty()) root_ = make_node(0);
        std::uint32_t index = root_;
        while (nodes_[index].level > level) {
            Node& node = nodes_[index];
            const std::uint32_t lane = best_lane(node, entry.box);
            const Entry was = node.entry(lane);
            node.put(lane, {merge(was.box, entry.box), was.bits | entry.bits, was.link});
            index = was.link.node();
        }
        add_to(index, entry);
    }

    void add_to(std::uint32_t index, const Entry& entry) {
        if (nodes_[index].count < 8) return append(index, entry);
        const std::uint32_t other = split(index, entry);
        if (index == root_) {
            root_ = make_node(nodes_[index].level + 1);
            append(root_, summary(index));
        } else {
            Node& parent = nodes_[nodes_[index].parent];
            parent.put(parent.lane_of(TreeLink::to_node(index)), summary(index));
        }
        add_to(nodes_[index].parent, summary(other));
    }

    /// Shares a full node's entries, and one more, with a new node. It cuts where the two are least, along any axis.
    [[nodiscard]] GRAZE_DETAIL_OUTLINE std::uint32_t split(std::uint32_t index, const Entry& extra) {
        Entry all[9];
        for (std::uint32_t lane = 0; lane < 8; ++lane) all[lane] = nodes_[index].entry(lane);
        all[8] = extra;
        std::uint32_t orders[std::size_t{D}][9];
        T least = infinity<T>;
        int axis = 0;
        std::uint32_t cut = 4;
        for (int k = 0; k < D; ++k) {
            std::uint32_t* const order = orders[k];
            T middles[9];
            for (std::uint32_t n = 0; n < 9; ++n) middles[n] = all[n].box.center()[k];
            for (std::uint32_t n = 0; n < 9; ++n) {
                std::uint32_t place = n;
                for (; place > 0 && middles[n] < middles[order[place - 1]]; --place) order[place] = order[place - 1];
                order[place] = n;
            }
            T costs[9];
            auto box = Aabb<D, T>::empty();
            for (std::uint32_t n = 0; n < 8; ++n) costs[n + 1] = measure(box = merge(box, all[order[n]].box));
            box = Aabb<D, T>::empty();
            for (std::uint32_t n = 8; n >= least_count; --n) {
                const T cost = costs[n] + measure(box = merge(box, all[order[n]].box));
                if (9 - n < least_count || !(cost < least)) continue;
                least = cost;
                axis = k;
                cut = n;
            }
        }
        const std::uint32_t other = make_node(nodes_[index].level);
        empty_out(nodes_[index]);
        for (std::uint32_t n = 0; n < 9; ++n) append(n < cut ? index : other, all[orders[axis][n]]);
        return other;
    }

    void take_out(std::uint32_t index, TreeLink link) {
        Node& node = nodes_[index];
        --node.count;
        node.put(node.lane_of(link), node.entry(node.count));
        node.put(node.count, {});
        if (index == root_) {
            if (node.count == 0) return clear();
            if (node.count > 1 || node.level == 0) return;
            root_ = node.children[0].node();
            return free_node(index);
        }
        if (node.count >= least_count) return shrink_above(index);
        const Entry orphans[least_count - 1] = {node.entry(0), node.entry(1)};
        const std::uint32_t level = node.level;
        const std::uint32_t parent = node.parent;
        free_node(index);
        take_out(parent, TreeLink::to_node(index));
        for (const Entry& orphan : orphans) insert(orphan, level);
    }

    void shrink_above(std::uint32_t index) {
        for (; index != root_; index = nodes_[index].parent) {
            Node& parent = nodes_[nodes_[index].parent];
            const Entry now = summary(index);
            const std::uint32_t lane = parent.lane_of(now.link);
            const Entry was = parent.entry(lane);
            if (was.box == now.box && was.bits == now.bits) return;
            parent.put(lane, now);
        }
    }

    RawBuffer<Node> nodes_;
    Buffer<std::uint32_t> homes_; ///< By a leaf's index: its node.
    std::uint32_t root_ = none;
    std::uint32_t free_ = none;
};

GRAZE_DETAIL_END_PADDED
} // namespace graze::detail
