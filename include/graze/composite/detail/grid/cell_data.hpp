#pragma once

#include <graze/composite/detail/grid/brick_ray.hpp>
#include <graze/composite/detail/grid/kind_table.hpp>

#include <glm/vector_relational.hpp>

namespace graze::detail {

/// The cells of a tile map or a voxel grid, and what their numbers stand for. What it lists, and in which order,
/// depends on those alone, and not on the edits that led to them.
template <int D, class T>
class CellData final : public Composite<D, T> {
public:
    /// `flips` is empty, or has `flip_bits` for each cell.
    CellData(std::pmr::vector<std::uint16_t>&& numbers, std::pmr::vector<std::uint8_t>&& flips, const Coords<D>& counts,
             const Vec<D, T>& cell_size)
        : Composite<D, T>(D == 2 ? CompositeTag::tile_map : CompositeTag::voxel_grid), cell_size_(cell_size),
          numbers_(std::move(numbers)), flips_(std::move(flips)), kinds_(memory()), filled_(counts, memory()) {
        this->follows_rays = D == 3;
        for (const std::uint8_t flip : flips_) flipped_count_ += flip != 0;
        refill();
        measure();
    }

    CellData(const CellData& other)
        : Composite<D, T>(other), cell_size_(other.cell_size_), overhang_(other.overhang_),
          numbers_(other.numbers_, other.memory()), flips_(other.flips_, other.memory()),
          flipped_count_(other.flipped_count_), kinds_(other.kinds_, other.memory()),
          filled_(other.filled_, other.memory()) {}
    CellData& operator=(const CellData&) = delete;
    ~CellData() override = default;

    [[nodiscard]] std::pmr::memory_resource* memory() const { return numbers_.get_allocator().resource(); }
    [[nodiscard]] const Coords<D>& counts() const { return filled_.counts(); }
    [[nodiscard]] const Vec<D, T>& cell_size() const { return cell_size_; }
    [[nodiscard]] const KindTable<D, T>& kinds() const { return kinds_; }
    [[nodiscard]] std::uint32_t index(const Coords<D>& cell) const { return index_in(counts(), cell); }
    [[nodiscard]] std::uint16_t number(const Coords<D>& cell) const { return numbers_[index(cell)]; }
    [[nodiscard]] std::uint8_t flip(const Coords<D>& cell) const { return flips_.empty() ? 0 : flips_[index(cell)]; }

    /// The number in the part's cell; 0 if there is no such cell.
    [[nodiscard]] std::uint32_t material(PartId part) const override {
        return part.element < numbers_.size() ? numbers_[part.element] : 0;
    }

    [[nodiscard]] Vec<D, T> seam_spacing() const override { return cell_size_; }

    /// The least corner of a cell. Every side comes from here, so neighbours share theirs bit for bit.
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> corner(const Coords<D>& cell) const {
        return Vec<D, T>(cell) * cell_size_;
    }

    /// Around whatever these cells may hold.
    [[nodiscard]] GRAZE_DETAIL_INLINE Aabb<D, T> box_of(const GridRange<D>& cells) const {
        return {corner(cells.low) + overhang_.min, corner(cells.high) + overhang_.max};
    }

    void set_cell(const Coords<D>& cell, std::uint16_t number, std::uint8_t flip) {
        if (const std::uint8_t old = this->flip(cell); old != flip) {
            flips_.resize(numbers_.size());
            flips_[index(cell)] = flip;
            flipped_count_ += (flip != 0) - (old != 0);
            measure();
        }
        numbers_[index(cell)] = number;
        filled_.set(cell, !kinds_.is_empty(number));
    }

    void set_kinds(std::span<const typename KindTable<D, T>::Entry> entries) {
        if (kinds_.set(entries)) refill();
        measure();
    }

    bool parts_in(const Aabb<D, T>& box, PartVisitor<D, T> visit) const override {
        const auto meets = [&](const Aabb<D, T>& other) { return boxes_meet(box, other); };
        const auto list = [&](const Coords<D>& cell) GRAZE_DETAIL_LAMBDA { return list_cell(cell, meets, visit); };
        const GridRange<D> cells = cells_under(box);
        if (cells.count() <= most_scanned) return filled_.scan(cells, list);
        return filled_.search(
            cells, [&](const GridRange<D>& block) { return block.meets(cells) ? 0.0 : 1.0; }, 0.0, list);
    }

    bool search(const PartSearch<D, T>& search) const override {
        const auto is_ranked = [&](const Aabb<D, T>& box) { return rank_of(search, box) <= search.limit; };
        const auto list = [&](const Coords<D>& cell) { return list_cell(cell, is_ranked, search.visit); };
        if constexpr (D == 3) {
            if (search.ray) {
                using Walk = BrickRay<decltype(list)>;
                const ThickRay<3> ray = in_cells(*search.ray);
                if (Walk::can_follow(ray)) return Walk(filled_, search.limit, list).follow(ray);
            }
        }
        const GridRange<D> path = search.slide ? cells_under(search.slide->swept()) : filled_.all();
        if (search.slide && path.count() <= most_scanned / 4) {
            // A short path takes its cells in the order in which it moves.
            const Coords<D> is_backward(glm::lessThan(search.slide->way, Vec<D, T>(0)));
            const Coords<D> first = path.low + (path.high - 1 - path.low) * is_backward;
            const Coords<D> step = 1 - 2 * is_backward;
            return GridRange<D>{Coords<D>(0), path.high - path.low}.each(
                [&](const Coords<D>& steps) GRAZE_DETAIL_LAMBDA {
                    const Coords<D> cell = first + steps * step;
                    return !filled_.has(cell) || !(search.slide->entry(box_of({cell, cell + 1})) <= search.limit) ||
                           list(cell);
                });
        }
        return filled_.search(
            path, [&](const GridRange<D>& cells) GRAZE_DETAIL_LAMBDA { return rank_of(search, box_of(cells)); },
            search.limit, list);
    }

private:
    /// Up to this many cells, looking at each is quicker than a descent from the top.
    static constexpr int most_scanned = D == 2 ? 256 : 1024;

