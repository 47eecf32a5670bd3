#pragma once

#include <graze/composite/detail/grid/mask_data.hpp>
#include <graze/query/detail/dispatch.hpp>
#include <graze/query/detail/parts/walk.hpp>

// Two pixel masks that differ only by a translation are compared a row of bits at a time. Everything here is in the
// pixels of `a`: `b` lies at an offset, and a shift is the place of a pixel in `a` less that of a pixel in `b`.

namespace graze::detail {

template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool is_mask(const AnyForm<D, T>& form) {
    return D == 2 && form.kind == Kind::parts && form.parts.data->pixels() != nullptr;
}

/// One to three shifts along an axis.
struct Shifts {
    int first, last;

    /// At which closed pixels share a point.
    [[nodiscard]] static Shifts touching(double offset) {
        const Shifts sunk = overlapping(offset);
        return sunk.is_whole() ? Shifts{sunk.first - 1, sunk.last + 1} : sunk;
    }

    /// At which pixels share more than a side.
    [[nodiscard]] static Shifts overlapping(double offset) {
        const int whole = static_cast<int>(offset);
        return {whole - static_cast<int>(offset < whole), whole + static_cast<int>(offset > whole)};
    }

    [[nodiscard]] bool is_whole() const { return first == last; }
    [[nodiscard]] bool has(int shift) const { return first <= shift && shift <= last; }
};

struct PixelPair {
    int ax, ay, bx, by;
};

template <class T>
class MaskPair {
public:
    MaskPair(const Parts<2, T>& a, const Parts<2, T>& b)
        : frame_(a), a_(*a.data->pixels()), b_(*b.data->pixels()), offset_(b.position - a.position) {
        if (a.placing <= Parts<2, T>::Placing::shifted) return;
        offset_ = a.linear.cofactors().transposed_times(offset_) / a.linear.determinant();
        weight_ = {norm_squared(a.linear.column[0]), norm_squared(a.linear.column[1])};
        weight_ /= greatest_component(weight_);
    }

    [[nodiscard]] bool touch() const {
        return is_in_reach() && find(Shifts::touching(offset_.x), Shifts::touching(offset_.y)).has_value();
    }

    /// Along the shortest move that leaves the whole masks just touching.
    [[nodiscard]] MaybeManifold<2, T> contact() const {
        if (!is_in_reach()) return std::nullopt;
        const Shifts x = Shifts::overlapping(offset_.x);
        const Shifts y = Shifts::overlapping(offset_.y);
        const std::optional<PixelPair> met = find(Shifts::touching(offset_.x), Shifts::touching(offset_.y));
        if (!met) return std::nullopt;
        const bool is_sunk = x.has(met->ax - met->bx) && y.has(met->ay - met->by);
        const std::optional<PixelPair> sunk = is_sunk ? met : find(x, y);
        return sunk ? sunk_contact(*sunk) : touching_contact(*met);
    }

private:
    /// So many pixels of a word still have their two further neighbours in it.
    static constexpr int strip_width = 62;
    /// Masks that are farther apart than this do not touch, and nearer offsets fit an int.
    static constexpr int reach = 1 << 17;

    /// The nearest offset so far at which nothing overlaps.
    struct Exit {
        Wide<2> offset;
        double distance_squared;
        bool is_found = false;
    };

    [[nodiscard]] bool is_in_reach() const {
        return is_finite(offset_) && greatest_component(absolute(offset_)) < reach;
    }

    /// Two solid pixels at one of these shifts.
    [[nodiscard]] std::optional<PixelPair> find(Shifts x, Shifts y) const { return find_among(b_.solid, x, y); }

    /// The same, trying first around a pair that met at a nearby shift.
    [[nodiscard]] std::optional<PixelPair> find_near(const PixelPair& hint, Shifts x, Shifts y) const {
        const CellBlock& all = b_.solid;
        const CellBlock around{greater(hint.bx - strip_width / 2, all.x0), hint.by,
                               lesser(hint.bx + strip_width / 2, all.x1), all.y1};
        const std::optional<PixelPair> found = find_among(around, x, y);
        return found ? found : find(x, y);
    }

    [[nodiscard]] std::optional<PixelPair> find_among(const CellBlock& of_b, Shifts x, Shifts y) const {
        const CellBlock cells{greater(of_b.x0, a_.solid.x0 - x.last), greater(of_b.y0, a_.solid.y0 - y.last),
                              lesser(of_b.x1, a_.solid.x1 - x.first), lesser(of_b.y1, a_.solid.y1 - y.first)};
        if (cells.y0 >= cells.y1) return std::nullopt;
        // With fewer than three shifts, one is taken twice.
        const int last_x = x.last - x.first;
        const int middle_x = last_x / 2;
        const int middle_y = (y.first + y.last) >> 1;
        for (int column = cells.x0; column < cells.x1; column += strip_width) {
            const BitGrid::Strip in_a = a_.bits.strip(column + x.first);
            const BitGrid::Strip in_b = b_.bits.strip(column);
            for (int row = cells.y0; row < cells.y1; ++row) {
                const auto rows_of = [&](const std::uint64_t* words) {
                    return words[row + y.first] | words[row + middle_y] | words[row + y.last];
                };
                const std::uint64_t tall = in_a.joined(rows_of(in_a.low), rows_of(in_a.high));
                const std::uint64_t met = (tall | tall >> middle_x | tall >> last_x) & in_b[row];
                if (met != 0) return partner(column + std::countr_zero(met), row, x, y);
            }
        }
        return std::nullopt;
    }

