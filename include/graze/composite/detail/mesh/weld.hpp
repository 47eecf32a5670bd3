#pragma once

#include <graze/core/detail/memory/resource.hpp>
#include <graze/shapes/detail/forms/convex_proxy.hpp>

#include <span>
#include <vector>

namespace graze::detail {

/// Points the indices of each vertex at the first earlier one that is not itself welded and is within `distance`, which
/// is positive. So no corner moves farther than that. Takes linear time: a cell holds few vertices that are all that
/// far apart.
template <class T>
void weld(std::span<const Vec<3, T>> vertices, std::span<std::uint32_t> indices, double distance,
          std::pmr::memory_resource* memory) {
    constexpr std::uint32_t nobody = largest<std::uint32_t>;
    const std::size_t slot_count = std::bit_ceil(2 * vertices.size());
    std::pmr::vector<std::uint32_t> heads(slot_count, nobody, memory);
    std::pmr::vector<std::uint32_t> next(vertices.size(), memory);
    std::pmr::vector<std::uint32_t> targets(vertices.size(), memory);

    // Cells are numbered in doubles, which no coordinate overflows. Adding zero merges the two zeros.
    const auto cell_of = [&](Wide<3> p) {
        for (int k = 0; k < 3; ++k) {
            const double cell = std::floor(p[k] / distance / 8);
            p[k] = (is_finite(cell) ? cell : p[k]) + 0.0;
        }
        return p;
    };
    const auto head_of = [&](const Wide<3>& cell) -> std::uint32_t& {
        std::uint64_t hash = 0;
        for (const double x : {cell.x, cell.y, cell.z}) {
            hash ^= std::bit_cast<std::uint64_t>(x);
            hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
            hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
        }
        return heads[static_cast<std::size_t>(hash >> 32) & (slot_count - 1)];
    };

    for (std::uint32_t i = 0; i < vertices.size(); ++i) {
        const Wide<3> p(vertices[i]);
        const Wide<3> low = cell_of(p - distance);
        const Wide<3> high = cell_of(p + distance);
        const unsigned straddled =
            (low.x != high.x ? 1U : 0U) | (low.y != high.y ? 2U : 0U) | (low.z != high.z ? 4U : 0U);
        std::uint32_t target = nobody;
        for (unsigned up = 0; up < 8; ++up) {
            if ((up & ~straddled) != 0) continue;
            const Wide<3> cell{(up & 1 ? high : low).x, (up & 2 ? high : low).y, (up & 4 ? high : low).z};
            for (std::uint32_t j = head_of(cell); j != nobody; j = next[j])
                if (j < target && norm_squared((Wide<3>(vertices[j]) - p) / distance) <= 1) target = j;
        }
        targets[i] = lesser(target, i);
        if (target == nobody) {
            std::uint32_t& head = head_of(cell_of(p));
            next[i] = head;
            head = i;
        }
    }
    for (std::uint32_t& index : indices) index = targets[index];
}

} // namespace graze::detail
