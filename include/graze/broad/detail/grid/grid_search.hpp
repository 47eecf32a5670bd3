#pragma once

#include <graze/broad/detail/grid/cell_table.hpp>

#include <cmath>

namespace graze::detail {

/// The cells that a box overlapping `box` can have as its home; inside out if there are none.
template <int D, Scalar T>
[[nodiscard]] CellRange<D> homes_near(const CellTable<D, T>& table, const Aabb<D, T>& box) {
    return {greater(table.cell_of(box.min), table.homes().low + 1) - 1,
            lesser(table.cell_of(box.max), table.homes().high)};
}

/// The cost of testing every box in the table, in tests of `box_lanes` boxes.
template <int D, Scalar T>
[[nodiscard]] double scan_cost(const CellTable<D, T>& table) {
    return static_cast<double>(table.size()) / box_lanes + 1;
}

/// The rough cost of `scan_cells`, in the units of `scan_cost`; 0 for a range with no cells.
template <int D>
[[nodiscard]] double scan_cost(const CellRange<D>& range) {
    double rows = 1;
    for (int k = 0; k < D; ++k) {
        if (range.high[k] < range.low[k]) return 0;
        if (k != 0) rows *= static_cast<double>(range.high[k]) - range.low[k] + 1;
    }
    return rows * ((static_cast<double>(range.high.x) - range.low.x) / box_lanes + 2);
}

/// Whether a long search could spend far more on empty cells than on boxes, or lies so far from the origin that
/// rounding blurs a ray. A small table never sprawls: testing all its boxes is cheap.
template <int D, Scalar T>
[[nodiscard]] bool is_sprawling(const CellTable<D, T>& table) {
    constexpr std::uint32_t few_boxes = 512;
    if (table.size() <= few_boxes) return false;
    const Vec<D, double> low(table.homes().low);
    const Vec<D, double> high(table.homes().high);
    const auto count = static_cast<double>(table.size());
    const double farthest = greatest_component(greater(-low, high));
    return scan_cost(table.homes()) > 2 * count || greatest_component(high - low) > 4 * std::sqrt(count) ||
           farthest * static_cast<double>(epsilon<T>) > 1.0 / 256;
}

/// Calls `visit(position)` for each box that has its home in `range` and meets the probe, until it returns false.
/// The range must have cells, and fewer along x than the table has buckets.
template <int D, Scalar T, class Probe, std::predicate<std::uint32_t> F>
bool scan_cells(const CellTable<D, T>& table, const CellRange<D>& range, const Probe& probe, const F& visit) {
    const BoxSides<D, T> sides = table.boxes().sides();
    const auto length = static_cast<std::uint32_t>(range.high.x - range.low.x) + 1;
    Cell<D> row = range.low;
    // Other cells share these buckets, and their boxes must wait for their own turn.
    const auto if_at_home = [&](std::uint32_t i) {
        const Cell<D> home = table.cell_of(sides[i].min);
        bool here = range.low.x <= home.x && home.x <= range.high.x;
        for (int k = 1; k < D; ++k) here &= home[k] == row[k];
        return !here || visit(i);
    };
    for (;;) {
        std::uint32_t first = table.bucket_of(row);
        for (std::uint32_t left = length; left != 0; first = 0) {
            const std::uint32_t run = lesser(left, table.bucket_count() - first);
            if (!scan(probe, sides, table.starts()[first], table.starts()[first + run], if_at_home)) return false;
            left -= run;
        }
        int k = 1;
        for (; k < D && row[k] == range.high[k]; ++k) row[k] = range.low[k];
        if (k == D) return true;
        ++row[k];
    }
}

/// Calls `visit(id)` for each box that overlaps `box`. Never costs much more than testing them all.
template <int D, Scalar T, std::predicate<std::uint32_t> F>
bool query_cells(const CellTable<D, T>& table, const Aabb<D, T>& box, const F& visit) {
    if (table.size() == 0) return true;
    const CellRange<D> range = homes_near(table, box);
    const double cost = scan_cost(range);
    if (cost == 0) return true;
    const BoxProbe<D, T> probe(box);
    const auto report = [&](std::uint32_t i) { return visit(table.boxes().ids()[i]); };
    if (cost < scan_cost(table)) return scan_cells(table, range, probe, report);
    return scan(probe, table.boxes().sides(), 0, table.size(), report);
}

/// A ray in units of cells, cut into layers one cell thick across the axis along which it is fastest.
template <int D>
class CellWalk {
public:
    template <Scalar T>
    CellWalk(const CellTable<D, T>& table, const Ray<D, T>& ray) : homes_(table.homes()) {
        const auto scale = static_cast<double>(table.scale());
        axis_ = greatest_axis(absolute(ray.direction));
        const auto fastest = static_cast<double>(std::abs(ray.direction[axis_]));
        cells_a_t_ = fastest * scale;
        double magnitude = 1;
        for (int k = 0; k < D; ++k) {
            start_[k] = (static_cast<double>(ray.origin[k]) - static_cast<double>(table.origin()[k])) * scale;
            slope_[k] = fastest > 0 ? static_cast<double>(ray.direction[k]) / fastest : k == axis_ ? 1 : 0;
            magnitude += std::abs(start_[k]) + greater(std::abs(static_cast<double>(homes_.low[k])),
                                                       std::abs(static_cast<double>(homes_.high[k])));
        }
        // Relative to the coordinates: covers the rounding of `cell_of` and the slack of `RayProbe::test`, underflow
        // included.
        margin_ = magnitude * 32 * static_cast<double>(epsilon<T>) + cells_a_t_ * static_cast<double>(smallest<T>);

        leave_ = length(static_cast<double>(ray.max_t));
        for (int k = 0; k < D; ++k) clip(k, homes_.low[k], homes_.high[k], enter_, leave_);
    }

