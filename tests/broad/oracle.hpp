#pragma once

#include <graze/core/aabb.hpp>
#include <graze/core/ray.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace broad_test {

using Ids = std::vector<std::uint32_t>;
using Pairs = std::vector<std::uint64_t>;

inline std::uint64_t pair_of(std::uint32_t i, std::uint32_t j) { return std::uint64_t{i} << 32 | j; }

template <class X>
std::vector<X> sorted(std::vector<X> list) {
    std::sort(list.begin(), list.end());
    return list;
}

/// The right answers, by plain loops that share no code with the library. Lists are ascending.
template <int D, class T>
struct Oracle {
    using Box = graze::Aabb<D, T>;

    std::vector<std::optional<Box>> boxes; ///< By id.

    static bool meet(const Box& a, const Box& b) {
        for (int k = 0; k < D; ++k) {
            const T a0 = a.min[k], a1 = a.max[k], b0 = b.min[k], b1 = b.max[k];
            if (!(a0 <= b1 && b0 <= a1 && a0 <= a1 && b0 <= b1)) return false;
        }
        return true;
    }

    /// Whether the ray touches the box, in wider arithmetic and with each exit later by the relative `slack`.
    static bool touches(const graze::Ray<D, T>& ray, const Box& box, long double slack) {
        if (!meet(box, box)) return false;
        long double enter = 0;
        long double leave = std::min(ray.max_t, std::numeric_limits<T>::max());
        for (int k = 0; k < D; ++k) {
            const long double origin = ray.origin[k], speed = ray.direction[k], low = box.min[k], high = box.max[k];
            if (!std::isfinite(origin) || !std::isfinite(speed)) return false;
            if (speed == 0) {
                if (origin < low || origin > high) return false;
                continue;
            }
            enter = std::max(enter, ((speed > 0 ? low : high) - origin) / speed);
            leave = std::min(leave, ((speed > 0 ? high : low) - origin) / speed);
        }
        const long double underflow = std::numeric_limits<T>::min();
        return enter <= leave * (1 + slack) + (slack > 0 ? underflow : 0);
    }

    [[nodiscard]] Pairs pairs() const {
        Pairs found;
        struct Item {
            Box box;
            std::uint32_t id;
        };
        std::vector<Item> items;
        for (std::uint32_t id = 0; id < boxes.size(); ++id)
            if (boxes[id] && meet(*boxes[id], *boxes[id])) items.push_back({*boxes[id], id});
        std::sort(items.begin(), items.end(), [](const Item& a, const Item& b) { return a.box.min.x < b.box.min.x; });

        // Every pair is tested, but for those where one box starts beyond the other's end.
        for (auto a = items.begin(); a != items.end(); ++a)
            for (auto b = a + 1; b != items.end() && b->box.min.x <= a->box.max.x; ++b)
                if (meet(a->box, b->box)) found.push_back(pair_of(std::min(a->id, b->id), std::max(a->id, b->id)));
        return sorted(found);
    }

    [[nodiscard]] Ids overlapping(const Box& box) const {
        Ids found;
        for (std::uint32_t id = 0; id < boxes.size(); ++id)
            if (boxes[id] && meet(*boxes[id], box)) found.push_back(id);
        return found;
    }

    [[nodiscard]] Ids touched(const graze::Ray<D, T>& ray, long double slack) const {
        Ids found;
        for (std::uint32_t id = 0; id < boxes.size(); ++id)
            if (boxes[id] && touches(ray, *boxes[id], slack)) found.push_back(id);
        return found;
    }
};

} // namespace broad_test
