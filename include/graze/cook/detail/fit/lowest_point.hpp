#pragma once

#include <graze/cook/detail/fit/polytope.hpp>

namespace graze::detail::cook {

/// The point that is lowest along a direction, of those on or above some planes (Seidel, 1991).
class LowestPoint {
public:
    /// It is sought within this of the origin, along each axis. That bounds the spikes on a hull.
    static constexpr double reach = 3;

    explicit LowestPoint(std::pmr::memory_resource* memory) : planes_(memory) {
        for (int k = 0; k < 6; ++k) planes_.push_back({axis_vector<3, double>(k / 2, k % 2 == 0 ? 1 : -1), -reach});
    }

    void clear() { planes_.resize(walls); }
    void add(const Plane& plane) { planes_.push_back(plane); }

    [[nodiscard]] std::optional<Wide<3>> solve(const Wide<3>& up) const {
        std::optional<Wide<3>> best = -signed_like(Wide<3>(reach), up);
        for (std::size_t i = walls; best && i < planes_.size(); ++i)
            if (planes_[i].height(*best) < -slack) best = on_plane(i, up);
        return best;
    }

private:
    static constexpr std::size_t walls = 6;
    static constexpr double slack = 1e-9;

    [[nodiscard]] std::optional<Wide<3>> on_plane(std::size_t i, const Wide<3>& up) const {
        std::optional<Wide<3>> best;
        for (std::size_t j = 0; j < walls; ++j)
            if (const auto p = on_line(i, j, up); p && (!best || dot(up, *p) < dot(up, *best))) best = p;
        for (std::size_t j = walls; best && j < i; ++j)
            if (planes_[j].height(*best) < -slack) best = on_line(i, j, up);
        return best;
    }

    [[nodiscard]] std::optional<Wide<3>> on_line(std::size_t i, std::size_t j, const Wide<3>& up) const {
        const std::optional<Line> line = Line::between(planes_[i], planes_[j]);
        if (!line) return {};
        double low = -2 * reach;
        double high = 2 * reach;
        for (std::size_t k = 0; k < greater(j, walls); ++k) {
            const double rate = dot(planes_[k].normal, line->direction);
            const double height = planes_[k].height(line->origin) + slack / 2;
            if (height + rate * low < 0 && height + rate * high < 0) return {};
            if (height + rate * low < 0) low = -height / rate;
            else if (height + rate * high < 0) high = -height / rate;
        }
        return line->origin + line->direction * (dot(up, line->direction) > 0 ? low : high);
    }

    std::pmr::vector<Plane> planes_;
};

} // namespace graze::detail::cook
