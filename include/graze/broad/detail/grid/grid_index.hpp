#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>
#include <graze/broad/detail/bvh/bvh_index.hpp>
#include <graze/broad/detail/cell_size.hpp>
#include <graze/broad/detail/grid/cell_table.hpp>
#include <graze/broad/detail/grid/grid_search.hpp>

namespace graze::detail {

/// A `BoxIndex` that is a uniform grid, with a tree for the boxes that the grid refuses.
template <int D, Scalar T>
class GridIndex {
public:
    GridIndex(std::pmr::memory_resource* memory, T cell_size, const Aabb<D, T>& bounds)
        : cell_size_(is_finite(cell_size) && cell_size > 0 ? cell_size : 0),
          table_(memory, is_finite(bounds.min) && is_ordered(bounds) ? bounds.min : Vec<D, T>(0)), refused_(memory),
          overflow_(memory), atlas_(memory) {}

    void clear() {
        table_.clear();
        overflow_.clear();
        atlas_.clear();
    }

    void build(const BoxList<D, T>& boxes) {
        count_into_cells(boxes);
        table_.fill(boxes);

        // Room in advance, so that a few more boxes overflowing do not allocate in the middle of a game.
        if (table_.refused().size() > overflow_room_) overflow_room_ = 2 * table_.refused().size();
        overflow_room_ =
            lesser<std::size_t>(greater<std::size_t>(overflow_room_, boxes.size() / 32 + 16), boxes.size());
        refused_.reserve(overflow_room_);
        overflow_.reserve(overflow_room_);
        refused_.gather(boxes, table_.refused());
        overflow_.build(refused_);
        overflow_asks_ = is_overflow_cheap_to_look_up();

        // Reserved while it is not needed too, or one box that strays would allocate in the middle of a game.
        atlas_.reserve(boxes.size());
        if (is_sprawling(table_)) atlas_.build(boxes);
        else atlas_.clear();
    }

    [[nodiscard]] std::uint32_t chunk_count() const {
        return cell_chunks() + crossing_chunks() + overflow_.chunk_count();
    }

    void find_pairs(std::uint32_t chunk, PairSink& sink) const {
        if (chunk < cell_chunks()) return pair_neighbours(chunk, sink);
        chunk -= cell_chunks();
        if (chunk < crossing_chunks()) return pair_across(chunk, sink);
        overflow_.find_pairs(chunk - crossing_chunks(), sink);
    }

    bool query(const Aabb<D, T>& box, BoxVisitor visit) const {
        if (has_atlas() && scan_cost(homes_near(table_, box)) > tree_query_cost) return atlas_.query(box, visit);
        return overflow_.query(box, visit) && query_cells(table_, box, visit);
    }

    bool raycast(RayProbe<D, T>& probe, RayVisitor<T> visit) const {
        if (has_atlas()) return atlas_.raycast(probe, visit);
        return overflow_.raycast(probe, visit) && raycast_cells(table_, probe, visit);
    }

    /// The grid's cells are at level 0, and the tree's below them.
    bool list_cells(CellVisitor<D, T> visit) const {
        const auto home = [&](std::uint32_t i) { return table_.cell_of(table_.boxes()[i].min); };
        const auto corner = [&](const Cell<D>& cell) { return table_.origin() + Vec<D, T>(cell) / table_.scale(); };
        for (std::uint32_t i = 0; i < table_.size(); ++i) {
            std::uint32_t first = table_.starts()[table_.buckets()[i]];
            while (first < i && home(first) != home(i)) ++first;
            if (first == i && !visit({corner(home(i)), corner(home(i) + 1)}, 0)) return false;
        }
        return overflow_.list_cells(visit, 1);
    }

private:
    using Table = CellTable<D, T>;

    static constexpr std::uint32_t chunk_size = 1024;
    static constexpr std::uint32_t crossing_chunk_size = 128;
    /// In the units of `scan_cost`.
    static constexpr double tree_query_cost = 32;

    static_assert([] {
        bool apart = true;
        for (std::uint32_t buckets = Table::least_bucket_count; buckets <= 2 * broad_phase_id_limit; buckets *= 2)
            apart &= Table::keeps_neighbours_apart(buckets);
        return apart;
    }());

