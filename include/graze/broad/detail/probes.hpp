#pragma once

#include <graze/broad/detail/box_arrays.hpp>
#include <graze/core/detail/call_ref.hpp>
#include <graze/core/detail/simd/lanes.hpp>
#include <graze/core/ray.hpp>

#include <bit>
#include <cmath>

namespace graze::detail {

/// Takes an id; false stops the search.
using BoxVisitor = CallRef<bool(std::uint32_t)>;

/// Takes an id and `max_t`, and returns the new `max_t`.
template <Scalar T>
using RayVisitor = CallRef<T(std::uint32_t, T)>;

/// A bit for each of the first `count` lanes, of at most `box_lanes`.
[[nodiscard]] GRAZE_DETAIL_INLINE unsigned first_lanes(std::uint32_t count) {
    return (1U << lesser(count, std::uint32_t{box_lanes})) - 1;
}

[[nodiscard]] GRAZE_DETAIL_INLINE std::uint32_t lowest_lane(unsigned mask) {
    return static_cast<std::uint32_t>(std::countr_zero(mask));
}

/// For each mask, its set lanes in ascending order.
struct LaneLists {
    std::int32_t lanes[1 << box_lanes][box_lanes]{};
    std::uint8_t counts[1 << box_lanes]{};

    constexpr LaneLists() {
        for (int mask = 0; mask < 1 << box_lanes; ++mask)
            for (int lane = 0; lane < box_lanes; ++lane)
                if (mask >> lane & 1) lanes[mask][counts[mask]++] = lane;
    }
};

inline constexpr LaneLists lane_lists;

/// Writes `first + i` for each bit i of `mask`, and says how many. `to` needs room for `box_lanes`.
[[nodiscard]] GRAZE_DETAIL_INLINE std::size_t list_lanes(unsigned mask, std::uint32_t first, std::uint32_t* to) {
    using L = Lanes<std::int32_t, box_lanes>;
    (L::load(lane_lists.lanes[mask]) + L(static_cast<std::int32_t>(first))).store(reinterpret_cast<std::int32_t*>(to));
    return lane_lists.counts[mask];
}

/// For lanes that a lambda captures. The linker may take its code from a file that was built for wider registers.
inline constexpr std::size_t widest_alignment = 32;

GRAZE_DETAIL_BEGIN_ISA

/// Tests one ordered box against `N` others at once.
template <int D, Scalar T, int N = box_lanes>
class BoxProbe {
public:
    GRAZE_DETAIL_INLINE explicit BoxProbe(const Aabb<D, T>& box) {
        for (int k = 0; k < D; ++k) {
            low_[k] = L(box.min[k]);
            high_[k] = L(box.max[k]);
        }
    }

    /// Bit i says that the box meets box `first + i`.
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned test(BoxSides<D, T> sides, std::size_t first) const {
        if constexpr (D == 2) return (along(0, sides, first) & along(1, sides, first)).bits();
        else return (along(0, sides, first) & along(1, sides, first) & along(2, sides, first)).bits();
    }

private:
    using L = Lanes<T, N>;

    [[nodiscard]] GRAZE_DETAIL_INLINE Mask<T, N> along(int k, BoxSides<D, T> sides, std::size_t first) const {
        return (low_[k] <= L::load(sides.high(k) + first)) & (L::load(sides.low(k) + first) <= high_[k]);
    }

    L low_[std::size_t{D}];
    L high_[std::size_t{D}];
};

GRAZE_DETAIL_END_ISA

/// A valid ray on its way through boxes. It shortens as visitors ask.
template <int D, Scalar T>
class RayProbe {
public:
    explicit RayProbe(const Ray<D, T>& ray) : ray_{ray.origin, ray.direction, lesser(ray.max_t, largest<T>)} {}

    [[nodiscard]] const Ray<D, T>& ray() const { return ray_; }
    [[nodiscard]] bool reaches(T t) const { return t <= ray_.max_t; }

    /// Bit i says that the ray touches box `first + i`, no sooner than `entries[i]`.
    ///
    /// Every step is monotonic, so a box that passes makes each box around it pass: trees and plain scans agree.
    /// That is also why it divides: the reciprocal of a tiny component overflows.
    template <int N>
    [[nodiscard]] GRAZE_DETAIL_INLINE unsigned test(BoxSides<D, T> sides, std::size_t first, T* entries) const {
        using L = Lanes<T, N>;
        L enter(T(0));
        L leave(ray_.max_t);
        unsigned between = ~0U;
        for (int k = 0; k < D; ++k) {
            const L low = L::load(sides.low(k) + first);
            const L high = L::load(sides.high(k) + first);
            const L origin(ray_.origin[k]);
            const T speed = ray_.direction[k];
            if (speed == 0) {
                between &= ((low <= origin) & (origin <= high)).bits();
                continue;
            }
            const L to_low = time_to(low, k);
            const L to_high = time_to(high, k);
            enter = greater(lesser(to_low, to_high), enter);
            leave = lesser(greater(to_low, to_high), leave);
        }
        enter = enter * L(1 - rounding);
        enter.store(entries);
        return between & (enter <= leave).bits();
    }

