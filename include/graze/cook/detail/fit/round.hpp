#pragma once

#include <graze/cook/detail/fit/box.hpp>
#include <graze/shapes/ball.hpp>
#include <graze/shapes/capsule.hpp>

namespace graze::detail::cook {

/// The centre of the least ball that has one to four points on its surface, unless they are too flat to have one.
[[nodiscard]] inline std::optional<Wide<3>> circumcenter(PointSpan points) {
    Wide<3> center = points[0];
    std::array<Wide<3>, 3> spanned{};
    for (std::size_t i = 1; i < points.size(); ++i) {
        // Moving at right angles to the earlier points keeps the centre equally far from them.
        const Wide<3> edge = points[i] - points[0];
        Wide<3> way = edge;
        for (std::size_t k = 0; k + 1 < i; ++k) way -= spanned[k] * dot(spanned[k], way);
        if (norm_squared(way) <= 1e-24 * norm_squared(edge)) return {};
        spanned[i - 1] = way / norm(way);
        center += way * (dot(edge, (points[i] - center) + (points[0] - center)) / (2 * norm_squared(way)));
    }
    return center;
}

/// The least ball around points that are about 1 in size. It keeps the few that hold the ball, and takes in the
/// farthest other until none is outside (Elzinga and Hearn, 1972).
[[nodiscard]] inline Ball<3, double> least_ball(PointSpan points) {
    std::array<Wide<3>, 4> held{points[0]};
    std::size_t count = 1;
    Ball<3, double> ball{points[0], 0};
    for (int step = 0;; ++step) {
        const Wide<3> next = points[best_index(static_cast<std::uint32_t>(points.size()),
                                               [&](std::uint32_t i) { return norm_squared(points[i] - ball.center); })];
        const double reach = norm(next - ball.center);
        if (reach <= ball.radius * (1 + 1e-13) || step == 100) return {ball.center, reach};

        const std::array<Wide<3>, 4> before = held;
        const PointSpan earlier = PointSpan(before).first(count);
        ball.radius = largest<double>;
        for (unsigned subset = 1; subset < lesser(1U << earlier.size(), 15U); ++subset) {
            std::array<Wide<3>, 4> chosen{next};
            std::size_t size = 1;
            for (std::size_t k = 0; k < earlier.size(); ++k)
                if ((subset >> k & 1) != 0) chosen[size++] = earlier[k];
            const std::optional<Wide<3>> center = circumcenter(PointSpan(chosen).first(size));
            if (!center) continue;
            double radius = norm(next - *center);
            for (const Wide<3>& p : earlier) radius = greater(radius, norm(p - *center));
            if (radius >= ball.radius) continue;
            ball = {*center, radius};
            held = chosen;
            count = size;
        }
    }
}

/// Seeks a small capsule around the corners of a hull.
class CapsuleSearch {
public:
    /// In the plane of x and y, it minds the area and not the volume.
    CapsuleSearch(PointSpan corners, bool is_planar, std::pmr::memory_resource* memory)
        : corners_(corners), is_planar_(is_planar), memory_(memory), across_(memory) {}

    [[nodiscard]] Capsule<3, double> run() {
        const Points few = outermost(corners_, 512, memory_);
        const Axes box = is_planar_ ? least_box_along(few, {0, 0, 1}, memory_).axes : tight_axes(few, memory_);
        Choice best = measure(few, natural_axes(few).column[0], 1);
        const auto consider = [&](const Wide<3>& axis, double width) {
            const Choice next = measure(few, axis / norm(axis), width);
            if (next.size >= best.size * (1 - 1e-9)) return false;
            best = next;
            return true;
        };
        for (int k = 0; k < (is_planar_ ? 2 : 3); ++k) consider(box.column[k], 1);
        double step = 0.125;
        for (int round = 0; round < 64 && step > 1e-4; ++round) {
            const Axes ways = axes_around(best.axis);
            bool has_moved = false;
            for (const double move : {step, -step}) {
                has_moved |= consider(best.axis, greater(best.width + move, 1.0));
                if (is_planar_) has_moved |= consider(best.axis + cross(Wide<3>(0, 0, move), best.axis), best.width);
                for (int k = 0; k < 2 && !is_planar_; ++k)
                    has_moved |= consider(best.axis + ways.column[k] * move, best.width);
            }
            if (!has_moved) step /= 2;
        }

        best = measure(corners_, best.axis, best.width);
        const Ball<3, double> ball = least_ball(corners_);
        const Capsule<3, double> round{ball.center, ball.center, ball.radius};
        return size_of(round) <= best.size ? round : best.capsule;
    }

private:
    struct Choice {
        Wide<3> axis;
        double width; ///< The radius, over the least that this axis allows. A wider capsule can be shorter.
        Capsule<3, double> capsule;
        double size;
    };

    [[nodiscard]] double size_of(const Capsule<3, double>& c) const {
        const double length = norm(c.b - c.a);
        return is_planar_ ? c.radius * (2 * length + pi<double> * c.radius)
                          : squared(c.radius) * (length + 4 * c.radius / 3);
    }

    [[nodiscard]] Choice measure(PointSpan points, const Wide<3>& axis, double width) {
        across_.clear();
        for (const Wide<3>& p : points) across_.push_back(p - axis * dot(axis, p));
        const Ball<3, double> section = least_ball(across_);
        const double radius = section.radius * width;
        double low = largest<double>;
        double high = -largest<double>;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double cap = root(greater(squared(radius) - norm_squared(across_[i] - section.center), 0.0));
            low = lesser(low, dot(axis, points[i]) + cap);
            high = greater(high, dot(axis, points[i]) - cap);
        }
        const Capsule<3, double> capsule{section.center + axis * low, section.center + axis * greater(low, high),
                                         radius};
        return {axis, width, capsule, size_of(capsule)};
    }

    PointSpan corners_;
    bool is_planar_;
    std::pmr::memory_resource* memory_;
    Points across_;
};

} // namespace graze::detail::cook
