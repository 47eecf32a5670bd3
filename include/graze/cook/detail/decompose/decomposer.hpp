#pragma once

#include <graze/cook/detail/decompose/cut_search.hpp>
#include <graze/cook/detail/decompose/piece.hpp>
#include <graze/core/detail/call_ref.hpp>

namespace graze::detail::cook {

/// Cuts a solid into more pieces than are wanted, always the emptiest next; joins those that lose least by it; and then
/// seeks a better plane between each two neighbours. Each stage returns false if it was cancelled.
class Decomposer {
public:
    /// Takes the share of the work that is done, and returns whether to go on.
    using Progress = CallRef<bool(double)>;

    Decomposer(const Solid& solid, std::size_t max_parts, double tolerance, Progress progress,
               std::pmr::memory_resource* memory)
        : solid_(solid), max_parts_(max_parts), tolerance_(greater(tolerance, least_tolerance)), progress_(progress),
          memory_(memory), gauge_(memory), pieces_(memory), pairs_(memory) {}

    [[nodiscard]] bool run(std::pmr::vector<Corners> triangles) {
        face_outward(triangles);
        Piece whole(memory_);
        whole.triangles = std::move(triangles);
        Cell& box = whole.cells.emplace_back();
        for (int k = 0; k < 6; ++k) box.push_back({axis_vector<3, double>(k / 2, k % 2 == 0 ? 1 : -1), 1.0625});
        whole.complete(solid_);

        // Cuts along its own faces take a building apart exactly, though no one of them gains anything. Other shapes
        // need free planes. The better outcome tells which this is.
        std::pmr::vector<Piece> by_faces(memory_);
        if (whole.triangles.size() <= most_plain_triangles) {
            pieces_.emplace_back(memory_).absorb(whole);
            if (!split(Planes::faces, {0.1, 0.2}) || !join({0.2, 0.25})) return false;
            by_faces.swap(pieces_);
        }
        pieces_.push_back(std::move(whole));
        if (!split(Planes::any, {0.25, 0.55}) || !join({0.55, 0.6})) return false;
        if (!by_faces.empty() && cost_of(by_faces) <= cost_of(pieces_)) pieces_.swap(by_faces);
        return recut({0.6, 0.9});
    }

    /// Some are empty.
    [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }

private:
    static constexpr double least_tolerance = 2 * HullGauge::skin;

    /// As a share of what a piece wastes.
    static constexpr double even_cut_reward = 0.1;
    /// A denser mesh is not taken for a building.
    static constexpr std::size_t most_plain_triangles = 50'000;

    enum class Planes { faces, any };

    /// The shares of all the work at which a stage begins and ends.
    struct Stage {
        double from;
        double to;
    };

    /// Two pieces that lie close together.
    struct Pair {
        double loss; ///< What one hull would cost more than their two.
        std::size_t a;
        std::size_t b;
    };

    /// A cut along a face gives it to the side behind it, so the large ones, which are cut along, must face outward.
    void face_outward(std::span<Corners> triangles) const {
        double total = 0;
        for (const Corners& t : triangles) total += norm(area_normal(t));
        for (Corners& t : triangles) {
            const Wide<3> normal = area_normal(t);
            if (norm(normal) <= total / 4096) continue;
            const Wide<3> middle = (t[0] + t[1] + t[2]) / 3.0;
            const Wide<3> step = unit_or(normal, normal) * cut_width;
            if (solid_.holds(middle + step) && !solid_.holds(middle - step)) std::swap(t[1], t[2]);
        }
    }

    [[nodiscard]] static double cost_of(std::span<const Piece> pieces) {
        double sum = 0;
        for (const Piece& piece : pieces) sum += piece.cost;
        return sum;
    }

    [[nodiscard]] bool report(const Stage& stage, std::size_t done, std::size_t all) const {
        return progress_(stage.from + (stage.to - stage.from) * static_cast<double>(done) / static_cast<double>(all));
    }

