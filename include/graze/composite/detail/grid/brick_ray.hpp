#pragma once

#include <graze/composite/detail/grid/cell_tree.hpp>
#include <graze/composite/detail/part.hpp>

namespace graze::detail {

/// Lists the filled voxels that a slightly thick ray touches, in the order in which it comes to them.
///
/// A ray touches a box if the times that it spends between each two opposite sides overlap, and intervals that overlap
/// in pairs all do (Helly's theorem). So three tables of 4 by 4 comparisons test all 64 cells of a brick. No step
/// depends on the one before, so rounding cannot lead it past a cell, and a ray along a seam needs no rule of its own.
template <std::predicate<Coords<3>> Visit>
class BrickRay {
public:
    /// A visit may lower `limit`.
    BrickRay(const CellTree<3>& tree, const double& limit, const Visit& visit)
        : tree_(tree), limit_(limit), visit_(visit) {}

    /// `ray` is in cells, and `can_follow` it. Returns false if a visit did.
    GRAZE_DETAIL_INLINE bool follow(const ThickRay<3>& ray) {
        const Wide<3> counts(tree_.counts());
        const double radius = ray.radius + 16 * double{epsilon<float>} * (greatest_component(counts) + most_radius);
        speed_ = greatest_component(absolute(ray.way));
        const Wide<3> way = ray.way * (1 / speed_);
        const Wide<3> slowness = 1.0 / signed_like(greater(absolute(way), Wide<3>(least_way)), way);

        // From where it enters the grid, the ray needs no more than `float`.
        const Wide<3> to_low = (-radius - ray.origin) * slowness;
        const Wide<3> to_high = (counts + radius - ray.origin) * slowness;
        head_start_ = greater(greatest_component(lesser(to_low, to_high)), 0.0);
        length_ = lesser(least_component(greater(to_low, to_high)), limit_ * speed_) - head_start_;
        if (!(length_ >= 0)) return true;
        const Wide<3> from = ray.origin + way * head_start_;
        const Wide<3> to = from + way * length_;
        axes_[0] = Axis(from.x, slowness.x, radius);
        axes_[1] = Axis(from.y, slowness.y, radius);
        axes_[2] = Axis(from.z, slowness.z, radius);
        end_ = static_cast<float>(length_);

        const auto cell_at = [&](const Wide<3>& p) { return Coords<3>(clamped(p, Wide<3>(0), counts - 1.0)); };
        const GridRange<3> cells{cell_at(lesser(from, to) - radius), cell_at(greater(from, to) + radius) + 1};
        const int tier = greater(cells.common_level() - 1, 0) / 2;
        return walk(tier, cells.low >> (2 * tier + 2));
    }

    /// A thicker ray is better served by a search that ranks boxes.
    [[nodiscard]] GRAZE_DETAIL_INLINE static bool can_follow(const ThickRay<3>& ray) {
        const double speed = component_sum(absolute(ray.way));
        return is_finite(speed + ray.radius + component_sum(ray.origin)) && speed > 1e-200 && ray.radius < most_radius;
    }

private:
    using L = Packed<float>;

    static constexpr double most_radius = 2;
    /// Of the greatest component. It keeps times finite, and moves no ray by anything like its radius.
    static constexpr double least_way = 1e-25;

    /// When the ray comes to each of a brick's four layers along an axis, and when it leaves.
    struct Layers {
        L enter, leave;
    };

    struct Axis {
        float start = 0;
        float slowness = 0;
        float early = 0;            ///< How long before its middle the thick ray comes to a plane.
        std::uint64_t backward = 0; ///< All ones if it runs towards lesser coordinates.

        Axis() = default;
        GRAZE_DETAIL_INLINE Axis(double from, double per_way, double radius)
            : start(static_cast<float>(from)), slowness(static_cast<float>(per_way)),
              early(static_cast<float>(radius * std::abs(per_way))), backward(0 - std::uint64_t{per_way < 0}) {}

        /// Of layers of this `size`, from the `first` of that size on.
        [[nodiscard]] GRAZE_DETAIL_INLINE Layers layers(int first, float size) const {
            const L sides = (L::of(0.0F, 1.0F, 2.0F, 3.0F) + static_cast<float>(first)) * size - start;
            const L low = sides * slowness;
            const L high = (sides + size) * slowness;
            return {lesser(low, high) - early, greater(low, high) + early};
        }
    };

