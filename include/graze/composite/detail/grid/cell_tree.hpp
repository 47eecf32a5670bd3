#pragma once

#include <graze/composite/detail/tree/nearest_first.hpp>
#include <graze/core/detail/memory/resource.hpp>
#include <graze/core/vec.hpp>

#include <algorithm>

namespace graze::detail {

/// The place of a cell in a grid, or of a block of cells among those of its size.
template <int D>
using Coords = Vec<D, int>;

/// The cells from `low` up to, but without, `high`.
template <int D>
struct GridRange {
    Coords<D> low, high;

    [[nodiscard]] GRAZE_DETAIL_INLINE int count() const {
        const Coords<D> size = high - low;
        if constexpr (D == 2) return size.x * size.y;
        else return size.x * size.y * size.z;
    }
    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_empty() const { return !all_below(low, high); }
    [[nodiscard]] GRAZE_DETAIL_INLINE bool meets(const GridRange& other) const {
        return all_below(low, other.high) && all_below(other.low, high);
    }

    /// How many times over a cell must be doubled to make an aligned block that holds all of these.
    [[nodiscard]] GRAZE_DETAIL_INLINE int common_level() const {
        const Coords<D> apart = low ^ (high - 1);
        return static_cast<int>(std::bit_width(static_cast<unsigned>(apart.x | apart.y | apart[D - 1])));
    }

