#pragma once

#include <graze/broad/detail/box_arrays.hpp>
#include <graze/broad/detail/probes.hpp>

namespace graze::detail {

template <int D>
using Cell = Vec<D, std::int32_t>;

/// The cells from `low` to `high`, both included.
template <int D>
struct CellRange {
    Cell<D> low{0}, high{0};
};

/// Boxes sorted by their home: the cell of a uniform grid that holds their least corner. A box is taken only if it
/// ends by the next cell along every axis, so boxes that overlap have homes that are equal or adjacent.
///
/// The endless grid wraps onto a table of buckets by a linear function with step 1 along x. A row of cells is then a
/// run of boxes, and a neighbour is a fixed number of buckets away.
template <int D, Scalar T>
class CellTable {
public:
    /// Rows of three cells that hold the later half of a cell's neighbours, apart from the next cell along x.
    static constexpr std::size_t later_row_count = D == 2 ? 1 : 4;

    CellTable(std::pmr::memory_resource* memory, const Vec<D, T>& origin)
        : origin_(origin), boxes_(memory), starts_(memory), keys_(memory), order_(memory), refused_(memory) {}

    [[nodiscard]] std::uint32_t size() const { return size_; }
    /// Bucket by bucket. Past `size()` the first two buckets follow again, so that no row of three wraps.
    [[nodiscard]] const BoxArrays<D, T>& boxes() const { return boxes_; }
    /// The positions, in the input, of the boxes that were not taken.
    [[nodiscard]] const Buffer<std::uint32_t>& refused() const { return refused_; }
    /// Around all homes.
    [[nodiscard]] const CellRange<D>& homes() const { return homes_; }
    [[nodiscard]] const Vec<D, T>& origin() const { return origin_; }
    /// Cells to a unit of length.
    [[nodiscard]] T scale() const { return scale_; }

    [[nodiscard]] std::uint32_t bucket_count() const { return mask_ + 1; }
    /// Where each bucket starts in `boxes()`, up to `bucket_count() + 2`.
    [[nodiscard]] const std::uint32_t* starts() const { return starts_.data(); }
    /// The bucket of each box.
    [[nodiscard]] const std::uint32_t* buckets() const { return order_.data(); }

    [[nodiscard]] std::uint32_t bucket_of(const Cell<D>& cell) const {
        std::uint32_t bucket = 0;
        for (int k = 0; k < D; ++k) bucket += static_cast<std::uint32_t>(cell[k]) * steps_[k];
        return bucket & mask_;
    }

    /// The buckets from a cell to the start of one of its later rows.
    [[nodiscard]] std::uint32_t later_row(std::size_t row) const {
        if constexpr (D == 2) return bucket_of({-1, 1});
        else return bucket_of(row == 0 ? Cell<3>{-1, 1, 0} : Cell<3>{-1, static_cast<int>(row) - 2, 1});
    }

    /// Never decreases as the point grows, which is all that correctness asks of it.
    [[nodiscard]] GRAZE_DETAIL_INLINE Cell<D> cell_of(const Vec<D, T>& point) const {
        Cell<D> cell;
        for (int k = 0; k < D; ++k) cell[k] = cells_along(k, Lanes<T, 1>(point[k])).first();
        return cell;
    }

    void clear() {
        size_ = 0;
        boxes_.clear();
        refused_.clear();
    }

    /// Counts the boxes into cells, and says how many of them found their bucket full. `fill` completes the table.
    std::uint32_t count(const BoxList<D, T>& boxes, T cell_size) {
        scale_ = 1 / clamped(cell_size, smallest<T> * 4, largest<T> / 16);
        mask_ = std::bit_ceil(greater(boxes.size() + boxes.size() / 2, least_bucket_count)) - 1;
        for (int k = 1; k < D; ++k) steps_[k] = step_for(k, bucket_count());
        compute_keys(boxes);

        starts_.assign_zeros(bucket_count() + 3);
        refused_.clear();
        refused_.reserve(boxes.size());
        std::uint32_t* const counts = starts_.data();
        std::uint32_t* const keys = keys_.data();
        std::uint32_t crowded = 0;
        for (std::uint32_t i = 0, end = boxes.size(); i < end; ++i) {
            if (keys[i] != no_bucket && counts[keys[i]] < bucket_capacity) [[likely]] {
                ++counts[keys[i]];
                continue;
            }
            crowded += keys[i] != no_bucket;
            keys[i] = no_bucket;
            refused_.push_back(i);
        }
        size_ = boxes.size() - static_cast<std::uint32_t>(refused_.size());
        return crowded;
    }

