#pragma once

#include <graze/broad/detail/box_list.hpp>

namespace graze::detail {

/// A view of boxes kept as one array a side: the minima along each axis, then the maxima.
template <int D, Scalar T>
struct BoxSides {
    const T* first;     ///< The first box's least x.
    std::size_t stride; ///< From one array to the next.

    [[nodiscard]] GRAZE_DETAIL_INLINE const T* low(int axis) const {
        return first + static_cast<std::size_t>(axis) * stride;
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE const T* high(int axis) const { return low(D + axis); }

    [[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> operator[](std::size_t i) const {
        Aabb<D, T> box;
        for (int k = 0; k < D; ++k) {
            box.min[k] = low(k)[i];
            box.max[k] = high(k)[i];
        }
        return box;
    }
};

/// Writes `box` where a `BoxSides{first, stride}` finds its first box.
template <int D, Scalar T>
GRAZE_DETAIL_INLINE void store_sides(const Aabb<D, T>& box, T* first, std::size_t stride) {
    for (int k = 0; k < D; ++k) {
        first[static_cast<std::size_t>(k) * stride] = box.min[k];
        first[static_cast<std::size_t>(D + k) * stride] = box.max[k];
    }
}

/// Boxes and their ids, laid out for searching. `box_lanes` boxes may be read from any position up to `size()`; those
/// past the end are junk.
template <int D, Scalar T>
class BoxArrays {
public:
    explicit BoxArrays(std::pmr::memory_resource* memory) : sides_(memory), ids_(memory) {}

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t size() const { return static_cast<std::uint32_t>(ids_.size()); }
    [[nodiscard]] GRAZE_DETAIL_INLINE BoxSides<D, T> sides() const { return {sides_.data(), stride_}; }
    [[nodiscard]] GRAZE_DETAIL_INLINE const std::uint32_t* ids() const { return ids_.data(); }
    [[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> operator[](std::size_t i) const { return sides()[i]; }

    void clear() { ids_.clear(); }

    void reserve(std::size_t count) {
        if ((count + box_lanes) * side_count > sides_.size()) grow(count);
    }

    /// The boxes must then be `set`, from any threads. Their ids mean nothing.
    void resize(std::size_t count) {
        clear();
        reserve(count);
        ids_.resize(count);
    }

    GRAZE_DETAIL_INLINE void set(std::size_t i, const Aabb<D, T>& box) { store_sides(box, sides_.data() + i, stride_); }

    void push_back(std::uint32_t id, const Aabb<D, T>& box) {
        reserve(ids_.size() + 1);
        store_sides(box, sides_.data() + ids_.size(), stride_);
        ids_.push_back(id);
    }

    /// Becomes the boxes of `from` at the positions `order`.
    void gather(const BoxList<D, T>& from, const Buffer<std::uint32_t>& order) {
        clear();
        reserve(order.size());
        ids_.resize(order.size());
        const std::size_t count = order.size();
        const std::size_t stride = stride_;
        const std::uint32_t* const positions = order.data();
        const T* const records = from.records();
        T* const to = sides_.data();
        std::size_t i = 0;
        for (; i + box_lanes <= count; i += box_lanes) {
            const auto record = [&](std::size_t j)
                                    GRAZE_DETAIL_LAMBDA { return records + positions[i + j] * side_count; };
            BoxLanes<D, T>(record).store(to + i, stride);
        }
        for (; i < count; ++i) store_sides(from[positions[i]], to + i, stride);
        for (i = 0; i < count; ++i) ids_[i] = from.ids()[positions[i]];
    }

private:
    static constexpr std::size_t side_count = 2 * D;

    GRAZE_DETAIL_OUTLINE void grow(std::size_t count) {
        const std::size_t wanted = greater(count + count / 8, sides_.size() / side_count * 3 / 2) + box_lanes;
        // An odd number of cache lines keeps the arrays out of each other's cache sets.
        const std::size_t stride = ((wanted + 15) / 16 | 1) * 16;
        ids_.reserve(stride);
        Buffer<T> larger(sides_.memory());
        larger.resize(stride * side_count);
        for (std::size_t i = 0; i < ids_.size(); ++i) store_sides((*this)[i], larger.data() + i, stride);
        sides_ = std::move(larger);
        stride_ = stride;
    }

    Buffer<T> sides_;
    Buffer<std::uint32_t> ids_;
    std::size_t stride_ = 0;
};

} // namespace graze::detail