    /// Calls `visit(cell)`, with x running fastest, until it returns false.
    template <std::predicate<Coords<D>> Visit>
    GRAZE_DETAIL_INLINE bool each(const Visit& visit) const {
        for (int z = D == 3 ? low[D - 1] : 0; z < (D == 3 ? high[D - 1] : 1); ++z)
            for (int y = low.y; y < high.y; ++y)
                for (int x = low.x; x < high.x; ++x)
                    if (!visit(Coords<D>(Coords<3>(x, y, z)))) return false;
        return true;
    }

private:
    [[nodiscard]] GRAZE_DETAIL_INLINE static bool all_below(const Coords<D>& a, const Coords<D>& b) {
        return a.x < b.x && a.y < b.y && a[D - 1] < b[D - 1];
    }
};

/// Counts cells with x running fastest.
[[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t index_in(const Coords<2>& counts, const Coords<2>& cell) {
    return static_cast<std::uint32_t>(cell.y * counts.x + cell.x);
}
[[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t index_in(const Coords<3>& counts, const Coords<3>& cell) {
    return static_cast<std::uint32_t>((cell.z * counts.y + cell.y) * counts.x + cell.x);
}

/// Which cells of a grid hold something, to skip empty space.
///
/// A brick is 4 cells a side, and has bit x + 4y + 16z for each. The bricks of one tier are the cells of the next, up
/// to a tier of one brick. Read by halves, that is a quadtree or an octree with no pointers.
template <int D>
class CellTree {
public:
    using Brick = std::conditional_t<D == 2, std::uint16_t, std::uint64_t>;

    /// All empty. A side is at most 65,536 cells.
    GRAZE_DETAIL_ON_DEMAND
    CellTree(const Coords<D>& counts, std::pmr::memory_resource* memory) : counts_(counts), bricks_(memory) {
        std::uint32_t total = 0;
        for (Coords<D> size = counts; tier_count_ == 0 || size != Coords<D>(1); ++tier_count_) {
            size = (size + 3) >> 2;
            tiers_[tier_count_] = {size, total};
            total += static_cast<std::uint32_t>(GridRange<D>{Coords<D>(0), size}.count());
        }
        bricks_.resize(total);
    }

    GRAZE_DETAIL_ON_DEMAND
    CellTree(const CellTree& other, std::pmr::memory_resource* memory) : bricks_(memory) { *this = other; }

    [[nodiscard]] const Coords<D>& counts() const { return counts_; }
    [[nodiscard]] GridRange<D> all() const { return {Coords<D>(0), counts_}; }

    [[nodiscard]] GRAZE_DETAIL_INLINE Brick brick(int tier, const Coords<D>& place) const {
        return bricks_[index(tier, place)];
    }

    /// The cell within a brick that a bit stands for.
    [[nodiscard]] GRAZE_DETAIL_INLINE static Coords<D> cell_of(int bit) {
        return Coords<D>(Coords<3>(bit & 3, bit >> 2 & 3, bit >> 4));
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool has(const Coords<D>& cell) const {
        return (brick(0, cell >> 2) & bit_of(cell)) != 0;
    }

    void set(Coords<D> cell, bool is_filled) {
        for (int tier = 0; tier < tier_count_; ++tier, cell >>= 2) {
            Brick& bits = bricks_[index(tier, cell >> 2)];
            const bool was_filled = bits != 0;
            bits = static_cast<Brick>(is_filled ? bits | bit_of(cell) : bits & ~bit_of(cell));
            if (was_filled == (bits != 0)) return;
        }
    }

    /// Asks `is_filled(index)` of every cell.
    template <std::predicate<std::uint32_t> IsFilled>
    void refill(const IsFilled& is_filled) {
        std::fill(bricks_.begin(), bricks_.end(), Brick{0});
        std::uint32_t next = 0;
        all().each([&](const Coords<D>& cell) {
            if (is_filled(next++)) set(cell, true);
            return true;
        });
    }

    /// Calls `visit(cell)` for each filled cell of a small range: row by row in 2D, and brick by brick in 3D.
    template <std::predicate<Coords<D>> Visit>
    GRAZE_DETAIL_INLINE bool scan(const GridRange<D>& cells, const Visit& visit) const {
        if constexpr (D == 2) {
            for (int y = cells.low.y; y < cells.high.y; ++y) {
                const Brick* const row = bricks_.data() + index(0, {0, y >> 2});
                const unsigned first = 1U << 4 * (y & 3);
                for (int x = cells.low.x; x < cells.high.x; ++x)
                    if ((row[x >> 2] & first << (x & 3)) != 0 && !visit(Coords<2>(x, y))) return false;
            }
            return true;
        } else {
            const GridRange<3> places{cells.low >> 2, (cells.high + 3) >> 2};
            return places.each([&](const Coords<3>& place) GRAZE_DETAIL_LAMBDA {
                const Coords<3> first = place * 4;
                for (Brick bits = brick(0, place) & bits_within(cells.low - first, cells.high - first); bits != 0;
                     bits &= bits - 1)
                    if (!visit(first + cell_of(std::countr_zero(bits)))) return false;
                return true;
            });
        }
    }

    /// Calls `visit(cell)` for each filled cell whose `rank(cells)` is within `limit`, the lower ranks first, roughly.
    /// It may leave out what is not `within` some cells. Returns false if `visit` did.
    template <class Rank, class Visit>
    bool search(const GridRange<D>& within, const Rank& rank, const double& limit, const Visit& visit) const {
        if (within.is_empty()) return true;
        const int level = within.common_level();
        const Block start{level, within.low >> level};
        if (!is_filled(start) || !(rank(cells_of(start)) <= limit)) return true;
        return descend(start, rank, limit, visit);
    }

private:
    static constexpr int max_tiers = 8;

    struct Tier {
        Coords<D> counts{0};
        std::uint32_t first = 0;
    };

    /// Two to the power of `level` cells a side.
    struct Block {
        int level;
        Coords<D> place;
    };

    /// The blocks as a `Hierarchy`.
    struct Blocks {
        using Link = Block;
        static constexpr int width = 1 << D;
        static constexpr int max_depth = 2 * max_tiers + 1;

        [[nodiscard]] static bool is_leaf(const Block& block) { return block.level == 0; }
        [[nodiscard]] GRAZE_DETAIL_INLINE static Block child(const Block& block, int lane) {
            return {block.level - 1, block.place * 2 + Coords<D>(Coords<3>(lane & 1, lane >> 1 & 1, lane >> 2))};
        }
    };

    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t index(int tier, const Coords<D>& place) const {
        return tiers_[tier].first + index_in(tiers_[tier].counts, place);
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE static std::uint64_t bit_of(const Coords<D>& cell) {
        return std::uint64_t{1} << index_in(Coords<D>(4), cell & 3);
    }

    /// `low` is under 4, and `high` is above 0 and no less than `low`.
    [[nodiscard]] GRAZE_DETAIL_INLINE static std::uint64_t bits_within(const Coords<3>& low, const Coords<3>& high) {
        const auto run = [](int from, int to, int step) GRAZE_DETAIL_LAMBDA {
            const std::uint64_t every = ~std::uint64_t{0};
            return every << (step * greater(from, 0)) & every >> (64 - step * lesser(to, 4));
        };
        return (run(low.x, high.x, 1) * 0x1111'1111'1111'1111) & (run(low.y, high.y, 4) * 0x0001'0001'0001'0001) &
               run(low.z, high.z, 16);
    }

    /// The brick that tells of a block, shifted so that the block begins at bit 0. The block is not the whole top
    /// brick.
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint64_t bits_from(const Block& block) const {
        const Coords<D> first = block.place << (block.level & 1);
        return std::uint64_t{brick(block.level >> 1, first >> 2)} >> index_in(Coords<D>(4), first & 3);
    }

    /// Which of those bits are the block's own.
    [[nodiscard]] GRAZE_DETAIL_INLINE static std::uint64_t own_bits(int level) {
        return (level & 1) == 0 ? 1 : D == 2 ? 0x33 : 0x33'0033;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE bool is_filled(const Block& block) const {
        return (block.level == 2 * tier_count_ ? bricks_.back() : bits_from(block) & own_bits(block.level)) != 0;
    }

    template <class Rank, class Visit>
    GRAZE_DETAIL_OUTLINE bool descend(const Block& root, const Rank& rank, const double& limit,
                                      const Visit& visit) const {
        const auto rank_children = [&](const Block& block, double* ranks) GRAZE_DETAIL_LAMBDA {
            const Block first = Blocks::child(block, 0);
            const std::uint64_t bits = bits_from(first);
            const std::uint64_t own = own_bits(first.level);
            unsigned lanes = 0;
            const auto rank_lane = [&](int lane) GRAZE_DETAIL_LAMBDA {
                const int offset = (lane & 1) | (lane & 2) << 1 | (lane & 4) << 2;
                if ((bits >> (offset << (first.level & 1)) & own) == 0) return;
                ranks[lane] = rank(cells_of(Blocks::child(block, lane)));
                lanes |= static_cast<unsigned>(ranks[lane] <= limit) << lane;
            };
            for (int lane = 0; lane < Blocks::width; lane += 4) {
                rank_lane(lane);
                rank_lane(lane + 1);
                rank_lane(lane + 2);
                rank_lane(lane + 3);
            }
            return lanes;
        };
        return nearest_first(
            Blocks{}, root, limit, rank_children, [&](const Block& block) { return visit(block.place); },
            [&](const Block& block) { return descend(block, rank, limit, visit); });
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE GridRange<D> cells_of(const Block& block) const {
        const Coords<D> end = (block.place + 1) << block.level;
        return {block.place << block.level, Coords<D>(Coords<3>(lesser(end.x, counts_.x), lesser(end.y, counts_.y),
                                                                lesser(end[D - 1], counts_[D - 1])))};
    }

    Coords<D> counts_{0};
    int tier_count_ = 0;
    Tier tiers_[max_tiers];
    std::pmr::vector<Brick> bricks_;
};

} // namespace graze::detail
