#pragma once

#include <graze/shapes/detail/forms/convex_proxy.hpp>

namespace graze::detail {

/// What a composite needs to know of a convex shape that moves along `way`, from time 0 to 1, to list the parts in its
/// path. The shape lies within `radius` of the parallelepiped `center` plus or minus each of `spans`.
template <int D, class T>
struct Slide {
    Vec<D, T> center;
    Matrix<D, T> spans;
    T radius; ///< With room for the rounding of all these numbers.
    Vec<D, T> way;
    Aabb<D, T> box;     ///< Around the shape at its start, with that room too.
    Vec<D, T> slowness; ///< One over `way`, but finite.

    /// `bounds` holds the core grown by `growth`.
    Slide(const ConvexProxy<D, T>& core, const Aabb<D, T>& bounds, T growth, const Vec<D, T>& translation) {
        Wide<D> middle = core.position;
        Matrix<D, double> reach = core.linear;
        if (core.source == Source::hull) reach = reach * Matrix<D, double>::diagonal(Wide<D>(core.hull().half_extents));
        if (core.source == Source::custom) {
            middle = Wide<D>(bounds.center());
            reach = Matrix<D, double>::diagonal(Wide<D>(bounds.half_extents()));
        }
        set(middle, reach, core.radius + double{growth}, Wide<D>(translation));
        box = {greater(box.min, bounds.min - (radius - static_cast<T>(core.radius))),
               lesser(box.max, bounds.max + (radius - static_cast<T>(core.radius)))};
    }

    /// As seen from a frame that `back` leads into, and whose origin is at `origin`. It stretches no length by more
    /// than `stretch`.
    Slide(const Slide& outer, const Matrix<D, double>& back, const Wide<D>& origin, double stretch) {
        Matrix<D, double> reach;
        for (int k = 0; k < D; ++k) reach.column[k] = back * Wide<D>(outer.spans.column[k]);
        set(back * (Wide<D>(outer.center) - origin), reach, double{outer.radius} * stretch, back * Wide<D>(outer.way));
    }

    /// Around the whole path.
    [[nodiscard]] Aabb<D, T> swept() const {
        return {box.min + lesser(way, Vec<D, T>(0)), box.max + greater(way, Vec<D, T>(0))};
    }

    /// No later than when the shape meets a box; infinite if it never does.
    [[nodiscard]] GRAZE_DETAIL_INLINE double entry(const Aabb<D, T>& other) const {
        const Vec<D, T> low = (other.min - box.max) * slowness;
        const Vec<D, T> high = (other.max - box.min) * slowness;
        const T first = greater(greatest_component(lesser(low, high)), T(0));
        return first <= least_component(greater(low, high)) ? double{first} : infinity<double>;
    }

    /// The same for eight boxes, with a bit for each that is met by `limit`. `sides(k)` gives their least coordinates
    /// along axis k, and `sides(D + k)` their greatest.
    template <std::invocable<int> Sides>
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned entries(const Sides& sides, T limit, Lanes<T, 8>& first) const {
        Lanes<T, 8> last(limit);
        first = T(0);
        const auto clip = [&](int k, T least, T most, T per_way) GRAZE_DETAIL_LAMBDA {
            const Lanes<T, 8> low = (sides(k) - most) * per_way;
            const Lanes<T, 8> high = (sides(D + k) - least) * per_way;
            const auto is_forward = Lanes<T, 8>(per_way) > T(0);
            first = greater(select(is_forward, low, high), first);
            last = lesser(select(is_forward, high, low), last);
        };
        clip(0, box.min.x, box.max.x, slowness.x);
        clip(1, box.min.y, box.max.y, slowness.y);
        if constexpr (D == 3) clip(2, box.min.z, box.max.z, slowness.z);
        return (first <= last).bits();
    }

private:
    void set(const Wide<D>& middle, const Matrix<D, double>& reach, double grown, const Wide<D>& translation) {
        const Wide<D> half = reach.reach(Wide<D>(1));
        const double range = greatest_component(absolute(middle) + half + absolute(translation)) + grown;
        center = Vec<D, T>(middle);
        for (int k = 0; k < D; ++k) spans.column[k] = Vec<D, T>(reach.column[k]);
        radius = static_cast<T>(grown + 16 * double{epsilon<T>} * range);
        way = Vec<D, T>(translation);
        box = {Vec<D, T>(middle - half - double{radius}), Vec<D, T>(middle + half + double{radius})};
        slowness = T(1) / signed_like(greater(absolute(way), Vec<D, T>(T(1e-28))), way);
    }
};

} // namespace graze::detail
