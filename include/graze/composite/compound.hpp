#pragma once

#include <graze/composite/detail/compound_data.hpp>
#include <graze/composite/detail/outline/convex_parts.hpp>

#include <graze/core/detail/any_range.hpp>
#include <graze/shapes/any_shape.hpp>

#include <initializer_list>

namespace graze {
namespace detail {

/// A range of ranges of 2D points.
template <class R, class T>
concept RangeOfRings = requires(R& ranges) {
    { *std::begin(ranges) } -> RangeOfPoints<2, T>;
    std::end(ranges);
};

} // namespace detail

/// Shapes that move as one, with a tree over them. Copies are cheap and share their data.
///
/// `PartId::child` is a child's place in the list that was given. If that child is itself a compound, `element` is
/// the place within it; if it is a mesh, a chain or the like, `element` is its triangle, edge or cell.
template <int D, Scalar T>
class Compound {
public:
    /// The most children that a compound may have.
    static constexpr std::size_t max_children = std::size_t{1} << 20;
    /// How deep shapes with parts may nest. A compound of convex shapes is 1 deep.
    static constexpr int max_depth = 16;
    /// The most shapes that are not compounds, counted through every use of a nested compound. Those share their data,
    /// so a few bytes could otherwise stand for more parts than a query could ever visit.
    static constexpr std::size_t max_leaves = std::size_t{1} << 24;
    /// The most points that an outline and its holes may have together: 524,288.
    static constexpr std::size_t max_outline_points = detail::Rings<T>::max_points;

    /// Owns a copy of each shape; pose them with `at`. They may overlap, and may have parts of their own. It is an
    /// error if there are none or too many, or if one is invalid, a half-space, or nested too deep.
    template <RangeOf<AnyShape<D, T>> Shapes>
    static Result<Compound> from_shapes(Shapes&& shapes, std::pmr::memory_resource* memory = nullptr) {
        return build(detail::AnyRange<AnyShape<D, T>>(shapes, memory), memory);
    }

    /// The same from a braced list, which may mix types.
    static Result<Compound> from_shapes(std::initializer_list<AnyShape<D, T>> shapes,
                                        std::pmr::memory_resource* memory = nullptr) {
        return from_shapes(std::span(shapes.begin(), shapes.size()), memory);
    }

    /// Splits a concave polygon into few convex ones, whose corners are among its points. Takes O(n log n) time.
    ///
    /// Either winding will do, and points may repeat the one before or lie in a line. Edge i runs from point i to the
    /// next. The ring may touch itself, at points or along edges. If it crosses itself, the error's `index` and
    /// `other_index` are two edges that meet there. It needs three points; if all are in a line, it makes one child of
    /// no area.
    template <RangeOfPoints<2, T> Points = std::initializer_list<Vec<2, T>>>
        requires(D == 2)
    static Result<Compound> from_outline(Points&& points, std::pmr::memory_resource* memory = nullptr) {
        return from_outline(points, std::span<const std::span<const Vec<2, T>>>(), memory);
    }

    /// With holes, each a ring of either winding that lies inside the outline and outside the others. Rings may touch,
    /// and what is left may be in several pieces, but must have some area. A hole of under three points removes
    /// nothing. In an error, points and edges are counted through the outline and then through each hole in turn.
    template <RangeOfPoints<2, T> Points = std::initializer_list<Vec<2, T>>,
              detail::RangeOfRings<T> Holes = std::initializer_list<std::initializer_list<Vec<2, T>>>>
        requires(D == 2)
    static Result<Compound> from_outline(Points&& points, Holes&& holes, std::pmr::memory_resource* memory = nullptr) {
        memory = detail::resource_or_default(memory);
        detail::Rings<T> rings(memory);
        if (const Result<void> added = rings.add(detail::AnyRange<Vec<2, T>>(points)); !added) return added.error();
        for (auto&& hole : holes)
            if (const Result<void> added = rings.add(detail::AnyRange<Vec<2, T>>(hole)); !added) return added.error();
        const auto parts = detail::convex_parts(rings, memory);
        if (!parts) return parts.error();
        return from_shapes(*parts, memory);
    }

    // With no move operations a compound is never left empty.
    Compound(const Compound&) = default;
    Compound& operator=(const Compound&) = default;
    ~Compound() = default;

    /// At least 1. A child with parts of its own counts once.
    [[nodiscard]] std::size_t child_count() const { return data_->children.size(); }

    /// In the compound's frame. `i` must be below `child_count()`.
    [[nodiscard]] const AnyShape<D, T>& child(std::size_t i) const {
        GRAZE_ASSERT(i < child_count(), "the compound has no such child");
        return data_->children[i];
    }

private:
    friend struct detail::CompositeTraits<Compound, D, T>;

    explicit Compound(std::shared_ptr<const detail::CompoundData<D, T>> data) : data_(std::move(data)) {}

    static Result<Compound> build(const detail::AnyRange<AnyShape<D, T>>& shapes, std::pmr::memory_resource* memory);

    std::shared_ptr<const detail::CompoundData<D, T>> data_;
};

template <int D, class T>
struct detail::Traits<Compound<D, T>> : CompositeTraits<Compound<D, T>, D, T> {};

template <int D, Scalar T>
Result<Compound<D, T>> Compound<D, T>::build(const detail::AnyRange<AnyShape<D, T>>& shapes,
                                             std::pmr::memory_resource* memory) {
    const Error too_many{ErrorCode::too_large, "a compound takes at most 1,048,576 children", max_children};
    if (shapes.size > max_children) return too_many;
    std::pmr::vector<AnyShape<D, T>> children(detail::resource_or_default(memory));
    children.reserve(shapes.size.value_or(0));
    const Result<void> read = shapes.read([&](const AnyShape<D, T>& shape) -> Result<void> {
        if (children.size() == max_children) return too_many;
        children.push_back(shape);
        return {};
    });
    if (!read) return read.error();

    auto data = detail::make_shared_in<detail::CompoundData<D, T>>(memory, std::move(children));
    if (const Result<void> indexed = data->index_children(max_depth, max_leaves); !indexed) return indexed.error();
    return Compound(std::move(data));
}

#define GRAZE_DETAIL_COMPOUND_CODE(EMIT, D)                                                                            \
    EMIT Result<Compound<D>> Compound<D>::build(const detail::AnyRange<AnyShape<D>>&, std::pmr::memory_resource*);     \
    EMIT AnyShape<D>::AnyShape(const Compound<D>&, std::pmr::memory_resource*);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_COMPOUND_CODE)

} // namespace graze
