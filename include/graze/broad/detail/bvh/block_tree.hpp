#pragma once

#include <graze/broad/detail/probes.hpp>

namespace graze::detail {

/// Bounds over an array whose neighbours are already near each other in space: a leaf is a run of the array, and each
/// node is eight consecutive ones of the level below. It takes no sorting, so it is nearly free to rebuild.
template <int D, Scalar T>
class BlockTree {
public:
    explicit BlockTree(std::pmr::memory_resource* memory) : sides_(memory) {}

    void reserve(std::size_t leaf_count) { sides_.reserve((leaf_count / 7 + level_limit + 1) * node_size); }

    /// Every leaf must then be set, from any threads, before `finish`.
    void start(std::uint32_t leaf_count) {
        std::size_t nodes = 0;
        levels_ = 0;
        for (std::uint32_t count = leaf_count; count > (levels_ == 0 ? 0U : 1U); ++levels_) {
            first_node_[levels_] = nodes;
            counts_[levels_] = count;
            count = (count + box_lanes - 1) / box_lanes;
            nodes += count;
        }
        sides_.resize(nodes * node_size);
    }

    /// An inside-out box marks a leaf with nothing in it.
    GRAZE_DETAIL_INLINE void set_leaf(std::uint32_t leaf, const Aabb<D, T>& box) { set(0, leaf, box); }

    void finish() {
        using L = Lanes<T, box_lanes>;
        for (int level = 0; level < levels_; ++level) {
            for (std::uint32_t i = counts_[level]; i % box_lanes != 0; ++i) set(level, i, Aabb<D, T>::empty());
            for (std::uint32_t i = 0; level + 1 < levels_ && i < counts_[level + 1]; ++i) {
                Aabb<D, T> box;
                for (int k = 0; k < D; ++k) {
                    box.min[k] = L::load(node(level, i).low(k)).least().first();
                    box.max[k] = L::load(node(level, i).high(k)).greatest().first();
                }
                set(level + 1, i, box);
            }
        }
    }

    /// Calls `visit(leaf)` for the leaves that the probe meets, until it returns false. A ray takes near ones first.
    template <class Probe, std::predicate<std::uint32_t> F>
    bool search(const Probe& probe, const F& visit) const {
        return levels_ == 0 || search(probe, visit, levels_ - 1, 0);
    }

private:
    static constexpr std::size_t node_size = 2 * D * box_lanes;
    static constexpr int level_limit = 11;

    [[nodiscard]] GRAZE_DETAIL_INLINE BoxSides<D, T> node(int level, std::uint32_t i) const {
        return {sides_.data() + (first_node_[level] + i) * node_size, box_lanes};
    }

    GRAZE_DETAIL_INLINE void set(int level, std::uint32_t i, const Aabb<D, T>& box) {
        store_sides(box, sides_.data() + (first_node_[level] + i / box_lanes) * node_size + i % box_lanes, box_lanes);
    }

    template <class Probe, class F>
    bool search(const Probe& probe, const F& visit, int level, std::uint32_t index) const {
        using L = Lanes<T, box_lanes>;
        const BoxSides<D, T> sides = node(level, index);
        const auto open = [&](std::uint32_t lane) {
            const std::uint32_t child = index * box_lanes + lane;
            return level == 0 ? visit(child) : search(probe, visit, level - 1, child);
        };
        unsigned mask = (L::load(sides.low(0)) <= L::load(sides.high(0))).bits();
        if constexpr (std::same_as<Probe, RayProbe<D, T>>) {
            T entries[box_lanes];
            for (mask &= probe.template test<box_lanes>(sides, 0, entries); mask != 0;) {
                std::uint32_t nearest = lowest_lane(mask);
                for (unsigned rest = mask & (mask - 1); rest != 0; rest &= rest - 1)
                    if (entries[lowest_lane(rest)] < entries[nearest]) nearest = lowest_lane(rest);
                if (!probe.reaches(entries[nearest])) break;
                if (!open(nearest)) return false;
                mask ^= 1U << nearest;
            }
        } else {
            for (mask &= probe.test(sides, 0); mask != 0; mask &= mask - 1)
                if (!open(lowest_lane(mask))) return false;
        }
        return true;
    }

    Buffer<T> sides_;
    std::size_t first_node_[level_limit] = {};
    std::uint32_t counts_[level_limit] = {}; ///< Of the boxes at each level, from the leaves up.
    int levels_ = 0;
};

} // namespace graze::detail
