#pragma once

#include <graze/broad/detail/broad_phase_base.hpp>

namespace graze::detail {

/// A `BoxIndex` with no structure: every search tests every box.
template <int D, Scalar T>
class ListIndex {
public:
    explicit ListIndex(std::pmr::memory_resource* memory) : boxes_(memory) {}

    void clear() { boxes_.clear(); }

    void build(const BoxList<D, T>& boxes) {
        clear();
        boxes_.reserve(boxes.size());
        for (std::uint32_t i = 0; i < boxes.size(); ++i)
            if (is_ordered(boxes[i])) boxes_.push_back(boxes.ids()[i], boxes[i]);
    }

    [[nodiscard]] std::uint32_t chunk_count() const { return chunks_for(boxes_.size(), chunk_size); }

    void find_pairs(std::uint32_t chunk, PairSink& sink) const {
        const BoxSides<D, T> sides = boxes_.sides();
        const std::uint32_t count = boxes_.size();
        HitQueue hits(sink, boxes_.ids());
        for (std::uint32_t i = chunk * chunk_size; i < lesser((chunk + 1) * chunk_size, count); ++i)
            hits.add_range(boxes_.ids()[i], BoxProbe<D, T>(sides[i]), sides, i + 1, count);
        hits.finish();
    }

    bool query(const Aabb<D, T>& box, BoxVisitor visit) const {
        return scan(BoxProbe<D, T>(box), boxes_.sides(), 0, boxes_.size(),
                    [&](std::uint32_t i) { return visit(boxes_.ids()[i]); });
    }

    bool raycast(RayProbe<D, T>& probe, RayVisitor<T> visit) const {
        return scan(probe, boxes_.sides(), 0, boxes_.size(),
                    [&](std::uint32_t i) { return probe.report(boxes_.ids()[i], visit); });
    }

    /// One cell, around the finite boxes.
    bool list_cells(CellVisitor<D, T> visit) const {
        auto all = Aabb<D, T>::empty();
        for (std::uint32_t i = 0; i < boxes_.size(); ++i)
            if (is_finite(boxes_[i].min) && is_finite(boxes_[i].max)) all = merge(all, boxes_[i]);
        return !is_ordered(all) || visit(all, 0);
    }

private:
    static constexpr std::uint32_t chunk_size = 64;

    BoxArrays<D, T> boxes_;
};

} // namespace graze::detail