    /// The two sides of some pieces taken together, unless one is empty.
    [[nodiscard]] std::optional<std::array<Piece, 2>> cut(std::initializer_list<std::size_t> which,
                                                          const Cut& where) const {
        std::array<Piece, 2> sides{Piece(memory_), Piece(memory_)};
        for (const std::size_t i : which) pieces_[i].deal(where, sides[0], sides[1]);
        for (Piece& side : sides) side.complete(solid_);
        if (sides[0].is_empty() || sides[1].is_empty()) return {};
        return sides;
    }

    [[nodiscard]] Concavity concavity_of(const Polytope& hull, double cost,
                                         std::initializer_list<const Piece*> in_it) const {
        Concavity found(hull, cost, solid_, memory_);
        for (const Piece* const piece : in_it) found.probe_sides(piece->triangles, hull, solid_, tolerance_);
        return found;
    }

    [[nodiscard]] bool split(Planes planes, const Stage& stage) {
        const std::size_t wanted = max_parts_ == 1 ? 1 : 2 * max_parts_ + 4;
        std::pmr::vector<Concavity> hollows(memory_);
        const auto probe = [&](const Piece& piece) { return concavity_of(piece.hull, piece.cost, {&piece}); };
        hollows.push_back(probe(pieces_[0]));
        while (pieces_.size() < wanted) {
            if (!report(stage, pieces_.size(), wanted)) return false;
            const std::size_t i = best_index(static_cast<std::uint32_t>(hollows.size()), [&](std::uint32_t k) {
                return hollows[k].depth > tolerance_ ? hollows[k].amount : -1;
            });
            if (hollows[i].depth <= tolerance_) break;

            CutSearch search(pieces_[i].sketch, hollows[i].voids, even_cut_reward * hollows[i].amount, memory_);
            if (planes == Planes::faces) {
                search.try_faces(16, &solid_);
            } else {
                search.survey();
                search.polish();
            }
            auto sides = search.best() ? cut({i}, *search.best()) : std::nullopt;
            if (!sides) {
                hollows[i].depth = 0;
                continue;
            }
            pieces_[i] = std::move((*sides)[0]);
            pieces_.push_back(std::move((*sides)[1]));
            hollows[i] = probe(pieces_[i]);
            hollows.push_back(probe(pieces_.back()));
        }
        return true;
    }

    [[nodiscard]] double joint_cost(std::size_t a, std::size_t b, Polytope* hull = nullptr) {
        Points both(pieces_[a].hull.vertices, memory_);
        both.insert(both.end(), pieces_[b].hull.vertices.begin(), pieces_[b].hull.vertices.end());
        return gauge_.cost(both, hull);
    }

    /// Pairs a piece with the few that are nearest to it.
    void pair_up(std::size_t a) {
        constexpr std::size_t neighbours = 10;
        const Aabb<3, double> own = box_of(pieces_[a].hull.vertices);
        std::pmr::vector<std::pair<double, std::size_t>> order(memory_);
        for (std::size_t b = 0; b < pieces_.size(); ++b) {
            if (b == a || pieces_[b].is_empty()) continue;
            const Aabb<3, double> box = box_of(pieces_[b].hull.vertices);
            const Wide<3> gap = greater(greater(box.min - own.max, own.min - box.max), Wide<3>(0));
            order.push_back({norm(gap) + norm(box.center() - own.center()) / 16, b});
        }
        std::sort(order.begin(), order.end());
        order.resize(lesser(order.size(), neighbours));
        for (const auto& entry : order) {
            const std::size_t b = entry.second;
            if (std::none_of(pairs_.begin(), pairs_.end(), [&](const Pair& p) { return p.a == b && p.b == a; }))
                pairs_.push_back({joint_cost(a, b) - pieces_[a].cost - pieces_[b].cost, a, b});
        }
    }

    void pair_all() {
        pairs_.clear();
        for (std::size_t i = 0; i < pieces_.size(); ++i)
            if (!pieces_[i].is_empty()) pair_up(i);
    }

