#pragma once

#include <graze/core/aabb.hpp>
#include <graze/core/detail/memory/buffer.hpp>
#include <graze/core/detail/simd/lanes.hpp>

#include <cstddef>
#include <cstdint>

namespace graze::detail {

/// How many boxes a kernel tests at once, on every instruction set.
inline constexpr int box_lanes = 8;

GRAZE_DETAIL_BEGIN_ISA

/// `box_lanes` boxes in registers.
template <int D, Scalar T>
struct BoxLanes {
    using L = Lanes<T, box_lanes>;
    L sides[std::size_t{2 * D}]; ///< The minima along each axis, then the maxima.

    /// Box j has its sides, in that order, at `record(j)`.
    template <std::invocable<std::size_t> Record>
    GRAZE_DETAIL_INLINE explicit BoxLanes(Record record) {
        const T* const records[] = {record(0), record(1), record(2), record(3),
                                    record(4), record(5), record(6), record(7)};
        load_transposed(records, 0, sides);
        if constexpr (D == 3) load_transposed(records, 2, sides + 2);
    }

    /// Writes them where a `BoxSides{first, stride}` finds its first boxes.
    GRAZE_DETAIL_INLINE void store(T* first, std::size_t stride) const {
        for (std::size_t k = 0; k < std::size_t{2 * D}; ++k) sides[k].store(first + k * stride);
    }
};

GRAZE_DETAIL_END_ISA

/// Boxes and their ids, each box in one piece, so that writing or fetching one touches one cache line. Indexes are
/// built from this. `box_lanes` boxes may be read from any position up to `size()`; those past the end are junk.
template <int D, Scalar T>
class BoxList {
public:
    static constexpr std::size_t record_size = 2 * D;

    explicit BoxList(std::pmr::memory_resource* memory) : records_(memory), ids_(memory) {}

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t size() const { return static_cast<std::uint32_t>(ids_.size()); }
    [[nodiscard]] GRAZE_DETAIL_INLINE const std::uint32_t* ids() const { return ids_.data(); }
    /// True of a range of shapes, and of any ids that were added in order. It saves looking them up.
    [[nodiscard]] bool are_ids_positions() const { return are_ids_positions_; }
    /// For each box, the minima along each axis and then the maxima.
    [[nodiscard]] GRAZE_DETAIL_INLINE const T* records() const { return records_.data(); }

    [[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> operator[](std::size_t i) const {
        const T* const record = records() + i * record_size;
        Aabb<D, T> box;
        for (int k = 0; k < D; ++k) {
            box.min[k] = record[k];
            box.max[k] = record[D + k];
        }
        return box;
    }

    /// The `box_lanes` boxes from `first` on.
    [[nodiscard]] GRAZE_DETAIL_INLINE BoxLanes<D, T> lanes(std::size_t first) const {
        return BoxLanes<D, T>([&](std::size_t j) GRAZE_DETAIL_LAMBDA { return records() + (first + j) * record_size; });
    }

    /// Whether box `i` is `box`. A box that moves at all mostly fails the first test, so the branch is predictable.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool holds(std::size_t i, const Aabb<D, T>& box) const {
        return std::bit_cast<Bits<T>>(records_[i * record_size]) == std::bit_cast<Bits<T>>(box.min.x) &&
               (*this)[i] == box;
    }

    void clear() {
        ids_.clear();
        are_ids_positions_ = true;
    }

    void reserve(std::size_t count) {
        ids_.reserve(count);
        if ((count + box_lanes) * record_size > records_.size()) records_.resize((count + box_lanes) * record_size);
    }

    GRAZE_DETAIL_INLINE void set(std::size_t i, const Aabb<D, T>& box) {
        T* const record = records_.data() + i * record_size;
        for (int k = 0; k < D; ++k) {
            record[k] = box.min[k];
            record[D + k] = box.max[k];
        }
    }

    void push_back(std::uint32_t id, const Aabb<D, T>& box) {
        reserve(ids_.size() + 1);
        set(ids_.size(), box);
        are_ids_positions_ &= id == size();
        ids_.push_back(id);
    }

    /// The last box takes the place of box `i`.
    void erase(std::size_t i) {
        const std::size_t last = ids_.size() - 1;
        set(i, (*this)[last]);
        ids_[i] = ids_[last];
        ids_.resize(last);
        are_ids_positions_ &= i == last;
    }

    /// As assignment, but it takes only the room that is in use, and allocates nothing after `reserve`.
    void copy(const BoxList& from) {
        reserve(from.size());
        ids_ = from.ids_;
        if (size() != 0) std::memcpy(records_.data(), from.records(), size() * record_size * sizeof(T));
        are_ids_positions_ = from.are_ids_positions_;
    }

    /// Becomes the boxes of `from` at the positions `order`.
    void gather(const BoxList& from, const Buffer<std::uint32_t>& order) {
        clear();
        for (const std::uint32_t i : order) push_back(from.ids()[i], from[i]);
    }

private:
    Buffer<T> records_;
    Buffer<std::uint32_t> ids_;
    bool are_ids_positions_ = true;
};

} // namespace graze::detail