    void refill() {
        filled_.refill([this](std::uint32_t i) { return !kinds_.is_empty(numbers_[i]); });
    }

    void measure() {
        overhang_ = kinds_.overhang(flipped_count_ > 0);
        this->bounds = box_of(filled_.all());
        this->depth = kinds_.depth() + 1;
    }

    [[nodiscard]] GRAZE_DETAIL_INLINE GridRange<D> cells_under(const Aabb<D, T>& box) const {
        const Wide<D> count(counts());
        const Wide<D> rounding = count * (4 * double{epsilon<T>});
        const Wide<D> low = (Wide<D>(box.min) - Wide<D>(overhang_.max)) / Wide<D>(cell_size_) - rounding;
        const Wide<D> high = (Wide<D>(box.max) - Wide<D>(overhang_.min)) / Wide<D>(cell_size_) + rounding + 1.0;
        return {Coords<D>(clamped(low, Wide<D>(0), count)), Coords<D>(clamped(high, Wide<D>(0), count))};
    }

    /// The ray with a cell as its unit, thick enough to touch every cell whose parts it may hit.
    [[nodiscard]] GRAZE_DETAIL_INLINE ThickRay<D> in_cells(const ThickRay<D>& ray) const {
        const Wide<D> per_cell = 1.0 / Wide<D>(cell_size_);
        const Wide<D> radius = Wide<D>(greater(-overhang_.min, overhang_.max)) + ray.radius;
        return {ray.origin * per_cell, ray.way * per_cell, greatest_component(radius * per_cell)};
    }

    /// A point of a cell's frame in the grid's. One on a side of the cell lands on that side, bit for bit.
    [[nodiscard]] GRAZE_DETAIL_INLINE Vec<D, T> in_cell(const Aabb<D, T>& cell, const Vec<D, T>& point) const {
        Vec<D, T> placed = point;
        const auto place = [&](int k) GRAZE_DETAIL_LAMBDA {
            placed[k] = point[k] < cell_size_[k] ? lesser(cell.min[k] + point[k], cell.max[k])
                                                 : cell.max[k] + (point[k] - cell_size_[k]);
        };
        place(0);
        place(1);
        if constexpr (D == 3) place(2);
        return placed;
    }

    /// A part of a kind, in a cell.
    [[nodiscard]] Part<D, T> in_cell(const Aabb<D, T>& cell, std::uint32_t element,
                                     const typename KindParts<D, T>::Piece& piece) const {
        const Part<D, T>& own = piece.part;
        const AnyForm<D, T>& f = own.form;
        Part<D, T> part{cell, {own.id.child, element}, own.front, own.is_surface};
        part.model = &f;
        part.shift = cell.min;
        if (piece.is_whole) return part;
        if (f.kind == Kind::aabb) part.form = Aabb<D, T>{in_cell(cell, f.aabb.min), in_cell(cell, f.aabb.max)};
        else if (f.kind == Kind::triangle)
            part.form =
                Triangle<D, T>{in_cell(cell, f.triangle.a), in_cell(cell, f.triangle.b), in_cell(cell, f.triangle.c)};
        else if (piece.is_edge) part.form = Capsule<D, T>{in_cell(cell, f.capsule.a), in_cell(cell, f.capsule.b), 0};
        else part.form = placed(f, {cell.min});
        return part;
    }

    /// Visits the parts of a filled cell; of several, those whose box `is_wanted`.
    template <class IsWanted>
    GRAZE_DETAIL_INLINE bool list_cell(const Coords<D>& cell, const IsWanted& is_wanted,
                                       PartVisitor<D, T> visit) const {
        const Aabb<D, T> box{corner(cell), corner(cell + 1)};
        const std::uint32_t element = index(cell);
        // The numbers of a large grid are seldom in the cache, so they are read only if they matter.
        const KindParts<D, T>* const kind = kinds_.is_plain() ? nullptr : kinds_.parts(numbers_[element]);
        if (kind == nullptr) return visit({box, {0, element}});
        const auto pieces = kind->pieces(flips_.empty() ? 0 : flips_[element]);
        if (pieces.size() == 1) return visit(in_cell(box, element, pieces[0]));
        for (const auto& piece : pieces) {
            if (is_wanted(Aabb<D, T>{piece.box.min + box.min, piece.box.max + box.min}) &&
                !visit(in_cell(box, element, piece)))
                return false;
        }
        return true;
    }

    Vec<D, T> cell_size_;
    Aabb<D, T> overhang_; ///< How far any part may reach past the least and the greatest corner of its cell.
    std::pmr::vector<std::uint16_t> numbers_;
    std::pmr::vector<std::uint8_t> flips_; ///< Empty until a cell is flipped.
    int flipped_count_ = 0;
    KindTable<D, T> kinds_;
    CellTree<D> filled_;
};

} // namespace graze::detail