    /// False if the ray cannot be measured in cells.
    [[nodiscard]] bool is_valid() const {
        return is_finite(margin_) && is_finite(cells_a_t_) && margin_ < widest_margin;
    }

    /// The rough cost of one layer, in the units of `scan_cost`. It grows as rounding blurs a ray from far away.
    [[nodiscard]] double layer_cost() const {
        const double width = 2 + 4 * margin_;
        return D == 2 ? width : width * (width + 1);
    }

    /// The homes that the ray can touch a box of, on the whole of its way.
    [[nodiscard]] CellRange<D> all_homes() const { return homes_between(enter_, leave_); }
    [[nodiscard]] bool misses() const { return !(enter_ <= leave_); }
    [[nodiscard]] int axis() const { return axis_; }
    [[nodiscard]] bool ascends() const { return slope_[axis_] > 0; }

    /// Those of `all_homes()` in one layer. False if the ray ends before it, at `max_t`.
    bool homes_in(std::int32_t layer, double max_t, CellRange<D>& range) const {
        double enter = enter_;
        double leave = leave_;
        clip(axis_, layer, layer, enter, leave);
        if (enter > length(max_t)) return false;
        range = homes_between(enter, leave);
        range.low[axis_] = range.high[axis_] = layer;
        return true;
    }

private:
    /// In cells. A ray that starts so far away as to need half of `longest_walk` has a wider margin than this.
    static constexpr double widest_margin = 1024;
    static constexpr double longest_walk = 0x1p60;

    /// How many cells the ray advances along its axis by `t`.
    [[nodiscard]] double length(double t) const { return lesser(t * cells_a_t_, longest_walk); }

    /// Narrows [enter, leave] to where the ray is among boxes whose homes along axis `k` are from `low` to `high`.
    void clip(int k, double low, double high, double& enter, double& leave) const {
        const double below = low - margin_ - start_[k];
        const double above = high + 2 + margin_ - start_[k];
        if (slope_[k] != 0) {
            enter = greater(enter, lesser(below / slope_[k], above / slope_[k]));
            leave = lesser(leave, greater(below / slope_[k], above / slope_[k]));
        } else if (below > 0 || above < 0) {
            leave = -1;
        }
    }

    [[nodiscard]] CellRange<D> homes_between(double enter, double leave) const {
        CellRange<D> range;
        for (int k = 0; k < D; ++k) {
            const double a = start_[k] + slope_[k] * enter;
            const double b = start_[k] + slope_[k] * leave;
            range.low[k] = nearest_home(k, lesser(a, b) - margin_ - 1);
            range.high[k] = greater(range.low[k], nearest_home(k, greater(a, b) + margin_));
        }
        return range;
    }

    [[nodiscard]] std::int32_t nearest_home(int k, double x) const {
        const double home = clamped<double>(std::floor(x), homes_.low[k], homes_.high[k]);
        return clamped(static_cast<std::int32_t>(home), homes_.low[k], homes_.high[k]);
    }

    CellRange<D> homes_;
    Vec<D, double> start_{0.0};
    Vec<D, double> slope_{0.0}; ///< 1 or -1 along `axis_`.
    int axis_ = 0;
    double cells_a_t_ = 0;
    double margin_ = 0;
    double enter_ = 0; ///< As `length`.
    double leave_ = 0; ///< As `length`.
};

/// Reports each box that the ray touches, nearer layers first. Never costs much more than testing them all.
template <int D, Scalar T>
bool raycast_cells(const CellTable<D, T>& table, RayProbe<D, T>& probe, RayVisitor<T> visit) {
    if (table.size() == 0) return true;
    const auto report = [&](std::uint32_t i) { return probe.report(table.boxes().ids()[i], visit); };
    const CellWalk<D> walk(table, probe.ray());
    if (!walk.is_valid()) return scan(probe, table.boxes().sides(), 0, table.size(), report);
    if (walk.misses()) return true;

    const int axis = walk.axis();
    const CellRange<D> all = walk.all_homes();
    const std::int32_t layers = all.high[axis] - all.low[axis] + 1;
    if (layers * walk.layer_cost() > scan_cost(table))
        return scan(probe, table.boxes().sides(), 0, table.size(), report);

    for (std::int32_t i = 0; i < layers; ++i) {
        const std::int32_t layer = walk.ascends() ? all.low[axis] + i : all.high[axis] - i;
        CellRange<D> range;
        if (!walk.homes_in(layer, static_cast<double>(probe.ray().max_t), range)) break;
        if (!scan_cells(table, range, probe, report)) return false;
    }
    return true;
}

} // namespace graze::detail
