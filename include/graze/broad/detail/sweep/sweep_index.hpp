#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>
#include <graze/broad/detail/bvh/bvh_index.hpp>
#include <graze/broad/detail/sweep/column_sweep.hpp>

namespace graze::detail {

/// A `BoxIndex` that sweeps and prunes within columns, with a tree for the boxes that the columns refuse.
template <int D, Scalar T>
class SweepIndex {
public:
    explicit SweepIndex(std::pmr::memory_resource* memory) : table_(memory), refused_(memory), overflow_(memory) {}

    void clear() {
        planner_ = {};
        builds_ = 0;
        table_.clear();
        overflow_.clear();
    }

    void refresh(const BoxStore<D, T>& store, const Workers& workers) {
        if (store.change_count() != 0) build(store.boxes(), workers);
    }

    void build(const BoxList<D, T>& boxes, const Workers& workers) {
        if (boxes.size() == 0) return clear();
        const std::uint32_t known = planner_.surveyed_count();
        if (boxes.size() > known + known / 4 || boxes.size() < known - known / 4) builds_ = 0;
        const bool tune = builds_ < 3 || builds_ % 16 == 0;
        ++builds_;

        if (tune) planner_.survey(boxes);
        ColumnStatistics found = table_.sort(boxes, planner_.plan(), tune, workers);
        for (int round = 0; tune && planner_.learn(found) && round < 3; ++round)
            found = table_.sort(boxes, planner_.plan(), true, workers);
        if (found.crowded) table_.thin_out(boxes, workers);

        // Room in advance, so that a few more boxes overflowing do not allocate in the middle of a game.
        if (table_.refused().size() > overflow_room_) overflow_room_ = 2 * table_.refused().size();
        overflow_room_ =
            lesser<std::size_t>(greater<std::size_t>(overflow_room_, boxes.size() / 32 + 16), boxes.size());
        refused_.reserve(overflow_room_);
        overflow_.reserve(overflow_room_);
        refused_.gather(boxes, table_.refused());
        overflow_.build(refused_);
    }

    [[nodiscard]] std::uint32_t chunk_count() const {
        return table_.group_count() + crossing_chunks() + overflow_.chunk_count();
    }

    void find_pairs(std::uint32_t chunk, PairSink& sink) const {
        if (chunk < table_.group_count()) return ColumnSweep<D, T>(table_, sink).run(chunk);
        chunk -= table_.group_count();
        if (chunk >= crossing_chunks()) return overflow_.find_pairs(chunk - crossing_chunks(), sink);
        const BoxArrays<D, T>& outsiders = overflow_.boxes();
        for (std::uint32_t i = chunk * crossing_size; i < lesser((chunk + 1) * crossing_size, outsiders.size()); ++i) {
            search(BoxProbe<D, T>(outsiders[i]), [&](std::uint32_t id) {
                sink.add(outsiders.ids()[i], id);
                return !sink.stopped();
            });
        }
    }

    bool query(const Aabb<D, T>& box, BoxVisitor visit) const {
        return overflow_.query(box, visit) && search(BoxProbe<D, T>(box), visit);
    }

    bool raycast(RayProbe<D, T>& probe, RayVisitor<T> visit) const {
        return overflow_.raycast(probe, visit) &&
               search(probe, [&](std::uint32_t id) { return probe.report(id, visit); });
    }

    /// Each column, around the boxes that start in it, is at level 0. The tree's cells are below them.
    bool list_cells(CellVisitor<D, T> visit) const {
        for (std::uint32_t group = 0; group < table_.group_count(); ++group) {
            for (const auto& column : table_.group(group)) {
                auto all = Aabb<D, T>::empty();
                for (std::uint32_t i = column.begin; i < column.begin + column.count; ++i)
                    if (table_.entries()[i] < continues_first) all = merge(all, table_.sides()[i]);
                if (!visit(all, 0)) return false;
            }
        }
        return overflow_.list_cells(visit, 1);
    }

private:
    static constexpr std::uint32_t crossing_size = 128;

    [[nodiscard]] std::uint32_t crossing_chunks() const { return chunks_for(overflow_.boxes().size(), crossing_size); }

    /// A box answers only from its first column.
    template <class Probe, class F>
    bool search(const Probe& probe, const F& visit) const {
        constexpr std::uint32_t leaf_size = ColumnTable<D, T>::leaf_size;
        const std::uint32_t* const entries = table_.entries();
        return table_.tree().search(probe, [&](std::uint32_t leaf) {
            return scan(probe, table_.sides(), leaf * leaf_size, (leaf + 1) * leaf_size,
                        [&](std::uint32_t i) { return entries[i] >= continues_first || visit(entries[i]); });
        });
    }

    ColumnPlanner<D, T> planner_;
    std::uint32_t builds_ = 0;
    ColumnTable<D, T> table_;
    BoxList<D, T> refused_;
    BvhIndex<D, T> overflow_;
    std::size_t overflow_room_ = 0;
};

} // namespace graze::detail
