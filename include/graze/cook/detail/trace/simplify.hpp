#pragma once

#include <graze/cook/detail/trace/contours.hpp>

#include <numeric>
#include <optional>

namespace graze::detail {

/// Drops corners from rings by the method of Douglas and Peucker (1973). As in Saalfeld's (1999), a chord stands for a
/// stretch only if no other corner lies between the two. No ring then crosses, passes over or falls onto another.
class RingSimplifier {
public:
    RingSimplifier(const Contours& contours, std::size_t rows, double tolerance, std::pmr::memory_resource* memory)
        : at_(contours.corners), tolerance_(tolerance), links_(at_.size(), memory), by_place_(at_.size(), memory),
          row_starts_(rows + 2, 0, memory) {
        for (const Contours::Ring& ring : contours.rings)
            for (std::uint32_t i = ring.first; i < ring.end; ++i) join(i, i + 1 < ring.end ? i + 1 : ring.first);
        std::iota(by_place_.begin(), by_place_.end(), 0U);
        std::sort(by_place_.begin(), by_place_.end(), [&](std::uint32_t i, std::uint32_t j) {
            return at_[i].y != at_[j].y ? at_[i].y < at_[j].y : at_[i].x != at_[j].x ? at_[i].x < at_[j].x : i < j;
        });
        for (const GridCorner& corner : at_) ++row_starts_[static_cast<std::size_t>(corner.y) + 1];
        std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
        for (const Contours::Ring& ring : contours.rings) simplify({ring.first, ring.end, ring.first}, 0);
        for (int pass = 0; pass < 2; ++pass)
            for (const Contours::Ring& ring : contours.rings) prune(ring);
    }

    [[nodiscard]] bool is_kept(std::uint32_t corner) const { return links_[corner].is_kept; }

private:
    /// Stretches are halved from this depth on, so that no input makes the recursion deep or slow.
    static constexpr int halving_depth = 48;
    /// A chord with more foreign corners than this beside it is refused untested, for the same reason.
    static constexpr int most_suspects = 64;

    struct Links {
        std::uint32_t previous = 0;
        std::uint32_t next = 0;
        bool is_kept = true;
    };

    /// The corners from `first` up to `end`, and then `last`: that is `end`, or the ring's first.
    struct Stretch {
        std::uint32_t first, end, last;
    };

    /// Twice the area, positive if `p` is left of the way from `a` to `b`.
    [[nodiscard]] static std::int64_t side(const GridCorner& a, const GridCorner& b, const GridCorner& p) {
        return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
    }

    /// The dot product of the ways from `a` to `b` and to `p`.
    [[nodiscard]] static std::int64_t along(const GridCorner& a, const GridCorner& b, const GridCorner& p) {
        return (b.x - a.x) * (p.x - a.x) + (b.y - a.y) * (p.y - a.y);
    }

    [[nodiscard]] static double squared_distance(const GridCorner& a, const GridCorner& b, const GridCorner& p) {
        if (along(a, b, p) <= 0) return static_cast<double>(along(a, p, p));
        if (along(b, a, p) <= 0) return static_cast<double>(along(b, p, p));
        return squared(static_cast<double>(side(a, b, p))) / static_cast<double>(along(a, b, b));
    }

    void join(std::uint32_t from, std::uint32_t to) {
        links_[from].next = to;
        links_[to].previous = from;
    }

    /// Drops the corners within a stretch if its chord may stand for it. If not, gives the one farthest from that.
    std::optional<std::uint32_t> straighten(const Stretch& s) {
        std::uint32_t farthest = s.first + 1;
        double worst = 0;
        for (std::uint32_t i = s.first + 1; i < s.end; ++i) {
            const double distance = squared_distance(at_[s.first], at_[s.last], at_[i]);
            if (distance > worst) farthest = i;
            worst = greater(distance, worst);
        }
        if (worst > squared(tolerance_) || at_[s.first] == at_[s.last] || !is_clear(s)) return farthest;
        for (std::uint32_t i = s.first + 1; i < s.end; ++i) links_[i].is_kept = false;
        join(s.first, s.last);
        return std::nullopt;
    }