    /// After both of its pieces have changed.
    void pair_again(const Pair& pair) {
        std::erase_if(pairs_,
                      [&](const Pair& p) { return p.a == pair.a || p.a == pair.b || p.b == pair.a || p.b == pair.b; });
        for (const std::size_t i : {pair.a, pair.b})
            if (!pieces_[i].is_empty()) pair_up(i);
    }

    /// Takes out the pair that scores least.
    template <class Score>
    [[nodiscard]] Pair take_pair(Score score) {
        const std::uint32_t i =
            best_index(static_cast<std::uint32_t>(pairs_.size()), [&](std::uint32_t k) { return -score(pairs_[k]); });
        const Pair pair = pairs_[i];
        pairs_.erase(pairs_.begin() + static_cast<std::ptrdiff_t>(i));
        return pair;
    }

    /// Down to the budget, and on for as long as the tolerance allows.
    [[nodiscard]] bool join(const Stage& stage) {
        pair_all();
        std::size_t count = pieces_.size();
        for (std::size_t refusals = 0; !pairs_.empty() && refusals < 4 + count / 2;) {
            if (!report(stage, pieces_.size() - count, pieces_.size())) return false;
            const Pair pair = take_pair([](const Pair& p) { return p.loss; });
            if (count <= max_parts_) {
                Polytope hull(memory_);
                const double cost = joint_cost(pair.a, pair.b, &hull);
                // Probes can miss a narrow gap, but it shows in the volume.
                double area = 0;
                for (const Polytope::Facet& f : hull.facets) area += f.area;
                if (pair.loss > area * tolerance_ / 4 ||
                    concavity_of(hull, cost, {&pieces_[pair.a], &pieces_[pair.b]}).depth > tolerance_) {
                    ++refusals;
                    continue;
                }
            }
            pieces_[pair.a].absorb(pieces_[pair.b]);
            pieces_[pair.b] = Piece(memory_);
            pair_again(pair);
            --count;
        }
        return true;
    }

    [[nodiscard]] bool recut(const Stage& stage) {
        pair_all();
        std::pmr::vector<double> tries(pieces_.size(), 0, memory_);
        const std::size_t trials = 2 * max_parts_ + 8;
        for (std::size_t trial = 0; trial < trials && !pairs_.empty(); ++trial) {
            if (!report(stage, trial, trials)) return false;
            // Those that are nearly convex together share a wide cut. Every piece gets its turn.
            const Pair pair = take_pair([&](const Pair& p) {
                const double share = p.loss / (pieces_[p.a].cost + pieces_[p.b].cost + smallest<float>);
                return (greater(share, 0.0) + 0.1) * (1 + tries[p.a] + tries[p.b]);
            });
            ++tries[pair.a];
            ++tries[pair.b];
            Sketch both(memory_);
            both.append(pieces_[pair.a].sketch);
            both.append(pieces_[pair.b].sketch);
            CutSearch search(both, {}, 0, memory_);
            search.survey();
            search.polish();
            const double to_beat = 0.998 * (pieces_[pair.a].cost + pieces_[pair.b].cost);
            if (search.score() >= to_beat) continue;
            auto sides = cut({pair.a, pair.b}, *search.best());
            if (!sides || (*sides)[0].cost + (*sides)[1].cost >= to_beat) continue;
            pieces_[pair.a] = std::move((*sides)[0]);
            pieces_[pair.b] = std::move((*sides)[1]);
            pair_again(pair);
            std::erase_if(pairs_, [&](const Pair& p) { return p.a == pair.a && p.b == pair.b; });
        }
        return true;
    }

    const Solid& solid_;
    std::size_t max_parts_;
    double tolerance_;
    Progress progress_;
    std::pmr::memory_resource* memory_;
    HullGauge gauge_;
    std::pmr::vector<Piece> pieces_;
    std::pmr::vector<Pair> pairs_;
};

} // namespace graze::detail::cook
