#pragma once

#include <graze/broad/broad_phase.hpp>
#include <graze/broad/detail/probes.hpp>

namespace graze::detail {

/// A packed hierarchy (Kamel and Faloutsos, On Packing R-trees, 1993). Level 0 is the boxes; node i of a
/// higher level bounds the `box_lanes` nodes from `i * box_lanes` on in the level below. Only a level's last node can
/// lack children, so the tree needs no links and its depth follows from the count alone.
///
/// Its owner fills in the boxes, with neighbours in space side by side, and calls `finish`.
template <int D, Scalar T>
class PackedTree {
public:
    /// Enough for 2^24 boxes.
    static constexpr std::uint32_t level_limit = 8;
    /// This level and those below it exist even in a small tree.
    static constexpr std::uint32_t assured_level = 3;

    explicit PackedTree(std::pmr::memory_resource* memory) : boxes_(memory), bounds_(memory) {}

    [[nodiscard]] const BoxArrays<D, T>& boxes() const { return boxes_; }
    [[nodiscard]] BoxArrays<D, T>& boxes() { return boxes_; }
    /// The lowest level that has at most `box_lanes` nodes.
    [[nodiscard]] std::uint32_t top() const { return top_; }
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t size(std::uint32_t level) const { return sizes_[level]; }

    [[nodiscard]] GRAZE_DETAIL_INLINE BoxSides<D, T> sides(std::uint32_t level) const {
        return level == 0 ? boxes_.sides() : BoxSides<D, T>{bounds_.data() + starts_[level], stride_};
    }

    void clear() {
        boxes_.clear();
        lay_out();
    }

    void reserve(std::size_t count) {

        boxes_.reserve(count);
        bounds_.reserve(2 * D * stride_for(count));
    }

    /// Bounds the boxes as they now are. An inside-out one meets nothing finite.
    void finish() {
        lay_out();
        bounds_.resize(2 * D * stride_);
        for (std::uint32_t level = 1; level <= greater(top_, assured_level); ++level) {
            T* const to = bounds_.data() + starts_[level];
            for (int k = 0; k < D; ++k) {
                bound<false>(sides(level - 1).low(k), size(level - 1), to + static_cast<std::size_t>(k) * stride_);
                bound<true>(sides(level - 1).high(k), size(level - 1), to + static_cast<std::size_t>(D + k) * stride_);
            }
        }
    }

    /// Calls `fn(first, mask)` until it returns false; bit i says that node `first + i` at `goal` meets the probe.
    /// `goal` must not be above the top.
    template <std::predicate<std::uint32_t, unsigned> F>
    GRAZE_DETAIL_INLINE bool search_level(const BoxProbe<D, T>& probe, std::uint32_t goal, const F& fn) const {
        std::uint32_t stack[stack_size];
        stack[0] = name_of(top() + 1, 0);
        for (std::size_t waiting = 1; waiting != 0;) {
            const auto [level, first] = children_of(stack[--waiting]);
            const unsigned mask = probe.test(sides(level), first) & first_lanes(size(level) - first);
            if (level != goal) waiting += list_lanes(mask, name_of(level, first), stack + waiting);
            else if (!fn(first, mask)) return false;
        }
        return true;
    }

    /// Calls `visit(position)` for each box that the probe meets, until it returns false.
    template <std::predicate<std::uint32_t> F>
    GRAZE_DETAIL_INLINE bool search(const BoxProbe<D, T>& probe, const F& visit) const {
        return size(0) == 0 || search_level(probe, 0, [&](std::uint32_t first, unsigned mask) {
                   for (; mask != 0; mask &= mask - 1)
                       if (!visit(first + lowest_lane(mask))) return false;
                   return true;
               });
    }

    /// The same for a ray that `visit` may shorten, the nearer boxes first.
    template <std::predicate<std::uint32_t> F>
    bool search(const RayProbe<D, T>& probe, const F& visit) const {
        using L = Lanes<T, box_lanes>;
        if (size(0) == 0) return true;
        RayStack<T, stack_size> stack;
        std::uint32_t node = name_of(top() + 1, 0);
        do {
            if (node >> index_bits == 0) {
                if (!visit(node)) return false;
                continue;
            }
            const auto [level, first] = children_of(node);
            const BoxSides<D, T> all = sides(level);
            T entries[box_lanes];
            const unsigned is_ordered = (L::load(all.low(0) + first) <= L::load(all.high(0) + first)).bits();
            const unsigned met = probe.template test<box_lanes>(all, first, entries);
            stack.push(met & is_ordered & first_lanes(size(level) - first), name_of(level, first), entries);
        } while (stack.pop(probe, node));
        return true;
    }

private:
    static constexpr std::size_t stack_size = std::size_t{level_limit} * box_lanes;
    static constexpr int index_bits = 24;
    static_assert(broad_phase_id_limit <= 1U << index_bits);

    struct Children {
        std::uint32_t level, first;
    };

    /// One number for a node, which counts up with `index`.
    [[nodiscard]] GRAZE_DETAIL_INLINE static std::uint32_t name_of(std::uint32_t level, std::uint32_t index) {
        return level << index_bits | index;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE static Children children_of(std::uint32_t name) {
        return {(name >> index_bits) - 1, (name & ((1U << index_bits) - 1)) * box_lanes};
    }

    /// Holds every level above the boxes, each padded to whole nodes. An odd number of cache lines, as in `BoxArrays`.
    [[nodiscard]] static std::size_t stride_for(std::size_t count) {
        return ((count / (box_lanes - 1) + std::size_t{level_limit} * (box_lanes + 1)) / 16 | 1) * 16;
    }

    void lay_out() {
        sizes_[0] = boxes_.size();
        stride_ = stride_for(boxes_.size());
        top_ = 0;
        std::uint32_t start = 0;
        for (std::uint32_t level = 1; level < level_limit; ++level) {
            if (sizes_[level - 1] > box_lanes) top_ = level;
            sizes_[level] = (sizes_[level - 1] + box_lanes - 1) / box_lanes;
            starts_[level] = start;
            start += (sizes_[level] + box_lanes - 1) / box_lanes * box_lanes;
        }
    }

    /// Writes the least or the greatest of each `box_lanes` values.
    template <bool Greatest>
    static void bound(const T* from, std::uint32_t count, T* to) {
        using L = Lanes<T, box_lanes>;
        for (; count >= box_lanes; count -= box_lanes, from += box_lanes)
            *to++ = (Greatest ? L::load(from).greatest() : L::load(from).least()).first();
        if (count == 0) return;
        T extreme = from[0];
        for (std::uint32_t i = 1; i < count; ++i)
            extreme = Greatest ? greater(extreme, from[i]) : lesser(extreme, from[i]);
        *to = extreme;
    }

    BoxArrays<D, T> boxes_;
    Buffer<T> bounds_; ///< The levels from 1 up, one after another, as `BoxSides`.
    std::size_t stride_ = 0;
    std::uint32_t top_ = 0;
    std::uint32_t sizes_[level_limit]{};
    std::uint32_t starts_[level_limit]{};
};

} // namespace graze::detail
