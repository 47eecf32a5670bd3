#pragma once

#include <graze/core/detail/math/matrix.hpp>

#include <optional>

namespace graze::detail {

/// A few limits on a motion `x`, each of the form `dot(normal, x) >= least`.
template <int D>
class Planes {
public:
    static constexpr int capacity = 8;

    void clear() { count_ = 0; }
    [[nodiscard]] bool is_empty() const { return count_ == 0; }
    [[nodiscard]] bool is_full() const { return count_ == capacity; }

    /// Of two with one normal the stricter stays. When there is no room, the loosest goes.
    void add(const Wide<D>& normal, double least = 0) {
        constexpr double same_angle = 1e-6;
        int slot = 0;
        while (slot < count_ && norm_squared(planes_[slot].normal - normal) > squared(same_angle)) ++slot;
        if (slot == capacity) {
            slot = 0;
            for (int i = 1; i < count_; ++i)
                if (planes_[i].least < planes_[slot].least) slot = i;
        }
        if (slot == count_) planes_[count_++] = {normal, least};
        else if (least >= planes_[slot].least) planes_[slot] = {normal, least};
    }

    /// Calls `visit(normal)` for each.
    template <std::invocable<const Wide<D>&> Visit>
    void each(const Visit& visit) const {
        for (int i = 0; i < count_; ++i) visit(planes_[i].normal);
    }

    /// Whether a motion keeps to every limit, rounding aside.
    [[nodiscard]] bool allows(const Wide<D>& x) const {
        for (int i = 0; i < count_; ++i)
            if (const double lack = planes_[i].least - dot(planes_[i].normal, x);
                lack > 0 && squared(lack) > 1e-20 * norm_squared(x))
                return false;
        return true;
    }

    /// The allowed motion that is nearest to `wish`, with every limit raised by `extra`; nothing if none is allowed.
    ///
    /// The answer lies on at most `D` of the planes, so trying every such set is exact, and needs no iteration that
    /// could stop short in a sharp corner.
    [[nodiscard]] std::optional<Wide<D>> nearest(const Wide<D>& wish, double extra = 0) const {
        // Normals that should agree, such as those of a corridor's two walls, differ by rounding.
        constexpr double slack_angle = 1e-6;
        constexpr double parallel = 1e-5;
        const auto lack = [&](int i, const Wide<D>& x) { return planes_[i].least + extra - dot(planes_[i].normal, x); };
        std::optional<Wide<D>> best;
        const auto offer = [&](const Wide<D>& x) {
            if (best && norm_squared(x - wish) >= norm_squared(*best - wish)) return;
            const double slack = slack_angle * norm(x) + 1e-10 * norm(wish);
            for (int i = 0; i < count_; ++i)
                if (lack(i, x) > slack) return;
            best = x;
        };
        offer(wish);
        if (best) return best;
        for (int i = 0; i < count_; ++i) {
            const Wide<D>& first = planes_[i].normal;
            const Wide<D> on_one = wish + first * lack(i, wish);
            offer(on_one);
            for (int j = 0; j < i; ++j) {
                const Wide<D> across = planes_[j].normal - first * dot(first, planes_[j].normal);
                if (norm(across) < parallel) continue;
                const Wide<D> on_two = on_one + across * (lack(j, on_one) / norm_squared(across));
                offer(on_two);
                if constexpr (D == 3) {
                    const Wide<3> crease = cross(first, across) / norm(across);
                    for (int k = 0; k < j; ++k)
                        if (const double rate = dot(crease, planes_[k].normal); std::abs(rate) >= parallel)
                            offer(on_two + crease * (lack(k, on_two) / rate));
                }
            }
        }
        return best;
    }

    /// What is left of `wish` by planes that allow standing still.
    [[nodiscard]] Wide<D> clipped(const Wide<D>& wish) const {
        return count_ == 0 ? wish : nearest(wish).value_or(Wide<D>(0));
    }

private:
    struct Plane {
        Wide<D> normal;
        double least;
    };

    Plane planes_[capacity]{};
    int count_ = 0;
};

} // namespace graze::detail
