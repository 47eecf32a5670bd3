#pragma once

#include <graze/cook/detail/decompose/sketch.hpp>

namespace graze::detail::cook {

/// Seeks the plane that leaves the least in the hulls of a sketch's two sides.
class CutSearch {
public:
    /// No one cut shrinks the hulls of a ring or a cup by much. So a cut earns up to `reward` for parting `voids`,
    /// points of empty space, evenly: that is what lets the next cuts succeed.
    CutSearch(const Sketch& sketch, PointSpan voids, double reward, std::pmr::memory_resource* memory)
        : sketch_(sketch), voids_(voids), reward_(reward), memory_(memory), gauge_(memory),
          heights_(sketch.points.size(), memory), sides_(sketch.points.size(), memory), below_(memory), above_(memory) {
    }

    /// Tries planes across the usual axes, and those of the largest faces.
    void survey() {
        const Axes own = natural_axes(sketch_.points);
        const Axes world = Axes::identity();
        for (int k = 0; k < 3; ++k) {
            sweep(world.column[k], 5);
            if (greatest_component(absolute(own.column[k])) < 0.999) sweep(own.column[k], 3);
            sweep((world.column[k] + world.column[(k + 1) % 3]) * root(0.5), 1);
            sweep((world.column[k] - world.column[(k + 1) % 3]) * root(0.5), 1);
        }
        try_faces(20);
    }

    /// Tries the planes of the largest faces. Given the `solid`, it also peels off those on the hull that are sheets.
    void try_faces(std::size_t count, const Solid* solid = nullptr) {
        std::pmr::vector<std::pair<double, std::size_t>> order(memory_);
        for (std::size_t i = 0; i < sketch_.faces.size(); ++i)
            order.push_back({-norm_squared(sketch_.faces[i].normal), i});
        std::sort(order.begin(), order.end());
        std::pmr::vector<Plane> tried(memory_);
        for (std::size_t rank = 0; rank < order.size() && order[rank].first < 0 && tried.size() < count; ++rank) {
            const Sketch::Face& face = sketch_.faces[order[rank].second];
            const Wide<3> normal = unit_or(face.normal, face.normal);
            const Plane plane{normal, dot(normal, sketch_.points[face.corner[0]])};
            const auto is_same = [&](const Plane& other) {
                return dot(other.normal, normal) > 0.9999 && std::abs(other.offset - plane.offset) < cut_width;
            };
            if (std::any_of(tried.begin(), tried.end(), is_same)) continue;
            const auto has_points_above = [&](const Plane& side) {
                return std::any_of(sketch_.points.begin(), sketch_.points.end(),
                                   [&](const Wide<3>& p) { return side.height(p) > 20 * cut_width; });
            };
            const auto is_sheet = [&] {
                if (solid == nullptr || rank >= 2 * count) return false;
                Wide<3> middle(0);
                for (const std::uint32_t v : face.corner) middle += sketch_.points[v] / 3.0;
                return !solid->holds(middle - normal * cut_width);
            };
            if (!has_points_above(plane)) {
                if (!is_sheet()) continue;
                consider(plane, true);
            } else if (!has_points_above(plane.flipped()) && is_sheet()) {
                consider(plane.flipped(), true);
            } else {
                consider(plane);
            }
            tried.push_back(plane);
        }
    }

    /// Slides and tilts the best plane by ever smaller steps, and then tries it through the nearest points.
    void polish() {
        if (!best_) return;
        const double size = norm(box_of(sketch_.points).half_extents());
        for (double step = 0.24; step > 0.02; step /= 2) {
            for (int k = 0; k < 3; ++k) {
                const Plane from = best_->plane;
                const Wide<3> pivot = pivot_;
                const Wide<3> way = axes_around(from.normal).column[k];
                for (const double move : {step, -step}) {
                    const Wide<3> normal = unit_or(from.normal + way * (1.5 * move), from.normal);
                    if (consider(k == 2 ? Plane{from.normal, from.offset + move * size / 2}
                                        : Plane{normal, dot(normal, pivot)}))
                        break;
                }
            }
        }
        const Plane from = best_->plane;
        for (const double way : {1.0, -1.0}) {
            double nearest = size;
            for (const Wide<3>& p : sketch_.points)
                if (const double h = way * from.height(p); h > cut_width) nearest = lesser(nearest, h);
            consider({from.normal, from.offset + way * nearest});
        }
    }

