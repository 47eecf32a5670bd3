#pragma once

#include <graze/core/detail/memory/scratch.hpp>
#include <graze/shapes/detail/hull/lattice.hpp>

#include <algorithm>
#include <cstdint>

namespace graze::detail {

/// The convex outline of lattice points in a plane, by Andrew's monotone chain (1979). It may be used again and again.
template <class Index>
class ConvexOutline {
public:
    struct Point {
        Wide<2> at;
        Index index;
    };

    /// With room for `count` points, at first.
    ConvexOutline(Scratch& scratch, Index count)
        : given_(scratch, count), sorted_(scratch, count), ring_(scratch, count + 1) {}

    /// Each needs an index of its own.
    GRAZE_DETAIL_INLINE void add(const Wide<2>& at, Index index) { given_.push_back({at, index}); }

    /// A point in space, seen from the side that `normal` points to.
    void add(const Wide<3>& at, Index index, const Wide<3>& normal) {
        const int axis = greatest_axis(absolute(normal));
        const int u = (axis + (component(normal, axis) > 0 ? 1 : 2)) % 3;
        add({component(at, u), component(at, 3 - axis - u)}, index);
    }

    /// The corners of what has been added since the last call, counter-clockwise from the least: one for a point, and
    /// two for a line. Of equal points the lowest index is kept.
    const ScratchList<Point>& close() {
        sort();
        const Index count = sorted_.size();
        const Point first = sorted_[0];
        Index last = count - 1;
        while (last > 0 && sorted_[last - 1].at == sorted_[last].at) --last;

        // Dealing the points to the two sides first leaves the chains few branches to mispredict.
        Point* below = given_.begin();
        Point* above = sorted_.begin();
        Wide<2> previous = first.at;
        for (Index i = 1; i < last; ++i) {
            const Point p = sorted_[i];
            if (p.at == std::exchange(previous, p.at)) continue;
            const double side = exact_area(first.at, sorted_[last].at, p.at);
            *below = *above = p;
            below += side < 0;
            above += side > 0;
        }

        ring_.resize(count + 1);
        Point* top = ring_.begin();
        const Point* fixed = top;
        const auto extend = [&](const Point& p) GRAZE_DETAIL_LAMBDA {
            while (top != fixed && exact_area(top[-1].at, top->at, p.at) <= 0) --top;
            *++top = p;
        };
        *top = first;
        for (const Point* p = given_.begin(); p != below; ++p) extend(*p);
        if (last > 0) extend(sorted_[last]);
        fixed = top;
        while (above != sorted_.begin()) extend(*--above);
        extend(first);
        ring_.resize(static_cast<Index>(top - ring_.begin()));
        given_.resize(0);
        return ring_;
    }

private:
    /// By x, then y, then index.
    void sort() {
        constexpr Index most_counted = 16;
        const Index count = given_.size();
        sorted_.resize(count);
        // Where no x repeats, a count of those less than each gives its place, with no branches.
        unsigned places = 0;
        for (Index i = 0; i < count && count <= most_counted; ++i) {
            Index place = 0;
            for (const Point& other : given_) place += other.at.x < given_[i].at.x;
            sorted_[place] = given_[i];
            places |= 1U << place;
        }
        if (count <= most_counted && places + 1 == 1U << count) return;

        std::copy(given_.begin(), given_.end(), sorted_.begin());
        std::sort(sorted_.begin(), sorted_.end(), [](const Point& p, const Point& q) {
            if (p.at.x != q.at.x) return p.at.x < q.at.x;
            return p.at.y != q.at.y ? p.at.y < q.at.y : p.index < q.index;
        });
    }

    ScratchList<Point> given_;
    ScratchList<Point> sorted_;
    ScratchList<Point> ring_;
};

} // namespace graze::detail
