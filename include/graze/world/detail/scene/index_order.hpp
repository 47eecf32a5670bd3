#pragma once

#include <graze/broad/broad_phase.hpp>
#include <graze/broad/detail/probes.hpp>

#include <algorithm>

namespace graze::detail {

/// Hands on what a search of the trees finds by ascending index, so that the order does not depend on how they grew.
/// It allocates nothing: if there are too many to sort, the search is repeated for one range of indices after another.
class IndexOrder {
public:
    /// `search(order)` calls `add` for all that it finds, or until that returns false.
    GRAZE_DETAIL_OUTLINE static bool run(CallRef<void(IndexOrder&)> search, BoxVisitor visit) {
        IndexOrder order;
        search(order);
        return order.count_ <= capacity ? order.visit_list(visit) : order.visit_ranges(search, visit);
    }

    /// Whether what is added now will be visited soon.
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_short() const { return count_ < 32; }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool add(std::uint32_t index) {
        if (is_bitmap_) [[unlikely]] {
            const std::uint32_t place = index - first_;
            if (place < range) words_[place / 32] |= 1U << place % 32;
            else if (index > first_) next_ = lesser(index, next_);
            return true;
        }
        words_[count_] = index;
        return ++count_ <= capacity;
    }

private:
    static constexpr std::uint32_t capacity = 256;
    static constexpr std::uint32_t range = 32 * 2 * capacity;
    static constexpr std::uint32_t none = ~0U;

    [[nodiscard]] bool visit_list(BoxVisitor visit) {
        std::uint32_t* sorted = words_;
        if (count_ > 32) {
            std::sort(words_, words_ + count_);
        } else if (count_ > 1) {
            // Counting the lesser ones has no branches to mispredict.
            using I = Lanes<std::int32_t, 8>;
            auto* const numbers = reinterpret_cast<std::int32_t*>(words_);
            I(std::int32_t{broad_phase_id_limit}).store(numbers + count_);
            sorted += capacity;
            for (std::uint32_t n = 0; n < count_; ++n) {
                std::uint32_t place = 0;
                for (std::uint32_t k = 0; k < count_; k += 8)
                    place += lane_lists.counts[(I::load(numbers + k) < numbers[n]).bits()];
                sorted[place] = words_[n];
            }
        }
        return std::all_of(sorted, sorted + count_, visit);
    }

    [[nodiscard]] bool visit_ranges(CallRef<void(IndexOrder&)> search, BoxVisitor visit) {
        is_bitmap_ = true;
        for (first_ = 0; first_ != none; first_ = std::exchange(next_, none)) {
            std::fill_n(words_, range / 32, 0U);
            search(*this);
            for (std::uint32_t word = 0; word < range / 32; ++word)
                for (std::uint32_t bits = words_[word]; bits != 0; bits &= bits - 1)
                    if (!visit(first_ + 32 * word + lowest_lane(bits))) return false;
        }
        return true;
    }

    std::uint32_t count_ = 0;
    bool is_bitmap_ = false;
    std::uint32_t first_ = 0;   ///< Of the range that the bitmap covers.
    std::uint32_t next_ = none; ///< The least index that was found beyond it.
    std::uint32_t words_[range / 32];
};

} // namespace graze::detail
