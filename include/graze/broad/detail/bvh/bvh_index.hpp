#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>
#include <graze/broad/detail/bvh/bvh_levels.hpp>
#include <graze/broad/detail/bvh/bvh_pairs.hpp>

namespace graze::detail {

/// A `BoxIndex` that is a packed bounding volume hierarchy, `box_lanes` wide.
template <int D, Scalar T>
class BvhIndex {
public:
    explicit BvhIndex(std::pmr::memory_resource* memory) : levels_(memory) {}

    /// The ordered boxes, leaf by leaf.
    [[nodiscard]] const BoxArrays<D, T>& boxes() const { return levels_.boxes(); }

    void clear() { levels_.clear(); }
    /// Enough for `count` boxes in any layout.
    void reserve(std::size_t count) { levels_.reserve(count); }
    void build(const BoxList<D, T>& boxes) { levels_.build(boxes); }

    [[nodiscard]] std::uint32_t chunk_count() const { return levels_.size(chunk_level); }

    /// A chunk is a node: its boxes pair with each other and with those of earlier chunks.
    void find_pairs(std::uint32_t chunk, PairSink& sink) const {
        NodePairs<D, T, chunk_level> pairs(levels_, sink);
        if (chunk != 0) {
            search(levels_.sides(chunk_level)[chunk], chunk_level, [&](std::uint32_t first, unsigned mask) {
                if (first < chunk) pairs.add(chunk, first, mask & first_lanes(chunk - first));
                return true;
            });
        }
        pairs.finish(chunk, chunk + 1);
    }

    bool query(const Aabb<D, T>& box, BoxVisitor visit) const {
        if (boxes().size() == 0) return true;
        return search(box, 0, [&](std::uint32_t first, unsigned mask) {
            for (; mask != 0; mask &= mask - 1)
                if (!visit(boxes().ids()[first + lowest_lane(mask)])) return false;
            return true;
        });
    }

    bool raycast(RayProbe<D, T>& probe, RayVisitor<T> visit) const {
        if (boxes().size() == 0) return true;
        const auto report = [&](std::uint32_t i) { return probe.report(boxes().ids()[i], visit); };
        RayStack<T, stack_size> stack;
        std::uint32_t node = name_of(levels_.top() + 1, 0);
        do {
            const auto [level, first] = children_of(node);
            const std::uint32_t end = lesser(first + box_lanes, levels_.size(level));
            if (level == 0) {
                if (!scan(probe, boxes().sides(), first, end, report)) return false;
                continue;
            }
            T entries[box_lanes];
            const unsigned mask = probe.template test<box_lanes>(levels_.sides(level), first, entries);
            stack.push(mask & first_lanes(end - first), name_of(level, first), entries);
        } while (stack.pop(probe, node));
        return true;
    }

    /// The bounds of every node that has children. The root is at level `top`.
    bool list_cells(CellVisitor<D, T> visit, int top = 0) const {
        if (boxes().size() == 0) return true;
        const BoxSides<D, T> highest = levels_.sides(levels_.top());
        Aabb<D, T> root = highest[0];
        for (std::uint32_t i = 1; i < levels_.size(levels_.top()); ++i) root = merge(root, highest[i]);
        if (!visit(root, top)) return false;
        for (std::uint32_t level = levels_.top(); level != 0; --level) {
            ++top;
            for (std::uint32_t i = 0; i < levels_.size(level); ++i)
                if (!visit(levels_.sides(level)[i], top)) return false;
        }
        return true;
    }

private:
    using Levels = BvhLevels<D, T>;

    static constexpr std::uint32_t chunk_level = Levels::assured_level;
    static constexpr std::size_t stack_size = std::size_t{Levels::level_limit} * box_lanes;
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

    /// Calls `fn(first, mask)` until it returns false; bit i says that node `first + i` at `goal` meets `box`.
    /// `goal` must not be above the top.
    template <std::predicate<std::uint32_t, unsigned> F>
    GRAZE_DETAIL_INLINE bool search(const Aabb<D, T>& box, std::uint32_t goal, const F& fn) const {
        const BoxProbe<D, T> probe(box);
        std::uint32_t stack[stack_size];
        stack[0] = name_of(levels_.top() + 1, 0);
        for (std::size_t size = 1; size != 0;) {
            const auto [level, first] = children_of(stack[--size]);
            const unsigned mask = probe.test(levels_.sides(level), first) & first_lanes(levels_.size(level) - first);
            if (level != goal) size += list_lanes(mask, name_of(level, first), stack + size);
            else if (!fn(first, mask)) return false;
        }
        return true;
    }

    Levels levels_;
};

} // namespace graze::detail
