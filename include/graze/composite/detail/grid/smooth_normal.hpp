#pragma once

#include <graze/composite/detail/grid/mask_data.hpp>

#include <optional>

namespace graze::detail {

/// The mean of the outward normals of the pixels' exposed sides, each weighted by a bell about `point` that ends at
/// `radius`. That is the gradient of the blurred image, at a cost that follows the outline. Both are finite.
[[nodiscard]] inline std::optional<Wide<2>> blurred_normal(const BitGrid& bits, const Wide<2>& point, double radius) {
    // As a share of the weights: less than this is what rounding leaves of sides that cancel.
    constexpr double balanced = 1e-9;
    Wide<2> sum(0);
    double total = 0;
    const auto add = [&](const Wide<2>& middle, const Wide<2>& normal) {
        const double weight = squared(greater(1 - norm_squared((middle - point) / radius), 0.0));
        sum += normal * weight;
        total += weight;
    };
    const int first = PixelGrid::within(point.x - radius, 0, bits.columns());
    const int last = PixelGrid::within(point.x + radius, 0, bits.columns());
    const int last_row = PixelGrid::within(point.y + radius, 0, bits.rows());
    for (int x = first; x <= last; x += 64) {
        const std::uint64_t wanted = ~std::uint64_t{0} >> greater(63 - (last - x), 0);
        for (int y = PixelGrid::within(point.y - radius, 0, bits.rows()); y <= last_row; ++y) {
            const auto row = [&](int from, int at) { return from < bits.columns() ? bits.strip(from)[at] : 0; };
            const std::uint64_t own = row(x, y);
            const auto outward = [&](int bit) { return (own >> bit & 1) != 0 ? -1 : 1; };
            for (std::uint64_t sides = (own ^ row(x - 1, y)) & wanted; sides != 0; sides &= sides - 1)
                add({x + std::countr_zero(sides), y + 0.5}, {outward(std::countr_zero(sides)), 0});
            for (std::uint64_t sides = (own ^ row(x, y - 1)) & wanted; sides != 0; sides &= sides - 1)
                add({x + std::countr_zero(sides) + 0.5, y}, {0, outward(std::countr_zero(sides))});
        }
    }
    if (!(norm(sum) > balanced * total)) return std::nullopt;
    return sum / norm(sum);
}

} // namespace graze::detail
