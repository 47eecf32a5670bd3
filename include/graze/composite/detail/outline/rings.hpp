#pragma once

#include <graze/core/detail/any_range.hpp>
#include <graze/core/detail/memory/resource.hpp>
#include <graze/core/result.hpp>
#include <graze/shapes/detail/hull/lattice.hpp>

#include <cstdint>
#include <span>

namespace graze::detail {

/// A vertex of an outline, of one of its holes, or of the boundary that they leave.
///
/// The code for outlines takes `Index` as a parameter so that its containers are compiled only where it is called.
template <class Index>
struct RingVertex {
    Wide<2> at;   ///< On the lattice.
    Index source; ///< The caller's index of the point, and of the edge that runs to `next`.
    Index ring;   ///< 0 for the outline.
    Index previous;
    Index next;
};

template <class Index>
using RingVertices = std::pmr::vector<RingVertex<Index>>;

/// The points of an outline and then of its holes, as they were given.
template <class T>
class Rings {
public:
    /// Few enough that the parts always fit a compound.
    static constexpr std::size_t max_points = std::size_t{1} << 19;

    explicit Rings(std::pmr::memory_resource* memory) : points_(memory), ends_(memory) {}

    /// The outline comes first.
    Result<void> add(const AnyRange<Vec<2, T>>& ring);

    [[nodiscard]] std::span<const Vec<2, T>> points() const { return points_; }
    [[nodiscard]] std::span<const Vec<2, T>> outline() const { return points().first(ends_[0].index); }

    /// Snaps the points to a lattice and links each ring. Of a run of equal points only the last is kept, since its
    /// edge is the one with a length. A ring that lies in a line is left out.
    template <class Index>
    [[nodiscard]] RingVertices<Index> linked() const {
        RingVertices<Index> vertices(points_.get_allocator());
        auto box = Aabb<2, double>::empty();
        for (const Vec<2, T>& p : points_) box = merge(box, Wide<2>(p));
        if (!(least_component(box.half_extents()) > 0)) return vertices;
        const Lattice<2> lattice(box);
        const auto snapped = [&](std::uint32_t i) { return lattice.snap(Wide<2>(points_[i])); };

        vertices.reserve(points_.size());
        for (std::uint32_t ring = 0, start = 0; ring < ends_.size(); start = ends_[ring++].index) {
            const auto first = static_cast<std::uint32_t>(vertices.size());
            std::uint32_t end = first;
            bool bends = false;
            for (std::uint32_t i = start; i < ends_[ring].index; ++i) {
                const Wide<2> at = snapped(i);
                if (at == snapped(i + 1 == ends_[ring].index ? start : i + 1)) continue;
                bends = bends || (end >= first + 2 && exact_area(vertices[first].at, vertices[first + 1].at, at) != 0);
                vertices.push_back({at, i, ring, end - 1, end + 1});
                ++end;
            }
            if (bends) {
                vertices[first].previous = end - 1;
                vertices[end - 1].next = first;
            } else {
                vertices.resize(first);
            }
        }
        return vertices;
    }

private:
    struct End {
        std::uint32_t index; ///< Of the point after a ring's last.
    };

    std::pmr::vector<Vec<2, T>> points_;
    std::pmr::vector<End> ends_;
};

template <class T>
Result<void> Rings<T>::add(const AnyRange<Vec<2, T>>& ring) {
    const Error too_many{ErrorCode::too_large, "an outline and its holes take at most 524,288 points", max_points};
    // Holes of no points would never reach the other limit.
    if (ends_.size() > max_points)
        return Error{ErrorCode::too_large, "an outline takes at most 524,288 holes", points_.size()};
    if (const Result<void> read =
            append_points(ring, points_, too_many, "a point of the outline or of a hole is NaN or infinite");
        !read)
        return read;
    if (ends_.empty() && points_.size() < 3)
        return Error{points_.empty() ? ErrorCode::empty : ErrorCode::wrong_count,
                     "an outline needs at least three points"};
    ends_.push_back({static_cast<std::uint32_t>(points_.size())});
    return {};
}

#define GRAZE_DETAIL_RINGS_CODE(EMIT, D) EMIT Result<void> Rings<float>::add(const AnyRange<Vec2>&);
GRAZE_DETAIL_EXTERN(GRAZE_DETAIL_RINGS_CODE)

} // namespace graze::detail
