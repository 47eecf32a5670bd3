#pragma once

#include <graze/composite/detail/terrain/pyramid.hpp>
#include <graze/shapes/detail/forms/parts.hpp>

namespace graze::detail {

/// The times for which a ray keeps to some half-spaces.
struct RayStretch {
    double enter;
    double leave;

    /// Keeps the times t at which `low <= t * rate <= high`.
    GRAZE_DETAIL_INLINE void keep_between(double low, double high, double rate) {
        if (rate != 0) {
            enter = greater(lesser(low / rate, high / rate), enter);
            leave = lesser(greater(low / rate, high / rate), leave);
        } else if (low > 0 || high < 0) {
            leave = -1;
        }
    }

    [[nodiscard]] bool is_empty() const { return !(enter <= leave); }
};

/// The part of `over` in which a ray is within about `rounding` times the largest coordinate of a triangle, from where
/// it is nearest to the plane. `normal` is unit and upward.
template <class T>
[[nodiscard]] GRAZE_DETAIL_OUTLINE RayStretch stretch_at_cliff(RayStretch over, const Ray<3, T>& ray,
                                                               const Triangle<3, T>& triangle, const Wide<3>& normal,
                                                               double rounding) {
    const Wide<3> origin(ray.origin);
    const Wide<3> way(ray.direction);
    const Wide<3> corners[3] = {Wide<3>(triangle.a), Wide<3>(triangle.b), Wide<3>(triangle.c)};
    const Wide<3> low = lesser(lesser(corners[0], corners[1]), corners[2]);
    const Wide<3> high = greater(greater(corners[0], corners[1]), corners[2]);
    const double slack = rounding * greatest_component(greater(greater(-low, high), absolute(origin)));

    over.keep_between(low.y - origin.y - slack, high.y - origin.y + slack, way.y);
    for (int k = 0; k < 3; ++k) {
        const Wide<3> inward = unit_or(cross(normal, corners[(k + 1) % 3] - corners[k]), Wide<3>(0));
        over.keep_between(dot(corners[k] - origin, inward) - slack, infinity<double>, dot(way, inward));
    }
    const double ahead = dot(corners[0] - origin, normal);
    const double closing = dot(way, normal);
    over.keep_between(ahead - slack, ahead + slack, closing);
    if (!over.is_empty() && over.enter > 0 && closing != 0)
        over.enter = clamped(ahead / closing, over.enter, over.leave);
    return over;
}

/// Tests the two triangles of a cell, and updates `hit` if one is met by `limit`.
///
/// Each triangle is a solid a few roundings thick and wide. Neighbours then overlap, so that no ray passes between
/// them however the compiler fuses the arithmetic, and a ray that runs within the surface meets it.
template <class T>
bool ray_meets_cell(const HeightGrid<T>& grid, std::uint32_t column, std::uint32_t row, const Ray<3, T>& ray,
                    double leeway, double& limit, SurfaceHit<3, T>& hit) {
    const Wide<3> origin(ray.origin);
    const Wide<3> way(ray.direction);
    const Wide<2> low(grid.x.lines[column], grid.z.lines[row]);
    const Wide<2> high(grid.x.lines[column + 1], grid.z.lines[row + 1]);
    const double reach = std::abs(origin.x) + std::abs(origin.z) + high.x + high.y;
    // At the rim no neighbour catches a ray that was aimed there in the precision of `T`. Those cells grow on every
    // side, because their planes part beyond the rim.
    const bool is_on_rim = column == 0 || row == 0 || column + 1 == grid.x.cells || row + 1 == grid.z.cells;
    const double rounding = 4 * epsilon<double> * reach;
    const double slack = is_on_rim ? 4 * double{epsilon<T>} * reach + leeway : rounding;

    RayStretch over{0, limit};
    over.keep_between(low.x - origin.x - slack, high.x - origin.x + slack, way.x);
    over.keep_between(low.y - origin.z - slack, high.y - origin.z + slack, way.z);
    if (over.is_empty()) return false;

    const Wide<2> per_side = 1.0 / (high - low);
    const Wide<2> start = Wide<2>(origin.x, origin.z) - low;
    const Wide<2> run(way.x, way.z);
    const T* corner = grid.at(column, row);
    bool found = false;
    for (std::uint32_t half = 0; half < 2; ++half) {
        const T* along_x = corner + half * grid.stride;
        const T* along_z = corner + (1 - half);
        const Wide<2> slope =
            Wide<2>(double{along_x[1]} - double{along_x[0]}, double{along_z[grid.stride]} - double{along_z[0]}) *
            per_side;
        const double below = double{*corner} + dot(slope, start) - origin.y;
        const double climb = way.y - dot(slope, run);
        const double thickness = 4 * epsilon<double> * (std::abs(origin.y) + std::abs(double{*corner})) +
                                 rounding * component_sum(absolute(slope));
        RayStretch on = over;
        // A steep plane that is drawn out sideways, even by rounding, rises far above its triangle.
        constexpr double steepest = 8;
        if (component_sum(absolute(slope)) > steepest) [[unlikely]] {
            on = stretch_at_cliff(over, ray, grid.triangle(column, row, half),
                                  unit_or(Wide<3>(-slope.x, 1, -slope.y), Wide<3>(0)),
                                  16 * epsilon<double> + (is_on_rim ? 4 * double{epsilon<T>} : 0));
        } else {
            on.keep_between(below - thickness, below + thickness, climb);
            if (on.is_empty()) continue;
            // This measure is 0 on the diagonal, and 1 at the triangle's other corner.
            const Wide<2> across = Wide<2>(per_side.x, -per_side.y) * (half == 0 ? 1.0 : -1.0);
            const double side = dot(across, start);
            on.keep_between(-side - slack * component_sum(per_side), infinity<double>, dot(across, run));
        }
        if (on.is_empty()) continue;

        over.leave = limit = on.enter;
        const Vec<3, T> up(static_cast<T>(-slope.x), 1, static_cast<T>(-slope.y));
        hit = {static_cast<T>(limit),
               climb > 0 && limit > 0 ? Vec<3, T>(0) - up : up,
               {0, 2 * grid.cell_index(column, row) + half}};
        found = true;
    }
    return found;
}

GRAZE_DETAIL_BEGIN_ISA

/// Takes one ray down a height field's pyramid, sixteen boxes at a time.
template <class T>
class TerrainRay {
public:
    TerrainRay(const HeightGrid<T>& grid, const HeightPyramid<T>& pyramid, const Aabb<3, T>& bounds,
               const Ray<3, T>& ray, double leeway, SurfaceHit<3, T>& hit)
        : grid_(grid), pyramid_(pyramid), ray_(ray), hit_(hit), leeway_(leeway), limit_(lesser(ray.max_t, largest<T>)) {
        // Boxes are timed in lengths, so that one least slope serves directions of every size.
        constexpr T least_slope = T(1e-24);
        const T size = greatest_component(absolute(ray.direction));
        speed_ = size > 0 ? size : 1;
        const Vec<3, T> way = ray.direction / speed_;
        per_way_ = signed_like(T(1) / greater(absolute(way), Vec<3, T>(least_slope)), way);
        is_falling_ = per_way_.y < 0;
        mirror_ = (per_way_.x < 0 ? 3U : 0U) | (per_way_.z < 0 ? 12U : 0U);

        // Boxes grow by more than the slack of `ray_meets_cell` and their own rounding together.
        const Vec<3, T> reach = absolute(ray.origin) + greater(absolute(bounds.min), absolute(bounds.max));
        const T level = 8 * epsilon<T> * (reach.x + reach.z) + static_cast<T>(2 * leeway);
        const Vec<3, T> growth = signed_like(Vec<3, T>(level, 8 * epsilon<T> * reach.y + level, level), way);
        to_enter_ = ray.origin + growth;
        to_leave_ = ray.origin - growth;
        update_farthest();
    }