    /// A pixel of `b` that is known to meet one of `a`, with that one.
    [[nodiscard]] PixelPair partner(int bx, int by, Shifts x, Shifts y) const {
        for (int ay = by + y.first; ay <= by + y.last; ++ay)
            for (int ax = bx + x.first; ax <= bx + x.last; ++ax)
                if (a_.bits.test(ax, ay)) return {ax, ay, bx, by};
        return {};
    }

    /// The first whole offset from `x` on, in the direction of `step`, that is free at the shifts `y`; nothing if it is
    /// farther than `room`, squared. Two runs that overlap are carried past each other at once.
    [[nodiscard]] std::optional<int> slide(int x, int step, Shifts y, double room, PixelPair& hint) const {
        const auto run = [](const BitGrid& bits, int column, int row, int way) {
            return way > 0 ? std::countr_one(bits.strip(column)[row]) : std::countl_one(bits.strip(column - 63)[row]);
        };
        while (const std::optional<PixelPair> met = find_near(hint, {x, x}, y)) {
            hint = *met;
            x += step * (run(a_.bits, met->ax, met->ay, step) + run(b_.bits, met->bx, met->by, -step) - 1);
            if (!(weight_.x * squared(x - offset_.x) < room)) return std::nullopt;
        }
        return x;
    }

    /// Improves `exit` with the offsets whose y is `at_y`. Returns false if those are all too far.
    bool try_row(double at_y, Exit& exit, PixelPair& hint) const {
        const double rise = weight_.y * squared(at_y - offset_.y);
        if (!(rise < exit.distance_squared)) return false;
        const auto offer = [&](double at_x) {
            const double distance_squared = rise + weight_.x * squared(at_x - offset_.x);
            if (distance_squared < exit.distance_squared) exit = {{at_x, at_y}, distance_squared, true};
        };
        const Shifts x = Shifts::overlapping(offset_.x);
        const Shifts y = Shifts::overlapping(at_y);
        const std::optional<int> right = slide(x.last, 1, y, exit.distance_squared - rise, hint);
        if (right) offer(*right);
        const std::optional<int> left = slide(x.first, -1, y, exit.distance_squared - rise, hint);
        if (left) offer(*left);
        if (left == x.first && right == x.last) offer(offset_.x);
        return true;
    }

    /// An offset between whole ones is free just if those around it are, so each coordinate of the nearest is whole or
    /// stays as it is. The radius grows in stages, which spares a shallow contact the long ways out.
    [[nodiscard]] Wide<2> nearest_exit(const PixelPair& sunk) const {
        const Shifts y = Shifts::overlapping(offset_.y);
        Exit exit{offset_, 0};
        PixelPair hints[2] = {sunk, sunk};
        for (int radius = 2; !exit.is_found && radius <= 16 * reach; radius *= 4) {
            exit.distance_squared = squared<double>(radius);
            try_row(offset_.y, exit, hints[0]);
            for (int k = y.is_whole() ? 1 : 0; k <= reach; ++k) {
                const bool below = try_row(y.first - k, exit, hints[0]);
                if (!try_row(y.last + k, exit, hints[1]) && !below) break;
            }
        }
        return exit.offset;
    }

    [[nodiscard]] MaybeManifold<2, T> sunk_contact(const PixelPair& sunk) const {
        const Wide<2> exit = nearest_exit(sunk);
        const Wide<2> move = exit - offset_;
        // The last pixels to part are those that overlap just short of the exit.
        const Wide<2> short_of = exit - Wide<2>(sign_of(move.x), sign_of(move.y)) / 2.0;
        const PixelPair last = find(Shifts::overlapping(short_of.x), Shifts::overlapping(short_of.y)).value_or(sunk);
        const bool meets_now =
            Shifts::touching(offset_.x).has(last.ax - last.bx) && Shifts::touching(offset_.y).has(last.ay - last.by);
        return manifold(move, norm(frame_.linear * move), between(last, exit) - move / 2.0, meets_now ? last : sunk);
    }

