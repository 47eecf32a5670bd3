#pragma once

#include <graze/composite/detail/grid/bit_grid.hpp>
#include <graze/core/detail/math/vector.hpp>

#include <algorithm>

namespace graze::detail {

/// A corner of a pixel. Products of two differences are exact.
using GridCorner = glm::vec<2, std::int64_t>;

/// How many sides of solid pixels face a clear one, or the outside.
[[nodiscard]] inline std::size_t exposed_sides(const BitGrid& bits) {
    std::size_t count = 0;
    for (int x = 0; x < bits.columns(); x += 64) {
        const BitGrid::Strip own = bits.strip(x);
        const BitGrid::Strip left = bits.strip(x - 1);
        // Every run, along a row or a column, has two ends.
        for (int y = 0; y < bits.rows(); ++y)
            count +=
                2 * static_cast<std::size_t>(std::popcount(own[y] & ~left[y]) + std::popcount(own[y] & ~own[y - 1]));
    }
    return count;
}

/// The rings between the solid pixels of an image and the clear ones, by their corners, with the solid on the left
/// where y is up. Pixels that meet only at a corner are not joined there, so rings may touch at such points.
class Contours {
public:
    struct Ring {
        std::uint32_t first; ///< Of its corners.
        std::uint32_t end;
        std::uint32_t piece; ///< Pieces are numbered as the rows meet them. A piece's first ring is its outer one.
    };

    /// The image has under 2^32 exposed sides.
    Contours(const BitGrid& bits, std::pmr::memory_resource* memory)
        : corners(memory), rings(memory), walls_(memory), row_starts_(1, 0, memory) {
        for (int y = 0; y < bits.rows(); ++y) list_walls(bits, y);
        std::uint32_t pieces = 0;
        for (std::size_t y = 0; y + 1 < row_starts_.size(); ++y) {
            for (std::size_t i = row_starts_[y]; i < row_starts_[y + 1]; ++i) {
                if (walls_[i].piece != unseen) continue;
                // A ring is first met from outside. So one that ends a run is a hole in the piece that has the run.
                if (i % 2 == 0) follow(bits, GridCorner(walls_[i].x, y), {1, 0}, pieces++);
                else follow(bits, GridCorner(walls_[i].x, y), {0, 1}, walls_[i - 1].piece);
            }
        }
    }

    std::pmr::vector<GridCorner> corners;
    std::pmr::vector<Ring> rings;

private:
    static constexpr std::uint32_t unseen = largest<std::uint32_t>;

    /// Where a run of solid pixels in a row starts or ends.
    struct Wall {
        int x;
        std::uint32_t piece = unseen;
    };

    void list_walls(const BitGrid& bits, int y) {
        for (int x = 0; x <= bits.columns(); x += 64) {
            const std::uint64_t changes = bits.word_column(x / 64)[y] ^ bits.strip(x - 1)[y];
            for (std::uint64_t rest = changes; rest != 0; rest &= rest - 1)
                walls_.push_back({x + std::countr_zero(rest)});
        }
        row_starts_.push_back(walls_.size());
    }

    [[nodiscard]] Wall& wall_at(std::int64_t x, std::int64_t y) {
        const std::size_t* const row = row_starts_.data() + y;
        return *std::partition_point(walls_.data() + row[0], walls_.data() + row[1],
                                     [&](const Wall& wall) { return wall.x < x; });
    }

    /// `start` is a corner, which the ring leaves along `first_way`.
    void follow(const BitGrid& bits, const GridCorner& start, const GridCorner& first_way, std::uint32_t piece) {
        const auto first = static_cast<std::uint32_t>(corners.size());
        GridCorner at = start;
        GridCorner way = first_way;
        do {
            if (way.y != 0) wall_at(at.x, lesser(at.y, at.y + way.y)).piece = piece;
            at += way;
            const GridCorner left(-way.y, way.x);
            const auto is_solid_ahead = [&](const GridCorner& side) {
                return bits.test(static_cast<int>(at.x + (way.x + side.x - 1) / 2),
                                 static_cast<int>(at.y + (way.y + side.y - 1) / 2));
            };
            const GridCorner next = !is_solid_ahead(left) ? left : is_solid_ahead(-left) ? -left : way;
            if (next != way) corners.push_back(at);
            way = next;
        } while (at != start || way != first_way);
        std::rotate(corners.begin() + static_cast<std::ptrdiff_t>(first), corners.end() - 1, corners.end());
        rings.push_back({first, static_cast<std::uint32_t>(corners.size()), piece});
    }

    std::pmr::vector<Wall> walls_; ///< By row, and then by x.
    std::pmr::vector<std::size_t> row_starts_;
};

} // namespace graze::detail