    void fill(const BoxList<D, T>& boxes) {
        std::uint32_t* const starts = starts_.data();
        const std::uint32_t* const keys = keys_.data();
        const std::uint32_t buckets = bucket_count();
        std::uint32_t total = 0;
        for (std::uint32_t bucket = 0; bucket < buckets; ++bucket) starts[bucket] = total += starts[bucket];

        order_.reserve(boxes.size() + 2 * bucket_capacity);
        boxes_.reserve(boxes.size() + 2 * bucket_capacity);
        order_.resize(size_);
        std::uint32_t* const order = order_.data();
        for (std::uint32_t i = boxes.size(); i-- > 0;)
            if (keys[i] != no_bucket) order[--starts[keys[i]]] = i;

        for (std::uint32_t i = 0; i < 3; ++i) starts[buckets + i] = size_ + starts[i];
        for (std::uint32_t i = 0; i < starts[2]; ++i) order_.push_back(order[i]);
        boxes_.gather(boxes, order_);
        for (std::uint32_t i = 0, end = size_; i < end; ++i) order[i] = keys[order[i]];
    }

    /// Odd, and an irrational share of the table, which spreads a region of any shape evenly over it.
    [[nodiscard]] static constexpr std::uint32_t step_for(int axis, std::uint32_t buckets) {
        const std::uint64_t share = D == 2 ? 0x9e3779b9 : axis == 1 ? 0xc13fa9a9 : 0x91e10da5;
        return static_cast<std::uint32_t>(share * buckets >> 32) | 1;
    }

    /// Whether a cell and all its neighbours have different buckets, without which a pair could be found twice.
    [[nodiscard]] static constexpr bool keeps_neighbours_apart(std::uint32_t buckets) {
        for (std::uint32_t y = 0; y <= 4; ++y)
            for (std::uint32_t z = 2; z <= (D == 2 ? 2 : 4); ++z) {
                const std::uint32_t apart = (y - 2) * step_for(1, buckets) + (z - 2) * step_for(2, buckets);
                if ((y != 2 || z != 2) && ((apart + 2) & (buckets - 1)) <= 4) return false;
            }
        return true;
    }

    static constexpr std::uint32_t least_bucket_count = 256;

private:
    static constexpr std::uint32_t no_bucket = ~std::uint32_t{0};
    /// Bounds the work for each box, whatever the cell size.
    static constexpr std::uint32_t bucket_capacity = 32;
    /// Cells are numbered from minus this to this. Boxes that reach either end are refused.
    static constexpr std::int32_t cell_limit = 1 << 29;

    template <int N>
    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes<std::int32_t, N> cells_along(int axis, const Lanes<T, N>& x) const {
        using L = Lanes<T, N>;
        const L cells = lesser(greater((x - L(origin_[axis])) * L(scale_), L(T(-cell_limit))), L(T(cell_limit)));
        return (cells - select(cells < L(T(0)), L(T(1)), L(T(0)))).truncated();
    }

    void compute_keys(const BoxList<D, T>& boxes) {
        using L = Lanes<T, box_lanes>;
        using I = Lanes<std::int32_t, box_lanes>;
        const std::uint32_t end = boxes.size();
        keys_.resize(end + box_lanes);
        std::uint32_t* const keys = keys_.data();

        I least[std::size_t{D}];
        I greatest[std::size_t{D}];
        for (int k = 0; k < D; ++k) {
            least[k] = I(cell_limit);
            greatest[k] = I(-cell_limit);
        }
        constexpr std::int32_t lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
        for (std::uint32_t i = 0; i < end; i += box_lanes) {
            I home[std::size_t{D}];
            I key(0);
            auto fits = I::load(lane_numbers) < I(static_cast<std::int32_t>(end - i));
            unsigned ordered = ~0U;
            const BoxLanes<D, T> eight = boxes.lanes(i);
            for (int k = 0; k < D; ++k) {
                const L low = eight.sides[k];
                const L high = eight.sides[D + k];
                const I last = cells_along(k, high);
                home[k] = cells_along(k, low);
                ordered &= (low <= high).bits();
                fits = fits & (last - home[k] < I(2)) & (home[k] > I(-cell_limit)) & (last < I(cell_limit));
                key = key + (k == 0 ? home[k] : home[k] * I(static_cast<std::int32_t>(steps_[k])));
            }
            for (int k = 0; k < D; ++k) {
                least[k] = lesser(least[k], select(fits, home[k], least[k]));
                greatest[k] = greater(greatest[k], select(fits, home[k], greatest[k]));
            }
            select(fits, key & I(static_cast<std::int32_t>(mask_)), I(-1))
                .store(reinterpret_cast<std::int32_t*>(keys + i));
            for (unsigned inert = ~ordered & first_lanes(box_lanes); inert != 0; inert &= inert - 1)
                keys[i + lowest_lane(inert)] = no_bucket;
        }
        for (int k = 0; k < D; ++k) {
            homes_.low[k] = least[k].least().first();
            homes_.high[k] = greatest[k].greatest().first();
        }
    }

    Vec<D, T> origin_;
    T scale_ = 1;
    std::uint32_t mask_ = 0;
    Vec<D, std::uint32_t> steps_{1U};
    std::uint32_t size_ = 0;
    CellRange<D> homes_;
    BoxArrays<D, T> boxes_;
    Buffer<std::uint32_t> starts_;
    Buffer<std::uint32_t> keys_;  ///< The bucket of each input box, or `no_bucket`.
    Buffer<std::uint32_t> order_; ///< Input positions while filling, then `buckets()`.
    Buffer<std::uint32_t> refused_;
};

} // namespace graze::detail