    [[nodiscard]] const std::optional<Cut>& best() const { return best_; }

    /// The cost of the best cut's two hulls, less its reward.
    [[nodiscard]] double score() const { return score_; }

private:
    static constexpr std::uint8_t is_below = 1;
    static constexpr std::uint8_t is_above = 2;

    /// Returns whether it is the best so far.
    bool consider(const Plane& plane, bool peels = false) {
        if (!deal({plane, peels})) return false;
        double score = 0;
        if (!voids_.empty()) {
            const auto under = std::count_if(voids_.begin(), voids_.end(), [&](auto p) { return plane.height(p) < 0; });
            const double share = static_cast<double>(under) / static_cast<double>(voids_.size());
            score = -4 * share * (1 - share) * reward_;
        }
        score += gauge_.cost(below_);
        if (score < score_) score += gauge_.cost(above_);
        if (score >= score_ - 1e-9) return false;
        best_ = Cut{plane, peels};
        score_ = score;
        pivot_ = middle_;
        return true;
    }

    /// Evenly spaced planes. Each moves to a point close by, if there is one, since that is where shapes change.
    void sweep(const Wide<3>& normal, int count) {
        double low = largest<double>;
        double high = -largest<double>;
        for (const Wide<3>& p : sketch_.points) {
            low = lesser(low, dot(normal, p));
            high = greater(high, dot(normal, p));
        }
        const double step = (high - low) / (count + 1);
        for (int i = 1; i <= count; ++i) {
            const Plane even{normal, low + step * i};
            double shift = step;
            for (const Wide<3>& p : sketch_.points)
                if (std::abs(even.height(p)) < std::abs(shift)) shift = even.height(p);
            consider({normal, even.offset + (std::abs(shift) < step / 3 ? shift : 0)});
        }
    }

    /// Fills `below_` and `above_`, as cutting the piece would. Returns whether both have points.
    bool deal(const Cut& cut) {
        const Plane& plane = cut.plane;
        const Points& points = sketch_.points;
        below_.clear();
        above_.clear();
        std::size_t on_plane = 0;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const double h = plane.height(points[i]);
            heights_[i] = std::abs(h) > cut_width ? h : 0;
            sides_[i] = heights_[i] < 0 ? is_below : heights_[i] > 0 ? is_above : 0;
            on_plane += sides_[i] == 0;
        }
        Wide<3> sum(0);
        for (const auto& [a, b] : sketch_.edges) {
            if (heights_[a] * heights_[b] < 0) {
                below_.push_back(points[a] + (points[b] - points[a]) * (heights_[a] / (heights_[a] - heights_[b])));
                sum += below_.back();
            } else if (heights_[a] == 0 && heights_[b] != 0) {
                sides_[a] |= sides_[b];
            } else if (heights_[b] == 0 && heights_[a] != 0) {
                sides_[b] |= sides_[a];
            }
        }
        above_ = below_;
        middle_ = below_.empty() ? box_of(points).center() : sum / static_cast<double>(below_.size());
        middle_ -= plane.normal * plane.height(middle_);
        for (std::size_t i = 0; i < sketch_.faces.size() && on_plane >= 3; ++i) {
            const Sketch::Face& f = sketch_.faces[i];
            if (heights_[f.corner[0]] != 0 || heights_[f.corner[1]] != 0 || heights_[f.corner[2]] != 0) continue;
            for (const std::uint32_t v : f.corner) sides_[v] |= cut.puts_below(f.normal) ? is_below : is_above;
        }
        for (std::size_t i = 0; i < points.size(); ++i) {
            if ((sides_[i] & is_below) != 0) below_.push_back(points[i]);
            if ((sides_[i] & is_above) != 0) above_.push_back(points[i]);
        }
        return !below_.empty() && !above_.empty();
    }

    const Sketch& sketch_;
    PointSpan voids_;
    double reward_;
    std::pmr::memory_resource* memory_;
    HullGauge gauge_;
    std::pmr::vector<double> heights_;
    std::pmr::vector<std::uint8_t> sides_;
    Points below_;
    Points above_;
    Wide<3> middle_{0.0}; ///< Of the section that was last dealt.
    Wide<3> pivot_{0.0};  ///< That of the best cut.
    std::optional<Cut> best_;
    double score_ = largest<double>;
};

} // namespace graze::detail::cook
