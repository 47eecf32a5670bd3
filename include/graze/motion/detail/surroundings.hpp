#pragma once

#include <graze/core/detail/call_ref.hpp>
#include <graze/core/detail/math/matrix.hpp>
#include <graze/core/ray.hpp>
#include <graze/motion/detail/planes.hpp>
#include <graze/query/detail/parts/one_way.hpp>
#include <graze/world/results.hpp>

namespace graze::detail {

/// A world as one character sees it. With the types erased, the mover is compiled once for all shapes and worlds.
template <int D, class T>
struct Surroundings {
    using Found = std::optional<WorldHit<D, T>>;
    /// Takes the surface's outward normal, the depth, and the side that a one-way platform faces, or else zero.
    using Touch = CallRef<void(const Wide<D>&, double, const Wide<D>&)>;

    CallRef<Found(const Vec<D, T>& from, const Vec<D, T>& way, T skin)> sweep;
    CallRef<Found(const Ray<D, T>&)> raycast;
    CallRef<void(const Vec<D, T>& position, T margin, Touch)> touches;
};

/// The shortest push that leaves the widest gap, up to `skin`, from planes of which the worst is `deepest`. `gap` is
/// set to that gap, which is negative where the shape does not fit.
template <int D>
[[nodiscard]] Wide<D> clearing_push(const Planes<D>& planes, double deepest, double skin, double& gap) {
    // Planes that nearly face each other meet far away, where they no longer stand for the surfaces.
    constexpr double most_leverage = 8;
    constexpr int halvings = 12;
    Wide<D> push(0);
    gap = -deepest;
    double too_wide = skin;
    for (int i = 0; i <= halvings && gap < skin; ++i) {
        const double tried = i == 0 ? skin : (gap + too_wide) / 2;
        const std::optional<Wide<D>> found = planes.nearest(Wide<D>(0), tried);
        if (found && norm(*found) <= most_leverage * (deepest + skin)) {
            push = *found;
            gap = tried;
        } else {
            too_wide = tried;
        }
    }
    return push;
}

/// Moves `position` out of overlaps, and a skin clear where there is room. False if an overlap is left.
///
/// A one-way platform lifts it only as `catches_character` says.
template <int D, class T>
[[nodiscard]] bool push_out(const Surroundings<D, T>& around, Vec<D, T>& position, const Wide<D>& delta, double skin,
                            double catch_depth) {
    constexpr int pass_limit = 6;

    // A gap this much short of the skin is let be, so that rounding never stirs a character at rest.
    const double slop = skin / 4;
    for (int pass = 0;; ++pass) {
        Planes<D> planes;
        double deepest = -skin;
        around.touches(position, static_cast<T>(skin), [&](const Wide<D>& normal, double depth, const Wide<D>& front) {
            if (front != Wide<D>(0) && !catches_character<D>(front, normal, depth, delta, catch_depth)) return;
            planes.add(normal, depth);
            deepest = greater(depth, deepest);
        });
        if (deepest + skin <= slop) return true;

        double gap = 0;
        const Wide<D> push = clearing_push(planes, deepest, skin, gap);
        if (pass == pass_limit || gap + deepest <= slop / 2) return deepest <= slop;
        // The push is swept like any motion, or it could end on the far side of a thin wall.
        const auto hit = around.sweep(position, Vec<D, T>(push), static_cast<T>(greater(gap, 0.0) / 2));
        if (hit && hit->t == 0) return deepest <= slop;
        position += Vec<D, T>(push * (hit ? double{hit->t} : 1.0));
    }
}

} // namespace graze::detail
