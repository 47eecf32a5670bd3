#pragma once

#include <graze/broad/detail/box_arrays.hpp>
#include <graze/core/detail/simd/lanes.hpp>

#include <cmath>

namespace graze::detail {

/// Two guesses at a grid's cell size, from a sample of the boxes. Either is 0 if the sample says nothing.
template <Scalar T>
struct CellSizes {
    T snug{};  ///< Just holds the common boxes.
    T roomy{}; ///< Would hold about one box, were they spread evenly: searches then cross few empty cells.
};

inline constexpr std::uint32_t cell_sample_size = 64;

/// The least of the first `count` values that at least `rank` others do not exceed.
template <Scalar T>
[[nodiscard]] T ranked(const T (&values)[cell_sample_size], std::uint32_t count, std::uint32_t rank) {
    using L = Lanes<T, box_lanes>;
    L best(largest<T>);
    for (std::uint32_t i = 0; i < count; i += box_lanes) {
        const L candidates = L::load(values + i);
        L not_above(T(0));
        for (std::uint32_t j = 0; j < count; ++j)
            not_above = not_above + select(L(values[j]) <= candidates, L(1), L(0));
        best = lesser(best, select(not_above > L(static_cast<T>(rank)), candidates, best));
    }
    return best.least().first();
}

template <int D, Scalar T>
[[nodiscard]] CellSizes<T> estimate_cell_sizes(const BoxList<D, T>& boxes) {
    using L = Lanes<T, box_lanes>;
    T lengths[cell_sample_size]{};
    T corners[std::size_t{D}][cell_sample_size]{};
    std::uint32_t count = 0;

    // One box from each equal run, at a scrambled place in it, so that a pattern in the ids cannot fool the sample.
    const std::uint32_t runs = lesser(boxes.size(), cell_sample_size);
    for (std::uint32_t run = 0; run < runs; ++run) {
        const std::uint32_t scrambled = (run * 0x9e3779b9U >> 8) % (boxes.size() / runs);
        const Aabb<D, T> box = boxes[run * boxes.size() / runs + scrambled];
        if (!is_ordered(box) || !is_finite(box.size())) continue;
        for (int k = 0; k < D; ++k) corners[k][count] = box.min[k];
        lengths[count++] = greatest_component(box.size());
    }
    if (count == 0) return {};

    CellSizes<T> sizes;
    const T longest_common = 2 * ranked(lengths, count, count * 3 / 4);
    for (std::uint32_t i = 0; i < count; ++i)
        if (lengths[i] <= longest_common) sizes.snug = greater(sizes.snug, lengths[i]);
    // The sample is likely to have missed the very longest.
    sizes.snug *= T(1.03125);

    T gaps[cell_sample_size]{};
    for (std::uint32_t i = 0; i < count; i += box_lanes) {
        L nearest(largest<T>);
        for (std::uint32_t j = 0; j < count; ++j) {
            L gap(T(0));
            for (int k = 0; k < D; ++k) gap = greater(gap, absolute(L::load(corners[k] + i) - L(corners[k][j])));
            nearest = lesser(nearest, select(gap > L(T(0)), gap, nearest));
        }
        nearest.store(gaps + i);
    }
    // Gaps shrink with the square root of the count in a plane, and slower in a volume: this errs on the small side.
    const T gap = ranked(gaps, count, count / 4);
    if (gap < largest<T> / 4) sizes.roomy = gap * 3 * std::sqrt(static_cast<T>(runs) / static_cast<T>(boxes.size()));
    return sizes;
}

} // namespace graze::detail
