#pragma once

#include <graze/composite/detail/outline/cover_sweep.hpp>

namespace graze::detail {

/// Says what is wrong with rings, and where. A ring is given by its first vertex.
template <class Index>
class RingFaults {
public:
    RingFaults(const RingVertices<Index>& vertices, CoverSweep<Index>& sweep) : vertices_(vertices), sweep_(sweep) {}

    [[nodiscard]] Error crossing(Index e, Index f) const {
        const RingVertex<Index>& first = vertices_[lesser(e, f)];
        const RingVertex<Index>& second = vertices_[greater(e, f)];
        const char* message = second.ring == 0            ? "the outline crosses itself"
                              : first.ring == 0           ? "a hole crosses the outline"
                              : first.ring == second.ring ? "a hole crosses itself"
                                                          : "a hole crosses another hole";
        return {ErrorCode::self_crossing, message, first.source, second.source};
    }

    /// A ring that meets itself has passed through, and not just touched, if it winds twice or backwards anywhere.
    [[nodiscard]] Result<void> check_alone(Index ring) const {
        sweep_.add_ring(ring, 1);
        const Survey found = survey(~(bit_of(0) | bit_of(1)));
        if (found.variety == 0) return {};
        return crossing_at(found.place, ring, ring);
    }

    /// The fault that makes the cover negative just above the start of `edge`. Each ring must be sound alone.
    [[nodiscard]] Error overlap(const SweepEdge& edge) const {
        // What is there lies in a hole, and either outside the outline or in a second hole.
        const bool is_in_outline = vertices_[0].ring == 0 && encloses(0, edge);
        const auto next_hole = [&](Index ring) {
            while (vertices_[ring].ring == 0 || !encloses(ring, edge)) ring = end_of(ring);
            return ring;
        };
        const Index hole = next_hole(0);
        if (vertices_[0].ring != 0) return stray(hole);
        const Index first = is_in_outline ? hole : 0;
        const Index second = is_in_outline ? next_hole(end_of(hole)) : hole;

        sweep_.add_ring(first, 1);
        sweep_.add_ring(second, 2);
        const Survey found = survey(bit_of(is_in_outline ? 3 : 2));
        const auto has = [&](int cover) { return (found.covers & bit_of(cover)) != 0; };
        // One ring alone makes only two covers, so both pass a point that has three.
        if (has(1) && has(2) && has(3) && found.variety >= 3) return crossing_at(found.place, first, second);
        return stray(is_in_outline && !has(1) && has(2) ? first : second);
    }

private:
    struct Survey {
        unsigned covers = 0; ///< A bit for each that occurs.
        Wide<2> place{0.0};  ///< Of the meetings beside a wrong cover, the first with the most covers around it.
        int variety = 0;     ///< How many that is, or 0 if there is no such meeting.
    };

    [[nodiscard]] static unsigned bit_of(int cover) { return 1U << (clamped(cover, -8, 8) + 8); }
    [[nodiscard]] Index end_of(Index ring) const { return vertices_[ring].previous + 1; }

    [[nodiscard]] Error stray(Index hole) const {
        return {ErrorCode::out_of_range, "a hole lies outside the outline or inside another hole",
                vertices_[hole].source};
    }

    [[nodiscard]] SweepEdge edge_from(Index v) const {
        const Wide<2>& from = vertices_[v].at;
        const Wide<2>& to = vertices_[vertices_[v].next].at;
        return is_swept_before(from, to) ? SweepEdge{from, to} : SweepEdge{to, from};
    }

    /// Runs the sweep on the rings that it has been given.
    [[nodiscard]] Survey survey(unsigned wrong_covers) const {
        Survey found;
        sweep_.run([&](const typename CoverSweep<Index>::Stop& stop) {
            unsigned around = bit_of(stop.cover_below);
            for (const auto& strand : stop.ended) around |= bit_of(strand.cover);
            for (const auto& strand : stop.begun) around |= bit_of(strand.cover);
            found.covers |= around;
            if (stop.is_meeting && (around & wrong_covers) != 0 && std::popcount(around) > found.variety)
                found = {found.covers, stop.at, std::popcount(around)};
        });
        return found;
    }

    /// Whether an odd number of the ring's edges pass under what is just above the start of `probe`.
    [[nodiscard]] bool encloses(Index ring, const SweepEdge& probe) const {
        bool is_inside = false;
        for (Index v = ring; v < end_of(ring); ++v) {
            const SweepEdge edge = edge_from(v);
            if (is_swept_before(probe.left, edge.left) || !is_swept_before(probe.left, edge.right)) continue;
            const double side = edge.side(probe.left);
            is_inside ^= side != 0 ? side > 0 : edge.side(probe.right) >= 0;
        }
        return is_inside;
    }

    /// Names the first edge of one ring that leaves `place`, and the last of the other.
    [[nodiscard]] Error crossing_at(const Wide<2>& place, Index first_ring, Index second_ring) const {
        const auto leaves = [&](Index v) {
            const SweepEdge edge = edge_from(v);
            return edge.side(place) == 0 && !is_swept_before(place, edge.left) && !is_swept_before(edge.right, place) &&
                   vertices_[vertices_[v].next].at != place;
        };
        Index first = first_ring;
        while (!leaves(first)) ++first;
        Index second = end_of(second_ring) - 1;
        while (!leaves(second)) --second;
        return crossing(first, second);
    }

    const RingVertices<Index>& vertices_;
    CoverSweep<Index>& sweep_;
};

} // namespace graze::detail