    /// Bit `i + Step * J` says whether the ray is in layer i of `a` and layer J of `b` at once.
    template <int Step>
    [[nodiscard]] GRAZE_DETAIL_INLINE static std::uint64_t pairs(const Layers& a, const Layers& b) {
        const auto row = [&]<int J>(std::integral_constant<int, J>) GRAZE_DETAIL_LAMBDA {
            const L enter = greater(a.enter, b.enter.template shuffled<J, J, J, J>());
            const L leave = lesser(a.leave, b.leave.template shuffled<J, J, J, J>());
            return std::uint64_t{(enter <= leave).bits()} << (Step * J);
        };
        return row(std::integral_constant<int, 0>{}) | row(std::integral_constant<int, 1>{}) |
               row(std::integral_constant<int, 2>{}) | row(std::integral_constant<int, 3>{});
    }

    /// The cells in which three tables agree, whose bits are x + 4y, x + 16z and y + 16z.
    [[nodiscard]] GRAZE_DETAIL_INLINE static std::uint64_t cells_in(std::uint64_t xy, std::uint64_t xz,
                                                                    std::uint64_t yz) {
        yz = (yz | yz << 6) & 0x0303'0303'0303'0303;
        yz = (yz | yz << 3) & 0x1111'1111'1111'1111;
        return xy * 0x0001'0001'0001'0001 & xz * 0x1111 & yz * 15;
    }

    /// The cells that the ray comes to before its end.
    [[nodiscard]] GRAZE_DETAIL_INLINE std::uint64_t reached(const Layers& x, const Layers& y, const Layers& z) const {
        const auto in_time = [&](const Layers& a)
                                 GRAZE_DETAIL_LAMBDA { return std::uint64_t{(a.enter <= end_).bits()}; };
        const std::uint64_t layers = in_time(z) * 0x0000'2000'4000'8001 & 0x0001'0001'0001'0001;
        return cells_in(0xffff, layers * in_time(x), layers * in_time(y));
    }

    /// Of cells on the ray, the one that it comes to first: with each axis counted its way, that has the lowest bit.
    [[nodiscard]] GRAZE_DETAIL_INLINE int first_of(std::uint64_t cells) const {
        if ((cells & (cells - 1)) == 0) return std::countr_zero(cells);
        const auto prefer = [&](std::uint64_t lower, const Axis& axis) GRAZE_DETAIL_LAMBDA {
            const std::uint64_t sooner = cells & (lower ^ axis.backward);
            cells = sooner != 0 ? sooner : cells;
        };
        prefer(0x0000'0000'ffff'ffff, axes_[2]);
        prefer(0x0000'ffff'0000'ffff, axes_[2]);
        prefer(0x00ff'00ff'00ff'00ff, axes_[1]);
        prefer(0x0f0f'0f0f'0f0f'0f0f, axes_[1]);
        prefer(0x3333'3333'3333'3333, axes_[0]);
        prefer(0x5555'5555'5555'5555, axes_[0]);
        return std::countr_zero(cells);
    }

    bool walk(int tier, const Coords<3>& place) {
        const Coords<3> first = place * 4;
        const auto size = static_cast<float>(1 << 2 * tier);
        const auto clipped = [&](const Layers& a) GRAZE_DETAIL_LAMBDA {
            return Layers{greater(a.enter, L(0)), lesser(a.leave, L(end_))};
        };
        // Each table has one of these two in it.
        const Layers x = clipped(axes_[0].layers(first.x, size));
        const Layers y = clipped(axes_[1].layers(first.y, size));
        const Layers z = axes_[2].layers(first.z, size);
        std::uint64_t cells = tree_.brick(tier, place) & cells_in(pairs<4>(x, y), pairs<16>(x, z), pairs<16>(y, z));
        for (const float end = end_; cells != 0;) {
            const int bit = first_of(cells);
            const Coords<3> cell = first + CellTree<3>::cell_of(bit);
            if (tier > 0) {
                if (!walk(tier - 1, cell)) return false;
            } else {
                if (!visit_(cell)) return false;
                end_ = static_cast<float>(lesser(limit_ * speed_ - head_start_, length_));
            }
            cells ^= std::uint64_t{1} << bit;
            if (cells != 0 && end_ < end) cells &= reached(x, y, z);
        }
        return true;
    }

    const CellTree<3>& tree_;
    const double& limit_;
    const Visit& visit_;
    Axis axes_[3];
    double speed_ = 0;      ///< Lengths along the ray are times, multiplied by this.
    double head_start_ = 0; ///< The length up to the grid.
    double length_ = 0;     ///< The length within it.
    float end_ = 0;         ///< The same, up to the limit.
};

} // namespace graze::detail
