#pragma once

#include <graze/composite/detail/outline/faults.hpp>

namespace graze::detail {

/// Appends a copy of `vertex` for each wedge of solid around a stop of the sweep, clockwise from straight down, and
/// links it to the vertices that are already there. A strand's tag is the vertex at its left end.
template <class Index>
void add_wedges(const typename CoverSweep<Index>::Stop& stop, const RingVertex<Index>& vertex,
                RingVertices<Index>& boundary) {
    const auto first = static_cast<Index>(boundary.size());
    for (const auto& strand : stop.ended)
        if (strand.step > 0) boundary.push_back(vertex);
    for (const auto& strand : stop.begun)
        if (strand.step < 0) boundary.push_back(vertex);

    const auto link = [&](Index from, Index to) {
        boundary[from].next = to;
        boundary[to].previous = from;
    };
    // Going round, an edge that arrives opens a wedge and one that leaves closes it. The last wraps around.
    Index unopened = first;
    auto open = static_cast<Index>(boundary.size() - 1);
    for (const auto& strand : stop.ended) {
        if (strand.step > 0) link(strand.tag, open = unopened++);
        if (strand.step < 0) link(open, strand.tag);
    }
    for (std::size_t i = stop.begun.size(); i-- > 0;) {
        if (stop.begun[i].step < 0) open = unopened++;
        stop.begun[i].tag = open;
    }
}

/// The boundary of an outline less its holes, with the solid on its left and its vertices in the order of the sweep.
/// Slits, spikes and edges that rings share are gone from it, and a point where it touches itself has a vertex for each
/// wedge of solid.
///
/// Rings may meet in any way that keeps to one rule: the outline counts 1 within it and each hole -1, and the sum is
/// everywhere 0 or 1.
template <class Index>
Result<RingVertices<Index>> boundary_of(const RingVertices<Index>& vertices) {
    CoverSweep<Index> sweep(vertices);
    const RingFaults<Index> faults(vertices, sweep);
    for (Index v = 0; v < vertices.size();) v = sweep.add_ring(v, vertices[v].ring == 0 ? 1 : -1);

    RingVertices<Index> boundary(vertices.get_allocator());
    boundary.reserve(vertices.size());
    std::pmr::vector<Index> meetings(vertices.back().ring + 1, 0, vertices.get_allocator()); // By ring.
    std::optional<SweepEdge> under_fault;
    // The sweep goes on past a wrong cover, since two edges that cross say more.
    const auto crossing = sweep.run([&](const typename CoverSweep<Index>::Stop& stop) {
        if (stop.is_meeting)
            for (const Index v : stop.vertices) ++meetings[vertices[v].ring];
        for (const auto& strand : stop.begun)
            if (!under_fault && strand.cover != 0 && strand.cover != 1) under_fault = strand;
        if (!under_fault) add_wedges(stop, vertices[stop.vertices[0]], boundary);
    });
    if (crossing) return faults.crossing(crossing->first, crossing->second);

    // One ring's fault could be made up for by another's.
    for (Index v = 0; v < vertices.size(); v = vertices[v].previous + 1) {
        if (meetings[vertices[v].ring] == 0) continue;
        if (const Result<void> sound = faults.check_alone(v); !sound) return sound.error();
    }
    if (under_fault) return faults.overlap(*under_fault);
    if (boundary.empty()) return Error{ErrorCode::empty, "the outline, less its holes, has no area"};
    return boundary;
}

} // namespace graze::detail