    void simplify(const Stretch& s, int depth) {
        const std::optional<std::uint32_t> farthest = s.end - s.first < 2 ? std::nullopt : straighten(s);
        if (!farthest) return;
        const std::uint32_t cut = depth < halving_depth ? *farthest : (s.first + s.end) / 2;
        simplify({s.first, cut, cut}, depth + 1);
        simplify({cut, s.end, s.last}, depth + 1);
    }

    /// An early cut may fall in the middle of a slope. This drops such corners, never two in a row, in linear time.
    void prune(const Contours::Ring& ring) {
        for (std::uint32_t i = links_[ring.first].next; i != ring.first;) {
            const std::uint32_t next = links_[i].next;
            const bool stays = straighten({links_[i].previous, next == ring.first ? ring.end : next, next}).has_value();
            i = stays || next == ring.first ? next : links_[next].next;
        }
    }

    /// Whether the chord may stand for the stretch. The corners that could object are in a strip along it.
    [[nodiscard]] bool is_clear(const Stretch& s) const {
        const GridCorner& a = at_[s.first];
        const GridCorner& b = at_[s.last];
        GridCorner low = lesser(a, b);
        GridCorner high = greater(a, b);
        std::int64_t least = 0;
        std::int64_t most = 0;
        for (std::uint32_t i = s.first + 1; i < s.end; ++i) {
            low = lesser(low, at_[i]);
            high = greater(high, at_[i]);
            least = lesser(least, side(a, b, at_[i]));
            most = greater(most, side(a, b, at_[i]));
        }
        int suspects = 0;
        for (std::int64_t y = low.y; y <= high.y; ++y) {
            // Along a row, `side` only rises or only falls.
            const auto is_outside = [&](std::uint32_t i, bool on_left) {
                const std::int64_t area = side(a, b, at_[i]);
                return (on_left ? at_[i].x < low.x : at_[i].x > high.x) ||
                       (a.y != b.y && (on_left == (a.y < b.y) ? area > most : area < least));
            };
            const std::uint32_t* const row = row_starts_.data() + y;
            const std::uint32_t* const end = by_place_.data() + row[1];
            const std::uint32_t* i = std::partition_point(by_place_.data() + row[0], end,
                                                          [&](std::uint32_t k) { return is_outside(k, true); });
            for (; i != end && !is_outside(*i, false); ++i) {
                if (!is_kept(*i) || (*i > s.first && *i < s.end) || at_[*i] == b) continue;
                if (at_[*i] != a) {
                    if (++suspects > most_suspects || is_swept(s, at_[*i])) return false;
                } else if (at_[links_[*i].previous] == b || (*i != s.first && at_[links_[*i].next] == b)) {
                    return false; // The chord is an edge already.
                }
            }
        }
        return true;
    }

    /// Whether `p` is on the loop that a stretch makes with its chord, or the loop winds about it.
    [[nodiscard]] bool is_swept(const Stretch& s, const GridCorner& p) const {
        int winding = 0;
        GridCorner from = at_[s.last];
        for (std::uint32_t i = s.first; i <= s.end; ++i) {
            if (i < s.end && !is_kept(i)) continue;
            const GridCorner& to = at_[i < s.end ? i : s.last];
            const std::int64_t area = side(from, to, p);
            if (area == 0 && along(p, from, to) <= 0) return true;
            if ((from.y <= p.y) != (to.y <= p.y) && (area > 0) == (from.y < to.y)) winding += area > 0 ? 1 : -1;
            from = to;
        }
        return winding != 0;
    }

    const std::pmr::vector<GridCorner>& at_;
    double tolerance_;
    std::pmr::vector<Links> links_;
    std::pmr::vector<std::uint32_t> by_place_; ///< The corners by row, and then by x.
    std::pmr::vector<std::uint32_t> row_starts_;
};

} // namespace graze::detail