    [[nodiscard]] bool cast() {
        visit_node(pyramid_.top(), 0, 0);
        return found_;
    }

private:
    using Four = Lanes<T, 4>;

    void update_farthest() {
        const double length = limit_ * double{speed_} * (1 + 4 * double{epsilon<T>});
        farthest_ = static_cast<T>(lesser(length, double{largest<T>} / 2));
    }

    /// Calls `visit(column, row)` for those of four rows of four squares that the ray meets, in its order.
    /// `heights(j, first, last)` gives the ends of the ranges in row j, in the order in which the ray passes them.
    template <class Heights, class Visit>
    GRAZE_DETAIL_INLINE void for_each_met(std::uint32_t shift, std::uint32_t column, std::uint32_t row, Heights heights,
                                          Visit visit) {
        const Four side(static_cast<T>(1U << shift));
        const Four steps = Four::of(T(0), T(1), T(2), T(3)) * side;
        const auto slabs = [&](std::uint32_t first, T step, int axis, Four& enter, Four& leave) {
            const Four low = Four(static_cast<T>(first)) + steps;
            const auto is_backward = Four(per_way_[axis]) < Four(0);
            enter = (select(is_backward, low + side, low) * step - to_enter_[axis]) * per_way_[axis];
            leave = (select(is_backward, low, low + side) * step - to_leave_[axis]) * per_way_[axis];
        };
        Four enter_x, leave_x, enter_z, leave_z;
        slabs(column, grid_.x.step, 0, enter_x, leave_x);
        slabs(row, grid_.z.step, 2, enter_z, leave_z);
        enter_x = greater(enter_x, Four(0));
        leave_x = lesser(leave_x, Four(farthest_));

        T entries[16];
        unsigned met = 0;
        const auto test_row = [&]<int J>(std::integral_constant<int, J>) {
            Four first, last;
            heights(std::size_t{J}, first, last);
            const Four enter =
                greater(greater(enter_x, enter_z.template shuffled<J, J, J, J>()), (first - to_enter_.y) * per_way_.y);
            const Four leave =
                lesser(lesser(leave_x, leave_z.template shuffled<J, J, J, J>()), (last - to_leave_.y) * per_way_.y);
            enter.store(entries + 4 * J);
            met |= (enter <= leave).bits() << (4 * J);
        };
        test_row(std::integral_constant<int, 0>{});
        test_row(std::integral_constant<int, 1>{});
        test_row(std::integral_constant<int, 2>{});
        test_row(std::integral_constant<int, 3>{});

        // Mirrored so that the ray runs towards +x and +z, it meets the squares in the order of their bits.
        for (met = mirrored(met); met != 0; met &= met - 1) {
            const unsigned slot = static_cast<unsigned>(std::countr_zero(met)) ^ mirror_;
            const std::uint32_t c = column + (slot % 4 << shift);
            const std::uint32_t r = row + (slot / 4 << shift);
            if (entries[slot] <= farthest_ && c < grid_.x.cells && r < grid_.z.cells) visit(c, r);
        }
    }