    /// Sides that touch come before corners.
    [[nodiscard]] MaybeManifold<2, T> touching_contact(PixelPair met) const {
        const Shifts x = Shifts::overlapping(offset_.x);
        const Shifts y = Shifts::overlapping(offset_.y);
        if (const std::optional<PixelPair> stacked = find(x, Shifts::touching(offset_.y))) met = *stacked;
        else met = find(Shifts::touching(offset_.x), y).value_or(met);
        const Wide<2> apart = Wide<2>(met.bx - met.ax, met.by - met.ay) + offset_;
        const Wide<2> direction = y.has(met.ay - met.by) ? Wide<2>(apart.x, 0) : Wide<2>(0, apart.y);
        return manifold(direction, 0, between(met, offset_), met);
    }

    [[nodiscard]] static int sign_of(double x) { return static_cast<int>(x > 0) - static_cast<int>(x < 0); }

    /// The middle of what two pixels share.
    [[nodiscard]] static Wide<2> between(const PixelPair& pair, const Wide<2>& offset) {
        return (Wide<2>(pair.ax + pair.bx + 1, pair.ay + pair.by + 1) + offset) / 2.0;
    }

    [[nodiscard]] MaybeManifold<2, T> manifold(const Wide<2>& direction, double depth, const Wide<2>& point,
                                               const PixelPair& named) const {
        const Vec<2, T> normal(unit_or(frame_.linear * direction, Wide<2>(0, 1)));
        MaybeManifold<2, T> m =
            single_contact<2, T>(normal, static_cast<T>(depth), Vec<2, T>(frame_.position + frame_.linear * point));
        m->part_a.element = a_.element(named.ax, named.ay);
        m->part_b.element = b_.element(named.bx, named.by);
        return m;
    }

    const Parts<2, T>& frame_;
    const PixelGrid& a_;
    const PixelGrid& b_;
    Wide<2> offset_;
    Wide<2> weight_{1.0}; ///< The squared length of a pixel's sides; the longer is 1.
};

/// Whether both are masks, turned and scaled alike and not sheared.
template <int D, class T>
[[nodiscard]] GRAZE_DETAIL_INLINE bool are_aligned_masks(const AnyForm<D, T>& a, const AnyForm<D, T>& b) {
    if (!is_mask(a) || !is_mask(b) || !(a.parts.linear == b.parts.linear)) return false;
    const Matrix<D, double>& axes = a.parts.linear;
    return std::abs(dot(axes.column[0], axes.column[1])) <= epsilon<T> * std::abs(axes.determinant());
}

/// Needs `are_aligned_masks`.
template <int D, class T>
[[nodiscard]] bool masks_overlap([[maybe_unused]] const AnyForm<D, T>& a, [[maybe_unused]] const AnyForm<D, T>& b) {
    if constexpr (D == 2) return MaskPair<T>(a.parts, b.parts).touch();
    else return false;
}

/// Visits the one contact of the whole masks, if they touch. Needs `are_aligned_masks`.
template <int D, class T>
bool masks_contact([[maybe_unused]] const AnyForm<D, T>& a, [[maybe_unused]] const AnyForm<D, T>& b,
                   [[maybe_unused]] CallRef<bool(const Manifold<D, T>&)> visit) {
    if constexpr (D == 2) {
        if (const MaybeManifold<2, T> m = MaskPair<T>(a.parts, b.parts).contact()) return visit(*m);
    }
    return true;
}

/// A mask lists rectangles. This narrows `m.part_a` from some pixel of one to a pixel that `shape` touches.
template <int D, class T>
void name_pixel([[maybe_unused]] const Parts<D, T>& whole, [[maybe_unused]] const AnyForm<D, T>& shape,
                [[maybe_unused]] Manifold<D, T>& m) {
    if constexpr (D == 2) {

        const PixelGrid& mask = *whole.data->pixels();
        const auto listed = static_cast<int>(m.part_a.element);
        CellBlock cells = mask.bits.rectangle_at(listed % mask.bits.columns(), listed / mask.bits.columns());
        if (cells.is_one_cell()) return;
        const auto depth_in = [&](const CellBlock& some, T margin) {
            const Part<2, T> local{PixelGrid::box_of<T>(some)};
            const bool in_place = whole.placing == Parts<2, T>::Placing::none;
            const MaybeManifold<2, T> found =
                contact(in_place ? local.form : to_world(whole, local).form, shape, margin);
            return found ? found->depth : -largest<T>;
        };
        const Wide<2> point = Wide<2>(m.points[0].position) - whole.position;
        const CellBlock guess = mask.pixel_near(cells, whole.inverse() * point);
        if (depth_in(guess, 0) >= 0) cells = guess;
        // The margin lets rounding, or the gap of a near contact, still tell the halves apart.
        const T margin = greater(-m.depth, T(0)) + static_cast<T>(norm(whole.linear * Wide<2>(1)));
        while (!cells.is_one_cell()) {
            const std::array<CellBlock, 2> halves = cells.halves();
            cells = halves[depth_in(halves[1], margin) > depth_in(halves[0], margin) ? 1 : 0];
        }
        m.part_a.element = mask.element(cells.x0, cells.y0);
    }
}

} // namespace graze::detail
