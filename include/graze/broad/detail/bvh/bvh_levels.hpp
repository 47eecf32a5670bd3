#pragma once

#include <graze/broad/detail/bvh/bvh_order.hpp>
#include <graze/broad/detail/probes.hpp>

namespace graze::detail {

/// The nodes of a packed hierarchy (Kamel and Faloutsos, On Packing R-trees, 1993). Level 0 is the boxes; node i of a
/// higher level bounds the `box_lanes` nodes from `i * box_lanes` on in the level below. Only a level's last node can
/// lack children, so the tree needs no links and its depth follows from the count alone.
template <int D, Scalar T>
class BvhLevels {
public:
    /// Enough for 2^24 boxes.
    static constexpr std::uint32_t level_limit = 8;
    /// This level and those below it exist even in a small tree.
    static constexpr std::uint32_t assured_level = 3;

    explicit BvhLevels(std::pmr::memory_resource* memory) : order_(memory), boxes_(memory), bounds_(memory) {}

    [[nodiscard]] const BoxArrays<D, T>& boxes() const { return boxes_; }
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
        order_.reserve(count);
        boxes_.reserve(count);
        bounds_.reserve(2 * D * stride_for(count));
    }

    void build(const BoxList<D, T>& boxes) {
        reserve(boxes.size());
        order_.sort(boxes, boxes_);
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

private:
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

    CurveOrder<D, T> order_;
    BoxArrays<D, T> boxes_;
    Buffer<T> bounds_; ///< The levels from 1 up, one after another, as `BoxSides`.
    std::size_t stride_ = 0;
    std::uint32_t top_ = 0;
    std::uint32_t sizes_[level_limit]{};
    std::uint32_t starts_[level_limit]{};
};

} // namespace graze::detail