    /// Moves bit i to bit `i ^ mirror_`.
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned mirrored(unsigned bits) const {
        const auto exchange = [&](unsigned lower, unsigned distance) {
            const unsigned shift = mirror_ & distance;
            bits = (bits & lower) << shift | (bits & ~lower) >> shift;
        };
        exchange(0x5555, 1);
        exchange(0x3333, 2);
        exchange(0x0f0f, 4);
        exchange(0x00ff, 8);
        return bits;
    }

    void visit_node(std::uint32_t level, std::uint32_t column, std::uint32_t row) {
        const auto& node = pyramid_.node(level, column, row);
        const T* firsts = is_falling_ ? node.high : node.low;
        const T* lasts = is_falling_ ? node.low : node.high;
        const auto heights = [&](std::size_t j, Four& first, Four& last) {
            first = Four::load(firsts + 4 * j);
            last = Four::load(lasts + 4 * j);
        };
        for_each_met(
            HeightPyramid<T>::square_shift(level), column, row, heights,
            [&](std::uint32_t c, std::uint32_t r) { level > 0 ? visit_node(level - 1, c, r) : visit_block(c, r); });
    }

    void visit_block(std::uint32_t column, std::uint32_t row) {
        const auto is_falling = Four(per_way_.y) < Four(0);
        const auto heights = [&](std::size_t j, Four& first, Four& last) {
            const T* line = grid_.at(column, row + j);
            const T* next = line + grid_.stride;
            const Four a = Four::load(line), b = Four::load(line + 1), c = Four::load(next), d = Four::load(next + 1);
            const Four low = lesser(lesser(a, b), lesser(c, d));
            const Four high = greater(greater(a, b), greater(c, d));
            first = select(is_falling, high, low);
            last = select(is_falling, low, high);
        };
        for_each_met(0, column, row, heights, [&](std::uint32_t c, std::uint32_t r) {
            if (grid_.is_hole(c, r) || !ray_meets_cell(grid_, c, r, ray_, leeway_, limit_, hit_)) return;
            found_ = true;
            update_farthest();
        });
    }

    const HeightGrid<T>& grid_;
    const HeightPyramid<T>& pyramid_;
    const Ray<3, T>& ray_;
    SurfaceHit<3, T>& hit_;
    double leeway_;
    double limit_;
    T speed_;
    T farthest_; ///< `limit_` as a length.
    Vec<3, T> per_way_;
    Vec<3, T> to_enter_; ///< The origin, moved so as to enter boxes early.
    Vec<3, T> to_leave_;
    unsigned mirror_;
    bool is_falling_;
    bool found_ = false;
};

GRAZE_DETAIL_END_ISA
} // namespace graze::detail