    [[nodiscard]] bool has_atlas() const { return atlas_.boxes().size() != 0; }

    void count_into_cells(const BoxList<D, T>& boxes) {
        if (cell_size_ > 0) {
            table_.count(boxes, cell_size_);
            return;
        }
        const CellSizes<T> sizes = estimate_cell_sizes(boxes);
        const T size = greater(sizes.snug, sizes.roomy);
        const std::uint32_t crowded = table_.count(boxes, size > 0 ? size : 1);
        // Tight clusters look sparse to a small sample.
        if (crowded > boxes.size() / 16 && sizes.snug > 0 && sizes.snug < size) table_.count(boxes, sizes.snug);
    }

    /// Whether looking up each box of the tree in the grid beats the reverse.
    [[nodiscard]] bool is_overflow_cheap_to_look_up() const {
        const BoxArrays<D, T>& boxes = overflow_.boxes();
        if (table_.size() == 0) return boxes.size() == 0;
        double cost = 0;
        for (std::uint32_t i = 0; i < boxes.size(); ++i)
            cost += lesser(scan_cost(homes_near(table_, boxes[i])), scan_cost(table_));
        return cost <= tree_query_cost * table_.size();
    }

    [[nodiscard]] std::uint32_t asker_count() const {
        return overflow_asks_ ? overflow_.boxes().size() : table_.size();
    }
    [[nodiscard]] std::uint32_t cell_chunks() const { return chunks_for(table_.size(), chunk_size); }
    [[nodiscard]] std::uint32_t crossing_chunks() const { return chunks_for(asker_count(), crossing_chunk_size); }

    /// Each box looks at the rest of its own cell and at the later half of the cells around it.
    void pair_neighbours(std::uint32_t chunk, PairSink& sink) const {
        const BoxSides<D, T> sides = table_.boxes().sides();
        const std::uint32_t* const ids = table_.boxes().ids();
        const std::uint32_t* const starts = table_.starts();
        const std::uint32_t* const buckets = table_.buckets();
        const std::uint32_t mask = table_.bucket_count() - 1;
        std::uint32_t rows[Table::later_row_count];
        for (std::size_t row = 0; row < Table::later_row_count; ++row) rows[row] = table_.later_row(row);

        HitQueue hits(sink, ids);
        const std::uint32_t end = lesser((chunk + 1) * chunk_size, table_.size());
        for (std::uint32_t i = chunk * chunk_size; i < end; ++i) {
            const BoxProbe<D, T> probe(sides[i]);
            const std::uint32_t id = ids[i];
            const std::uint32_t bucket = buckets[i];
            hits.add_range(id, probe, sides, i + 1, starts[bucket + 2]);
            for (const std::uint32_t row : rows) {
                const std::uint32_t* const first = starts + ((bucket + row) & mask);
                hits.add_range(id, probe, sides, first[0], first[3]);
            }
        }
        hits.finish();
    }

    /// The pairs with one box in the grid and one in the tree.
    void pair_across(std::uint32_t chunk, PairSink& sink) const {
        const BoxArrays<D, T>& askers = overflow_asks_ ? overflow_.boxes() : table_.boxes();
        const std::uint32_t end = lesser((chunk + 1) * crossing_chunk_size, asker_count());
        for (std::uint32_t i = chunk * crossing_chunk_size; i < end && !sink.stopped(); ++i) {
            const auto pair = [&](std::uint32_t id) {
                sink.add(askers.ids()[i], id);
                return true;
            };
            if (overflow_asks_) query_cells(table_, askers[i], pair);
            else overflow_.query(askers[i], pair);
        }
    }

    T cell_size_; ///< 0 to choose it from the boxes.
    Table table_;
    BoxList<D, T> refused_;
    BvhIndex<D, T> overflow_;
    BvhIndex<D, T> atlas_; ///< Of all the boxes while the grid sprawls; otherwise empty.
    std::size_t overflow_room_ = 0;
    bool overflow_asks_ = true;
};

} // namespace graze::detail