    /// Says whether any of the ray is left.
    bool report(std::uint32_t id, RayVisitor<T> visit) {
        const T max_t = visit(id, ray_.max_t);
        ray_.max_t = max_t >= 0 ? lesser(max_t, ray_.max_t) : T(-1);
        return ray_.max_t >= 0;
    }

private:
    /// Relative to t: covers the two roundings on each side of the comparison (Ize, Robust BVH Ray Traversal, 2013).
    static constexpr T rounding = 4 * epsilon<T>;

    template <int N>
    [[nodiscard]] GRAZE_DETAIL_INLINE Lanes<T, N> time_to(const Lanes<T, N>& side, int axis) const {
        using L = Lanes<T, N>;
        const T origin = ray_.origin[axis];
        const L speed(ray_.direction[axis]);
        // From farther out, the distance to a finite side can overflow.
        if (std::abs(origin) < largest<T> * epsilon<T> / 8) [[likely]]
            return (side - L(origin)) / speed;
        return (side * L(T(0.5)) - L(origin / 2)) / speed * L(T(2));
    }

    Ray<D, T> ray_;
};

/// The nodes of a tree that a ray has yet to enter. Of those pushed together the nearest comes off first, so that a
/// shortened ray skips the most.
template <Scalar T, std::size_t Capacity>
class RayStack {
public:
    /// Pushes node `first + i`, which the ray enters at `entries[i]`, for each bit i of `mask`.
    GRAZE_DETAIL_INLINE void push(unsigned mask, std::uint32_t first, const T* entries) {
        const std::size_t bottom = size_;
        for (; mask != 0; mask &= mask - 1) {
            const T entry = entries[lowest_lane(mask)];
            GRAZE_ASSERT(size_ < Capacity, "a tree is deeper than its stack");
            std::size_t i = size_++;
            for (; i > bottom && entries_[i - 1] < entry; --i) {
                entries_[i] = entries_[i - 1];
                nodes_[i] = nodes_[i - 1];
            }
            entries_[i] = entry;
            nodes_[i] = first + lowest_lane(mask);
        }
    }

    /// Takes off the next node that the ray still reaches. False if there is none.
    template <int D>
    GRAZE_DETAIL_INLINE bool pop(const RayProbe<D, T>& probe, std::uint32_t& node) {
        while (size_ != 0) {
            node = nodes_[--size_];
            if (probe.reaches(entries_[size_])) return true;
        }
        return false;
    }

private:
    std::size_t size_ = 0;
    T entries_[Capacity];
    std::uint32_t nodes_[Capacity];
};

/// Calls `visit(position)` for each box in [begin, end) that the probe meets, until it returns false.
template <int D, Scalar T, std::predicate<std::uint32_t> F>
GRAZE_DETAIL_INLINE bool scan(const BoxProbe<D, T>& probe, BoxSides<D, T> sides, std::uint32_t begin, std::uint32_t end,
                              const F& visit) {
    for (std::uint32_t i = begin; i < end; i += box_lanes)
        for (unsigned mask = probe.test(sides, i) & first_lanes(end - i); mask != 0; mask &= mask - 1)
            if (!visit(i + lowest_lane(mask))) return false;
    return true;
}

/// As above, for a ray that `visit` may shorten.
template <int D, Scalar T, std::predicate<std::uint32_t> F>
GRAZE_DETAIL_INLINE bool scan(const RayProbe<D, T>& probe, BoxSides<D, T> sides, std::uint32_t begin, std::uint32_t end,
                              const F& visit) {
    for (std::uint32_t i = begin; i < end; i += box_lanes) {
        T entries[box_lanes];
        unsigned mask = probe.template test<box_lanes>(sides, i, entries) & first_lanes(end - i);
        for (; mask != 0; mask &= mask - 1)
            if (probe.reaches(entries[lowest_lane(mask)]) && !visit(i + lowest_lane(mask))) return false;
    }
    return true;
}

} // namespace graze::detail
