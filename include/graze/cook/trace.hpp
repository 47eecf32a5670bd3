#pragma once

#include <graze/composite/pixel_mask.hpp>
#include <graze/cook/detail/trace/simplify.hpp>

#include <vector>

namespace graze {

/// Choices for `trace_outlines`.
template <class T>
struct TraceOptions {
    /// In pixels: how far a ring and the pixels' own outline may be from each other, either way. At 0 every step is
    /// kept, and from 1.5 a straight slope has none.
    T tolerance = T(1.5);
};

/// One piece of a mask, in the mask's own frame. Each ring has at least three points, all corners of pixels, and does
/// not repeat its first. The solid is on its left where y is up, so a closed one-sided `Chain` of it faces out.
template <class T>
struct TracedOutline {
    std::pmr::vector<Vec<2, T>> points;                  ///< The outer ring.
    std::pmr::vector<std::pmr::vector<Vec<2, T>>> holes; ///< An island within a hole is a piece of its own.
};

/// The most sides of solid pixels that may face a clear one, or the outside, in a mask that is traced: 16,777,216.
inline constexpr std::size_t max_traced_sides = std::size_t{1} << 24;

/// The pieces of a mask, each ready for `Compound::from_outline(points, holes)`, in the order in which the rows meet
/// them. A piece is pixels that are joined by their sides. A mask with no solid pixel has none.
///
/// At any tolerance, every piece and hole keeps some area, and no ring crosses itself or another. Rings touch only
/// where two pixels meet at just a corner. It is an error if the tolerance is negative or not finite, or if the
/// outlines are over `max_traced_sides` long.
template <Scalar T>
Result<std::pmr::vector<TracedOutline<T>>> trace_outlines(const BasicPixelMask<T>& mask,
                                                          const TraceOptions<T>& options = {},
                                                          std::pmr::memory_resource* memory = nullptr) {
    if (!detail::is_finite(options.tolerance)) return Error{ErrorCode::not_finite, "the tolerance is NaN or infinite"};
    if (options.tolerance < 0) return Error{ErrorCode::negative_size, "the tolerance is negative"};
    const detail::BitGrid& bits = detail::form_of(mask).data->pixels()->bits;
    if (detail::exposed_sides(bits) > max_traced_sides)
        return Error{ErrorCode::too_large, "the outlines of a mask that is traced are at most 16,777,216 pixels long"};
    memory = detail::resource_or_default(memory);

    const detail::Contours contours(bits, memory);
    const detail::RingSimplifier simplified(contours, mask.rows(), double{options.tolerance}, memory);
    std::pmr::vector<TracedOutline<T>> pieces(memory);
    for (const detail::Contours::Ring& ring : contours.rings) {
        std::pmr::vector<Vec<2, T>> points(memory);
        for (std::uint32_t i = ring.first; i < ring.end; ++i)
            if (simplified.is_kept(i)) points.emplace_back(contours.corners[i]);
        if (ring.piece < pieces.size()) pieces[ring.piece].holes.push_back(std::move(points));
        else pieces.push_back({std::move(points), decltype(TracedOutline<T>::holes)(memory)});
    }
    return {std::move(pieces)};
}

} // namespace graze
